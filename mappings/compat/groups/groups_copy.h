// CUDA's cooperative_groups/memcpy_async.h. Each thread's share of a copy is done when the call returns, so waiting
// only has to bring the group together.
#ifndef HIPIFY_GROUPS_COPY_H
#define HIPIFY_GROUPS_COPY_H
#include "groups.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
inline namespace HIPIFY_WARP_MODE {

template <size_t Bytes, class Group>
HIPIFY_WARP_FN void copy_in_pieces(const Group& group, void* to, const void* from, size_t bytes) {
    for (size_t at = group.thread_rank() * Bytes; at < bytes; at += group.size() * Bytes)
        __builtin_memcpy(__builtin_assume_aligned(static_cast<char*>(to) + at, Bytes),
                         __builtin_assume_aligned(static_cast<const char*>(from) + at, Bytes), Bytes);
}

namespace groups {

// The size is in bytes, and may be a cuda::aligned_size_t.
template <class Group, class Size>
HIPIFY_WARP_FN void memcpy_async(const Group& group, void* to, const void* from, const Size& size) {
    size_t bytes = size_t(size), low_bits = bytes | reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from);
    if (low_bits % 16 == 0) return hipify::copy_in_pieces<16>(group, to, from, bytes);
    if (low_bits % 4 == 0) return hipify::copy_in_pieces<4>(group, to, from, bytes);
    hipify::copy_in_pieces<1>(group, to, from, bytes);
}

// The counts are in elements, and the smaller one holds.
template <class Group, class T, class Room, class Count>
HIPIFY_WARP_FN void memcpy_async(const Group& group, T* to, const Room& room, const T* from, const Count& count) {
    groups::memcpy_async(group, to, from, (size_t(room) < size_t(count) ? size_t(room) : size_t(count)) * sizeof(T));
}

template <class Group> HIPIFY_WARP_FN void wait(const Group& group) { group.sync(); }
template <unsigned Stages, class Group> HIPIFY_WARP_FN void wait_prior(const Group& group) { group.sync(); }

}  // namespace groups
}  // namespace HIPIFY_WARP_MODE
}  // namespace hipify
}  // extern "C++"
#endif
#endif
