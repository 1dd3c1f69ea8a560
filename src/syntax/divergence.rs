//! Whether a value can differ between the lanes of a warp or the warps of a wavefront, and which threads a test picks.
//!
//! It follows variables to their values, parameters to the file's calls, and functions of one `return` to that.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::declaration::Entity;
use super::expr::Expr;
use super::flow::Stmt;
use super::groups::Group;
use super::lookup::Lookup;
use super::routines::Routine;
use super::summary::{self, Binding};
use super::thread_values::{Shape, Threads, Value};
use super::tree::Form;
use super::words;
use crate::preprocess::number;

pub struct Divergence<'l> {
    lookup: Lookup<'l>,
    /// By the start of a name. One that is being worked out is unknown, which ends a cycle.
    names: RefCell<FxHashMap<usize, Value>>,
    /// By the start of a routine's body, and the position.
    parameters: RefCell<FxHashMap<(usize, usize), Value>>,
    /// By the start of a routine's body.
    callers: RefCell<FxHashMap<usize, Threads>>,
    depth: Cell<usize>,
}

impl<'l> Divergence<'l> {
    pub fn new(lookup: Lookup<'l>) -> Self {
        let (names, parameters, callers) = Default::default();
        Self { lookup, names, parameters, callers, depth: Cell::new(0) }
    }

    pub fn shape(&self, value: Expr<'l>) -> Shape {
        self.value(value).shape
    }

    /// The threads of a block that can get to `place`: by the branches before it, and by the calls of its function.
    pub fn threads_at(&self, place: Expr<'l>) -> Threads {
        let (outline, at) = (self.lookup.outline, place.token().start);
        let branches = outline.branches_around(place).into_iter().chain(outline.exits_before(at));
        let picked = branches.filter_map(|it| Some(self.value(it.condition).picks[usize::from(it.truth?)]));
        let callers = self.lookup.routine_at(at).map_or(Threads::ALL, |routine| {
            self.kept(&self.callers, routine.body.start, Threads::ONE, || self.threads_calling(&routine))
        });
        picked.fold(callers, Threads::and)
    }

