// CUDA's global min and max. HIP has none for mixed types and only those of int on the host, so it either rejects
// such calls or silently converts their arguments to int.
#ifndef HIPIFY_MIN_MAX_H
#define HIPIFY_MIN_MAX_H
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {

// The type in which two numbers are compared. Anything that is not a number has none.
template <class A, class B, bool = (__is_arithmetic(A) || __is_enum(A)) && (__is_arithmetic(B) || __is_enum(B)), class = void>
struct compared_as {};
template <class A, class B> struct compared_as<A, B, true, decltype(void(+A() + +B()))> {
    typedef decltype(+A() + +B()) type;
};

}  // namespace builtin
}  // namespace hipify

// The empty pack makes these lose to every other exact match, such as std::min or a project's own template. The
// brackets keep out a macro of the same name.
#define HIPIFY_EXTREME(name, comparison)                                                                          \
    template <class A, class B, class... None>                                                                    \
    __attribute__((host, device, always_inline)) inline typename hipify::builtin::compared_as<A, B>::type(name)(  \
        A left, B right, None...) {                                                                               \
        typedef decltype(+left + +right) T;                                                                       \
        T a = T(left), b = T(right);                                                                              \
        if (__is_same(T, float)) return T(__builtin_f##name##f(float(a), float(b)));                              \
        if (__is_same(T, double)) return T(__builtin_f##name(double(a), double(b)));                              \
        return a comparison b ? a : b;                                                                            \
    }
HIPIFY_EXTREME(min, <)
HIPIFY_EXTREME(max, >)
#undef HIPIFY_EXTREME

}  // extern "C++"
#endif
#endif
