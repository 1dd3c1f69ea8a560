// The parts of CUB that depend on the size of a warp. hipCUB's take the GPU's own size; these take 32 lanes unless the
// unit defines HIPIFY_WARP_NATIVE, and hand the work to hipCUB where it accepts a size.
#ifndef HIPIFY_CUB_WARP_H
#define HIPIFY_CUB_WARP_H
#include "cub_core.h"
#include "warp_core.h"
#ifdef HIPIFY_CUB
extern "C++" {

namespace hipify {
inline namespace HIPIFY_WARP_MODE {

// hipCUB would start the logical warp of the upper 32 lanes at the wrong lane.
template <int Width> struct cub_width {
#ifdef __HIP_DEVICE_COMPILE__
    static_assert(warp_size == wave_size || !(Width & (Width - 1)),
                  "on a GPU with 64 lanes, the size of a CUB logical warp must be a power of two");
#endif
    static constexpr int value = Width;
};

// Transposing by warps needs whole wavefronts in hipCUB. Transposing by blocks gives the same result.
template <class Algorithm>
constexpr Algorithm cub_algorithm(Algorithm wanted, int threads, Algorithm by_warps, Algorithm sliced, Algorithm by_blocks) {
    return threads % 64 && (wanted == by_warps || wanted == sliced) ? by_blocks : wanted;
}

// Where in a block's tile a thread's item lies when each warp's share is striped over its lanes.
HIPIFY_WARP_FN int warp_striped_index(int thread, int item, int items, int lanes = warp_size) {
    return (thread / lanes * items + item) * lanes + thread % lanes;
}

}  // namespace HIPIFY_WARP_MODE
}  // namespace hipify

namespace hipify_cub {
inline namespace HIPIFY_WARP_MODE {

// The unnamed parameters are the PTX architecture, which CUB ignores too.
template <class T, int Width = hipify::warp_size, int = 0>
using WarpReduce = hipcub::WarpReduce<T, hipify::cub_width<Width>::value>;
template <class T, int Width = hipify::warp_size, int = 0>
using WarpScan = hipcub::WarpScan<T, hipify::cub_width<Width>::value>;
template <class T, int Items, int Width = hipify::warp_size, int = 0, int = 0>
using WarpExchange = hipcub::WarpExchange<T, Items, Width>;
template <class Key, int Items, int Width = hipify::warp_size, class Value = hipcub::NullType, int = 0>
using WarpMergeSort = hipcub::WarpMergeSort<Key, Items, Width, Value>;
template <class T, int Items, hipcub::WarpLoadAlgorithm How = hipcub::WARP_LOAD_DIRECT, int Width = hipify::warp_size,
          int = 0>
using WarpLoad = hipcub::WarpLoad<T, Items, How, Width>;
template <class T, int Items, hipcub::WarpStoreAlgorithm How = hipcub::WARP_STORE_DIRECT, int Width = hipify::warp_size,
          int = 0>
using WarpStore = hipcub::WarpStore<T, Items, How, Width>;

#define HIPIFY_BLOCK_TRANSFER(Class, PREFIX)                                                                       \
    template <class T, int X, int Items, hipcub::Class##Algorithm How = hipcub::PREFIX##_DIRECT, int Y = 1,        \
              int Z = 1, int = 0>                                                                                  \
    using Class = hipcub::Class<T, X, Items,                                                                       \
                                hipify::cub_algorithm(How, X * Y * Z, hipcub::PREFIX##_WARP_TRANSPOSE,             \
                                                      hipcub::PREFIX##_WARP_TRANSPOSE_TIMESLICED,                  \
                                                      hipcub::PREFIX##_TRANSPOSE),                                 \
                                Y, Z>;
HIPIFY_BLOCK_TRANSFER(BlockLoad, BLOCK_LOAD)
HIPIFY_BLOCK_TRANSFER(BlockStore, BLOCK_STORE)
#undef HIPIFY_BLOCK_TRANSFER

template <class T, int X, int Items, bool Sliced = false, int Y = 1, int Z = 1, int = 0>
class BlockExchange : public hipcub::BlockExchange<T, X, Items, Sliced, Y, Z> {
    typedef hipcub::BlockExchange<T, X, Items, Sliced, Y, Z> base;
    static constexpr int lanes = X * Y * Z < hipify::warp_size ? X * Y * Z : hipify::warp_size;

public:
    HIPIFY_WARP_FN BlockExchange() {}
    HIPIFY_WARP_FN BlockExchange(typename base::TempStorage& storage) : base(storage) {}

    template <class Out> HIPIFY_WARP_FN void WarpStripedToBlocked(const T (&in)[Items], Out (&out)[Items]) {
        int ranks[Items];
        for (int i = 0; i < Items; i++) ranks[i] = hipify::warp_striped_index(hipify::rank_in_block(), i, Items, lanes);
        this->ScatterToBlocked(const_cast<T(&)[Items]>(in), out, ranks);
    }
    template <class Out> HIPIFY_WARP_FN void BlockedToWarpStriped(const T (&in)[Items], Out (&out)[Items]) {
        int ranks[Items], thread = hipify::rank_in_block();
        for (int i = 0; i < Items; i++) {
            int in_warp = thread % lanes * Items + i;
            ranks[i] = (thread / lanes * lanes + in_warp % lanes) * Items + in_warp / lanes;
        }
        this->ScatterToBlocked(const_cast<T(&)[Items]>(in), out, ranks);
    }
    HIPIFY_WARP_FN void WarpStripedToBlocked(T (&items)[Items]) { WarpStripedToBlocked(items, items); }
    HIPIFY_WARP_FN void BlockedToWarpStriped(T (&items)[Items]) { BlockedToWarpStriped(items, items); }
};

template <class T, int Items, class Iterator>
HIPIFY_WARP_FN void LoadDirectWarpStriped(int thread, Iterator from, T (&items)[Items], int valid = __INT_MAX__) {
#pragma unroll
    for (int i = 0; i < Items; i++) {
        int index = hipify::warp_striped_index(thread, i, Items);
        if (index < valid) items[i] = from[index];
    }
}
template <class T, class Default, int Items, class Iterator>
HIPIFY_WARP_FN void LoadDirectWarpStriped(int thread, Iterator from, T (&items)[Items], int valid, Default otherwise) {
    for (T& item : items) item = otherwise;
    hipify_cub::LoadDirectWarpStriped(thread, from, items, valid);
}
template <class T, int Items, class Iterator>
HIPIFY_WARP_FN void StoreDirectWarpStriped(int thread, Iterator to, T (&items)[Items], int valid = __INT_MAX__) {
#pragma unroll
    for (int i = 0; i < Items; i++) {
        int index = hipify::warp_striped_index(thread, i, Items);
        if (index < valid) to[index] = items[i];
    }
}

HIPIFY_WARP_FN unsigned LaneId() { return hipify::lane_id(); }
HIPIFY_WARP_FN unsigned WarpId() { return hipify::rank_in_block() / hipify::warp_size; }
HIPIFY_WARP_FN hipify::lane_mask LaneMaskLt() { return hipify::lanemask_lt(); }
HIPIFY_WARP_FN hipify::lane_mask LaneMaskLe() { return hipify::lanemask_le(); }
HIPIFY_WARP_FN hipify::lane_mask LaneMaskGt() { return hipify::lanemask_gt(); }
HIPIFY_WARP_FN hipify::lane_mask LaneMaskGe() { return hipify::lanemask_ge(); }
template <int Width, int = 0> __host__ __device__ hipify::lane_mask WarpMask(unsigned logical_warp) {
    bool tiles = Width < hipify::warp_size && !(Width & (Width - 1));
    return hipify::lane_mask(~0ull >> (64 - Width) << (tiles ? logical_warp * Width : 0));
}

// Unlike hipCUB's, these heed the first and the last thread.
template <int Width, class T, class Mask> HIPIFY_WARP_FN T ShuffleUp(T value, int delta, int first, Mask) {
    return hipify::shuffle_up(value, int(hipify::wave_lane_id() % Width) - delta >= first ? delta : 0, Width);
}
template <int Width, class T, class Mask> HIPIFY_WARP_FN T ShuffleDown(T value, int delta, int last, Mask) {
    return hipify::shuffle_down(value, int(hipify::wave_lane_id() % Width) + delta <= last ? delta : 0, Width);
}
template <int Width, class T, class Mask> HIPIFY_WARP_FN T ShuffleIndex(T value, int source, Mask) {
    return hipify::shuffle(value, source, Width);
}
template <class Mask> HIPIFY_WARP_FN unsigned SHFL_IDX_SYNC(unsigned value, int source, Mask) {
    return hipify::shuffle(value, source);
}

template <class Mask> HIPIFY_WARP_FN void WARP_SYNC(Mask) { hipify::sync_warp(); }
template <class Mask> HIPIFY_WARP_FN hipify::lane_mask WARP_BALLOT(int vote, Mask mask) {
    return hipify::ballot(vote) & hipify::to_lane_mask(mask);
}
template <class Mask> HIPIFY_WARP_FN int WARP_ANY(int vote, Mask mask) { return WARP_BALLOT(vote, mask) != 0; }
template <class Mask> HIPIFY_WARP_FN int WARP_ALL(int vote, Mask mask) { return WARP_BALLOT(!vote, mask) == 0; }

// The lanes whose labels agree with this lane's in their lowest bits.
template <int Bits, int Lanes = hipify::warp_size> HIPIFY_WARP_FN hipify::lane_mask MatchAny(unsigned label) {
    hipify::lane_mask same = WarpMask<Lanes>(0);
#pragma unroll
    for (int bit = 0; bit < Bits; bit++) {
        hipify::lane_mask set = hipify::ballot(label >> bit & 1);
        same &= label >> bit & 1 ? set : ~set;
    }
    return same;
}

}  // namespace HIPIFY_WARP_MODE
}  // namespace hipify_cub
}  // extern "C++"
#endif
#endif
