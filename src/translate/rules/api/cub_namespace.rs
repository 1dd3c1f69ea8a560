//! Behind `using namespace cub` or an alias, CUB's warp primitives go unseen by the tables. So the namespace itself
//! becomes one in which they have 32 lanes.

use crate::lex::Token;
use crate::mappings::{Header, RowKind};
use crate::translate::{Name, Pass, Phase, Rule};

pub const RULE: Rule =
    Rule { name: "cub_namespace", task: "port this use of `cub`", phase: Phase::Port, words: &[], run };

fn run(pass: &mut Pass, _: &[Token]) {
    let is_cub = |name: &Name| name.row.kind == RowKind::Namespace && name.row.cuda == "cub";
    pass.each_name(is_cub, |pass, name| {
        if pass.source.precedes(name.last, ";") && pass.edits.is_free(name.range()) {
            pass.replace_with(name.first, "hipify_cub", Header::CubNames);
        }
    });
}
