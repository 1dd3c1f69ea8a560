// The loop of gemm.cu as one would write it for AMD's matrix cores. A wavefront does the work of its warps.
#include <hip/hip_runtime.h>

#ifdef __GFX9__
constexpr int lanes = 64, operand = 4, sums = 4;
#define MULTIPLY(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#elif defined(__GFX12__)
constexpr int lanes = 32, operand = 8, sums = 8;
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#else
constexpr int lanes = 32, operand = 16, sums = 8;
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#endif

constexpr int row_tiles = 4, column_tiles = lanes / 16, stride = 72;
typedef _Float16 Operand __attribute__((ext_vector_type(operand), aligned(operand == 4 ? 8 : 16)));
typedef float Sums __attribute__((ext_vector_type(sums)));
extern __shared__ _Float16 tiles[];

extern "C" __global__ void __launch_bounds__(256) by_hand(Sums* out, int depth) {
    int lane = threadIdx.x % lanes;
    Sums c[row_tiles * column_tiles] = {};
    const _Float16* line = tiles + (threadIdx.x / lanes * 64 + lane % 16) * stride + lane / 16 * operand % 16;
#pragma unroll 1
    for (int k = 0; k < depth; k += 16) {
        Operand f[row_tiles + column_tiles];
#pragma unroll
        for (int i = 0; i < row_tiles + column_tiles; i++) f[i] = *(const Operand*)(line + i * 16 * stride + k);
#pragma unroll
        for (int i = 0; i < row_tiles * column_tiles; i++)
            c[i] = MULTIPLY(f[i % row_tiles], f[row_tiles + i / row_tiles], c[i]);
    }
#pragma unroll
    for (int i = 0; i < row_tiles * column_tiles; i++) out[i * 256 + threadIdx.x] = c[i];
}
