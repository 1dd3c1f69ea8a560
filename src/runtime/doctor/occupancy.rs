//! How many of a kernel's wavefronts fit on a SIMD, as the compiler counts them.

use crate::simulate::code_object::Kernel;

/// What a SIMD has.
struct Simd {
    waves: u32,
    /// For each lane, at the GPU's usual size of wavefront.
    registers: u32,
    /// A wavefront's registers are rounded up to a multiple of this.
    granule: u32,
}

fn simd(gpu: &str) -> Option<Simd> {
    let (waves, registers, granule) = match gpu {
        _ if has_one_register_file(gpu) => (8, 512, 8),
        "gfx900" | "gfx902" | "gfx904" | "gfx906" | "gfx908" | "gfx909" | "gfx90c" => (10, 256, 4),
        "gfx1100" | "gfx1101" | "gfx1151" | "gfx1200" | "gfx1201" => (16, 1536, 24),
        "gfx1102" | "gfx1103" | "gfx1150" | "gfx1152" => (16, 1024, 16),
        _ if gpu.starts_with("gfx103") => (16, 1024, 16),
        _ if gpu.starts_with("gfx101") => (20, 1024, 8),
        _ => return None,
    };
    Some(Simd { waves, registers, granule })
}

/// Whether vector and accumulator registers come from one file, so that the metadata counts them together.
pub fn has_one_register_file(gpu: &str) -> bool {
    matches!(gpu, "gfx90a" | "gfx940" | "gfx941" | "gfx942" | "gfx950" | "gfx9-4-generic")
}

/// The wavefronts of this kernel at its best block size, and the most of any kernel. `None` for an unknown GPU.
pub fn of(gpu: &str, kernel: &Kernel) -> Option<(u32, u32)> {
    let (simd, is_rdna) = (simd(gpu)?, gpu.starts_with("gfx1"));
    let halves = if is_rdna && kernel.lanes == 64 { 2 } else { 1 };
    let taken = kernel.vector_registers.max(1).checked_next_multiple_of(simd.granule / halves)?;
    let by_vectors = simd.registers / halves / taken;
    let by_scalars = match kernel.scalar_registers {
        _ if is_rdna => simd.waves,
        0..=80 => 10,
        81..=88 => 9,
        89..=100 => 8,
        _ => 7,
    };

    // Blocks are placed on a compute unit, or on a pair of RDNA's.
    let (simds, shared_kib, barriers) = match (is_rdna, kernel.spans_two_compute_units()) {
        (true, true) => (4, 128, 32),
        (true, false) => (2, 64, 16),
        (false, _) => (4, if gpu == "gfx950" { 160 } else { 64 }, 16),
    };
    let by_memory = shared_kib * 1024 / kernel.shared_size.max(1);
    let with_blocks_of = |waves: u32| {
        let by_barriers = if waves > 1 { barriers } else { u32::MAX };
        waves * (simds * simd.waves / waves).min(by_memory).min(by_barriers)
    };
    let largest = kernel.most_threads.div_ceil(kernel.lanes.max(1)).max(1);
    let by_blocks = with_blocks_of(1).max(with_blocks_of(largest)).div_ceil(simds);
    Some((by_vectors.min(by_scalars).min(by_blocks).clamp(1, simd.waves), simd.waves))
}
