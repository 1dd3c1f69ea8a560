// From a kernel's addresses to the host's, checked.
#pragma once

__attribute__((cold, noinline, preserve_most)) static void check_global(Lane& lane, u32 site, u64 address, u64 size,
                                                                        bool writes) {
    lane.place->services->check_global(lane, site, address, size, writes);
}

SIM(global, u64 address, u64 size, u64 writes) {
    bool within =
        address < address_limit && size <= page_size && address % page_size + size <= lane.pages[address / page_size];
    if (__builtin_expect(!within, 0)) check_global(lane, site, address, size, writes);
    return address;
}

SIM(shared, u64 address, u64 size, u64 writes) {
    if (size && (size >> 32 || address + size > lane.shared_size))
        fault(lane, site, Fault::shared, address, size, writes);
    return u64(lane.shared) + address;
}

SIM(local, u64 address, u64 size, u64 writes) {
    if (size && (size >> 32 || address + size > lane.local_top)) fault(lane, site, Fault::local, address, size, writes);
    return u64(lane.local) + address;
}

SIM(amdgcn_is_shared, u64 address) { return address >> 32 == shared_window >> 32; }
SIM(amdgcn_is_private, u64 address) { return address >> 32 == local_window >> 32; }

__attribute__((noinline, preserve_most)) static u64 through_window(Lane& lane, u32 site, u64 address, u64 size,
                                                                   u64 writes) {
    if (sim_amdgcn_is_shared(lane, site, address)) return sim_shared(lane, site, u32(address), size, writes);
    if (sim_amdgcn_is_private(lane, site, address)) return sim_local(lane, site, u32(address), size, writes);
    return sim_global(lane, site, address, size, writes);
}

SIM(generic, u64 address, u64 size, u64 writes) {
    bool within =
        address < address_limit && size <= page_size && address % page_size + size <= lane.pages[address / page_size];
    return within ? address : through_window(lane, site, address, size, writes);
}

SIM(aligned, u64 address, u64 size) {
    if (address % size) fault(lane, site, Fault::misaligned, address, size);
    return 0;
}

// Null is all ones in shared and in local memory.
SIM(widen, u64 address, u64 window) { return u32(address) == ~0u ? 0 : window | address; }
SIM(narrow, u64 address) { return address ? u32(address) : ~0u; }

SIM(allocate, u64 size, u64 count, u64 alignment) {
    u64 start = (lane.local_top + alignment - 1) & -alignment;
    size *= count;
    if (size > local_size || start + size > local_size) fault(lane, site, Fault::stack);
    lane.local_top = start + size;
    // A large array is seldom used whole.
    __builtin_memset(lane.local + start, u8(unset), size < 1024 ? size : 1024);
    return start;
}
SIM(stacksave) { return lane.local_top; }
SIM(stackrestore, u64 top) { return lane.local_top = top; }

// The packed atomic additions that clang 19 has no instruction for.
#define ATOMIC_ADD(name, space, T, Bits)                                                                      \
    SIM(name, u64 address, u64 bits) {                                                                        \
        pause(lane, site, Stop::meeting);                                                                     \
        sim_aligned(lane, site, address, sizeof(T));                                                          \
        Bits* target = reinterpret_cast<Bits*>(sim_##space(lane, site, address, sizeof(T), true));            \
        Bits old = __atomic_load_n(target, __ATOMIC_RELAXED), sum;                                            \
        do sum = __builtin_bit_cast(Bits, T(__builtin_bit_cast(T, old) + __builtin_bit_cast(T, Bits(bits)))); \
        while (!__atomic_compare_exchange_n(target, &old, sum, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));    \
        return old;                                                                                           \
    }
using HalfPair = _Float16 __attribute__((vector_size(4)));
using BrainPair = __bf16 __attribute__((vector_size(4)));
ATOMIC_ADD(amdgcn_global_atomic_fadd_f32, global, float, u32)
ATOMIC_ADD(amdgcn_global_atomic_fadd_f64, global, double, u64)
ATOMIC_ADD(amdgcn_global_atomic_fadd_v2f16, global, HalfPair, u32)
ATOMIC_ADD(amdgcn_global_atomic_fadd_v2bf16, global, BrainPair, u32)
ATOMIC_ADD(amdgcn_flat_atomic_fadd_f32, generic, float, u32)
ATOMIC_ADD(amdgcn_flat_atomic_fadd_f64, generic, double, u64)
ATOMIC_ADD(amdgcn_flat_atomic_fadd_v2f16, generic, HalfPair, u32)
ATOMIC_ADD(amdgcn_flat_atomic_fadd_v2bf16, generic, BrainPair, u32)
ATOMIC_ADD(amdgcn_ds_fadd_v2bf16, shared, BrainPair, u32)
