// What the adapters of CUDA's host functions share. HIPIFY_API is defined where HIP's own functions can be declared.
#ifndef HIPIFY_API_CORE_H
#define HIPIFY_API_CORE_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIPCC_RTC__) && defined(__has_include)
#if __has_include(<hip/hip_runtime_api.h>)
#define HIPIFY_API

// A header that uses an adapter may itself be included inside extern "C". Adapters also call what HIP deprecates,
// which is no concern of a file that does not use them.
#ifdef __cplusplus
#define HIPIFY_API_LINKAGE extern "C++" {
#define HIPIFY_API_LINKAGE_END }
#else
#define HIPIFY_API_LINKAGE
#define HIPIFY_API_LINKAGE_END
#endif
#if defined(__GNUC__) || defined(__clang__)
#define HIPIFY_API_BEGIN \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"") HIPIFY_API_LINKAGE
#define HIPIFY_API_END HIPIFY_API_LINKAGE_END _Pragma("GCC diagnostic pop")
#else
#define HIPIFY_API_BEGIN __pragma(warning(push)) __pragma(warning(disable : 4996)) HIPIFY_API_LINKAGE
#define HIPIFY_API_END HIPIFY_API_LINKAGE_END __pragma(warning(pop))
#endif

HIPIFY_API_BEGIN
#include <hip/hip_runtime_api.h>
HIPIFY_API_END

// Around the adapters of what older releases may lack, so that the others still compile there.
#if HIP_VERSION >= 60400000
#define HIPIFY_API_6_4
#endif

// Defines hipify_NAME, which has CUDA's parameters and calls HIP's NAME. Unlike an overload, it works in C too.
#define HIPIFY_ADAPT(name, parameters, arguments) \
    static inline hipError_t hipify_##name parameters { return name arguments; }

// Picks a macro by the number of arguments, where CUDA changed a function and C has no overloads.
#define HIPIFY_SIXTH(a, b, c, d, e, sixth, ...) sixth
#endif
#endif
#endif
