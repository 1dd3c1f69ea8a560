//! A file's conditionals, and which of their arms a HIP build may compile.

mod condition;
mod hip_arm;
pub mod lanes;
mod macros;
mod reach;
mod stand_ins;

use std::ops::Range;

use condition::Condition;
pub use condition::number;
pub use hip_arm::Treatment;
use lanes::{CUDA, DEVICE, HOST, Lanes, Truth, UNSWITCHED, and, each, not};
use macros::Macros;
pub use macros::{Predefined, State, is_switch, nvidia};
pub use reach::Reach;
pub use stand_ins::{STAND_INS, stand_in};

use super::{Context, Role};
use crate::lex::{Directive, Source, Verb};

#[derive(Debug, Clone)]
pub struct Arm {
    pub directive: Directive,
    /// From the end of its directive to the start of the next arm's, or of the `#endif`.
    pub body: Range<usize>,
    /// The end of the directive that ends it.
    pub end: usize,
    pub parent: Option<usize>,
    /// The first arm of its chain, and the one after it.
    pub first: usize,
    pub next: Option<usize>,
    pub holds: Lanes<Truth>,
    pub treatment: Treatment,
    /// Whether it is compiled if its parent is.
    pub taken: Lanes<Truth>,
    reached: Lanes<Truth>,
    /// In `#if 0`, which no build compiles.
    disabled: bool,
}

#[derive(Debug, Default)]
pub struct Arms {
    pub all: Vec<Arm>,
    /// Each offset at which the innermost arm changes. A conditional's own lines belong to its parent.
    changes: Vec<(usize, Option<usize>)>,
}

impl Arms {
    pub fn of(source: &Source, context: &Context, role: Role) -> Self {
        let mut arms = Self::shaped(source);
        if !arms.all.is_empty() {
            arms.evaluate(source, context, Macros::new(&context.predefined, &context.target, role));
        }
        arms
    }

    fn shaped(source: &Source) -> Self {
        let mut arms = Self::default();
        let mut open: Option<usize> = None;
        let length = source.bytes.len();
        for &directive in &source.directives {
            let index = arms.all.len();
            let continues = matches!(directive.verb, Verb::Elif | Verb::ElifDefined(_) | Verb::Else);
            let mut first = index;
            if let Some(ended) = open.filter(|_| continues || directive.verb == Verb::Endif) {
                let ended = &mut arms.all[ended];
                (ended.body.end, ended.end, ended.next) = (directive.start, directive.end, continues.then_some(index));
                (open, first) = (ended.parent, ended.first);
                arms.changes.push((directive.start, open));
            } else if !directive.verb.opens_chain() {
                continue;
            }
            if directive.verb != Verb::Endif {
                arms.all.push(Arm {
                    directive,
                    body: directive.end..length,
                    end: length,
                    parent: open.replace(index),
                    first,
                    next: None,
                    holds: [None; 6],
                    treatment: Treatment::Rewrite,
                    taken: [None; 6],
                    reached: [None; 6],
                    disabled: false,
                });
                arms.changes.push((directive.end, open));
            }
        }
        arms
    }

