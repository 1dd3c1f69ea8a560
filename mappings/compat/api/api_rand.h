// The Philox block function, which cuRAND makes public and hipRAND does not.
#ifndef HIPIFY_API_RAND_H
#define HIPIFY_API_RAND_H
#include "api_core.h"

#if defined(HIPIFY_API) && defined(__HIP__)
HIPIFY_API_BEGIN
#include <hip/hip_runtime.h>

// Philox 4x32 with ten rounds, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3".
__host__ __device__ inline uint4 hipify_philox4x32_10(uint4 counter, uint2 key) {
    for (int round = 0; round < 10; ++round) {
        unsigned long long first = 0xD2511F53ull * counter.x, second = 0xCD9E8D57ull * counter.z;
        counter = make_uint4((unsigned)(second >> 32) ^ counter.y ^ key.x, (unsigned)second,
                             (unsigned)(first >> 32) ^ counter.w ^ key.y, (unsigned)first);
        key = make_uint2(key.x + 0x9E3779B9u, key.y + 0xBB67AE85u);
    }
    return counter;
}
HIPIFY_API_END
#endif
#endif
