// The maths library in float and double, within the errors that the CUDA C++ Programming Guide lists.
// More is allowed only where docs/maths.md says so: erfinvf, expm1, __expf, and the zeros of log1p and j1.
#include <limits.h>

#include "references.h"

using namespace exact;

#define FLOAT(call, ...) SWEEP(float, float, call, __VA_ARGS__)
#define DOUBLE(call, ...) SWEEP(double, double, call, __VA_ARGS__)
#define BOTH(single, single_ulps, wide, wide_ulps, arguments, ...) \
    FLOAT(single arguments, Want(__VA_ARGS__, single_ulps));       \
    DOUBLE(wide arguments, Want(__VA_ARGS__, wide_ulps))
// The reference may name the type, as F.
#define EACH_TYPE(Result, single, wide, ...)   \
    {                                          \
        typedef float F;                       \
        SWEEP(F, Result, single, __VA_ARGS__); \
    }                                          \
    {                                          \
        typedef double F;                      \
        SWEEP(F, Result, wide, __VA_ARGS__);   \
    }

// The result of a function that stores another, and that other.
#define RETURNED(Stored, call) \
    [&] {                      \
        Stored p[2];           \
        return call;           \
    }()
#define STORED(Stored, index, call) \
    [&] {                           \
        Stored p[2];                \
        call;                       \
        return p[index];            \
    }()
#define OF_ARRAY(function)                 \
    ([&] {                                 \
        F all[] = {a, b, c, d};            \
        return function(1 + (n & 3), all); \
    }())

void powers() {
    BOTH(sqrtf, 0, sqrt, 0, (a), sqrt(double(a)));
    BOTH(rsqrtf, 2, rsqrt, 1, (a), 1 / sqrtl(a));
    BOTH(cbrtf, 1, cbrt, 1, (a), cbrtl(a));
    BOTH(rcbrtf, 1, rcbrt, 1, (a), 1 / cbrtl(a));
    BOTH(expf, 2, exp, 1, (a), expl(a));
    BOTH(exp2f, 2, exp2, 1, (a), exp2l(a));
    BOTH(exp10f, 2, exp10, 1, (a), exp10l(a));
    EACH_TYPE(F, expm1f(a), expm1(a), either_zero(Want(expm1l(a), sizeof(F) == 4 ? 1 : 2)))
    BOTH(logf, 1, log, 1, (a), logl(a));
    BOTH(log2f, 1, log2, 1, (a), log2l(a));
    BOTH(log10f, 2, log10, 1, (a), log10l(a));
    FLOAT(log1pf(a), Want(log1pl(a), 1));
    DOUBLE(log1p(a), either_zero(Want(log1pl(a), 1)));
    BOTH(powf, 4, pow, 2, (a, b), isinf(a) ? pow(double(a), double(b)) : powl(a, b));
    FLOAT(float(pow(a, n % 40)), Want(powl(a, n % 40), 4));
    DOUBLE(pow(a, n % 40), Want(powl(a, n % 40), 2));
}

// CUDA gives no bound for an array's length, only that nothing overflows or underflows on the way.
Exact length_of(Exact a, Exact b, Exact c, Exact d, int n) {
    return length(a, (n & 3) > 0 ? b : 0, (n & 3) > 1 ? c : 0, (n & 3) > 2 ? d : 0);
}
void lengths() {
    BOTH(hypotf, 3, hypot, 2, (a, b), length(a, b));
    BOTH(rhypotf, 2, rhypot, 1, (a, b), 1 / length(a, b));
    BOTH(norm3df, 3, norm3d, 2, (a, b, c), length(a, b, c));
    BOTH(rnorm3df, 2, rnorm3d, 1, (a, b, c), 1 / length(a, b, c));
    BOTH(norm4df, 3, norm4d, 2, (a, b, c, d), length(a, b, c, d));
    BOTH(rnorm4df, 2, rnorm4d, 1, (a, b, c, d), 1 / length(a, b, c, d));
    EACH_TYPE(F, OF_ARRAY(normf), OF_ARRAY(norm), Want(length_of(a, b, c, d, n), 4))
    EACH_TYPE(F, OF_ARRAY(rnormf), OF_ARRAY(rnorm), Want(1 / length_of(a, b, c, d, n), 4))
}

