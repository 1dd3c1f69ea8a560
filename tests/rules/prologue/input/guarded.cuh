#ifndef GUARDED_CUH
#define GUARDED_CUH
// A header gets no runtime. What it needs goes after the setting, inside the guard.
#define NOMINMAX
__device__ inline int dot(int a, int b) { return __dp4a(a, b, 0); }
#endif
