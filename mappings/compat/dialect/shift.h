// Marks the count of a shift in device code. NVIDIA's GPUs shift every bit out when it is the type's width or more,
// and masks of lanes rely on that. AMD's use only the count's low bits.
#ifndef HIPIFY_SHIFT_H
#define HIPIFY_SHIFT_H

#if defined(__HIP_DEVICE_COMPILE__) && defined(__cplusplus)
extern "C++" {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
namespace hipify {
namespace shift {

#define HIPIFY_SHIFT_FN __attribute__((host, device, always_inline)) constexpr
// Wins over a class's own operator that takes anything.
#define HIPIFY_SHIFT_WINS __attribute__((enable_if(true, "")))

template <class N>
struct count {
    N bits;
    HIPIFY_SHIFT_FN operator N() const { return bits; }
};

template <class T, bool = __is_integral(T)>
struct if_integer {};
template <class T>
struct if_integer<T, true> {
    typedef decltype(+T()) promoted;
    static constexpr unsigned width = 8 * sizeof(promoted);
};
template <bool, class T = void>
struct only_if {};
template <class T>
struct only_if<true, T> {
    typedef T type;
};

// Numbers go by value, as they may be bit-fields.
enum mark { hipify_shift_count };
template <class N>
HIPIFY_SHIFT_FN typename only_if<__is_integral(N), count<N>>::type operator+(mark, N bits) {
    return {bits};
}
template <class N>
HIPIFY_SHIFT_FN typename only_if<__is_scalar(N) && !__is_integral(N), N>::type operator+(mark,
                                                                                         N other) HIPIFY_SHIFT_WINS {
    return other;
}
template <class N>
HIPIFY_SHIFT_FN typename only_if<!__is_scalar(__remove_cvref(N)), N&&>::type operator+(mark,
                                                                                       N&& other) HIPIFY_SHIFT_WINS {
    return static_cast<N&&>(other);
}

template <class T, class N>
HIPIFY_SHIFT_FN typename if_integer<T>::promoted operator<<(T value, count<N> by) {
    return unsigned(by.bits) < if_integer<T>::width ? value << unsigned(by.bits) : 0;
}
template <class T, class N>
HIPIFY_SHIFT_FN typename if_integer<T>::promoted operator>>(T value, count<N> by) {
    return unsigned(by.bits) < if_integer<T>::width ? value >> unsigned(by.bits)
                                                    : value >> (if_integer<T>::width - 1) >> 1;
}
template <class T, class N, class = typename if_integer<T>::promoted>
HIPIFY_SHIFT_FN T& operator<<=(T& value, count<N> by) {
    return value = value << by;
}
template <class T, class N, class = typename if_integer<T>::promoted>
HIPIFY_SHIFT_FN T& operator>>=(T& value, count<N> by) {
    return value = value >> by;
}

// A class, or an enum with operators, gets the count as it was written.
template <class T>
__attribute__((host, device)) T&& any();
#define HIPIFY_SHIFT_OTHER(op)                                                                                      \
    template <class T, class N,                                                                                     \
              class = typename only_if<__is_class(__remove_cvref(T)) || __is_scoped_enum(__remove_cvref(T))>::type> \
    HIPIFY_SHIFT_FN decltype(any<T>() op N()) operator op(T&& other, count<N> by) HIPIFY_SHIFT_WINS {               \
        return static_cast<T&&>(other) op N(by.bits);                                                               \
    }
HIPIFY_SHIFT_OTHER(<<)
HIPIFY_SHIFT_OTHER(>>)
HIPIFY_SHIFT_OTHER(<<=)
HIPIFY_SHIFT_OTHER(>>=)

#undef HIPIFY_SHIFT_FN
#undef HIPIFY_SHIFT_OTHER
#undef HIPIFY_SHIFT_WINS
}  // namespace shift
}  // namespace hipify
#pragma clang diagnostic pop
using hipify::shift::hipify_shift_count;
}
// In an `#if` the name is 0.
#define HIPIFY_SHIFT(...) (hipify_shift_count + (__VA_ARGS__))
#else
#define HIPIFY_SHIFT(...) (__VA_ARGS__)
#endif

#endif
