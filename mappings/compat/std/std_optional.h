// cuda::std::optional, built from those members of the standard library's that device code can call.
#ifndef HIPIFY_STD_OPTIONAL_H
#define HIPIFY_STD_OPTIONAL_H
#include "std_core.h"
#ifdef HIPIFY_HAS_STD
extern "C++" {
#include <optional>

namespace hipify_cuda {
namespace std {

using ::std::in_place, ::std::in_place_t, ::std::nullopt, ::std::nullopt_t;

template <class T> class optional;
template <class T> constexpr bool is_optional = false;
template <class T> constexpr bool is_optional<optional<T>> = true;

// Assignments go through the constructors.
template <class T> class optional {
    ::std::optional<T> held;

    HIPIFY_STD_FN constexpr void require_value() const {
#ifdef __HIP_DEVICE_COMPILE__
        if (!held) __builtin_trap();
#else
        static_cast<void>(held.value());
#endif
    }

  public:
    using value_type = T;

    optional() = default;
    HIPIFY_STD_FN constexpr optional(nullopt_t) {}
    template <class... Arguments>
    HIPIFY_STD_FN constexpr explicit optional(in_place_t, Arguments&&... arguments)
        : held(in_place, static_cast<Arguments&&>(arguments)...) {}
    template <class U = T, enable_if_t<!is_optional<decay_t<U>>, int> = 0, if_constructible<T, U> = 0>
    HIPIFY_STD_FN constexpr optional(U&& value) : optional(in_place, static_cast<U&&>(value)) {}
    template <class U, if_constructible<T, const U&> = 0>
    HIPIFY_STD_FN constexpr optional(const optional<U>& other)
        : optional(other ? optional(in_place, *other) : optional()) {}

    HIPIFY_STD_FN constexpr bool has_value() const { return held.has_value(); }
    HIPIFY_STD_FN constexpr explicit operator bool() const { return has_value(); }
    HIPIFY_STD_FN constexpr T& operator*() { return *held; }
    HIPIFY_STD_FN constexpr const T& operator*() const { return *held; }
    HIPIFY_STD_FN constexpr T* operator->() { return held.operator->(); }
    HIPIFY_STD_FN constexpr const T* operator->() const { return held.operator->(); }
    HIPIFY_STD_FN constexpr T& value() { return require_value(), *held; }
    HIPIFY_STD_FN constexpr const T& value() const { return require_value(), *held; }
    template <class U> HIPIFY_STD_FN constexpr T value_or(U&& other) const {
        return held.value_or(static_cast<U&&>(other));
    }

    HIPIFY_STD_FN constexpr void reset() { *this = optional(); }
    template <class... Arguments> HIPIFY_STD_FN constexpr T& emplace(Arguments&&... arguments) {
        return *(*this = optional(in_place, static_cast<Arguments&&>(arguments)...));
    }

    // What stands for an operand in a comparison.
    friend HIPIFY_STD_FN constexpr const ::std::optional<T>& compared(const optional& self) { return self.held; }
};
template <class T> HIPIFY_STD_GUIDE optional(T) -> optional<T>;

template <class T> HIPIFY_STD_FN constexpr const T& compared(const T& plain) { return plain; }
#define HIPIFY_COMPARISON(symbol)                                                       \
    template <class A, class B, enable_if_t<is_optional<A> || is_optional<B>, int> = 0> \
    HIPIFY_STD_FN constexpr bool operator symbol(const A& a, const B& b) {              \
        return compared(a) symbol compared(b);                                          \
    }
HIPIFY_COMPARISON(==)
HIPIFY_COMPARISON(!=)
HIPIFY_COMPARISON(<)
HIPIFY_COMPARISON(<=)
HIPIFY_COMPARISON(>)
HIPIFY_COMPARISON(>=)
#undef HIPIFY_COMPARISON

template <class T> HIPIFY_STD_FN constexpr optional<decay_t<T>> make_optional(T&& value) {
    return static_cast<T&&>(value);
}

}  // namespace std
}  // namespace hipify_cuda
}  // extern "C++"
#endif
#endif
