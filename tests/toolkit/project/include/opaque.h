// For callers that do without CUDA's headers.
#pragma once
struct CUstream_st;
bool is_default(CUstream_st* stream);
