// Floating-point instructions. One that only approximates gives the correctly rounded result here.
#pragma once

static inline double from_f16(u64 bits) { return __builtin_bit_cast(_Float16, u16(bits)); }
static inline double from_f32(u64 bits) { return __builtin_bit_cast(float, u32(bits)); }
static inline double from_f64(u64 bits) { return __builtin_bit_cast(double, bits); }
static inline u64 to_f16(double x) { return __builtin_bit_cast(u16, _Float16(x)); }
static inline u64 to_f32(double x) { return __builtin_bit_cast(u32, float(x)); }
static inline u64 to_f64(double x) { return __builtin_bit_cast(u64, x); }

static inline int exponent_of(double x) {
    int exponent = 0;
    if (__builtin_isfinite(x)) __builtin_frexp(x, &exponent);
    return exponent;
}

// Unlike x86, the GPU orders the two zeros.
static inline double least(double a, double b) { return a != a || b < a || (a == b && __builtin_signbit(b)) ? b : a; }
static inline double most(double a, double b) { return a != a || b > a || (a == b && __builtin_signbit(a)) ? b : a; }
static inline double median(double a, double b, double c) {
    return a != a || b != b || c != c ? least(least(a, b), c) : most(least(a, b), least(most(a, b), c));
}
static inline double turns(double x) { return 6.283185307179586 * (x - __builtin_rint(x)); }

// These instructions take a subnormal float for zero, whatever the mode.
static inline double coarse_f32(double x) { return __builtin_fabs(x) < 0x1p-126 ? __builtin_copysign(0, x) : x; }
static inline double coarse_f16(double x) { return x; }
static inline double coarse_f64(double x) { return x; }

#define APPROXIMATION(name, T, result)         \
    SIM(amdgcn_##name##_##T, u64 bits) {       \
        double x = coarse_##T(from_##T(bits)); \
        return to_##T(coarse_##T(result));     \
    }
