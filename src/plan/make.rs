//! From a request to a written plan.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::base::Base;
use super::command::Commands;
use super::command::places::Places;
use super::command::tools::{self, Tools};
use super::flags::{Flags, Reader};
use super::graph::builder::Builder;
use super::graph::ninja::Ninja;
use super::graph::{Graph, files};
use super::layout::{COMMANDS, NINJA, PLAN};
use super::run::history::{History, Record};
use super::run::jobs::{Jobs, Limits};
use super::run::receipt::Disk;
use super::saved::Saved;
use super::spec::keys::{self, Sections};
use super::spec::layers::Layers;
use super::spec::{Choices, Machine, targets};
use super::{inputs, run};
use crate::config::{Options, Settings, TorchHipify};
use crate::error::{Error, Result};
use crate::mappings::Tables;
use crate::output::Lock;
use crate::paths::Canonical;
use crate::project::Mirror;
use crate::simulate::Simulation;

pub struct Request {
    pub options: Options,
    pub choices: Choices,
    pub link: Option<String>,
    pub preload: Vec<String>,
    pub nvcc_flags: Vec<String>,
    /// A file of targets that take the place of the config's.
    pub targets: Option<PathBuf>,
    /// The command line that all this came from, and where its paths start.
    pub args: Vec<String>,
    pub base: Base,
    /// When ninja asks: the first run's record, whose choices and pool depth hold.
    pub earlier: Option<Saved>,
}

pub struct Plan {
    pub settings: Settings,
    pub mirror: Mirror,
    pub jobs: Jobs,
    pub out: Canonical,
    /// The files that the plan was made from, as OUT sees them.
    pub inputs: Vec<String>,
    graph: Graph,
    tools: Tools,
    costs: FxHashMap<String, Record>,
    /// This program, as OUT sees it.
    program: String,
    /// Held from before the translation until the build has ended.
    lock: Lock,
}

impl Plan {
    /// Translates, and writes the plan.
    pub fn make(request: Request) -> Result<Self> {
        let Request { options, choices, link, preload, nvcc_flags, targets, args, base, earlier } = request;
        let names_rocm = options.rocm.is_some();
        let mut settings = options.resolve()?;
        let out = settings.required_output()?.clone();
        let (sections, mut spec) = Sections::read(&settings)?;
        if let Some(file) = targets {
            spec.targets = keys::generated_targets(&base.locate(file), &base.start())?;
            settings.sources.clear();
        }
        let choices =
            choices.or(spec.choices.clone()).or(earlier.as_ref().map(|it| it.choices.clone()).unwrap_or_default());
        let jobs = earlier.as_ref().map(|earlier| earlier.depth).or(settings.jobs).and_then(NonZeroUsize::new);
        let limits = Limits::new(if earlier.is_some() { Machine::default() } else { choices.machine }, jobs)?;

        let search = crate::toolchain::find(choices.rocm_path.as_deref())?;
        let reader = Reader { base: &base, windows: tools::is_for_windows(&search) };
        let layers = Layers::new(&spec, &settings, &nvcc_flags, reader);
        let shared: Flags = layers.compile(&Default::default(), &[], true)?;
        let tools = Tools::find(search, &choices, &shared)?;
        if !names_rocm {
            sections.aim_at(tools.rocm(), &mut settings);
        }
        if let (Some(torch), Some(earlier), None) = (&mut settings.target.torch, &earlier, sections.torch_hipify) {
            *torch = if earlier.first_torch_hipify { TorchHipify::V1 } else { TorchHipify::V2 };
        }
        let targets = targets::complete(&spec, &settings.sources, link.as_deref(), &preload, tools.windows)?;
        let read = inputs::gather(&mut settings, &targets, &layers, &tools)?;

        let lock = Lock::take(&out)?;
        let mirror = crate::project::mirror_under(&lock, &settings)?;
        let places = Places::of_plan(&settings, &mirror, &out);
        if let Some(name) = [NINJA, PLAN, COMMANDS].into_iter().find(|name| places.is_taken(name)) {
            let message = format!("a source's translation has the name {name}, which the plan needs");
            return Err(Error::new(message, "rename that source"));
        }
        let commands = Commands { tools: &tools, places: &places, tables: &Tables::load(&settings)? };
        let warnings = tools.torch_warning(&settings).into_iter().collect();
        let graph = Graph { warnings, ..Graph::default() };
        let mut builder = Builder { layers: &layers, commands: &commands, rocm: settings.target.rocm, graph };
        targets.iter().try_for_each(|target| builder.add(target))?;
        let graph = builder.graph;

        let program = files::prepare(&lock)?;
        let costs = History::of(out.as_path()).latest();
        let jobs = limits.choose(run::costs::of_steps(&graph, &costs, settings.target.torch.is_some()));
        let inputs = inputs_of(&settings, &places, &read);
        let saved = match earlier {
            Some(earlier) => earlier,
            None => Saved {
                args,
                folder: base.locate(""),
                alias: base.alias.clone(),
                config: settings.file.as_ref().map(|file| file.path.clone()),
                root: places.root.as_ref().map(|root| (root.as_path().to_owned(), root.spelled_from(&out))),
                choices: tools.as_choices(),
                first_torch_hipify: settings.target.torch == Some(TorchHipify::V1),
                depth: jobs.depth,
                ..Saved::new()
            },
        };
        let plan = Self { settings, mirror, jobs, out, inputs, graph, tools, costs, program, lock };
        let inputs = (&plan.mirror.inputs, &read[..]);
        files::write_all(&plan.lock, &plan.ninja(), &saved.to_json()?, inputs, plan.settings.force)?;
        Disk::at(plan.out.as_path()).void_stale(&plan.graph);
        Ok(plan)
    }

    /// Whether everything was built. `options` are ninja's, and `say` reports a second try.
    pub fn build(&self, options: &[&str], quiet: bool, say: impl Fn(String)) -> Result<bool> {
        run::ninja::build(&self.ninja(), &self.lock, &self.costs, options, quiet, say)
    }

    /// Whether everything was built. `say` gets the tools' messages.
    pub fn build_without_ninja(&self, say: impl Fn(&str) + Sync) -> Result<bool> {
        run::direct::build(&self.graph, &self.tools, &self.lock, self.jobs.depth, say)
    }

    /// How many files there are to compile, and what is linked.
    pub fn summary(&self) -> (usize, Vec<&str>) {
        let targets = &self.graph.targets;
        let outputs = targets.iter().filter_map(|target| Some(target.linked.as_ref()?.output.as_str()));
        (targets.iter().map(|target| target.units.len()).sum(), outputs.collect())
    }

    /// Each option that had no effect, and why.
    pub fn dropped(&self) -> impl Iterator<Item = (&String, &&'static str)> {
        self.graph.dropped.iter()
    }

    pub fn simulation(&self) -> Option<&Simulation> {
        self.tools.simulation.as_ref()
    }

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.graph.warnings.iter()
    }

    fn ninja(&self) -> Ninja<'_> {
        Ninja { graph: &self.graph, tools: &self.tools, program: &self.program, depth: self.jobs.depth }
    }
}

/// The files that the plan is made from, as OUT sees them.
fn inputs_of(settings: &Settings, places: &Places, read: &[PathBuf]) -> Vec<String> {
    let others = settings.files().chain(read.iter().map(PathBuf::as_path)).map(|path| places.spell(path));
    let mut inputs: Vec<_> = others.chain(places.sources().map(|source| places.spell_canonical(source))).collect();
    inputs.sort_unstable();
    inputs.dedup();
    inputs
}
