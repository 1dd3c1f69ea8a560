//! What each kernel of a file takes, and advice where a launch bound would spare it spills.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cpp_demangle::{DemangleOptions, Symbol};

use super::occupancy;
use super::report::{self, File, Kernel, Problem, Report};
use crate::error::{Error, IoContext, Result};
use crate::runtime::binary::Kernels;
use crate::simulate::code_object;

/// What a kernel with no bound is built for.
const MOST_THREADS: u32 = 1024;

pub fn list_kernels(files: &[PathBuf]) -> Result<Report> {
    let files = files.iter().map(|path| file(path)).collect::<Result<_>>()?;
    Ok(Report { version: report::VERSION, machine: None, files })
}

fn file(path: &Path) -> Result<File> {
    let unreadable = |cause: &str| {
        let help =
            "name a whole program, library, object or code object; link relocatable device code, and unpack a wheel";
        Error::new(format!("cannot read {}: {cause}", path.display()), help)
    };
    // Opening a pipe would wait for ever.
    if !path.metadata().context("read", path)?.is_file() {
        return Err(unreadable("it is not a plain file"));
    }
    let found = Kernels::read(&std::fs::File::open(path).context("read", path)?).map_err(|it| unreadable(&it.0))?;
    let mut kernels: Vec<_> = found.all.into_iter().map(|(target, kernel)| describe(target, kernel)).collect();
    // Each source has its own copy of a header's kernels.
    kernels.sort();
    kernels.dedup();
    Ok(File {
        path: std::path::absolute(path).context("read", path)?.display().to_string(),
        format: found.format,
        architectures: BTreeSet::from_iter(kernels.iter().map(|it| it.architecture.clone())).into_iter().collect(),
        needs: Vec::new(),
        problems: advice(&kernels),
        kernels: Some(kernels),
    })
}

fn describe(architecture: String, kernel: code_object::Kernel) -> Kernel {
    let gpu = architecture.split(':').next().unwrap_or_default();
    let counted_twice = if occupancy::has_one_register_file(gpu) { kernel.accumulator_registers } else { 0 };
    let (occupancy, max_occupancy) = occupancy::of(gpu, &kernel).unzip();
    Kernel {
        name: demangled(&kernel.name),
        vector_registers: kernel.vector_registers.saturating_sub(counted_twice),
        accumulator_registers: kernel.accumulator_registers,
        scalar_registers: kernel.scalar_registers,
        vector_spills: kernel.vector_spills,
        scalar_spills: kernel.scalar_spills,
        scratch_bytes: kernel.local_size,
        shared_bytes: kernel.shared_size,
        max_threads: kernel.most_threads,
        occupancy,
        max_occupancy,
        symbol: kernel.name,
        architecture,
    }
}

/// With template arguments, but without the parameters. Relocatable code has a suffix on its internal names.
fn demangled(symbol: &str) -> String {
    let plain = symbol.split('.').next().unwrap_or(symbol);
    let options = DemangleOptions::new().no_params().no_return_type().hide_expression_literal_types();
    let parsed = plain.starts_with("_Z").then(|| Symbol::new(plain).ok()).flatten();
    parsed.and_then(|it| it.demangle_with_options(&options).ok()).unwrap_or_else(|| symbol.to_owned())
}

/// Once for each kernel of the source, by the worst of its instances and GPUs.
fn advice(kernels: &[Kernel]) -> Vec<Problem> {
    let mut worst = BTreeMap::<_, &Kernel>::new();
    for kernel in kernels.iter().filter(|it| it.vector_spills > 0 && it.max_threads == MOST_THREADS) {
        let known = worst.entry(kernel.name.split('<').next().unwrap_or_default()).or_insert(kernel);
        if kernel.vector_spills > known.vector_spills {
            *known = kernel;
        }
    }
    let warn = |(name, Kernel { vector_spills, architecture, .. }): (&str, &Kernel)| {
        Problem::warning(
            "spills",
            format!("{name} is built for 1024 threads, and spills up to {vector_spills} registers on {architecture}"),
            "if no launch has more than N threads in a block, write `__launch_bounds__(N)` before the kernel's name",
        )
    };
    worst.into_iter().map(warn).collect()
}
