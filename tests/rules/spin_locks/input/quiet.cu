// Nothing here is reported.
#include <atomic>

__device__ double add(double* address, double value) {
    unsigned long long *bits = (unsigned long long*)address, old = *bits, assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
    } while (assumed != old);
    return __longlong_as_double(old);
}
__device__ void raise_to(int* address, int value) {
    int old = *address;
    while (old < value) old = atomicCAS(address, old, value);
}
__device__ void probe(int* table, int key) {
    int slot = key % 1024;
    while (atomicCAS(&table[slot], -1, key) != -1) slot = (slot + 1) % 1024;
}
__device__ void walk(int* slot, int key) {
    while (atomicCAS(slot++, 0, key)) {}
}
__global__ void released_within(int* lock, volatile int* total) {
    for (bool done = false; !done;) {
        if (atomicCAS(lock, 0, 1) == 0) {
            *total += 1;
            done = true;
            atomicExch(lock, 0);
        }
    }
}
__device__ void release(int* lock) { atomicExch(lock, 0); }
__global__ void released_by_helper(int* lock) {
    bool done = false;
    while (!done) {
        if (atomicCAS(lock, 0, 1) == 0) { done = true; release(lock); }
    }
}
__global__ void gives_up(int* lock) {
    for (int tries = 0; tries < 100 && atomicCAS(lock, 0, 1); tries++) {}
}
__global__ void first_thread(int* lock) {
    if (threadIdx.x == 0) while (atomicCAS(lock, 0, 1) != 0) {}
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(lock, 0);
}
__global__ void others_leave(int* lock) {
    if (threadIdx.x > 0) return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    atomicExch(lock, 0);
}
__global__ void corner_thread(int* lock) {
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        while (atomicCAS(lock, 0, 1) != 0) {}
        atomicExch(lock, 0);
    }
}
__global__ void in_turn(int* lock) {
    for (int turn = 0; turn < blockDim.x; turn++) {
        if (threadIdx.x == turn) {
            while (atomicCAS(lock, 0, 1) != 0) {}
            atomicExch(lock, 0);
        }
    }
}
__device__ void take(int* lock) { while (atomicCAS(lock, 0, 1) != 0) {} }
__global__ void first_thread_calls(int* lock) {
    if (!threadIdx.x) { take(lock); release(lock); }
}
__global__ void own_lock(int* locks) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    while (atomicCAS(locks + i, 0, 1) != 0) {}
    atomicExch(locks + i, 0);
}
__global__ void one_thread_a_block(int* lock) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    atomicExch(lock, 0);
}
void host(int* lock, std::atomic<bool>& busy) {
    one_thread_a_block<<<64, 1>>>(lock);
    while (busy.exchange(true)) {}
}
// Retries that only look like locks.
__device__ void add_by_exchange(float* sum, float value) {
    while ((value = atomicExch(sum, atomicExch(sum, 0.0f) + value)) != 0.0f) {}
}
struct Node { unsigned long long next; };
__device__ void push(unsigned long long* head, Node* node) {
    do { node->next = *head; } while (atomicCAS(head, node->next, (unsigned long long)node) != node->next);
}
