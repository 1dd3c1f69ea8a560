// PTX's floating-point arithmetic. A multiplication is never fused with an addition of another instruction.
#ifndef HIPIFY_PTX_FLOAT_H
#define HIPIFY_PTX_FLOAT_H
#include "ptx_formats.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace ptx {

template <dot Op, class Real> HIPIFY_PTX_FN Real nearest(Real a, Real b, Real c) {
#pragma clang fp contract(off)
    if (Op == dot_fma || Op == dot_mad) return __builtin_elementwise_fma(a, b, c);
    return Op == dot_add ? a + b : Op == dot_sub ? a - b : a * b;
}

// The sum with its last bit set if it is inexact, so that it can be rounded once more.
template <dot Round> HIPIFY_PTX_FN double sticky_sum(double a, double b) {
#pragma clang fp contract(off) reassociate(off)
    double sum = a + b, b_part = sum - a, error = (a - (sum - b_part)) + (b - b_part);
    if (Round == dot_rm && sum == 0) return (hipify_ptx_in(a) | hipify_ptx_in(b)) >> 63 ? -0.0 : 0.0;
    if (!(error < 0 || error > 0)) return sum;
    return decode<dot_f64>((hipify_ptx_in(sum) - ((error < 0) != (sum < 0))) | 1);
}

// Doubles hold the product of two floats exactly.
template <dot Op, dot Round, dot T> HIPIFY_PTX_FN reg rounded_once(double a, double b, double c) {
    if (Op == dot_add || Op == dot_sub) return encode<T, Round>(sticky_sum<Round>(a, Op == dot_add ? b : -b));
    return encode<T, Round>(Op == dot_mul ? a * b : sticky_sum<Round>(a * b, c));
}

// Out of line because it is rarely needed.
__attribute__((device, noinline, const)) inline unsigned bf16_fma_near_a_tie(float a, float b, float c) {
    return rounded_once<dot_fma, dot_rn, dot_bf16>(a, b, c);
}

template <dot Op, dot Round, dot Ftz, dot Limit, dot T>
HIPIFY_PTX_FN reg hipify_ptx_arithmetic(reg a, reg b, reg c = 0) {
    if (T == dot_f16x2 && !Ftz && !Limit) {
        typedef _Float16 halves __attribute__((ext_vector_type(2)));
        halves x = __builtin_bit_cast(halves, unsigned(a)), y = __builtin_bit_cast(halves, unsigned(b));
        return __builtin_bit_cast(unsigned, nearest<Op>(x, y, __builtin_bit_cast(halves, unsigned(c))));
    }
    constexpr dot E = element(T);
    if (is_pair(T))
        return join<T>(hipify_ptx_arithmetic<Op, Round, Ftz, Limit, E>(a, b, c),
                       hipify_ptx_arithmetic<Op, Round, Ftz, Limit, E>(upper<T>(a), upper<T>(b), upper<T>(c)));
    a = flush<Ftz, E>(a), b = flush<Ftz, E>(b), c = flush<Ftz, E>(c);
    float x = decode<E>(a), y = decode<E>(b), z = decode<E>(c);
    reg result;
    if (Round && Round != dot_rn) {
        result = rounded_once<Op, Round, E>(x, y, z);
    } else if (E == dot_f16) {
        result = half_bits(nearest<Op>(as_half(a), as_half(b), as_half(c)));
    } else {
        float value = nearest<Op>(x, y, z);
        bool is_tie = E == dot_bf16 && Op == dot_fma && (hipify_ptx_in(value) & 0xffff) == 0x8000;
        result = is_tie ? bf16_fma_near_a_tie(x, y, z) : encode<E, dot_rn>(value);
    }
    return limit<Limit, E>(flush<Ftz, E>(result));
}

template <dot Op> HIPIFY_PTX_FN double quotient_or_root(double a, double b) {
    return Op == dot_div ? a / b : Op == dot_rcp ? 1 / a : __builtin_sqrt(a);
}

template <dot Op> HIPIFY_PTX_FN reg hipify_ptx_f64(reg a, reg b = 0, reg c = 0) {
    double x = decode<dot_f64>(a), y = decode<dot_f64>(b), z = decode<dot_f64>(c);
    return hipify_ptx_in(Op == dot_div || Op == dot_rcp || Op == dot_sqrt ? quotient_or_root<Op>(x, y)
                                                                          : nearest<Op>(x, y, z));
}

// A double is close enough to these results that rounding it again does no harm.
template <dot Op, dot Round, dot Ftz> HIPIFY_PTX_FN reg hipify_ptx_rounded(reg a, reg b = 0) {
    double result =
        quotient_or_root<Op>(decode<dot_f32>(flush<Ftz, dot_f32>(a)), decode<dot_f32>(flush<Ftz, dot_f32>(b)));
    return flush<Ftz, dot_f32>(encode<dot_f32, Round>(result));
}

