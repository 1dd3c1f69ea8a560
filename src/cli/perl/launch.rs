//! `-hip-kernel-execution-syntax`. HIP compiles `<<<>>>` too, so a launch that the macro might misread stays.

use crate::edit::Edits;
use crate::lex::{Kind, Source, WordFilter};
use crate::syntax::Launch;

/// The text with `hipLaunchKernelGGL`, and the offsets in `text` of the launches that stay.
pub fn rewrite(text: &[u8]) -> (Vec<u8>, Vec<usize>) {
    let source = Source::new(text, &WordFilter::default());
    let (mut edits, mut left, mut out) = (Edits::default(), Vec::new(), Vec::new());
    for &at in &source.chevrons {
        let (mark, mut is_done) = (edits.mark(), true);
        let is_covered = source.budget.covers(|| {
            is_done = Launch::at(&source, at).is_none_or(|it| rewrite_one(&source, &it, &mut edits).is_some());
        });
        if !is_covered || !is_done || edits.has_refused_since(mark) {
            edits.undo_since(mark);
            left.push(at);
        }
    }
    edits.apply(text, &mut out);
    (out, left)
}

fn rewrite_one(source: &Source, launch: &Launch, edits: &mut Edits) -> Option<()> {
    let ((first, last), settings) = (launch.kernel(source)?, launch.settings(source)?);
    let ((open, close), closer) = (launch.arguments(source)?, launch.closer.clone()?);
    // The macro is a statement, and no directive may stand in its arguments.
    let before = source.previous(first);
    let is_statement = source.next(close).is_none_or(|next| next.is(b';'))
        && before.is_none_or(|it| it.kind == Kind::Word || b";{}):".iter().any(|&mark| it.is(mark)))
        && !source.says(before, "return");
    let next_directive = source.directives.partition_point(|directive| directive.start < first.start);
    let is_split = source.directives.get(next_directive).is_some_and(|directive| directive.start < close.end);
    let is_list = |setting: &std::ops::Range<usize>| source.bytes[setting.start] == b'{';
    if !is_statement || is_split || settings.iter().any(is_list) || !(2..=4).contains(&settings.len()) {
        return None;
    }
    let has = |range: std::ops::Range<usize>, byte| source.bytes[range].contains(&byte);
    let is_template = has(first.start..last.end, b'<');
    edits.insert(first.start, if is_template { "hipLaunchKernelGGL(HIP_KERNEL_NAME(" } else { "hipLaunchKernelGGL(" });
    edits.insert(last.end, if is_template { ")" } else { "" });
    edits.replace(launch.opener.clone(), ", ");
    // Braces do not hide a comma from the preprocessor.
    for setting in settings.iter().filter(|&setting| has(setting.clone(), b'{')) {
        edits.insert(setting.start, "(");
        edits.insert(setting.end, ")");
    }
    let comma = if source.next(open) == Some(close) { "" } else { ", " };
    edits.replace(closer, ", 0".repeat(4 - settings.len()));
    edits.replace(open.range(), comma);
    Some(())
}
