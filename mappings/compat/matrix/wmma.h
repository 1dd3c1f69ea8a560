// CUDA's mma.h: nvcuda::wmma, emulated with shuffles and ordinary arithmetic. It does not use AMD's matrix cores.
#ifndef HIPIFY_WMMA_H
#define HIPIFY_WMMA_H
#include "wmma_fragment.h"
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
#pragma unroll
        for (int i = 0; i < per_word; i++) {
            size_t line = line_tile * 8 + wmma_row(), k = (k_tile * 4 + wmma_quarter()) * per_word + i;
            to.x[operand::word_of(line_tile, k_tile) * per_word + i] =
                memory[along_k ? line * (stride / packed) + k : k * stride + line];
        }
    }
    sync_warp();
#pragma unroll
    for (int i = operand::distinct; i < operand::num_storage_elements; i++) to.x[i] = to.x[i - operand::distinct];
}

// Register `word` of an operand, as the given quarter of the given line holds it.
template <class Operand>
HIPIFY_WARP_FN typename Operand::traits::word wmma_fetch(const Operand& from, int word, unsigned line, int quarter) {
    typename Operand::traits::word bits;
    __builtin_memcpy(&bits, reinterpret_cast<const char*>(from.x) + word * sizeof(bits), sizeof(bits));
    return hipify::shuffle(bits, line * 4 + quarter, 32);
}

// Runs `sum = step(sum, a, b)` along K for each element of the result that this lane holds.
template <class Result, class A, class B, class Sum, class Step>
HIPIFY_WARP_FN void wmma_multiply(Sum* sums, const A& a, const B& b, Step step) {
    typedef typename A::traits traits;
#pragma unroll
    for (int part = 0; part < A::k_tiles * 4; part++) {
        typename traits::word rows[A::line_tiles], columns[B::line_tiles * 2];
#pragma unroll
        for (int i = 0; i < A::line_tiles; i++)
            rows[i] = hipify::wmma_fetch(a, A::word_of(i, part / 4), wmma_row(), part % 4);
#pragma unroll
        for (int i = 0; i < B::line_tiles * 2; i++)
            columns[i] = hipify::wmma_fetch(b, B::word_of(i / 2, part / 4), wmma_quarter() * 2 + i % 2, part % 4);
#pragma unroll
        for (int i = 0; i < Result::num_elements; i++)
#pragma unroll
            for (int k = 0; k < traits::per_word; k++)
                sums[i] = step(sums[i], traits::at(rows[Result::row_tile(i)], k),
                               traits::at(columns[Result::column_tile(i) * 2 + i % 2], k));
    }
}

// Products are exact, and sums are single precision even for a half accumulator.
struct wmma_arithmetic {
    HIPIFY_WARP_FN float operator()(float sum, float a, float b) const { return __builtin_fmaf(a, b, sum); }
    HIPIFY_WARP_FN double operator()(double sum, double a, double b) const { return __builtin_fma(a, b, sum); }
    HIPIFY_WARP_FN int operator()(int sum, int a, int b) const { return sum + a * b; }

    template <class T> HIPIFY_WARP_FN static T start(T c) { return c; }
    HIPIFY_WARP_FN static float start(__half c) { return __half2float(c); }
    HIPIFY_WARP_FN static int start(int) { return 0; }

    template <class T, class C> HIPIFY_WARP_FN static T finish(T*, T sum, C, bool saturate) {
        constexpr T largest = sizeof(T) == 4 ? __FLT_MAX__ : __DBL_MAX__;
        return saturate ? finite(sum, largest) : sum;
    }
    template <class C> HIPIFY_WARP_FN static __half finish(__half*, float sum, C, bool saturate) {
        return __float2half(saturate ? finite(sum, 65504.f) : sum);
    }
    HIPIFY_WARP_FN static int finish(int*, int sum, int c, bool saturate) {
        return saturate ? __builtin_elementwise_add_sat(sum, c) : int(unsigned(sum) + unsigned(c));
    }
    template <class T> HIPIFY_WARP_FN static T finite(T x, T largest) {
        return x != x ? 0 : x > largest ? largest : x < -largest ? -largest : x;
    }
};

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
    hipify::wmma_multiply<result>(sums, a, b, wmma_arithmetic());
#pragma unroll
    for (int i = 0; i < result::num_elements; i++) d.x[i] = wmma_arithmetic::finish(d.x, sums[i], c.x[i], saturate);
}

template <class Result = fragment<accumulator, 8, 8, 128, int>>
HIPIFY_WARP_FN void bmma_sync(Result& d, const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
                              const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
                              const Result& c, experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
                              experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
    d = c;
    hipify::wmma_multiply<Result>(d.x, a, b, [op](unsigned sum, int x, int y) {
        return int(sum + (op == experimental::bmmaBitOpXOR ? x ^ y : x & y));
    });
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
