// Questions about where a pointer points, and addresses within one kind of memory. A shared or local address is an
// offset of 32 bits.
#ifndef HIPIFY_ADDRESS_SPACE_H
#define HIPIFY_ADDRESS_SPACE_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_isShared(const void* pointer) {
    return __builtin_amdgcn_is_shared(pointer);
}
HIPIFY_YIELDING HIPIFY_DEVICE_FN unsigned hipify_isLocal(const void* pointer) {
    return __builtin_amdgcn_is_private(pointer);
}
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
