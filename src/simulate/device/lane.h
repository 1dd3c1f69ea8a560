// What a lowered kernel and the runtime both know of a running thread.
#pragma once
#include <stdint.h>

namespace sim {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;

// Generic pointers reach shared and local memory through these windows, as on the GPU. `ir/values.rs` has them too.
constexpr u64 shared_window = u64(1) << 48, local_window = u64(2) << 48;
constexpr u64 page_size = 4096, address_limit = u64(1) << 47;
// What nobody has set.
constexpr u64 unset = 0xcdcdcdcdcdcdcdcd;
constexpr u32 stack_size = 256 << 10, local_size = 256 << 10;
// How often a lane may go round loops before others get a turn.
constexpr int full_fuel = 1 << 12;

// Longer chains of calls are not kept, because a recursion has exponentially many.
constexpr u32 kept_depth = 8;

// A chain of calls. Lanes that came the same way share one.
struct Call {
    Call* caller;
    u32 site, depth;
    // How many lanes are in it.
    u32 users;
    Call* first_callee;
    Call* sibling;
};

// Why a lane has stopped.
enum class Stop : u32 { meeting, exchange, barrier, sleep, fuel, end };
enum class Fault : u32 { shared, local, misaligned, stack, trap, unreachable };

struct Lane;

struct Services {
    // Returns only if all of the range is memory that a kernel may use.
    void (*check_global)(Lane&, u32 site, u64 address, u64 size, bool writes);
    void (*check_callee)(Lane&, u32 site, u64 address);
    void (*fault)(Lane&, u32 site, Fault, u64 address, u64 size, bool writes);
    void (*unsupported)(Lane&, u32 site, const char* what);
    Call* (*callee)(Call* caller, u32 site);
    void (*forget)(Call*);
    void (*serve_host_calls)();
    u64 (*cycles)(Lane&);
    u64 (*real_time)(Lane&);
};

// What is the same for all lanes of a block.
struct Place {
    const Services* services;
    void (*kernel)(Lane&);
    char* arguments;
    char* hidden_arguments;
    char* packet;
    u64* grid_barrier;
    u32 id[3];
    u32 kernel_id, fixed_shared_size;
    // The bytes of stack that the GPU gives a thread.
    u32 stack_limit;
    // Where the scheduler stopped.
    void* scheduler;
    u64 dispatch_id;
};

// What the lanes that met last brought along.
struct Exchange {
    u32 size;
    u64 active, votes;
    u64 values[64];

    bool has(u32 lane) const { return active >> lane & 1; }
};

struct Lane {
    void* stack;
    // Whom to hand over to: the next lane of the meeting, or the scheduler.
    void** next;
    // Sites are numbered in program order, so the two say how far the lane has come.
    Call* call;
    u32 site;
    Stop stop;
    u64 value;
    int fuel;
    u32 index;
    // For each page of the address space, how many bytes from its start are the device's.
    const u16* pages;
    char* shared;
    char* local;
    u32 shared_size, local_top;
    u32 id[3];
    Exchange* wave;
    Place* place;
    // The operands of a matrix instruction: four words each for A and B, and then C, which becomes D.
    u64 matrices[24];
};

// Leaves this fiber for another. Inlined, the jump back is predicted for each meeting on its own.
__attribute__((always_inline)) inline void transfer(void** from, void* to) {
    asm volatile(
        "lea -128(%%rsp), %%rsp\n push %%rbp\n lea 1f(%%rip), %%rax\n push %%rax\n"
        "mov %%rsp, (%0)\n mov %1, %%rsp\n pop %%rax\n jmp *%%rax\n"
        "1: pop %%rbp\n lea 128(%%rsp), %%rsp"
        : "+D"(from), "+S"(to)
        :
        : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0", "xmm1", "xmm2",
          "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
          "memory", "cc");
}

// Waits until no lane of the wavefront is further behind.
__attribute__((always_inline)) inline void pause(Lane& lane, u32 site, Stop why) {
    lane.site = site;
    lane.stop = why;
    lane.fuel = full_fuel;
    transfer(&lane.stack, *lane.next);
}

}  // namespace sim
