// What CUDA's headers give a host compiler and HIP's do not. It comes before HIP's headers.
#ifndef HIPIFY_HOST_COMPILER_H
#define HIPIFY_HOST_COMPILER_H
#if defined(__HIP_PLATFORM_AMD__) && !defined(__HIP__) && !defined(__HIPCC_RTC__)

#ifdef _MSC_VER
#define HIPIFY_HOST_ALIGN(bytes) __declspec(align(bytes))
#else
#define HIPIFY_HOST_ALIGN(bytes) __attribute__((aligned(bytes)))
#endif
#ifndef __align__
#define __align__(bytes) HIPIFY_HOST_ALIGN(bytes)
#endif
#ifndef __builtin_align__
#define __builtin_align__(bytes) HIPIFY_HOST_ALIGN(bytes)
#endif
#ifndef __managed__
#define __managed__
#endif
#ifndef __device_builtin__
#define __device_builtin__
#endif

// HIP's definition for these compilers is aligned to 2, so a struct that holds one would differ from a kernel's.
#if defined(__cplusplus) && !defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP16_H)
extern "C++" {
struct HIPIFY_HOST_ALIGN(4) __half2;
}
#endif

#endif
#endif
