//! From CUDA sources and nvcc's flags to the commands that build them. docs/architecture.md lists the parts.

mod base;
mod command;
mod database;
mod flags;
mod graph;
pub mod host_compiler;
mod inputs;
mod layout;
mod make;
mod memo;
pub mod nvcc;
mod quote;
mod run;
mod saved;
mod spec;
mod stated;
pub mod trial;

pub use self::base::Base;
pub use self::database::Database;
pub use self::flags::{Language, nvccs_own_options};
pub use self::graph::cmake;
pub use self::make::{Plan, Request};
pub use self::run::{Step, jobs};
pub use self::saved::Saved;
pub use self::spec::{Choices, Machine};
pub use self::stated::Stated;
