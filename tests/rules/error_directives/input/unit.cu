#include <cuda_runtime.h>

// HIP reaches these: one asks for a newer GPU than the stated one, and one refuses ROCm.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
#error "needs Hopper"
#endif
#ifdef __HIP_PLATFORM_AMD__
#error "not ported"
#endif

// Not reached, thanks to the stand-ins.
#ifndef __CUDACC__
#error "needs nvcc"
#endif
#if CUDART_VERSION < 11000
#error "needs CUDA 11"
#endif

// Only the build knows.
#ifndef TILE
#error "define TILE"
#endif

// A warning stops nothing.
#ifdef __HIP_PLATFORM_AMD__
#warning "untested"
#endif
