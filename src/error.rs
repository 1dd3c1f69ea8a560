//! Why a job could not be done. Faults in the user's CUDA code are findings, not errors.

use std::fmt;
use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

/// A cause that names its file, and the way out.
#[derive(Debug, Clone)]
pub struct Error {
    pub message: String,
    pub help: String,
}

impl Error {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }

    /// `action` completes "cannot ... PATH".
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind::*;
        let help = match cause.kind() {
            NotFound => "check the path",
            PermissionDenied | ReadOnlyFilesystem => "check its permissions, and that no other program holds it open",
            StorageFull | QuotaExceeded | FileTooLarge => "free some space and run again",
            NotADirectory | IsADirectory | AlreadyExists => "a file and a folder want one name; move one of them away",
            _ => "remove the cause and run again",
        };
        Self::new(format!("cannot {action} {}: {cause}", path.display()), help)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  help: {}", self.message, self.help)
    }
}

pub trait IoContext<T> {
    /// Turns an I/O failure into "cannot ACTION PATH: cause".
    fn context(self, action: &str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn context(self, action: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| Error::io(action, path.as_ref(), &cause))
    }
}
