// What host files and CUDA files share.
#pragma once
#include <cuda_runtime.h>

#include "factor.h"

struct Body {
    char tag;
    double4 place;
    float3 speed;
};

// What the CUDA files see, for the host files to compare with.
size_t body_size_in_cuda_file();
cudaError_t scale(float2* values, int count, dim3 block, cudaStream_t stream);
