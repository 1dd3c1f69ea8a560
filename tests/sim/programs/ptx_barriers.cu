// Barriers for part of a block.
#include <initializer_list>

#include "sim.h"

__device__ void wait(int id, int threads) { asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory"); }
__device__ void pass(int id, int threads) { asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory"); }

// Each group passes values round a ring, for as many rounds as it likes. The last warp takes no part.
__global__ void rings(int size) {
    __shared__ int ring[256];
    int group = threadIdx.x / size, first = group * size, own = threadIdx.x - first, rounds = 3 + 150 * (group % 2);
    if (first + size > blockDim.x) return;
    int value = own;
    for (int round = 0; round < rounds; round++) {
        ring[threadIdx.x] = value;
        wait(1 + group, size);
        value = ring[first + (own + 33) % size];
        wait(1 + group, size);
    }
    CHECK_EQ(value, (own + 33 * rounds) % size);
}

// The producers come last, so the consumers are there first. One arrival is left over at the end.
__global__ void queue() {
    __shared__ int slot[64];
    bool produces = threadIdx.x >= 128;
    if (!produces) pass(2, 192);
    for (int item = 0; item < 20; item++) {
        if (produces) {
            wait(2, 192);
            slot[threadIdx.x % 64] = item * 100 + threadIdx.x % 64 + blockIdx.x;
            pass(1, 192);
        } else {
            wait(1, 192);
            CHECK_EQ(slot[63 - threadIdx.x % 64], item * 100 + 63 - threadIdx.x % 64 + blockIdx.x);
            pass(2, 192);
        }
    }
}

// A last warp that is not full counts as 32 threads, and barrier 0 is that of `__syncthreads`.
__global__ void odd_block() {
    __shared__ int all[80];
    int self = threadIdx.y * 40 + threadIdx.x;
    all[self] = self;
    asm volatile("barrier.sync 15, 96;" ::: "memory");
    int other = all[79 - self];
    asm volatile("barrier.cta.sync.aligned 3, 96;" ::: "memory");
    all[self] = other;
    if (self < 64)
        wait(0, 96);
    else
        __syncthreads();
    CHECK_EQ(all[79 - self], self);
}

// Shared memory holds what the block before has left there, here 96 arrivals.
__global__ void after_another_block() {
    __shared__ int word;
#ifdef __HIP_DEVICE_COMPILE__
    *hipify::barriers::counter(1) = hipify::barriers::this_block() - hipify::barriers::one_owner + 96;
#endif
    word = 0;
    __syncthreads();
    if (threadIdx.x == 127) word = 7;
    wait(1, 128);
    CHECK_EQ(word, 7);
}

int main() {
    for (int size : {32, 64, 128}) rings<<<3, 224>>>(size);
    rings<<<1, 128>>>(96);
    queue<<<5, 192>>>();
    odd_block<<<2, dim3(40, 2)>>>();
    after_another_block<<<2, 128>>>();
    CHECK_EQ(cudaDeviceSynchronize(), cudaSuccess);
}
