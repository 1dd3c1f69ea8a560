//! From CUDA sources and nvcc's flags to the commands that build them. ninja runs those; we write the plan.

mod build;
pub mod cmake;
mod command;
mod direct;
pub mod driver;
mod execute;
mod files;
mod flags;
mod graph;
mod headers;
mod history;
pub mod jobs;
mod json;
mod keys;
mod layers;
mod link;
mod ninja;
mod origins;
mod places;
mod project;
mod quote;
mod saved;
mod spec;
mod standard;
mod step;
mod tools;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use self::command::Commands;
use self::flags::{Flags, Reader};
use self::graph::{Builder, Graph};
use self::history::{History, Record};
use self::jobs::{Cost, Jobs, Limits};
use self::layers::Layers;
use self::places::Places;
use self::project::Sections;
use self::tools::Tools;
pub use self::{
    flags::Language,
    saved::{Base, Saved},
    spec::{Choices, Machine},
    step::Step,
};
use crate::config::{Options, Settings, TorchHipify};
use crate::error::Result;
use crate::mappings::Tables;
use crate::paths::Canonical;
use crate::project::Mirror;
use crate::simulate::Simulation;

/// The folder of OUT where building keeps its own files.
const STATE: &str = ".hipify-plan";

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
    /// The files and folders that the plan was made from, as OUT sees them.
    pub watched: Vec<String>,
    graph: Graph,
    tools: Tools,
    costs: FxHashMap<String, Record>,
    /// This program, as OUT sees it.
    program: String,
    /// Keeps two builds out of one folder.
    _lock: std::fs::File,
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
            spec.targets = project::generated_targets(&base.locate(file), &base.start())?;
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
            sections.aim_at(&tools, &mut settings);
        }
        if let (Some(torch), Some(earlier), None) = (&mut settings.target.torch, &earlier, sections.torch_hipify) {
            *torch = if earlier.first_torch_hipify { TorchHipify::V1 } else { TorchHipify::V2 };
        }
        let targets = project::targets(&spec, &settings.sources, link.as_deref(), &preload, tools.windows)?;
        let read = project::gather(&mut settings, &targets, &layers, &tools)?;

        let mirror = crate::project::mirror(&settings)?;
        let places = Places::of_plan(&settings, &mirror, &out);
        let commands = Commands { tools: &tools, places: &places, tables: &Tables::load(&settings)? };
        let warnings = tools.torch_warning(&settings).into_iter().collect();
        let graph = Graph { warnings, ..Graph::default() };
        let mut builder = Builder { layers: &layers, commands: &commands, rocm: settings.target.rocm, graph };
        targets.iter().try_for_each(|target| builder.add(target))?;
        let graph = builder.graph;

        let (lock, program) = files::prepare(&out, settings.force)?;
        let costs = History::of(out.as_path()).latest();
        let jobs = limits.choose(step_costs(&graph, &costs, settings.target.torch.is_some()));
        let watched = watched(&settings, &places, read);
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
        let plan = Self { settings, mirror, jobs, out, watched, graph, tools, costs, program, _lock: lock };
        plan.write_all(&saved, &plan.watched)?;
        Ok(plan)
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

    fn ninja(&self) -> ninja::Ninja<'_> {
        ninja::Ninja { graph: &self.graph, tools: &self.tools, program: &self.program, depth: self.jobs.depth }
    }
}

fn step_costs(graph: &Graph, history: &FxHashMap<String, Record>, torch: bool) -> Vec<Cost> {
    // A step that was killed needed more than it had reached.
    let known =
        |output: &str| history.get(output).and_then(|it| Some(Cost::measured(it.peak? << u8::from(it.out_of_memory))));
    let mut costs = Vec::new();
    for target in &graph.targets {
        let heaviest = target.units.iter().filter_map(|unit| known(&unit.object)).max();
        let cost = |unit: &graph::Unit| {
            let like_the_others = heaviest.map_or(0, |cost| cost.bytes);
            let assumed = Cost::assumed(unit.language, torch);
            known(&unit.object).unwrap_or(Cost { bytes: assumed.bytes.max(like_the_others), ..assumed })
        };
        costs.extend(target.units.iter().map(cost));
        // The link of a lone target runs alone.
        let linked = target.linked.iter().filter(|_| graph.targets.len() > 1);
        costs.extend(linked.map(|linked| known(&linked.output).unwrap_or(Cost::assumed(Language::Cxx, false))));
    }
    costs
}

/// What ninja looks at to know that the plan is stale. A folder changes when a file is added to it.
fn watched(settings: &Settings, places: &Places, read: Vec<PathBuf>) -> Vec<String> {
    let given = settings.sources.iter().filter(|source| !places.is_source(source) && source.is_dir());
    let mut folders: Vec<_> = given.flat_map(|folder| project::folders(folder, Some(&places.out))).collect();
    folders.extend(settings.include_dirs.iter().map(|folder| folder.as_path().to_owned()));
    folders.retain(|folder| !folder.starts_with(&places.out));
    let config = settings.file.iter().map(|file| file.path.clone());
    let others = config.chain(settings.maps.iter().map(|map| map.as_path().to_owned())).chain(read).chain(folders);
    let mut watched: Vec<_> = others.map(|path| places.spell(&path)).collect();
    watched.extend(places.sources().map(|source| places.spell_canonical(source)));
    watched.sort_unstable();
    watched.dedup();
    watched
}
