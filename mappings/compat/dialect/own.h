// Marks a function that the project defines and that HIP or these headers may have too. The attribute makes it another
// overload rather than a second definition, and the better one, so calls reach the project's code as they did in CUDA.
#ifndef HIPIFY_OWN_H
#define HIPIFY_OWN_H

#if defined(__clang__) && defined(__cplusplus)
#define HIPIFY_OWN \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wgcc-compat\"") \
    __attribute__((enable_if(true, ""))) _Pragma("clang diagnostic pop")
#else
#define HIPIFY_OWN
#endif

#endif
