// Forms of runtime calls that HIP's headers do not take as they are.
#include <cuda_runtime.h>

struct Pair { int a, b; };
__constant__ float table[4];
__device__ Pair pair;
__global__ void plain(int*) {}
__global__ void none() {}
template <class T, int N> __global__ void generic(T*, long) {
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
}
static void CUDART_CB done(void*) {}

void kernels(cudaStream_t stream, int* data) {
    cudaFuncAttributes attributes;
    auto pointer = &generic<float, 2>;
    void* arguments[] = {&data};
    cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024);
    cudaFuncSetAttribute(generic<int, 1>, cudaFuncAttributePreferredSharedMemoryCarveout, cudaSharedmemCarveoutMaxShared);
    cudaFuncSetAttribute(pointer, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024);
    cudaFuncSetAttribute((void*)plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024);
    cudaFuncGetAttributes(&attributes, &plain);
    cudaFuncSetCacheConfig(none, cudaFuncCachePreferL1);
    cudaLaunchKernel(plain, 1, 32, arguments);
    cudaLaunchKernel((const void*)plain, dim3(1), dim3(32), arguments, 0, stream);
    cudaLaunchCooperativeKernel(plain, 1, 32, arguments);
    cudaLaunchCooperativeKernel((void*)plain, 1, 32, arguments, 16);
    cudaLaunchCooperativeKernel(plain, 1, 32, arguments, sizeof(int), stream);
    cudaLaunchHostFunc(stream, done, nullptr);

    int grid, block;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&grid, generic<int, 1>, 128, 0);
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, plain);
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, plain, 0, 0);
    cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, plain, [](int n) { return n * sizeof(int); });

    cudaLaunchAttribute attribute[1];
    attribute[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute[0].val.programmaticStreamSerializationAllowed = true;
    cudaLaunchConfig_t config = {0};
    config.gridDim = 4;
    config.blockDim = dim3(8, 8);
    config.attrs = attribute;
    config.numAttrs = 1;
    cudaLaunchKernelEx(&config, generic<int, 1>, data, 3);
    cudaLaunchKernelEx(&config, none);
    cudaLaunchKernelExC(&config, (void*)plain, arguments);
}

void memory(cudaStream_t stream, cudaEvent_t event) {
    float *host, *device;
    const Pair value{};
    cudaMallocHost(&host, 64);
    cudaMallocHost((void**)&host, 64);
    cudaHostAlloc(&host, 64, cudaHostAllocMapped);
    cudaHostGetDevicePointer(&device, host, 0);
    cudaMallocManaged(&device, 64);
    cudaMallocAsync(&device, 64, stream);
    cudaStreamAttachMemAsync(stream, device);
    cudaMemcpyToSymbol(table, host, sizeof table);
    cudaMemcpyToSymbolAsync(pair, &value, sizeof value, 0, cudaMemcpyHostToDevice, stream);
    cudaMemcpyFromSymbol(host, table, sizeof table);
    cudaGetSymbolAddress((void**)&device, pair);
    cudaMemLocation place = {cudaMemLocationTypeDevice, 0};
    cudaMemAdvise(device, 64, cudaMemAdviseSetPreferredLocation, place);
    cudaMemPrefetchAsync(device, 64, place, 0, stream);
    cudaEventCreate(&event, cudaEventDisableTiming);
    cudaEventRecord(event);
    cudaStreamWaitEvent(stream, event);
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMalloc3DArray(&array, &format, make_cudaExtent(1, 1, 1));
    cudaFree(0);
}

bool is_fatal(cudaError_t status) {
    switch (status) {
        case cudaErrorMisalignedAddress:
        case cudaErrorIllegalInstruction:
        case cudaErrorIllegalAddress: return true;
        default: return false;
    }
}

void graphs(cudaStream_t stream, cudaGraph_t graph, cudaGraphNode_t node) {
    cudaGraphExec_t executable;
    cudaGraphExecUpdateResultInfo info;
    cudaStreamCaptureStatus status;
    const cudaGraphNode_t* nodes;
    size_t count;
    cudaGraphInstantiate(&executable, graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphInstantiate(&executable, graph, NULL, NULL, 0);
    cudaGraphExecUpdate(executable, graph, &info);
    cudaStreamGetCaptureInfo(stream, &status);
    cudaStreamGetCaptureInfo(stream, &status, nullptr);
    cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &nodes, nullptr, &count);
    cudaGraphAddDependencies(graph, &node, &node, nullptr, 1);
    cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count);
}

#if !defined(HIP_VERSION) || HIP_VERSION >= 70100000
void stream_attributes(cudaStream_t stream) {
    cudaStreamAttrValue value;
    cudaStreamGetAttribute(stream, cudaStreamAttributePriority, &value);
    value.syncPolicy = cudaSyncPolicySpin;
    cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value);
}
#endif
