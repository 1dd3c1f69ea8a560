// cudaLaunchKernelEx and its configuration, with the attributes that no ROCm has.
#ifndef HIPIFY_API_LAUNCH_H
#define HIPIFY_API_LAUNCH_H
#include "api_core.h"

#ifdef HIPIFY_API
HIPIFY_API_BEGIN
// CUDA's numbers. Those that HIP has are the same, and all are within the range of its enum.
#define hipify_launch_ignore ((hipLaunchAttributeID)0)
#define hipify_launch_sync_policy ((hipLaunchAttributeID)3)
#define hipify_launch_cluster_dimension ((hipLaunchAttributeID)4)
#define hipify_launch_cluster_policy ((hipLaunchAttributeID)5)
#define hipify_launch_programmatic_serialization ((hipLaunchAttributeID)6)
#define hipify_launch_programmatic_event ((hipLaunchAttributeID)7)
#define hipify_launch_sync_domain_map ((hipLaunchAttributeID)9)
#define hipify_launch_sync_domain ((hipLaunchAttributeID)10)
#define hipify_launch_preferred_cluster ((hipLaunchAttributeID)11)
#define hipify_launch_completion_event ((hipLaunchAttributeID)12)
#define hipify_launch_carveout ((hipLaunchAttributeID)14)

typedef enum hipify_sync_domain { hipify_sync_domain_default, hipify_sync_domain_remote } hipify_sync_domain;
typedef struct hipify_sync_domain_map {
    unsigned char default_, remote;
} hipify_sync_domain_map;
typedef enum hipify_cluster_policy {
    hipify_cluster_default,
    hipify_cluster_spread,
    hipify_cluster_balanced
} hipify_cluster_policy;

// HIP's union has some of these members, laid out alike.
typedef union hipify_launch_value {
    char pad[64];
    hipAccessPolicyWindow accessPolicyWindow;
    int cooperative, priority, programmaticStreamSerializationAllowed;
    unsigned sharedMemCarveout;
#if HIP_VERSION >= 70100000
    hipSynchronizationPolicy syncPolicy;
#endif
    hipify_sync_domain memSyncDomain;
    hipify_sync_domain_map memSyncDomainMap;
    hipify_cluster_policy clusterSchedulingPolicyPreference;
    struct {
        unsigned x, y, z;
    } clusterDim, preferredClusterDim;
    struct {
        hipEvent_t event;
        int flags, triggerAtBlockStart;
    } programmaticEvent;
    struct {
        hipEvent_t event;
        int flags;
    } launchCompletionEvent;
} hipify_launch_value;

typedef struct hipify_launch_attribute {
    hipLaunchAttributeID id;
    hipify_launch_value val;
} hipify_launch_attribute;

// Graph nodes take the same union.
HIPIFY_ADAPT(hipGraphKernelNodeSetAttribute, (hipGraphNode_t node, hipLaunchAttributeID id, const hipify_launch_value* value),
             (node, id, (const hipLaunchAttributeValue*)value))
HIPIFY_ADAPT(hipGraphKernelNodeGetAttribute, (hipGraphNode_t node, hipLaunchAttributeID id, hipify_launch_value* value),
             (node, id, (hipLaunchAttributeValue*)value))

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
    hipError_t status = cooperative ? hipLaunchCooperativeKernel(kernel, config->gridDim, config->blockDim, arguments,
                                                                 (unsigned)config->dynamicSmemBytes, config->stream)
                                    : hipLaunchKernel(kernel, config->gridDim, config->blockDim, arguments,
                                                      config->dynamicSmemBytes, config->stream);
    // CUDA may signal these events while the kernel runs, and at the latest when it ends.
    for (unsigned i = 0; i < config->numAttrs && status == hipSuccess; ++i) {
        const hipify_launch_attribute* attribute = &config->attrs[i];
        if (attribute->id == hipify_launch_programmatic_event)
            status = hipEventRecord(attribute->val.programmaticEvent.event, config->stream);
        if (attribute->id == hipify_launch_completion_event)
            status = hipEventRecord(attribute->val.launchCompletionEvent.event, config->stream);
    }
    return status;
}

// These fail, as on a GPU before Hopper. HIP refuses the attribute's number.
#define hipify_function_large_clusters ((hipFuncAttribute)14)
static inline hipError_t hipify_count_clusters(int* count, const void* kernel, const hipify_launch_config* config) {
    (void)kernel, (void)config;
    *count = 0;
    return hipErrorNotSupported;
}

#ifdef __cplusplus
template <class Kernel>
inline hipError_t hipify_count_clusters(int* count, Kernel* kernel, const hipify_launch_config* config) {
    return hipify_count_clusters(count, reinterpret_cast<const void*>(kernel), config);
}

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
