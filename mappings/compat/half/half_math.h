// The arithmetic on half, bfloat16 and their pairs that HIP lacks, rounds twice, or defines otherwise for NaN.
#ifndef HIPIFY_HALF_MATH_H
#define HIPIFY_HALF_MATH_H
#include "half_core.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {

namespace hipify {
namespace builtin {

// A float has enough digits that rounding to it first never changes a narrow sum or product.
template <class One> HIPIFY_ANYWHERE_FN One half_add(One a, One b) {
    return narrow<One>(unfused_add(builtin::widen(a), builtin::widen(b)));
}
template <class One> HIPIFY_ANYWHERE_FN One half_sub(One a, One b) {
    return narrow<One>(unfused_sub(builtin::widen(a), builtin::widen(b)));
}
template <class One> HIPIFY_ANYWHERE_FN One half_mul(One a, One b) {
    return narrow<One>(unfused_mul(builtin::widen(a), builtin::widen(b)));
}

template <class One> HIPIFY_ANYWHERE_FN One half_nan() { return bits_as<One>((unsigned short)0x7fff); }
template <class One> HIPIFY_ANYWHERE_FN One half_zero() { return bits_as<One>((unsigned short)0); }
template <class One> HIPIFY_ANYWHERE_FN One half_saturate(One x) {
    float wide = builtin::widen(x);
    return wide > 1 ? narrow<One>(1.f) : wide > 0 ? x : half_zero<One>();
}
template <class One> HIPIFY_ANYWHERE_FN One half_relu(One x) {
    return is_nan(builtin::widen(x)) ? half_nan<One>() : builtin::widen(x) > 0 ? x : half_zero<One>();
}

// A NaN loses to a number, and +0 is above -0.
template <bool larger, class One> HIPIFY_ANYWHERE_FN One half_extreme(One left, One right) {
    float a = builtin::widen(left), b = builtin::widen(right);
#ifdef __HIP_DEVICE_COMPILE__
    float chosen = larger ? __builtin_fmaxf(a, b) : __builtin_fminf(a, b);
    return is_bfloat<One>::value ? bits_as<One>((unsigned short)(bits_as<unsigned>(chosen) >> 16)) : narrow<One>(chosen);
#else
    if (is_nan(a) || is_nan(b)) return !is_nan(a) ? left : !is_nan(b) ? right : half_nan<One>();
    return (a == b ? is_negative(b) : a > b) == larger ? left : right;
#endif
}
template <bool larger, class One> HIPIFY_ANYWHERE_FN One half_extreme_or_nan(One a, One b) {
    return is_nan(builtin::widen(a)) || is_nan(builtin::widen(b)) ? half_nan<One>() : builtin::half_extreme<larger>(a, b);
}

#ifdef __HIP__
template <class One> HIPIFY_DEVICE_FN One half_fma(One left, One right, One addend) {
    if (!is_bfloat<One>::value) {
        _Float16 a = bits_as<_Float16>(left), b = bits_as<_Float16>(right), c = bits_as<_Float16>(addend);
        return bits_as<One>(__builtin_fmaf16(a, b, c));
    }
    float a = builtin::widen(left), b = builtin::widen(right), c = builtin::widen(addend);
    float sum = __builtin_fmaf(a, b, c);
    // Rounding again goes wrong only if the first rounding made a tie that the exact result is not.
    unsigned bits = bits_as<unsigned>(sum);
    if (__builtin_expect((bits & 0xffff) == 0x8000, false)) {
        double product = double(a) * double(b), wide = unfused_add(product, double(c));
        double error = unfused_add(unfused_sub(wide, double(sum)), sum_error(product, double(c), wide));
        if (error != 0) bits += (error < 0) == (sum < 0) ? 1 : -1;
    }
    return narrow<One>(bits_as<float>(bits));
}
template <class One, class Two> HIPIFY_DEVICE_FN Two pair_fma(const Two& a, const Two& b, const Two& c) {
    if (is_bfloat<One>::value) return Two(builtin::half_fma(a.x, b.x, c.x), builtin::half_fma(a.y, b.y, c.y));
    typedef _Float16 packed __attribute__((ext_vector_type(2)));
    return bits_as<Two>(__builtin_elementwise_fma(bits_as<packed>(a), bits_as<packed>(b), bits_as<packed>(c)));
}
template <class One> HIPIFY_DEVICE_FN One half_tanh(One x) { return narrow<One>(::tanhf(builtin::widen(x))); }
#endif

}  // namespace builtin
}  // namespace hipify

