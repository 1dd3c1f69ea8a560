//! The bound that covers all of a file's launches of a kernel.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::constants::{Constants, extents, is_size_type, parts};
use super::{Condition, Kernel, Key};
use crate::lex::{Kind, Source, Token, Tokens};
use crate::syntax::{Declaration, Entity, Launch, Lookup, expression, is_builtin_type, looks_like_macro};

/// What a kernel is built for anyway.
const MOST_THREADS: i64 = 1024;

/// A launch of a kernel by its name.
pub struct Site {
    pub name: Token,
    /// What stands in the `<...>` after the name.
    template_arguments: Range<usize>,
    launch: Launch,
}

impl Site {
    /// `at` is one of the source's `chevrons`.
    pub fn at(source: &Source, at: usize) -> Option<Self> {
        let launch = Launch::at(source, at)?;
        let last = source.previous(Token::punct(b'<', at))?;
        let (name, template_arguments) = match last.is(b'>') {
            true => expression::template_start(source, last)
                .and_then(|it| Some((source.previous(it)?, it.end..last.start)))?,
            false => (last, 0..0),
        };
        (name.kind == Kind::Word).then_some(Self { name, template_arguments, launch })
    }
}

pub struct Launches<'l> {
    lookup: Lookup<'l>,
    constants: Constants<'l>,
    conditions: Vec<Condition>,
}

impl<'l> Launches<'l> {
    pub fn new(lookup: Lookup<'l>) -> Self {
        Self { lookup, constants: Constants::new(lookup), conditions: Vec::new() }
    }

    /// The bound as each of the `kernels` spells it, and the conditions on which it holds. Overloads share their sites.
    pub fn bounds(&mut self, kernels: &[Kernel], sites: &[Site]) -> Option<(Vec<String>, Vec<Condition>)> {
        self.conditions.clear();
        let blocks = sites.iter().map(|site| self.block_of(site)).collect::<Option<Vec<_>>>()?;
        let by_parameters = |kernel| {
            let mut all =
                sites.iter().zip(&blocks).map(|(site, block)| self.in_parameters(kernel, site, block.clone()));
            let first = all.next()??;
            all.all(|other| other.as_ref() == Some(&first)).then_some(first)
        };
        let bounds = match kernels.iter().map(by_parameters).collect() {
            Some(bounds) => bounds,
            None => {
                let most =
                    blocks.into_iter().try_fold(0, |most, it| Some(self.threads(it.clone(), it.start, 0)?.max(most)));
                // A launch of one thread is often there only to instantiate a template for other units.
                vec![most.filter(|most| (2..MOST_THREADS).contains(most))?.to_string(); kernels.len()]
            }
        };
        Some((bounds, FxHashSet::from_iter(self.conditions.drain(..)).into_iter().collect()))
    }

    fn block_of(&mut self, site: &Site) -> Option<Range<usize>> {
        let source = self.lookup.source();
        let [grid, block, ..] = &site.launch.settings(source)?[..] else { return None };
        let is_plain = !source.has_directive_in(site.name.start..site.launch.closer.as_ref()?.end);
        (is_plain && self.is_one_argument(grid.clone(), 0)).then(|| block.clone())
    }

    /// A macro such as `CONFIG` in `<<<CONFIG, 0, stream>>>` may hold the block too.
    fn is_one_argument(&mut self, range: Range<usize>, depth: usize) -> bool {
        let (source, mut nesting) = (self.lookup.source(), 0);
        let is_outermost = |token: &Token| {
            nesting += i32::from(token.is(b'(')) - i32::from(token.is(b')'));
            nesting == 0 && token.kind == Kind::Word
        };
        let words: Vec<_> = source.within(range).filter(is_outermost).collect();
        let mut is_one = |word: Token| {
            if self.lookup.outline.macros.parameter_at(word).is_some() {
                let arguments = self.arguments_for(word);
                return arguments.is_some_and(|all| all.into_iter().all(|it| self.is_one_argument(it, depth + 1)));
            }
            self.conditions.push(Condition::AtMost(Key::list(source.text(word)), 0));
            !looks_like_macro(source.text(word)) || self.lookup.declaration_of(word).is_ok()
        };
        source.budget.descend(depth) && words.into_iter().all(&mut is_one)
    }

