//! Which errors are sure to fail a unit, and which units. The rest become warnings.
//!
//! Only the units that include such a finding are looked at again, so a tree without one pays nothing. Each takes a walk
//! of its own, so a budget bounds the walks together.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Node};
use super::uses::{Uses, is_compiled};
use crate::diagnostic::{Certainty, Code, Finding, Locator, Severity};
use crate::lex::{Directive, encoding};
use crate::preprocess::{Compiled, Included, Outside, Script};
use crate::syntax::Stage;
use crate::translate::holding::{self, Hold, Holding, Site};
use crate::translate::{Context, Role};

/// The steps that the walks may take together, and how many more for each step that the files have.
const RESERVE: usize = 1 << 26;
const PER_STEP: usize = 64;
/// The steps of a verdict. It may be kept as a fault, so this bounds memory too.
const VERDICT_COST: usize = 8;
/// The budget is looked at after each batch of units, so that the threads' timing has no say in which are judged.
const BATCH: usize = 64;

/// An error that fails a unit.
pub struct Fault {
    /// The number of its file.
    pub file: usize,
    pub code: Code,
    /// Line and column. Both are 0 for a whole file.
    pub at: (u32, u32),
}

struct File {
    bytes: Vec<u8>,
    script: Script,
    /// The steps that it adds to a unit's walk.
    cost: usize,
    /// One for each of [`places`].
    sites: Vec<Site>,
}

/// What the units make of a place. The gravest counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    NotIncluded,
    Dead,
    Conditional,
    Unused,
    Presumed,
    Sure,
}

/// A verdict for each of some files' places.
type Verdicts = Vec<(usize, Vec<Verdict>)>;

/// Gives each unit's faults. `read` gives a node's bytes, unless they have changed since its translation.
pub fn settle(
    graph: &mut Graph,
    units: &[usize],
    context: &Context,
    read: &(dyn Fn(usize, &Node) -> Option<Vec<u8>> + Sync),
) -> FxHashMap<usize, Vec<Fault>> {
    let troubled: Vec<_> = (0..graph.nodes.len()).filter(|&it| places(&graph.nodes[it]).next().is_some()).collect();
    if troubled.is_empty() {
        return FxHashMap::default();
    }
    let includers = graph.includers();
    let above = |files: &mut dyn Iterator<Item = usize>| Graph::with_includers(&includers, files);
    let affected = above(&mut troubled.iter().copied());
    let is_forced = graph.forced.iter().any(|edge| affected.contains(&edge.file));
    let mut roots: Vec<_> = units.to_vec();
    // Where there are only headers, those that nothing includes stand for the units of other projects.
    if roots.is_empty() {
        roots.extend((0..graph.nodes.len()).filter(|&it| includers[it].is_empty()));
    }
    roots.retain(|root| is_forced || affected.contains(root));

    let load = |number: usize| Some((number, load(&graph.nodes[number], read(number, &graph.nodes[number])?, context)));
    let wanted = graph.with_included(roots.iter().copied());
    let mut files: FxHashMap<_, _> = wanted.into_par_iter().filter_map(load).collect();
    Script::thin(files.values_mut().map(|file| (&mut file.script, &file.bytes[..])).collect());

    let sites = troubled.iter().filter_map(|it| Some((*it, files.get(it)?)));
    let uses = Uses::search(sites.flat_map(|(number, it)| it.sites.iter().map(move |site| (number, site))), |homes| {
        let sees_all = graph.forced.iter().any(|edge| homes.contains(&edge.file));
        let mut near = if sees_all { files.keys().copied().collect() } else { above(&mut homes.iter().copied()) };
        // A header may count on what its includer has included before it.
        let edges = near.iter().flat_map(|&it| &graph.nodes[it].facts).flat_map(|facts| &facts.edges);
        near.extend(edges.map(|edge| edge.file).collect::<Vec<_>>());
        let holding =
            |it: usize| Some((it, Holding { context, bytes: &files.get(&it)?.bytes, role: graph.nodes[it].role }));
        near.into_iter().filter_map(holding).collect()
    });
    let mentions = uses.count_by_file();
    files.iter_mut().for_each(|(number, file)| file.cost = file.script.cost() + mentions.get(number).unwrap_or(&0));
    let judge = Judge { graph, context, files: &files, uses: &uses, troubled: troubled.iter().copied().collect() };
    let size: usize = files.values().map(|file| file.cost + VERDICT_COST * file.sites.len()).sum();
    let verdicts = within_budget(&roots, RESERVE.saturating_add(size.saturating_mul(PER_STEP)), |it| judge.unit(it));
    let unjudged = &roots[verdicts.len()..];
    let in_doubt = if unjudged.is_empty() { FxHashSet::default() } else { graph.with_included(unjudged.to_vec()) };

    let faults = roots.iter().zip(&verdicts).map(|(&root, verdicts)| (root, faults(graph, verdicts))).collect();
    let mut gravest = FxHashMap::<usize, Vec<Verdict>>::default();
    for (number, verdicts) in verdicts.into_iter().flatten() {
        let known = gravest.entry(number).or_insert_with(|| verdicts.clone());
        known.iter_mut().zip(verdicts).for_each(|(known, verdict)| *known = verdict.max(*known));
    }
    for number in troubled {
        let mut verdicts = gravest.remove(&number).unwrap_or_default();
        // A unit that was not judged may compile what the others do not.
        if in_doubt.contains(&number) {
            verdicts.iter_mut().for_each(|verdict| *verdict = Verdict::Conditional.max(*verdict));
        }
        let bytes = || read(number, &graph.nodes[number]).map(|bytes| encoding::narrowed(&bytes).into_owned());
        let findings = sorted(&graph.nodes[number], &verdicts, files.get(&number), bytes);
        graph.nodes[number].findings = findings;
    }
    if let Some(&first) = unjudged.first() {
        graph.nodes[first].findings.push(not_judged(unjudged.len()));
    }
    faults
}

