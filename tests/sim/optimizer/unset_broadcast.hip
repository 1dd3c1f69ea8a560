// A parameter may not be unset, so the optimizer concludes that every lane is the first.
#include <hip/hip_runtime.h>

#include <cstdio>

__device__ int from_first(int value) { return __shfl(value, 0); }

__global__ void reserve(int* taken, int* starts) {
    int start;
    if (threadIdx.x == 0) start = atomicAdd(taken, 1);
    starts[threadIdx.x] = from_first(start);
}

int main() {
    int* memory;
    if (hipMallocManaged(&memory, 4096) || hipMemset(memory, 0, 4096)) return 3;
    reserve<<<1, 32>>>(memory, memory + 1);
    if (hipDeviceSynchronize()) return 3;
    printf("%d taken\n", *memory);
    return *memory != 1;
}
