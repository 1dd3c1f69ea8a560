//! Adds up translations of one project under several sets of flags.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use crate::diagnostic::{FileFindings, Finding, Severity};
use crate::paths::Canonical;
use crate::project::{GraphFile, Translated};

#[derive(Default)]
pub struct Survey {
    pub root: Option<Canonical>,
    /// Each source, its output, and its text for the report.
    pub files: Vec<(PathBuf, String, String)>,
    /// A file is in it once for each translation, with whether that found an error in it.
    pub include_graph: Vec<(GraphFile, bool)>,
    findings: BTreeMap<String, Vec<Finding>>,
    seen: FxHashSet<PathBuf>,
}

impl Survey {
    pub fn add(&mut self, done: Translated<String>) {
        self.root = self.root.as_ref().and_then(|root| root.common_ancestor(&done.root)).or(Some(done.root));
        self.files.extend(done.files.into_iter().filter(|(source, ..)| self.seen.insert(source.clone())));
        let has_error = |file: &&FileFindings| file.findings.iter().any(|it| it.code.severity() == Severity::Error);
        let broken: FxHashSet<_> = done.findings.iter().filter(has_error).map(|file| &file.path).collect();
        let start = self.include_graph.len();
        for mut file in done.include_graph {
            file.includes.iter_mut().for_each(|number| *number += start);
            let is_broken = broken.contains(&file.path);
            self.include_graph.push((file, is_broken));
        }
        done.findings.into_iter().for_each(|file| self.report(file));
    }

    /// A place that was reported before counts once.
    pub fn report(&mut self, file: FileFindings) {
        let known = self.findings.entry(file.path).or_default();
        let earlier = known.len();
        for finding in file.findings {
            let key = |it: &Finding| (it.code, it.subject.clone(), it.message.clone());
            match known[..earlier].iter_mut().find(|it| it.code == finding.code && key(it) == key(&finding)) {
                None => known.push(finding),
                Some(same) => {
                    same.places.extend(finding.places);
                    same.places.sort_by_key(|place| (place.line, place.column, place.excerpt.is_empty()));
                    same.places.dedup_by_key(|place| (place.line, place.column));
                }
            }
        }
    }

    /// Sorted by path.
    pub fn take_findings(&mut self) -> Vec<FileFindings> {
        std::mem::take(&mut self.findings).into_iter().map(|(path, findings)| FileFindings { path, findings }).collect()
    }
}
