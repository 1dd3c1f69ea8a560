// CUDA's global min and max. HIP silently turns mixed integers into doubles in device code, and any number into an int
// on the host.
#ifndef HIPIFY_MIN_MAX_H
#define HIPIFY_MIN_MAX_H
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {

// CUDA compares two floating-point numbers, or two integers that are promoted to one size.
template <class A, class B, bool = (__is_floating_point(A) && __is_floating_point(B)) ||
                                   (__is_integral(A) && __is_integral(B) && sizeof(A) == sizeof(B))>
struct promoted_pair {};
template <class A, class B> struct promoted_pair<A, B, true> { typedef decltype(A() + B()) type; };

template <class A, class B, bool = (__is_arithmetic(A) || __is_enum(A)) && (__is_arithmetic(B) || __is_enum(B)),
          class = void>
struct compared_as {};
template <class A, class B>
struct compared_as<A, B, true, decltype(void(+A() + +B()))> : promoted_pair<decltype(+A()), decltype(+B())> {};

}  // namespace builtin
}  // namespace hipify

// These lose to std::min and to a project's own function for the same types. The enable_if makes them win over clang's
// template of the same shape, and the brackets keep out a macro of the same name.
#define HIPIFY_EXTREME(name, comparison)                                                                         \
    template <class A, class B>                                                                                  \
    __attribute__((host, device, always_inline)) inline typename hipify::builtin::compared_as<A, B>::type(name)( \
        A left, B right) __attribute__((enable_if(true, ""))) {                                                  \
        typedef decltype(+left + +right) T;                                                                      \
        T a = T(left), b = T(right);                                                                             \
        if (__is_same(T, float)) return T(__builtin_f##name##f(float(a), float(b)));                             \
        if (__is_same(T, double)) return T(__builtin_f##name(double(a), double(b)));                             \
        return a comparison b ? a : b;                                                                           \
    }
HIPIFY_EXTREME(min, <)
HIPIFY_EXTREME(max, >)
#undef HIPIFY_EXTREME

}  // extern "C++"
#endif
#endif
