#include "memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <string_view>

namespace sim::memory {
namespace {

// Beyond this, an allocation is not touched before the program does so. Some take most of the card.
constexpr u64 most_touched = 256 << 20;
// Addresses are not given out again until so many others were freed, so that a stale pointer shows.
constexpr size_t remembered = 1024;

struct Entry : Range {
    void* mapping;
    u64 mapped;
};

void* map(u64 size) {
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? nullptr : start;
}

struct State {
    std::mutex lock;
    u16* pages = static_cast<u16*>(map(address_limit / page_size * sizeof(u16)));
    std::map<u64, Entry> live;
    std::deque<Entry> freed;
    u64 in_use = 0;

    State() {
        if (!pages) unsupported("a process that may not reserve 64 GiB of addresses; see `ulimit -v`");
        madvise(pages, address_limit / page_size * sizeof(u16), MADV_DONTDUMP);
    }

    void mark(const Range& range) {
        u64 end = range.start + range.size;
        for (u64 page = range.start / page_size; page * page_size < end; page++) {
            // Host memory is pinned by whole pages.
            u64 valid = range.kind == Kind::registered ? page_size : std::min(page_size, end - page * page_size);
            pages[page] = range.usable ? valid : 0;
        }
    }

    const Entry* before(u64 address) const {
        auto after = live.upper_bound(address);
        return after == live.begin() ? nullptr : &std::prev(after)->second;
    }
};

State& state() { return lasting<State>(); }

const char* noun(Kind kind) {
    switch (kind) {
        case Kind::device:
            return "a device allocation";
        case Kind::pinned:
            return "a pinned allocation";
        case Kind::managed:
            return "a managed allocation";
        case Kind::registered:
            return "registered host memory";
        case Kind::variable:
            return "a device variable";
        case Kind::internal:
            break;
    }
    return "the runtime's memory";
}

}  // namespace

const u16* pages() { return state().pages; }

void* reserve(u64 size, Kind kind, unsigned flags, u64 alignment) {
    std::lock_guard held(state().lock);
    require(size < address_limit && (kind != Kind::device || size <= gpu().memory - state().in_use),
            hipErrorOutOfMemory);
    // With a gap on both sides, an overrun does not land in a neighbour.
    u64 gap = std::clamp<u64>(size & -page_size, 16 * page_size, 64 << 20), mapped = size + alignment + 2 * gap;
    void* mapping = map(mapped);
    require(mapping, hipErrorOutOfMemory);
    u64 start = (u64(mapping) + gap + alignment - 1) & -alignment;
    state().live[start] = {{start, size, kind, flags, false}, mapping, mapped};
    if (kind == Kind::device) state().in_use += size;
    return reinterpret_cast<void*>(start);
}

void set_usable(void* start, bool usable) {
    std::lock_guard held(state().lock);
    auto found = state().live.find(u64(start));
    if (found == state().live.end()) return;
    Entry& entry = found->second;
    entry.usable = usable;
    state().mark(entry);
    if (usable && entry.kind == Kind::device) memset(start, u8(unset), std::min(entry.size, most_touched));
}

void adopt(void* start, u64 size, Kind kind, unsigned flags) {
    std::lock_guard held(state().lock);
    state().mark(state().live[u64(start)] = {{u64(start), size, kind, flags, true}, nullptr, 0});
}

void release(void* start) {
    State& all = state();
    std::lock_guard held(all.lock);
    auto found = all.live.find(u64(start));
    if (found == all.live.end()) return;
    Entry entry = found->second;
    auto next = all.live.erase(found);
    entry.usable = false;
    all.mark(entry);
    if (entry.kind == Kind::device) all.in_use -= entry.size;
    if (!entry.mapping) {
        // Its neighbours may share its first and last page.
        if (next != all.live.end()) all.mark(next->second);
        if (const Entry* previous = all.before(entry.start)) all.mark(*previous);
        return;
    }
    madvise(entry.mapping, entry.mapped, MADV_DONTNEED);
    all.freed.push_back(entry);
    if (all.freed.size() > remembered) {
        munmap(all.freed.front().mapping, all.freed.front().mapped);
        all.freed.pop_front();
    }
}

void release_all() {
    std::vector<u64> starts;
    {
        std::lock_guard held(state().lock);
        for (auto& [start, entry] : state().live)
            if (entry.kind != Kind::variable && entry.kind != Kind::internal) starts.push_back(start);
    }
    for (u64 start : starts) release(reinterpret_cast<void*>(start));
}

std::optional<Range> find(const void* address) {
    std::lock_guard held(state().lock);
    const Entry* entry = state().before(u64(address));
    if (entry && u64(address) - entry->start < entry->size) return *entry;
    return std::nullopt;
}

bool is_astray(const void* address) {
    std::lock_guard held(state().lock);
    auto maps = [&](const Entry& it) { return u64(address) - u64(it.mapping) < it.mapped; };
    auto after = state().live.upper_bound(u64(address));
    const Entry* before = state().before(u64(address));
    return (before && maps(*before)) || (after != state().live.end() && maps(after->second)) ||
           std::any_of(state().freed.begin(), state().freed.end(), maps);
}

bool is_usable(u64 address, u64 size) {
    if (size == 0) return true;
    if (address >= address_limit || size > address_limit - address) return false;
    const u16* valid = pages();
    for (u64 page = address / page_size, end = address + size; page * page_size < end; page++)
        if (valid[page] < std::min(page_size, end - page * page_size)) return false;
    return true;
}

std::string describe(u64 address, u64 size) {
    if (address < 1 << 20) return "through a null pointer";
    if (address >> 32 == unset >> 32) return "through a pointer that was never set";
    std::lock_guard held(state().lock);
    auto around = [&](const Entry& it) {
        return it.mapping ? address - u64(it.mapping) < it.mapped : address - it.start < it.size + page_size;
    };
    for (const Entry& it : state().freed)
        if (around(it)) return format("in %s of %lu bytes that was freed", noun(it.kind), it.size);
    for (auto it = state().live.rbegin(); it != state().live.rend(); it++) {
        const Entry& entry = it->second;
        if (!around(entry)) continue;
        std::string what = format("%s of %lu bytes", noun(entry.kind), entry.size);
        if (address < entry.start) return format("%lu bytes before %s", entry.start - address, what.c_str());
        if (address + size <= entry.start + entry.size) return "in " + what + ", outside its lifetime in the stream";
        return format("at offset %lu of %s", address - entry.start, what.c_str());
    }
    unsigned char resident;
    bool mapped = mincore(reinterpret_cast<void*>(address & -page_size), 1, &resident) == 0;
    return format(mapped ? "at %#lx, in host memory that is not pinned" : "at %#lx, where nothing is allocated",
                  address);
}

u64 in_use() {
    std::lock_guard held(state().lock);
    return state().in_use;
}

u64 hash(const void* bytes, u64 size, u64 seed) {
    return std::hash<std::string_view>()({static_cast<const char*>(bytes), size}) + seed * 0x9e3779b97f4a7c15;
}

u64 digest() {
    std::lock_guard held(state().lock);
    u64 sum = 0;
    // Most of a huge allocation was never touched, and what is registered may have been unmapped since.
    std::function<void(u64, u64)> add = [&](u64 start, u64 pages) {
        unsigned char resident[256];
        if (pages <= sizeof resident && !mincore(reinterpret_cast<void*>(start), pages * page_size, resident)) {
            for (u64 page = 0; page < pages; page++)
                if (resident[page] & 1) sum = hash(reinterpret_cast<void*>(start + page * page_size), page_size, sum);
        } else if (pages > 1) {
            add(start, pages / 2), add(start + pages / 2 * page_size, pages - pages / 2);
        }
    };
    for (auto& [start, entry] : state().live)
        add(start & -page_size, (start % page_size + entry.size + page_size - 1) / page_size);
    return sum;
}

}  // namespace sim::memory
