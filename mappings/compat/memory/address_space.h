// Questions about where a pointer points, and addresses within one kind of memory. A shared or local address is an
// offset of 32 bits.
#ifndef HIPIFY_ADDRESS_SPACE_H
#define HIPIFY_ADDRESS_SPACE_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

namespace hipify {
namespace builtin {
// Inside a template, clang takes these two built-ins for host functions.
typedef const __attribute__((address_space(0))) void* flat_pointer;
HIPIFY_DEVICE_FN bool is_shared(const void* pointer) { return __builtin_amdgcn_is_shared((flat_pointer)pointer); }
HIPIFY_DEVICE_FN bool is_private(const void* pointer) { return __builtin_amdgcn_is_private((flat_pointer)pointer); }
}  // namespace builtin
}  // namespace hipify

HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_isShared(const void* at) { return hipify::builtin::is_shared(at); }
HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_isLocal(const void* at) { return hipify::builtin::is_private(at); }
HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_isGlobal(const void* pointer) {
    return !hipify_isShared(pointer) && !hipify_isLocal(pointer);
}

#define HIPIFY_SPACE(name, number)                                                               \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN size_t hipify_cvta_generic_to_##name(const void* pointer) { \
        return (size_t)(const __attribute__((address_space(number))) void*)pointer;              \
    }                                                                                            \
    HIPIFY_YIELDING HIPIFY_DEVICE_FN void* hipify_cvta_##name##_to_generic(size_t address) {     \
        return (void*)(__attribute__((address_space(number))) void*)address;                     \
    }
HIPIFY_SPACE(global, 1)
HIPIFY_SPACE(shared, 3)
HIPIFY_SPACE(constant, 4)
HIPIFY_SPACE(local, 5)
#undef HIPIFY_SPACE

}  // extern "C++"
#endif
#endif
