//! Whether code built for one architecture runs on a GPU.

use crate::host;
use crate::runtime::binary::UNKNOWN_ARCHITECTURE;

/// LLVM's generic targets, each with the GPUs that it covers.
const GENERIC: [(&str, &[&str]); 6] = [
    ("gfx9-generic", &["gfx900", "gfx902", "gfx904", "gfx906", "gfx909", "gfx90c"]),
    ("gfx9-4-generic", &["gfx94", "gfx950"]),
    ("gfx10-1-generic", &["gfx101"]),
    ("gfx10-3-generic", &["gfx103"]),
    ("gfx11-generic", &["gfx110", "gfx115"]),
    ("gfx12-generic", &["gfx120"]),
];

/// Whether any of `gpus` runs any of `built`. A machine often has a small GPU beside the one that matters.
pub fn any_runs(built: &[impl AsRef<str>], gpus: &[String]) -> bool {
    let posing = host::var("HSA_OVERRIDE_GFX_VERSION").and_then(|version| posing_as(version.to_str()?));
    let gpus = if posing.is_some() { posing.as_slice() } else { gpus };
    built.iter().any(|target| gpus.iter().any(|gpu| runs(target.as_ref(), gpu)))
}

fn runs(target: &str, gpu: &str) -> bool {
    let name = target.split(':').next().unwrap_or(target);
    let covers =
        |&(generic, members): &(&str, &[&str])| generic == name && members.iter().any(|it| gpu.starts_with(it));
    name == gpu || ["amdgcnspirv", UNKNOWN_ARCHITECTURE].contains(&name) || GENERIC.iter().any(covers)
}

/// `9.0.10` is gfx90a.
fn posing_as(version: &str) -> Option<String> {
    match version.split('.').map(|number| number.parse::<u8>().ok()).collect::<Option<Vec<_>>>()?[..] {
        [major, minor, step] => Some(format!("gfx{major}{minor:x}{step:x}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_covers_its_own_gpus() {
        for (target, gpu) in [("gfx90a:xnack-", "gfx90a"), ("gfx11-generic", "gfx1151"), ("amdgcnspirv", "gfx942")] {
            assert!(runs(target, gpu), "{target}");
        }
        for (target, gpu) in [("gfx1100", "gfx1101"), ("gfx9-generic", "gfx90a"), ("gfx12-generic", "gfx1250")] {
            assert!(!runs(target, gpu), "{target}");
        }
        assert_eq!([posing_as("9.0.10"), posing_as("11")], [Some("gfx90a".into()), None]);
    }
}
