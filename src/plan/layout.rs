//! The names that a build uses in OUT.

use crate::output::PRIVATE;

pub const NINJA: &str = "build.ninja";
pub const PLAN: &str = "plan.json";
pub const COMMANDS: &str = "compile_commands.json";
/// The folder that holds the objects.
pub const OBJECTS: &str = "_objects";
/// The folder where building keeps its own files.
pub const STATE: &str = crate::output::PLAN_STATE;
/// What ninja needs in order to plan again, in [`STATE`].
pub const REQUEST: &str = ".hipify-plan/request.json";

/// Whether a link's output would take the place of one of these files.
pub fn is_reserved(name: &str) -> bool {
    let first = name.split('/').next().unwrap_or(name);
    [NINJA, PLAN, COMMANDS, STATE, OBJECTS, PRIVATE, ".ninja_log", ".ninja_deps"]
        .iter()
        .any(|ours| ours.eq_ignore_ascii_case(first))
}

/// The files that a link writes. Beside a DLL, that is its import library too.
pub fn made_by_link(output: &str) -> Vec<String> {
    let (stem, suffix) = output.rsplit_once('.').unwrap_or_default();
    let is_dll = ["dll", "pyd"].iter().any(|it| it.eq_ignore_ascii_case(suffix));
    [output.to_owned()].into_iter().chain(is_dll.then(|| format!("{stem}.lib"))).collect()
}

/// The file that says what an output was made from.
pub fn receipt(output: &str) -> String {
    format!("{STATE}/receipts/{:016x}", xxhash_rust::xxh3::xxh3_64(output.as_bytes()))
}

/// A name has room for 255 bytes, and on Windows many tools have room for 260 in all. So a long one is cut short.
pub fn object_name(whole: String, windows: bool) -> String {
    let (suffix, last) = (if windows { "obj" } else { "o" }, whole.rsplit('/').next().unwrap_or(&whole));
    if last.len() <= 200 && (!windows || whole.len() <= 80) {
        return format!("{whole}.{suffix}");
    }
    let hash = xxhash_rust::xxh3::xxh3_64(whole.as_bytes());
    format!("{OBJECTS}/{}-{hash:016x}.{suffix}", &last[..last.floor_char_boundary(40)])
}

/// A name that no tool treats specially. Different names stay different.
pub fn plain(name: &str) -> String {
    let mut plain = String::with_capacity(name.len());
    for c in name.chars() {
        match c {
            _ if c.is_ascii_alphanumeric() || !c.is_ascii() || "_-+./".contains(c) => plain.push(c),
            _ => plain.push_str(&format!("~{:02x}", u32::from(c))),
        }
    }
    plain
}
