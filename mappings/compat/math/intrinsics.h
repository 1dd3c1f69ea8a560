// Small intrinsics that HIP lacks, or declares with another type or result.
#ifndef HIPIFY_INTRINSICS_H
#define HIPIFY_INTRINSICS_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

// Macros choose this by __CUDA_ARCH__, for host functions too, which clang's device pass checks and nvcc's does not.
HIPIFY_YIELDING HIPIFY_ANYWHERE_FN __attribute__((noreturn)) void hipify_trap() { __builtin_trap(); }
HIPIFY_YIELDING HIPIFY_DEVICE_FN void hipify_brkpt(int = 0) { __builtin_debugtrap(); }

// CUDA promises between none and twice the time asked for, and at most a millisecond. A step is 64 clock cycles.
HIPIFY_YIELDING HIPIFY_DEVICE_FN void hipify_nanosleep(unsigned nanoseconds) {
    int steps = (nanoseconds < 1000000 ? nanoseconds : 1000000) / 64;
    do __builtin_amdgcn_s_sleep(1);
    while (--steps > 0);
}

// In HIP these differ in sign, so that a difference of two counts, say, is never negative.
HIPIFY_YIELDING HIPIFY_DEVICE_FN int hipify_popc(unsigned x) { return __builtin_popcount(x); }
HIPIFY_YIELDING HIPIFY_DEVICE_FN int hipify_popcll(unsigned long long x) { return __builtin_popcountll(x); }
HIPIFY_YIELDING HIPIFY_DEVICE_FN int hipify_ffs(int x) { return __builtin_ffs(x); }
HIPIFY_YIELDING HIPIFY_DEVICE_FN int hipify_ffsll(long long x) { return __builtin_ffsll(x); }
HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_fns(unsigned mask, unsigned base, int offset) {
    return __fns32(mask, base, offset);
}

// HIP's subtracts with a sign, which overflows.
HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_sad(int a, int b, unsigned sum) {
    return unsigned(a > b ? a : b) - unsigned(a > b ? b : a) + sum;
}

// One instruction, where HIP's goes through memory unless the selector is a constant.
HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_byte_perm(unsigned low, unsigned high, unsigned selector) {
    unsigned spread = (selector & 0x77) | (selector & 0x7700) << 8;
    return __builtin_amdgcn_perm(high, low, (spread | spread << 4) & 0x07070707);
}

// HIP's lets a NaN through.
HIPIFY_YIELDING HIPIFY_DEVICE_FN float hipify_saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
HIPIFY_YIELDING HIPIFY_DEVICE_FN float hipify_tanhf(float x) { return ::tanhf(x); }

// HIP's are the bare instructions, which take a denormal for zero whatever the flags.
HIPIFY_YIELDING HIPIFY_DEVICE_FN float hipify_log2f(float x) { return __builtin_log2f(x); }
HIPIFY_YIELDING HIPIFY_DEVICE_FN float hipify_exp10f(float x) { return __builtin_exp2f(x * 3.32192809f); }

HIPIFY_YIELDING HIPIFY_ANYWHERE_FN unsigned short hipify_bswap16(unsigned short x) { return __builtin_bswap16(x); }
HIPIFY_YIELDING HIPIFY_ANYWHERE_FN unsigned hipify_bswap32(unsigned x) { return __builtin_bswap32(x); }
HIPIFY_YIELDING HIPIFY_ANYWHERE_FN unsigned long long hipify_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

}  // extern "C++"
#endif
#endif
