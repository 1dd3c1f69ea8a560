// The unit picks its own width for ROCm, and so keeps native warps.
#ifdef __HIP_PLATFORM_AMD__
#define WARP_SIZE 64
#else
#define WARP_SIZE 32
#endif
__device__ int first(int x) { return __shfl_sync(~0u, x, 0); }
