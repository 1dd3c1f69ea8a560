// CUresult and cudaError_t are both hipError_t. This project tells them apart, so the driver's results get a type of
// their own again, with HIP's values.
#ifndef HIPIFY_DRIVER_RESULT_H
#define HIPIFY_DRIVER_RESULT_H

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#if __has_include(<hip/hip_runtime_api.h>)
extern "C++" {
#include <hip/hip_runtime_api.h>

enum hipify_CUresult : int {};
constexpr hipify_CUresult hipify_driver(hipError_t result) { return hipify_CUresult(result); }

inline hipError_t hipDrvGetErrorName(hipify_CUresult result, const char** name) {
    return hipDrvGetErrorName(hipError_t(result), name);
}
inline hipError_t hipDrvGetErrorString(hipify_CUresult result, const char** text) {
    return hipDrvGetErrorString(hipError_t(result), text);
}
}
#endif
#else
#define hipify_CUresult hipError_t
#define hipify_driver(result) (result)
#endif

#endif
