// Builds a kernel for the threads that its own file launches it with, and so with more registers for each. That holds
// only in a unit where no other file names the kernel. Such a unit starts with `#define HIPIFY_ALL_SEEN_name 1,`.
#ifndef HIPIFY_INFERRED_BOUND_H
#define HIPIFY_INFERRED_BOUND_H

#if defined(__cplusplus) && defined(__HIP__) && !defined(__HIPCC_RTC__) && !defined(HIPIFY_NO_INFERRED_BOUNDS)
// With internal linkage, the linker cannot give this copy of a template to a unit that launches more threads.
#define HIPIFY_BOUNDED(threads)      \
    __attribute__((internal_linkage, \
                   amdgpu_flat_work_group_size(1, (threads) >= 1 && (threads) <= 1024 ? (threads) : 1024)))
#define HIPIFY_UNBOUNDED(threads)
// The unit's comma moves the arguments up by one. For Windows, clang would ignore a comma that stood alone.
#define HIPIFY_THIRD_OF(first, second, third, ...) third
#define HIPIFY_IF_COMMA(comma, yes, no) HIPIFY_THIRD_OF(comma, yes, no, ~)
#define HIPIFY_INFERRED_BOUND(name, threads) \
    HIPIFY_IF_COMMA(HIPIFY_ALL_SEEN_##name, HIPIFY_BOUNDED, HIPIFY_UNBOUNDED)(threads)
#else
#define HIPIFY_INFERRED_BOUND(name, threads)
#endif

#endif
