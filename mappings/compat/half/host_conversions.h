// Clang's host code calls these to convert halves and bfloat16, and counts on its own runtime library for them. GCC's,
// which most links use, has those for halves from release 12 on and those for bfloat16 from 13 on.
#ifndef HIPIFY_HOST_CONVERSIONS_H
#define HIPIFY_HOST_CONVERSIONS_H
#include "narrow_float.h"
#if defined(HIPIFY_SEES_HIP) && defined(__HIP__) && !defined(__HIP_DEVICE_COMPILE__) && defined(__x86_64__) && \
    defined(__ELF__) && __clang_major__ >= 17

#define HIPIFY_CONVERSION __attribute__((used, visibility("hidden"))) inline
// A NaN keeps its sign and the top of its payload, as it does in those libraries.
#define HIPIFY_NARROWING(name, To, From, encode, quiet, fraction_bits)                                 \
    HIPIFY_CONVERSION To name(From wide) {                                                             \
        using namespace hipify::builtin;                                                               \
        unsigned bits = bits_as<unsigned>(float(wide));                                                \
        unsigned nan = (bits >> 16 & 0x8000) | (quiet) | (bits & 0x7fffff) >> (23 - (fraction_bits));  \
        return bits_as<To>((unsigned short)(is_nan(float(wide)) ? nan : encode(odd_float(wide), rn))); \
    }

extern "C" {
HIPIFY_NARROWING(__truncsfbf2, __bf16, float, float_to_bfloat_bits, 0x7fc0, 7)
HIPIFY_NARROWING(__truncdfbf2, __bf16, double, float_to_bfloat_bits, 0x7fc0, 7)
HIPIFY_NARROWING(__truncsfhf2, _Float16, float, float_to_half_bits, 0x7e00, 10)
HIPIFY_NARROWING(__truncdfhf2, _Float16, double, float_to_half_bits, 0x7e00, 10)
HIPIFY_CONVERSION float __extendhfsf2(_Float16 narrow) {
    return hipify::builtin::half_bits_to_float(hipify::builtin::bits_as<unsigned short>(narrow));
}
}

#undef HIPIFY_NARROWING
#undef HIPIFY_CONVERSION
#endif
#endif
