// CUDA's names for its vectors, and the functions that make them. It takes the place of HIP's header for those.
#ifndef HIPIFY_VECTORS_H
#define HIPIFY_VECTORS_H
#include "host_compiler.h"
#include "vector_class.h"

#ifdef HIPIFY_HAS_VECTORS
#ifdef __cplusplus
extern "C++" {
#define HIPIFY_VECTOR(name, T, n, ...) typedef HIP_vector_type<T, n> name;
#else
#ifdef _MSC_VER
#define HIPIFY_ALIGNED(bytes) __declspec(align(bytes))
#else
#define HIPIFY_ALIGNED(bytes) __attribute__((aligned(bytes)))
#endif
#define HIPIFY_VECTOR(name, T, n, bytes, ...)   \
    typedef struct HIPIFY_ALIGNED(bytes) name { \
        __VA_ARGS__;                            \
    } name;
#endif

// `E` is the type of the members. The others are the alignments of one, two and four of them, which only C needs.
#define HIPIFY_VECTORS(name, T, E, one, two, four)   \
    HIPIFY_VECTOR(name##1, T, 1, one, E x)           \
    HIPIFY_VECTOR(name##2, T, 2, two, E x, y)        \
    HIPIFY_VECTOR(name##3, T, 3, one, E x, y, z)     \
    HIPIFY_VECTOR(name##4, T, 4, four, E x, y, z, w) \
    HIPIFY_MAKER(name##1, (E x), x)                  \
    HIPIFY_MAKER(name##2, (E x, E y), x, y)          \
    HIPIFY_MAKER(name##3, (E x, E y, E z), x, y, z)  \
    HIPIFY_MAKER(name##4, (E x, E y, E z, E w), x, y, z, w)
#define HIPIFY_MAKER(name, parameters, ...)                         \
    static inline __host__ __device__ name make_##name parameters { \
        name made = {__VA_ARGS__};                                  \
        return made;                                                \
    }

HIPIFY_VECTORS(char, char, signed char, 1, 2, 4)
HIPIFY_VECTORS(uchar, unsigned char, unsigned char, 1, 2, 4)
HIPIFY_VECTORS(short, short, short, 2, 4, 8)
HIPIFY_VECTORS(ushort, unsigned short, unsigned short, 2, 4, 8)
HIPIFY_VECTORS(int, int, int, 4, 8, 16)
HIPIFY_VECTORS(uint, unsigned, unsigned, 4, 8, 16)
#ifdef _WIN32
HIPIFY_VECTORS(long, long, long, 4, 8, 16)
HIPIFY_VECTORS(ulong, unsigned long, unsigned long, 4, 8, 16)
#else
HIPIFY_VECTORS(long, long, long, 8, 16, 16)
HIPIFY_VECTORS(ulong, unsigned long, unsigned long, 8, 16, 16)
#endif
HIPIFY_VECTORS(longlong, long long, long long, 8, 16, 16)
HIPIFY_VECTORS(ulonglong, unsigned long long, unsigned long long, 8, 16, 16)
HIPIFY_VECTORS(float, float, float, 4, 8, 16)
HIPIFY_VECTORS(double, double, double, 8, 16, 16)

#undef HIPIFY_ALIGNED
#undef HIPIFY_MAKER
#undef HIPIFY_VECTOR
#undef HIPIFY_VECTORS

#ifdef __cplusplus
// Before C++20 an aggregate takes no parentheses. So the headers that write them are read now, with braces instead.
#if defined(__HIP__) && defined(HIPIFY_AGGREGATES) && __cplusplus < 202002L && HIP_VERSION_MAJOR < 7
#define HIPIFY_BRACED(...) {__VA_ARGS__}
#define int2(...) int2 HIPIFY_BRACED(__VA_ARGS__)
#define int4(...) int4 HIPIFY_BRACED(__VA_ARGS__)
#define float2(...) float2 HIPIFY_BRACED(__VA_ARGS__)
#define float4(...) float4 HIPIFY_BRACED(__VA_ARGS__)
#include <hip/hip_runtime.h>
#undef int2
#undef int4
#undef float2
#undef float4
#undef HIPIFY_BRACED
#endif

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
}  // extern "C++"
#endif
#endif

#endif
