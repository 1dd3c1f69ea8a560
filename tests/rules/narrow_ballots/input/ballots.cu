#include <cuda_runtime.h>

// Each of these keeps 32 of a mask's 64 bits.
__device__ int narrow(bool vote, int key) {
    unsigned declared = __ballot_sync(~0u, vote);
    uint32_t earlier;
    earlier = __activemask();
    auto counted = __match_any_sync(~0u, key);
    use(__popc(counted));
    use((unsigned)__ballot(vote), static_cast<int>(__ballot(vote)));
    return __ffs(__ballot_sync(~0u, vote));
}

// These lose nothing.
__device__ int wide(bool vote) {
    unsigned long long all = __ballot_sync(~0u, vote);
    unsigned long int also = __activemask();
    int any = __ballot_sync(~0u, vote) != 0;
    unsigned upper = __ballot(vote) >> 32;
    return __popcll(__ballot(vote));
}

// The author has thought of the width.
#if WARP_SIZE == 32
__device__ int chosen(bool vote) { return __popc(__ballot(vote)); }
#endif

// However the type is qualified.
__device__ void qualified() { cuda::std::uint32_t a = __ballot(1); ::uint32_t b = __ballot(1); }
