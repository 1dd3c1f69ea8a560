//! Which vectors a unit gets. Ours take the place of HIP's header, so the unit's first lines must decide.

use std::ops::BitOrAssign;

use super::Role;
use crate::mappings::{Header, Needs};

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
        self.includes_bfloat16 |= needs.includes(Header::Bf16Type);
        self
    }

    /// `None` if the unit does without `vectors.h`.
    pub fn choose(self, role: Role) -> Option<Vectors> {
        let are_cudas = role != Role::Host || self.includes_hip && !self.are_own;
        let macros = match self {
            _ if role == Role::Hip || self.are_constructed => "",
            Self { may_be_constructed: true, .. } => "#define HIPIFY_PLAIN_VECTORS_FROM_CXX20\n",
            Self { knows_rocm: true, .. } => "#define HIPIFY_PLAIN_VECTORS\n",
            _ => "#define HIPIFY_PLAIN_VECTORS\n#define HIPIFY_NO_VECTOR_OPERATORS\n",
        };
        let are_aggregates = !macros.is_empty() && !self.may_be_constructed;
        let after = if are_aggregates && self.includes_bfloat16 { Header::Bf16Type.into() } else { Needs::NONE };
        (self.are_named && are_cudas).then_some(Vectors { macros, after })
    }
}

/// What goes around a file's `vectors.h`.
#[derive(Clone, Copy, Default)]
pub struct Vectors {
    pub macros: &'static str,
    /// HIP's header for bfloat16 takes aggregates only if ours is the first to read it.
    pub after: Needs,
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