#define FLOAT_INSTRUCTIONS(T, below_one)                                                                          \
    APPROXIMATION(rcp, T, 1 / x)                                                                                  \
    APPROXIMATION(rsq, T, 1 / __builtin_sqrt(x))                                                                  \
    APPROXIMATION(sqrt, T, __builtin_sqrt(x))                                                                     \
    APPROXIMATION(exp2, T, __builtin_exp2(x))                                                                     \
    APPROXIMATION(log, T, __builtin_log2(x))                                                                      \
    SIM(amdgcn_sin_##T, u64 x) { return to_##T(__builtin_sin(turns(from_##T(x)))); }                              \
    SIM(amdgcn_cos_##T, u64 x) { return to_##T(__builtin_cos(turns(from_##T(x)))); }                              \
    SIM(amdgcn_fract_##T, u64 x) {                                                                                \
        double rest = from_##T(x) - __builtin_floor(from_##T(x));                                                 \
        return to_##T(rest > below_one ? below_one : rest);                                                       \
    }                                                                                                             \
    SIM(amdgcn_frexp_mant_##T, u64 x) { return to_##T(__builtin_ldexp(from_##T(x), -exponent_of(from_##T(x)))); } \
    SIM(amdgcn_frexp_exp_i32_##T, u64 x) { return exponent_of(from_##T(x)); }                                     \
    SIM(amdgcn_frexp_exp_i16_##T, u64 x) { return exponent_of(from_##T(x)); }                                     \
    SIM(amdgcn_fmed3_##T, u64 a, u64 b, u64 c) { return to_##T(median(from_##T(a), from_##T(b), from_##T(c))); }  \
    SIM(minnum_##T, u64 a, u64 b) { return to_##T(least(from_##T(a), from_##T(b))); }                             \
    SIM(maxnum_##T, u64 a, u64 b) { return to_##T(most(from_##T(a), from_##T(b))); }
FLOAT_INSTRUCTIONS(f16, 1 - 0x1p-11)
FLOAT_INSTRUCTIONS(f32, 1 - 0x1p-24)
FLOAT_INSTRUCTIONS(f64, 1 - 0x1p-53)

SIM(minnum_v2f16, u64 a, u64 b) {
    return sim_minnum_f16(lane, site, a, b) | sim_minnum_f16(lane, site, a >> 16, b >> 16) << 16;
}
SIM(maxnum_v2f16, u64 a, u64 b) {
    return sim_maxnum_f16(lane, site, a, b) | sim_maxnum_f16(lane, site, a >> 16, b >> 16) << 16;
}

// A division that need not be exact multiplies by the reciprocal: at once under `afn`, and otherwise after scaling.
SIM(divide_at_once, u64 a, u64 b) { return to_f32(from_f32(a) * from_f32(sim_amdgcn_rcp_f32(lane, site, b))); }
SIM(divide_scaled, u64 a, u64 b) {
    u64 quotient = sim_divide_at_once(lane, site, sim_amdgcn_frexp_mant_f32(lane, site, a),
                                      sim_amdgcn_frexp_mant_f32(lane, site, b));
    return to_f32(__builtin_ldexp(from_f32(quotient), exponent_of(from_f32(a)) - exponent_of(from_f32(b))));
}

// Through a volatile, the product is not folded away, and so a subnormal is flushed where that is the mode.
SIM(canonicalize_f32, u64 bits) {
    volatile float one = 1;
    return __builtin_bit_cast(u32, __builtin_bit_cast(float, u32(bits)) * one);
}
SIM(canonicalize, u64 bits) { return bits; }

static inline u64 half_toward_zero(double x) {
    u64 nearest = to_f16(x);
    return nearest - (__builtin_fabs(from_f16(nearest)) > __builtin_fabs(x));
}
SIM(amdgcn_cvt_pkrtz, u64 low, u64 high) {
    return half_toward_zero(from_f32(low)) | half_toward_zero(from_f32(high)) << 16;
}

SIM(amdgcn_fdot2, u64 a, u64 b, u64 sum, u64 clamp) {
    double total = from_f16(a) * from_f16(b) + from_f16(a >> 16) * from_f16(b >> 16) + from_f32(sum);
    return to_f32(clamp ? least(most(total, 0), 1) : total);
}

// 53 bits of 2/pi, from a place that depends on the exponent, for reducing large angles.
SIM(amdgcn_trig_preop_f64, u64 bits, u64 segment) {
    static constexpr u64 two_over_pi[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
        0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
        0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    int exponent = bits >> 52 & 0x7ff, shift = (segment & 31) * 53 + (exponent > 1077 ? exponent - 1077 : 0);
    u64 digits = 0;
    for (int bit = shift; bit < shift + 53; bit++)
        digits = digits << 1 | (bit < 1201 && two_over_pi[bit / 64] >> (63 - bit % 64) & 1);
    return to_f64(__builtin_ldexp(double(digits), (exponent >= 1968 ? 128 : 0) - 53 - shift));
}

// No instruction converts to 64 bits. The back end converts two halves, and each saturates on its own.
static inline u64 saturated(double x, double low, double high) {
    return x != x ? 0 : u32(int64_t(least(most(x, low), high)));
}
static inline u64 by_halves(double x, double low, double high) {
    double whole = __builtin_trunc(x), upper = __builtin_floor(whole * 0x1p-32);
    return saturated(upper, low, high) << 32 | saturated(__builtin_fma(upper, -0x1p32, whole), 0, UINT32_MAX);
}
SIM(fptoui_double, u64 x) { return by_halves(from_f64(x), 0, UINT32_MAX); }
SIM(fptosi_double, u64 x) { return by_halves(from_f64(x), INT32_MIN, INT32_MAX); }
SIM(fptoui_float, u64 x) { return by_halves(from_f32(x), 0, UINT32_MAX); }
SIM(fptosi_float, u64 x) {
    u64 magnitude = by_halves(__builtin_fabs(from_f32(x)), 0, UINT32_MAX);
    return x >> 31 ? -magnitude : magnitude;
}
