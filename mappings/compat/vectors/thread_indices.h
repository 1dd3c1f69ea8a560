// The values of threadIdx and blockIdx, which are uint3 in CUDA, and of blockDim and gridDim, which are dim3.
#ifndef HIPIFY_THREAD_INDICES_H
#define HIPIFY_THREAD_INDICES_H
#include "builtin.h"

#if defined(__cplusplus) && defined(__HIP__) && defined(HIPIFY_HAS_VECTORS)
extern "C++" {
namespace hipify {
// HIP's dim3 lacks the conversion.
struct extent : dim3 {
    using dim3::dim3;
    __host__ __device__ constexpr extent(const dim3& other) : dim3(other) {}
    __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};
}  // namespace hipify

// They are constants, so that `auto&` binds to them.
template <class Index>
HIPIFY_DEVICE_FN const uint3 hipify_index(const Index& index) {
    return {index.x, index.y, index.z};
}
template <class Extent>
HIPIFY_DEVICE_FN const hipify::extent hipify_extent(const Extent& extent) {
    return {extent.x, extent.y, extent.z};
}
}
#else
// HIP's own uint3 does not convert to dim3, and its variables do.
#define hipify_index(index) index
#define hipify_extent(extent) extent
#endif

#endif
