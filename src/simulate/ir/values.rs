//! Rewrites names, types and constants for x86.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::module::Module;
use super::syntax::{Operand, Type, inside, is_name_byte, is_promise, name_length, words};

/// Stands between `@` and a name that is final already.
pub const OURS: char = '!';

/// The window through which generic pointers reach an address space. `device/lane.h` has them too.
pub fn window(space: Option<u32>) -> Option<u64> {
    match space {
        Some(3) => Some(1 << 48),
        Some(5) => Some(2 << 48),
        _ => None,
    }
}

#[derive(Clone, Copy)]
enum Symbol {
    Variable(usize),
    Function(usize),
    /// With its address, which for dynamic shared memory only a kernel may know.
    Shared(Option<u32>),
}

pub struct Symbols<'a>(FxHashMap<&'a str, Symbol>);

impl<'a> Symbols<'a> {
    pub fn new(module: &Module<'a>) -> Self {
        let variables = module.variables.iter().enumerate().map(|(index, it)| match it.is_shared {
            true => (it.name, Symbol::Shared(it.address.and_then(|node| module.number(node)))),
            false => (it.name, Symbol::Variable(index)),
        });
        let functions = module.functions.iter().enumerate().map(|(index, it)| (it.name(), Symbol::Function(index)));
        let mut all: FxHashMap<_, _> = variables.chain(functions).collect();
        for (alias, target) in &module.aliases {
            all.extend(all.get(target).map(|symbol| (*alias, *symbol)));
        }
        Self(all)
    }

    pub fn function(&self, name: &str) -> Option<usize> {
        if let Some(Symbol::Function(index)) = self.0.get(name) { Some(*index) } else { None }
    }
}

/// What some lowered text refers to.
#[derive(Default)]
pub struct Uses {
    pub variables: BTreeSet<usize>,
    pub callees: BTreeSet<usize>,
    /// Functions whose address it takes.
    pub addresses: BTreeSet<usize>,
    /// Lines that the piece must have.
    pub declarations: BTreeSet<String>,
}

pub struct Values<'a> {
    pub symbols: &'a Symbols<'a>,
    /// Where dynamic shared memory starts.
    pub dynamic_shared: u32,
    pub uses: Uses,
}

impl Values<'_> {
    /// Shared and local pointers keep their 32 bits, in the space that x86 has for such. All that would let the
    /// optimizer assume more than the GPU's has done is left out.
    pub fn rewrite(&mut self, text: &str) -> String {
        let (mut result, mut rest) = (String::with_capacity(text.len() + 32), text);
        while let Some(&first) = rest.as_bytes().first() {
            let length = match first {
                b'@' if rest[1..].starts_with(OURS) => 2 + name_length(&rest[2..]),
                b'@' | b'%' => 1 + name_length(&rest[1..]),
                _ if first == b'"' || is_name_byte(first) => name_length(rest),
                _ => rest.chars().next().map_or(1, char::len_utf8),
            };
            let (token, after) = rest.split_at(length);
            rest = after;
            match token {
                "undef" | "poison" => result += "zeroinitializer",
                "addrspace" | "inrange" | "syncscope" | "addrspacecast" => {
                    let group = take_group(&mut rest);
                    match (token, group) {
                        ("addrspace", "3" | "5") => result += "addrspace(271)",
                        ("addrspacecast", _) => result += &self.rewrite(&constant_cast(group)),
                        _ => {}
                    }
                }
                _ if first == b'@' => result += &self.global(token),
                // Numbered values must come in order, and named ones need not.
                _ if first == b'%' && token[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                    result.extend(["%$v", &token[1..]]);
                }
                _ if is_promise(token) => {}
                _ => result += token,
            }
        }
        result
    }

    fn global(&mut self, name: &str) -> String {
        match self.symbols.0.get(name) {
            Some(&Symbol::Variable(index)) => {
                self.uses.variables.insert(index);
                format!("@sim.variable{index}")
            }
            Some(&Symbol::Function(index)) => {
                self.uses.addresses.insert(index);
                format!("@sim.address{index}")
            }
            Some(Symbol::Shared(address)) => {
                format!("inttoptr (i32 {} to ptr addrspace(271))", address.unwrap_or(self.dynamic_shared))
            }
            // What is only declared, such as `__cxa_pure_virtual`, cannot be called.
            None => name[1..].strip_prefix(OURS).map_or("null".into(), |name| format!("@{name}")),
        }
    }
}

/// Removes the bracket that `text` starts with, and returns what was in it.
fn take_group<'a>(text: &mut &'a str) -> &'a str {
    let (start, mut depth) = (text.trim_start(), 0);
    let end = start.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    let (group, rest) = start.split_at(end.map_or(start.len(), |end| end + 1));
    *text = rest;
    inside(group)
}

/// The GPU aligns `i128` to 8 bytes, and x86 to 16. This is a type, or a type's definition, with the GPU's layout.
pub fn as_laid_out(text: &str) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('%') {
        let (name, after) = after.split_at(name_length(after));
        result += &format!("{}%\"layout of {}\"", before.replace("i128", "[2 x i64]"), name.trim_matches('"'));
        rest = after;
    }
    result + &rest.replace("i128", "[2 x i64]")
}

/// The two sides of `VALUE to TYPE`.
pub fn cast_parts(text: &str) -> (Operand, Type) {
    let words = words(text);
    let at = words.iter().rposition(|word| *word == "to").unwrap_or(0);
    (Operand::of_words(&words[..at]), Type::ending(&words))
}

fn constant_cast(text: &str) -> String {
    let (from, to) = cast_parts(text);
    match (window(from.ty.space()), window(to.space())) {
        (Some(start), _) => {
            format!("getelementptr (i8, ptr inttoptr (i64 {start} to ptr), i64 ptrtoint ({from} to i64))")
        }
        (_, Some(_)) if from.value == "null" => format!("inttoptr (i32 -1 to {to})"),
        (_, Some(_)) => format!("inttoptr (i32 ptrtoint ({from} to i32) to {to})"),
        _ => from.value,
    }
}
