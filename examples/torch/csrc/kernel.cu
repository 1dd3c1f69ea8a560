#include <c10/cuda/CUDAException.h>

#include "kernel.h"

#ifdef WITH_CUDA
__global__ void double_kernel(float* values, int64_t count) {
    int64_t index = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
    if (index < count) values[index] *= 2;
}

void double_on_gpu(float* values, int64_t count, cudaStream_t stream) {
    double_kernel<<<count / 256 + 1, 256, 0, stream>>>(values, count);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}
#endif
