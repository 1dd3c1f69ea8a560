// A product of 16 by 16 by 16 halves or bfloat16s that a warp holds as the matrix cores do, so that nothing moves.
//
// A lane has words that follow each other in one row of A and in one column of B, and 8 sums of that column.
#ifndef HIPIFY_MATRIX_NATIVE_H
#define HIPIFY_MATRIX_NATIVE_H
#include "matrix.h"
#ifdef HIPIFY_MATRIX_CORES
extern "C++" {
namespace hipify {
namespace tiles {
namespace native {

HIPIFY_WARP_FN unsigned column() { return __lane_id() % 16; }
// Which 16 of the warp's lanes.
HIPIFY_WARP_FN unsigned side() { return __lane_id() / 16 % 2; }

#ifdef __GFX9__
// Of CDNA's instructions only those of 16 blocks keep each warp's operands and sums in its own lanes. A block is four
// lanes, which multiply their columns with the rows that one block of the same side holds.
constexpr int a_words = 4, b_words = 8;
HIPIFY_WARP_FN unsigned a_row() { return 8 * side() + __lane_id() % 8; }
HIPIFY_WARP_FN unsigned a_start() { return __lane_id() & 8; }
HIPIFY_WARP_FN unsigned b_start() { return 0; }
HIPIFY_WARP_FN unsigned sum_row(int i) { return 8 * side() + i; }

// The base-2 logarithm of how many blocks share rows.
constexpr int sharing = 2;

template <int Block>
HIPIFY_WARP_FN floats by_blocks(of<f16>, floats d, pair a, pair b) {
    typedef vector<_Float16, 4> halves;
    return __builtin_amdgcn_mfma_f32_4x4x4f16(halves(a), halves(b), d, sharing, Block, 0);
}

template <int Block>
HIPIFY_WARP_FN floats by_blocks(of<bf16>, floats d, pair a, pair b) {
    typedef vector<short, 4> halves;
    return __builtin_amdgcn_mfma_f32_4x4x4bf16_1k(halves(a), halves(b), d, sharing, Block, 0);
}

template <int Block>
HIPIFY_WARP_FN floats by_blocks(of<widened_f16>, floats d, pair a, pair b) {
#pragma unroll
    for (int i = 0; i < 4; i++)
        d = __builtin_amdgcn_mfma_f32_4x4x1f32(element<f16>(a[i / 2], i % 2), element<f16>(b[i / 2], i % 2), d, sharing,
                                               Block, 0);
    return d;
}

template <format F>
HIPIFY_WARP_FN void on_cores(floats& upper, floats& lower, vector<unsigned, a_words> a, vector<unsigned, b_words> b) {
    upper = by_blocks<0>(of<F>(), upper, a.lo, b.lo.lo), lower = by_blocks<1>(of<F>(), lower, a.lo, b.lo.lo);
    upper = by_blocks<0>(of<F>(), upper, a.hi, b.lo.hi), lower = by_blocks<1>(of<F>(), lower, a.hi, b.lo.hi);
    upper = by_blocks<2>(of<F>(), upper, a.lo, b.hi.lo), lower = by_blocks<3>(of<F>(), lower, a.lo, b.hi.lo);
    upper = by_blocks<2>(of<F>(), upper, a.hi, b.hi.hi), lower = by_blocks<3>(of<F>(), lower, a.hi, b.hi.hi);
}

// Where the usual way is barred.
template <format F>
__attribute__((device, noinline)) vector<float, 8> call_for_product(floats upper, floats lower,
                                                                    vector<unsigned, a_words> a,
                                                                    vector<unsigned, b_words> b) {
    bool widens = cores_flush(F) && cores_are_usable<widened_f16>();
    if (widens) on_cores<widened_f16>(upper, lower, a, b);
    vector<float, 8> sums = __builtin_shufflevector(upper, lower, 0, 1, 2, 3, 4, 5, 6, 7);
    if (widens) return sums;
    // A loop takes few registers, and each sum comes to the front in its turn.
#pragma nounroll
    for (int i = 0; i < 8; i++) {
#pragma unroll
        for (int k = 0; k < b_words; k++) {
            unsigned row = read_wave_lane(+a[k % a_words], (__lane_id() & 48) + k / a_words * 8 + i);
            sums[0] = add_products<F, F>(sums[0], row, b[k]);
        }
        sums = sums.s12345670;
    }
    return sums;
}

template <format F>
HIPIFY_WARP_FN void multiply_add(float (&sums)[8], vector<unsigned, a_words> a, vector<unsigned, b_words> b) {
    floats upper = {sums[0], sums[1], sums[2], sums[3]}, lower = {sums[4], sums[5], sums[6], sums[7]};
    // Both sides have all of B, so each looks at half.
    vector<unsigned, a_words> half_of_b = side() ? b.hi : b.lo;
    if (__builtin_expect(cores_are_usable<F>(smallness<a_words>(&a), smallness<a_words>(&half_of_b)), true)) {
        on_cores<F>(upper, lower, a, b);
    } else {
        vector<float, 8> all = call_for_product<F>(upper, lower, a, b);
        upper = all.lo, lower = all.hi;
    }
#pragma unroll
    for (int i = 0; i < 4; i++) sums[i] = upper[i], sums[4 + i] = lower[i];
}
#else
constexpr int a_words = 4 * halves, b_words = a_words;
HIPIFY_WARP_FN unsigned a_row() { return column(); }
HIPIFY_WARP_FN unsigned a_start() { return halves == 1 ? 8 * side() : 0; }
HIPIFY_WARP_FN unsigned b_start() { return a_start(); }
HIPIFY_WARP_FN unsigned sum_row(int i) { return halves == 1 ? 8 * side() + i : 2 * i + side(); }

template <format F>
HIPIFY_WARP_FN void multiply_add(float (&sums)[8], vector<unsigned, a_words> a, vector<unsigned, b_words> b) {
    floats d = {sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7]};
    d = wmma(of<F>(), of<F>(), d, line<F>(a), line<F>(b));
#pragma unroll
    for (int i = 0; i < 8; i++) sums[i] = d[i];
}
#endif

}  // namespace native
}  // namespace tiles
}  // namespace hipify
}  // extern "C++"
#endif
#endif
