// `struct float3` names a vector in CUDA and in C. In C++ for HIP that name is an alias, and takes no `struct`.
#ifndef HIPIFY_VECTOR_FORWARD_H
#define HIPIFY_VECTOR_FORWARD_H

#ifdef __cplusplus
extern "C++" {
template <class T, unsigned n>
struct HIP_vector_type;
}
#define HIPIFY_STRUCT
#define HIPIFY_DECLARE_VECTOR(T, n) typedef HIP_vector_type<T, n>
#else
#define HIPIFY_STRUCT struct
#define HIPIFY_DECLARE_VECTOR(T, n) struct
#endif

#endif
