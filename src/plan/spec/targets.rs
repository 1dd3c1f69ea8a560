//! Completes and checks the targets of a request.

use std::path::{Component, Path, PathBuf};

use super::{Kind, Spec, TargetSpec};
use crate::config::source_path;
use crate::error::{Error, Result};
use crate::paths::is_reserved_on_windows;

/// The config's targets and that of `--link`, each with its sources, its kind and its output's final name.
pub fn complete(
    spec: &Spec,
    sources: &[PathBuf],
    link: Option<&str>,
    preload: &[String],
    windows: bool,
) -> Result<Vec<TargetSpec>> {
    let mut targets = spec.targets.clone();
    if link.is_some() || targets.is_empty() {
        targets.push(TargetSpec { link: link.map(str::to_owned), ..TargetSpec::default() });
    }
    let mut outputs = rustc_hash::FxHashSet::default();
    for target in &mut targets {
        if target.sources.is_empty() && target.objects.is_empty() && target.needs.is_empty() {
            target.sources = sources.to_vec();
        } else {
            target.sources = target.sources.iter().map(|source| source_path(source)).collect::<Result<_>>()?;
        }
        target.runpath.rocm = target.runpath.rocm.or(spec.rocm_runpath);
        if let Some(name) = &target.link {
            let kind = *target.kind.get_or_insert(Kind::of(name));
            let name = output_name(name, kind, windows)?;
            if !outputs.insert(name.to_lowercase()) {
                let help = "give them names that differ by more than case, and on Windows by more than the suffix";
                return Err(Error::new(format!("two targets make {name}"), help));
            }
            let imports = Path::new(&name).with_extension("lib").to_string_lossy().to_lowercase();
            if windows && kind == Kind::Shared && !outputs.insert(imports.clone()) {
                let message = format!("two targets make {imports}, which is the import library of {name}");
                return Err(Error::new(message, "give them names that differ by more than the suffix"));
            }
            target.link = Some(name);
        }
        if loads(target) {
            target.preload.extend_from_slice(preload);
        }
    }
    if targets.iter().any(|target| !target.preload.is_empty() && !loads(target))
        || !(preload.is_empty() || targets.iter().any(loads))
    {
        let help =
            "link a shared library or a program: from a static library, the linker would leave the constructor out";
        return Err(Error::new("only what is loaded can preload a library", help));
    }
    Ok(targets)
}

fn loads(target: &TargetSpec) -> bool {
    target.link.is_some() && target.kind != Some(Kind::Static)
}

/// The name of a link's output, with forward slashes, once it is known to stay inside OUT.
fn output_name(name: &str, kind: Kind, windows: bool) -> Result<String> {
    let name = if windows { name.replace('\\', "/") } else { name.to_owned() };
    let parts: Option<Vec<_>> = Path::new(&name)
        .components()
        .filter(|part| *part != Component::CurDir)
        .map(|part| if let Component::Normal(part) = part { part.to_str() } else { None })
        .collect();
    let Some(parts) = parts.filter(|parts| !(parts.is_empty() || windows && name.contains(':'))) else {
        return Err(Error::new(
            format!("cannot link `{name}`: the file is made in OUT"),
            "give a name such as libkernels.so",
        ));
    };
    if windows && parts.iter().any(|part| is_reserved_on_windows(part)) {
        return Err(Error::new(format!("cannot link `{name}`: Windows reserves that name"), "choose another"));
    }
    let lacks_suffix = windows && kind == Kind::Program && !name.to_lowercase().ends_with(".exe");
    Ok(parts.join("/") + if lacks_suffix { ".exe" } else { "" })
}
