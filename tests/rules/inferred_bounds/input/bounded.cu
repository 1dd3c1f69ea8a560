// Each kernel gets a mark, and the unit turns it on.
#include "sizes.h"
static __global__ void largest() {}
static __global__ void declared_first();
static __global__ void declared_first() {}
static __global__ void overloaded(int) {}
static __global__ void overloaded(float) {}
namespace outer {
namespace {
__global__ void unnamed() {}
}
}
template <class T> __global__ void by_variable(T*) {}
template <class T> __global__ void by_dim3(T*) {}
template <class T> __global__ void by_header(T*) {}
template <class T> __global__ void by_macro(T*) {}
template <class T, int threads, bool more> __global__ void by_parameter(T*) {}
template <int x, int y, class T> __global__ void by_product(T*) {}
template <int tile> __global__ void by_coincidence() {}

#define WITH(count) by_macro<<<n, count>>>(p)
#define BOTH() WITH(64); WITH(2 * header_threads)
#define CALL(T, N) \
    cudaFuncSetAttribute(by_parameter<T, N, true>, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024); \
    by_parameter<T, N, true><<<n, N>>>(p)

template <int side> void run(float* p, int n) {
    largest<<<1, 64>>>();
    largest<<<1, dim3(16, 8, 2)>>>();
#if 0
    largest<<<1, n>>>();
#endif
    declared_first<<<1, 32>>>();
    overloaded<<<1, 512>>>(1);
    overloaded<<<1, 128>>>(1.f);
    cudaFuncSetCacheConfig((const void*)&outer::unnamed, cudaFuncCachePreferL1);
    outer::unnamed<<<1, HEADER_THREADS>>>();
    int threads = 256;
    by_variable<<<blocks_for(n, threads), threads>>>(p);
    dim3 block(threads / 8, 4), grid((n + block.x - 1) / block.x);
    by_dim3<<<grid, block>>>(p);
    by_header<<<1, header_threads>>>(p);
    BOTH();
    CALL(float, 128);
    by_product<side, 4><<<1, dim3(side, 4)>>>(p);
    by_coincidence<64><<<1, 64>>>();
    by_coincidence<4096><<<1, 128>>>();
}
