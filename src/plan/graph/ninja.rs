//! Writes `build.ninja`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::rc::Rc;

use super::{Graph, Unit};
use crate::error::{Error, Result};
use crate::plan::command::tools::Tools;
use crate::plan::command::{Command, Tool, Tracking};
use crate::plan::layout::{STATE, plain, receipt};
use crate::plan::quote::{ninja_path, ninja_value};

/// What every release starts the file with.
pub const SIGN: &str = "# Written by hipify-rs";

pub struct Ninja<'a> {
    pub graph: &'a Graph,
    pub tools: &'a Tools,
    /// This program, as OUT sees it.
    pub program: &'a str,
    pub depth: usize,
}

impl Ninja<'_> {
    /// The file that first plans again. It always does, because ninja's times do not show every change, and our own
    /// check is quick.
    pub fn complete(&self) -> Result<String> {
        let mut text = self.steps(&[])?;
        // From an alias of OUT, Windows does not find what lies above it. ninja then runs those steps every time.
        let links = self.graph.targets.iter().flat_map(|target| &target.linked);
        let above = links.flat_map(|link| &link.inputs).filter(|input| self.tools.windows && input.starts_with("../"));
        let above = optional(&Vec::from_iter(above.collect::<BTreeSet<_>>()))?;
        let replan = self.line(&[self.program, "replan"])?;
        let _ = write!(
            text,
            "\nrule replan\n  command = {replan}\n  description = Looking for changes\n  generator = 1\n  restat = 1\n  \
             pool = console\nbuild build.ninja: replan {STATE}/always\nbuild {STATE}/always: phony\n{above}"
        );
        Ok(text)
    }

    /// Only the compiles and links. The units in `first` start before the others.
    pub fn steps(&self, first: &[&Unit]) -> Result<String> {
        // One pool, because the depths of several would add up.
        let mut text = format!(
            "{SIGN}. Do not edit it.\nninja_required_version = 1.8\nbar = |\n\npool jobs\n  depth = {}\n\n",
            self.depth
        );
        let step = self.line(&[self.program, "step"])?;
        let launcher: Vec<_> = self.tools.launcher.iter().map(|word| format!("--launcher={word}")).collect();
        let launcher: String =
            launcher.iter().map(|word| Ok(format!(" {}", self.line(&[word])?))).collect::<Result<_>>()?;
        let (flag, deps) = match self.tools.windows {
            true => (" --depfile", "gcc\n  depfile = $out.d"),
            false => ("", "msvc"),
        };
        for headers in ["hip", "gnu", "msvc"] {
            let _ = writeln!(
                text,
                "rule {headers}\n  command = {step} --headers={headers}{flag}{launcher} --key=$key --output=$out -- $run\n  \
                 description = Compiling $name\n  deps = {deps}\n  pool = jobs"
            );
        }
        let _ = writeln!(
            text,
            "rule link\n  command = {step} --key=$key --output=$out -- $run\n  description = Linking $out\n  pool = jobs"
        );

        let mut shared: Vec<Rc<Tool>> = Vec::new();
        let early: rustc_hash::FxHashSet<_> = first.iter().map(|unit| &unit.object).collect();
        let units = self.graph.targets.iter().flat_map(|target| &target.units);
        for unit in first.iter().copied().chain(units.filter(|unit| !early.contains(&unit.object))) {
            self.compile(unit, &mut shared, &mut text)?;
        }
        let mut defaults: Vec<_> = first.iter().map(|unit| unit.object.clone()).collect();
        for target in &self.graph.targets {
            let objects: Vec<_> = target.units.iter().map(|unit| unit.object.clone()).collect();
            let Some(linked) = &target.linked else {
                defaults.extend(objects);
                continue;
            };
            let inputs = paths(&[objects, linked.inputs.clone()].concat())?;
            let _ = writeln!(
                text,
                "\nbuild{}: link{inputs}{}",
                paths(&[&linked.output])?,
                tail(&linked.output, &linked.command)
            );
            let response = format!("{STATE}/{}.rsp", plain(&linked.output).replace('/', "~~"));
            if !self.respond(&linked.command, &response, &mut text)? {
                let _ = writeln!(text, "  run = {}", self.line(&linked.command.words().collect::<Vec<_>>())?);
            }
            defaults.push(linked.output.clone());
        }
        let receipts: Vec<_> = self.graph.steps().map(|(output, _)| receipt(output)).collect();
        let _ = write!(text, "\n# A step runs if its receipt is missing.\n{}", optional(&receipts)?);
        let _ = writeln!(text, "\ndefault{}", paths(&defaults)?);
        Ok(text)
    }

    fn compile(&self, unit: &Unit, shared: &mut Vec<Rc<Tool>>, text: &mut String) -> Result<()> {
        let tool = &unit.command.tool;
        let index = match shared.iter().rposition(|seen| Rc::ptr_eq(seen, tool)) {
            Some(index) => index,
            None => {
                let words: Vec<_> = tool.program.iter().chain(&tool.flags).collect();
                let _ = writeln!(text, "\ntool{} = {}", shared.len(), self.line(&words)?);
                shared.push(tool.clone());
                shared.len() - 1
            }
        };
        let rule = match Tracking::of(unit.language, tool) {
            Tracking::Hip => "hip",
            Tracking::Msvc => "msvc",
            Tracking::Gnu => "gnu",
        };
        let tail = tail(&unit.object, &unit.command);
        let name = ninja_value(unit.source.as_deref().unwrap_or(&unit.file).trim_start_matches("../"));
        let _ = writeln!(text, "build {}: {rule}{}{tail}\n  name = {name}", unit.object, paths(&[&unit.file])?);
        if !self.respond(&unit.command, &format!("{}.rsp", unit.object), text)? {
            let _ = writeln!(text, "  run = $tool{index} {}", self.line(&unit.command.rest)?);
        }
        Ok(())
    }

    /// Writes a command with a response file, if it needs one.
    fn respond(&self, command: &Command, file: &str, text: &mut String) -> Result<bool> {
        let Some(content) = command.response(self.tools.windows) else { return Ok(false) };
        let run = self.line(&[&command.tool.program[..], &[format!("@{file}")]].concat())?;
        let content = ninja_value(one_line(&content)?);
        let _ = writeln!(text, "  run = {run}\n  rspfile = {file}\n  rspfile_content = {content}");
        Ok(true)
    }

    fn line(&self, words: &[impl AsRef<str>]) -> Result<String> {
        words.iter().try_for_each(|word| one_line(word.as_ref()).map(drop))?;
        Ok(ninja_value(&self.tools.syntax().line(words)).into_owned())
    }
}

/// What ends a `build` line, and ties the step to its receipt.
fn tail(output: &str, command: &Command) -> String {
    format!(" | {}\n  key = {}", receipt(output), command.key())
}

/// Lets these files be missing. Each has a line of its own, or all would count as missing when one is.
fn optional(files: &[impl AsRef<str>]) -> Result<String> {
    files.iter().map(|file| Ok(format!("build{}: phony\n", paths(&[file])?))).collect()
}

/// Each path with a space before it.
fn paths(paths: &[impl AsRef<str>]) -> Result<String> {
    let mut text = String::new();
    for path in paths {
        text.push(' ');
        text.push_str(&ninja_path(one_line(path.as_ref())?));
    }
    Ok(text)
}

fn one_line(text: &str) -> Result<&str> {
    match text.contains(['\n', '\r', '\0']) {
        true => Err(Error::new(format!("a ninja file cannot hold the line break in {text:?}"), "remove it")),
        false => Ok(text),
    }
}
