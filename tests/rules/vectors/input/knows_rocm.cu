#ifndef __HIP_PLATFORM_AMD__
__device__ float2 operator+(float2 a, float2 b);
#endif
__device__ float2 twice(float2 a) { return a + a; }
