//! What the CMake module runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rustc_hash::FxHashMap;

use super::{note, print};
use crate::config::{Settings, Spelling};
use crate::error::{IoContext, Result};
use crate::lex::{Kind, Source, WordFilter, encoding};
use crate::output::{Lock, Manifest, write_if_changed};
use crate::paths::{Canonical, links, with_forward_slashes};
use crate::simulate::{LIBRARY, Simulation};
use crate::{plan, project, toolchain};

/// The folder of OUT for what CMake watches.
const STATE: &str = ".cmake";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prints ROCm's folder, its clang, its device libraries, nvcc's own options and the simulator, as JSON
    Tools,
    /// Writes the Python package into a folder
    Package { folder: PathBuf },
    /// Translates a target, given a file with one argument on each line, its ROCm and its files of flags
    Translate {
        request: PathBuf,
        rocm: Option<PathBuf>,
        flags: Vec<PathBuf>,
        /// The GPU that the build folder simulates, if any
        #[arg(long, default_value = "")]
        simulate: String,
    },
}

pub fn run(command: &Command) -> Result<ExitCode> {
    match command {
        Command::Tools => tools()?,
        Command::Package { folder } => super::python::write(folder)?,
        Command::Translate { request, rocm, flags, simulate } => {
            return translate(request, rocm.as_deref(), flags, simulate);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn tools() -> Result<()> {
    let search = toolchain::find(None)?;
    let (simulation, rocm) = (Simulation::find(None, &search)?, search.rocm);
    let clang = rocm.as_ref().and_then(|rocm| rocm.compiler()).filter(|it| it.kind == toolchain::CompilerKind::Clang);
    let device_libs = rocm.as_ref().and_then(|rocm| rocm.device_libs_elsewhere());
    let tools = serde_json::json!({
        "rocm": rocm.map(|rocm| with_forward_slashes(rocm.root.as_path())).unwrap_or_default(),
        "clang": clang.map(|clang| with_forward_slashes(&clang.path)).unwrap_or_default(),
        "simulator": simulation.as_ref().map(|it| with_forward_slashes(&it.libraries(&it.gpus[0]).join(LIBRARY))).unwrap_or_default(),
        "simulated_link": simulation.map(|it| it.offload_flags(None).join(" ")).unwrap_or_default(),
        "nvcc_options": plan::nvccs_own_options().join(";"),
        "device_libs": device_libs.map(|folder| with_forward_slashes(&folder)).unwrap_or_default(),
    });
    print(tools.to_string())
}

fn translate(request: &Path, rocm: Option<&Path>, flags: &[PathBuf], simulate: &str) -> Result<ExitCode> {
    let arguments = encoding::text(&std::fs::read(request).context("read", request)?);
    let settings = super::request::settings(arguments.lines().filter(|line| !line.is_empty()), request.display())?;
    let mut settings = Settings { spelling: Spelling::Relative, ..settings };
    // A folder that is missing may appear.
    let missing = settings.include_dirs.iter().map(Canonical::as_path).filter(|folder| !folder.exists());
    let awaited: Vec<_> = missing.filter_map(|it| Some(it.ancestors().find(|it| it.exists())?.to_owned())).collect();
    let target = plan::cmake::Target::read(flags, rocm, simulate, &mut settings)?;
    let lock = Lock::take(settings.required_output()?)?;
    let mirror = project::mirror_under(&lock, &settings)?;
    let code = super::translate::report_for_build(&settings, &mirror)?;
    if code != ExitCode::SUCCESS {
        return Ok(code);
    }
    let out = settings.required_output()?.as_path();
    let write = |name: &str, text: &str| {
        let path = out.join(STATE).join(name);
        let folder = path.parent().unwrap_or(out);
        std::fs::create_dir_all(folder).context("create", folder)?;
        write_if_changed(&path, text.as_bytes())
    };
    let (responses, warnings) = target.responses(&settings, &mirror)?;
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    let mut flags = FxHashMap::<_, String>::default();
    for response in &responses {
        write(&format!("{}.{}.rsp", response.output, response.configuration), &response.text)?;
        flags.entry(&response.output).or_default().push_str(&response.text);
    }
    // CMake learns of the translated headers too late to see that this step rewrote one. So each unit gets a file that
    // CMake knows in advance, and that changes with its flags and with anything that it includes.
    let includes = includes(out, &mirror.manifest)?;
    let sources: BTreeSet<_> = settings.sources.iter().collect();
    let original = |source: &str| path_clean::clean(out.join(source));
    for entry in mirror.manifest.files.iter().filter(|entry| sources.contains(&original(&entry.source))) {
        let flags = flags.remove(&entry.output).unwrap_or_default();
        write(&format!("{}.sum", entry.output), &(sums(&entry.output, &includes) + &flags))?;
    }
    let originals = mirror.manifest.files.iter().map(|entry| original(&entry.source));
    let read = originals.chain(settings.files().map(Path::to_owned)).chain(searched(&mirror.looked_at, awaited, out));
    // So that one which is deleted is made again. CMake knows those of the units as outputs.
    let headers = mirror.manifest.files.iter().filter(|entry| !sources.contains(&original(&entry.source)));
    let read =
        read.chain(headers.map(|entry| &entry.output).chain(mirror.manifest.support.keys()).map(|it| out.join(it)));
    let escaped =
        |path: PathBuf| with_forward_slashes(&path).replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ");
    let read: Vec<_> = read.map(escaped).collect();
    // The rule's target must be spelled as CMake spells it, which is as it spelled the request.
    write("inputs.d", &format!("{}: {}\n", escaped(request.with_extension("stamp")), read.join(" \\\n  ")))?;
    Ok(code)
}

/// The folders in which a new file or another link would change the translation. Those of the build change all the time.
fn searched(looked_at: &[String], awaited: Vec<PathBuf>, out: &Path) -> BTreeSet<PathBuf> {
    let is_builds = |folder: &Path| folder.starts_with(out) || folder.join("CMakeFiles").exists();
    let folders = |path: &String| {
        let path = PathBuf::from(path);
        if path.is_symlink() {
            let way = links::onward(&path).into_iter().chain([path]);
            way.filter_map(|link| link.parent().map(Path::to_owned)).collect()
        } else {
            vec![path]
        }
    };
    looked_at.iter().flat_map(folders).chain(awaited).filter(|it| it.is_dir() && !is_builds(it)).collect()
}

/// Each file of OUT, with its hash and the others that its directives name.
type Includes<'a> = FxHashMap<&'a str, (&'a str, Vec<String>)>;

fn includes<'a>(out: &Path, manifest: &'a Manifest) -> Result<Includes<'a>> {
    let files = manifest.files.iter().map(|entry| (&entry.output, &entry.hash)).chain(&manifest.support);
    let read = |(name, hash): (&'a String, &'a String)| {
        let path = out.join(name);
        let bytes = std::fs::read(&path).context("read", &path)?;
        let source = Source::new(&bytes, &WordFilter::default());
        let tokens = source.directives.iter().flat_map(|directive| directive.tokens(&bytes));
        let named = tokens.filter(|token| token.kind == Kind::Literal).map(|token| {
            with_forward_slashes(&path_clean::clean(
                Path::new(name).join("..").join(source.string(token).trim_matches('"')),
            ))
        });
        Ok((name.as_str(), (hash.as_str(), named.collect())))
    };
    files.map(read).collect()
}

fn sums(unit: &str, includes: &Includes) -> String {
    let (mut seen, mut next) = (BTreeSet::new(), vec![unit]);
    while let Some(name) = next.pop() {
        if let Some((hash, named)) = includes.get(name)
            && seen.insert(format!("{hash} {name}\n"))
        {
            next.extend(named.iter().map(String::as_str));
        }
    }
    seen.into_iter().collect()
}
