// Matrix instructions. Each lane fills its fragments by the PTX manual's formulas, and checks plain sums of products.
#include "sim.h"

using u32 = unsigned;
using u64 = unsigned long long;

enum Type { F16, BF16, TF32, F32, F64, E4M3, E5M2, S8, U8, S4, U4, B1, S32 };

__device__ int bits(Type t) {
    return t == F64 ? 64 : t <= BF16 ? 16 : t <= F32 || t == S32 ? 32 : t <= U8 ? 8 : t <= U4 ? 4 : 1;
}

// An element of matrix 0 (A), 1 (B) or 2 (C). They are small whole numbers, so every sum is exact.
__device__ int element(Type t, int matrix, int row, int column, int problem = 0) {
    int any = sim::random(row * 256 + column, matrix + 3 * (threadIdx.x / 32) + 16 * problem) % 256;
    return t == B1   ? any % 2
           : t == U8 ? any
           : t == S8 ? any - 128
           : t == U4 ? any % 16
           : t == S4 ? any % 16 - 8
                     : any % 15 - 7;
}

__device__ u64 encoded(Type t, int x) {
    if (t >= S8) return u32(x) & ~0u >> (32 - bits(t));
    if (x == 0) return 0;
    int fraction = t == F64 ? 52 : t == F16 ? 10 : t == BF16 ? 7 : t == E4M3 ? 3 : t == E5M2 ? 2 : 23;
    int size = x < 0 ? -x : x, top = 0, bias = (1 << (bits(t) - fraction - 2)) - 1;
    while (size >> (top + 1)) top++;
    return u64(x < 0) << (bits(t) - 1) | u64(top + bias) << fraction | u64(size - (1 << top)) << fraction >> top;
}

template <class Word> struct Fragments {
    Word a[8] = {}, b[4] = {}, c[8] = {}, d[8] = {}, want[8] = {};
    __device__ static void put(Word* words, Type t, int i, int x) {
        int each = 8 * sizeof(Word) / bits(t);
        words[i / each] |= encoded(t, x) << i % each * bits(t);
    }
    __device__ void check() {
        for (int i = 0; i < 8; i++) CHECK_EQ(d[i], want[i]);
    }
};

template <class Word>
__device__ __noinline__ Fragments<Word> fill(int m, int k, Type c, Type a, Type b, bool is_xor = false) {
    Fragments<Word> f;
    int group = threadIdx.x % 32 / 4, place = threadIdx.x % 4, each = 8 * sizeof(Word) / bits(a);
    for (int i = 0; i < m * k / 32; i++) {
        int word = i / each, row = group + (m == 16 && word % 2 ? 8 : 0);
        f.put(f.a, a, i, element(a, 0, row, word / (m / 8) * 4 * each + place * each + i % each));
    }
    for (int i = 0; i < k / 4; i++)
        f.put(f.b, b, i, element(b, 1, i / each * 4 * each + place * each + i % each, group));
    for (int i = 0; i < m / 4; i++) {
        int row = group + (i < 2 ? 0 : 8), column = place * 2 + i % 2, sum = element(c, 2, row, column);
        f.put(f.c, c, i, sum);
        for (int j = 0; j < k; j++) {
            int x = element(a, 0, row, j), y = element(b, 1, j, column);
            sum += is_xor ? x ^ y : x * y;
        }
        f.put(f.want, c, i, sum);
    }
    return f;
}

#define MMA(text, registers, ...)                                                                                      \
    {                                                                                                                  \
        auto f = fill<u32>(__VA_ARGS__);                                                                               \
        asm("mma.sync.aligned." text " " registers ";" : "+r"(f.d[0]), "+r"(f.d[1]), "+r"(f.d[2]), "+r"(f.d[3])        \
            : "r"(f.a[0]), "r"(f.a[1]), "r"(f.a[2]), "r"(f.a[3]), "r"(f.b[0]), "r"(f.b[1]), "r"(f.c[0]), "r"(f.c[1]),  \
              "r"(f.c[2]), "r"(f.c[3]));                                                                               \
        f.check();                                                                                                     \
    }
#define FULL "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13}"
#define SHORT "{%0,%1,%2,%3}, {%4,%5}, {%8}, {%10,%11,%12,%13}"
#define SMALL "{%0,%1}, {%4}, {%8}, {%10,%11}"

