//! hipify-rs ports CUDA sources to HIP and builds them for AMD GPUs.
//!
//! The command line is the interface. This library only lets the binary and the fuzz target share the code.

mod budget;
mod check;
mod cli;
mod config;
mod diagnostic;
mod edit;
mod error;
mod host;
mod lex;
mod mappings;
mod origins;
mod output;
mod paths;
mod plan;
mod preprocess;
mod project;
mod ptx;
mod report;
mod role;
mod runtime;
mod simulate;
mod syntax;
mod toolchain;
mod toolkit;
mod translate;
mod version;

#[doc(hidden)]
pub use cli::main;
#[cfg(fuzzing)]
pub use translate::invariants::assert_invariants;
