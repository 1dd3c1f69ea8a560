//! The flags that `hipify_target` adds to CMake's own, as a response file for each unit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::Settings;
use crate::error::{Error, IoContext, Result};
use crate::lex::encoding;
use crate::mappings::Tables;
use crate::paths::WorkingFolder;
use crate::plan::base::Base;
use crate::plan::command::places::Places;
use crate::plan::command::tools::{self, Tools};
use crate::plan::command::{Commands, levels};
use crate::plan::flags::{Flags, Language, Reader, standard};
use crate::plan::inputs;
use crate::plan::quote::{self, Syntax};
use crate::plan::spec::keys::Sections;
use crate::plan::spec::{Choices, layers};
use crate::project::Mirror;
use crate::toolchain;

pub struct Target {
    tools: Tools,
    units: Vec<Unit>,
}

/// One source in one configuration.
struct Unit {
    source: PathBuf,
    configuration: String,
    language: Language,
    msvc: bool,
    /// The one that CMake's own flags select, such as `gnu++14`.
    standard: String,
    /// Whether the project chose an optimization for HIP itself.
    sets_level: bool,
    flags: Flags,
}

/// What the lines so far say of the next unit.
#[derive(Clone, Default)]
struct Said {
    nvccs: Vec<String>,
    standards: Vec<String>,
    sets_level: bool,
}

pub struct Response {
    /// The unit's translation, below OUT.
    pub output: String,
    pub configuration: String,
    pub text: String,
}

impl Target {
    /// Reads one file for each configuration, which is its extension, and tells translation what the flags need.
    pub fn read(files: &[PathBuf], rocm: Option<&Path>, simulate: &str, settings: &mut Settings) -> Result<Self> {
        let search = toolchain::find(rocm)?;
        let base = Base::working(&WorkingFolder::get().context("read", "the working folder")?);
        let reader = Reader { base: &base, windows: tools::is_for_windows(&search) };
        let mut units = Vec::new();
        for file in files {
            units.extend(read_units(file, reader)?);
        }
        let common = layers::common(settings);
        inputs::adopt(settings, &[&common].into_iter().chain(units.iter().map(|it| &it.flags)).collect::<Vec<_>>())?;
        // CMake chooses the GPUs, and runs no hipcc.
        let choices = Choices {
            arch: vec!["amdgcnspirv".into()],
            appended: Some(Default::default()),
            simulate: Some(simulate.split_whitespace().map(String::from).collect()),
            ..Choices::default()
        };
        let tools = Tools::find(search, &choices, &Flags::default())?;
        Sections::read(settings)?.0.aim_at(tools.rocm(), settings);
        Ok(Self { tools, units })
    }

    /// The files' texts, and what to warn of.
    pub fn responses(self, settings: &Settings, mirror: &Mirror) -> Result<(Vec<Response>, BTreeSet<String>)> {
        let places = Places::absolute(mirror, settings.required_output()?);
        let commands = Commands { tools: &self.tools, places: &places, tables: &Tables::load(settings)? };
        let (mut responses, mut warnings) = (Vec::new(), BTreeSet::from_iter(self.tools.torch_warning(settings)));
        for Unit { source, configuration, language, msvc, standard, sets_level, mut flags } in self.units {
            let Some(translation) = places.translation_of(&source) else { continue };
            let mut words = Vec::new();
            if language == Language::Hip {
                if self.tools.simulation.is_some() {
                    flags.architectures.clear();
                    // These come after CMake's own, whose level for the host must stay.
                    words.extend(["-Xarch_device".into(), "-g1".into()]);
                }
                words.extend(commands.offload_flags(&flags.architectures, flags.relocatable == Some(true)));
                if !sets_level {
                    words.extend(levels(&flags, flags.optimize.as_deref()));
                }
                words.extend(commands.code_flags(&flags));
                words.extend(commands.simulation_flags(Some(&words)));
            }
            // CMake's own folders may hold torch.
            let folders = settings.include_dirs.iter().map(|folder| folder.as_path().to_owned()).collect();
            let mut whole = Flags {
                standard: flags.standard.clone().or(Some(standard)),
                include_dirs: folders,
                ..Flags::default()
            };
            if let Some(warning) = standard::raise(&mut whole, language, translation.relies, settings.target.rocm) {
                flags.standard = whole.standard;
                warnings.insert(warning);
            }
            words.extend(flags.standard.iter().map(|it| match msvc {
                true => format!("/std:{}", it.replace("gnu", "c")),
                false => format!("-std={it}"),
            }));
            commands.preprocessor_flags(&flags, msvc, &mut words);
            let text = if msvc { Syntax::Windows } else { Syntax::Gnu }.line(&words) + "\n";
            responses.push(Response { output: translation.output.clone(), configuration, text });
        }
        Ok((responses, warnings))
    }
}

