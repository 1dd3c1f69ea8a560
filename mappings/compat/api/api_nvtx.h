// NVTX's attributes and domains on ROCTx, which keeps the text of a mark or a range and nothing else.
#ifndef HIPIFY_API_NVTX_H
#define HIPIFY_API_NVTX_H
#include "api_core.h"

#ifdef HIPIFY_API
#if __has_include(<roctracer/roctx.h>)
HIPIFY_API_BEGIN
#include <roctracer/roctx.h>
#include <stdlib.h>
#include <string.h>

#define hipify_nvtx_version 3
#define hipify_nvtx_attributes_size ((uint16_t)sizeof(hipify_nvtx_attributes))
enum { hipify_nvtx_color_unknown, hipify_nvtx_color_argb };
enum { hipify_nvtx_message_unknown, hipify_nvtx_ascii, hipify_nvtx_unicode, hipify_nvtx_registered };
enum {
    hipify_nvtx_payload_unknown,
    hipify_nvtx_uint64,
    hipify_nvtx_int64,
    hipify_nvtx_double,
    hipify_nvtx_uint32,
    hipify_nvtx_int32,
    hipify_nvtx_float
};

typedef struct hipify_nvtx_domain_data* hipify_nvtx_domain;
// Points at a copy of the text.
typedef struct hipify_nvtx_string_data* hipify_nvtx_string;

typedef struct hipify_nvtx_attributes {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    union {
        const char* ascii;
        const wchar_t* unicode;
        hipify_nvtx_string registered;
    } message;
} hipify_nvtx_attributes;

static inline const char* hipify_nvtx_text(const hipify_nvtx_attributes* event) {
    const char* text = NULL;
    if (event->messageType == hipify_nvtx_ascii) text = event->message.ascii;
    if (event->messageType == hipify_nvtx_registered) text = (const char*)event->message.registered;
    return text ? text : "";
}

// As in NVTX, a registered string lasts as long as the process.
static inline hipify_nvtx_string hipify_nvtx_register(hipify_nvtx_domain domain, const char* text) {
    size_t bytes = strlen(text) + 1;
    void* copy = malloc(bytes);
    (void)domain;
    return (hipify_nvtx_string)(copy ? memcpy(copy, text, bytes) : NULL);
}

static inline void hipify_roctxMark(const hipify_nvtx_attributes* event) { roctxMarkA(hipify_nvtx_text(event)); }
static inline int hipify_roctxRangePush(const hipify_nvtx_attributes* event) {
    return roctxRangePushA(hipify_nvtx_text(event));
}
static inline roctx_range_id_t hipify_roctxRangeStart(const hipify_nvtx_attributes* event) {
    return roctxRangeStartA(hipify_nvtx_text(event));
}

// There is one domain.
static inline hipify_nvtx_domain hipify_nvtx_domain_create(const char* name) {
    return (void)name, (hipify_nvtx_domain)0;
}
static inline void hipify_nvtx_domain_destroy(hipify_nvtx_domain domain) { (void)domain; }
static inline void hipify_nvtx_domain_mark(hipify_nvtx_domain domain, const hipify_nvtx_attributes* event) {
    (void)domain, hipify_roctxMark(event);
}
static inline int hipify_nvtx_domain_push(hipify_nvtx_domain domain, const hipify_nvtx_attributes* event) {
    return (void)domain, hipify_roctxRangePush(event);
}
static inline int hipify_nvtx_domain_pop(hipify_nvtx_domain domain) { return (void)domain, roctxRangePop(); }
static inline roctx_range_id_t hipify_nvtx_domain_start(hipify_nvtx_domain domain,
                                                        const hipify_nvtx_attributes* event) {
    return (void)domain, hipify_roctxRangeStart(event);
}
static inline void hipify_nvtx_domain_end(hipify_nvtx_domain domain, roctx_range_id_t range) {
    (void)domain, roctxRangeStop(range);
}

// Threads, streams and the like cannot be given names.
#define hipify_nvtx_name(object, name) ((void)(object), (void)(name))
HIPIFY_API_END
#endif
#endif
#endif
