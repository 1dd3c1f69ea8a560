//! What a file is to the compiler, by its name.

use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Role {
    /// A unit for nvcc.
    Cuda,
    /// A unit that is HIP already.
    Hip,
    /// A unit for the host compiler.
    Host,
    Header,
}

impl Role {
    /// `None` for a name that is not of the C family.
    pub fn of(name: impl AsRef<Path>) -> Option<Self> {
        let name = name.as_ref().as_os_str().as_encoded_bytes();
        let extension = &name[name.iter().rposition(|&byte| byte == b'.').filter(|&dot| dot > 0)? + 1..];
        let mut lower = [0; 5];
        let lower = lower.get_mut(..extension.len())?;
        lower.iter_mut().zip(extension).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
        Some(match str::from_utf8(lower).ok()? {
            "cu" => Self::Cuda,
            "hip" => Self::Hip,
            "c" | "cc" | "cpp" | "cxx" | "c++" => Self::Host,
            "h" | "hh" | "hpp" | "hxx" | "h++" | "cuh" | "inl" | "inc" | "ipp" | "tpp" | "txx" | "tcc" | "cuhpp" => {
                Self::Header
            }
            _ => return None,
        })
    }
}
