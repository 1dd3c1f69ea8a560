// PTX's loads, stores, copies and fences. A shared address is the 32-bit offset into the block's shared memory.
#ifndef HIPIFY_PTX_MEMORY_H
#define HIPIFY_PTX_MEMORY_H
#include "ptx.h"
#ifdef HIPIFY_PTX_FN
extern "C++" {
namespace hipify {
namespace ptx {

template <dot Space> HIPIFY_PTX_FN void* pointer(reg address) {
    if (Space == dot_shared) return (void*)(__attribute__((address_space(3))) void*)reg(unsigned(address));
    if (Space == dot_global) return (void*)(__attribute__((address_space(1))) void*)address;
    return (void*)address;
}

template <dot To, dot Space> HIPIFY_PTX_FN reg hipify_ptx_cvta(reg a) {
    if (Space != dot_shared) return a;
    return To ? unsigned(a) : reg(pointer<dot_shared>(a));
}

template <dot Space> HIPIFY_PTX_FN reg hipify_ptx_isspacep(reg a) {
    auto generic = (const __attribute__((address_space(0))) void*)a;
    bool shared = __builtin_amdgcn_is_shared(generic), local = __builtin_amdgcn_is_private(generic);
    return Space == dot_shared ? shared : Space == dot_local ? local : !shared && !local;
}

constexpr int memory_scope(dot scope) {
    return scope == dot_cta ? __HIP_MEMORY_SCOPE_WORKGROUP
           : scope == dot_sys ? __HIP_MEMORY_SCOPE_SYSTEM : __HIP_MEMORY_SCOPE_AGENT;
}
constexpr int memory_order(dot order) {
    return order == dot_acquire ? __ATOMIC_ACQUIRE : order == dot_release ? __ATOMIC_RELEASE
           : order == dot_acq_rel ? __ATOMIC_ACQ_REL : __ATOMIC_RELAXED;
}

// The builtin takes only literals.
#define HIPIFY_PTX_FENCE(scope)                                                     \
    if (Order == dot_acquire) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope);      \
    else if (Order == dot_release) __builtin_amdgcn_fence(__ATOMIC_RELEASE, scope); \
    else if (Order == dot_sc) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope);      \
    else __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, scope)
template <dot Order, dot Scope> HIPIFY_PTX_FN void hipify_ptx_fence() {
    if (Scope == dot_cta) { HIPIFY_PTX_FENCE("workgroup"); }
    else if (Scope == dot_sys) { HIPIFY_PTX_FENCE(""); }
    else { HIPIFY_PTX_FENCE("agent"); }
}
template <dot Scope> HIPIFY_PTX_FN void hipify_ptx_membar() { hipify_ptx_fence<dot_sc, Scope>(); }

// One access to N values of a type.
template <dot T, int N> struct access {
    typedef typename integer_of<width(T), false>::type value;
    typedef value vector __attribute__((ext_vector_type(N)));
    // The pieces in which it can be atomic.
    typedef typename integer_of<(sizeof(vector) < 8 ? 8 * sizeof(vector) : 64), false>::type piece;
    static constexpr int pieces = sizeof(vector) / sizeof(piece);
};

// Programs poll with .cg and pass data between blocks with it, so it must miss the first cache here too. A volatile
// access misses every cache, and keeps 16 bytes together.
template <dot Order, dot Scope, dot Space, dot Cache, dot Nc, dot T, int N>
HIPIFY_PTX_FN void hipify_ptx_ld(reg* const (&d)[N], reg address) {
    typedef access<T, N> A;
    typedef typename A::vector __attribute__((may_alias)) vector;
    constexpr bool is_strong = Order == dot_relaxed || Order == dot_acquire;
    void* from = pointer<Space>(address);
    vector values;
    if (Order == dot_volatile || Cache == dot_cv || (is_strong && A::pieces > 1)) {
        values = *(volatile vector*)from;
        if (Order == dot_acquire) hipify_ptx_fence<Order, Scope>();
    } else if (is_strong || (Cache == dot_cg && !Nc)) {
        constexpr int order = Order == dot_acquire ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED;
        typename A::piece pieces[A::pieces];
#pragma unroll
        for (int i = 0; i < A::pieces; i++)
            pieces[i] = __hip_atomic_load((typename A::piece*)from + i, order, memory_scope(Scope));
        __builtin_memcpy(&values, pieces, sizeof values);
    } else if (Cache == dot_cs || Cache == dot_lu) {
        values = __builtin_nontemporal_load((vector*)from);
    } else {
        values = *(vector*)from;
    }
#pragma unroll
    for (int i = 0; i < N; i++) *d[i] = as<T>(values[i]);
}

template <dot Order, dot Scope, dot Space, dot Cache, dot T, int N>
HIPIFY_PTX_FN void hipify_ptx_st(reg address, const reg (&a)[N]) {
    typedef access<T, N> A;
    typedef typename A::vector __attribute__((may_alias)) vector;
    constexpr bool is_strong = Order == dot_relaxed || Order == dot_release;
    void* to = pointer<Space>(address);
    vector values;
#pragma unroll
    for (int i = 0; i < N; i++) values[i] = a[i];
    if (Order == dot_volatile || Cache == dot_wt || (is_strong && A::pieces > 1)) {
        if (Order == dot_release) hipify_ptx_fence<Order, Scope>();
        *(volatile vector*)to = values;
    } else if (is_strong || Cache == dot_cg) {
        constexpr int order = Order == dot_release ? __ATOMIC_RELEASE : __ATOMIC_RELAXED;
        typename A::piece pieces[A::pieces];
        __builtin_memcpy(pieces, &values, sizeof values);
#pragma unroll
        for (int i = 0; i < A::pieces; i++)
            __hip_atomic_store((typename A::piece*)to + i, pieces[i], order, memory_scope(Scope));
    } else if (Cache == dot_cs) {
        __builtin_nontemporal_store(values, (vector*)to);
    } else {
        *(vector*)to = values;
    }
}

// Zeros are loaded too. After a branch around the load, each copy would wait for its data before the next could start.
template <int Words> HIPIFY_PTX_FN void copy_or_clear(void* to, reg from, bool copies) {
    typedef unsigned vector __attribute__((ext_vector_type(Words), may_alias));
    static constexpr vector zeros = {};
    *(vector*)to = *(const vector*)pointer<dot_global>(copies ? from : reg(&zeros));
}

// The copy is done at once, which is one of the schedules that PTX allows. So there is nothing to wait for later.
HIPIFY_PTX_FN void hipify_ptx_cp_async(reg to, reg from, reg size, reg source_size) {
    char *target = (char*)pointer<dot_shared>(to), *source = (char*)pointer<dot_global>(from);
    unsigned bytes = size, given = source_size;
    if (bytes == 16) copy_or_clear<4>(target, from, given >= 16);
    else if (bytes == 8) copy_or_clear<2>(target, from, given >= 8);
    else copy_or_clear<1>(target, from, given >= 4);
    if (__builtin_expect(given == 0 || given >= bytes, true)) return;
#pragma nounroll
    for (unsigned i = 0; i < given; i++) target[i] = source[i];
}
HIPIFY_PTX_FN void hipify_ptx_cp_async(reg to, reg from, reg size) { hipify_ptx_cp_async(to, from, size, size); }
HIPIFY_PTX_FN void hipify_ptx_cp_async_unless(reg to, reg from, reg size, reg ignore) {
    hipify_ptx_cp_async(to, from, size, ignore & 1 ? 0 : size);
}

}  // namespace ptx
}  // namespace hipify
}  // extern "C++"
#endif
#endif
