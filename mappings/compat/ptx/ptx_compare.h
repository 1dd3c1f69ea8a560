// PTX's comparisons.
#ifndef HIPIFY_PTX_COMPARE_H
#define HIPIFY_PTX_COMPARE_H
#include "ptx_formats.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace ptx {

template <dot How, class Number> HIPIFY_PTX_FN bool holds(Number x, Number y) {
    switch (How) {
    case dot_eq: return x == y;
    case dot_ne: return x < y || x > y;
    case dot_lt: case dot_lo: return x < y;
    case dot_le: case dot_ls: return x <= y;
    case dot_gt: case dot_hi: return x > y;
    case dot_ge: case dot_hs: return x >= y;
    case dot_equ: return !(x < y || x > y);
    case dot_neu: return x != y;
    case dot_ltu: return !(x >= y);
    case dot_leu: return !(x > y);
    case dot_gtu: return !(x <= y);
    case dot_geu: return !(x < y);
    default: return (x != x || y != y) == (How == dot_nan);
    }
}

template <dot How, dot Ftz, dot T> HIPIFY_PTX_FN bool compare(reg a, reg b) {
    if (is_float(T)) return holds<How>(decode<T>(flush<Ftz, T>(a)), decode<T>(flush<Ftz, T>(b)));
    return holds<How>(as<T>(a), as<T>(b));
}

template <dot Logic> HIPIFY_PTX_FN bool combine(bool result, reg c) {
    return Logic == dot_and ? result & c & 1 : Logic == dot_or ? result | (c & 1) : result ^ (c & 1);
}

template <dot How, dot Logic, dot Ftz, dot T>
HIPIFY_PTX_FN void hipify_ptx_setp(reg& p, reg& q, reg a, reg b, reg c = 0) {
    bool first = compare<How, Ftz, element(T)>(a, b);
    q = combine<Logic>(is_pair(T) ? compare<How, Ftz, element(T)>(upper<T>(a), upper<T>(b)) : !first, c);
    p = combine<Logic>(first, c);
}

template <dot How, dot Logic, dot Ftz, dot D, dot T> HIPIFY_PTX_FN reg hipify_ptx_set(reg a, reg b, reg c = 0) {
    constexpr reg yes = is_float(D) ? reg(bias(element(D))) << fraction_bits(element(D)) : ~0ull;
    reg p, q;
    hipify_ptx_setp<How, Logic, Ftz, T>(p, q, a, b, c);
    return is_pair(T) ? join<T>(p ? yes : 0, q ? yes : 0) : p ? yes : 0;
}

template <dot Ftz, dot T> HIPIFY_PTX_FN reg hipify_ptx_slct(reg a, reg b, reg c) {
    return compare<dot_ge, Ftz, T>(c, 0) ? a : b;
}

}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
