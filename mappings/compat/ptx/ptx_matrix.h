// PTX's matrix instructions. Fragments have NVIDIA's layout, so they always span 32 lanes: eight groups of four, a
// group for each row.
#ifndef HIPIFY_PTX_MATRIX_H
#define HIPIFY_PTX_MATRIX_H
#include "matrix.h"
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

// Transposes the 2 by 2 halves of this lane and of the same lane in the neighbouring group.
HIPIFY_PTX_FN unsigned transpose_halves(unsigned mine) {
#if defined(__GFX8__) || defined(__GFX9__) || defined(__SPIRV__)
    constexpr int flips_group = 0x101f;
    unsigned theirs = __builtin_amdgcn_ds_swizzle(mine, flips_group);
#else
    constexpr int flips_group = 0x164;
    unsigned theirs = __builtin_amdgcn_mov_dpp(mine, flips_group, 15, 15, true);
#endif
    return __builtin_amdgcn_perm(theirs, mine, fragment_lane() & 4 ? 0x03020706 : 0x05040100);
}

// Before that, a lane has a word of this row of the matrix.
HIPIFY_PTX_FN unsigned transposed_row() { return fragment_lane() % 4 * 2 + fragment_lane() / 4 % 2; }

HIPIFY_PTX_FN reg hipify_ptx_movmatrix(reg a) {
    return transpose_halves(from_lane(unsigned(a), 4 * transposed_row() + fragment_lane() / 8));
}

typedef unsigned any_word __attribute__((may_alias));

template <int Place> HIPIFY_PTX_FN unsigned from_group(unsigned value) {
    return __builtin_amdgcn_mov_dpp(value, 0x55 * Place, 15, 15, true);
}

// This lane's word in each of N matrices. Lane 8 * i + r gives the address of row `r` of matrix `i`. The low half of a
// generic address of shared memory is its offset, so both kinds of address are the same here.
template <dot Trans, int N> HIPIFY_PTX_FN void find_words(void* (&words)[N], unsigned address) {
    unsigned group = fragment_lane() / 4, place = fragment_lane() % 4;
    // One shuffle brings a group the rows of all the matrices, and the additions pass them round.
    unsigned mine = from_lane(address, 8 * (place % N) + group);
    unsigned rows[] = {N == 1 ? mine : from_group<0>(mine), from_group<1>(mine), from_group<2>(mine), from_group<3>(mine)};
#pragma unroll
    for (int i = 0; i < N; i++)
        words[i] = pointer<dot_shared>(Trans ? from_lane(address, 8 * i + transposed_row()) + group / 2 * 4
                                             : rows[i] + place * 4);
}

template <dot Trans, int N> HIPIFY_PTX_FN void hipify_ptx_ldmatrix(reg* const (&d)[N], reg address) {
    void* from[N];
    unsigned words[N];
    find_words<Trans>(from, address);
    sync_warp();
#pragma unroll
    for (int i = 0; i < N; i++) words[i] = *(any_word*)from[i];
    sync_warp();
#pragma unroll
    for (int i = 0; i < N; i++) *d[i] = Trans ? transpose_halves(words[i]) : words[i];
}

template <dot Trans, int N> HIPIFY_PTX_FN void hipify_ptx_stmatrix(reg address, const reg (&a)[N]) {
    void* to[N];
    find_words<Trans>(to, address);
    sync_warp();
#pragma unroll
    for (int i = 0; i < N; i++) *(any_word*)to[i] = Trans ? transpose_halves(a[i]) : a[i];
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

// Halves come two to a word.
template <dot T, class Words> HIPIFY_PTX_FN real<T> value_at(Words words, int index) {
    if (T == dot_f16) return decode<T>(words[index / 2] >> (index % 2 * 16));
    return decode<T>(words[index]);
}
template <dot T, class Words> HIPIFY_PTX_FN void set_value_at(Words& words, int index, real<T> value) {
    if (T != dot_f16) words[index] = hipify_ptx_in(value);
    else words[index / 2] |= half_bits(value) << (index % 2 * 16);
}

constexpr tiles::format format_of(dot t, dot logic) {
    return t == dot_f16 ? tiles::f16 : t == dot_bf16 ? tiles::bf16 : t == dot_tf32 ? tiles::tf32
           : t == dot_e4m3 ? tiles::e4m3 : t == dot_e5m2 ? tiles::e5m2 : t == dot_f64 ? tiles::f64
           : t == dot_s8 ? tiles::s8 : t == dot_u8 ? tiles::u8 : t == dot_s4 ? tiles::s4 : t == dot_u4 ? tiles::u4
           : logic == dot_xor ? tiles::bits_xor : tiles::bits_and;
}

template <dot Finite, dot D, dot A, dot B, dot C, dot Logic, int ND, int NA, int NB, int NC>
HIPIFY_PTX_FN fragment<D, ND> multiply(fragment<A, NA> a, fragment<B, NB> b, fragment<C, NC> c) {
    constexpr int M = NA / NB;
    fragment_word<A> rows[M][NB], columns[1][NB];
    tiles::sum<format_of(A, Logic)> sums[M][1][2];
#pragma unroll
    for (int i = 0; i < NA; i++) rows[i % M][i / M] = a[i];
#pragma unroll
    for (int i = 0; i < NB; i++) columns[0][i] = b[i];
#pragma unroll
    for (int i = 0; i < 2 * M; i++) sums[i / 2][0][i % 2] = D == dot_s32 ? 0 : value_at<C>(c, i);
    tiles::multiply_add<format_of(A, Logic), format_of(B, Logic), false>(sums, rows, columns);
    fragment<D, ND> d = 0;
#pragma unroll
    for (int i = 0; i < 2 * M; i++) {
        auto total = sums[i / 2][0][i % 2];
        if (D == dot_s32) d[i] = hipify_ptx_integer<dot_add, Finite, dot_none, dot_s32>(unsigned(total), c[i]);
        else set_value_at<D>(d, i, total);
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
