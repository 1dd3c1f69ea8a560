// cuda::std's pair, tuple and array: the standard library's, with the members that device code could not call.
#ifndef HIPIFY_STD_TUPLE_H
#define HIPIFY_STD_TUPLE_H
#include "std_core.h"
#ifdef HIPIFY_HAS_STD
extern "C++" {
#include <array>
#include <tuple>

namespace hipify_cuda {
namespace std {

using ::std::get, ::std::tuple_element, ::std::tuple_element_t, ::std::tuple_size, ::std::tuple_size_v;
using ::std::apply, ::std::make_from_tuple;

// Assigning to it does nothing.
struct ignorer {
    template <class T> HIPIFY_STD_FN constexpr const ignorer& operator=(const T&) const { return *this; }
};
inline constexpr ignorer ignore{};

// Device code cannot call inherited constructors, so these pass their arguments on.
template <class A, class B> struct pair : ::std::pair<A, B> {
    pair() = default;
    pair(const pair&) = default;
    pair(pair&&) = default;
    HIPIFY_STD_FN constexpr pair(const A& a, const B& b) : ::std::pair<A, B>(a, b) {}
    template <class C = A, class D = B, if_constructible<::std::pair<A, B>, C, D> = 0>
    HIPIFY_STD_FN constexpr pair(C&& a, D&& b) : ::std::pair<A, B>(static_cast<C&&>(a), static_cast<D&&>(b)) {}
    template <class C, class D> HIPIFY_STD_FN constexpr pair(const ::std::pair<C, D>& other) : ::std::pair<A, B>(other) {}
    template <class C, class D> HIPIFY_STD_FN constexpr pair& operator=(const ::std::pair<C, D>& other) {
        this->first = other.first;
        this->second = other.second;
        return *this;
    }
    HIPIFY_STD_FN constexpr pair& operator=(const pair& other) { return operator=<A, B>(other); }
};
template <class A, class B> HIPIFY_STD_GUIDE pair(A, B) -> pair<A, B>;
template <class A, class B> HIPIFY_STD_FN constexpr pair<decay_t<A>, decay_t<B>> make_pair(A&& a, B&& b) {
    return {static_cast<A&&>(a), static_cast<B&&>(b)};
}

template <class... T> struct tuple : ::std::tuple<T...> {
    tuple() = default;
    tuple(const tuple&) = default;
    tuple(tuple&&) = default;
    template <size_t count = sizeof...(T), enable_if_t<count != 0, int> = 0>
    HIPIFY_STD_FN constexpr tuple(const T&... values) : ::std::tuple<T...>(values...) {}
    template <class First, class... More, enable_if_t<sizeof...(More) != 0 || !is_same_v<decay_t<First>, tuple>, int> = 0,
              if_constructible<::std::tuple<T...>, First, More...> = 0>
    HIPIFY_STD_FN constexpr tuple(First&& first, More&&... more)
        : ::std::tuple<T...>(static_cast<First&&>(first), static_cast<More&&>(more)...) {}
    HIPIFY_STD_FN constexpr tuple& operator=(const tuple& other) { return assign(other, index_sequence_for<T...>()); }
    template <class Other, enable_if_t<tuple_size<Other>::value == sizeof...(T), int> = 0>
    HIPIFY_STD_FN constexpr tuple& operator=(const Other& other) {
        return assign(other, index_sequence_for<T...>());
    }

  private:
    template <class Other, size_t... i> HIPIFY_STD_FN constexpr tuple& assign(const Other& other, index_sequence<i...>) {
        (void(::std::get<i>(*this) = ::std::get<i>(other)), ...);
        return *this;
    }
};
template <class... T> HIPIFY_STD_GUIDE tuple(T...) -> tuple<T...>;
template <class... T> HIPIFY_STD_FN constexpr tuple<decay_t<T>...> make_tuple(T&&... values) {
    return tuple<decay_t<T>...>(static_cast<T&&>(values)...);
}
template <class... T> HIPIFY_STD_FN constexpr tuple<T&...> tie(T&... objects) { return tuple<T&...>(objects...); }
template <class... T> HIPIFY_STD_FN constexpr tuple<T&&...> forward_as_tuple(T&&... values) {
    return tuple<T&&...>(static_cast<T&&>(values)...);
}

template <class... T> HIPIFY_STD_FN constexpr ::std::tuple<T...> standard_tuple(::std::tuple<T...> value) { return value; }
template <class A, class B> HIPIFY_STD_FN constexpr ::std::tuple<A, B> standard_tuple(::std::pair<A, B> value) { return value; }
template <class... T> HIPIFY_STD_FN constexpr tuple<T...> own_tuple(::std::tuple<T...>&& value) { return ::std::move(value); }
template <class... Tuples> HIPIFY_STD_FN constexpr auto tuple_cat(const Tuples&... tuples) {
    return std::own_tuple(::std::tuple_cat(std::standard_tuple(tuples)...));
}

template <class T, size_t count> struct array : ::std::array<T, count> {
    HIPIFY_STD_FN constexpr void fill(const T& value) {
        for (T& element : *this) element = value;
    }
    HIPIFY_STD_FN constexpr void swap(array& other) { std::swap(*this, other); }
    friend HIPIFY_STD_FN constexpr bool operator==(const array& a, const array& b) {
        for (size_t i = 0; i != count; i++)
            if (!(a[i] == b[i])) return false;
        return true;
    }
    friend HIPIFY_STD_FN constexpr bool operator!=(const array& a, const array& b) { return !(a == b); }
};
template <class T, class... More> HIPIFY_STD_GUIDE array(T, More...) -> array<T, 1 + sizeof...(More)>;

}  // namespace std
}  // namespace hipify_cuda

namespace std {
template <class A, class B> struct tuple_size<hipify_cuda::std::pair<A, B>> : tuple_size<pair<A, B>> {};
template <class... T> struct tuple_size<hipify_cuda::std::tuple<T...>> : tuple_size<tuple<T...>> {};
template <class T, size_t n> struct tuple_size<hipify_cuda::std::array<T, n>> : tuple_size<array<T, n>> {};
template <size_t i, class A, class B> struct tuple_element<i, hipify_cuda::std::pair<A, B>> : tuple_element<i, pair<A, B>> {};
template <size_t i, class... T> struct tuple_element<i, hipify_cuda::std::tuple<T...>> : tuple_element<i, tuple<T...>> {};
template <size_t i, class T, size_t n> struct tuple_element<i, hipify_cuda::std::array<T, n>> : tuple_element<i, array<T, n>> {};
}  // namespace std

}  // extern "C++"
#endif
#endif
