//! Finds includes as the compiler does, and says how a translation must name another.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::foreign;
use super::summaries::{Nearest, Summaries};
use super::tree::{File, Folder, Tree};
use crate::config::{MARK, Settings, Spelling};
use crate::output::FolderKind;
use crate::paths::{Canonical, between};
use crate::preprocess::Include;
use crate::syntax::Summary;
use crate::translate::{Context, Resolution, Resolver};

/// What the includes of all files share.
pub struct Search<'a> {
    pub tree: &'a Tree,
    pub include_dirs: Vec<(Arc<Folder>, FolderKind)>,
    /// Whether the files that lie outside SRC get translations.
    pub mirrors_outside: bool,
    /// The files that every unit includes first.
    pub forced: Vec<File>,
    pub summaries: Summaries,
    spelling: Spelling,
    out: Option<&'a Canonical>,
    sources: &'a [File],
    by_name: OnceLock<FxHashMap<&'a str, Vec<&'a File>>>,
}

impl<'a> Search<'a> {
    pub fn new(settings: &'a Settings, tree: &'a Tree, sources: &'a [File], mirrors_outside: bool) -> Self {
        let out = settings.output.as_ref();
        let mut include_dirs: Vec<(Arc<Folder>, _)> = Vec::new();
        for folder in &settings.include_dirs {
            if include_dirs.iter().all(|(known, _)| known.path != *folder) {
                include_dirs.push((tree.folder(folder), foreign::kind_of(folder, tree, out)));
            }
        }
        Self {
            tree,
            include_dirs,
            mirrors_outside,
            forced: settings.force_includes.iter().filter_map(|path| tree.file_at(path)).collect(),
            summaries: Summaries::default(),
            spelling: settings.spelling,
            out,
            sources,
            by_name: OnceLock::new(),
        }
    }

    /// The file, and the folder in which the search found it. `None` as the folder means that it is not the project's.
    pub fn locate(&self, from: &Arc<Folder>, include: &Include) -> Option<(File, Option<Arc<Folder>>)> {
        let beside = (include.quoted && !include.next).then_some((from, FolderKind::Project));
        let own = self.include_dirs.iter().position(|(folder, _)| folder.path.contains(&from.path));
        let skipped = own.filter(|_| include.next).map_or(0, |own| own + 1);
        let mut folders =
            beside.into_iter().chain(self.include_dirs[skipped..].iter().map(|(folder, kind)| (folder, *kind)));
        let (file, start, kind) =
            folders.find_map(|(start, kind)| Some((self.tree.find(start, &include.name)?, start, kind)))?;
        // hipCUB takes the place of a copy of CUB too.
        let is_cub = include.name.starts_with("cub/") && self.tree.find(start, "cub/cub.cuh").is_some();
        let strays = include.name.as_bytes().windows(2).any(|pair| pair == b"..")
            || std::path::Path::new(&*include.name).has_root();
        let is_foreign = kind != FolderKind::Project
            || is_cub
            || strays
                && file.folder.is_outside
                && foreign::kind_of(&file.folder.path, self.tree, self.out) != FolderKind::Project;
        Some((file, (!is_foreign).then(|| start.clone())))
    }
}

pub struct FileResolver<'a, 's> {
    pub search: &'a Search<'s>,
    pub file: &'a File,
    /// False where no translations are written, and includes stay as they are.
    pub rewrites: bool,
    pub found: Vec<File>,
    /// Headers outside SRC that get no translation.
    pub left_outside: Vec<File>,
    /// For a second name of a file: the folder of its first. Cleared once an include resolves otherwise from there.
    pub same_as: Option<&'a Arc<Folder>>,
    headers: Option<Nearest>,
}

impl<'a, 's> FileResolver<'a, 's> {
    pub fn new(search: &'a Search<'s>, file: &'a File, rewrites: bool, same_as: Option<&'a Arc<Folder>>) -> Self {
        Self { search, file, rewrites, found: Vec::new(), left_outside: Vec::new(), same_as, headers: None }
    }
}

