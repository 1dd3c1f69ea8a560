__device__ int take(int* next);

__global__ void marked(int* next, int* out, int count) {
    while (true) {
        int item = 0;
        if (threadIdx.x % 32 == 0) item = atomicAdd(next, 1);
        item = __shfl_sync(0xffffffff, item, 0);
        if (item >= count) break;
    }
    for (;;) {
        if (take(next) >= count) return;
    }
}

__global__ void without_braces(int* out, int count) {
    for (int i = 0; i < count; ++i)
        if (__any_sync(0xffffffff, out[i])) out[i] = 0;
}

__global__ void left_alone(int* out, int value) {
    for (int step = 16; step; step /= 2) value += __shfl_down_sync(0xffffffff, value, step);
#pragma unroll
    for (int step = 1; step < 32; step *= 2) {
        int below = __shfl_up_sync(0xffffffff, value, step);
        if (threadIdx.x % 32 >= step) value += below;
    }
    do {
        if (__any_sync(0xffffffff, value)) *out = value;
    } while (0);
}

void on_host(int* flag) {
    while (true) {
        if (*flag) break;
    }
}

__global__ void with_pragmas(int* out, int count) {
    for (int i = 0; i < count; ++i)
#pragma unroll
        for (int j = 0; j < 4; ++j) if (out[j]) __syncthreads();
    while (*out) {
#pragma clang fp contract(off)
        if (count) __syncthreads();
    }
}

__global__ void with_labels(int* out, int count) {
    for (int i = 0; i < count; ++i) {
        if (out[i]) goto next;
        __syncthreads();
    next:;
    }
    if (count) goto inside;
    for (;;) {
        if (*out) { inside: ++*out; }
    }
}
