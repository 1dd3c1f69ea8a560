// Barriers that count votes. HIP's take every thread of the block to be there, and CUDA's only those that have not
// ended.
#ifndef HIPIFY_BLOCK_VOTES_H
#define HIPIFY_BLOCK_VOTES_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
// No thread is sure to be there to clear the total, so it is never cleared: only its growth counts.
__device__ inline unsigned votes_in_block(bool vote) {
    __shared__ unsigned total;
    unsigned before = __hip_atomic_load(&total, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    __syncthreads();
    if (vote) __hip_atomic_fetch_add(&total, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    __syncthreads();
    return __hip_atomic_load(&total, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP) - before;
}
}  // namespace hipify

HIPIFY_YIELDING HIPIFY_DEVICE_FN int hipify_syncthreads_count(int vote) { return hipify::votes_in_block(vote); }
HIPIFY_YIELDING HIPIFY_DEVICE_FN int hipify_syncthreads_or(int vote) { return hipify::votes_in_block(vote) != 0; }
HIPIFY_YIELDING HIPIFY_DEVICE_FN int hipify_syncthreads_and(int vote) { return hipify::votes_in_block(!vote) == 0; }

}  // extern "C++"
#endif
#endif
