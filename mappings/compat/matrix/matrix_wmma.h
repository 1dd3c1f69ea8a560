// A product on the matrix cores of RDNA 3 and 4, where a warp is a wavefront.
//
// One instruction takes two tiles of A as its 16 rows, and two tiles of B as its 16 columns.
#ifndef HIPIFY_MATRIX_WMMA_H
#define HIPIFY_MATRIX_WMMA_H
#include "matrix_format.h"
#if defined(__cplusplus) && defined(__HIP_DEVICE_COMPILE__) && !defined(__SPIRV__)
// Under -mwavefrontsize64 a compiler has neither.
#if __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12) && defined(__GFX12__)
#define HIPIFY_WMMA_HALVES 1
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32) && defined(__GFX11__)
#define HIPIFY_WMMA_HALVES 2
#endif
#endif
#ifdef HIPIFY_WMMA_HALVES
#define HIPIFY_MATRIX_CORES
extern "C++" {
namespace hipify {
namespace tiles {

// Of a line, RDNA 4 has one half in each of two lanes, and RDNA 3 has both halves in both.
constexpr int halves = HIPIFY_WMMA_HALVES;

constexpr bool cores_take(format f) { return f <= bf16 || f == s8 || f == u8 || (halves == 1 && bits_of(f) == 8); }

constexpr bool cores_flush(format) { return false; }

// How many of the K words an instruction takes from each of NVIDIA's lanes, and what its own lanes then hold.
constexpr int words_at_once(format f) { return bits_of(f) / 8; }
template <format F>
using line = vector<int, 2 * halves * words_at_once(F)>;

typedef vector<float, 8> floats;
typedef vector<unsigned, 8> integers;

#if HIPIFY_WMMA_HALVES == 1
#define HIPIFY_WMMA(name) __builtin_amdgcn_wmma_##name##_w32_gfx12
#define HIPIFY_WMMA_BYTES(X, Y, types)                                         \
    HIPIFY_WARP_FN floats wmma(of<X>, of<Y>, floats d, line<X> x, line<Y> y) { \
        return HIPIFY_WMMA(f32_16x16x16_##types)(x, y, d);                     \
    }
HIPIFY_WMMA_BYTES(e4m3, e4m3, fp8_fp8)
HIPIFY_WMMA_BYTES(e4m3, e5m2, fp8_bf8)
HIPIFY_WMMA_BYTES(e5m2, e4m3, bf8_fp8)
HIPIFY_WMMA_BYTES(e5m2, e5m2, bf8_bf8)
#undef HIPIFY_WMMA_BYTES
#else
#define HIPIFY_WMMA(name) __builtin_amdgcn_wmma_##name##_w32
#endif

HIPIFY_WARP_FN floats wmma(of<f16>, of<f16>, floats d, line<f16> x, line<f16> y) {
    typedef vector<_Float16, 8 * halves> values;
    return HIPIFY_WMMA(f32_16x16x16_f16)(values(x), values(y), d);
}

HIPIFY_WARP_FN floats wmma(of<bf16>, of<bf16>, floats d, line<bf16> x, line<bf16> y) {
    typedef vector<short, 8 * halves> values;
    return HIPIFY_WMMA(f32_16x16x16_bf16)(values(x), values(y), d);
}

template <format X, format Y>
HIPIFY_WARP_FN integers wmma(of<X>, of<Y>, integers d, line<s8> x, line<s8> y) {
    return integers(HIPIFY_WMMA(i32_16x16x16_iu8)(X == s8, x, Y == s8, y, vector<int, 8>(d), false));
}
#undef HIPIFY_WMMA

// Of two neighbouring lanes, the even one gets both lanes' `first`, and the odd one both lanes' `second`.
HIPIFY_WARP_FN vector<unsigned, 2> trade(unsigned first, unsigned second) {
    constexpr int neighbour = 0xb1;
    unsigned their_first = __builtin_amdgcn_mov_dpp(first, neighbour, 15, 15, true);
    unsigned their_second = __builtin_amdgcn_mov_dpp(second, neighbour, 15, 15, true);
    // Not `?:`. Selections issue in pairs only by the condition in VCC, which is left to those of the results.
    unsigned own_if_odd = __lane_id() & 1 ? 0x03020100 : 0x07060504;
    return {__builtin_amdgcn_perm(their_second, first, own_if_odd ^ 0x04040404),
            __builtin_amdgcn_perm(their_first, second, own_if_odd)};
}

// The same for two lanes that are 4 or 8 apart, which takes fewer instructions.
template <int Apart>
HIPIFY_WARP_FN vector<unsigned, 2> trade_groups(unsigned first, unsigned second) {
    constexpr int partner = 0x160 + Apart, lower_banks = Apart == 4 ? 5 : 3, upper_banks = 15 - lower_banks;
    return {unsigned(__builtin_amdgcn_update_dpp(first, second, partner, 15, upper_banks, false)),
            unsigned(__builtin_amdgcn_update_dpp(second, first, partner, 15, lower_banks, false))};
}

// The words from `k` on, of line `g` in the tile `first`, or if `is_second` in the one after.
template <format F, int Tiles, int K>
HIPIFY_WARP_FN line<F> gather(const unsigned (&tiles)[Tiles][K], int first, int k, unsigned g, bool is_second) {
    line<F> words = 0;
#pragma unroll
    for (int i = 0; i < words_at_once(F) * halves; i++) {
        int at = k + i / halves;
        if (at >= K) break;
        unsigned source = 4 * g + 2 * (halves == 2 ? i % 2 : __lane_id() / 16);
        if (Tiles == 1) {
            words[2 * i] = read_wave_lane(tiles[0][at], source);
            words[2 * i + 1] = read_wave_lane(tiles[0][at], source + 1);
        } else {
            vector<unsigned, 2> both = trade(tiles[first][at], tiles[(first + 1) % Tiles][at]);
            words[2 * i] = read_wave_lane(+both[0], source + is_second);
            words[2 * i + 1] = read_wave_lane(+both[1], source + is_second);
        }
    }
    return words;
}

template <format A, format B, int M, int N, int K, class Otherwise>
HIPIFY_WARP_FN void on_cores(sum<A> (&sums)[M][N][2], const word<A> (&a)[M][K], const word<A> (&b)[N][K], Otherwise,
                             flag<true>) {
    // Lane 16 * s + i has line `i`, and gets of column `i` the rows 8 * s + r, or on RDNA 3 the rows 2 * r + s.
    // With row 4 * s + r % 4 of A's tile r / 4 there, and one of the lane's own columns, no result leaves its 16 lanes.
    unsigned lane = __lane_id(), i = lane % 16;
    unsigned s = halves == 1 ? i / 8 : i % 2, r = halves == 1 ? i % 8 : i / 2;
#pragma unroll
    for (int m = 0; m < M; m += 2) {
#pragma unroll
        for (int n = 0; n < N; n += 2) {
            vector<sum<A>, 8> d = 0;
#pragma unroll
            for (int k = 0; k < K; k += words_at_once(A))
                d = wmma(of<A>(), of<B>(), d, gather<A>(a, m, k, 4 * s + r % 4, r / 4),
                         gather<B>(b, n, k, i % 4 * 2 + i / 4 % 2, i / 8));
            integers bits = integers(d);
#pragma unroll
            for (int h = 0; h < (M == 1 ? 1 : 2); h++) {
                // Four groups of lanes transpose their four rows. With one tile of B, two of them have the same.
                vector<unsigned, 2> rows[2];
#pragma unroll
                for (int odd = 0; odd < 2; odd++) {
                    unsigned first = bits[4 * h + odd], second = bits[4 * h + 2 + odd];
                    rows[odd] = N == 1 ? vector<unsigned, 2>(i < 8 ? first : second) : trade_groups<8>(first, second);
                }
#pragma unroll
                for (int tile = 0; tile < (N == 1 ? 1 : 2); tile++) {
                    auto both = vector<sum<A>, 2>(trade_groups<4>(rows[0][tile], rows[1][tile]));
                    sums[m + h][n + tile][0] += both[0], sums[m + h][n + tile][1] += both[1];
                }
            }
        }
    }
}

}  // namespace tiles
}  // namespace hipify
}  // extern "C++"
#undef HIPIFY_WMMA_HALVES
#endif
#endif
