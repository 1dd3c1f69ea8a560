// What the parts of the simulator's runtime share.
#pragma once
#include <cstddef>
#include <cstdint>

// The retargeted device code defines these.
struct Symbol {
    const char* name;
    void* address;
};
extern "C" const Symbol sim_symbols[];
extern "C" const unsigned sim_wave_size;
extern "C" char __start_sim_shared[], __stop_sim_shared[];

namespace machine {

struct Size {
    unsigned x, y, z;
};

// The lanes that reached one instruction together, and what each brought.
struct Meeting {
    uint64_t active;
    uint64_t values[64];
    bool has(unsigned lane) const { return active >> lane & 1; }
};

constexpr int unset_byte = 0xcd;

[[noreturn]] void fail(const char* what, const char* detail = "");
void launch(void (*kernel)(void**), void** arguments, Size grid, Size block, size_t dynamic_shared);

// For the lane that is running.
unsigned lane();
const Meeting& meet(uint64_t value);

}  // namespace machine
