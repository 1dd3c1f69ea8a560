//! What the preprocessor makes of a file, as far as the file alone shows: its conditionals, macros, include guard and
//! includes, and the orders to us in its comments. Nothing is expanded.

mod arms;
mod condition;
mod guard;
mod hip_arm;
mod include;
mod known;
mod macros;
mod orders;
mod outside;
mod stand_ins;
mod unit;
pub mod views;

pub use arms::{Arm, Arms};
pub use condition::number;
pub use hip_arm::Treatment;
pub use include::Include;
pub use known::{Compiler, Known, Predefined, State, is_rocm_macro, nvidia};
pub use macros::{Macro, Macros, definition_of, is_only_tested, is_pasted};
pub use orders::Orders;
pub use outside::Outside;
pub use stand_ins::{NVIDIA_MACROS, stand_in};
pub use unit::{Compiled, Included, Passes, Script, Walk};
