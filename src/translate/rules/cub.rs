//! Behind `using namespace cub` or an alias, CUB's warp primitives go unseen by the tables. So the namespace itself
//! becomes one in which they have 32 lanes.

use super::names;
use crate::lex::Token;
use crate::translate::pass::Pass;

pub fn namespace(pass: &mut Pass, word: Token) -> bool {
    let is_imported = pass.source.precedes(word, ";") && names::names_namespace(pass.source, word, word);
    if is_imported {
        pass.replace_with(word, "hipify_cub", "cub_names.h");
    }
    is_imported
}
