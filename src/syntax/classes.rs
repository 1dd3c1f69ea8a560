//! Class templates, and the classes that a class derives from.

use super::declaration::{Declaration, Entity};
use super::lookup::Lookup;
use super::summary;

impl<'l> Lookup<'l> {
    /// The file's class templates and the classes in them, in order.
    pub fn class_templates(&self) -> Vec<&'l Declaration> {
        let entries =
            self.outline.index().values().flatten().filter(|it| it.is_in_template || it.declaration.is_template);
        let classes = entries.map(|entry| &entry.declaration).filter(|it| it.entity == Entity::Class);
        let mut all: Vec<_> = classes.collect();
        all.sort_by_key(|class| class.name.start);
        all
    }

    /// The unqualified names of its bases and of theirs. Classes of one name are not told apart.
    pub fn bases(&self, class: &Declaration) -> Vec<Vec<u8>> {
        let (mut all, mut done) = (names(&self.source().bytes[class.specifiers.clone()]), 0);
        while let Some(name) = all.get(done).filter(|_| self.source().budget.spend(all.len())) {
            let classes = self.namesakes(name).into_iter().filter(|it| it.entity == Entity::Class);
            for base in classes.flat_map(|it| names(&it.specifiers)).collect::<Vec<_>>() {
                if !all.contains(&base) {
                    all.push(base);
                }
            }
            done += 1;
        }
        all
    }
}

/// The words of a list of bases, but for templates' arguments.
fn names(bases: &[u8]) -> Vec<Vec<u8>> {
    summary::words(&summary::scope_of(bases)).map(<[u8]>::to_vec).collect()
}
