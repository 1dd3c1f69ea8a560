// Makes a query for the warp size attribute agree with the kernels' warpSize.
#ifndef HIPIFY_WARP_ATTRIBUTE_H
#define HIPIFY_WARP_ATTRIBUTE_H

#if defined(__cplusplus) && !defined(HIPIFY_WARP_NATIVE) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#if __has_include(<hip/hip_runtime_api.h>)
extern "C++" {
#include <hip/hip_runtime_api.h>

// Everywhere but in the overload below, this is HIP's enumerator.
struct hipify_warp_size_query {
    constexpr operator hipDeviceAttribute_t() const { return hipDeviceAttributeWarpSize; }
};
#define hipify_attribute_warp_size (hipify_warp_size_query{})

inline hipError_t hipDeviceGetAttribute(int* value, hipify_warp_size_query, int device) {
    hipError_t status = hipDeviceGetAttribute(value, hipDeviceAttributeWarpSize, device);
    if (status == hipSuccess) *value = 32;
    return status;
}
}
#endif
#endif

#ifndef hipify_attribute_warp_size
#define hipify_attribute_warp_size hipDeviceAttributeWarpSize
#endif
#endif
