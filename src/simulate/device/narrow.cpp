// The conversions that x86 code calls for half and bfloat16, which older libgccs lack.
#include "lane.h"

using namespace sim;

// Rounds to nearest even, to 16 bits of which `digits` follow the point.
static u16 narrow(double x, int digits) {
    int bias = (1 << (14 - digits)) - 1, exponent = 0;
    u16 sign = __builtin_signbit(x) ? 0x8000 : 0, infinity = 0x7fff >> digits << digits;
    if (x != x) return sign | infinity | 1 << (digits - 1);
    if (x == 0) return sign;
    __builtin_frexp(x, &exponent);
    exponent = exponent - 1 < 1 - bias ? 1 - bias : exponent - 1;
    if (exponent > bias || __builtin_isinf(x)) return sign | infinity;
    // The leading one adds to the exponent's field, as does a carry.
    double significand = __builtin_rint(__builtin_ldexp(__builtin_fabs(x), digits - exponent));
    return sign | (((exponent + bias - 1) << digits) + int(significand));
}

#pragma GCC visibility push(hidden)
extern "C" {
_Float16 __truncdfhf2(double x) { return __builtin_bit_cast(_Float16, narrow(x, 10)); }
_Float16 __truncsfhf2(float x) { return __truncdfhf2(x); }
// bfloat16 is returned where a half is.
_Float16 __truncdfbf2(double x) { return __builtin_bit_cast(_Float16, narrow(x, 7)); }
_Float16 __truncsfbf2(float x) {
    u32 bits = __builtin_bit_cast(u32, x);
    return __builtin_bit_cast(_Float16, u16(x != x ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16));
}
float __extendhfsf2(_Float16 x) {
    u32 bits = __builtin_bit_cast(u16, x), sign = bits >> 15 << 31, exponent = bits >> 10 & 31, fraction = bits & 1023;
    if (exponent == 0) return (sign ? -0x1p-24f : 0x1p-24f) * fraction;
    return __builtin_bit_cast(float, sign | (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);
}
}
#pragma GCC visibility pop
