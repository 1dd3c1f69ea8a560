// The warp functions against the PTX manual's definitions.
#include "warp.h"
#include "warp_attribute.h"

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#include "sim.h"

constexpr int lanes = hipify_warpSize;
typedef hipify::lane_mask mask_t;
#ifndef HIPIFY_WARP_NATIVE
static_assert(lanes == 32 && __is_same(decltype(hipify_activemask()), unsigned));
#endif

__device__ int self() { return threadIdx.y * blockDim.x + threadIdx.x; }
__device__ int lane() { return self() % lanes; }
__device__ int first() { return self() - lane(); }
__device__ int input(int thread) { return sim::random(thread); }

template <class Test> __device__ mask_t lanes_where(Test test) {
    mask_t found = 0;
    for (int i = 0; i < lanes; i++) found |= mask_t(bool(test(first() + i))) << i;
    return found;
}

// Every width and every operand.
__global__ void shuffles() {
    for (int width = 1; width <= lanes; width *= 2) {
        int low = self() & -width, high = low + width - 1;
        for (int b = 0; b < lanes; b++) {
            CHECK_EQ(hipify_shfl_sync(~0u, self(), b, width), low + b % width);
            CHECK_EQ(hipify_shfl_up_sync(~0u, self(), b, width), self() - b >= low ? self() - b : self());
            CHECK_EQ(hipify_shfl_down_sync(~0u, self(), b, width), self() + b <= high ? self() + b : self());
            CHECK_EQ(hipify_shfl_xor_sync(~0u, self(), b, width), (self() ^ b) <= high ? self() ^ b : self());
        }
    }
    // A lane number wraps within the warp, so a thread's index in the block is a valid one.
    CHECK_EQ(hipify_shfl_sync(~0u, self(), self() + 1), first() + (lane() + 1) % lanes);
    CHECK_EQ(hipify_shfl_sync(~0u, self(), -1), first() + lanes - 1);
    CHECK_EQ(hipify_shfl_xor_sync(~0u, self(), lanes + 1), self() ^ 1);
    // Only the low bits of a distance count.
    CHECK_EQ(hipify_shfl_down_sync(~0u, self(), lanes + 1), lane() < lanes - 1 ? self() + 1 : self());
    CHECK_EQ(hipify_shfl_up_sync(~0u, self(), lanes + 1), lane() ? self() - 1 : self());
    CHECK_EQ(hipify_shfl(self(), 1), first() + 1);
    CHECK_EQ(hipify_shfl_up(self(), 1), lane() ? self() - 1 : self());
    CHECK_EQ(hipify_shfl_down(self(), 1), lane() < lanes - 1 ? self() + 1 : self());
    CHECK_EQ(hipify_shfl_xor(self(), 16), self() ^ 16);
}

__global__ void types() {
    int other = self() ^ 1;
    CHECK_EQ(hipify_shfl_xor_sync(~0u, sim::random(self()), 1), sim::random(other));
    CHECK_EQ(hipify_shfl_xor_sync(~0ull, self() / 3.0, 1), other / 3.0);
    CHECK_EQ(hipify_shfl_xor_sync(-1, self() / 3.0f, 1), other / 3.0f);
    static_assert(__is_same(decltype(hipify_shfl_sync(~0u, char(1), 0)), int));
    CHECK_EQ(__half2float(hipify_shfl_xor_sync(~0u, __float2half(self()), 1)), other);
    CHECK_EQ(__high2float(hipify_shfl_xor_sync(~0u, __floats2half2_rn(0, self()), 1)), other);
    CHECK_EQ(__bfloat162float(hipify_shfl_xor_sync(~0u, __float2bfloat16(self()), 1)), other);
    CHECK_EQ(__high2float(hipify_shfl_xor_sync(~0u, __float22bfloat162_rn(make_float2(0, self())), 1)), other);
}

