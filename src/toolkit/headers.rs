//! Headers with CUDA's names, for tools that look for them and for code that no translation sees. They include HIP's,
//! and rename by macros.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::Record;
use crate::config::{Settings, Target};
use crate::error::Result;
use crate::mappings::{self, Header, Needs, Row, RowKind, Status, Tables};
use crate::paths::with_forward_slashes;
use crate::toolchain::{Rocm, entries};

pub const WHAT: &str =
    "hipify-rs wrote this to stand in for the CUDA toolkit. It is not NVIDIA's, and builds for AMD GPUs.";
/// With this macro, each header holds only [`PROBE_ANSWER`].
pub const PROBE: &str = "HIPIFY_RS_PROBE";
pub const PROBE_ANSWER: &str = "hipify_rs_saw_cuda";
const OURS: &str = "hipify-rs";
const CORE: &str = include_str!("core.h");

/// The tables whose names host code can use.
const HOST_LIBRARIES: &str = "runtime driver device rtc nvtx cublas cublaslt cudnn cufft cufile curand cusolver \
    cusparse cusparselt cutensor nccl";
/// Of the device's names, those of the types and functions that the host has too.
const SHARED_PREFIXES: [&str; 5] = ["cu", "make_cu", "CUDART_", "__nv_", "nv_"];

/// By their places in the toolkit.
pub fn all(record: &Record, rocm: &Rocm) -> Result<BTreeMap<String, String>> {
    let usual = Target::default();
    let (cuda_arch, cuda_version) = (record.cuda_arch, record.cuda_version);
    let target = Target { rocm: rocm.version.unwrap_or(usual.rocm), cuda_arch, cuda_version, ..usual };
    let tables = Tables::load(&Settings { target, ..Settings::default() })?;
    let mut writer = Writer { tables: &tables, target, files: BTreeMap::new(), needs: Header::Vectors.into() };
    let (rows, folders): (Vec<_>, _) = (mappings::all_rows().collect(), rocm.includes());
    let is_installed = |name: &str| {
        folders
            .iter()
            .map(PathBuf::as_path)
            .chain([&*rocm.root.as_path().join("include")])
            .any(|it| it.join(name).is_file())
    };
    for row in rows.iter().filter(|row| row.kind == RowKind::Header && !row.cuda.ends_with('/')) {
        let is_hosts = HOST_LIBRARIES.split(' ').any(|library| library == row.library);
        let chosen = tables.header(row.cuda).map(|(chosen, _)| chosen).filter(|it| it.status != Status::None);
        let is_cudas = is_hosts || ["cub", "cooperative-groups"].contains(&row.library);
        match chosen.filter(|it| is_cudas && (it.hip.is_empty() || is_installed(it.hip))) {
            Some(chosen) if is_hosts && row.status != Status::None => writer.for_host(row, &chosen, &rows),
            Some(_) => writer.for_device(row.cuda),
            None => {}
        }
    }
    let Writer { mut files, needs, .. } = writer;
    files.insert(format!("{OURS}/core.h"), CORE.into());
    files.extend(needs.closure().texts(&target).map(|(name, text)| (format!("{OURS}/{name}"), text.into_owned())));
    if !rocm.is_the_systems() {
        files.extend(forwarded(&rocm.root.as_path().join("include")));
    }
    Ok(files.into_iter().map(|(name, text)| (format!("include/{name}"), text)).collect())
}

struct Writer<'a> {
    tables: &'a Tables,
    target: Target,
    files: BTreeMap<String, String>,
    needs: Needs,
}

