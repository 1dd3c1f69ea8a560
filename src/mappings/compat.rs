//! The compatibility headers, and sets of them.

use std::borrow::Cow;
use std::ops::{BitOr, BitOrAssign};

use crate::config::Target;

/// The folder in OUT that holds them.
pub const FOLDER: &str = "_hipify";

/// Name, text, and the set of itself and all that it includes.
static HEADERS: &[(&str, &str, u128)] = include!(concat!(env!("OUT_DIR"), "/compat.rs"));

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Needs(u128);

impl Needs {
    pub const NONE: Self = Self(0);

    pub(super) fn at(index: usize) -> Self {
        Self(1 << index)
    }

    /// The header with this file name, or none.
    pub fn named(name: &str) -> Self {
        HEADERS.iter().position(|header| header.0 == name).map_or(Self::NONE, Self::at)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// These and all that they include.
    pub fn closure(self) -> Self {
        Self(self.headers().fold(0, |set, header| set | header.2))
    }

    /// Whether any of these depends on how many lanes a warp has.
    pub fn depend_on_warps(self) -> bool {
        self.reach("warp_size.h")
    }

    /// Whether `header` is among these or what they include.
    pub fn reach(self, header: &str) -> bool {
        !self.is_empty() && self.closure().0 & Self::named(header).0 != 0
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.headers().map(|header| header.0)
    }

    /// Each header's name, and its text for this target.
    pub fn texts(self, target: &Target) -> impl Iterator<Item = (&'static str, Cow<'static, str>)> {
        self.headers().map(|&(name, text, _)| (name, if name == "arch.h" { stated(text, target) } else { text.into() }))
    }

    fn headers(self) -> impl Iterator<Item = &'static (&'static str, &'static str, u128)> {
        let remaining = std::iter::successors(Some(self.0), |set| Some(set & set.wrapping_sub(1)));
        remaining.take_while(|&set| set != 0).map(|set| &HEADERS[set.trailing_zeros() as usize])
    }
}

/// `arch.h` is written for the default target.
fn stated(text: &str, target: &Target) -> Cow<'static, str> {
    let lines = |Target { cuda_arch, cuda_version, .. }: &Target| {
        let (major, minor) = (cuda_version.major, cuda_version.minor);
        format!("_ARCH {cuda_arch}0\n#define HIPIFY_STATED_MAJOR {major}\n#define HIPIFY_STATED_MINOR {minor}\n")
    };
    text.replace(&lines(&Target::default()), &lines(target)).into()
}

impl BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Needs {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
