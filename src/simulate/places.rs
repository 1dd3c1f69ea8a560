//! From the files that debug information names to those that the user edits.

use std::fs;
use std::path::{Path, PathBuf};

use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian};
use object::{Object, ObjectSection};
use rustc_hash::FxHashMap;

use crate::mappings::compat;
use crate::origins::Origins;

pub struct Places {
    /// Folders of code that is not the user's.
    foreign: Vec<PathBuf>,
    /// For each folder, the sources of its translations if it is an OUT.
    sources: FxHashMap<PathBuf, Origins>,
}

impl Places {
    /// `includes` are ROCm's.
    pub fn new(includes: &[PathBuf]) -> Self {
        let systems = ["/usr/include", "/usr/lib", "/usr/lib64", "/opt/rh"].map(PathBuf::from);
        let foreign = includes.iter().chain(&systems).flat_map(|folder| [Ok(folder.clone()), folder.canonicalize()]);
        Self { foreign: foreign.flatten().collect(), sources: FxHashMap::default() }
    }

    pub fn users_file(&mut self, path: &Path) -> Option<String> {
        let path = path.canonicalize().unwrap_or_else(|_| path_clean::clean(path));
        let is_ours = path.components().any(|part| part.as_os_str() == compat::FOLDER);
        let is_clangs = path.ancestors().any(|folder| folder.ends_with("lib/clang"));
        if is_ours || is_clangs || self.foreign.iter().any(|folder| path.starts_with(folder)) {
            return None;
        }
        let source = path.ancestors().skip(1).find_map(|folder| {
            let origins = self.sources.entry(folder.to_owned()).or_insert_with(|| Origins::recorded(folder));
            origins.source(&path).map(Path::to_owned)
        });
        Some(source.unwrap_or(path).display().to_string())
    }

    /// The innermost of the user's lines at an address of a host program.
    pub fn in_binary(&mut self, binary: &Path, address: u64) -> Option<String> {
        let bytes = fs::read(binary).ok()?;
        let file = object::File::parse(&*bytes).ok()?;
        let section = |name| file.section_by_name(name).and_then(|it| it.data().ok()).unwrap_or_default();
        let dwarf = Dwarf::load(|id| Ok::<_, ()>(EndianSlice::new(section(id.name()), LittleEndian))).ok()?;
        let context = addr2line::Context::from_dwarf(dwarf).ok()?;
        let mut frames = context.find_frames(address).skip_all_loads().ok()?;
        // clang gives the function that launches a kernel the kernel's own line.
        let is_stub = |name: &[u8]| memchr::memmem::find(name, b"__device_stub__").is_some();
        let mut symbols = file.symbols().filter(|it| {
            (0..object::ObjectSymbol::size(it)).contains(&address.wrapping_sub(object::ObjectSymbol::address(it)))
        });
        if symbols.any(|it| object::ObjectSymbol::name_bytes(&it).is_ok_and(is_stub)) {
            return None;
        }
        while let Some(frame) = frames.next().ok()? {
            let location = frame.location.filter(|_| !frame.function.is_some_and(|it| is_stub(&it.name)));
            if let Some((file, line)) = location.and_then(|it| Some((self.users_file(Path::new(it.file?))?, it.line?)))
            {
                return Some(format!("{file}:{line}"));
            }
        }
        None
    }
}
