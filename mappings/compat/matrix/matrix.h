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

// Adds the product of `a` and `b` to `sums`. All 32 lanes of a warp must call it together.
template <format A, format B, int M, int N, int K>
HIPIFY_WARP_FN void multiply_add(sum<A> (&sums)[M][N][2], const word<A> (&a)[M][K], const word<A> (&b)[N][K]) {
#ifdef HIPIFY_MATRIX_CORES
    if (on_cores<A, B>(sums, a, b, flag<cores_take(A) && cores_take(B)>())) return;
#endif
    emulate<A, B>(sums, a, b);
}

}  // namespace tiles
}  // namespace hipify
}  // extern "C++"
#endif
#endif