    fn evaluate<'a>(&mut self, source: &Source<'a>, context: &Context, mut macros: Macros<'a>) {
        let last_condition =
            self.all.iter().rfind(|arm| arm.directive.verb != Verb::Else).map(|arm| arm.directive.start);
        // For each open chain: its current arm, and what the arms before that one defined.
        let mut open: Vec<(usize, Vec<_>)> = Vec::new();
        let mut upcoming = 0;
        for directive in source.directives.iter().take_while(|d| Some(d.start) <= last_condition) {
            let starts_arm = self.all.get(upcoming).is_some_and(|arm| arm.directive.start == directive.start);
            if let Some((current, made)) = open.last_mut().filter(|(arm, _)| self.all[*arm].body.end == directive.start)
            {
                made.push((macros.leave_arm(), self.all[*current].taken));
                *current = upcoming;
                if !starts_arm {
                    made.drain(..).for_each(|(made, taken)| macros.merge(made, taken));
                    open.pop();
                }
            } else if starts_arm {
                self.decide_chain(upcoming, source, &macros, context);
                open.push((upcoming, Vec::new()));
            } else if let (Verb::Define | Verb::Undef, Some(name)) = (directive.verb, directive.subject(source.bytes)) {
                let state = match directive.verb {
                    Verb::Define => condition::defined_as(directive, name, source.bytes, &macros, &context.tables),
                    _ => [State::Undefined; 6],
                };
                macros.set(source.text(name), state);
            }
            if starts_arm {
                macros.enter_arm();
                upcoming += 1;
            }
        }
    }

    /// Arms exclude each other, so all of a chain's conditions see the macros as they were before it.
    fn decide_chain(&mut self, first: usize, source: &Source, macros: &Macros, context: &Context) {
        let condition = |arm: &Arm| Condition::of(&arm.directive, source.bytes, macros, &context.tables);
        let mut chain: Vec<_> = self.chain(first).map(|index| (index, condition(&self.all[index]))).collect();
        if chain.iter().any(|(_, condition)| condition.names_nvidia) {
            hip_arm::protect(self, &mut chain, source, &condition);
        }
        let parent = self.all[first].parent.map(|parent| &self.all[parent]);
        let (above, disabled) = parent.map_or(([Some(true); 6], false), |parent| (parent.reached, parent.disabled));
        let mut still_open = [Some(true); 6];
        for (index, Condition { holds, .. }) in chain {
            let arm = &mut self.all[index];
            arm.holds = holds;
            arm.taken = each(|lane| and(still_open[lane], holds[lane]));
            arm.reached = each(|lane| and(above[lane], arm.taken[lane]));
            arm.disabled = disabled || arm.directive.tokens(source.bytes).map(|token| source.text(token)).eq([b"0"]);
            still_open = each(|lane| and(still_open[lane], not(holds[lane])));
        }
    }

    /// `from` and the arms after it in its chain.
    pub fn chain(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |&index| self.all[index].next)
    }

    pub fn index_at(&self, at: usize) -> Option<usize> {
        self.changes[self.changes.partition_point(|&(from, _)| from <= at).checked_sub(1)?].1
    }

    /// The arms around `at` from the inside out, as deep as real code nests them.
    pub fn around(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.index_at(at), |&index| self.all[index].parent).take(32)
    }

    /// The arm whose condition holds the byte at `at`.
    pub fn testing_at(&self, at: usize) -> Option<&Arm> {
        self.all.get(self.all.partition_point(|arm| arm.directive.end <= at)).filter(|arm| arm.directive.start <= at)
    }

    pub fn may_reach(&self, at: usize, lane: usize) -> bool {
        self.index_at(at).is_none_or(|index| self.all[index].reached[lane] != Some(false))
    }

    /// Whether the HIP build may compile what is at `at`.
    pub fn is_live(&self, at: usize) -> bool {
        self.may_reach(at, DEVICE) || self.may_reach(at, HOST)
    }

    pub fn is_disabled(&self, at: usize) -> bool {
        self.index_at(at).is_some_and(|index| self.all[index].disabled)
    }

    /// Whether only a ROCm build compiles it, so that it was written with HIP's meaning in mind.
    pub fn is_rocm_only(&self, at: usize) -> bool {
        !self.may_reach(at, CUDA) && self.is_live(at)
    }

    /// The ROCm switches of unknown state, one of which must be defined for `at` to be compiled.
    pub fn switches(&self, at: usize, source: &Source) -> Vec<String> {
        if self.may_reach(at, UNSWITCHED) || !self.may_reach(at, DEVICE) {
            return Vec::new();
        }
        let deciding =
            self.around(at).flat_map(|own| self.chain(self.all[own].first).take(16).filter(move |&arm| arm <= own));
        let words = deciding.flat_map(|arm| self.all[arm].directive.tokens(source.bytes).take(64));
        words.filter(|&word| is_switch(source.text(word))).map(|word| source.string(word)).collect()
    }

    /// Whether the two offsets are in different arms of one chain.
    pub fn exclude_each_other(&self, a: usize, b: usize) -> bool {
        self.around(a).any(|a| self.around(b).any(|b| a != b && self.all[a].first == self.all[b].first))
    }
}
