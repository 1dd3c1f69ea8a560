#include "config.h"

// config.h rules these out. They are translated, but not reported.
#if USE_PARAMS
void by_value() { cudaFuncGetParamInfo(0, 0, 0, 0); cudaFree(0); }
#endif
#ifndef HAS_FALLBACK
void by_presence() { cudaFuncGetParamInfo(0, 0, 0, 0); }
#endif
#ifdef ON_NVIDIA
#include "nvidia_only.h"
#endif

// Reported: a default that the build may override, and a macro that no file defines.
#if USE_EGL
void by_default() { cudaFuncGetParamInfo(0, 0, 0, 0); }
#endif
#ifdef FROM_THE_BUILD
void by_build() { cudaFuncGetParamInfo(0, 0, 0, 0); }
#endif
