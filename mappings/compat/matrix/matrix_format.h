// How a warp holds matrices. A is cut into M tiles of 8 rows, and B into N tiles of 8 columns. Lane 4 * g + t has K
// words of line g in each, which meet the words of the other matrix's lanes with the same t. Of each of the M by N
// tiles of the result it has row g, columns 2 * t and 2 * t + 1.
#ifndef HIPIFY_MATRIX_FORMAT_H
#define HIPIFY_MATRIX_FORMAT_H
#include "warp_core.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {
namespace hipify {
namespace tiles {

// `widened_f16` is `f16`, multiplied by an instruction for floats.
enum format { f16, widened_f16, bf16, tf32, e4m3, e5m2, f64, s8, u8, s4, u4, bits_xor, bits_and };

constexpr int bits_of(format f) {
    return f == f64 ? 64 : f == tf32 ? 32 : f <= bf16 ? 16 : f <= u8 ? 8 : f <= u4 ? 4 : 1;
}

template <format F, bool IsInteger = (F > f64)>
struct types {
    typedef unsigned word;
    typedef float sum;
};
template <format F>
struct types<F, true> {
    typedef unsigned word;
    // Sums wrap.
    typedef unsigned sum;
};
template <>
struct types<f64, false> {
    typedef unsigned long long word;
    typedef double sum;
};
template <format F>
using word = typename types<F>::word;
template <format F>
using sum = typename types<F>::sum;

template <class T, int N>
using vector = T __attribute__((ext_vector_type(N)));
template <bool>
struct flag {};
template <format>
struct of {};

// NVIDIA's hardware ignores the 13 lowest bits of a tf32.
constexpr unsigned tf32_bits = ~0x1fffu;

HIPIFY_WARP_FN float half_value(unsigned bits) { return __builtin_bit_cast(_Float16, (unsigned short)bits); }

// Element `i` of a word.
template <format F>
HIPIFY_WARP_FN sum<F> element(word<F> all, int i) {
    unsigned bits = unsigned(all >> i * bits_of(F));
    if (F == f64) return __builtin_bit_cast(double, (unsigned long long)all);
    if (F == f16 || F == e5m2) return half_value(F == f16 ? bits : bits << 8);
    if (F == bf16 || F == tf32) return __builtin_bit_cast(float, F == bf16 ? bits << 16 : bits & tf32_bits);
    // It is a half with a smaller bias, and with no infinity.
    if (F == e4m3) return (~bits & 0x7f) ? 256 * half_value((bits & 0x80) << 8 | (bits & 0x7f) << 7) : half_value(~0u);
    constexpr int above = (32 - bits_of(F)) & 31;
    return F == s8 || F == s4 ? unsigned(int(bits << above) >> above) : bits << above >> above;
}

}  // namespace tiles
}  // namespace hipify
}  // extern "C++"
#endif
#endif