// CUDA states the sign of a zero only for an argument of zero.
template <class F>
Want of_turns(Exact x, Exact value) {
    Want want(value, sizeof(F) == 4 ? 1 : 2);
    return x == 0 ? want : either_zero(want);
}
void angles() {
    BOTH(sinf, 2, sin, 2, (a), sinl(a));
    BOTH(cosf, 2, cos, 2, (a), cosl(a));
    BOTH(tanf, 4, tan, 2, (a), tanl(a));
    EACH_TYPE(F, sinpif(a), sinpi(a), of_turns<F>(a, sin_pi(a)))
    EACH_TYPE(F, cospif(a), cospi(a), of_turns<F>(a, cos_pi(a)))
    EACH_TYPE(F, STORED(F, n & 1, sincosf(a, p, p + 1)), STORED(F, n & 1, sincos(a, p, p + 1)),
              Want(n & 1 ? cosl(a) : sinl(a), 2))
    EACH_TYPE(F, STORED(F, n & 1, sincospif(a, p, p + 1)), STORED(F, n & 1, sincospi(a, p, p + 1)),
              of_turns<F>(a, n & 1 ? cos_pi(a) : sin_pi(a)))
    BOTH(asinf, 2, asin, 2, (a), asinl(a));
    BOTH(acosf, 2, acos, 2, (a), acosl(a));
    BOTH(atanf, 2, atan, 2, (a), atanl(a));
    BOTH(atan2f, 3, atan2, 2, (a, b), atan2l(a, b));
    BOTH(sinhf, 3, sinh, 2, (a), sinhl(a));
    BOTH(coshf, 2, cosh, 1, (a), coshl(a));
    BOTH(tanhf, 2, tanh, 1, (a), tanhl(a));
    BOTH(asinhf, 3, asinh, 3, (a), asinhl(a));
    BOTH(acoshf, 4, acosh, 3, (a), acoshl(a));
    BOTH(atanhf, 3, atanh, 2, (a), atanhl(a));
}

void statistics() {
    BOTH(erff, 2, erf, 2, (a), erfl(a));
    BOTH(erfcf, 4, erfc, 5, (a), erfcl(a));
    BOTH(erfinvf, 3, erfinv, 5, (a), inverse_erf(a));
    BOTH(erfcinvf, 4, erfcinv, 6, (a), inverse_erfc(a));
    BOTH(erfcxf, 4, erfcx, 4, (a), scaled_erfc(a));
    BOTH(normcdff, 5, normcdf, 5, (a), normal(a));
    EACH_TYPE(F, normcdfinvf(a), normcdfinv(a),
              either_zero(Want(-sqrtl(2) * inverse_erfc(2 * a), sizeof(F) == 4 ? 5 : 8)))
    BOTH(tgammaf, 5, tgamma, 10, (a), tgammal(a));
    FLOAT(std::tgamma(a), Want(tgammal(a), 5));
    FLOAT(lgammaf(a), a > -10.001 && a < -2.264 ? anything : either_zero(Want(lgammal(a), 6)));
    DOUBLE(lgamma(a), a > -23.0001 && a < -2.2637 ? anything : either_zero(Want(lgammal(a), 4)));
}

template <class F>
const Exact wave_error = sizeof(F) == 4 ? 2.2e-6L : 5e-12L;
template <class F>
Want bessel(Exact x, Exact value) {
    return fabsl(x) < 8 ? Want(value, sizeof(F) == 4 ? 9 : 7) : either_zero(Want(value, 0, wave_error<F>));
}
// CUDA's bound for ynf serves all four. Beyond the order they oscillate, so the bound is absolute.
template <class F>
Want of_order(int order, Exact x, Exact value) {
    if (order < 0) return NAN;
    Exact ulps = order < 2 ? 9 : ceill(2 + 2.5L * order);
    return either_zero(Want(value, ulps, fabsl(x) < order ? 0 : wave_error<F>));
}
#define ORDER ((n & 255) % 130 - 1)