// `one` and `two` are the names for a number and for a pair. The result is after(operation(a, b)).
#define HIPIFY_BINARY(one, two, operation, after)                                                        \
    HIPIFY_FOR_BOTH(HIPIFY_ANYWHERE_FN One one(HIPIFY_ONE a, HIPIFY_ONE b) {                             \
        return after(hipify::builtin::operation(a, b));                                                  \
    })                                                                                                   \
    HIPIFY_FOR_BOTH(HIPIFY_ANYWHERE_FN Two two(HIPIFY_TWO a, HIPIFY_TWO b) {                             \
        return Two(after(hipify::builtin::operation(a.x, b.x)), after(hipify::builtin::operation(a.y, b.y))); \
    })
#define HIPIFY_ARITHMETIC(name)                                           \
    HIPIFY_BINARY(hipify_h##name##_rn, hipify_h##name##2_rn, half_##name, ) \
    HIPIFY_BINARY(hipify_h##name##_sat, hipify_h##name##2_sat, half_##name, hipify::builtin::half_saturate)

HIPIFY_ARITHMETIC(add)
HIPIFY_ARITHMETIC(sub)
HIPIFY_ARITHMETIC(mul)
HIPIFY_BINARY(hipify_hmax, hipify_hmax2, half_extreme<true>, )
HIPIFY_BINARY(hipify_hmin, hipify_hmin2, half_extreme<false>, )
HIPIFY_BINARY(hipify_hmax_nan, hipify_hmax2_nan, half_extreme_or_nan<true>, )
HIPIFY_BINARY(hipify_hmin_nan, hipify_hmin2_nan, half_extreme_or_nan<false>, )

#ifdef __HIP__
#define HIPIFY_FMA(suffix, after)                                                                        \
    HIPIFY_FOR_BOTH(HIPIFY_DEVICE_FN One hipify_hfma##suffix(HIPIFY_ONE a, HIPIFY_ONE b, HIPIFY_ONE c) { \
        return after(hipify::builtin::half_fma(a, b, c));                                                \
    })                                                                                                   \
    HIPIFY_FOR_BOTH(HIPIFY_DEVICE_FN Two hipify_hfma2##suffix(HIPIFY_TWO a, HIPIFY_TWO b, HIPIFY_TWO c) { \
        Two sum = hipify::builtin::pair_fma<One>(a, b, c);                                               \
        return Two(after(sum.x), after(sum.y));                                                          \
    })
#define HIPIFY_TANH(suffix)                                                                              \
    HIPIFY_FOR_BOTH(HIPIFY_DEVICE_FN One hipify_htanh##suffix(HIPIFY_ONE x) { return hipify::builtin::half_tanh(x); }) \
    HIPIFY_FOR_BOTH(HIPIFY_DEVICE_FN Two hipify_h2tanh##suffix(HIPIFY_TWO x) {                           \
        return Two(hipify::builtin::half_tanh(x.x), hipify::builtin::half_tanh(x.y));                    \
    })

HIPIFY_FMA(, )
HIPIFY_FMA(_sat, hipify::builtin::half_saturate)
HIPIFY_FMA(_relu, hipify::builtin::half_relu)
HIPIFY_TANH()
HIPIFY_TANH(_approx)

// a * b + c, where each pair is a complex number.
HIPIFY_FOR_BOTH(HIPIFY_DEVICE_FN Two hipify_hcmadd(HIPIFY_TWO a, HIPIFY_TWO b, HIPIFY_TWO c) {
    Two by_real = hipify::builtin::pair_fma<One>(Two(a.x, a.x), b, c);
    One negated = hipify::builtin::narrow<One>(-hipify::builtin::widen(a.y));
    return hipify::builtin::pair_fma<One>(Two(negated, a.y), Two(b.y, b.x), by_real);
})

#undef HIPIFY_FMA
#undef HIPIFY_TANH
#endif
#undef HIPIFY_BINARY
#undef HIPIFY_ARITHMETIC
}  // extern "C++"
#endif
#endif
