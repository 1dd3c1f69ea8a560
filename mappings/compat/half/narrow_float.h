// Rounding to, and widening from, floating-point formats of up to 16 bits. It works on the bits, so that the host and
// every GPU agree.
#ifndef HIPIFY_NARROW_FLOAT_H
#define HIPIFY_NARROW_FLOAT_H
#include "builtin.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {
namespace hipify {
namespace builtin {

HIPIFY_ANYWHERE_FN unsigned magnitude_bits(float x) { return bits_as<unsigned>(x) & 0x7fffffff; }
HIPIFY_ANYWHERE_FN bool is_negative(float x) { return bits_as<unsigned>(x) >> 31; }
HIPIFY_ANYWHERE_FN bool is_infinite(float x) { return magnitude_bits(x) == 0x7f800000; }
HIPIFY_ANYWHERE_FN bool is_nan(float x) { return magnitude_bits(x) > 0x7f800000; }
HIPIFY_ANYWHERE_FN bool rounds_outward(rounding mode, bool negative) { return mode == (negative ? rd : ru); }

// A float that rounds to any narrow format as the argument itself would: it is cut short, and is odd if bits were lost.
HIPIFY_ANYWHERE_FN float odd_float(float x) { return x; }
HIPIFY_ANYWHERE_FN float odd_float(double x) {
    float nearest = float(x);
    if (is_nan(nearest) || double(nearest) == x) return nearest;
    bool too_far = x < 0 ? double(nearest) < x : double(nearest) > x;
    return bits_as<float>((bits_as<unsigned>(nearest) - too_far) | 1);
}
template <class I> HIPIFY_ANYWHERE_FN float odd_float(I x) {
    if (sizeof(I) <= 2) return float(x);
    if (sizeof(I) <= 4) {
        // Above 2^24, the low byte matters only in being zero or not.
        bool fits = (unsigned(x) + (range<I>::is_signed ? 1u << 24 : 0)) >> (24 + range<I>::is_signed) == 0;
        return float(fits || !(x & 0xff) ? x : I((x & ~I(0xff)) | 0x100));
    }
    unsigned long long wide = (unsigned long long)x;
    bool fits = (wide + (range<I>::is_signed ? 1ull << 53 : 0)) >> (53 + range<I>::is_signed) == 0;
    return odd_float(double(fits || !(wide & 0x7ff) ? x : I((wide & ~0x7ffull) | 0x800)));
}

// Drops the low `count` bits of a magnitude.
HIPIFY_ANYWHERE_FN unsigned round_off(unsigned magnitude, int count, rounding mode, bool negative) {
    unsigned all = (1u << count) - 1;
    unsigned bump = mode == rn ? all / 2 + (magnitude >> count & 1) : rounds_outward(mode, negative) ? all : 0;
    return (magnitude + bump) >> count;
}

// The magnitude of `x` in a format with fewer than 8 exponent bits. If it overflows, it is above every code.
template <int exponent_bits, int fraction_bits> HIPIFY_ANYWHERE_FN unsigned narrow_magnitude(float x, rounding mode) {
    const int lowest_normal = 129 - (1 << (exponent_bits - 1));
    unsigned magnitude = magnitude_bits(x);
    int exponent = int(magnitude >> 23), dropped = 23 - fraction_bits;
    if (exponent >= lowest_normal) {
        magnitude -= unsigned(lowest_normal - 1) << 23;
    } else {
        magnitude = (magnitude & 0x7fffff) | (exponent ? 0x800000 : 0);
        dropped += lowest_normal - exponent;
    }
    return round_off(magnitude, dropped < 25 ? dropped : 25, mode, is_negative(x));
}

HIPIFY_ANYWHERE_FN unsigned short float_to_half_bits(float x, rounding mode) {
#ifdef __HIP_DEVICE_COMPILE__
    if (mode == rn) return bits_as<unsigned short>(_Float16(x));
#endif
    if (is_nan(x)) return 0x7fff;
    bool may_be_infinite = mode == rn || rounds_outward(mode, is_negative(x)) || is_infinite(x);
    unsigned magnitude = narrow_magnitude<5, 10>(x, mode), limit = may_be_infinite ? 0x7c00 : 0x7bff;
    return (unsigned short)(unsigned(is_negative(x)) << 15 | (magnitude < limit ? magnitude : limit));
}
HIPIFY_ANYWHERE_FN float half_bits_to_float(unsigned short bits) {
#ifdef __HIP_DEVICE_COMPILE__
    return float(bits_as<_Float16>(bits));
#else
    unsigned magnitude = bits & 0x7fffu, rebias = magnitude < 0x7c00 ? 112 : 224;
    if (magnitude > 0x7c00) return bits_as<float>(0x7fffffffu);
    unsigned wide = magnitude < 0x400 ? bits_as<unsigned>(float(magnitude) / 16777216) : (magnitude << 13) + (rebias << 23);
    return bits_as<float>(wide | (bits & 0x8000u) << 16);
#endif
}

HIPIFY_ANYWHERE_FN unsigned short float_to_bfloat_bits(float x, rounding mode) {
    return (unsigned short)(is_nan(x) ? 0x7fff : round_off(bits_as<unsigned>(x), 16, mode, is_negative(x)));
}
HIPIFY_ANYWHERE_FN float bfloat_bits_to_float(unsigned short bits) { return bits_as<float>(unsigned(bits) << 16); }

// Cuts off the fraction as NVIDIA's GPUs do: the result saturates, and a NaN gives 0, or only the top bit of 64.
template <class I, class F> HIPIFY_ANYWHERE_FN I saturate_to(F x) {
    if (is_nan(float(x))) return I(sizeof(I) == 8 || (sizeof(I) == 4 && sizeof(F) == 8) ? 1ull << (8 * sizeof(I) - 1) : 0);
#ifdef __HIP_DEVICE_COMPILE__
    // A float holds these limits, and clamping to them is one instruction.
    if (sizeof(I) <= 2 && sizeof(F) == 4)
        return I(__builtin_fminf(__builtin_fmaxf(float(x), float(range<I>::low)), float(range<I>::high)));
#endif
    return x >= F(range<I>::high) ? I(range<I>::high) : x <= F(range<I>::low) ? I(range<I>::low) : I(x);
}

// What casting a half or a bfloat16 gives. The GPU's own conversion to 32 bits saturates already.
template <class I> HIPIFY_ANYWHERE_FN I cast_to(float x) {
#ifdef __HIP_DEVICE_COMPILE__
    if (sizeof(I) == 4) return I(x);
#endif
    return saturate_to<I>(x);
}

#ifdef __HIP__
HIPIFY_ANYWHERE_FN float whole(float x, rounding mode) {
    return mode == rn ? __builtin_rintf(x) : mode == ru ? __builtin_ceilf(x) : mode == rd ? __builtin_floorf(x) : x;
}
HIPIFY_ANYWHERE_FN double whole(double x, rounding mode) {
    return mode == rn ? __builtin_rint(x) : mode == ru ? __builtin_ceil(x) : mode == rd ? __builtin_floor(x) : x;
}
template <class I, class F> HIPIFY_ANYWHERE_FN I round_to(F x, rounding mode) { return saturate_to<I>(whole(x, mode)); }
#endif

}  // namespace builtin
}  // namespace hipify
}  // extern "C++"
#endif
#endif
