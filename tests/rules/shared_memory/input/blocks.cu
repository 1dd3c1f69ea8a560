#include <cuda_runtime.h>

#define ROWS 128
constexpr int kColumns = 1 << 8;

// More than 64 KiB: in one array, and in two together.
__global__ void one() { __shared__ float tile[ROWS][kColumns]; }
__global__ void two() {
    __shared__ double first[5 * 1024];
    __shared__ int second[(40 << 10) / sizeof(int)];
}

// These fit: exactly 64 KiB, and arrays in arms that exclude each other.
__global__ void exact() { __shared__ char bytes[65536]; }
__global__ void either() {
#ifdef WIDE
    __shared__ char bytes[48 * 1024];
#else
    __shared__ char bytes[32 * 1024];
#endif
}

// The size is not known.
template <class T, int N> __global__ void unknown() {
    __shared__ T values[100000];
    __shared__ float floats[N];
    extern __shared__ float rest[];
}

void ask(int requested) {
    // Too much, and enough.
    int bytes = 96 * 1024;
    cudaFuncSetAttribute(one, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    cudaFuncSetAttribute(one, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10);

    // Not known: a parameter, and a variable that has changed.
    cudaFuncSetAttribute(one, cudaFuncAttributeMaxDynamicSharedMemorySize, requested);
    bytes /= 2;
    cudaFuncSetAttribute(one, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

// The nearest constant counts, and not one of another function or namespace.
constexpr int kSmall = 32;
int other() { const int kSmall = 65536; return kSmall; }
namespace large { constexpr int kSmall = 32768; }
__global__ void fits() { __shared__ float tile[kSmall]; }
__global__ void does_not() { __shared__ float tile[large::kSmall]; }

// In a macro a constant is known, unless the place of use may have another of that name.
const int kAsked = 80 * 1024;
#define ASK(kernel) cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kAsked)
#define ASK_SMALL(kernel) cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSmall)

// A constant and a type from a header that another includes.
#include "config.h"
__global__ void configured() { __shared__ Element tile[tiles::kCount]; }
__global__ void wide() { __shared__ unsigned long long tile[10000]; }
