//! What a step's command line names: its programs, its files, and where it has headers and libraries looked for.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use object::ReadCache;
use object::read::archive::ArchiveFile;

use crate::host;
use crate::plan::quote;

const INCLUDE_OPTIONS: [&str; 6] = ["-I", "/I", "-isystem", "-iquote", "-idirafter", "/external:I"];

/// The variables that add to where a compile looks, and to where a link does.
pub fn variables(compiles: bool) -> &'static [&'static str] {
    if compiles { &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] } else { &["LIBRARY_PATH"] }
}

/// The files that `-l` looks for in a folder.
pub fn library_names(name: &str) -> Vec<String> {
    let usual = || vec![format!("lib{name}.so"), format!("lib{name}.a"), format!("{name}.lib")];
    name.strip_prefix(':').map_or_else(usual, |exact| vec![exact.to_owned()])
}

pub struct Named {
    pub programs: Vec<String>,
    /// Those that exist. The command may write some of them, such as a map or a report.
    pub files: BTreeSet<String>,
    /// Each place where a library may be, and the members of thin archives.
    pub libraries: BTreeSet<String>,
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
        let options = words.iter().filter(|word| !word.starts_with("-D"));
        let pieces = options.flat_map(|word| word.split([',', '=']).skip(1).chain([&word[..]]));
        let scratch = values(&["-MF"]);
        // A bare word such as `hip` may happen to be the name of a program in OUT.
        let is_read =
            |piece: &&str| piece.contains(['.', '/']) && !scratch.contains(piece) && Path::new(piece).is_file();
        let files: BTreeSet<_> = pieces.filter(is_read).map(|it| it.trim_start_matches("./").to_owned()).collect();
        let lists: Vec<_> = variables(compiles).iter().filter_map(|name| host::var(name)).collect();
        let added = lists.iter().flat_map(std::env::split_paths).map(|it| it.to_string_lossy().into_owned());
        let folders =
            values(if compiles { &INCLUDE_OPTIONS } else { &["-L"] }).into_iter().map(str::to_owned).chain(added);
        let (mut starts, mut libraries) = (BTreeSet::new(), BTreeSet::new());
        if compiles {
            starts.extend(folders.chain([String::new()]));
        } else {
            let names: Vec<_> = values(&["-l"]).into_iter().flat_map(library_names).collect();
            folders.for_each(|folder| libraries.extend(names.iter().map(|name| format!("{folder}/{name}"))));
            let members: Vec<_> = files.union(&libraries).filter_map(|it| thin_members(it.as_ref())).collect();
            libraries.extend(members.concat());
        }
        // In `ccache g++`, both words are programs.
        let programs = command.iter().take(2).take_while(|word| !word.starts_with(['-', '@'])).cloned().collect();
        Self { programs, files, libraries, starts }
    }
}

/// A thin archive only names its objects.
fn thin_members(path: &Path) -> Option<Vec<String>> {
    let file = ReadCache::new(fs::File::open(path).ok()?);
    let members = ArchiveFile::parse(&file).ok().filter(ArchiveFile::is_thin)?.members().map_while(Result::ok);
    let beside = |name: &[u8]| path.with_file_name("").join(&*String::from_utf8_lossy(name));
    Some(members.map(|member| beside(member.name()).to_string_lossy().into_owned()).collect())
}
