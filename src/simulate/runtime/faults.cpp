// What kernels call in the runtime, which is mostly to say what went wrong and where.
#include <algorithm>
#include <chrono>

#include "block.h"
#include "host_calls.h"
#include "memory.h"

namespace sim {
namespace {

// The innermost of the user's lines.
std::string place_of(const Lane& lane, u32 site) {
    const Module& module = *block_of(lane).launch->kernel->module;
    std::string place = module.place(site);
    for (const Call* call = lane.call; place.empty() && call->caller; call = call->caller)
        place = module.place(call->site);
    return place.empty() ? " in ROCm's own code" : " at " + place;
}

std::string triple(const u32* id) { return format("(%u,%u,%u)", id[0], id[1], id[2]); }

std::string with_thread(const Lane& lane, u32 site, const std::string& what, const std::string& detail = "") {
    const Block& block = block_of(lane);
    return what + place_of(lane, site) + "\n  in kernel " + block.launch->kernel->readable_name() + ", thread " +
           triple(lane.id) + " of block " + triple(block.id) + (detail.empty() ? "" : "\n  " + detail);
}

std::string access(u64 size, bool writes) { return format("it %s %lu bytes ", writes ? "writes" : "reads", size); }

void check_global(Lane& lane, u32 site, u64 address, u64 size, bool writes) {
    if (memory::is_usable(address, size)) return;
    fail(with_thread(lane, site, "an access outside device memory",
                     access(size, writes) + memory::describe(address, size)));
}

void check_callee(Lane& lane, u32 site, u64 address) {
    if (block_of(lane).launch->kernel->module->functions.count(address)) return;
    fail(with_thread(lane, site, "a call of what is no function of this device code",
                     format("it calls %#lx; another unit's functions need -rdc", address)));
}

void fault(Lane& lane, u32 site, Fault kind, u64 address, u64 size, bool writes) {
    auto tell = [&](const char* what, const std::string& detail = "") { fail(with_thread(lane, site, what, detail)); };
    std::string at = access(size, writes) + format("at offset %d, and ", int(address));
    switch (kind) {
        case Fault::shared:
            return tell("an access outside shared memory", at + format("the block has %u", lane.shared_size));
        case Fault::local:
            return tell("an access outside local memory", at + format("the thread has %u", lane.local_top));
        case Fault::misaligned:
            return tell("a misaligned atomic", format("its %lu bytes are at %#lx", size, address));
        case Fault::stack:
            return tell("a stack overflow",
                        format("a thread has %u bytes; see cudaLimitStackSize", lane.place->stack_limit));
        case Fault::trap:
            return tell("a trap or failed assertion");
        case Fault::unreachable:
            return tell("undefined behaviour",
                        "the optimizer left no code here, because only undefined behaviour leads to it");
    }
}

void unsupported_here(Lane& lane, u32 site, const char* what) { unsupported(with_thread(lane, site, what)); }

Call* callee(Call* caller, u32 site) {
    for (Call* known = caller->first_callee; known; known = known->sibling)
        if (known->site == site) return known;
    return caller->first_callee = new Call{caller, site, caller->depth + 1, 0, nullptr, caller->first_callee};
}

void forget(Call* call) {
    Call** link = &call->caller->first_callee;
    while (*link != call) link = &(*link)->sibling;
    *link = call->sibling;
    delete call;
}

u64 nanoseconds(Lane& lane) {
    using namespace std::chrono;
    static const auto start = steady_clock::now();
    block_of(lane).read_clock = true;
    return duration_cast<std::chrono::nanoseconds>(steady_clock::now() - start).count();
}

u64 cycles(Lane& lane) {
    u64 count = nanoseconds(lane) * (gpu().kilohertz / 1000) / 1000;
    // gfx11's counter has 20 bits.
    return gpu().name.rfind("gfx11", 0) == 0 ? count % (1 << 20) : count;
}

u64 real_time(Lane& lane) { return nanoseconds(lane) / 10; }

// As in "threads 0, 2-31".
std::string list_threads(const std::vector<u32>& threads) {
    std::string text = threads.size() == 1 ? "thread" : "threads";
    for (size_t first = 0, runs = 0; first < threads.size(); runs++) {
        if (runs == 8) return text + format(" and %zu more", threads.size() - first);
        size_t last = first;
        while (last + 1 < threads.size() && threads[last + 1] == threads[last] + 1) last++;
        text += format(runs ? ", %u" : " %u", threads[first]) + (last > first ? format("-%u", threads[last]) : "");
        first = last + 1;
    }
    return text;
}

}  // namespace

const Services& services() {
    static constexpr Services all = {check_global, check_callee,     fault,  unsupported_here, callee,
                                     forget,       serve_host_calls, cycles, real_time};
    return all;
}

std::string describe_threads(const Block& block) {
    std::vector<std::pair<std::string, std::vector<u32>>> groups;
    std::map<std::pair<const Call*, u32>, std::string> places;
    for (const Lane& lane : block.lanes) {
        const Wave& wave = *static_cast<Wave*>(lane.wave);
        std::string& place = places[{lane.call, lane.site}];
        if (place.empty()) place = place_of(lane, lane.site);
        std::string state = lane.stop == Stop::end  ? "ended"
                            : !wave.has(lane.index) ? "waiting for the rest of the wavefront" + place
                            : wave.at_barrier       ? "waiting at the barrier" + place
                                                    : "going round a loop" + place;
        auto group = std::find_if(groups.begin(), groups.end(), [&](auto& it) { return it.first == state; });
        if (group == groups.end()) group = groups.insert(groups.end(), {state, {}});
        group->second.push_back(&lane - block.lanes.data());
    }
    std::string text = "\n  in block " + triple(block.id) + ":";
    for (auto& [state, threads] : groups) text += "\n    " + list_threads(threads) + ": " + state;
    return text;
}

}  // namespace sim
