// PTX's shifts, bit fields and permutations.
#ifndef HIPIFY_PTX_BITS_H
#define HIPIFY_PTX_BITS_H
#include "ptx.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace ptx {

template <dot Op, dot T> HIPIFY_PTX_FN reg hipify_ptx_shift(reg a, reg b) {
    unsigned count = b;
    if (Op == dot_shr && is_signed(T)) return as<T>(a) >> (count < width(T) ? count : width(T) - 1);
    if (count >= width(T)) return 0;
    return Op == dot_shr ? as<T>(a) >> count : as<T>(a) << count;
}

template <dot Mode> HIPIFY_PTX_FN unsigned count_up_to_32(unsigned count) {
    return Mode == dot_wrap ? count & 31 : count < 32 ? count : 32;
}

template <dot Way, dot Mode> HIPIFY_PTX_FN reg hipify_ptx_shf(reg a, reg b, reg c) {
    reg both = b << 32 | unsigned(a);
    return Way == dot_l ? both << count_up_to_32<Mode>(c) >> 32 : both >> count_up_to_32<Mode>(c);
}

// The table is a constant, so these choices fold to a few operations.
HIPIFY_PTX_FN unsigned choose(unsigned by, unsigned one, unsigned zero) { return (by & one) | (~by & zero); }
HIPIFY_PTX_FN unsigned lop2(unsigned a, unsigned b, unsigned table) {
    return choose(a, choose(b, -(table >> 6 & 1), -(table >> 4 & 1)), choose(b, -(table >> 2 & 1), -(table & 1)));
}
HIPIFY_PTX_FN reg hipify_ptx_lop3(reg a, reg b, reg c, reg table) {
    return choose(c, lop2(a, b, table >> 1), lop2(a, b, table));
}

template <dot Mode> HIPIFY_PTX_FN reg hipify_ptx_prmt(reg a, reg b, reg c) {
    // Each named mode has four selectors of the default mode.
    constexpr reg named = Mode == dot_f4e   ? 0x6543543243213210
                          : Mode == dot_b4e ? 0x0123701267015670
                          : Mode == dot_rc8 ? 0x3333222211110000
                          : Mode == dot_ecl ? 0x3333322232113210
                          : Mode == dot_ecr ? 0x3210221011100000
                                            : 0x3232101032321010;
    unsigned nibbles = (Mode ? named >> 16 * (c & 3) : c) & 0xffff;
    nibbles = (nibbles | nibbles << 8) & 0x00ff00ff;
    nibbles = (nibbles | nibbles << 4) & 0x0f0f0f0f;
    unsigned bytes = __builtin_amdgcn_perm(b, a, nibbles & 0x07070707);
    return choose((nibbles >> 3 & 0x01010101) * 0xff, (bytes >> 7 & 0x01010101) * 0xff, bytes);
}

template <dot T> HIPIFY_PTX_FN reg hipify_ptx_bfe(reg a, reg b, reg c) {
    unsigned start = b & 0xff, length = c & 0xff;
    auto rest = as<T>(hipify_ptx_shift<dot_shr, T>(a, start));
    if (length == 0 || length >= width(T)) return length ? rest : 0;
    return as<T>(reg(rest) << (width(T) - length)) >> (width(T) - length);
}

template <dot T> HIPIFY_PTX_FN reg hipify_ptx_bfi(reg a, reg b, reg c, reg d) {
    reg mask = hipify_ptx_shift<dot_shl, T>(ones(d & 0xff), c & 0xff);
    return (hipify_ptx_shift<dot_shl, T>(a, c & 0xff) & mask) | (b & ~mask);
}

template <dot Shift, dot T> HIPIFY_PTX_FN reg hipify_ptx_bfind(reg a) {
    reg bits = as<T>(a);
    if (is_signed(T) && bits >> 63) bits = ~bits;
    if (!bits) return ~0ull;
    int place = 63 - __builtin_clzll(bits);
    return Shift ? width(T) - 1 - place : place;
}

template <dot Mode> HIPIFY_PTX_FN reg hipify_ptx_bmsk(reg a, reg b) {
    return ones(count_up_to_32<Mode>(b)) << count_up_to_32<Mode>(a);
}

template <dot Mode, dot T> HIPIFY_PTX_FN reg hipify_ptx_szext(reg a, reg b) {
    unsigned length = count_up_to_32<Mode>(b);
    return length ? extend(a, length, is_signed(T)) : 0;
}

HIPIFY_PTX_FN reg hipify_ptx_fns(reg mask, reg base, reg offset) {
    int left = offset, step = left < 0 ? -1 : 1;
    if (left == 0) return mask >> (base & 31) & 1 ? base : ~0ull;
    for (unsigned at = base; at < 32; at += step)
        if (mask >> at & 1 && (left -= step) == 0) return at;
    return ~0ull;
}

}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
