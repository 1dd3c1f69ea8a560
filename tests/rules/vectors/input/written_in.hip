#include <hip/hip_runtime.h>
__global__ void kernel(float2* out) { *out = float2(1, 2) * 2; }