__global__ void products() {
    MMA("m16n8k16.row.col.f32.f16.f16.f32", FULL, 16, 16, F32, F16, F16)
    MMA("m16n8k16.row.col.f16.f16.f16.f16", "{%0,%1}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11}", 16, 16, F16, F16, F16)
    MMA("m16n8k8.row.col.f32.bf16.bf16.f32", SHORT, 16, 8, F32, BF16, BF16)
    MMA("m16n8k8.row.col.f32.tf32.tf32.f32", FULL, 16, 8, F32, TF32, TF32)
    MMA("m16n8k32.row.col.f32.e4m3.e5m2.f32", FULL, 16, 32, F32, E4M3, E5M2)
    MMA("m16n8k32.row.col.satfinite.s32.s8.u8.s32", FULL, 16, 32, S32, S8, U8)
    MMA("m8n8k16.row.col.s32.s8.s8.s32", SMALL, 8, 16, S32, S8, S8)
    MMA("m16n8k32.row.col.s32.u4.s4.s32", SHORT, 16, 32, S32, U4, S4)
    MMA("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", SMALL, 8, 128, S32, B1, B1, true)
    // One half of a wavefront can be at work without the other.
    if (threadIdx.x / 32 == 1) {
        auto f = fill<u64>(8, 4, F64, F64, F64);
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%4,%5};"
            : "=l"(f.d[0]), "=l"(f.d[1]) : "l"(f.a[0]), "l"(f.b[0]), "l"(f.c[0]), "l"(f.c[1]));
        f.check();
    }
}

// The places of the two stored elements among columns 4 * chunk to 4 * chunk + 3, as metadata.
__device__ u32 places(int row, int chunk) {
    return 0xed9c84 >> sim::random(row * 16 + chunk, threadIdx.x / 32) % 6 * 4 & 15;
}

// The metadata is in `a[4]`. It is wrong in the lanes that the selector does not name.
__device__ __noinline__ Fragments<u32> fill_sparse(int k, int selector, Type c, Type t) {
    Fragments<u32> f = fill<u32>(16, 0, c, t, t);
    int group = threadIdx.x % 32 / 4, place = threadIdx.x % 4, each = 32 / bits(t);
    auto column_of = [](int row, int stored) {
        return stored / 2 * 4 + (places(row, stored / 2) >> stored % 2 * 2 & 3);
    };
    for (int i = 0; i < k / 4; i++) {
        int row = group + i / each % 2 * 8;
        f.put(f.a, t, i, element(t, 0, row, column_of(row, i / each / 2 * 4 * each + place * each + i % each)));
        f.put(f.b, t, i, element(t, 1, i / each * 4 * each + place * each + i % each, group));
    }
    for (int i = 0; i < 8; i++) {
        int lanes = k / 16, mine = place % lanes;
        u32 nibble =
            bits(t) == 8 ? places(group + mine % 2 * 8, mine / 2 * 8 + i) : places(group + i / 4 * 8, mine * 4 + i % 4);
        f.a[4] |= (place / lanes == selector ? nibble : 4) << 4 * i;
    }
    for (int i = 0; i < 4; i++) {
        int row = group + i / 2 * 8, column = place * 2 + i % 2, sum = element(c, 2, row, column);
        for (int j = 0; j < k / 2; j++)
            sum += element(t, 0, row, column_of(row, j)) * element(t, 1, column_of(row, j), column);
        f.want[i] = encoded(c, sum);
    }
    return f;
}

#define SPARSE(text, registers, k, selector, ...)                                                                     \
    {                                                                                                                 \
        auto f = fill_sparse(k, selector, __VA_ARGS__);                                                               \
        asm("mma.sp::ordered_metadata.sync.aligned." text " {%0,%1,%2,%3}, " registers                                \
            ", {%12,%13,%14,%15}, %16, %17;"                                                                          \
            : "=r"(f.d[0]), "=r"(f.d[1]), "=r"(f.d[2]), "=r"(f.d[3])                                                  \
            : "r"(f.a[0]), "r"(f.a[1]), "r"(f.a[2]), "r"(f.a[3]), "r"(f.b[0]), "r"(f.b[1]), "r"(f.b[2]), "r"(f.b[3]), \
              "r"(f.c[0]), "r"(f.c[1]), "r"(f.c[2]), "r"(f.c[3]), "r"(f.a[4]), "n"(selector));                        \
        f.check();                                                                                                    \
    }

__global__ void sparse() {
    SPARSE("m16n8k16.row.col.f32.bf16.bf16.f32", "{%4,%5}, {%8,%9}", 16, 3, F32, BF16)
    SPARSE("m16n8k32.row.col.f32.f16.f16.f32", "{%4,%5,%6,%7}, {%8,%9,%10,%11}", 32, 1, F32, F16)
    SPARSE("m16n8k64.row.col.s32.s8.s8.s32", "{%4,%5,%6,%7}, {%8,%9,%10,%11}", 64, 0, S32, S8)
}

