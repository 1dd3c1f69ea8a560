// The cuDNN functions of a plain convolutional network, where MIOpen takes the same things in another order.
#ifndef HIPIFY_API_DNN_H
#define HIPIFY_API_DNN_H
#include "api_core.h"

// miopen.h does not compile as C.
#if defined(HIPIFY_API) && defined(__cplusplus)
#if __has_include(<miopen/miopen.h>)
HIPIFY_API_BEGIN
// Without this, MIOpen hides what stands for cuDNN's backend interface.
#ifndef MIOPEN_BETA_API
#define MIOPEN_BETA_API 1
#endif
#include <miopen/miopen.h>

static inline miopenStatus_t hipify_miopenSet4dTensorDescriptor(miopenTensorDescriptor_t tensor,
                                                                miopenTensorLayout_t layout, miopenDataType_t type,
                                                                int n, int c, int h, int w) {
    if (layout == miopenTensorNCHW) return miopenSet4dTensorDescriptor(tensor, type, n, c, h, w);
    if (layout != miopenTensorNHWC) return miopenStatusUnsupportedOp;
    return miopenSet4dTensorDescriptorEx(tensor, type, n, c, h, w, h * w * c, 1, w * c, c);
}
static inline miopenStatus_t hipify_miopenSet4dFilterDescriptor(miopenTensorDescriptor_t filter, miopenDataType_t type,
                                                                miopenTensorLayout_t layout, int k, int c, int h,
                                                                int w) {
    return hipify_miopenSet4dTensorDescriptor(filter, layout, type, k, c, h, w);
}

// MIOpen chooses the type of the arithmetic itself.
static inline miopenStatus_t hipify_miopenInitConvolutionDescriptor(miopenConvolutionDescriptor_t convolution,
                                                                    int pad_h, int pad_w, int stride_h, int stride_w,
                                                                    int dilation_h, int dilation_w,
                                                                    miopenConvolutionMode_t mode,
                                                                    miopenDataType_t arithmetic) {
    (void)arithmetic;
    return miopenInitConvolutionDescriptor(convolution, mode, pad_h, pad_w, stride_h, stride_w, dilation_h, dilation_w);
}

// MIOpen's tanh is beta * tanh(alpha * x). Its alpha is also the ceiling of a clipped ReLU and the factor of an ELU.
static inline miopenStatus_t hipify_miopenSetActivationDescriptor(miopenActivationDescriptor_t activation,
                                                                  miopenActivationMode_t mode,
                                                                  miopenNanPropagation_t nans, double coefficient) {
    (void)nans;
    return miopenSetActivationDescriptor(activation, mode, mode == miopenActivationTANH ? 1 : coefficient, 1, 1);
}

static inline miopenStatus_t hipify_miopenSet2dPoolingDescriptor(miopenPoolingDescriptor_t pooling,
                                                                 miopenPoolingMode_t mode, miopenNanPropagation_t nans,
                                                                 int h, int w, int pad_h, int pad_w, int stride_h,
                                                                 int stride_w) {
    (void)nans;
    return miopenSet2dPoolingDescriptor(pooling, mode, h, w, pad_h, pad_w, stride_h, stride_w);
}

// A tensor, as both libraries pass one: its description, then its data.
#define HIPIFY_DNN_IN(name) miopenTensorDescriptor_t name##_shape, const void* name
#define HIPIFY_DNN_OUT(name) const void* beta, miopenTensorDescriptor_t name##_shape, void* name

static inline miopenStatus_t hipify_miopenPoolingForward(miopenHandle_t handle, miopenPoolingDescriptor_t pooling,
                                                         const void* alpha, HIPIFY_DNN_IN(x), HIPIFY_DNN_OUT(y)) {
    return miopenPoolingForward(handle, pooling, alpha, x_shape, x, beta, y_shape, y, false, NULL, 0);
}