impl Writer<'_> {
    fn add(&mut self, header: &str, body: &str) {
        let text = format!("/* {WHAT} */\n#ifdef {PROBE}\n{PROBE_ANSWER}\n#else\n{body}#endif\n");
        self.files.insert(header.to_owned(), text);
    }

    fn for_device(&mut self, header: &str) {
        self.add(header, &format!("#error \"hipify-rs has not translated the file that includes {header}\"\n"));
    }

    /// `row` is that of the library's table, and `chosen` the one that translation takes.
    fn for_host(&mut self, row: &Row, chosen: &Row, rows: &[Row]) {
        let ours = format!("{}{OURS}", "../".repeat(row.cuda.matches('/').count()));
        let mut body = format!(
            "#if defined(__GNUC__) || defined(__clang__)\n#pragma GCC system_header\n#endif\n#include \"{ours}/core.h\"\n"
        );
        body.extend((!chosen.hip.is_empty()).then(|| format!("#include <{}>\n", chosen.hip)));
        body.extend(chosen.needs.names().map(|name| format!("#include \"{ours}/{name}\"\n")));
        self.needs |= chosen.needs;
        let (inner, libraries): (&[_], &[_]) = match row.library {
            "driver" | "runtime" | "rtc" | "nvtx" => (&[], &[]),
            "cublaslt" => (&["cublas_v2.h"], &[]),
            "cusolver" => (&["cublas_v2.h", "cusparse.h"], &[]),
            _ => (&[], &["runtime", "device"]),
        };
        body.extend(inner.iter().map(|header| format!("#include \"{header}\"\n")));
        for library in libraries.iter().chain([&row.library]) {
            let name = format!("{OURS}/names_of_{library}.h");
            if !self.files.contains_key(&name) {
                let text = self.names_of(library, rows);
                self.files.insert(name, text);
            }
            let _ = writeln!(body, "#include \"{ours}/names_of_{library}.h\"");
        }
        // Build scripts read the number from these very files.
        let version = self.target.cuda_version.major * 1000 + self.target.cuda_version.minor * 10;
        match row.cuda {
            "cuda.h" => _ = writeln!(body, "#define CUDA_VERSION {version}"),
            _ if row.library == "runtime" => _ = writeln!(body, "#define CUDART_VERSION {version}"),
            _ => {}
        }
        self.add(row.cuda, &body);
    }

    fn names_of(&mut self, library: &str, rows: &[Row]) -> String {
        let (mut needs, mut macros) = (Needs::NONE, String::new());
        let is_plain =
            |row: &&Row| !matches!(row.kind, RowKind::Header | RowKind::Namespace) && !row.cuda.contains(':');
        let is_hosts = |name: &&str| library != "device" || SHARED_PREFIXES.iter().any(|it| name.starts_with(it));
        let names: BTreeSet<_> =
            rows.iter().filter(|row| row.library == library).filter(is_plain).map(|row| row.cuda).collect();
        for row in names.into_iter().filter(is_hosts).filter_map(|name| self.tables.name(name.as_bytes())) {
            // The narrow floating-point types come with their own headers.
            if library != "device" || !row.cuda.contains("nv_") && row.kind == RowKind::Function {
                needs |= row.needs;
            }
            if row.renames() && row.exists_in(self.target.rocm) && row.kind != RowKind::Macro
                || row.renames() && row.proof == "compiled"
            {
                let _ = writeln!(macros, "#define {} {}", row.cuda, row.hip);
            }
        }
        self.needs |= needs;
        let includes: String = needs.names().map(|name| format!("#include \"{name}\"\n")).collect();
        let complex = if library == "device" { "#include <hip/hip_complex.h>\n" } else { "" };
        format!("#pragma once\n{complex}{includes}{macros}")
    }
}

/// A header for each of ROCm's that ours lead to, so that one `-I` is enough.
fn forwarded(include: &Path) -> Vec<(String, String)> {
    let is_wanted = |name: &str| {
        name.starts_with("hip") && !["hipcub", "hipccl"].contains(&name)
            || ["miopen", "rccl", "rocblas", "rocrand", "roctracer"].contains(&name)
    };
    let files = entries(include, is_wanted).into_iter().flat_map(|top| walkdir::WalkDir::new(top).follow_links(true));
    let forward = |file: walkdir::DirEntry| {
        let name = with_forward_slashes(file.path().strip_prefix(include).ok()?);
        Some((name, format!("#include \"{}\"\n", with_forward_slashes(file.path()))))
    };
    files.flatten().filter(|file| file.file_type().is_file()).filter_map(forward).collect()
}
