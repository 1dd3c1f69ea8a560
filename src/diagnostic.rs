//! Findings as data. Rules make them, and `report` prints them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident,)*) => {
        /// A kind of finding. Its name is stable.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Code {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Markdown: a heading, a line that says what it is, and then the rest.
            pub fn page(self) -> &'static str {
                match self {
                    $(Self::$variant => include_str!(concat!("../docs/findings/", $name, ".md")),)*
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The gravest that its findings can be.
            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    MissingName "missing-name" Error,
    MissingHeader "missing-header" Error,
    UnportedPtx "unported-ptx" Error,
    MergedTypes "merged-types" Error,
    NvidiaLibrary "nvidia-library" Error,
    ErrorDirective "error-directive" Error,
    SharedMemory "shared-memory" Error,
    NarrowBallot "narrow-ballot" Warning,
    FixedWarpSize "fixed-warp-size" Warning,
    Lockstep "lockstep" Warning,
    GridSize "grid-size" Warning,
    CudaInString "cuda-in-string" Warning,
    PythonCapability "python-capability" Warning,
    RemovedFeature "removed-feature" Warning,
    MalformedSource "malformed-source" Warning,
    DeprecatedName "deprecated-name" Warning,
    SlowEmulation "slow-emulation" Warning,
    DifferentMeaning "different-meaning" Warning,
    MixedWarps "mixed-warps" Warning,
    UnresolvedInclude "unresolved-include" Warning,
    SkippedFile "skipped-file" Warning,
    Undecided "undecided" Warning,
    NativeWarps "native-warps" Note,
    PortableArm "portable-arm" Note,
    DynamicSharedMemory "dynamic-shared-memory" Note,
    CompileError "compile-error" Error,
}

impl Code {
    pub fn summary(self) -> &'static str {
        self.page().lines().nth(2).unwrap_or("")
    }

    /// Whether it only holds where a warp is a wavefront of 64 lanes.
    pub fn needs_wide_warps(self) -> bool {
        matches!(self, Self::NarrowBallot | Self::FixedWarpSize)
    }
}

impl std::str::FromStr for Code {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let likeness = |code: &Self| (strsim::normalized_levenshtein(name, code.name()) * 100.0) as u32;
        match Self::ALL.iter().copied().max_by_key(likeness) {
            Some(code) if code.name() == name => Ok(code),
            Some(code) if likeness(&code) >= 60 => {
                Err(format!("no finding has the code `{name}`, but one has `{}`", code.name()))
            }
            _ => Err(format!("no finding has the code `{name}`")),
        }
    }
}

/// What other code needs to know of a finding. Its subject and message are for people, and nothing parses them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    None,
    /// It is about inline PTX.
    Ptx,
    /// It is about a name or a header of libcu++.
    Libcudacxx,
    /// The bytes of shared memory that a block needs.
    SharedBytes(u64),
    /// It is about two warps that share a wavefront of 64 lanes.
    SharedWavefront,
    /// It is about a matrix instruction of PTX, and holds where the matrix cores lack its operands.
    PtxMatrices(Operands),
    /// It is about `nvcuda::wmma`, and holds where the matrix cores lack these operands.
    Wmma(Operands),
}

/// What the matrix cores of one GPU take, and those of another may not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operands {
    /// Halves, bfloat16 and 8-bit integers.
    Common,
    /// tf32 and doubles.
    Wide,
    Fp8,
}

/// Whether a finding of a code for errors is sure to fail the build. The surest comes first.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Certainty {
    #[default]
    Sure,
    /// It does unless the build defines macros that we were not told of.
    Presumed,
    /// It compiles, and the launch fails.
    AtLaunch,
    /// It is a warning. The text follows "this fails only if".
    OnlyIf(String),
}

/// Every occurrence of one fault in one file that is as certain.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finding {
    pub code: Code,
    /// What it is about: a name, a header, an instruction. Findings with one code and subject are repeats.
    pub subject: String,
    pub message: String,
    pub help: String,
    pub detail: Detail,
    pub certainty: Certainty,
    /// In order. Empty if it is about the whole file.
    pub places: Vec<Place>,
}

impl Finding {
    pub fn new(code: Code, subject: impl Into<String>, message: impl Into<String>, help: impl Into<String>) -> Self {
        let (subject, message, help) = (subject.into(), message.into(), help.into());
        Self { code, subject, message, help, detail: Detail::None, certainty: Certainty::Sure, places: Vec::new() }
    }

    pub fn without_places(&self) -> Self {
        let (detail, certainty) = (self.detail, self.certainty.clone());
        Self { detail, certainty, ..Self::new(self.code, &self.subject, &self.message, &self.help) }
    }

    pub fn severity(&self) -> Severity {
        if self.only_if().is_some() { Severity::Warning } else { self.code.severity() }
    }

    pub fn only_if(&self) -> Option<&str> {
        if let Certainty::OnlyIf(condition) = &self.certainty { Some(condition) } else { None }
    }

