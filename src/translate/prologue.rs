//! The lines that go above a translation, and the `#line` that keeps line N at line N.

use std::borrow::Cow;
use std::fmt::Write;

use super::vectors::Vectors;
use super::{Draft, Input, Role, VectorSigns};
use crate::config::Target;
use crate::mappings::{Header, Needs};

#[derive(Debug, Default)]
pub struct Prologue {
    /// The start of the line that it goes before.
    pub at: usize,
    /// Whether HIP's runtime header comes first, as CUDA's does under nvcc.
    pub runtime: bool,
    /// Whether the file includes these before anything that could use them.
    pub has_string_h: bool,
    pub has_assert_h: bool,
    /// Whether the file includes one of HIP's headers in every build.
    pub includes_hip: bool,
    /// Whether an earlier translation pasted `vectors.h` in.
    pub has_pasted_vectors: bool,
    /// Macros for the names that `##` builds.
    pub aliases: Vec<(String, String)>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Native {
    #[default]
    No,
    Yes,
    /// If the build defines one of these macros.
    With(Vec<String>),
}

/// What a unit takes on from the files that it includes.
#[derive(Debug, Default)]
pub struct Inherited {
    pub needs: Needs,
    pub native: Native,
    pub relies: super::Relies,
    pub vectors: VectorSigns,
    /// As in [`super::Facts`].
    pub settings: Vec<String>,
    /// Every unit includes this header before its own first line.
    pub is_forced: bool,
    /// The kernels of which the unit has no launches but those that their bounds were inferred from.
    pub bounded: Vec<String>,
}

impl Draft {
    /// The translation. `origin` is the path for `#line`: empty to give only the number, `None` for no `#line`.
    pub fn text<'a>(
        &mut self,
        input: &Input<'a>,
        inherited: &Inherited,
        origin: impl FnOnce() -> Option<String>,
        target: &Target,
    ) -> Cow<'a, [u8]> {
        let mut edits = std::mem::take(&mut self.edits);
        let mut lines = self.lines(input, inherited, target);
        if let Some(vectors) = self.vectors(input, inherited) {
            self.facts.added |= vectors.after | Header::Vectors.into();
        }
        if !lines.is_empty() {
            let before = &input.bytes[..self.prologue.at];
            if let Some(origin) = origin() {
                let number = 1 + memchr::memchr_iter(b'\n', before).count();
                let _ = writeln!(
                    lines,
                    "#line {number}{}",
                    if origin.is_empty() { String::new() } else { quoted(&origin) }
                );
            }
            let crlf = memchr::memchr(b'\n', input.bytes).is_some_and(|at| input.bytes[..at].ends_with(b"\r"));
            edits.insert_first(before.len(), if crlf { lines.replace('\n', "\r\n") } else { lines });
        }
        if edits.is_empty() {
            return Cow::Borrowed(input.bytes);
        }
        let mut out = Vec::new();
        edits.apply(input.bytes, &mut out);
        Cow::Owned(out)
    }

    pub(super) fn lines(&self, input: &Input, inherited: &Inherited, target: &Target) -> String {
        const NATIVE: &str = "#define HIPIFY_WARP_NATIVE 1\n";
        let mut lines = match &inherited.native {
            Native::No => String::new(),
            Native::Yes => NATIVE.to_owned(),
            Native::With(macros) => format!("#if defined({})\n{NATIVE}#endif\n", macros.join(") || defined(")),
        };
        if !inherited.bounded.is_empty() {
            // Another unit may include this one, and launch more.
            lines.push_str("#if __INCLUDE_LEVEL__ == 0\n");
            lines.extend(inherited.bounded.iter().map(|name| format!("#define HIPIFY_ALL_SEEN_{name} 1,\n")));
            lines.push_str("#endif\n");
        }
        let vectors = self.vectors(input, inherited);
        let needs =
            (self.facts.needs | inherited.needs | vectors.unwrap_or_default().after).without(self.facts.supplied);
        if !needs.is_empty() || vectors.is_some() {
            let own = self.facts.settings.iter().filter(|(at, _)| *at > self.prologue.at).map(|(_, lines)| lines);
            lines.extend(own.chain(&inherited.settings).map(String::as_str));
        }
        if needs.includes(Header::OwnTexture) {
            lines.push_str("#ifndef HIPIFY_OWN_TEXTURE_H\n#define texture hipify_hidden_texture\n#endif\n");
        }
        if let Some(vectors) = vectors {
            lines.push_str(vectors.macros);
            include(Header::Vectors.into(), input, target, &mut lines);
        }
        if self.prologue.runtime || input.role == Role::Cuda && !needs.is_empty() {
            lines.push_str("#include <hip/hip_runtime.h>\n");
        }
        let mut relies = inherited.relies;
        relies |= self.facts.relies;
        let headers = [
            ("string.h", relies.string_h && !self.prologue.has_string_h),
            ("assert.h", relies.assert_h && !self.prologue.has_assert_h),
        ];
        for (name, _) in headers.iter().filter(|(_, is_missing)| *is_missing && input.role == Role::Cuda) {
            lines.push_str(&format!("#ifndef __HIPCC_RTC__\n#include <{name}>\n#endif\n"));
        }
        include(needs, input, target, &mut lines);
        lines.extend(self.prologue.aliases.iter().map(|(from, to)| format!("#define {from} {to}\n")));
        lines
    }

    /// `None` if the file does not include `vectors.h`. A header does so for the sake of units that are not translated.
    fn vectors(&self, input: &Input, inherited: &Inherited) -> Option<Vectors> {
        let mut signs = self.facts.vectors;
        match input.role {
            _ if self.facts.supplied.includes(Header::Vectors) || self.prologue.has_pasted_vectors => None,
            Role::Header => {
                let is_wanted = signs.are_named && !signs.are_own || inherited.is_forced;
                // A forced header comes before the unit's own prologue, and so does all that it includes.
                let leads_to_hip = inherited.is_forced && inherited.vectors.includes_hip && !inherited.vectors.are_own;
                (is_wanted && self.prologue.includes_hip || leads_to_hip).then(Vectors::default)
            }
            // Alone, code that was written for HIP has no use for CUDA's.
            Role::Hip => inherited.vectors.choose(Role::Hip),
            role => {
                signs |= inherited.vectors;
                signs.through(self.facts.needs | self.facts.named).choose(role)
            }
        }
    }
}

