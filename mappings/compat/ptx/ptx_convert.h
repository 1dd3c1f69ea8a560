// PTX's conversions.
#ifndef HIPIFY_PTX_CONVERT_H
#define HIPIFY_PTX_CONVERT_H
#include "ptx_formats.h"
#include "ptx_integer.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace ptx {

constexpr bool rounds_to_whole(dot round) { return round >= dot_rni && round <= dot_rpi; }

template <dot Round, class Real> HIPIFY_PTX_FN Real whole(Real x) {
    if (Round == dot_rni) return __builtin_elementwise_roundeven(x);
    if (Round == dot_rzi) return __builtin_elementwise_trunc(x);
    if (Round == dot_rmi) return __builtin_elementwise_floor(x);
    return Round == dot_rpi ? __builtin_elementwise_ceil(x) : x;
}

template <dot D, dot T, class Real> HIPIFY_PTX_FN reg float_to_integer(Real x) {
    constexpr reg high = ones(width(D) - is_signed(D)), low = is_signed(D) ? ~high : 0;
    if (x != x) return T == dot_f64 || width(D) == 64 ? (is_signed(D) ? low : high / 2 + 1) : 0;
    return x >= Real(high) ? high : x <= Real((long long)low) ? low : reg(decltype(as<D>(0))(x));
}

template <dot Round, dot D, dot T> HIPIFY_PTX_FN reg integer_to_float(reg a) {
    auto x = as<T>(a);
    if (Round == dot_rn && D == dot_f32) return hipify_ptx_in(float(x));
    if (Round == dot_rn && D == dot_f64) return hipify_ptx_in(double(x));
    if (width(T) <= 16) return encode<D, Round>(float(x));
    bool negative = is_signed(T) && reg(x) >> 63;
    return round_digits<D, Round>(negative, negative ? -reg(x) : reg(x), 0);
}

template <dot Round, dot Ftz, dot Sat, dot Relu, dot Finite, dot D, dot T> HIPIFY_PTX_FN reg hipify_ptx_cvt(reg a) {
    if (!is_float(T) && !is_float(D)) {
        if (!Sat) return as<D>(as<T>(a));
        if (T == dot_u64 && a >> 63) return D == dot_u64 ? a : ones(width(D) - is_signed(D));
        return saturate<D>(as<T>(a));
    }
    if (!is_float(T)) return limit<Sat, D>(integer_to_float<Round, D, T>(a));
    // Only floats are flushed.
    auto x = whole<Round>(decode<T>(flush<T == dot_f32 ? Ftz : dot_none, T>(a)));
    if (!is_float(D)) return float_to_integer<D, T>(x);
    reg result = flush<D == dot_f32 ? Ftz : dot_none, D>(encode<D, rounds_to_whole(Round) ? dot_none : Round>(x));
    if (Finite && has_infinity(D)) result -= (result & (sign_bit(D) - 1)) == largest(D) + 1;
    if (D == dot_tf32) return limit<Relu, dot_f32>(result << 13);
    return limit<Relu ? Relu : Sat, D>(result);
}

template <dot Round, dot Relu, dot Finite, dot D, dot T = dot_f32>
HIPIFY_PTX_FN reg hipify_ptx_cvt_two(reg high, reg low) {
    return join<D>(hipify_ptx_cvt<Round, dot_none, dot_none, Relu, Finite, element(D), T>(low),
                   hipify_ptx_cvt<Round, dot_none, dot_none, Relu, Finite, element(D), T>(high));
}

template <dot Round, dot Relu, dot Finite, dot D, dot T> HIPIFY_PTX_FN reg hipify_ptx_cvt_pair(reg a) {
    return hipify_ptx_cvt_two<Round, Relu, Finite, D, element(T)>(upper<T>(a), a);
}

template <dot D> HIPIFY_PTX_FN reg hipify_ptx_cvt_pack(reg a, reg b, reg c = 0) {
    return (c << width(D) | (saturate<D>(int(a)) & ones(width(D)))) << width(D) |
           (saturate<D>(int(b)) & ones(width(D)));
}

}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
