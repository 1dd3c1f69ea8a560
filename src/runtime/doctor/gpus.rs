//! Whether code built for one architecture runs on a GPU.

use super::report::Problem;
use crate::runtime::binary::UNKNOWN_ARCHITECTURE;
use crate::toolchain::Gpus;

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
pub fn any_runs(built: &[impl AsRef<str>], gpus: &Gpus) -> bool {
    built.iter().any(|target| gpus.posing.iter().any(|gpu| runs(target.as_ref(), gpu)))
}

/// What is wrong if none of `gpus` runs a file's code, and the way out.
pub fn unfit(file: &str, built: &[&str], gpus: &Gpus) -> Option<Problem> {
    if built.is_empty() || gpus.installed.is_empty() || any_runs(built, gpus) {
        return None;
    }
    let message = format!("{file} has code for {}, but this machine has {gpus}", built.join(", "));
    let unset = if gpus.posing == gpus.installed { "" } else { ", or unset the variable" };
    Some(Problem::fault("architecture", message, format!("build it for {} too{unset}", gpus.posing.join(", "))))
}

fn runs(target: &str, gpu: &str) -> bool {
    let name = target.split(':').next().unwrap_or(target);
    let covers =
        |&(generic, members): &(&str, &[&str])| generic == name && members.iter().any(|it| gpu.starts_with(it));
    name == gpu || ["amdgcnspirv", UNKNOWN_ARCHITECTURE].contains(&name) || GENERIC.iter().any(covers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_that_poses_as_another_needs_that_ones_code() {
        let gpus = Gpus { installed: vec!["gfx1031".into()], posing: vec!["gfx1030".into()] };
        assert!(unfit("k.so", &["gfx1030"], &gpus).is_none());
        let problem = unfit("k.so", &["gfx1031"], &gpus).unwrap();
        assert!(problem.message.ends_with("has gfx1031, which HSA_OVERRIDE_GFX_VERSION turns into gfx1030"));
        assert_eq!(problem.fix, "build it for gfx1030 too, or unset the variable");
    }

    #[test]
    fn a_target_covers_its_own_gpus() {
        for (target, gpu) in [("gfx90a:xnack-", "gfx90a"), ("gfx11-generic", "gfx1151"), ("amdgcnspirv", "gfx942")] {
            assert!(runs(target, gpu), "{target}");
        }
        for (target, gpu) in [("gfx1100", "gfx1101"), ("gfx9-generic", "gfx90a"), ("gfx12-generic", "gfx1250")] {
            assert!(!runs(target, gpu), "{target}");
        }
    }
}
