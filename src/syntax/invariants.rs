//! What must hold of the outline of any bytes at all.

use super::{Divergence, Lookup, Outline, Summary, expression};
use crate::lex::{Kind, Source, Tokens, WordFilter};
use crate::preprocess::{Arms, Known, Macros};

/// Asks every question at every word.
pub fn assert_invariants<'a>(bytes: &'a [u8], known: Known<'a>) {
    let source = Source::new(bytes, &WordFilter::default());
    let (arms, macros) = (Arms::of(&source, known), Macros::of(&source));
    let outline = Outline::of(&source, &macros);
    let lookup = Lookup { outline: &outline, arms: &arms, headers: &() };
    Summary::of(&outline, &arms);
    let divergence = Divergence::new(lookup);
    for word in Tokens::new(bytes, source.start()..bytes.len()).filter(|token| token.kind == Kind::Word) {
        source.budget.renew();
        let at = word.start;
        assert!(outline.block_at(at).ok().is_none_or(|block| block.start <= at && at <= block.end));
        assert!(outline.statement_at(at).ok().flatten().is_none_or(|statement| statement.range.contains(&at)));
        let body =
            outline.function_at(at).ok().flatten().map(|function| function.body.clone().expect("it holds the word"));
        assert!(body.is_none_or(|body| body.start <= at && at <= body.end));
        assert!(expression::operand_start(&source, word).is_none_or(|first| first.start <= at));
        if let Ok(Some(declaration)) = outline.declared_by(word) {
            assert_eq!(declaration.name.start, at);
            _ = (declaration.parameters(&source), lookup.bytes_of(declaration));
        }
        _ = lookup.operand(word).and_then(|binding| lookup.type_of(&binding, &|_| false));
        _ = (lookup.value(word.range()), lookup.space_at(at), outline.function_taking(at));
        if let Some(expression) = outline.expression_at(at) {
            assert!(expression.and_parents().all(|it| it.range().contains(&at)));
            _ = (divergence.shape(expression), divergence.threads_at(expression), lookup.origin(expression));
        }
    }
}
