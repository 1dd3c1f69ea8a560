//! nvcc's phases that join their inputs.

use std::fs;

use super::device_link::OLD_DRIVER;
use super::driver::Driver;
use super::objects::{self, Survey};
use crate::error::{Error, IoContext, Result};
use crate::mappings::build_names;
use crate::plan::command::link::Link;
use crate::plan::command::strings;
use crate::plan::flags::{Flags, LinkItem};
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
        let survey = Survey::of(&objects, &self.flags);
        if survey.has_unlinked_bundles() && survey.has_embedded_code && kind != Kind::Static {
            let message = format!("the inputs of {output} hold device code from both of clang's offload drivers");
            return Err(Error::new(message, "compile them all again with one ROCm"));
        }
        let flags = self.link_flags(&survey);
        if self.phase == "device-link" {
            return self.device_link(&survey, &objects, &flags, &output).map(|done| u8::from(!done));
        }
        // As nvcc does, this links the device code and then the host's. On Windows clang can only do both at once.
        let device_linked = survey.has_embedded_code && kind != Kind::Static && !windows;
        if device_linked && !survey.unlinked().is_empty() && !self.says("no-device-link") {
            let Some(object) = self.link_embedded(&survey, &flags)? else { return Ok(1) };
            objects.push(object);
        }
        let command = if self.phase == "partial-link" {
            let mut words = strings(["-r", "-nostdlib"]);
            if !device_linked {
                words.extend(self.commands.device_linker(&flags)?);
                words.push("-no-hip-rt".into());
                words.extend(survey.has_unlinked_bundles().then(|| OLD_DRIVER.into()));
            }
            self.joining(&objects, &flags, words, &output)
        } else {
            if kind != Kind::Static && !self.says("dryrun") {
                self.commands.tools.require_link_library(&flags.library_dirs)?;
            }
            let runpath = &Runpath { rocm: self.rocm_runpath, ..Runpath::default() };
            let (output, objects, flags) = (&output, &objects, &flags);
            self.commands
                .link(&Link { kind, output, soname: false, objects, flags, runpath, exports: &[], device_linked })?
                .0
        };
        if kind == Kind::Static && !self.says("dryrun") {
            let _ = fs::remove_file(&output);
        }
        let Some(outcome) = self.execute(&command, false, None)? else { return Ok(1) };
        self.console.out(&outcome.stdout)?;
        self.tell_host_link();
        if self.phase != "run" || self.says("dryrun") {
            return Ok(0);
        }
        let program = std::path::absolute(&output).context("run", &output)?;
        let status = std::process::Command::new(program).args(self.arguments.values("driver", "run-args")).status();
        Ok(status.context("run", &output)?.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
    }

    /// nvcc links device code whenever there is some to link, with or without `-rdc`. clang has to be told, also which
    /// of its offload drivers made the code.
    fn link_flags(&self, survey: &Survey) -> Flags {
        let (mut flags, bundles) = (self.flags.clone(), survey.has_unlinked_bundles());
        let unlinked = bundles || !survey.unlinked().is_empty();
        if !self.says("dryrun") || unlinked {
            flags.relocatable = Some(unlinked && !self.says("no-device-link"));
        }
        if bundles {
            // Some releases miss the kernels of an archive that -l names.
            for item in &mut flags.link {
                if let Some(archive) =
                    objects::static_input(item, &self.flags).filter(|_| matches!(item, LinkItem::Library(_)))
                {
                    *item = LinkItem::File(archive);
                }
            }
            flags.link.insert(0, LinkItem::Flag(OLD_DRIVER.into()));
        } else if unlinked && self.commands.tools.windows {
            flags.link.insert(0, LinkItem::Flag("--offload-new-driver".into()));
        }
        if !survey.architectures.is_empty() {
            flags.architectures = survey.architectures.iter().cloned().collect();
        }
        if let Some(toolkit) = self.toolkit {
            // As in its linker scripts, a library that this ROCm lacks is missed only by code that calls it.
            let (tools, folders) = (self.commands.tools, flags.library_dirs.clone());
            let simulator = toolkit.record.runpath.first().filter(|_| toolkit.record.simulated);
            let is_missing = |name: &str| {
                build_names::libraries().any(|library| library.is_toolkits && library.hip == Some(name))
                    && tools.rocm().is_some_and(|rocm| rocm.library(name, simulator.map(AsRef::as_ref)).is_none())
                    && objects::library(name, &folders).is_none()
            };
            flags.link.retain(|item| !matches!(item, LinkItem::Library(name) if is_missing(name)));
        }
        if survey.openmp {
            flags.hip.push("-fopenmp".into());
            flags.link.insert(0, LinkItem::Flag("-fopenmp".into()));
        }
        flags
    }
}
