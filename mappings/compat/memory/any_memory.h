// From clang 21 on, an atomic operation is taken to be on the GPU's own, coarse-grained memory unless it says
// otherwise. On managed or host memory the instructions for that may do nothing.
#ifndef HIPIFY_ANY_MEMORY_H
#define HIPIFY_ANY_MEMORY_H
#ifdef __HIP__

#if __has_extension(clang_atomic_attributes)
#define HIPIFY_ANY_MEMORY [[clang::atomic(fine_grained_memory, remote_memory)]]
#else
#define HIPIFY_ANY_MEMORY
#endif

// As HIP's own functions do, floats ask for any memory at every scope, unless the build has -munsafe-fp-atomics.
#ifdef __AMDGCN_UNSAFE_FP_ATOMICS__
#define HIPIFY_CAREFUL_FLOATS false
#else
#define HIPIFY_CAREFUL_FLOATS true
#endif

// Returns what one of the compiler's atomic functions does. The attribute reaches only what is written inside it.
#define HIPIFY_RETURN_ATOMIC(scope, is_float, ...)                                           \
    do {                                                                                     \
        if ((scope) == __HIP_MEMORY_SCOPE_SYSTEM || ((is_float) && HIPIFY_CAREFUL_FLOATS)) { \
            HIPIFY_ANY_MEMORY { return __VA_ARGS__; }                                        \
        }                                                                                    \
        return __VA_ARGS__;                                                                  \
    } while (false)

#endif
#endif
