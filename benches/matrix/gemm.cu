// A register-tiled GEMM of halves, in both of CUDA's forms. Each warp makes 64 by 32 sums, and each turn of the main
// loop takes 16 of K from shared memory. The rest of a real kernel is left out, as only that loop is counted.
#include <cuda_fp16.h>
#include <mma.h>

constexpr int rows = 64, columns = 32, stride = 72;
extern __shared__ __half tiles[];

extern "C" __global__ void __launch_bounds__(256) with_mma(float* out, int depth) {
    int lane = threadIdx.x % 32;
    float c[rows / 16][columns / 8][4] = {};
    unsigned line = __cvta_generic_to_shared(tiles + (threadIdx.x / 32 * rows + lane % 16) * stride + lane / 16 * 8);
#pragma unroll 1
    for (int k = 0; k < depth; k += 16) {
        unsigned f[(rows + columns) / 16][4];
#pragma unroll
        for (int i = 0; i < (rows + columns) / 16; i++)
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                         : "=r"(f[i][0]), "=r"(f[i][1]), "=r"(f[i][2]), "=r"(f[i][3])
                         : "r"(line + 2 * (i * 16 * stride + k)));
#pragma unroll
        for (int m = 0; m < rows / 16; m++) {
#pragma unroll
            for (int n = 0; n < columns / 8; n++) {
                float* d = c[m][n];
                unsigned *a = f[m], *b = f[rows / 16 + n / 2] + n % 2;
                asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
                    "{%0,%1,%2,%3};"
                    : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                    : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[2]));
            }
        }
    }
#pragma unroll
    for (int i = 0; i < rows * columns / 32; i++) out[i * 256 + threadIdx.x] = c[i / 16][i / 4 % 4][i % 4];
}

extern "C" __global__ void __launch_bounds__(256) with_wmma(float* out, int depth) {
    using namespace nvcuda::wmma;
    fragment<accumulator, 16, 16, 16, float> c[rows / 16][columns / 16] = {};
    const __half* mine = tiles + threadIdx.x / 32 * rows * stride;
#pragma unroll 1
    for (int k = 0; k < depth; k += 16) {
        fragment<matrix_a, 16, 16, 16, __half, row_major> a[rows / 16];
        fragment<matrix_b, 16, 16, 16, __half, col_major> b[columns / 16];
#pragma unroll
        for (int m = 0; m < rows / 16; m++) load_matrix_sync(a[m], mine + m * 16 * stride + k, stride);
#pragma unroll
        for (int n = 0; n < columns / 16; n++) load_matrix_sync(b[n], mine + (rows + n * 16) * stride + k, stride);
#pragma unroll
        for (int i = 0; i < rows * columns / 256; i++) mma_sync(c[i / 2][i % 2], a[i / 2], b[i % 2], c[i / 2][i % 2]);
    }
#pragma unroll
    for (int i = 0; i < rows * columns / 256; i++)
        store_matrix_sync(out + (threadIdx.x / 32 * 8 + i) * 256, c[i / 2][i % 2], 16, mem_row_major);
}
