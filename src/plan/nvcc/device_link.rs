//! nvcc's `-dlink`: an object that holds the inputs' linked device code and registers it, for any linker.
//!
//! clang makes none. Its old offload driver makes one on the way to an archive. Its new one only links device code and
//! host code at once, so it is given a stub that has the inputs' device code and none of their host code.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use super::driver::{Driver, Source};
use super::objects::{self, Embedded, MARK, Survey};
use crate::error::{Error, IoContext, Result};
use crate::plan::command::{Command, strings};
use crate::plan::flags::{Flags, Language};
use crate::plan::quote::operand;
use crate::plan::run::execute::Execution;

pub const OLD_DRIVER: &str = "--no-offload-new-driver";
const WAY_OUT: &str = "leave out the -dlink step, and link with nvcc";

impl Driver<'_> {
    /// Flags that make a relocatable object refer to its device link, as nvcc's and the old driver's do. Without
    /// that, a linker would leave the device link in its archive, or not miss it, and the program have no GPU code.
    pub(super) fn marking(&self, source: &Source) -> Result<Vec<String>> {
        let tool = self.tool(source, &[])?;
        let is_relocatable = source.language == Language::Hip && tool.flags.iter().any(|flag| flag == "-fgpu-rdc");
        if !is_relocatable || self.commands.tools.windows || self.says("dryrun") {
            return Ok(Vec::new());
        }
        let words = [&tool.program[..], &tool.flags, &strings(["-###", "-c", &operand(&source.file)])].concat();
        let steps = Execution { launcher: &[], words: &words, tracking: None }.run()?.stderr;
        if !bstr::ByteSlice::contains_str(&steps[..], "-fembed-offload-object") {
            return Ok(Vec::new());
        }
        let mark = format!(
            "{MARK}{:016x}",
            xxhash_rust::xxh3::xxh3_64(format!("{} {}", self.scratch, source.file).as_bytes())
        );
        let text = format!(
            "#ifndef __HIP_DEVICE_COMPILE__\n#pragma clang system_header\n\
             extern \"C\" __attribute__((visibility(\"hidden\"))) const char {mark};\n\
             __attribute__((used, retain)) static const char* const {mark}_needed = &{mark};\n#endif\n"
        );
        Ok(vec!["-include".into(), self.write_scratch("mark.h", text.as_bytes())?])
    }

    /// Whether it succeeded.
    pub(super) fn device_link(&self, survey: &Survey, objects: &[String], flags: &Flags, output: &str) -> Result<bool> {
        let object = match (survey.has_unlinked_bundles(), !survey.unlinked().is_empty()) {
            (true, _) => self.link_bundles(objects, flags)?,
            (false, true) if self.commands.tools.windows => {
                return Err(Error::new(format!("on Windows this clang cannot make {output}"), WAY_OUT));
            }
            (false, true) => self.link_embedded(survey, flags)?,
            (false, false) => self.compile_stub("typedef int no_device_code;\n", Vec::new())?,
        };
        if let Some(object) = object.as_ref().filter(|_| !self.says("dryrun")) {
            fs::copy(object, output).context("write", output)?;
        }
        Ok(object.is_some())
    }

    /// A command that takes the objects and static libraries.
    pub(super) fn joining(&self, objects: &[String], flags: &Flags, words: Vec<String>, output: &str) -> Command {
        let mut rest = objects.to_vec();
        let libraries = objects::static_inputs(flags);
        rest.extend(libraries.iter().map(|file| operand(&self.commands.places.spell(file))));
        rest.extend(["-o".into(), self.commands.output_for_hip(output)]);
        self.commands.hip_command(words, rest)
    }

    fn link_bundles(&self, objects: &[String], flags: &Flags) -> Result<Option<String>> {
        let archive = self.scratch_file("device.a");
        let words = [self.commands.device_linker(flags)?, strings([OLD_DRIVER, "--emit-static-lib"])].concat();
        let command = self.joining(objects, flags, words, &archive);
        let done = self.execute(&command, false, None)?;
        if done.is_none() || self.says("dryrun") {
            return Ok(done.map(|_| archive));
        }
        let bytes = fs::read(&archive).context("read", &archive)?;
        let object = objects::device_object(&bytes, archive.as_ref()).ok_or_else(|| self.made_none())?;
        self.write_scratch("device.o", &object).map(Some)
    }

    /// The object, in the scratch folder. `None` means that a tool failed.
    pub(super) fn link_embedded(&self, survey: &Survey, flags: &Flags) -> Result<Option<String>> {
        let (unlinked, mut images) = (survey.unlinked(), Vec::new());
        for (_, code) in &unlinked {
            images.extend(&code.images);
            images.resize(images.len().next_multiple_of(8), 0);
        }
        let embedding = format!("-fembed-offload-object={}", self.write_scratch("images", &images)?);
        let Some(stub) = self.compile_stub(&stub(&unlinked), vec!["-Xclang".into(), embedding])? else {
            return Ok(None);
        };
        // clang names the object's own table of kernels after its output, and one program may hold several.
        let object = self.scratch_file(&format!("device-{:016x}.o", xxhash_rust::xxh3::xxh3_64(&images)));
        // The code says which GPUs it is for.
        let mut words = self.commands.relocatable_linker(flags, &[]);
        words.extend(strings(["--offload-new-driver", "-r", "-nostdlib", "-no-hip-rt"]));
        let command = self.commands.hip_command(words, vec![stub, "-o".into(), self.commands.output_for_hip(&object)]);
        if self.execute(&command, false, None)?.is_none() {
            return Ok(None);
        }
        match self.says("dryrun") || objects::has_linked_code(&fs::read(&object).context("read", &object)?) {
            true => Ok(Some(object)),
            false => Err(self.made_none()),
        }
    }

    fn compile_stub(&self, text: &str, mut flags: Vec<String>) -> Result<Option<String>> {
        let (source, object) = (self.write_scratch("stub.c", text.as_bytes())?, self.scratch_file("stub.o"));
        flags.extend((!self.commands.tools.windows).then(|| "-fPIC".into()));
        flags.extend(strings(["-w", "-x", "c"]));
        let tool = self.commands.hip_command(flags, Vec::new()).tool;
        let command = Command::compile(&tool, &source, &self.commands.output_for_hip(&object), None);
        Ok(self.execute(&command, false, None)?.map(|_| object))
    }

    fn made_none(&self) -> Error {
        Error::new(format!("{} linked no device code, though the inputs have some", self.commands.tools.hip), WAY_OUT)
    }
}

