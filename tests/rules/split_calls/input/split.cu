// Each pair of calls here is reported.
#include <climits>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#define FULL 0xffffffffu

__global__ void both_arms(int* out) {
    if (threadIdx.x < 16) out[0] = __all_sync(0xffffffff, 0);
    else out[1] = __all_sync(0xffffffff, 1);
}
__global__ void choice(int* out) {
    int lane = threadIdx.x & 31;
    out[lane] = lane % 2 ? __shfl_xor_sync(FULL, 1, 1) : __shfl_xor_sync(FULL, 2, 1);
}
__global__ void by_data(int* values) {
    int value = values[threadIdx.x];
    if (value > 0) {
        values[threadIdx.x] = __shfl_sync(~0u, value, 0);
    } else if (value < 0) {
        values[threadIdx.x] = __shfl_sync(~0u, -value, 0);
    }
}
__global__ void early_exit(unsigned* out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) {
        __ballot_sync(FULL, 0);
        return;
    }
    out[i] = __ballot_sync(FULL, 1);
}
__global__ void cases(int* out) {
    switch (threadIdx.x % 2) {
        case 0: out[0] = __any_sync(FULL, 0); break;
        default: out[1] = __any_sync(FULL, 1);
    }
}
__global__ void opposite_tests(int* out) {
    if (threadIdx.x % 32 == 0) { out[0] = 1; __syncwarp(); }
    if (threadIdx.x % 32 != 0) { __syncwarp(); out[threadIdx.x] = out[0]; }
}
__global__ void one_mask(int* out) {
    unsigned mask = __ballot_sync(FULL, threadIdx.x < 20);
    if (threadIdx.x >= 20) return;
    if (threadIdx.x & 1) out[0] = __shfl_sync(mask, 1, 0);
    else out[1] = __shfl_sync(mask, 2, 1);
}
__device__ int sum(int value) {
    for (int offset = 16; offset; offset /= 2) value += __shfl_down_sync(FULL, value, offset);
    return value;
}
__global__ void through_helper(int* out, int count) {
    if (threadIdx.x < count) out[0] = sum(out[threadIdx.x]);
    else sum(0);
}
__global__ void barrier_for_each_warp(int* out) {
    if (threadIdx.x / 32 == 0) { out[0] = 1; __syncthreads(); }
    else { __syncthreads(); out[1] = out[0]; }
}
__global__ void by_flag(int* out) {
    bool is_chosen = false;
    if (threadIdx.x % 3) is_chosen = true;
    if (is_chosen) out[0] = __ballot_sync(UINT_MAX, 1);
    else out[1] = __ballot_sync(UINT_MAX, 0);
}
__global__ void tile_and_block(int* out) {
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<32>(block);
    out[0] = tile.thread_rank() < 16 ? tile.shfl(1, 20) : tile.shfl(2, 3);
    if (block.thread_rank() % 2) { out[1] = 1; block.sync(); }
    else { cg::sync(block); out[2] = out[1]; }
}
__device__ void given_tile(const cg::thread_block_tile<32>& tile, int* out) {
    if (tile.thread_rank() == 0) { out[0] = 1; tile.sync(); }
    else { tile.sync(); out[1] = out[0]; }
}
