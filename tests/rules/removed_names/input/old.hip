#include <hip/hip_runtime.h>

// The target still has these, but a later ROCm does not.
int type = HIPBLAS_R_32F;
#if __AMDGCN_WAVEFRONT_SIZE == 64
#endif

// The code asks first.
#ifdef __AMDGCN_WAVEFRONT_SIZE__
int lanes = __AMDGCN_WAVEFRONT_SIZE__;
#endif

__global__ void kernel(int* out) {
    // Only a constant will do here.
    constexpr int half = warpSize / 2;
    __shared__ int partial[warpSize];
    static_assert(warpSize >= 32, "");
    if constexpr (warpSize == 64) {}

    // A variable will do here.
    const int lane = threadIdx.x % warpSize;
    if (lane) *out = warpSize;

    if constexpr (true) *out = warpSize;
}
