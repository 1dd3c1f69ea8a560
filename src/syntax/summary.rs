//! What a file declares outside its functions: as an index into the file, and as a summary that other files can use.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::construction::Construction;
use super::declaration::{Declaration, Entity};
use super::outline::{Block, Outline, Scope, Step};
use crate::budget::DEEPEST;
use crate::lex::{Kind, Source, Tokens};
use crate::preprocess::{Arms, Include, Macro};

/// A declaration that needs no file at hand.
#[derive(Debug, Clone)]
pub struct Binding {
    pub entity: Entity,
    /// The namespaces and classes around it, as `a::b::`. A local one has none.
    pub scope: Vec<u8>,
    pub is_member: bool,
    /// These are the texts of the [`Declaration`]'s parts. A macro's replacement is its value.
    pub specifiers: Vec<u8>,
    pub type_name: Vec<u8>,
    pub value: Vec<u8>,
    pub is_pointer: bool,
    pub is_array: bool,
    pub is_template: bool,
    pub is_instance: bool,
    pub has_body: bool,
    pub template_head: Vec<u8>,
    /// Of a function, what its parentheses hold.
    pub parameter_list: Vec<u8>,
    /// Of an operator, what tells it from the others, without spaces.
    pub symbol: Vec<u8>,
    /// Of a class outside functions.
    pub construction: Option<Arc<Construction>>,
    /// Where its name is, if that is in the file in hand.
    pub at: Option<usize>,
}

impl Binding {
    pub(super) fn of(source: &Source, declaration: &Declaration) -> Self {
        let text = |range: &Range<usize>| source.bytes[range.clone()].to_vec();
        let is_array = !declaration.dimensions.is_empty();
        Self {
            entity: declaration.entity,
            scope: Vec::new(),
            is_member: false,
            specifiers: text(&declaration.specifiers),
            type_name: text(&declaration.type_name),
            value: if is_array { Vec::new() } else { text(&declaration.value) },
            is_pointer: declaration.is_pointer,
            is_array,
            is_template: declaration.is_template,
            is_instance: declaration.is_instance,
            has_body: declaration.body.is_some(),
            template_head: text(&declaration.template_head),
            parameter_list: text(&declaration.parameter_list),
            symbol: declaration.symbol(source),
            construction: None,
            at: Some(declaration.name.start),
        }
    }

    pub(super) fn of_macro(source: &Source, definition: &Macro) -> Self {
        let plain = Declaration { value: definition.body.clone(), ..Declaration::new(Entity::Macro, definition.name) };
        // Its parameters stand where a function's type would.
        Self::of(source, &Declaration { specifiers: definition.name.end..definition.body.start, ..plain })
    }

    /// Whether this word is part of its type or its attributes.
    pub fn mentions(&self, word: &str) -> bool {
        words(&self.specifiers).any(|it| it == word.as_bytes())
    }
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    Tokens::new(text, 0..text.len()).filter(|token| token.kind == Kind::Word).map(|token| token.text(text))
}

/// `a::b<c>::` as `a::b::`.
pub(super) fn scope_of(text: &[u8]) -> Vec<u8> {
    let (mut scope, mut depth) = (Vec::new(), 0);
    for token in Tokens::new(text, 0..text.len()) {
        depth += i32::from(token.is(b'<')) - i32::from(token.is(b'>'));
        if depth == 0 && token.kind == Kind::Word {
            scope.extend([token.text(text), b"::"].concat());
        }
    }
    scope
}

/// Where a declaration stands among the namespaces and classes.
pub(super) struct Entry {
    pub scope: Rc<[u8]>,
    pub is_member: bool,
    /// What a template holds depends on its arguments.
    pub is_in_template: bool,
    pub declaration: Declaration,
    pub construction: Option<Arc<Construction>>,
}

impl Entry {
    pub fn binding(&self, source: &Source) -> Binding {
        let mut binding = Binding::of(source, &self.declaration);
        (binding.scope, binding.is_member) = (self.scope.to_vec(), self.is_member);
        binding.construction = self.construction.clone();
        if self.declaration.entity != Entity::Function && !self.declaration.qualifier.is_empty() {
            binding.scope.extend(scope_of(&source.bytes[self.declaration.qualifier.clone()]));
        }
        binding
    }
}

