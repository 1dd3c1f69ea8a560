// Makes a query for the compute capability agree with the architecture that the kernels' guards chose for.
#ifndef HIPIFY_CAPABILITY_ATTRIBUTE_H
#define HIPIFY_CAPABILITY_ATTRIBUTE_H
#include "arch.h"

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#if __has_include(<hip/hip_runtime_api.h>)
extern "C++" {
#include <hip/hip_runtime_api.h>

// Everywhere but in the overload below, this is HIP's enumerator.
struct hipify_capability_query {
    hipDeviceAttribute_t attribute;
    int answer;
    constexpr operator hipDeviceAttribute_t() const { return attribute; }
};
#define hipify_attribute_major \
    (hipify_capability_query{hipDeviceAttributeComputeCapabilityMajor, HIPIFY_STATED_ARCH / 100})
#define hipify_attribute_minor \
    (hipify_capability_query{hipDeviceAttributeComputeCapabilityMinor, HIPIFY_STATED_ARCH / 10 % 10})

inline hipError_t hipDeviceGetAttribute(int* value, hipify_capability_query query, int device) {
    hipError_t status = hipDeviceGetAttribute(value, query.attribute, device);
    if (status == hipSuccess) *value = query.answer;
    return status;
}
}
#endif
#endif

#ifndef hipify_attribute_major
#define hipify_attribute_major hipDeviceAttributeComputeCapabilityMajor
#define hipify_attribute_minor hipDeviceAttributeComputeCapabilityMinor
#endif
#endif
