//! The memory that a build may use, and the memory that a compile did use.

use std::fs;
use std::path::Path;

/// The bytes that new processes can take before the system, or a cgroup that we are in, runs out.
pub fn available_memory() -> Option<u64> {
    #[cfg(windows)]
    if let Some(bytes) = super::memory_windows::available() {
        return Some(bytes);
    }
    available_below(Path::new("/"))
}

fn available_below(root: &Path) -> Option<u64> {
    let system = field(&root.join("proc/meminfo"), "MemAvailable:").map(|kibibytes| kibibytes * 1024);
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let mount = match controllers {
            "" => "sys/fs/cgroup",
            _ => controllers.split(',').any(|name| name == "memory").then_some("sys/fs/cgroup/memory")?,
        };
        // Any ancestor may hold the limit. In a container, only the mount's top exists.
        let ancestors = Path::new(group.trim_start_matches('/')).ancestors();
        ancestors.filter_map(|group| room(&root.join(mount).join(group))).min()
    });
    limits.chain(system).min()
}

/// A cgroup's limit, less what is in use and is not the file cache, which the kernel gives back.
fn room(group: &Path) -> Option<u64> {
    let number = |name: &&str| fs::read_to_string(group.join(name)).ok()?.trim().parse::<u64>().ok();
    let limit = ["memory.max", "memory.high", "memory.limit_in_bytes"].iter().filter_map(number).min()?;
    let used = ["memory.current", "memory.usage_in_bytes"].iter().find_map(number).unwrap_or(0);
    let stat = group.join("memory.stat");
    let cached = |name: &str| field(&stat, &format!("total_{name}")).or_else(|| field(&stat, name)).unwrap_or(0);
    Some(limit.saturating_sub(used.saturating_sub(cached("inactive_file") + cached("active_file"))))
}

fn field(file: &Path, name: &str) -> Option<u64> {
    fs::read_to_string(file).ok()?.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == name).then(|| words.next()?.parse().ok())?
    })
}

/// Watches the processes that this one starts from now on.
pub struct MemoryMeter {
    #[cfg(windows)]
    job: Option<super::job::Job>,
}

impl MemoryMeter {
    pub fn start() -> Self {
        Self {
            #[cfg(windows)]
            job: super::job::Job::around_this_process(),
        }
    }

    /// The most bytes that any one of them held. A compiler's passes run one after another.
    #[cfg(unix)]
    pub fn peak(&self) -> Option<u64> {
        use nix::sys::resource::{UsageWho, getrusage};
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        Some(u64::try_from(getrusage(UsageWho::RUSAGE_CHILDREN).ok()?.max_rss()).ok()? * unit)
    }

    #[cfg(windows)]
    pub fn peak(&self) -> Option<u64> {
        self.job.as_ref()?.peak()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn available(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [("proc/meminfo", "MemTotal: 90 kB\nMemAvailable:   50 kB\n")].iter().chain(files) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        available_below(root.path())
    }

    #[test]
    fn without_a_limit_the_systems_figure_holds() {
        assert_eq!(available(&[("proc/self/cgroup", "0::/\n"), ("sys/fs/cgroup/memory.max", "max\n")]), Some(51200));
    }

    #[test]
    fn an_ancestors_limit_holds_and_the_file_cache_is_free() {
        let files = [
            ("proc/self/cgroup", "0::/a/b\n"),
            ("sys/fs/cgroup/a/b/memory.max", "max\n"),
            ("sys/fs/cgroup/a/memory.max", "9000\n"),
            ("sys/fs/cgroup/a/memory.current", "5000\n"),
            ("sys/fs/cgroup/a/memory.stat", "anon 2000\ninactive_file 2500\nactive_file 500\n"),
        ];
        assert_eq!(available(&files), Some(7000));
    }

    #[test]
    fn a_container_of_the_first_version_shows_only_the_top() {
        let files = [
            ("proc/self/cgroup", "5:cpu:/x\n4:memory:/docker/abc\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "96\n"),
        ];
        assert_eq!(available(&files), Some(4000));
    }
}
