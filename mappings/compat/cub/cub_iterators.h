// CUB's iterators that compute their elements, which ROCm 10 took out of hipCUB.
#ifndef HIPIFY_CUB_ITERATORS_H
#define HIPIFY_CUB_ITERATORS_H
#include "cub_core.h"
#ifdef HIPIFY_CUB
extern "C++" {
#include <iterator>
#if __has_include(<thrust/iterator/iterator_traits.h>)
#include <thrust/iterator/iterator_traits.h>
#endif

namespace hipify {

// All of an iterator that follows from its `position`, a number or another iterator, and from its `operator*`.
template <class Self, class Position, class Value, class Offset>
struct positioned {
    using self_type = Self;
    using difference_type = Offset;
    using value_type = Value;
    using pointer = Value*;
    using reference = Value;
    // rocPRIM takes no other, not even one derived from this.
    using iterator_category = std::random_access_iterator_tag;

    Position position;

    __host__ __device__ explicit positioned(Position start) : position(start) {}
    template <class Distance>
    __host__ __device__ Self& operator+=(Distance n) {
        position += n;
        return static_cast<Self&>(*this);
    }
    template <class Distance>
    __host__ __device__ Self& operator-=(Distance n) {
        position -= n;
        return static_cast<Self&>(*this);
    }
    template <class Distance>
    __host__ __device__ Self operator+(Distance n) const {
        return copy() += n;
    }
    template <class Distance, class = decltype(Offset(std::declval<Distance>()))>
    __host__ __device__ Self operator-(Distance n) const {
        return copy() -= n;
    }
    __host__ __device__ Self& operator++() { return *this += 1; }
    __host__ __device__ Self& operator--() { return *this -= 1; }
    __host__ __device__ Self operator++(int) { return ++*this - 1; }
    __host__ __device__ Self operator--(int) { return --*this + 1; }
    template <class Distance>
    __host__ __device__ Value operator[](Distance n) const {
        return *(*this + n);
    }
    __host__ __device__ Offset operator-(const Self& other) const { return Offset(position - other.position); }
    friend __host__ __device__ Self operator+(Offset n, const Self& it) { return it + n; }
    friend __host__ __device__ bool operator==(const Self& a, const Self& b) { return a.position == b.position; }
    friend __host__ __device__ bool operator!=(const Self& a, const Self& b) { return !(a == b); }
    friend __host__ __device__ bool operator<(const Self& a, const Self& b) { return a.position < b.position; }
    friend __host__ __device__ bool operator>(const Self& a, const Self& b) { return b < a; }
    friend __host__ __device__ bool operator<=(const Self& a, const Self& b) { return !(b < a); }
    friend __host__ __device__ bool operator>=(const Self& a, const Self& b) { return !(a < b); }

  private:
    __host__ __device__ Self copy() const { return static_cast<const Self&>(*this); }
};

template <class T>
struct pointed_at {
    T value;
    __host__ __device__ const T* operator->() const { return &value; }
};

// rocPRIM declares variables of an output's value type, so unlike CUB's this one is not void.
struct discarded {
    discarded() = default;
    template <class T>
    __host__ __device__ discarded(const T&) {}
};

}  // namespace hipify

namespace hipify_cub {

template <class T, class Offset = ptrdiff_t>
struct CountingInputIterator : hipify::positioned<CountingInputIterator<T, Offset>, T, T, Offset> {
    __host__ __device__ CountingInputIterator(const T& first) : CountingInputIterator::positioned(first) {}
    __host__ __device__ T operator*() const { return this->position; }
    __host__ __device__ T* operator->() { return &this->position; }
};

template <class T, class Offset = ptrdiff_t>
struct ConstantInputIterator : hipify::positioned<ConstantInputIterator<T, Offset>, Offset, T, Offset> {
    __host__ __device__ ConstantInputIterator(T constant, Offset offset = 0)
        : ConstantInputIterator::positioned(offset), value(constant) {}
    __host__ __device__ T operator*() const { return value; }
    __host__ __device__ T* operator->() { return &value; }

  private:
    T value;
};

template <class T, class Op, class Input, class Offset = ptrdiff_t>
struct TransformInputIterator : hipify::positioned<TransformInputIterator<T, Op, Input, Offset>, Input, T, Offset> {
    __host__ __device__ TransformInputIterator(Input input, Op conversion)
        : TransformInputIterator::positioned(input), op(conversion) {}
    __host__ __device__ T operator*() const { return op(*this->position); }
    __host__ __device__ hipify::pointed_at<T> operator->() const { return {**this}; }

  private:
    Op op;
};

template <class Offset = ptrdiff_t>
struct DiscardOutputIterator : hipify::positioned<DiscardOutputIterator<Offset>, Offset, hipify::discarded, Offset> {
    __host__ __device__ DiscardOutputIterator(Offset offset = 0) : DiscardOutputIterator::positioned(offset) {}
    __host__ __device__ hipify::discarded operator*() const { return {}; }
    __host__ __device__ operator void*() const { return nullptr; }
};

}  // namespace hipify_cub

// By their category Thrust would take them for the host's. As in CUB, the other iterators of a call decide.
#if __has_include(<thrust/iterator/iterator_traits.h>)
#define HIPIFY_ANY_SYSTEM(Iterator)                              \
    template <class... Arguments>                                \
    struct iterator_system<hipify_cub::Iterator<Arguments...>> { \
        using type = any_system_tag;                             \
    };
THRUST_NAMESPACE_BEGIN
HIPIFY_ANY_SYSTEM(CountingInputIterator)
HIPIFY_ANY_SYSTEM(ConstantInputIterator)
HIPIFY_ANY_SYSTEM(TransformInputIterator)
HIPIFY_ANY_SYSTEM(DiscardOutputIterator)
THRUST_NAMESPACE_END
#undef HIPIFY_ANY_SYSTEM
#endif
}  // extern "C++"
#endif
#endif
