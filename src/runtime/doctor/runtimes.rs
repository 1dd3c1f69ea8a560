//! Faults among libraries that do load: the wrong runtime, two of them, CUDA's, and code for other GPUs.

use super::report::Problem;
use super::{Doctor, gpus};
use crate::runtime::loader::{Library, Process, Via, file_name};
use crate::runtime::search_path::System;
use crate::simulate;

/// NVIDIA's libraries, without `lib` and without what follows the name.
const CUDA: &str = "cuda cudart cublas cublaslt cudnn cudss cufft cufftw cufile cupti curand cusolver cusolvermg cusparse \
    cusparselt cutensor nccl nvcuda nvfatbin nvidia nvjitlink nvjpeg nvml nvrtc nvshmem nvtoolsext nvvm";

/// `libcudnn_ops.so.9`, `cudart64_12.dll` and auditwheel's `libcudart-1a2b.so.12` give `cudnn`, `cudart` and `cudart`.
fn family(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name).to_lowercase();
    let name = name.strip_prefix("lib").unwrap_or(&name);
    let (stem, rest) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(name.len()));
    // A user's `libcuda_utils.so` is none of NVIDIA's.
    let is_whole = !rest.starts_with('_') || ["cudnn", "cufile", "nvshmem"].contains(&stem);
    if is_whole { stem } else { name }.to_owned()
}

pub fn is_cuda(name: &str) -> bool {
    let family = family(name);
    CUDA.split(' ').any(|known| known == family)
}

pub fn is_hip(name: &str) -> bool {
    family(name) == "amdhip"
}

fn is_hsa(name: &str) -> bool {
    name.trim_start_matches("lib").starts_with("hsa-runtime64")
}

fn name(library: &Library) -> String {
    library.binary.links.soname.clone().unwrap_or_else(|| file_name(&library.place.path))
}

/// Each copy keeps its own devices, streams and memory, and what one makes the other rejects.
pub fn doubles(process: &Process) -> Vec<Problem> {
    let double = |(title, is_runtime): (&str, fn(&str) -> bool)| {
        let copies = process.libraries.iter().filter(|library| is_runtime(&name(library)));
        let copies: Vec<_> = copies
            .map(|library| {
                let asker = library.parent.map(|it| format!(" (for {})", file_name(&process.libraries[it].place.path)));
                process.disk.show(&library.place.path) + &asker.unwrap_or_default()
            })
            .collect();
        let message = format!("{} different {title} runtimes load: {}", copies.len(), copies.join(" and "));
        let fix = "build every part with one ROCm, PyTorch's if it is used, and bundle no second copy of the runtime";
        (copies.len() > 1).then(|| Problem::fault("two-runtimes", message, fix))
    };
    [("HIP", is_hip as fn(&str) -> bool), ("HSA", is_hsa)].into_iter().filter_map(double).collect()
}

/// Only the first step into NVIDIA's libraries is the user's to change.
pub fn cuda_leftovers(process: &Process) -> Vec<Problem> {
    let fix = "link ROCm's libraries instead (amdhip64 for cudart, hipblas for cublas, rccl for nccl), and build \
               from clean; if the file is not yours, install its ROCm build";
    let leftover = |library: &Library| {
        let mut found: Vec<_> = library.needs.iter().map(|need| need.name.as_str()).filter(|it| is_cuda(it)).collect();
        found.extend(library.binary.contents.has_cuda_code.then_some("code for NVIDIA GPUs"));
        let message = format!("{} still uses CUDA: {}", process.disk.show(&library.place.path), found.join(", "));
        (!found.is_empty()).then(|| Problem::fault("cuda-leftover", message, fix))
    };
    let order = process.load_order().into_iter().map(|(index, asker)| (&process.libraries[index], asker));
    order
        .filter(|(library, asker)| asker.is_none() || !is_cuda(&name(library)))
        .filter_map(|it| leftover(it.0))
        .collect()
}

