// All of cuComplex.h, and cuda::std::complex. An error is measured against the size of the whole result.
#include <cuComplex.h>

#include <complex>
#include <cuda/std/complex>

#include "sweep.h"

typedef std::complex<Exact> Wide;

template <class Two>
__device__ auto part(Two z, int n) {
    return n & 1 ? z.y : z.x;
}
template <class F>
__device__ F part(cuda::std::complex<F> z, int n) {
    return n & 1 ? z.imag() : z.real();
}

// Judges results that are finite, and leaves room for the rounding of terms as large as `size`.
template <class F>
Want within(Exact roundings, Wide z, Exact size, int n) {
    typedef std::numeric_limits<F> Limits;
    if (!(size < Limits::max() / 4)) return anything;
    return either_zero(
        Want(n & 1 ? z.imag() : z.real(), 0, roundings * (size * Limits::epsilon() + Limits::denorm_min())));
}
template <class F>
Want near(Exact roundings, Wide z, int n) {
    return within<F>(roundings, z, abs(z), n);
}
// CUDA's gives NaN unless the divisor is finite and not zero.
template <class F>
Want quotient(Wide p, Wide q, int n) {
    return abs(q) == 0 || !isfinite(abs(q)) ? Want(NAN) : near<F>(4, p / q, n);
}

#define P Wide(a, b)
#define Q Wide(c, d)
#define FAMILY(F, make, real, imaginary, conjugate, add, subtract, multiply, divide, magnitude, fuse) \
    SWEEP(F, F, real(make(a, b)), a);                                                                 \
    SWEEP(F, F, imaginary(make(a, b)), b);                                                            \
    SWEEP(F, F, part(conjugate(make(a, b)), n), n & 1 ? -b : a);                                      \
    SWEEP(F, F, part(add(make(a, b), make(c, d)), n), n & 1 ? F(b) + F(d) : F(a) + F(c));             \
    SWEEP(F, F, part(subtract(make(a, b), make(c, d)), n), n & 1 ? F(b) - F(d) : F(a) - F(c));        \
    SWEEP(F, F, part(multiply(make(a, b), make(c, d)), n), near<F>(2, P * Q, n));                     \
    SWEEP(F, F, part(divide(make(a, b), make(c, d)), n), quotient<F>(P, Q, n));                       \
    SWEEP(F, F, magnitude(make(a, b)), Want(sqrtl(a* a + b * b), 3));                                 \
    SWEEP(F, F, part(fuse(make(a, b), make(c, d), make(d, a)), n),                                    \
          within<F>(2, P * Q + Wide(d, a), abs(P * Q) + hypotl(d, a), n))

void plain() {
    FAMILY(float, make_cuFloatComplex, cuCrealf, cuCimagf, cuConjf, cuCaddf, cuCsubf, cuCmulf, cuCdivf, cuCabsf,
           cuCfmaf);
    FAMILY(double, make_cuDoubleComplex, cuCreal, cuCimag, cuConj, cuCadd, cuCsub, cuCmul, cuCdiv, cuCabs, cuCfma);
    SWEEP(float, double, part(cuComplexFloatToDouble(make_cuComplex(a, b)), n), n & 1 ? b : a);
    SWEEP(double, float, part(cuComplexDoubleToFloat(make_cuDoubleComplex(a, b)), n), n & 1 ? b : a);
}

// libcu++ states no bounds. These are swept where the squares of the operands are normal numbers.
template <class F>
Want ordinary(Wide z, Want want) {
    return norm(z) > std::numeric_limits<F>::min() && norm(z) < std::numeric_limits<F>::max() ? want : anything;
}
#define Z cuda::std::complex<F>(a, b)
#define W cuda::std::complex<F>(c, d)
#define FUNCTION(call, roundings, value) SWEEP(F, F, part(call, n), ordinary<F>(P, near<F>(roundings, value, n)))
#define LOGARITHM(call, value) SWEEP(F, F, part(call, n), ordinary<F>(P, within<F>(4, value, 1 + abs(value), n)))
// Where the functions of either part do not overflow.
#define GROWING(call, value) SWEEP(F, F, part(call, n), abs(P) < 80 ? near<F>(8, value, n) : anything)

template <class F>
void standard() {
    SWEEP(F, F, cuda::std::real(Z), a);
    SWEEP(F, F, cuda::std::imag(Z), b);
    SWEEP(F, F, part(cuda::std::conj(Z), n), n & 1 ? -b : a);
    SWEEP(F, F, cuda::std::abs(Z), isfinite(a + b) ? Want(abs(P), 3) : anything);
    SWEEP(F, F, cuda::std::arg(Z), Want(arg(P), 3));
    SWEEP(F, F, cuda::std::norm(Z), ordinary<F>(P, Want(norm(P), 2)));
    SWEEP(F, F, part(cuda::std::polar(a, b), n), a >= 0 ? near<F>(4, a * Wide(cosl(b), sinl(b)), n) : anything);
    SWEEP(F, F, part(Z * W, n), near<F>(2, P * Q, n));
    SWEEP(F, F, part(Z / W, n), ordinary<F>(P, isfinite(c + d) ? near<F>(4, P / Q, n) : anything));
    FUNCTION(cuda::std::sqrt(Z), 4, sqrt(P));
    LOGARITHM(cuda::std::log(Z), log(P));
    LOGARITHM(cuda::std::log10(Z), log10(P));
    GROWING(cuda::std::exp(Z), exp(P));
    GROWING(cuda::std::sin(Z), sin(P));
    GROWING(cuda::std::cos(Z), cos(P));
    GROWING(cuda::std::tan(Z), tan(P));
    GROWING(cuda::std::sinh(Z), sinh(P));
    GROWING(cuda::std::cosh(Z), cosh(P));
    GROWING(cuda::std::tanh(Z), tanh(P));
    SWEEP(F, F, part(cuda::std::pow(Z, W), n),
          abs(Q * log(P)) < 80 ? ordinary<F>(P, near<F>(8 + 4 * abs(Q) * (1 + abs(log(P))), pow(P, Q), n)) : anything);
}

void everything() { plain(), standard<float>(), standard<double>(); }
