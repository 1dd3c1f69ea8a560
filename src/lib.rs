//! hipify-rs ports CUDA sources to HIP and builds them for AMD GPUs.
//!
//! The command line is the interface. This library only lets the binary and the fuzz target share the code.
#![allow(dead_code)]

mod cli;
mod diagnostic;
mod edit;
mod error;
mod host;
mod lex;
mod paths;
mod ptx;
mod runtime;
mod toolchain;
mod version;

#[doc(hidden)]
pub use cli::main;
