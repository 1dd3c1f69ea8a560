// Hopper's tensor maps. Libraries name them in code that older GPUs never run, so all of it compiles, and the functions
// fail as they do on such a GPU.
#ifndef HIPIFY_API_TENSOR_MAP_H
#define HIPIFY_API_TENSOR_MAP_H
#include "api_core.h"

#ifdef HIPIFY_API
#include <stdint.h>
#include <stdio.h>
#include <string.h>

HIPIFY_API_BEGIN
#define CU_TENSOR_MAP_NUM_QWORDS 16

#ifdef _MSC_VER
typedef struct __declspec(align(64)) CUtensorMap_st {
#else
typedef struct __attribute__((aligned(64))) CUtensorMap_st {
#endif
    uint64_t opaque[CU_TENSOR_MAP_NUM_QWORDS];
} CUtensorMap;

typedef enum CUtensorMapDataType_enum {
    CU_TENSOR_MAP_DATA_TYPE_UINT8,
    CU_TENSOR_MAP_DATA_TYPE_UINT16,
    CU_TENSOR_MAP_DATA_TYPE_UINT32,
    CU_TENSOR_MAP_DATA_TYPE_INT32,
    CU_TENSOR_MAP_DATA_TYPE_UINT64,
    CU_TENSOR_MAP_DATA_TYPE_INT64,
    CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
    CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
    CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
    CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
    CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
    CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
    CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
    CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B,
    CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B,
    CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B
} CUtensorMapDataType;

typedef enum CUtensorMapInterleave_enum {
    CU_TENSOR_MAP_INTERLEAVE_NONE,
    CU_TENSOR_MAP_INTERLEAVE_16B,
    CU_TENSOR_MAP_INTERLEAVE_32B
} CUtensorMapInterleave;

typedef enum CUtensorMapSwizzle_enum {
    CU_TENSOR_MAP_SWIZZLE_NONE,
    CU_TENSOR_MAP_SWIZZLE_32B,
    CU_TENSOR_MAP_SWIZZLE_64B,
    CU_TENSOR_MAP_SWIZZLE_128B,
    CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B,
    CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B_FLIP_8B,
    CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B
} CUtensorMapSwizzle;

typedef enum CUtensorMapL2promotion_enum {
    CU_TENSOR_MAP_L2_PROMOTION_NONE,
    CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
    CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
    CU_TENSOR_MAP_L2_PROMOTION_L2_256B
} CUtensorMapL2promotion;

typedef enum CUtensorMapFloatOOBfill_enum {
    CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
    CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
} CUtensorMapFloatOOBfill;

typedef enum CUtensorMapIm2ColWideMode_enum {
    CU_TENSOR_MAP_IM2COL_WIDE_MODE_W,
    CU_TENSOR_MAP_IM2COL_WIDE_MODE_W128
} CUtensorMapIm2ColWideMode;

#define HIPIFY_TENSOR_MAP_FUNCTION(name, version, parameters) \
    typedef hipError_t(*PFN_##name) parameters;               \
    typedef PFN_##name PFN_##name##_v##version;               \
    static inline hipError_t name parameters { return hipErrorNotSupported; }
#define HIPIFY_TENSOR                                                                                \
    CUtensorMap *map, CUtensorMapDataType type, uint32_t rank, void *address, const uint64_t *sizes, \
        const uint64_t *strides
#define HIPIFY_LAYOUT CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill

#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif
HIPIFY_TENSOR_MAP_FUNCTION(cuTensorMapEncodeTiled, 12000,
                           (HIPIFY_TENSOR, const uint32_t* box, const uint32_t* steps, CUtensorMapInterleave interleave,
                            HIPIFY_LAYOUT))
HIPIFY_TENSOR_MAP_FUNCTION(cuTensorMapEncodeIm2col, 12000,
                           (HIPIFY_TENSOR, const int* lower, const int* upper, uint32_t channels, uint32_t pixels,
                            const uint32_t* steps, CUtensorMapInterleave interleave, HIPIFY_LAYOUT))
HIPIFY_TENSOR_MAP_FUNCTION(cuTensorMapEncodeIm2colWide, 12080,
                           (HIPIFY_TENSOR, int lower, int upper, uint32_t channels, uint32_t pixels,
                            const uint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapIm2ColWideMode mode,
                            HIPIFY_LAYOUT))
HIPIFY_TENSOR_MAP_FUNCTION(cuTensorMapReplaceAddress, 12000, (CUtensorMap * map, void* address))
#undef HIPIFY_TENSOR_MAP_FUNCTION
#undef HIPIFY_TENSOR
#undef HIPIFY_LAYOUT

// Libraries look those functions up, so as not to link to the driver. HIP's own look-up knows none of CUDA's names.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wgcc-compat"
#define HIPIFY_ONLY_TENSOR_MAPS                                                   \
    __attribute__((diagnose_if(__builtin_strncmp(symbol, "cuTensorMap", 11) != 0, \
                               "HIP cannot look up this function by CUDA's name; call it directly", "error")))
#else
#define HIPIFY_ONLY_TENSOR_MAPS
#endif
#ifdef __cplusplus
#define HIPIFY_OPTIONAL = NULL
#else
#define HIPIFY_OPTIONAL
#endif

enum { hipify_enable_default, hipify_enable_legacy_stream, hipify_enable_per_thread_stream };

static inline hipError_t hipify_find_entry_point(const char* symbol, void** function,
                                                 hipDriverProcAddressQueryResult* status) {
    *function = !strcmp(symbol, "cuTensorMapEncodeTiled")        ? (void*)(uintptr_t)cuTensorMapEncodeTiled
                : !strcmp(symbol, "cuTensorMapEncodeIm2col")     ? (void*)(uintptr_t)cuTensorMapEncodeIm2col
                : !strcmp(symbol, "cuTensorMapEncodeIm2colWide") ? (void*)(uintptr_t)cuTensorMapEncodeIm2colWide
                : !strcmp(symbol, "cuTensorMapReplaceAddress")   ? (void*)(uintptr_t)cuTensorMapReplaceAddress
                                                                 : NULL;
    if (status) *status = *function ? HIP_GET_PROC_ADDRESS_SUCCESS : HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    if (*function) return hipSuccess;
    fprintf(stderr, "hipify-rs: HIP cannot look up %s by CUDA's name; call it directly\n", symbol);
    return hipErrorNotSupported;
}

// A project's arm for ROCm may have macros in their place.
#ifndef cudaGetDriverEntryPoint
static inline hipError_t cudaGetDriverEntryPoint(const char* symbol, void** function, unsigned long long flags,
                                                 hipDriverProcAddressQueryResult* status HIPIFY_OPTIONAL)
    HIPIFY_ONLY_TENSOR_MAPS {
    return hipify_find_entry_point(symbol, function, status);
}
#endif
#ifndef cudaGetDriverEntryPointByVersion
static inline hipError_t cudaGetDriverEntryPointByVersion(
    const char* symbol, void** function, unsigned version, unsigned long long flags,
    hipDriverProcAddressQueryResult* status HIPIFY_OPTIONAL) HIPIFY_ONLY_TENSOR_MAPS {
    return hipify_find_entry_point(symbol, function, status);
}
#endif
#undef HIPIFY_ONLY_TENSOR_MAPS
#undef HIPIFY_OPTIONAL
HIPIFY_API_END
#endif
#endif
