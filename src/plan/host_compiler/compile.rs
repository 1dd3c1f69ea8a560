//! Gives the host compiler translations in place of the sources, and makes what it writes name the originals.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::arguments::{Argument, Line};
use super::usage::{FOLDERS, configured};
use super::{Call, exit_code};
use crate::error::{IoContext, Result};
use crate::mappings::{Tables, build_names};
use crate::origins::Origins;
use crate::paths::{Canonical, with_forward_slashes};
use crate::plan::command::places::Places;
use crate::plan::command::{strings, translated_definition};
use crate::plan::nvcc::scratch_folder;
use crate::plan::run::headers;
use crate::plan::spec::keys::Sections;
use crate::toolchain;

impl Call<'_> {
    pub(super) fn translate_and_compile(&self) -> Result<u8> {
        let (folder, mut settings) = (Canonical::existing(".").context("read", "the working folder")?, configured()?);
        let search = toolchain::find(self.toolkit.record.impose(&mut settings).rocm_path.as_deref())?;
        Sections::read(&settings)?.0.aim_at(search.rocm.as_ref(), &mut settings);
        self.line.describe(&mut settings)?;
        let guard = scratch_folder(&folder, &self.line.words())?;
        let out = Canonical::existing(guard.path()).context("read", guard.path())?.child("hip");
        settings.output = Some(out.clone());
        let mirror = crate::project::mirror(&settings)?;
        if !self.console.findings(&settings, &mirror)? {
            return Ok(1);
        }
        let (places, tables) = (Places::of_driver(Some(&mirror), &folder, &out), Tables::load(&settings)?);
        for output in self.line.values("-o").map(PathBuf::from).chain(self.depfiles()) {
            crate::output::refuse_inputs(&output, places.sources())?;
        }

        let mut words = Line(self.line.0.iter().flat_map(|it| translated(it, &places, &tables)).collect()).words();
        words.push("-D__HIP_PLATFORM_AMD__=1".into());
        words.extend(places.prefix_maps(self.line.sources().next().unwrap_or_default(), &words));
        for include in search.required()?.includes() {
            words.extend(["-isystem".into(), with_forward_slashes(&include)]);
        }
        words.extend(["-idirafter".into(), with_forward_slashes(&self.toolkit.include())]);
        // HIP's headers warn where CUDA's do not: of an ignored status, and of much of the driver's API.
        words.extend(strings([
            "-Wno-unused-result",
            "-Wno-unused-value",
            "-Wno-error",
            "-Wno-error=deprecated-declarations",
        ]));
        let (mut command, _response) = self.command(&words)?;
        let output = command.stdin(Stdio::inherit()).output().context("run", self.compiler)?;

        let named = Renamer { origins: places.origins(), places: &places, program: self.toolkit.nvcc() };
        self.console.err(&named.text(&output.stderr));
        self.console.compiled(output.status.success());
        let (lists_headers, file) = (self.line.has(&["-M", "-MM"]), self.line.values("-o").next_back());
        let result = |bytes: &[u8]| if lists_headers { named.rule(bytes) } else { named.text(bytes) };
        self.console.out(&result(&output.stdout))?;
        if let Some(file) = file.filter(|_| lists_headers || self.line.has(&["-E"])) {
            rewrite(file.as_ref(), result)?;
        }
        self.depfiles().iter().try_for_each(|file| rewrite(file, |bytes| named.rule(bytes)))?;
        Ok(exit_code(output.status))
    }

    /// The files to which the compiler may have written rules for make.
    fn depfiles(&self) -> Vec<PathBuf> {
        let passed_on =
            self.line.flags().filter_map(|flag| flag.strip_prefix("-Wp,-MD,").or(flag.strip_prefix("-Wp,-MMD,")));
        let named: Vec<_> = self.line.values("-MF").chain(passed_on).map(PathBuf::from).collect();
        if !named.is_empty() || !self.line.has(&["-MD", "-MMD"]) {
            return named;
        }
        let stems = self.line.sources().filter_map(|source| Path::new(source).file_stem());
        let usual =
            stems.flat_map(|stem| ["", "a-"].map(|prefix| PathBuf::from(format!("{prefix}{}.d", stem.display()))));
        match self.line.values("-o").next_back() {
            Some(output) => vec![Path::new(output).with_extension("d"), format!("{output}.d").into()],
            None => usual.collect(),
        }
    }
}

fn translated(argument: &Argument, places: &Places, tables: &Tables) -> Vec<Argument> {
    let file = |name: &String| places.translation(name.as_ref()).unwrap_or_else(|| name.clone());
    let valued = |option, values: Vec<String>| values.into_iter().map(|it| Argument::Valued(option, it)).collect();
    match argument {
        Argument::Source(name) => vec![Argument::Source(file(name))],
        Argument::Valued(option @ ("-include" | "-imacros"), name) => valued(option, vec![file(name)]),
        Argument::Valued(option @ ("-D" | "-U"), definition) => {
            let name = definition.split('=').next().unwrap_or(definition);
            let hips = build_names::hip_macro(name).map(|hip| definition.replacen(name, hip, 1));
            valued(option, [translated_definition(definition, tables)].into_iter().chain(hips).collect())
        }
        Argument::Valued(option, folder) if FOLDERS.contains(option) => {
            valued(option, places.include_dirs(folder.as_ref()))
        }
        _ => vec![argument.clone()],
    }
}

struct Renamer<'a> {
    origins: Origins,
    places: &'a Places,
    /// It holds our own headers, which are gone when make looks for them.
    program: PathBuf,
}

impl Renamer<'_> {
    fn text(&self, text: &[u8]) -> Vec<u8> {
        self.origins.rewrite(text, |source| self.places.spell_canonical(source))
    }

    fn rule(&self, text: &[u8]) -> Vec<u8> {
        let original = |path: &str| match self.origins.source(path) {
            Some(source) => Some(self.places.spell_canonical(source)),
            None => self.places.is_in_out(path).then(|| with_forward_slashes(&self.program)),
        };
        headers::renamed(&String::from_utf8_lossy(text), original).into_bytes()
    }
}

fn rewrite(file: &Path, change: impl Fn(&[u8]) -> Vec<u8>) -> Result<()> {
    if !file.is_file() {
        return Ok(());
    }
    crate::output::write_if_changed(file, &change(&fs::read(file).context("read", file)?)).map(drop)
}
