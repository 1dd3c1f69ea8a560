// Arithmetic, comparisons and functions of half, bfloat16 and their pairs. Transcendental functions may be off by 1
// ulp.
#include "narrow.h"

#define OF(arguments, pairs, one, two, ...)  \
    SWEEP(T, T, one arguments, __VA_ARGS__); \
    SWEEP(T, T, LANE(two pairs), __VA_ARGS__)
#define UNARY(...) OF((a), (A), __VA_ARGS__)
#define BINARY(...) OF((a, b), (A, B), __VA_ARGS__)
#define TERNARY(...) OF((a, b, c), (A, B, C), __VA_ARGS__)

Want clamped(Exact x) { return either_zero(x > 0 ? fminl(x, 1) : 0); }
// A sum that is inexact even here is made odd, so that rounding it again is harmless.
Exact fused(Exact a, Exact b, Exact c) {
    Exact product = a * b, sum = product + c;
    Exact lost = fabsl(product) > fabsl(c) ? c - (sum - product) : product - (sum - c);
    return isfinite(sum) && lost != 0 && as<Word>(sum) % 2 == 0 ? nextafterl(sum, lost * INFINITY) : sum;
}
// (a + bi)(c + di) + (b + ai), in two fused steps.
template <class T>
Exact complex_fused(Exact a, Exact b, Exact c, Exact d, bool imaginary) {
    Exact first = Number<T>::format.rounded(imaginary ? fused(a, d, a) : fused(a, c, b), rn);
    return imaginary ? fused(b, c, first) : fused(-b, d, first);
}

template <class T>
void arithmetic() {
    BINARY(__hadd, __hadd2, a + b);
    BINARY(__hadd_rn, __hadd2_rn, a + b);
    BINARY(__hadd_sat, __hadd2_sat, clamped(a + b));
    BINARY(__hsub, __hsub2, a - b);
    BINARY(__hsub_rn, __hsub2_rn, a - b);
    BINARY(__hsub_sat, __hsub2_sat, clamped(a - b));
    BINARY(__hmul, __hmul2, a * b);
    BINARY(__hmul_rn, __hmul2_rn, a * b);
    BINARY(__hmul_sat, __hmul2_sat, clamped(a * b));
    BINARY(__hdiv, __h2div, a / b);
    TERNARY(__hfma, __hfma2, fused(a, b, c));
    TERNARY(__hfma_sat, __hfma2_sat, clamped(fused(a, b, c)));
    TERNARY(__hfma_relu, __hfma2_relu, either_zero(fused(a, b, c) < 0 ? 0 : fused(a, b, c)));
    SWEEP(T, T, LANE(__hcmadd(pair(a, b), pair(c, d), pair(b, a))), complex_fused<T>(a, b, c, d, n & 1));
    UNARY(__hneg, __hneg2, -a);
    UNARY(__habs, __habs2, fabsl(a));
    BINARY(__hmax, __hmax2, either_zero(fmaxl(a, b)));
    BINARY(__hmin, __hmin2, either_zero(fminl(a, b)));
    BINARY(__hmax_nan, __hmax2_nan, either_zero(isunordered(a, b) ? NAN : fmaxl(a, b)));
    BINARY(__hmin_nan, __hmin2_nan, either_zero(isunordered(a, b) ? NAN : fminl(a, b)));
    SWEEP(T, float, __low2float(pair(a, b)), a);
    SWEEP(T, float, __high2float(pair(a, b)), b);
    SWEEP(T, T, LANE(__lowhigh2highlow(pair(a, b))), n & 1 ? a : b);
}

