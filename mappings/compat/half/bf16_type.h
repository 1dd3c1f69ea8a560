// HIP's bfloat16, with CUDA's comparisons of pairs. HIP's header needs HIP's compiler, so a host compiler gets types
// of the same names and layout.
#ifndef HIPIFY_BF16_TYPE_H
#define HIPIFY_BF16_TYPE_H
#include "half_compare.h"
#include "host_conversions.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {
#ifdef __HIP__

#ifndef __HIPCC_RTC__
#include <hip/hip_bf16.h>
#endif

// HIP's own compare the wrong elements, or hold when only one element agrees.
#ifndef __HIP_NO_BFLOAT162_OPERATORS__
HIPIFY_PREFERRED_COMPARISON(!=, __hip_bfloat162, hipify_hbneu2)
HIPIFY_PREFERRED_COMPARISON(<, __hip_bfloat162, hipify_hblt2)
HIPIFY_PREFERRED_COMPARISON(<=, __hip_bfloat162, hipify_hble2)
HIPIFY_PREFERRED_COMPARISON(>, __hip_bfloat162, hipify_hbgt2)
HIPIFY_PREFERRED_COMPARISON(>=, __hip_bfloat162, hipify_hbge2)
#endif

#elif !defined(_HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_)
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_

typedef struct alignas(2) { unsigned short x; } __hip_bfloat16_raw;
typedef struct alignas(4) { unsigned short x, y; } __hip_bfloat162_raw;

struct __hip_bfloat16 {
    __hip_bfloat16() = default;
    constexpr __hip_bfloat16(const __hip_bfloat16_raw& raw) : bits(raw.x) {}
    template <class Number, typename hipify::builtin::only_if<std::is_arithmetic<Number>::value, int>::type = 0>
    __hip_bfloat16(Number x) : __hip_bfloat16(hipify::builtin::narrow<__hip_bfloat16>(+x)) {}
    operator __hip_bfloat16_raw() const { return {bits}; }
    operator float() const { return hipify::builtin::widen(*this); }

  private:
    unsigned short bits;
};

struct alignas(4) __hip_bfloat162 {
    __hip_bfloat16 x, y;
    __hip_bfloat162() = default;
    __hip_bfloat162(const __hip_bfloat16& low, const __hip_bfloat16& high) : x(low), y(high) {}
    // Not trivial in HIP either, which decides how it is passed.
    __hip_bfloat162(const __hip_bfloat162& other) : x(other.x), y(other.y) {}
    __hip_bfloat162& operator=(const __hip_bfloat162&) = default;
};

#define HIPIFY_ARITHMETIC(symbol)                                                                                    \
    inline __hip_bfloat16 operator symbol(__hip_bfloat16 a, __hip_bfloat16 b) { return float(a) symbol float(b); }   \
    inline __hip_bfloat16& operator symbol##=(__hip_bfloat16& a, __hip_bfloat16 b) { return a = a symbol b; }
HIPIFY_ARITHMETIC(+)
HIPIFY_ARITHMETIC(-)
HIPIFY_ARITHMETIC(*)
HIPIFY_ARITHMETIC(/)
#undef HIPIFY_ARITHMETIC

inline __hip_bfloat16 __float2bfloat16(float x) { return x; }
inline float __bfloat162float(__hip_bfloat16 x) { return x; }
inline unsigned short __bfloat16_as_ushort(__hip_bfloat16 x) { return __hip_bfloat16_raw(x).x; }
inline __hip_bfloat16 __ushort_as_bfloat16(unsigned short bits) { return __hip_bfloat16_raw{bits}; }

#endif
}  // extern "C++"
#endif
#endif
