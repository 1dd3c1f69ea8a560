#include <cuda_runtime.h>

// The fast arm cannot be ported, and the other does the same job. HIP takes the other.
__device__ void load(unsigned& x, unsigned* p) {
#if __CUDA_ARCH__ >= 800
    asm("multimem.ld_reduce.add.u32 %0, [%1];" : "=r"(x) : "l"(p));
#else
    x = *p;
#endif
}

// The other arm gives up.
__device__ void gives_up(unsigned& x, unsigned* p) {
#if __CUDA_ARCH__ >= 800
    asm("multimem.ld_reduce.add.u32 %0, [%1];" : "=r"(x) : "l"(p));
#else
    x = *p;
    __trap();
#endif
}

// The other arm ignores a parameter.
__device__ void ignores(unsigned& x, unsigned* p) {
#if __CUDA_ARCH__ >= 800
    asm("multimem.ld_reduce.add.u32 %0, [%1];" : "=r"(x) : "l"(p));
#else
    x = 0;
#endif
}

// The other arm names a parameter only to discard it.
__device__ void discards(unsigned& x, unsigned* p) {
#if __CUDA_ARCH__ >= 800
    asm("multimem.ld_reduce.add.u32 %0, [%1];" : "=r"(x) : "l"(p));
#else
    (void)p;
    x = 0;
#endif
}

// The conditional is only a part of the body.
__device__ void part(unsigned& x, unsigned* p) {
    p += 1;
#if __CUDA_ARCH__ >= 800
    asm("multimem.ld_reduce.add.u32 %0, [%1];" : "=r"(x) : "l"(p));
#else
    x = *p;
#endif
}

// The fast arm ports well, and stays.
__device__ void cheap(unsigned& x, unsigned* p) {
#if __CUDA_ARCH__ >= 800
    asm("ld.global.u32 %0, [%1];" : "=r"(x) : "l"(p));
#else
    x = *p;
#endif
}
