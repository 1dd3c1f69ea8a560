// cuda::std's bit functions, which unlike the standard library's do not wait for C++20.
#ifndef HIPIFY_STD_BIT_H
#define HIPIFY_STD_BIT_H
#include "std_core.h"
#if defined(HIPIFY_HAS_STD) && (defined(__GNUC__) || defined(__clang__))
extern "C++" {
namespace hipify_cuda {
namespace std {

template <class U> constexpr int word_width = enable_if_t<is_unsigned_v<U> && sizeof(U) <= 8, int>(8 * sizeof(U));

template <class To, class From> HIPIFY_STD_FN constexpr To bit_cast(const From& from) { return __builtin_bit_cast(To, from); }

template <class U> HIPIFY_STD_FN constexpr int popcount(U x) { return word_width<U> > 32 ? __builtin_popcountll(x) : __builtin_popcount(unsigned(x)); }
template <class U> HIPIFY_STD_FN constexpr int countl_zero(U x) { return x ? __builtin_clzll(x) - 64 + word_width<U> : word_width<U>; }
template <class U> HIPIFY_STD_FN constexpr int countr_zero(U x) { return x ? __builtin_ctzll(x) : word_width<U>; }
template <class U> HIPIFY_STD_FN constexpr int countl_one(U x) { return std::countl_zero(U(~x)); }
template <class U> HIPIFY_STD_FN constexpr int countr_one(U x) { return std::countr_zero(U(~x)); }
template <class U> HIPIFY_STD_FN constexpr bool has_single_bit(U x) { return std::popcount(x) == 1; }
template <class U> HIPIFY_STD_FN constexpr int bit_width(U x) { return word_width<U> - std::countl_zero(x); }
template <class U> HIPIFY_STD_FN constexpr U bit_floor(U x) { return x ? U(U(1) << (std::bit_width(x) - 1)) : 0; }
template <class U> HIPIFY_STD_FN constexpr U bit_ceil(U x) { return x > 1 ? U(U(1) << std::bit_width(U(x - 1))) : 1; }
template <class U> HIPIFY_STD_FN constexpr U rotl(U x, int count) {
    return U(x << (unsigned(count) % word_width<U>) | x >> ((0 - unsigned(count)) % word_width<U>));
}
template <class U> HIPIFY_STD_FN constexpr U rotr(U x, int count) { return std::rotl(x, -(count % word_width<U>)); }

}  // namespace std
}  // namespace hipify_cuda
}  // extern "C++"
#endif
#endif
