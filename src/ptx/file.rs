//! What a statement needs to know of the file around it.

use std::cell::OnceCell;

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::lex::Source;
use crate::syntax::{Lookup, Space};

pub struct File<'a> {
    pub source: &'a Source<'a>,
    pub(super) lookup: Lookup<'a>,
    /// Whether nvcc compiles it as a unit.
    is_cuda: bool,
    /// By a register's name, each `.reg` that declares it.
    registers: OnceCell<FxHashMap<&'a [u8], Vec<Register>>>,
}

#[derive(Clone, Copy)]
pub(super) struct Register {
    pub at: usize,
    pub is_predicate: bool,
}

impl<'a> File<'a> {
    pub fn new(lookup: Lookup<'a>, is_cuda: bool) -> Self {
        Self { source: lookup.source(), lookup, is_cuda, registers: OnceCell::new() }
    }

    /// Where that is unknown, it counts as device code if the file has any.
    pub(super) fn is_device_code(&self, at: usize) -> bool {
        let has_device_code = || self.is_cuda || self.lookup.outline.mentions_device();
        // Headers cost more, and are only asked about what looks like host code.
        has_device_code() && [self.lookup.in_file(), self.lookup].iter().any(|it| it.space_at(at) != Ok(Space::Host))
    }

    /// The last declaration of this register before `end`, unless it is in another function.
    pub(super) fn register(&self, name: &str, end: usize) -> Option<Register> {
        let all =
            self.registers.get_or_init(|| registers(self.source.bytes)).get(name.trim_start_matches('%').as_bytes())?;
        let last = all[all.partition_point(|register| register.at < end).checked_sub(1)?];
        let outline = self.lookup.outline;
        let body = outline.function_at(last.at).ok().flatten().and_then(|function| function.body.as_ref());
        (body.is_none_or(|body| body.contains(&end)) || outline.function_at(end).is_err()).then_some(last)
    }
}

fn registers(bytes: &[u8]) -> FxHashMap<&[u8], Vec<Register>> {
    let (mut all, mut starts) = (FxHashMap::<_, Vec<_>>::default(), memmem::find_iter(bytes, b".reg").peekable());
    while let Some(at) = starts.next() {
        let rest = &bytes[at..starts.peek().copied().unwrap_or(bytes.len())];
        let line = &rest[..memchr::memchr(b';', rest).unwrap_or(rest.len())];
        let register = Register { at, is_predicate: memmem::find(line, b".pred").is_some() };
        line.split(|byte| b" \t,\"%".contains(byte)).for_each(|name| all.entry(name).or_default().push(register));
    }
    all
}
