// Functions of the maths library that HIP gets wrong in part of their domain. They keep their names, which are also
// common names of variables, and the enable_if makes device code pick them over HIP's. The host keeps the C library's.
#ifndef HIPIFY_MATH_LIBRARY_H
#define HIPIFY_MATH_LIBRARY_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {

// Steps up from the orders 0 and 1. That is stable for Y, and for J as far as the order x.
__device__ inline double bessel_upwards(int order, double x, double previous, double current) {
    if (order == 0) return previous;
    for (int k = 1; k < order && __builtin_isfinite(current); k++) {
        double next = 2.0 * k / x * current - previous;
        previous = current, current = next;
    }
    return current;
}

__device__ inline double bessel_j(int order, double signed_x) {
    double x = __builtin_fabs(signed_x);
    if (order < 0 || __builtin_isnan(x)) return __builtin_nan("");
    int stable = x < order ? int(x) : order;
    // So far above x, the result underflows.
    double result = order > 2 * x + 2000 ? 0 : bessel_upwards(stable, x, __ocml_j0_f64(x), __ocml_j1_f64(x));
    if (stable < order && result != 0) {
        // The ratios of neighbouring orders are stable downwards, and forget a start that is this far above.
        double ratio = 0;
        for (double k = order + 10 * __builtin_ceil(1 + __ocml_cbrt_f64(x)); k > stable; k--) {
            ratio = x / (2 * k - x * ratio);
            if (k <= order) result *= ratio;
        }
    }
    return order % 2 && __builtin_signbit(signed_x) ? -result : result;
}

__device__ inline double bessel_y(int order, double x) {
    return order < 0 ? __builtin_nan("") : bessel_upwards(order, x, __ocml_y0_f64(x), __ocml_y1_f64(x));
}

// Scaled by a power of two, so that no square overflows or underflows. An infinity wins over a NaN.
template <bool inverse, class F>
__device__ inline F length(int count, const F* parts) {
    F largest = 0, sum = 0;
    for (int i = 0; i < count; i++) largest = ::fmax(largest, ::fabs(parts[i]));
    if (__builtin_isinf(largest)) return inverse ? 0 : largest;
    int exponent;
    ::frexp(largest, &exponent);
    for (int i = 0; i < count; i++) {
        F scaled = ::ldexp(parts[i], -exponent);
        sum += scaled * scaled;
    }
    return inverse ? ::ldexp(1 / ::sqrt(sum), -exponent) : ::ldexp(::sqrt(sum), exponent);
}

// The asymptotic series, where HIP's loses digits.
__device__ inline double scaled_erfc(double x) {
    if (!(x > 20)) return __ocml_erfcx_f64(x);
    double step = 0.5 / x / x, sum = 1;
    for (int k = 17; k > 0; k -= 2) sum = 1 - k * step * sum;
    return 0.56418958354775628695 * sum / x;
}

HIPIFY_DEVICE_FN int limited_exponent(long n) { return int(n < -4096 ? -4096 : n > 4096 ? 4096 : n); }

}  // namespace builtin
}  // namespace hipify

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
// The brackets keep out a macro of the same name.
#define HIPIFY_PREFERRED(Result, name, parameters, ...) \
    HIPIFY_DEVICE_FN Result(name)                       \
    parameters __attribute__((enable_if(true, ""))) { return __VA_ARGS__; }

// HIP's jn steps upwards for any order, and its yn goes on past an infinity.
HIPIFY_PREFERRED(double, jn, (int n, double x), hipify::builtin::bessel_j(n, x))
HIPIFY_PREFERRED(float, jnf, (int n, float x), float(hipify::builtin::bessel_j(n, double(x))))
HIPIFY_PREFERRED(double, yn, (int n, double x), hipify::builtin::bessel_y(n, x))
HIPIFY_PREFERRED(float, ynf, (int n, float x), float(hipify::builtin::bessel_y(n, double(x))))
// HIP's is wrong for negative numbers.
HIPIFY_PREFERRED(double, cyl_bessel_i1, (double x), __builtin_copysign(__ocml_i1_f64(__builtin_fabs(x)), x))

HIPIFY_PREFERRED(double, norm, (int count, const double* parts), hipify::builtin::length<false>(count, parts))
HIPIFY_PREFERRED(float, normf, (int count, const float* parts), hipify::builtin::length<false>(count, parts))
HIPIFY_PREFERRED(double, rnorm, (int count, const double* parts), hipify::builtin::length<true>(count, parts))
HIPIFY_PREFERRED(float, rnormf, (int count, const float* parts), hipify::builtin::length<true>(count, parts))

// HIP's are less accurate than CUDA's.
HIPIFY_PREFERRED(double, erfcx, (double x), hipify::builtin::scaled_erfc(x))
HIPIFY_PREFERRED(float, tgammaf, (float x), float(__ocml_tgamma_f64(double(x))))
HIPIFY_PREFERRED(float, tgamma, (float x), (tgammaf)(x))

// HIP gives the largest int for a NaN.
HIPIFY_PREFERRED(int, ilogb, (double x), __builtin_isnan(x) ? -__INT_MAX__ - 1 : __ocml_ilogb_f64(x))
HIPIFY_PREFERRED(int, ilogbf, (float x), __builtin_isnan(x) ? -__INT_MAX__ - 1 : __ocml_ilogb_f32(x))
HIPIFY_PREFERRED(int, ilogb, (float x), (ilogbf)(x))

// ROCm 6 drops the top half of a very negative exponent.
HIPIFY_PREFERRED(double, scalbln, (double x, long n), __builtin_ldexp(x, hipify::builtin::limited_exponent(n)))
HIPIFY_PREFERRED(float, scalblnf, (float x, long n), __builtin_ldexpf(x, hipify::builtin::limited_exponent(n)))
HIPIFY_PREFERRED(float, scalbln, (float x, long n), (scalblnf)(x, n))

#undef HIPIFY_PREFERRED
#pragma clang diagnostic pop

// HIP's are there in the same way.
namespace std {
using ::ilogb;
using ::ilogbf;
using ::scalbln;
using ::scalblnf;
using ::tgamma;
using ::tgammaf;
}  // namespace std

}  // extern "C++"
#endif
#endif
