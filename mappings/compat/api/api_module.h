// Loads modules, among them the text that `hipify-rs nvcc -ptx` writes: a first line, and then `// ` and base64 on
// each.
#ifndef HIPIFY_API_MODULE_H
#define HIPIFY_API_MODULE_H
#include "api_core.h"

#ifdef HIPIFY_API
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

HIPIFY_API_BEGIN
#define HIPIFY_MODULE_START "// hipify-rs module, format 1:"

static inline int hipify_is_module_text(const void* image) {
    return image && strncmp((const char*)image, HIPIFY_MODULE_START, sizeof HIPIFY_MODULE_START - 1) == 0;
}

// The code in such a text, or any other image as it is. The runtime may read it at any time, so it is never freed.
static inline const void* hipify_module_code(const void* image) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *line, *digit;
    unsigned char* code;
    unsigned long bits = 0, count = 0;
    size_t size = 0;
    if (!hipify_is_module_text(image)) return image;
    code = (unsigned char*)calloc(strlen((const char*)image), 1);
    line = strchr((const char*)image, '\n');
    for (; code && line && strncmp(line, "\n// ", 4) == 0; line = strchr(line, '\n')) {
        for (line += 4; *line && (digit = strchr(digits, *line)) != NULL; ++line) {
            bits = bits << 6 | (unsigned long)(digit - digits);
            count += 6;
            if (count >= 8) code[size++] = (unsigned char)(bits >> (count -= 8));
        }
    }
    return code;
}

// The file's text, to be freed, if it is such a text.
static inline char* hipify_module_text_in(const char* path) {
    char start[sizeof HIPIFY_MODULE_START] = {0}, *text = NULL;
    FILE* file = path ? fopen(path, "rb") : NULL;
    long size;
    if (!file) return NULL;
    if (fread(start, 1, sizeof start - 1, file) && hipify_is_module_text(start) && fseek(file, 0, SEEK_END) == 0 &&
        (size = ftell(file)) > 0 && fseek(file, 0, SEEK_SET) == 0) {
        text = (char*)malloc((size_t)size + 1);
        if (text) text[fread(text, 1, (size_t)size, file)] = 0;
    }
    fclose(file);
    return text;
}

HIPIFY_ADAPT(hipModuleLoadData, (hipModule_t * module, const void* image), (module, hipify_module_code(image)))
HIPIFY_ADAPT(hipModuleLoadDataEx,
             (hipModule_t * module, const void* image, unsigned count, hipJitOption* options, void** values),
             (module, hipify_module_code(image), count, options, values))

static inline hipError_t hipify_hipModuleLoad(hipModule_t* module, const char* path) {
    char* text = hipify_module_text_in(path);
    hipError_t status = text ? hipify_hipModuleLoadData(module, text) : hipModuleLoad(module, path);
    free(text);
    return status;
}
HIPIFY_API_END
#endif
#endif
