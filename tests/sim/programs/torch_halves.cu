// Under torch's defines a half has no operators and no conversions, but every function still works, and a class of
// the project's converts to the half that a function takes.
#include <cuda_fp8.h>

#include <cuda/std/limits>

#include "sim.h"

struct Wrapper {
    __half value;
    __device__ operator __half() const { return value; }
};

__global__ void functions(__half* total) {
    __half two = __int2half_rn(2), three = __double2half(3.0);
    Wrapper wrapped = {three};
    CHECK(__half2int_rn(__hfma(two, wrapped, __hmax(two, wrapped))) == 9 && __hne(two, wrapped));
    CHECK(__half2int_rn(__float2half(2.75f)) == 3 && __half2int_rd(__float2half(-0.25f)) == -1);

    __half2 pair = __hmin2(__halves2half2(two, three), __hmul2_rn(__half2half2(two), __float2half2_rn(1.25f)));
    CHECK(__high2float(pair) == 2.5f && __hlt2_mask(pair, __half2half2(three)) == ~0u);
    CHECK(__half2_raw(pair).y == 0x4100 && __half2float(cuda::std::numeric_limits<__half>::max()) == 65504);

    __nv_fp8x2_e4m3 small(pair);
    CHECK(small.__x == 0x4240 && __low2float(__half2(small)) == 2);
    CHECK(__half2float(__half(__nv_fp8_e5m2(three))) == 3 && __half2float(__nv_cvt_fp8_to_halfraw(0x7e, __NV_E4M3)) == 448);
    atomicAdd(total, __ldcg(&two));
    atomicAdd(total, wrapped);
}

int main() {
    __half total[2] = {};
    functions<<<1, 4>>>(total);
    CHECK(__half2float(total[0]) == 20);
}
