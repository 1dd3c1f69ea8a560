// The size of a warp: 32 as in CUDA, or the GPU's own if the unit defines HIPIFY_WARP_NATIVE.
#ifndef HIPIFY_WARP_SIZE_H
#define HIPIFY_WARP_SIZE_H

#ifdef __cplusplus
extern "C++" {

// Whatever depends on the mode lives in an inline namespace, so that units of both modes link into one program.
#ifdef HIPIFY_WARP_NATIVE
#define HIPIFY_WARP_MODE hipify_native_warps
#else
#define HIPIFY_WARP_MODE hipify_32_lane_warps
#endif

namespace hipify {
inline namespace HIPIFY_WARP_MODE {

#ifdef __HIP__
// The lanes in a wavefront of the GPU being compiled for, as a constant. The host pass has no GPU and sees 64.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-pragma"
#if !defined(__HIP_DEVICE_COMPILE__)
constexpr int wave_size = 64;
#elif defined(__AMDGCN_WAVEFRONT_SIZE__)
constexpr int wave_size = __AMDGCN_WAVEFRONT_SIZE__;
// Newer compilers have no macro for it, and -mwavefrontsize64 shows only in the builtins that they offer.
#elif defined(__SPIRV__) || !__has_builtin(__builtin_amdgcn_ballot_w32)
constexpr int wave_size = 64;
#else
constexpr int wave_size = 32;
#endif
#pragma clang diagnostic pop

#ifdef HIPIFY_WARP_NATIVE
constexpr int warp_size = wave_size;
#else
constexpr int warp_size = 32;
#endif
#endif

// A member that the project declares was renamed with its other uses; a library's was not. Only HIP's device
// properties have gcnArchName, and asking for that needs none of HIP's headers.
template <class T> constexpr auto warp_size_member(T& x, long) -> decltype((x.warpSize)) { return x.warpSize; }
template <class T> constexpr auto warp_size_member(T& x, int) -> decltype((x.hipify_warpSize)) {
    return x.hipify_warpSize;
}
#ifndef HIPIFY_WARP_NATIVE
template <class> struct cuda_warp_size { static constexpr int value = 32; };
#if __cplusplus < 201703L
template <class T> constexpr int cuda_warp_size<T>::value;
#endif
template <class T, class = decltype(&T::gcnArchName), class = decltype(&T::warpSize)>
constexpr const int& warp_size_member(T&, int) {
    return cuda_warp_size<T>::value;
}
#endif

struct renamed_warp_size { int hipify_warpSize; };
template <class T> constexpr T& with_warp_size(T& x, long) { return x; }
template <class T, class = decltype(&T::gcnArchName), class = decltype(&T::warpSize)>
constexpr renamed_warp_size with_warp_size(T& x, int) {
    return {warp_size_member(x, 0)};
}

}  // namespace HIPIFY_WARP_MODE
}  // namespace hipify

inline namespace HIPIFY_WARP_MODE {
#ifdef __HIP__
constexpr int hipify_warpSize = hipify::warp_size;
#endif

// Stands for `x.warpSize`.
template <class T> constexpr auto hipify_warp_size_of(T&& x) -> decltype(hipify::warp_size_member(x, 0)) {
    return hipify::warp_size_member(x, 0);
}
// Stands for its `x` where the project has such a member, which may be private.
template <class T> constexpr auto hipify_with_warp_size(T&& x) -> decltype(hipify::with_warp_size(x, 0)) {
    return hipify::with_warp_size(x, 0);
}
}  // namespace HIPIFY_WARP_MODE

}  // extern "C++"
#else

#define hipify_warpSize warpSize
#ifdef HIPIFY_WARP_NATIVE
#define hipify_warp_size_of(x) ((x).warpSize)
#define hipify_with_warp_size(x) (x)
#else
struct hipDeviceProp_tR0600;
#define hipify_warp_size_of(x) \
    (*_Generic(&(x), struct hipDeviceProp_tR0600 *: &(int){32}, const struct hipDeviceProp_tR0600 *: &(int){32}, \
               default: &(x).warpSize))
struct hipify_32_lanes { int warpSize; };
#define hipify_with_warp_size(x) \
    (*_Generic(&(x), struct hipDeviceProp_tR0600 *: &(struct hipify_32_lanes){32}, \
               const struct hipDeviceProp_tR0600 *: &(struct hipify_32_lanes){32}, default: &(x)))
#endif

#endif
#endif
