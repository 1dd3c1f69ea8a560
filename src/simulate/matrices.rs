//! The matrix instructions of `matrices.tsv`: which one an intrinsic is, and their layouts for `device/matrix.h`.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;

pub const TABLE: &str = include_str!("matrices.tsv");

/// The lines of A, B and D, each cut into its cells.
type Rows = [Vec<&'static str>; 3];

static INSTRUCTIONS: LazyLock<Vec<Rows>> = LazyLock::new(|| {
    let lines = TABLE.lines().filter(|line| !line.starts_with('#'));
    let lines: Vec<Vec<_>> = lines.map(|line| line.split('\t').collect()).collect();
    lines.as_chunks().0.to_vec()
});

/// What the names of an instruction and of its intrinsic have in common.
#[derive(PartialEq)]
struct Name<'a> {
    sums: &'a str,
    shape: &'a str,
    operands: [&'a str; 2],
}

impl<'a> Name<'a> {
    fn of(name: &'a str) -> Option<Self> {
        static PARTS: LazyLock<Regex> = LazyLock::new(|| {
            let shape = r"(?-u)[._](?:mfma|wmma)[._]([fi]\d+)[._](\d+x\d+x\d+)(?:_\d+b_|[._]?)";
            Regex::new(&format!(r"{shape}([xb]?f\d+|fp8|iu?[48])(?:[._](fp8|bf8))?")).expect("a valid pattern")
        });
        let parts = PARTS.captures(name)?;
        let [sums, shape, a] = [1, 2, 3].map(|at| parts.get(at).map_or("", |it| it.as_str()));
        Some(Self { sums, shape, operands: [a, parts.get(4).map_or(a, |it| it.as_str())] })
    }
}

/// The number of the instruction that an intrinsic becomes on this GPU.
pub fn find(gpu: &str, intrinsic: &str) -> Option<usize> {
    // gfx90a and gfx950 lay out as gfx942 does the instructions that they share with it.
    let architectures: &[&str] = match gpu {
        "gfx90a" => &["cdna2", "cdna3"],
        "gfx942" => &["cdna3"],
        "gfx950" => &["cdna4", "cdna3"],
        _ if gpu.starts_with("gfx11") => &["rdna3"],
        _ if gpu.starts_with("gfx120") => &["rdna4"],
        _ => &[],
    };
    let wanted = Some(Name::of(intrinsic)?);
    let of = |architecture| INSTRUCTIONS.iter().position(|[a, ..]| a[0] == architecture && Name::of(a[1]) == wanted);
    architectures.iter().copied().find_map(of)
}

/// Whether the modifiers CBSZ and ABID may have these values. They mean something else for doubles.
pub fn can_broadcast(number: usize, cbsz: u32, abid: u32) -> bool {
    let row = &INSTRUCTIONS[number][0];
    let blocks: u32 = if row[1].contains("f64") { 1 } else { row[5].parse().unwrap_or(1) };
    cbsz <= blocks.ilog2() && abid >> cbsz == 0
}

/// The initializers of `Instruction`s, in the order of their numbers.
pub fn initializers() -> String {
    let mut text = String::new();
    for rows @ [a, ..] in &*INSTRUCTIONS {
        let Some(Name { sums, operands: [left, right], .. }) = Name::of(a[1]) else { continue };
        let layouts = rows.iter().zip([left, right, sums]).map(|(row, format)| {
            let places = |cell: &str| cell.split(' ').map(|it| format!("{{{}}},", it.replace(':', ","))).collect();
            let [elements, lanes]: [String; 2] = [row[8], row[9]].map(places);
            let [count, bits] = [row[8], row[9]].map(|cell| cell.split(' ').count());
            format!("{{Format::{format}, {count}, {bits}, {{{elements}}}, {{{lanes}}}}},")
        });
        let _ = writeln!(text, "{{{}, {}, {}}},", a[4], a[0] == "cdna2", layouts.collect::<String>());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_intrinsic_finds_its_instruction_under_each_gpus_name() {
        let name = |gpu, intrinsic| find(gpu, intrinsic).map(|number| INSTRUCTIONS[number][0][1]);
        assert_eq!(name("gfx90a", "amdgcn.mfma.f32.16x16x16bf16.1k"), Some("v_mfma_f32_16x16x16bf16_1k"));
        assert_eq!(name("gfx942", "amdgcn.mfma.f32.4x4x4f16"), Some("v_mfma_f32_4x4x4_16b_f16"));
        assert_eq!(name("gfx1201", "amdgcn.wmma.f32.16x16x16.bf8.fp8.v8f32"), Some("v_wmma_f32_16x16x16_bf8_fp8"));
        assert_eq!(name("gfx1100", "amdgcn.wmma.f16.16x16x16.f16.v16f16.v16f16"), None);
        assert_eq!(initializers().lines().count(), INSTRUCTIONS.len());
    }
}
