// HIP's half for a host compiler, with what CUDA's has besides: it is made from an integer, and changed in place.
#ifndef HIPIFY_HOST_HALF_H
#define HIPIFY_HOST_HALF_H
#include "host_compiler.h"
#include "narrow_float.h"
#if defined(HIPIFY_SEES_HIP) && !defined(__HIP__) && !defined(__HIPCC_RTC__) && \
    !defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP16_H) && !defined(__HIP_NO_HALF_CONVERSIONS__)
extern "C++" {
#include <assert.h>
#include <hip/amd_detail/amd_hip_vector_types.h>

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

// A class cannot be reopened. This one has the only `protected` in HIP's header, so the members go in there.
#define HIPIFY_IF_INTEGER template <class I, typename std::enable_if<std::is_integral<I>::value, int>::type = 0>
#define HIPIFY_IN_PLACE(sign) \
    __half& operator sign## = (const __half& other) { return *this = float(*this) sign float(other); }
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define protected                                                                   \
  public:                                                                           \
    HIPIFY_IF_INTEGER __half(I number) : __half(float(number)) {}                   \
    HIPIFY_IF_INTEGER __half& operator=(I number) { return *this = float(number); } \
    HIPIFY_IN_PLACE(+) HIPIFY_IN_PLACE(-) HIPIFY_IN_PLACE(*) HIPIFY_IN_PLACE(/) protected
// It gives the low half twice.
#define __half22float2 hipify_hips_half22float2
#include <hip/hip_fp16.h>
#undef __half22float2
#undef protected
#ifdef __clang__
#pragma clang diagnostic pop
#endif
#undef HIPIFY_IF_INTEGER
#undef HIPIFY_IN_PLACE

inline float2 __half22float2(__half2 pair) { return float2{float(pair.x), float(pair.y)}; }

// Without these the result would be a float, which is not rounded to a half.
#ifndef __HIP_NO_HALF_OPERATORS__
#define HIPIFY_OF_HALVES(sign)                                                                 \
    template <class H, typename std::enable_if<std::is_same<H, __half>::value, int>::type = 0> \
    __half operator sign(const H& left, const H& right) {                                      \
        return float(left) sign float(right);                                                  \
    }
HIPIFY_OF_HALVES(+)
HIPIFY_OF_HALVES(-)
HIPIFY_OF_HALVES(*)
HIPIFY_OF_HALVES(/)
#undef HIPIFY_OF_HALVES
#endif
}  // extern "C++"
#endif
#endif
