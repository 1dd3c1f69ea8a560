// PTX's matrix instructions, emulated with shuffles and scalar arithmetic. Fragments have NVIDIA's layout, so they
// always span 32 lanes: eight groups of four, a group for each row.
#ifndef HIPIFY_PTX_MATRIX_H
#define HIPIFY_PTX_MATRIX_H
#include "ptx_formats.h"
#include "ptx_integer.h"
#include "ptx_memory.h"
#include "warp_core.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace ptx {

HIPIFY_PTX_FN unsigned fragment_lane() { return wave_lane_id() & 31; }
template <class Word> HIPIFY_PTX_FN Word from_lane(Word value, unsigned lane) {
    return hipify::read_wave_lane(value, (wave_lane_id() & 32) | lane);
}

// The low half of a generic address of shared memory is its offset, so both kinds of address are the same here.
template <class Word> HIPIFY_PTX_FN Word* row_part(reg address, unsigned row, unsigned index) {
    return (Word*)pointer<dot_shared>(from_lane(unsigned(address), row) + index * unsigned(sizeof(Word)));
}

HIPIFY_PTX_FN reg hipify_ptx_movmatrix(reg a) {
    unsigned lane = fragment_lane(), source = lane % 4 * 8 + lane / 8, shift = lane & 4 ? 16 : 0;
    return join<dot_f16x2>(from_lane(unsigned(a), source) >> shift, from_lane(unsigned(a), source + 4) >> shift);
}

typedef unsigned any_word __attribute__((may_alias));

template <dot Trans, int N> HIPIFY_PTX_FN void hipify_ptx_ldmatrix(reg* const (&d)[N], reg address) {
    sync_warp();
#pragma unroll
    for (int i = 0; i < N; i++) {
        any_word* at = (any_word*)row_part<unsigned>(address, 8 * i + fragment_lane() / 4, fragment_lane() % 4);
        *d[i] = Trans ? hipify_ptx_movmatrix(*at) : *at;
    }
    sync_warp();
}

template <dot Trans, int N> HIPIFY_PTX_FN void hipify_ptx_stmatrix(reg address, const reg (&a)[N]) {
    sync_warp();
#pragma unroll
    for (int i = 0; i < N; i++) {
        any_word* at = (any_word*)row_part<unsigned>(address, 8 * i + fragment_lane() / 4, fragment_lane() % 4);
        *at = Trans ? hipify_ptx_movmatrix(a[i]) : a[i];
    }
    sync_warp();
}

// A lane's part of a matrix, in a form that a call passes in registers.
template <dot T> using fragment_word = typename integer_of<T == dot_f64 ? 64 : 32, false>::type;
template <dot T, int N> using fragment = fragment_word<T> __attribute__((ext_vector_type(N)));

template <dot T, int N> HIPIFY_PTX_FN fragment<T, N> to_fragment(const reg (&registers)[N]) {
    fragment<T, N> words;
#pragma unroll
    for (int i = 0; i < N; i++) words[i] = registers[i];
    return words;
}

// Sums are floats, doubles or 32-bit integers. Halves come two to a word.
template <dot T> struct sum_of { typedef real<T> type; };
template <> struct sum_of<dot_s32> { typedef int type; };

template <dot T, class Words> HIPIFY_PTX_FN real<T> value_at(Words words, int index) {
    if (T == dot_f16) return decode<T>(words[index / 2] >> (index % 2 * 16));
    return decode<T>(words[index]);
}
template <dot T, class Words> HIPIFY_PTX_FN void set_value_at(Words& words, int index, real<T> value) {
    if (T != dot_f16) words[index] = hipify_ptx_in(value);
    else words[index / 2] |= half_bits(value) << (index % 2 * 16);
}

// Adds the products of the elements of two words. The hardware ignores the 13 lowest bits of a tf32.
template <dot A, dot B, dot Logic, class Sum> HIPIFY_PTX_FN Sum add_products(Sum sum, reg a, reg b) {
    if (A == dot_b1) return sum + __builtin_popcount(hipify_ptx_logic<Logic>(a, b));
    if (A == dot_tf32) a &= ~0x1fffull, b &= ~0x1fffull;
#pragma unroll
    for (int i = 0; i < 32; i += width(A)) {
        if (is_float(A)) sum = __builtin_elementwise_fma(decode<A>(a >> i), real<A>(decode<B>(b >> i)), real<A>(sum));
        else sum += field(a, i, width(A), is_signed(A)) * field(b, i, width(A), is_signed(B));
    }
    return sum;
}

// In every shape, word `k` of B meets word `k` of each 8 rows of A in the same place of a group. It is not inlined,
// because kernels unroll hundreds of these.
template <dot Finite, dot D, dot A, dot B, dot C, dot Logic, int ND, int NA, int NB, int NC>
__attribute__((device, noinline)) fragment<D, ND> multiply(fragment<A, NA> a, fragment<B, NB> b, fragment<C, NC> c) {
    constexpr int count = 2 * NA / NB;
    unsigned group = fragment_lane() & ~3, columns = fragment_lane() % 4 * 8;
    typename sum_of<D>::type sums[count];
#pragma unroll
    for (int i = 0; i < count; i++) sums[i] = D == dot_s32 ? 0 : value_at<C>(c, i);
#pragma unroll
    for (int step = 0; step < 4 * NB; step++) {
        int k = step / 4, place = step % 4;
        reg left = from_lane(+b[k], columns + place), right = from_lane(+b[k], columns + 4 + place);
#pragma unroll
        for (int i = 0; i < count; i += 2) {
            reg row = from_lane(+a[(k * count + i) / 2], group + place);
            sums[i] = add_products<A, B, Logic>(sums[i], row, left);
            sums[i + 1] = add_products<A, B, Logic>(sums[i + 1], row, right);
        }
    }
    fragment<D, ND> d = 0;
#pragma unroll
    for (int i = 0; i < count; i++) {
        if (D == dot_s32) d[i] = hipify_ptx_integer<dot_add, Finite, dot_none, dot_s32>(int(sums[i]), c[i]);
        else set_value_at<D>(d, i, sums[i]);
    }
    return d;
}

