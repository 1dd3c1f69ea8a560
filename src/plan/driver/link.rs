//! nvcc's phases that join their inputs.

use std::fs;

use super::Driver;
use super::objects::{self, Survey};
use crate::error::{Error, IoContext, Result};
use crate::plan::command::{Command, strings};
use crate::plan::flags::{Flags, LinkItem};
use crate::plan::link::Link;
use crate::plan::spec::{Kind, Runpath};

impl Driver<'_> {
    pub(super) fn link_all(&self) -> Result<u8> {
        let windows = self.commands.tools.windows;
        let (kind, unix, on_windows) = match self.phase {
            "archive" => (Kind::Static, "a.a", "a.lib"),
            "device-link" | "partial-link" => (Kind::Program, "a_dlink.o", "a_dlink.obj"),
            _ if self.says("shared") => (Kind::Shared, "a.out", "a.dll"),
            _ => (Kind::Program, "a.out", "a.exe"),
        };
        let output = self.output(if windows { on_windows } else { unix });
        if self.cleans(&output) {
            return Ok(0);
        }
        let mut objects = Vec::new();
        for source in &self.sources {
            let object = self.scratch_file(&format!("{}.{}", objects.len(), if windows { "obj" } else { "o" }));
            if !self.compile(source, &object)? {
                return Ok(1);
            }
            objects.push(object);
        }
        let flags = self.link_flags(&objects);
        if self.phase == "device-link" {
            return self.device_link(&objects, &flags, &output).map(|done| u8::from(!done));
        }
        let command = if self.phase == "partial-link" {
            self.joining(&objects, &flags, strings(["-r", "-nostdlib", "-no-hip-rt"]), &output)?
        } else {
            let (runpath, exports) = (&Runpath::default(), &[]);
            self.commands
                .link(&Link {
                    kind,
                    output: &output,
                    soname: false,
                    objects: &objects,
                    flags: &flags,
                    runpath,
                    exports,
                })?
                .0
        };
        if kind == Kind::Static && !self.says("dryrun") {
            let _ = fs::remove_file(&output);
        }
        let Some(outcome) = self.execute(&command, false, None)? else { return Ok(1) };
        self.console.out(&outcome.stdout)?;
        if self.phase != "run" || self.says("dryrun") {
            return Ok(0);
        }
        let program = std::path::absolute(&output).context("run", &output)?;
        let status = std::process::Command::new(program).args(self.arguments.values("driver", "run-args")).status();
        Ok(status.context("run", &output)?.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
    }

    /// nvcc links device code whenever there is some to link, with or without `-rdc`. clang has to be told.
    fn link_flags(&self, objects: &[String]) -> Flags {
        let (survey, mut flags) = (Survey::of(objects, &self.flags), self.flags.clone());
        if !self.says("dryrun") || survey.needs_device_link() {
            flags.relocatable = Some(survey.needs_device_link() && !self.says("no-device-link"));
        }
        if !survey.architectures.is_empty() {
            flags.architectures = survey.architectures.into_iter().collect();
        }
        if survey.openmp {
            flags.hip.push("-fopenmp".into());
            flags.link.insert(0, LinkItem::Flag("-fopenmp".into()));
        }
        flags
    }

    /// clang makes the object that `-dlink` asks for only on the way to something else, such as an archive.
    fn device_link(&self, objects: &[String], flags: &Flags, output: &str) -> Result<bool> {
        if flags.relocatable != Some(true) {
            let empty = self.scratch_file("empty.c");
            fs::write(&empty, "typedef int no_device_code;\n").context("write", &empty)?;
            let tool = self.commands.compiler(crate::plan::Language::C, &Flags::default())?;
            return Ok(self.execute(&Command::compile(&tool, &empty, output, None), false, None)?.is_some());
        }
        let archive = self.scratch_file("device.a");
        let command = self.joining(objects, flags, strings(["--emit-static-lib"]), &archive)?;
        let done = self.execute(&command, false, None)?.is_some();
        if done && !self.says("dryrun") {
            let bytes = fs::read(&archive).context("read", &archive)?;
            let object = objects::device_object(&bytes).ok_or_else(|| {
                let message = format!("{} made no device code for {output}", self.commands.tools.hip);
                Error::new(message, "leave out the -dlink step, and link with nvcc")
            })?;
            fs::write(output, object).context("write", output)?;
        }
        Ok(done)
    }

    /// A command that takes the objects and static libraries, and links their device code.
    fn joining(&self, objects: &[String], flags: &Flags, mode: Vec<String>, output: &str) -> Result<Command> {
        let mut rest = objects.to_vec();
        let libraries = objects::static_inputs(flags);
        rest.extend(libraries.iter().map(|file| crate::plan::quote::operand(&self.commands.places.spell(file))));
        rest.extend(["-o".into(), self.commands.output_for_hip(output)]);
        Ok(self.commands.hip_command([self.commands.device_linker(flags)?, mode].concat(), rest))
    }
}