/// The results for the first of `units`, as many as the budget covers. `work` also says what it has cost.
fn within_budget<T: Send>(units: &[usize], budget: usize, work: impl Fn(usize) -> (T, usize) + Sync) -> Vec<T> {
    let (mut results, mut spent) = (Vec::new(), 0_usize);
    for batch in units.chunks(BATCH) {
        if spent > budget {
            break;
        }
        for (result, cost) in batch.par_iter().map(|&unit| work(unit)).collect::<Vec<_>>() {
            results.push(result);
            spent = spent.saturating_add(cost);
        }
    }
    results
}

fn not_judged(units: usize) -> Finding {
    let which = if units == 1 { String::new() } else { format!(" and {} more", units - 1) };
    let message = format!("could not tell which errors fail this unit{which}: too many units share too many headers");
    let help = "errors that only they compile are shown as warnings; check fewer units at a time";
    Finding::new(Code::Undecided, "certainty", message, help)
}

/// Whether units have a say in a finding. In a file that asks which libraries came before it, they have in all.
fn is_judged(node: &Node) -> impl Fn(&Finding) -> bool {
    let mut tested = node.facts.iter().flat_map(|facts| &facts.project_macros.tested);
    let tests_marks = !node.findings.is_empty() && tested.any(|name| Outside::is_library_mark(name));
    move |finding| finding.code.severity() == Severity::Error || tests_marks && !finding.places.is_empty()
}

/// Each finding that is judged, with the number of each of its places.
fn places(node: &Node) -> impl Iterator<Item = (&Finding, usize)> {
    let is_judged = is_judged(node);
    node.findings.iter().filter(move |it| is_judged(it)).flat_map(|it| (0..it.count()).map(move |place| (it, place)))
}

