//! An amount of memory, as people write it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub const GIB: u64 = 1 << 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Bytes(pub u64);

impl FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let lower = text.trim().to_lowercase();
        let (number, unit) = lower.split_at(lower.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(lower.len()));
        let power = ["k", "m", "g", "t"].iter().position(|it| matches!(unit.strip_prefix(it), Some("" | "b" | "ib")));
        match (number.trim().parse::<f64>(), power) {
            (Ok(number), Some(power)) if number > 0.0 => Ok(Self((number * 1024f64.powi(power as i32 + 1)) as u64)),
            _ => Err(format!("`{text}` is not a size with a unit, such as 24G or 1500M")),
        }
    }
}

impl TryFrom<String> for Bytes {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        text.parse()
    }
}

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> Self {
        bytes.to_string()
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            GIB.. => write!(f, "{:.1} GiB", self.0 as f64 / GIB as f64),
            bytes => write!(f, "{} MiB", bytes.div_ceil(1 << 20)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_need_a_unit() {
        assert_eq!("1.5G".parse(), Ok(Bytes(3 * GIB / 2)));
        assert_eq!("512 MiB".parse(), Ok(Bytes(GIB / 2)));
        for bad in ["8", "G", "0G", "-1G", "8X", "infG", ""] {
            assert!(bad.parse::<Bytes>().is_err(), "{bad}");
        }
    }
}
