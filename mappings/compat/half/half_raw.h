// The bits of a half. HIP's __half_raw takes an initializer as a number, so {0xfc00} would be 64512 and not -infinity,
// and the members of its __half2_raw are not integers.
#ifndef HIPIFY_HALF_RAW_H
#define HIPIFY_HALF_RAW_H
#include "builtin.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {

struct __half;
struct __half2;

namespace hipify {
namespace builtin {
template <class T, class Wanted> struct if_same {};
template <class T> struct if_same<T, T> { typedef int type; };
}  // namespace builtin
}  // namespace hipify

// Converts to and from HIP's `Value`, which may be incomplete until then.
#define HIPIFY_RAW_OF(Raw, Value)                                                                       \
    template <class T, typename hipify::builtin::if_same<T, Value>::type = 0>                           \
    HIPIFY_ANYWHERE_FN Raw(const T& value) : Raw(hipify::builtin::bits_as<Raw>(value)) {}               \
    template <class T, typename hipify::builtin::if_same<T, Value>::type = 0>                           \
    HIPIFY_ANYWHERE_FN operator T() const {                                                             \
        return hipify::builtin::bits_as<T>(*this);                                                      \
    }

// `data` is for a project's own ROCm code, which expects HIP's member.
struct alignas(2) hipify_half_raw {
    union {
        unsigned short x;
#ifdef __HIP__
        _Float16 data;
#endif
    };
    hipify_half_raw() = default;
    constexpr hipify_half_raw(unsigned short bits) : x(bits) {}
#ifdef __HIP__
    template <class T, typename hipify::builtin::if_same<T, _Float16>::type = 0, class = void>
    constexpr hipify_half_raw(T number) : data(number) {}
#endif
    HIPIFY_RAW_OF(hipify_half_raw, __half)
};

struct alignas(4) hipify_half2_raw {
    unsigned short x, y;
    hipify_half2_raw() = default;
    constexpr hipify_half2_raw(unsigned short low, unsigned short high = 0) : x(low), y(high) {}
    HIPIFY_RAW_OF(hipify_half2_raw, __half2)
};

#undef HIPIFY_RAW_OF
}  // extern "C++"
#else
typedef struct { unsigned short x; } hipify_half_raw;
typedef struct { unsigned short x, y; } hipify_half2_raw;
#endif
#endif