/// Each line is a keyword and its text. `HipifyFlags.cmake` writes them, and says what they mean.
fn read_units(file: &Path, reader: Reader) -> Result<Vec<Unit>> {
    let text = encoding::text(&std::fs::read(file).context("read", file)?);
    let configuration = file.extension().unwrap_or_default().to_string_lossy();
    let split = |line: &str| {
        let bad = |cause| Error::new(format!("in the CUDA flags `{line}`, {cause}"), "close it");
        quote::split(line, reader.windows).map_err(bad)
    };
    let words = |list: &str| -> Result<Vec<String>> {
        let options = list.replace("\\;", "\0");
        let options = options.split(';').map(|option| option.replace('\0', ";"));
        let split = |option: String| option.strip_prefix("SHELL:").map_or_else(|| Ok(vec![option.clone()]), split);
        Ok(options.map(split).collect::<Result<Vec<_>>>()?.concat())
    };
    let (mut units, mut standards, mut msvc) = (Vec::new(), [String::new(), String::new()], false);
    // CMake has nvcc pass on what it does not know.
    let mut shared = Said { nvccs: vec!["--forward-unknown-to-hip-compiler".into()], ..Said::default() };
    let mut said = shared.clone();
    for (keyword, rest) in text.lines().filter_map(|line| line.split_once(' ')) {
        match keyword {
            "msvc" => msvc = rest == "1",
            "hip-standard" => standards[0] = newest(rest),
            "cxx-standard" => standards[1] = newest(rest),
            "raw" => {
                said.standards.extend(words(rest)?.iter().filter_map(|it| it.strip_prefix("-std=")).map(String::from))
            }
            "for-hip" => said.sets_level |= words(rest)?.iter().any(|word| word.starts_with("-O")),
            "flags" => said.nvccs.extend(split(rest)?),
            "options" => said.nvccs.extend(words(rest)?),
            "target" => shared = said.clone(),
            _ => {
                let Said { nvccs, standards: mut named, sets_level } = std::mem::replace(&mut said, shared.clone());
                let source = PathBuf::from(rest);
                let language = if keyword == "hip-unit" { Some(Language::Hip) } else { Language::of(&source) };
                let (is_hip, mut flags) = (language == Some(Language::Hip), Flags::default());
                // What asks nvcc to do something else than compile is CMake's to say.
                if is_hip && let Some(stray) = reader.nvcc(&nvccs, &mut flags)?.sources.first() {
                    let message = format!("`{stray}` is among the CUDA options of {rest}, but belongs to no option");
                    return Err(Error::new(message, "join it to its option, as in -Xcompiler=FLAG"));
                }
                let standard = named.pop().unwrap_or_else(|| standards[usize::from(!is_hip)].clone());
                let (configuration, msvc) = (configuration.to_string(), msvc && !is_hip);
                let language = language.unwrap_or(Language::C);
                units.push(Unit { source, configuration, language, msvc, standard, sets_level, flags });
            }
        }
    }
    Ok(units)
}

/// Of a dialect and the standards that something asks for, as in `gnu;14;cxx_std_17`, what CMake makes.
fn newest(list: &str) -> String {
    let (dialect, asked) = list.split_once(';').unwrap_or(("gnu", list));
    let numbers = asked.split(';').filter_map(|item| item.rsplit('_').next());
    format!("{dialect}++{}", numbers.max_by_key(|number| standard::year(number)).unwrap_or_default())
}
