// HIP's own primitives, with the results that the hardware gives.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include "sim.h"

using u64 = unsigned long long;

template <class Predicate> __device__ u64 lanes_where(Predicate holds) {
    u64 lanes = 0;
    for (int lane = 0; lane < warpSize; lane++) lanes |= u64(holds(lane)) << lane;
    return lanes;
}
__device__ __noinline__ u64 active() { return __ballot(1); }

__global__ void divergence() {
    int lane = __lane_id();
    u64 all = lanes_where([](int) { return true; });
    if (lane % 3)
        CHECK_EQ(active(), lanes_where([](int l) { return l % 3 != 0; }));
    else
        CHECK_EQ(active(), lanes_where([](int l) { return l % 3 == 0; }));
    CHECK_EQ(active(), all);
    for (int i = 0; i < lane % 5; i++) {
        CHECK_EQ(active(), lanes_where([&](int l) { return i < l % 5; }));
        if ((lane + i) % 2) continue;
        CHECK_EQ(active(), lanes_where([&](int l) { return i < l % 5 && (l + i) % 2 == 0; }));
    }
    CHECK_EQ(active(), all);
    if (lane == 1) return;
    CHECK_EQ(active(), all & ~2ull);
    CHECK_EQ(__shfl(lane + 7, 1), 0);
    CHECK_EQ(__shfl(lane, warpSize - 1), warpSize - 1);
}

struct Large {
    char letters[40];
    double number;
};
struct Empty {};
__constant__ int offset;
__device__ int blocks_seen;

__global__ void blocks(int* total, Large large, Empty, bool flag, short2 pair, __half h) {
    __shared__ int fixed[120];
    extern __shared__ int dynamic[];
    int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    CHECK(large.letters[39] == 'z' && large.number == 2.5 && flag && pair.y == 4 && float(h) == 1.5f);
    CHECK(gridDim.x == 2 && gridDim.y == 3 && unsigned(fixed[t]) == 0xcdcdcdcd);
    fixed[t] = t, dynamic[t] = offset;
    CHECK_EQ(__syncthreads_count(t % 2), 60);
    atomicAdd(total, fixed[119 - t] + dynamic[119 - t]);
    if (t == 0) atomicOr(&blocks_seen, 1 << (blockIdx.y * 2 + blockIdx.x));
}

__global__ void lockstep_memory() {
    __shared__ volatile int sums[64], flag;
    int t = threadIdx.x;
    if (t == 0) flag = 0;
    __syncthreads();
    if (t == 127) flag = 1;
    if (t >= 32) return;
    while (!flag) {}
    sums[t] = t, sums[t + 32] = 0;
    for (int step = 1; step < 32; step *= 2) sums[31 - t] += sums[31 - t + step];
    CHECK_EQ(sums[t], (t + 31) * (32 - t) / 2);
}

// Without `volatile` or a barrier, but so that the optimizer cannot reorder it.
__global__ void lockstep_plain(int* cells, int other) {
    int t = threadIdx.x;
    cells[t] = t;
    int seen = cells[t ^ other];
    if (t % 2) cells[t ^ other] = -seen;
    CHECK_EQ(cells[(t & 30) ^ other ^ 1], -(t & 30));
}

// LLVM leaves these open, and x86 would trap or give something else.
__global__ void open_results(volatile int* out, int zero, int lowest, float large, float tiny, float near_one) {
    out[0] = 5u / unsigned(zero), out[1] = lowest / (zero - 1), out[2] = 1 << (zero + 33);
    CHECK(out[0] == -1 && out[1] == lowest && out[2] == 2);
    CHECK_EQ(int(large), 0x7fffffff);
    CHECK_EQ(unsigned(-large), 0u);
    CHECK_EQ((long long)(-large), -10000000000ll);
    CHECK(__builtin_signbit(fminf(-float(zero), float(zero + lowest - lowest) * tiny)));
    CHECK_EQ(near_one * near_one - 1, 0x1p-12f + 0x1p-26f);
    CHECK(tiny * 2 > tiny);
}

#pragma pack(push, 8)
struct Wide {
    long before;
    __int128 middle;
    long after;
};
#pragma pack(pop)

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void odds_and_ends(const Wide* wide, int index) {
    CHECK_EQ(wide[index].after, 6);
    CHECK_EQ(fibonacci(index + 13 + threadIdx.x % 2), threadIdx.x % 2 ? 610 : 377);
    long long now = clock64();
    CHECK_EQ(__shfl(now, 0), now);
}

__global__ void arithmetic(float x) {
    CHECK(fabs(sin(x * 5e21) + 0.8522008497671888) < 1e-15);
    CHECK(fabsf(expf(x) - 7.389056f) < 1e-5f && fabsf(__sinf(x) - 0.9092974f) < 1e-5f && powf(x, 10) == 1024);
    CHECK(fabs(log(double(x)) - 0.6931471805599453) < 1e-15 && rsqrtf(2 * x) == 0.5f);
    __half2 h = __float2half2_rn(x);
    CHECK_EQ(__high2float(__hfma2(h, h, h)), 6);
    CHECK_EQ(float(__float2bfloat16(x) * __float2bfloat16(1.5f)), 3);
    CHECK_EQ(__byte_perm(0x33221100, 0x77665544, 0x7531), 0x77553311u);
}

int main() {
    divergence<<<2, 128>>>();
    int total = 0, thousand = 1000, seen = 0;
    Large large = {{}, 2.5};
    large.letters[39] = 'z';
    CHECK(hipMemcpyToSymbol(offset, &thousand, sizeof(int)) == hipSuccess);
    blocks<<<dim3(2, 3), dim3(4, 5, 6), 480>>>(&total, large, {}, true, {3, 4}, __float2half(1.5f));
    CHECK(hipMemcpyFromSymbol(&seen, blocks_seen, sizeof(int)) == hipSuccess);
    CHECK_EQ(total, 6 * (119 * 60 + 120 * 1000));
    CHECK_EQ(seen, 63);
    lockstep_memory<<<1, 128>>>();
    int cells[32];
    lockstep_plain<<<1, 32>>>(cells, 1);
    open_results<<<1, 1>>>(cells, 0, INT32_MIN, 1e10f, 1e-40f, 1 + 0x1p-13f);
    Wide wide[] = {{1, 2, 3}, {4, 5, 6}};
    odds_and_ends<<<1, 32>>>(wide, 1);
    arithmetic<<<1, 1>>>(2);
    hipDeviceProp_t properties;
    CHECK(hipGetDeviceProperties(&properties, 0) == hipSuccess);
    printf("%d", properties.warpSize);
}
