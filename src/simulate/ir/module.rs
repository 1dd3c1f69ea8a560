//! A module's text, cut into its types, variables, functions and instructions.

use rustc_hash::FxHashMap;

use super::syntax::{Call, Type, items, name_length, words};

#[derive(Default)]
pub struct Module<'a> {
    pub types: Vec<&'a str>,
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    pub aliases: Vec<(&'a str, &'a str)>,
    /// Metadata and groups of attributes, by `!N` and `#N`.
    pub numbered: FxHashMap<&'a str, &'a str>,
}

/// Names keep their `@` or `%`.
pub struct Variable<'a> {
    pub name: &'a str,
    pub ty: Type,
    pub is_shared: bool,
    pub initial: Option<String>,
    /// The metadata that says where in shared memory it is.
    pub address: Option<&'a str>,
}

pub struct Function<'a> {
    pub head: Call<'a>,
    pub is_kernel: bool,
    pub blocks: Vec<Block<'a>>,
}

pub struct Block<'a> {
    pub label: String,
    pub instructions: Vec<Instruction<'a>>,
}

pub struct Instruction<'a> {
    pub result: Option<&'a str>,
    pub opcode: &'a str,
    /// The operands, without metadata.
    pub rest: &'a str,
    pub location: Option<&'a str>,
    /// Whether `!fpmath` allows it an error.
    pub is_rough: bool,
}

impl<'a> Module<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let (mut module, mut rest) = (Self::default(), text);
        while let Some((line, after)) = rest.split_once('\n') {
            rest = after;
            let (name, value) = match line.as_bytes().first() {
                Some(b'%' | b'@' | b'!') => line.split_at(1 + name_length(&line[1..])),
                _ => line.split_at(line.find(' ').unwrap_or(0)),
            };
            let value = value.trim_start_matches([' ', '=']);
            match name.as_bytes() {
                [b'%', ..] => module.types.push(line),
                [b'@', ..] => module.add_variable(name, value),
                [b'!', ..] => drop(module.numbered.insert(name, value)),
                b"attributes" => module.numbered.extend(value.split_once(" = ")),
                b"define" => {
                    let (body, after) = rest.split_once("\n}\n").ok_or("a function has no end")?;
                    rest = after;
                    module.functions.extend(Function::parse(value.trim_end_matches('{'), body));
                }
                _ => {}
            }
        }
        Ok(module)
    }

    fn add_variable(&mut self, name: &'a str, text: &'a str) {
        let items = items(text);
        let words = words(items.first().unwrap_or(&""));
        let Some(at) = words.iter().position(|word| ["global", "constant"].contains(word)) else {
            let target = items.get(1).and_then(|it| it.rsplit(' ').next()).filter(|_| words.contains(&"alias"));
            return self.aliases.extend(target.map(|target| (name, target)));
        };
        // These list things for the linker.
        if words.contains(&"appending") {
            return;
        }
        let (ty, length) = Type::starting(&words[at + 1..]);
        let initial = words[at + 1 + length..].iter().copied().take_while(|word| !word.starts_with('#'));
        self.variables.push(Variable {
            name,
            ty,
            is_shared: words[..at].contains(&"addrspace(3)"),
            initial: Some(initial.collect::<Vec<_>>().join(" ")).filter(|initial| !initial.is_empty()),
            address: items.iter().find_map(|item| item.strip_prefix("!absolute_symbol ")?.split(' ').next()),
        });
    }

    /// The first number of metadata such as `!{i32 8, i32 9}`.
    pub fn number(&self, node: &str) -> Option<u32> {
        self.numbered.get(node)?.split([' ', ',', '}']).nth(1)?.parse().ok()
    }
}

impl<'a> Function<'a> {
    fn parse(head: &'a str, body: &'a str) -> Option<Self> {
        let is_kernel = words(head).contains(&"amdgpu_kernel");
        let head = Call::parse(head).filter(|head| head.arguments.last() != Some(&"..."))?;
        // An entry with no label has the number after those of the parameters.
        let is_numbered = |it: &&&str| it.rsplit_once('%').is_some_and(|(_, name)| name.parse::<u32>().is_ok());
        let entry = head.arguments.iter().filter(is_numbered).count().to_string();
        let (mut blocks, mut rest) = (Vec::new(), body);
        while !rest.is_empty() {
            let end = match rest.starts_with("  switch ") {
                true => rest.find("\n  ]").map_or(0, |end| end + 1),
                false => 0,
            };
            let end = rest[end..].find('\n').map_or(rest.len(), |length| end + length);
            let line = &rest[..end];
            rest = rest.get(end + 1..).unwrap_or_default();
            let is_label = !line.starts_with(' ');
            if line.is_empty() || line.trim_start().starts_with(['#', ';']) {
                continue;
            }
            if is_label || blocks.is_empty() {
                let label = format!("%{}", if is_label { &line[..name_length(line)] } else { &entry });
                blocks.push(Block { label, instructions: Vec::new() });
            }
            if !is_label {
                blocks.last_mut()?.instructions.push(Instruction::parse(line.trim()));
            }
        }
        Some(Self { head, is_kernel, blocks })
    }

    pub fn name(&self) -> &'a str {
        self.head.callee
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction<'a>> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }
}

impl<'a> Block<'a> {
    pub fn successors(&self) -> impl Iterator<Item = &'a str> {
        let targets = self.instructions.last().map_or("", |last| last.rest).split("label ").skip(1);
        targets.filter(|it| it.starts_with('%')).map(|target| &target[..1 + name_length(&target[1..])])
    }
}

impl<'a> Instruction<'a> {
    fn parse(line: &'a str) -> Self {
        let (result, mut text) = match line.strip_prefix('%') {
            Some(name) => {
                (Some(&line[..1 + name_length(name)]), name[name_length(name)..].trim_start_matches([' ', '=']))
            }
            None => (None, line),
        };
        let mut location = None;
        while let Some((before, attachment)) = text.rsplit_once(", !").filter(|(_, it)| !it.contains(['"', ')'])) {
            location = location.or(attachment.strip_prefix("dbg "));
            text = before;
        }
        let text = ["tail ", "musttail ", "notail "].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
        let (opcode, rest) = text.split_once(' ').unwrap_or((text, ""));
        Self { result, opcode, rest, location, is_rough: line.contains(", !fpmath ") }
    }

    pub fn call(&self) -> Option<Call<'a>> {
        (self.opcode == "call").then(|| Call::parse(self.rest))?
    }
}
