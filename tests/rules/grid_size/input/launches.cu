#include <algorithm>
#include <climits>
#include <cuda.h>

__global__ void touch(char* data) {}
#define BLOCKS (1 << 23)
constexpr size_t kBytes = size_t(8) << 30;

void reported(char* data, int threads, void** arguments, CUfunction function) {
    touch<<<1u << 24, 512>>>(data);
    touch<<<BLOCKS, 512>>>(data);
    touch<<<(kBytes + 255) / 256, 256>>>(data);
    touch<<<INT_MAX, threads>>>(data);
    touch<<<dim3(1 << 24, 2), dim3(256, 4)>>>(data);
    dim3 grid(1 << 22), block{1024};
    touch<<<grid, block>>>(data);
    dim3 later;
    later.x = 1 << 25;
    touch<<<later, 256>>>(data);
    cudaLaunchKernel((void*)touch, dim3(1 << 24), dim3(256), arguments, 0, 0);
    cuLaunchKernel(function, 1 << 24, 1, 1, 1024, 1, 1, 0, 0, arguments, nullptr);
    cudaLaunchConfig_t config = {};
    config.gridDim = 1 << 26;
    config.blockDim = 128;
    cudaLaunchKernelEx(&config, touch, data);
}

void quiet(char* data, int count, bool is_small) {
    touch<<<(1 << 23) - 1, 512>>>(data);
    touch<<<INT_MAX, 1>>>(data);
    touch<<<dim3(65535, 65535), 1024>>>(data);
    touch<<<1 << 24, dim3(32, 32)>>>(data);
    touch<<<(count + 255) / 256, 256>>>(data);
    touch<<<std::min(count, INT_MAX), 256>>>(data);
    int blocks = 1 << 24;
    if (is_small) blocks = 1;
    touch<<<blocks, 1024>>>(data);
}

#define DIVIDE_UP(a, b) (((a) + (b) - 1) / (b))
constexpr size_t blocks_for(size_t count, int threads) { return count / threads + (count % threads ? 1 : 0); }

void reported_too(char* data, const cudaDeviceProp& gpu) {
    const dim3 block(1024), grid((kBytes + block.x - 1) / block.x);
    touch<<<grid, block>>>(data);
    touch<<<DIVIDE_UP(kBytes, 128), 128>>>(data);
    touch<<<blocks_for(kBytes + 1, 64), 64>>>(data);
    touch<<<gpu.maxGridSize[0], 256>>>(data);
}
