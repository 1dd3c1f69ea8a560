//! The architectures of the machine's AMD GPUs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fmt, fs};

use super::{Rocm, entries};
use crate::host;

const OVERRIDE: &str = "HSA_OVERRIDE_GFX_VERSION";

/// Each architecture once, such as `gfx942`, in the driver's order.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Gpus {
    pub installed: Vec<String>,
    /// What the runtime takes them for, and so what code must be built for.
    pub posing: Vec<String>,
}

impl fmt::Display for Gpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.installed.join(", "))?;
        match self.installed == self.posing {
            true => Ok(()),
            false => write!(f, ", which {OVERRIDE} turns into {}", self.posing.join(", ")),
        }
    }
}

/// Linux's driver lists them. On Windows and WSL the tools of `rocm` are asked.
pub fn gpus(rocm: Option<&Rocm>) -> Gpus {
    let mut nodes = from_driver(Path::new("/sys/class/kfd/kfd/topology/nodes"));
    if nodes.is_empty() && (cfg!(windows) || Path::new("/dev/dxg").exists()) {
        nodes = (1..).zip(rocm.and_then(from_tools).unwrap_or_default()).collect();
    }
    // Windows has no HSA runtime to read the variables.
    overridden(nodes, |name| host::var(name).filter(|_| !cfg!(windows))?.into_string().ok())
}

/// A variable for one node wins over that for all, which also speaks for a GPU that a container is not shown.
fn overridden(nodes: Vec<(usize, String)>, var: impl Fn(&str) -> Option<String>) -> Gpus {
    let named = |variable: &str| match var(variable)?.trim().split('.').map(str::parse).collect::<Vec<_>>()[..] {
        [Ok(major), Ok(minor), Ok(step)] => Some(name(major, minor, step)),
        _ => None,
    };
    let for_all = named(OVERRIDE);
    let posing = |(node, real): &(usize, String)| {
        named(&format!("{OVERRIDE}_{node}")).or(for_all.clone()).unwrap_or(real.clone())
    };
    let posing = if nodes.is_empty() { Vec::from_iter(for_all.clone()) } else { distinct(nodes.iter().map(posing)) };
    Gpus { installed: distinct(nodes.into_iter().map(|(_, real)| real)), posing }
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    names.filter(|name| seen.insert(name.clone())).collect()
}

/// 9.0.10 is gfx90a.
fn name(major: u32, minor: u32, step: u32) -> String {
    format!("gfx{major}{minor:x}{step:x}")
}

/// Each GPU's node number and architecture.
fn from_driver(nodes: &Path) -> Vec<(usize, String)> {
    let gpu = |node: &PathBuf| {
        let properties = fs::read_to_string(node.join("properties")).ok()?;
        let number: u32 = properties.lines().find_map(|it| it.strip_prefix("gfx_target_version "))?.parse().ok()?;
        let node = node.file_name()?.to_str()?.parse().ok()?;
        // A CPU has 0.
        (number > 0).then(|| (node, name(number / 10000, number / 100 % 100, number % 100)))
    };
    let mut found: Vec<_> = entries(nodes, |_| true).iter().filter_map(gpu).collect();
    found.sort();
    found
}

fn from_tools(rocm: &Rocm) -> Option<Vec<String>> {
    ["offload-arch", "amdgpu-arch", "hipInfo", "rocminfo"].iter().find_map(|name| {
        let output = host::output_within(Command::new(rocm.tool(name)?), Duration::from_secs(20)).ok()?;
        Some(named_in(&String::from_utf8_lossy(&output.stdout))).filter(|found| !found.is_empty())
    })
}

fn named_in(output: &str) -> Vec<String> {
    let is_name = |word: &&str| {
        word.strip_prefix("gfx").is_some_and(|rest| rest.len() >= 3 && rest.bytes().all(|it| it.is_ascii_hexdigit()))
    };
    output.split(|c: char| c.is_whitespace() || c == ':').filter(is_name).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_drivers_numbers_become_names() {
        let nodes = tempfile::tempdir().unwrap();
        for (node, number) in [(0, 0), (1, 90010), (2, 90402), (10, 110001)] {
            let node = nodes.path().join(node.to_string());
            fs::create_dir(&node).unwrap();
            fs::write(node.join("properties"), format!("simd_count 4\ngfx_target_version {number}\n")).unwrap();
        }
        assert_eq!(from_driver(nodes.path()), [(1, "gfx90a".into()), (2, "gfx942".into()), (10, "gfx1101".into())]);
    }

    #[test]
    fn gpus_pose_as_what_the_variables_say() {
        let with = |variables: &[(&str, &str)]| {
            let var = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
            overridden(vec![(1, "gfx1031".into()), (2, "gfx1103".into())], var).to_string()
        };
        let turned = |into: &str| format!("gfx1031, gfx1103, which HSA_OVERRIDE_GFX_VERSION turns into {into}");
        assert_eq!(with(&[(OVERRIDE, "11")]), "gfx1031, gfx1103");
        assert_eq!(with(&[(OVERRIDE, "9.0.10")]), turned("gfx90a"));
        assert_eq!(with(&[(OVERRIDE, "10.3.0"), ("HSA_OVERRIDE_GFX_VERSION_2", "11.0.0")]), turned("gfx1030, gfx1100"));
    }

    #[test]
    fn names_are_picked_from_any_tools_output() {
        let output = "gfx1100\r\ngcnArchName:   gfx90a:sramecc+:xnack-\n Name: amdgcn-amd-amdhsa--gfx11-generic\n";
        assert_eq!(named_in(output), ["gfx1100", "gfx90a"]);
    }
}
