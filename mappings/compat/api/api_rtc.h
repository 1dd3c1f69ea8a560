// NVRTC takes arrays of constant strings, which hipRTC accepts only from ROCm 7.
#ifndef HIPIFY_API_RTC_H
#define HIPIFY_API_RTC_H
#include "api_core.h"

#ifdef HIPIFY_API
HIPIFY_API_BEGIN
#include <hip/hiprtc.h>

static inline hiprtcResult hipify_hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char* name,
                                                      int count, const char* const* headers, const char* const* names) {
    return hiprtcCreateProgram(program, source, name, count, (const char**)headers, (const char**)names);
}
static inline hiprtcResult hipify_hiprtcCompileProgram(hiprtcProgram program, int count, const char* const* options) {
    return hiprtcCompileProgram(program, count, (const char**)options);
}
HIPIFY_API_END
#endif
#endif
