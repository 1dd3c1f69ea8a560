//! What `-ptx` writes: AMD's code as text, which builds can store and embed as they do PTX.
//! `mappings/compat/api/api_module.h` reads it, in programs that keep the header they were built with.

use base64::Engine;

const FIRST_LINE: &str = "// hipify-rs module, format 1: code for AMD GPUs in base64, and no PTX\n";

pub fn of(code: &[u8]) -> String {
    let lines =
        code.chunks(72).map(|bytes| format!("// {}\n", base64::engine::general_purpose::STANDARD.encode(bytes)));
    [FIRST_LINE.to_owned()].into_iter().chain(lines).collect()
}
