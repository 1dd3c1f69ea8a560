// The cooperative groups whose size is a constant: `thread_block_tile`.
#ifndef HIPIFY_GROUPS_TILE_H
#define HIPIFY_GROUPS_TILE_H
#include "groups_base.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
inline namespace HIPIFY_WARP_MODE {

// How the threads of a tile talk to each other. Within one wavefront they shuffle and vote.
template <unsigned Size, bool = (Size > wave_size)> struct tile_exchange {
    // Only a tile of a whole 64-lane wavefront can be wider than a warp here.
    template <bool, class = void> struct mask_of { typedef lane_mask type; };
    template <class Unused> struct mask_of<true, Unused> { typedef unsigned long long type; };
    typedef typename mask_of<(Size > 32)>::type mask;

    HIPIFY_WARP_FN static unsigned* arrivals() { return nullptr; }
    template <class Parent> HIPIFY_WARP_FN static void prepare(const Parent&) {}
    HIPIFY_WARP_FN static void sync() { sync_warp(); }
    template <class T> HIPIFY_WARP_FN static T shfl(T value, int rank) { return hipify::shuffle(value, rank, Size); }
    HIPIFY_WARP_FN static mask ballot(bool vote) {
        return mask(__builtin_amdgcn_ballot_w64(vote) >> (wave_lane_id() & -Size) & ~0ull >> (64 - Size));
    }
    HIPIFY_WARP_FN static bool any(bool vote) { return ballot(vote) != 0; }
};

// Across wavefronts they use a little shared memory, which only the kernels that have such tiles pay for.
template <unsigned Size> struct tile_exchange<Size, true> {
    typedef unsigned long long mask;
    static constexpr unsigned waves = Size / wave_size;

    HIPIFY_WARP_FN static unsigned* arrivals() {
        __shared__ unsigned counts[1024 / Size];
        return counts + rank_in_block() / Size;
    }
    template <class Parent> HIPIFY_WARP_FN static void prepare(const Parent& parent) {
        parent.sync();  // An earlier tile of this size may still be waiting on the count.
        if (rank_in_block() % Size == 0) *arrivals() = 0;
        parent.sync();
    }
    HIPIFY_WARP_FN static void sync() { sync_wavefronts(arrivals(), Size); }

    // Combines in order the values that the given lane holds in the wavefronts from `first` up to `end`.
    template <class T, class Op>
    HIPIFY_WARP_FN static T combine(T value, unsigned lane, unsigned first, unsigned end, Op&& op) {
        __shared__ char all_slots[1024 / wave_size][sizeof(T)] __attribute__((aligned(alignof(T))));
        auto slots = all_slots + rank_in_block() / Size * waves;
        if (wave_lane_id() == lane) __builtin_memcpy(slots[rank_in_block() % Size / wave_size], &value, sizeof(T));
        sync();
        T total = value;
        for (unsigned wave = first; wave < end; wave++) {
            __builtin_memcpy(static_cast<void*>(&value), slots[wave], sizeof(T));
            total = wave == first ? value : T(op(total, value));
        }
        sync();
        return total;
    }
    template <class T> HIPIFY_WARP_FN static T shfl(T value, unsigned rank) {
        unsigned wave = rank % Size / wave_size;
        return combine(value, rank % wave_size, wave, wave + 1, [](T only, T) { return only; });
    }
    HIPIFY_WARP_FN static bool any(bool vote) {
        return combine(int(tile_exchange<wave_size>::any(vote)), 0, 0, waves, [](int a, int b) { return a | b; });
    }
};

namespace groups {

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public thread_group {
    static_assert(Size && Size <= 1024 && !(Size & (Size - 1)), "a tile's size must be a power of two up to 1024");
    typedef tile_exchange<Size> exchange;

public:
    HIPIFY_WARP_FN thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : thread_group({group_state::tile, Size, meta_rank, meta_size, 0, Size, exchange::arrivals()}) {}
    __host__ __device__ static constexpr unsigned num_threads() { return Size; }
    __host__ __device__ static constexpr unsigned size() { return Size; }
    HIPIFY_WARP_FN static unsigned thread_rank() { return rank_in_block() % Size; }
    HIPIFY_WARP_FN unsigned meta_group_rank() const { return state.meta_rank; }
    HIPIFY_WARP_FN unsigned meta_group_size() const { return state.meta_size; }
    HIPIFY_WARP_FN static void sync() { exchange::sync(); }

    HIPIFY_WARP_FN int any(int vote) const { return exchange::any(vote); }
    HIPIFY_WARP_FN int all(int vote) const { return !exchange::any(!vote); }
    template <class T> HIPIFY_WARP_FN static T shfl(HIPIFY_MAYBE_UNSET T value, int rank) {
        return exchange::shfl(value, rank);
    }

    // As in CUDA, the rest is not for tiles that span wavefronts.
    template <class T> HIPIFY_WARP_FN static T shfl_up(HIPIFY_MAYBE_UNSET T value, unsigned delta) {
        return hipify::shuffle_up(value, delta, width<wave_size>());
    }
    template <class T> HIPIFY_WARP_FN static T shfl_down(HIPIFY_MAYBE_UNSET T value, unsigned delta) {
        return hipify::shuffle_down(value, delta, width<wave_size>());
    }
    template <class T> HIPIFY_WARP_FN static T shfl_xor(HIPIFY_MAYBE_UNSET T value, unsigned bits) {
        return hipify::shuffle_xor(value, bits, width<wave_size>());
    }
    HIPIFY_WARP_FN typename exchange::mask ballot(int vote) const {
        return tile_exchange<width<wave_size>()>::ballot(vote);
    }
    template <class T> HIPIFY_WARP_FN lane_mask match_any(T value) const {
        return hipify::match_any(members(), value) >> (lane_id() & -Size);
    }
    template <class T> HIPIFY_WARP_FN lane_mask match_all(T value, int& same) const {
        same = hipify::match_all(members(), value);
        return same ? members() >> (lane_id() & -Size) : 0;
    }
    HIPIFY_WARP_FN static lane_mask members() {
        return all_lanes >> (warp_size - width<warp_size>()) << (lane_id() & -Size);
    }

private:
    template <unsigned Limit> __host__ __device__ static constexpr unsigned width() {
        static_assert(Size <= Limit, "this is only for tiles that fit in a warp");
        return Size;
    }
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size, void> {
public:
    HIPIFY_WARP_FN thread_block_tile() : thread_block_tile<Size, void>(meta_group_rank(), meta_group_size()) {}
    HIPIFY_WARP_FN static unsigned meta_group_rank() { return Parent::thread_rank() / Size; }
    HIPIFY_WARP_FN static unsigned meta_group_size() { return (Parent::size() + Size - 1) / Size; }
};

}  // namespace groups
}  // namespace HIPIFY_WARP_MODE
}  // namespace hipify
}  // extern "C++"
#endif
#endif
