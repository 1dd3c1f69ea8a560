//! On ROCm torch's own warp helpers span the wavefront, and their header is never translated. So a call gets the width.

use std::cell::OnceCell;

use memchr::memmem;

use super::syntax;
use crate::diagnostic::Code;
use crate::lex::Token;
use crate::mappings::Needs;
use crate::translate::pass::Pass;

pub const HELPERS: &[&str] =
    &["WARP_BALLOT", "WARP_SHFL", "WARP_SHFL_DOWN", "WARP_SHFL_UP", "WARP_SHFL_XOR", "WarpReduceMax", "WarpReduceSum"];

#[derive(Default)]
pub struct Seen<'a> {
    /// Projects often have helpers of their own with these names.
    own: Vec<&'a [u8]>,
    /// Whether the file includes torch's header for them, and whether it knows of wider warps.
    mentions: OnceCell<[bool; 2]>,
}

pub fn helper(pass: &mut Pass, word: Token) -> bool {
    let (source, name) = (pass.source, pass.source.text(word));
    if pass.context.target.torch.is_none() || pass.is_hip_code(word.start) || pass.memory.torch.own.contains(&name) {
        return false;
    }
    if syntax::follows_type(source, word) || syntax::definition_of(source, word).is_some() {
        pass.memory.torch.own.push(name);
        return false;
    }
    let open = source.next(word).filter(|token| token.is(b'('));
    let Some(arguments) = open.and_then(|open| syntax::parts(source, open)) else { return false };
    let (is_shuffle, is_ballot) = (name.starts_with(b"WARP_SHFL"), name == b"WARP_BALLOT");
    let is_torchs_reduction = source.before(word).nth(2).is_some_and(|scope| source.text(scope) == b"cuda_utils");
    if arguments.len() != 1 + usize::from(is_shuffle) || !is_shuffle && !is_ballot && !is_torchs_reduction {
        return false;
    }
    let mentions =
        || ["/DeviceUtils.cuh", "C10_WARP_SIZE"].map(|text| memmem::find(source.bytes, text.as_bytes()).is_some());
    match (*pass.memory.torch.mentions.get_or_init(mentions), arguments.last().and_then(|last| last.last())) {
        ([_, true], _) => {}
        ([true, _], Some(last)) if is_shuffle => {
            pass.edits.insert(last.end, ", hipify_warpSize");
            pass.need(word.start, Needs::named("warp_size.h"));
        }
        ([true, _], _) if is_ballot => pass.replace_with(word, "hipify_ballot", "warp.h"),
        _ => pass.report(Code::DifferentMeaning, word.range(), &source.string(word), || {
            let help = "if this is torch's and the code assumes 32 lanes, pass `warpSize` as the width or use CUDA's own functions";
            (format!("torch's `{}` spans the whole wavefront, which may have 64 lanes", source.string(word)), help.into())
        }),
    }
    true
}
