// The intrinsics that treat a word as four bytes or two halfwords, and the dot products of such words.
#ifndef HIPIFY_SIMD_H
#define HIPIFY_SIMD_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {

// Operations on all the elements of a word at once. `U` is the element, unsigned.
template <class U> struct simd {
    static constexpr int width = 8 * sizeof(U);
    static constexpr unsigned ones = ~0u / range<U>::high, tops = ones << (width - 1);

    // Fills each element whose top bit is set.
    static HIPIFY_ANYWHERE_FN unsigned spread(unsigned x) { return (x & tops) | ((x & tops) - ((x & tops) >> (width - 1))); }
    static HIPIFY_ANYWHERE_FN unsigned choose(unsigned mask, unsigned a, unsigned b) { return (a & mask) | (b & ~mask); }

    static HIPIFY_ANYWHERE_FN unsigned add(unsigned a, unsigned b) { return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops); }
    static HIPIFY_ANYWHERE_FN unsigned sub(unsigned a, unsigned b) { return ((a | tops) - (b & ~tops)) ^ (~(a ^ b) & tops); }
    static HIPIFY_ANYWHERE_FN unsigned haddu(unsigned a, unsigned b) { return (a & b) + (((a ^ b) & ~ones) >> 1); }
    static HIPIFY_ANYWHERE_FN unsigned avgu(unsigned a, unsigned b) { return (a | b) - (((a ^ b) & ~ones) >> 1); }
    // Halves round away from zero.
    static HIPIFY_ANYWHERE_FN unsigned avgs(unsigned a, unsigned b) {
        unsigned floor = haddu(a ^ tops, b ^ tops) ^ tops;
        return add(floor, (a ^ b) & ones & ~spread(floor));
    }

    static HIPIFY_ANYWHERE_FN unsigned ne(unsigned a, unsigned b) { return spread((((a ^ b) & ~tops) + ~tops) | (a ^ b)); }
    static HIPIFY_ANYWHERE_FN unsigned eq(unsigned a, unsigned b) { return ~ne(a, b); }
    static HIPIFY_ANYWHERE_FN unsigned gtu(unsigned a, unsigned b) { return spread(haddu(a, ~b)); }
    static HIPIFY_ANYWHERE_FN unsigned gts(unsigned a, unsigned b) { return gtu(a ^ tops, b ^ tops); }
#define HIPIFY_ORDERED(sign)                                                                                          \
    static HIPIFY_ANYWHERE_FN unsigned lt##sign(unsigned a, unsigned b) { return gt##sign(b, a); }                    \
    static HIPIFY_ANYWHERE_FN unsigned le##sign(unsigned a, unsigned b) { return ~gt##sign(a, b); }                   \
    static HIPIFY_ANYWHERE_FN unsigned ge##sign(unsigned a, unsigned b) { return ~gt##sign(b, a); }                   \
    static HIPIFY_ANYWHERE_FN unsigned max##sign(unsigned a, unsigned b) { return choose(gt##sign(a, b), a, b); }     \
    static HIPIFY_ANYWHERE_FN unsigned min##sign(unsigned a, unsigned b) { return choose(gt##sign(a, b), b, a); }     \
    static HIPIFY_ANYWHERE_FN unsigned absdiff##sign(unsigned a, unsigned b) { return sub(max##sign(a, b), min##sign(a, b)); } \
    static HIPIFY_ANYWHERE_FN unsigned sad##sign(unsigned a, unsigned b) { return total(absdiff##sign(a, b)); }
    HIPIFY_ORDERED(u)
    HIPIFY_ORDERED(s)
#undef HIPIFY_ORDERED

    static HIPIFY_ANYWHERE_FN unsigned addus(unsigned a, unsigned b) { return add(a, b) | spread(haddu(a, b)); }
    static HIPIFY_ANYWHERE_FN unsigned subus(unsigned a, unsigned b) { return sub(a, b) & gtu(a, b); }
    static HIPIFY_ANYWHERE_FN unsigned addss(unsigned a, unsigned b) {
        return choose(spread(~(a ^ b) & (a ^ add(a, b))), ~tops ^ spread(a), add(a, b));
    }
    static HIPIFY_ANYWHERE_FN unsigned subss(unsigned a, unsigned b) {
        return choose(spread((a ^ b) & (a ^ sub(a, b))), ~tops ^ spread(a), sub(a, b));
    }

    static HIPIFY_ANYWHERE_FN unsigned neg(unsigned a) { return sub(0, a); }
    static HIPIFY_ANYWHERE_FN unsigned negss(unsigned a) { return subss(0, a); }
    static HIPIFY_ANYWHERE_FN unsigned abs(unsigned a) { return choose(spread(a), neg(a), a); }
    static HIPIFY_ANYWHERE_FN unsigned absss(unsigned a) { return choose(spread(a), negss(a), a); }

    static HIPIFY_ANYWHERE_FN unsigned total(unsigned a) {
        unsigned sum = 0;
        for (int at = 0; at < 32; at += width) sum += U(a >> at);
        return sum;
    }
};
typedef simd<unsigned char> simd4;
typedef simd<unsigned short> simd2;

