// Takes the place of cuda_fp8.h.
#ifndef HIPIFY_FP8_H
#define HIPIFY_FP8_H
#include "mini_float.h"
#include "round_mode.h"

typedef unsigned char hipify_fp8_storage_t;
typedef unsigned short hipify_fp8x2_storage_t;
typedef unsigned hipify_fp8x4_storage_t;
typedef enum hipify_saturation_t { hipify_NOSAT, hipify_SATFINITE } hipify_saturation_t;
typedef enum hipify_fp8_interpretation_t { hipify_E4M3, hipify_E5M2 } hipify_fp8_interpretation_t;

#ifdef HIPIFY_SEES_HIP
extern "C++" {

namespace hipify {
namespace builtin {
typedef mini_format<4, 3, only_nan> e4m3_format;
typedef mini_format<5, 2, infinity_and_nan> e5m2_format;
}  // namespace builtin
}  // namespace hipify

HIPIFY_MINI_CLASSES(fp8, e4m3)
HIPIFY_MINI_CLASSES(fp8, e5m2)
HIPIFY_MINI_CLASSES(fp8, e8m0)

#define HIPIFY_TO_FP8(one, two, One, Two)                                                                   \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_fp8_storage_t hipify_cvt_##one##_to_fp8(                      \
        One x, hipify_saturation_t saturate, hipify_fp8_interpretation_t format) {                          \
        float wide = hipify::builtin::odd_float(x);                                                         \
        return hipify_fp8_storage_t(format == hipify_E4M3 ? hipify::builtin::e4m3_format::encode(wide, saturate)  \
                                                          : hipify::builtin::e5m2_format::encode(wide, saturate)); \
    }                                                                                                       \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_fp8x2_storage_t hipify_cvt_##two##_to_fp8x2(                  \
        Two x, hipify_saturation_t saturate, hipify_fp8_interpretation_t format) {                          \
        float2 wide = hipify::builtin::odd_floats(x);                                                       \
        return hipify_fp8x2_storage_t(hipify_cvt_float_to_fp8(wide.x, saturate, format) |                   \
                                      hipify_cvt_float_to_fp8(wide.y, saturate, format) << 8);              \
    }
HIPIFY_EACH_MINI_SOURCE(HIPIFY_TO_FP8)

HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_half_raw hipify_cvt_fp8_to_halfraw(hipify_fp8_storage_t code,
                                                                             hipify_fp8_interpretation_t format) {
    return hipify::builtin::narrow<__half>(format == hipify_E4M3 ? hipify::builtin::e4m3_format::decode(code)
                                                                 : hipify::builtin::e5m2_format::decode(code));
}
HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_half2_raw hipify_cvt_fp8x2_to_halfraw2(hipify_fp8x2_storage_t codes,
                                                                                 hipify_fp8_interpretation_t format) {
    return {hipify_cvt_fp8_to_halfraw(codes & 0xff, format).x, hipify_cvt_fp8_to_halfraw(codes >> 8, format).x};
}

#define HIPIFY_TO_E8M0(one, two, One, Two)                                                                  \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_fp8_storage_t hipify_cvt_##one##_to_e8m0(                     \
        One x, hipify_saturation_t saturate, hipify_RoundMode mode) {                                       \
        return hipify_fp8_storage_t(hipify::builtin::e8m0_format::encode(                                   \
            hipify::builtin::odd_float(x), saturate, hipify::builtin::rounding(mode)));                     \
    }                                                                                                       \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_fp8x2_storage_t hipify_cvt_##two##_to_e8m0x2(                 \
        Two x, hipify_saturation_t saturate, hipify_RoundMode mode) {                                       \
        return hipify_fp8x2_storage_t(hipify::builtin::encode_pair<hipify::builtin::e8m0_format>(           \
            hipify::builtin::odd_floats(x), saturate, hipify::builtin::rounding(mode)));                    \
    }
HIPIFY_TO_E8M0(float, float2, float, float2)
HIPIFY_TO_E8M0(double, double2, double, double2)
HIPIFY_TO_E8M0(bfloat16raw, bfloat162raw, __hip_bfloat16_raw, __hip_bfloat162_raw)

HIPIFY_YIELDING HIPIFY_ANYWHERE_FN __hip_bfloat16_raw hipify_cvt_e8m0_to_bf16raw(hipify_fp8_storage_t code) {
    return {hipify::builtin::float_to_bfloat_bits(hipify::builtin::e8m0_format::decode(code), hipify::builtin::rz)};
}
HIPIFY_YIELDING HIPIFY_ANYWHERE_FN __hip_bfloat162_raw hipify_cvt_e8m0x2_to_bf162raw(hipify_fp8x2_storage_t codes) {
    return {hipify_cvt_e8m0_to_bf16raw(codes & 0xff).x, hipify_cvt_e8m0_to_bf16raw(codes >> 8).x};
}

#undef HIPIFY_TO_FP8
#undef HIPIFY_TO_E8M0
}  // extern "C++"
#endif
#endif
