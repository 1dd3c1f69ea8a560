// Lets one definition serve half and bfloat16. Their types stay incomplete until a function is used, so a file pays
// for neither of HIP's headers, and can still set __HIP_NO_HALF_OPERATORS__ before it includes one.
#ifndef HIPIFY_HALF_CORE_H
#define HIPIFY_HALF_CORE_H
#include "narrow_float.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {

struct __half;
struct __half2;
struct __hip_bfloat16;
struct __hip_bfloat162;

// Heads for a function of one format, in whose signature HIPIFY_ONE is the number and HIPIFY_TWO is the pair.
#define HIPIFY_FOR_HALF() template <__half* = nullptr, class One = __half, class Two = __half2>
#define HIPIFY_FOR_BFLOAT() template <__hip_bfloat16* = nullptr, class One = __hip_bfloat16, class Two = __hip_bfloat162>
#define HIPIFY_FOR_BOTH(...) HIPIFY_FOR_HALF() __VA_ARGS__ HIPIFY_FOR_BFLOAT() __VA_ARGS__
#define HIPIFY_ONE typename hipify::builtin::exactly<One>::type
#define HIPIFY_TWO typename hipify::builtin::exactly<Two>::type

namespace hipify {
namespace builtin {

template <class One> struct is_bfloat { static constexpr bool value = false; };
template <> struct is_bfloat<__hip_bfloat16> { static constexpr bool value = true; };

template <class One> HIPIFY_ANYWHERE_FN float widen(const One& x) {
    unsigned short bits = bits_as<unsigned short>(x);
    return is_bfloat<One>::value ? bfloat_bits_to_float(bits) : half_bits_to_float(bits);
}

// Rounds any number once.
template <class One, class Number> HIPIFY_ANYWHERE_FN One narrow(Number x, rounding mode = rn) {
    if (is_bfloat<One>::value) return bits_as<One>(float_to_bfloat_bits(odd_float(x), mode));
    // An integer that a float cannot hold is far outside a half's range.
    bool is_integer = Number(0.5) == Number(0);
    return bits_as<One>(float_to_half_bits(is_integer ? float(x) : odd_float(x), mode));
}

}  // namespace builtin
}  // namespace hipify
}  // extern "C++"
#endif
#endif