    /// The block as a product of the kernel's template parameters, if the launch spells both alike. What the words mean
    /// does not matter then, so this holds in macros and templates too.
    fn in_parameters(&self, kernel: &Kernel, site: &Site, block: Range<usize>) -> Option<String> {
        let (source, parameters) = (self.lookup.source(), &kernel.template_parameters);
        let text = &source.bytes[site.template_arguments.clone()];
        let arguments = source.budget.spend(text.len() + block.len() + parameters.len()).then(|| parts(text, true))?;
        let is_pack = |it: &Declaration| source.follows(it.name, "...") || it.name.range().is_empty();
        let is_spread = |it: &Token| it.is(b'.') || it.text(text) == b"__VA_ARGS__";
        (!arguments.iter().flatten().any(is_spread)).then_some(())?;
        // If all arguments are there, none can have expanded to several.
        let is_complete = arguments.len() == parameters.len() && !parameters.iter().any(is_pack);
        let is_single = |token: &Token| {
            let word =
                Token::word(site.template_arguments.start + token.start..site.template_arguments.start + token.end);
            token.kind != Kind::Word
                || is_builtin_type(source.text(word))
                || matches!(source.text(word), b"true" | b"false")
                || self.lookup.declaration_of(word).is_ok_and(|it| it.entity != Entity::Macro)
        };
        let factor = |extent: &[u8]| {
            let spelling = || Tokens::new(extent, 0..extent.len()).map(|it| it.text(extent));
            let is_size = |it: &Declaration| {
                it.entity == Entity::ValueParameter && is_size_type(&source.bytes[it.type_name.clone()])
            };
            let position = arguments.iter().zip(parameters).position(|(argument, parameter)| {
                is_size(parameter) && argument.iter().map(|it| it.text(text)).eq(spelling())
            })?;
            let is_placed = !parameters[..=position].iter().any(is_pack)
                && (is_complete || arguments[..=position].iter().flatten().all(is_single));
            let parameter = &parameters[position];
            (is_placed && source.bytes[parameter.type_name.clone()] != *b"dim3").then(|| source.string(parameter.name))
        };
        let extents = extents(&source.bytes[block])?.into_iter().filter(|&it| it != b"1");
        let factors = extents.map(factor).collect::<Option<Vec<_>>>()?;
        (!factors.is_empty()).then(|| factors.join(" * "))
    }

    /// The most threads that the text of `block` stands for at `at`. In a macro, that is decided where it is used.
    fn threads(&mut self, block: Range<usize>, at: usize, depth: usize) -> Option<i64> {
        let (source, macros) = (self.lookup.source(), self.lookup.outline.macros);
        source.budget.descend(depth).then_some(())?;
        let tokens: Vec<_> = source.within(block.clone()).collect();
        let mut words = tokens.iter().filter(|it| it.kind == Kind::Word && source.text(**it) != b"dim3").peekable();
        let Some(around) = macros.at(at).filter(|_| words.peek().is_some()) else {
            return self.constants.threads(&source.bytes[block], at, &mut self.conditions);
        };
        let is_macros_own = |word: &Token| {
            let declared = self.lookup.declaration_named(source.text(*word), at).ok().and_then(|it| it.at);
            around.parameter(source, *word).is_some() || declared.is_some_and(|at| around.body.contains(&at))
        };
        let places = match tokens[..] {
            [only] if around.body.contains(&only.start) && around.parameter(source, only).is_some() => {
                self.arguments_for(only)?.into_iter().map(|argument| (argument.clone(), argument.start)).collect()
            }
            _ if words.any(is_macros_own) => return None,
            _ => Vec::from_iter(self.uses_of(around.name)?.into_iter().map(|word| (block.clone(), word.start))),
        };
        places.into_iter().try_fold(0, |most, (block, at)| Some(self.threads(block, at, depth + 1)?.max(most)))
    }

    /// Every use of a macro, on the condition that no other file has one.
    fn uses_of(&mut self, name: Token) -> Option<Vec<Token>> {
        let source = self.lookup.source();
        self.conditions.push(Condition::OnlyHere(source.text(name).into()));
        let uses = self.lookup.outline.macros.uses(source.text(name));
        let is_called = |&word: &Token| source.precedes(word, "(");
        let takes_arguments = self.lookup.outline.macros.at(name.start)?.parameters.is_some();
        let is_direct = source.budget.spend(uses.len()) && (!takes_arguments || uses.iter().all(is_called));
        (is_direct && !uses.is_empty()).then(|| uses.to_vec())
    }

    /// What each use of a macro gives for this parameter.
    fn arguments_for(&mut self, parameter: Token) -> Option<Vec<Range<usize>>> {
        let source = self.lookup.source();
        let (around, position) = self.lookup.outline.macros.parameter_at(parameter)?;
        let count = around.parameters.as_ref()?.len();
        let is_variadic = source.bytes[around.name.end..around.body.start].contains(&b'.');
        (!is_variadic || position + 1 < count).then_some(())?;
        let argument = |word: Token| {
            let (open, close) = source.arguments(word)?;
            // Braces do not keep a macro's argument together.
            let is_plain =
                |it: Token| !matches!(it.kind, Kind::Punct(b'{' | b'[')) && source.text(it) != b"__VA_ARGS__";
            let all = expression::call_arguments(source, word)?;
            let argument = all.get(position).filter(|_| all[..=position].iter().flatten().copied().all(is_plain))?;
            let is_placed = (is_variadic || all.len() == count) && !source.has_directive_in(open.start..close.end);
            Some(argument.first()?.start..argument.last()?.end).filter(|_| is_placed)
        };
        self.uses_of(around.name)?.into_iter().map(argument).collect()
    }
}
