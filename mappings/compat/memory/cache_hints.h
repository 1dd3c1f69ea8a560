// Loads and stores with cache hints, for any type. Those that skip NVIDIA's L1 cache are how blocks talk to each other,
// so they stay coherent across the GPU.
#ifndef HIPIFY_CACHE_HINTS_H
#define HIPIFY_CACHE_HINTS_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {

template <int bytes> struct word_of;
template <> struct word_of<1> { typedef unsigned char type; };
template <> struct word_of<2> { typedef unsigned short __attribute__((may_alias)) type; };
template <> struct word_of<4> { typedef unsigned __attribute__((may_alias)) type; };
template <> struct word_of<8> { typedef unsigned long long __attribute__((may_alias)) type; };
template <> struct word_of<16> { typedef unsigned __attribute__((vector_size(16), may_alias)) type; };

// A T as the widest words, of up to `limit` bytes, that its alignment allows.
template <class T, int limit> struct words {
    typedef typename word_of<(alignof(T) < limit ? alignof(T) : limit)>::type word;
    static constexpr int count = sizeof(T) / sizeof(word);
    word at[count];
};

template <class T> HIPIFY_DEVICE_FN T load_streaming(const T* from) {
    typedef words<T, 16> Words;
    Words loaded;
    for (int i = 0; i < Words::count; i++) loaded.at[i] = __builtin_nontemporal_load((const typename Words::word*)from + i);
    return bits_as<T>(loaded);
}
template <class T> HIPIFY_DEVICE_FN void store_streaming(T* to, const T& value) {
    typedef words<T, 16> Words;
    Words stored = bits_as<Words>(value);
    for (int i = 0; i < Words::count; i++) __builtin_nontemporal_store(stored.at[i], (typename Words::word*)to + i);
}
template <int scope, class T> HIPIFY_DEVICE_FN T load_coherent(const T* from) {
    typedef words<T, 8> Words;
    Words loaded;
    for (int i = 0; i < Words::count; i++)
        loaded.at[i] = __hip_atomic_load((const typename Words::word*)from + i, __ATOMIC_RELAXED, scope);
    return bits_as<T>(loaded);
}
template <int scope, class T> HIPIFY_DEVICE_FN void store_coherent(T* to, const T& value) {
    typedef words<T, 8> Words;
    Words stored = bits_as<Words>(value);
    for (int i = 0; i < Words::count; i++)
        __hip_atomic_store((typename Words::word*)to + i, stored.at[i], __ATOMIC_RELAXED, scope);
}

}  // namespace builtin
}  // namespace hipify

// The empty pack makes each of these lose even to a project's own template.
#define HIPIFY_LOAD(name, result) \
    template <class T, class... None> HIPIFY_DEVICE_FN T name(const T* from, None...) { return result; }
#define HIPIFY_STORE(name, statement)                                                                 \
    template <class T, class V = T, class... None> HIPIFY_DEVICE_FN void name(T* to, V given, None...) { \
        const T value = given;                                                                        \
        statement;                                                                                    \
    }

// HIP and torch have overloads of this one, so it keeps its name.
HIPIFY_LOAD(__ldg, *from)
HIPIFY_LOAD(hipify_ldca, *from)
HIPIFY_LOAD(hipify_ldcs, hipify::builtin::load_streaming(from))
HIPIFY_LOAD(hipify_ldlu, hipify::builtin::load_streaming(from))
HIPIFY_LOAD(hipify_ldcg, hipify::builtin::load_coherent<__HIP_MEMORY_SCOPE_AGENT>(from))
HIPIFY_LOAD(hipify_ldcv, hipify::builtin::load_coherent<__HIP_MEMORY_SCOPE_SYSTEM>(from))
HIPIFY_STORE(hipify_stwb, *to = value)
HIPIFY_STORE(hipify_stcs, hipify::builtin::store_streaming(to, value))
HIPIFY_STORE(hipify_stcg, hipify::builtin::store_coherent<__HIP_MEMORY_SCOPE_AGENT>(to, value))
HIPIFY_STORE(hipify_stwt, hipify::builtin::store_coherent<__HIP_MEMORY_SCOPE_SYSTEM>(to, value))

#undef HIPIFY_LOAD
#undef HIPIFY_STORE
}  // extern "C++"
#endif
#endif
