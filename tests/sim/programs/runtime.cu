// The runtime that real programs call.
#include <cooperative_groups.h>
#include <curand_kernel.h>

#include <chrono>
#include <thread>

#include "sim.h"

#define OK(call) CHECK_EQ(int(call), 0)

__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }
__global__ void wait_for(volatile int* flag, int* number) {
    while (!*flag) {
    }
    *number = 1;
}
__global__ void set_flag(volatile int* flag) { *flag = 1; }

template <class T>
T* managed(size_t count = 1) {
    T* memory;
    OK(cudaMallocManaged(&memory, count * sizeof(T)));
    OK(cudaMemset(memory, 0, count * sizeof(T)));
    return memory;
}

void streams_and_events() {
    cudaStream_t first, second;
    cudaEvent_t start, middle;
    OK(cudaStreamCreate(&first) || cudaStreamCreate(&second) || cudaEventCreate(&start) || cudaEventCreate(&middle));
    int *number = managed<int>(), *flag;
    OK(cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped));
    *flag = 0;
    OK(cudaEventRecord(start, first));
    wait_for<<<1, 1, 0, first>>>(flag, number);
    OK(cudaEventRecord(middle, first) || cudaStreamWaitEvent(second, middle, 0));
    append<<<1, 1, 0, second>>>(number, 2);
    OK(cudaLaunchHostFunc(second, [](void* number) { *static_cast<int*>(number) += 1; }, number));
    append<<<1, 1>>>(number, 4);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    CHECK(cudaEventQuery(middle) == cudaErrorNotReady && cudaStreamQuery(second) == cudaErrorNotReady && !*number);
    *flag = 1;
    OK(cudaStreamSynchronize(0));
    CHECK_EQ(*number, 134);
    float milliseconds;
    OK(cudaEventElapsedTime(&milliseconds, start, middle));
    CHECK(milliseconds > 0);

    // Kernels of two streams run at once.
    *flag = 0;
    wait_for<<<1, 1, 0, first>>>(flag, number);
    set_flag<<<1, 1, 0, second>>>(flag);
    OK(cudaDeviceSynchronize());
    CHECK_EQ(*number, 1);
}

void graphs() {
    cudaStream_t stream, side;
    cudaEvent_t fork, join;
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    int *number = managed<int>(), *scratch, *copy = managed<int>();
    OK(cudaStreamCreate(&stream) || cudaStreamCreate(&side) || cudaEventCreate(&fork) || cudaEventCreate(&join));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    append<<<1, 1, 0, stream>>>(number, 1);
    OK(cudaEventRecord(fork, stream) || cudaStreamWaitEvent(side, fork, 0));
    OK(cudaMallocAsync(&scratch, 4, side) || cudaMemcpyAsync(scratch, number, 4, cudaMemcpyDefault, side));
    OK(cudaMemcpyAsync(copy, scratch, 4, cudaMemcpyDefault, side) || cudaFreeAsync(scratch, side));
    OK(cudaEventRecord(join, side) || cudaStreamWaitEvent(stream, join, 0));
    append<<<1, 1, 0, stream>>>(number, 2);
    OK(cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&instance, graph, nullptr, nullptr, 0));
    OK(cudaDeviceSynchronize());
    CHECK_EQ(*number, 0);
    OK(cudaGraphLaunch(instance, stream));

    cudaGraphNode_t root;
    cudaKernelNodeParams what;
    size_t count = 1;
    int digit = 7;
    void* arguments[] = {&number, &digit};
    OK(cudaGraphGetRootNodes(graph, &root, &count) || cudaGraphKernelNodeGetParams(root, &what));
    CHECK_EQ(*static_cast<int*>(what.kernelParams[1]), 1);
    what.kernelParams = arguments;
    OK(cudaGraphExecKernelNodeSetParams(instance, root, &what) || cudaGraphLaunch(instance, stream));
    OK(cudaStreamSynchronize(stream));
    CHECK(*number == 1272 && *copy == 127);

    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK(cudaStreamSynchronize(stream) == cudaErrorStreamCaptureUnsupported);
    CHECK(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
    cudaGetLastError();
}

__constant__ int factors[4];
__device__ int offset = 100;
__managed__ int total = 5;

__global__ void scale_rows(char* rows, size_t pitch) {
    int& cell = reinterpret_cast<int*>(rows + blockIdx.x * pitch)[threadIdx.x];
    atomicAdd(&total, cell = cell * factors[blockIdx.x] + offset);
}

