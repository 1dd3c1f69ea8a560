//! A file's conditionals, decided again with what other files say of their macros.

use super::Arms;
use super::lanes::DEVICE;
use super::macros::{Macros, State};
use crate::lex::{Source, WordFilter};
use crate::translate::{Context, Role};

pub struct Reach {
    arms: Arms,
    /// The first byte after the byte order mark.
    pub start: usize,
}

impl Reach {
    /// The compiler's macros and the flags win over `known`.
    pub fn of(context: &Context, bytes: &[u8], role: Role, known: &[(Vec<u8>, State)]) -> Self {
        let source = Source::new(bytes, &WordFilter::default());
        let mut macros = Macros::new(&context.predefined, &context.target, role);
        for (name, state) in known {
            if macros.get(name)[DEVICE] == State::Unknown {
                macros.set(name, [*state; 6]);
            }
        }
        let mut arms = Arms::shaped(&source);
        arms.evaluate(&source, context, macros);
        Self { arms, start: source.start() }
    }

    pub fn is_live(&self, at: usize) -> bool {
        self.arms.is_live(at)
    }

    pub fn is_on_device(&self, at: usize) -> bool {
        self.arms.may_reach(at, DEVICE)
    }
}
