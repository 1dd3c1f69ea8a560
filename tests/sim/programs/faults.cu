// Each argument makes one mistake. The test finds the line that a report must name by the comment on it.
#include <cassert>
#include <cstdio>
#include <cstring>
#include <string>

#define IS(name) (mode == name)

__global__ void poke(int* data, int index) {
    if (blockIdx.x == 1 && threadIdx.x == 3) data[index] = 1;  // poke
}

__global__ void shared(int* out, int index) {
    __shared__ int cells[64];
    cells[threadIdx.x] = index;
    __syncthreads();
    *out = cells[index];  // shared
}

__global__ void local(int* out, int index) {
    int cells[300];
    for (int i = 0; i < 300; i++) cells[i] = out[i % 4];
    *out = cells[index];  // local
}

__global__ void misaligned(char* bytes) {
    atomicAdd(reinterpret_cast<int*>(bytes + 2), 1);  // misaligned
}

__global__ void asserts(int limit) {
    assert(threadIdx.x < limit);  // assert
}

__global__ void traps() {
    __trap();  // trap
}

__global__ void __launch_bounds__(64) bounded() {}

__global__ void lock_per_lane(int* lock) {
    while (atomicCAS(lock, 0, 1)) continue;  // spin
    atomicExch(lock, 0);                     // unlock
}

__global__ void waits_for_flag(volatile int* flag) {
    if (threadIdx.x < 64) {
        while (!*flag) continue;  // flag
    }
    __syncthreads();  // barrier
    *flag = 1;
}

__global__ void counts_for_ever(volatile int* flag, unsigned long long* spins) {
    unsigned long long count = 0;
    while (!*flag) count++;
    *spins = count;
}

__global__ void waits_for_all_blocks(int* arrived) {
    if (threadIdx.x == 0) atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {
    }
}

__device__ __noinline__ int descend(volatile int* data, int depth) {
    return depth ? descend(data, depth - 1) * 3 + *data : 0;  // recursion
}
__global__ void recurses(int* data, int depth) { data[1] = descend(data, depth); }

__global__ void calls(void (*function)()) {
    function();  // call
}

__global__ void reads_register(int* out) {
    *out = __builtin_amdgcn_s_getreg(1);  // intrinsic
}

int main(int, char** arguments) {
    std::string mode = arguments[1];
    int *data, on_stack[4];
    cudaMalloc(&data, 400);
    cudaMemset(data, 0, 400);
    if (IS("none")) poke<<<2, 8>>>(data, 99);
    if (IS("after")) poke<<<2, 8>>>(data, 100);
    if (IS("before")) poke<<<2, 8>>>(data, -1);
    if (IS("null")) poke<<<2, 8>>>(nullptr, 1);
    if (IS("host")) poke<<<2, 8>>>(on_stack, 0);
    if (IS("freed") && !cudaFree(data)) poke<<<2, 8>>>(data, 0);
    if (IS("freed in order") && !cudaFreeAsync(data, 0)) poke<<<2, 8>>>(data, 0);
    if (IS("stale copy") && !cudaFree(data)) cudaMemcpy(on_stack, data, 4, cudaMemcpyDefault);  // stale copy
    if (IS("shared")) shared<<<1, 64>>>(data, 64);
    if (IS("local")) local<<<1, 1>>>(data, 5000);
    if (IS("misaligned")) misaligned<<<1, 1>>>(reinterpret_cast<char*>(data));
    if (IS("assert")) asserts<<<1, 8>>>(7);
    if (IS("trap")) traps<<<1, 1>>>();
    if (IS("bounds")) bounded<<<1, 65>>>();              // bounds
    if (IS("much shared")) traps<<<1, 1, 96 << 10>>>();  // much shared
    if (IS("long grid")) traps<<<1 << 23, 512>>>();      // long grid
    if (IS("empty grid")) traps<<<0, 1>>>();
    if (IS("refusal is read")) {
        bounded<<<1, 65>>>();
        return cudaGetLastError() == cudaSuccess;
    }
    if (IS("lock")) lock_per_lane<<<1, 4>>>(data);
    if (IS("flag")) waits_for_flag<<<1, 128>>>(data);
    if (IS("for ever")) counts_for_ever<<<1, 1>>>(data, reinterpret_cast<unsigned long long*>(data));
    if (IS("resident blocks")) waits_for_all_blocks<<<48, 128, 60000>>>(data);
    if (IS("too many blocks")) waits_for_all_blocks<<<400, 1, 60000>>>(data);
    if (IS("recursion")) recurses<<<1, 1>>>(data, 200);
    if (IS("raised stack") && !cudaDeviceSetLimit(cudaLimitStackSize, 20000)) recurses<<<1, 1>>>(data, 200);
    if (IS("call")) calls<<<1, 1>>>([] { puts("on the host"); });
    if (IS("intrinsic")) reads_register<<<1, 1>>>(data);
    cudaIpcMemHandle_t handle;
    if (IS("function")) cudaIpcGetMemHandle(&handle, data);  // function
    if (IS("crash")) *static_cast<volatile int*>(nullptr) = 0;
}
