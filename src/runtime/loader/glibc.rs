//! The order in which glibc's loader tries places.

use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};

use super::{Place, Process, Via};
use crate::runtime::binary::{Binary, Cpu};
use crate::runtime::search_path::System;

impl Process<'_> {
    /// Loads what is there before any library is: the loader itself, and LD_PRELOAD's.
    pub(super) fn start_glibc(&mut self, first: &Binary) {
        let usual = match self.target.cpu {
            Cpu::X86_64 => Some("/lib64/ld-linux-x86-64.so.2"),
            Cpu::Arm64 => Some("/lib/ld-linux-aarch64.so.1"),
            Cpu::X86 => Some("/lib/ld-linux.so.2"),
            Cpu::Other { .. } => None,
        };
        let own = first.links.interpreter.clone().filter(|_| first.is_program);
        let path = own.or(usual.map(PathBuf::from));
        self.try_places(path.into_iter().map(|path| Place { path, via: Via::System }).collect(), None);
        if !self.libraries.is_empty() {
            for name in &self.setting.forced {
                self.try_places(self.glibc_places(0, name), None);
            }
        }
        self.complete(0);
    }

    pub(super) fn glibc_places(&self, asker: usize, name: &str) -> Vec<Place> {
        if name.contains('/') {
            return vec![Place { path: self.expand(name.as_bytes(), asker), via: Via::Name }];
        }
        let links = |index: usize| &self.libraries[index].binary.links;
        let mut places = Vec::new();
        let mut add = |folders: Vec<PathBuf>, via| places.extend(self.in_folders(folders, name, via));
        // RPATH passes down a chain of links, and a program's covers all. A RUNPATH turns it off, and does neither.
        if links(asker).runpath.is_none() {
            let program = self.libraries[self.root].binary.is_program.then_some(self.root);
            let program = program.filter(|&program| self.lineage(asker).all(|index| index != program));
            for owner in self.lineage(asker).chain(program).filter(|&owner| links(owner).runpath.is_none()) {
                add(self.own_folders(owner), Via::Rpath);
            }
            add(self.setting.python_rpath.clone(), Via::Python);
        }
        let variable = Vec::from_os_str_lossy(&self.setting.library_path);
        add(System::Linux.split(&variable).iter().map(|entry| self.expand(entry, self.root)).collect(), Via::Variable);
        if links(asker).runpath.is_some() {
            add(self.own_folders(asker), Via::Runpath);
        }
        let system = self.system_folders();
        let shunned = |path: &Path| links(asker).shuns_system_folders && system.iter().any(|it| path.starts_with(it));
        let cached = self.setting.cache.paths(name, &self.levels()).into_iter().filter(|path| !shunned(path));
        places.extend(cached.map(|path| Place { path, via: Via::Cache }));
        places.extend(self.in_folders(system.iter().filter(|it| !shunned(it)).cloned().collect(), name, Via::System));
        places
    }

    /// The folders of a library's RUNPATH, or else of its RPATH.
    pub fn own_folders(&self, owner: usize) -> Vec<PathBuf> {
        let links = &self.libraries[owner].binary.links;
        let list = links.runpath.as_ref().or(links.rpath.as_ref()).filter(|list| !list.is_empty());
        list.into_iter().flat_map(|list| list.split_str(":")).map(|entry| self.expand(entry, owner)).collect()
    }

    /// A folder's builds for newer CPUs come before its plain one.
    fn in_folders(&self, folders: Vec<PathBuf>, name: &str, via: Via) -> Vec<Place> {
        let mut paths = Vec::new();
        for folder in folders {
            let tuned = self.levels().into_iter().map(|level| folder.join("glibc-hwcaps").join(level));
            paths.extend(tuned.filter(|tuned| tuned.is_dir()).map(|tuned| tuned.join(name)));
            paths.push(folder.join(name));
        }
        paths.into_iter().map(|path| Place { path, via }).collect()
    }

    fn expand(&self, entry: &[u8], owner: usize) -> PathBuf {
        let origin = Vec::from_path_lossy(self.libraries[owner].folder());
        let mut expanded = Vec::new();
        let mut pieces = entry.split_str("$");
        expanded.push_str(pieces.next().unwrap_or_default());
        for piece in pieces {
            let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
            let braced = piece.strip_prefix(b"{").and_then(|inner| inner.split_once_str("}"));
            let (token, rest) = braced.unwrap_or_else(|| piece.split_at(piece.iter().take_while(is_name).count()));
            match token {
                b"ORIGIN" => expanded.extend([&origin, rest].concat()),
                b"LIB" => expanded.extend([self.lib().as_bytes(), rest].concat()),
                b"PLATFORM" => expanded.extend([std::env::consts::ARCH.as_bytes(), rest].concat()),
                _ => expanded.extend([b"$", piece].concat()),
            }
        }
        if expanded.is_empty() { ".".into() } else { expanded.into_path_buf_lossy() }
    }

    /// What `$LIB` stands for. Each distribution builds this into its loader.
    fn lib(&self) -> &'static str {
        let known: &[&str] = match self.target.cpu {
            Cpu::X86_64 => &["lib/x86_64-linux-gnu", "lib64"],
            Cpu::Arm64 => &["lib/aarch64-linux-gnu", "lib64"],
            Cpu::X86 => &["lib/i386-linux-gnu", "lib32"],
            Cpu::Other { .. } => &["lib64"],
        };
        known.iter().find(|lib| Path::new("/").join(lib).join("libc.so.6").exists()).unwrap_or(&"lib")
    }

    fn system_folders(&self) -> Vec<PathBuf> {
        let lib = self.lib();
        let libs = std::iter::once(lib).chain(lib.contains('/').then_some("lib"));
        libs.flat_map(|lib| [Path::new("/").join(lib), Path::new("/usr").join(lib)]).collect()
    }

    /// The `glibc-hwcaps` folders that suit this machine's CPU, best first.
    fn levels(&self) -> Vec<&'static str> {
        #[cfg(target_arch = "x86_64")]
        if self.target.cpu == Cpu::X86_64 {
            use std::arch::is_x86_feature_detected as has;
            let v2 = has!("sse4.2") && has!("popcnt");
            let v3 = v2 && has!("avx2") && has!("bmi2") && has!("fma");
            let v4 = v3 && has!("avx512bw") && has!("avx512cd") && has!("avx512dq") && has!("avx512vl");
            let all = [(v4, "x86-64-v4"), (v3, "x86-64-v3"), (v2, "x86-64-v2")];
            return all.into_iter().filter_map(|(suits, level)| suits.then_some(level)).collect();
        }
        Vec::new()
    }
}
