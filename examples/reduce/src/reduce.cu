#include <cstdio>
#include <cuda_fp16.h>

#include "warp_sum.cuh"

#if __CUDA_ARCH__ >= 530 || !defined(__CUDA_ARCH__)
__global__ void __launch_bounds__(256, 2) sum(const __half* values, int count, float* total) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    float partial = warp_sum(index < count ? __half2float(values[index]) : 0.0f);
    if (lane_id() == 0) atomicAdd(total, partial);
}
#endif

int main() {
    const int count = 1000;
    __half* values;
    float* total;
    cudaError_t status = cudaMallocManaged(&values, count * sizeof *values);
    if (status == cudaSuccess) status = cudaMallocManaged(&total, sizeof *total);
    if (status == cudaSuccess) {
        for (int i = 0; i < count; i++) values[i] = __float2half(0.5f);
        *total = 0;
        sum<<<(count + 255) / 256, 256>>>(values, count, total);
        status = cudaDeviceSynchronize();
    }
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return 1;
    }
    std::printf("%g\n", *total);
    return *total != 500;
}
