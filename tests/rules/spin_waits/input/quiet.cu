// Nothing here is reported.
__global__ void set_before(volatile int* flag) {
    if (threadIdx.x == 0) *flag = 1;
    while (*flag == 0) {}
}
__global__ void other_block(volatile int* flag) {
    if (blockIdx.x == 0) *flag = 1;
    else while (*flag == 0) {}
}
__global__ void other_wavefront(volatile int* flag) {
    if (threadIdx.x < 64) while (*flag == 0) {}
    else *flag = 1;
}
__global__ void grid_barrier(unsigned* arrived) {
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (*(volatile unsigned*)arrived < gridDim.x) {}
    }
    __syncthreads();
}
__global__ void previous_block(volatile int* sums) {
    if (threadIdx.x == 0) {
        if (blockIdx.x > 0) while (sums[blockIdx.x - 1] == 0) {}
        sums[blockIdx.x] = 1;
    }
}
__global__ void from_host(volatile int* go) {
    while (*go == 0) {}
    __syncthreads();
    if (threadIdx.x == 0) *go = 0;
}
__global__ void own_flag(volatile int* flags) {
    while (flags[threadIdx.x] == 0) {}
    flags[threadIdx.x] = 0;
}
__global__ void gives_up(volatile int* flag) {
    int tries = 0;
    if (threadIdx.x) while (*flag == 0 && tries++ < 1000) {}
    else *flag = 1;
}
__global__ void works_meanwhile(volatile int* done) {
    int i = threadIdx.x;
    while (!done[i]) {
        if (i == 0 || done[i - 1]) done[i] = 1;
    }
}
void host(volatile int* flag) {
    while (*flag == 0) {}
    *flag = 0;
}
__global__ void ticket_for_each_block(unsigned* next, volatile unsigned* serving) {
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(next, 1);
    __syncthreads();
    while (*serving != ticket) {}
    __syncthreads();
    if (threadIdx.x == 0) *serving = ticket + 1;
}
// The look-back of a single-pass scan: lanes wait for earlier blocks.
__global__ void look_back(volatile int* status, int* counter) {
    __shared__ int tile;
    if (threadIdx.x == 0) tile = atomicAdd(counter, 1);
    __syncthreads();
    if (threadIdx.x < 32) {
        int earlier = tile - 1 - threadIdx.x;
        if (earlier >= 0) while (status[earlier] == 0) {}
        __syncwarp();
        if (threadIdx.x == 0) status[tile] = 1;
    }
}
