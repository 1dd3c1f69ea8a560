// The optimizer splits the loop on the test for the first lane, and the others then shuffle without it for ever.
#include <hip/hip_runtime.h>

__global__ void drain(int* next, const int* items, int* sums, int count) {
    bool leads = __lane_id() == 0;
    for (;;) {
        int item = 0;
        if (leads) item = atomicAdd(next, 1);
        item = __shfl(item, 0);
        if (item >= count) return;
        int sum = items[item * 64 + __lane_id()];
        sum += __shfl_xor(sum, 1);
        if (leads) sums[item] = sum;
    }
}

int main() {
    int* memory;
    if (hipMallocManaged(&memory, 4096) || hipMemset(memory, 0, 4096)) return 3;
    drain<<<1, 32>>>(memory, memory + 64, memory + 1, 4);
    return hipDeviceSynchronize();
}