fn include(headers: Needs, input: &Input, target: &Target, lines: &mut String) {
    if let Some(folder) = input.compat_folder {
        lines.extend(headers.names().map(|name| format!("#include \"{folder}/{name}\"\n")));
    } else if !headers.is_empty() {
        lines.push_str("// hipify-rs: off\n");
        paste(headers, &mut Needs::default(), target, lines);
        lines.push_str("// hipify-rs: on\n");
    }
}

/// Writes headers out with their siblings in place. One that was under a conditional may be needed again.
fn paste(needs: Needs, pasted: &mut Needs, target: &Target, out: &mut String) {
    for header in needs.headers() {
        if Needs::from(header).without(*pasted).is_empty() {
            continue;
        }
        *pasted |= header.into();
        let mut depth = 0;
        for line in header.text(target).lines() {
            depth += i32::from(line.starts_with("#if")) - i32::from(line.starts_with("#endif"));
            match line.trim().strip_prefix("#include \"").and_then(|rest| Header::named(rest.split('"').next()?)) {
                Some(sibling) if depth <= 1 => paste(sibling.into(), pasted, target, out),
                Some(sibling) => paste(sibling.into(), &mut pasted.clone(), target, out),
                None => out.extend([line, "\n"]),
            }
        }
    }
}

fn quoted(path: &str) -> String {
    let mut text = String::from(" \"");
    for c in path.chars() {
        match c {
            '"' | '\\' | '?' => text.extend(['\\', c]),
            _ if c.is_ascii_control() => _ = write!(text, "\\{:03o}", c as u32),
            _ => text.push(c),
        }
    }
    text + "\""
}
