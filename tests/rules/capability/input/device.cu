#include <cuda_runtime.h>

// The adapter fills in the stated numbers, so no use of them changes.
int read(cudaDeviceProp* gpu, int* major) {
    cudaGetDeviceProperties(gpu, 0);
    cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, 0);
    auto& same = *gpu;
    same.minor = 0;
    return gpu->major * 10 + same.minor;
}

// Torch's copy of the properties has AMD's.
int through_torch() { return at::cuda::getCurrentDeviceProperties()->major; }

// Left alone: another function of that name.
int other(Context context) { return context.getDeviceProperties(0)->major; }

// Code for ROCm means the GPU's real number, and what it asks may be read by the code for CUDA.
#ifdef __HIP_PLATFORM_AMD__
int family(cudaDeviceProp& gpu, Version version) {
    hipGetDeviceProperties(&gpu, 0);
    return gpu.major + version.minor();
}
#endif
