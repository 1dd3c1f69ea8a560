// Floating-point formats of up to 8 bits, and the classes that hold one, two or four of their numbers. The codes are
// CUDA's on every target. ROCm's own types have other codes (FNUZ) on some GPUs, or exist only on some.
#ifndef HIPIFY_MINI_FLOAT_H
#define HIPIFY_MINI_FLOAT_H
#include "bf16.h"
#include "half_raw.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {
namespace hipify {
namespace builtin {

// What the codes above the largest number mean.
enum specials { no_specials, only_nan, infinity_and_nan };

template <int exponent_bits, int fraction_bits, specials kind> struct mini_format {
    static constexpr unsigned sign = 1u << (exponent_bits + fraction_bits);
    static constexpr unsigned largest = sign - 1 - (kind == infinity_and_nan ? 1 << fraction_bits : kind == only_nan);
    // How many bits an element of a pair takes.
    static constexpr int stride = sign == 8 ? 4 : 8;

    static HIPIFY_ANYWHERE_FN unsigned encode(float x, bool saturate = true, rounding mode = rn) {
        unsigned magnitude = narrow_magnitude<exponent_bits, fraction_bits>(x, mode);
        if (is_nan(x)) return sign - 1;
        return (magnitude <= largest ? magnitude : largest + !saturate) | (is_negative(x) ? sign + 0 : 0);
    }
    static HIPIFY_ANYWHERE_FN float decode(unsigned code) {
        unsigned magnitude = code & (sign - 1);
        if (magnitude > largest + (kind == infinity_and_nan)) return bits_as<float>(0x7fffffffu);
        // In a half's fields the code is the same number, but for the exponent's bias.
        unsigned as_half = (code & sign ? 0x8000 : 0) | magnitude << (10 - fraction_bits);
        return half_bits_to_float((unsigned short)as_half) * float(1 << (16 - (1 << (exponent_bits - 1))));
    }
};

// Powers of two, with no sign and no zero.
struct e8m0_format {
    static constexpr int stride = 8;

    static HIPIFY_ANYWHERE_FN unsigned encode(float x, bool saturate = true, rounding mode = ru) {
        if (is_nan(x)) return 0xff;
        unsigned magnitude = magnitude_bits(x);
        unsigned code = magnitude <= 0x400000 ? 0 : round_off(magnitude, 23, mode, false);
        return code == 0xff && saturate ? 0xfe : code;
    }
    static HIPIFY_ANYWHERE_FN float decode(unsigned code) {
        code &= 0xff;
        return bits_as<float>(code == 0xff ? 0x7fffffffu : code ? code << 23 : 0x400000);
    }
};

// Any source of a conversion, as floats that round as it would.
HIPIFY_ANYWHERE_FN float odd_float(hipify_half_raw x) { return half_bits_to_float(x.x); }
HIPIFY_ANYWHERE_FN float odd_float(__hip_bfloat16_raw x) { return bfloat_bits_to_float(x.x); }
HIPIFY_ANYWHERE_FN float2 odd_floats(float2 x) { return x; }
HIPIFY_ANYWHERE_FN float2 odd_floats(double2 x) { return make_float2(odd_float(x.x), odd_float(x.y)); }
HIPIFY_ANYWHERE_FN float2 odd_floats(hipify_half2_raw x) { return make_float2(half_bits_to_float(x.x), half_bits_to_float(x.y)); }
HIPIFY_ANYWHERE_FN float2 odd_floats(__hip_bfloat162_raw x) {
    return make_float2(bfloat_bits_to_float(x.x), bfloat_bits_to_float(x.y));
}
HIPIFY_ANYWHERE_FN float2 odd_floats(const __half2& x) { return make_float2(widen(x.x), widen(x.y)); }
HIPIFY_ANYWHERE_FN float2 odd_floats(const __hip_bfloat162& x) { return make_float2(widen(x.x), widen(x.y)); }

template <class Format, class... Options> HIPIFY_ANYWHERE_FN unsigned encode_pair(float2 x, Options... options) {
    return Format::encode(x.x, options...) | Format::encode(x.y, options...) << Format::stride;
}
template <class Format, class One, class Two> HIPIFY_ANYWHERE_FN Two decode_pair(unsigned codes) {
    return Two(narrow<One>(Format::decode(codes)), narrow<One>(Format::decode(codes >> Format::stride)));
}

}  // namespace builtin
}  // namespace hipify

// The classes are plain structs with CUDA's own overloads, so that they can be declared ahead, and so that arguments
// convert as they did.
#define HIPIFY_MINI_FROM(Self, Format, Number) \
    explicit HIPIFY_ANYWHERE_FN Self(Number x) : __x((unsigned char)Format::encode(hipify::builtin::odd_float(x))) {}
#define HIPIFY_MINI_TO(Format, I) \
    explicit HIPIFY_ANYWHERE_FN operator I() const { return hipify::builtin::saturate_to<I>(Format::decode(__x)); }
#define HIPIFY_MINI_INTEGER(Self, Format, I)                                          \
    HIPIFY_MINI_FROM(Self, Format, I) HIPIFY_MINI_FROM(Self, Format, unsigned I)      \
    HIPIFY_MINI_TO(Format, I) HIPIFY_MINI_TO(Format, unsigned I)
#define HIPIFY_MINI_HALF(Self, Format, One)                                           \
    explicit HIPIFY_ANYWHERE_FN Self(One x) : Self(hipify::builtin::widen(x)) {}      \
    explicit HIPIFY_ANYWHERE_FN operator One() const { return hipify::builtin::narrow<One>(Format::decode(__x)); }
