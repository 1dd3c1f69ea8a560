//! A whole unit's conditionals. Its files are walked as the preprocessor would, so each sees the macros of those before.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::condition::{self, Condition};
use super::known::{Known, State};
use super::outside::Outside;
use super::views::{DEVICE, HOST, Truth, UNTOUCHED, Views, and, each, not, or};
use super::{Arm, Arms, Treatment};
use crate::budget::DEEPEST;
use crate::lex::{Directive, Kind, Source, Token, Verb};

/// What an `#include` leads to.
pub enum Included {
    /// The project's file with this number.
    Own(usize),
    /// One of these, as a macro decides.
    OneOf(Vec<usize>),
    /// The name of a header of the system, of CUDA or of some library.
    Foreign(String),
    /// One that may define anything.
    Unread,
}

enum Step {
    /// The first arm of a conditional.
    Choose(usize),
    Set(Directive, Token),
    /// A definition that the file alone rules out.
    Never(Token),
    Include(Included),
}

impl Step {
    fn name(&self) -> Option<Token> {
        match self {
            Self::Set(_, name) | Self::Never(name) => Some(*name),
            Self::Choose(_) | Self::Include(_) => None,
        }
    }
}

/// The directives of one file.
pub struct Script {
    arms: Vec<Arm>,
    has_guard: bool,
    /// With their offsets, in order.
    steps: Vec<(usize, Step)>,
}

impl Script {
    pub fn of(source: &Source, arms: &Arms, included: impl Fn(&Directive) -> Included) -> Self {
        let chains = arms.all.iter().enumerate().filter(|(index, arm)| arm.first == *index);
        let mut steps: Vec<_> = chains.map(|(index, arm)| (arm.directive.start, Step::Choose(index))).collect();
        for directive in source.directives.iter().filter(|it| arms.is_live(it.start)) {
            let step = match directive.verb {
                Verb::Define | Verb::Undef => directive.subject(source.bytes).map(|name| Step::Set(*directive, name)),
                verb => verb.includes().then(|| Step::Include(included(directive))),
            };
            steps.extend(step.map(|step| (directive.start, step)));
        }
        // A macro that is commented out with `#if 0` may well come from the build.
        let is_ruled_out = |it: &&Directive| !arms.is_live(it.start) && !arms.is_disabled(it.start);
        let never = source.directives.iter().filter(|it| it.verb == Verb::Define).filter(is_ruled_out);
        steps.extend(never.filter_map(|it| Some((it.start, Step::Never(it.subject(source.bytes)?)))));
        steps.sort_by_key(|(at, _)| *at);
        Self { arms: arms.all.clone(), has_guard: arms.guard.is_some(), steps }
    }

    /// Drops the definitions that no condition depends on, which are nearly all. Each script comes with its bytes.
    pub fn thin<'a>(mut scripts: Vec<(&mut Self, &'a [u8])>) {
        let words = |directive: &Directive, bytes: &'a [u8]| {
            directive.tokens(bytes).filter(|token| token.kind == Kind::Word).map(move |token| token.text(bytes))
        };
        let (mut tested, mut definitions) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for (script, bytes) in &scripts {
            let arms = script.arms.iter().skip(usize::from(script.has_guard));
            tested.extend(arms.filter(|arm| !is_decided(arm)).flat_map(|arm| words(&arm.directive, bytes)));
            for (_, step) in &script.steps {
                if let Step::Set(directive, name) = step {
                    definitions.entry(name.text(bytes)).or_default().push((*directive, *bytes));
                }
            }
        }
        let mut needed = FxHashSet::default();
        while let Some(name) = tested.pop() {
            let bodies = needed.insert(name).then(|| definitions.get(name)).flatten().into_iter().flatten();
            tested.extend(bodies.flat_map(|(directive, bytes)| words(directive, bytes)));
        }
        for (script, bytes) in &mut scripts {
            script.steps.retain(|(_, step)| step.name().is_none_or(|name| needed.contains(name.text(bytes))));
        }
    }

    /// About how many steps a walk through it takes, where a step is a directive or four bytes that it must evaluate.
    pub fn cost(&self) -> usize {
        let conditions = self.arms.iter().skip(usize::from(self.has_guard)).filter(|arm| !is_decided(arm));
        let sets = self.steps.iter().filter_map(|(_, step)| if let Step::Set(it, _) = step { Some(it) } else { None });
        let bytes: usize = conditions.map(|arm| &arm.directive).chain(sets).map(|it| it.end - it.start).sum();
        1 + self.arms.len() + self.steps.len() + bytes / 4
    }

    /// The macros on which it depends whether `arm` is compiled, as far as the file alone leaves that open.
    pub fn open_macros<'a>(&self, arm: Option<usize>, bytes: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let around = std::iter::successors(arm, |&index| self.arms[index].parent);
        let around = around.take(DEEPEST).filter(|&index| index > 0 || !self.has_guard);
        let deciding = around.flat_map(move |own| self.chain(self.arms[own].first).take_while(move |&it| it <= own));
        let open = deciding.map(|index| &self.arms[index]).filter(|arm| !is_decided(arm));
        let words = open.flat_map(|arm| arm.directive.tokens(bytes)).filter(|token| token.kind == Kind::Word);
        words.map(|token| token.text(bytes)).filter(|word| *word != b"defined")
    }

    fn chain(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |&index| self.arms[index].next)
    }
}

