// cuBLAS's signatures on hipBLAS 2 (ROCm 6), with or without HIPBLAS_V2, and on hipBLAS 3 (ROCm 7).
#ifndef HIPIFY_API_BLAS_H
#define HIPIFY_API_BLAS_H
#include "api_core.h"

#ifdef HIPIFY_API
#if __has_include(<hipblas/hipblas.h>)
HIPIFY_API_BEGIN
#include <hipblas/hipblas.h>

// In hipBLAS 2 only the _v2 names are sure to take hipDataType and hipComplex. The others take enums with other values.
#if hipblasVersionMajor < 3
#define HIPIFY_BLAS(name) hipblas##name##_v2
#else
#define HIPIFY_BLAS(name) hipblas##name
#endif

// Programs also use `cublasStatus` as the name of a variable, which must not hide hipblasStatus_t.
typedef hipblasStatus_t hipify_blas_status;

// cuBLAS's modes only permit faster arithmetic. hipBLAS refuses them, and uses the matrix cores anyway.
static inline hipblasStatus_t hipify_hipblasSetMathMode(hipblasHandle_t handle, hipblasMath_t mode) {
    return hipblasSetMathMode(handle, mode == HIPBLAS_XF32_XDL_MATH ? mode : HIPBLAS_DEFAULT_MATH);
}

// hipBLAS 2 always allocates a workspace of its own.
static inline hipblasStatus_t hipify_hipblasSetWorkspace(hipblasHandle_t handle, void* workspace, size_t size) {
#if hipblasVersionMajor < 3
    (void)workspace, (void)size;
    return handle ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_INITIALIZED;
#else
    return hipblasSetWorkspace(handle, workspace, size);
#endif
}

#define HIPIFY_GEMM_SHAPE(Int) \
    hipblasHandle_t handle, hipblasOperation_t op_a, hipblasOperation_t op_b, Int m, Int n, Int k

// The three forms of GemmEx, for one type of the `compute` parameter. hipBLAS has one algorithm.
#define HIPIFY_GEMM_EX(Compute, converted)                                                                            \
    static inline hipblasStatus_t hipify_hipblasGemmEx(                                                               \
        HIPIFY_GEMM_SHAPE(int), const void* alpha, const void* a, hipDataType a_type, int lda, const void* b,         \
        hipDataType b_type, int ldb, const void* beta, void* c, hipDataType c_type, int ldc, Compute compute,         \
        hipblasGemmAlgo_t algorithm) {                                                                                \
        (void)algorithm;                                                                                              \
        return HIPIFY_BLAS(GemmEx)(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,       \
                                   c_type, ldc, converted, HIPBLAS_GEMM_DEFAULT);                                     \
    }                                                                                                                 \
    static inline hipblasStatus_t hipify_hipblasGemmBatchedEx(                                                        \
        HIPIFY_GEMM_SHAPE(int), const void* alpha, const void* const* a, hipDataType a_type, int lda,                 \
        const void* const* b, hipDataType b_type, int ldb, const void* beta, void* const* c, hipDataType c_type,      \
        int ldc, int batches, Compute compute, hipblasGemmAlgo_t algorithm) {                                         \
        (void)algorithm;                                                                                              \
        return HIPIFY_BLAS(GemmBatchedEx)(handle, op_a, op_b, m, n, k, alpha, (const void**)a, a_type, lda,           \
                                          (const void**)b, b_type, ldb, beta, (void**)c, c_type, ldc, batches,        \
                                          converted, HIPBLAS_GEMM_DEFAULT);                                           \
    }                                                                                                                 \
    static inline hipblasStatus_t hipify_hipblasGemmStridedBatchedEx(                                                 \
        HIPIFY_GEMM_SHAPE(int), const void* alpha, const void* a, hipDataType a_type, int lda, long long a_stride,    \
        const void* b, hipDataType b_type, int ldb, long long b_stride, const void* beta, void* c,                    \
        hipDataType c_type, int ldc, long long c_stride, int batches, Compute compute, hipblasGemmAlgo_t algorithm) { \
        (void)algorithm;                                                                                              \
        return HIPIFY_BLAS(GemmStridedBatchedEx)(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, a_stride, b,     \
                                                 b_type, ldb, b_stride, beta, c, c_type, ldc, c_stride, batches,      \
                                                 converted, HIPBLAS_GEMM_DEFAULT);                                    \
    }
HIPIFY_GEMM_EX(hipblasComputeType_t, compute)

#define HIPIFY_GEMM_32F(name, Scalar)                                                                                \
    static inline hipblasStatus_t name(HIPIFY_GEMM_SHAPE(int), const Scalar* alpha, const void* a,                   \
                                       hipDataType a_type, int lda, const void* b, hipDataType b_type, int ldb,      \
                                       const Scalar* beta, void* c, hipDataType c_type, int ldc) {                   \
        return hipify_hipblasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,     \
                                    c_type, ldc, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT);                         \
    }
