// With CALLER, the part of a project that a host compiler builds. It passes narrow types to the other part.
#include <cuda_fp8.h>
#include <stdio.h>

float sum(__nv_bfloat16 one, __nv_bfloat162 two, __nv_fp8_e4m3 small);

#ifdef CALLER
int main() {
    nv_bfloat16 one = __float2bfloat16(0.5f) + __int2bfloat16_rn(1);
    float total = sum(one, __floats2bfloat162_rn(1, 2), __nv_fp8_e4m3(__float2half(2)));
    printf("%g %x\n", total, __nv_cvt_float_to_fp8(1e6f, __NV_SATFINITE, __NV_E4M3));
}
#else
float sum(__nv_bfloat16 one, __nv_bfloat162 two, __nv_fp8_e4m3 small) { return float(one + two.x + two.y) + float(small); }
#endif
