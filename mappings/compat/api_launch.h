// cudaLaunchKernelEx and its configuration, with the attributes that no ROCm has.
#ifndef HIPIFY_API_LAUNCH_H
#define HIPIFY_API_LAUNCH_H
#include "api_core.h"

#ifdef HIPIFY_API
HIPIFY_API_BEGIN
// CUDA's numbers. Those that HIP has are the same, and all are within the range of its enum.
#define hipify_launch_ignore ((hipLaunchAttributeID)0)
#define hipify_launch_cluster_dimension ((hipLaunchAttributeID)4)
#define hipify_launch_programmatic_serialization ((hipLaunchAttributeID)6)

typedef struct hipify_launch_attribute {
    hipLaunchAttributeID id;
    union {
        char pad[64];
        hipAccessPolicyWindow accessPolicyWindow;
        int cooperative, priority, programmaticStreamSerializationAllowed;
        struct {
            unsigned x, y, z;
        } clusterDim;
    } val;
} hipify_launch_attribute;

typedef struct hipify_launch_config {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    hipStream_t stream;
    hipify_launch_attribute* attrs;
    unsigned numAttrs;
} hipify_launch_config;

// Only two attributes change what a kernel computes. The others are hints, or let it start before its predecessor ends.
static inline hipError_t hipify_hipLaunchKernelExC(const hipify_launch_config* config, const void* kernel,
                                                   void** arguments) {
    int cooperative = 0;
    for (unsigned i = 0; i < config->numAttrs; ++i) {
        const hipify_launch_attribute* attribute = &config->attrs[i];
        if (attribute->id == hipLaunchAttributeCooperative) cooperative = attribute->val.cooperative;
        if (attribute->id == hipify_launch_cluster_dimension &&
            (attribute->val.clusterDim.x > 1 || attribute->val.clusterDim.y > 1 || attribute->val.clusterDim.z > 1))
            return hipErrorNotSupported;
    }
    if (cooperative)
        return hipLaunchCooperativeKernel(kernel, config->gridDim, config->blockDim, arguments,
                                          (unsigned)config->dynamicSmemBytes, config->stream);
    return hipLaunchKernel(kernel, config->gridDim, config->blockDim, arguments, config->dynamicSmemBytes,
                           config->stream);
}

#ifdef __cplusplus
namespace hipify {
// The runtime copies bytes, so each argument must have the type of its parameter before its address is taken.
template <class... Parameters>
inline hipError_t launch_converted(const hipify_launch_config* config, const void* kernel, Parameters... values) {
    void* addresses[] = {const_cast<void*>(static_cast<const volatile void*>(__builtin_addressof(values)))..., nullptr};
    return hipify_hipLaunchKernelExC(config, kernel, addresses);
}
}
template <class... Parameters, class... Arguments>
inline hipError_t hipify_hipLaunchKernelEx(const hipify_launch_config* config, void (*kernel)(Parameters...),
                                           Arguments&&... arguments) {
    return hipify::launch_converted<Parameters...>(config, reinterpret_cast<const void*>(kernel),
                                                   static_cast<Arguments&&>(arguments)...);
}
#endif

#ifdef __HIP__
// A kernel starts only when the one before it has ended, so there is nothing to wait for or to announce.
__attribute__((device)) inline void hipify_grid_dependency_synchronize() {}
__attribute__((device)) inline void hipify_trigger_launch_completion() {}
#endif
HIPIFY_API_END
#endif
#endif
