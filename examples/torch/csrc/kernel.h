#pragma once
#include <cuda_runtime_api.h>

#include <cstdint>

void double_on_gpu(float* values, int64_t count, cudaStream_t stream);