/// C that defines the marks, and copies the inputs' records into a table of its own before clang's code registers
/// that. The references are weak, because the linker may have no use for a member of an archive.
fn stub(unlinked: &[(&[String], &Embedded)]) -> String {
    let (mut text, mut copies, mut size) = (String::new(), String::new(), 0);
    text += "#pragma GCC visibility push(hidden)\n";
    text.extend(unlinked.iter().flat_map(|(marks, _)| *marks).map(|mark| format!("const char {mark} = 0;\n")));
    let entries: BTreeMap<_, _> = unlinked.iter().flat_map(|(_, code)| &code.entries).collect();
    for (symbol, (_, length)) in &entries {
        let _ = writeln!(text, "extern const char at{size}[] __asm__({}) __attribute__((weak));", literal(symbol));
        let _ = writeln!(copies, "if (at{size}) __builtin_memcpy(table + {size}, at{size}, {length});");
        size += length;
    }
    if let Some((section, _)) = entries.values().next() {
        let _ = writeln!(
            text,
            "static char table[{size}] __attribute__((used, aligned(8), section({})));",
            literal(section)
        );
        let _ = writeln!(text, "__attribute__((constructor(0))) static void gather(void) {{\n{copies}}}");
    }
    text
}

fn literal(text: &str) -> String {
    let escaped = |byte: u8| match byte.is_ascii_alphanumeric() || b"._".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}
