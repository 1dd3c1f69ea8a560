// Opens the body of a loop whose lanes must meet at the end of each round. Without it, clang may give a branch in the
// body a loop of its own, or move it behind the loop, and the lanes that took it then wait for the others for ever.
#ifndef HIPIFY_IN_STEP_H
#define HIPIFY_IN_STEP_H

#if defined(__HIP_DEVICE_COMPILE__) && defined(__cplusplus)
extern "C++" {
// It takes no instruction, but the optimizer must neither copy it nor move it into a branch.
// clang warns of a clean-up whose name is qualified.
__attribute__((host, device, always_inline)) inline void hipify_meet(const char*) { __builtin_amdgcn_wave_barrier(); }
}
// Every way out of the body passes the one clean-up: `continue`, `break` and `return` too.
#define HIPIFY_STEP_GUARD __attribute__((cleanup(hipify_meet), unused)) char hipify_in_step = 0
#define HIPIFY_IN_STEP HIPIFY_STEP_GUARD;
// The same before the body, which then needs no braces.
#define HIPIFY_EACH_IN_STEP      \
    if (HIPIFY_STEP_GUARD) {     \
        __builtin_unreachable(); \
    } else
#else
#define HIPIFY_IN_STEP
#define HIPIFY_EACH_IN_STEP
#endif

#endif
