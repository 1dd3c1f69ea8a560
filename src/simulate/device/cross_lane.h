// The instructions that pass values between lanes. A lane that is not active has no value to read.
#pragma once

static inline const Exchange& exchange(Lane& lane, u32 site, u64 value) {
    lane.value = value;
    pause(lane, site, Stop::exchange);
    return *lane.wave;
}

static inline u64 lanes_below(const Lane& lane) { return (u64(1) << lane.index) - 1; }
SIM(amdgcn_mbcnt_lo, u64 mask, u64 base) { return base + __builtin_popcountll(mask & lanes_below(lane)); }
SIM(amdgcn_mbcnt_hi, u64 mask, u64 base) { return base + __builtin_popcountll(mask & lanes_below(lane) >> 32); }

SIM(amdgcn_ballot, u64 vote) { return exchange(lane, site, vote).votes; }
SIM(amdgcn_inverse_ballot, u64 mask) { return mask >> lane.index & 1; }
SIM(amdgcn_icmp, u64 a, u64 b, u64 predicate) {
    constexpr u64 equal = 32, not_equal = 33;
    if (predicate != equal && predicate != not_equal) unsupported(lane, site, "this predicate of llvm.amdgcn.icmp");
    return sim_amdgcn_ballot(lane, site, (a == b) == (predicate == equal));
}

SIM(amdgcn_readlane, u64 value, u64 source) {
    const Exchange& met = exchange(lane, site, value);
    source &= met.size - 1;
    return met.has(source) ? met.values[source] : unset;
}
SIM(amdgcn_readfirstlane, u64 value) {
    const Exchange& met = exchange(lane, site, value);
    return met.values[__builtin_ctzll(met.active)];
}
SIM(amdgcn_writelane, u64 value, u64 target, u64 old) { return lane.index == target % lane.wave->size ? value : old; }

static inline u64 read_or_zero(Lane& lane, u32 site, u64 value, u32 source) {
    const Exchange& met = exchange(lane, site, value);
    return met.has(source) ? met.values[source] : 0;
}

SIM(amdgcn_ds_bpermute, u64 address, u64 value) {
    return read_or_zero(lane, site, value, address / 4 & (lane.wave->size - 1));
}
SIM(amdgcn_ds_permute, u64 address, u64 value) {
    const Exchange& met = exchange(lane, site, (address / 4 % lane.wave->size) << 32 | value);
    u32 received = 0;
    for (u32 i = 0; i < met.size; i++)
        if (met.has(i) && met.values[i] >> 32 == lane.index) received = met.values[i];
    return received;
}

// The lane that a data-parallel primitive reads, or -1.
static inline int dpp_source(Lane& lane, u32 site, u32 control) {
    int self = lane.index, row = self & ~15, place = self & 15, n = control & 15, size = lane.wave->size;
    if (control < 0x100) return (self & ~3) | (control >> 2 * (self & 3) & 3);
    switch (control & ~15u) {
        case 0x100:
            return place + n < 16 ? self + n : -1;
        case 0x110:
            return place >= n ? self - n : -1;
        case 0x120:
            return row | ((place - n) & 15);
        case 0x150:
            return row | n;
        case 0x160:
            return self ^ n;
    }
    switch (control) {
        case 0x130:
            return self + 1 < size ? self + 1 : -1;
        case 0x134:
            return (self + 1) % size;
        case 0x138:
            return self - 1;
        case 0x13c:
            return (self + size - 1) % size;
        case 0x140:
            return self ^ 15;
        case 0x141:
            return self ^ 7;
        case 0x142:
            return row - 1;
        case 0x143:
            return self >= 32 ? 31 : -1;
    }
    unsupported(lane, site, "this DPP control");
}

SIM(amdgcn_ds_swizzle, u64 value, u64 pattern) {
    if (pattern >= 0xc000) unsupported(lane, site, "a rotating pattern of ds_swizzle");
    if (pattern & 0x8000) return read_or_zero(lane, site, value, dpp_source(lane, site, pattern & 0xff));
    u32 within_half = (((lane.index & pattern) | pattern >> 5) ^ pattern >> 10) & 31;
    return read_or_zero(lane, site, value, (lane.index & 32) | within_half);
}

SIM(amdgcn_update_dpp, u64 old, u64 value, u64 control, u64 rows, u64 banks, u64 zero) {
    const Exchange& met = exchange(lane, site, value);
    if (!(rows >> lane.index / 16 & 1) || !(banks >> lane.index / 4 % 4 & 1)) return old;
    int source = dpp_source(lane, site, control);
    return source >= 0 && met.has(source) ? met.values[source] : zero ? 0 : old;
}
SIM(amdgcn_mov_dpp, u64 value, u64 control, u64 rows, u64 banks, u64 zero) {
    return sim_amdgcn_update_dpp(lane, site, unset, value, control, rows, banks, zero);
}
SIM(amdgcn_mov_dpp8, u64 value, u64 selectors) {
    return read_or_zero(lane, site, value, (lane.index & ~7) | (selectors >> 3 * (lane.index & 7) & 7));
}

static inline u64 permute_rows(Lane& lane, u32 site, u64 old, u64 value, u64 selectors, u32 row, bool inactive_too,
                               bool zero) {
    const Exchange& met = exchange(lane, site, value);
    u32 source = row | (selectors >> 4 * (lane.index & 15) & 15);
    return met.has(source) ? met.values[source] : inactive_too ? unset : zero ? 0 : old;
}
SIM(amdgcn_permlane16, u64 old, u64 value, u64 low, u64 high, u64 inactive_too, u64 zero) {
    return permute_rows(lane, site, old, value, high << 32 | low, lane.index & ~15, inactive_too, zero);
}
SIM(amdgcn_permlanex16, u64 old, u64 value, u64 low, u64 high, u64 inactive_too, u64 zero) {
    return permute_rows(lane, site, old, value, high << 32 | low, (lane.index & ~15) ^ 16, inactive_too, zero);
}
SIM(amdgcn_permlane64, u64 value) { return sim_amdgcn_readlane(lane, site, value, lane.index ^ 32); }