void bessels() {
    EACH_TYPE(F, j0f(a), j0(a), bessel<F>(a, j0l(a)))
    EACH_TYPE(F, j1f(a), j1(a), either_zero(bessel<F>(a, j1l(a))))
    EACH_TYPE(F, y0f(a), y0(a), bessel<F>(a, y0l(a)))
    EACH_TYPE(F, y1f(a), y1(a), bessel<F>(a, y1l(a)))
    EACH_TYPE(F, jnf(ORDER, a), jn(ORDER, a), of_order<F>(ORDER, a, jnl(ORDER, a)))
    EACH_TYPE(F, ynf(ORDER, a), yn(ORDER, a), of_order<F>(ORDER, a, ynl(ORDER, a)))
    BOTH(cyl_bessel_i0f, 6, cyl_bessel_i0, 6, (a), modified_bessel(0, a));
    BOTH(cyl_bessel_i1f, 6, cyl_bessel_i1, 6, (a), modified_bessel(1, a));
}

Want in_range(Exact whole) { return fabsl(whole) < 0x1p63L ? Want(whole) : anything; }
int exponent_of(Exact x) { return x == 0 || isnan(x) ? INT_MIN : isinf(x) ? INT_MAX : ilogbl(x); }
Want quotient_bits(Exact a, Exact b) {
    int quotient;
    return isnan(remquol(a, b, &quotient)) ? anything : Want(quotient % 8);
}

void parts() {
    BOTH(truncf, 0, trunc, 0, (a), truncl(a));
    BOTH(roundf, 0, round, 0, (a), roundl(a));
    BOTH(rintf, 0, rint, 0, (a), rintl(a));
    BOTH(nearbyintf, 0, nearbyint, 0, (a), rintl(a));
    BOTH(ceilf, 0, ceil, 0, (a), ceill(a));
    BOTH(floorf, 0, floor, 0, (a), floorl(a));
    EACH_TYPE(long, lrintf(a), lrint(a), in_range(rintl(a)))
    EACH_TYPE(long, llrintf(a), llrint(a), in_range(rintl(a)))
    EACH_TYPE(long, lroundf(a), lround(a), in_range(roundl(a)))
    EACH_TYPE(long, llroundf(a), llround(a), in_range(roundl(a)))
    BOTH(fmodf, 0, fmod, 0, (a, b), fmodl(a, b));
    BOTH(remainderf, 0, remainder, 0, (a, b), remainderl(a, b));
    EACH_TYPE(F, RETURNED(int, remquof(a, b, p)), RETURNED(int, remquo(a, b, p)), remainderl(a, b))
    EACH_TYPE(int, STORED(int, 0, remquof(a, b, p)) % 8, STORED(int, 0, remquo(a, b, p)) % 8, quotient_bits(a, b))
    EACH_TYPE(F, RETURNED(F, modff(a, p)), RETURNED(F, modf(a, p)), modfl(a, &b))
    EACH_TYPE(F, STORED(F, 0, modff(a, p)), STORED(F, 0, modf(a, p)), truncl(a))
    EACH_TYPE(F, RETURNED(int, frexpf(a, p)), RETURNED(int, frexp(a, p)), frexpl(a, &n))
    EACH_TYPE(int, STORED(int, 0, frexpf(a, p)), STORED(int, 0, frexp(a, p)),
              isfinite(a) ? Want(a == 0 ? 0 : ilogbl(a) + 1) : anything)
    BOTH(ldexpf, 0, ldexp, 0, (a, n), ldexpl(a, n));
    BOTH(scalbnf, 0, scalbn, 0, (a, n), ldexpl(a, n));
    BOTH(scalblnf, 0, scalbln, 0, (a, n * 5l), scalblnl(a, n * 5l));
    EACH_TYPE(int, std::ilogb(a), std::ilogb(a), exponent_of(a))
    BOTH(logbf, 0, logb, 0, (a), logbl(a));
    EACH_TYPE(int, ilogbf(a), ilogb(a), exponent_of(a))
}

