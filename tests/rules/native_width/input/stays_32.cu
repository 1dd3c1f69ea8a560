// No evidence: a count of warps, a width of 32, a default argument, and a dead arm.
#define NUM_WARPS 64
#ifdef __HIP_PLATFORM_AMD__
#define WARP_SIZE 32
__device__ int sum(int x, int warp_width = warpSize) { return x; }
#endif
#if 0
#define WAVE_SIZE 64
#endif
__device__ int first(int x) { return __shfl_sync(~0u, x, 0); }

// Nor is the size of a tile.
#define WARP_TILE_SIZE 64
