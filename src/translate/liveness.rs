//! A file's conditionals, decided again with what other files say of their macros.

use super::{Context, Role};
use crate::lex::{Source, WordFilter};
use crate::preprocess::views::DEVICE;
use crate::preprocess::{Arms, State};

pub struct Liveness {
    arms: Arms,
    /// The first byte after the byte order mark.
    pub start: usize,
}

impl Liveness {
    /// The compiler's macros and the flags win over `others`.
    pub fn of(context: &Context, bytes: &[u8], role: Role, others: &[(Vec<u8>, State)]) -> Self {
        let (source, mut known) = (Source::new(bytes, &WordFilter::default()), context.known(role));
        for (name, state) in others {
            if known.get(name)[DEVICE] == State::Unknown {
                known.set(name, [*state; 6]);
            }
        }
        Self { arms: Arms::of(&source, known), start: source.start() }
    }

    pub fn is_live(&self, at: usize) -> bool {
        self.arms.is_live(at)
    }

    pub fn is_on_device(&self, at: usize) -> bool {
        self.arms.may_compile(at, DEVICE)
    }
}
