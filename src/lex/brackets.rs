//! Every bracket of a file with its partner, found once so that deep nesting stays linear.

use std::ops::Range;

use super::classify;
use super::directive::Verb;
use super::scan::Scan;

const NONE: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
struct Bracket {
    at: u32,
    /// Where its partner is. For one that never closes, where its arm, its directive or the file ends.
    other: u32,
    /// The innermost bracket that is open just after this one.
    open: u32,
    byte: u8,
    is_paired: bool,
    has_semicolon: bool,
}

/// An opening bracket and what it holds.
#[derive(Debug, Clone)]
pub struct Group {
    pub byte: u8,
    pub inside: Range<usize>,
    /// Just after it.
    pub end: usize,
    /// Whether a `;` stands directly in it.
    pub has_semicolon: bool,
}

#[derive(Debug, Default)]
pub struct Brackets(Vec<Bracket>);

/// A conditional whose `#endif` is still to come.
struct Chain {
    /// Each arm starts from the brackets that were open before the first.
    open: u32,
    first_bracket: u32,
    is_disabled: bool,
}

impl Brackets {
    pub fn of(source: &[u8], scan: &Scan) -> Self {
        let mut reader = Reader { source, opaque: &scan.opaque, table: Vec::with_capacity(source.len() / 24) };
        let (mut open, mut done, mut chains) = (NONE, 0, Vec::<Chain>::new());
        for directive in &scan.directives {
            open = reader.read(done..directive.start, open);
            let (continues, ends) = (directive.verb.continues_chain(), directive.verb == Verb::Endif);
            if let Some(chain) = chains.last_mut().filter(|chain| continues || ends && chain.is_disabled) {
                reader.cut(open, chain.first_bracket, directive.start);
                (open, chain.is_disabled) = (chain.open, directive.is_never_true(source));
            }
            chains.pop_if(|_| ends);
            if directive.verb.opens_chain() {
                let (first_bracket, is_disabled) = (reader.table.len() as u32, directive.is_never_true(source));
                chains.push(Chain { open, first_bracket, is_disabled });
            }
            reader.add(directive.start, b'#', NONE);
            let unclosed = reader.read(directive.body..directive.end, NONE);
            reader.cut(unclosed, 0, directive.end);
            reader.add(directive.end, b'\n', open);
            done = directive.end;
        }
        let unclosed = reader.read(done..source.len(), open);
        reader.cut(unclosed, 0, source.len());
        Self(reader.table)
    }

    pub fn partner(&self, at: usize) -> Option<usize> {
        self.0.get(self.first_from(at)).filter(|it| it.at as usize == at && it.is_paired).map(|it| it.other as usize)
    }

    /// The innermost bracket that is open at `at`. A directive starts with none.
    pub fn enclosing(&self, at: usize) -> Option<usize> {
        self.0.get(self.0[self.first_from(at).checked_sub(1)?].open as usize).map(|bracket| bracket.at as usize)
    }

    /// The first group that opens in `range`. Those in a directive count only if `range` lies within it.
    pub fn first_group(&self, range: Range<usize>) -> Option<Group> {
        let mut rest = self.0[self.first_from(range.start)..].iter().take_while(|it| (it.at as usize) < range.end);
        loop {
            let &Bracket { at, other, byte, is_paired, has_semicolon, .. } = rest.next()?;
            match byte {
                b'#' => drop(rest.find(|it| it.byte == b'\n')),
                b'(' | b'[' | b'{' => {
                    let inside = at as usize + 1..range.end.min(other as usize);
                    let end = range.end.min(inside.end + usize::from(is_paired));
                    return Some(Group { byte, inside, end, has_semicolon });
                }
                _ => {}
            }
        }
    }

    fn first_from(&self, at: usize) -> usize {
        self.0.partition_point(|bracket| (bracket.at as usize) < at)
    }
}

struct Reader<'a> {
    source: &'a [u8],
    /// The comments and literals still to come.
    opaque: &'a [Range<usize>],
    table: Vec<Bracket>,
}

impl Reader<'_> {
    /// Takes the innermost open bracket at the start of `range`, and gives the one at its end.
    fn read(&mut self, range: Range<usize>, mut open: u32) -> u32 {
        let mut start = range.start;
        while let Some((skipped, rest)) = self.opaque.split_first().filter(|(next, _)| next.start < range.end) {
            open = self.read_code(start..skipped.start.max(start), open);
            (start, self.opaque) = (start.max(skipped.end), rest);
        }
        self.read_code(start.min(range.end)..range.end, open)
    }

    fn read_code(&mut self, range: Range<usize>, mut open: u32) -> u32 {
        for base in range.clone().step_by(64) {
            let mut places =
                classify::brackets(&self.source[base..]) & !u64::MAX.unbounded_shl((range.end - base).min(64) as u32);
            while places != 0 {
                let at = base + places.trailing_zeros() as usize;
                places &= places - 1;
                match self.source[at] {
                    byte @ (b'(' | b'[' | b'{') => {
                        open = self.table.len() as u32;
                        self.add(at, byte, open);
                    }
                    _ if open == NONE => {}
                    b';' => self.table[open as usize].has_semicolon = true,
                    byte => open = self.close(at, byte, open),
                }
            }
        }
        open
    }

    /// Braces count for more than the others, so that a stray parenthesis spoils no more than its block.
    fn close(&mut self, at: usize, byte: u8, mut open: u32) -> u32 {
        while byte == b'}' && self.table.get(open as usize).is_some_and(|it| it.byte != b'{' && it.other == NONE) {
            self.table[open as usize].other = at as u32;
            open = self.parent(open);
        }
        let Some(opener) = self.table.get_mut(open as usize).filter(|it| (it.byte == b'{') == (byte == b'}')) else {
            self.add(at, byte, open);
            return open;
        };
        (opener.other, opener.is_paired) = (at as u32, true);
        let (other, open) = (opener.at, self.parent(open));
        self.table.push(Bracket { at: at as u32, other, open, byte, is_paired: true, has_semicolon: false });
        open
    }

    /// Ends at `at` the open brackets from number `first` on.
    fn cut(&mut self, mut open: u32, first: u32, at: usize) {
        while open != NONE && open >= first {
            (self.table[open as usize].other, self.table[open as usize].is_paired) = (at as u32, false);
            open = self.parent(open);
        }
    }

    fn parent(&self, opener: u32) -> u32 {
        opener.checked_sub(1).map_or(NONE, |before| self.table[before as usize].open)
    }

    fn add(&mut self, at: usize, byte: u8, open: u32) {
        self.table.push(Bracket { at: at as u32, other: NONE, open, byte, is_paired: false, has_semicolon: false });
    }
}
