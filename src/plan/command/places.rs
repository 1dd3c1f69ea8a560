//! Where translation put each file and folder, and how commands spell paths.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::{Settings, source_path};
use crate::mappings::{compat, flags};
use crate::origins::Origins;
use crate::output::{FOLDS_CASE, FolderKind, MANIFEST};
use crate::paths::{Canonical, spelled_from, with_forward_slashes};
use crate::project::Mirror;
use crate::translate::{Relies, Role};

pub struct Translation {
    pub source: PathBuf,
    /// Below OUT.
    pub output: String,
    pub role: Role,
    pub relies: Relies,
}

pub struct Places {
    /// Where commands run.
    pub from: Canonical,
    pub out: Canonical,
    /// What lies in this folder may move along with `from`, and is spelled relative to it. The rest stays put.
    pub root: Option<Canonical>,
    /// Sorted by output.
    translations: Vec<Translation>,
    by_source: FxHashMap<PathBuf, usize>,
    include_dirs: FxHashMap<PathBuf, (FolderKind, String)>,
}

impl Places {
    pub fn of_plan(settings: &Settings, mirror: &Mirror, out: &Canonical) -> Self {
        let mut places = Self::new(Some(mirror), out, out);
        let config = settings.file.iter().map(|file| file.folder.as_path());
        let project = places.include_dirs.iter().filter(|(_, (kind, _))| *kind == FolderKind::Project);
        let inside = settings.sources.iter().chain(project.map(|(folder, _)| folder)).map(PathBuf::as_path);
        let mut root = out.as_path();
        for path in
            inside.chain(config).chain(places.translations.iter().map(|translation| translation.source.as_path()))
        {
            // What shares only the file system's top with OUT does not move with it.
            root = root.ancestors().find(|it| path.starts_with(it)).filter(|it| it.parent().is_some()).unwrap_or(root);
        }
        places.root = Canonical::existing(root).ok();
        places
    }

    /// For commands that run in the user's folder.
    pub fn of_driver(mirror: Option<&Mirror>, from: &Canonical, out: &Canonical) -> Self {
        Self { root: from.parent().map(|_| from.clone()), ..Self::new(mirror, from, out) }
    }

    /// For commands that may run anywhere.
    pub fn absolute(mirror: &Mirror, out: &Canonical) -> Self {
        Self::new(Some(mirror), out, out)
    }

    fn new(mirror: Option<&Mirror>, from: &Canonical, out: &Canonical) -> Self {
        let units = mirror.iter().flat_map(|mirror| &mirror.units);
        let units: FxHashMap<_, _> = units.map(|unit| (&unit.output, unit)).collect();
        let translations: Vec<_> = (mirror.iter().flat_map(|mirror| &mirror.manifest.files))
            .map(|entry| Translation {
                source: locate(out, &entry.source),
                output: entry.output.clone(),
                role: units.get(&entry.output).map_or(Role::Header, |unit| unit.role),
                relies: units.get(&entry.output).map(|unit| unit.relies).unwrap_or_default(),
            })
            .collect();
        let folders = mirror.iter().flat_map(|mirror| &mirror.manifest.include_dirs);
        Self {
            from: from.clone(),
            out: out.clone(),
            root: None,
            by_source: translations
                .iter()
                .enumerate()
                .map(|(index, translation)| (translation.source.clone(), index))
                .collect(),
            translations,
            include_dirs: folders.map(|it| (locate(out, &it.source), (it.kind, it.mirror.clone()))).collect(),
        }
    }

    pub fn moves(&self, path: impl AsRef<Path>) -> bool {
        self.root.as_ref().is_some_and(|root| path.as_ref().starts_with(root))
    }

    /// Any file or folder, for a command. A link keeps its name, which a linker may record.
    pub fn spell(&self, path: &Path) -> String {
        let real = || Some(Canonical::planned(path.parent()?).ok()?.as_path().join(path.file_name()?));
        let whole = || Canonical::planned(path).map_or_else(|_| path.to_owned(), |path| path.as_path().to_owned());
        self.spell_canonical(&if path.is_symlink() && !path.is_dir() { real().unwrap_or_else(whole) } else { whole() })
    }

    pub fn spell_canonical(&self, path: &Path) -> String {
        if self.moves(path) { spelled_from(path, &self.from) } else { with_forward_slashes(path) }
    }

    /// The translation of a file, for a command.
    pub fn translation(&self, file: &Path) -> Option<String> {
        Some(self.in_out(&self.translation_of(file)?.output))
    }

    pub fn translation_of(&self, file: &Path) -> Option<&Translation> {
        Some(&self.translations[*self.by_source.get(&source_path(file).ok()?)?])
    }

