// cuda_pipeline.h. Each copy is done by the time it returns, so there is never anything to wait for.
#ifndef HIPIFY_ASYNC_COPY_H
#define HIPIFY_ASYNC_COPY_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {

template <size_t size> HIPIFY_DEVICE_FN void copy_aligned(void* to, const void* from) {
    __builtin_memcpy(__builtin_assume_aligned(to, size), __builtin_assume_aligned(from, size), size);
}

}  // namespace builtin
}  // namespace hipify

// `size` is 4, 8 or 16, and also the alignment. The last `zeros` bytes are cleared, and not read.
HIPIFY_YIELDING HIPIFY_DEVICE_FN void hipify_pipeline_memcpy_async(void* to, const void* from, size_t size, size_t zeros = 0) {
    if (zeros) {
        for (size_t i = 0; i < size; i++) static_cast<char*>(to)[i] = i + zeros < size ? static_cast<const char*>(from)[i] : 0;
    } else if (size == 16) {
        hipify::builtin::copy_aligned<16>(to, from);
    } else if (size == 8) {
        hipify::builtin::copy_aligned<8>(to, from);
    } else {
        hipify::builtin::copy_aligned<4>(to, from);
    }
}
HIPIFY_YIELDING HIPIFY_DEVICE_FN void hipify_pipeline_commit() {}
// The lanes of a warp often read each other's copies next, with no barrier that the compiler can see.
HIPIFY_YIELDING HIPIFY_DEVICE_FN void hipify_pipeline_wait_prior(size_t) { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront"); }

}  // extern "C++"
#endif
#endif
