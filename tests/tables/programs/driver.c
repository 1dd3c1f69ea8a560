// The driver API, in C and in C++: a CUdeviceptr is an integer.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <nvrtc.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int pointers(CUfunction kernel, CUstream stream, const float* host, float* result) {
    CUdeviceptr p = 0, q;
    void* arguments[] = {&p};
    size_t bytes;
    cuMemAlloc(&p, 256);
    q = (p + 15) & ~(CUdeviceptr)15;
    q += 16;
    printf("%llu %llx\n", q - p, p % 16);
    cuMemcpyHtoD(q + 4, host, 4);
    cuMemcpyDtoHAsync(result, (CUdeviceptr)(uintptr_t)result, 4, stream);
    cuMemcpy(p, q, 4);
    cuMemsetD32(p, 0xffffffffu, 4);
    cuMemGetAddressRange(&q, &bytes, p);
    cuMemAddressReserve(&q, 4096, 0, 0, 0);
    cuStreamWaitValue32(stream, p, 1, CU_STREAM_WAIT_VALUE_GEQ);
    cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1024);
    cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, stream, arguments, NULL);
    result = (float*)p;
    return p != 0 && cuMemFree(p) == CUDA_SUCCESS;
}

void copy(CUdeviceptr to, const void* from) {
    CUDA_MEMCPY2D rows;
    memset(&rows, 0, sizeof rows);
    rows.srcMemoryType = CU_MEMORYTYPE_HOST;
    rows.srcHost = from;
    rows.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    rows.dstDevice = to + 8;
    cuMemcpy2D(&rows);
}

const char* others(CUresult status, CUfunction kernel, nvrtcProgram program, cudaGraph_t graph) {
    const char* text;
    const char* const options[] = {"-O3"};
    CUcontext context;
    cudaGraphExec_t executable;
    cudaGraphExecUpdateResultInfo info;
    void* host;
    int grid, block;
    cuCtxCreate(&context, NULL, 0, 0);
    cuOccupancyMaxPotentialBlockSize(&grid, &block, kernel, NULL, 0, 0);
    nvrtcCompileProgram(program, 1, options);
    cudaMallocHost(&host, 64);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphExecUpdate(executable, graph, &info);
    cuGetErrorName(status, &text);
    cuGetErrorString(status, &text);
    return text;
}

int attributes(cudaGraphNode_t node) {
    cudaKernelNodeAttrValue value;
    cudaLaunchAttribute attribute;
    cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributePriority, &value);
    attribute.val = value;
    return cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributePriority, &attribute.val);
}
