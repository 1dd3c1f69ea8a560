// CUDA 13's vectors of four 64-bit elements, whose names state their alignment.
#ifndef HIPIFY_ALIGNED_VECTORS_H
#define HIPIFY_ALIGNED_VECTORS_H
#include "builtin.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {

#define HIPIFY_VECTOR(name, T, alignment)                                                         \
    struct alignas(alignment) hipify_##name { T x, y, z, w; };                                    \
    HIPIFY_YIELDING HIPIFY_ANYWHERE_FN hipify_##name hipify_make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }
#define HIPIFY_VECTORS(name, T) HIPIFY_VECTOR(name##4_16a, T, 16) HIPIFY_VECTOR(name##4_32a, T, 32)
HIPIFY_VECTORS(long, long)
HIPIFY_VECTORS(ulong, unsigned long)
HIPIFY_VECTORS(longlong, long long)
HIPIFY_VECTORS(ulonglong, unsigned long long)
HIPIFY_VECTORS(double, double)
#undef HIPIFY_VECTOR
#undef HIPIFY_VECTORS

}  // extern "C++"
#endif
#endif
