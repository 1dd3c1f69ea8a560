//! What a step's command line names: its programs, its files, and where it has headers and libraries looked for.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::plan::quote;

const INCLUDE_OPTIONS: [&str; 6] = ["-I", "/I", "-isystem", "-iquote", "-idirafter", "/external:I"];

pub struct Named {
    pub programs: Vec<String>,
    /// Those that exist, and each place where a library may be.
    pub files: BTreeSet<String>,
    /// The include folders. A link has none, and a compile at least the working folder.
    pub starts: BTreeSet<String>,
}

impl Named {
    /// Call it in the folder where the command runs, and before it does.
    pub fn by(command: &[String], compiles: bool) -> Self {
        let expanded = |word: &String| {
            let text = word.strip_prefix('@').and_then(|file| fs::read_to_string(file).ok());
            text.and_then(|text| quote::split(&text, cfg!(windows)).ok()).unwrap_or_else(|| vec![word.clone()])
        };
        let words: Vec<_> = command.iter().skip(1).flat_map(expanded).collect();
        let values = |options: &[&str]| -> Vec<&str> {
            let value = |(at, word): (usize, &'_ String)| {
                let rest = options.iter().find_map(|option| word.strip_prefix(option))?;
                if rest.is_empty() {
                    words.get(at + 1).map(|it| &it[..])
                } else {
                    Some(&words[at][word.len() - rest.len()..])
                }
            };
            words.iter().enumerate().filter_map(value).collect()
        };
        // As in `-Wl,-T,script` and `--version-script=file`.
        let options = words.iter().filter(|word| !word.starts_with("-D") && !word.starts_with("-soname"));
        let pieces = options.flat_map(|word| word.split([',', '=']).skip(1).chain([&word[..]]));
        let scratch = values(&["-MF"]);
        // A bare word such as `hip` may happen to be the name of a program in OUT.
        let is_read =
            |piece: &&str| piece.contains(['.', '/']) && !scratch.contains(piece) && Path::new(piece).is_file();
        let mut files: BTreeSet<_> = pieces.filter(is_read).map(|it| it.trim_start_matches("./").to_owned()).collect();
        let mut starts = BTreeSet::new();
        if compiles {
            starts.extend(values(&INCLUDE_OPTIONS).into_iter().chain([""]).map(str::to_owned));
        } else {
            for (folder, name) in values(&["-L"]).into_iter().flat_map(|it| std::iter::repeat(it).zip(values(&["-l"])))
            {
                let usual = || vec![format!("lib{name}.so"), format!("lib{name}.a"), format!("{name}.lib")];
                let names = name.strip_prefix(':').map_or_else(usual, |exact| vec![exact.to_owned()]);
                files.extend(names.iter().map(|name| format!("{folder}/{name}")));
            }
        }
        // In `ccache g++`, both words are programs.
        let programs = command.iter().take(2).take_while(|word| !word.starts_with(['-', '@'])).cloned().collect();
        Self { programs, files, starts }
    }
}