template <int N, class Words> HIPIFY_PTX_FN void to_registers(reg* const (&d)[N], Words words) {
#pragma unroll
    for (int i = 0; i < N; i++) *d[i] = words[i];
}

template <dot Finite, dot D, dot A, dot B, dot C, dot Logic, int ND, int NA, int NB, int NC>
HIPIFY_PTX_FN void hipify_ptx_mma(reg* const (&d)[ND], const reg (&a)[NA], const reg (&b)[NB], const reg (&c)[NC]) {
    auto result =
        multiply<Finite, D, A, B, C, Logic, ND, NA, NB, NC>(to_fragment<A>(a), to_fragment<B>(b), to_fragment<C>(c));
    to_registers(d, result);
}

// Puts the zeros back into a sparse A. Of every four elements two are stored, and four bits of metadata give their
// places. A word of the sparse fragment spreads over the words of two neighbouring lanes.
template <dot A, int N> __attribute__((device, noinline)) fragment<A, 2 * N> with_zeros(fragment<A, N> a,
                                                                                        unsigned metadata,
                                                                                        unsigned selector) {
    unsigned group = fragment_lane() & ~3, second = fragment_lane() % 2;
    fragment<A, 2 * N> dense = 0;
#pragma unroll
    for (int i = 0; i < 2 * N; i++) {
        unsigned lower = i % 2, right = i / 4, place = (i & 2) + fragment_lane() % 4 / 2;
        unsigned stored = from_lane(+a[2 * right + lower], group + place);
        unsigned places = width(A) == 8
                              ? from_lane(metadata, group + 2 * right + lower) >> (8 * place + 4 * second)
                              : from_lane(metadata, group + N / 2 * selector + right) >> (16 * lower + 4 * place);
#pragma unroll
        for (int j = 0; j < 2; j++) {
            unsigned at = places >> 2 * j & 3;
            if (width(A) == 8) dense[i] |= (stored >> 8 * (2 * second + j) & 0xff) << 8 * at;
            else if (at / 2 == second) dense[i] |= (stored >> 16 * j & 0xffff) << at % 2 * 16;
        }
    }
    return dense;
}

template <dot Finite, dot D, dot A, dot B, dot C, int ND, int N, int NC>
HIPIFY_PTX_FN void hipify_ptx_mma_sparse(reg* const (&d)[ND], const reg (&a)[N], const reg (&b)[N], const reg (&c)[NC],
                                         reg metadata, reg selector) {
    auto dense = with_zeros<A, N>(to_fragment<A>(a), metadata, selector);
    to_registers(d,
                 multiply<Finite, D, A, B, C, dot_none, ND, 2 * N, N, NC>(dense, to_fragment<B>(b), to_fragment<C>(c)));
}

// Volta's m8n8k4 does four products, each in a group of the lower 16 lanes and one of the upper. A lane holds either
// all four `k` of one row or column (`Along`), or one `k` of four of them.
template <bool Along> HIPIFY_PTX_FN float quad_value(reg halves, unsigned line, unsigned k) {
    unsigned lane = (fragment_lane() & 12) | (line & 4) << 2 | (Along ? line & 3 : k);
    return decode<dot_f16>(from_lane(halves, lane) >> 16 * (Along ? k : line & 3));
}
template <dot T> HIPIFY_PTX_FN unsigned quad_row(unsigned lane, int i) {
    return (lane >> 2 & 4) | (T == dot_f16 ? lane & 3 : (lane & 1) | (i & 2));
}
template <dot T> HIPIFY_PTX_FN unsigned quad_column(unsigned lane, int i) {
    return T == dot_f16 ? i : (i & 5) | (lane & 2);
}

template <dot LayoutA, dot LayoutB, dot D, dot C, int ND, int NC>
__attribute__((device, noinline)) fragment<D, ND> multiply_quads(reg a, reg b, fragment<C, NC> c) {
    unsigned lane = fragment_lane();
    fragment<D, ND> d = 0;
#pragma unroll
    for (int i = 0; i < 8; i++) {
        unsigned row = quad_row<D>(lane, i), column = quad_column<D>(lane, i);
        float sum = value_at<C>(c, i);
        // Sums of halves are laid out by rows, and sums of floats are not.
        reg four = join<dot_f32x2>(c[(i & 4) / 2], c[(i & 4) / 2 + 1]);
        if (C != D) sum = decode<C>(from_lane(four, (lane & ~3) | (row & 3)) >> 16 * (column & 3));
#pragma unroll
        for (int k = 0; k < 4; k++)
            sum = __builtin_fmaf(quad_value<LayoutA == dot_row>(a, row, k),
                                 quad_value<LayoutB == dot_col>(b, column, k), sum);
        set_value_at<D>(d, i, sum);
    }
    return d;
}

template <dot LayoutA, dot LayoutB, dot D, dot C, int ND, int NC>
HIPIFY_PTX_FN void hipify_ptx_mma_quads(reg* const (&d)[ND], const reg (&a)[2], const reg (&b)[2], const reg (&c)[NC]) {
    auto result = multiply_quads<LayoutA, LayoutB, D, C, ND, NC>(join<dot_f32x2>(a[0], a[1]),
                                                                 join<dot_f32x2>(b[0], b[1]), to_fragment<C>(c));
    to_registers(d, result);
}

}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
