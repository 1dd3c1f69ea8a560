// With relocatable device code, clang gives a `static` device variable another name once host code uses it. A kernel
// that came before keeps the old name, and does not link. So the host uses the variable at once.
#ifndef HIPIFY_HOST_USES_H
#define HIPIFY_HOST_USES_H

#if defined(__CLANG_RDC__) && !defined(__HIPCC_RTC__)
#define HIPIFY_HOST_USES(variable)                                                            \
    static inline __attribute__((host, unused)) const volatile void* hipify_at_##variable() { \
        return __builtin_addressof(variable);                                                 \
    }
#else
#define HIPIFY_HOST_USES(variable)
#endif

#endif
