//! From an instruction's debug location to the user's file and line.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::module::Module;
use super::syntax::{items, unquoted};
use crate::simulate::places::Places;

pub struct Locations<'a> {
    module: &'a Module<'a>,
    places: &'a mut Places,
    /// For each scope, its file if that is the user's.
    files: FxHashMap<&'a str, Option<String>>,
}

impl<'a> Locations<'a> {
    pub fn new(module: &'a Module<'a>, places: &'a mut Places) -> Self {
        Self { module, places, files: FxHashMap::default() }
    }

    /// The innermost of the user's lines that the code was inlined into.
    pub fn place(&mut self, mut node: &'a str) -> Option<String> {
        loop {
            let line = self.field(node, "line").filter(|line| *line != "0");
            if let Some((line, file)) = line.zip(self.field(node, "scope").and_then(|scope| self.file(scope))) {
                return Some(format!("{file}:{line}"));
            }
            node = self.field(node, "inlinedAt")?;
        }
    }

    fn file(&mut self, scope: &'a str) -> Option<String> {
        if !self.files.contains_key(scope) {
            let part = |name| Some(unquoted(self.field(self.field(scope, "file")?, name)?));
            let path = part("directory").zip(part("filename")).map(|(folder, name)| Path::new(&folder).join(name));
            let file = path.and_then(|path| self.places.users_file(&path));
            self.files.insert(scope, file);
        }
        self.files[scope].clone()
    }

    fn field(&self, node: &str, name: &str) -> Option<&'a str> {
        let (_, fields) = self.module.numbered.get(node)?.strip_suffix(')')?.split_once('(')?;
        items(fields).into_iter().find_map(|field| field.strip_prefix(name)?.strip_prefix(": "))
    }
}
