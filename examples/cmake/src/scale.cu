#include <scale.h>

#include "factor.cuh"

__global__ void scale_kernel(float* values) { values[blockIdx.x] *= factor(); }

cudaError_t scale(float* values, int count) {
    scale_kernel<<<count, 1>>>(values);
    return cudaDeviceSynchronize();
}
