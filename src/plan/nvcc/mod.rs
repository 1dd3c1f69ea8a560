//! Stands in for nvcc: one command line, translated in a folder of its own, compiled and linked at once.

mod answers;
mod compile;
mod device_link;
mod driver;
mod link;
mod module_text;
mod objects;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use self::driver::Console;
use self::driver::{Driver, Source};
pub(super) use self::objects::Survey;
use super::base::Base;
use super::command::Commands;
use super::command::places::Places;
use super::command::tools::{self, Tools, from_variable};
use super::flags::{Arguments, Flags, Language, LinkItem, Reader, standard};
use super::inputs;
use super::quote::Syntax;
use super::spec::keys::Sections;
use super::spec::{Choices, layers};
use crate::config::{Options, Settings, source_path};
use crate::error::{Error, IoContext, Result};
use crate::mappings::Tables;
use crate::paths::{Canonical, WorkingFolder};
use crate::toolkit::Toolkit;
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

/// Does what nvcc would. Returns the exit code, which with `-run` is the program's.
pub fn run(args: &[String], console: &dyn Console) -> Result<u8> {
    let here = WorkingFolder::get().context("read", "the working folder")?;
    let folder = here.real.clone();
    let mut settings = Options { sources: vec![".".into()], quiet: true, ..Options::default() }.resolve()?;
    // The config says how to translate, and the command line what.
    (settings.sources, settings.selection) = Default::default();
    let (sections, mut spec) = Sections::read(&settings)?;
    let toolkit = Toolkit::around_this_program()?;
    if let Some(toolkit) = &toolkit {
        spec.choices = toolkit.record.impose(&mut settings).or(spec.choices);
    }
    let search = toolchain::find(spec.choices.rocm_path.as_deref())?;
    let (base, windows) = (Base::working(&here), tools::is_for_windows(&search));
    let args =
        [from_variable("NVCC_PREPEND_FLAGS", windows)?, args.to_vec(), from_variable("NVCC_APPEND_FLAGS", windows)?];
    let mut flags = Flags { host_compiler: host::var("NVCC_CCBIN").map(PathBuf::from), ..layers::common(&settings) };
    (flags.translates_system, flags.toolkit_include) = (toolkit.is_some(), toolkit.as_ref().map(Toolkit::include));
    let arguments = Reader { base: &base, windows }.nvcc(&args.concat(), &mut flags)?;
    if let Some(text) = answers::information(&arguments, &settings, toolkit.is_some()) {
        return console.out(text.as_bytes()).map(|()| 0);
    }
    let is_told = ["verbose", "dryrun"].iter().any(|request| !arguments.values("driver", request).is_empty());
    if let Some(toolkit) = toolkit.as_ref().filter(|_| is_told) {
        console.err(answers::layout(toolkit, windows).as_bytes());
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
    sections.aim_at(tools.rocm(), &mut settings);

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
    for output in ["output", "depfile"].into_iter().flat_map(|request| arguments.values("driver", request)) {
        let named = flags.link.iter().filter_map(LinkItem::file).chain(flags.files.iter().map(PathBuf::as_path));
        crate::output::refuse_inputs(output.as_ref(), places.sources().chain(named).chain(settings.files()))?;
    }
    let mut warnings = BTreeSet::from_iter(tools.torch_warning(&settings));
    warnings.extend(toolkit.as_ref().and_then(answers::disagreement));
    let source = |(spelled, path, language): (String, PathBuf, Language)| {
        let (file, mut flags) = (places.translation(&path).unwrap_or_else(|| spelled.clone()), flags.clone());
        let relies = places.translation_of(&path).map(|translation| translation.relies).unwrap_or_default();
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
        toolkit: toolkit.as_ref(),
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
    inputs::adopt(settings, &[flags])?;
    Ok(named)
}

/// The same command gets the same folder, for the sake of compiler caches. A second run at once gets another.
pub(super) fn scratch_folder(folder: &Canonical, args: &[String]) -> Result<host::Scratch> {
    let hash = xxhash_rust::xxh3::xxh3_64(format!("{folder} {}", Syntax::Shell.line(args)).as_bytes());
    host::Scratch::named(&format!("hipify-rs-{hash:016x}"))
}
