//! PTX text to braces, labels, declarations and instructions. Any text parses, as it may be another machine's.

use std::iter::Peekable;

use super::table;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece<'a> {
    /// A name or a number, with its dots.
    Word(&'a str),
    Sign(u8),
}

use Piece::{Sign, Word};

pub enum Item<'a> {
    Open,
    Close,
    Label(&'a str),
    /// An instruction, or a directive if the opcode starts with a dot.
    Instruction(Instruction<'a>),
}

pub struct Instruction<'a> {
    /// The predicate after `@`, with its `!`.
    pub guard: Vec<Piece<'a>>,
    pub opcode: String,
    pub rest: Vec<Piece<'a>>,
    pub has_semicolon: bool,
}

impl<'a> Instruction<'a> {
    pub fn name(&self) -> &str {
        self.opcode.split('.').next().unwrap_or_default()
    }

    pub fn modifiers(&self) -> impl Iterator<Item = &str> {
        self.opcode.split('.').skip(1)
    }

    pub fn operands(&self) -> Vec<&[Piece<'a>]> {
        let mut depth = 0;
        let between = |piece: &Piece| {
            depth += i32::from(matches!(piece, Sign(b'{' | b'['))) - i32::from(matches!(piece, Sign(b'}' | b']')));
            depth == 0 && *piece == Sign(b',')
        };
        if self.rest.is_empty() { Vec::new() } else { self.rest.split(between).collect() }
    }

    /// Whether no other assembly language spells an instruction like this.
    pub fn is_ptx(&self) -> bool {
        let (name, types) = (self.name(), self.modifiers().filter(|modifier| table::is_type(modifier)).count());
        let has = |wanted: &[&str]| self.modifiers().any(|modifier| wanted.contains(&modifier));
        match name {
            "" => types > 0 || has(&["reg", "pragma"]),
            // ARM's vector instructions have up to two of PTX's types.
            _ if name.starts_with('v') && !matches!(name, "vote" | "vset" | "vset2" | "vset4") => types > 2,
            _ if types > 0 => true,
            "trap" | "exit" | "brkpt" | "pmevent" | "bra" => self.has_semicolon,
            _ if table::rows(name).is_empty() => false,
            // Other machines' modifiers are sizes such as `.w` and `.4s`, and RISC-V's `fence.tso`.
            _ => {
                self.modifiers().any(|modifier| {
                    matches!(modifier, "L1" | "L2" | "gl" | "sc") || modifier.len() > 2 && modifier.as_bytes()[0] > b'9'
                }) && !has(&["tso"])
            }
        }
    }
}

pub fn is_ptx(text: &str) -> bool {
    let is_brace = |item| matches!(item, Item::Open | Item::Close);
    instructions(text).any(|instruction| instruction.is_ptx())
        || items(text).next().is_some() && items(text).all(is_brace)
}

pub fn instructions(text: &str) -> impl Iterator<Item = Instruction<'_>> {
    items(text).filter_map(|item| if let Item::Instruction(instruction) = item { Some(instruction) } else { None })
}

pub fn items(text: &str) -> impl Iterator<Item = Item<'_>> {
    let mut pieces = Pieces { text, at: 0 }.peekable();
    std::iter::from_fn(move || {
        while pieces.next_if_eq(&Sign(b';')).is_some() {}
        Some(match pieces.next()? {
            Sign(b'{') => Item::Open,
            Sign(b'}') => Item::Close,
            Word(name) if pieces.next_if_eq(&Sign(b':')).is_some() => Item::Label(name),
            first => Item::Instruction(instruction(first, &mut pieces)),
        })
    })
}

fn instruction<'a>(first: Piece<'a>, pieces: &mut Peekable<Pieces<'a>>) -> Instruction<'a> {
    let (mut guard, mut first) = (Vec::new(), Some(first));
    if first == Some(Sign(b'@')) {
        guard.extend(pieces.next_if_eq(&Sign(b'!')));
        guard.extend(pieces.next());
        first = pieces.next();
    }
    let mut opcode = if let Some(Word(word)) = first { word.to_owned() } else { "?".to_owned() };
    while let Some(Word(more)) = pieces.next_if(|piece| matches!(piece, Word(word) if is_modifier(word))) {
        opcode += more;
    }
    let rest = std::iter::from_fn(|| pieces.next_if(|&piece| piece != Sign(b';'))).collect();
    Instruction { guard, opcode, rest, has_semicolon: pieces.next().is_some() }
}

fn is_modifier(word: &str) -> bool {
    word.strip_prefix('.').is_some_and(|name| !name.starts_with(|first: char| first.is_ascii_digit()))
}

struct Pieces<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        loop {
            let (start, rest) = (self.at, self.text.as_bytes().get(self.at..)?);
            let skip_to =
                |closer: &[u8]| memchr::memmem::find(&rest[2..], closer).map_or(rest.len(), |at| at + 2 + closer.len());
            match *rest {
                [] => return None,
                [b'/', b'/', ..] => self.at += skip_to(b"\n"),
                [b'/', b'*', ..] => self.at += skip_to(b"*/"),
                [blank, ..] if blank <= b' ' => self.at += 1,
                [first, ..] => {
                    let length = word_length(rest);
                    self.at += length.max(1);
                    return Some(if length == 0 { Sign(first) } else { Word(&self.text[start..self.at]) });
                }
            }
        }
    }
}

fn word_length(text: &[u8]) -> usize {
    let is_decimal = matches!(text, [b'1'..=b'9', ..] | [b'.', b'0'..=b'9', ..] | [b'0', b'.', ..]);
    let mut at = text.iter().take(2).take_while(|&&byte| byte == b'%').count();
    if text.starts_with(b"%[") {
        return text.iter().take(64).position(|&byte| byte == b']').map_or(at, |end| end + 1);
    }
    loop {
        match text[at..] {
            [b':', b':', ..] | [b'%', b'=', ..] => at += 2,
            [b'e' | b'E', b'+' | b'-', ..] if is_decimal => at += 2,
            [byte, ..] if byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.') => at += 1,
            _ => return at,
        }
    }
}

/// The value of an integer literal.
pub fn integer(word: &str) -> Option<u64> {
    let digits = word.strip_suffix('U').unwrap_or(word);
    match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16).ok(),
        [b'0', b'b' | b'B', ..] => u64::from_str_radix(&digits[2..], 2).ok(),
        [b'0', ..] => u64::from_str_radix(digits, 8).ok(),
        _ => digits.parse().ok(),
    }
}

/// The bits of a floating-point literal as an operand of the given type.
pub fn float(pieces: &[Piece], kind: &str) -> Option<u64> {
    let (negative, word) = match *pieces {
        [Word(word)] | [Sign(b'+'), Word(word)] => (false, word),
        [Sign(b'-'), Word(word)] => (true, word),
        _ => return None,
    };
    let double = match word.as_bytes() {
        [b'0', b'f' | b'F', ..] => {
            let single = u32::from_str_radix(&word[2..], 16).ok()?;
            if kind != "f64" {
                return Some(u64::from(single ^ u32::from(negative) << 31));
            }
            f64::from(f32::from_bits(single))
        }
        [b'0', b'd' | b'D', ..] => f64::from_bits(u64::from_str_radix(&word[2..], 16).ok()?),
        [b'0'..=b'9' | b'.', ..] if integer(word).is_none() => word.parse().ok()?,
        _ => return None,
    };
    let double = if negative { -double } else { double };
    match kind {
        "f64" | "b64" => Some(double.to_bits()),
        "f32" => Some((double as f32).to_bits().into()),
        _ => None,
    }
}
