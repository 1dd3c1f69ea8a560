//! Makes a host link that names CUDA's libraries take the toolkit's, and find ROCm's when it loads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Call;
use super::arguments::Argument;
use crate::error::Result;
use crate::mappings::build_names;
use crate::plan::command::strings;
use crate::plan::flags::Flags;
use crate::plan::nvcc::Survey;
use crate::toolchain;

impl Call<'_> {
    /// Whether the command is such a link, and was changed.
    pub(super) fn link_to_rocm(&mut self) -> Result<bool> {
        let ours: Vec<_> = self.line.0.iter().map(|argument| self.in_place_of(argument)).collect();
        if !self.line.links() || ours.iter().all(Option::is_none) {
            return Ok(false);
        }
        let openmp = self.clangs_openmp()?;
        // ROCm's libraries are shared, even where CUDA's were linked statically.
        let shared = |file: &Path| {
            let words = ["-Wl,--push-state", "-Wl,-Bdynamic", "-Xlinker", &file.to_string_lossy(), "-Wl,--pop-state"];
            Argument::Other(strings(words))
        };
        for (argument, file) in self.line.0.iter_mut().zip(&ours) {
            *argument = file.as_deref().map_or_else(|| argument.clone(), shared);
        }
        // Each is kept only if it is needed by then, and an archive that needs one may follow it.
        self.line.0.extend(ours.iter().flatten().collect::<BTreeSet<_>>().into_iter().map(|file| shared(file)));
        // It also does the work of GCC's, so that all code shares one team of threads.
        self.line.0.splice(
            ..0,
            openmp.iter().map(|file| {
                Argument::Other(strings([
                    "-Wl,--push-state,--no-as-needed",
                    "-Xlinker",
                    &file.to_string_lossy(),
                    "-Wl,--pop-state",
                ]))
            }),
        );
        let folders =
            self.toolkit.record.runpath.iter().map(PathBuf::as_path).chain(openmp.as_deref().and_then(Path::parent));
        let words = folders.flat_map(|it| ["-Xlinker".into(), format!("-rpath={}", it.display())]).collect();
        // CMake ends its part with a colon, and cuts it out when it installs. Before ours, it would leave an empty
        // entry, which means the working folder.
        let is_padded = self.line.flags().any(|flag| flag.starts_with("-Wl,-rpath") && flag.ends_with(':'));
        let place = if is_padded { 0 } else { self.line.0.len() };
        self.line.0.insert(place, Argument::Other(words));
        // What ROCm's libraries need is the loader's concern, and may be newer than what this linker has.
        self.line.0.push(Argument::Other(strings(["-Wl,--allow-shlib-undefined"])));
        Ok(true)
    }

    /// The toolkit's file, if the argument names one of CUDA's libraries.
    fn in_place_of(&self, argument: &Argument) -> Option<PathBuf> {
        let in_file = |file: &str| Some(build_names::library_in(Path::new(file).file_name()?.to_str()?)?.to_owned());
        let name = match argument {
            Argument::Valued("-l", name) => name.strip_prefix(':').map_or(Some(name.clone()), in_file)?,
            Argument::Input(file) => in_file(file)?,
            _ => return None,
        };
        let library = build_names::library(&name)?.cuda;
        ["so", "a"]
            .iter()
            .map(|end| self.toolkit.lib(false).join(format!("lib{library}.{end}")))
            .find(|it| it.is_file())
    }

    /// Its runtime, if the host code of a CUDA file needs that.
    fn clangs_openmp(&self) -> Result<Option<PathBuf>> {
        let mut flags = Flags { library_dirs: self.line.values("-L").map(PathBuf::from).collect(), ..Flags::default() };
        for argument in &self.line.0 {
            match argument {
                Argument::Valued("-l", name) => flags.library(name),
                Argument::Input(file) => flags.link_file(file.into()),
                _ => {}
            }
        }
        if !Survey::of(&[], &flags).openmp {
            return Ok(None);
        }
        Ok(toolchain::find(Some(&self.toolkit.record.rocm_path))?.required()?.openmp())
    }
}
