// PTX's integer arithmetic.
#ifndef HIPIFY_PTX_INTEGER_H
#define HIPIFY_PTX_INTEGER_H
#include "ptx.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace ptx {

template <dot T> HIPIFY_PTX_FN reg saturate(long long x) {
    constexpr long long high = ones(width(T) - is_signed(T) - (T == dot_u64)), low = is_signed(T) ? -high - 1 : 0;
    return x < low ? low : x > high ? high : x;
}

template <dot Op> HIPIFY_PTX_FN reg hipify_ptx_logic(reg a, reg b) {
    return Op == dot_and ? a & b : Op == dot_or ? a | b : a ^ b;
}

template <dot Op, dot Sat, dot Relu, dot T> HIPIFY_PTX_FN reg hipify_ptx_integer(reg a, reg b) {
    if (is_pair(T))
        return join<T>(hipify_ptx_integer<Op, Sat, Relu, element(T)>(a, b),
                       hipify_ptx_integer<Op, Sat, Relu, element(T)>(upper<T>(a), upper<T>(b)));
    auto x = as<T>(a), y = as<T>(b);
    if (Op == dot_add || Op == dot_sub) {
        reg sum = Op == dot_add ? reg(x) + reg(y) : reg(x) - reg(y);
        return Sat ? saturate<T>(sum) : sum;
    }
    auto chosen = (x < y) == (Op == dot_min) ? x : y;
    return Relu && chosen <= 0 ? 0 : chosen;
}

// Dividing by zero has no documented result, but must not be undefined behaviour.
template <dot Op, dot T> HIPIFY_PTX_FN reg hipify_ptx_divide(reg a, reg b) {
    auto x = as<T>(a), y = as<T>(b);
    if (y == 0) return ~0ull;
    if (is_signed(T) && reg(y) == ~0ull) return Op == dot_div ? -a : 0;
    return Op == dot_div ? x / y : x % y;
}

template <dot Op, dot T> HIPIFY_PTX_FN reg hipify_ptx_unary(reg a) {
    auto x = as<T>(a);
    if (Op == dot_abs) return x > 0 ? a : -a;
    if (Op == dot_neg) return -a;
    if (Op == dot_not) return ~a;
    if (Op == dot_cnot) return x == 0;
    if (Op == dot_popc) return width(T) == 64 ? __builtin_popcountll(a) : __builtin_popcount(a);
    if (Op == dot_clz) return x == 0 ? width(T) : width(T) == 64 ? __builtin_clzll(a) : __builtin_clz(a);
    return width(T) == 64 ? __builtin_bitreverse64(a) : __builtin_bitreverse32(a);
}

template <dot Part, dot Sat, dot T> HIPIFY_PTX_FN reg hipify_ptx_mad(reg a, reg b, reg c = 0) {
    auto x = as<T>(a), y = as<T>(b);
    if (Part != dot_hi) return reg(x) * reg(y) + c;
    if (width(T) == 64) return reg((unsigned __int128)x * (unsigned __int128)y >> 64) + c;
    reg high = reg(x) * reg(y) >> (width(T) & 63);
    return Sat ? saturate<T>(reg(as<T>(high)) + reg(as<T>(c))) : high + c;
}

template <dot Part, dot Sat, dot T> HIPIFY_PTX_FN reg hipify_ptx_mad24(reg a, reg b, reg c = 0) {
    reg product = extend(a, 24, is_signed(T)) * extend(b, 24, is_signed(T)) >> (Part == dot_hi ? 16 : 0);
    return Sat ? saturate<T>(reg(as<T>(product)) + reg(as<T>(c))) : product + c;
}

// A carry can pass from one statement to the next, even across functions, so each thread keeps its flag in shared
// memory. Where the statements follow each other, the optimizer keeps it in a register instead.
__attribute__((unused)) static HIPIFY_PTX_FN bool& hipify_ptx_saved_carry() {
    static __attribute__((shared)) bool flags[1024];
    return flags[thread_in_block()];
}

// NVIDIA's hardware subtracts by adding the complement, so its flag is the opposite of a borrow. That shows only in
// chains that mix additions and subtractions.
template <dot Op, dot Cc, dot T> HIPIFY_PTX_FN reg hipify_ptx_carry(reg a, reg b, reg& carry) {
    constexpr bool adds = Op == dot_add || Op == dot_addc;
    typename integer_of<width(T), false>::type x = a, y = b, d;
    decltype(d) in = (Op == dot_addc || Op == dot_subc) && bool(carry) == adds;
    bool first = adds ? __builtin_add_overflow(x, y, &d) : __builtin_sub_overflow(x, y, &d);
    bool second = adds ? __builtin_add_overflow(d, in, &d) : __builtin_sub_overflow(d, in, &d);
    if (Cc) carry = (first | second) == adds;
    return d;
}

template <dot Op, dot Part, dot Cc, dot T> HIPIFY_PTX_FN reg hipify_ptx_mad_carry(reg a, reg b, reg c, reg& carry) {
    constexpr dot addition = Op == dot_madc ? dot_addc : dot_add;
    return hipify_ptx_carry<addition, Cc, T>(hipify_ptx_mad<Part, dot_none, T>(a, b), c, carry);
}

template <dot T> HIPIFY_PTX_FN reg hipify_ptx_sad(reg a, reg b, reg c) {
    return c + (as<T>(a) < as<T>(b) ? b - a : a - b);
}

template <dot A, dot B> HIPIFY_PTX_FN reg hipify_ptx_dp4a(reg a, reg b, reg c) {
    // clang has a built-in function only where the GPU has its instruction.
#if __has_builtin(__builtin_amdgcn_sudot4)
    return __builtin_amdgcn_sudot4(is_signed(A), a, is_signed(B), b, c, false);
#elif __has_builtin(__builtin_amdgcn_sdot4)
    if (A == B) return is_signed(A) ? __builtin_amdgcn_sdot4(a, b, c, false) : __builtin_amdgcn_udot4(a, b, c, false);
#endif
    unsigned sum = c;
#pragma unroll
    for (int i = 0; i < 32; i += 8) sum += field(a, i, 8, is_signed(A)) * field(b, i, 8, is_signed(B));
    return sum;
}

template <dot Part, dot A, dot B> HIPIFY_PTX_FN reg hipify_ptx_dp2a(reg a, reg b, reg c) {
    constexpr int first = Part == dot_hi ? 16 : 0;
    return c + field(a, 0, 16, is_signed(A)) * field(b, first, 8, is_signed(B)) +
           field(a, 16, 16, is_signed(A)) * field(b, first + 8, 8, is_signed(B));
}

}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
