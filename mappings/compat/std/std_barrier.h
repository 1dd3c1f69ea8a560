// cuda::barrier, and cuda::memcpy_async, whose copy is done by the time it returns. The lanes of a wavefront share one
// instruction stream, so one that waits for a lane in another branch may wait for ever.
#ifndef HIPIFY_STD_BARRIER_H
#define HIPIFY_STD_BARRIER_H
#include "std_atomic.h"
#if defined(HIPIFY_HAS_STD) && defined(__HIP__)
extern "C++" {
namespace hipify_cuda {

template <thread_scope scope> class barrier {
    // From the top: the phase's parity, the arrivals that a phase expects, and those that this one still lacks.
    static constexpr unsigned long long phase_bit = 1ull << 63, one_expected = 1ull << 32;
    atomic<unsigned long long, scope> state;

  public:
    using arrival_token = unsigned long long;

    barrier() = default;
    HIPIFY_STD_FN constexpr explicit barrier(std::ptrdiff_t expected) : state(expected * (one_expected + 1)) {}
    friend HIPIFY_STD_FN void init(barrier* self, std::ptrdiff_t expected) {
        self->state.store(expected * (one_expected + 1), memory_order_relaxed);
    }
    static HIPIFY_STD_FN constexpr std::ptrdiff_t(max)() { return 0x7fffffff; }

    HIPIFY_STD_FN arrival_token arrive(std::ptrdiff_t count = 1) {
        unsigned long long old = state.fetch_sub(count, memory_order_acq_rel);
        if (unsigned(old) == count) state.fetch_add(phase_bit + (old & ~phase_bit) / one_expected, memory_order_acq_rel);
#ifdef __HIP_DEVICE_COMPILE__
        // The lanes meet again here, so that none starts to wait before the last has opened the next phase.
        __builtin_amdgcn_wave_barrier();
#endif
        return old & phase_bit;
    }
    HIPIFY_STD_FN void wait(arrival_token token) const {
        while ((state.load(memory_order_acquire) & phase_bit) == token) hipify_cuda::pause();
    }
    HIPIFY_STD_FN void wait_parity(bool parity) const { wait(parity ? phase_bit : 0); }
    HIPIFY_STD_FN void arrive_and_wait() { wait(arrive()); }
    HIPIFY_STD_FN void arrive_and_drop() {
        state.fetch_sub(one_expected, memory_order_relaxed);
        arrive();
    }
};

template <std::size_t alignment> struct aligned_size_t {
    static constexpr std::size_t align = alignment;
    std::size_t value;
    HIPIFY_STD_FN constexpr explicit aligned_size_t(std::size_t size) : value(size) {}
    HIPIFY_STD_FN constexpr operator std::size_t() const { return value; }
};

enum class async_contract_fulfillment { none, async };

template <class Size> constexpr std::size_t alignment_of_size = 1;
template <std::size_t alignment> constexpr std::size_t alignment_of_size<aligned_size_t<alignment>> = alignment;

// One of `threads` threads copies its share, in the widest pieces that the types vouch for.
template <class T, class Size>
HIPIFY_STD_FN async_contract_fulfillment copy_share(T* to, const void* from, Size size, std::size_t rank, std::size_t threads) {
    constexpr std::size_t of_type = alignof(std::conditional_t<std::is_void_v<T>, char, T>);
    constexpr std::size_t known = of_type > alignment_of_size<Size> ? of_type : alignment_of_size<Size>;
    constexpr std::size_t piece = known < 16 ? known : 16;
    char* target = static_cast<char*>(__builtin_assume_aligned(to, piece));
    const char* source = static_cast<const char*>(__builtin_assume_aligned(from, piece));
    const std::size_t bytes = size, whole = bytes / piece * piece;
    for (std::size_t at = rank * piece; at < whole; at += threads * piece) __builtin_memcpy(target + at, source + at, piece);
    for (std::size_t at = whole + rank; at < bytes; at += threads) target[at] = source[at];
    return async_contract_fulfillment::none;
}

// The last argument is a barrier or a pipeline.
template <class T, class U, class Size, class Sync>
HIPIFY_STD_FN async_contract_fulfillment memcpy_async(T* to, const U* from, Size size, Sync&) {
    return hipify_cuda::copy_share(static_cast<std::conditional_t<std::is_same_v<T, U>, T, void>*>(to), from, size, 0, 1);
}
template <class Group, class T, class U, class Size, class Sync>
HIPIFY_STD_FN async_contract_fulfillment memcpy_async(const Group& group, T* to, const U* from, Size size, Sync&) {
    using Element = std::conditional_t<std::is_same_v<T, U>, T, void>;
    return hipify_cuda::copy_share(static_cast<Element*>(to), from, size, group.thread_rank(), group.size());
}

}  // namespace hipify_cuda
}  // extern "C++"
#endif
#endif
