#include "table.cuh"
static __constant__ int in[4], unused[4];
namespace {
namespace inner {
__device__ __constant__ float scale = 2;
}
}  // namespace
__device__ int seen_by_all;
template <class T> static __device__ T generic;
static __device__ int helper() {
    static __device__ int in;
    return in;
}
void fill(const int* from) {
    cudaMemcpyToSymbol(in, from, 16);
    cudaMemcpyToSymbolAsync(inner::scale, from, 4);
    cudaMemcpyToSymbol(seen_by_all, from, 4);
    cudaMemcpyToSymbol(generic<int>, from, 4);
}
