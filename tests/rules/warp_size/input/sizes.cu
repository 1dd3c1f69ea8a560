#include <cuda_runtime.h>

// The built-in variable.
__device__ int lane() { return threadIdx.x % warpSize; }

// The host must learn the same size, whatever the object's expression is.
int host(cudaDeviceProp gpu, cudaDeviceProp* all, Context* context) {
    int sum = gpu.warpSize + all->warpSize + all[sum_of(1, 2)].warpSize;
    sum += context->device(0).properties.warpSize;
    sum += ::devices::get<0>()->warpSize;
    if (sum) (*all).warpSize;
    return (int)(gpu).warpSize;
}
#define SIZE_OF(p) (p).warpSize

// A variable of the project's is renamed throughout, and so still hides the built-in one.
int warps(int threads, int warpSize) { return threads / warpSize; }

// Left alone: other names, and a string.
int maxWarpSize, warpSizes;
const char* label = "warpSize";
