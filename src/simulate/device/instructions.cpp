// The GPU's instructions, which are linked into each lowered kernel as bitcode.
//
// A call of `llvm.a.b.f32` becomes one of `sim_a_b_f32`, or failing that of `sim_a_b`. Each takes the lane, the site
// and the bits of the arguments, and returns the result's bits. To simulate another intrinsic, define its function.
#include "lane.h"

using namespace sim;

#define SIM(name, ...)                                                                    \
    extern "C" __attribute__((always_inline)) u64 sim_##name([[maybe_unused]] Lane& lane, \
                                                             [[maybe_unused]] u32 site __VA_OPT__(, ) __VA_ARGS__)

[[noreturn]] static inline void unsupported(Lane& lane, u32 site, const char* what) {
    lane.place->services->unsupported(lane, site, what);
    __builtin_unreachable();
}

[[noreturn]] __attribute__((cold, noinline)) static void fault(Lane& lane, u32 site, Fault kind, u64 address = 0,
                                                               u64 size = 0, bool writes = false) {
    lane.place->services->fault(lane, site, kind, address, size, writes);
    __builtin_unreachable();
}

#include "access.h"
#include "cross_lane.h"
#include "control.h"
#include "floats.h"
#include "integers.h"
#include "matrix.h"
