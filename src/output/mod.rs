//! Writing files: atomically, only what differs, and never over one that is not ours.

mod atomic;
mod binary;
mod folder;
mod journal;
mod ledger;
mod lock;
mod manifest;
mod ownership;
pub mod port;
mod staging;
mod state;

pub use atomic::{is_temporary, rename, write_if_changed};
pub use binary::{hash_of, is_binary};
pub use folder::{Output, Written};
pub use ledger::{Ledger, PLAN_STATE};
pub use lock::{Lock, PRIVATE, StepLock};
pub use manifest::{Entry, FolderKind, IncludeDir, MANIFEST, Manifest, outputs_in, records_in};
pub use ownership::{Inputs, refuse_inputs, refuse_links};
pub use state::{Sight, Stamp, Watched, digest, recall};

/// Whether the usual file systems here take names that differ only by letter case for one.
pub const FOLDS_CASE: bool = cfg!(any(windows, target_os = "macos"));