/// Most names are declared once, and a list's first push would make room for four large items.
fn room_for_one<T>() -> Vec<T> {
    Vec::with_capacity(1)
}

/// The key of the functions that are defined outside their class or namespace. They were declared in it.
pub(super) const OUTSIDE: &[u8] = b"::";

/// By name. Each `using namespace` is under the empty one.
pub(super) type Index<'a> = FxHashMap<&'a [u8], Vec<Entry>>;

impl<'a> Outline<'a> {
    pub(super) fn index(&self) -> &Index<'a> {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            self.gather(&self.file, Rc::default(), (false, 0), &mut index);
            index
        })
    }

    fn gather(&self, block: &Block, scope: Rc<[u8]>, (is_in_template, depth): (bool, usize), index: &mut Index<'a>) {
        for step in block.steps(self.source) {
            let declarations = step.declarations();
            for declaration in declarations {
                let (scope, is_member) = (scope.clone(), block.scope == Scope::Class);
                let construction = Construction::of(step, declaration).map(Arc::new);
                let entry = Entry { scope, is_member, is_in_template, declaration: declaration.clone(), construction };
                let is_outside = declaration.entity == Entity::Function && !declaration.qualifier.is_empty();
                index
                    .entry(if is_outside { OUTSIDE } else { self.source.text(declaration.name) })
                    .or_insert_with(room_for_one)
                    .push(entry);
            }
            let first = declarations.first();
            if depth < DEEPEST && first.is_none_or(|it| matches!(it.entity, Entity::Class | Entity::Namespace)) {
                for inner in step.blocks().iter().filter(|inner| inner.scope != Scope::Code) {
                    let is_in_template = is_in_template || first.is_some_and(|it| it.is_template);
                    self.gather(
                        inner,
                        [&scope[..], &step.scope_of(inner)].concat().into(),
                        (is_in_template, depth + 1),
                        index,
                    );
                }
            }
        }
    }
}

impl Step<'_> {
    /// What one of its blocks adds to the scope. Inline and unnamed namespaces add nothing.
    pub(super) fn scope_of(self, block: &Block) -> Vec<u8> {
        let is_inline = || block.scope == Scope::Namespace && self.source.text(self.terms()[0]) == b"inline";
        let Some(owner) = self.owner_of(block).filter(|_| !is_inline()) else { return Vec::new() };
        let mut scope = scope_of(&self.source.bytes[owner.qualifier.clone()]);
        if owner.entity != Entity::Function && !owner.name.range().is_empty() {
            scope.extend([self.source.text(owner.name), b"::"].concat());
        }
        scope
    }
}

/// What a header gives those who include it: its macros, and what it declares outside functions.
#[derive(Debug, Default)]
pub struct Summary {
    pub includes: Vec<Include<'static>>,
    pub(super) bindings: FxHashMap<Box<[u8]>, Vec<Binding>>,
}

impl Summary {
    /// Holds only what HIP may compile. What depends on the build or on a template's arguments has no value.
    pub fn of(outline: &Outline, arms: &Arms) -> Self {
        let (source, mut summary) = (outline.source, Self::default());
        let mut add = |name: &[u8], binding: Binding| {
            summary.bindings.entry(name.into()).or_insert_with(room_for_one).push(Binding { at: None, ..binding });
        };
        for (name, entries) in outline.index().iter().filter(|(name, _)| **name != OUTSIDE) {
            for entry in entries.iter().filter(|entry| arms.is_live(entry.declaration.name.start)) {
                let binding = entry.binding(source);
                add(name, if entry.is_in_template { Binding { value: Vec::new(), ..binding } } else { binding });
            }
        }
        for definition in outline.macros.all().filter(|definition| arms.is_live(definition.name.start)) {
            let binding = Binding::of_macro(source, definition);
            // A second meaning makes it ambiguous.
            if arms.is_default(source, definition.name) {
                add(source.text(definition.name), Binding { value: Vec::new(), ..binding.clone() });
            }
            add(source.text(definition.name), binding);
        }
        summary.includes = Include::all_live(source, arms).map(Include::into_owned).collect();
        summary
    }

    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.bindings.keys().map(|name| &name[..])
    }

    pub fn declares(&self, name: &[u8]) -> bool {
        self.bindings.contains_key(name)
    }
}
