// The compute capability that host code sees is the stated one. It picks kernels by it, and a kernel for any other
// architecture was compiled without its body. AMD's own numbers (9.4 for gfx942) mean nothing to CUDA code.
#ifndef HIPIFY_CAPABILITY_H
#define HIPIFY_CAPABILITY_H
#include "arch.h"

#ifdef __cplusplus
extern "C++" {
namespace hipify {
template <int Value, class> struct stated { static const int value; };
template <int Value, class T> const int stated<Value, T>::value = Value;
}  // namespace hipify

// Only HIP's device properties have gcnArchName. Any other struct keeps its own member.
#define HIPIFY_CAPABILITY(member, number)                                                                         \
    namespace hipify {                                                                                            \
    template <class T> constexpr auto member##_member(T& x, long) -> decltype((x.member)) { return x.member; }    \
    template <class T, class = decltype(&T::gcnArchName)> constexpr const int& member##_member(T&, int) {         \
        return stated<number, T>::value;                                                                          \
    }                                                                                                             \
    }                                                                                                             \
    template <class T> constexpr auto hipify_##member##_of(T&& x) -> decltype(hipify::member##_member(x, 0)) {    \
        return hipify::member##_member(x, 0);                                                                     \
    }
HIPIFY_CAPABILITY(major, HIPIFY_STATED_ARCH / 100)
HIPIFY_CAPABILITY(minor, HIPIFY_STATED_ARCH / 10 % 10)
#undef HIPIFY_CAPABILITY
}
#else
struct hipDeviceProp_tR0600;
#define HIPIFY_CAPABILITY(x, member, number)                                                                        \
    (*_Generic(&(x), struct hipDeviceProp_tR0600 *: &(int){number}, const struct hipDeviceProp_tR0600 *: &(int){number}, \
               default: &(x).member))
#define hipify_major_of(x) HIPIFY_CAPABILITY(x, major, HIPIFY_STATED_ARCH / 100)
#define hipify_minor_of(x) HIPIFY_CAPABILITY(x, minor, HIPIFY_STATED_ARCH / 10 % 10)
#endif

#endif
