// Kernels that reach warps through CUDA's libraries, each beside a plain reference.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <mma.h>

#include <cub/cub.cuh>

#include "sim.h"

namespace cg = cooperative_groups;
constexpr int threads = 128;

__global__ void histogram(const int* in, int* sums, int* running) {
    __shared__ int staged[threads];
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, staged, in, sizeof(staged));
    cg::wait(block);
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    int value = staged[block.thread_rank()];
    cg::coalesced_group peers = cg::labeled_partition(warp, value & 3);
    int sum = cg::reduce(peers, value, cg::plus<int>());
    if (peers.thread_rank() == 0) sums[warp.meta_group_rank() * 4 + (value & 3)] = sum;
    running[block.thread_rank()] = cg::inclusive_scan(warp, value);
}

__global__ void qualified_cub(const int* in, int* sums) {
    typedef cub::WarpReduce<int> WarpReduce;
    __shared__ typename WarpReduce::TempStorage storage[threads / CUB_PTX_WARP_THREADS];
    int sum = WarpReduce(storage[threadIdx.x / 32]).Sum(in[threadIdx.x]);
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
}

namespace unqualified {
using namespace cub;
__global__ void cub_scans(const int* in, int* running, int* total) {
    __shared__ WarpScan<int>::TempStorage storage[threads / 32];
    WarpScan<int>(storage[threadIdx.x / 32]).InclusiveSum(in[threadIdx.x], running[threadIdx.x]);
    int sum = BlockReduce<int, threads>().Sum(in[threadIdx.x]);
    if (threadIdx.x == 0) *total = sum;
}
}  // namespace unqualified

// Four warps share a product of 32 by 32.
__global__ void gemm(const half* a, const half* b, float* c) {
    using namespace nvcuda;
    int row = threadIdx.x / warpSize / 2 * 16, column = threadIdx.x / warpSize % 2 * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0.0f);
    for (int k = 0; k < 32; k += 16) {
        wmma::load_matrix_sync(left, a + row * 32 + k, 32);
        wmma::load_matrix_sync(right, b + k * 32 + column, 32);
        wmma::mma_sync(sum, left, right, sum);
    }
    for (int i = 0; i < sum.num_elements; i++) sum.x[i] *= 0.5f;
    wmma::store_matrix_sync(c + row * 32 + column, sum, 32, wmma::mem_row_major);
}

int main() {
    int in[threads], bins[16] = {}, sums[4], running[2][threads], total;
    for (int i = 0; i < threads; i++) in[i] = sim::random(i) % 1000;
    histogram<<<1, threads>>>(in, bins, running[0]);
    qualified_cub<<<1, threads>>>(in, sums);
    unqualified::cub_scans<<<1, threads>>>(in, running[1], &total);
    for (int i = 0, sum = 0; i < threads; i++) {
        sum = (i % 32 ? sum : 0) + in[i];
        CHECK(running[0][i] == sum && running[1][i] == sum);
        if (i % 32 == 31) CHECK_EQ(sums[i / 32], sum);
        bins[i / 32 * 4 + in[i] % 4] -= in[i];
        total -= in[i];
    }
    for (int left : bins) CHECK_EQ(left, 0);
    CHECK_EQ(total, 0);

    alignas(32) static half a[1024], b[1024];
    alignas(32) static float c[1024];
    for (int i = 0; i < 1024; i++) a[i] = __float2half(sim::random(i, 1) % 64), b[i] = __float2half(sim::random(i, 2) % 64);
    gemm<<<1, threads>>>(a, b, c);
    for (int i = 0; i < 1024; i++) {
        float want = 0;
        for (int k = 0; k < 32; k++) want += __half2float(a[i / 32 * 32 + k]) * __half2float(b[k * 32 + i % 32]);
        CHECK_EQ(c[i], want / 2);
    }
}
