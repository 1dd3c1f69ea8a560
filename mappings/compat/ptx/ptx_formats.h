// PTX's floating-point formats: reading them, and rounding to them in every direction.
#ifndef HIPIFY_PTX_FORMATS_H
#define HIPIFY_PTX_FORMATS_H
#include "ptx.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace ptx {

constexpr int fraction_bits(dot t) {
    return t == dot_f64 ? 52 : t == dot_f32 ? 23 : t == dot_f16 || t == dot_tf32 ? 10 : t == dot_bf16 ? 7
           : t == dot_e4m3 || t == dot_e2m3 ? 3 : t == dot_e2m1 ? 1 : 2;
}
constexpr int exponent_bits(dot t) {
    return t == dot_f64 ? 11 : t == dot_f32 || t == dot_bf16 || t == dot_tf32 ? 8 : t == dot_f16 || t == dot_e5m2 ? 5
           : t == dot_e4m3 ? 4 : t == dot_e3m2 ? 3 : 2;
}
constexpr int bias(dot t) { return (1 << (exponent_bits(t) - 1)) - 1; }
constexpr reg sign_bit(dot t) { return 1ull << (exponent_bits(t) + fraction_bits(t)); }
constexpr reg not_a_number(dot t) { return sign_bit(t) - 1; }
constexpr bool has_infinity(dot t) { return exponent_bits(t) > 4; }
constexpr reg largest(dot t) {
    return sign_bit(t) - 1 - (has_infinity(t) ? 1ull << fraction_bits(t) : t == dot_e4m3);
}

// The C++ type that holds every value of a format.
template <dot T> struct real_of { typedef float type; };
template <> struct real_of<dot_f64> { typedef double type; };
template <dot T> using real = typename real_of<T>::type;

HIPIFY_PTX_FN _Float16 as_half(reg a) { return __builtin_bit_cast(_Float16, (unsigned short)a); }
HIPIFY_PTX_FN reg half_bits(_Float16 x) { return __builtin_bit_cast(unsigned short, x); }

template <dot T> HIPIFY_PTX_FN real<T> decode(reg a) {
    if (T == dot_f64) return __builtin_bit_cast(double, a);
    if (T == dot_f16 || T == dot_e5m2) return as_half(T == dot_f16 ? a : a << 8);
    if (exponent_bits(T) == 8) return __builtin_bit_cast(float, unsigned(T == dot_bf16 ? a << 16 : a));
    // The small formats are halves with a smaller bias.
    reg magnitude = a & (sign_bit(T) - 1);
    float value = float(as_half(magnitude << (10 - fraction_bits(T) % 11))) * (1 << (15 - bias(T) % 16));
    if (magnitude > largest(T)) value = __builtin_nanf("");
    return a & sign_bit(T) ? -value : value;
}

template <dot Ftz, dot T> HIPIFY_PTX_FN reg flush(reg a) {
    return Ftz && (a & (sign_bit(T) - 1)) >> fraction_bits(T) == 0 ? a & sign_bit(T) : a;
}

// Rounds digits * 2^scale.
template <dot T, dot Round, class Digits> HIPIFY_PTX_FN reg round_digits(bool negative, Digits digits, int scale) {
    constexpr int size = 8 * sizeof(Digits), lowest = 1 - bias(T);
    reg sign = negative ? sign_bit(T) : 0;
    if (!digits) return sign;
    int exponent = scale + 63 - __builtin_clzll(digits);
    if (exponent < lowest) exponent = lowest;
    int dropped = exponent - fraction_bits(T) - scale;
    reg kept = dropped <= 0 ? reg(digits) << -dropped : dropped < size ? digits >> dropped : 0;
    // What was dropped, as a fraction of the last place.
    Digits rest = dropped <= 0 ? 0 : dropped <= size ? digits << (size - dropped) : 1, tie = Digits(1) << (size - 1);
    bool outwards = Round == (negative ? dot_rm : dot_rp), inwards = !outwards && Round != dot_rn && Round != dot_rna;
    kept += outwards ? rest != 0 : inwards ? 0 : rest > tie || (rest == tie && (Round == dot_rna || kept & 1));
    reg magnitude = (reg(exponent - lowest) << fraction_bits(T)) + kept;
    return sign | (magnitude > largest(T) ? largest(T) + (has_infinity(T) && !inwards) : magnitude);
}

template <dot T, dot Round, class Real> HIPIFY_PTX_FN reg encode(Real x) {
    constexpr dot From = sizeof(Real) == 8 ? dot_f64 : dot_f32, Way = Round ? Round : dot_rn;
    if (T == dot_f64) return hipify_ptx_in(double(x));
    if (T == dot_f32 && (From == dot_f32 || Way == dot_rn)) return hipify_ptx_in(float(x));
    if (T == dot_f16 && From == dot_f32 && Way == dot_rn) return half_bits(x);
    if (x != x) return not_a_number(T);
    typename integer_of<width(From), false>::type bits = hipify_ptx_in(x), fraction = bits & ones(fraction_bits(From));
    if (T == dot_bf16 && From == dot_f32 && Way == dot_rn) return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    bool negative = bits & sign_bit(From);
    if (__builtin_isinf(x)) return (negative ? sign_bit(T) : 0) | (largest(T) + has_infinity(T));
    int exponent = bits >> fraction_bits(From) & ones(exponent_bits(From));
    if (exponent) fraction |= 1ull << fraction_bits(From);
    return round_digits<T, Way>(negative, fraction, (exponent ? exponent : 1) - bias(From) - fraction_bits(From));
}

// What .sat and .relu make of a result.
template <dot Limit, dot T> HIPIFY_PTX_FN reg limit(reg a) {
    if (!Limit) return a;
    auto x = decode<T>(a);
    if (Limit == dot_relu && x != x) return not_a_number(T);
    return x > 0 ? (Limit == dot_sat && x > 1 ? reg(bias(T)) << fraction_bits(T) : a) : 0;
}

}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
