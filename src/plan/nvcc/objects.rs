//! What a link has to know about objects and archives that earlier commands made.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use object::read::archive::{ArchiveFile, ArchiveMember};
use object::{Object, ObjectSection, ObjectSymbol};

use crate::host;
use crate::plan::flags::{Flags, LinkItem};

/// Under clang's old offload driver, what registers device code refers to this, and the device link defines it.
const DEVICE_CODE: &str = "__hip_fatbin";
const BUNDLE: &str = "__CLANG_OFFLOAD_BUNDLE__hip-amdgcn-amd-amdhsa-";
/// The new driver has no such symbol, so we add one for each object.
pub const MARK: &str = "hipify_rs_device_link_of_";
const ENTRY: &str = ".offloading.entry.";

/// An object's relocatable device code, as the new offload driver embeds it.
pub struct Embedded {
    pub images: Vec<u8>,
    /// By its symbol, the section and the size of each record that registers a kernel or a variable.
    pub entries: BTreeMap<String, (String, u64)>,
}

#[derive(Default)]
pub struct Survey {
    wanted: BTreeSet<String>,
    defined: BTreeSet<String>,
    /// By the marks that its device link must define.
    embedded: BTreeMap<Vec<String>, Embedded>,
    pub has_embedded_code: bool,
    /// Those of the old driver's relocatable device code.
    pub architectures: BTreeSet<String>,
    /// clang's OpenMP runtime is needed, whatever the Makefile says about GCC's.
    pub openmp: bool,
}

impl Survey {
    /// Looks at `objects`, and at the files and static libraries that `flags` link. The linker reports bad ones.
    pub fn of(objects: &[String], flags: &Flags) -> Self {
        let mut survey = Self::default();
        for file in objects.iter().map(PathBuf::from).chain(static_inputs(flags)) {
            let bytes = std::fs::read(&file).unwrap_or_default();
            match members(&bytes, &file) {
                Some(members) => members.iter().for_each(|member| survey.add(member)),
                None => survey.add(&bytes),
            }
        }
        survey
    }

    /// Whether there is relocatable device code of the old driver's that no `-dlink` has linked.
    pub fn has_unlinked_bundles(&self) -> bool {
        !self.wanted.is_subset(&self.defined)
    }

    /// The new driver's relocatable device code that no `-dlink` has linked, and its marks.
    pub fn unlinked(&self) -> Vec<(&[String], &Embedded)> {
        let all = self.embedded.iter().map(|(marks, code)| (&marks[..], code));
        all.filter(|(marks, _)| marks.iter().any(|mark| !self.defined.contains(mark))).collect()
    }

    fn add(&mut self, bytes: &[u8]) {
        let Ok(file) = object::File::parse(bytes) else { return };
        let (mut marks, mut entries, mut is_linked) = (Vec::new(), BTreeMap::new(), false);
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let name = symbol.name().unwrap_or_default();
            self.openmp |= name.starts_with("__kmpc_");
            marks.extend(name.starts_with(MARK).then(|| name.to_owned()));
            if name.starts_with(DEVICE_CODE) && symbol.is_undefined() {
                self.wanted.insert(name.to_owned());
            } else if (name.starts_with(DEVICE_CODE) || name.starts_with(MARK)) && !symbol.is_undefined() {
                self.defined.insert(name.to_owned());
                is_linked |= name.starts_with(MARK);
            } else if name.starts_with(ENTRY) {
                let section = symbol.section_index().and_then(|index| file.section_by_index(index).ok()?.name().ok());
                entries.extend(section.map(|section| (name.to_owned(), (section.to_owned(), symbol.size()))));
            }
        }
        let bundles = file.sections().filter_map(|section| section.name().ok()?.strip_prefix(BUNDLE));
        self.architectures.extend(bundles.map(|name| name.trim_start_matches('-').to_owned()));
        let images = file.section_by_name(".llvm.offloading").and_then(|section| section.data().ok());
        // What `-r` joined with its device link keeps the code that it was linked from.
        if let Some(images) = images.filter(|_| !is_linked) {
            // A mark of the code itself serves objects that we did not compile, and tells a stale device link.
            marks.push(format!("{MARK}{:016x}", xxhash_rust::xxh3::xxh3_64(images)));
            self.embedded.insert(marks, Embedded { images: images.to_owned(), entries });
        }
        self.has_embedded_code |= images.is_some();
    }
}

/// The objects and static libraries that `flags` link.
pub fn static_inputs(flags: &Flags) -> Vec<PathBuf> {
    flags.link.iter().filter_map(|item| static_input(item, flags)).collect()
}

pub fn static_input(item: &LinkItem, flags: &Flags) -> Option<PathBuf> {
    let file = match item {
        LinkItem::File(file) | LinkItem::LinkerFile(_, file) => file.clone(),
        LinkItem::Library(name) => library(name, &flags.library_dirs)?,
        _ => return None,
    };
    file.extension().is_some_and(|it| ["o", "obj", "a", "lib", "lo"].iter().any(|end| it == *end)).then_some(file)
}

/// The file that the linker takes for `-l`, unless it is in one of the system's own folders.
pub fn library(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let names = match name.strip_prefix(':') {
        Some(file) => vec![file.to_owned()],
        None => vec![format!("lib{name}.so"), format!("lib{name}.a"), format!("{name}.lib")],
    };
    let variable = host::var("LIBRARY_PATH");
    let folders = folders.iter().cloned().chain(variable.iter().flat_map(std::env::split_paths));
    let mut folders = folders.chain([PathBuf::from("/usr/local/lib")]);
    folders.find_map(|folder| names.iter().map(|name| folder.join(name)).find(|path| path.is_file()))
}

/// A thin archive only names its members, from its own folder.
fn members<'a>(archive: &'a [u8], path: &Path) -> Option<Vec<Cow<'a, [u8]>>> {
    let read = |member: ArchiveMember<'a>| match member.is_thin() {
        true => std::fs::read(path.parent()?.join(str::from_utf8(member.name()).ok()?)).ok().map(Cow::Owned),
        false => member.data(archive).ok().map(Cow::Borrowed),
    };
    Some(ArchiveFile::parse(archive).ok()?.members().flatten().filter_map(read).collect())
}

/// The member of an archive that holds the old driver's linked device code.
pub fn device_object<'a>(archive: &'a [u8], path: &Path) -> Option<Cow<'a, [u8]>> {
    members(archive, path)?.into_iter().rfind(|member| {
        let mut survey = Survey::default();
        survey.add(member);
        survey.defined.iter().any(|name| name.starts_with(DEVICE_CODE))
    })
}

pub fn has_linked_code(object: &[u8]) -> bool {
    object::File::parse(object).is_ok_and(|file| file.section_by_name(".hip_fatbin").is_some_and(|it| it.size() > 0))
}
