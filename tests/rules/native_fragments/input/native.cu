// Each function here gets the native layout.
#include <mma.h>
#define TILE 16
#define AT(a, b) ((a) * TILE + (b))
using namespace nvcuda;
using Sums = wmma::fragment<wmma::accumulator, TILE, TILE, TILE, float>;

__global__ void scaled(const half* p, float* out, int rows, float alpha, float beta) {
    wmma::fragment<wmma::matrix_a, TILE, TILE, TILE, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, TILE, TILE, TILE, half, wmma::col_major> b;
    Sums sum, old;
    wmma::fill_fragment(sum, 0.0f);
    wmma::load_matrix_sync(a, p + AT(0, 0), TILE);
    wmma::load_matrix_sync(b, p, TILE);
    wmma::mma_sync(sum, a, b, sum);
    if (threadIdx.x / 32 < rows) {
        wmma::load_matrix_sync(old, out, TILE, wmma::mem_row_major);
        for (int i = 0; i < old.num_elements; i++) old.x[i] = alpha * sum.x[i] + beta * old.x[i];
        wmma::store_matrix_sync(out, old, TILE, wmma::mem_row_major);
    }
}

__global__ void segments(const half* p, float* out, const int* counts) {
    wmma::fragment<wmma::matrix_a, TILE, TILE, TILE, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, TILE, TILE, TILE, half, wmma::col_major> b;
    for (int i = 0; i < counts[threadIdx.x / 32]; i++) {
        Sums sum;
        wmma::fill_fragment(sum, 0.0f);
        for (int k = 0; k < i; k++) wmma::mma_sync(sum, a, b, sum);
    }
}

template <class T, int N> __device__ void tiled(const T* p, half* out) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, T, row_major> a;
    fragment<matrix_b, 16, 16, 16, T, row_major> b[N];
    fragment<accumulator, 16, 16, 16, float> c[N] = {};
    fragment<accumulator, 16, 16, 16, half> narrow;
    const float scale = 1.0f / N;
    fill_fragment(a, T(1));
    auto step = [&](int n) {
        load_matrix_sync(b[n], p, 16);
        mma_sync(c[n], a, b[n], c[n]);
    };
#pragma unroll
    for (int n = 0; n < N; ++n) step(n);
    for (int n = 0; n < N; ++n)
        for (int t = 0; t < c[n].num_elements; ++t) c[n].x[t] *= scale;
    for (int t = 0; t < narrow.num_elements; ++t) {
        narrow.x[t] = __float2half(fmaxf(c[0].x[t], 0.0f));
    }
    store_matrix_sync(out, narrow, 16, mem_row_major);
}