fn load(node: &Node, original: Vec<u8>, context: &Context) -> File {
    let mut edges = FxHashMap::<_, Vec<_>>::default();
    node.facts.iter().flat_map(|it| &it.edges).for_each(|edge| edges.entry(edge.at).or_default().push(edge.file));
    let bytes = match encoding::narrowed(&original) {
        // A further name of a file only includes the first.
        _ if node.first_name.is_some_and(|first| edges.get(&0) == Some(&vec![first])) => b"#include FIRST\n".into(),
        std::borrow::Cow::Owned(narrow) => narrow,
        std::borrow::Cow::Borrowed(_) => original,
    };
    let unresolved = node.findings.iter().filter(|it| it.code == Code::UnresolvedInclude).flat_map(|it| &it.places);
    let unresolved: std::collections::BTreeSet<_> = unresolved.map(|place| place.range.start).collect();
    let included = |directive: &Directive, name: Option<&str>| match (edges.get(&directive.start), name) {
        (Some(files), _) if files.len() == 1 => Included::Own(files[0]),
        (Some(files), _) => Included::OneOf(files.clone()),
        _ if unresolved.range(directive.start..directive.end).next().is_some() => Included::Unread,
        // A build generates it, and its macros may have any name.
        (_, Some(name)) if !name.to_ascii_lowercase().contains("config") => Included::Foreign(name.to_owned()),
        // A macro names it, and it was seen not to be the project's.
        (_, None) => Included::Foreign(String::new()),
        _ => Included::Unread,
    };
    let range = |(it, place): (&Finding, usize)| (it.code, it.places.get(place).map_or(0..0, |it| it.range.clone()));
    let ranges: Vec<_> = places(node).map(range).collect();
    let (script, sites) = Holding { context, bytes: &bytes, role: node.role }.read(&ranges, included);
    File { bytes, script, cost: 0, sites }
}

struct Judge<'a> {
    graph: &'a Graph,
    context: &'a Context,
    files: &'a FxHashMap<usize, File>,
    uses: &'a Uses,
    troubled: FxHashSet<usize>,
}

impl Judge<'_> {
    /// First by what is known. What that leaves open is tried again, presuming that the flags are all the build's.
    /// It also gives the steps that this took.
    fn unit(&self, root: usize) -> (Verdicts, usize) {
        let known = self.walk(root, false);
        let files: Vec<_> = known.files().filter(|it| self.troubled.contains(it)).collect();
        let mut verdicts = self.files(&files, &known);
        let walked: usize = known.files().map(|it| self.files.get(&it).map_or(1, |file| file.cost)).sum();
        let mut cost = walked + VERDICT_COST * verdicts.iter().map(|(_, all)| all.len()).sum::<usize>();
        let is_open = |it: &Verdict| matches!(it, Verdict::Conditional | Verdict::Unused);
        if verdicts.iter().flat_map(|(_, all)| all).any(is_open) {
            cost *= 2;
            let presumed = self.files(&files, &self.walk(root, true));
            let pairs = verdicts.iter_mut().flat_map(|it| &mut it.1).zip(presumed.iter().flat_map(|it| &it.1));
            for (verdict, presumed) in pairs.filter(|(verdict, _)| is_open(verdict)) {
                *verdict = if *presumed == Verdict::Sure { Verdict::Presumed } else { *presumed.max(verdict) };
            }
        }
        (verdicts, cost)
    }

    fn walk(&self, root: usize, presumes: bool) -> Compiled {
        let node = &self.graph.nodes[root];
        let role = if node.role == Role::Header { Role::Cuda } else { node.role };
        let outside = Outside::new(presumes, role == Role::Host && node.file.name.ends_with(".c"));
        let file = |number: usize| self.files.get(&number).map(|file| (&file.script, &file.bytes[..]));
        let files = self.graph.and_forced([root]);
        holding::compiled(self.context, files, (role, outside), &file)
    }

    fn files(&self, numbers: &[usize], compiled: &Compiled) -> Verdicts {
        let (mut unused, mut used) = (FxHashSet::default(), FxHashSet::default());
        let is_included = |number: usize| compiled.at(number, None).either() == Some(true);
        let mut verdicts = Vec::new();
        for &number in numbers {
            let Some(file) = self.files.get(&number) else {
                let verdict = if is_included(number) { Verdict::Sure } else { Verdict::Conditional };
                verdicts.push((number, vec![verdict; places(&self.graph.nodes[number]).count()]));
                continue;
            };
            let all = file.sites.iter().map(|site| match (is_compiled(number, site, compiled), &site.hold) {
                _ if compiled.at(number, site.arm).either() == Some(false) => Verdict::Dead,
                (None, _) => Verdict::Conditional,
                (Some(true), Hold::None) => Verdict::Sure,
                (Some(true), Hold::Until(name, _))
                    if used.contains(name) || self.uses.is_used(name, compiled, &mut unused) =>
                {
                    used.insert(name);
                    Verdict::Sure
                }
                _ => Verdict::Unused,
            });
            verdicts.push((number, all.collect()));
        }
        verdicts
    }
}