static inline miopenStatus_t hipify_miopenSoftmaxForward(miopenHandle_t handle, miopenSoftmaxAlgorithm_t algorithm,
                                                         miopenSoftmaxMode_t mode, const void* alpha, HIPIFY_DNN_IN(x),
                                                         HIPIFY_DNN_OUT(y)) {
    return miopenSoftmaxForward_V2(handle, alpha, x_shape, x, beta, y_shape, y, algorithm, mode);
}
static inline miopenStatus_t hipify_miopenSoftmaxBackward(miopenHandle_t handle, miopenSoftmaxAlgorithm_t algorithm,
                                                          miopenSoftmaxMode_t mode, const void* alpha, HIPIFY_DNN_IN(y),
                                                          HIPIFY_DNN_IN(dy), HIPIFY_DNN_OUT(dx)) {
    return miopenSoftmaxBackward_V2(handle, alpha, y_shape, y, dy_shape, dy, beta, dx_shape, dx, algorithm, mode);
}

// MIOpen leaves out the const on what these only read.
static inline miopenStatus_t hipify_miopenBatchNormalizationForwardInference(
    miopenHandle_t handle, miopenBatchNormMode_t mode, const void* alpha, const void* beta, HIPIFY_DNN_IN(x),
    miopenTensorDescriptor_t y_shape, void* y, HIPIFY_DNN_IN(scale), const void* bias, const void* mean,
    const void* variance, double epsilon) {
    return miopenBatchNormalizationForwardInference(handle, mode, (void*)alpha, (void*)beta, x_shape, x, y_shape, y,
                                                    scale_shape, (void*)scale, (void*)bias, (void*)mean,
                                                    (void*)variance, epsilon);
}
static inline miopenStatus_t hipify_miopenBatchNormalizationForwardTraining(
    miopenHandle_t handle, miopenBatchNormMode_t mode, const void* alpha, const void* beta, HIPIFY_DNN_IN(x),
    miopenTensorDescriptor_t y_shape, void* y, HIPIFY_DNN_IN(scale), const void* bias, double momentum, void* mean,
    void* variance, double epsilon, void* saved_mean, void* saved_inverse) {
    return miopenBatchNormalizationForwardTraining(handle, mode, (void*)alpha, (void*)beta, x_shape, x, y_shape, y,
                                                   scale_shape, (void*)scale, (void*)bias, momentum, mean, variance,
                                                   epsilon, saved_mean, saved_inverse);
}

// The three passes of a convolution read two tensors and write one. MIOpen takes the workspace last.
#define HIPIFY_DNN_CONVOLUTION(name, Algorithm, first, second)                                                         \
    static inline miopenStatus_t hipify_##name(miopenHandle_t handle, const void* alpha, HIPIFY_DNN_IN(a),             \
                                               HIPIFY_DNN_IN(b), miopenConvolutionDescriptor_t convolution,            \
                                               Algorithm algorithm, void* workspace, size_t bytes,                     \
                                               HIPIFY_DNN_OUT(c)) {                                                    \
        return name(handle, alpha, first##_shape, first, second##_shape, second, convolution, algorithm, beta,         \
                    c_shape, c, workspace, bytes);                                                                     \
    }                                                                                                                  \
    static inline miopenStatus_t hipify_##name##GetWorkSpaceSize(                                                      \
        miopenHandle_t handle, miopenTensorDescriptor_t a, miopenTensorDescriptor_t b,                                 \
        miopenConvolutionDescriptor_t convolution, miopenTensorDescriptor_t c, Algorithm algorithm, size_t* bytes) {   \
        (void)algorithm;                                                                                               \
        return name##GetWorkSpaceSize(handle, b, a, convolution, c, bytes);                                            \
    }
HIPIFY_DNN_CONVOLUTION(miopenConvolutionForward, miopenConvFwdAlgorithm_t, a, b)
HIPIFY_DNN_CONVOLUTION(miopenConvolutionBackwardData, miopenConvBwdDataAlgorithm_t, b, a)
HIPIFY_DNN_CONVOLUTION(miopenConvolutionBackwardWeights, miopenConvBwdWeightsAlgorithm_t, b, a)
HIPIFY_API_END
#endif
#endif
#endif
