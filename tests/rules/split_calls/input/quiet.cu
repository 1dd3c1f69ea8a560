// Nothing here is reported.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#define FULL 0xffffffffu

__global__ void by_argument(int* out, bool up) {
    if (up) out[0] = __shfl_sync(FULL, 1, 0);
    else out[0] = __shfl_sync(FULL, 2, 0);
}
template <int N> __global__ void by_template(int* out) {
    if (N > 1) out[0] = __shfl_sync(FULL, 1, 0);
    else out[0] = __shfl_sync(FULL, 2, 0);
}
__global__ void by_warp(int* out, const int* lengths) {
    int warp = threadIdx.x >> 5;
    if (lengths[warp] > 8) out[0] = __any_sync(FULL, 1);
    else out[1] = __any_sync(FULL, 0);
}
__global__ void by_vote(int* out) {
    if (__any_sync(FULL, out[threadIdx.x])) out[0] = __shfl_sync(FULL, 1, 0);
    else out[1] = __shfl_sync(FULL, 2, 0);
}
__global__ void by_broadcast(int* counter) {
    int row = 0;
    if (threadIdx.x % 32 == 0) row = atomicAdd(counter, 1);
    row = __shfl_sync(FULL, row, 0);
    if (row < 8) counter[1] = __ballot_sync(FULL, 1);
    else counter[2] = __ballot_sync(FULL, 0);
}
__global__ void mask_for_each_arm(int* out) {
    if (threadIdx.x < 16) out[0] = __all_sync(0x0000ffff, 0);
    else out[1] = __all_sync(0xffff0000, 1);
}
__global__ void active_lanes(int* out) {
    if (threadIdx.x & 1) out[0] = __any_sync(__activemask(), 0);
    else out[1] = __any_sync(__activemask(), 1);
}
__global__ void one_after_the_other(int* out) {
    if (threadIdx.x == 0) out[0] = 1;
    __syncwarp();
    if (threadIdx.x == 1) out[1] = out[0];
    __syncwarp();
}
__global__ void barrier_for_each_wavefront(int* out) {
    if (threadIdx.x < 128) { out[0] = 1; __syncthreads(); }
    else { __syncthreads(); out[1] = out[0]; }
}
__global__ void barrier_for_each_block(int* out) {
    if (blockIdx.x == 0) { __syncthreads(); return; }
    __syncthreads();
}
__global__ void by_first_lane(int* out) {
    int first = threadIdx.x - threadIdx.x % 32;
    int value = __shfl_sync(FULL, out[threadIdx.x], 0, 32);
    if (out[first] > value) out[0] = __any_sync(FULL, 1);
    else out[1] = __any_sync(FULL, 0);
}
__global__ void small_tiles(int* out) {
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    if (threadIdx.x / 8 == 0) out[0] = tile.shfl(1, 0);
    else out[1] = tile.shfl(2, 0);
}
