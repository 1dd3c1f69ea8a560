// nvcuda::wmma for fragments in the layout of the matrix cores, which translation asks for with `hipify_native`.
#ifndef HIPIFY_WMMA_NATIVE_H
#define HIPIFY_WMMA_NATIVE_H
#include "matrix_native.h"
#include "native_fragment.h"
#include "wmma_fragment.h"
#ifdef HIPIFY_MATRIX_CORES
extern "C++" {
namespace hipify {
namespace matrix {
namespace wmma {

template <class Use, class T, class Layout>
struct native_operand {
    static constexpr bool is_a = __is_same(Use, matrix_a);
    enum {
        num_elements = fragment<Use, 16, 16, 16, T, Layout>::num_elements,
        count = is_a ? tiles::native::a_words : tiles::native::b_words,
    };
    tiles::vector<unsigned, count> words;
};

template <class T>
struct native_accumulator {
    enum { num_elements = 8 };
    HIPIFY_WARP_FN static size_t offset(int i, unsigned stride, layout_t layout) {
        size_t row = tiles::native::sum_row(i), column = tiles::native::column();
        return layout == mem_row_major ? row * stride + column : column * stride + row;
    }

    T in_any_order[num_elements];
};

template <class Use, class T, class Layout>
HIPIFY_WARP_FN void fill_fragment(native_operand<Use, T, Layout>& to, const typename wmma_element<T>::storage& value) {
    unsigned short bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    to.words = bits * 0x10001u;
}

template <class T>
HIPIFY_WARP_FN void fill_fragment(native_accumulator<T>& to,
                                  const typename fragment<accumulator, 16, 16, 16, T>::element_type& value) {
#pragma unroll
    for (T& element : to.in_any_order) element = value;
}

template <class Use, class T, class Layout>
HIPIFY_WARP_FN void load_matrix_sync(native_operand<Use, T, Layout>& to, const void* from, unsigned stride) {
    typedef native_operand<Use, T, Layout> operand;
    typedef unsigned short __attribute__((may_alias)) bits;
    // CUDA asks for lines that start at multiples of 16 bytes.
    typedef unsigned __attribute__((ext_vector_type(operand::count), aligned(16), may_alias)) words;
    size_t line = operand::is_a ? tiles::native::a_row() : tiles::native::column();
    size_t start = operand::is_a ? tiles::native::a_start() : tiles::native::b_start();
    const bits* memory = static_cast<const bits*>(from);
    // Other lanes may have written the matrix just before, and may overwrite it just after.
    sync_warp();
    if (operand::is_a == __is_same(Layout, row_major)) {
        to.words = *reinterpret_cast<const words*>(memory + line * stride + start);
    } else {
        tiles::vector<unsigned short, 2 * operand::count> all;
#pragma unroll
        for (int i = 0; i < 2 * operand::count; i++) all[i] = memory[(start + i) * stride + line];
        to.words = words(all);
    }
    sync_warp();
}

template <class T>
HIPIFY_WARP_FN void load_matrix_sync(native_accumulator<T>& to, const T* from, unsigned stride, layout_t layout) {
    sync_warp();
#pragma unroll
    for (int i = 0; i < to.num_elements; i++) to.in_any_order[i] = from[to.offset(i, stride, layout)];
    sync_warp();
}

template <class T>
HIPIFY_WARP_FN void store_matrix_sync(T* to, const native_accumulator<T>& from, unsigned stride, layout_t layout) {
    sync_warp();
#pragma unroll
    for (int i = 0; i < from.num_elements; i++) to[from.offset(i, stride, layout)] = from.in_any_order[i];
    sync_warp();
}

template <class D, class T, class LayoutA, class LayoutB, class C>
HIPIFY_WARP_FN void mma_sync(native_accumulator<D>& d, const native_operand<matrix_a, T, LayoutA>& a,
                             const native_operand<matrix_b, T, LayoutB>& b, const native_accumulator<C>& c,
                             bool saturate = false) {
    float sums[8];
#pragma unroll
    for (int i = 0; i < d.num_elements; i++) sums[i] = wmma_arithmetic::start(c.in_any_order[i]);
    tiles::native::multiply_add<wmma_element<T>::format>(sums, a.words, b.words);
#pragma unroll
    for (int i = 0; i < d.num_elements; i++)
        d.in_any_order[i] = wmma_arithmetic::finish(d.in_any_order, sums[i], c.in_any_order[i], saturate);
}

}  // namespace wmma
}  // namespace matrix

// Fragments of these types meet no others in a product.
#define HIPIFY_NATIVE_OPERAND(Use, T)                                                           \
    template <class Layout>                                                                     \
    struct in_native_layout<matrix::wmma::fragment<matrix::wmma::Use, 16, 16, 16, T, Layout>> { \
        typedef matrix::wmma::native_operand<matrix::wmma::Use, T, Layout> type;                \
    };
#define HIPIFY_NATIVE_ACCUMULATOR(T)                                                            \
    template <>                                                                                 \
    struct in_native_layout<matrix::wmma::fragment<matrix::wmma::accumulator, 16, 16, 16, T>> { \
        typedef matrix::wmma::native_accumulator<T> type;                                       \
    };
HIPIFY_NATIVE_OPERAND(matrix_a, __half)
HIPIFY_NATIVE_OPERAND(matrix_b, __half)
HIPIFY_NATIVE_OPERAND(matrix_a, __hip_bfloat16)
HIPIFY_NATIVE_OPERAND(matrix_b, __hip_bfloat16)
HIPIFY_NATIVE_ACCUMULATOR(float)
HIPIFY_NATIVE_ACCUMULATOR(__half)
#undef HIPIFY_NATIVE_OPERAND
#undef HIPIFY_NATIVE_ACCUMULATOR

}  // namespace hipify
}  // extern "C++"
#endif
#endif
