#include <cuda_bf16.h>
__global__ void kernel(float2* out, __nv_bfloat162 in) { *out = __bfloat1622float2(in); }
