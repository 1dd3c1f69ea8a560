// The ways that statements are written, and the instructions for memory and for warps.
#include "sim.h"

using u32 = unsigned;
using u64 = unsigned long long;

// The parameters have the names that a translation might be tempted to use.
#define SPLIT(lo, hi, in) \
    asm("mov.b64 {%0, %1}, %2;" /* a comment that \
    goes on */ : "=r"(lo), "=r"(hi) \
        : "l"(in))
#define ADD(out, number) asm("add.s32 %0, %0, " #number ";" : "+r"(out))
#define SPECIAL(name) [] { u32 d; asm("mov.u32 %0, %%" #name ";" : "=r"(d)); return d; }()
#define DOUBLE(type, constraint, x) asm("add." type " %0, %0, %0;" : "+" constraint(x))
#ifdef NEVER_DEFINED
#define OPERATION "min.s32"
#else
#define OPERATION "max.s32"
#endif

__device__ inline void never_called(float x) { asm volatile("wgmma.wait_group.sync.aligned 0; // %0" : "+f"(x)); }

__global__ void forms() {
    u32 a, b, list[2] = {}, at = 0;
    SPLIT(a, b, 0x100000002ull);
    CHECK(a == 2 && b == 1);
    asm("{ .reg .b32 t; mov.b32 t, %0; { .reg .b32 t; mov.b32 t, 9; } mov.b32 %0, %1; mov.b32 %1, t; }"
        : "+r"(a), "+r"(b));
    CHECK(a == 1 && b == 2);
    asm("add.u32 %0, %0, %1;" : "+r"(list[at++]) : "r"(a++ + b));
    CHECK(at == 1 && a == 2 && list[0] == 3);
    if (a == 0) asm volatile("trap;");
    else ADD(a, -7);
    CHECK_EQ(int(a), -5);
    float f = 1.5f;
    DOUBLE("f32", "f", f);
    DOUBLE("u32", "r", b);
    asm volatile("" : "+f"(f));
    asm volatile("" : "+r"(b));
    asm(R"ptx({ .reg .v2 .f32 v; .reg .f32 %%f<2>;  // 3 * -0.5 + 2
        mul.f32 v.y, %0, -.5; mov.b32 %%f1, 0f40000000; add .f32 %0, v.y, %%f1; })ptx" : "+f"(f));
    CHECK(f == 0.5f && b == 4);
    asm(OPERATION " %0, %0, (1 << 3) | 0b1;" : "+r"(a));
    CHECK_EQ(a, 9);
    asm(
#if 1
        "shl.b32 %0, %1, 2;" : "=r"(a) :
#else
        "shr.b32 %0, %1, 2;" : "=r"(a) :
#endif
        "r"(b));
    CHECK_EQ(a, 16);
    for (int round = 0; round < 2; round++)
        asm("{ .reg .pred p, q; .reg .u32 i; mov.u32 i, 0; mov.u32 %0, 0;\n"
            "again: setp.lt.u32 p|q, i, %1; @q bra done; add.u32 i, i, 1; add.u32 %0, %0, i; bra again;\n"
            "done: setp.eq.and.u32 p, i, 0, !p; @p mov.u32 %0, 77; }" : "=r"(a) : "r"(threadIdx.x));
    CHECK_EQ(a, threadIdx.x ? threadIdx.x * (threadIdx.x + 1) / 2 : 77);
    asm volatile("{ .reg .pred odd; setp.ne.b32 odd, %0, 0;" ::"r"(threadIdx.x % 2));
    for (u32& item : list) asm volatile("@odd mov.b32 %0, 5;" : "+r"(item));
    asm volatile("}");
    CHECK_EQ(list[0] + list[1], threadIdx.x % 2 ? 10 : 3);
}

__global__ void warps() {
    u32 self = threadIdx.y * blockDim.x + threadIdx.x, lane = self % 32, first = self - lane, d, p;
    CHECK(SPECIAL(laneid) == lane && SPECIAL(warpid) == self / 32 && SPECIAL(lanemask_lt) == (1u << lane) - 1);
    CHECK(SPECIAL(tid.y) == threadIdx.y && SPECIAL(ntid.x) == blockDim.x && SPECIAL(ctaid.x) == blockIdx.x);
#define SHUFFLE(mode, by, bounds) \
    asm volatile("{ .reg .pred p; shfl.sync." #mode ".b32 %0|p, %2, %3, %4, -1; selp.u32 %1, 1, 0, p; }" \
                 : "=r"(d), "=r"(p) : "r"(self), "r"(by), "r"(bounds))
    SHUFFLE(idx, 37, 31);
    CHECK(d == first + 5 && p);
    SHUFFLE(bfly, 17, 31);
    CHECK(d == (self ^ 17) && p);
    SHUFFLE(down, 3, 0x181f);
    CHECK(p == (lane % 8 < 5) && d == self + 3 * p);
    SHUFFLE(up, 2, 0);
    CHECK(p == (lane >= 2) && d == self - 2 * p);
#define VOTE(text, condition)                                                                                \
    [&] {                                                                                                    \
        u32 d;                                                                                               \
        asm volatile("{ .reg .pred p, q; setp.ne.u32 p, %1, 0; " text " }" : "=r"(d) : "r"(u32(condition))); \
        return d;                                                                                            \
    }()
    CHECK_EQ(VOTE("vote.sync.ballot.b32 %0, !p, 0xffffffff;", self % 40), first == 0 ? 1 : 1u << first / 4);
    CHECK_EQ(VOTE("vote.sync.any.pred q, p, -1; selp.u32 %0, 1, 0, q;", self == 33), first == 32);
    CHECK_EQ(VOTE("vote.sync.all.pred q, p, -1; selp.u32 %0, 1, 0, q;", self != 33), first != 32);
    CHECK_EQ(VOTE("vote.sync.uni.pred q, p, -1; selp.u32 %0, 1, 0, q;", self > 40), first != 32);
    CHECK_EQ(VOTE("bar.red.popc.u32 %0, 0, p;", self % 3 == 0), 43);
    CHECK_EQ(VOTE("elect.sync _|q, -1; selp.u32 %0, 1, 0, q;", 0), lane == 0);
    asm volatile("match.any.sync.b32 %0, %1, -1;" : "=r"(d) : "r"(self % 4));
    CHECK_EQ(d, 0x11111111u << lane % 4);
    asm volatile("match.all.sync.b32 %0, %1, -1;" : "=r"(d) : "r"(self / 40));
    CHECK_EQ(d, first ? 0 : ~0u);
    asm volatile("redux.sync.min.s32 %0, %1, -1;" : "=r"(d) : "r"(-self));
    CHECK_EQ(d, -(first + 31));
    if (lane < 4) {
        asm volatile("activemask.b32 %0; redux.sync.add.u32 %1, %2, %0;" : "=r"(d), "=r"(p) : "r"(self));
        CHECK(d == 15 && p == 4 * first + 6);
    }
}

