// Takes the place of cuda_fp4.h and cuda_fp6.h. These formats always saturate, and a NaN becomes the largest number.
#ifndef HIPIFY_FP4_FP6_H
#define HIPIFY_FP4_FP6_H
#include "fp8.h"

typedef unsigned char hipify_fp4_storage_t, hipify_fp4x2_storage_t, hipify_fp6_storage_t;
typedef unsigned short hipify_fp4x4_storage_t, hipify_fp6x2_storage_t;
typedef unsigned hipify_fp6x4_storage_t;
typedef enum hipify_fp4_interpretation_t { hipify_E2M1 } hipify_fp4_interpretation_t;
typedef enum hipify_fp6_interpretation_t { hipify_E2M3, hipify_E3M2 } hipify_fp6_interpretation_t;

#ifdef HIPIFY_SEES_HIP
extern "C++" {

namespace hipify {
namespace builtin {
typedef mini_format<2, 1, no_specials> e2m1_format;
typedef mini_format<2, 3, no_specials> e2m3_format;
typedef mini_format<3, 2, no_specials> e3m2_format;

HIPIFY_ANYWHERE_FN unsigned encode_as(hipify_fp4_interpretation_t, float x, hipify_RoundMode mode) {
    return e2m1_format::encode(x, true, rounding(mode));
}
HIPIFY_ANYWHERE_FN unsigned encode_as(hipify_fp6_interpretation_t format, float x, hipify_RoundMode mode) {
    return format == hipify_E2M3 ? e2m3_format::encode(x, true, rounding(mode)) : e3m2_format::encode(x, true, rounding(mode));
}
HIPIFY_ANYWHERE_FN unsigned short half_bits_of(hipify_fp4_interpretation_t, unsigned code) {
    return float_to_half_bits(e2m1_format::decode(code), rn);
}
HIPIFY_ANYWHERE_FN unsigned short half_bits_of(hipify_fp6_interpretation_t format, unsigned code) {
    return float_to_half_bits(format == hipify_E2M3 ? e2m3_format::decode(code) : e3m2_format::decode(code), rn);
}
}  // namespace builtin
}  // namespace hipify

HIPIFY_MINI_CLASSES(fp4, e2m1)
HIPIFY_MINI_CLASSES(fp6, e2m3)
HIPIFY_MINI_CLASSES(fp6, e3m2)

#define HIPIFY_ENCODE(size, stride, one, two, One, Two)                                                        \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_##size##_storage_t hipify_cvt_##one##_to_##size(                 \
        One x, hipify_##size##_interpretation_t format, hipify_RoundMode mode) {                               \
        return hipify_##size##_storage_t(hipify::builtin::encode_as(format, hipify::builtin::odd_float(x), mode)); \
    }                                                                                                          \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_##size##x2_storage_t hipify_cvt_##two##_to_##size##x2(           \
        Two x, hipify_##size##_interpretation_t format, hipify_RoundMode mode) {                               \
        float2 wide = hipify::builtin::odd_floats(x);                                                          \
        return hipify_##size##x2_storage_t(hipify::builtin::encode_as(format, wide.x, mode) |                  \
                                           hipify::builtin::encode_as(format, wide.y, mode) << stride);        \
    }
#define HIPIFY_ENCODE_BOTH(one, two, One, Two) \
    HIPIFY_ENCODE(fp4, 4, one, two, One, Two) HIPIFY_ENCODE(fp6, 8, one, two, One, Two)
HIPIFY_EACH_MINI_SOURCE(HIPIFY_ENCODE_BOTH)

#define HIPIFY_DECODE(size, stride)                                                                            \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_half_raw hipify_cvt_##size##_to_halfraw(                         \
        hipify_##size##_storage_t code, hipify_##size##_interpretation_t format) {                             \
        return hipify::builtin::half_bits_of(format, code);                                                    \
    }                                                                                                          \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_half2_raw hipify_cvt_##size##x2_to_halfraw2(                     \
        hipify_##size##x2_storage_t codes, hipify_##size##_interpretation_t format) {                          \
        return {hipify::builtin::half_bits_of(format, codes), hipify::builtin::half_bits_of(format, codes >> stride)}; \
    }
HIPIFY_DECODE(fp4, 4)
HIPIFY_DECODE(fp6, 8)

#undef HIPIFY_ENCODE
#undef HIPIFY_ENCODE_BOTH
#undef HIPIFY_DECODE
}  // extern "C++"
#endif
#endif
