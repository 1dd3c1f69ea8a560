//! Bytes to tokens. Lexing never fails, and takes linear time.

mod brackets;
mod classify;
mod directive;
pub mod encoding;
mod filter;
mod scan;
mod source;
mod token;

pub use directive::{Directive, Verb};
pub use filter::WordFilter;
pub use source::Source;
pub use token::{Kind, Token, Tokens, is_spliced, is_word_byte, line_end, word_end};
