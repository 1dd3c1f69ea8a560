//! Adds up the flags of the command line, of `[build]`, of a target and of single files.

use std::path::Path;

use super::{CompileKeys, FileEntry, Spec, TargetSpec};
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::plan::base::Base;
use crate::plan::flags::{Flags, Language, Reader};

/// nvcc's options that change nothing in a plan, which compiles, tracks headers and links anyway.
const IMPLIED: [&str; 7] = ["-c", "-dc", "-dw", "-shared", "-link", "-MD", "-MMD"];

pub struct Layers<'a> {
    spec: &'a Spec,
    /// What `-I`, `-D` and `-U` say before `--`.
    common: Flags,
    /// What stands after `--`, and how to read it.
    args: &'a [String],
    reader: Reader<'a>,
}

/// The flags that translation's own settings stand for.
pub fn common(settings: &Settings) -> Flags {
    let mut flags = Flags { pre_includes: settings.force_includes.clone(), ..Flags::default() };
    settings.include_dirs.iter().for_each(|folder| flags.include_dirs.push(folder.as_path().to_owned()));
    settings.defines.iter().for_each(|definition| flags.define(definition));
    settings.undefines.iter().for_each(|name| flags.undefine(name));
    flags
}

impl<'a> Layers<'a> {
    pub fn new(spec: &'a Spec, settings: &Settings, args: &'a [String], reader: Reader<'a>) -> Self {
        Self { spec, common: common(settings), args, reader }
    }

    /// The file entries of a target, the build's first.
    pub fn entries<'b>(&'b self, target: &'b TargetSpec) -> impl Iterator<Item = &'b FileEntry> {
        self.spec.files.iter().chain(&target.files)
    }

    /// Which of [`Self::entries`] hold `source`.
    pub fn matching(&self, target: &TargetSpec, source: &Path) -> Vec<bool> {
        self.entries(target).map(|entry| entry.sources.iter().any(|it| source.starts_with(it))).collect()
    }

    /// The flags of a source of `target`. Those of CUDA files decide, with `-x`, whether it is one.
    pub fn compile(&self, target: &TargetSpec, matching: &[bool], cuda: bool) -> Result<Flags> {
        let mut flags = self.common.clone();
        self.add(&self.spec.keys, cuda, &mut flags)?;
        self.add(&target.keys, cuda, &mut flags)?;
        nvcc(self.reader, self.args, &mut flags)?;
        for (entry, _) in self.entries(target).zip(matching).filter(|(_, matches)| **matches) {
            self.add(&entry.keys, cuda, &mut flags)?;
        }
        Ok(flags)
    }

    pub fn link(&self, target: &TargetSpec) -> Result<Flags> {
        let mut flags = self.compile(target, &[], true)?;
        let later = std::mem::take(&mut flags.link);
        target.objects.iter().for_each(|file| flags.link_file(file.clone()));
        target.library_dirs.iter().for_each(|folder| flags.library_dir(folder.clone()));
        target.libraries.iter().for_each(|name| flags.library(name));
        Reader { base: &Base::at(&target.keys.base), ..self.reader }.link(&target.link_flags, &mut flags);
        flags.link.extend(later);
        Ok(flags)
    }

    fn add(&self, keys: &CompileKeys, cuda: bool, flags: &mut Flags) -> Result<()> {
        keys.include_dirs.iter().for_each(|folder| flags.include_dirs.push(folder.clone()));
        keys.system_include_dirs.iter().for_each(|folder| flags.system_include(folder.clone()));
        keys.defines.iter().for_each(|definition| flags.define(definition));
        keys.undefines.iter().for_each(|name| flags.undefine(name));
        let reader = Reader { base: &Base::at(&keys.base), ..self.reader };
        if cuda {
            nvcc(reader, &keys.nvcc_flags, flags)?;
            flags.hip.extend(keys.hip_flags.iter().cloned());
        } else {
            reader.host(&keys.host_flags, flags);
        }
        Ok(())
    }
}

/// The language that `source` is compiled as.
pub fn language(source: &Path, flags: &Flags) -> Option<Language> {
    flags.language.or_else(|| Language::of(source))
}

fn nvcc(reader: Reader, args: &[String], flags: &mut Flags) -> Result<()> {
    let arguments = reader.nvcc(args, flags)?;
    if let Some(source) = arguments.sources.first() {
        let message = format!("`{source}` is among the nvcc flags, but is neither an option nor a file to link");
        return Err(Error::new(message, "name sources before `--`, or in `sources`"));
    }
    match arguments.requests.iter().find(|(row, _)| !IMPLIED.contains(&row.short)) {
        Some((row, _)) => Err(Error::new(
            format!("nvcc's {} has no place in a plan", row.short),
            "remove it: --link names what is built. `hipify-rs nvcc` takes it",
        )),
        None => Ok(()),
    }
}
