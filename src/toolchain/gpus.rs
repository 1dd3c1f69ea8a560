//! The architectures of the machine's AMD GPUs.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::{Rocm, entries};
use crate::host;

/// Each architecture once, such as `gfx942`, in the driver's order. Linux's driver lists them; on Windows and WSL
/// the tools of `rocm` are asked.
pub fn gpus(rocm: Option<&Rocm>) -> Vec<String> {
    let mut found = from_driver(Path::new("/sys/class/kfd/kfd/topology/nodes"));
    if found.is_empty() && (cfg!(windows) || Path::new("/dev/dxg").exists()) {
        found = rocm.and_then(from_tools).unwrap_or_default();
    }
    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|name| seen.insert(name.clone()));
    found
}

fn from_driver(nodes: &Path) -> Vec<String> {
    let mut nodes = entries(nodes, |_| true);
    nodes.sort_by_key(|node| node.as_os_str().len());
    let architecture = |node: &Path| {
        let properties = fs::read_to_string(node.join("properties")).ok()?;
        let number: u32 = properties.lines().find_map(|it| it.strip_prefix("gfx_target_version "))?.parse().ok()?;
        // A CPU has 0.
        (number > 0).then(|| format!("gfx{}{:x}{:x}", number / 10000, number / 100 % 100, number % 100))
    };
    nodes.iter().filter_map(|node| architecture(node)).collect()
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
        assert_eq!(from_driver(nodes.path()), ["gfx90a", "gfx942", "gfx1101"]);
    }

    #[test]
    fn names_are_picked_from_any_tools_output() {
        let output = "gfx1100\r\ngcnArchName:   gfx90a:sramecc+:xnack-\n Name: amdgcn-amd-amdhsa--gfx11-generic\n";
        assert_eq!(named_in(output), ["gfx1100", "gfx90a"]);
    }
}
