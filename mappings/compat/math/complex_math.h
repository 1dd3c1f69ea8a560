// The size and the quotient of cuComplex.h. HIP squares the operands, which loses half of the range of exponents.
// It is C, as cuComplex.h is.
#ifndef HIPIFY_COMPLEX_MATH_H
#define HIPIFY_COMPLEX_MATH_H
#if defined(__HIP__)
#define HIPIFY_SEES_COMPLEX
#elif defined(__HIP_PLATFORM_AMD__) && defined(__has_include)
#if __has_include(<hip/hip_complex.h>)
#define HIPIFY_SEES_COMPLEX
#endif
#endif

#ifdef HIPIFY_SEES_COMPLEX
#ifdef __cplusplus
extern "C++" {
#endif
#ifndef __HIPCC_RTC__
#include <hip/hip_complex.h>
#include <math.h>
#endif

#ifdef __HIP__
#define HIPIFY_COMPLEX_FN __attribute__((host, device, unused)) static inline
#else
#define HIPIFY_COMPLEX_FN static inline
#endif

// A NaN wins over an infinity, unlike in hypot. Scaling by powers of two is exact, so ordinary quotients stay HIP's.
#define HIPIFY_COMPLEX(F, Complex, f)                                     \
    HIPIFY_COMPLEX_FN F hipify_Cabs##f(Complex z) {                       \
        F bound = fabs##f(z.x) + fabs##f(z.y);                            \
        return bound >= 0 ? hypot##f(z.x, z.y) : bound;                   \
    }                                                                     \
    HIPIFY_COMPLEX_FN Complex hipify_Cdiv##f(Complex p, Complex q) {      \
        int above = 0, below = 0;                                         \
        (void)frexp##f(fmax##f(fabs##f(p.x), fabs##f(p.y)), &above);      \
        (void)frexp##f(fmax##f(fabs##f(q.x), fabs##f(q.y)), &below);      \
        F a = ldexp##f(p.x, -above), b = ldexp##f(p.y, -above);           \
        F c = ldexp##f(q.x, -below), d = ldexp##f(q.y, -below);           \
        p.x = ldexp##f((a * c + b * d) / (c * c + d * d), above - below); \
        p.y = ldexp##f((b * c - a * d) / (c * c + d * d), above - below); \
        return p;                                                         \
    }
HIPIFY_COMPLEX(float, hipFloatComplex, f)
HIPIFY_COMPLEX(double, hipDoubleComplex, )

#undef HIPIFY_COMPLEX
#undef HIPIFY_COMPLEX_FN
#undef HIPIFY_SEES_COMPLEX
#ifdef __cplusplus
}  // extern "C++"
#endif
#endif
#endif
