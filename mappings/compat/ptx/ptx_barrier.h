// PTX's barriers for a stated number of threads. The hardware has only one for the whole block, so these are counters
// in shared memory.
#ifndef HIPIFY_PTX_BARRIER_H
#define HIPIFY_PTX_BARRIER_H
#include "ptx.h"
#include "warp_core.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace barriers {

// From the top: whose it is, how often it has opened, and how many threads have arrived.
typedef unsigned long long state;
constexpr state one_opening = 1 << 11, one_owner = 1 << 19;

__device__ unsigned long long dispatch_id() __asm("llvm.amdgcn.dispatch.id");

// No thread is sure to come first and clear the counters. So one that another block has left counts as cleared.
HIPIFY_PTX_FN state this_block() {
    state launch = (state(__builtin_amdgcn_dispatch_ptr()) * 0x9e3779b97f4a7c15 + dispatch_id()) * 0xd6e8feb86659fd93;
    state block = (state(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    return (launch / one_owner + block) * one_owner;
}

HIPIFY_PTX_FN state* counter(unsigned id) {
    __shared__ state all[16];
    return all + id % 16;
}

// Gives the counter as it found it.
HIPIFY_PTX_FN state add(unsigned id, unsigned arriving, unsigned expected) {
    state seen = __hip_atomic_load(counter(id), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP), owner = this_block();
    for (;;) {
        state old = (seen ^ owner) < one_owner ? seen : owner;
        state opened = owner + (old / one_opening + 1) * one_opening % one_owner;
        state next = old % one_opening + arriving < expected ? old + arriving : opened;
        if (__hip_atomic_compare_exchange_strong(counter(id), &seen, next, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                                 __HIP_MEMORY_SCOPE_WORKGROUP))
            return old;
    }
}

// A warp counts as 32 threads. Where its lanes may come apart they are counted, so that the first do not open it.
template <bool Waits, bool IsAligned>
HIPIFY_PTX_FN void arrive(unsigned id, unsigned expected) {
    unsigned lane = __lane_id() % 32, lanes = __ballot(true) >> (__lane_id() - lane);
    unsigned left = block_size() - (rank_in_block() - lane), absent = left < 32 && lanes & 1 ? 32 - left : 0;
    bool leads = lane == unsigned(__builtin_ctz(lanes));
    state old = 0;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_wave_barrier();
    if (leads) old = add(id, IsAligned ? 32 : __builtin_popcount(lanes) + absent, expected);
    // Both warps of a wavefront have arrived before either waits.
    __builtin_amdgcn_wave_barrier();
    if (!Waits) return;
    while (leads &&
           (__hip_atomic_load(counter(id), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP) ^ old) < one_opening)
        __builtin_amdgcn_s_sleep(1);
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

}  // namespace barriers

namespace ptx {

template <dot Name, dot Aligned>
HIPIFY_PTX_FN void hipify_ptx_counted_sync(reg id, reg threads) {
    // Other threads may meet these in `__syncthreads`, which is barrier 0.
    if (unsigned(id) == 0 && unsigned(threads) >= block_size()) return __syncthreads();
    barriers::arrive<true, Name == dot_bar || Aligned == dot_aligned>(id, threads);
}
template <dot Name, dot Aligned>
HIPIFY_PTX_FN void hipify_ptx_counted_arrive(reg id, reg threads) {
    // The hardware's barrier takes no arrival without a wait.
    if (unsigned(id) == 0 && unsigned(threads) >= block_size()) __builtin_trap();
    barriers::arrive<false, Name == dot_bar || Aligned == dot_aligned>(id, threads);
}

}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
