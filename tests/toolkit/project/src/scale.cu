#include <lanes.cuh>

#include "opaque.h"
#include "shapes.h"

#ifdef SEPARATE
__device__ float times(float value);
#else
#include "times.cu"
#endif

__global__ void scale_kernel(float2* values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] = make_float2(times(values[i].x), lanes());
}

size_t body_size_in_cuda_file() { return sizeof(Body); }

bool is_default(CUstream_st* stream) { return stream == nullptr; }

cudaError_t scale(float2* values, int count, dim3 block, cudaStream_t stream) {
    scale_kernel<<<(count + block.x - 1) / block.x, block, 0, stream>>>(values, count);
    return cudaGetLastError();
}

extern "C" int scale_for_c(float* pairs, int count) { return scale((float2*)pairs, count, 64, nullptr); }
