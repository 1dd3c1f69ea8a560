#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include <curand_kernel.h>

#if !defined(__CUDA_FP16_TYPES_EXIST__) || !defined(__CUDA_BF16_TYPES_EXIST__) || !defined(__CUDA_FP8_TYPES_EXIST__)
#error a header seems to be missing
#endif
#if !defined(__DRIVER_TYPES_H__) || !defined(CUBLAS_API_H_) || CUBLAS_VER_MAJOR < 12 || defined(CUSPARSE_H_)
#error a library seems to be missing, old or present
#endif

__global__ void z(curandState* states, float* out) {
    curandStateXORWOW state = states[0];
    *out = curand_uniform(&state);
}
