// Arithmetic with a stated rounding. HIP has only the forms that round to nearest, and lets the compiler fuse those.
// The others start from the nearest result, find on which side the exact one lies, and step there if they must.
#ifndef HIPIFY_ROUNDING_H
#define HIPIFY_ROUNDING_H
#include "narrow_float.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {

template <class F> struct ieee;
#define HIPIFY_IEEE(F, Word, digit_count, suffix)                                                                  \
    template <> struct ieee<F> {                                                                                   \
        typedef Word bits;                                                                                         \
        static constexpr int digits = digit_count;                                                                 \
        static HIPIFY_DEVICE_FN F fma(F a, F b, F c) { return opaque(__builtin_fma##suffix(opaque(a), opaque(b), opaque(c))); } \
        static HIPIFY_DEVICE_FN F scale(F x, int exponent) { return __builtin_ldexp##suffix(x, exponent); }        \
        static HIPIFY_DEVICE_FN F split(F x, int& exponent) { return __builtin_frexp##suffix(x, &exponent); }      \
    };
HIPIFY_IEEE(float, int, 24, f)
HIPIFY_IEEE(double, long long, 53, )
#undef HIPIFY_IEEE

template <class F> HIPIFY_DEVICE_FN bool finite(F x) { return __builtin_isfinite(x); }

HIPIFY_DEVICE_FN double nearest_quotient(double a, double b) { return opaque(opaque(a) / opaque(b)); }
HIPIFY_DEVICE_FN double nearest_root(double x) { return opaque(__builtin_sqrt(opaque(x))); }
// Fast math makes these approximate in single precision, which a double's spare digits make up for.
#if defined(__FAST_MATH__) || defined(__CLANG_GPU_APPROX_TRANSCENDENTALS__)
HIPIFY_DEVICE_FN float nearest_quotient(float a, float b) { return float(nearest_quotient(double(a), double(b))); }
HIPIFY_DEVICE_FN float nearest_root(float x) { return float(nearest_root(double(x))); }
#else
HIPIFY_DEVICE_FN float nearest_quotient(float a, float b) { return opaque(opaque(a) / opaque(b)); }
HIPIFY_DEVICE_FN float nearest_root(float x) { return opaque(__builtin_sqrtf(opaque(x))); }
#endif

// `excess` has the sign of the exact result less `nearest`.
template <class F> HIPIFY_DEVICE_FN F step(F nearest, F excess, rounding mode) {
    typedef typename ieee<F>::bits Bits;
    Bits bits = bits_as<Bits>(nearest);
    if (excess == 0) return nearest;
    bool exact_is_farther = (excess < 0) == (bits < 0);
    return bits_as<F>(Bits(bits + exact_is_farther - !rounds_outward(mode, bits < 0)));
}

template <class F> HIPIFY_DEVICE_FN F rounded_add(F a, F b, rounding mode) {
    F sum = unfused_add(a, b);
    if (mode == rn || !finite(a) || !finite(b)) return sum;
    // Rounding down, terms that cancel give -0.
    if (sum == 0 && mode == rd) return -opaque(unfused_sub(-a, b));
    return step(sum, finite(sum) ? sum_error(a, b, sum) : -sum, mode);
}
template <class F> HIPIFY_DEVICE_FN F rounded_sub(F a, F b, rounding mode) {
    return mode == rn ? unfused_sub(a, b) : rounded_add(a, -b, mode);
}

// From here on, operands are scaled to near 1, where a residual can neither overflow nor underflow.
template <class F> HIPIFY_DEVICE_FN F rounded_mul(F a, F b, rounding mode) {
    F product = unfused_mul(a, b);
    if (mode == rn || !finite(a) || !finite(b)) return product;
    int ea, eb;
    a = ieee<F>::split(a, ea), b = ieee<F>::split(b, eb);
    return step(product, ieee<F>::fma(a, b, -ieee<F>::scale(product, -ea - eb)), mode);
}
template <class F> HIPIFY_DEVICE_FN F rounded_div(F a, F b, rounding mode) {
    F quotient = nearest_quotient(a, b);
    if (mode == rn || !finite(a) || !finite(b) || b == 0) return quotient;
    int ea, eb;
    a = ieee<F>::split(a, ea), b = ieee<F>::split(b, eb);
    F remainder = ieee<F>::fma(-ieee<F>::scale(quotient, eb - ea), b, a);
    return step(quotient, b < 0 ? -remainder : remainder, mode);
}
template <class F> HIPIFY_DEVICE_FN F rounded_sqrt(F x, rounding mode) {
    F root = nearest_root(x);
    if (mode == rn || !finite(root)) return root;
    int exponent;
    F fraction = ieee<F>::split(root, exponent);
    return step(root, ieee<F>::fma(-fraction, fraction, ieee<F>::scale(x, -2 * exponent)), mode);
}

// A number with the sign of the exact sum. The terms become parts that do not overlap, and the largest decides.
template <class F, int count> HIPIFY_DEVICE_FN F sign_of_sum(F (&terms)[count]) {
    for (int next = 1; next < count; next++) {
        for (int i = 0; i < next; i++) {
            F sum = unfused_add(terms[next], terms[i]);
            terms[i] = sum_error(terms[next], terms[i], sum);
            terms[next] = sum;
        }
    }
    F largest = 0;
    for (F term : terms) largest = term != 0 ? term : largest;
    return largest;
}
template <class F> HIPIFY_DEVICE_FN F rounded_fma(F a, F b, F c, rounding mode) {
    F result = ieee<F>::fma(a, b, c);
    if (mode == rn || !finite(a) || !finite(b) || !finite(c)) return result;
    if (a == 0 || b == 0) return rounded_add(unfused_mul(a, b), c, mode);
    if (!finite(result)) return step(result, -result, mode);
    int ea, eb, ec;
    a = ieee<F>::split(a, ea), b = ieee<F>::split(b, eb), c = ieee<F>::split(c, ec);
    F product = unfused_mul(a, b);
    // Where one term is far below the other, only its sign matters.
    const int far = 3 * ieee<F>::digits;
    int gap = ec - ea - eb;
    if (c != 0 && gap > far) return step(result, product, mode);
    F terms[] = {ieee<F>::fma(a, b, -product), product, ieee<F>::scale(c, gap < -far ? -far : gap),
                 -ieee<F>::scale(result, -ea - eb)};
    F excess = sign_of_sum(terms);
    return result == 0 && excess == 0 && mode == rd ? -opaque(result) : step(result, excess, mode);
}

}  // namespace builtin
}  // namespace hipify

#define HIPIFY_OF_TWO(name, F, operation, mode)                    \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN F name##_##mode(F a, F b) {   \
        return hipify::builtin::rounded_##operation(a, b, hipify::builtin::mode); \
    }
#define HIPIFY_FMA(name, F, mode)                                       \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN F name##_##mode(F a, F b, F c) {   \
        return hipify::builtin::rounded_fma(a, b, c, hipify::builtin::mode); \
    }