    fn threads_calling(&self, routine: &Routine) -> Threads {
        let of_call = |call: Expr<'l>| match call.operand(0).filter(|it| it.form() == Form::Launch) {
            Some(launch) => {
                let size = launch.operand(2).and_then(|block| self.lookup.value(block.range()));
                Some(size.map_or(Threads::ALL, Threads::first))
            }
            None => self.lookup.may_be_on_device(call.range().start).then(|| self.threads_at(call)),
        };
        self.lookup.calls_of(routine).into_iter().filter_map(of_call).reduce(Threads::or).unwrap_or(Threads::ALL)
    }

    /// Works a thing out once. `meanwhile` is the answer to work that needs itself or is too deep.
    fn kept<K: Copy + Eq + Hash, T: Copy>(
        &self,
        all: &RefCell<FxHashMap<K, T>>,
        key: K,
        meanwhile: T,
        work: impl FnOnce() -> T,
    ) -> T {
        if let Some(&known) = all.borrow().get(&key) {
            return known;
        }
        all.borrow_mut().insert(key, meanwhile);
        let answer = self.deeper(work).unwrap_or(meanwhile);
        all.borrow_mut().insert(key, answer);
        answer
    }

    fn deeper<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let depth = self.depth.replace(self.depth.get() + 1);
        let answer = self.lookup.source().budget.descend(depth).then(work);
        self.depth.set(depth);
        answer
    }

    fn value(&self, value: Expr<'l>) -> Value {
        let operand = |nth| value.operand(nth).and_then(|it| self.deeper(|| self.value(it))).unwrap_or(Value::UNKNOWN);
        match value.form() {
            Form::Number | Form::Literal => Shape::Constant(number(value.word())).into(),
            Form::Name => self.kept(&self.names, value.token().start, Value::UNKNOWN, || self.name(value)),
            Form::Member => match (value.operand(0).map(Expr::word), value.word()) {
                (Some(b"threadIdx"), b"x") if !self.has_rows(value) => Shape::Thread.into(),
                (Some(b"threadIdx"), b"x") => Shape::Lane.into(),
                // Blocks with rows nearly always have whole warps in each.
                (Some(b"threadIdx"), _) => Shape::Warp.into(),
                _ => operand(0).shape.mixed().into(),
            },
            Form::Cast => operand(0),
            Form::Unary => operand(0).unary(value.word()),
            Form::Binary if value.word() == b"=" => operand(1),
            Form::Binary => operand(0).binary(value.word(), operand(1)),
            Form::Index => operand(0).shape.with(operand(1).shape).into(),
            Form::Choice => operand(0).shape.with(operand(1).shape).with(operand(2).shape).into(),
            Form::Call => self.deeper(|| self.call(value)).unwrap_or(Value::UNKNOWN),
            Form::Launch | Form::Braces | Form::Other => Value::UNKNOWN,
        }
    }

    /// Whether the function around `place` uses `threadIdx.y`, so that `threadIdx.x` does not name one thread.
    fn has_rows(&self, place: Expr) -> bool {
        let Some(routine) = self.lookup.routine_at(place.range().start) else { return false };
        let source = self.lookup.source();
        source.mentions_in(b"threadIdx", routine.body).any(|word| source.says(source.after(word.end).nth(1), "y"))
    }

    fn name(&self, name: Expr<'l>) -> Value {
        let (lookup, word) = (&self.lookup, name.token());
        match name.word() {
            b"warpSize" => return Shape::Constant(Some(32)).into(),
            b"blockIdx" | b"blockDim" | b"gridDim" => return Shape::Uniform.into(),
            b"true" | b"false" | b"nullptr" => return Shape::Constant(None).into(),
            _ => {}
        }
        let variable = match lookup.declaration_of(word) {
            Ok(variable) => variable,
            Err(_) if lookup.outline.macros.parameter_at(word).is_some() => return self.parameter(name, word.start),
            Err(_) if words::looks_like_macro(name.word()) => {
                return Shape::Constant(lookup.value(name.range())).into();
            }
            Err(_) => return Value::UNKNOWN,
        };
        let is_local = variable.at.is_some_and(|at| lookup.routine_at(at).is_some());
        match variable.entity {
            Entity::Macro if variable.at.is_some() => self.first_value(&variable),
            Entity::Macro if summary::words(&variable.value).any(|it| it == b"threadIdx") => Value::UNKNOWN,
            Entity::Macro | Entity::Enumerator | Entity::ValueParameter => {
                Shape::Constant(lookup.value(name.range())).into()
            }
            _ if variable.mentions("constexpr") => Shape::Constant(lookup.value(name.range())).into(),
            _ if variable.mentions("__shared__") => Shape::Uniform.into(),
            Entity::Variable if variable.is_member => Value::UNKNOWN,
            Entity::Variable if !is_local => {
                lookup.value(name.range()).map_or(Shape::Uniform, |it| Shape::Constant(Some(it))).into()
            }
            Entity::Variable | Entity::Parameter => match lookup.last_change(&variable, name) {
                Some(change) => self.changed(change, name),
                None if variable.entity == Entity::Variable => self.first_value(&variable),
                None => self.parameter(name, variable.at.unwrap_or(0)),
            },
            _ => Value::UNKNOWN,
        }
    }

    fn first_value(&self, variable: &Binding) -> Value {
        match self.lookup.initializer(variable)[..] {
            [only] => self.value(only),
            [] if variable.at.is_some_and(|at| self.reads_lane(at)) => Shape::Lane.into(),
            _ => Value::UNKNOWN,
        }
    }

    /// Whether the statement after the one at `at` reads PTX's register for the lane.
    fn reads_lane(&self, at: usize) -> bool {
        let next = self.lookup.outline.statements_around(at).first().and_then(|it| it.following().next());
        let source = self.lookup.source();
        let text = next.map(|it| &source.bytes[it.range()]).filter(|it| source.budget.spend(it.len()));
        text.is_some_and(|it| memchr::memmem::find(it, b"%laneid").is_some())
    }

    fn changed(&self, change: Expr<'l>, used: Expr<'l>) -> Value {
        // Shuffles into a variable are how a warp comes to agree on it.
        if change.parts().filter_map(Expr::callee).any(|it| it.word().starts_with(b"__shfl_xor")) {
            return Value::UNKNOWN;
        }
        match (self.value(change), change.word()) {
            (_, b"&") => Value::UNKNOWN,
            // The change may be in a branch or a loop.
            (Value { shape: Shape::Constant(_), .. }, _) => self.choosers(change, used),
            (value, _) => value,
        }
    }

    /// What decides whether `change` has happened at `used`. It may be the choice of a leader.
    fn choosers(&self, change: Expr<'l>, used: Expr<'l>) -> Value {
        let outline = self.lookup.outline;
        let around = outline.statements_around(change.token().start).into_iter();
        let tests = around.take_while(|it| !it.range().contains(&used.range().start)).filter_map(Stmt::condition);
        match tests.fold(Shape::Uniform, |shape, test| shape.with(self.shape(test))) {
            Shape::Uniform => Shape::Uniform.into(),
            shape => Value { shape, ..Value::UNKNOWN },
        }
    }

    /// Whether a shuffle gives all of a warp the value of one lane.
    fn is_broadcast(&self, lane: Expr<'l>, width: &[Expr<'l>]) -> bool {
        let is_part = |&it: &Expr<'l>| matches!(self.shape(it), Shape::Constant(Some(..32)));
        self.shape(lane).spread().is_none() && !width.iter().any(is_part)
    }

    /// `declared` is in the parameter list of a function, or anywhere in a macro.
    fn parameter(&self, name: Expr, declared: usize) -> Value {
        let (lookup, outline) = (&self.lookup, self.lookup.outline);
        let body = outline.function_taking(declared).ok().flatten().and_then(|it| it.body.as_ref());
        let Some(routine) = lookup.routine_at(body.map_or(declared, |it| it.start)) else { return Value::UNKNOWN };
        if routine.is_kernel {
            return Shape::Uniform.into();
        }
        let Some(position) = routine.parameter(name.word()) else { return Value::UNKNOWN };
        self.kept(&self.parameters, (routine.body.start, position), Value::UNKNOWN, || {
            let given = lookup.calls_of(&routine).into_iter().filter_map(|call| call.operand(position + 1));
            given.map(|it| self.value(it)).reduce(Value::either).unwrap_or(Value::UNKNOWN)
        })
    }

    fn call(&self, call: Expr<'l>) -> Value {
        let Some(callee) = call.callee() else { return Value::UNKNOWN };
        let (name, arguments) = (callee.word(), self.lookup.outline.arguments(call));
        let mixed =
            || arguments.iter().map(|&it| self.shape(it)).reduce(Shape::with).map_or(Shape::Unknown, Shape::mixed);
        match (name, &arguments[..]) {
            (b"sizeof", _) => Shape::Constant(self.lookup.value(call.range())).into(),
            (b"__lane_id" | b"LaneId", _) => Shape::Lane.into(),
            (b"thread_rank", _) => match callee.operand(0).and_then(|it| self.lookup.group(it)) {
                Some(Group::Tile(None | Some(..=32)) | Group::Coalesced) => Shape::Lane.into(),
                _ => Shape::Thread.into(),
            },
            (b"meta_group_rank", _) => Shape::Warp.into(),
            (b"__syncthreads_or" | b"__syncthreads_and" | b"__syncthreads_count", _) => Shape::Uniform.into(),
            (b"__shfl_sync", &[_, value, lane, ref width @ ..]) if self.is_broadcast(lane, width) => {
                self.shape(value).agreed().into()
            }
            (b"__activemask" | b"__ballot_sync" | b"__any_sync" | b"__all_sync", _) => mixed().agreed().into(),
            _ if name.starts_with(b"__reduce_") => mixed().agreed().into(),
            _ if name.starts_with(b"atomic") || name.starts_with(b"fetch_") => Shape::ByLane.into(),
            (_, &[only]) if words::is_builtin_type(name) || name.ends_with(b"_t") => self.value(only),
            _ => match self.lookup.routine_named(name) {
                Some(routine) => self.lookup.result_of(&routine).map_or(Value::UNKNOWN, |it| self.value(it)),
                // What a header's function or a method does is out of sight.
                None if callee.form() == Form::Member || self.lookup.declaration_of(callee.token()).is_ok() => {
                    Value::UNKNOWN
                }
                None => mixed().into(),
            },
        }
    }
}
