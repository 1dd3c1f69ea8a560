#include <cuda_runtime.h>

// A second argument counts blocks in CUDA, and wavefronts in HIP.
__global__ void __launch_bounds__(256, 2) two() {}

// A macro may hold the comma.
#define BOTH 128, 4
#define BOUNDS(...) __launch_bounds__(__VA_ARGS__)
__global__ void __launch_bounds__(BOTH) hidden() {}

// One argument means the same.
#define THREADS 256
__global__ void __launch_bounds__(THREADS) one() {}
constexpr int larger(int a, int b) { return a < b ? b : a; }
__global__ void __launch_bounds__(larger(64, 128)) inner_comma() {}
__global__ void __launch_bounds__(decltype(size(Tiles{}))::value) bracketed() {}

// Left alone: code for ROCm, and a definition for other compilers.
#ifdef __HIP_PLATFORM_AMD__
__global__ void __launch_bounds__(256, 2) tuned() {}
#endif
#ifndef __CUDACC__
#define __launch_bounds__(threads, blocks)
#endif
