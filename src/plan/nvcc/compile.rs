//! nvcc's phases that take each source on its own.

use std::fs;
use std::path::Path;

use super::driver::{Driver, Source};
use super::module_text;
use crate::error::{Error, IoContext, Result};
use crate::output::MANIFEST;
use crate::paths::with_forward_slashes;
use crate::plan::command::{Command, Tool, Tracking, strings};
use crate::plan::flags::Language;
use crate::plan::quote::operand;
use crate::plan::run::headers;
use crate::simulate::EMITS_BITCODE;
use crate::toolkit::Toolkit;

impl Driver<'_> {
    pub(super) fn compile_each(&self) -> Result<u8> {
        if self.sources.is_empty() {
            return Err(Error::new("there is no source to compile", "name a .cu, .cpp or .c file"));
        }
        if self.sources.len() > 1 && (self.says("output") || self.says("depfile")) {
            return Err(Error::new(
                "-o and -MF name one file, but there are several sources",
                "compile them one by one",
            ));
        }
        for source in &self.sources {
            let succeeded = match self.phase {
                "preprocess" => self.preprocess(source)?,
                "device" | "compile" => {
                    let output = self.output(&self.default_name(source));
                    self.cleans(&output) || self.compile(source, &output)?
                }
                _ => self.dependencies(source)?,
            };
            if !succeeded {
                self.console.compiled(false);
                return Ok(1);
            }
        }
        Ok(0)
    }

    /// Under `-clean`, removes what would be made.
    pub(super) fn cleans(&self, output: &str) -> bool {
        if self.says("clean") && !self.says("dryrun") {
            let _ = fs::remove_file(output);
        }
        self.says("clean")
    }

    fn default_name(&self, source: &Source) -> String {
        let device = self.arguments.requests.iter().find(|(row, _)| row.action == "phase" && row.result == "device");
        let object = if self.commands.tools.windows { "obj" } else { "o" };
        let stem = Path::new(&source.spelled).file_stem().unwrap_or_default().display();
        format!("{stem}.{}", device.map_or(object, |(row, _)| &row.short[1..]))
    }

    pub(super) fn compile(&self, source: &Source, output: &str) -> Result<bool> {
        let mut extra = self.prefix_maps(source)?;
        if self.phase == "device" {
            if source.language != Language::Hip {
                return Err(Error::new(format!("{} has no device code", source.spelled), "pass `-x cu` if it is CUDA"));
            }
            // A module is loaded on its own, so it is never relocatable. Its kernels are launched by name, with any block.
            extra.extend(strings(["--offload-device-only", "-fno-gpu-rdc", "-DHIPIFY_NO_INFERRED_BOUNDS"]));
        } else {
            extra.extend(self.marking(source)?);
        }
        extra.extend(self.answering_probe(&source.spelled)?);
        let tool = self.tool(source, &extra)?;
        let code =
            self.arguments.requests.iter().any(|(row, _)| row.short == "-ptx").then(|| self.scratch_file("code"));
        let (all, users) = (self.says("dependencies"), self.says("user-dependencies"));
        let scratch = self.scratch_file("headers.d");
        let tracking = (all || users).then(|| (Tracking::of(source.language, &tool), scratch.as_str()));
        let name = code.as_deref().unwrap_or(output);
        let name = if source.language == Language::Hip { self.commands.output_for_hip(name) } else { name.to_owned() };
        // Without a pass for the host, clang writes no depfile. Its log has the headers.
        let depfile = tracking.map(|(_, file)| file).filter(|_| self.phase != "device");
        let command = Command::compile(&tool, &source.file, &name, depfile);
        let outcome = self.execute(&command, true, tracking)?;
        self.console.compiled(outcome.is_some());
        let Some(outcome) = outcome else { return Ok(false) };
        self.console.out(&outcome.stdout)?;
        if let Some(code) = code.filter(|_| !self.says("dryrun")) {
            self.deliver(Some(output), module_text::of(&fs::read(&code).context("read", &code)?).as_bytes())?;
        }
        if tracking.is_some() {
            let linked = self.phase != "compile" && self.phase != "device";
            let target = if linked { self.output(&self.default_name(source)) } else { output.to_owned() };
            let beside = Path::new(&target).with_extension("d").to_string_lossy().into_owned();
            self.deliver(
                Some(self.value("depfile").unwrap_or(&beside)),
                self.rule(&target, source, outcome.headers, users).as_bytes(),
            )?;
        }
        Ok(true)
    }

    fn prefix_maps(&self, source: &Source) -> Result<Vec<String>> {
        Ok(self.commands.places.prefix_maps(&source.spelled, &self.tool(source, &[])?.flags))
    }

    /// Like nvcc, this shows the device's side of a CUDA file.
    fn preprocess(&self, source: &Source) -> Result<bool> {
        let mut tool = Tool::clone(&*self.tool(source, &self.prefix_maps(source)?)?);
        let mut rest = strings(["-E"]);
        if source.language == Language::Hip {
            let mut seen = false;
            tool.flags.retain(|flag| !flag.starts_with("--offload-arch=") || !std::mem::replace(&mut seen, true));
            if let Some(at) = tool.flags.windows(2).position(|pair| pair == EMITS_BITCODE) {
                tool.flags.drain(at..at + 2);
            }
            rest.extend(strings(["--offload-device-only", "--no-gpu-bundle-output", "-o", "-"]));
        }
        rest.push(operand(&source.file));
        let Some(outcome) = self.execute(&Command { tool: tool.into(), rest }, false, None)? else { return Ok(false) };
        let mut text = self.original(&outcome.stdout);
        if self.toolkit.is_some() && source.language == Language::Hip {
            // Compiler caches take this text for all that the object depends on, and it lacks the host's side.
            let manifest = fs::read(self.commands.places.out.as_path().join(MANIFEST)).unwrap_or_default();
            // They also learn from it which files to watch.
            for file in self.commands.places.sources().map(|file| self.commands.places.spell_canonical(file)) {
                text.extend(format!("# 1 \"{}\"\n", file.replace('\\', "\\\\").replace('"', "\\\"")).bytes());
            }
            text.extend(format!("/* hipify-rs {:016x} */\n", xxhash_rust::xxh3::xxh3_64(&manifest)).bytes());
        }
        self.deliver(self.value("output"), &text).map(|()| true)
    }

    fn dependencies(&self, source: &Source) -> Result<bool> {
        let (tool, scratch) = (self.tool(source, &[])?, self.scratch_file("headers.d"));
        let rest = match tool.msvc {
            true => strings(["/Zs", "/showIncludes", &source.file]),
            false => {
                strings(["-E", "-MD", "-MF", &scratch, "-o", &self.scratch_file("text.i"), &operand(&source.file)])
            }
        };
        let tracking = Some((Tracking::of(source.language, &tool), scratch.as_str()));
        let Some(outcome) = self.execute(&Command { tool, rest }, false, tracking)? else { return Ok(false) };
        let name = self.default_name(source);
        let target = self.value("output-folder").map_or(name.clone(), |folder| format!("{folder}/{name}"));
        let rule = self.rule(&target, source, outcome.headers, self.phase == "user-dependencies");
        self.deliver(self.value("depfile").or(self.value("output")), rule.as_bytes()).map(|()| true)
    }

    /// A rule for make that names the originals. Our own headers are gone when make looks.
    fn rule(&self, target: &str, source: &Source, read: Vec<String>, only_users: bool) -> String {
        let original = |path: String| match self.origins.source(&path) {
            Some(original) => Some(self.commands.places.spell_canonical(original)),
            None => Some(path).filter(|path| !only_users && !Path::new(path).starts_with(&self.scratch)),
        };
        let read = read.into_iter().filter(|path| *path != source.file).filter_map(original);
        // A toolkit's nvcc holds those headers, and changes with its choices.
        let program = self.toolkit.map(Toolkit::nvcc).map(|nvcc| with_forward_slashes(&nvcc));
        let paths = headers::distinct([source.spelled.clone()].into_iter().chain(read).chain(program));
        let named = self.arguments.values("driver", "target");
        let mut rule =
            headers::rule(&if named.is_empty() { headers::escaped(target) } else { named.join(" ") }, &paths);
        rule.extend(
            paths[1..].iter().filter(|_| self.says("phony")).map(|path| format!("\n{}:\n", headers::escaped(path))),
        );
        rule
    }

    /// Writes to a file, or with none to standard output.
    fn deliver(&self, file: Option<&str>, bytes: &[u8]) -> Result<()> {
        match file.filter(|file| *file != "-") {
            _ if self.says("dryrun") => Ok(()),
            Some(file) => fs::write(file, bytes).context("write", file),
            None => self.console.out(bytes),
        }
    }
}
