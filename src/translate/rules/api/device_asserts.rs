//! A test for the error of a failed `assert` in a kernel. Under ROCm the process has aborted by then.

use crate::diagnostic::Code;
use crate::lex::{Kind, Token};
use crate::syntax::{Expr, Form};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "device_asserts",
    task: "tell what this error code is used for",
    phase: Phase::Review,
    words: &["cudaErrorAssert", "CUDA_ERROR_ASSERT"],
    run,
};

/// A `switch` or a condition with more errors than this is a table of them.
const FEW: usize = 4;

fn run(pass: &mut Pass, words: &[Token]) {
    for &word in words {
        pass.attempt(word.range(), |pass| {
            let code = pass.outline.expression_at(word.start).filter(|_| !pass.is_hip_code(word.start));
            if code.is_some_and(|code| is_awaited(pass, code) == Some(true)) {
                let name = pass.source.string(word);
                pass.report(Code::DifferentMeaning, word.range(), &name, || {
                    (
                        format!(
                            "under ROCm a failed `assert` in a kernel aborts the process, so no call returns `{name}`"
                        ),
                        "to recover from it, let the kernel set a flag in memory instead".into(),
                    )
                });
            }
        });
    }
}

fn is_awaited(pass: &Pass, code: Expr) -> Option<bool> {
    let (user, around) = (code.parent()?, pass.outline.statements_around(code.token().start));
    let own = *around.first()?;
    let (handler, is_table) = match (user.form(), user.word()) {
        (Form::Binary, b"==" | b"!=") => {
            let tests = user.and_parents().last()?.parts().filter(|it| it.is(Form::Binary, "=="));
            (own.body().first().copied(), tests.count() > FEW)
        }
        (Form::Unary, b"case") => {
            let labels = around.iter().find(|it| it.keyword() == b"switch")?.body().into_iter();
            (own.following().next(), labels.filter(|it| it.keyword() == b"case").count() > FEW)
        }
        // The comparisons of test frameworks.
        _ => return Some(user.callee()?.word().ends_with(b"_EQ")),
    };
    let only_names_it = handler.and_then(|it| it.expressions().next()?.operands().last()).is_some_and(|it| {
        it.token().kind == Kind::Literal && it.parent().is_some_and(|user| user.form() != Form::Call)
    });
    Some(!is_table && !only_names_it)
}
