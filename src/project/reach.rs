//! Which files a file leads to, without a walk through them.
//!
//! Files get their positions depth first, each after all that it includes. So what a file leads to is mostly a few runs
//! of positions, however many files those are. Files that include one another in a cycle form a group and share theirs.

use std::ops::Range;

use rustc_hash::FxHashSet;

/// A group with more entries is referred to and not copied, which keeps memory linear in the number of includes.
const MOST_COPIED: usize = 32;

#[derive(Default)]
pub struct Reach {
    /// By the files' numbers.
    states: Vec<State>,
    /// The file at each position.
    files: Vec<usize>,
    groups: Vec<Group>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    /// Its group is not complete yet. With its place among such files.
    Open(usize),
    Placed {
        position: usize,
        group: usize,
    },
}

struct Group {
    runs: Vec<Range<usize>>,
    /// The groups whose runs it has too.
    further: Vec<usize>,
}

/// The positions of some files and of all that they lead to.
pub struct Reached(Vec<Range<usize>>);

impl Reach {
    /// Gives positions to the files that `starts` lead to. Earlier ones keep theirs. This is Tarjan's algorithm.
    pub fn extend<I: Iterator<Item = usize>>(
        &mut self,
        starts: impl IntoIterator<Item = usize>,
        includes: impl Fn(usize) -> I,
    ) {
        // Each step of the path has a file, its remaining includes, and the first open file that it leads back to.
        let (mut starts, mut open, mut path) = (starts.into_iter(), Vec::new(), Vec::<(usize, I, usize)>::new());
        loop {
            let next = path.last_mut().map_or_else(|| starts.next(), |(_, rest, _)| rest.next());
            let back_to = match next.map(|file| (file, self.state(file))) {
                Some((file, State::Unseen)) => {
                    self.states.resize(self.states.len().max(file + 1), State::Unseen);
                    self.states[file] = State::Open(open.len());
                    path.push((file, includes(file), open.len()));
                    open.push(file);
                    continue;
                }
                Some((_, State::Placed { .. })) => continue,
                Some((_, State::Open(place))) => place,
                None => {
                    let Some((file, _, back_to)) = path.pop() else { return };
                    if self.states[file] == State::Open(back_to) {
                        self.place(&open.split_off(back_to), &includes);
                    }
                    back_to
                }
            };
            if let Some((_, _, first)) = path.last_mut() {
                *first = back_to.min(*first);
            }
        }
    }

    fn place<I: Iterator<Item = usize>>(&mut self, members: &[usize], includes: impl Fn(usize) -> I) {
        let own = self.files.len()..self.files.len() + members.len();
        let (mut runs, mut further) = (vec![own], Vec::new());
        for number in members.iter().flat_map(|&file| includes(file)).filter_map(|file| self.group(file)) {
            let inner = &self.groups[number];
            if inner.runs.len() + inner.further.len() > MOST_COPIED {
                further.push(number);
            } else {
                runs.extend_from_slice(&inner.runs);
                further.extend_from_slice(&inner.further);
            }
        }
        further.sort_unstable();
        further.dedup();
        further.shrink_to_fit();
        for &file in members {
            self.states[file] = State::Placed { position: self.files.len(), group: self.groups.len() };
            self.files.push(file);
        }
        self.groups.push(Group { runs: joined(runs), further });
    }

    fn state(&self, file: usize) -> State {
        self.states.get(file).copied().unwrap_or(State::Unseen)
    }

    fn group(&self, file: usize) -> Option<usize> {
        if let State::Placed { group, .. } = self.state(file) { Some(group) } else { None }
    }

    pub fn position(&self, file: usize) -> Option<usize> {
        if let State::Placed { position, .. } = self.state(file) { Some(position) } else { None }
    }

    /// The file at each position.
    pub fn files(&self) -> &[usize] {
        &self.files
    }

    /// Files that have no position count for nothing.
    pub fn from(&self, starts: impl IntoIterator<Item = usize>) -> Reached {
        let mut waiting: Vec<_> = starts.into_iter().filter_map(|file| self.group(file)).collect();
        let (mut seen, mut runs) = (FxHashSet::default(), Vec::new());
        while let Some(number) = waiting.pop() {
            if seen.insert(number) {
                runs.extend_from_slice(&self.groups[number].runs);
                waiting.extend_from_slice(&self.groups[number].further);
            }
        }
        Reached(joined(runs))
    }
}

