// The product of two matrices that a warp holds in NVIDIA's layout, for both mma.sync and nvcuda::wmma.
#ifndef HIPIFY_MATRIX_H
#define HIPIFY_MATRIX_H
#include "matrix_emulated.h"
#include "matrix_mfma.h"
#include "matrix_wmma.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {
namespace hipify {
namespace tiles {

#ifndef HIPIFY_MATRIX_CORES
constexpr bool cores_take(format) { return false; }
constexpr bool cores_flush(format) { return false; }
#endif

// For the formats that the cores do not take.
template <format A, format B, class Sums, class Rows, class Columns, class Otherwise>
HIPIFY_WARP_FN void on_cores(Sums& sums, const Rows&, const Columns&, Otherwise otherwise, flag<false>) {
    otherwise(sums);
}

// One tile of B, where the usual way is barred.
template <format A, format B, int M, int K>
__attribute__((device, noinline)) vector<sum<A>, 2 * M> call_for_tile(vector<sum<A>, 2 * M> tile,
                                                                      vector<word<A>, M * K> a, vector<word<A>, K> b) {
    // A kernel takes the registers of each function that it may call, however seldom.
    constexpr bool unrolls = !cores_take(f16);
    if (!cores_flush(A)) return emulate_tile<A, B, M, K, unrolls>(tile, a, b);
    sum<A> sums[M][1][2];
    word<A> rows[M][K], columns[1][K];
    __builtin_memcpy(sums, &tile, sizeof sums);
    __builtin_memcpy(rows, &a, sizeof rows), __builtin_memcpy(columns, &b, sizeof columns);
    auto emulate = [&](decltype(sums)& to) __attribute__((always_inline)) {
        auto emulated = emulate_tile<A, B, M, K, unrolls>(tile, a, b);
        __builtin_memcpy(to, &emulated, sizeof to);
    };
    on_cores<widened_f16, widened_f16>(sums, rows, columns, emulate, flag<cores_flush(A)>());
    __builtin_memcpy(&tile, sums, sizeof sums);
    return tile;
}

template <format A, format B, bool Inlines, int M, int N, int K>
HIPIFY_WARP_FN void by_tiles(sum<A> (&sums)[M][N][2], const word<A> (&a)[M][K], const word<A> (&b)[N][K]) {
    vector<word<A>, M * K> rows;
#pragma unroll
    for (int i = 0; i < M * K; i++) rows[i] = a[i / K][i % K];
#pragma unroll
    for (int n = 0; n < N; n++) {
        vector<word<A>, K> columns;
        vector<sum<A>, 2 * M> tile;
#pragma unroll
        for (int k = 0; k < K; k++) columns[k] = b[n][k];
#pragma unroll
        for (int i = 0; i < 2 * M; i++) tile[i] = sums[i / 2][n][i % 2];
        tile = Inlines ? emulate_tile<A, B, M, K>(tile, rows, columns) : call_for_tile<A, B, M, K>(tile, rows, columns);
#pragma unroll
        for (int i = 0; i < 2 * M; i++) sums[i / 2][n][i % 2] = tile[i];
    }
}

// Adds the product of `a` and `b` to `sums`. All 32 lanes of a warp must call it together.
// An emulation that is inlined shares its shuffles with the next, but kernels unroll hundreds of PTX's small products.
template <format A, format B, bool Inlines, int M, int N, int K>
HIPIFY_WARP_FN void multiply_add(sum<A> (&sums)[M][N][2], const word<A> (&a)[M][K], const word<A> (&b)[N][K]) {
    constexpr bool is_taken = cores_take(A) && cores_take(B);
    auto otherwise = [&](sum<A>(&to)[M][N][2])
                         __attribute__((always_inline)) { by_tiles<A, B, Inlines && !is_taken>(to, a, b); };
    on_cores<A, B>(sums, a, b, otherwise, flag<is_taken>());
}

}  // namespace tiles
}  // namespace hipify
}  // extern "C++"
#endif
#endif
