//! An outline of C++, for rules to ask about. It needs no build and never fails: text that it does not understand is
//! a statement that declares nothing. Each part is read when a question first leads there.

mod classes;
mod constants;
mod construction;
mod declaration;
mod declarator;
mod divergence;
mod execution;
mod expr;
pub mod expression;
mod flow;
mod groups;
mod holders;
#[cfg(any(test, fuzzing))]
pub mod invariants;
mod launch;
mod lookup;
mod loops;
mod outline;
mod redeclarations;
mod routines;
mod statement;
mod summary;
mod terms;
#[cfg(test)]
mod tests;
mod thread_values;
mod tree;
mod types;
mod variables;
mod words;

pub use constants::calculate;
pub use declaration::{Declaration, Entity};
pub use divergence::Divergence;
pub use execution::{Space, Spaces};
pub use expr::Expr;
pub use flow::Stmt;
pub use groups::Group;
pub use holders::{Holder, Stage};
pub use launch::Launch;
pub use lookup::{Headers, Lookup};
pub use outline::{Outline, Scope};
pub use redeclarations::Redeclaration;
pub use routines::Routine;
pub use summary::{Binding, Summary, words as words_in};
pub use thread_values::{Shape, Spread};
pub use tree::Form;
pub use words::{is_builtin_type, looks_like_macro};

/// Why a question has no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unknown {
    /// The budget is spent.
    TooCostly,
    /// It stands in a macro, so the answer depends on where that is used.
    InMacro,
    /// Neither the file nor the project's headers declare it.
    Undeclared,
    /// Its declaration depends on the build, or on a template's argument.
    Ambiguous,
}

pub type Answer<T> = Result<T, Unknown>;
