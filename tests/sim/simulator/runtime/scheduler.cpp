// Runs a grid one block at a time. Each thread is a fiber, and the lanes of a wavefront meet at every instruction that
// involves more than one of them.
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "machine.h"

extern "C" void sim_switch(void** save, void* resume);
asm(R"(
    .text
sim_switch:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
)");

namespace machine {
namespace {

constexpr size_t stack_size = 1 << 20, max_threads = 1024, max_depth = 128;
// A wavefront runs this far ahead of the others, which shows up missing barriers, but no further, as it may be spinning.
constexpr int steps_in_a_turn = 1000;
constexpr long max_steps_in_a_block = 20'000'000;

struct Thread {
    void* stack;
    Size id;
    unsigned lane, depth;
    unsigned position[max_depth];
    uint64_t value;
    bool done, at_barrier;
};

struct Wave {
    Thread* threads;
    unsigned count;
    bool done, waiting;
    Meeting meeting;
};

// The layouts that the device libraries read launch sizes from.
struct ImplicitArguments {
    Size blocks;
    uint16_t block[3], remainder[3];
    char unused[96];
    uint32_t dynamic_shared;
    char rest[132];
};
struct DispatchPacket {
    uint16_t header[2], block[3], reserved;
    Size threads;
    uint32_t private_size, shared_size;
    char rest[32];
};

Thread threads[max_threads];
Thread* current;
Wave* current_wave;
void* scheduler_stack;
void (*current_kernel)(void**);
void** current_arguments;
Size block_id;
alignas(8) ImplicitArguments implicit_arguments;
alignas(8) DispatchPacket dispatch_packet;

void thread_main() {
    current_kernel(current_arguments);
    current->done = true;
    sim_switch(&current->stack, scheduler_stack);
}

char* stacks() {
    static void* memory = mmap(nullptr, stack_size * max_threads, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) fail("no memory for the threads' stacks");
    return static_cast<char*>(memory);
}

void start(unsigned index, Size block) {
    // Staggered, or every stack would share the same few cache lines.
    void** top = reinterpret_cast<void**>(stacks() + (index + 1) * stack_size - index % 64 * 1088);
    top[-2] = reinterpret_cast<void*>(thread_main);
    Thread& thread = threads[index];
    thread.stack = top - 8;
    thread.id = {index % block.x, index / block.x % block.y, index / block.x / block.y};
    thread.lane = index % sim_wave_size;
    thread.depth = 0;
    thread.done = thread.at_barrier = false;
}

int compare(const Thread& a, const Thread& b) {
    for (unsigned i = 0; i < a.depth && i < b.depth; i++)
        if (a.position[i] != b.position[i]) return a.position[i] < b.position[i] ? -1 : 1;
    return int(a.depth) - int(b.depth);
}

// Runs the lanes that are furthest behind as far as their next meeting. As on the hardware, it is the wavefront that
// arrives at a barrier, whichever of its lanes are active.
void step(Wave& wave) {
    const Thread* last = nullptr;
    uint64_t active = 0;
    for (unsigned lane = 0; lane < wave.count; lane++) {
        const Thread& thread = wave.threads[lane];
        if (thread.done) continue;
        int order = last ? compare(thread, *last) : -1;
        if (order < 0) last = &thread, active = 0;
        if (order <= 0) active |= uint64_t(1) << lane;
    }
    wave.done = !last;
    if (wave.done) return;
    wave.waiting = last->at_barrier;
    wave.meeting.active = active;
    for (unsigned lane = 0; lane < wave.count; lane++) {
        wave.meeting.values[lane] = wave.threads[lane].value;
        if (wave.meeting.has(lane)) wave.threads[lane].at_barrier = false;
    }
    if (wave.waiting) return;
    current_wave = &wave;
    for (unsigned lane = 0; lane < wave.count; lane++) {
        if (!wave.meeting.has(lane)) continue;
        current = &wave.threads[lane];
        sim_switch(&scheduler_stack, current->stack);
    }
}

void run_block(Size block) {
    memset(__start_sim_shared, unset_byte, __stop_sim_shared - __start_sim_shared);
    unsigned count = block.x * block.y * block.z;
    for (unsigned index = 0; index < count; index++) start(index, block);
    std::vector<Wave> waves;
    for (unsigned first = 0; first < count; first += sim_wave_size)
        waves.push_back({threads + first, std::min(sim_wave_size, count - first), false, false, {}});

    long steps = 0;
    while (std::any_of(waves.begin(), waves.end(), [](const Wave& wave) { return !wave.done; })) {
        for (Wave& wave : waves)
            for (int i = 0; i < steps_in_a_turn && !wave.done && !wave.waiting; i++, steps++) step(wave);
        if (std::all_of(waves.begin(), waves.end(), [](const Wave& wave) { return wave.done || wave.waiting; }))
            for (Wave& wave : waves) wave.waiting = false;
        if (steps > max_steps_in_a_block) fail("a block does not finish; is it deadlocked?");
    }
}

}  // namespace

void fail(const char* what, const char* detail) {
    fflush(stdout);
    fprintf(stderr, "simulator, %u lanes: %s%s\n", sim_wave_size, what, detail);
    _Exit(3);
}

void launch(void (*kernel)(void**), void** arguments, Size grid, Size block, size_t dynamic_shared) {
    current_kernel = kernel;
    current_arguments = arguments;
    uint16_t x = block.x, y = block.y, z = block.z;
    implicit_arguments = {grid, {x, y, z}, {}, {}, uint32_t(dynamic_shared), {}};
    dispatch_packet = {{}, {x, y, z}, 0, {grid.x * x, grid.y * y, grid.z * z}, 0, uint32_t(dynamic_shared), {}};
    for (block_id.z = 0; block_id.z < grid.z; block_id.z++)
        for (block_id.y = 0; block_id.y < grid.y; block_id.y++)
            for (block_id.x = 0; block_id.x < grid.x; block_id.x++) run_block(block);
}

unsigned lane() { return current->lane; }

const Meeting& meet(uint64_t value) {
    current->value = value;
    sim_switch(&current->stack, scheduler_stack);
    return current_wave->meeting;
}

extern "C" {
void sim_enter(unsigned position) {
    if (current->depth == max_depth) fail("calls are nested too deeply");
    current->position[current->depth++] = position;
}
void sim_leave() { current->depth--; }
void sim_converge() { meet(0); }
void sim_unsupported(const char* what) { fail("not simulated: ", what); }
void sim_trap() { fail("the kernel trapped"); }

void sim_amdgcn_s_barrier() {
    current->at_barrier = true;
    meet(0);
}
unsigned sim_amdgcn_workitem_id_x() { return current->id.x; }
unsigned sim_amdgcn_workitem_id_y() { return current->id.y; }
unsigned sim_amdgcn_workitem_id_z() { return current->id.z; }
unsigned sim_amdgcn_workgroup_id_x() { return block_id.x; }
unsigned sim_amdgcn_workgroup_id_y() { return block_id.y; }
unsigned sim_amdgcn_workgroup_id_z() { return block_id.z; }
void* sim_amdgcn_implicitarg_ptr() { return &implicit_arguments; }
void* sim_amdgcn_dispatch_ptr() { return &dispatch_packet; }
bool sim_amdgcn_is_shared(char* p) { return p >= __start_sim_shared && p < __stop_sim_shared; }
bool sim_amdgcn_is_private(char* p) { return p >= stacks() && p < stacks() + stack_size * max_threads; }
}

}  // namespace machine
