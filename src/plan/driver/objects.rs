//! What a link has to know about objects and archives that earlier commands made.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol};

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
    /// Those of the old driver's relocatable device code.
    pub architectures: BTreeSet<String>,
    /// clang's OpenMP runtime is needed, whatever the Makefile says about GCC's.
    pub openmp: bool,
}

impl Survey {
    /// Looks at `objects`, and at the files and static libraries that `flags` link. The linker reports bad ones.
    pub fn of(objects: &[String], flags: &Flags) -> Self {
        let mut survey = Self::default();
        for bytes in objects.iter().map(PathBuf::from).chain(static_inputs(flags)).flat_map(std::fs::read) {
            match members(&bytes) {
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

    pub fn has_embedded_code(&self) -> bool {
        !self.embedded.is_empty()
    }

    /// The new driver's relocatable device code that no `-dlink` has linked, and its marks.
    pub fn unlinked(&self) -> Vec<(&[String], &Embedded)> {
        let all = self.embedded.iter().map(|(marks, code)| (&marks[..], code));
        all.filter(|(marks, _)| marks.iter().any(|mark| !self.defined.contains(mark))).collect()
    }

    fn add(&mut self, bytes: &[u8]) {
        let Ok(file) = object::File::parse(bytes) else { return };
        let (mut marks, mut entries) = (Vec::new(), BTreeMap::new());
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let name = symbol.name().unwrap_or_default();
            self.openmp |= name.starts_with("__kmpc_");
            marks.extend(name.starts_with(MARK).then(|| name.to_owned()));
            if name.starts_with(DEVICE_CODE) && symbol.is_undefined() {
                self.wanted.insert(name.to_owned());
            } else if (name.starts_with(DEVICE_CODE) || name.starts_with(MARK)) && !symbol.is_undefined() {
                self.defined.insert(name.to_owned());
            } else if name.starts_with(ENTRY) {
                let section = symbol.section_index().and_then(|index| file.section_by_index(index).ok()?.name().ok());
                entries.extend(section.map(|section| (name.to_owned(), (section.to_owned(), symbol.size()))));
            }
        }
        let bundles = file.sections().filter_map(|section| section.name().ok()?.strip_prefix(BUNDLE));
        self.architectures.extend(bundles.map(|name| name.trim_start_matches('-').to_owned()));
        if let Some(images) = file.section_by_name(".llvm.offloading").and_then(|section| section.data().ok()) {
            // An object that we did not compile is known by its code.
            marks.extend(marks.is_empty().then(|| format!("{MARK}{:016x}", xxhash_rust::xxh3::xxh3_64(images))));
            self.embedded.insert(marks, Embedded { images: images.to_owned(), entries });
        }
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

fn library(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let names = [format!("lib{name}.so"), format!("lib{name}.a"), format!("{name}.lib")];
    folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|path| Path::is_file(path))
}

fn members(archive: &[u8]) -> Option<Vec<&[u8]>> {
    let members = ArchiveFile::parse(archive).ok()?.members();
    Some(members.filter_map(|member| member.ok()?.data(archive).ok()).collect())
}

/// The member of an archive that holds the old driver's linked device code.
pub fn device_object(archive: &[u8]) -> Option<&[u8]> {
    members(archive)?.into_iter().rfind(|member| {
        let mut survey = Survey::default();
        survey.add(member);
        survey.defined.iter().any(|name| name.starts_with(DEVICE_CODE))
    })
}

pub fn has_linked_code(object: &[u8]) -> bool {
    object::File::parse(object).is_ok_and(|file| file.section_by_name(".hip_fatbin").is_some_and(|it| it.size() > 0))
}
