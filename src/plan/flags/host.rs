//! Flags in the syntax of the host compiler and of the linker.

use super::{Flags, LinkItem, Reader, table};

impl Reader<'_> {
    /// Flags for the host compiler. Those of `-Xcompiler` also reach CUDA files and the link, as far as they apply.
    pub fn host(&self, words: &[String], flags: &mut Flags) {
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            // MSVC takes either sign.
            let dashed = word.strip_prefix('/').filter(|_| self.windows).map_or(word.into(), |rest| format!("-{rest}"));
            let mut value = |option: &str| match dashed.strip_prefix(option)? {
                "" => words.next().map(str::to_owned),
                joined => Some(joined.to_owned()),
            };
            if let Some(folder) = value("-isystem").or_else(|| value("-external:I")) {
                flags.system_include(self.path(&folder));
            } else if let Some(folder) = value("-I").or_else(|| value("-iquote")) {
                flags.include_dirs.push(self.path(&folder));
            } else if let Some(header) = value("-include").or_else(|| value("-FI")) {
                self.pre_include(&header, flags);
            } else if let Some(definition) = value("-D") {
                flags.define(&definition);
            } else if let Some(name) = value("-U") {
                flags.undefine(&name);
            } else if let Some(standard) = value("-std=").or_else(|| value("-std:")) {
                flags.standard = Some(standard.replace("c++latest", "c++23"));
            } else if let Some(argument) = value("-Xlinker") {
                self.linker(&argument, flags);
            } else if word.starts_with("-l") || word.starts_with("-L") {
                self.link(&[word.to_owned()], flags);
            } else if let Some(level) = dashed.strip_prefix("-O").and_then(optimization) {
                flags.optimize = Some(level.to_owned());
            } else {
                self.sort(word, flags);
            }
        }
    }

    fn sort(&self, word: &str, flags: &mut Flags) {
        let slashed = word.strip_prefix('-').filter(|rest| self.windows && is_msvcs(rest)).map(|it| format!("/{it}"));
        let sorted = table::host_flag(slashed.as_deref().unwrap_or(word));
        if word == "-Ofast" {
            flags.optimize = Some("3".into());
        }
        if sorted.compiles {
            flags.host.push(word.to_owned());
            // Elsewhere, this is the absolute path that the flag before it takes.
            let is_path = !self.windows && word.starts_with('/');
            flags.hip.extend(if is_path { vec![word.to_owned()] } else { sorted.hip });
        }
        if sorted.links {
            self.link(&[word.to_owned()], flags);
        }
    }

    /// Flags for the compiler that drives a link, or on Windows for the linker.
    pub fn link(&self, words: &[String], flags: &mut Flags) {
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let mut value = |option: &str| match word.strip_prefix(option)? {
                "" => words.next(),
                joined => Some(joined),
            };
            if let Some(list) = word.strip_prefix("-Wl,") {
                list.split(',').for_each(|argument| self.linker(argument, flags));
            } else if let Some(argument) = value("-Xlinker") {
                self.linker(argument, flags);
            } else if self.windows && (!word.starts_with('-') || word.to_lowercase().starts_with("-libpath:")) {
                self.linker(word, flags);
            } else if let Some(folder) = value("-L") {
                flags.library_dir(self.path(folder));
            } else if let Some(name) = value("-l") {
                flags.library(name);
            } else if !word.starts_with('-') && self.path(word).is_file() {
                flags.link_file(self.path(word));
            } else {
                flags.link.push(LinkItem::Flag(word.to_owned()));
            }
        }
    }

    /// One argument for the linker itself. A file that it names must still be found from the build folder.
    pub(super) fn linker(&self, word: &str, flags: &mut Flags) {
        // Every link is one group, and groups do not nest.
        if ["--start-group", "--end-group", "-(", "-)"].contains(&word) {
            return;
        }
        let option = word.starts_with('-') || (self.windows && word.starts_with('/'));
        let sign = if self.windows { ':' } else { '=' };
        let (prefix, name) = word.split_at(word.find(sign).filter(|_| option).map_or(0, |at| at + 1));
        let names_no_input = |option: &str| {
            let option = option.trim_matches(['-', '/', '=', ':']).to_lowercase();
            ["soname", "h", "map", "implib", "pdb", "out", "exclude-libs"].contains(&option.as_str())
        };
        let previous = if let Some(LinkItem::Linker(previous)) = flags.link.last() { previous.as_str() } else { "" };
        if prefix.get(1..).is_some_and(|name| name.eq_ignore_ascii_case("LIBPATH:")) {
            flags.library_dir(self.path(name));
        } else if !names_no_input(if option { prefix } else { previous }) && self.path(name).is_file() {
            flags.link.push(LinkItem::LinkerFile(prefix.to_owned(), self.path(name)));
        } else if let Some(library) = word.strip_prefix("-l").or(word.strip_suffix(".lib").filter(|_| !option)) {
            flags.library(library);
        } else {
            flags.link.push(LinkItem::Linker(word.to_owned()));
        }
    }
}

/// clang's spelling of what follows `-O` or `/O`.
fn optimization(level: &str) -> Option<&str> {
    match level {
        "" => Some("1"),
        "d" => Some("0"),
        "x" => Some("2"),
        "0" | "1" | "2" | "3" | "s" | "z" | "g" => Some(level),
        _ => level.parse::<u32>().is_ok().then_some("3"),
    }
}

/// Whether a flag that was spelled with `-` is MSVC's, as CMake spells them.
fn is_msvcs(flag: &str) -> bool {
    let starts =
        ["MD", "MT", "EH", "Z", "wd", "Ob", "Oi", "RTC", "G", "Fd", "FS", "bigobj", "nologo", "utf-8", "openmp"];
    flag.contains(':')
        || starts.iter().any(|start| flag.starts_with(start))
        || ["W0", "W1", "W2", "W3", "W4"].contains(&flag)
}
