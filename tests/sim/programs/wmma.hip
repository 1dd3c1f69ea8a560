// nvcuda::wmma against a plain product, for every type and shape. Each warp multiplies matrices of its own.
#include "wmma.h"

#include "sim.h"

using namespace nvcuda;
namespace sub_byte = wmma::experimental::precision;
using wmma::col_major;
using wmma::row_major;

// Small integers, so that every type holds the results exactly.
__device__ int entry(int matrix, int row, int column, int low, int count) {
    return low + int(sim::random(row * 128 + column, threadIdx.x / 32 * 3 + matrix) % count);
}

template <class T> constexpr int bits = 8 * sizeof(typename hipify::wmma_element<T>::storage);
template <> constexpr int bits<sub_byte::s4> = 4;
template <> constexpr int bits<sub_byte::u4> = 4;
template <> constexpr int bits<sub_byte::b1> = 1;

constexpr int stride = 256;

template <class T, class Layout, class Stored> __device__ void put(Stored* memory, int row, int column, int value) {
    int at = __is_same(Layout, row_major) ? row * stride + column : column * stride + row;
    if constexpr (bits<T> < 8) memory[at * bits<T> / 32] |= unsigned(value & ((1 << bits<T>) - 1)) << at * bits<T> % 32;
    else memory[at] = Stored(float(value));
}

template <int M, int N, int K, class T, class LayoutA, class LayoutB, class C, class D, int ElementsA, int ElementsB>
__global__ void product(char* memory, int low, int count) {
    wmma::fragment<wmma::matrix_a, M, N, K, T, LayoutA> a;
    wmma::fragment<wmma::matrix_b, M, N, K, T, LayoutB> b;
    wmma::fragment<wmma::accumulator, M, N, K, C> c;
    wmma::fragment<wmma::accumulator, M, N, K, D> d;
    static_assert(a.num_elements == ElementsA && b.num_elements == ElementsB && d.num_elements == M * N / 32);
    typedef typename decltype(a)::storage_element_type Stored;
    auto matrix = [&](int index) { return (void*)(memory + (threadIdx.x / 32 * 4 + index) * 65536); };
    if (threadIdx.x % 32 == 0) {
        for (int i = 0; i < M * K; i++) put<T, LayoutA>((Stored*)matrix(0), i / K, i % K, entry(0, i / K, i % K, low, count));
        for (int i = 0; i < K * N; i++) put<T, LayoutB>((Stored*)matrix(1), i / N, i % N, entry(1, i / N, i % N, low, count));
        for (int i = 0; i < M * N; i++) put<double, col_major>((C*)matrix(2), i / N, i % N, entry(2, i / N, i % N, -9, 19));
    }
    wmma::load_matrix_sync(a, (const Stored*)matrix(0), stride);
    wmma::load_matrix_sync(b, (const Stored*)matrix(1), stride);
    wmma::load_matrix_sync(c, (const C*)matrix(2), stride, wmma::mem_col_major);
    if constexpr (bits<T> == 1) wmma::bmma_sync(d, a, b, c);
    else wmma::mma_sync(d, a, b, c);
    wmma::store_matrix_sync((D*)matrix(3), d, stride, wmma::mem_row_major);
    for (int i = threadIdx.x % 32; i < M * N; i += 32) {
        int want = entry(2, i / N, i % N, -9, 19);
        for (int k = 0; k < K; k++) {
            int x = entry(0, i / N, k, low, count), y = entry(1, k, i % N, low, count);
            want += bits<T> == 1 ? x ^ y : x * y;
        }
        CHECK_EQ(float(((D*)matrix(3))[i / N * stride + i % N]), want);
    }
}

template <int M, int N, int K, class T, class LayoutA, class LayoutB, class C, class D, int ElementsA, int ElementsB>
void check(int low, int count) {
    char* memory = (char*)calloc(8, 65536);
    product<M, N, K, T, LayoutA, LayoutB, C, D, ElementsA, ElementsB><<<1, 64>>>(memory, low, count);
    free(memory);
}

