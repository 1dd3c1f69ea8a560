//! What a link has to know about objects and archives that earlier commands made.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol};

use crate::plan::flags::{Flags, LinkItem};

/// What registers device code refers to this, and the device link defines it.
const DEVICE_CODE: &str = "__hip_fatbin";
const BUNDLE: &str = "__CLANG_OFFLOAD_BUNDLE__hip-amdgcn-amd-amdhsa-";

#[derive(Default)]
pub struct Survey {
    wanted: BTreeSet<String>,
    defined: BTreeSet<String>,
    /// Those of the relocatable device code.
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

    /// Whether there is relocatable device code that no `-dlink` has linked.
    pub fn needs_device_link(&self) -> bool {
        !self.wanted.is_subset(&self.defined)
    }

    fn add(&mut self, bytes: &[u8]) {
        let Ok(file) = object::File::parse(bytes) else { return };
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let name = symbol.name().unwrap_or_default();
            self.openmp |= name.starts_with("__kmpc_");
            if name.starts_with(DEVICE_CODE) {
                if symbol.is_undefined() { &mut self.wanted } else { &mut self.defined }.insert(name.to_owned());
            }
        }
        let bundles = file.sections().filter_map(|section| section.name().ok()?.strip_prefix(BUNDLE));
        self.architectures.extend(bundles.map(|name| name.trim_start_matches('-').to_owned()));
    }
}

/// The objects and static libraries that `flags` link.
pub fn static_inputs(flags: &Flags) -> Vec<PathBuf> {
    let named = flags.link.iter().filter_map(|item| match item {
        LinkItem::File(file) | LinkItem::LinkerFile(_, file) => Some(file.clone()),
        LinkItem::Library(name) => library(name, &flags.library_dirs),
        _ => None,
    });
    named
        .filter(|file| file.extension().is_some_and(|it| ["o", "obj", "a", "lib", "lo"].iter().any(|e| it == *e)))
        .collect()
}

fn library(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let names = [format!("lib{name}.so"), format!("lib{name}.a"), format!("{name}.lib")];
    folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|path| Path::is_file(path))
}

fn members(archive: &[u8]) -> Option<Vec<&[u8]>> {
    let members = ArchiveFile::parse(archive).ok()?.members();
    Some(members.filter_map(|member| member.ok()?.data(archive).ok()).collect())
}

/// The member of an archive that holds the linked device code.
pub fn device_object(archive: &[u8]) -> Option<&[u8]> {
    members(archive)?.into_iter().rfind(|member| {
        let mut survey = Survey::default();
        survey.add(member);
        !survey.defined.is_empty()
    })
}
