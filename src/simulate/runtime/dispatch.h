// Runs the blocks of a launch on all cores.
#pragma once
#include "block.h"

namespace sim {

// How many blocks fit on one multiprocessor.
u32 resident_blocks(const Kernel& kernel, u32 threads, u64 dynamic_shared);
// What `hipLimitStackSize` is set to.
u32 stack_limit();
// Returns when the kernel has ended.
void dispatch(const Launch& launch);

}  // namespace sim