HIPIFY_GEMM_32F(hipify_hipblasSgemmEx, float)
HIPIFY_GEMM_32F(hipify_hipblasCgemmEx, hipComplex)

// hipBLAS leaves out a const on what these only read.
#define HIPIFY_BLAS_LU(letter, Scalar, getri, getrs)                                                                  \
    static inline hipblasStatus_t hipify_hipblas##letter##getriBatched(                                               \
        hipblasHandle_t handle, int n, const Scalar* const* a, int lda, const int* pivots, Scalar* const* c, int ldc, \
        int* info, int batches) {                                                                                     \
        return getri(handle, n, (Scalar* const*)a, lda, (int*)pivots, c, ldc, info, batches);                         \
    }                                                                                                                 \
    static inline hipblasStatus_t hipify_hipblas##letter##getrsBatched(                                               \
        hipblasHandle_t handle, hipblasOperation_t op, int n, int columns, const Scalar* const* a, int lda,           \
        const int* pivots, Scalar* const* b, int ldb, int* info, int batches) {                                       \
        return getrs(handle, op, n, columns, (Scalar* const*)a, lda, pivots, b, ldb, info, batches);                  \
    }
HIPIFY_BLAS_LU(S, float, hipblasSgetriBatched, hipblasSgetrsBatched)
HIPIFY_BLAS_LU(D, double, hipblasDgetriBatched, hipblasDgetrsBatched)
HIPIFY_BLAS_LU(C, hipComplex, HIPIFY_BLAS(CgetriBatched), HIPIFY_BLAS(CgetrsBatched))
HIPIFY_BLAS_LU(Z, hipDoubleComplex, HIPIFY_BLAS(ZgetriBatched), HIPIFY_BLAS(ZgetrsBatched))

#ifdef __cplusplus
// Before CUDA 11 the type of the arithmetic was a cudaDataType, and cuBLAS still takes one in C++.
namespace hipify {
constexpr hipblasComputeType_t compute_type(hipDataType type) {
    return type == HIP_R_16F                        ? HIPBLAS_COMPUTE_16F
           : type == HIP_R_64F || type == HIP_C_64F ? HIPBLAS_COMPUTE_64F
           : type == HIP_R_32I                      ? HIPBLAS_COMPUTE_32I
                                                    : HIPBLAS_COMPUTE_32F;
}
}
HIPIFY_GEMM_EX(hipDataType, hipify::compute_type(compute))

// hipblasHalf is an integer unless HIPBLAS_USE_HIP_HALF is defined. The bits are those of __half either way.
#include <hip/hip_fp16.h>
#define HIPIFY_HGEMM(suffix, Int)                                                                                     \
    static inline hipblasStatus_t hipify_hipblasHgemm##suffix(HIPIFY_GEMM_SHAPE(Int), const __half* alpha,            \
                                                              const __half* a, Int lda, const __half* b, Int ldb,     \
                                                              const __half* beta, __half* c, Int ldc) {               \
        typedef const hipblasHalf* In;                                                                                \
        return hipblasHgemm##suffix(handle, op_a, op_b, m, n, k, (In)alpha, (In)a, lda, (In)b, ldb, (In)beta,         \
                                    (hipblasHalf*)c, ldc);                                                            \
    }                                                                                                                 \
    static inline hipblasStatus_t hipify_hipblasHgemmBatched##suffix(                                                 \
        HIPIFY_GEMM_SHAPE(Int), const __half* alpha, const __half* const* a, Int lda, const __half* const* b,         \
        Int ldb, const __half* beta, __half* const* c, Int ldc, Int batches) {                                        \
        typedef const hipblasHalf* In;                                                                                \
        return hipblasHgemmBatched##suffix(handle, op_a, op_b, m, n, k, (In)alpha, (const In*)a, lda, (const In*)b,   \
                                           ldb, (In)beta, (hipblasHalf* const*)c, ldc, batches);                      \
    }                                                                                                                 \
    static inline hipblasStatus_t hipify_hipblasHgemmStridedBatched##suffix(                                          \
        HIPIFY_GEMM_SHAPE(Int), const __half* alpha, const __half* a, Int lda, long long a_stride, const __half* b,   \
        Int ldb, long long b_stride, const __half* beta, __half* c, Int ldc, long long c_stride, Int batches) {       \
        typedef const hipblasHalf* In;                                                                                \
        return hipblasHgemmStridedBatched##suffix(handle, op_a, op_b, m, n, k, (In)alpha, (In)a, lda, a_stride,       \
                                                  (In)b, ldb, b_stride, (In)beta, (hipblasHalf*)c, ldc, c_stride,     \
                                                  batches);                                                           \
    }
HIPIFY_HGEMM(, int)
#ifdef HIPIFY_API_6_4
HIPIFY_HGEMM(_64, int64_t)
#endif
#endif
HIPIFY_API_END
#endif
#endif
#endif