fn joined(mut runs: Vec<Range<usize>>) -> Vec<Range<usize>> {
    runs.sort_by_key(|run| run.start);
    runs.dedup_by(|later, first| {
        let touches = later.start <= first.end;
        if touches {
            first.end = first.end.max(later.end);
        }
        touches
    });
    runs.shrink_to_fit();
    runs
}

impl Reached {
    /// Those of the sorted `positions` that it has.
    pub fn among<'a>(&'a self, positions: &'a [usize]) -> impl Iterator<Item = usize> {
        self.stretches(positions).flatten().copied()
    }

    /// How many of the sorted `positions` it has, without a look at each.
    pub fn count(&self, positions: &[usize]) -> usize {
        self.stretches(positions).map(<[usize]>::len).sum()
    }

    /// Skips ahead in both lists, so that the shorter one decides the cost.
    fn stretches<'a>(&'a self, mut positions: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
        let mut runs = &self.0[..];
        std::iter::from_fn(move || {
            let first = *positions.first()?;
            runs = &runs[runs.partition_point(|run| run.end <= first)..];
            let run = runs.first()?;
            let (before_end, rest) = positions.split_at(positions.partition_point(|&it| it < run.end));
            positions = rest;
            Some(&before_end[before_end.partition_point(|&it| it < run.start)..])
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    fn reach(includes: &[Vec<usize>]) -> Reach {
        let mut reach = Reach::default();
        (0..includes.len()).for_each(|start| reach.extend([start], |file| includes[file].iter().copied()));
        reach
    }

    fn entries(reach: &Reach) -> usize {
        reach.groups.iter().map(|group| group.runs.len() + group.further.len()).sum()
    }

    fn assert_as_a_walk(includes: &[Vec<usize>], is_asked: impl Fn(usize) -> bool) {
        let reach = reach(includes);
        let asked: Vec<_> = (0..includes.len()).filter(|&position| is_asked(reach.files()[position])).collect();
        for start in 0..includes.len() {
            let (mut walked, mut waiting) = (BTreeSet::from([start]), vec![start]);
            while let Some(file) = waiting.pop() {
                waiting.extend(includes[file].iter().filter(|&&next| walked.insert(next)));
            }
            walked.retain(|&file| is_asked(file));
            let reached = reach.from([start]);
            assert_eq!(reached.among(&asked).map(|position| reach.files()[position]).collect::<BTreeSet<_>>(), walked);
            assert_eq!(reached.count(&asked), walked.len());
        }
    }

    /// A chain whose files each include every other one of some leaves, which no order of positions keeps together.
    fn scattered(length: usize) -> Vec<Vec<usize>> {
        let (leaves, links) = (2 * length, 0..length);
        let chain = links.map(|link| vec![2 * link, leaves + link.saturating_sub(1)]);
        std::iter::repeat_n(Vec::new(), leaves).chain(chain).collect()
    }

    proptest! {
        #[test]
        fn any_graph_gives_what_a_walk_would(
            includes in prop::collection::vec(prop::collection::vec(0..40_usize, 0..3), 40),
            asked: u64,
        ) {
            assert_as_a_walk(&includes, |file| asked >> file & 1 == 1);
        }
    }

    #[test]
    fn scattered_files_are_all_found_in_linear_memory() {
        assert_as_a_walk(&scattered(4 * MOST_COPIED), |_| true);
        let [small, large] = [1000, 4000].map(|length| entries(&reach(&scattered(length))));
        assert!(large < 5 * small, "{small} entries, then {large}");
    }

    #[test]
    fn chains_cycles_diamonds_and_fans_take_a_run_or_two_for_each_file() {
        const FILES: usize = 20_000;
        let shapes: [fn(usize) -> Vec<usize>; 4] = [
            |file| vec![file + 1],
            |file| vec![(file + 1) % FILES],
            |file| vec![(file | 1) + 1, (file | 1) + 2],
            |file| match file {
                0 => (FILES / 2..FILES).collect(),
                _ => Vec::from_iter((file < FILES / 2).then_some(0)),
            },
        ];
        for shape in shapes {
            let within = |file| shape(file).into_iter().filter(|&next| next < FILES).collect();
            let reach = reach(&(0..FILES).map(within).collect::<Vec<_>>());
            assert!(reach.groups.iter().all(|group| group.runs.len() <= 2 && group.further.is_empty()));
        }
    }
}
