// CUDA's cooperative_groups/reduce.h and scan.h. Within a warp, values combine in CUDA's order and so round alike.
#ifndef HIPIFY_GROUPS_REDUCE_H
#define HIPIFY_GROUPS_REDUCE_H
#include "groups.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
inline namespace HIPIFY_WARP_MODE {

namespace groups {
#define HIPIFY_OPERATOR(name, result) \
    template <class T> struct name {  \
        HIPIFY_WARP_FN T operator()(T a, T b) const { return result; } \
    };
HIPIFY_OPERATOR(plus, a + b)
HIPIFY_OPERATOR(less, b < a ? b : a)
HIPIFY_OPERATOR(greater, a < b ? b : a)
HIPIFY_OPERATOR(bit_and, a & b)
HIPIFY_OPERATOR(bit_or, a | b)
HIPIFY_OPERATOR(bit_xor, a ^ b)
#undef HIPIFY_OPERATOR
}  // namespace groups

template <class T> struct group_scan { T inclusive, exclusive; };

template <class Group, class T, class Op> HIPIFY_WARP_FN group_scan<T> scan_lanes(const Group& group, T value, Op& op) {
    for (unsigned step = 1; step < group.size(); step *= 2) {
        T earlier = group.shfl_up(value, step);
        if (step <= group.thread_rank()) value = op(value, earlier);
    }
    T before = group.shfl_up(value, 1);
    return {value, group.thread_rank() ? before : T{}};
}

template <unsigned Size, bool = (Size > wave_size)> struct tile_algorithms {
    template <class T, class Op> HIPIFY_WARP_FN static T reduce(T value, Op& op) {
        groups::thread_block_tile<Size> tile(0, 1);
        // NVIDIA's instruction for integers leaves out the lanes that have exited, and kernels rely on that.
        if (__is_integral(T)) {
            unsigned long long present = tile.ballot(true);
            if (present != ~0ull >> (64 - Size)) {
                T total = tile.shfl(value, __builtin_ctzll(present));
                while (present &= present - 1) total = op(total, tile.shfl(value, __builtin_ctzll(present)));
                return total;
            }
        }
#pragma unroll
        for (unsigned bit = Size / 2; bit; bit /= 2) value = op(value, tile.shfl_xor(value, bit));
        return value;
    }
    template <class T, class Op> HIPIFY_WARP_FN static group_scan<T> scan(T value, Op& op) {
        return hipify::scan_lanes(groups::thread_block_tile<Size>(0, 1), value, op);
    }
};

template <unsigned Size> struct tile_algorithms<Size, true> {
    template <class T, class Op> HIPIFY_WARP_FN static T reduce(T value, Op& op) {
        return tile_exchange<Size>::combine(tile_algorithms<wave_size>::reduce(value, op), 0, 0, Size / wave_size, op);
    }
    template <class T, class Op> HIPIFY_WARP_FN static group_scan<T> scan(T value, Op& op) {
        group_scan<T> own = tile_algorithms<wave_size>::scan(value, op);
        unsigned wave = rank_in_block() % Size / wave_size;
        T earlier = tile_exchange<Size>::combine(own.inclusive, wave_size - 1, 0, wave, op);
        if (!wave) return own;
        return {T(op(own.inclusive, earlier)), wave_lane_id() ? T(op(own.exclusive, earlier)) : earlier};
    }
};

template <class T, class Op> HIPIFY_WARP_FN group_scan<T> scan_group(const groups::coalesced_group& group, T value, Op& op) {
    return hipify::scan_lanes(group, value, op);
}
template <unsigned Size, class T, class Op>
HIPIFY_WARP_FN group_scan<T> scan_group(const groups::thread_block_tile<Size>&, T value, Op& op) {
    return tile_algorithms<Size>::scan(value, op);
}

// Combines a value into a cuda::atomic or cuda::atomic_ref, and returns what that held before.
template <class Atomic, class T, class Op> HIPIFY_WARP_FN T update_atomic(Atomic& target, T value, Op& op) {
    T before = target.load();
    while (!target.compare_exchange_weak(before, op(before, value))) {}
    return before;
}
template <class Atomic, class T> HIPIFY_WARP_FN T update_atomic(Atomic& target, T value, groups::plus<T>&) {
    return target.fetch_add(value);
}

template <class Group, class Atomic, class T, class Op>
HIPIFY_WARP_FN group_scan<T> scan_and_update(const Group& group, Atomic& target, T value, Op& op) {
    group_scan<T> own = hipify::scan_group(group, value, op);
    unsigned last = group.size() - 1;
    if (group.thread_rank() == last) value = hipify::update_atomic(target, own.inclusive, op);
    T before = group.shfl(value, last);
    return {T(op(before, own.inclusive)), group.thread_rank() ? T(op(before, own.exclusive)) : before};
}

namespace groups {

template <unsigned Size, class T, class Op> HIPIFY_WARP_FN T reduce(const thread_block_tile<Size>&, T value, Op&& op) {
    return tile_algorithms<Size>::reduce(value, op);
}
template <class T, class Op> HIPIFY_WARP_FN T reduce(const coalesced_group& group, T value, Op&& op) {
    if (group.size() == warp_size) return tile_algorithms<warp_size>::reduce(value, op);
    return group.shfl(hipify::scan_lanes(group, value, op).inclusive, group.size() - 1);
}

template <class Group, class Atomic, class T, class Op>
HIPIFY_WARP_FN void reduce_update_async(const Group& group, Atomic&& target, T value, Op op) {
    value = groups::reduce(group, value, op);
    if (group.thread_rank() == 0) hipify::update_atomic(target, value, op);
}
template <class Group, class Atomic, class T, class Op>
HIPIFY_WARP_FN auto reduce_store_async(const Group& group, Atomic&& target, T value, Op op)
    -> decltype(target.store(value)) {
    value = groups::reduce(group, value, op);
    if (group.thread_rank() == 0) target.store(value);
}
template <class Group, class T, class Op>
HIPIFY_WARP_FN void reduce_store_async(const Group& group, T* target, T value, Op op) {
    value = groups::reduce(group, value, op);
    if (group.thread_rank() == 0) *target = value;
}

// As in CUDA, an exclusive scan gives the first thread a value-initialized result, whatever the operator.
#define HIPIFY_SCAN(kind)                                                                              \
    template <class Group, class T, class Op = plus<T>>                                                \
    HIPIFY_WARP_FN T kind##_scan(const Group& group, T value, Op op = Op()) {                          \
        return hipify::scan_group(group, value, op).kind;                                              \
    }                                                                                                  \
    template <class Group, class Atomic, class T, class Op = plus<T>>                                  \
    HIPIFY_WARP_FN T kind##_scan_update(const Group& group, Atomic&& target, T value, Op op = Op()) {  \
        return hipify::scan_and_update(group, target, value, op).kind;                                 \
    }
HIPIFY_SCAN(inclusive)
HIPIFY_SCAN(exclusive)
#undef HIPIFY_SCAN

}  // namespace groups
}  // namespace HIPIFY_WARP_MODE
}  // namespace hipify
}  // extern "C++"
#endif
#endif
