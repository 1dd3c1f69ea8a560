#pragma once
#include <cuda_runtime_api.h>

// Sets *y to a * x + *y on the GPU.
cudaError_t saxpy(float a, float x, float* y);
