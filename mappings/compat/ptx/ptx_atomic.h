// PTX's atomic operations.
#ifndef HIPIFY_PTX_ATOMIC_H
#define HIPIFY_PTX_ATOMIC_H
#include "any_memory.h"
#include "packed_add.h"
#include "ptx_float.h"
#include "ptx_memory.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace ptx {

template <dot Order, dot Scope, dot Space, dot T>
HIPIFY_PTX_FN reg hipify_ptx_atom_cas(reg address, reg compare, reg value) {
    typedef typename integer_of<width(T), false>::type word;
    constexpr int on_failure = Order == dot_acquire || Order == dot_acq_rel ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED;
    word seen = compare;
    constexpr int order = memory_order(Order), scope = memory_scope(Scope);
    word* at = (word*)pointer<Space>(address);
    HIPIFY_RETURN_ATOMIC(scope, false,
                         (__hip_atomic_compare_exchange_strong(at, &seen, word(value), order, on_failure, scope), seen));
}

// The operations that need a loop.
template <dot Op, dot T> HIPIFY_PTX_FN reg updated(reg old, reg b) {
    if (Op == dot_inc) return as<T>(old) >= as<T>(b) ? 0 : old + 1;
    if (Op == dot_dec) return as<T>(old) == 0 || as<T>(old) > as<T>(b) ? b : old - 1;
    if (Op == dot_add) return hipify_ptx_arithmetic<Op, dot_rn, dot_none, dot_none, T>(old, b);
    return hipify_ptx_extreme<Op, dot_none, dot_none, dot_none, dot_none, T>(old, b);
}

template <dot Order, dot Scope, dot Space, dot Op, dot T> HIPIFY_PTX_FN reg hipify_ptx_atom(reg address, reg b) {
    constexpr int order = memory_order(Order), scope = memory_scope(Scope);
    auto value = as<T>(b);
    auto* at = (decltype(value)*)pointer<Space>(address);
    if (Op == dot_add && (T == dot_f32 || T == dot_f64))
        HIPIFY_RETURN_ATOMIC(scope, true, hipify_ptx_in(__hip_atomic_fetch_add((real<T>*)at, decode<T>(b), order, scope)));
    if (Op == dot_add && order == __ATOMIC_RELAXED && scope != __HIP_MEMORY_SCOPE_SYSTEM) {
        unsigned pair = b;
        if (T == dot_f16x2 && builtin::add_f16_pair(at, pair)) return pair;
        if (T == dot_bf16x2 && builtin::add_bf16_pair(at, pair)) return pair;
    }
    if (is_float(T) || Op == dot_inc || Op == dot_dec) {
        reg old = __hip_atomic_load(at, __ATOMIC_RELAXED, scope), expected;
        do {
            expected = old;
            old = hipify_ptx_atom_cas<Order, Scope, Space, T>(address, expected, updated<Op, T>(expected, b));
        } while (old != expected);
        return old;
    }
    if (Op == dot_add) HIPIFY_RETURN_ATOMIC(scope, false, __hip_atomic_fetch_add(at, value, order, scope));
    if (Op == dot_min) HIPIFY_RETURN_ATOMIC(scope, false, __hip_atomic_fetch_min(at, value, order, scope));
    if (Op == dot_max) HIPIFY_RETURN_ATOMIC(scope, false, __hip_atomic_fetch_max(at, value, order, scope));
    if (Op == dot_and) HIPIFY_RETURN_ATOMIC(scope, false, __hip_atomic_fetch_and(at, value, order, scope));
    if (Op == dot_or) HIPIFY_RETURN_ATOMIC(scope, false, __hip_atomic_fetch_or(at, value, order, scope));
    if (Op == dot_xor) HIPIFY_RETURN_ATOMIC(scope, false, __hip_atomic_fetch_xor(at, value, order, scope));
    HIPIFY_RETURN_ATOMIC(scope, false, __hip_atomic_exchange(at, value, order, scope));
}

// As in PTX, each value of a vector is updated on its own.
template <dot Order, dot Scope, dot Space, dot Op, dot T, int N>
HIPIFY_PTX_FN void hipify_ptx_atom_each(reg* const (&d)[N], reg address, const reg (&b)[N]) {
#pragma unroll
    for (int i = 0; i < N; i++) *d[i] = hipify_ptx_atom<Order, Scope, Space, Op, T>(address + i * width(T) / 8, b[i]);
}

template <dot Order, dot Scope, dot Space, dot Op, dot T, int N>
HIPIFY_PTX_FN void hipify_ptx_red(reg address, const reg (&b)[N]) {
#pragma unroll
    for (int i = 0; i < N; i++) hipify_ptx_atom<Order, Scope, Space, Op, T>(address + i * width(T) / 8, b[i]);
}

}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
