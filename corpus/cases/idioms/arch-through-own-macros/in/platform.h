#pragma once
#define CAT(a, b) a##b
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#  define PORTABLE __host__ __device__
#else
#  define PORTABLE
#endif
#if defined __CUDA_ARCH__ && \
    (__CUDA_ARCH__ > 0)
#  define PTX_LEVEL __CUDA_ARCH__
#else
#  define PTX_LEVEL 0
#endif
#define AT_LEAST(sm) (PTX_LEVEL >= CAT(sm, 0))
#define NVCC_VERSION (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)
