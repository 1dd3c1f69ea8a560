// CUDA's cooperative_groups.h, with 32-lane warps unless the unit defines HIPIFY_WARP_NATIVE. It has a namespace of its
// own, so HIP's header can be included beside it.
#ifndef HIPIFY_GROUPS_H
#define HIPIFY_GROUPS_H
#include "groups_tile.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
template <class T> struct plain { typedef T type; };
template <class T> struct plain<const T> : plain<T> {};
template <class T> struct plain<T&> : plain<T> {};
template <class T> struct plain<T&&> : plain<T> {};

inline namespace HIPIFY_WARP_MODE {

HIPIFY_WARP_FN lane_mask members_of(const groups::coalesced_group& group) { return group.state.members; }
template <unsigned Size> HIPIFY_WARP_FN lane_mask members_of(const groups::thread_block_tile<Size>& tile) {
    return tile.members();
}

// CUDA ends the kernel too.
HIPIFY_WARP_FN void check_tile_size(unsigned size) {
    if (!size || size > wave_size || (size & (size - 1))) __builtin_trap();
}

namespace groups {

// Tiles bring their own shared memory.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

HIPIFY_WARP_FN thread_block this_thread_block() { return thread_block(); }
template <unsigned N> HIPIFY_WARP_FN thread_block this_thread_block(block_tile_memory<N>&) { return thread_block(); }
HIPIFY_WARP_FN grid_group this_grid() { return grid_group(); }
HIPIFY_WARP_FN multi_grid_group this_multi_grid() { return multi_grid_group(); }
HIPIFY_WARP_FN coalesced_group coalesced_threads() { return coalesced_group(active_lanes()); }
HIPIFY_WARP_FN thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }

template <class Group> HIPIFY_WARP_FN void sync(const Group& group) { group.sync(); }
template <class Group> HIPIFY_WARP_FN bool is_valid(const Group& group) { return group.is_valid(); }
template <class Group> HIPIFY_WARP_FN auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
    return group.thread_rank();
}
template <class Group> HIPIFY_WARP_FN auto group_size(const Group& group) -> decltype(group.num_threads()) {
    return group.num_threads();
}

template <unsigned Size, class Parent>
HIPIFY_WARP_FN thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    tile_exchange<Size>::prepare(parent);
    return thread_block_tile<Size, Parent>();
}

HIPIFY_WARP_FN coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
    check_tile_size(size);
    if (parent.size() <= size) return parent;
    unsigned index = parent.thread_rank() / size, end = (index + 1) * size;
    lane_mask members = parent.state.members & all_lanes << nth_lane(parent.state.members, index * size);
    if (end < parent.size()) members &= ~(all_lanes << nth_lane(parent.state.members, end));
    return coalesced_group(members, index, (parent.size() + size - 1) / size);
}

HIPIFY_WARP_FN thread_group tiled_partition(const thread_group& parent, unsigned size) {
    if (parent.state.kind == group_state::lanes) return tiled_partition(coalesced_group(parent.state.members), size);
    check_tile_size(size);
    if (parent.state.kind == group_state::tile && parent.state.width <= size) return parent;
    unsigned left = block_size() - (rank_in_block() & -size);
    return thread_group({group_state::tile, left < size ? left : size, 0, 1, 0, size, nullptr});
}

template <class Group> HIPIFY_WARP_FN coalesced_group binary_partition(const Group& parent, bool side) {
    lane_mask yes = ballot(side) & members_of(parent), no = ballot(!side) & members_of(parent);
    return yes && no ? coalesced_group(side ? yes : no, side, 2) : coalesced_group(yes | no);
}

// The parts are numbered in the order of their first lanes.
template <class Group, class Label> HIPIFY_WARP_FN coalesced_group labeled_partition(const Group& parent, Label label) {
    lane_mask members = hipify::match_any(members_of(parent), label), first = members & -members;
    lane_mask firsts = ballot(first == lanemask_eq()) & members_of(parent);
    return coalesced_group(members, count_lanes(firsts & (first - 1)), count_lanes(firsts));
}
template <class Group> HIPIFY_WARP_FN coalesced_group labeled_partition(const Group& parent, bool label) {
    return groups::binary_partition(parent, label);
}

template <class Group, class Function, class... Arguments>
HIPIFY_WARP_FN void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
    if (group.thread_rank() == 0) static_cast<Function&&>(function)(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
HIPIFY_WARP_FN auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) ->
    typename plain<decltype(function(static_cast<Arguments&&>(arguments)...))>::type {
    typename plain<decltype(function(static_cast<Arguments&&>(arguments)...))>::type result{};
    if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
    return group.shfl(result, 0);
}

}  // namespace groups
}  // namespace HIPIFY_WARP_MODE
}  // namespace hipify

// Through a using-directive, what a project adds to this namespace for ROCm hides ours instead of colliding with it.
namespace hipify_cooperative_groups {
using namespace hipify::groups;
}
}  // extern "C++"
#endif
#endif
