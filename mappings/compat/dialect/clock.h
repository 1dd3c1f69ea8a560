// A count of cycles that does not start again. That of RDNA 2 and 3 has only 20 bits, so there it is worked out from
// the clock of 100 MHz, as if the GPU ran at 2.5 GHz.
#ifndef HIPIFY_CLOCK_H
#define HIPIFY_CLOCK_H
#include "builtin.h"
#if defined(__cplusplus) && defined(__HIP__)
extern "C++" {

HIPIFY_YIELDING HIPIFY_DEVICE_FN long long hipify_cycles() {
#if defined(__GFX10__) || defined(__GFX11__)
    return wall_clock64() * 25;
#else
    return clock64();
#endif
}

}  // extern "C++"
#endif

// The host has a `clock` of its own.
#ifdef __HIP_DEVICE_COMPILE__
#define hipify_clock hipify_cycles
#else
#define hipify_clock clock
#endif
#endif
