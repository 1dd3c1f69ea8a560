// What must hold on matrix cores as it does in CUDA: each warp is on its own, and small numbers count.
#include "sim.h"

using u32 = unsigned;

struct Sums {
    float c[4];
};

// Every element of A is the half `a`, and every one of B is `b`.
__device__ __forceinline__ Sums product(u32 a, u32 b, Sums s) {
    a *= 0x10001, b *= 0x10001;
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%5,%5}, {%0,%1,%2,%3};"
        : "+f"(s.c[0]), "+f"(s.c[1]), "+f"(s.c[2]), "+f"(s.c[3])
        : "r"(a), "r"(b));
    return s;
}

constexpr u32 one = 0x3c00, two = 0x4000, infinity = 0x7c00, not_a_number = 0x7e00, smallest = 1;

__device__ void expect(Sums s, float value) {
    for (float c : s.c) CHECK_EQ(c, value);
}

// The warps leave the loop at different times, take different arms, and one returns early.
__global__ void apart(int rounds) {
    u32 warp = threadIdx.x / 32;
    Sums s = {};
    for (int i = 0; i < rounds + int(warp); i++) s = product(one, warp % 2 ? two : one, s);
    float want = 16.f * (rounds + warp) * (warp % 2 + 1);
    expect(s, want);
    if (warp % 2)
        expect(product(two, two, s), want + 64);
    else
        expect(product(one, two, s), want + 32);
    if (warp == 2) return;
    expect(product(one, one, s), want + 16);
}

__global__ void neighbours(u32 spoiled, u32 a, u32 b) {
    bool is_spoiled = threadIdx.x / 32 == spoiled;
    Sums s = product(is_spoiled ? a : one, is_spoiled ? b : two, {});
    if (is_spoiled)
        CHECK(s.c[0] != s.c[0]);
    else
        expect(s, 32);
}

// Only one lane has the small number, in a quarter of its row of A or of its column of B.
__global__ void subnormal(u32 small, float value, u32 owner) {
    u32 mine = threadIdx.x == owner ? small : 0, lane = threadIdx.x % 32;
    Sums start = {{1, 1, 1, 1}}, rows = product(mine, 0x7000, start), columns = product(0x7000, mine, start);
    bool is_owners_warp = threadIdx.x / 32 == owner / 32;
    for (int i = 0; i < 4; i++) {
        CHECK_EQ(rows.c[i], 1 + (threadIdx.x / 4 == owner / 4 ? 4 * 8192 * value : 0));
        CHECK_EQ(columns.c[i], 1 + (is_owners_warp && lane % 4 * 2 + i % 2 == owner % 32 / 4 ? 4 * 8192 * value : 0));
    }
}

// Kernels leave garbage in the rows and columns whose results they drop.
__global__ void padded(u32 garbage) {
    u32 group = threadIdx.x % 32 / 4, pair = threadIdx.x % 4;
    Sums s = product(group < 5 ? one : garbage, group < 3 ? two : garbage, {});
    for (int i = 0; i < 4; i++)
        if (group < 5 && 2 * pair + i % 2 < 3) CHECK_EQ(s.c[i], 32);
}

// One rounding for each product, in order, starting from the old sum.
__global__ void doubles(double a, double b, double c) {
    double d[2];
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%4,%4};"
        : "=d"(d[0]), "=d"(d[1])
        : "d"(a), "d"(b), "d"(c));
    CHECK(d[0] == c && d[1] == c);
}

int main() {
    for (int threads : {32, 64, 160}) apart<<<1, threads>>>(2);
    for (u32 spoiled : {0, 1}) {
        neighbours<<<1, 64>>>(spoiled, infinity, 0);
        neighbours<<<1, 64>>>(spoiled, one, not_a_number);
    }
    for (int threads : {32, 64}) {
        subnormal<<<1, threads>>>(smallest, 0x1p-24f, 13);
        subnormal<<<1, threads>>>(0x83ff, -0x3ffp-24f, threads - 2);
        subnormal<<<1, threads>>>(0x400, 0x1p-14f, 0);
        for (u32 garbage : {infinity, not_a_number}) padded<<<1, threads>>>(garbage);
    }
    doubles<<<1, 64>>>(0x1p-27, 0x1p-27, 1);
}
