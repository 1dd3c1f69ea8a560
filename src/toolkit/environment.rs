//! The variables by which build systems find a toolkit.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::{Toolkit, VARIABLE, compilers};
use crate::error::{Error, Result};
use crate::host;

const ROOTS: [&str; 9] = [
    VARIABLE,
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDAPATH",
    "CUDA_DIR",
    "CUDA_BIN_PATH",
    "CUDA_INSTALL_PATH",
    "CUDA_TOOLKIT_ROOT",
    "CUDA_TOOLKIT_ROOT_DIR",
];
/// CMake warns of these in older projects, so they are set only where they would lead to another toolkit.
const ROOTS_IF_SET: [&str; 3] = ["CUDA_ROOT", "CUDAToolkit_ROOT", "CUDATOOLKIT_ROOT"];

const MESON_FILE: &str = "meson.ini";

impl Toolkit {
    /// `path` is the PATH that ours goes before.
    pub fn variables(&self, path: &OsStr) -> Result<Vec<(&'static str, OsString)>> {
        let roots = ROOTS.into_iter().chain(ROOTS_IF_SET.into_iter().filter(|name| host::var(name).is_some()));
        let mut variables: Vec<(_, OsString)> = roots.map(|name| (name, self.root.as_path().into())).collect();
        let folders = [self.join("bin")].into_iter().chain(compilers::without_toolkits(path));
        let path = std::env::join_paths(folders).map_err(|cause| {
            Error::new(format!("cannot put {} in PATH: {cause}", self.root), "set XDG_CACHE_HOME to another folder")
        })?;
        variables.push(("PATH", path));
        let nvcc = self.one_word(self.nvcc());
        variables.extend(["CUDACXX", "NVCC"].map(|name| (name, nvcc.clone().into())));
        variables.push(("CUDA_COMPUTE_CAP", self.record.cuda_arch.to_string().into()));
        if !self.record.arch.is_empty() {
            variables.push(("PYTORCH_ROCM_ARCH", self.record.arch.join(";").into()));
        }
        // Meson and configure keep a compiler's name as they got it, and a later build may have another PATH.
        for (variable, usual) in compilers::VARIABLES {
            let command = host::var(variable).map_or(usual.into(), |value| value.to_string_lossy().into_owned());
            let ours = compilers::named_in(&command).and_then(|(word, real)| Some((word, self.before(&real)?)));
            variables
                .extend(ours.map(|(word, ours)| (variable, command.replacen(word, &self.one_word(ours), 1).into())));
        }
        Ok(variables)
    }

    /// A command that is to find this toolkit. Meson reads no variable for nvcc, and would keep only its bare name.
    pub fn command(&self, words: &[OsString]) -> Vec<OsString> {
        let mut words = words.to_vec();
        if matches!(&words[..], [tool, verb, ..] if Path::new(tool).file_stem() == Some("meson".as_ref()) && verb == "setup")
        {
            words.splice(2..2, ["--native-file".into(), self.join(MESON_FILE).into()]);
        }
        words
    }

    pub(super) fn meson_file(&self) -> (String, Vec<u8>) {
        let nvcc = crate::paths::with_forward_slashes(&self.nvcc());
        (MESON_FILE.into(), format!("[binaries]\ncuda = '''{nvcc}'''\n").into())
    }

    /// make and Cargo split such a variable at spaces. PATH finds the bare name.
    fn one_word(&self, program: PathBuf) -> String {
        let whole = crate::paths::with_forward_slashes(&program);
        let is_split = whole.contains(char::is_whitespace) && program.starts_with(self.join("bin"));
        if is_split { program.file_name().unwrap_or_default().to_string_lossy().into_owned() } else { whole }
    }
}
