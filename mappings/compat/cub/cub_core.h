// What the stand-ins for parts of CUB share. HIPIFY_CUB is defined where hipCUB can be used.
#ifndef HIPIFY_CUB_CORE_H
#define HIPIFY_CUB_CORE_H
#if defined(__cplusplus) && defined(__HIP__) && __has_include(<hipcub/hipcub.hpp>)
#define HIPIFY_CUB
extern "C++" {
#include <chrono>  // Some versions of rocPRIM need it and do not include it.
#include <hipcub/hipcub.hpp>

namespace hipify {

template <class Op>
__global__ void call_for_each_index(size_t count, Op op) {
    size_t stride = size_t(gridDim.x) * blockDim.x;
    for (size_t index = size_t(blockIdx.x) * blockDim.x + threadIdx.x; index < count; index += stride) op(index);
}

template <class Op>
hipError_t for_each_index(size_t count, Op op, hipStream_t stream) {
    constexpr size_t threads = 256, most_blocks = 1 << 20;
    size_t blocks = (count + threads - 1) / threads;
    void* arguments[] = {&count, &op};
    if (!count) return hipSuccess;
    return hipLaunchKernel(reinterpret_cast<const void*>(&call_for_each_index<Op>),
                           dim3(unsigned(blocks < most_blocks ? blocks : most_blocks)), dim3(threads), arguments, 0,
                           stream);
}

// CUB's algorithms are called twice: first with no storage, to say how much they need. Even none is one byte.
inline bool only_asks_for_size(const void* storage, size_t& bytes) {
    if (!storage) bytes = 1;
    return !storage;
}

}  // namespace hipify
}  // extern "C++"
#endif
#endif
