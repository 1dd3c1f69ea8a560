// Each loop here is reported.
#include <cuda/atomic>

__global__ void plain(int* lock, volatile int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    *total += 1;
    atomicExch(lock, 0);
}
__global__ void exchanged(int* lock) {
    while (atomicExch(lock, 1));
    atomicExch(lock, 0);
}
__global__ void kept_result(int* lock) {
    int old;
    do { old = atomicCAS(lock, 0, 1); } while (old == 1);
    *lock = 0;
}
__global__ void left_by_break(int* lock) {
    for (;;) {
        if (atomicCAS(lock, 0, 1) == 0) break;
    }
    atomicExch(lock, 0);
}
__global__ void left_by_flag(int* lock) {
    bool has_lock = false;
    while (!has_lock) {
        if (atomicCAS(lock, 0, 1) == 0) has_lock = true;
    }
    atomicExch(lock, 0);
}
__global__ void backs_off(int* lock) {
    unsigned pause = 8;
    while (atomicCAS(lock, 0, 1) == 1) {
        __nanosleep(pause);
        if (pause < 256) pause *= 2;
    }
    atomicExch(lock, 0);
}
__global__ void by_bucket(int* locks, const int* keys) {
    int bucket = keys[blockIdx.x * blockDim.x + threadIdx.x] % 64;
    while (atomicCAS(&locks[bucket], 0, 1)) {}
    atomicExch(&locks[bucket], 0);
}
__global__ void by_bit(unsigned* word) {
    while (atomicOr(word, 1u) & 1u) {}
    atomicAnd(word, ~1u);
}
__global__ void owner_is_stored(int* lock) {
    int me = threadIdx.x + 1;
    while (atomicCAS(lock, 0, me) != 0) {}
    atomicExch(lock, 0);
}
__global__ void valid_threads(int* lock, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    atomicExch(lock, 0);
}
__global__ void some_threads(int* lock, const float* values) {
    if (values[threadIdx.x] > 0) {
        while (atomicCAS(lock, 0, 1) != 0) {}
        atomicExch(lock, 0);
    }
}

// One lane of each warp: the two warps of a wavefront are in each other's way.
__global__ void leaders(int* lock) {
    if (threadIdx.x % 32 == 0) {
        while (atomicCAS(lock, 0, 1) != 0) {}
        atomicExch(lock, 0);
    }
}

// In a class, a macro and a helper.
struct Mutex {
    int state;
    __device__ void lock() { while (atomicCAS(&state, 0, 1) != 0) {} }
    __device__ void unlock() { atomicExch(&state, 0); }
};
#define ACQUIRE(p) while (atomicCAS(p, 0, 1) != 0) {}
__device__ bool try_take(int* lock) { return atomicCAS(lock, 0, 1) == 0; }
__global__ void wrapped(Mutex* mutex, int* lock) {
    mutex->lock();
    mutex->unlock();
    ACQUIRE(lock);
    atomicExch(lock, 0);
    while (!try_take(lock)) {}
    atomicExch(lock, 0);
}

__global__ void standard(cuda::atomic<int, cuda::thread_scope_device>* lock) {
    while (lock->exchange(1, cuda::memory_order_acquire)) {}
    lock->store(0);
    int expected = 0;
    while (!lock->compare_exchange_weak(expected, 1)) expected = 0;
    lock->store(0);
}