struct alignas(16) Memory {
    u32 words[128][4], count, ticket, lock, total, halves;
    int least;
    float sum;
    signed char byte;
};

__global__ void memory(Memory* m) {
    __shared__ __align__(16) u32 tile[128][4];
    u32 self = threadIdx.x, other = 127 - self, base, v[4];
    asm("{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }" : "=r"(base) : "l"(tile));
    void* back;
    asm("{ .reg .u64 t; cvt.u64.u32 t, %1; cvta.shared.u64 %0, t; }" : "=l"(back) : "r"(base));
    CHECK(back == tile);
    asm volatile("st.global.cs.v4.u32 [%0], {%1, 0x22222222, 0x33333333, 0x44444444};" ::"l"(m->words[self]), "r"(self)
                 : "memory");
    asm volatile(
        "cp.async.cg.shared.global.L2::128B [%0], [%1], %2, %3; cp.async.commit_group; cp.async.wait_group 0; bar.sync 0;" ::
            "r"(base + 16 * self),
        "l"(m->words[self]), "n"(16), "r"(self % 17)
        : "memory");
    asm volatile("ld.shared::cta.v4.b32 {%0, %1, %2, %3}, [%4+-16];"
                 : "=r"(v[0]), "=r"(v[1]), "=r"(v[2]), "=r"(v[3]) : "r"(base + 16 * other + 16));
    for (u32 i = 0; i < 16; i++) CHECK_EQ(((char*)v)[i], i < other % 17 ? ((char*)m->words[other])[i] : 0);
    asm volatile(
        "barrier.sync 0; { .reg .pred skip; setp.eq.u32 skip, %2, 1; cp.async.ca.shared.global [%0], [%1+4], 4, skip; }"
        "cp.async.wait_all;" ::"r"(base + 16 * self),
        "l"(m->words[self]), "r"(self % 2)
        : "memory");
    CHECK_EQ(tile[self][0], self % 2 ? 0 : 0x22222222);
    asm volatile(
        "{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy, 1.0; prefetch.global.L2 [%2];"
        "ld.global.cg.L2::cache_hint.v4.u32 {%0, _, _, %1}, [%2], policy; }"
        : "=r"(v[0]), "=r"(v[1])
        : "l"(m->words[other]));
    CHECK(v[0] == other && v[1] == 0x44444444);
    asm volatile("ld.global.nc.s8 %0, [%2]; ld.u8 %1, [%2];" : "=r"(v[0]), "=r"(v[1]) : "l"(&m->byte));
    CHECK(v[0] == -2u && v[1] == 254);

    asm volatile("red.global.add.f32 [%0], 0.5; red.min.s32 [%1], %3; red.global.add.noftz.f16x2 [%2], %4;"
                 ::"l"(&m->sum), "l"(&m->least), "l"(&m->halves), "r"(5 - self), "r"(0x40003c00));
    asm volatile("atom.global.inc.u32 %0, [%1], 99;" : "=r"(v[0]) : "l"(&m->ticket));
    CHECK(v[0] < 100);
    // The first warp waits for the last, so the load must be done anew each time.
    if (self == 127) asm volatile("fence.acq_rel.gpu; st.release.gpu.u32 [%0], 1;" ::"l"(&m->count) : "memory");
    for (v[0] = self; !v[0];)
        asm volatile("nanosleep.u32 20; ld.global.cg.u32 %0, [%1];" : "=r"(v[0]) : "l"(&m->count));
    asm volatile("atom.acq_rel.sys.cas.b32 %0, [%1], 0, %2; membar.gl;" : "=r"(v[0]) : "l"(&m->lock), "r"(self + 1));
    if (!v[0]) m->total += self + 1;
}

int main() {
    forms<<<1, 64>>>();
    warps<<<2, dim3(16, 8)>>>();
    static Memory m;
    m.byte = -2;
    memory<<<1, 128>>>(&m);
    CHECK(m.sum == 64 && m.least == -122 && m.halves == 0x5c005800 && m.ticket == 28 && m.lock && m.total == m.lock);
}
