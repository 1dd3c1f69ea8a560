// The memory that kernels may use, and the table against which each of their accesses is checked.
#pragma once
#include <optional>

#include "common.h"

namespace sim::memory {

enum class Kind { device, pinned, managed, registered, variable, internal };

struct Range {
    u64 start, size;
    Kind kind;
    unsigned flags;
    bool usable;
};

// See `Lane::pages`.
const u16* pages();

// Addresses that kernels may not use yet. Throws if the GPU has no room.
void* reserve(u64 size, Kind kind, unsigned flags = 0, u64 alignment = page_size);
void set_usable(void* start, bool usable);
inline void* allocate(u64 size, Kind kind, unsigned flags = 0, u64 alignment = page_size) {
    void* start = reserve(size, kind, flags, alignment);
    set_usable(start, true);
    return start;
}
// Memory that another owns.
void adopt(void* start, u64 size, Kind kind, unsigned flags = 0);
void release(void* start);
// All that the program allocated.
void release_all();

std::optional<Range> find(const void* address);
// Whether an address is in a freed allocation, or in the gap around one.
bool is_astray(const void* address);
bool is_usable(u64 address, u64 size);
// Where an address lies, such as "4 bytes after the end of ...".
std::string describe(u64 address, u64 size);
u64 in_use();
// Changes when the contents do.
u64 digest();
u64 hash(const void* bytes, u64 size, u64 seed);

}  // namespace sim::memory
