// A product by shuffles and ordinary arithmetic, for any format, any GPU and any warp on its own.
#ifndef HIPIFY_MATRIX_EMULATED_H
#define HIPIFY_MATRIX_EMULATED_H
#include "matrix_format.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {
namespace hipify {
namespace tiles {

HIPIFY_WARP_FN float add_product(float total, float a, float b) { return __builtin_fmaf(a, b, total); }
HIPIFY_WARP_FN double add_product(double total, double a, double b) { return __builtin_fma(a, b, total); }
HIPIFY_WARP_FN unsigned add_product(unsigned total, unsigned a, unsigned b) { return total + a * b; }

template <format A, format B>
HIPIFY_WARP_FN sum<A> add_products(sum<A> total, word<A> a, word<A> b) {
    if (bits_of(A) == 1) return total + __builtin_popcount(unsigned(A == bits_xor ? a ^ b : a & b));
#pragma unroll
    for (int i = 0; i < int(8 * sizeof(a)) / bits_of(A); i++)
        total = add_product(total, element<A>(a, i), element<B>(b, i));
    return total;
}

// One tile of B. A call passes vectors in registers. Unrolled, it starts all shuffles at once and takes many more.
template <format A, format B, int M, int K, bool Unrolls = true>
HIPIFY_WARP_FN vector<sum<A>, 2 * M> emulate_tile(vector<sum<A>, 2 * M> sums, vector<word<A>, M * K> a,
                                                  vector<word<A>, K> b) {
    unsigned lane = __lane_id(), row = lane & ~3u, column = (lane & 32) | lane % 4 * 8;
#pragma unroll
    for (int k = 0; k < K; k++) {
#pragma unroll Unrolls ? 4 : 1
        for (int t = 0; t < 4; t++) {
            word<A> left = read_wave_lane(+b[k], column + t), right = read_wave_lane(+b[k], column + 4 + t);
#pragma unroll
            for (int m = 0; m < M; m++) {
                word<A> line = read_wave_lane(+a[m * K + k], row + t);
                sums[2 * m] = add_products<A, B>(sums[2 * m], line, left);
                sums[2 * m + 1] = add_products<A, B>(sums[2 * m + 1], line, right);
            }
        }
    }
    return sums;
}

}  // namespace tiles
}  // namespace hipify
}  // extern "C++"
#endif
#endif
