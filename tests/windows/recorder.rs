//! Stands in for the HIP SDK's clang++ and for cl. It opens every path that it is given, follows includes, and
//! writes all the text that it read as its output. Each run leaves its arguments in the folder RECORDS.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn read(path: &Path) -> String {
    let bytes =
        fs::read(path).unwrap_or_else(|cause| panic!("{} from {:?}: {cause}", path.display(), env::current_dir()));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// In cl's response files backslashes are special only before a quote. In clang's each escapes what follows.
fn split(text: &str, msvc: bool) -> Vec<String> {
    let (mut words, mut quoted) = (vec![String::new()], false);
    let mut chars = text.trim_start_matches('\u{feff}').trim().chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' => quoted = !quoted,
            ' ' if !quoted => words.push(String::new()),
            '\\' if msvc && chars.clone().find(|next| *next != c) != Some('"') => words.last_mut().unwrap().push(c),
            '\\' => words.last_mut().unwrap().extend(chars.next()),
            _ => words.last_mut().unwrap().push(c),
        }
    }
    words
}

#[derive(Default)]
struct Unit {
    folders: Vec<PathBuf>,
    files: Vec<PathBuf>,
    text: String,
}

impl Unit {
    fn include(&mut self, beside: &Path, name: &str) {
        let folders = [beside].into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let found = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
        self.add(found.unwrap_or_else(|| panic!("no {name} for {:?}", self.files)));
    }

    /// Only a quoted include must be there, and only such a one is followed.
    fn add(&mut self, file: PathBuf) {
        let text = read(&file);
        self.files.push(file.clone());
        for line in text.lines() {
            let name = line.split('"').nth(1);
            if let Some(original) = name.filter(|_| line.starts_with("#line ")) {
                // Under `nvcc` it is a name for messages, which start in a folder of its own.
                Path::new("plan.json").exists().then(|| read(original.as_ref()));
            } else if let Some(name) = name.filter(|_| line.starts_with("#include \"")) {
                self.include(file.parent().unwrap(), name);
            }
        }
        self.text += &text;
    }
}

fn main() {
    let msvc = env::current_exe().unwrap().file_stem().unwrap() == "cl";
    let expand =
        |arg: String| arg.strip_prefix('@').map_or(vec![arg.clone()], |file| split(&read(file.as_ref()), msvc));
    let args: Vec<_> = env::args().skip(1).flat_map(expand).collect();
    assert!(args.iter().all(|arg| !arg.replace('\\', "/").contains("//?/")), "{args:?}");
    let (mut unit, mut inputs, mut forced, mut libraries) = (Unit::default(), Vec::new(), Vec::new(), Vec::new());
    let (mut output, mut depfile, mut rest) = ("", None, args.iter().map(String::as_str));
    while let Some(arg) = rest.next() {
        let joined = |options: &[&str]| options.iter().find_map(|option| arg.strip_prefix(option));
        match arg {
            "-o" => output = rest.next().unwrap(),
            "-MF" => depfile = rest.next(),
            "-isystem" | "-idirafter" => unit.folders.push(rest.next().unwrap().into()),
            "-include" => forced.push(rest.next().unwrap()),
            "-x" | "-Xarch_device" | "-Xarch_host" | "-Xlinker" => drop(rest.next()),
            _ if arg.starts_with("/Fo") => output = &arg[3..],
            _ if arg.starts_with(['-', '/']) && !arg.starts_with("//") => {
                unit.folders.extend(joined(&["-I", "--rocm-path="]).map(PathBuf::from));
                libraries.extend(joined(&["-L"]).map(PathBuf::from));
                forced.extend(joined(&["/FI"]));
            }
            _ => inputs.push(arg),
        }
    }
    for name in args.iter().filter_map(|arg| arg.strip_prefix("-l")) {
        assert!(libraries.iter().any(|folder| folder.join(format!("{name}.lib")).is_file()), "no {name}: {args:?}");
    }
    unit.folders.iter().for_each(|folder| assert!(folder.is_dir(), "no folder {}", folder.display()));
    if args.iter().any(|arg| arg == "-c" || arg == "/c") {
        inputs.iter().for_each(|file| unit.add(file.into()));
        forced.iter().for_each(|name| unit.include("".as_ref(), name));
    } else {
        unit.text = inputs.iter().map(|file| read(file.as_ref())).collect();
    }
    if unit.text.contains("#error") {
        let file = unit.files.iter().find(|file| read(file).contains("#error")).unwrap();
        eprintln!("{}{} error: as asked", file.display(), if msvc { "(1):" } else { ":1:2:" });
        std::process::exit(1);
    }
    if let Some(depfile) = depfile {
        let files: String =
            unit.files.iter().map(|file| format!(" {}", file.to_str().unwrap().replace(' ', "\\ "))).collect();
        fs::write(depfile, format!("{output}:{files}\r\n")).unwrap();
    }
    for header in unit.files.iter().skip(1).filter(|_| args.iter().any(|arg| arg == "/showIncludes")) {
        println!("Note: including file: {}", std::path::absolute(header).unwrap().display());
    }
    fs::write(output, unit.text).unwrap();
    let stamp = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
    let record = Path::new(&env::var_os("RECORDS").unwrap()).join(format!("{stamp}-{}", std::process::id()));
    fs::write(record, args.join("\n")).unwrap();
}