// AMD's approximate instructions flush subnormals, as .ftz asks. Without it the compiler scales around them.
template <dot Op, bool Flushes> HIPIFY_PTX_FN float approximate(float x, float y) {
    constexpr float turns_per_radian = 0.15915494309189535f;
    if (Op == dot_div) return x / y;
    if (Op == dot_rcp) return Flushes ? __builtin_amdgcn_rcpf(x) : 1 / x;
    if (Op == dot_sqrt) return Flushes ? __builtin_amdgcn_sqrtf(x) : __builtin_sqrtf(x);
    if (Op == dot_rsqrt) return Flushes ? __builtin_amdgcn_rsqf(x) : __ocml_rsqrt_f32(x);
    if (Op == dot_ex2) return Flushes ? __builtin_amdgcn_exp2f(x) : __builtin_exp2f(x);
    if (Op == dot_lg2) return Flushes ? __builtin_amdgcn_logf(x) : __builtin_log2f(x);
    if (Op == dot_sin) return __builtin_amdgcn_sinf(x * turns_per_radian);
    if (Op == dot_cos) return __builtin_amdgcn_cosf(x * turns_per_radian);
    return __ocml_tanh_f32(x);
}

template <dot Op, dot Ftz, dot T> HIPIFY_PTX_FN reg hipify_ptx_approx(reg a, reg b = 0) {
    constexpr dot E = element(T);
    if (is_pair(T)) return join<T>(hipify_ptx_approx<Op, Ftz, E>(a), hipify_ptx_approx<Op, Ftz, E>(upper<T>(a)));
    auto x = decode<E>(flush<Op == dot_div || E == dot_f64 ? Ftz : dot_none, E>(a));
    if (E == dot_f64) return flush<Ftz, E>(hipify_ptx_in(1 / (Op == dot_rcp ? x : __builtin_sqrt(x))));
    float result = approximate<Op, Ftz || E == dot_f16>(x, decode<E>(flush<Ftz, E>(b)));
    return flush<Op == dot_div ? Ftz : dot_none, E>(encode<E, dot_rn>(result));
}

template <dot Op, dot Ftz, dot T> HIPIFY_PTX_FN reg hipify_ptx_sign(reg a) {
    constexpr dot E = element(T);
    if (is_pair(T)) return join<T>(hipify_ptx_sign<Op, Ftz, E>(a), hipify_ptx_sign<Op, Ftz, E>(upper<T>(a)));
    return Op == dot_abs ? flush<Ftz, E>(a) & ~sign_bit(E) : flush<Ftz, E>(a) ^ sign_bit(E);
}

template <dot T> HIPIFY_PTX_FN reg hipify_ptx_copysign(reg a, reg b) { return (a & sign_bit(T)) | (b & ~sign_bit(T)); }

template <dot Op, dot Ftz, dot NaN, dot Xor, dot Abs, dot T> HIPIFY_PTX_FN reg hipify_ptx_extreme(reg a, reg b) {
    constexpr dot E = element(T);
    if (is_pair(T))
        return join<T>(hipify_ptx_extreme<Op, Ftz, NaN, Xor, Abs, E>(a, b),
                       hipify_ptx_extreme<Op, Ftz, NaN, Xor, Abs, E>(upper<T>(a), upper<T>(b)));
    reg sign = Xor ? (a ^ b) & sign_bit(E) : 0, kept = Abs ? ~sign_bit(E) : ~0ull;
    a = flush<Ftz, E>(a) & kept, b = flush<Ftz, E>(b) & kept;
    auto x = decode<E>(a), y = decode<E>(b);
    bool a_wins = Op == dot_min ? x < y : x > y, x_is_nan = x != x, y_is_nan = y != y;
    // Of two zeros, the negative one is the smaller.
    reg of_equals = Op == dot_min ? a | b : a & b, of_others = (a_wins | y_is_nan) ? a : b;
    reg result = sign | (x == y ? of_equals : of_others);
    return (NaN ? x_is_nan | y_is_nan : x_is_nan & y_is_nan) ? not_a_number(E) : result;
}
template <dot... Modifiers> HIPIFY_PTX_FN reg hipify_ptx_extreme(reg a, reg b, reg c) {
    return hipify_ptx_extreme<Modifiers...>(hipify_ptx_extreme<Modifiers...>(a, b), c);
}

// PTX counts zeros as normal numbers.
template <dot Test, dot T> HIPIFY_PTX_FN reg hipify_ptx_testp(reg a) {
    reg magnitude = a & (sign_bit(T) - 1), infinity = largest(T) + 1;
    bool is_subnormal = magnitude && magnitude >> fraction_bits(T) == 0;
    if (Test == dot_finite) return magnitude < infinity;
    if (Test == dot_infinite) return magnitude == infinity;
    if (Test == dot_number) return magnitude <= infinity;
    if (Test == dot_notanumber) return magnitude > infinity;
    return Test == dot_subnormal ? is_subnormal : magnitude < infinity && !is_subnormal;
}

}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
