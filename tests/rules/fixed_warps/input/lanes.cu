#include <cuda_runtime.h>

// A warp's size as a constant.
#define WARP_SIZE 32
constexpr int kWarpSize = 32;

// A reduction over 32 lanes.
__device__ int sum(int x) {
    for (int offset = 16; offset > 0; offset /= 2) x += __shfl_down_sync(~0u, x, offset);
    return x;
}

// Threads are split into 32s, and then meet a whole warp.
__device__ int split(int x) {
    int lane = threadIdx.x % 32, lane_id = threadIdx.x & 31;
    int warp = threadIdx.x / 32, wid = threadIdx.x >> 5;
    return __shfl_sync(~0u, x, lane);
}

// Right on any GPU: shuffles with a width of 32, a loop from the real size, and groups that never meet a warp.
__device__ int groups(int x) {
    int lane = threadIdx.x % 32;
    for (int offset = 16; offset > 0; offset /= 2) x += __shfl_xor_sync(~0u, x, offset, 32);
    return x;
}
__device__ int any_width(int x) {
    for (int step = warpSize / 2; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
    return x;
}
__device__ int tile(int* data) {
    int lane = threadIdx.x % 32;
    return data[lane];
}

// The author has thought of ROCm.
#ifndef USE_ROCM
__device__ int chosen(int x) {
    int lane = threadIdx.x % 32;
    return __shfl_sync(~0u, x, lane);
}
#endif
