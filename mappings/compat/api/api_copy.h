// The driver's descriptions of 2D and 3D copies, whose device addresses are integers as in CUDA.
#ifndef HIPIFY_API_COPY_H
#define HIPIFY_API_COPY_H
#include "api_deviceptr.h"

#ifdef HIPIFY_API
HIPIFY_API_BEGIN
// Both have the layout of HIP's own, which differ only in the type of srcDevice and dstDevice.
typedef struct hipify_copy_2d {
    size_t srcXInBytes, srcY;
    hipMemoryType srcMemoryType;
    const void* srcHost;
    hipify_deviceptr srcDevice;
    hipArray_t srcArray;
    size_t srcPitch;
    size_t dstXInBytes, dstY;
    hipMemoryType dstMemoryType;
    void* dstHost;
    hipify_deviceptr dstDevice;
    hipArray_t dstArray;
    size_t dstPitch;
    size_t WidthInBytes, Height;
} hipify_copy_2d;

typedef struct hipify_copy_3d {
    size_t srcXInBytes, srcY, srcZ, srcLOD;
    hipMemoryType srcMemoryType;
    const void* srcHost;
    hipify_deviceptr srcDevice;
    hipArray_t srcArray;
    size_t srcPitch, srcHeight;
    size_t dstXInBytes, dstY, dstZ, dstLOD;
    hipMemoryType dstMemoryType;
    void* dstHost;
    hipify_deviceptr dstDevice;
    hipArray_t dstArray;
    size_t dstPitch, dstHeight;
    size_t WidthInBytes, Height, Depth;
} hipify_copy_3d;

typedef char hipify_copies_have_the_layout_of_hip
    [sizeof(hipify_copy_2d) == sizeof(hip_Memcpy2D) && sizeof(hipify_copy_3d) == sizeof(HIP_MEMCPY3D) ? 1 : -1];

HIPIFY_ADAPT(hipMemcpyParam2D, (const hipify_copy_2d* copy), ((const hip_Memcpy2D*)copy))
HIPIFY_ADAPT(hipMemcpyParam2DAsync, (const hipify_copy_2d* copy, hipStream_t stream),
             ((const hip_Memcpy2D*)copy, stream))
HIPIFY_ADAPT(hipDrvMemcpy2DUnaligned, (const hipify_copy_2d* copy), ((const hip_Memcpy2D*)copy))
HIPIFY_ADAPT(hipDrvMemcpy3D, (const hipify_copy_3d* copy), ((const HIP_MEMCPY3D*)copy))
HIPIFY_ADAPT(hipDrvMemcpy3DAsync, (const hipify_copy_3d* copy, hipStream_t stream), ((const HIP_MEMCPY3D*)copy, stream))
#ifdef HIPIFY_API_6_4
HIPIFY_ADAPT(hipDrvGraphAddMemcpyNode,
             (hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, size_t count,
              const hipify_copy_3d* copy, hipCtx_t context),
             (node, graph, after, count, (const HIP_MEMCPY3D*)copy, context))
HIPIFY_ADAPT(hipDrvGraphMemcpyNodeGetParams, (hipGraphNode_t node, hipify_copy_3d* copy), (node, (HIP_MEMCPY3D*)copy))
HIPIFY_ADAPT(hipDrvGraphMemcpyNodeSetParams, (hipGraphNode_t node, const hipify_copy_3d* copy),
             (node, (const HIP_MEMCPY3D*)copy))
HIPIFY_ADAPT(hipDrvGraphExecMemcpyNodeSetParams,
             (hipGraphExec_t executable, hipGraphNode_t node, const hipify_copy_3d* copy, hipCtx_t context),
             (executable, node, (const HIP_MEMCPY3D*)copy, context))
#endif
HIPIFY_API_END
#endif
#endif