__device__ __noinline__ Fragments<u32> fill_quads(bool a_by_rows, bool b_by_rows, Type d, Type c) {
    Fragments<u32> f;
    int lane = threadIdx.x % 32, problem = lane / 4 % 4, high = lane < 16 ? 0 : 4;
    auto at = [&](int matrix, int row, int column) { return element(F16, matrix, row, column, problem); };
    auto row = [&](Type t, int i) { return high + (t == F16 ? lane % 4 : (lane & 1) + (i & 2)); };
    auto column = [&](Type t, int i) { return t == F16 ? i : (i & 4) + (lane & 2) + (i & 1); };
    for (int i = 0; i < 4; i++) {
        f.put(f.a, F16, i, a_by_rows ? at(0, lane % 4 + high, i) : at(0, i + high, lane % 4));
        f.put(f.b, F16, i, b_by_rows ? at(1, lane % 4, i + high) : at(1, i, lane % 4 + high));
    }
    for (int i = 0; i < 8; i++) {
        f.put(f.c, c, i, at(2, row(c, i), column(c, i)));
        int sum = at(2, row(d, i), column(d, i));
        for (int k = 0; k < 4; k++) sum += at(0, row(d, i), k) * at(1, k, column(d, i));
        f.put(f.want, d, i, sum);
    }
    return f;
}

#define QUADS(text, d_registers, ...)                                                                                  \
    {                                                                                                                  \
        auto f = fill_quads(__VA_ARGS__);                                                                              \
        asm("mma.sync.aligned.m8n8k4." text " {" d_registers "}, {%8,%9}, {%10,%11}, {%12,%13,%14,%15};"               \
            : "+r"(f.d[0]), "+r"(f.d[1]), "+r"(f.d[2]), "+r"(f.d[3]), "+r"(f.d[4]), "+r"(f.d[5]), "+r"(f.d[6]),        \
              "+r"(f.d[7])                                                                                             \
            : "r"(f.a[0]), "r"(f.a[1]), "r"(f.b[0]), "r"(f.b[1]), "r"(f.c[0]), "r"(f.c[1]), "r"(f.c[2]), "r"(f.c[3])); \
        f.check();                                                                                                     \
    }

__global__ void quads() {
    QUADS("row.row.f16.f16.f16.f16", "%0,%1,%2,%3", true, true, F16, F16)
    QUADS("col.col.f32.f16.f16.f16", "%0,%1,%2,%3,%4,%5,%6,%7", false, false, F32, F16)
}

__global__ void moves() {
    // For each warp, 32 rows, which its lanes name from last to first.
    __shared__ __align__(16) unsigned short rows[3][32][8];
    u32 warp = threadIdx.x / 32, lane = threadIdx.x % 32, r[4], address;
    auto at = [&](u32 row, u32 column) { return warp << 8 | row << 3 | column; };
    auto plain = [&](u32 i) {
        return at(8 * i + lane / 4, lane % 4 * 2) | at(8 * i + lane / 4, lane % 4 * 2 + 1) << 16;
    };
    auto turned = [&](u32 i) {
        return at(8 * i + lane % 4 * 2, lane / 4) | at(8 * i + lane % 4 * 2 + 1, lane / 4) << 16;
    };
    unsigned short* row = rows[warp][31 - lane];
    asm("{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }" : "=r"(address) : "l"(row));
    for (u32 i = 0; i < 8; i++) row[i] = at(lane, i);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(address) : "memory");
    for (u32 i = 0; i < 4; i++) CHECK_EQ(r[i], plain(i));
    asm volatile("ldmatrix.sync.aligned.x2.trans.m8n8.b16 {%0,%1}, [%2];" : "=r"(r[0]), "=r"(r[1]) : "l"(row));
    CHECK(r[0] == turned(0) && r[1] == turned(1));
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(r[0]) : "r"(plain(3)));
    CHECK_EQ(r[0], turned(3));
    asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1,%2};" ::"r"(address), "r"(turned(2)),
                 "r"(turned(3))
                 : "memory");
    for (u32 i = 0; i < 8; i++) CHECK_EQ(row[i], at(lane | 16, i));
}

int main() {
    products<<<1, 96>>>();
    sparse<<<1, 96>>>();
    quads<<<1, 96>>>();
    moves<<<1, 96>>>();
}