void memories() {
    int host[2][3] = {{1, 2, 3}, {4, 5, 6}}, chosen[] = {2, 10};
    char* rows;
    size_t pitch, size;
    OK(cudaMallocPitch(&rows, &pitch, sizeof host[0], 2));
    OK(cudaMemcpy(&size, rows, sizeof size, cudaMemcpyDeviceToHost));
    CHECK(pitch == 256 && size == 0xcdcdcdcdcdcdcdcd);
    OK(cudaMemcpy2D(rows, pitch, host, sizeof host[0], sizeof host[0], 2, cudaMemcpyHostToDevice));
    OK(cudaMemcpyToSymbol(factors, chosen, sizeof chosen) || cudaGetSymbolSize(&size, factors));
    scale_rows<<<2, 3>>>(rows, pitch);
    OK(cudaMemcpy2D(host, sizeof host[0], rows, pitch, sizeof host[0], 2, cudaMemcpyDeviceToHost));
    CHECK(size == 16 && host[0][2] == 106 && host[1][0] == 140 && total == 767);

    cudaPointerAttributes about;
    OK(cudaPointerGetAttributes(&about, rows + 9));
    CHECK(about.type == cudaMemoryTypeDevice);
    CHECK(cudaMemcpyToSymbol(factors, host, sizeof host) == cudaErrorInvalidValue);
    CHECK(cudaMemset(rows, 0, 513) == cudaErrorInvalidValue && cudaFree(rows + 1) == cudaErrorInvalidValue);
    CHECK(cudaMalloc(&rows, size_t(1) << 40) == cudaErrorMemoryAllocation);
    CHECK(cudaGetLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaSuccess);
}

__global__ void rotate(int* cells) {
    extern __shared__ int seen[];
    for (int round = 0; round < 3; round++) {
        if (threadIdx.x == 0) *seen = cells[(blockIdx.x + 1) % gridDim.x];
        cooperative_groups::this_grid().sync();
        if (threadIdx.x == 64) cells[blockIdx.x] = *seen;
        cooperative_groups::this_grid().sync();
    }
}

void cooperation() {
    cudaDeviceProp device;
    int fitting, shared = 30000;
    OK(cudaGetDeviceProperties(&device, 0) ||
       cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, rotate, 128, shared));
    CHECK_EQ(fitting, device.sharedMemPerBlock / shared);
    int blocks = fitting * device.multiProcessorCount, *cells = managed<int>(blocks);
    for (int i = 0; i < blocks; i++) cells[i] = i;
    void* arguments[] = {&cells};
    OK(cudaLaunchCooperativeKernel((void*)rotate, blocks, 128, arguments, shared) || cudaDeviceSynchronize());
    for (int i = 0; i < blocks; i++) CHECK_EQ(cells[i], (i + 3) % blocks);
    CHECK(cudaLaunchCooperativeKernel((void*)rotate, blocks + 1, 128, arguments, shared) ==
          cudaErrorCooperativeLaunchTooLarge);
    printf("%.7s has %d\n", device.gcnArchName, device.multiProcessorCount);
}

struct Shape {
    __device__ virtual int sides() const = 0;
    __device__ virtual ~Shape() {}
};
struct Polygon : Shape {
    int count;
    __device__ explicit Polygon(int count) : count(count) {}
    __device__ int sides() const override { return count; }
};

__global__ void make(Shape** shapes) { shapes[threadIdx.x] = new Polygon(threadIdx.x); }
__global__ void use(Shape** shapes, int* sum) {
    atomicAdd(sum, shapes[threadIdx.x]->sides());
    delete shapes[threadIdx.x];
}
__global__ void draw(float* mean) {
    curandStatePhilox4_32_10_t state;
    curand_init(1, threadIdx.x, 0, &state);
    for (int i = 0; i < 100; i++) atomicAdd(mean, curand_uniform(&state) / 6400);
    if (threadIdx.x == 0) printf("%5.1f|%-3d|%s|%c|%llx|%*d|%%\n", 2.25f, -1, "text", 'c', 1ull << 40, 3, 7);
}

void device_libraries() {
    Shape** shapes = managed<Shape*>(70);
    int* sum = managed<int>();
    float* mean = managed<float>();
    make<<<1, 70>>>(shapes);
    use<<<1, 70>>>(shapes, sum);
    draw<<<1, 64>>>(mean);
    OK(cudaDeviceSynchronize());
    CHECK(*sum == 69 * 35 && *mean > 0.48f && *mean < 0.52f);
}

int main() {
    streams_and_events();
    graphs();
    memories();
    cooperation();
    device_libraries();
}
