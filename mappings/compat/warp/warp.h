// CUDA's warp functions. On a GPU with 64 lanes each half of a wavefront is a warp of its own. If the unit defines
// HIPIFY_WARP_NATIVE, a warp is the whole wavefront and masks have 64 bits.
#ifndef HIPIFY_WARP_H
#define HIPIFY_WARP_H
#include "warp_core.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

struct __half;
struct __half2;
struct __hip_bfloat16;
struct __hip_bfloat162;

namespace hipify {
template <class T> struct not_deduced { typedef T type; };
template <class Mask, bool = sizeof(Mask) == 8> struct if_wide_mask {};
template <class Mask> struct if_wide_mask<Mask, true> { typedef void type; };

inline namespace HIPIFY_WARP_MODE {
// NVIDIA's hardware takes a width above the warp's to mean the whole warp.
HIPIFY_WARP_FN int sync_width(int width) { return ((width - 1) & (warp_size - 1)) + 1; }
}  // namespace HIPIFY_WARP_MODE
}  // namespace hipify

inline namespace HIPIFY_WARP_MODE {

// Shuffles have CUDA's own overloads, so that arguments convert as they did and a project can add more. Those for the
// 16-bit floats are templates only so that their types may stay incomplete until they are used. The mask is not needed,
// because a wavefront runs in lockstep.
#define HIPIFY_SHUFFLE_OF(name, core, Lane, legacy_width, T, Arg, ...)                                             \
    __VA_ARGS__ HIPIFY_WARP_FN T name##_sync(unsigned, HIPIFY_MAYBE_UNSET Arg value, Lane lane,                    \
                                             int width = hipify::warp_size) {                                      \
        return hipify::core(value, lane, hipify::sync_width(width));                                               \
    }                                                                                                              \
    __VA_ARGS__ HIPIFY_WARP_FN T name(HIPIFY_MAYBE_UNSET Arg value, Lane lane, int width = legacy_width) {         \
        return hipify::core(value, lane, width);                                                                   \
    }
#define HIPIFY_SHUFFLE_NUMBER(T, ...) HIPIFY_SHUFFLE_OF(__VA_ARGS__, T, T, )
#define HIPIFY_SHUFFLE_HALF(H, ...) \
    HIPIFY_SHUFFLE_OF(__VA_ARGS__, T, typename hipify::not_deduced<T>::type, template <H* = nullptr, class T = H>)
#define HIPIFY_SHUFFLE(name, core, Lane, legacy_width)                                                             \
    HIPIFY_EACH_NUMBER(HIPIFY_SHUFFLE_NUMBER, name, core, Lane, legacy_width)                                      \
    HIPIFY_SHUFFLE_HALF(__half, name, core, Lane, legacy_width)                                                    \
    HIPIFY_SHUFFLE_HALF(__half2, name, core, Lane, legacy_width)                                                   \
    HIPIFY_SHUFFLE_HALF(__hip_bfloat16, name, core, Lane, legacy_width)                                            \
    HIPIFY_SHUFFLE_HALF(__hip_bfloat162, name, core, Lane, legacy_width)                                           \
    template <class Mask, class T, class = typename hipify::if_wide_mask<Mask>::type>                              \
    HIPIFY_WARP_FN auto name##_sync(Mask, HIPIFY_MAYBE_UNSET T value, Lane lane, int width = hipify::warp_size)    \
        -> decltype(name##_sync(0u, value, lane, width)) {                                                         \
        return name##_sync(0u, value, lane, width);                                                                \
    }
#define HIPIFY_EACH_NUMBER(F, ...)                                                                                 \
    F(int, __VA_ARGS__) F(unsigned, __VA_ARGS__) F(long, __VA_ARGS__) F(unsigned long, __VA_ARGS__)                \
    F(long long, __VA_ARGS__) F(unsigned long long, __VA_ARGS__) F(float, __VA_ARGS__) F(double, __VA_ARGS__)

// The forms without a mask mostly survive in a project's own ROCm code, so they may reach across the wavefront when
// asked to: by a width of 64, or by an xor with 32.
HIPIFY_SHUFFLE(hipify_shfl, shuffle, int, hipify::warp_size)
HIPIFY_SHUFFLE(hipify_shfl_up, shuffle_up, unsigned, hipify::warp_size)
HIPIFY_SHUFFLE(hipify_shfl_down, shuffle_down, unsigned, hipify::warp_size)
HIPIFY_SHUFFLE(hipify_shfl_xor, shuffle_xor, int, hipify::wave_size)