fn is_decided(arm: &Arm) -> bool {
    arm.holds[HOST].is_some() && arm.holds[DEVICE].is_some()
}

/// Whether the host's pass and the device's compile something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Passes {
    pub host: Truth,
    pub device: Truth,
}

impl Passes {
    pub const NONE: Self = Self { host: Some(false), device: Some(false) };

    pub fn either(self) -> Truth {
        or(self.host, self.device)
    }

    fn or(self, other: Self) -> Self {
        Self { host: or(self.host, other.host), device: or(self.device, other.device) }
    }
}

/// What a unit compiles of each of its files.
#[derive(Default)]
pub struct Compiled(FxHashMap<usize, (Passes, Vec<Passes>)>);

impl Compiled {
    pub fn at(&self, file: usize, arm: Option<usize>) -> Passes {
        let Some((whole, arms)) = self.0.get(&file) else { return Passes::NONE };
        arm.map_or(*whole, |arm| arms.get(arm).copied().unwrap_or(Passes::NONE))
    }

    /// Those that it may include.
    pub fn files(&self) -> impl ExactSizeIterator<Item = usize> {
        self.0.keys().copied()
    }
}

pub struct Walk<'a> {
    known: Known<'a>,
    /// A file's script and its bytes. One that has none is not read.
    file: &'a dyn Fn(usize) -> Option<(&'a Script, &'a [u8])>,
    compiled: Compiled,
    depth: usize,
}

