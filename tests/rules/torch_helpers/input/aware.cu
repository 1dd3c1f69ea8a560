#include <ATen/cuda/DeviceUtils.cuh>

// The file knows of wider warps.
__device__ float far(float x) { return WARP_SHFL_XOR(x, C10_WARP_SIZE / 2); }
