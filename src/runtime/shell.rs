//! An environment as text for a shell. Values stay text, whatever they hold.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt::Write;

use bstr::{ByteSlice, ByteVec};

use super::environment::Environment;
use super::search_path::System;
use crate::error::{Error, Result};

const JSON_VERSION: u32 = 1;
const CMD_LINE_LIMIT: usize = 8191;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Shell {
    #[value(alias = "bash", alias = "zsh")]
    Sh,
    Fish,
    #[value(alias = "powershell")]
    Pwsh,
    Cmd,
    Json,
}

impl Shell {
    pub fn usual(system: System) -> Self {
        if system == System::Windows { Self::Pwsh } else { Self::Sh }
    }

    pub fn script(self, environment: &Environment, system: System) -> Result<Vec<u8>> {
        let lines = |line: &dyn Fn(&str, &OsStr) -> Result<Vec<u8>>| {
            Ok(environment.iter().map(|(name, value)| line(name, value)).collect::<Result<Vec<_>>>()?.concat())
        };
        // On Windows these shells come from MSYS or Cygwin, and keep PATH in Unix form.
        let converted = |name: &str| system == System::Windows && name == "PATH";
        match self {
            Self::Sh => lines(&|name, value| {
                let (open, close) = if converted(name) { ("\"$(cygpath -up ", ")\"") } else { ("", "") };
                let value = Vec::from_os_str_lossy(value).replace("'", r"'\''");
                Ok([format!("export {name}={open}'").as_bytes(), &value, format!("'{close};\n").as_bytes()].concat())
            }),
            Self::Fish => lines(&|name, value| {
                let (open, close) = if converted(name) { ("(cygpath -up ", ")") } else { ("", "") };
                Ok(format!("set -gx {name} {open}{}{close};\n", fish(value)).into())
            }),
            Self::Pwsh => lines(&|name, value| Ok(format!("$env:{name} = {}\n", pwsh(text(name, value)?)).into())),
            Self::Cmd => lines(&|name, value| Ok(cmd(name, text(name, value)?)?.into())).map(in_utf8_code_page),
            Self::Json => json(environment),
        }
    }
}

fn text<'a>(name: &str, value: &'a OsStr) -> Result<&'a str> {
    value.to_str().ok_or_else(|| unprintable(name, "is not valid Unicode"))
}

fn unprintable(name: &str, cause: &str) -> Error {
    Error::new(format!("cannot print {name} in this form: it {cause}"), "use `hipify-rs run -- COMMAND` instead")
}

/// All ASCII and on one line, because `eval (...)` joins lines and fish decodes by the locale.
fn fish(value: &OsStr) -> String {
    let mut quoted = String::from("'");
    for &byte in Vec::from_os_str_lossy(value).iter() {
        let _ = match byte {
            b'\'' | b'\\' => write!(quoted, "\\{}", char::from(byte)),
            b' '..=b'~' => write!(quoted, "{}", char::from(byte)),
            _ => write!(quoted, "'\\X{byte:02x}'"),
        };
    }
    quoted + "'"
}

/// All ASCII and on one line: PowerShell decodes a pipe by the console's code page, and ends strings at curly quotes.
fn pwsh(value: &str) -> String {
    let mut quoted = String::from("\"");
    for unit in value.encode_utf16() {
        let _ = match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'`' | b'$')) => write!(quoted, "`{}", char::from(byte)),
            Ok(byte @ b' '..=b'~') => write!(quoted, "{}", char::from(byte)),
            _ => write!(quoted, "$([char]0x{unit:04x})"),
        };
    }
    quoted + "\""
}

/// A line of a batch file.
fn cmd(name: &str, value: &str) -> Result<String> {
    if value.contains(char::is_control) {
        return Err(unprintable(name, "holds a control character"));
    }
    let mut line = format!("@set \"{name}=");
    // A quote in the value ends ours, and then operators need a caret until the next.
    let mut quoted = true;
    for character in value.chars() {
        quoted ^= character == '"';
        match character {
            '%' => line.push('%'),
            '^' | '&' | '|' | '<' | '>' | '(' | ')' if !quoted => line.push('^'),
            _ => {}
        }
        line.push(character);
    }
    if line.encode_utf16().count() >= CMD_LINE_LIMIT {
        return Err(unprintable(name, "is longer than a line of cmd"));
    }
    Ok(line + "\"\r\n")
}

/// cmd reads each line of a batch file in the code page of the moment.
fn in_utf8_code_page(script: Vec<u8>) -> Vec<u8> {
    const BEFORE: &[u8] =
        b"@for /f \"tokens=2 delims=:.\" %%p in ('chcp') do @set \"HIPIFY_CODE_PAGE=%%p\"\r\n@chcp 65001 >nul\r\n";
    const AFTER: &[u8] = b"@chcp %HIPIFY_CODE_PAGE% >nul\r\n@set \"HIPIFY_CODE_PAGE=\"\r\n";
    if script.is_ascii() { script } else { [BEFORE, &script, AFTER].concat() }
}

fn json(environment: &Environment) -> Result<Vec<u8>> {
    let variables = environment.iter().map(|(name, value)| Ok((name, text(name, value)?)));
    let variables = variables.collect::<Result<BTreeMap<_, _>>>()?;
    Ok(format!("{:#}\n", serde_json::json!({ "version": JSON_VERSION, "variables": variables })).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn script(shell: Shell, value: &str) -> Result<String> {
        let bytes = shell.script(&Environment::from([("PATH", value.into())]), System::Windows)?;
        Ok(String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn powershell_gets_ascii_with_nothing_to_expand() {
        let line = script(Shell::Pwsh, "C:\\$(a)`\"”\n").unwrap();
        assert_eq!(line, "$env:PATH = \"C:\\`$(a)```\"$([char]0x201d)$([char]0x000a)\"\n");
    }

    #[test]
    fn cmd_escapes_what_its_quotes_do_not_cover() {
        let line = script(Shell::Cmd, r#"C:\a&b (x86);"C:\c&d;e";%F%"#).unwrap();
        assert_eq!(line, "@set \"PATH=C:\\a&b (x86);\"C:\\c^&d;e\";%%F%%\"\r\n");
        assert!(script(Shell::Cmd, "C:\\José").unwrap().contains("65001 >nul\r\n@set \"PATH=C:\\José\"\r\n@chcp %"));
        assert!(script(Shell::Cmd, "a\nb").unwrap_err().message.contains("control character"));
        assert!(script(Shell::Cmd, &"a".repeat(9000)).unwrap_err().message.contains("longer"));
    }

    #[test]
    fn git_bash_gets_its_own_form_of_path() {
        assert_eq!(script(Shell::Sh, r"C:\a;C:\b").unwrap(), "export PATH=\"$(cygpath -up 'C:\\a;C:\\b')\";\n");
    }
}