    /// The source of a translation below OUT.
    pub fn source_of(&self, output: &str) -> Option<&Path> {
        let index = self.translations.binary_search_by(|translation| translation.output[..].cmp(output)).ok()?;
        Some(&self.translations[index].source)
    }

    /// What takes the place of an include folder. One that does not exist, and the CUDA toolkit's, have nothing.
    pub fn include_dir(&self, folder: &Path) -> Option<String> {
        let folder = Canonical::existing(folder).ok()?;
        match self.include_dirs.get(folder.as_path())? {
            (FolderKind::Project, mirror) => Some(self.in_out(mirror)),
            (FolderKind::Foreign, _) => Some(self.spell_canonical(folder.as_path())),
            (FolderKind::Cuda, _) => None,
        }
    }

    /// The same, and then the folder itself, for the headers that only a macro names.
    pub fn include_dirs(&self, folder: &Path) -> Vec<String> {
        let mut folders = Vec::from_iter(self.include_dir(folder));
        folders.extend(folders.first().map(|_| self.spell(folder)));
        folders.dedup();
        folders
    }

    /// Whether a compiler spelled one of the files in OUT so.
    pub fn is_in_out(&self, spelled: &str) -> bool {
        locate(&self.from, spelled).starts_with(&self.out)
    }

    fn in_out(&self, name: &str) -> String {
        if self.from == self.out && self.root.is_some() {
            name.to_owned()
        } else {
            self.spell_canonical(&locate(&self.out, name))
        }
    }

    /// The files among `sources`, and the units in its folders, each once.
    pub fn units_of(&self, sources: &[PathBuf]) -> Vec<&Translation> {
        let mut units = Vec::new();
        for source in sources {
            match self.by_source.get(source) {
                Some(&index) => units.push(&self.translations[index]),
                None => units.extend(
                    self.translations.iter().filter(|it| it.role != Role::Header && it.source.starts_with(source)),
                ),
            }
        }
        let mut seen = FxHashSet::default();
        units.retain(|translation| seen.insert(&translation.output));
        units
    }

    /// Whether translation uses this name in OUT.
    pub fn is_taken(&self, name: &str) -> bool {
        let folded = |name: &str| if FOLDS_CASE { name.to_lowercase() } else { name.to_owned() };
        let name = folded(name);
        let nested = |other: &str| Path::new(other).starts_with(&name) || Path::new(&name).starts_with(other);
        [MANIFEST, flags::FILE, compat::FOLDER].into_iter().any(nested)
            || self.translations.iter().any(|translation| nested(&folded(&translation.output)))
    }

    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.translations.iter().map(|translation| translation.source.as_path())
    }

    pub fn origins(&self) -> Origins {
        let pairs =
            self.translations.iter().map(|translation| (translation.output.clone(), translation.source.clone()));
        Origins::new(self.from.as_path(), self.out.as_path(), pairs)
    }

    /// Flags that make `__FILE__` and debug information name the originals, when OUT does not outlive the compile.
    /// Names are absolute if `source` is spelled so, and the maps among the user's `flags` still apply to them.
    pub fn prefix_maps(&self, source: &str, flags: &[String]) -> Vec<String> {
        let users = flags.iter().filter_map(|flag| flag.strip_prefix("-ffile-prefix-map=")?.split_once('='));
        let name = |file: &Path| {
            let is_absolute = Path::new(source).is_absolute();
            let name = if is_absolute { with_forward_slashes(file) } else { self.spell_canonical(file) };
            let mapped = users.clone().rev().find_map(|(old, new)| Some(format!("{new}{}", name.strip_prefix(old)?)));
            mapped.unwrap_or(name)
        };
        let folder = |path: &str| path[..path.rfind('/').map_or(0, |slash| slash + 1)].to_owned();
        // Sorted, a folder comes after its ancestors, and so wins over them.
        let mut maps = BTreeMap::new();
        for translation in &self.translations {
            let original = folder(&name(&translation.source));
            maps.insert(folder(&self.in_out(&translation.output)), original.clone());
            // The map of its folder would leave it the name of a HIP file.
            if translation.role == Role::Cuda {
                maps.insert(self.in_out(&translation.output), name(&translation.source));
            }
            maps.insert(folder(&spelled_from(&translation.source, &self.out)), original);
        }
        let maps = maps.iter().filter(|(old, new)| !old.contains('=') && !new.contains('='));
        maps.map(|(old, new)| format!("-ffile-prefix-map={old}={new}")).collect()
    }
}

fn locate(out: &Canonical, relative: &str) -> PathBuf {
    path_clean::clean(out.as_path().join(relative))
}