template <class T>
void functions() {
    UNARY(hceil, h2ceil, ceill(a));
    UNARY(hfloor, h2floor, floorl(a));
    UNARY(htrunc, h2trunc, truncl(a));
    UNARY(hrint, h2rint, rintl(a));
    UNARY(hsqrt, h2sqrt, sqrtl(a));
    UNARY(hrcp, h2rcp, 1 / a);
    UNARY(hrsqrt, h2rsqrt, Want(1 / sqrtl(a), 1));
    UNARY(hsin, h2sin, Want(sinl(a), 1));
    UNARY(hcos, h2cos, Want(cosl(a), 1));
    UNARY(hexp, h2exp, Want(expl(a), 1));
    UNARY(hexp2, h2exp2, Want(exp2l(a), 1));
    UNARY(hexp10, h2exp10, Want(exp10l(a), 1));
    UNARY(hlog, h2log, Want(logl(a), 1));
    UNARY(hlog2, h2log2, Want(log2l(a), 1));
    UNARY(hlog10, h2log10, Want(log10l(a), 1));
    UNARY(htanh, h2tanh, Want(tanhl(a), 1));
    UNARY(htanh_approx, h2tanh_approx, Want(tanhl(a), 1));
}

#define HOLDS(test, ...) [](Exact x, Exact y) { return test; }(__VA_ARGS__)
#define COMPARISON(test, one, two, both, mask)                          \
    SWEEP(T, bool, one(a, b), HOLDS(test, a, b));                       \
    SWEEP(T, T, LANE(two(A, B)), HOLDS(test, a, b));                    \
    SWEEP(T, bool, both(A, B), HOLDS(test, a, b) && HOLDS(test, d, c)); \
    SWEEP(T, unsigned, mask(A, B) >> 16 * (n & 1) & 0xffff, HOLDS(test, a, b) * 0xffff)

template <class T>
void comparisons() {
    COMPARISON(x == y, __heq, __heq2, __hbeq2, __heq2_mask);
    COMPARISON(x < y || x > y, __hne, __hne2, __hbne2, __hne2_mask);
    COMPARISON(x < y, __hlt, __hlt2, __hblt2, __hlt2_mask);
    COMPARISON(x <= y, __hle, __hle2, __hble2, __hle2_mask);
    COMPARISON(x > y, __hgt, __hgt2, __hbgt2, __hgt2_mask);
    COMPARISON(x >= y, __hge, __hge2, __hbge2, __hge2_mask);
    COMPARISON(!(x < y || x > y), __hequ, __hequ2, __hbequ2, __hequ2_mask);
    COMPARISON(x != y, __hneu, __hneu2, __hbneu2, __hneu2_mask);
    COMPARISON(!(x >= y), __hltu, __hltu2, __hbltu2, __hltu2_mask);
    COMPARISON(!(x > y), __hleu, __hleu2, __hbleu2, __hleu2_mask);
    COMPARISON(!(x <= y), __hgtu, __hgtu2, __hbgtu2, __hgtu2_mask);
    COMPARISON(!(x < y), __hgeu, __hgeu2, __hbgeu2, __hgeu2_mask);
    SWEEP(T, bool, __hisnan(a), a != a);
    SWEEP(T, T, LANE(__hisnan2(A)), a != a);
    SWEEP(T, int, __hisinf(a), isinf(a) ? copysignl(1, a) : 0);
}

#define OPERATOR(symbol)                 \
    SWEEP(T, T, a symbol b, a symbol b); \
    SWEEP(T, T, LANE(A symbol B), a symbol b)
#define RELATION(symbol)                    \
    SWEEP(T, bool, a symbol b, a symbol b); \
    SWEEP(T, bool, A symbol B, a symbol b&& d symbol c)

template <class T>
void operators() {
    OPERATOR(+);
    OPERATOR(-);
    OPERATOR(*);
    OPERATOR(/);
    UNARY(-, -, -a);
    SWEEP(T, T, ++a, a + 1);
    SWEEP(T, T, --a, a - 1);
    RELATION(==);
    RELATION(!=);
    RELATION(<);
    RELATION(<=);
    RELATION(>);
    RELATION(>=);
}

template <class T>
void format() {
    arithmetic<T>(), functions<T>(), comparisons<T>(), operators<T>();
}
void everything() { format<__half>(), format<__nv_bfloat16>(); }
