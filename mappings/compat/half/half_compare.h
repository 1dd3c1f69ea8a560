// Comparisons of half, bfloat16 and their pairs. HIP lacks some, and others differ on NaN or in the upper element.
#ifndef HIPIFY_HALF_COMPARE_H
#define HIPIFY_HALF_COMPARE_H
#include "half_core.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {

namespace hipify {
namespace builtin {

// A comparison is the set of outcomes for which it holds.
enum outcome { below = 1, same = 2, above = 4, unordered = 8 };

template <int outcomes, class One> HIPIFY_ANYWHERE_FN bool compares(const One& left, const One& right) {
    float a = builtin::widen(left), b = builtin::widen(right);
    if (outcomes & unordered) return !builtin::compares<~outcomes & 7>(left, right);
    return ((outcomes & below) && a < b) || ((outcomes & same) && a == b) || ((outcomes & above) && a > b);
}
template <int outcomes, class Two> HIPIFY_ANYWHERE_FN unsigned pair_mask(const Two& a, const Two& b) {
    return (builtin::compares<outcomes>(a.x, b.x) ? 0xffffu : 0) | (builtin::compares<outcomes>(a.y, b.y) ? 0xffff0000u : 0);
}
template <int outcomes, class Two> HIPIFY_ANYWHERE_FN bool both_compare(const Two& a, const Two& b) {
    return builtin::compares<outcomes>(a.x, b.x) && builtin::compares<outcomes>(a.y, b.y);
}
// 1.0 in each element that the mask has.
template <class One, class Two> HIPIFY_ANYWHERE_FN Two ones_where(unsigned mask) {
    return bits_as<Two>(mask & (is_bfloat<One>::value ? 0x3f803f80u : 0x3c003c00u));
}

}  // namespace builtin
}  // namespace hipify

#define HIPIFY_PAIRS(name, outcomes)                                                                   \
    HIPIFY_FOR_BOTH(HIPIFY_ANYWHERE_FN unsigned hipify_h##name##2_mask(HIPIFY_TWO a, HIPIFY_TWO b) {   \
        return hipify::builtin::pair_mask<outcomes>(a, b);                                             \
    })                                                                                                 \
    HIPIFY_FOR_BOTH(HIPIFY_ANYWHERE_FN Two hipify_h##name##2(HIPIFY_TWO a, HIPIFY_TWO b) {             \
        return hipify::builtin::ones_where<One, Two>(hipify::builtin::pair_mask<outcomes>(a, b));      \
    })                                                                                                 \
    HIPIFY_FOR_BOTH(HIPIFY_ANYWHERE_FN bool hipify_hb##name##2(HIPIFY_TWO a, HIPIFY_TWO b) {           \
        return hipify::builtin::both_compare<outcomes>(a, b);                                          \
    })
#define HIPIFY_COMPARISON(name, outcomes) \
    HIPIFY_PAIRS(name, outcomes) HIPIFY_PAIRS(name##u, outcomes | hipify::builtin::unordered)

HIPIFY_COMPARISON(eq, hipify::builtin::same)
HIPIFY_COMPARISON(ne, hipify::builtin::below | hipify::builtin::above)
HIPIFY_COMPARISON(lt, hipify::builtin::below)
HIPIFY_COMPARISON(le, hipify::builtin::below | hipify::builtin::same)
HIPIFY_COMPARISON(gt, hipify::builtin::above)
HIPIFY_COMPARISON(ge, hipify::builtin::above | hipify::builtin::same)

HIPIFY_FOR_BOTH(HIPIFY_ANYWHERE_FN bool hipify_hne(HIPIFY_ONE a, HIPIFY_ONE b) {
    return hipify::builtin::compares<hipify::builtin::below | hipify::builtin::above>(a, b);
})
HIPIFY_FOR_BOTH(HIPIFY_ANYWHERE_FN int hipify_hisinf(HIPIFY_ONE x) {
    float wide = hipify::builtin::widen(x);
    return !hipify::builtin::is_infinite(wide) ? 0 : hipify::builtin::is_negative(wide) ? -1 : 1;
})
HIPIFY_FOR_BOTH(HIPIFY_ANYWHERE_FN Two hipify_hisnan2(HIPIFY_TWO x) {
    return hipify::builtin::ones_where<One, Two>(hipify::builtin::pair_mask<hipify::builtin::unordered>(x, x));
})

// An operator that clang picks over HIP's of the same signature, because of its enable_if.
#define HIPIFY_PREFERRED_COMPARISON(symbol, T, function)                                                     \
    HIPIFY_ANYWHERE_FN bool operator symbol(const T& a, const T& b) __attribute__((enable_if(true, ""))) {   \
        return function(a, b);                                                                               \
    }

#undef HIPIFY_PAIRS
#undef HIPIFY_COMPARISON
}  // extern "C++"
#endif
#endif