#define HIPIFY_MINI_ONE(Self, Format)                                                                           \
    struct Self {                                                                                               \
        unsigned char __x;                                                                                      \
        Self() = default;                                                                                       \
        HIPIFY_MINI_FROM(Self, Format, float) HIPIFY_MINI_FROM(Self, Format, double)                            \
        HIPIFY_MINI_HALF(Self, Format, __half) HIPIFY_MINI_HALF(Self, Format, __hip_bfloat16)                   \
        HIPIFY_MINI_INTEGER(Self, Format, short) HIPIFY_MINI_INTEGER(Self, Format, int)                         \
        HIPIFY_MINI_INTEGER(Self, Format, long) HIPIFY_MINI_INTEGER(Self, Format, long long)                    \
        HIPIFY_MINI_TO(Format, char) HIPIFY_MINI_TO(Format, signed char) HIPIFY_MINI_TO(Format, unsigned char)  \
        explicit HIPIFY_ANYWHERE_FN operator float() const { return Format::decode(__x); }                      \
        explicit HIPIFY_ANYWHERE_FN operator double() const { return Format::decode(__x); }                     \
        explicit HIPIFY_ANYWHERE_FN operator bool() const { return hipify::builtin::magnitude_bits(Format::decode(__x)); } \
    };

#define HIPIFY_MINI_PAIR_FROM(Self, Format, Storage, Pair) \
    explicit HIPIFY_ANYWHERE_FN Self(Pair x) : __x(Storage(hipify::builtin::encode_pair<Format>(hipify::builtin::odd_floats(x)))) {}
#define HIPIFY_MINI_PAIR_HALF(Self, Format, Storage, One, Two) \
    HIPIFY_MINI_PAIR_FROM(Self, Format, Storage, Two)          \
    explicit HIPIFY_ANYWHERE_FN operator Two() const { return hipify::builtin::decode_pair<Format, One, Two>(__x); }
#define HIPIFY_MINI_TWO(Self, Format, Storage)                                                                  \
    struct Self {                                                                                               \
        Storage __x;                                                                                            \
        Self() = default;                                                                                       \
        HIPIFY_MINI_PAIR_FROM(Self, Format, Storage, float2)                                                    \
        HIPIFY_MINI_PAIR_FROM(Self, Format, Storage, double2)                                                   \
        HIPIFY_MINI_PAIR_HALF(Self, Format, Storage, __half, __half2)                                           \
        HIPIFY_MINI_PAIR_HALF(Self, Format, Storage, __hip_bfloat16, __hip_bfloat162)                           \
        explicit HIPIFY_ANYWHERE_FN operator float2() const {                                                   \
            return make_float2(Format::decode(__x), Format::decode(__x >> Format::stride));                     \
        }                                                                                                       \
    };

#define HIPIFY_MINI_FOUR(Self, Format, Storage, Two)                                                            \
    struct Self {                                                                                               \
        Storage __x;                                                                                            \
        Self() = default;                                                                                       \
        explicit HIPIFY_ANYWHERE_FN Self(__half2 low, __half2 high) : Self(Two(low), Two(high)) {}              \
        explicit HIPIFY_ANYWHERE_FN Self(__hip_bfloat162 low, __hip_bfloat162 high) : Self(Two(low), Two(high)) {} \
        explicit HIPIFY_ANYWHERE_FN Self(float4 x) : Self(Two(make_float2(x.x, x.y)), Two(make_float2(x.z, x.w))) {} \
        template <class Four, typename hipify::builtin::if_same<decltype(Four::w), double>::type = 0>           \
        explicit HIPIFY_ANYWHERE_FN Self(Four x) : Self(Two(make_double2(x.x, x.y)), Two(make_double2(x.z, x.w))) {} \
        explicit HIPIFY_ANYWHERE_FN operator float4() const {                                                   \
            return make_float4(at(0), at(1), at(2), at(3));                                                     \
        }                                                                                                       \
                                                                                                                \
      private:                                                                                                  \
        HIPIFY_ANYWHERE_FN Self(Two low, Two high) : __x(Storage(low.__x | unsigned(high.__x) << 2 * Format::stride)) {} \
        HIPIFY_ANYWHERE_FN float at(int index) const { return Format::decode(__x >> index * Format::stride); }  \
    };

// hipify_fp8_e4m3, hipify_fp8x2_e4m3 and hipify_fp8x4_e4m3, from `fp8` and `e4m3`.
#define HIPIFY_MINI_CLASSES(size, name)                                                                         \
    HIPIFY_MINI_ONE(hipify_##size##_##name, hipify::builtin::name##_format)                                     \
    HIPIFY_MINI_TWO(hipify_##size##x2_##name, hipify::builtin::name##_format, hipify_##size##x2_storage_t)      \
    HIPIFY_MINI_FOUR(hipify_##size##x4_##name, hipify::builtin::name##_format, hipify_##size##x4_storage_t,     \
                     hipify_##size##x2_##name)

// Calls F(the source's name, its pair's name, its type, its pair's type) for each source of the conversion functions.
#define HIPIFY_EACH_MINI_SOURCE(F)                                \
    F(float, float2, float, float2)                               \
    F(double, double2, double, double2)                           \
    F(halfraw, halfraw2, hipify_half_raw, hipify_half2_raw)       \
    F(bfloat16raw, bfloat16raw2, __hip_bfloat16_raw, __hip_bfloat162_raw)

}  // extern "C++"
#endif
#endif
