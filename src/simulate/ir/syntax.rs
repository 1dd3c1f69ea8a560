//! The little of LLVM's syntax that lowering needs: lists, operands, types and calls.

/// The pieces of `text` between separators that are outside brackets and quotes.
fn split(text: &str, separator: u8) -> Vec<&str> {
    let (mut pieces, mut start, mut depth, mut quoted) = (Vec::new(), 0, 0, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ if byte == separator && depth == 0 => pieces.push(text[std::mem::replace(&mut start, at + 1)..at].trim()),
            _ => {}
        }
    }
    pieces.push(text[start..].trim());
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

pub fn items(text: &str) -> Vec<&str> {
    split(text, b',')
}

pub fn words(text: &str) -> Vec<&str> {
    split(text, b' ')
}

/// What is between the first and the last character, which are brackets.
pub fn inside(group: &str) -> &str {
    group.get(1..group.len().saturating_sub(1)).unwrap_or_default()
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-$._".contains(&byte)
}

/// The length of the plain or quoted name that `text` starts with.
pub fn name_length(text: &str) -> usize {
    match text.strip_prefix('"') {
        Some(rest) => rest.find('"').map_or(text.len(), |end| end + 2),
        None => text.bytes().position(|byte| !is_name_byte(byte)).unwrap_or(text.len()),
    }
}

