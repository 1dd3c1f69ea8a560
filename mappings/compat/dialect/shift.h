// Marks the count of a shift in device code. NVIDIA's GPUs shift every bit out when it is the type's width or more,
// and masks of lanes rely on that. AMD's use only the count's low bits.
#ifndef HIPIFY_SHIFT_H
#define HIPIFY_SHIFT_H

#if defined(__HIP_DEVICE_COMPILE__) && defined(__cplusplus)
extern "C++" {
namespace hipify {
namespace shift {

#define HIPIFY_SHIFT_FN __attribute__((host, device, always_inline)) constexpr

template <class N>
struct count {
    N bits;
    // For a class with a shift of its own.
    HIPIFY_SHIFT_FN operator N() const { return bits; }
};

template <class T, bool = __is_integral(T)>
struct if_integer {};
template <class T>
struct if_integer<T, true> {
    typedef decltype(+T()) promoted;
    typedef count<T> counted;
    static constexpr unsigned width = 8 * sizeof(promoted);
};
template <class T, bool = __is_integral(T)>
struct unless_integer {
    typedef void type;
};
template <class T>
struct unless_integer<T, true> {};

template <class N>
HIPIFY_SHIFT_FN typename if_integer<N>::counted of(N bits) {
    return {bits};
}
template <class N, class = typename unless_integer<__remove_cvref(N)>::type>
HIPIFY_SHIFT_FN N&& of(N&& other) {
    return static_cast<N&&>(other);
}

template <class T, class N>
HIPIFY_SHIFT_FN typename if_integer<T>::promoted operator<<(T value, count<N> by) {
    return unsigned(by.bits) < if_integer<T>::width ? value << unsigned(by.bits) : 0;
}
template <class T, class N>
HIPIFY_SHIFT_FN typename if_integer<T>::promoted operator>>(T value, count<N> by) {
    return unsigned(by.bits) < if_integer<T>::width ? value >> unsigned(by.bits) : value >> (if_integer<T>::width - 1) >> 1;
}
template <class T, class N, class = typename if_integer<T>::promoted>
HIPIFY_SHIFT_FN T& operator<<=(T& value, count<N> by) {
    return value = value << by;
}
template <class T, class N, class = typename if_integer<T>::promoted>
HIPIFY_SHIFT_FN T& operator>>=(T& value, count<N> by) {
    return value = value >> by;
}

#undef HIPIFY_SHIFT_FN
}  // namespace shift
}  // namespace hipify
}
#define HIPIFY_SHIFT(...) (::hipify::shift::of((__VA_ARGS__)))
#else
#define HIPIFY_SHIFT(...) (__VA_ARGS__)
#endif

#endif
