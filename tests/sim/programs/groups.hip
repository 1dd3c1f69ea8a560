// Cooperative groups against plain references. HIP's own header is included to show that the two can share a unit.
#include <hip/hip_runtime.h>
#include <hip/hip_cooperative_groups.h>

#include "groups_copy.h"
#include "groups_reduce.h"
#include "sim.h"

namespace cg = hipify_cooperative_groups;
using hipify::warp_size;
typedef unsigned long long u64;

__device__ int input(unsigned thread) { return int(sim::random(thread) % 2001) - 1000; }
__device__ int label(unsigned thread) { return sim::random(thread, 1) % 3; }
__device__ unsigned self() { return cg::this_thread_block().thread_rank(); }

// The threads of the block that a group should hold, in order.
struct Members {
    unsigned size = 0, rank = 0, thread[256];
    template <class Has> __device__ Members(unsigned width, Has has) {
        for (unsigned t = self() / width * width; t < (self() / width + 1) * width; t++) {
            if (t == self()) rank = size;
            if (has(t)) thread[size++] = t;
        }
    }
    __device__ int value(unsigned at) const { return input(thread[at]); }
    __device__ int sum(unsigned end) const { return end ? sum(end - 1) + value(end - 1) : 0; }
    __device__ int extreme(int sign, unsigned end) const {
        int found = value(0);
        for (unsigned i = 1; i < end; i++) found = sign * value(i) > sign * found ? value(i) : found;
        return found;
    }
    template <class Vote> __device__ u64 votes(Vote vote) const {
        u64 bits = 0;
        for (unsigned i = 0; i < size; i++) bits |= u64(vote(thread[i])) << i;
        return bits;
    }
};

struct Wide { double a; char b; };

__device__ void check_generic(const cg::thread_group& group, const Members& want) {
    __shared__ int seen[256];
    CHECK_EQ(group.size(), want.size);
    CHECK_EQ(cg::thread_rank(group), want.rank);
    for (int round = 0; round < 2; round++) {
        seen[self()] = input(self()) + round;
        group.sync();
        CHECK_EQ(seen[want.thread[want.size - 1 - want.rank]], want.value(want.size - 1 - want.rank) + round);
        cg::sync(group);
    }
}

template <class Group> __device__ void check_collectives(const Group& group, const Members& want) {
    int mine = input(self());
    unsigned last = want.size - 1;
    check_generic(group, want);
    CHECK_EQ(group.num_threads(), want.size);
    CHECK_EQ(group.thread_rank(), want.rank);
    Wide wide = group.shfl(Wide{mine * 0.5, char(mine)}, last);
    CHECK(wide.a == want.value(last) * 0.5 && wide.b == char(want.value(last)));
    CHECK(group.any(want.rank == last) && !group.any(false));
    CHECK(group.all(7) && !group.all(want.rank != last));
    CHECK_EQ(cg::reduce(group, mine, cg::plus<int>()), want.sum(want.size));
    CHECK_EQ(cg::reduce(group, float(mine), cg::less<float>()), want.extreme(-1, want.size));
    CHECK_EQ(cg::inclusive_scan(group, mine), want.sum(want.rank + 1));
    CHECK_EQ(cg::exclusive_scan(group, mine, cg::greater<int>()), want.rank ? want.extreme(1, want.rank) : 0);
    CHECK_EQ(cg::invoke_one_broadcast(group, [&](int add) { return mine + add; }, 5), want.value(0) + 5);
}

template <class Group> __device__ void check_lanes(const Group& group, const Members& want) {
    check_collectives(group, want);
    int mine = input(self()), same;
    CHECK_EQ(group.shfl(mine, want.size - 1 - want.rank), want.value(want.size - 1 - want.rank));
    CHECK_EQ(group.shfl_up(mine, 3), want.value(want.rank >= 3 ? want.rank - 3 : want.rank));
    CHECK_EQ(group.shfl_down(mine, 2), want.value(want.rank + 2 < want.size ? want.rank + 2 : want.rank));
    CHECK_EQ(group.ballot(mine > 0), want.votes([](unsigned t) { return input(t) > 0; }));
    CHECK_EQ(group.match_any(mine & 3), want.votes([&](unsigned t) { return (input(t) & 3) == (mine & 3); }));
    CHECK(group.match_all(want.thread[0], same) == want.votes([](unsigned) { return true; }) && same);
    CHECK(want.size == 1 || (group.match_all(self(), same) == 0 && !same));
}

__device__ bool everyone(unsigned) { return true; }

template <unsigned Size> __global__ void tiles() {
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<Size> tile = cg::tiled_partition<Size>(block);
    static_assert(tile.size() == Size);
    CHECK(tile.meta_group_rank() == self() / Size && tile.meta_group_size() == block.size() / Size);
    Members want(Size, everyone);
    if constexpr (Size <= warp_size) {
        check_lanes(tile, want);
        CHECK_EQ(tile.shfl_xor(input(self()), Size - 1), input(self() ^ (Size - 1)));
    } else if (tile.meta_group_rank() != 1) {
        // One tile stays away, so a barrier for the whole block would not do.
        check_collectives(tile, want);
    }
    if constexpr (Size > 4) {
        auto part = cg::tiled_partition<4>(tile);
        CHECK(part.meta_group_rank() == self() % Size / 4 && part.meta_group_size() == Size / 4);
    }
}

