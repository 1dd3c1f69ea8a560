//! Stands in for nvcc: one command line, translated in a folder of its own, compiled and linked at once.

mod compile;
mod device_link;
mod link;
mod objects;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::command::{Command, Commands};
use super::execute::{Execution, Outcome, Tracking};
use super::flags::{Arguments, Flags, Language, Reader};
use super::origins::Origins;
use super::places::Places;
use super::project::{self, Sections};
use super::quote::Syntax;
use super::tools::{self, Tools, from_variable};
use super::{Base, Choices, layers, standard};
use crate::config::{Options, Settings, source_path};
use crate::error::{Error, IoContext, Result};
use crate::mappings::Tables;
use crate::paths::{Canonical, WorkingFolder};
use crate::project::Mirror;
use crate::{host, toolchain};

/// The earliest that is asked for wins.
const PHASES: [&str; 9] = [
    "user-dependencies",
    "dependencies",
    "preprocess",
    "device",
    "compile",
    "archive",
    "device-link",
    "partial-link",
    "run",
];

/// Where a run's words go.
pub trait Console {
    fn out(&self, bytes: &[u8]) -> Result<()>;
    fn err(&self, bytes: &[u8]);
    /// Whether to go on.
    fn findings(&self, settings: &Settings, mirror: &Mirror) -> Result<bool>;
}

struct Source {
    spelled: String,
    /// The twin, as the working folder sees it.
    file: String,
    language: Language,
    /// The command's, with the C++ standard that this source needs.
    flags: Flags,
}

struct Driver<'a> {
    arguments: Arguments,
    phase: &'static str,
    flags: Flags,
    rocm_runpath: Option<bool>,
    sources: Vec<Source>,
    commands: Commands<'a>,
    origins: Origins,
    scratch: Canonical,
    console: &'a dyn Console,
}

/// Does what nvcc would. Returns the exit code, which with `-run` is the program's.
pub fn run(args: &[String], console: &dyn Console) -> Result<u8> {
    let here = WorkingFolder::get().context("read", "the working folder")?;
    let folder = here.real.clone();
    let mut settings = Options { sources: vec![".".into()], quiet: true, ..Options::default() }.resolve()?;
    // The config says how to translate, and the command line what.
    (settings.sources, settings.selection) = Default::default();
    let (sections, spec) = Sections::read(&settings)?;
    let search = toolchain::find(spec.choices.rocm_path.as_deref())?;
    let (base, windows) = (Base::working(&here), tools::is_for_windows(&search));
    let args =
        [from_variable("NVCC_PREPEND_FLAGS", windows)?, args.to_vec(), from_variable("NVCC_APPEND_FLAGS", windows)?];
    let mut flags = Flags { host_compiler: host::var("NVCC_CCBIN").map(PathBuf::from), ..layers::common(&settings) };
    let arguments = Reader { base: &base, windows }.nvcc(&args.concat(), &mut flags)?;
    if let Some(text) = information(&arguments, &settings) {
        return console.out(text.as_bytes()).map(|()| 0);
    }
    if arguments.sources.is_empty() && flags.link.is_empty() {
        return Err(Error::new("no input files were given", "name some; `hipify-rs nvcc --help` lists the options"));
    }
    // A Makefile that sets CXX=nvcc exports it, and we would call ourselves. nvcc does not read these either.
    let fixed = |chosen: Option<String>, name: &str| {
        chosen.or(flags.host_compiler.is_none().then(|| tools::usual_compiler(&search, name)))
    };
    let choices = Choices {
        cxx: fixed(spec.choices.cxx.clone(), "c++"),
        cc: fixed(spec.choices.cc.clone(), "cc"),
        ..spec.choices
    };
    let tools = Tools::find(search, &choices, &flags)?;
    sections.aim_at(&tools, &mut settings);

    let guard = scratch_folder(&folder, &args.concat())?;
    let scratch = Canonical::existing(guard.path()).context("read", guard.path())?;
    let out = scratch.child("hip");
    let named = name_sources(&arguments, &flags, &mut settings)?;
    settings.output = Some(out.clone());
    let mirror = (!named.is_empty()).then(|| crate::project::mirror(&settings)).transpose()?;
    if let Some(mirror) = &mirror
        && !console.findings(&settings, mirror)?
    {
        return Ok(1);
    }
    let places = Places::of_driver(mirror.as_ref(), &folder, &out);
    let mut warnings = BTreeSet::from_iter(tools.torch_warning(&settings));
    let source = |(spelled, path, language): (String, PathBuf, Language)| {
        let (file, mut flags) = (places.twin(&path).unwrap_or_else(|| spelled.clone()), flags.clone());
        let relies = places.twin_of(&path).map(|twin| twin.relies).unwrap_or_default();
        warnings.extend(standard::raise(&mut flags, language, relies, settings.target.rocm));
        Source { spelled, file, language, flags }
    };
    let sources = named.into_iter().map(source).collect();
    warnings.iter().for_each(|warning| console.err(format!("warning: {warning}\n").as_bytes()));
    let driver = Driver {
        phase: PHASES.into_iter().find(|phase| !arguments.values("phase", phase).is_empty()).unwrap_or("link"),
        arguments,
        flags,
        rocm_runpath: spec.rocm_runpath,
        sources,
        origins: places.origins(),
        commands: Commands { tools: &tools, places: &places, tables: &Tables::load(&settings)? },
        scratch,
        console,
    };
    driver.work()
}

