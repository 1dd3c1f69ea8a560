//! Bytes to tokens. Lexing never fails, and takes linear time.

mod token;

pub use token::{Kind, Token, Tokens};