    /// Makes a warning of an error that need not fail the compile that is about to run.
    pub fn defer(&mut self) {
        self.certainty = Certainty::OnlyIf(match self.certainty {
            Certainty::AtLaunch => "the launch is made".into(),
            Certainty::Presumed => "the build defines no macro that leaves it out".into(),
            Certainty::Sure | Certainty::OnlyIf(_) => return,
        });
    }

    /// The message, and why it is no error.
    pub fn headline(&self) -> String {
        let condition = self.only_if().map(|condition| format!("; this fails only if {condition}"));
        [&self.message[..], condition.as_deref().unwrap_or("")].concat()
    }

    pub fn count(&self) -> usize {
        self.places.len().max(1)
    }

    /// `None` once, for one that is about a whole file.
    pub fn each_place(&self) -> impl Iterator<Item = Option<&Place>> {
        (0..self.count()).map(|index| self.places.get(index))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FileFindings {
    /// Absolute, or `<stdin>`.
    pub path: String,
    pub findings: Vec<Finding>,
}

/// How many places have a finding of this severity.
pub fn total(files: &[FileFindings], severity: Severity) -> usize {
    let all = files.iter().flat_map(|file| &file.findings);
    all.filter(|finding| finding.severity() == severity).map(Finding::count).sum()
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Place {
    /// From 1.
    pub line: u32,
    /// From 1, in characters. A tab is one, and so is each byte that is not UTF-8.
    pub column: u32,
    /// The line, or the part of a long one around the place. Repeats have none unless details were asked for.
    pub excerpt: String,
    /// The bytes of `excerpt` that the finding is about.
    pub marked: Range<u32>,
    /// Its bytes in the file.
    #[serde(skip)]
    pub range: Range<usize>,
}

impl Place {
    /// Whether its line may be longer than the excerpt.
    pub fn may_be_cut(&self) -> bool {
        self.excerpt.len() >= CONTEXT
    }

    /// The column just after what is marked.
    pub fn end_column(&self) -> u32 {
        let marked = self.excerpt.get(self.marked.start as usize..self.marked.end as usize).unwrap_or("");
        self.column + marked.chars().count() as u32
    }
}

/// How much of a long line an excerpt keeps on each side.
const CONTEXT: usize = 160;

/// Turns rising offsets into places, in one pass over the file.
pub struct Locator<'a> {
    source: &'a [u8],
    at: usize,
    line_start: usize,
    line: u32,
    column: u32,
}

impl<'a> Locator<'a> {
    pub fn new(source: &'a [u8], start: usize) -> Self {
        Self { source, at: start, line_start: start, line: 1, column: 1 }
    }

    /// The same place with its excerpt. It reads only that line.
    pub fn line_of(source: &'a [u8], place: &Place) -> Place {
        let Some(before) = source.get(..place.range.start) else { return place.clone() };
        let first = if source.starts_with(crate::lex::encoding::BOM) { crate::lex::encoding::BOM.len() } else { 0 };
        let near = before.len().saturating_sub(CONTEXT);
        let start = memchr::memrchr(b'\n', &before[near..]).map_or(near.max(first), |at| near + at + 1);
        Place { line: place.line, column: place.column, ..Self::new(source, start).place(place.range.clone(), true) }
    }

    pub fn place(&mut self, range: Range<usize>, with_excerpt: bool) -> Place {
        let start = range.start.max(self.at);
        if let Some(last) = memchr::memrchr(b'\n', &self.source[self.at..start]) {
            self.line += memchr::memchr_iter(b'\n', &self.source[self.at..start]).count() as u32;
            self.line_start = self.at + last + 1;
            (self.at, self.column) = (self.line_start, 1);
        }
        let width = |chunk: std::str::Utf8Chunk| chunk.valid().chars().count() + chunk.invalid().len();
        self.column += self.source[self.at..start].utf8_chunks().map(width).sum::<usize>() as u32;
        self.at = start;
        let mut place = Place { line: self.line, column: self.column, range: range.clone(), ..Place::default() };
        if with_excerpt {
            let rest = &self.source[start..self.source.len().min(start + 2 * CONTEXT)];
            let rest = rest.split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or(rest);
            let (marked, tail) = rest.split_at(range.end.saturating_sub(start).min(rest.len()));
            let head = &self.source[self.line_start.max(start.saturating_sub(CONTEXT))..start];
            let [head, marked, tail] = [head, marked, tail].map(String::from_utf8_lossy);
            place.marked = head.len() as u32..(head.len() + marked.len()) as u32;
            place.excerpt = [head, marked, tail].concat();
        }
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let source = "a\r\n\t/* é */ bad(); bad();\r\n";
        let mut locator = Locator::new(source.as_bytes(), 0);
        let places: Vec<_> = source.match_indices("bad").map(|(at, _)| locator.place(at..at + 3, true)).collect();
        assert_eq!(places.iter().map(|place| (place.line, place.column)).collect::<Vec<_>>(), [(2, 10), (2, 17)]);
        assert_eq!(places[0].excerpt, "\t/* é */ bad(); bad();");
        assert_eq!(places[0].marked, 10..13);
    }
}