impl Driver<'_> {
    fn work(&self) -> Result<u8> {
        if self.says("verbose") || self.says("dryrun") {
            for (option, reason) in &self.flags.dropped {
                self.console.err(format!("# dropped {option}: {reason}\n").as_bytes());
            }
        }
        if !self.says("dryrun") && !self.says("clean") {
            self.commands.tools.require_compiler()?;
        }
        match self.phase {
            "user-dependencies" | "dependencies" | "preprocess" | "device" | "compile" => self.compile_each(),
            _ => self.link_all(),
        }
    }

    fn says(&self, request: &str) -> bool {
        self.value(request).is_some()
    }

    fn value(&self, request: &str) -> Option<&str> {
        self.arguments.values("driver", request).pop()
    }

    /// `-o`, or else `default` in the folder of `-odir`.
    fn output(&self, default: &str) -> String {
        let in_folder = || self.value("output-folder").map_or(default.into(), |folder| format!("{folder}/{default}"));
        self.value("output").map_or_else(in_folder, str::to_owned)
    }

    fn scratch_file(&self, name: &str) -> String {
        crate::paths::with_forward_slashes(&self.scratch.as_path().join(name))
    }

    fn write_scratch(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let file = self.scratch_file(name);
        std::fs::write(&file, bytes).context("write", &file)?;
        Ok(file)
    }

    /// Runs a command and passes on its messages. `None` means that it failed.
    fn execute(&self, command: &Command, launch: bool, tracking: Option<(Tracking, &str)>) -> Result<Option<Outcome>> {
        let tools = self.commands.tools;
        let launcher = if launch { &tools.launcher[..] } else { &[] };
        let mut words: Vec<_> = command.words().cloned().collect();
        if self.says("verbose") || self.says("dryrun") {
            self.console.err(format!("#$ {}\n", tools.syntax().line(&[launcher, &words].concat())).as_bytes());
        }
        if self.says("dryrun") {
            return Ok(Some(Outcome::default()));
        }
        if let Some(text) = command.response(tools.windows) {
            let file = self.write_scratch("arguments.rsp", text.as_bytes())?;
            words = [&command.tool.program[..], &[format!("@{file}")]].concat();
        }
        let outcome = Execution { launcher, words: &words, tracking }.run()?;
        self.console.err(&self.original(&outcome.stderr));
        if outcome.out_of_memory {
            let help = "run fewer at once (`make -j2`), or let `hipify-rs build` fit the jobs to the memory";
            return Err(Error::new(format!("{} ran out of memory", words[0]), help));
        }
        if outcome.failure.is_some() {
            self.console.err(&self.original(&outcome.stdout));
        }
        Ok(outcome.failure.is_none().then_some(outcome))
    }

    /// A compiler's text, naming the user's files.
    fn original(&self, text: &[u8]) -> Vec<u8> {
        self.origins.rewrite(text, |source| self.commands.places.spell_canonical(source))
    }
}

/// Sets the sources to translate, and returns each one's spelling, path and language.
fn name_sources(
    arguments: &Arguments,
    flags: &Flags,
    settings: &mut Settings,
) -> Result<Vec<(String, PathBuf, Language)>> {
    let mut named = Vec::new();
    for spelled in &arguments.sources {
        let language = layers::language(Path::new(spelled), flags).ok_or_else(|| {
            let help =
                "sources end in .cu, .cpp, .cc, .cxx or .c, or follow `-x cu`; PTX and cubins do not run on AMD GPUs";
            Error::new(format!("cannot tell what to do with {spelled}"), help)
        })?;
        let path = source_path(Path::new(spelled))?;
        settings.sources.push(path.clone());
        settings.cuda_files.extend((flags.language == Some(Language::Hip)).then(|| path.clone()));
        named.push((spelled.clone(), path, language));
    }
    (settings.defines, settings.undefines) = (flags.defines.clone(), flags.undefines.clone());
    project::adopt(settings, &[flags])?;
    Ok(named)
}

/// The same command gets the same folder, for the sake of compiler caches. A second run at once gets another.
fn scratch_folder(folder: &Canonical, args: &[String]) -> Result<tempfile::TempDir> {
    let hash = xxhash_rust::xxh3::xxh3_64(format!("{folder} {}", Syntax::Shell.line(args)).as_bytes());
    let prefix = format!("hipify-rs-{hash:016x}");
    let make = |random| tempfile::Builder::new().prefix(&prefix).rand_bytes(random).tempdir();
    make(0).or_else(|_| make(8)).context("create a folder in", std::env::temp_dir())
}

/// The answer to an option that only asks a question.
fn information(arguments: &Arguments, settings: &Settings) -> Option<String> {
    let asks = |request| !arguments.values("driver", request).is_empty();
    let (version, arch) = (settings.target.cuda_version, settings.target.cuda_arch);
    let mut text = String::new();
    if asks("help") {
        text = super::flags::help();
    } else if asks("version") {
        // Build scripts read the release from a line of this form.
        let ours = env!("CARGO_PKG_VERSION");
        text = format!(
            "nvcc: hipify-rs, which builds for AMD GPUs\nCuda compilation tools, release {version}, V{version}.0\nBuild hipify-rs/{ours}\n"
        );
    } else {
        text.extend(asks("list-arch").then(|| format!("compute_{arch}\n")));
        text.extend(asks("list-code").then(|| format!("sm_{arch}\n")));
    }
    Some(text).filter(|text| !text.is_empty())
}