#define HIPIFY_ARITHMETIC(letter, F, mode)                                                                        \
    HIPIFY_OF_TWO(hipify_##letter##add, F, add, mode)                                                             \
    HIPIFY_OF_TWO(hipify_##letter##sub, F, sub, mode)                                                             \
    HIPIFY_OF_TWO(hipify_##letter##mul, F, mul, mode)                                                             \
    HIPIFY_OF_TWO(hipify_##letter##div, F, div, mode)                                                             \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN F hipify_##letter##rcp_##mode(F x) {                                         \
        return hipify::builtin::rounded_div(F(1), x, hipify::builtin::mode);                                      \
    }                                                                                                             \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN F hipify_##letter##sqrt_##mode(F x) {                                        \
        return hipify::builtin::rounded_sqrt(x, hipify::builtin::mode);                                           \
    }
#define HIPIFY_PAIRS(name, mode)                                                                                  \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN float2 name##2_##mode(float2 a, float2 b) {                                  \
        return make_float2(name##_##mode(a.x, b.x), name##_##mode(a.y, b.y));                                     \
    }
// HIP's conversions leave what is out of range undefined.
#define HIPIFY_TO_INTEGER(name, F, I, mode) \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN I name##_##mode(F x) { return hipify::builtin::round_to<I>(x, hipify::builtin::mode); }
#define HIPIFY_ROUNDED(mode)                                                                                      \
    HIPIFY_ARITHMETIC(f, float, mode)                                                                             \
    HIPIFY_ARITHMETIC(d, double, mode)                                                                            \
    HIPIFY_FMA(hipify_fmaf, float, mode)                                                                          \
    HIPIFY_FMA(hipify_fmaf_ieee, float, mode)                                                                     \
    HIPIFY_FMA(hipify_fma, double, mode)                                                                          \
    HIPIFY_PAIRS(hipify_fadd, mode)                                                                               \
    HIPIFY_PAIRS(hipify_fmul, mode)                                                                               \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN float2 hipify_ffma2_##mode(float2 a, float2 b, float2 c) {                   \
        return make_float2(hipify_fmaf_##mode(a.x, b.x, c.x), hipify_fmaf_##mode(a.y, b.y, c.y));                 \
    }                                                                                                             \
    HIPIFY_TO_INTEGER(hipify_float2ll, float, long long, mode)                                                    \
    HIPIFY_TO_INTEGER(hipify_float2ull, float, unsigned long long, mode)                                          \
    HIPIFY_TO_INTEGER(hipify_double2int, double, int, mode)                                                       \
    HIPIFY_TO_INTEGER(hipify_double2uint, double, unsigned, mode)                                                 \
    HIPIFY_TO_INTEGER(hipify_double2ll, double, long long, mode)                                                  \
    HIPIFY_TO_INTEGER(hipify_double2ull, double, unsigned long long, mode)

HIPIFY_ROUNDED(rn)
HIPIFY_ROUNDED(rz)
HIPIFY_ROUNDED(ru)
HIPIFY_ROUNDED(rd)

// HIP's is the GPU's approximation.
HIPIFY_YIELDING HIPIFY_DEVICE_FN float hipify_frsqrt_rn(float x) {
    return float(hipify::builtin::nearest_quotient(1.0, hipify::builtin::nearest_root(double(x))));
}

#undef HIPIFY_OF_TWO
#undef HIPIFY_FMA
#undef HIPIFY_ARITHMETIC
#undef HIPIFY_PAIRS
#undef HIPIFY_TO_INTEGER
#undef HIPIFY_ROUNDED
}  // extern "C++"
#endif
#endif