// Adds to `sum` the products of the elements of `a` with the bytes of `b`.
template <class A, class B> HIPIFY_DEVICE_FN unsigned dot(unsigned a, unsigned b, unsigned sum) {
    for (unsigned i = 0; i < 4 / sizeof(A); i++) sum += unsigned(A(a >> 8 * sizeof(A) * i) * B(b >> 8 * i));
    return sum;
}

}  // namespace builtin
}  // namespace hipify

#define HIPIFY_UNARY_OF(name, count) \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_v##name##count(unsigned a) { return hipify::builtin::simd##count::name(a); }
#define HIPIFY_BINARY_OF(name, count, operation, keep)                                          \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_v##name##count(unsigned a, unsigned b) {   \
        return hipify::builtin::simd##count::operation(a, b) & keep;                            \
    }
#define HIPIFY_UNARY(name) HIPIFY_UNARY_OF(name, 2) HIPIFY_UNARY_OF(name, 4)
#define HIPIFY_BINARY(name) HIPIFY_BINARY_OF(name, 2, name, ~0u) HIPIFY_BINARY_OF(name, 4, name, ~0u)
#define HIPIFY_COMPARISON(name)                                                                 \
    HIPIFY_BINARY_OF(cmp##name, 2, name, ~0u) HIPIFY_BINARY_OF(set##name, 2, name, 0x00010001u) \
    HIPIFY_BINARY_OF(cmp##name, 4, name, ~0u) HIPIFY_BINARY_OF(set##name, 4, name, 0x01010101u)
#define HIPIFY_EITHER_SIGN(F, name) F(name##s) F(name##u)

HIPIFY_UNARY(abs)
HIPIFY_UNARY(absss)
HIPIFY_UNARY(neg)
HIPIFY_UNARY(negss)
HIPIFY_BINARY(add)
HIPIFY_BINARY(addss)
HIPIFY_BINARY(addus)
HIPIFY_BINARY(sub)
HIPIFY_BINARY(subss)
HIPIFY_BINARY(subus)
HIPIFY_BINARY(haddu)
HIPIFY_EITHER_SIGN(HIPIFY_BINARY, avg)
HIPIFY_EITHER_SIGN(HIPIFY_BINARY, max)
HIPIFY_EITHER_SIGN(HIPIFY_BINARY, min)
HIPIFY_EITHER_SIGN(HIPIFY_BINARY, absdiff)
HIPIFY_EITHER_SIGN(HIPIFY_BINARY, sad)
HIPIFY_COMPARISON(eq)
HIPIFY_COMPARISON(ne)
HIPIFY_EITHER_SIGN(HIPIFY_COMPARISON, lt)
HIPIFY_EITHER_SIGN(HIPIFY_COMPARISON, le)
HIPIFY_EITHER_SIGN(HIPIFY_COMPARISON, gt)
HIPIFY_EITHER_SIGN(HIPIFY_COMPARISON, ge)

// clang has a built-in function only where the GPU has its instruction.
HIPIFY_YIELDING HIPIFY_DEVICE_FN int hipify_dp4a(int a, int b, int sum) {
#if __has_builtin(__builtin_amdgcn_sdot4)
    return __builtin_amdgcn_sdot4(a, b, sum, false);
#elif __has_builtin(__builtin_amdgcn_sudot4)
    return __builtin_amdgcn_sudot4(true, a, true, b, sum, false);
#else
    return hipify::builtin::dot<signed char, signed char>(a, b, sum);
#endif
}
HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_dp4a(unsigned a, unsigned b, unsigned sum) {
#if __has_builtin(__builtin_amdgcn_udot4)
    return __builtin_amdgcn_udot4(a, b, sum, false);
#else
    return hipify::builtin::dot<unsigned char, unsigned char>(a, b, sum);
#endif
}

#define HIPIFY_DOT_OF_VECTORS(name, Word, A, B)                                                      \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN Word name(A a, B b, Word sum) {                                 \
        return name(hipify::builtin::bits_as<Word>(a), hipify::builtin::bits_as<Word>(b), sum);      \
    }
#define HIPIFY_DP2A(name, shift)                                                                     \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN int name(int a, int b, int sum) {                               \
        return hipify::builtin::dot<short, signed char>(a, b >> shift, sum);                         \
    }                                                                                                \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned name(unsigned a, unsigned b, unsigned sum) {           \
        return hipify::builtin::dot<unsigned short, unsigned char>(a, b >> shift, sum);              \
    }                                                                                                \
    HIPIFY_DOT_OF_VECTORS(name, int, short2, char4) HIPIFY_DOT_OF_VECTORS(name, unsigned, ushort2, uchar4)
HIPIFY_DOT_OF_VECTORS(hipify_dp4a, int, char4, char4)
HIPIFY_DOT_OF_VECTORS(hipify_dp4a, unsigned, uchar4, uchar4)
HIPIFY_DP2A(hipify_dp2a_lo, 0)
HIPIFY_DP2A(hipify_dp2a_hi, 16)

#undef HIPIFY_UNARY_OF
#undef HIPIFY_BINARY_OF
#undef HIPIFY_UNARY
#undef HIPIFY_BINARY
#undef HIPIFY_COMPARISON
#undef HIPIFY_EITHER_SIGN
#undef HIPIFY_DOT_OF_VECTORS
#undef HIPIFY_DP2A
}  // extern "C++"
#endif
#endif
