#include <ATen/cuda/DeviceUtils.cuh>

__device__ float helpers(float x) {
    // torch's helpers span the wavefront, so they get the unit's width.
    x += WARP_SHFL_XOR(x, 1) + WARP_SHFL_DOWN(x, step(1, 2));
    unsigned votes = WARP_BALLOT(x > 0);

    // This one takes no width, and is reported.
    x = at::native::cuda_utils::WarpReduceSum(x);

    // Left alone: a call with a width, and a reduction that is not torch's.
    return WARP_SHFL(x, 0, 16) + WarpReduceMax(x);
}
