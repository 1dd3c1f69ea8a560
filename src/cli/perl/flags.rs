//! hipify-perl's command line: one dash or two, any letter case, and any start of a name that is not ambiguous.

use std::ffi::OsString;
use std::path::PathBuf;

/// Each option, whether it takes a value, and what it does.
const OPTIONS: [(&str, bool, &str); 16] = [
    ("cuda-kernel-execution-syntax", false, "Leave launches as <<<...>>>, which is the default"),
    ("examine", false, "Both -no-output and -print-stats"),
    ("exclude-dirs", true, "Skip the files that lie directly in these folders"),
    ("exclude-files", true, "Skip these files"),
    ("experimental", false, "No effect: every name that HIP has is translated"),
    ("help", false, "Print this"),
    ("hip-kernel-execution-syntax", false, "Write launches with hipLaunchKernelGGL"),
    ("inplace", false, "Replace each file, and keep its original as FILE.prehip"),
    ("miopen", false, "No effect: cuDNN always becomes MIOpen"),
    ("no-output", false, "Write no translation"),
    ("o", true, "Write to this file, not to standard output"),
    ("print-stats", false, "Count the names that were translated"),
    ("quiet-warnings", false, "Print no findings"),
    ("roc", false, "Use rocBLAS, rocSPARSE, rocRAND and rocSOLVER, not their hip wrappers"),
    ("version", false, "Print the release of hipify-perl that this stands in for"),
    ("whitelist", true, "Print no findings about these names"),
];

#[derive(Debug, Default)]
pub struct Flags {
    pub files: Vec<PathBuf>,
    /// What was wrong with the command line. hipify-perl says so, and goes on.
    pub complaints: Vec<String>,
    given: Vec<(&'static str, String)>,
}

impl Flags {
    pub fn parse(args: &[OsString]) -> Self {
        let (mut flags, mut args) = (Self::default(), args.iter());
        while let Some(arg) = args.next() {
            let text = arg.to_string_lossy();
            if text == "--" {
                flags.files.extend(args.by_ref().map(PathBuf::from));
            } else if let Some(option) = text.strip_prefix("--").or(text.strip_prefix('-')).filter(|it| !it.is_empty())
            {
                match read(option, &mut args) {
                    Ok(given) => flags.given.push(given),
                    Err(complaint) => flags.complaints.push(complaint),
                }
            } else {
                flags.files.push(arg.into());
            }
        }
        flags
    }

    pub fn has(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        debug_assert!(OPTIONS.iter().any(|option| option.0 == name));
        self.given.iter().rfind(|given| given.0 == name).map(|given| given.1.as_str())
    }

    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        self.value(name).unwrap_or_default().split(',').filter(|item| !item.is_empty())
    }
}

fn read<'a>(option: &str, rest: &mut impl Iterator<Item = &'a OsString>) -> Result<(&'static str, String), String> {
    let (name, joined) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
    let name = name.to_lowercase();
    let matching: Vec<_> = OPTIONS.iter().filter(|option| option.0.starts_with(&name)).collect();
    let &(name, takes_value, _) = match matching[..] {
        [] => return Err(format!("Unknown option: {name}")),
        [only] => only,
        _ => {
            let names: Vec<_> = matching.iter().map(|option| option.0).collect();
            return Err(format!("Option {name} is ambiguous ({})", names.join(", ")));
        }
    };
    let value = match (takes_value, joined) {
        (false, None) => Some(String::new()),
        (false, Some(_)) => return Err(format!("Option {name} does not take an argument")),
        (true, None) => rest.next().map(|value| value.to_string_lossy().into_owned()),
        (true, Some(value)) => Some(value.to_owned()).filter(|value| !value.is_empty()),
    };
    Ok((name, value.ok_or_else(|| format!("Option {name} requires an argument"))?))
}

pub fn help() -> String {
    let line = |&(name, takes_value, what): &(&str, bool, &str)| {
        format!("  -{:30}{what}\n", format!("{name}{}", if takes_value { "=VALUE" } else { "" }))
    };
    let lines: String = OPTIONS.iter().map(line).collect();
    format!("Stands in for hipify-perl\n\nUsage: hipify-rs perl [OPTIONS] FILE...\n\n{lines}\nLists have commas.")
}
