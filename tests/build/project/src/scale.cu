#include "scale.h"
#ifdef __CUDA_ARCH__
#include "factor.cuh"
#endif

__global__ void scale_kernel(float *values, int count) {
#ifdef __CUDA_ARCH__
    if (threadIdx.x < count) values[threadIdx.x] *= factor;
#endif
}

int scale(float *values, int count, cudaStream_t stream) {
    scale_kernel<<<1, 256, 0, stream>>>(values, count);
    return cudaGetLastError();
}

const char *no_error() { return cudaGetErrorName(cudaSuccess); }
