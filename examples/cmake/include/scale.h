#pragma once
#include <cuda_runtime_api.h>

cudaError_t count_devices(int* count);
// `values` is in the GPU's memory.
cudaError_t scale(float* values, int count);
