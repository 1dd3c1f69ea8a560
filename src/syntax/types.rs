//! The types of names and of simple operands, as far as declarations spell them out.

use super::declaration::Entity;
use super::lookup::{Lookup, Name};
use super::summary::{self, Binding};
use super::{Answer, Unknown, expression, words};
use crate::lex::{Kind, Token};

impl Lookup<'_> {
    /// The variable, member or function whose name ends the operand that ends with `last`: `c` in `a.b->c[i]`.
    pub fn operand(&self, mut last: Token) -> Answer<Binding> {
        let source = self.source();
        while last.is(b']') || last.is(b')') {
            last = source.partner(last).and_then(|open| source.previous(open)).ok_or(Unknown::Undeclared)?;
        }
        if last.kind != Kind::Word {
            return Err(Unknown::Undeclared);
        }
        if expression::member_access(source, last).is_none() {
            return self.declaration_of(last);
        }
        let mut members = self.members(source.text(last));
        let member = members.pop().ok_or(Unknown::Undeclared)?;
        if members.iter().all(|other| other.type_name == member.type_name) {
            Ok(member)
        } else {
            Err(Unknown::Ambiguous)
        }
    }

    /// The binding that spells out the type of this one, at the end of its aliases and macros. Those of the aliases
    /// that are pointers or arrays make it one. Types that `is_known` accepts are not looked into.
    pub fn type_of(&self, binding: &Binding, is_known: &dyn Fn(&[u8]) -> bool) -> Answer<Binding> {
        let mut last = binding.clone();
        for depth in 0.. {
            let Some(name) = Name::parse(&last.type_name) else { break };
            if words::is_builtin_type(name.last) || is_known(name.last) || name.qualifier == b"std::" {
                break;
            }
            self.source().budget.descend(depth).then_some(()).ok_or(Unknown::TooCostly)?;
            let mut next = match self.find(&name, last.at, &last.scope) {
                Ok(next)
                    if matches!(next.entity, Entity::Alias | Entity::Macro) && next.type_name != last.type_name =>
                {
                    next
                }
                Ok(next) if next.entity == Entity::TypeParameter => return Err(Unknown::Ambiguous),
                Ok(_) | Err(Unknown::Undeclared) => break,
                Err(unknown) => return Err(unknown),
            };
            if next.entity == Entity::Macro {
                let type_name = summary::words(&next.value).last().unwrap_or_default().to_vec();
                let is_pointer = next.value.contains(&b'*');
                next = Binding { specifiers: next.value, type_name, is_pointer, ..last.clone() };
            }
            (next.is_pointer, next.is_array) = (next.is_pointer || last.is_pointer, next.is_array || last.is_array);
            last = next;
        }
        Ok(last)
    }

    /// Whether the binding's own type is one of the project's classes or enums.
    pub fn is_class(&self, binding: &Binding) -> bool {
        let name = Name::parse(&binding.type_name).filter(|name| !words::is_builtin_type(name.last));
        name.is_some_and(|name| self.find(&name, binding.at, &binding.scope).is_ok_and(|it| it.entity == Entity::Class))
    }

    /// False if no mention of `name` in the file can declare it as a type. It is much cheaper than an outline.
    pub fn may_be_type(&self, name: &[u8]) -> bool {
        let source = self.source();
        source.mentions(name).filter(|word| !source.bytes[word.end..].starts_with(b"::")).any(|word| {
            let last = source.previous(word).map_or(&b""[..], |last| source.text(last));
            matches!(last, b"typename" | b"using" | b".")
                || words::is_class_key(last)
                || last != b"namespace" && source.precedes(word, ";")
        })
    }
}