/// The text of a name or a string, without its quotes and escapes.
pub fn unquoted(name: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), name.trim_matches('"').as_bytes());
    while let [first, after @ ..] = rest {
        let escaped = after.get(..2).and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
        let (byte, skipped) = match (first, escaped) {
            (b'\\', Some(byte)) => (byte, 2),
            (b'\\', None) => (b'\\', after.len().min(1)),
            _ => (*first, 0),
        };
        bytes.push(byte);
        rest = &after[skipped..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The flags that let an optimizer assume something.
pub fn is_promise(word: &str) -> bool {
    const INTEGER: [&str; 8] = ["inbounds", "nuw", "nsw", "nusw", "exact", "disjoint", "nneg", "samesign"];
    const FLOAT: [&str; 8] = ["fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"];
    INTEGER.contains(&word) || FLOAT.contains(&word)
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Type(pub String);

impl Type {
    pub fn new(text: &str) -> Self {
        Self(text.to_owned())
    }

    /// The type that `words` start with, and how many it takes.
    pub fn starting(words: &[&str]) -> (Self, usize) {
        let length = if words.get(1).is_some_and(|word| word.starts_with("addrspace(")) { 2 } else { 1 };
        (Self(words.get(..length).unwrap_or_default().join(" ")), length)
    }

    pub fn ending(words: &[&str]) -> Self {
        let length = if words.last().is_some_and(|word| word.starts_with("addrspace(")) { 2 } else { 1 };
        Self(words[words.len().saturating_sub(length)..].join(" "))
    }

    /// A vector's length and element.
    pub fn vector(&self) -> Option<(u32, Self)> {
        let (count, element) = self.0.strip_prefix('<')?.strip_suffix('>')?.split_once(" x ")?;
        Some((count.parse().ok()?, Self::new(element)))
    }

    pub fn element(&self) -> Self {
        self.vector().map_or_else(|| self.clone(), |(_, element)| element)
    }

    /// The same shape, of another element.
    pub fn of(&self, element: &str) -> Self {
        Self(self.vector().map_or_else(|| element.to_owned(), |(count, _)| format!("<{count} x {element}>")))
    }

    /// A constant of this type with `value` in each element.
    pub fn splat(&self, value: impl std::fmt::Display) -> String {
        self.vector().map_or_else(|| value.to_string(), |(_, element)| format!("splat ({element} {value})"))
    }

    pub fn is_integer(&self) -> bool {
        self.0.starts_with('i')
    }

    /// A pointer's address space.
    pub fn space(&self) -> Option<u32> {
        match self.0.strip_prefix("ptr")? {
            "" => Some(0),
            rest => rest.strip_prefix(" addrspace(")?.strip_suffix(')')?.parse().ok(),
        }
    }

    /// None for an aggregate.
    pub fn bits(&self) -> Option<u32> {
        match (self.0.as_str(), self.space(), self.vector()) {
            ("half" | "bfloat", ..) => Some(16),
            ("float", ..) | (_, Some(3 | 5), _) => Some(32),
            ("double", ..) | (_, Some(_), _) => Some(64),
            (.., Some((count, element))) => Some(count * element.bits()?),
            (name, ..) => name.strip_prefix('i')?.parse().ok(),
        }
    }

    /// How intrinsics name it.
    pub fn suffix(&self) -> String {
        match (self.0.as_str(), self.vector()) {
            (_, Some((count, element))) => format!("v{count}{}", element.suffix()),
            ("bfloat", _) => "bf16".into(),
            ("half" | "float" | "double", _) => format!("f{}", self.bits().unwrap_or(0)),
            (name, _) => name.into(),
        }
    }

    /// An `i64` constant for the room that it takes in an array.
    pub fn room(&self) -> String {
        format!("ptrtoint (ptr getelementptr ({self}, ptr null, i32 1) to i64)")
    }

    /// An `i64` constant for the bytes that an access touches.
    pub fn size(&self) -> String {
        self.bits().map_or_else(|| self.room(), |bits| bits.div_ceil(8).to_string())
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// A value with its type, and without its attributes.
#[derive(Debug, Clone)]
pub struct Operand {
    pub ty: Type,
    pub value: String,
}

impl Operand {
    pub fn new(ty: &Type, value: impl Into<String>) -> Self {
        Self { ty: ty.clone(), value: value.into() }
    }

    pub fn parse(text: &str) -> Self {
        Self::of_words(&words(text))
    }

    pub fn of_words(words: &[&str]) -> Self {
        let words: Vec<_> = words.iter().copied().filter(|it| !is_promise(it) && !it.starts_with("inrange(")).collect();
        // A constant expression is a keyword and a bracket.
        let length = if words.last().is_some_and(|word| word.starts_with('(')) { 2 } else { 1 };
        Self { ty: Type::starting(&words).0, value: words[words.len().saturating_sub(length)..].join(" ") }
    }
}

impl std::fmt::Display for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.value)
    }
}

/// What follows `call` or `define`.
pub struct Call<'a> {
    pub result: Type,
    /// With its `@` or `%`. For assembly, the quoted constraints.
    pub callee: &'a str,
    pub assembly: Option<&'a str>,
    pub arguments: Vec<&'a str>,
    pub after: Vec<&'a str>,
}

impl<'a> Call<'a> {
    /// None for a call of a constant expression, or with variable arguments.
    pub fn parse(text: &'a str) -> Option<Self> {
        let words = words(text);
        let name_end = |word: &str| match word.as_bytes()[0] {
            b'@' | b'%' => 1 + name_length(&word[1..]),
            b'"' => name_length(word),
            _ => word.len(),
        };
        let at = words.iter().position(|word| word[name_end(word)..].starts_with('('))?;
        let (callee, arguments) = words[at].split_at(name_end(words[at]));
        let asm = words[..at].iter().position(|word| *word == "asm");
        let result = Type::ending(&words[..asm.unwrap_or(at)]);
        (!result.0.starts_with('(')).then(|| Self {
            result,
            callee,
            assembly: asm.map(|_| words[at - 1].trim_end_matches(',')),
            arguments: items(inside(arguments)),
            after: words[at + 1..].to_vec(),
        })
    }

    pub fn operands(&self) -> Vec<Operand> {
        self.arguments.iter().map(|argument| Operand::parse(argument)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_lose_their_attributes_and_keep_their_constants() {
        let text = r#"fastcc noundef range(i32 0, 9) ptr addrspace(3) @"a (b"(<2 x half> noundef %1, ptr align 4 getelementptr inbounds nuw (i8, ptr @s, i64 4)) #3"#;
        let call = Call::parse(text).unwrap();
        assert_eq!((call.result.space(), call.callee, &call.after[..]), (Some(3), r#"@"a (b""#, &["#3"][..]));
        let operands: Vec<_> = call.operands().iter().map(Operand::to_string).collect();
        assert_eq!(operands, ["<2 x half> %1", "ptr getelementptr (i8, ptr @s, i64 4)"]);
        assert!(Call::parse("i32 (ptr, ...) @f(ptr null)").is_none());
    }

    #[test]
    fn assembly_and_escapes_are_read() {
        let call = Call::parse(r#"{ i32, i32 } asm sideeffect "a, \22b\22\0A\\", "=v,=v,0"(i32 %x)"#).unwrap();
        assert_eq!((call.result.0.as_str(), call.callee), ("{ i32, i32 }", r#""=v,=v,0""#));
        assert_eq!(unquoted(call.assembly.unwrap()), "a, \"b\"\n\\");
    }
}
