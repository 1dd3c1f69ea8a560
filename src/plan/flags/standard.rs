//! Raises a unit's C++ standard to the least that its libraries take under ROCm.

use super::{Flags, Language};
use crate::config::torch;
use crate::translate::Relies;
use crate::version::Version;

/// That of nvcc, clang and GCC when none is named.
const USUAL: u16 = 2017;

/// Returns the warning, if `flags` had to change.
pub fn raise(flags: &mut Flags, language: Language, relies: Relies, rocm: Version) -> Option<String> {
    if language == Language::C {
        return None;
    }
    let for_clang =
        flags.hip.iter().rev().find_map(|flag| flag.strip_prefix("-std=")).filter(|_| language == Language::Hip);
    let named = flags.standard.as_deref().or(for_clang).and_then(|standard| standard.split_once("++"));
    let (dialect, asked) = named.map_or(Some(("c", USUAL)), |(dialect, name)| Some((dialect, year(name)?)))?;
    let folders = flags.include_dirs.iter().chain(&flags.system_include_dirs);
    let needs = [
        (relies.rocprim.then_some(if rocm.major >= 7 { 2017 } else { 2014 }), "CUB or Thrust"),
        (relies.cuda_std.then_some(2017), "libcu++"),
        (relies.ptx.then_some(2014), "inline PTX"),
        (relies.torch.then(|| torch::least_standard(folders)).flatten(), "torch"),
    ];
    let (least, library) = needs.into_iter().filter_map(|(least, library)| Some((least?, library))).max()?;
    if asked >= least {
        return None;
    }
    let [asked, least] = [asked, least].map(|year| format!("{:02}", year % 100));
    flags.standard = Some(format!("{dialect}++{least}"));
    Some(format!("files that use {library} need C++{least} here, and are compiled as that instead of C++{asked}"))
}

/// The year of what follows `c++` in `-std`.
pub fn year(name: &str) -> Option<u16> {
    Some(match name {
        "98" => 1998,
        "0x" => 2011,
        "1y" => 2014,
        "1z" => 2017,
        "2a" => 2020,
        "2b" => 2023,
        "2c" => 2026,
        _ => 2000 + u16::from(name.parse::<u8>().ok()?),
    })
}
