// cuda::std::optional: the standard library's, with the members that device code could not call.
#ifndef HIPIFY_STD_OPTIONAL_H
#define HIPIFY_STD_OPTIONAL_H
#include "std_core.h"
#ifdef HIPIFY_HAS_STD
extern "C++" {
#include <optional>

namespace hipify_cuda {
namespace std {

using ::std::in_place, ::std::in_place_t, ::std::nullopt, ::std::nullopt_t;

// Assignments go through the constructors.
template <class T> struct optional : ::std::optional<T> {
    using ::std::optional<T>::optional;
    HIPIFY_STD_FN constexpr void reset() { *this = optional(); }
    template <class... Arguments> HIPIFY_STD_FN constexpr T& emplace(Arguments&&... arguments) {
        return *(*this = optional(in_place, static_cast<Arguments&&>(arguments)...));
    }
#ifdef __HIP__
    // Device code cannot throw.
    using ::std::optional<T>::value;
#define HIPIFY_VALUE(qualifier)                                                               \
    __device__ constexpr qualifier T& value() qualifier& __attribute__((enable_if(true, ""))) { \
        if (!this->has_value()) __builtin_trap();                                             \
        return **this;                                                                        \
    }
    HIPIFY_VALUE()
    HIPIFY_VALUE(const)
#undef HIPIFY_VALUE
#endif
    friend HIPIFY_STD_FN constexpr bool operator==(const optional& a, const optional& b) {
        return a && b ? *a == *b : !a == !b;
    }
    friend HIPIFY_STD_FN constexpr bool operator!=(const optional& a, const optional& b) { return !(a == b); }
};
template <class T> optional(T) -> optional<T>;
template <class T> HIPIFY_STD_FN constexpr optional<decay_t<T>> make_optional(T&& value) { return static_cast<T&&>(value); }

}  // namespace std
}  // namespace hipify_cuda
}  // extern "C++"
#endif
#endif
