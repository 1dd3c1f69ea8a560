// The atomic functions and overloads that HIP lacks.
#ifndef HIPIFY_ATOMICS_H
#define HIPIFY_ATOMICS_H
#include "any_memory.h"
#include "half_core.h"
#include "packed_add.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {

template <int scope, class Bits> HIPIFY_DEVICE_FN bool swap_if_equal(Bits* address, Bits& expected, Bits desired) {
    constexpr int order = __ATOMIC_RELAXED;
    HIPIFY_RETURN_ATOMIC(scope, false, __hip_atomic_compare_exchange_strong(address, &expected, desired, order, order, scope));
}

// How to add atomically to the types for which HIP cannot. CUDA too makes each element of a vector atomic by itself.
template <class T> struct atomic_adder {};
template <class T, class One, class Bits> struct half_adder {
    typedef T type;
    template <int scope> static HIPIFY_DEVICE_FN T add(T* address, const T& value) {
        Bits* bits = reinterpret_cast<Bits*>(address);
        Bits old = __hip_atomic_load(bits, __ATOMIC_RELAXED, scope);
        while (!swap_if_equal<scope>(bits, old, sum(old, bits_as<Bits>(value)))) {}
        return bits_as<T>(old);
    }
    static HIPIFY_DEVICE_FN unsigned short sum(unsigned short a, unsigned short b) {
        return bits_as<unsigned short>(narrow<One>(builtin::widen(bits_as<One>(a)) + builtin::widen(bits_as<One>(b))));
    }
    static HIPIFY_DEVICE_FN unsigned sum(unsigned a, unsigned b) {
        typedef unsigned short Short;
        return sum(Short(a), Short(b)) | unsigned(sum(Short(a >> 16), Short(b >> 16))) << 16;
    }
};
// A single half gets no packed addition, which could change the bits beside it if they are a NaN's or no half's at all.
template <class T, class One> struct pair_adder {
    typedef T type;
    template <int scope> static HIPIFY_DEVICE_FN T add(T* address, const T& value) {
        unsigned bits = bits_as<unsigned>(value);
        const bool is_done = scope != __HIP_MEMORY_SCOPE_SYSTEM &&
                             (__is_same(One, __half) ? add_f16_pair(address, bits) : add_bf16_pair(address, bits));
        return is_done ? bits_as<T>(bits) : half_adder<T, One, unsigned>::template add<scope>(address, value);
    }
};
template <> struct atomic_adder<__half> : half_adder<__half, __half, unsigned short> {};
template <> struct atomic_adder<__half2> : pair_adder<__half2, __half> {};
template <> struct atomic_adder<__hip_bfloat16> : half_adder<__hip_bfloat16, __hip_bfloat16, unsigned short> {};
template <> struct atomic_adder<__hip_bfloat162> : pair_adder<__hip_bfloat162, __hip_bfloat16> {};

template <class Vector> struct vector_adder {
    typedef Vector type;
    template <int scope> static HIPIFY_DEVICE_FN Vector add(Vector* address, Vector value) {
        float *to = reinterpret_cast<float*>(address), *each = reinterpret_cast<float*>(&value);
        for (unsigned i = 0; i < sizeof value / sizeof(float); i++)
            each[i] = scope == __HIP_MEMORY_SCOPE_SYSTEM ? ::atomicAdd_system(to + i, each[i]) : ::atomicAdd(to + i, each[i]);
        return value;
    }
};
template <> struct atomic_adder<float2> : vector_adder<float2> {};
template <> struct atomic_adder<float4> : vector_adder<float4> {};

// The compiler's own increment and decrement are never for any memory.
template <class Change> HIPIFY_DEVICE_FN unsigned update_in_system(unsigned* address, Change change) {
    unsigned old = __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
    while (!swap_if_equal<__HIP_MEMORY_SCOPE_SYSTEM>(address, old, change(old))) {}
    return old;
}

template <class T, class Wanted> using only_for = typename only_if<__is_same(T, Wanted), T>::type;

}  // namespace builtin
}  // namespace hipify

// HIP and torch have overloads of these, so they keep their names. With the empty pack they lose even to a project's
// own template.
#define HIPIFY_ADD(name, scope)                                                                            \
    template <class T, class V = T, class... None>                                                         \
    HIPIFY_DEVICE_FN typename hipify::builtin::atomic_adder<T>::type name(T* address, V value, None...) {  \
        return hipify::builtin::atomic_adder<T>::template add<scope>(address, static_cast<T>(value));      \
    }
#define HIPIFY_SIGNED(name)                                                                                \
    template <class T, class V, class... None>                                                             \
    HIPIFY_DEVICE_FN hipify::builtin::only_for<T, long long> name(T* address, V value, None...) {          \
        return T(name(reinterpret_cast<unsigned long long*>(address), (unsigned long long)T(value)));      \
    }
#define HIPIFY_SWAP(name, scope)                                                                           \
    template <class T, class E, class D, class... None>                                                    \
    HIPIFY_DEVICE_FN hipify::builtin::only_for<T, unsigned short> name(T* address, E expected, D desired, None...) { \
        T old = T(expected);                                                                               \
        hipify::builtin::swap_if_equal<scope>(address, old, T(desired));                                   \
        return old;                                                                                        \
    }
HIPIFY_ADD(atomicAdd, __HIP_MEMORY_SCOPE_AGENT)
HIPIFY_ADD(atomicAdd_system, __HIP_MEMORY_SCOPE_SYSTEM)
HIPIFY_SWAP(atomicCAS, __HIP_MEMORY_SCOPE_AGENT)
HIPIFY_SWAP(atomicCAS_system, __HIP_MEMORY_SCOPE_SYSTEM)
HIPIFY_SIGNED(atomicAnd)
HIPIFY_SIGNED(atomicOr)
HIPIFY_SIGNED(atomicXor)
HIPIFY_SIGNED(atomicAnd_system)
HIPIFY_SIGNED(atomicOr_system)
HIPIFY_SIGNED(atomicXor_system)

// What is atomic across the GPU is atomic within a block.
#define HIPIFY_IN_BLOCK(name)                                                                              \
    template <class T, class... V>                                                                         \
    HIPIFY_DEVICE_FN auto hipify_##name##_block(T* address, V... values) -> decltype(name(address, values...)) { \
        return name(address, values...);                                                                   \
    }
HIPIFY_IN_BLOCK(atomicAdd)
HIPIFY_IN_BLOCK(atomicSub)
HIPIFY_IN_BLOCK(atomicExch)
HIPIFY_IN_BLOCK(atomicMin)
HIPIFY_IN_BLOCK(atomicMax)
HIPIFY_IN_BLOCK(atomicInc)
HIPIFY_IN_BLOCK(atomicDec)
HIPIFY_IN_BLOCK(atomicCAS)
HIPIFY_IN_BLOCK(atomicAnd)
HIPIFY_IN_BLOCK(atomicOr)
HIPIFY_IN_BLOCK(atomicXor)

HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_atomicInc_system(unsigned* address, unsigned limit) {
    return hipify::builtin::update_in_system(address, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}
HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_atomicDec_system(unsigned* address, unsigned limit) {
    return hipify::builtin::update_in_system(address, [=](unsigned old) { return !old || old > limit ? limit : old - 1; });
}

#undef HIPIFY_ADD
#undef HIPIFY_SIGNED
#undef HIPIFY_SWAP
#undef HIPIFY_IN_BLOCK
}  // extern "C++"
#endif
#endif
