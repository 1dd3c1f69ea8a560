//! Who uses the macros, templates and functions that hold errors, and who uses those in turn.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::preprocess::{Compiled, Passes};
use crate::syntax::Stage;
use crate::translate::holding::{Hold, Holding, Mention, Site, Use, Wanted};

/// How many macros and functions a search goes through. Each costs a scan of the files around it.
const MOST_ROUNDS: usize = 12;
/// The users of a name with more definitions, such as `copy`, are most of a library, and mean some other one.
const MOST_NAMESAKES: usize = 16;

#[derive(Default)]
pub struct Uses {
    /// By file.
    mentions: FxHashMap<Use, FxHashMap<usize, Vec<Mention>>>,
    /// The definitions that hold an error or lead to one, by file and offset.
    leading: FxHashSet<(usize, usize)>,
}

impl Uses {
    /// `near` gives the files that can see what these define.
    pub fn search<'a>(
        sites: impl Iterator<Item = (usize, &'a Site)>,
        near: impl Fn(&FxHashSet<usize>) -> Vec<(usize, Holding<'a>)>,
    ) -> Self {
        let (mut uses, mut waiting, mut homes) = (Self::default(), Vec::new(), FxHashSet::default());
        sites.for_each(|(file, site)| uses.note(file, site, &mut waiting, &mut homes));
        for _ in 0..MOST_ROUNDS {
            if waiting.is_empty() {
                break;
            }
            let (names, files) = (std::mem::take(&mut waiting), near(&std::mem::take(&mut homes)));
            let wanted = Wanted::new(&names);
            let found: Vec<_> = files.par_iter().map(|(number, file)| (*number, file.mentions(&wanted))).collect();
            let namesakes = uses.count_namesakes(&found);
            for (file, mentions) in found {
                for (name, mention) in mentions {
                    if let Mention::Use(site) = &mention {
                        if namesakes.get(name).is_some_and(|&count| count > MOST_NAMESAKES) {
                            continue;
                        }
                        uses.note(file, site, &mut waiting, &mut homes);
                    }
                    uses.mentions.get_mut(name).expect("it was noted").entry(file).or_default().push(mention);
                }
            }
        }
        uses
    }

    /// For each name, its definitions that lead to no error.
    fn count_namesakes<'w>(&self, found: &[(usize, Vec<(&'w Use, Mention)>)]) -> FxHashMap<&'w Use, usize> {
        let mut counts = FxHashMap::default();
        for (file, mentions) in found {
            for (name, mention) in mentions {
                if matches!(mention, Mention::Definition(_, at) if !self.leading.contains(&(*file, *at))) {
                    *counts.entry(*name).or_default() += 1;
                }
            }
        }
        counts
    }

    fn note(&mut self, file: usize, site: &Site, waiting: &mut Vec<Use>, homes: &mut FxHashSet<usize>) {
        let Hold::Until(holder, at) = &site.hold else { return };
        self.leading.insert((file, *at));
        homes.insert(file);
        if !self.mentions.contains_key(holder) {
            self.mentions.insert(holder.clone(), FxHashMap::default());
            waiting.push(holder.clone());
        }
    }

    /// How many mentions each file has.
    pub fn count_by_file(&self) -> FxHashMap<usize, usize> {
        let mut counts = FxHashMap::default();
        self.mentions.values().flatten().for_each(|(file, all)| *counts.entry(*file).or_default() += all.len());
        counts
    }

    /// Whether a unit is sure to use this. `unused` keeps what earlier questions about that unit have ruled out.
    pub fn is_used<'a>(&'a self, start: &'a Use, compiled: &Compiled, unused: &mut FxHashSet<&'a Use>) -> bool {
        let (mut waiting, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        while let Some(name) = waiting.pop() {
            if unused.contains(name) {
                continue;
            }
            let mentions = self.mentions_in(name, compiled);
            // Which of several functions of one name is meant, only a compiler knows.
            let is_other = |(file, mention): &(usize, &Mention)| {
                matches!(mention, Mention::Definition(arm, at)
                    if compiled.at(*file, *arm).either() != Some(false) && !self.leading.contains(&(*file, *at)))
            };
            if mentions.iter().any(is_other) {
                continue;
            }
            for (file, mention) in mentions {
                match mention {
                    Mention::Use(site) if is_compiled(file, site, compiled) == Some(true) => match &site.hold {
                        Hold::None => return true,
                        Hold::Until(next, _) => waiting.extend(seen.insert(next).then_some(next)),
                        Hold::Unclear => {}
                    },
                    _ => {}
                }
            }
        }
        unused.extend(seen);
        false
    }

    /// Those in a unit's files. It goes through these or through the files with mentions, whichever are fewer.
    fn mentions_in(&self, name: &Use, compiled: &Compiled) -> Vec<(usize, &Mention)> {
        let Some(by_file) = self.mentions.get(name) else { return Vec::new() };
        let files: Vec<_> = if by_file.len() < compiled.files().len() {
            by_file.keys().copied().filter(|&file| compiled.at(file, None) != Passes::NONE).collect()
        } else {
            compiled.files().filter(|file| by_file.contains_key(file)).collect()
        };
        files.into_iter().flat_map(|file| by_file[&file].iter().map(move |mention| (file, mention))).collect()
    }
}

/// By the conditionals alone.
pub fn is_compiled(file: usize, site: &Site, compiled: &Compiled) -> Option<bool> {
    let passes = compiled.at(file, site.arm);
    if site.stage == Stage::Emitted { passes.device } else { passes.either() }
}