// All that follows is templates, which give way to a project's own stand-ins of the same name.
template <class = void> HIPIFY_WARP_FN hipify::lane_mask hipify_activemask() { return hipify::active_lanes(); }
template <class Mask = unsigned> HIPIFY_WARP_FN void hipify_syncwarp(Mask = ~0u) { hipify::sync_warp(); }

template <class = void> HIPIFY_WARP_FN hipify::lane_mask hipify_ballot(int vote) { return hipify::ballot(vote); }
template <class = void> HIPIFY_WARP_FN int hipify_any(int vote) { return hipify::ballot(vote) != 0; }
template <class = void> HIPIFY_WARP_FN int hipify_all(int vote) { return hipify::ballot(!vote) == 0; }

template <class Mask> HIPIFY_WARP_FN hipify::lane_mask hipify_ballot_sync(Mask mask, int vote) {
    return hipify::ballot(vote) & hipify::to_lane_mask(mask);
}
template <class Mask> HIPIFY_WARP_FN int hipify_any_sync(Mask mask, int vote) {
    return hipify_ballot_sync(mask, vote) != 0;
}
template <class Mask> HIPIFY_WARP_FN int hipify_all_sync(Mask mask, int vote) {
    return hipify_ballot_sync(mask, !vote) == 0;
}
template <class Mask> HIPIFY_WARP_FN int hipify_uni_sync(Mask mask, int vote) {
    return hipify_all_sync(mask, vote) | hipify_all_sync(mask, !vote);
}

#define HIPIFY_MATCH(T, ...)                                                                                       \
    template <class Mask> HIPIFY_WARP_FN hipify::lane_mask hipify_match_any_sync(Mask mask, T value) {             \
        return hipify::match_any(hipify::to_lane_mask(mask), value);                                               \
    }                                                                                                              \
    template <class Mask> HIPIFY_WARP_FN hipify::lane_mask hipify_match_all_sync(Mask mask, T value, int* same) {  \
        *same = hipify::match_all(hipify::to_lane_mask(mask), value);                                              \
        return *same ? hipify::to_lane_mask(mask) : 0;                                                             \
    }
HIPIFY_EACH_NUMBER(HIPIFY_MATCH, )

#define HIPIFY_REDUCE(name, T, combined)                                                                           \
    template <class Mask> HIPIFY_WARP_FN T hipify_reduce_##name##_sync(Mask mask, T value) {                       \
        return hipify::reduce_lanes(hipify::to_lane_mask(mask), value, [](T a, T b) { return T(combined); });      \
    }
HIPIFY_REDUCE(add, int, unsigned(a) + unsigned(b))
HIPIFY_REDUCE(add, unsigned, a + b)
HIPIFY_REDUCE(min, int, b < a ? b : a)
HIPIFY_REDUCE(min, unsigned, b < a ? b : a)
HIPIFY_REDUCE(max, int, a < b ? b : a)
HIPIFY_REDUCE(max, unsigned, a < b ? b : a)
HIPIFY_REDUCE(and, unsigned, a & b)
HIPIFY_REDUCE(or, unsigned, a | b)
HIPIFY_REDUCE(xor, unsigned, a ^ b)

// HIP's own names, which have to agree with the ballots above. Like HIP's, two of them leave out inactive lanes.
template <class = void> HIPIFY_WARP_FN unsigned hipify_lane_id() { return hipify::lane_id(); }
template <class = void> HIPIFY_WARP_FN hipify::lane_mask hipify_lanemask_eq() { return hipify::lanemask_eq(); }
template <class = void> HIPIFY_WARP_FN hipify::lane_mask hipify_lanemask_lt() {
    return hipify::lanemask_lt() & hipify::active_lanes();
}
template <class = void> HIPIFY_WARP_FN hipify::lane_mask hipify_lanemask_gt() {
    return hipify::lanemask_gt() & hipify::active_lanes();
}

#undef HIPIFY_SHUFFLE_OF
#undef HIPIFY_SHUFFLE_NUMBER
#undef HIPIFY_SHUFFLE_HALF
#undef HIPIFY_SHUFFLE
#undef HIPIFY_EACH_NUMBER
#undef HIPIFY_MATCH
#undef HIPIFY_REDUCE

}  // namespace HIPIFY_WARP_MODE
}  // extern "C++"
#endif
#endif
