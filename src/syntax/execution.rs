//! Where a function runs.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use memchr::memmem;

use super::declaration::{Declaration, Entity};
use super::lookup::Lookup;
use super::outline::{Outline, Scope};
use super::statement::StatementKind;
use super::summary::{self, Binding};
use super::{Answer, Unknown, words};
use crate::lex::{Kind, Tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Host,
    /// A kernel, or a function that kernels may call, even if the host may too.
    Device,
}

/// The attributes that a function's head has, behind its macros.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Spaces {
    pub host: bool,
    pub device: bool,
    pub global: bool,
}

impl std::ops::BitOr for Spaces {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { host: self.host || other.host, device: self.device || other.device, global: self.global || other.global }
    }
}

static DEVICE_WORDS: LazyLock<[memmem::Finder; 3]> =
    LazyLock::new(|| ["__device__", "__global__", "DEVICE"].map(memmem::Finder::new));

impl Outline<'_> {
    /// Whether the file may hold device code, by its words alone.
    pub fn mentions_device(&self) -> bool {
        *self.mentions_device.get_or_init(|| DEVICE_WORDS.iter().any(|word| word.find(self.source.bytes).is_some()))
    }
}

impl Lookup<'_> {
    /// The space of the code at `at`. A lambda that does not say has that of the function around it.
    pub fn space_at(&self, at: usize) -> Answer<Space> {
        let path = self.outline.path(at)?;
        let mut host = Ok(Space::Host);
        for (step, block) in path.nesting() {
            match step.function_of(block) {
                Some(function) => match self.space_of(function) {
                    Ok(Space::Host) if function.name.range().is_empty() => {}
                    Ok(Space::Host) => return host,
                    other => return other,
                },
                // A macro may make a kernel or a lambda of these braces.
                None if block.scope == Scope::Code && step.node.statement.kind == StatementKind::Simple => {
                    host = Err(Unknown::InMacro)
                }
                None => {}
            }
        }
        if path.is_in_macro() { Err(Unknown::InMacro) } else { host }
    }

    /// By its own attributes, or by those of its declaration elsewhere.
    fn space_of(&self, function: &Declaration) -> Answer<Space> {
        let (source, own) = (self.source(), self.binding(function));
        // Without a type it is a constructor, or a macro that stands for the whole head.
        let head = if own.type_name.is_empty() { source.text(function.name) } else { &[] };
        let space = self.space_in(&[&own.specifiers, &b" "[..], head].concat(), self.plain_type(&own.type_name), 0);
        // All operators have one name here, so only a member's is looked for.
        let is_free_operator = source.text(function.name) == b"operator" && function.qualifier.is_empty();
        if space == Ok(Space::Device) || function.name.range().is_empty() || is_free_operator {
            return space;
        }
        let (name, owner) = (source.text(function.name), summary::scope_of(&source.bytes[function.qualifier.clone()]));
        let entries = self.outline.index().get(name).into_iter().flatten().take_while(|_| source.budget.spend(16));
        let mut others: Vec<_> = entries.map(|entry| entry.binding(source)).collect();
        self.in_headers(name, &mut |all| {
            others.extend_from_slice(all);
            ControlFlow::Continue(())
        });
        others.retain(|it| it.entity == Entity::Function && it.at != own.at && it.scope.ends_with(&owner));
        let spaces: Vec<_> =
            others.iter().map(|it| self.space_in(&it.specifiers, self.plain_type(&it.type_name), 0)).collect();
        match spaces.iter().filter(|&&it| it == Ok(Space::Device)).count() {
            0 => space,
            all if all == spaces.len() => Ok(Space::Device),
            _ => Err(Unknown::Ambiguous),
        }
    }

    /// Looks through macros. One that the project does not define may say anything.
    fn space_in(&self, text: &[u8], type_name: &[u8], depth: usize) -> Answer<Space> {
        let source = self.source();
        (source.budget.descend(depth) && source.budget.spend(text.len())).then_some(()).ok_or(Unknown::TooCostly)?;
        let has = |wanted: &[&[u8]]| summary::words(text).any(|word| wanted.contains(&word));
        if has(&[b"__device__", b"__global__"]) || has(&[b"__attribute__"]) && has(&[b"device", b"global"]) {
            return Ok(Space::Device);
        }
        let mut space = Ok(Space::Host);
        for name in possible_macros(text).into_iter().filter(|&word| word != type_name) {
            let bodies = self.macro_bodies(name);
            if bodies.is_empty() && words::looks_like_macro(name) {
                space = space.and(Err(Unknown::Undeclared));
            }
            for body in bodies {
                match self.space_in(&body, name, depth + 1) {
                    Ok(Space::Host) => {}
                    decided @ (Ok(Space::Device) | Err(Unknown::TooCostly)) => return decided,
                    unknown => space = unknown,
                }
            }
        }
        space
    }

    /// What the definitions of a macro say together. With one that the project does not define, there is no answer.
    pub fn spaces_of(&self, function: &Binding) -> Answer<Spaces> {
        self.spaces_in(&function.specifiers, self.plain_type(&function.type_name), 0)
    }

    /// A constructor has no type, so a macro before it is taken for one. Any macro there may hold attributes.
    fn plain_type<'t>(&self, type_name: &'t [u8]) -> &'t [u8] {
        if words::looks_like_macro(type_name) && !self.macro_bodies(type_name).is_empty() { &[] } else { type_name }
    }

    fn spaces_in(&self, text: &[u8], type_name: &[u8], depth: usize) -> Answer<Spaces> {
        let source = self.source();
        (source.budget.descend(depth) && source.budget.spend(text.len())).then_some(()).ok_or(Unknown::TooCostly)?;
        let has = |wanted: &str| summary::words(text).any(|word| word == wanted.as_bytes());
        let is_both = has("HIPIFY_HOST_DEVICE");
        let says = |keyword: &str| has(keyword) || has("__attribute__") && has(keyword.trim_matches('_'));
        let mut spaces = Spaces {
            host: says("__host__") || is_both,
            device: says("__device__") || is_both,
            global: says("__global__"),
        };
        for name in possible_macros(text).into_iter().filter(|&word| word != type_name && !word.starts_with(b"HIPIFY_"))
        {
            let bodies = self.macro_bodies(name);
            if bodies.is_empty() && words::looks_like_macro(name) {
                return Err(Unknown::Undeclared);
            }
            for body in bodies {
                spaces = spaces | self.spaces_in(&body, name, depth + 1)?;
            }
        }
        Ok(spaces)
    }

    /// The file's definitions of a macro, or else those of the nearest header that has any.
    pub fn macro_bodies(&self, name: &[u8]) -> Vec<Vec<u8>> {
        self.macros_named(name).into_iter().map(|it| it.value).collect()
    }

    /// The file's live definitions, or else those of the nearest header that has any.
    pub fn macros_named(&self, name: &[u8]) -> Vec<Binding> {
        let own = self.outline.macros.named(name).filter(|it| self.arms.is_live(it.name.start));
        let mut all: Vec<_> = own.map(|it| Binding::of_macro(self.source(), it)).collect();
        if all.is_empty() {
            self.in_headers(name, &mut |found| {
                all.extend(found.iter().filter(|it| it.entity == Entity::Macro).cloned());
                if all.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        all
    }
}

/// The words among a function's specifiers that are no keywords, and no part of a qualified name or of its arguments.
fn possible_macros(text: &[u8]) -> Vec<&[u8]> {
    let (mut all, mut depth) = (Vec::new(), 0);
    for token in Tokens::new(text, 0..text.len()) {
        depth += i32::from(token.is(b'<') || token.is(b'(')) - i32::from(token.is(b'>') || token.is(b')'));
        let word = token.text(text);
        let is_keyword = words::is_specifier(word) || words::is_builtin_type(word) || words::is_attribute(word);
        let is_qualified = text[..token.start].ends_with(b"::") || text[token.end..].starts_with(b"::");
        if depth == 0 && token.kind == Kind::Word && !is_keyword && !is_qualified {
            all.push(word);
        }
    }
    all
}