impl Doctor<'_> {
    /// A runtime that the machine's settings chose over the one meant. One that a file's own RUNPATH finds is meant.
    pub(super) fn wrong_runtimes(&self, process: &Process) -> Vec<Problem> {
        let system = process.target.system;
        let rocm = self.search.rocm.iter().flat_map(|rocm| rocm.runtime_folders()).collect::<Vec<_>>();
        let wrong =
            |library: &Library| {
                let (name, via) = (name(library), library.place.via);
                if !matches!(via, Via::Variable | Via::Cache | Via::System) || !is_hip(&name) && !is_hsa(&name) {
                    return None;
                }
                // HSA has to be of one release with the HIP that uses it, wherever that HIP is from.
                let hip = library.parent.map(|it| &process.libraries[it]).filter(|it| is_hip(&self::name(it)));
                let beside_hip = hip.and_then(|hip| process.find_in(hip.folder(), &name));
                let meant = beside_hip.or_else(|| rocm.iter().find_map(|folder| process.find_in(folder, &name)))?;
                if process.disk.open(&meant)?.0 == library.id {
                    return None;
                }
                let [loaded, shown] = [&library.place.path, &meant].map(|path| process.disk.show(path));
                // The HIP SDK counts on the driver's copy, but a ROCm with a runtime of its own may crash on it.
                let is_drivers = via == Via::System && system == System::Windows;
                if is_drivers && std::fs::read(&meant).ok() == std::fs::read(&library.place.path).ok() {
                    return None;
                }
                let fix = match meant.parent() {
                _ if is_drivers => "System32 comes before PATH: copy ROCm's DLLs beside a program, and for Python name \
                                    their folder with os.add_dll_directory"
                    .into(),
                Some(folder) if !rocm.iter().any(|it| it == folder) => {
                    format!("put {} first in {}", process.disk.show(folder), system.variable())
                }
                _ => "put ROCm first with `hipify-rs run -- COMMAND` or `hipify-rs env`; if the other ROCm is the one \
                      you want, name it with ROCM_PATH"
                    .into(),
            };
                let message = format!("{loaded} loads through {}, instead of {shown}", via.describe(system));
                Some(Problem::fault("wrong-runtime", message, fix).only_a_warning_if(is_drivers))
            };
        process.libraries.iter().filter_map(wrong).collect()
    }

    pub(super) fn other_gpus(&self, process: &Process) -> Vec<Problem> {
        let unfit = |(index, _)| {
            let library: &Library = &process.libraries[index];
            let built = Vec::from_iter(library.binary.contents.architectures.iter().map(String::as_str));
            let problem = gpus::unfit(&process.disk.show(&library.place.path), &built, self.gpus())?;
            // A dependency's kernels may never be called.
            Some(problem.only_a_warning_if(index != process.root))
        };
        process.load_order().into_iter().filter_map(unfit).collect()
    }
}

pub fn simulated(process: &Process) -> Vec<Problem> {
    let fix = format!("for a real GPU, unset {} and build from clean", simulate::VARIABLE);
    let order = process.load_order().into_iter().map(|(index, _)| &process.libraries[index]);
    let users = order.filter(|library| library.needs.iter().any(|need| need.name == simulate::LIBRARY));
    let message =
        |path| format!("{} is simulated: its kernels run on the CPU, and never on a GPU", process.disk.show(path));
    users.map(|library| Problem::fault("simulated", message(&library.place.path), &fix)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libraries_are_known_under_all_their_names() {
        for name in
            ["libcudart-1a2b.so.12", "cublasLt64_12.dll", "libcudnn_ops.so.9", "libnvidia-ml.so.1", "libcuda.so"]
        {
            assert!(is_cuda(name), "{name}");
        }
        for name in ["libcuda_utils.so", "libcurl.so.4", "librccl.so.1", "libcudaext.so", "libcups.so.2"] {
            assert!(!is_cuda(name), "{name}");
        }
        assert!(is_hip("libamdhip64-9f.so.6") && is_hip("AMDHIP64_7.dll") && !is_hip("libhipblas.so"));
    }
}
