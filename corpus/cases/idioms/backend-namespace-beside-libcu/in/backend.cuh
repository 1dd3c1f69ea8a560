#pragma once
#define BACKEND_BEGIN(name) namespace rig { namespace name {
#define BACKEND_END } }
BACKEND_BEGIN(cuda)
template <class T> struct atomic {
    T value;
    __device__ void add(T x) { atomicAdd(&value, 2 * x); }
};
template <class T> T* allocate() { T* p; ::cudaMallocManaged(&p, sizeof(T)); return p; }
BACKEND_END
