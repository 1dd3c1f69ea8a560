#pragma once
template <class T> __global__ void scale_kernel(T*) {}
template <class T> void scale(T* p) { scale_kernel<<<1, 128>>>(p); }
