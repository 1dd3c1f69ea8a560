// What the stand-ins for CUDA's built-in functions and types have in common.
#ifndef HIPIFY_BUILTIN_H
#define HIPIFY_BUILTIN_H

// Set in C++ that can see HIP's headers, whether or not HIP's compiler compiles it.
#if defined(__cplusplus) && defined(__HIP__)
#define HIPIFY_SEES_HIP 1
#elif defined(__cplusplus) && defined(__HIP_PLATFORM_AMD__) && defined(__has_include)
#if __has_include(<hip/hip_vector_types.h>)
#define HIPIFY_SEES_HIP 1
#endif
#endif

#ifdef HIPIFY_SEES_HIP
extern "C++" {
#ifdef __HIP__
#ifndef __HIPCC_RTC__
#include <hip/hip_runtime.h>
#endif
#define HIPIFY_DEVICE_FN __device__ inline __attribute__((always_inline))
#define HIPIFY_ANYWHERE_FN __host__ __device__ inline __attribute__((always_inline))
#else
#include <hip/hip_vector_types.h>
#include <string.h>
#define HIPIFY_ANYWHERE_FN inline
#endif

// Most stand-ins are templates with nothing to deduce. They convert their arguments as CUDA's plain functions do, yet
// give way to a project's own function of the same name.
#define HIPIFY_YIELDING template <class = void>

namespace hipify {
namespace builtin {

template <bool, class T = void> struct only_if {};
template <class T> struct only_if<true, T> { typedef T type; };
template <class T> struct exactly { typedef T type; };

template <class To, class From> HIPIFY_ANYWHERE_FN To bits_as(const From& from) {
    static_assert(sizeof(To) == sizeof(From), "both types must have one size");
    To to;
#ifdef __HIP__
    __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
#else
    memcpy(static_cast<void*>(&to), &from, sizeof to);
#endif
    return to;
}

// The range of an integer type. HIP's run-time compiler has no <limits>.
template <class I> struct range {
    static constexpr bool is_signed = I(-1) < I(1);
    static constexpr I high = I(~0ull >> (64 - 8 * sizeof(I) + is_signed));
    static constexpr I low = I(~high);
};

// In the order of cudaRoundMode, and named as the intrinsics' suffixes.
enum rounding { rn, rz, ru, rd };

// A value whose origin the optimizer cannot see, so that no flag lets it fuse or reorder the operations around it.
template <class F> HIPIFY_ANYWHERE_FN F opaque(F value) {
#ifdef __HIP_DEVICE_COMPILE__
    __asm__("" : "+v"(value));
    return value;
#else
    volatile F stored = value;
    return stored;
#endif
}

template <class F> HIPIFY_ANYWHERE_FN F unfused_add(F a, F b) { return opaque(opaque(a) + opaque(b)); }
template <class F> HIPIFY_ANYWHERE_FN F unfused_sub(F a, F b) { return opaque(opaque(a) - opaque(b)); }
template <class F> HIPIFY_ANYWHERE_FN F unfused_mul(F a, F b) { return opaque(opaque(a) * opaque(b)); }

// What rounding took from `sum`, the sum of `a` and `b`. It is exact.
template <class F> HIPIFY_ANYWHERE_FN F sum_error(F a, F b, F sum) {
    bool a_is_larger = (a < 0 ? -a : a) > (b < 0 ? -b : b);
    return unfused_sub(a_is_larger ? b : a, unfused_sub(sum, a_is_larger ? a : b));
}

}  // namespace builtin
}  // namespace hipify
}  // extern "C++"
#endif
#endif
