// A product on the matrix cores of CDNA, whose instructions span both warps of a wavefront.
//
// One instruction takes a tile of B from each warp as its 16 rows, and a tile of A from each as its 16 columns. So it
// also multiplies each warp's A with the other's B. Those results are dropped, and no value passes between warps.
#ifndef HIPIFY_MATRIX_MFMA_H
#define HIPIFY_MATRIX_MFMA_H
#include "matrix_format.h"
#if defined(__cplusplus) && defined(__HIP__) && (defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__))
#define HIPIFY_MATRIX_CORES
extern "C++" {
namespace hipify {
namespace tiles {

// gfx942's 8-bit floats are not CUDA's.
constexpr bool cores_take(format f) {
#ifdef __gfx950__
    return f <= u8;
#else
    return f <= u8 && f != e4m3 && f != e5m2;
#endif
}

// Whether they take all below 2^-14 for zero.
constexpr bool cores_flush(format f) {
#ifdef __gfx90a__
    return f == f16;
#else
    return (void)f, false;
#endif
}

// Of the halves in N words, how near the smallest one that is not zero comes to zero: its bits times -2.
template <int N>
HIPIFY_WARP_FN unsigned short smallness(const void* words) {
    typedef vector<unsigned short, 2> two_halves;
    // The sum hides the constant, which the compiler would turn into a shift and a negation for each word.
    two_halves halves[N], most = 0, factor = __builtin_bit_cast(two_halves, __builtin_amdgcn_sad_u8(0, 0, 0xfffefffe));
    __builtin_memcpy(halves, words, sizeof halves);
#pragma unroll
    for (auto two : halves) most = __builtin_elementwise_max(most, two * factor);
    return __builtin_elementwise_max(+most[0], +most[1]);
}

// Not if the other warp is elsewhere or does not exist. An instruction would overwrite its registers all the same, and
// its lanes would carry none of the operands. Nor if it would lose a subnormal number.
template <format F>
HIPIFY_WARP_FN bool cores_are_usable(unsigned short a_smallness = 0, unsigned short b_smallness = 0) {
    constexpr unsigned short of_least_normal = -2 * 0x400 & 0xffff;
    bool is_kept = !cores_flush(F) || __builtin_elementwise_max(a_smallness, b_smallness) <= of_least_normal;
    return __builtin_amdgcn_ballot_w64(is_kept) == ~0ull;
}

// Each of these adds the products of two words to `d`. With `both` false, the second words are zero.
typedef vector<unsigned, 2> pair;
typedef vector<float, 4> floats;

template <format F>
HIPIFY_WARP_FN floats in_single_precision(floats d, pair x, pair y, bool both) {
    constexpr int each = 32 / bits_of(F);
#pragma unroll
    for (int i = 0; i < (both ? 2 : 1) * each; i++)
        d = __builtin_amdgcn_mfma_f32_16x16x4f32(element<F>(x[i / each], i % each), element<F>(y[i / each], i % each),
                                                 d, 0, 0, 0);
    return d;
}

HIPIFY_WARP_FN floats mfma(of<f16>, of<f16>, floats d, pair x, pair y, bool) {
    typedef vector<_Float16, 4> halves;
    return __builtin_amdgcn_mfma_f32_16x16x16f16(halves(x), halves(y), d, 0, 0, 0);
}

HIPIFY_WARP_FN floats mfma(of<widened_f16>, of<widened_f16>, floats d, pair x, pair y, bool both) {
    return in_single_precision<f16>(d, x, y, both);
}

HIPIFY_WARP_FN floats mfma(of<bf16>, of<bf16>, floats d, pair x, pair y, bool) {
    typedef vector<short, 4> halves;
    return __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(halves(x), halves(y), d, 0, 0, 0);
}

HIPIFY_WARP_FN floats mfma(of<tf32>, of<tf32>, floats d, pair x, pair y, bool both) {
#ifdef __gfx942__
    typedef vector<float, 2> singles;
    (void)both;
    return __builtin_amdgcn_mfma_f32_16x16x8_xf32(singles(x & tf32_bits), singles(y & tf32_bits), d, 0, 0, 0);
#else
    return in_single_precision<tf32>(d, x, y, both);
#endif
}

#ifdef __gfx950__
#define HIPIFY_MFMA(X, Y, types)                                                                         \
    HIPIFY_WARP_FN floats mfma(of<X>, of<Y>, floats d, pair x, pair y, bool) {                           \
        return __builtin_amdgcn_mfma_f32_16x16x32_##types(__builtin_bit_cast(long long, x),              \
                                                          __builtin_bit_cast(long long, y), d, 0, 0, 0); \
    }
HIPIFY_MFMA(e4m3, e4m3, fp8_fp8)
HIPIFY_MFMA(e4m3, e5m2, fp8_bf8)
HIPIFY_MFMA(e5m2, e4m3, bf8_fp8)
HIPIFY_MFMA(e5m2, e5m2, bf8_bf8)
#undef HIPIFY_MFMA
#endif

typedef vector<unsigned, 4> integers;

HIPIFY_WARP_FN integers mfma(of<s8>, of<s8>, integers d, pair x, pair y, bool both) {
    typedef vector<int, 4> signed_sums;
#ifdef __gfx90a__
    signed_sums first = __builtin_amdgcn_mfma_i32_16x16x16i8(x[0], y[0], signed_sums(d), 0, 0, 0);
    return integers(both ? __builtin_amdgcn_mfma_i32_16x16x16i8(x[1], y[1], first, 0, 0, 0) : first);
#else
    (void)both;
    return integers(__builtin_amdgcn_mfma_i32_16x16x32_i8(__builtin_bit_cast(long long, x),
                                                          __builtin_bit_cast(long long, y), signed_sums(d), 0, 0, 0));
#endif
}

// The cores have only signed bytes. An unsigned one is its low bits, less its top bit taken as signed.
HIPIFY_WARP_FN integers mfma(of<s8> x_is, of<u8>, integers d, pair x, pair y, bool both) {
    return mfma(x_is, of<s8>(), d, x, y & 0x7f7f7f7f, both) - mfma(x_is, of<s8>(), 0, x, y & 0x80808080, both);
}
template <format Y>
HIPIFY_WARP_FN integers mfma(of<u8>, of<Y> y_is, integers d, pair x, pair y, bool both) {
    return mfma(of<s8>(), y_is, d, x & 0x7f7f7f7f, y, both) - mfma(of<s8>(), y_is, 0, x & 0x80808080, y, both);
}

HIPIFY_WARP_FN vector<double, 4> mfma(of<f64>, of<f64>, vector<double, 4> d, vector<unsigned long long, 2> x,
                                      vector<unsigned long long, 2> y, bool both) {
    vector<double, 2> left = vector<double, 2>(x), right = vector<double, 2>(y);
    d = __builtin_amdgcn_mfma_f64_16x16x4f64(left[0], right[0], d, 0, 0, 0);
    return both ? __builtin_amdgcn_mfma_f64_16x16x4f64(left[1], right[1], d, 0, 0, 0) : d;
}

// Left alone, the compiler finishes each tile before it starts the next, and after a branch waits anew for each word.
HIPIFY_WARP_FN void await_shuffles() {
    constexpr int only_shared_memory = 0xc07f;
    __builtin_amdgcn_sched_barrier(0);
    __builtin_amdgcn_s_waitcnt(only_shared_memory);
    __builtin_amdgcn_sched_barrier(0);
}

// `otherwise` adds the product to its argument, where the cores are not usable.
template <format A, format B, int M, int N, int K, class Otherwise>
HIPIFY_WARP_FN void on_cores(sum<A> (&sums)[M][N][2], const word<A> (&a)[M][K], const word<A> (&b)[N][K],
                             Otherwise otherwise, flag<true>) {
    // Lane 16 * t + i of the instruction has the words `t` of line `i`. Column `i` is line i % 8 of warp i / 8.
    unsigned lane = __lane_id(), i = lane % 16, t = lane / 16;
    unsigned a_source = 4 * i + t, result_source = lane % 4 * 16 + lane / 4;
    // Of column `i` it gets the rows 4 * t + r, or for doubles 4 * r + t. Those must be columns 2 * t and 2 * t + 1 of
    // the first warp's B, and then of the second's.
    unsigned quarter = A == f64 ? i % 4 : i / 4, r = A == f64 ? i / 4 : i % 4;
    unsigned b_source = r / 2 * 32 + (2 * quarter + r % 2) * 4 + t;
    bool is_second = i >= 8;

    vector<word<A>, 2> x[N][(K + 1) / 2] = {}, y[M][(K + 1) / 2] = {};
#pragma unroll
    for (int k = 0; k < N * K; k++) x[k / K][k % K / 2][k % K % 2] = read_wave_lane(b[k / K][k % K], b_source);
#pragma unroll
    for (int k = 0; k < M * K; k++) y[k / K][k % K / 2][k % K % 2] = read_wave_lane(a[k / K][k % K], a_source);
    await_shuffles();
    if (__builtin_expect(!cores_are_usable<A>(smallness<M * K>(a), smallness<N * K>(b)), false)) return otherwise(sums);

    vector<sum<A>, 4> d[M * N];
    vector<sum<A>, 2> results[M * N];
#pragma unroll
    for (int tile = 0; tile < M * N; tile++) {
        sum<A>(&c)[2] = sums[tile / N][tile % N];
        d[tile] = 0;
        // Doubles are summed in CUDA's order, which starts with the old sum.
        if (A == f64) d[tile].lo = d[tile].hi = read_wave_lane(vector<sum<A>, 2>{c[0], c[1]}, a_source);
#pragma unroll
        for (int k = 0; k < K; k += 2)
            d[tile] = mfma(of<B>(), of<A>(), d[tile], x[tile % N][k / 2], y[tile / N][k / 2], k + 1 < K);
    }
    __builtin_amdgcn_sched_barrier(0);
#pragma unroll
    for (int tile = 0; tile < M * N; tile++) {
        vector<sum<A>, 2> first = d[tile].lo, second = d[tile].hi;
        results[tile] = read_wave_lane(is_second ? second : first, result_source);
    }
    await_shuffles();
#pragma unroll
    for (int i = 0; i < 2 * M * N; i++) {
        sum<A>& total = sums[i / 2 / N][i / 2 % N][i % 2];
        total = A == f64 ? results[i / 2][i % 2] : total + results[i / 2][i % 2];
    }
}

}  // namespace tiles
}  // namespace hipify
}  // extern "C++"
#endif
#endif
