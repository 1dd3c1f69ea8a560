// nvcuda::wmma in the layout of the matrix cores, and beside it code that must keep NVIDIA's.
#include <cuda_bf16.h>
#include <mma.h>

#include "sim.h"

using namespace nvcuda::wmma;

constexpr int stride = 24, size = 16 * stride, most_warps = 5;

template <class T, class C>
struct Matrices {
    alignas(32) T a[size], b[size];
    alignas(32) C c[size], d[size];
};

// Warp `w` multiplies w + 1 times, so the warps of a wavefront part. The third returns early.
template <class T, class LayoutA, class LayoutB, class C>
__global__ void native(Matrices<T, C>* all, layout_t layout, float scale) {
    int warp = threadIdx.x / 32;
    if (warp == 2) return;
    fragment<matrix_a, 16, 16, 16, T, LayoutA> a;
    fragment<matrix_b, 16, 16, 16, T, LayoutB> b;
    fragment<accumulator, 16, 16, 16, C> sum, old;
    fill_fragment(sum, C(1));
    load_matrix_sync(a, all[warp].a, stride);
    load_matrix_sync(b, all[warp].b, stride);
    for (int turn = 0; turn <= warp; turn++) mma_sync(sum, a, b, sum);
    load_matrix_sync(old, all[warp].c, stride, layout);
    for (int i = 0; i < sum.num_elements; i++) sum.x[i] = C(float(sum.x[i]) + scale * float(old.x[i]));
    store_matrix_sync(all[warp].d, sum, stride, layout);
}

enum Spoil { nothing, garbage, subnormals };

template <class T, class LayoutA, class LayoutB, class C>
void check(layout_t layout, Spoil spoil) {
    auto at = [](bool by_rows, int row, int column) { return by_rows ? row * stride + column : column * stride + row; };
    for (int warps : {1, 2, most_warps}) {
        static Matrices<T, C> all[most_warps];
        auto a = [&](int w, int row, int k) -> T& { return all[w].a[at(__is_same(LayoutA, row_major), row, k)]; };
        auto b = [&](int w, int k, int column) -> T& { return all[w].b[at(__is_same(LayoutB, row_major), k, column)]; };
        for (int i = 0; i < warps * size; i++) {
            auto number = [&](int seed) { return float(int(sim::random(i, seed) % 9) - 4); };
            auto& own = all[i / size];
            own.a[i % size] = T(number(0)), own.b[i % size] = T(number(1)), own.c[i % size] = C(number(2));
        }
        // A row and a column of the first warp, which leave all other results as they are.
        if (spoil == garbage) a(0, 11, 3) = T(NAN), b(0, 9, 6) = T(INFINITY);
        // One number in each warp, in A or in either half of B.
        for (int w = 0; spoil == subnormals && w < warps; w++) {
            if (warps == 1) a(w, 11, 3) = T(0x1p-16f);
            if (warps > 1 && w % 2) b(w, warps == 2 ? 2 : 13, 6) = T(-0x3p-16f);
        }
        native<T, LayoutA, LayoutB, C><<<1, 32 * warps>>>(all, layout, 2);
        for (int i = 0; i < warps * 256; i++) {
            int w = i / 256, row = i / 16 % 16, column = i % 16, place = at(layout == mem_row_major, row, column);
            double want = 1 + 2 * float(all[w].c[place]);
            for (int k = 0; k < 16; k++) want += (w + 1.0) * float(a(w, row, k)) * float(b(w, k, column));
            if (w != 2 && std::isfinite(want)) CHECK_EQ(double(float(all[w].d[place])), double(float(want)));
        }
    }
}

__global__ void filled(float* out) {
    fragment<matrix_a, 16, 16, 16, __half, row_major> a;
    fragment<matrix_b, 16, 16, 16, __half, col_major> b;
    fragment<accumulator, 16, 16, 16, __half> c;
    fragment<accumulator, 16, 16, 16, float> d;
    fill_fragment(a, __float2half(3));
    fill_fragment(b, __float2half(-2));
    fill_fragment(c, __float2half(5));
    mma_sync(d, a, b, c);
    store_matrix_sync(out, d, 16, mem_row_major);
}

// It scales each row by its number, as kernels for sm_80 do.
__global__ void by_rows(float* out) {
    fragment<matrix_a, 16, 16, 16, __half, row_major> a;
    fragment<matrix_b, 16, 16, 16, __half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> c = {};
    fill_fragment(a, __float2half(1));
    fill_fragment(b, __float2half(1));
    mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) c.x[i] *= threadIdx.x % 32 / 4 + (i & 2) * 4;
    store_matrix_sync(out, c, 16, mem_row_major);
}

int main() {
    for (Spoil spoil : {nothing, garbage, subnormals}) check<__half, row_major, col_major, float>(mem_row_major, spoil);
    check<__half, col_major, row_major, __half>(mem_col_major, nothing);
    check<__nv_bfloat16, row_major, row_major, float>(mem_col_major, garbage);

    alignas(32) float out[256];
    filled<<<1, 64>>>(out);
    for (float sum : out) CHECK_EQ(sum, 5 - 96);
    by_rows<<<1, 64>>>(out);
    for (int i = 0; i < 256; i++) CHECK_EQ(out[i], i / 16 * 16);
}