__global__ void partitions() {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int mine = label(self());
    Members alike(32, [&](unsigned t) { return label(t) == mine; });
    cg::coalesced_group part = cg::labeled_partition(warp, mine);
    check_lanes(part, alike);
    unsigned earlier = 0;
    for (unsigned t = self() / 32 * 32; t < alike.thread[0]; t++) earlier |= 1 << label(t);
    CHECK(part.meta_group_size() == 3 && part.meta_group_rank() == __popc(earlier));

    cg::coalesced_group side = cg::binary_partition(warp, mine == 1);
    check_lanes(side, Members(32, [&](unsigned t) { return (label(t) == 1) == (mine == 1); }));
    CHECK(side.meta_group_size() == 2 && side.meta_group_rank() == (mine == 1));
    CHECK_EQ(cg::binary_partition(side, true).meta_group_size(), 1);

    check_lanes(cg::coalesced_threads(), Members(warp_size, everyone));
    if (mine == 0) return;
    cg::coalesced_group rest = cg::coalesced_threads();
    Members left(warp_size, [](unsigned t) { return label(t) != 0; });
    check_lanes(rest, left);
    unsigned first = left.rank / 8 * 8, last = min(first + 8, left.size) - 1;
    check_lanes(cg::tiled_partition(rest, 8), Members(warp_size, [&](unsigned t) {
        return label(t) != 0 && t >= left.thread[first] && t <= left.thread[last];
    }));
    // Threads that have exited take no part.
    CHECK_EQ(cg::labeled_partition(warp, mine).size(), alike.size);
    Members present(32, [](unsigned t) { return label(t) != 0; });
    CHECK_EQ(cg::reduce(warp, input(self()) - 2000, cg::greater<int>()), present.extreme(1, present.size) - 2000);
}

__global__ void shapes() {
    cg::thread_block block = cg::this_thread_block();
    cg::grid_group grid = cg::this_grid();
    CHECK_EQ(self(), threadIdx.x + 5 * threadIdx.y + 15 * threadIdx.z);
    CHECK(block.group_index().y == blockIdx.y && block.thread_index().z == threadIdx.z && block.group_dim().y == 3);
    CHECK(grid.size() == 6 * 75 && grid.num_blocks() == 6 && grid.group_dim().y == 3 && grid.dim_threads().y == 9);
    CHECK_EQ(cg::thread_group(grid).thread_rank(), (blockIdx.x + 2 * blockIdx.y) * 75 + self());
    CHECK_EQ(grid.thread_index().x, blockIdx.x * 5 + threadIdx.x);
    auto exists = [](unsigned t) { return t < 75; };
    check_generic(block, Members(128, exists));
    cg::thread_group tile = cg::tiled_partition(block, 32);
    check_generic(tile, Members(32, exists));
    check_generic(cg::tiled_partition(tile, 8), Members(8, exists));
    CHECK(cg::this_thread().size() == 1 && cg::this_thread().thread_rank() == 0);
}

// The part of cuda::atomic_ref that the updates use.
struct Counter {
    int* at;
    __device__ int load() const { return atomicAdd(at, 0); }
    __device__ void store(int value) const { atomicExch(at, value); }
    __device__ int fetch_add(int value) const { return atomicAdd(at, value); }
    __device__ bool compare_exchange_weak(int& expected, int value) const {
        int wanted = expected;
        return (expected = atomicCAS(at, wanted, value)) == wanted;
    }
};

__global__ void updates(int* out, int* slots) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    slots[cg::exclusive_scan_update(warp, Counter{out}, 2) / 2]++;
    cg::reduce_update_async(warp, Counter{out + 1}, int(self()), cg::greater<int>());
    cg::reduce_store_async(warp, out + 2, 3, cg::plus<int>());
    cg::reduce_store_async(warp, Counter{out + 3}, 1 << self() % 4, cg::bit_or<int>());
    cg::invoke_one(warp, [&] { atomicAdd(out + 4, 1); });
}

__global__ void copies(const char* from) {
    alignas(16) __shared__ char to[1024];
    cg::thread_block block = cg::this_thread_block();
    for (int offset : {0, 4, 1}) {
        to[800] = 1;
        cg::memcpy_async(block, to, from + offset, 800);
        cg::wait(block);
        for (int i = self(); i <= 800; i += block.size()) CHECK_EQ(to[i], i < 800 ? from[i + offset] : 1);
        block.sync();
    }
    cg::memcpy_async(block, reinterpret_cast<int*>(to), 3, reinterpret_cast<const int*>(from), 9);
    cg::wait_prior<0>(block);
    CHECK(to[11] == from[11] && to[12] == from[13]);
}

int main() {
    tiles<1><<<1, 64>>>();
    tiles<8><<<1, 96>>>();
    tiles<32><<<1, dim3(16, 6)>>>();
    tiles<64><<<1, 256>>>();
    tiles<128><<<1, 256>>>();
    tiles<128><<<1, 128>>>();
    partitions<<<1, 128>>>();
    shapes<<<dim3(2, 3), dim3(5, 3, 5)>>>();

    int out[5] = {}, slots[128] = {};
    updates<<<1, 128>>>(out, slots);
    CHECK(out[0] == 256 && out[1] == 127 && out[2] == 96 && out[3] == 15 && out[4] == 4);
    for (int slot : slots) CHECK_EQ(slot, 1);

    alignas(16) char bytes[1024];
    for (int i = 0; i < 1024; i++) bytes[i] = sim::random(i);
    copies<<<1, 96>>>(bytes);
}
