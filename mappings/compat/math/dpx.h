// The DPX intrinsics for dynamic programming: fused additions, minima and maxima.
#ifndef HIPIFY_DPX_H
#define HIPIFY_DPX_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {

// A word as one or two elements of type I, which the GPU's packed instructions handle at once.
template <class I> struct dpx {
    typedef I elements __attribute__((vector_size(4)));
    static HIPIFY_ANYWHERE_FN unsigned larger(unsigned a, unsigned b) {
        return bits_as<unsigned>(__builtin_elementwise_max(bits_as<elements>(a), bits_as<elements>(b)));
    }
    static HIPIFY_ANYWHERE_FN unsigned smaller(unsigned a, unsigned b) {
        return bits_as<unsigned>(__builtin_elementwise_min(bits_as<elements>(a), bits_as<elements>(b)));
    }
    static HIPIFY_ANYWHERE_FN unsigned add(unsigned a, unsigned b) {
        typedef unsigned short halves __attribute__((vector_size(4)));
        return sizeof(I) == 4 ? a + b : bits_as<unsigned>(bits_as<halves>(a) + bits_as<halves>(b));
    }
};

}  // namespace builtin
}  // namespace hipify

#define HIPIFY_THREE(name, Word, result) \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN Word name(Word a, Word b, Word c) { return result; }
#define HIPIFY_PLAIN(op, pick, type, Word, Dpx)                                 \
    HIPIFY_THREE(hipify_vi##op##3_##type, Word, Dpx::pick(Dpx::pick(a, b), c))  \
    HIPIFY_THREE(hipify_viadd##op##_##type, Word, Dpx::pick(Dpx::add(a, b), c))
#define HIPIFY_RELU(op, pick, type, Word, Dpx)                                                                   \
    HIPIFY_THREE(hipify_vi##op##3_##type##_relu, Word, Dpx::larger(hipify_vi##op##3_##type(a, b, c), 0))         \
    HIPIFY_THREE(hipify_viadd##op##_##type##_relu, Word, Dpx::larger(hipify_viadd##op##_##type(a, b, c), 0))     \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN Word hipify_vi##op##_##type##_relu(Word a, Word b) {                      \
        return Dpx::larger(Dpx::pick(a, b), 0);                                                                  \
    }
// These also say whether `a` was picked, as it is in a tie.
#define HIPIFY_TELL_ONE(op, pick, type, Word)                                                                    \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN Word hipify_vib##op##_##type(Word a, Word b, bool* picked) {              \
        Word result = hipify::builtin::dpx<Word>::pick(a, b);                                                    \
        *picked = result == a;                                                                                   \
        return result;                                                                                           \
    }
#define HIPIFY_TELL_TWO(op, pick, type, I)                                                                       \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN unsigned hipify_vib##op##_##type(unsigned a, unsigned b, bool* high, bool* low) { \
        unsigned result = hipify::builtin::dpx<I>::pick(a, b);                                                   \
        *high = !((result ^ a) >> 16);                                                                           \
        *low = !((result ^ a) << 16);                                                                            \
        return result;                                                                                           \
    }
#define HIPIFY_DPX(op, pick)                                                        \
    HIPIFY_PLAIN(op, pick, s32, int, hipify::builtin::dpx<int>)                     \
    HIPIFY_PLAIN(op, pick, u32, unsigned, hipify::builtin::dpx<unsigned>)           \
    HIPIFY_PLAIN(op, pick, s16x2, unsigned, hipify::builtin::dpx<short>)            \
    HIPIFY_PLAIN(op, pick, u16x2, unsigned, hipify::builtin::dpx<unsigned short>)   \
    HIPIFY_RELU(op, pick, s32, int, hipify::builtin::dpx<int>)                      \
    HIPIFY_RELU(op, pick, s16x2, unsigned, hipify::builtin::dpx<short>)             \
    HIPIFY_TELL_ONE(op, pick, s32, int)                                             \
    HIPIFY_TELL_ONE(op, pick, u32, unsigned)                                        \
    HIPIFY_TELL_TWO(op, pick, s16x2, short)                                         \
    HIPIFY_TELL_TWO(op, pick, u16x2, unsigned short)

HIPIFY_DPX(max, larger)
HIPIFY_DPX(min, smaller)

#undef HIPIFY_THREE
#undef HIPIFY_PLAIN
#undef HIPIFY_RELU
#undef HIPIFY_TELL_ONE
#undef HIPIFY_TELL_TWO
#undef HIPIFY_DPX
}  // extern "C++"
#endif
#endif
