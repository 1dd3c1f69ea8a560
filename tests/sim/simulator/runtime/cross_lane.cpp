// The instructions that pass values between lanes. `llvm.amdgcn.a.b` arrives here as `sim_amdgcn_a_b`.
// Only the lowest bit of an `i1` argument is defined.
#include "machine.h"

using machine::lane;
using machine::meet;
using machine::Meeting;

namespace {

unsigned read_or_zero(unsigned value, unsigned source) {
    const Meeting& meeting = meet(value);
    return meeting.has(source) ? meeting.values[source] : 0;
}

// The lane that a data-parallel primitive reads, or -1.
int dpp_source(unsigned control) {
    int self = lane(), row = self & ~15, place = self & 15, n = control & 15, size = sim_wave_size;
    if (control < 0x100) return (self & ~3) | (control >> 2 * (self & 3) & 3);
    switch (control & ~15u) {
    case 0x100: return place + n < 16 ? self + n : -1;
    case 0x110: return place >= n ? self - n : -1;
    case 0x120: return row | ((place - n) & 15);
    case 0x150: return row | n;
    case 0x160: return self ^ n;
    }
    switch (control) {
    case 0x130: return self + 1 < size ? self + 1 : -1;
    case 0x134: return (self + 1) % size;
    case 0x138: return self - 1;
    case 0x13c: return (self + size - 1) % size;
    case 0x140: return self ^ 15;
    case 0x141: return self ^ 7;
    case 0x142: return row - 1;
    case 0x143: return self >= 32 ? 31 : -1;
    }
    machine::fail("not simulated: this DPP control");
}

unsigned permute_rows(unsigned old, unsigned value, uint64_t selectors, unsigned row, bool inactive_too, bool zero) {
    const Meeting& meeting = meet(value);
    unsigned source = row | (selectors >> 4 * (lane() & 15) & 15);
    return meeting.has(source) || inactive_too ? meeting.values[source] : zero ? 0 : old;
}

}  // namespace

extern "C" {

unsigned sim_amdgcn_wavefrontsize() { return sim_wave_size; }
void sim_amdgcn_wave_barrier() { meet(0); }
void sim_amdgcn_s_sleep(unsigned) { meet(0); }

unsigned sim_amdgcn_mbcnt_lo(unsigned mask, unsigned base) {
    return base + __builtin_popcountll(mask & ((uint64_t(1) << lane()) - 1));
}
unsigned sim_amdgcn_mbcnt_hi(unsigned mask, unsigned base) {
    return base + __builtin_popcountll(mask & ((uint64_t(1) << lane()) - 1) >> 32);
}

uint64_t sim_amdgcn_ballot_i64(unsigned vote) {
    const Meeting& meeting = meet(vote & 1);
    uint64_t votes = 0;
    for (unsigned i = 0; i < sim_wave_size; i++) votes |= (meeting.values[i] & 1) << i;
    return votes & meeting.active;
}
unsigned sim_amdgcn_ballot_i32(unsigned vote) { return sim_amdgcn_ballot_i64(vote); }
uint64_t sim_amdgcn_icmp_i64_i32(unsigned a, unsigned b, unsigned predicate) {
    constexpr unsigned equal = 32, not_equal = 33;
    if (predicate != equal && predicate != not_equal) machine::fail("not simulated: this comparison across lanes");
    return sim_amdgcn_ballot_i64((a == b) == (predicate == equal));
}

unsigned sim_amdgcn_readlane_i32(unsigned value, unsigned source) { return meet(value).values[source % sim_wave_size]; }
unsigned sim_amdgcn_readfirstlane_i32(unsigned value) {
    const Meeting& meeting = meet(value);
    return meeting.values[__builtin_ctzll(meeting.active)];
}

unsigned sim_amdgcn_ds_bpermute(unsigned address, unsigned value) {
    return read_or_zero(value, address / 4 % sim_wave_size);
}
unsigned sim_amdgcn_ds_permute(unsigned address, unsigned value) {
    const Meeting& meeting = meet(uint64_t(address / 4 % sim_wave_size) << 32 | value);
    unsigned received = 0;
    for (unsigned i = 0; i < sim_wave_size; i++)
        if (meeting.has(i) && meeting.values[i] >> 32 == lane()) received = meeting.values[i];
    return received;
}
unsigned sim_amdgcn_ds_swizzle(unsigned value, unsigned pattern) {
    if (pattern >= 0xc000) machine::fail("not simulated: this swizzle pattern");
    if (pattern & 0x8000) return read_or_zero(value, dpp_source(pattern & 0xff));
    return read_or_zero(value, (lane() & 32) | ((((lane() & pattern) | pattern >> 5) ^ pattern >> 10) & 31));
}

unsigned sim_amdgcn_update_dpp_i32(unsigned old, unsigned value, unsigned control, unsigned rows, unsigned banks,
                                   unsigned zero) {
    const Meeting& meeting = meet(value);
    if (!(rows >> lane() / 16 & 1) || !(banks >> lane() / 4 % 4 & 1)) return old;
    int source = dpp_source(control);
    return source >= 0 && meeting.has(source) ? meeting.values[source] : zero & 1 ? 0 : old;
}
unsigned sim_amdgcn_mov_dpp_i32(unsigned value, unsigned control, unsigned rows, unsigned banks, unsigned zero) {
    return sim_amdgcn_update_dpp_i32(machine::unset_byte * 0x01010101u, value, control, rows, banks, zero);
}
unsigned sim_amdgcn_permlane16_i32(unsigned old, unsigned value, unsigned low, unsigned high, unsigned inactive_too,
                                   unsigned zero) {
    return permute_rows(old, value, uint64_t(high) << 32 | low, lane() & ~15, inactive_too & 1, zero & 1);
}
unsigned sim_amdgcn_permlanex16_i32(unsigned old, unsigned value, unsigned low, unsigned high, unsigned inactive_too,
                                    unsigned zero) {
    return permute_rows(old, value, uint64_t(high) << 32 | low, (lane() & ~15) ^ 16, inactive_too & 1, zero & 1);
}

}
