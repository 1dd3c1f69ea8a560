// Kernels as CUDA programmers write them, each beside a plain reference. The argument names the one to run.
#include <cuda_runtime.h>
#include <string.h>

#include "sim.h"

constexpr int threads = 256;
constexpr unsigned full = 0xffffffff;

__device__ int warp_sum(int value) {
    for (int offset = warpSize / 2; offset; offset /= 2) value += __shfl_down_sync(full, value, offset);
    return value;
}

__global__ void reduction(const int* in, int* out) {
    __shared__ int partial[32];
    int sum = warp_sum(in[threadIdx.x]);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
    __syncthreads();
    sum = warp_sum(threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) *out = sum;
}
void reduction_reference(const int* in, int* out) {
    for (int i = 0; i < threads; i++) *out += in[i];
}

__global__ void scan(const int* in, int* out) {
    __shared__ int totals[threads / 32];
    int lane = threadIdx.x & 31, warp = threadIdx.x >> 5, sum = in[threadIdx.x];
    for (int step = 1; step < 32; step *= 2) {
        int earlier = __shfl_up_sync(full, sum, step);
        if (lane >= step) sum += earlier;
    }
    totals[warp] = __shfl_sync(full, sum, 31);
    __syncthreads();
    for (int i = 0; i < warp; i++) sum += totals[i];
    out[threadIdx.x] = sum;
}
void scan_reference(const int* in, int* out) {
    for (int i = 0, sum = 0; i < threads; i++) out[i] = sum += in[i];
}

__global__ void compaction(const int* in, int* out) {
    __shared__ int counts[threads / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, value = in[threadIdx.x];
    unsigned kept = __ballot_sync(full, value > 0);
    if (lane == 0) counts[warp] = __popc(kept);
    __syncthreads();
    int at = __popc(kept & ((1u << lane) - 1));
    for (int i = 0; i < warp; i++) at += counts[i];
    if (value > 0) out[at] = value;
}
void compaction_reference(const int* in, int* out) {
    for (int i = 0; i < threads; i++)
        if (in[i] > 0) *out++ = in[i];
}

__global__ void broadcast(const int* in, int* out) {
    int base;
    if (threadIdx.x % 32 == 0) base = in[threadIdx.x];
    out[threadIdx.x] = in[threadIdx.x] - __shfl_sync(full, base, 0);
}
void broadcast_reference(const int* in, int* out) {
    for (int i = 0; i < threads; i++) out[i] = in[i] - in[i / 32 * 32];
}

// Only the lanes with odd values take part, and the first of them leads.
__global__ void partial_mask(const int* in, int* out) {
    int value = in[threadIdx.x];
    unsigned odd = __ballot_sync(full, value & 1);
    if (value & 1) out[threadIdx.x] = __shfl_sync(odd, value, __ffs(odd) - 1) + __popc(__ballot_sync(odd, value > 0));
}
void partial_mask_reference(const int* in, int* out) {
    for (int warp = 0; warp < threads; warp += 32) {
        int leader = 0, positive = 0;
        for (int i = warp + 31; i >= warp; i--)
            if (in[i] & 1) leader = in[i], positive += in[i] > 0;
        for (int i = warp; i < warp + 32; i++)
            if (in[i] & 1) out[i] = leader + positive;
    }
}

// Each warp holds a tile of 4 rows by 8 columns, one element a lane, and multiplies it by its own left half.
__global__ void matrix_tile(const int* in, int* out) {
    int row = threadIdx.x % 32 / 8, column = threadIdx.x % 8, element = in[threadIdx.x], sum = 0;
    for (int k = 0; k < 4; k++) sum += __shfl_sync(full, element, row * 8 + k) * __shfl_sync(full, element, k * 8 + column);
    out[threadIdx.x] = sum;
}
void matrix_tile_reference(const int* in, int* out) {
    for (int i = 0; i < threads; i++)
        for (int k = 0; k < 4; k++) out[i] += in[i / 8 * 8 + k] * in[i / 32 * 32 + k * 8 + i % 8];
}

int main(int, char** argv) {
    static int in[threads], got[threads], want[threads];
    for (int i = 0; i < threads; i++) in[i] = int(sim::random(i) % 2001) - 1000;
    int ran = 0;
#define RUN(name)                          \
    if (!strcmp(argv[1], #name)) {         \
        name<<<1, threads>>>(in, got);     \
        name##_reference(in, want);        \
        ran++;                             \
    }
    RUN(reduction) RUN(scan) RUN(compaction) RUN(broadcast) RUN(partial_mask) RUN(matrix_tile)
    CHECK_EQ(ran, 1);
    for (int i = 0; i < threads; i++) CHECK_EQ(got[i], want[i]);
}
