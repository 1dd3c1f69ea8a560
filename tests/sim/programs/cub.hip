// CUB's warp primitives and warp-striped layouts, named as they are after `using namespace cub`.
#include "cub_names.h"
#include "cub_size.h"
#include "sim.h"

using namespace hipify_cub;
constexpr int lanes = HIPIFY_CUB_PTX_WARP_THREADS, threads = 128;
static_assert(1 << HIPIFY_CUB_LOG_WARP_THREADS(0) == hipify::warp_size && lanes == hipify::warp_size);

__host__ __device__ int input(int index) { return int(sim::random(index) % 2001) - 1000; }
__device__ int sum(int first, int end) { return first < end ? input(first) + sum(first + 1, end) : 0; }

__global__ void collectives() {
    int self = threadIdx.x, lane = self % lanes, warp = self / lanes, first = self - lane, mine = input(self);
    __shared__ WarpReduce<int>::TempStorage reduce[threads / lanes];
    int total = WarpReduce<int>(reduce[warp]).Sum(mine), some = WarpReduce<int>(reduce[warp]).Sum(mine, 5);
    int segment = WarpReduce<int>(reduce[warp]).HeadSegmentedSum(mine, lane % 20 == 0);
    if (lane == 0) CHECK(total == sum(first, first + lanes) && some == sum(first, first + 5));
    if (lane % 20 == 0) CHECK_EQ(segment, sum(self, min(self + 20, first + lanes)));

    __shared__ WarpReduce<int, 8>::TempStorage narrow[threads / 8];
    int part = WarpReduce<int, 8>(narrow[self / 8]).Reduce(mine, Sum());
    if (self % 8 == 0) CHECK_EQ(part, sum(self, self + 8));

    __shared__ WarpScan<int>::TempStorage scan[threads / lanes];
    int before;
    WarpScan<int>(scan[warp]).ExclusiveSum(mine, before, total);
    CHECK(before == sum(first, self) && total == sum(first, first + lanes));
    CHECK_EQ(WarpScan<int>(scan[warp]).Broadcast(mine, 3), input(first + 3));

    __shared__ WarpMergeSort<int, 2>::TempStorage sort[threads / lanes];
    int keys[2] = {2 * (lanes - 1 - lane) - 1000 * warp, 2 * lane + 1 - 1000 * warp};
    WarpMergeSort<int, 2>(sort[warp]).Sort(keys, [](int a, int b) { return a < b; });
    CHECK(keys[0] == 2 * lane - 1000 * warp && keys[1] == keys[0] + 1);
}

__global__ void lane_functions() {
    int self = threadIdx.x, lane = self % lanes;
    unsigned long long all = ~0ull >> (64 - lanes), below = (1ull << lane) - 1;
    CHECK(LaneId() == lane && WarpId() == self / lanes);
    CHECK(LaneMaskLt() == below && LaneMaskLe() == 2 * below + 1);
    CHECK(LaneMaskGe() == (all & ~below) && LaneMaskGt() == (all & ~(2 * below + 1)));
    CHECK(WarpMask<8>(2) == 0xff0000 && WarpMask<lanes>(1) == all && WarpMask<7>(1) == 0x7f);
    CHECK_EQ(ShuffleUp<16>(self, 2, 3, ~0u), self % 16 >= 5 ? self - 2 : self);
    CHECK_EQ(ShuffleDown<32>(self, 2, 20, ~0u), self % 32 <= 18 ? self + 2 : self);
    CHECK_EQ(ShuffleIndex<32>(double(self), 7, ~0u), self / 32 * 32 + 7);
    CHECK_EQ(SHFL_IDX_SYNC(self, 7, ~0u), self - lane + 7);
    WARP_SYNC(~0u);
    CHECK_EQ(WARP_BALLOT(self == 70, ~0u), self / lanes == 70 / lanes ? 1 << 6 : 0);
    CHECK_EQ(WARP_ANY(self == 70, ~0u), self / lanes == 70 / lanes);
    CHECK_EQ(WARP_ALL(self != 70, ~0u), self / lanes != 70 / lanes);
    CHECK_EQ(MatchAny<2>(self), all & 0x1111111111111111 << lane % 4);
}

__global__ void layouts(const int* in, int* out) {
    int self = threadIdx.x, lane = self % lanes, warp = self / lanes, items[3];
    auto striped = [&](int i) { return warp * lanes * 3 + i * lanes + lane; };
    LoadDirectWarpStriped(self, in, items, 300, -1);
    for (int i = 0; i < 3; i++) CHECK_EQ(items[i], striped(i) < 300 ? in[striped(i)] : -1);

    __shared__ BlockExchange<int, threads, 3>::TempStorage block;
    LoadDirectWarpStriped(self, in, items);
    BlockExchange<int, threads, 3>(block).WarpStripedToBlocked(items);
    for (int i = 0; i < 3; i++) CHECK_EQ(items[i], in[self * 3 + i]);
    __syncthreads();
    BlockExchange<int, threads, 3>(block).BlockedToWarpStriped(items);
    StoreDirectWarpStriped(self, out, items);

    __shared__ WarpLoad<int, 3, WARP_LOAD_STRIPED>::TempStorage load[threads / lanes];
    __shared__ WarpExchange<int, 3>::TempStorage exchange[threads / lanes];
    __shared__ WarpStore<int, 3, WARP_STORE_TRANSPOSE>::TempStorage store[threads / lanes];
    int blocked[3];
    WarpLoad<int, 3, WARP_LOAD_STRIPED>(load[warp]).Load(in + warp * lanes * 3, items);
    for (int i = 0; i < 3; i++) CHECK_EQ(items[i], in[striped(i)]);
    WarpExchange<int, 3>(exchange[warp]).StripedToBlocked(items, blocked);
    WarpStore<int, 3, WARP_STORE_TRANSPOSE>(store[warp]).Store(out + (threads + warp * lanes) * 3, blocked);
}

// Three warps are a wavefront and a half.
__global__ void odd_block(const int* in, int* out) {
    __shared__ BlockLoad<int, 96, 4, BLOCK_LOAD_WARP_TRANSPOSE>::TempStorage load;
    __shared__ BlockStore<int, 96, 4, BLOCK_STORE_WARP_TRANSPOSE>::TempStorage store;
    int items[4];
    BlockLoad<int, 96, 4, BLOCK_LOAD_WARP_TRANSPOSE>(load).Load(in, items);
    for (int i = 0; i < 4; i++) CHECK_EQ(items[i], in[threadIdx.x * 4 + i]);
    BlockStore<int, 96, 4, BLOCK_STORE_WARP_TRANSPOSE>(store).Store(out, items);
}

int main() {
    collectives<<<1, threads>>>();
    lane_functions<<<1, threads>>>();
    int in[threads * 3], out[3][threads * 3] = {};
    for (int i = 0; i < threads * 3; i++) in[i] = input(i);
    layouts<<<1, threads>>>(in, out[0]);
    odd_block<<<1, 96>>>(in, out[2]);
    for (auto& copy : out)
        for (int i = 0; i < threads * 3; i++) CHECK_EQ(copy[i], in[i]);
}
