__device__ int flat(uint3 index, dim3 extent);

__global__ void whole(int* out) {
    auto thread = threadIdx;
    dim3 block = blockIdx;
    out[flat(threadIdx, blockDim)] = (gridDim).x;
}

// Left alone: members, and the project's own variables.
__global__ void members(int* out, Launch launch) { out[threadIdx.x + blockIdx .y] = size(launch.gridDim); }
__device__ int shadowed(int blockDim) { return blockDim * 2; }
void launch(int* out) {
    dim3 gridDim(4), blockDim(64);
    whole<<<gridDim, blockDim>>>(out);
}
