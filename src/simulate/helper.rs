//! What the runtime asks of the kit's copy of this program, while a simulated program runs.

use std::fs;
use std::path::{Path, PathBuf};

use super::code_object::CodeObject;
use super::kit::{self, Kit};
use super::places::Places;
use crate::error::{Error, IoContext, Result};
use crate::host;

#[derive(Debug, clap::Subcommand)]
pub enum Request {
    /// Lowers the code object on standard input, and prints the folder of the result
    Lower {
        /// How often the process has loaded it before
        copy: u32,
    },
    /// Compiles one piece of such a folder, and prints its name
    Compile { folder: PathBuf, piece: String },
    /// Given lines of an address and a binary, prints the first place that is the user's
    Locate,
}

impl Request {
    /// The answer is empty only on failure, or where there is none.
    pub fn answer(&self, input: &[u8]) -> Result<String> {
        let kit = Kit::around_this_program()?;
        match self {
            Self::Lower { copy } => Ok(lower(&kit, input, *copy)?.display().to_string()),
            Self::Compile { folder, piece } => compile(&kit, folder, piece),
            Self::Locate => {
                let (mut places, frames) = (Places::new(&kit.includes), String::from_utf8_lossy(input));
                let mut frames = frames.lines().filter_map(|line| line.split_once(' '));
                Ok(frames
                    .find_map(|(address, file)| places.in_binary(Path::new(file), address.parse().ok()?))
                    .unwrap_or_default())
            }
        }
    }
}

fn lower(kit: &Kit, bytes: &[u8], copy: u32) -> Result<PathBuf> {
    let program = format!("{:?}", std::env::current_exe().ok().and_then(|program| host::identity(&program)));
    let hash = xxhash_rust::xxh3::xxh3_128_with_seed(bytes, xxhash_rust::xxh3::xxh3_64(program.as_bytes()));
    let folder = kit.folder.join(format!("code/{hash:032x}-{copy}"));
    let _lock = host::lock_folder(&folder)?;
    if folder.join("index.txt").exists() {
        return Ok(folder);
    }
    let unreadable = |cause: String| {
        Error::new(format!("cannot simulate this device code: {cause}"), "build all of the program again, from clean")
    };
    let object = CodeObject::parse(bytes).map_err(unreadable)?;
    fs::write(folder.join("gpu.bc"), object.bitcode).context("write in", &folder)?;
    let print =
        ["--target=amdgcn-amd-amdhsa", "-nogpulib", "-w", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"];
    let (ir, _) = kit.clang(&folder, &[&print, &["gpu.bc", "-o", "-"]])?;
    let mut places = Places::new(&kit.includes);
    // The index comes last.
    for (name, text) in super::ir::lower(&ir, &object.kernels, &kit.instructions, &mut places).map_err(unreadable)? {
        crate::output::write_if_changed(&folder.join(name), text.as_bytes())?;
    }
    Ok(folder)
}

fn compile(kit: &Kit, folder: &Path, piece: &str) -> Result<String> {
    let _lock = host::lock_folder(folder)?;
    let (source, library) = (format!("{piece}.ll"), format!("{piece}.so"));
    if folder.join(&library).exists() {
        return Ok(library);
    }
    let code = ["-w", "-O1", "-fPIC", "-ffp-contract=off", kit::cpu()];
    let instructions = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", "../../instructions.bc"];
    // Every module has a base, so only its whole path names it.
    let base = folder.join("base.so").display().to_string();
    let link = [
        "-shared",
        "-nostdlib++",
        "../../narrow.o",
        "-o",
        "partial.so",
        "-lm",
        if piece == "base" { "-lc" } else { &base },
    ];
    kit.clang(folder, &[&code, &instructions, &[&source], &link])?;
    fs::rename(folder.join("partial.so"), folder.join(&library)).context("write in", folder)?;
    Ok(library)
}
