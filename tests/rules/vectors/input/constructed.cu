__global__ void kernel(float2* out) {
#ifdef __HIP_PLATFORM_AMD__
    *out = float2(1, 2);
#else
    *out = make_float2(1, 2);
#endif
}
