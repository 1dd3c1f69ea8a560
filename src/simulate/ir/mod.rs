//! Turns a GPU's optimized LLVM IR into IR for x86 that does what the GPU would. It works on the text, which any
//! clang can print and read, so that nothing links to LLVM.

mod arithmetic;
mod assembly;
mod calls;
mod debug;
mod flow;
mod function;
mod lockstep;
mod matrix;
mod memory;
mod module;
mod pieces;
mod syntax;
mod values;

pub use calls::Instructions;
pub use pieces::lower;
