#include "saxpy.h"

__global__ void saxpy_kernel(float a, float x, float* y) { *y += a * x; }

cudaError_t saxpy(float a, float x, float* y) {
    float* on_device;
    cudaError_t status = cudaMalloc(&on_device, sizeof(float));
    if (status != cudaSuccess) return status;
    cudaMemcpy(on_device, y, sizeof(float), cudaMemcpyHostToDevice);
    saxpy_kernel<<<1, 1>>>(a, x, on_device);
    status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaMemcpy(y, on_device, sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    return status;
}
