// Lane ids, shuffles and votes for the other compatibility headers. On a GPU with 64 lanes each half of a wavefront is
// a warp of its own, unless the unit defines HIPIFY_WARP_NATIVE.
#ifndef HIPIFY_WARP_CORE_H
#define HIPIFY_WARP_CORE_H
#include "warp_size.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {
#ifndef __HIPCC_RTC__
#include <hip/hip_runtime.h>
#endif

#define HIPIFY_WARP_FN __device__ inline __attribute__((always_inline))
// It is common to shuffle a variable that only the source lane has set.
// Not for a member function that has a `this`, where clang applies it to the parameter before.
#define HIPIFY_MAYBE_UNSET __attribute__((maybe_undef))

namespace hipify {
inline namespace HIPIFY_WARP_MODE {

// One bit for each lane of a warp.
#ifdef HIPIFY_WARP_NATIVE
typedef unsigned long long lane_mask;
#else
typedef unsigned lane_mask;
#endif
constexpr lane_mask all_lanes = lane_mask(~0ull >> (64 - warp_size));

// A caller's mask of any integer type. Thirty-two ones mean every lane, however many there are.
template <class Mask> HIPIFY_WARP_FN lane_mask to_lane_mask(Mask mask) {
    if (sizeof(Mask) > 4) return lane_mask(mask) & all_lanes;
    return unsigned(mask) == ~0u ? all_lanes : unsigned(mask);
}

HIPIFY_WARP_FN unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
HIPIFY_WARP_FN unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

HIPIFY_WARP_FN unsigned wave_lane_id() { return __lane_id(); }
HIPIFY_WARP_FN unsigned lane_id() { return wave_lane_id() & (warp_size - 1); }
HIPIFY_WARP_FN lane_mask lanemask_eq() { return lane_mask(1) << lane_id(); }
HIPIFY_WARP_FN lane_mask lanemask_lt() { return lanemask_eq() - 1; }
HIPIFY_WARP_FN lane_mask lanemask_le() { return lanemask_lt() | lanemask_eq(); }
HIPIFY_WARP_FN lane_mask lanemask_gt() { return ~lanemask_le() & all_lanes; }
HIPIFY_WARP_FN lane_mask lanemask_ge() { return ~lanemask_lt() & all_lanes; }
HIPIFY_WARP_FN unsigned count_lanes(lane_mask lanes) { return __builtin_popcountll(lanes); }
HIPIFY_WARP_FN unsigned first_lane(lane_mask lanes) { return __builtin_ctzll(lanes); }

// The active lanes of this warp for which the predicate holds.
HIPIFY_WARP_FN lane_mask ballot(bool predicate) {
    unsigned long long wave = __builtin_amdgcn_ballot_w64(predicate);
    return lane_mask(warp_size == wave_size ? wave : wave >> (wave_lane_id() & 32));
}
HIPIFY_WARP_FN lane_mask active_lanes() { return ballot(true); }

// A wavefront runs in lockstep, so there is nobody to wait for: only memory needs ordering.
HIPIFY_WARP_FN void sync_warp() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// The value that a lane of the wavefront holds, for any trivially copyable type.
template <class T> HIPIFY_WARP_FN T read_wave_lane(T value, unsigned lane) {
    int words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(T));
#pragma unroll
    for (int& word : words) word = __builtin_amdgcn_ds_bpermute(lane << 2, word);
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
}

// NVIDIA's hardware reads only as many bits of a shuffle's operand as a lane number has.
HIPIFY_WARP_FN unsigned lane_bits(unsigned operand, int width) {
    return operand & ((width > warp_size ? width : warp_size) - 1);
}

// Shuffles within groups of `width` lanes, a power of two. A lane with no source in range keeps its own value.
template <class T> HIPIFY_WARP_FN T shuffle(T value, int source, int width = warp_size) {
    return hipify::read_wave_lane(value, (wave_lane_id() & -width) | (source & (width - 1)));
}
template <class T> HIPIFY_WARP_FN T shuffle_up(T value, unsigned delta, int width = warp_size) {
    unsigned self = wave_lane_id();
    delta = lane_bits(delta, width);
    return hipify::read_wave_lane(value, (self & (width - 1)) < delta ? self : self - delta);
}
template <class T> HIPIFY_WARP_FN T shuffle_down(T value, unsigned delta, int width = warp_size) {
    unsigned self = wave_lane_id();
    delta = lane_bits(delta, width);
    return hipify::read_wave_lane(value, (self & (width - 1)) + delta < unsigned(width) ? self + delta : self);
}
// As in CUDA, a lane may read from an earlier group of its warp but not from a later one.
template <class T> HIPIFY_WARP_FN T shuffle_xor(T value, int bits, int width = warp_size) {
    unsigned self = wave_lane_id();
    unsigned source = self ^ lane_bits(bits, width);
    bool in_range = width >= warp_size || unsigned(bits) < unsigned(width) || source <= (self | (width - 1));
    return hipify::read_wave_lane(value, in_range ? source : self);
}

// Which of `lanes` hold the same bits as the given lane.
template <class T> HIPIFY_WARP_FN lane_mask lanes_equal_to(lane_mask lanes, T value, unsigned lane) {
    static_assert(sizeof(T) <= 8, "only values of up to 64 bits can be matched");
    T theirs = hipify::shuffle(value, lane);
    unsigned long long a = 0, b = 0;
    __builtin_memcpy(&a, &value, sizeof(T));
    __builtin_memcpy(&b, &theirs, sizeof(T));
    return ballot(a == b) & lanes;
}
template <class T> HIPIFY_WARP_FN lane_mask match_any(lane_mask lanes, T value) {
    lane_mask mine = 0;
    for (lanes &= active_lanes(); lanes;) {
        lane_mask same = hipify::lanes_equal_to(lanes, value, first_lane(lanes));
        if (same & lanemask_eq()) mine = same;
        lanes &= (lanes - 1) & ~same;
    }
    return mine;
}
template <class T> HIPIFY_WARP_FN bool match_all(lane_mask lanes, T value) {
    lanes &= active_lanes();
    return hipify::lanes_equal_to(lanes, value, first_lane(lanes | lanemask_eq())) == lanes;
}

// Combines the values of `lanes` with an associative, commutative operation. Each of them gets the result.
template <class T, class Op> HIPIFY_WARP_FN T reduce_lanes(lane_mask lanes, T value, Op op) {
    lanes &= active_lanes();
    if (lanes == all_lanes) {
#pragma unroll
        for (int bit = warp_size / 2; bit; bit /= 2) value = op(value, hipify::shuffle_xor(value, bit));
        return value;
    }
    T total = hipify::shuffle(value, first_lane(lanes | lanemask_eq()));
    while (lanes &= lanes - 1) total = op(total, hipify::shuffle(value, first_lane(lanes)));
    return total;
}

}  // namespace HIPIFY_WARP_MODE
}  // namespace hipify
}  // extern "C++"
#endif
#endif
