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

// For the formats that the cores do not take.
template <format A, format B, class Sums, class Rows, class Columns>
HIPIFY_WARP_FN void on_cores(Sums&, const Rows&, const Columns&, flag<false>) {}

// Adds the product of `a` and `b` to `sums`. All 32 lanes of a warp must call it together.
// An emulation that is inlined shares its shuffles with the next, but kernels unroll hundreds of PTX's small products.
template <format A, format B, bool Inlines, int M, int N, int K>
HIPIFY_WARP_FN void multiply_add(sum<A> (&sums)[M][N][2], const word<A> (&a)[M][K], const word<A> (&b)[N][K]) {
#ifdef HIPIFY_MATRIX_CORES
    constexpr bool is_taken = cores_take(A) && cores_take(B);
    // Two tests take fewer instructions than the compiler spends on an `else`.
    if (__builtin_expect(cores_are_usable(), true)) on_cores<A, B>(sums, a, b, flag<is_taken>());
    if (!is_taken || __builtin_expect(!cores_are_usable(), false)) emulate<A, B, Inlines && !is_taken>(sums, a, b);
#else
    emulate<A, B, Inlines>(sums, a, b);
#endif
}

}  // namespace tiles
}  // namespace hipify
}  // extern "C++"
#endif
#endif
