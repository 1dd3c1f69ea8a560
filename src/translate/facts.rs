//! What other files need to know of one file.

use std::ops::BitOrAssign;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::VectorSigns;
use super::bounds::Candidate;
use super::rules::preprocessor::project_macros::ProjectMacros;
use crate::diagnostic::Place;
use crate::mappings::{Header, Needs};

#[derive(Debug, Default)]
pub struct Facts {
    pub needs: Needs,
    /// The compatibility headers that it included before this translation.
    pub supplied: Needs,
    /// Those that its includes name now, in the place of one of CUDA's or from before.
    pub named: Needs,
    pub relies: Relies,
    pub vectors: VectorSigns,
    /// Where it sets a macro that must come before HIP's headers, and lines that set it again.
    pub settings: Vec<(usize, String)>,
    /// What its prologue includes besides `needs`.
    pub added: Needs,
    pub edges: Vec<Edge>,
    /// The files that it includes where HIP does not look.
    pub dead_includes: Vec<usize>,
    pub has_unfollowed_include: bool,
    /// The kernels that it has marked with an inferred bound.
    pub candidates: Vec<Candidate>,
    pub width: Option<Width>,
    pub defined_rocm_macros: Vec<String>,
    /// Names that HIP lacks and that it declares itself.
    pub declared: Vec<String>,
    pub project_macros: ProjectMacros,
    pub uses_driver_results: bool,
    /// Functions and templates that take a result, and whether it is the driver's.
    pub result_takers: Vec<(String, bool)>,
}

/// A live include of one of the project's files.
#[derive(Debug, Clone)]
pub struct Edge {
    /// As the resolver numbered it.
    pub file: usize,
    /// The offset of the directive.
    pub at: usize,
    /// Code or a macro comes before it, so the included file cannot safely bring in headers of ours.
    pub late: bool,
    /// Not every build includes it.
    pub is_conditional: bool,
    /// As in [`Width`].
    pub rocm_macros: Vec<String>,
}

/// Evidence that the code picks its own warp width for ROCm.
#[derive(Debug, Clone)]
pub struct Width {
    pub why: String,
    pub place: Place,
    /// A comment on its line asks not to be told.
    pub is_silenced: bool,
    /// nvcc sees it too, unless the file is included under a condition.
    pub is_shared: bool,
    /// If there are any, it only holds when one of these macros is defined.
    pub rocm_macros: Vec<String>,
}

/// What a file counts on its unit to provide: a header that nvcc includes unasked, or a recent C++.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Relies {
    pub string_h: bool,
    #[serde(default)]
    pub assert_h: bool,
    /// hipCUB, Thrust or what they are built on.
    pub rocprim: bool,
    pub torch: bool,
    /// The compatibility headers for these are written in a C++ newer than 11.
    pub cuda_std: bool,
    pub ptx: bool,
}

impl BitOrAssign for Relies {
    fn bitor_assign(&mut self, other: Self) {
        self.string_h |= other.string_h;
        self.assert_h |= other.assert_h;
        self.rocprim |= other.rocprim;
        self.torch |= other.torch;
        self.cuda_std |= other.cuda_std;
        self.ptx |= other.ptx;
    }
}

impl Relies {
    pub fn through(mut self, needs: Needs) -> Self {
        self.rocprim |= needs.includes(Header::CubCore);
        self.cuda_std |= needs.includes(Header::StdCore);
        self.ptx |= needs.includes(Header::Ptx);
        self
    }
}

/// What only all the files together show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ProjectFacts {
    /// Some function or template is defined for both `CUresult` and `cudaError_t`, which are one type in HIP.
    pub distinct_results: bool,
    /// Some file defines a type with the name of one of CUDA's vectors.
    pub has_own_vectors: bool,
}

impl ProjectFacts {
    pub fn of<'a>(mut files: impl Iterator<Item = &'a Facts> + Clone) -> Self {
        let (mut takers, mut seen) = (files.clone().flat_map(|facts| &facts.result_takers), FxHashMap::default());
        Self {
            distinct_results: takers.any(|(name, driver)| *seen.entry(name).or_insert(driver) != driver),
            has_own_vectors: files.any(|facts| facts.vectors.are_own),
        }
    }
}

impl Facts {
    /// Whether the file's translation depends on [`ProjectFacts`].
    pub fn depend_on_project(&self) -> bool {
        self.uses_driver_results || self.vectors.are_declared
    }
}
