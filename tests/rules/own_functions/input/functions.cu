#include <cuda_runtime.h>

// HIP has these overloads too, so the project's are marked: defined, declared, in a namespace and in a macro.
__device__ double atomicMax(double* p, double x) { return x; }
__device__ float atomicMin(float* p, float x);
namespace math { __device__ float3 min(float3 a, float3 b) { return a; } }
#define DEFINE_ADD(T) __device__ T atomicAdd(T* p, T x) { return x; }

// A compatibility header supplies this one.
__device__ int __dp4a(int a, int b, int c) { return c; }

// Left alone: a template, a method, and a common word on the project's own type.
template <class T> __device__ T atomicSub(T* p, T x) { return x; }
struct Range { int max(int a, int b) { return a; } };
Range max(Range a, Range b) { return a; }

// Left alone: calls, and a variable that is constructed.
__device__ int calls(int* p, int n) {
    int min(n);
    atomicAdd(p, 1);
    return max(n, 2);
}

// Marked however the head is written: a trailing return type, a pointer, an alias, and an alias from a header.
#include "real.h"
__device__ auto atomicMin(double* p, double x) -> double { return x; }
typedef float2 Point;
__device__ Point* min(Point* a, Point* b) { return a; }
__device__ Real max(Real a, Real b);

// Marked where it is defined outside its namespace.
namespace math { __device__ double atomicAdd(double* p, double x); }
__device__ double math::atomicAdd(double* p, double x) { return x; }
