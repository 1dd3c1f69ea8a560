//! Reads a command line of nvcc.

use std::path::{Path, PathBuf};

use super::table::{self, Row};
use super::{Flags, Language, LinkItem, Reader};
use crate::error::{Error, IoContext, Result};
use crate::lex::encoding;
use crate::plan::quote;

/// clang's options whose value is the next argument.
const PAIRS: &str = "-mllvm -Xclang -Xarch_device -Xarch_host -Xoffload-linker -Xpreprocessor -Xassembler -iquote \
    -idirafter -imacros -isysroot -include-pch --param";
const DEEPEST_OPTIONS_FILE: usize = 16;

/// What a command line holds besides [`Flags`].
#[derive(Debug, Default)]
pub struct Arguments {
    /// The files to compile, as they were spelled.
    pub sources: Vec<String>,
    /// The options that say what nvcc is to do, with their values.
    pub requests: Vec<(&'static Row, String)>,
}

impl Arguments {
    /// The values of the requests that have this action and result in the table.
    pub fn values(&self, action: &str, result: &str) -> Vec<&str> {
        let matching = self.requests.iter().filter(|(row, _)| row.action == action && row.result == result);
        matching.map(|(_, value)| value.as_str()).collect()
    }
}

impl Reader<'_> {
    /// Adds to `flags` what `args` say.
    pub fn nvcc(&self, args: &[String], flags: &mut Flags) -> Result<Arguments> {
        let args = self.expand(args, flags, 0)?;
        let known = |arg: &String| table::option(arg).map(|(row, _)| row);
        let forwards: Vec<_> = args.iter().filter_map(known).filter(|row| row.action == "forward").collect();
        let forward = ["hip", "host", "link"].into_iter().find(|to| forwards.iter().any(|row| row.result == *to));
        let (mut arguments, mut host) = (Arguments::default(), Vec::new());
        let mut args = args.into_iter().filter(|arg| !arg.is_empty()).peekable();
        while let Some(arg) = args.next() {
            if !arg.starts_with('-') {
                match Path::new(&arg).extension().and_then(|it| it.to_str()) {
                    Some("o" | "obj" | "a" | "lib" | "so" | "res" | "lo") => flags.link_file(self.path(&arg)),
                    _ if arg.contains(".so.") => flags.link_file(self.path(&arg)),
                    _ => arguments.sources.push(arg),
                }
                continue;
            }
            // Among forwarded flags, a bare -Werror is the other compiler's.
            let bare = arg == "-Werror" && forward.is_some() && args.peek().is_none_or(|next| next.starts_with('-'));
            let Some((option, joined)) = table::option(&arg).filter(|_| !bare) else {
                let value = args.next_if(|_| PAIRS.split(' ').any(|pair| pair == arg));
                let words: Vec<_> = [arg].into_iter().chain(value).collect();
                match forward {
                    Some("hip") if !words[0].starts_with("-Wl,") => flags.hip.extend(words),
                    Some("host") => host.extend(words),
                    Some(_) => self.link(&words, flags),
                    None => return Err(unknown(&words[0])),
                }
                continue;
            };
            let whole = match joined {
                _ if option.takes.is_empty() => String::new(),
                Some(joined) => joined.to_owned(),
                None => args.next().ok_or_else(|| Error::new(format!("{arg} needs a value"), "put one after it"))?,
            };
            for value in self.values(option, &whole)? {
                let row = table::for_value(option, &value).map_err(|allowed| not_allowed(option, &value, &allowed))?;
                match row.action {
                    "host" => host.extend(table::fill(row.result, &value)),
                    _ => self.apply(row, value, flags, &mut arguments)?,
                }
            }
        }
        self.host(&host, flags);
        Ok(arguments)
    }

