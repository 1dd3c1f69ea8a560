//! From targets and translated files to the steps of a build.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Graph, Linked, Target, Unit};
use crate::error::{Error, Result};
use crate::paths::Canonical;
use crate::plan::command::link::Link;
use crate::plan::command::places::Translation;
use crate::plan::command::{Command, Commands, Tool};
use crate::plan::flags::{Flags, Language, LinkItem, standard};
use crate::plan::layout::{OBJECTS, STATE, is_reserved, object_name, plain};
use crate::plan::run::words::library_names;
use crate::plan::spec::layers::{self, Layers};
use crate::plan::spec::{Kind, TargetSpec};
use crate::runtime::preload;
use crate::translate::{Relies, Role};
use crate::version::Version;

pub struct Builder<'a> {
    pub layers: &'a Layers<'a>,
    pub commands: &'a Commands<'a>,
    pub rocm: Version,
    pub graph: Graph,
}

impl Builder<'_> {
    /// `spec` has its kind, its sources and its output's final name.
    pub fn add(&mut self, spec: &TargetSpec) -> Result<()> {
        let folder = format!("{OBJECTS}/{}", spec.link.as_deref().map_or(self.graph.targets.len().to_string(), plain));
        let mut flags = self.layers.link(spec)?;
        let mut units = self.compiles(spec, &folder, &mut flags)?;
        if units.is_empty() && spec.needs.is_empty() && !flags.link.iter().any(|it| matches!(it, LinkItem::File(_))) {
            let what = spec.link.as_deref().map_or(String::new(), |name| format!(" for {name}"));
            let help = "name .cu, .hip, .cpp or .c files, or folders that hold some, as SRC or in `sources`";
            return Err(Error::new(format!("there is nothing to compile{what}"), help));
        }
        if !spec.preload.is_empty() {
            let file = format!("{STATE}/preload-{}.c", self.graph.targets.len());
            let tool = self.commands.compiler(Language::Cxx, &Flags::default())?;
            self.graph.generated.push((file.clone(), preload::source(&spec.preload, self.commands.tools.windows)));
            units.push(self.unit(None, file, &folder, Language::Cxx, &tool));
        }
        self.graph.dropped.extend(flags.dropped.iter().cloned());
        let linked =
            spec.link.clone().zip(spec.kind).map(|(output, kind)| self.link(spec, output, kind, &units, flags));
        self.graph.targets.push(Target { units, linked: linked.transpose()? });
        Ok(())
    }

    /// Their objects go to `folder`, and `link` gets what they ask of the link.
    pub fn compiles(&mut self, spec: &TargetSpec, folder: &str, link: &mut Flags) -> Result<Vec<Unit>> {
        let places = self.commands.places;
        // Files that match the same entries share their flags.
        let mut sets = FxHashMap::<Vec<bool>, (Flags, FxHashMap<(Language, Relies), Rc<Tool>>)>::default();
        let mut units = Vec::new();
        for Translation { source, output: file, role, relies } in places.units_of(&spec.sources) {
            let matching = self.layers.matching(spec, source);
            let (cuda, tools) = match sets.entry(matching.clone()) {
                Entry::Occupied(found) => found.into_mut(),
                Entry::Vacant(empty) => {
                    empty.insert((self.layers.compile(spec, &matching, true)?, FxHashMap::default()))
                }
            };
            let language = match role {
                Role::Header => Language::of(source).map(|own| cuda.language.unwrap_or(own)),
                Role::Host => layers::language(source, cuda),
                Role::Cuda | Role::Hip => cuda.language.or(Some(Language::Hip)),
            };
            let Some(language) = language else { continue };
            let kind = (language, Relies { string_h: false, assert_h: false, ..*relies });
            if let Entry::Vacant(empty) = tools.entry(kind) {
                let mut flags = self.layers.compile(spec, &matching, language == Language::Hip)?;
                self.graph.warnings.extend(standard::raise(&mut flags, language, *relies, self.rocm));
                empty.insert(self.commands.compiler(language, &flags)?);
                if language == Language::Hip && flags.relocatable == Some(true) {
                    link.relocatable = Some(true);
                    // A link leaves out the code for any GPU that it is not told of.
                    link.architectures.extend(self.commands.tools.architectures_for(&flags)?);
                }
                self.graph.dropped.extend(flags.dropped);
            }
            units.push(self.unit(Some(source), file.to_owned(), folder, language, &tools[&kind]));
        }
        Ok(units)
    }

    fn unit(&self, source: Option<&Path>, file: String, folder: &str, language: Language, tool: &Rc<Tool>) -> Unit {
        let object = object_name(format!("{folder}/{}", plain(&file)), self.commands.tools.windows);
        let command = Command::compile(tool, &file, &object, Some(&format!("{object}.d")));
        Unit {
            source: source.map(|source| self.commands.places.spell_canonical(source)),
            file,
            object,
            language,
            command,
        }
    }

    fn link(&self, spec: &TargetSpec, output: String, kind: Kind, units: &[Unit], mut flags: Flags) -> Result<Linked> {
        let (out, windows) = (self.commands.places.out.as_path(), self.commands.tools.windows);
        if is_reserved(&output) || self.commands.places.is_taken(&output) {
            return Err(Error::new(
                format!("cannot link {output}: OUT has something else of that name"),
                "choose another",
            ));
        }
        let mut runpath = spec.runpath.clone();
        if !spec.preload.is_empty() {
            runpath.entries.push("$ORIGIN".into());
        }
        // An import library is made along with its DLL, which is what ninja knows.
        let mut made_with = Vec::new();
        for name in &spec.needs {
            let mut earlier = self.graph.targets.iter().filter_map(|target| target.linked.as_ref());
            let needed = earlier.find(|it| it.output == *name && it.kind != Kind::Program).ok_or_else(|| {
                Error::new(format!("{output} needs {name}, which no target before it makes"), "list the library first")
            })?;
            let mut file: PathBuf = out.join(name);
            if windows && needed.kind == Kind::Shared {
                file.set_extension("lib");
                made_with.push((self.commands.places.spell(&file), name));
            }
            flags.link.push(LinkItem::File(file));
            if needed.kind == Kind::Static {
                flags.link.extend(needed.flags.link.iter().filter(|item| !item.is_object()).cloned());
                flags.library_dirs.extend(needed.flags.library_dirs.iter().cloned());
                if needed.flags.relocatable == Some(true) {
                    flags.relocatable = Some(true);
                    flags.architectures.extend(self.commands.tools.architectures_for(&needed.flags)?);
                }
            }
        }
        let objects: Vec<_> = units.iter().map(|unit| unit.object.clone()).collect();
        let link = Link {
            kind,
            output: &output,
            soname: true,
            objects: &objects,
            flags: &flags,
            runpath: &runpath,
            exports: &spec.exports,
            device_linked: false,
        };
        let (command, mut inputs) = self.commands.link(&link)?;
        for input in &mut inputs {
            if let Some((_, library)) = made_with.iter().find(|(import, _)| import == input) {
                input.clone_from(library);
            }
        }
        // `-l` may find an earlier target that `needs` does not name.
        let names = flags.link.iter().filter_map(|it| if let LinkItem::Library(name) = it { Some(name) } else { None });
        let names: Vec<_> = names.flat_map(|name| library_names(name)).collect();
        let folders = flags.library_dirs.iter().filter_map(|folder| Canonical::planned(folder).ok());
        let found: Vec<_> = folders.flat_map(|folder| names.iter().map(move |name| folder.child(name))).collect();
        let earlier = self.graph.targets.iter().flat_map(|target| &target.linked).map(|it| &it.output);
        inputs.extend(earlier.filter(|name| found.iter().any(|it| it.as_path() == out.join(name))).cloned());
        Ok(Linked { output, kind, command, inputs, flags })
    }
}
