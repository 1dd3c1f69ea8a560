#include <cuda_runtime.h>

// Asking whether a macro is defined, and asking for its value, get different stand-ins.
#ifdef __CUDA_ARCH__
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#endif
#if defined CUDART_VERSION && CUDART_VERSION >= 11000
#endif
#if defined(__CUDACC__) && __CUDACC_VER_MAJOR__ >= 12
#endif
int version = CUDA_VERSION;

// A later arm is written for ROCm, so the first stays false.
#ifdef __CUDACC__
int vendor = 1;
#elif defined(__HIP_PLATFORM_AMD__)
int vendor = 2;
#endif

// Only the build knows whether it takes the later arm, so the first gives way to it.
#ifdef __CUDACC__
int backend = 1;
#elif defined(USE_ROCM)
int backend = 2;
#endif

// The author has thought of both compilers.
#if defined(__CUDACC__) || defined(__HIPCC__)
#endif
#if defined(__CUDACC__) && !defined(__HIPCC__)
int only_nvidia;
#endif

// HIP lacks this macro, and it has no stand-in. Only reading its value is reported.
#if CUFFT_COMPATIBILITY_DEFAULT > 0
#endif
#ifdef CUFFT_COMPATIBILITY_DEFAULT
#endif

// Left alone: a longer name, and a string.
#ifdef MY__CUDA_ARCH__
#endif
const char* name = "__CUDA_ARCH__";
