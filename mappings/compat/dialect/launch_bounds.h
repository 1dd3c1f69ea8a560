// CUDA's __launch_bounds__(threads, blocks) asks for that many blocks on a multiprocessor. HIP's second argument is the
// wavefronts on each of a compute unit's four SIMDs. Both only steer how many registers a thread gets.
#ifndef HIPIFY_LAUNCH_BOUNDS_H
#define HIPIFY_LAUNCH_BOUNDS_H

#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {
namespace hipify {
#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
constexpr long long lanes_in_compute_unit = 4 * 32;
#else
constexpr long long lanes_in_compute_unit = 4 * 64;
#endif

// Functions, and not macro parameters, take the arguments apart: they may hold the commas of a template.
constexpr unsigned bound_threads(long long threads, long long = 1, long long = 0) { return threads; }
constexpr unsigned clamp_waves(long long waves) { return waves < 1 ? 1 : waves > 8 ? 8 : waves; }
constexpr unsigned bound_waves(long long threads, long long blocks = 1, long long = 0) {
    return clamp_waves((threads * blocks + lanes_in_compute_unit - 1) / lanes_in_compute_unit);
}
}  // namespace hipify
}
#define HIPIFY_LAUNCH_BOUNDS(...)                                                        \
    __attribute__((amdgpu_flat_work_group_size(1, ::hipify::bound_threads(__VA_ARGS__)), \
                   amdgpu_waves_per_eu(::hipify::bound_waves(__VA_ARGS__))))
#else
#define HIPIFY_LAUNCH_BOUNDS(...)
#endif

#endif
