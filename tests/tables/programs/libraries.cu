// Library calls whose types or parameters differ in ROCm.
#include <cublas_v2.h>
#include <cudnn.h>
#include <nvtx3/nvToolsExt.h>

const char* blas(cublasHandle_t handle, const half* a, half* c, const void* const* batch, void* const* results,
                 cuComplex* z, cuDoubleComplex* const* matrices, const int* pivots) {
    const float one = 1;
    const cublasOperation_t n = CUBLAS_OP_N;
    const cudaDataType_t type = CUDA_R_16F;
    cublasStatus_t cublasStatus = cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH);
    cublasStatus_t later = cublasHgemm(handle, n, n, 1, 1, 1, a, a, 1, a, 1, a, c, 1);
    cublasHgemmStridedBatched(handle, n, n, 1, 1, 1, a, a, 1, 1, a, 1, 1, a, c, 1, 1, 2);
    cublasGemmEx(handle, n, n, 1, 1, 1, &one, a, type, 1, a, type, 1, &one, c, type, 1, CUBLAS_COMPUTE_32F,
                 CUBLAS_GEMM_DEFAULT_TENSOR_OP);
    cublasGemmEx(handle, n, n, 1, 1, 1, &one, a, type, 1, a, type, 1, &one, c, type, 1, CUDA_R_32F, CUBLAS_GEMM_ALGO3);
    cublasGemmBatchedEx(handle, n, n, 1, 1, 1, &one, batch, type, 1, batch, type, 1, &one, results, type, 1, 2,
                        CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
    cublasSgemmEx(handle, n, n, 1, 1, 1, &one, a, type, 1, a, type, 1, &one, c, type, 1);
    cublasCgemm(handle, n, n, 1, 1, 1, z, z, 1, z, 1, z, z, 1);
    cublasCgemm3m(handle, n, n, 1, 1, 1, z, z, 1, z, 1, z, z, 1);
    cublasZgetriBatched(handle, 1, matrices, 1, pivots, matrices, 1, nullptr, 1);
    cublasAxpyEx(handle, 1, &one, CUDA_R_32F, a, type, 1, c, type, 1, CUDA_R_32F);
    return cublasGetStatusString(cublasStatus ? cublasStatus : later);
}

void network(cudnnHandle_t handle, cudnnTensorDescriptor_t shape, cudnnConvolutionDescriptor_t convolution,
             const float* x, float* y) {
    const float one = 1, zero = 0;
    const auto algorithm = CUDNN_CONVOLUTION_FWD_ALGO_GEMM;
    cudnnFilterDescriptor_t filter;
    size_t bytes;
    cudnnCreateFilterDescriptor(&filter);
    cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 8, 3, 3, 3);
    cudnnSetTensor4dDescriptor(shape, CUDNN_TENSOR_NHWC, CUDNN_DATA_FLOAT, 1, 3, 8, 8);
    cudnnSetConvolution2dDescriptor(convolution, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
    cudnnGetConvolutionForwardWorkspaceSize(handle, shape, filter, convolution, shape, algorithm, &bytes);
    cudnnConvolutionForward(handle, &one, shape, x, filter, x, convolution, algorithm, y, bytes, &zero, shape, y);
    cudnnBatchNormalizationForwardInference(handle, CUDNN_BATCHNORM_SPATIAL, &one, &zero, shape, x, shape, y, shape, x,
                                            x, x, x, 1e-5);
    cudnnSoftmaxForward(handle, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &one, shape, x, &zero, shape, y);
}

void ranges() {
    nvtxEventAttributes_t event = {0};
    event.version = NVTX_VERSION;
    event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    event.colorType = NVTX_COLOR_ARGB;
    event.color = 0xff00ff00;
    event.messageType = NVTX_MESSAGE_TYPE_ASCII;
    event.message.ascii = "step";
    nvtxRangeId_t range = nvtxRangeStartEx(&event);
    nvtxDomainHandle_t domain = nvtxDomainCreateA("mine");
    nvtxDomainRangePushEx(domain, &event);
    nvtxDomainRangePop(domain);
    nvtxRangeEnd(range);
}
