// CuTe's tutorial sgemm_sm80, which checks nothing itself.
#define main tutorial_main
#include "sgemm_sm80.cu"
#undef main

#include "close.h"

using namespace cute;
constexpr int m = 128, n = 256, k = 192;

// The tutorial's tensor-core launch has three stages, which take 96 KiB. This is its kernel with two.
void with_two_stages(const half_t* a, const half_t* b, half_t* c) {
    auto tile =
        tile_to_shape(composition(Swizzle<3, 3, 3>{}, Layout<Shape<_8, Shape<_8, _8>>, Stride<_8, Stride<_1, _64>>>{}),
                      Shape<_128, _64, _2>{});
    auto load = make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEALWAYS<uint128_t>, half_t>{},
                                Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _8>>{});
    auto product = make_tiled_mma(SM80_16x8x16_F16F16F16F16_TN{}, Layout<Shape<_2, _2>>{}, Tile<_32, _32, _16>{});
    Copy_Atom<SM75_U32x4_LDSM_N, half_t> fetch;
    auto along_k = make_stride(k, _1{});
    gemm_device<<<dim3(m / 128, n / 128), 128, 2 * cosize(tile) * sizeof(half_t)>>>(
        make_shape(m, n, k), Shape<_128, _128, _64>{}, a, along_k, tile, load, fetch, b, along_k, tile, load, fetch, c,
        make_stride(_1{}, m), Layout<Shape<_128, _128>>{}, product, half_t(1), half_t(0));
}

// Small integers, so that sums in half precision are exact in any order.
template <class T, class Run>
void check(bool is_along_k, Run run) {
    std::vector<T> a(m * k), b(n * k), c(m * n);
    for (int i = 0; i < m * k; i++) a[i] = T(int(sim::random(i, 1) % 7) - 3);
    for (int i = 0; i < n * k; i++) b[i] = T(int(sim::random(i, 2) % 7) - 3);
    run(a.data(), b.data(), c.data());
    CHECK_EQ(cudaGetLastError(), cudaSuccess);
    for (int i = 0; i < m * n; i++) {
        int row = i % m, column = i / m;
        float want = 0;
        for (int j = 0; j < k; j++)
            want += float(a[is_along_k ? row * k + j : j * m + row]) *
                    float(b[is_along_k ? column * k + j : j * n + column]);
        CHECK_EQ(float(c[i]), want);
    }
}

int main() {
    check<float>(false,
                 [](const float* a, const float* b, float* c) { gemm('N', 'T', m, n, k, 1.f, a, m, b, n, 0.f, c, m); });
    check<half_t>(true, with_two_stages);
    auto as_it_is = [](const half_t* a, const half_t* b, half_t* c) {
        gemm('T', 'N', m, n, k, half_t(1), a, k, b, k, half_t(0), c, m);
    };
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    if (device.sharedMemPerBlock >= 96 * 1024) check<half_t>(true, as_it_is), puts("three stages");
}
