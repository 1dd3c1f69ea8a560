// CUDA's mma.h: nvcuda::wmma.
#ifndef HIPIFY_WMMA_H
#define HIPIFY_WMMA_H
#include "matrix.h"
#include "wmma_fragment.h"
#include "wmma_native.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {

// `along_k` says whether the elements of a line are neighbours in memory.
template <class T, int Lines, int K, bool IsA>
HIPIFY_WARP_FN void wmma_load(wmma_operand<T, Lines, K, IsA>& to, const void* from, unsigned stride, bool along_k) {
    typedef wmma_operand<T, Lines, K, IsA> operand;
    typedef typename operand::storage_element_type stored;
    constexpr int per_word = operand::distinct / operand::words;
    constexpr int packed = 8 * sizeof(stored) / operand::traits::bits;
    const stored* memory = static_cast<const stored*>(from);
    // Other lanes may have written the matrix just before, and may overwrite it just after.
    sync_warp();
#pragma unroll
    for (int tile = 0; tile < operand::words; tile++) {
        int line_tile = tile / operand::k_tiles, k_tile = tile % operand::k_tiles;
        if (along_k) {
            // CUDA asks for lines that start at multiples of 16 bytes.
            typedef typename operand::traits::word __attribute__((may_alias)) word;
            const stored* line = memory + size_t(line_tile * 8 + wmma_row()) * (stride / packed);
            word bits = reinterpret_cast<const word*>(line)[k_tile * 4 + wmma_quarter()];
            __builtin_memcpy(static_cast<void*>(&to.x[operand::word_of(line_tile, k_tile) * per_word]), &bits, sizeof(bits));
            continue;
        }
#pragma unroll
        for (int i = 0; i < per_word; i++) {
            size_t line = line_tile * 8 + wmma_row(), k = (k_tile * 4 + wmma_quarter()) * per_word + i;
            to.x[operand::word_of(line_tile, k_tile) * per_word + i] = memory[k * stride + line];
        }
    }
    sync_warp();
#pragma unroll
    for (int i = operand::distinct; i < operand::num_storage_elements; i++) to.x[i] = to.x[i - operand::distinct];
}

template <class Operand, class Word, int Tiles, int K>
HIPIFY_WARP_FN void wmma_words(Word (&words)[Tiles][K], const Operand& from) {
#pragma unroll
    for (int i = 0; i < Tiles * K; i++) {
        const char* word = reinterpret_cast<const char*>(from.x) + Operand::word_of(i / K, i % K) * sizeof(Word);
        __builtin_memcpy(&words[i / K][i % K], word, sizeof(Word));
    }
}

// Adds the product to each element of the result that this lane holds.
template <class Result, tiles::format F, class A, class B, class Sum>
HIPIFY_WARP_FN void wmma_multiply(Sum* sums, const A& a, const B& b) {
    tiles::word<F> rows[A::line_tiles][A::k_tiles], columns[B::line_tiles][B::k_tiles];
    tiles::sum<F> all[A::line_tiles][B::line_tiles][2];
    hipify::wmma_words(rows, a), hipify::wmma_words(columns, b);
#pragma unroll
    for (int i = 0; i < Result::num_elements; i++) all[Result::row_tile(i)][Result::column_tile(i)][i % 2] = sums[i];
    tiles::multiply_add<F, F, true>(all, rows, columns);
#pragma unroll
    for (int i = 0; i < Result::num_elements; i++) sums[i] = all[Result::row_tile(i)][Result::column_tile(i)][i % 2];
}

// Elements of less than a byte fill a word many times over.
template <class Stored, class T> HIPIFY_WARP_FN Stored wmma_repeat(Stored value, T*) { return value; }
#define HIPIFY_REPEAT(T, Stored, mask)                                                                   \
    HIPIFY_WARP_FN Stored wmma_repeat(Stored value, matrix::wmma::experimental::precision::T*) {         \
        return Stored((value & mask) * (~0u / mask));                                                    \
    }
HIPIFY_REPEAT(s4, int, 15u)
HIPIFY_REPEAT(u4, unsigned, 15u)
HIPIFY_REPEAT(b1, unsigned, 1u)
#undef HIPIFY_REPEAT

namespace matrix {
namespace wmma {

// Rounds to nearest, with ties away from zero.
HIPIFY_WARP_FN float __float_to_tf32(float value) {
    unsigned bits = __builtin_bit_cast(unsigned, value);
    return __builtin_bit_cast(float, ((bits & 0x7fffffff) > 0x7f800000 ? 0x7fffffff : bits + 0x1000) & ~0x1fffu);
}

template <class Use, int M, int N, int K, class T, class Layout>
HIPIFY_WARP_FN void fill_fragment(fragment<Use, M, N, K, T, Layout>& to,
                                  const typename fragment<Use, M, N, K, T, Layout>::storage_element_type& value) {
    auto stored = hipify::wmma_repeat(value, static_cast<T*>(nullptr));
#pragma unroll
    for (auto& element : to.x) element = stored;
}

template <class Use, int M, int N, int K, class T, class Layout>
HIPIFY_WARP_FN void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& to, const void* from, unsigned stride) {
    hipify::wmma_load(to, from, stride, __is_same(Use, matrix_a) == __is_same(Layout, row_major));
}

template <int M, int N, int K, class T>
HIPIFY_WARP_FN void load_matrix_sync(fragment<accumulator, M, N, K, T>& to, const T* from, unsigned stride,
                                     layout_t layout) {
    sync_warp();
#pragma unroll
    for (int i = 0; i < to.num_elements; i++) to.x[i] = from[to.offset(i, stride, layout)];
    sync_warp();
}

template <int M, int N, int K, class T>
HIPIFY_WARP_FN void store_matrix_sync(T* to, const fragment<accumulator, M, N, K, T>& from, unsigned stride,
                                      layout_t layout) {
    sync_warp();
#pragma unroll
    for (int i = 0; i < from.num_elements; i++) to[from.offset(i, stride, layout)] = from.x[i];
    sync_warp();
}

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
HIPIFY_WARP_FN void mma_sync(fragment<accumulator, M, N, K, D>& d, const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                             const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                             const fragment<accumulator, M, N, K, C>& c, bool saturate = false) {
    typedef fragment<accumulator, M, N, K, D> result;
    typename wmma_element<T>::number sums[result::num_elements];
#pragma unroll
    for (int i = 0; i < result::num_elements; i++) sums[i] = wmma_arithmetic::start(c.x[i]);
    hipify::wmma_multiply<result, wmma_element<T>::format>(sums, a, b);
#pragma unroll
    for (int i = 0; i < result::num_elements; i++) d.x[i] = wmma_arithmetic::finish(d.x, sums[i], c.x[i], saturate);
}

template <class Result = fragment<accumulator, 8, 8, 128, int>>
HIPIFY_WARP_FN void bmma_sync(Result& d, const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
                              const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
                              const Result& c, experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
                              experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
    d = c;
    if (op == experimental::bmmaBitOpXOR) hipify::wmma_multiply<Result, tiles::bits_xor>(d.x, a, b);
    else hipify::wmma_multiply<Result, tiles::bits_and>(d.x, a, b);
}

}  // namespace wmma
}  // namespace matrix
}  // namespace hipify

// Through a using-directive, a project's own `nvcuda::wmma` for ROCm hides ours instead of colliding with it.
namespace nvcuda {
using namespace hipify::matrix;
}
}  // extern "C++"
#endif
#endif
