//! Include folders whose headers are not the project's, and are never translated.

use std::path::Path;

use super::tree::Tree;
use crate::output::FolderKind;
use crate::paths::Canonical;

/// Files that only one kind of installation has together.
const MARKS: [(FolderKind, &[&str]); 7] = [
    (FolderKind::Cuda, &["cuda_runtime_api.h", "driver_types.h", "vector_types.h"]),
    (FolderKind::Foreign, &["hip/hip_version.h"]),
    (FolderKind::Foreign, &["ATen/ATen.h", "c10/core", "torch/extension.h"]),
    (FolderKind::Foreign, &["Python.h", "object.h"]),
    (FolderKind::Foreign, &["numpy/ndarraytypes.h"]),
    (FolderKind::Foreign, &["stdio.h", "stdlib.h", "errno.h"]),
    (FolderKind::Foreign, &["vcruntime.h"]),
];

pub fn kind_of(folder: &Canonical, tree: &Tree, out: Option<&Canonical>) -> FolderKind {
    let path = folder.as_path();
    let is_system = ["/usr/include", "/usr/local/include"].iter().any(|system| path == Path::new(system));
    if is_system || out.is_some_and(|out| out.contains(folder) && !out.contains(&tree.root)) {
        return FolderKind::Foreign;
    }
    let in_wheel =
        |above: &Path| ["site-packages/nvidia", "dist-packages/nvidia"].iter().any(|tail| above.ends_with(tail));
    let marked = |above: &Path| {
        MARKS.iter().find(|(_, marks)| marks.iter().all(|mark| tree.exists(&above.join(mark)))).map(|found| found.0)
    };
    // What holds the sources is the project's, even if the project is one of these.
    let candidates = path.ancestors().take(5).take_while(|above| !tree.root.as_path().starts_with(above));
    let kind =
        candidates.filter_map(|above| if in_wheel(above) { Some(FolderKind::Cuda) } else { marked(above) }).next();
    match kind {
        // One folder may hold CUDA's headers among all the others, as in a conda environment.
        Some(FolderKind::Cuda) if ["zlib.h", "stdio.h"].iter().any(|other| tree.exists(&path.join(other))) => {
            FolderKind::Foreign
        }
        kind => kind.unwrap_or(FolderKind::Project),
    }
}
