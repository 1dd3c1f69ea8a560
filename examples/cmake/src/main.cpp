#include <scale.h>

#include <cstdio>

int main() {
    int count = 0;
    void* memory = nullptr;
    cudaError_t status = count_devices(&count);
    if (status == cudaSuccess) status = cudaMallocManaged(&memory, sizeof(float));
    if (status == cudaSuccess) {
        float* value = static_cast<float*>(memory);
        *value = 21;
        status = scale(value, 1);
        std::printf("%g\n", *value);
    }
    std::printf("%s\n", cudaGetErrorName(status));
}
