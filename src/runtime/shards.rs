//! OpenMP's share of the CPUs when test shards run side by side.

use std::ffi::OsString;

/// These start several processes, and set or leave OMP_NUM_THREADS by rules of their own.
const LAUNCHERS: [&str; 7] = ["torchrun", "mpirun", "mpiexec", "srun", "deepspeed", "accelerate", "accelerate-launch"];
const LAUNCHER_PACKAGES: [&str; 3] = ["torch.distributed", "deepspeed.launcher", "accelerate.commands"];

/// These run the command that follows their own arguments.
const WRAPPERS: [&str; 17] = [
    "env",
    "exec",
    "nice",
    "nohup",
    "time",
    "timeout",
    "stdbuf",
    "setsid",
    "taskset",
    "numactl",
    "uv",
    "poetry",
    "pixi",
    "pdm",
    "conda",
    "mamba",
    "micromamba",
];
/// The wrappers' options whose value is a word of its own that does not start with a digit.
const WRAPPER_OPTIONS: [&str; 14] = [
    "-n",
    "-u",
    "-p",
    "-s",
    "-e",
    "-C",
    "--name",
    "--prefix",
    "--signal",
    "--with",
    "--python",
    "--project",
    "--extra",
    "--group",
];

pub fn threads(cpus: usize, shards: usize) -> usize {
    (cpus / shards.max(4)).max(4)
}

/// Whether a command line starts a distributed launcher. One that only names it, as `pytest -k deepspeed` does, does not.
pub fn is_launcher(command: &[OsString]) -> bool {
    let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
    launches(&words.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

fn launches(words: &[&str]) -> bool {
    let Some((first, rest)) = words.split_first() else { return false };
    match program(first).as_str() {
        name if LAUNCHERS.contains(&name) => true,
        name if WRAPPERS.contains(&name) => launches(wrapped(rest)),
        name if name.starts_with("python") || name == "py" => python_launches(rest),
        "sh" | "bash" | "dash" | "zsh" => {
            let script = rest.iter().skip_while(|word| !(word.starts_with('-') && word.ends_with('c'))).nth(1);
            let mut commands = script.into_iter().flat_map(|script| script.split([';', '&', '|', '\n']));
            commands.any(|command| launches(wrapped(&command.split_whitespace().collect::<Vec<_>>())))
        }
        _ => false,
    }
}

/// `/usr/bin/mpirun.openmpi` is `mpirun`, and `C:\v\Torchrun.EXE` is `torchrun`.
fn program(word: &str) -> String {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word).to_lowercase();
    match name.split_once('.') {
        Some((stem, rest)) if stem.starts_with("mpi") && rest != "py" || ["exe", "cmd", "bat"].contains(&rest) => {
            stem.to_owned()
        }
        _ => name,
    }
}

fn wrapped<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let is_own = |word: &str| word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=');
    match words {
        [option, _, rest @ ..] if WRAPPER_OPTIONS.contains(option) => wrapped(rest),
        [word, rest @ ..] if is_own(word) || *word == "run" => wrapped(rest),
        _ => words,
    }
}

fn python_launches(words: &[&str]) -> bool {
    let Some((word, rest)) = words.split_first() else { return false };
    let Some(letters) = word.strip_prefix('-') else { return LAUNCHERS.contains(&program(word).as_str()) };
    // Options may be run together, as in `-um` and `-mtorch.distributed.run`.
    let Some(at) = letters.find(['m', 'c', 'W', 'X']).filter(|_| !letters.starts_with('-')) else {
        return python_launches(rest);
    };
    let (value, rest) = match (&letters[at + 1..], rest) {
        ("", [value, rest @ ..]) => (*value, rest),
        joined => joined,
    };
    let is_inside = |package: &&str| value.strip_prefix(package).is_some_and(|module| module.starts_with('.'));
    match &letters[at..=at] {
        "m" => LAUNCHERS.contains(&value) || LAUNCHER_PACKAGES.iter().any(is_inside),
        "c" => false,
        _ => python_launches(rest),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shard_gets_its_share_and_at_least_four() {
        let shares = [(192, 8), (192, 1), (192, 4), (192, 5), (192, 100), (2, 2)].map(|(cpus, n)| threads(cpus, n));
        assert_eq!(shares, [24, 48, 48, 38, 4, 4]);
    }

    #[test]
    fn launchers_are_told_from_commands_that_only_name_one() {
        let launches = |line: &str| launches(&line.split(' ').collect::<Vec<_>>());
        for line in [
            "torchrun x.py",
            r"C:\v\Scripts\Torchrun.EXE x.py",
            "/usr/bin/mpirun.openmpi -n 2 x",
            "python3.12 -u -X dev -m torch.distributed.run x.py",
            "python -umtorch.distributed.launch",
            "python /v/bin/deepspeed x.py",
            "env -u A B=1 timeout 10m srun x",
            "conda run -n test accelerate launch",
            "bash -ec cd\tx&&A=1\ttorchrun",
        ] {
            assert!(launches(line), "{line}");
        }
        for line in [
            "pytest -k deepspeed",
            "python -m pytest accelerate",
            "python test.py -m torch.distributed.run",
            "python -m torch.distributed_tests",
            "python accelerate.py",
            "python -c srun",
            "uv run --frozen pytest deepspeed",
            "conda run -n deepspeed pytest",
            "python -m",
        ] {
            assert!(!launches(line), "{line}");
        }
    }
}
