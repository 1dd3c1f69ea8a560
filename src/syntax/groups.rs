//! Which threads a cooperative group has.

use std::ops::Range;

use super::expr::Expr;
use super::lookup::Lookup;
use super::tree::Form;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Block,
    /// With its size, if that is known.
    Tile(Option<i64>),
    /// The lanes that were active when it was made.
    Coalesced,
}

impl<'l> Lookup<'l> {
    /// By the function that made it, or else by its declared type.
    pub fn group(&self, object: Expr<'l>) -> Option<Group> {
        let made = self.origin(object).callee().and_then(|it| self.group_in(it.range()));
        made.or_else(|| {
            let variable = self.declaration_of(object.token()).ok().filter(|_| object.form() == Form::Name)?;
            self.group_in(self.declaration_behind(&variable)?.specifiers.clone())
        })
    }

    fn group_in(&self, name: Range<usize>) -> Option<Group> {
        let source = self.source();
        let mut tokens = source.within(name);
        while let Some(token) = tokens.next() {
            return Some(match source.text(token) {
                b"this_thread_block" | b"thread_block" => Group::Block,
                b"coalesced_threads" | b"coalesced_group" => Group::Coalesced,
                b"tiled_partition" | b"thread_block_tile" => {
                    let size = tokens.next().zip(tokens.find(|it| it.is(b',') || it.is(b'>')));
                    Group::Tile(size.and_then(|(open, close)| self.value(open.end..close.start)))
                }
                _ => continue,
            });
        }
        None
    }
}
