//! What is left to do in a project: the translator's findings, less those that the user has set aside.

pub mod baseline;
mod gpus;
mod policy;
pub mod python;
mod survey;
mod topic;

pub use policy::{FailOn, Policy};
use rustc_hash::FxHashSet;
pub use survey::Survey;
pub use topic::topic;

use crate::config::Target;
use crate::diagnostic::{FileFindings, Finding, Severity, total};
use crate::project::GraphFile;

pub struct Outcome {
    pub target: Target,
    /// How many files were read.
    pub files: usize,
    /// Sorted by path.
    pub findings: Vec<FileFindings>,
    /// Each unit's path, and whether it or one of its headers has an error. Sorted.
    pub units: Vec<(String, bool)>,
    /// How many places have errors, warnings and notes, even if `findings` is thinned later.
    pub totals: [usize; 3],
    /// How many places the baseline knew.
    pub known: usize,
}

impl Outcome {
    /// `include_graph` is that of a [`Survey`].
    pub fn new(target: Target, findings: Vec<FileFindings>, include_graph: &[(GraphFile, bool)], known: usize) -> Self {
        let is_error = |finding: &Finding| finding.code.severity() == Severity::Error;
        let broken: FxHashSet<_> =
            findings.iter().filter(|file| file.findings.iter().any(is_error)).map(|file| &file.path).collect();
        let mut includers = vec![Vec::new(); include_graph.len()];
        for (number, (file, _)) in include_graph.iter().enumerate() {
            file.includes.iter().for_each(|&inner| includers[inner].push(number));
        }
        let mut blocked: Vec<_> =
            include_graph.iter().map(|(file, was_broken)| *was_broken && broken.contains(&file.path)).collect();
        let mut waiting: Vec<_> = (0..include_graph.len()).filter(|&number| blocked[number]).collect();
        while let Some(number) = waiting.pop() {
            waiting.extend(includers[number].iter().filter(|&&outer| !std::mem::replace(&mut blocked[outer], true)));
        }
        let units = include_graph.iter().map(|(file, _)| file).zip(blocked).filter(|(file, _)| file.is_unit);
        let mut units: Vec<_> = units.map(|(file, blocked)| (file.path.clone(), blocked)).collect();
        units.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.cmp(&one.1)));
        units.dedup_by(|one, other| one.0 == other.0);
        let files = include_graph.iter().map(|(file, _)| &file.path).collect::<FxHashSet<_>>().len();
        let totals = [Severity::Error, Severity::Warning, Severity::Note].map(|severity| total(&findings, severity));
        Self { target, files, findings, units, totals, known }
    }

    pub fn blocked_units(&self) -> usize {
        self.units.iter().filter(|(_, blocked)| *blocked).count()
    }

    /// Every finding, with its file.
    pub fn each(&self) -> impl Iterator<Item = (&str, &Finding)> {
        self.findings.iter().flat_map(|file| file.findings.iter().map(|finding| (&file.path[..], finding)))
    }
}
