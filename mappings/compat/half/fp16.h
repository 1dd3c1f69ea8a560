// Takes the place of cuda_fp16.h: HIP's half, with CUDA's comparison operators.
#ifndef HIPIFY_FP16_H
#define HIPIFY_FP16_H
#include "half_compare.h"
#include "host_conversions.h"
#ifdef HIPIFY_SEES_HIP
extern "C++" {
#ifndef __HIPCC_RTC__
#include <hip/hip_fp16.h>
#endif

// HIP's own hold for a NaN, or when only one element of a pair agrees.
#if defined(__HIP__) && !defined(__HIP_NO_HALF_OPERATORS__)
HIPIFY_PREFERRED_COMPARISON(<=, __half, __hle)
HIPIFY_PREFERRED_COMPARISON(>=, __half, __hge)
#ifndef __HIP_NO_HALF2_OPERATORS__
HIPIFY_PREFERRED_COMPARISON(!=, __half2, hipify_hbneu2)
HIPIFY_PREFERRED_COMPARISON(<=, __half2, hipify_hble2)
HIPIFY_PREFERRED_COMPARISON(>=, __half2, hipify_hbge2)
#endif
#endif

}  // extern "C++"
#endif
#endif