impl Resolver for FileResolver<'_, '_> {
    fn resolve(&mut self, include: &Include) -> Resolution {
        let located = self.search.locate(&self.file.folder, include);
        let identity = |located: Option<&(File, _)>| located.and_then(|(file, _)| file.identity());
        self.same_as = self
            .same_as
            .filter(|first| identity(self.search.locate(first, include).as_ref()) == identity(located.as_ref()));
        let (file, start) = match located {
            Some((file, Some(start))) => (file, start),
            Some(_) => return Resolution::Foreign,
            None => return Resolution::Unknown,
        };
        if !self.search.mirrors_outside && file.folder.is_outside {
            self.left_outside.push(file);
            return Resolution::Foreign;
        }
        let spelling = if self.rewrites { self.spelling(&file, &start, include) } else { None };
        self.found.push(file);
        Resolution::Own { file: self.found.len() - 1, spelling }
    }

    fn summary(&mut self, context: &Context, direct: &[Include], nth: usize) -> Option<Arc<Summary>> {
        self.headers.get_or_insert_with(|| Nearest::of(self.search, self.file, direct)).get(self.search, context, nth)
    }

    fn folder_holding(&self, name: &str) -> Option<String> {
        let by_name = self.search.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            self.search.sources.iter().for_each(|file| by_name.entry(&*file.name).or_default().push(file));
            by_name.values_mut().for_each(|all| all.sort_by_key(|file| &file.folder.mirror));
            by_name
        });
        let (folders, last) = name.rsplit_once('/').unwrap_or(("", name));
        let holds = |file: &&&File| {
            file.folder.mirror.trim_end_matches('/').ends_with(folders) && file.folder.path.as_path().ends_with(folders)
        };
        let shared = |file: &&&File| {
            file.folder.mirror.bytes().zip(self.file.folder.mirror.bytes()).take_while(|(a, b)| a == b).count()
        };
        // They are sorted by place, so the nearest lie beside where this file would.
        let all = by_name.get(last)?;
        let (before, after) = all.split_at(all.partition_point(|file| file.folder.mirror < self.file.folder.mirror));
        let nearest = before.iter().rfind(holds).into_iter().chain(after.iter().find(holds)).max_by_key(shared)?;
        Some(nearest.folder.path.as_path().ancestors().nth(name.matches('/').count())?.display().to_string())
    }
}

impl FileResolver<'_, '_> {
    /// A new name, with its delimiters, unless the old one leads to the translation from the mirror of `start`.
    fn spelling(&self, file: &File, start: &Folder, include: &Include) -> Option<String> {
        let (name, output) = (&*include.name, file.output());
        let is_renamed = !output.ends_with(&*file.name);
        let hip_name = if is_renamed { format!("{}hip", &name[..name.len() - 2]) } else { name.to_owned() };
        let (open, close) = if include.quoted { ('"', '"') } else { ('<', '>') };
        let spelling = self.search.spelling;
        if spelling == Spelling::Marked {
            return Some(format!("{MARK}{}{MARK}{open}{name}{close}{MARK}", file.path().display()));
        }
        // In place, all folders stay where they are.
        if !self.search.mirrors_outside
            || spelling == Spelling::AsWritten && leads_to(&start.mirror, &hip_name, &output)
        {
            return is_renamed.then(|| format!("{open}{hip_name}{close}"));
        }
        Some(format!("\"{}\"", between(&self.file.folder.mirror, &output)))
    }
}

/// A `..` after a folder's name does not count, because that folder may have no mirror.
fn leads_to<'a>(mut mirror: &'a str, mut name: &'a str, output: &str) -> bool {
    loop {
        if let Some(rest) = name.strip_prefix("./") {
            name = rest;
        } else if let (Some(rest), Some(folder)) = (name.strip_prefix("../"), mirror.strip_suffix('/')) {
            (name, mirror) = (rest, folder.rfind('/').map_or("", |slash| &folder[..=slash]));
        } else {
            return output.strip_prefix(mirror) == Some(name);
        }
    }
}
