//! One row of a table, and the rows that are compiled in.

use super::compat::Needs;
use super::index;
use crate::version::Version;

static TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/rows.txt"));
static OFFSETS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/offsets.bin"));
static SLOTS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/slots.bin"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Supported,
    Deprecated,
    /// HIP has nothing like it.
    None,
    /// An exact but costly emulation.
    Slow,
    Differs,
    /// A project's map gives it an empty replacement.
    Blank,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    Function,
    Constant,
    Type,
    Macro,
    Header,
    /// It applies only after `.` or `->`.
    Member,
    Namespace,
    /// From `--map`, which does not say what a name is.
    Name,
}

impl RowKind {
    const ALL: [Self; 7] =
        [Self::Function, Self::Constant, Self::Type, Self::Macro, Self::Header, Self::Member, Self::Namespace];

    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Constant => "constant",
            Self::Type => "type",
            Self::Macro => "macro",
            Self::Header => "header",
            Self::Member => "member",
            Self::Namespace => "namespace",
            Self::Name => "name",
        }
    }

    fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|kind| kind.name() == name).unwrap_or(Self::Name)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    pub cuda: &'a str,
    /// Empty where the table has `-`.
    pub hip: &'a str,
    pub kind: RowKind,
    pub status: Status,
    pub since: Option<Version>,
    pub removed: Option<Version>,
    /// The compatibility header that supplies it.
    pub needs: Needs,
    pub library: &'a str,
    pub proof: &'a str,
    pub note: &'a str,
}

impl Row<'_> {
    pub fn exists_in(&self, rocm: Version) -> bool {
        self.since.is_none_or(|since| since <= rocm) && self.removed.is_none_or(|removed| rocm < removed)
    }

    pub fn renames(&self) -> bool {
        self.status != Status::None && !self.hip.is_empty() && self.hip != self.cuda
    }

    fn parse(line: &'static str) -> Row<'static> {
        // The cells are so short that a plain loop beats `split`.
        let mut rest = line;
        let mut cell = || {
            let (cell, tail) = rest.split_at(rest.bytes().position(|byte| byte == b'\t').unwrap_or(rest.len()));
            rest = tail.get(1..).unwrap_or("");
            if cell == "-" { "" } else { cell }
        };
        let version = |text: &str| if text.is_empty() { None } else { text.parse().ok() };
        Row {
            cuda: cell().trim_start_matches(index::HEADER),
            hip: cell(),
            kind: RowKind::named(cell()),
            status: match cell() {
                "deprecated" => Status::Deprecated,
                "none" => Status::None,
                "slow" => Status::Slow,
                "differs" => Status::Differs,
                _ => Status::Supported,
            },
            since: version(cell()),
            removed: version(cell()),
            needs: cell().parse().map_or(Needs::NONE, Needs::at),
            library: cell(),
            proof: cell(),
            note: if rest == "-" { "" } else { rest },
        }
    }
}

fn count() -> usize {
    OFFSETS.len() / 4 - 1
}

fn line(number: usize) -> &'static str {
    let offset = |number: usize| u32::from_le_bytes(OFFSETS.as_chunks().0[number]) as usize;
    &TEXT[offset(number)..offset(number + 1)]
}

fn has_key(number: usize, key: &[u8]) -> bool {
    line(number).as_bytes().strip_prefix(key).is_some_and(|rest| rest.first() == Some(&b'\t'))
}

/// The rows of one key, those that win first.
pub fn with_key(key: &[u8]) -> impl Iterator<Item = Row<'static>> {
    let filled = |slot: usize| usize::from(u16::from_le_bytes(SLOTS.as_chunks().0[slot])).checked_sub(1);
    let first = index::probes(key).map_while(filled).find(|&number| has_key(number, key));
    (first.unwrap_or(count())..count()).take_while(|&number| has_key(number, key)).map(line).map(Row::parse)
}

/// The keys that start with `prefix`, in order. One with several rows comes several times.
pub fn keys_from(prefix: &str) -> impl Iterator<Item = &'static str> {
    let (mut low, mut high) = (0, count());
    while low < high {
        let middle = low.midpoint(high);
        if line(middle) < prefix { low = middle + 1 } else { high = middle }
    }
    (low..count()).map(line).take_while(move |line| line.starts_with(prefix)).filter_map(|line| line.split('\t').next())
}

#[test]
fn each_row_of_the_tables_has_a_kind() {
    assert!((0..count()).map(line).map(Row::parse).all(|row| row.kind != RowKind::Name));
}
