// CUB's device-wide algorithms that only some releases of hipCUB have.
#ifndef HIPIFY_CUB_DEVICE_H
#define HIPIFY_CUB_DEVICE_H
#include "cub_core.h"
#ifdef HIPIFY_CUB
extern "C++" {
#include <rocprim/device/device_merge.hpp>

namespace hipify_cub {

// ROCm 10 has none. Each thread sums one row.
struct DeviceSpmv {
    template <class T>
    struct Row {
        const T *values, *x;
        const int *offsets, *columns;
        T* y;
        __device__ void operator()(size_t row) const {
            T sum = T(0);
            for (int i = offsets[row]; i < offsets[row + 1]; i++) sum += values[i] * x[columns[i]];
            y[row] = sum;
        }
    };
    template <class T>
    static hipError_t CsrMV(void* storage, size_t& bytes, const T* values, const int* offsets, const int* columns,
                            const T* x, T* y, int rows, int column_count, int /* nonzeros */,
                            hipStream_t stream = nullptr, bool /* synchronous */ = false) {
        if (rows < 0 || column_count < 0) return hipErrorInvalidValue;
        if (hipify::only_asks_for_size(storage, bytes)) return hipSuccess;
        return hipify::for_each_index(rows, Row<T>{values, x, offsets, columns, y}, stream);
    }
};

#if HIPCUB_VERSION >= 400200
using hipcub::DeviceFor;
using hipcub::DeviceMerge;
#else
struct DeviceMerge {
    template <class Keys1, class Keys2, class Out, class Less = rocprim::less<> >
    static hipError_t MergeKeys(void* storage, size_t& bytes, Keys1 keys1, size_t count1, Keys2 keys2, size_t count2,
                                Out out, Less less = {}, hipStream_t stream = nullptr) {
        return rocprim::merge(storage, bytes, keys1, keys2, out, count1, count2, less, stream);
    }
    template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut,
              class Less = rocprim::less<> >
    static hipError_t MergePairs(void* storage, size_t& bytes, Keys1 keys1, Values1 values1, size_t count1, Keys2 keys2,
                                 Values2 values2, size_t count2, KeysOut keys, ValuesOut values, Less less = {},
                                 hipStream_t stream = nullptr) {
        return rocprim::merge(storage, bytes, keys1, keys2, keys, values1, values2, values, count1, count2, less,
                              stream);
    }
};

struct DeviceFor {
    template <class Index, class Op>
    struct WithIndex {
        Op op;
        __device__ void operator()(size_t index) { (void)op(Index(index)); }
    };
    template <class Iterator, class Op>
    struct WithElement {
        Iterator first;
        Op op;
        __device__ void operator()(size_t index) { (void)op(first[index]); }
    };
    template <class Index, class Op>
    static hipError_t Bulk(Index count, Op op, hipStream_t stream = nullptr) {
        return hipify::for_each_index(count, WithIndex<Index, Op>{op}, stream);
    }
    template <class Iterator, class Count, class Op>
    static hipError_t ForEachN(Iterator first, Count count, Op op, hipStream_t stream = nullptr) {
        return hipify::for_each_index(count, WithElement<Iterator, Op>{first, op}, stream);
    }
    template <class Iterator, class Op>
    static hipError_t ForEach(Iterator first, Iterator last, Op op, hipStream_t stream = nullptr) {
        return ForEachN(first, last - first, op, stream);
    }
    template <class Index, class Op>
    static hipError_t Bulk(void* storage, size_t& bytes, Index count, Op op, hipStream_t stream = nullptr) {
        return hipify::only_asks_for_size(storage, bytes) ? hipSuccess : Bulk(count, op, stream);
    }
    template <class Iterator, class Count, class Op>
    static hipError_t ForEachN(void* storage, size_t& bytes, Iterator first, Count count, Op op,
                               hipStream_t stream = nullptr) {
        return hipify::only_asks_for_size(storage, bytes) ? hipSuccess : ForEachN(first, count, op, stream);
    }
    template <class Iterator, class Op>
    static hipError_t ForEach(void* storage, size_t& bytes, Iterator first, Iterator last, Op op,
                              hipStream_t stream = nullptr) {
        return ForEachN(storage, bytes, first, last - first, op, stream);
    }
    // These may work on copies of the elements, and need not.
    template <class... Arguments>
    static hipError_t ForEachCopy(Arguments&&... arguments) {
        return ForEach(arguments...);
    }
    template <class... Arguments>
    static hipError_t ForEachCopyN(Arguments&&... arguments) {
        return ForEachN(arguments...);
    }
};
#endif

}  // namespace hipify_cub
}  // extern "C++"
#endif
#endif
