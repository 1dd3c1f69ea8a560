// CUB's macros for the size of a warp.
#ifndef HIPIFY_CUB_SIZE_H
#define HIPIFY_CUB_SIZE_H
#include "warp_size.h"

#ifdef HIPIFY_WARP_NATIVE
#define HIPIFY_CUB_PTX_WARP_THREADS hipify::warp_size
#define HIPIFY_CUB_PTX_LOG_WARP_THREADS (hipify::warp_size == 64 ? 6 : 5)
#else
#define HIPIFY_CUB_PTX_WARP_THREADS 32
#define HIPIFY_CUB_PTX_LOG_WARP_THREADS 5
#endif
#define HIPIFY_CUB_WARP_THREADS(architecture) HIPIFY_CUB_PTX_WARP_THREADS
#define HIPIFY_CUB_LOG_WARP_THREADS(architecture) HIPIFY_CUB_PTX_LOG_WARP_THREADS

#endif
