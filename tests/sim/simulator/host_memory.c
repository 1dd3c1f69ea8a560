// Pins the stack, the variables and the heap, so that a test's kernels can use plain host pointers.
#include <malloc.h>
#include <unistd.h>

int hipHostRegister(void* start, size_t size, unsigned flags);
extern char __executable_start[], _end[];

__attribute__((constructor)) static void pin(void) {
    const size_t stack = 8 << 20, heap = 1 << 30;
    mallopt(M_MMAP_MAX, 0);
    if (hipHostRegister((char*)__builtin_frame_address(0) - stack, stack + 4096, 0) ||
        hipHostRegister(__executable_start, _end - __executable_start, 0) || hipHostRegister(_end, 2 * heap, 0))
        _exit(99);
}
