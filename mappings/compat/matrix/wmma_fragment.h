// The fragments of nvcuda::wmma, and which element of a matrix each lane holds. The layout is that of PTX's mma
// instructions: a matrix is cut into tiles of 8 rows, and four neighbouring lanes share each row of a tile.
#ifndef HIPIFY_WMMA_FRAGMENT_H
#define HIPIFY_WMMA_FRAGMENT_H
#include "bf16_type.h"
#include "matrix_format.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace matrix {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

}  // namespace wmma
}  // namespace matrix

// How an operand's elements are stored, and what they are summed as.
template <class T> struct wmma_element;
#define HIPIFY_ELEMENT(T, Storage, Number, name)                                    \
    template <> struct wmma_element<T> {                                            \
        static constexpr tiles::format format = tiles::name;                        \
        typedef Storage storage;                                                    \
        typedef tiles::word<format> word;                                           \
        typedef Number number;                                                      \
        enum { bits = tiles::bits_of(format), per_word = 8 * sizeof(word) / bits }; \
    };
HIPIFY_ELEMENT(__half, __half, float, f16)
HIPIFY_ELEMENT(__hip_bfloat16, __hip_bfloat16, float, bf16)
HIPIFY_ELEMENT(matrix::wmma::precision::tf32, float, float, tf32)
HIPIFY_ELEMENT(double, double, double, f64)
HIPIFY_ELEMENT(signed char, signed char, int, s8)
HIPIFY_ELEMENT(unsigned char, unsigned char, int, u8)
HIPIFY_ELEMENT(matrix::wmma::experimental::precision::s4, int, int, s4)
HIPIFY_ELEMENT(matrix::wmma::experimental::precision::u4, unsigned, int, u4)
HIPIFY_ELEMENT(matrix::wmma::experimental::precision::b1, unsigned, int, bits_xor)
#undef HIPIFY_ELEMENT

// Products are exact, and sums are single precision even for a half accumulator.
struct wmma_arithmetic {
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

// A warp is 32 lanes here in both modes. Where it is a whole 64-lane wavefront, both halves hold the same fragments.
HIPIFY_WARP_FN unsigned wmma_row() { return __lane_id() / 4 % 8; }
HIPIFY_WARP_FN unsigned wmma_quarter() { return __lane_id() % 4; }

// An operand, seen as `Lines` lines of `K` elements: the rows of A, or the columns of B.
template <class T, int Lines, int K, bool IsA> struct alignas(8) wmma_operand {
    typedef wmma_element<T> traits;
    typedef T element_type;
    typedef typename traits::storage storage_element_type;
    enum {
        line_tiles = Lines / 8,
        k_tiles = K / (4 * traits::per_word),
        words = line_tiles * k_tiles,
        distinct = words * sizeof(typename traits::word) / sizeof(storage_element_type),
        // CUDA gives every half operand 16 elements, and repeats them to fill it.
        num_elements = __is_same(T, __half) ? 16 : words * traits::per_word,
        num_storage_elements = __is_same(T, __half) ? 16 : distinct,
    };
    static_assert(words > 0, "CUDA has no fragment of this shape and type");
    HIPIFY_WARP_FN static int word_of(int line_tile, int k_tile) {
        return IsA ? k_tile * line_tiles + line_tile : line_tile * k_tiles + k_tile;
    }

    storage_element_type x[num_storage_elements];
};

namespace matrix {
namespace wmma {

template <class Use, int M, int N, int K, class T, class Layout = void> class fragment;
template <int M, int N, int K, class T, class Layout>
class fragment<matrix_a, M, N, K, T, Layout> : public wmma_operand<T, M, K, true> {};
template <int M, int N, int K, class T, class Layout>
class fragment<matrix_b, M, N, K, T, Layout> : public wmma_operand<T, N, K, false> {};

template <int M, int N, int K, class T> class alignas(8) fragment<accumulator, M, N, K, T, void> {
public:
    typedef T element_type;
    typedef T storage_element_type;
    enum { num_elements = M * N / 32, num_storage_elements = num_elements };
    // Each lane holds two neighbours in each tile of 8 by 8.
    HIPIFY_WARP_FN static int row_tile(int i) { return i / 2 % (M / 8); }
    HIPIFY_WARP_FN static int column_tile(int i) { return i / 2 / (M / 8); }
    HIPIFY_WARP_FN static size_t offset(int i, unsigned stride, layout_t layout) {
        size_t row = row_tile(i) * 8 + wmma_row(), column = column_tile(i) * 8 + wmma_quarter() * 2 + i % 2;
        return layout == mem_row_major ? row * stride + column : column * stride + row;
    }

    T x[num_elements];
};

}  // namespace wmma
}  // namespace matrix
}  // namespace hipify
}  // extern "C++"
#endif
#endif
