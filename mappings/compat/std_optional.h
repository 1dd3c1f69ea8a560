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
    HIPIFY_STD_FN constexpr T& value() { return require_value(), **this; }
    HIPIFY_STD_FN constexpr const T& value() const { return require_value(), **this; }

  private:
    HIPIFY_STD_FN constexpr void require_value() const {
#ifdef __HIP_DEVICE_COMPILE__
        if (!this->has_value()) __builtin_trap();
#else
        static_cast<void>(::std::optional<T>::value());
#endif
    }
};
template <class T> optional(T) -> optional<T>;

// The standard library's would take one of the two for a plain value.
#define HIPIFY_COMPARISON(symbol)                                                                                   \
    template <class T, class U> HIPIFY_STD_FN constexpr bool operator symbol(const optional<T>& a, const optional<U>& b) { \
        return a && b ? *a symbol *b : bool(a) symbol bool(b);                                                      \
    }
HIPIFY_COMPARISON(==)
HIPIFY_COMPARISON(!=)
HIPIFY_COMPARISON(<)
HIPIFY_COMPARISON(<=)
HIPIFY_COMPARISON(>)
HIPIFY_COMPARISON(>=)
#undef HIPIFY_COMPARISON

template <class T> HIPIFY_STD_FN constexpr optional<decay_t<T>> make_optional(T&& value) { return static_cast<T&&>(value); }

}  // namespace std
}  // namespace hipify_cuda
}  // extern "C++"
#endif
#endif
