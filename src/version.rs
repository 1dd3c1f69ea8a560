//! `MAJOR.MINOR` versions of ROCm and CUDA.

use std::fmt;
use std::str::FromStr;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
}

impl Version {
    pub const fn new(major: u16, minor: u16) -> Self {
        Self { major, minor }
    }

    /// The ROCm that carries this HIP. They were numbered alike until ROCm 10.0, whose HIP is 7.15.
    pub fn rocm_of_hip(self) -> Self {
        if self.major == 7 && self.minor >= 15 { Self::new(10, self.minor - 15) } else { self }
    }

    /// The HIP that this ROCm carries, as far as that is known.
    pub fn hip_of_rocm(self) -> Option<Self> {
        match self.major {
            ..10 => Some(self),
            10 => Some(Self::new(7, self.minor.checked_add(15)?)),
            _ => None,
        }
    }
}

impl FromStr for Version {
    type Err = String;

    /// Reads `7`, `6.4` or `6.4.43484-abc`. What follows the minor number does not matter to us.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut numbers = text.trim().split(['.', '-']).map(str::parse);
        match (numbers.next(), numbers.next().unwrap_or(Ok(0))) {
            (Some(Ok(major)), Ok(minor)) => Ok(Self { major, minor }),
            _ => Err(format!("`{text}` is not a version such as 6.4")),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
