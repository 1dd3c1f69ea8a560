// HIP's warps are native.
__device__ int lanes() { return warpSize; }
