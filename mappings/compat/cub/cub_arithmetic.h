// CUB's small macros and functions of arithmetic, which ROCm 10 took out of hipCUB.
#ifndef HIPIFY_CUB_ARITHMETIC_H
#define HIPIFY_CUB_ARITHMETIC_H

#define HIPIFY_CUB_MIN(one, other) ((other) < (one) ? (other) : (one))
#define HIPIFY_CUB_MAX(one, other) ((other) > (one) ? (other) : (one))
#define HIPIFY_CUB_QUOTIENT_FLOOR(number, step) ((number) / (step))
#define HIPIFY_CUB_QUOTIENT_CEILING(number, step) (((number) + (step) - 1) / (step))
// CUB leaves the last `step` without brackets too, so a sum there means the same.
#define HIPIFY_CUB_ROUND_UP_NEAREST(number, step) (HIPIFY_CUB_QUOTIENT_CEILING(number, step) * step)
#define HIPIFY_CUB_ROUND_DOWN_NEAREST(number, step) (HIPIFY_CUB_QUOTIENT_FLOOR(number, step) * step)

#ifdef __cplusplus
extern "C++" {
// Being constexpr, they serve the host and the GPU. The brackets keep Windows's macros away.
namespace hipify_cub {
template <class A, class B>
constexpr auto(min)(A&& a, B&& b) -> decltype(a < b ? static_cast<A&&>(a) : static_cast<B&&>(b)) {
    return a < b ? static_cast<A&&>(a) : static_cast<B&&>(b);
}
template <class A, class B>
constexpr auto(max)(A&& a, B&& b) -> decltype(a < b ? static_cast<B&&>(b) : static_cast<A&&>(a)) {
    return a < b ? static_cast<B&&>(b) : static_cast<A&&>(a);
}
}  // namespace hipify_cub
}  // extern "C++"
#endif
#endif