void plain() {
    BOTH(fabsf, 0, fabs, 0, (a), fabsl(a));
    BOTH(abs, 0, abs, 0, (a), fabsl(a));
    BOTH(copysignf, 0, copysign, 0, (a, b), isnan(b) ? copysignl(a, signbit(b) ? -1 : 1) : copysignl(a, b));
    BOTH(nanf, 0, nan, 0, (""), NAN);
    EACH_TYPE(F, fdimf(a, b), fdim(a, b), a <= b ? 0 : F(a) - F(b))
    EACH_TYPE(F, fmaf(a, b, c), fma(a, b, c), std::fma(F(a), F(b), F(c)))
    EACH_TYPE(F, nextafterf(a, b), nextafter(a, b), std::nextafter(F(a), F(b)))
    EACH_TYPE(F, fmaxf(a, b), fmax(a, b), either_zero(fmaxl(a, b)))
    EACH_TYPE(F, fminf(a, b), fmin(a, b), either_zero(fminl(a, b)))
    EACH_TYPE(F, max(a, b), max(a, b), either_zero(fmaxl(a, b)))
    EACH_TYPE(F, min(a, b), min(a, b), either_zero(fminl(a, b)))
    EACH_TYPE(bool, isnan(a), isnan(a), a != a)
    EACH_TYPE(bool, isinf(a), isinf(a), fabsl(a) == INFINITY)
    EACH_TYPE(bool, isfinite(a), isfinite(a), fabsl(a) < INFINITY)
    EACH_TYPE(bool, signbit(a), signbit(a), copysignl(1, a) < 0)
    FLOAT(fdividef(a, b), a / b);
    DOUBLE(__fma_rn(a, b, c), fma(double(a), double(b), double(c)));
}

Want logarithm(Exact x, Exact value, Exact ulps, Exact near_one) {
    return Want(value, ulps, x >= 0.5 && x <= 2 ? exp2l(near_one) : 0);
}
Want wave(Exact x, Exact value, Exact exponent) {
    return fabsl(x) <= pi || !isfinite(x) ? Want(value, 0, exp2l(exponent)) : anything;
}
// CUDA defines these by the intrinsics that they are made of, so their bounds follow from those.
Want fast_tangent(Exact x) { return fabsl(x) < 1.5 ? Want(tanl(x), 2, exp2l(-20) / (cosl(x) * cosl(x))) : anything; }
Want fast_power(Exact x, Exact y) {
    return x > 0 && isfinite(x * y) ? Want(powl(x, y), 2 + fabsl(y) * (4 + 4 * fabsl(log2l(x)))) : anything;
}

void approximations() {
    FLOAT(__expf(a), Want(expl(a), 2 + floorl(fminl(fabsl(1.173L * a), 200)), expl(a) < 0x1p-126 ? 0x1p-126 : 0));
    FLOAT(__exp10f(a), Want(exp10l(a), 2 + floorl(fminl(fabsl(2.97L * a), 200))));
    FLOAT(__logf(a), logarithm(a, logl(a), 3, -21.41));
    FLOAT(__log2f(a), logarithm(a, log2l(a), 2, -22));
    FLOAT(__log10f(a), logarithm(a, log10l(a), 3, -24));
    FLOAT(__sinf(a), wave(a, sinl(a), -21.41));
    FLOAT(__cosf(a), wave(a, cosl(a), -21.19));
    FLOAT(STORED(float, n & 1, __sincosf(a, p, p + 1)), n & 1 ? wave(a, cosl(a), -21.19) : wave(a, sinl(a), -21.41));
    FLOAT(__tanf(a), fast_tangent(a));
    FLOAT(__powf(a, b), fast_power(a, b));
    FLOAT(__tanhf(a), Want(tanhl(a), 0, fabsl(tanhl(a)) / 2048));
    FLOAT(__fdividef(a, b), fabsl(b) >= 0x1p-126 && fabsl(b) <= 0x1p126 ? Want(a / b, 2) : anything);
    FLOAT(__frsqrt_rn(a), 1 / sqrtl(a));
    FLOAT(__saturatef(a), a > 0 ? fminl(a, 1) : 0);
}

void everything() { powers(), lengths(), angles(), statistics(), bessels(), parts(), plain(), approximations(); }
