// The bits of a half. HIP's __half_raw takes an initializer as a number, so {0xfc00} would be 64512 and not -infinity,
// and the members of its __half2_raw are not integers.
#ifndef HIPIFY_HALF_RAW_H
#define HIPIFY_HALF_RAW_H
#include "builtin.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {

struct __half;
struct __half2;
struct __half_raw;

namespace hipify {
namespace builtin {
template <class T, class Wanted> struct if_same {};
template <class T> struct if_same<T, T> { typedef int type; };

// It derives from HIP's, the only type that a volatile half can be assigned. As a template it lets HIP's types stay
// incomplete until it is used.
template <class Base> struct half_raw : Base {
    half_raw() = default;
    constexpr half_raw(const Base& raw) : Base(raw) {}
#ifdef __HIP__
    constexpr half_raw(unsigned short bits) : Base(__extension__ Base{.x = bits}) {}
    // For a project's own ROCm code, which expects HIP's initializer.
    template <class T, typename if_same<T, _Float16>::type = 0, class = void>
    constexpr half_raw(T number) : Base{number} {}
#else
    constexpr half_raw(unsigned short bits) : Base{bits} {}
#endif
    template <class T, typename if_same<T, __half>::type = 0>
    HIPIFY_ANYWHERE_FN half_raw(const T& value) : Base(value.operator Base()) {}
    template <class T, typename if_same<T, __half>::type = 0>
    HIPIFY_ANYWHERE_FN half_raw(const volatile T& value) : Base(value.operator Base()) {}
};
}  // namespace builtin
}  // namespace hipify

typedef hipify::builtin::half_raw<__half_raw> hipify_half_raw;

// It converts to and from HIP's pair, which may be incomplete until then.
struct alignas(4) hipify_half2_raw {
    unsigned short x, y;
    hipify_half2_raw() = default;
    constexpr hipify_half2_raw(unsigned short low, unsigned short high = 0) : x(low), y(high) {}
    template <class T, typename hipify::builtin::if_same<T, __half2>::type = 0>
    HIPIFY_ANYWHERE_FN hipify_half2_raw(const T& value) : hipify_half2_raw(hipify::builtin::bits_as<hipify_half2_raw>(value)) {}
    template <class T, typename hipify::builtin::if_same<T, __half2>::type = 0>
    HIPIFY_ANYWHERE_FN operator T() const { return hipify::builtin::bits_as<T>(*this); }
};

}  // extern "C++"
#else
typedef struct { unsigned short x; } hipify_half_raw;
typedef struct { unsigned short x, y; } hipify_half2_raw;
#endif
#endif
