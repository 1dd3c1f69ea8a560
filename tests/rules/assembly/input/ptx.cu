#include <cuda_runtime.h>

__device__ void ported(unsigned& x, float& y, float* d, unsigned a, unsigned b) {
    // Exact, under each spelling of the keyword.
    asm("mov.u32 %0, %%laneid;" : "=r"(x));
    __asm__ volatile("add.u32 %0, %0, %1;"
                     : "+r"(x)
                     : "r"(a));
    __asm("ex2.approx.f32 %0, %0;" : "+f"(y));

    // Exact, but slow.
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%5}, {%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(a), "r"(b));

    // Ported, with another meaning.
    asm("mov.u32 %0, %%smid;" : "=r"(x));

    // Not ported.
    asm volatile("wgmma.fence.sync.aligned;");

    // Not reported, because the stated GPU does not take this arm.
#if __CUDA_ARCH__ >= 900
    asm volatile("wgmma.commit_group.sync.aligned;");
#endif
}

// Left alone: a symbol's name, a barrier for the compiler, the host's assembly, AMD's, and what is switched off.
int renamed() asm("other_name");
void host() {
    asm volatile("" ::: "memory");
    asm volatile("pause");
}
__device__ void others(unsigned& x) {
#ifdef __HIP_PLATFORM_AMD__
    asm volatile("s_waitcnt lgkmcnt(0)");
#endif
#if 0
    asm("mov.u32 %0, %%laneid;" : "=r"(x));
#endif
}

// Pins in what may be device code, and one in what is not.
#define KERNEL(name) __global__ void name(int x)
KERNEL(made) { asm volatile("" : "+r"(x)); }
void launches() { each(LAMBDA(int x) { asm volatile("" : "+r"(x)); }); }
void on_host(int x) { if (x) { asm volatile("" : "+r"(x)); } }

// Only a CPU's assembly clobbers registers.
void arm() { asm volatile("vadd.f32.f32.f32 q0, q1, q2" : : : "memory", "q0"); }

// A lambda sees the registers of its function.
__device__ void nested(int x) {
    asm volatile("{ .reg .pred q;");
    [&] { asm volatile("setp.ne.s32 q, %0, 0;" ::"r"(x)); }();
    asm volatile("}");
}
