#include <cublas_v2.h>

#include <cstdio>

#include "shapes.h"

extern "C" int seven(void);
bool null_is_default();

int main(int count, char**) {
    if (body_size_in_cuda_file() != sizeof(Body) || !null_is_default()) return 1;
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess) {
        std::puts("no GPU");
        return 0;
    }
#ifndef WITHOUT_BLAS
    // Linked, and not called: the simulator has no BLAS.
    cublasHandle_t handle;
    if (count > 1) return cublasCreate(&handle);
#endif
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, count - 1);
    float2 value = make_float2(seven(), 0), *there;
    cudaMalloc(&there, sizeof value);
    cudaMemcpy(there, &value, sizeof value, cudaMemcpyHostToDevice);
    if (scale(there, 1, device.warpSize, nullptr) != cudaSuccess) return 2;
    cudaMemcpy(&value, there, sizeof value, cudaMemcpyDeviceToHost);
    std::printf("%g with %g lanes of %d on sm_%d%d\n", value.x, value.y, device.warpSize, device.major, device.minor);
    return 0;
}
