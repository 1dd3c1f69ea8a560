// Adds a pair of halves atomically with one instruction, where that gives CUDA's result. Such an addition is relaxed,
// and atomic across the GPU but not the system.
#ifndef HIPIFY_PACKED_ADD_H
#define HIPIFY_PACKED_ADD_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {

// Each function replaces `bits` with the old pair. If it returns false it has done nothing, and a loop must.
typedef _Float16 f16_pair __attribute__((ext_vector_type(2)));
typedef short bf16_pair __attribute__((ext_vector_type(2)));

// SPIR-V claims every built-in.
#if defined(__HIP_DEVICE_COMPILE__) && !defined(__SPIRV__) && __has_builtin(__builtin_amdgcn_flat_atomic_fadd_v2f16)
// gfx942, gfx950 and gfx12. Theirs keep subnormals, and work on shared, managed and host memory too.
HIPIFY_DEVICE_FN bool add_f16_pair(void* address, unsigned& bits) {
    bits = bits_as<unsigned>(__builtin_amdgcn_flat_atomic_fadd_v2f16((f16_pair*)address, bits_as<f16_pair>(bits)));
    return true;
}
HIPIFY_DEVICE_FN bool add_bf16_pair(void* address, unsigned& bits) {
    bits = bits_as<unsigned>(__builtin_amdgcn_flat_atomic_fadd_v2bf16((bf16_pair*)address, bits_as<bf16_pair>(bits)));
    return true;
}
#else
#if defined(__gfx90a__) && defined(__AMDGCN_UNSAFE_FP_ATOMICS__)
// On managed and host memory this does nothing, so the build must ask for it, as for floats.
HIPIFY_DEVICE_FN bool add_f16_pair(void* address, unsigned& bits) {
    if (__builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)address)) return false;
    auto* global = (__attribute__((address_space(1))) f16_pair*)address;
    bits = bits_as<unsigned>(__builtin_amdgcn_global_atomic_fadd_v2f16(global, bits_as<f16_pair>(bits)));
    return true;
}
#else
HIPIFY_DEVICE_FN bool add_f16_pair(void*, unsigned&) { return false; }
#endif
HIPIFY_DEVICE_FN bool add_bf16_pair(void*, unsigned&) { return false; }
#endif

}  // namespace builtin
}  // namespace hipify

}  // extern "C++"
#endif
#endif
