// Conversions of half and bfloat16. HIP lacks most of bfloat16's, and most of its half's ignore the rounding mode.
#ifndef HIPIFY_HALF_CONVERT_H
#define HIPIFY_HALF_CONVERT_H
#include "half_core.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {

#define HIPIFY_FROM(FOR, name, Number, mode) \
    FOR() HIPIFY_ANYWHERE_FN One name(Number x) { return hipify::builtin::narrow<One>(x, hipify::builtin::mode); }
#define HIPIFY_TRUNCATE(FOR, name, I) \
    FOR() HIPIFY_ANYWHERE_FN I name(HIPIFY_ONE x) { return hipify::builtin::saturate_to<I>(hipify::builtin::widen(x)); }
#ifdef __HIP__
#define HIPIFY_ROUND(FOR, name, I, mode)                                                       \
    FOR() HIPIFY_ANYWHERE_FN I name(HIPIFY_ONE x) {                                              \
        return hipify::builtin::round_to<I>(hipify::builtin::widen(x), hipify::builtin::mode); \
    }
#else
#define HIPIFY_ROUND(FOR, name, I, mode)
#endif

#define HIPIFY_FROM_EACH_WAY(FOR, name, Number)                                     \
    HIPIFY_FROM(FOR, name##_rn, Number, rn) HIPIFY_FROM(FOR, name##_rz, Number, rz) \
    HIPIFY_FROM(FOR, name##_ru, Number, ru) HIPIFY_FROM(FOR, name##_rd, Number, rd)
#define HIPIFY_INTEGER(FOR, format, integer, I)                  \
    HIPIFY_FROM_EACH_WAY(FOR, hipify_##integer##2##format, I)    \
    HIPIFY_TRUNCATE(FOR, hipify_##format##2##integer##_rz, I)    \
    HIPIFY_ROUND(FOR, hipify_##format##2##integer##_rn, I, rn)   \
    HIPIFY_ROUND(FOR, hipify_##format##2##integer##_ru, I, ru)   \
    HIPIFY_ROUND(FOR, hipify_##format##2##integer##_rd, I, rd)
#define HIPIFY_CONVERSIONS(FOR, format)                                   \
    HIPIFY_FROM_EACH_WAY(FOR, hipify_float2##format, float)               \
    HIPIFY_FROM(FOR, hipify_double2##format, double, rn)                  \
    HIPIFY_TRUNCATE(FOR, hipify_##format##2char_rz, signed char)          \
    HIPIFY_TRUNCATE(FOR, hipify_##format##2uchar_rz, unsigned char)       \
    HIPIFY_INTEGER(FOR, format, short, short)                             \
    HIPIFY_INTEGER(FOR, format, ushort, unsigned short)                   \
    HIPIFY_INTEGER(FOR, format, int, int)                                 \
    HIPIFY_INTEGER(FOR, format, uint, unsigned)                           \
    HIPIFY_INTEGER(FOR, format, ll, long long)                            \
    HIPIFY_INTEGER(FOR, format, ull, unsigned long long)

HIPIFY_CONVERSIONS(HIPIFY_FOR_HALF, half)
HIPIFY_CONVERSIONS(HIPIFY_FOR_BFLOAT, bfloat16)

HIPIFY_FOR_BFLOAT() HIPIFY_ANYWHERE_FN Two hipify_make_bfloat162(HIPIFY_ONE x, HIPIFY_ONE y) { return Two(x, y); }
HIPIFY_FOR_BFLOAT() HIPIFY_ANYWHERE_FN Two hipify_floats2bfloat162_rn(float x, float y) {
    return Two(hipify::builtin::narrow<One>(x), hipify::builtin::narrow<One>(y));
}
HIPIFY_FOR_BFLOAT() HIPIFY_ANYWHERE_FN Two hipify_float2bfloat162_rn(float x) {
    return Two(hipify::builtin::narrow<One>(x), hipify::builtin::narrow<One>(x));
}

#undef HIPIFY_FROM
#undef HIPIFY_TRUNCATE
#undef HIPIFY_ROUND
#undef HIPIFY_FROM_EACH_WAY
#undef HIPIFY_INTEGER
#undef HIPIFY_CONVERSIONS
}  // extern "C++"
#endif
#endif
