//! Whether a host compile uses CUDA.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Call;
use super::arguments::{Argument, Line};
use crate::config::{Options, Settings, source_path};
use crate::error::Result;
use crate::lex::encoding;
use crate::mappings::{RowKind, Tables};
use crate::plan::flags::Flags;
use crate::plan::inputs;
use crate::project::{self, Mode, Translation};
use crate::toolkit::{PROBE, PROBE_ANSWER};
use crate::translate::Context;

/// The options that name a folder of headers, in the order in which the compiler searches them.
pub const FOLDERS: [&str; 4] = ["-iquote", "-I", "-isystem", "-idirafter"];

impl Line {
    /// What translation must know of it.
    pub(super) fn translation_flags(&self) -> Flags {
        let absolute = |path: &str| std::path::absolute(path).unwrap_or_else(|_| path.into());
        let header = |name: &str| if Path::new(name).is_file() { absolute(name) } else { PathBuf::from(name) };
        let mut flags = Flags {
            include_dirs: FOLDERS.iter().flat_map(|option| self.values(option)).map(absolute).collect(),
            pre_includes: self.values("-include").chain(self.values("-imacros")).map(header).collect(),
            ..Flags::default()
        };
        self.values("-D").for_each(|definition| flags.define(definition));
        self.values("-U").for_each(|name| flags.undefine(name));
        flags
    }

    /// Gives `settings` the sources, the folders and the macros.
    pub(super) fn describe(&self, settings: &mut Settings) -> Result<()> {
        let flags = self.translation_flags();
        settings.sources = self.sources().map(|source| source_path(source.as_ref())).collect::<Result<_>>()?;
        settings.selection = Default::default();
        inputs::adopt(settings, &[&flags])?;
        (settings.defines, settings.undefines) = (flags.defines, flags.undefines);
        Ok(())
    }
}

impl Call<'_> {
    /// Most files are settled by a look at their text. Libraries that merely know of CUDA take the preprocessor.
    pub(super) fn uses_cuda(&self) -> bool {
        let are_files = self.line.sources().all(|source| Path::new(source).is_file());
        self.line.sources().next().is_some() && are_files && self.mentions_cuda().unwrap_or(true) && self.reaches_cuda()
    }

    fn mentions_cuda(&self) -> Result<bool> {
        let mut settings = Settings { jobs: Some(1), ..Settings::default() };
        self.line.describe(&mut settings)?;
        let context = Context::new(&settings)?;
        let mentions = |file: &Translation| {
            let text = encoding::narrowed(file.original);
            Ok(names_cudas_header(&text, &context.tables) || names_cudas_type(&text, &context.tables))
        };
        Ok(project::translate(&settings, &context, Mode::Report, &mentions)?.files.iter().any(|(.., it)| *it))
    }

    fn reaches_cuda(&self) -> bool {
        let writes = |argument: &&Argument| match argument {
            Argument::Valued(option, _) => ["-o", "-MF", "-MT", "-MQ", "-l", "-L"].contains(option),
            Argument::Other(words) => {
                ["-M", "-Wp,-M", "-d", "-save-temps", "-###"].iter().any(|it| words[0].starts_with(it))
            }
            Argument::Source(_) => false,
            Argument::Input(_) => true,
        };
        let mut words = Line(self.line.0.iter().filter(|it| !writes(it)).cloned().collect()).words();
        let include = self.toolkit.include().to_string_lossy().into_owned();
        words.extend(["-E".into(), "-w".into(), format!("-D{PROBE}"), "-idirafter".into(), include]);
        let Some(output) = self.command(&words).ok().and_then(|(mut command, _file)| command.output().ok()) else {
            return false;
        };
        // A header that is missing may be one that the toolkit lacks, and translation tells what to do about it.
        !output.status.success()
            || output.stdout.contains_str(PROBE_ANSWER)
            || Tables::load(&Settings::default()).is_ok_and(|tables| names_cudas_type(&output.stdout, &tables))
    }
}

fn names_cudas_header(text: &[u8], tables: &Tables) -> bool {
    let directives =
        text.lines().filter(|line| line.trim_start_with(|c| c == '\u{feff}' || c.is_whitespace()).starts_with(b"#"));
    let mut names = directives.filter_map(|line| line.split(|byte| b"<>\"".contains(byte)).nth(1)?.to_str().ok());
    names.any(|name| name.starts_with("thrust/") || tables.header(name).is_some_and(|(row, _)| row.library != "hip"))
}

/// As a real toolkit's headers do, or one that declares `struct CUstream_st;` so as to do without them.
fn names_cudas_type(text: &[u8], tables: &Tables) -> bool {
    text.find_iter("struct ").any(|at| {
        let rest = text[at + "struct ".len()..].trim_start();
        let name = &rest[..rest.iter().position(|&it| !it.is_ascii_alphanumeric() && it != b'_').unwrap_or(rest.len())];
        let is_cudas = ["CU", "cu", "__nv", "nccl"].iter().any(|prefix| name.starts_with(prefix.as_bytes()));
        is_cudas && tables.name(name).is_some_and(|row| row.kind == RowKind::Type && row.renames())
    })
}

/// The settings of the nearest config, as a toolkit's programs take them.
pub fn configured() -> Result<Settings> {
    Options { sources: vec![".".into()], quiet: true, ..Options::default() }.resolve()
}
