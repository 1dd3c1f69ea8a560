#include <cuda.h>
#include <cudaTypedefs.h>
#include <stdio.h>

#define LOOK_UP(name, result) \
    (cudaGetDriverEntryPoint(#name, &found, cudaEnableDefault, &result), reinterpret_cast<PFN_##name##_v12000>(found))

#ifndef CU_TENSOR_MAP_NUM_QWORDS
struct CUtensorMap {};
#endif

struct Parameters {
    CUtensorMap map;
    int* out;
};
static_assert(sizeof(CUtensorMap) == 128 && CU_TENSOR_MAP_SWIZZLE_128B == 3, "");

__global__ void plain_path(const __grid_constant__ Parameters parameters) { *parameters.out = 7; }

int main(int, char** arguments) {
    Parameters parameters;
    cudaMallocManaged(&parameters.out, sizeof(int));
    cuuint64_t size = 64;
    cuuint32_t box = 8;
    void* found;
    cudaDriverEntryPointQueryResult result;
    auto encode = LOOK_UP(cuTensorMapEncodeTiled, result);
    if (result != cudaDriverEntryPointSuccess) return 1;
    if (encode(&parameters.map, CU_TENSOR_MAP_DATA_TYPE_INT32, 1, parameters.out, &size, &size, &box, &box,
               CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
               CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS)
        return 2;
    cudaGetDriverEntryPoint(arguments[0], &found, cudaEnableDefault, &result);
    if (found || result == cudaDriverEntryPointSuccess) return 3;
    cudaLaunchConfig_t config = {};
    int clusters;
    if (cudaOccupancyMaxActiveClusters(&clusters, plain_path, &config) == cudaSuccess) return 4;
    if (cudaFuncSetAttribute(plain_path, cudaFuncAttributeNonPortableClusterSizeAllowed, 1) == cudaSuccess) return 5;
    plain_path<<<1, 1>>>(parameters);
    cudaDeviceSynchronize();
    return *parameters.out != 7;
}
