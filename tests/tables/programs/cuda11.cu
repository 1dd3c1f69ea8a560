// What CUDA 11 had and later versions took away.
#include <cuda.h>
#include <cuda_runtime.h>

#ifdef __CUDACC__
texture<float, 1, cudaReadModeElementType> line;
__global__ void fetch(float* out) { *out = tex1Dfetch(line, 0); }
void bind(float* data) {
    cudaBindTexture(NULL, line, data, 64);
    cudaUnbindTexture(line);
}
#endif

void legacy(float* data, cudaGraph_t graph, cudaGraphExec_t executable, cudaGraphNode_t node) {
    CUcontext context;
    cudaGraphExecUpdateResult result;
    cudaThreadSynchronize();
    cudaThreadSetLimit(cudaLimitStackSize, 1024);
    cudaMemAdvise(data, 64, cudaMemAdviseSetReadMostly, 0);
    cudaMemPrefetchAsync(data, 64, cudaCpuDeviceId);
    cudaGraphAddDependencies(graph, &node, &node, 1);
    cudaGraphExecUpdate(executable, graph, &node, &result);
    cuCtxCreate(&context, 0, 0);
    cuMemPrefetchAsync((CUdeviceptr)data, 64, 0, 0);
    cudaThreadExit();
}
