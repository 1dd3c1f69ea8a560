#include "block.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "memory.h"

namespace sim {
namespace {

// A lane's stack and its local memory meet in one page, which is all that most lanes touch. The odd size spreads
// lanes over the cache's sets.
constexpr u64 fiber_size = stack_size + local_size + page_size;
// Effort is counted in meetings. A block is examined for a hang after so much.
constexpr u32 effort_of_turn = 4096, effort_of_wait = 64;
// A wavefront runs far ahead of the others, so that a missing barrier shows.
constexpr u32 meetings_in_a_row = 1024;

// `transfer` leaves the address of the scheduler's or the previous lane's stack pointer in the first argument, so the
// lane comes on the stack.
__attribute__((naked)) void enter_fiber() { asm("pop %rdi\n pop %rax\n call *%rax"); }

[[noreturn]] void run_fiber(Lane& lane) {
    for (;;) {
        lane.place->kernel(lane);
        pause(lane, 0, Stop::end);
    }
}

bool is_behind(const Lane& a, const Lane& b) {
    const Call *x = a.call, *y = b.call;
    u32 x_site = a.site, y_site = b.site;
    while (x != y) {
        u32 x_depth = x->depth, y_depth = y->depth;
        if (x_depth >= y_depth) x_site = x->site, x = x->caller;
        if (y_depth >= x_depth) y_site = y->site, y = y->caller;
    }
    return x_site < y_site;
}

template <class Visit>
void for_each_lane(Wave& wave, u64 lanes, Visit visit) {
    for (; lanes; lanes &= lanes - 1) visit(wave.lanes[__builtin_ctzll(lanes)]);
}

bool was_seen(std::unordered_set<u64>& seen, u64 state) {
    if (seen.size() > 4096) seen.clear();
    return !seen.insert(state).second;
}

}  // namespace

Block::Block(u32 threads, u32 lanes_per_wave) : Place(), lanes(threads) {
    void* mapping =
        mmap(nullptr, threads * fiber_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) unsupported("so many resident threads: this machine has no room for their stacks");
    madvise(mapping, threads * fiber_size, MADV_NOHUGEPAGE);
    fibers = static_cast<char*>(mapping);
    for (u32 thread = 0; thread < threads; thread++) {
        Lane& lane = lanes[thread];
        lane.index = thread % lanes_per_wave;
        if (lane.index == 0) {
            waves.emplace_back().lanes = &lane;
            waves.back().size = lanes_per_wave;
        }
        lane.wave = &waves.back();
        lane.place = this;
        lane.pages = memory::pages();
        lane.local = fibers + thread * fiber_size + stack_size + 1024 + thread * 320 % 2560;
        void** stack = reinterpret_cast<void**>(lane.local) - 3;
        stack[0] = reinterpret_cast<void*>(enter_fiber), stack[1] = &lane,
        stack[2] = reinterpret_cast<void*>(run_fiber);
        lane.stack = stack;
    }
}

Block::~Block() { munmap(fibers, lanes.size() * fiber_size); }

void Block::start(const Launch& what, const Place& common, u64 number) {
    static_cast<Place&>(*this) = common;
    launch = &what;
    id[0] = number % what.grid.x, id[1] = number / what.grid.x % what.grid.y,
    id[2] = number / what.grid.x / what.grid.y;
    shared.assign(what.kernel->shared_size + what.dynamic_shared, char(unset));
    live_threads = lanes.size();
    repeats = slept = read_clock = false;
    effort = 0;
    if (!seen_shared.empty()) seen_shared.clear();
    for (Wave& wave : waves) {
        wave.live = 0, wave.at_barrier = false;
        if (!wave.seen.empty()) wave.seen.clear();
    }
    u32 x = 0, y = 0, z = 0;
    for (Lane& lane : lanes) {
        lane.id[0] = x, lane.id[1] = y, lane.id[2] = z;
        if (++x == what.block.x && (x = 0, ++y == what.block.y)) y = 0, z++;
        lane.shared = shared.data(), lane.shared_size = shared.size(), lane.local_top = 0;
        lane.call = &root, lane.site = 0, lane.stop = Stop::meeting, lane.fuel = full_fuel;
        static_cast<Wave*>(lane.wave)->live |= u64(1) << lane.index;
    }
    for (Wave& wave : waves) choose(wave);
}

// Finds the lanes that are furthest behind, and chains them.
void Block::choose(Wave& wave) {
    Lane* first = nullptr;
    u64 active = 0;
    for_each_lane(wave, wave.live, [&](Lane& lane) {
        u64 bit = u64(1) << lane.index;
        if (lane.stop == Stop::end) {
            wave.live &= ~bit, live_threads--;
        } else if (first && lane.site == first->site && lane.call == first->call) {
            active |= bit;
        } else if (!first || is_behind(lane, *first)) {
            first = &lane, active = bit;
        }
    });
    wave.chosen = first;
    if (!first) return;
    if (std::exchange(wave.active, active) != active) {
        void** unused;
        void*** link = &unused;
        for_each_lane(wave, active, [&](Lane& lane) { *link = &lane.stack, link = &lane.next; });
        *link = &scheduler;
    }
    if (first->stop != Stop::exchange) return;
    wave.votes = 0;
    for_each_lane(wave, active, [&](Lane& lane) {
        wave.values[lane.index] = lane.value;
        wave.votes |= (lane.value & 1) << lane.index;
    });
}

// Whether it could go on at once, or has reached a barrier or its end. Otherwise it sleeps.
bool Block::advance(Wave& wave) {
    wave.has_run = true;
    for (u32 meetings = 0; meetings < meetings_in_a_row; meetings++) {
        transfer(&scheduler, wave.chosen->stack);
        effort++;
        choose(wave);
        if (!wave.chosen) break;
        // The hardware counts wavefronts at a barrier, whichever of their lanes are active.
        if (wave.chosen->stop == Stop::barrier) return wave.at_barrier = true;
        if (wave.chosen->stop == Stop::sleep) return effort += effort_of_wait, false;
        if (wave.chosen->stop == Stop::fuel) return effort += effort_of_wait, true;
    }
    return true;
}

void Block::take_turn() {
    u32 live_before = live_threads;
    for (slept = false; live_threads && !slept && effort < effort_of_turn;) {
        bool all_at_barrier = true, any_awake = false;
        for (Wave& wave : waves) {
            if (wave.live && !wave.at_barrier && advance(wave)) any_awake = true;
            if (wave.live && !wave.at_barrier) all_at_barrier = false;
        }
        if (all_at_barrier)
            for (Wave& wave : waves) wave.at_barrier = false;
        slept = !all_at_barrier && !any_awake;
    }
    if (live_threads != live_before) repeats = false;
    if (live_threads && effort >= effort_of_turn) examine();
}

// All that a lane holds is on its stack while it waits.
void Block::examine() {
    effort = 0;
    repeats = was_seen(seen_shared, memory::hash(shared.data(), shared.size(), 0)) && !read_clock;
    read_clock = false;
    for (Wave& wave : waves) {
        if (!std::exchange(wave.has_run, false)) continue;
        u64 state = wave.live;
        for_each_lane(wave, wave.live, [&](Lane& lane) {
            state = memory::hash(lane.stack, lane.local + lane.local_top - static_cast<char*>(lane.stack), state);
            state += lane.value;
        });
        if (!was_seen(wave.seen, state)) repeats = false;
    }
}

}  // namespace sim
