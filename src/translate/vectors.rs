//! Which vectors a unit gets. Ours take the place of HIP's header, so the unit's first lines must decide.

use std::ops::BitOrAssign;

use super::Role;
use crate::mappings::{Header, Needs};

/// These include HIP's header for it.
const REACH_BFLOAT16: [Header; 2] = [Header::Bf16Type, Header::WmmaFragment];

/// What a file shows, alone or with all that it includes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct VectorSigns {
    pub are_named: bool,
    /// It defines a type with one of their names, most likely for a build without CUDA.
    pub are_own: bool,
    /// It declares one, as `struct float3;`, which is CUDA's unless the project has its own.
    pub are_declared: bool,
    pub includes_hip: bool,
    pub includes_bfloat16: bool,
    /// Code that was written for HIP calls a constructor.
    pub are_constructed: bool,
    /// It includes a library that may do so.
    pub may_be_constructed: bool,
    /// A conditional asks for ROCm, so the code may count on HIP's operators.
    pub knows_rocm: bool,
}

impl BitOrAssign for VectorSigns {
    fn bitor_assign(&mut self, other: Self) {
        self.are_named |= other.are_named;
        self.are_own |= other.are_own;
        self.are_declared |= other.are_declared;
        self.includes_hip |= other.includes_hip;
        self.includes_bfloat16 |= other.includes_bfloat16;
        self.are_constructed |= other.are_constructed;
        self.may_be_constructed |= other.may_be_constructed;
        self.knows_rocm |= other.knows_rocm;
    }
}

impl VectorSigns {
    /// With what these compatibility headers include.
    pub fn through(mut self, needs: Needs) -> Self {
        self.includes_hip |= needs.includes(Header::Builtin) || needs.includes(Header::ApiCore);
        self.may_be_constructed |= needs.includes(Header::CubCore);
        self.includes_bfloat16 |= REACH_BFLOAT16.iter().any(|&header| needs.includes(header));
        self
    }

    /// The macros that a unit defines before `vectors.h`, or `None` if it does without that header.
    pub fn macros(self, role: Role) -> Option<String> {
        let are_cudas = role != Role::Host || self.includes_hip && !self.are_own;
        let macros: &[(bool, &str)] = match self {
            _ if role == Role::Hip || self.are_constructed => &[],
            Self { may_be_constructed: true, .. } => &[(true, "HIPIFY_PLAIN_VECTORS (__cplusplus >= 202002L)")],
            _ => &[
                (true, "HIPIFY_PLAIN_VECTORS 1"),
                (!self.knows_rocm, "HIPIFY_NO_VECTOR_OPERATORS"),
                (self.includes_bfloat16, "HIPIFY_REACHES_BFLOAT16"),
            ],
        };
        let lines = macros.iter().filter(|(is_set, _)| *is_set).map(|(_, text)| format!("#define {text}\n"));
        (self.are_named && are_cudas).then(|| lines.collect())
    }
}

#[test]
fn each_header_that_includes_bfloat16_or_cub_is_listed() {
    let all = crate::mappings::all_rows().fold(Needs::NONE, |all, row| all | row.needs).closure();
    for header in all.headers() {
        let text = header.text(&Default::default());
        let signs = VectorSigns::default().through(header.into());
        assert!(!text.contains("<hip/hip_bf16.h>") || signs.includes_bfloat16, "{header:?}");
        assert!(!text.contains("<hipcub/") || signs.may_be_constructed, "{header:?}");
    }
}