impl<'a> Walk<'a> {
    /// Goes through `files`, of which the last is the unit.
    pub fn through(
        files: impl Iterator<Item = usize>,
        (mut known, outside): (Known<'a>, Outside),
        has_device_pass: bool,
        file: &'a dyn Fn(usize) -> Option<(&'a Script, &'a [u8])>,
    ) -> Compiled {
        outside.start(&mut known);
        let mut walk = Self { known, file, compiled: Compiled::default(), depth: 0 };
        files.for_each(|number| walk.enter(number, Passes { host: Some(true), device: Some(has_device_pass) }));
        walk.compiled
    }

    /// A file is walked again only if that makes more of it certain.
    fn enter(&mut self, number: usize, passes: Passes) {
        let (whole, arms) = self.compiled.0.entry(number).or_insert((Passes::NONE, Vec::new()));
        if whole.or(passes) == *whole {
            return;
        }
        *whole = whole.or(passes);
        let Some((script, bytes)) = (self.file)(number) else { return Outside::include_unread(&mut self.known) };
        let mut reached = std::mem::take(arms);
        reached.resize(script.arms.len(), Passes::NONE);
        self.run(script, bytes, 0..bytes.len(), passes, &mut reached);
        self.compiled.0.entry(number).and_modify(|(_, arms)| *arms = reached);
    }

    fn enter_perhaps(&mut self, number: usize, passes: Passes) {
        self.known.enter_arm();
        self.enter(number, Passes { host: and(passes.host, None), device: and(passes.device, None) });
        let made = self.known.leave_arm();
        self.known.merge(made, [None; 6]);
    }

    fn run(
        &mut self,
        script: &'a Script,
        bytes: &'a [u8],
        range: Range<usize>,
        passes: Passes,
        reached: &mut [Passes],
    ) {
        let first_from = |at: usize| script.steps.partition_point(|(start, _)| *start < at);
        // What lies deeper stays in doubt.
        let passes = if self.depth < 4 * DEEPEST { passes } else { return self.give_up(script, range, reached) };
        self.depth += 1;
        let mut next = first_from(range.start);
        while let Some((_, step)) = script.steps.get(next).filter(|(at, _)| *at < range.end) {
            next += 1;
            match step {
                Step::Choose(first) => next = next.max(first_from(self.choose(script, bytes, *first, passes, reached))),
                Step::Set(directive, name) => {
                    let state = match directive.verb {
                        Verb::Define => condition::defined_as(directive, *name, bytes, &self.known),
                        _ => [State::Undefined; 6],
                    };
                    self.known.set(name.text(bytes), state);
                }
                Step::Never(_) => {}
                Step::Include(Included::Own(number)) => self.enter(*number, passes),
                Step::Include(Included::OneOf(all)) => all.iter().for_each(|&it| self.enter_perhaps(it, passes)),
                Step::Include(Included::Foreign(name)) => Outside::include(&mut self.known, name),
                Step::Include(Included::Unread) => Outside::include_unread(&mut self.known),
            }
        }
        self.depth -= 1;
    }

    fn give_up(&mut self, script: &Script, range: Range<usize>, reached: &mut [Passes]) {
        Outside::include_unread(&mut self.known);
        let [from, to] = [range.start, range.end].map(|at| script.arms.partition_point(|arm| arm.directive.start < at));
        reached[from..to].fill(Passes { host: None, device: None });
    }

    /// Walks the arms of a conditional that may be taken, and gives its end.
    fn choose(
        &mut self,
        script: &'a Script,
        bytes: &'a [u8],
        first: usize,
        above: Passes,
        reached: &mut [Passes],
    ) -> usize {
        let (mut still_open, mut made, mut end) = ([Some(true); 6], Vec::new(), 0);
        for index in script.chain(first) {
            let arm = &script.arms[index];
            end = arm.end;
            if still_open[HOST] == Some(false) && still_open[DEVICE] == Some(false) {
                self.skip(script, bytes, arm);
                continue;
            }
            let holds = if index == 0 && script.has_guard { [Some(true); 6] } else { self.holds(script, bytes, arm) };
            let taken = each(|view| and(still_open[view], holds[view]));
            still_open = each(|view| and(still_open[view], not(holds[view])));
            let passes = Passes { host: and(above.host, taken[HOST]), device: and(above.device, taken[DEVICE]) };
            if passes == Passes::NONE {
                self.skip(script, bytes, arm);
                continue;
            }
            reached[index] = reached[index].or(passes);
            let is_certain = taken[HOST] == Some(true) && taken[DEVICE] == Some(true);
            if !is_certain {
                self.known.enter_arm();
            }
            self.run(script, bytes, arm.body.clone(), passes, reached);
            made.extend((!is_certain).then(|| (self.known.leave_arm(), taken)));
        }
        made.into_iter().for_each(|(made, taken)| self.known.merge(made, taken));
        end
    }

    /// What an arm would have defined is the project's to decide, so no flag is taken to define it.
    fn skip(&mut self, script: &Script, bytes: &[u8], arm: &Arm) {
        let first = script.steps.partition_point(|(at, _)| *at < arm.body.start);
        let inside = script.steps[first..].iter().take_while(|(at, _)| *at < arm.body.end);
        inside.filter_map(|(_, step)| step.name()).for_each(|name| self.known.outside.rule_out(name.text(bytes)));
    }

    /// As the translation has the condition. What the file alone decides stands.
    fn holds(&self, script: &Script, bytes: &[u8], arm: &Arm) -> Views<Truth> {
        if is_decided(arm) {
            return arm.holds;
        }
        let evaluate = |arm: &Arm| Condition::of(&arm.directive, bytes, &self.known).holds;
        let own = evaluate(arm);
        let here = match &arm.treatment {
            Treatment::Rewrite => own,
            Treatment::Keep => [own[UNTOUCHED]; 6],
            Treatment::Undecided => [None; 6],
            Treatment::GiveWay(later) => later.iter().take(DEEPEST).fold(own, |own, &(other, value)| {
                let claims = evaluate(&script.arms[other]);
                each(|view| and(own[view], claims[view].map(|holds| holds != value)))
            }),
        };
        each(|view| arm.holds[view].or(here[view]))
    }
}