// The lanes of each warp fall into `parts` random sets, and all sets make each call at once with their own masks.
__global__ void votes(int parts, unsigned seed) {
    auto part = [=](int thread) { return sim::random(thread, seed) % parts; };
    auto with_me = [&](int thread) { return part(thread) == part(self()); };
    auto vote = [](int thread) { return input(thread) & 12; };
    mask_t mask = lanes_where(with_me), yes = mask & lanes_where(vote);
    CHECK_EQ(hipify_ballot_sync(mask, vote(self())), yes);
    CHECK_EQ(hipify_any_sync(mask, vote(self())), yes != 0);
    CHECK_EQ(hipify_all_sync(mask, vote(self())), yes == mask);
    CHECK_EQ(hipify_uni_sync(mask, vote(self())), yes == mask || yes == 0);

    mask_t alike = mask & lanes_where([&](int thread) { return vote(thread) == vote(self()); });
    int same;
    CHECK_EQ(hipify_match_any_sync(mask, vote(self())), alike);
    CHECK_EQ(hipify_match_any_sync(mask, (long long)vote(self()) << 40), alike);
    CHECK_EQ(hipify_match_all_sync(mask, float(vote(self())), &same), alike == mask ? mask : 0);
    CHECK_EQ(same, alike == mask);

    unsigned mine = input(self()), sum = 0, all = ~0u, any = 0, odd = 0, smallest = mine, largest = mine;
    int least = mine, most = mine;
    for (int thread = first(); thread < first() + lanes; thread++) {
        if (!with_me(thread)) continue;
        unsigned value = input(thread);
        sum += value, all &= value, any |= value, odd ^= value;
        smallest = min(smallest, value), largest = max(largest, value);
        least = min(least, int(value)), most = max(most, int(value));
    }
    CHECK(hipify_reduce_add_sync(mask, mine) == sum && hipify_reduce_add_sync(mask, int(mine)) == int(sum));
    CHECK(hipify_reduce_min_sync(mask, mine) == smallest && hipify_reduce_min_sync(mask, int(mine)) == least);
    CHECK(hipify_reduce_max_sync(mask, mine) == largest && hipify_reduce_max_sync(mask, int(mine)) == most);
    CHECK(hipify_reduce_and_sync(mask, mine) == all && hipify_reduce_or_sync(mask, mine) == any);
    CHECK_EQ(hipify_reduce_xor_sync(mask, mine), odd);

    if (part(self()) != 0) return;
    CHECK_EQ(hipify_activemask(), mask);
    CHECK_EQ(hipify_ballot(vote(self())), yes);
    CHECK(hipify_any(vote(self())) == (yes != 0) && hipify_all(vote(self())) == (yes == mask));
    // A full mask may name lanes that have exited.
    CHECK(hipify_ballot_sync(~0u, 1) == mask && hipify_all_sync(~0u, 1) && hipify_reduce_add_sync(~0u, mine) == sum);
    CHECK(hipify_lane_id() == lane() && hipify_lanemask_eq() == mask_t(1) << lane());
    CHECK_EQ(hipify_lanemask_lt(), mask & lanes_where([](int thread) { return thread < self(); }));
    CHECK_EQ(hipify_lanemask_gt(), mask & lanes_where([](int thread) { return thread > self(); }));
}

__global__ void synchronizes() {
    __shared__ int seen[128];
    seen[self()] = self();
    hipify_syncwarp();
    CHECK_EQ(seen[self() ^ (lanes - 1)], self() ^ (lanes - 1));
}

__global__ void size_of_a_warp(int* out) { *out = hipify_warpSize; }

int main() {
    shuffles<<<1, dim3(16, 8)>>>();
    types<<<1, 128>>>();
    for (int parts : {1, 2, 5, 20})
        for (unsigned seed = 0; seed < 3; seed++) votes<<<1, dim3(8, 16)>>>(parts, seed);
    synchronizes<<<1, 128>>>();

    int in_kernels, attribute;
    hipDeviceProp_t properties;
    size_of_a_warp<<<1, 1>>>(&in_kernels);
    CHECK(hipGetDeviceProperties(&properties, 0) == hipSuccess);
    CHECK(hipify_hipDeviceGetAttribute(&attribute, hipify_attribute_warp_size, 0) == hipSuccess);
    CHECK(hipify_warp_size_of(properties) == in_kernels && attribute == in_kernels);
    printf("%d", in_kernels);
}
