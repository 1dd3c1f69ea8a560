#pragma once
#include <cuda_runtime.h>

extern "C" int scale(float *values, int count, cudaStream_t stream);
extern "C" const char *no_error();
