// cuda::std::span, which unlike the standard library's does not wait for C++20.
#ifndef HIPIFY_STD_SPAN_H
#define HIPIFY_STD_SPAN_H
#include "std_tuple.h"
#ifdef HIPIFY_HAS_STD
extern "C++" {
namespace hipify_cuda {
namespace std {

inline constexpr size_t dynamic_extent = ~size_t(0);

template <class T, size_t fixed = dynamic_extent> class span {
    template <class U> using if_element = enable_if_t<is_convertible_v<U (*)[], T (*)[]>, int>;
    T* start = nullptr;
    size_t length = 0;

  public:
    using element_type = T;
    using value_type = remove_cv_t<T>;
    using size_type = size_t;
    using difference_type = ptrdiff_t;
    using pointer = T*;
    using reference = T&;
    using iterator = T*;
    static constexpr size_t extent = fixed;

    span() = default;
    HIPIFY_STD_FN constexpr span(T* first, size_t count) : start(first), length(count) {}
    template <class U, if_element<U> = 0> HIPIFY_STD_FN constexpr span(T* first, U* last) : span(first, size_t(last - first)) {}
    template <size_t count> HIPIFY_STD_FN constexpr span(type_identity_t<T> (&elements)[count]) : span(elements, count) {}
    template <class Range, if_element<remove_pointer_t<decltype(declval<Range&>().data())>> = 0>
    HIPIFY_STD_FN constexpr span(Range&& range) : span(range.data(), range.size()) {}

    HIPIFY_STD_FN constexpr T* data() const { return start; }
    HIPIFY_STD_FN constexpr size_t size() const { return fixed == dynamic_extent ? length : fixed; }
    HIPIFY_STD_FN constexpr size_t size_bytes() const { return size() * sizeof(T); }
    HIPIFY_STD_FN constexpr bool empty() const { return size() == 0; }
    HIPIFY_STD_FN constexpr T* begin() const { return start; }
    HIPIFY_STD_FN constexpr T* end() const { return start + size(); }
    HIPIFY_STD_FN constexpr T& operator[](size_t index) const { return start[index]; }
    HIPIFY_STD_FN constexpr T& front() const { return start[0]; }
    HIPIFY_STD_FN constexpr T& back() const { return start[size() - 1]; }

    HIPIFY_STD_FN constexpr span<T> first(size_t count) const { return {start, count}; }
    HIPIFY_STD_FN constexpr span<T> last(size_t count) const { return {end() - count, count}; }
    HIPIFY_STD_FN constexpr span<T> subspan(size_t offset, size_t count = dynamic_extent) const {
        return {start + offset, count == dynamic_extent ? size() - offset : count};
    }
    template <size_t count> HIPIFY_STD_FN constexpr span<T, count> first() const { return first(count); }
    template <size_t count> HIPIFY_STD_FN constexpr span<T, count> last() const { return last(count); }
    template <size_t offset, size_t count = dynamic_extent> HIPIFY_STD_FN constexpr auto subspan() const {
        return span<T, count == dynamic_extent && fixed != dynamic_extent ? fixed - offset : count>(subspan(offset, count));
    }
};
template <class T, class End> HIPIFY_STD_GUIDE span(T*, End) -> span<T>;
template <class T, size_t count> HIPIFY_STD_GUIDE span(T (&)[count]) -> span<T, count>;
template <class T, size_t count> HIPIFY_STD_GUIDE span(array<T, count>&) -> span<T, count>;
template <class T, size_t count> HIPIFY_STD_GUIDE span(const array<T, count>&) -> span<const T, count>;
template <class Range> HIPIFY_STD_GUIDE span(Range&&) -> span<remove_pointer_t<decltype(declval<Range&>().data())>>;

}  // namespace std
}  // namespace hipify_cuda
}  // extern "C++"
#endif
#endif
