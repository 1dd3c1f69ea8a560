//! What a file counts on its unit to provide: a header that nvcc includes unasked, or a recent C++.

use std::ops::BitOrAssign;

use serde::{Deserialize, Serialize};

use super::features::is_guard;
use crate::lex::Token;
use crate::mappings::Needs;
use crate::translate::Role;
use crate::translate::pass::Pass;

/// Of all the headers that nvcc includes unasked, HIP 7 leaves out only `string.h`. These are its functions.
pub const STRING_FUNCTIONS: &str = "bcmp bcopy bzero explicit_bzero ffs ffsl ffsll memccpy memchr memcmp memcpy memmem \
    memmove mempcpy memrchr memset rindex stpcpy stpncpy strcasecmp strcasestr strcat strcat_s strchr strchrnul strcmp \
    strcoll strcpy strcpy_s strcspn strdup strerror strerror_r strlen strncasecmp strncat strncmp strncpy strncpy_s \
    strndup strnlen strpbrk strrchr strsep strsignal strspn strstr strtok strtok_r strtok_s strverscmp strxfrm memcpy_s \
    _strdup _stricmp _strnicmp";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Relies {
    pub string_h: bool,
    /// hipCUB, Thrust or what they are built on.
    pub rocprim: bool,
    pub torch: bool,
    /// The compatibility headers for these are written in a C++ newer than 11.
    pub cuda_std: bool,
    pub ptx: bool,
}

impl BitOrAssign for Relies {
    fn bitor_assign(&mut self, other: Self) {
        self.string_h |= other.string_h;
        self.rocprim |= other.rocprim;
        self.torch |= other.torch;
        self.cuda_std |= other.cuda_std;
        self.ptx |= other.ptx;
    }
}

impl Relies {
    pub fn through(mut self, needs: Needs) -> Self {
        self.rocprim |= needs.reach("cub_core.h");
        self.cuda_std |= needs.reach("std_core.h");
        self.ptx |= needs.reach("ptx.h");
        self
    }
}

pub fn string_function(pass: &mut Pass, word: Token) -> bool {
    pass.facts.relies.string_h |= !pass.memory.has_string_h && pass.arms.is_live(word.start);
    false
}

/// Looks at an include of a header that is not the project's, by HIP's name for it.
pub fn include(pass: &mut Pass, header: &str, at: usize, late: bool) {
    if !pass.arms.is_live(at) {
        return;
    }
    let is_in = |folders: &[&str]| folders.iter().any(|folder| header.starts_with(folder));
    if is_in(&["hipcub/", "thrust/", "rocprim/"]) {
        pass.facts.relies.rocprim = true;
        if matches!(pass.input.role, Role::Cuda | Role::Header) {
            pass.need(at, Needs::named("rocprim_lanes.h"));
        }
    }
    // These two parts of torch keep to an older C++ than the rest.
    pass.facts.relies.torch |=
        is_in(&["ATen/", "c10/", "THC/", "torch/"]) && !is_in(&["torch/csrc/stable/", "torch/headeronly/"]);
    if ["string.h", "cstring"].contains(&header) && !late && is_always_read(pass, at) {
        pass.memory.has_string_h = true;
        pass.prologue.has_string_h |= pass.facts.edges.is_empty();
    }
}

/// Under no condition but the file's guard, or the one that we put around the header ourselves.
fn is_always_read(pass: &Pass, at: usize) -> bool {
    let source = pass.source;
    let mut arms = pass.arms.around(at).map(|index| &pass.arms.all[index]);
    arms.all(|arm| is_guard(source, arm) || source.says(arm.directive.subject(source.bytes), "__HIPCC_RTC__"))
}
