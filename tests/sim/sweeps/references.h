// The functions of CUDA's that the C library lacks, in long double.
#pragma once
#include "sweep.h"

namespace exact {

const Exact pi = 3.14159265358979323846264338327950288L;

inline Exact sin_pi(Exact x) {
    Exact turn = remainderl(x, 2), near = fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn;
    return near == 0 ? copysignl(0, x) : sinl(pi * near);
}
inline Exact cos_pi(Exact x) { return sinl(pi * (0.5L - fabsl(remainderl(x, 2)))); }

inline Exact scaled_erfc(Exact x) {
    if (x < -100) return INFINITY;
    if (x < 100) return expl(x * x) * (1 + fmal(x, x, -(x * x))) * erfcl(x);
    Exact sum = 1, term = 1;
    for (int k = 1; k < 10; k++) sum += term *= (1 - 2 * k) / (2 * x * x);
    return sum / (x * sqrtl(pi));
}

// The slope makes up for the rounding of erfc's argument, which the tail magnifies.
inline Exact normal(Exact x) {
    if (fabsl(x) > 100) return x > 0;
    Exact root = sqrtl(0.5L), t = -x * root, lost = fmal(-x, root, -t) - x * fmal(-root, root, 0.5L) / (2 * root);
    return erfcl(t) / 2 - lost * expl(-t * t) / sqrtl(pi);
}

// The positive x at which `is_below` stops holding.
template <class Test>
Exact boundary(Test is_below) {
    Exact low = 0x1p-1100L, high = 32;
    for (int step = 0; step < 72; step++) {
        Exact middle = sqrtl(low * high);
        (is_below(middle) ? low : high) = middle;
    }
    return low;
}
inline Exact inverse_erfc(Exact y);
inline Exact inverse_erf(Exact y) {
    if (y == 0 || isnan(y)) return y;
    if (fabsl(y) > 0.5L) return copysignl(inverse_erfc(1 - fabsl(y)), y);
    return copysignl(boundary([=](Exact x) { return erfl(x) < fabsl(y); }), y);
}
inline Exact inverse_erfc(Exact y) {
    if (!(y > 0)) return y == 0 ? INFINITY : NAN;
    if (y > 1.5L) return -inverse_erfc(2 - y);
    return y >= 0.5L ? inverse_erf(1 - y) : boundary([=](Exact x) { return erfcl(x) > y; });
}

inline Exact modified_bessel(int order, Exact x) {
    if (!(fabsl(x) < 800)) return order ? x * INFINITY : fabsl(x) * INFINITY;
    Exact term = order ? x / 2 : 1, sum = term;
    for (int k = 1; fabsl(term) > fabsl(sum) * 0x1p-70L; k++) sum += term = term * (x / 2) / k * (x / 2) / (k + order);
    return sum;
}

inline Exact length(Exact a, Exact b, Exact c = 0, Exact d = 0) { return hypotl(hypotl(a, b), hypotl(c, d)); }

}  // namespace exact
