//! Blocks that ask for more shared memory than AMD's GPUs have.

use std::ops::Range;

use super::{constants, syntax};
use crate::diagnostic::Code;
use crate::lex::{Kind, Token};
use crate::translate::pass::Pass;

pub const ATTRIBUTES: &[&str] =
    &["cudaFuncAttributeMaxDynamicSharedMemorySize", "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"];
/// What every AMD GPU gives a block. `check` takes back what fits the GPUs that the user names.
const LEAST: i64 = 64 << 10;
/// Smaller arrays are not added up, which spares most files the table of brackets.
const NOTABLE: i64 = 4 << 10;

/// The braces and the arm of the last array, and the bytes in them so far.
pub type Total = (Option<(usize, Option<usize>)>, i64);

/// CUDA needs this call for any block with more than 48 KiB.
pub fn attribute(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    let size = source.next(word).filter(|next| next.is(b',')).and_then(|comma| syntax::parts(source, comma));
    let Some([size]) = size.as_deref().filter(|_| !pass.is_hip_code(word.start)) else { return false };
    let Some(range) = size.first().zip(size.last()).map(|(first, last)| first.start..last.end) else { return false };
    match constants::value(pass, size) {
        Some(bytes) => too_much(pass, bytes, range),
        None => pass.report(Code::DynamicSharedMemory, range, "dynamic shared memory", || {
            let message = "this asks for a large block of shared memory, and most AMD GPUs have only 64 KiB";
            (message.into(), "see that the size stays within the device's `sharedMemPerBlock`".into())
        }),
    }
    false
}

/// `__shared__ T name[a][b]`, added to the arrays before it in the same braces.
pub fn declaration(pass: &mut Pass, word: Token) -> bool {
    let Some((bytes, name)) = array(pass, word).filter(|&(bytes, _)| bytes >= NOTABLE) else { return false };
    if pass.arms.is_live(word.start) && !pass.is_hip_code(word.start) {
        let scope = pass.source.enclosing(word).map(|brace| (brace.start, pass.arms.index_at(word.start)));
        let (last, before) = pass.memory.shared;
        let total = bytes.saturating_add(if scope.is_some() && scope == last { before } else { 0 });
        pass.memory.shared = (scope, total);
        too_much(pass, total, name.range());
    }
    false
}

fn array(pass: &Pass, word: Token) -> Option<(i64, Token)> {
    let source = pass.source;
    let mut open = source.after(word.end).take(12).find(|token| token.is(b'[') || token.is(b';') || token.is(b'='))?;
    let name = source.previous(open).filter(|name| open.is(b'[') && name.kind == Kind::Word)?;
    let element = source.previous(name).filter(|_| source.next(open).is_some_and(|first| !first.is(b']')))?;
    let mut bytes = constants::size_of(source.text(element))?;
    for _ in 0..8 {
        let length = syntax::parts(source, open)?.pop()?;
        bytes = bytes.checked_mul(constants::value(pass, &length)?)?;
        match source.after(length.last()?.end).nth(1) {
            Some(next) if next.is(b'[') => open = next,
            _ => break,
        }
    }
    Some((bytes, name))
}

fn too_much(pass: &mut Pass, bytes: i64, range: Range<usize>) {
    if bytes > LEAST {
        pass.report(Code::SharedMemory, range, &format!("{bytes} bytes"), || {
            let kib = (bytes as u64).div_ceil(1024);
            let message = format!("a block needs {kib} KiB of shared memory; AMD GPUs have 64 KiB, and gfx950 has 160");
            (message, "use smaller tiles or fewer stages under `#ifdef __HIP_PLATFORM_AMD__`".into())
        });
    }
}