fn faults(graph: &Graph, verdicts: &Verdicts) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (file, verdicts) in verdicts {
        let failing = places(&graph.nodes[*file]).zip(verdicts).filter(|(_, verdict)| **verdict >= Verdict::Presumed);
        for ((finding, place), _) in failing.filter(|((it, _), _)| it.code.severity() == Severity::Error) {
            let at = finding.places.get(place).map_or((0, 0), |place| (place.line, place.column));
            faults.push(Fault { file: *file, code: finding.code, at });
        }
    }
    faults
}

/// The node's findings, each split by how certain its places are.
fn sorted(node: &Node, verdicts: &[Verdict], file: Option<&File>, read: impl Fn() -> Option<Vec<u8>>) -> Vec<Finding> {
    let (is_judged, mut next, mut findings) = (is_judged(node), 0, Vec::new());
    let reread = LazyCell::new(read);
    for finding in &node.findings {
        if !is_judged(finding) {
            findings.push(finding.clone());
            continue;
        }
        let mut parts = BTreeMap::<Certainty, Vec<_>>::new();
        for place in finding.each_place() {
            let verdict = verdicts.get(next).copied().unwrap_or(Verdict::NotIncluded);
            let site = file.and_then(|file| Some((file, file.sites.get(next)?)));
            next += 1;
            if let Some(certainty) = certainty(finding.code, verdict, site) {
                parts.entry(certainty).or_default().extend(place.cloned());
            }
        }
        for (certainty, mut places) in parts {
            if let Some(first) = places.first_mut().filter(|first| first.excerpt.is_empty())
                && let Some(bytes) = file.map(|file| &file.bytes).or_else(|| reread.as_ref())
            {
                *first = Locator::line_of(bytes, first);
            }
            findings.push(Finding { certainty, places, ..finding.without_places() });
        }
    }
    findings
}

/// `None` for a place that no unit compiles.
fn certainty(code: Code, verdict: Verdict, site: Option<(&File, &Site)>) -> Option<Certainty> {
    let stage = site.map_or(Stage::Parsed, |(_, site)| site.stage);
    let quoted = |name: &[u8]| format!("`{}`", String::from_utf8_lossy(name));
    Some(Certainty::OnlyIf(match (verdict, site) {
        (Verdict::Dead, _) => return None,
        _ if code.severity() != Severity::Error => return Some(Certainty::Sure),
        (Verdict::Sure | Verdict::Presumed, _) if code == Code::SharedMemory && stage != Stage::Emitted => {
            return Some(Certainty::AtLaunch);
        }
        (Verdict::Sure, _) => return Some(Certainty::Sure),
        (Verdict::Presumed, _) => return Some(Certainty::Presumed),
        (Verdict::Unused, Some((_, Site { hold: Hold::Until(holder, _), .. }))) if stage != Stage::Emitted => {
            let how = if holder.is_macro { "used" } else { "instantiated" };
            format!("{} is {how}", quoted(&holder.name))
        }
        (Verdict::Unused, _) if stage == Stage::Emitted => "a kernel reaches it".into(),
        (Verdict::Unused, _) => "this code is instantiated".into(),
        (Verdict::Conditional, Some((file, site)))
            if file.script.open_macros(site.arm, &file.bytes).next().is_some() =>
        {
            let mut names: Vec<_> = file.script.open_macros(site.arm, &file.bytes).take(3).map(quoted).collect();
            names.dedup();
            format!("the build takes this arm, which depends on {}", names.join(", "))
        }
        (Verdict::Conditional | Verdict::NotIncluded, _) => "a unit includes this file".into(),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_ends_with_the_batch_that_overdraws_it() {
        let units: Vec<_> = (0..10 * BATCH).collect();
        assert_eq!(within_budget(&units, 2 * BATCH, |unit| (unit, 1)), units[..3 * BATCH]);
        assert_eq!(within_budget(&units, 10 * BATCH, |unit| (unit, 1)), units);
    }
}
