#include <ATen/cuda/DeviceUtils.cuh>

// The project has helpers of these names.
#define WARP_SHFL_UP(x, delta) (x)
__device__ float WARP_SHFL(float x, int lane) { return x; }
__device__ float use(float x) { return WARP_SHFL(x, 0) + WARP_SHFL_UP(x, 1); }
