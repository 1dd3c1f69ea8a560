// Each wait here is reported.
#include <cuda/atomic>

__global__ void other_arm(int* out) {
    __shared__ volatile int ready;
    if (threadIdx.x == 0) ready = 0;
    __syncthreads();
    if (threadIdx.x != 0) { while (ready == 0) {} }
    else ready = 1;
}
__global__ void two_lanes(volatile int* flag) {
    if (threadIdx.x == 0) while (!*flag) {}
    if (threadIdx.x == 1) *flag = 1;
}
__global__ void chain(volatile int* done) {
    int i = threadIdx.x;
    if (i > 0) while (done[i - 1] == 0) {}
    done[i] = 1;
}
__global__ void in_order(volatile int* turn) {
    while (*turn != threadIdx.x) {}
    *turn = threadIdx.x + 1;
}
__global__ void ticket(int* next, volatile int* serving) {
    int mine = atomicAdd(next, 1);
    while (*serving != mine) {}
    *serving = mine + 1;
}
__global__ void atomic_poll(int* flag) {
    if (threadIdx.x & 1) { while (atomicAdd(flag, 0) == 0) {} }
    else atomicExch(flag, 1);
}
__global__ void cast_poll(int* flag) {
    if (threadIdx.x < 16) {
        int seen;
        do { seen = *(volatile int*)flag; } while (!seen);
    } else {
        *flag = 1;
    }
}
__global__ void standard(cuda::atomic<int, cuda::thread_scope_block>* flag) {
    if (threadIdx.x == 0) flag->store(1);
    else while (flag->load() == 0) {}
}
// A sparse triangular solve with a thread for each row.
__global__ void rows(const int* columns, const int* starts, volatile int* solved) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    for (int j = starts[row]; j < starts[row + 1] - 1; j++) {
        while (!solved[columns[j]]) {}
    }
    solved[row] = 1;
}

// A producer warp beside its consumer.
__global__ void two_warps(volatile int* full) {
    int warp = threadIdx.x / 32;
    if (warp == 0) *full = 1;
    else while (true) { if (*full) break; }
}

__device__ void wait_for(volatile int* flag) { while (*flag == 0) {} }
__device__ void post(volatile int* flag) { *flag = 1; }
__global__ void helpers(int* ready) {
    if (threadIdx.x == 0) post(ready);
    else wait_for(ready);
}

// Other ways to poll.
__device__ int load(int* p) { int v; asm volatile("ld.volatile.global.s32 %0, [%1];" : "=r"(v) : "l"(p)); return v; }
__device__ void store(int* p, int v) { asm volatile("st.volatile.global.s32 [%0], %1;" : : "l"(p), "r"(v)); }
__global__ void in_assembly(int* flag) {
    if (threadIdx.x == 0) while (load(flag) == 0) {}
    else store(flag, 1);
}
__global__ void uncached(int* flag) {
    if (threadIdx.x == 0) while (!__ldcv(flag)) {}
    else *flag = 1;
}
__global__ void second_name(int* flag) {
    volatile int* polled = flag;
    if (threadIdx.x == 0) while (!*polled) {}
    else atomicExch(flag, 1);
}
__global__ void standard_wait(int* flag) {
    cuda::atomic_ref<int, cuda::thread_scope_block> shared(*flag);
    if (threadIdx.x == 0) shared.wait(0);
    else shared.store(1);
}

// Those who lose a slot of a hash table wait for the winner's value.
__global__ void losers(int* keys, volatile int* values, const int* wanted) {
    int key = wanted[threadIdx.x], slot = key % 1024;
    int seen = atomicCAS(&keys[slot], -1, key);
    if (seen == key) while (values[slot] == 0) {}
    if (seen == -1) values[slot] = 1;
}
