// The driver's old way to launch: a function is given its shape and its arguments first, and keeps them.
#ifndef HIPIFY_API_LEGACY_LAUNCH_H
#define HIPIFY_API_LEGACY_LAUNCH_H
#include "api_core.h"

#ifdef HIPIFY_API
#include <stdlib.h>
#include <string.h>

// All files of a program share one list.
#if defined(__GNUC__) || defined(__clang__)
#define HIPIFY_EXCHANGE(place, value) __atomic_exchange_n(place, value, __ATOMIC_SEQ_CST)
#else
#include <intrin.h>
#define HIPIFY_EXCHANGE(place, value) _InterlockedExchange(place, value)
#endif
#ifdef _WIN32
#define HIPIFY_ONE_COPY __declspec(selectany)
#else
#define HIPIFY_ONE_COPY __attribute__((weak, visibility("default")))
#endif

HIPIFY_API_BEGIN
struct hipify_kept_launch {
    struct hipify_kept_launch* next;
    hipFunction_t function;
    unsigned x, y, z, shared;
    size_t size;
    char arguments[4096];
};
HIPIFY_ONE_COPY struct hipify_kept_launch* hipify_kept_launches = 0;
HIPIFY_ONE_COPY long hipify_kept_launches_lock = 0;

static inline struct hipify_kept_launch* hipify_launch_of(hipFunction_t function) {
    struct hipify_kept_launch* kept;
    if (!function) return 0;
    while (HIPIFY_EXCHANGE(&hipify_kept_launches_lock, 1)) continue;
    for (kept = hipify_kept_launches; kept && kept->function != function;) kept = kept->next;
    if (!kept && (kept = (struct hipify_kept_launch*)calloc(1, sizeof *kept)) != 0) {
        kept->function = function;
        kept->next = hipify_kept_launches;
        hipify_kept_launches = kept;
    }
    (void)HIPIFY_EXCHANGE(&hipify_kept_launches_lock, 0);
    return kept;
}

static inline hipError_t hipify_cuFuncSetBlockShape(hipFunction_t function, int x, int y, int z) {
    struct hipify_kept_launch* kept = hipify_launch_of(function);
    if (!kept) return hipErrorInvalidHandle;
    if (x < 1 || y < 1 || z < 1) return hipErrorInvalidValue;
    kept->x = (unsigned)x;
    kept->y = (unsigned)y;
    kept->z = (unsigned)z;
    return hipSuccess;
}

static inline hipError_t hipify_cuFuncSetSharedSize(hipFunction_t function, unsigned bytes) {
    struct hipify_kept_launch* kept = hipify_launch_of(function);
    if (!kept) return hipErrorInvalidHandle;
    kept->shared = bytes;
    return hipSuccess;
}

static inline hipError_t hipify_cuParamSetSize(hipFunction_t function, unsigned bytes) {
    struct hipify_kept_launch* kept = hipify_launch_of(function);
    if (!kept) return hipErrorInvalidHandle;
    if (bytes > sizeof kept->arguments) return hipErrorInvalidValue;
    kept->size = bytes;
    return hipSuccess;
}

static inline hipError_t hipify_cuParamSetv(hipFunction_t function, int offset, const void* value, unsigned bytes) {
    struct hipify_kept_launch* kept = hipify_launch_of(function);
    if (!kept) return hipErrorInvalidHandle;
    if (offset < 0 || !value || (size_t)offset + bytes > sizeof kept->arguments) return hipErrorInvalidValue;
    memcpy(kept->arguments + offset, value, bytes);
    return hipSuccess;
}
static inline hipError_t hipify_cuParamSeti(hipFunction_t function, int offset, unsigned value) {
    return hipify_cuParamSetv(function, offset, &value, sizeof value);
}
static inline hipError_t hipify_cuParamSetf(hipFunction_t function, int offset, float value) {
    return hipify_cuParamSetv(function, offset, &value, sizeof value);
}

static inline hipError_t hipify_cuLaunchGridAsync(hipFunction_t function, int width, int height, hipStream_t stream) {
    struct hipify_kept_launch* kept = hipify_launch_of(function);
    void* packed[5] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, 0, HIP_LAUNCH_PARAM_BUFFER_SIZE, 0, HIP_LAUNCH_PARAM_END};
    if (!kept) return hipErrorInvalidHandle;
    packed[1] = kept->arguments;
    packed[3] = &kept->size;
    return hipModuleLaunchKernel(function, (unsigned)width, (unsigned)height, 1, kept->x, kept->y, kept->z,
                                 kept->shared, stream, 0, kept->size ? packed : 0);
}
static inline hipError_t hipify_cuLaunchGrid(hipFunction_t function, int width, int height) {
    return hipify_cuLaunchGridAsync(function, width, height, 0);
}
static inline hipError_t hipify_cuLaunch(hipFunction_t function) { return hipify_cuLaunchGrid(function, 1, 1); }
HIPIFY_API_END
#endif
#endif