// Kernels that scale rows or apply a softmax in registers count on sm_80's layout.
__global__ void layout(const float* numbers, const __half* halves) {
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, row_major> b;
    wmma::load_matrix_sync(c, numbers, 16, wmma::mem_row_major);
    wmma::load_matrix_sync(a, halves, 16);
    wmma::load_matrix_sync(b, halves, 16);
    int group = threadIdx.x % 32 / 4, pair = threadIdx.x % 4 * 2;
    const int across[8] = {0, 1, 128, 129, 8, 9, 136, 137}, down[8] = {0, 16, 128, 144, 8, 24, 136, 152};
    for (int i = 0; i < 16; i++) {
        CHECK_EQ(c.x[i % 8], group * 16 + pair + across[i % 8]);
        CHECK_EQ(float(a.x[i]), group * 16 + pair + across[i % 8]);
        CHECK_EQ(float(b.x[i]), pair * 16 + group + down[i % 8]);
    }
}

__global__ void edges() {
    wmma::fragment<wmma::matrix_a, 8, 8, 32, sub_byte::s4, row_major> a;
    wmma::fragment<wmma::matrix_b, 8, 8, 32, sub_byte::s4, col_major> b;
    wmma::fragment<wmma::accumulator, 8, 8, 32, int> c, d;
    wmma::fill_fragment(a, -2);
    wmma::fill_fragment(b, -3);
    wmma::fill_fragment(c, 0x7fffffff);
    wmma::mma_sync(d, a, b, c, true);
    CHECK_EQ(d.x[1], 0x7fffffff);
    wmma::mma_sync(c, a, b, c);
    CHECK_EQ(c.x[1], int(0x7fffffffu + 6 * 32));

    wmma::fragment<wmma::matrix_a, 16, 16, 8, wmma::precision::tf32, row_major> x;
    wmma::fragment<wmma::matrix_b, 16, 16, 8, wmma::precision::tf32, row_major> y;
    wmma::fragment<wmma::accumulator, 16, 16, 8, float> z;
    wmma::fill_fragment(x, 1 + 0x1.8p-10f);
    wmma::fill_fragment(y, wmma::__float_to_tf32(-1 - 0x1p-11f));
    wmma::fill_fragment(z, 0);
    wmma::mma_sync(z, x, y, z);
    CHECK_EQ(z.x[7], -8 * (1 + 0x1p-10f) * (1 + 0x1p-10f));
    CHECK(isnan(wmma::__float_to_tf32(__uint_as_float(0x7f800001))) && isinf(wmma::__float_to_tf32(INFINITY)));
}

int main() {
    check<16, 16, 16, __half, row_major, col_major, float, float, 16, 16>(-8, 17);
    check<32, 8, 16, __half, col_major, row_major, __half, __half, 16, 16>(-8, 17);
    check<8, 32, 16, __half, row_major, row_major, __half, float, 16, 16>(-8, 17);
    check<32, 8, 16, __hip_bfloat16, col_major, col_major, float, float, 16, 4>(-100, 201);
    check<16, 16, 8, wmma::precision::tf32, col_major, row_major, float, float, 4, 4>(-100, 201);
    check<8, 8, 4, double, row_major, row_major, double, double, 1, 1>(-100, 201);
    check<16, 16, 16, signed char, row_major, row_major, int, int, 8, 8>(-128, 256);
    check<8, 32, 16, unsigned char, col_major, col_major, int, int, 4, 16>(0, 256);
    check<8, 8, 32, sub_byte::s4, row_major, col_major, int, int, 8, 8>(-8, 16);
    check<8, 8, 32, sub_byte::u4, row_major, col_major, int, int, 8, 8>(0, 16);
    check<8, 8, 128, sub_byte::b1, row_major, col_major, int, int, 32, 32>(0, 2);

    float numbers[256];
    __half halves[256];
    for (int i = 0; i < 256; i++) halves[i] = __float2half(numbers[i] = i);
    layout<<<1, 64>>>(numbers, halves);
    edges<<<1, 64>>>();
}
