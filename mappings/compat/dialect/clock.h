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

// A macro's call may be on either side.
#ifndef __HIPCC_RTC__
#include <time.h>
__host__ inline clock_t hipify_clock() { return clock(); }
#endif
HIPIFY_DEVICE_FN long long hipify_clock() { return hipify_cycles(); }

}  // extern "C++"
#else
#define hipify_clock clock
#endif
#endif
