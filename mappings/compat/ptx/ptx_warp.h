// PTX's special registers, barriers and exchanges between lanes.
#ifndef HIPIFY_PTX_WARP_H
#define HIPIFY_PTX_WARP_H
#include "block_votes.h"
#include "clock.h"
#include "ptx_integer.h"
#include "warp_core.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace ptx {
inline namespace HIPIFY_WARP_MODE {

template <dot Name> HIPIFY_PTX_FN reg hipify_ptx_special() {
    switch (Name) {
    case dot_tid_x: return threadIdx.x;
    case dot_tid_y: return threadIdx.y;
    case dot_tid_z: return threadIdx.z;
    case dot_ntid_x: return blockDim.x;
    case dot_ntid_y: return blockDim.y;
    case dot_ntid_z: return blockDim.z;
    case dot_ctaid_x: return blockIdx.x;
    case dot_ctaid_y: return blockIdx.y;
    case dot_ctaid_z: return blockIdx.z;
    case dot_nctaid_x: return gridDim.x;
    case dot_nctaid_y: return gridDim.y;
    case dot_nctaid_z: return gridDim.z;
    case dot_laneid: return lane_id();
    case dot_warpid: return thread_in_block() / warp_size;
    default: return warp_size;
    }
}
HIPIFY_PTX_FN reg hipify_ptx_clock() { return hipify_cycles(); }
HIPIFY_PTX_FN reg hipify_ptx_globaltimer() { return wall_clock64() * 10; }
HIPIFY_PTX_FN reg hipify_ptx_smid() { return __smid(); }

__attribute__((device, error("a 32-bit PTX register cannot hold a mask of 64 lanes; translate with --warp 32"))) void
mask_does_not_fit();

HIPIFY_PTX_FN reg mask_register(lane_mask lanes) {
    if (warp_size > 32) mask_does_not_fit();
    return lanes;
}
HIPIFY_PTX_FN lane_mask members(reg mask) { return to_lane_mask(unsigned(mask)); }

template <dot Name> HIPIFY_PTX_FN reg hipify_ptx_lanemask() {
    return mask_register(Name == dot_lanemask_eq   ? lanemask_eq()
                         : Name == dot_lanemask_lt ? lanemask_lt()
                         : Name == dot_lanemask_le ? lanemask_le()
                         : Name == dot_lanemask_gt ? lanemask_gt()
                                                   : lanemask_ge());
}
HIPIFY_PTX_FN reg hipify_ptx_activemask() { return mask_register(active_lanes()); }

template <dot Mode> HIPIFY_PTX_FN void hipify_ptx_shfl(reg& d, reg& in_range, reg a, reg b, reg c) {
    int self = lane_id(), by = b & (warp_size - 1), clamp = c & 31, segment = c >> 8 & 31;
    // In a native warp of 64 lanes, what meant all 32 lanes means all 64.
    if (warp_size > 32 && (segment || clamp != 31) && (segment || Mode != dot_up)) segment |= 32;
    else if (warp_size > 32 && clamp == 31) clamp = 63;
    int bound = (self & segment) | (clamp & ~segment);
    int source = Mode == dot_up ? self - by : Mode == dot_down ? self + by : Mode == dot_bfly ? self ^ by
                                                                           : (self & segment) | (by & ~segment);
    in_range = Mode == dot_up ? source >= bound : source <= bound;
    d = hipify::shuffle(unsigned(a), in_range ? source : self);
}

template <dot Mode> HIPIFY_PTX_FN reg hipify_ptx_vote(reg a, reg mask = ~0ull) {
    lane_mask yes = ballot(a & 1) & members(mask), no = active_lanes() & members(mask) & ~yes;
    if (Mode == dot_ballot) return mask_register(yes);
    return Mode == dot_all ? !no : Mode == dot_any ? yes != 0 : !yes || !no;
}

template <dot T> HIPIFY_PTX_FN reg hipify_ptx_match_any(reg a, reg mask) {
    return mask_register(hipify::match_any(members(mask), as<T>(a)));
}
template <dot T> HIPIFY_PTX_FN void hipify_ptx_match_all(reg& d, reg& same, reg a, reg mask) {
    bool all = hipify::match_all(members(mask), as<T>(a));
    d = all ? mask : 0;
    same = all;
}

template <dot Op, dot T> struct reduction {
    HIPIFY_PTX_FN unsigned operator()(unsigned a, unsigned b) const {
        if (T == dot_b32) return hipify_ptx_logic<Op>(a, b);
        return hipify_ptx_integer<Op, dot_none, dot_none, T>(a, b);
    }
};
template <dot Op, dot T> HIPIFY_PTX_FN reg hipify_ptx_redux(reg a, reg mask) {
    return hipify::reduce_lanes(members(mask), unsigned(a), reduction<Op, T>());
}

HIPIFY_PTX_FN void hipify_ptx_elect(reg& leader, reg& is_leader, reg mask) {
    unsigned first = first_lane(members(mask) & active_lanes());
    leader = first;
    is_leader = first == lane_id();
}

HIPIFY_PTX_FN void hipify_ptx_bar_warp() { sync_warp(); }
HIPIFY_PTX_FN void hipify_ptx_bar() { __syncthreads(); }
template <dot Op> HIPIFY_PTX_FN reg hipify_ptx_bar_red(reg a) {
    if (Op == dot_popc) return hipify_syncthreads_count(a & 1);
    return (Op == dot_and ? hipify_syncthreads_and(a & 1) : hipify_syncthreads_or(a & 1)) != 0;
}

}  // namespace HIPIFY_WARP_MODE
}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
