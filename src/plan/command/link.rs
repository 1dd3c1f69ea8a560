//! The command lines that link and archive.

use std::path::PathBuf;
use std::rc::Rc;

use super::tools::is_msvc;
use super::{Command, Commands, Tool, strings};
use crate::error::Result;
use crate::mappings;
use crate::paths::{Canonical, with_forward_slashes};
use crate::plan::flags::{Flags, LinkItem};
use crate::plan::quote::{Syntax, operand};
use crate::plan::spec::{Kind, Runpath};
use crate::toolchain::{CompilerKind, Rocm};

/// What a link makes.
pub struct Link<'a> {
    pub kind: Kind,
    pub output: &'a str,
    /// Whether a shared library states its name, so that others find it by their RUNPATH.
    pub soname: bool,
    pub objects: &'a [String],
    pub flags: &'a Flags,
    pub runpath: &'a Runpath,
    pub exports: &'a [String],
    /// Whether one of the objects holds all the device code, which clang's new offload driver would link once more.
    pub device_linked: bool,
}

impl Commands<'_> {
    /// The command that links or archives, and the files besides the objects that it reads.
    pub fn link(&self, link: &Link) -> Result<(Command, Vec<String>)> {
        let (mut rest, mut inputs) =
            (link.objects.iter().map(|object| operand(object)).collect::<Vec<_>>(), Vec::new());
        let (windows, flags) = (self.tools.windows, link.flags);
        if link.kind == Kind::Static {
            let objects = flags.link.iter().filter_map(|item| match item {
                LinkItem::File(file) if item.is_object() => Some(self.places.spell(file)),
                _ => None,
            });
            inputs.extend(objects);
            rest.extend(inputs.iter().map(|object| operand(object)));
            return Ok((self.archive(link, rest), inputs));
        }
        let linker = |word: String| ["-Xlinker".to_owned(), word];
        for item in &flags.link {
            match item {
                // Only GCC's code uses OpenMP, so it keeps GCC's runtime, which torch loads too.
                LinkItem::Flag(flag) if flag == "-fopenmp" && !flags.hip.contains(flag) && self.tools.host_is_gcc() => {
                    rest.push("-fopenmp=libgomp".into());
                }
                LinkItem::Flag(flag) => rest.push(flag.clone()),
                LinkItem::Linker(word) => rest.extend(linker(word.clone())),
                LinkItem::Library(name) => rest.push(format!("-l{name}")),
                LinkItem::LinkerFile(_, file) | LinkItem::File(file) => {
                    let file = self.places.spell(file);
                    match item {
                        LinkItem::LinkerFile(prefix, _) => rest.extend(linker(format!("{prefix}{}", operand(&file)))),
                        _ => rest.push(operand(&file)),
                    }
                    inputs.push(file);
                }
            }
        }
        let mut words = if link.device_linked { Vec::new() } else { self.device_linker(flags)? };
        words.extend((link.kind == Kind::Shared).then(|| "-shared".into()));
        let rocm = self.tools.rocm().map(|rocm| with_forward_slashes(&rocm.lib()));
        let folders = flags.library_dirs.iter().map(|folder| self.places.spell(folder)).collect();
        let folders = self.simulator().into_iter().chain(in_order(rocm.into_iter().collect(), folders, flags));
        words.extend(folders.map(|folder| format!("-L{folder}")));
        if windows {
            // The objects name their C runtime. Left alone, clang would add the static one.
            words.extend(strings(["-fuse-ld=lld", "-nostartfiles"]));
            words.extend(link.exports.iter().flat_map(|symbol| linker(format!("/EXPORT:{symbol}"))));
        } else {
            // We name the runtime ourselves, because newer clangs give ROCm's by its path, whatever -L says.
            words.extend((!link.device_linked).then(|| "-no-hip-rt".into()));
            // AMD's rocm.cfg asks for the opposite.
            words.extend((link.runpath.rocm == Some(false)).then(|| "-fno-rtlib-add-rpath".into()));
            words.push("-Wl,--enable-new-dtags".into());
            let name = link.output.rsplit('/').next().filter(|_| link.kind == Kind::Shared && link.soname);
            words.extend(name.into_iter().flat_map(|name| linker(format!("-soname={name}"))));
            words.extend(self.runpath(link).into_iter().flat_map(|entry| linker(format!("-rpath={entry}"))));
            // As with nvcc, the order of libraries does not matter, and these come without asking.
            words.push("-Wl,--start-group".into());
            rest.extend(strings(["-Wl,--end-group", "-lamdhip64", "-lrt", "-lpthread", "-ldl"]));
        }
        rest.extend(self.tools.appended.link.iter().cloned());
        rest.extend(["-o".into(), self.output_for_hip(link.output)]);
        Ok((self.hip_command(words, rest), inputs))
    }

    pub fn device_linker(&self, flags: &Flags) -> Result<Vec<String>> {
        let architectures = self.tools.architectures_for(flags);
        Ok(match flags.relocatable {
            Some(true) => self.relocatable_linker(flags, &architectures?),
            _ => [strings(["--hip-link"]), self.offload_flags(&architectures.unwrap_or_default(), false)].concat(),
        })
    }

    /// Relocatable device code is optimized and generated in the link.
    pub fn relocatable_linker(&self, flags: &Flags, architectures: &[String]) -> Vec<String> {
        let level = format!("-O{}", flags.device_level());
        let (offload, meaning) = (self.offload_flags(architectures, true), strings(mappings::flags::LINK));
        [strings(["--hip-link"]), offload, vec![level], meaning, self.simulation_flags(None)].concat()
    }

    /// The folder in which `-lamdhip64` finds the simulator.
    fn simulator(&self) -> Option<String> {
        self.tools.simulation.as_ref().map(|it| with_forward_slashes(&it.libraries(&it.gpus[0])))
    }

    pub fn hip_command(&self, flags: Vec<String>, rest: Vec<String>) -> Command {
        Command {
            tool: Rc::new(Tool { program: vec![self.tools.hip.clone()], flags, msvc: false, syntax: Syntax::Gnu }),
            rest,
        }
    }

    /// hipcc puts the output's name in double quotes, and hands that to a shell.
    pub fn output_for_hip(&self, output: &str) -> String {
        let special =
            |c: char| self.tools.hip_kind == CompilerKind::Hipcc && !self.tools.windows && "$`\"\\".contains(c);
        operand(output).chars().flat_map(|c| special(c).then_some('\\').into_iter().chain([c])).collect()
    }

    fn archive(&self, link: &Link, rest: Vec<String>) -> Command {
        let program = self.tools.archiver.clone();
        let msvc = is_msvc(&program);
        let mut flags = link.flags.archive.clone();
        // `q` keeps members of one name, where `r` would let the last replace the others.
        flags.extend(if msvc {
            ["/NOLOGO".into(), format!("/OUT:{}", link.output)]
        } else {
            ["qcsD".into(), operand(link.output)]
        });
        let syntax = if self.tools.windows { Syntax::Windows } else { Syntax::Gnu };
        Command { tool: Rc::new(Tool { program, flags, msvc, syntax }), rest }
    }

    fn runpath(&self, link: &Link) -> Vec<String> {
        let rocm = self.tools.rocm().filter(|rocm| link.runpath.rocm != Some(false) && !rocm.is_the_systems());
        let rocm = rocm.into_iter().flat_map(Rocm::runtime_folders).map(|folder| with_forward_slashes(&folder));
        let origin =
            Canonical::planned(self.places.from.as_path().join(link.output)).ok().and_then(|file| file.parent());
        let libraries = link.flags.link.iter().filter_map(|item| match item {
            LinkItem::File(file) if Kind::of(&file.to_string_lossy()) == Kind::Shared => file.parent(),
            _ => None,
        });
        let folders = link.flags.library_dirs.iter().map(PathBuf::as_path).chain(libraries);
        let folders = folders.filter(|folder| link.runpath.libraries && !folder.ends_with("stubs"));
        let folders = folders.filter_map(|folder| Canonical::planned(folder).ok()).map(|folder| match &origin {
            Some(origin) if folder == *origin => "$ORIGIN".to_owned(),
            Some(origin) if self.places.moves(&folder) && self.places.moves(origin) => {
                format!("$ORIGIN/{}", folder.spelled_from(origin))
            }
            _ => with_forward_slashes(folder.as_path()),
        });
        let mut entries: Vec<_> = self.simulator().into_iter().chain(link.runpath.entries.clone()).collect();
        entries.extend(in_order(rocm.collect(), folders.collect(), link.flags));
        let mut seen = rustc_hash::FxHashSet::default();
        entries.retain(|entry| seen.insert(entry.clone()));
        entries
    }
}

/// ROCm's folders come before the libraries', any of which may hold a stray HIP runtime. But the one that torch's wheels
/// bundle is loaded in any case, so what links to torch must have that one too.
fn in_order(rocm: Vec<String>, libraries: Vec<String>, flags: &Flags) -> impl Iterator<Item = String> {
    let is_torchs = |name: &str| ["c10", "c10_hip", "torch", "torch_hip"].contains(&name.trim_start_matches("lib"));
    let links_torch = flags.link.iter().any(|item| match item {
        LinkItem::Library(name) => is_torchs(name),
        LinkItem::File(file) => {
            !item.is_object() && file.file_stem().is_some_and(|it| is_torchs(&it.to_string_lossy()))
        }
        _ => false,
    });
    if links_torch { [libraries, rocm] } else { [rocm, libraries] }.into_iter().flatten()
}