    fn apply(&self, row: &'static Row, value: String, flags: &mut Flags, arguments: &mut Arguments) -> Result<()> {
        let spelled = || if value.is_empty() { row.option.to_owned() } else { format!("{}={value}", row.option) };
        match row.action {
            "drop" => flags.dropped.push((spelled(), row.note)),
            "refuse" => return Err(Error::new(format!("nvcc's {} has no equal for AMD GPUs", spelled()), row.note)),
            "hip" => flags.hip.extend(table::fill(row.result, &value)),
            // First, so that an option which says otherwise wins wherever it stands.
            "default" => drop(flags.hip.splice(..0, table::fill(row.result, &value))),
            "link" => flags.link.push(LinkItem::Flag(row.result.to_owned())),
            "linker" => self.linker(&value, flags),
            "archive" => flags.archive.push(value),
            "define" => flags.define(&value),
            "undefine" => flags.undefine(&value),
            "include" => flags.include_dirs.push(self.path(&value)),
            "system-include" => flags.system_include(self.path(&value)),
            "pre-include" => self.pre_include(&value, flags),
            "library" => flags.library(&value),
            "library-folder" => flags.library_dir(self.path(&value)),
            "host-compiler" => flags.host_compiler = Some(self.program(&value)),
            "archiver" => flags.archiver = Some(self.program(&value)),
            "standard" => flags.standard = Some(value),
            "device-debug" => flags.device_debug = true,
            "device-optimize" => flags.device_optimize = true,
            "relocatable" => flags.relocatable = Some(row.result == "true"),
            "rounding" if row.short == "-prec-div" => flags.exact_division = Some(value == "true"),
            "rounding" => flags.exact_root = Some(value == "true"),
            "architecture" if value.starts_with("gfx") => flags.architectures.push(value),
            "architecture" => flags.dropped.push((spelled(), "It names no AMD GPU")),
            "per-thread" => {
                flags.hip.push("-fgpu-default-stream=per-thread".into());
                flags.define("CUDA_API_PER_THREAD_DEFAULT_STREAM");
            }
            "language" => {
                flags.language = Some(match value.as_str() {
                    "cu" | "hip" => Language::Hip,
                    "c++" => Language::Cxx,
                    "c" => Language::C,
                    _ => return Err(not_allowed(row, &value, &["c", "c++", "cu"])),
                });
            }
            "forward" => {}
            _ => {
                if let "-dc" | "-dw" = row.short {
                    flags.relocatable = Some(row.short == "-dc");
                }
                arguments.requests.push((row, value));
            }
        }
        Ok(())
    }

    /// The arguments, with those of options files in their place.
    fn expand(&self, args: &[String], flags: &mut Flags, depth: usize) -> Result<Vec<String>> {
        let (mut expanded, mut args) = (Vec::new(), args.iter());
        while let Some(arg) = args.next() {
            let Some((row, joined)) = table::option(arg) else {
                expanded.push(arg.clone());
                continue;
            };
            let next = if joined.is_none() && !row.takes.is_empty() { args.next() } else { None };
            if row.action != "options-file" {
                expanded.extend([arg].into_iter().chain(next).cloned());
                continue;
            }
            let names = joined.or(next.map(String::as_str));
            let names = names.ok_or_else(|| Error::new(format!("{arg} needs a value"), "name a file after it"))?;
            for file in self.values(row, names)?.iter().map(|name| self.path(name)) {
                let bad =
                    |cause: &str, help| Error::new(format!("in the options file {}, {cause}", file.display()), help);
                if depth == DEEPEST_OPTIONS_FILE {
                    return Err(bad("options files name each other without end", "break the circle"));
                }
                let text = encoding::text(&std::fs::read(&file).context("read the options file", &file)?);
                let words = quote::split(&text, self.windows);
                expanded.extend(self.expand(&words.map_err(|cause| bad(&cause, "close it"))?, flags, depth + 1)?);
                flags.files.push(file);
            }
        }
        Ok(expanded)
    }

    /// nvcc splits a list at commas, and hands what is meant for another tool to a shell.
    fn values(&self, option: &Row, whole: &str) -> Result<Vec<String>> {
        match option.takes {
            "list" if option.action == "define" => Ok(list(whole, self.windows)),
            "list" => Ok(list(whole, self.windows).iter().map(|item| item.trim_matches('"').to_owned()).collect()),
            "words" => quote::split(&list(whole, self.windows).join(" "), self.windows)
                .map_err(|cause| Error::new(format!("in {} {whole}, {cause}", option.short), "close it")),
            _ => Ok(vec![whole.to_owned()]),
        }
    }

    /// A bare name is left for PATH.
    fn program(&self, spelled: &str) -> PathBuf {
        if spelled.contains(['/', '\\']) { self.path(spelled) } else { spelled.into() }
    }
}

/// Splits at commas that are outside quotes and parentheses, and not escaped.
fn list(text: &str, windows: bool) -> Vec<String> {
    let (mut items, mut item, mut quoted, mut depth) = (Vec::new(), String::new(), false, 0);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' if quoted => item.extend([c].into_iter().chain(chars.next_if(|next| !windows || *next == '"'))),
            '\\' => {
                let escaped = if windows { ",\"" } else { ",\"\\$" };
                item.push(chars.next_if(|next| escaped.contains(*next)).unwrap_or(c));
            }
            ',' if !quoted && depth <= 0 => items.push(std::mem::take(&mut item)),
            _ => {
                quoted ^= c == '"';
                depth += i32::from(c == '(' && !quoted) - i32::from(c == ')' && !quoted);
                item.push(c);
            }
        }
    }
    items.into_iter().chain([item]).filter(|item| !item.is_empty()).collect()
}

fn unknown(arg: &str) -> Error {
    Error::new(
        format!("{arg} is not an option of nvcc"),
        format!(
            "pass it to AMD's compiler with `-Xhip {arg}`, to the host compiler with `-Xcompiler {arg}`, \
             or to the linker with `-Xlinker {arg}`"
        ),
    )
}

fn not_allowed(option: &Row, value: &str, allowed: &[&str]) -> Error {
    Error::new(format!("{} cannot be `{value}`", option.option), format!("use one of: {}", allowed.join(", ")))
}
