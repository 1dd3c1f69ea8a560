//! What the rules about threads in lockstep share: places in memory, the atomic operations on them, and the finding.

use super::Pass;
use crate::diagnostic::{Code, Detail};
use crate::lex::Token;
use crate::preprocess::number;
use crate::syntax::{Divergence, Expr, Form, Shape, Spread};

/// A place in memory, known by the name of its variable, array or member.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub name: Expr<'a>,
    /// All of the expression that leads to it.
    pub address: Expr<'a>,
}

impl<'a> Cell<'a> {
    /// `a` in `&a[i]`, `*(volatile int*)(a + i)` and `p->a`.
    pub fn of(address: Expr<'a>) -> Option<Self> {
        let name = address.and_heads().find(|&it| !is_step(it))?;
        name.is_named().then_some(Self { name, address })
    }

    /// The cell that this mention of a name leads to.
    pub fn around(name: Expr<'a>) -> Self {
        let leads_on = |it: &Expr<'a>| it.parent().is_some_and(|step| is_step(step) && step.operand(0) == Some(*it));
        Self { name, address: name.and_parents().find(|it| !leads_on(it)).unwrap_or(name) }
    }

    /// The indexes, offsets and objects that tell it from other cells of its name.
    pub fn indexes(self) -> impl Iterator<Item = Expr<'a>> {
        let way = self.name.and_parents().take_while(move |it| it.range().len() <= self.address.range().len());
        way.filter_map(|it| it.operand(usize::from(it.form() != Form::Member)))
    }

    pub fn is_same(self, other: Self) -> bool {
        let is_offset = |it: &Expr| !it.is(Form::Number, "0");
        let [ours, theirs] = [self, other].map(|cell| cell.indexes().filter(is_offset).collect::<Vec<_>>());
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.reads_as(b))
    }

    /// How it differs between threads: as the index that differs most, or as the pointer.
    pub fn shape(self, divergence: &Divergence<'a>) -> Shape {
        let shapes = self.indexes().chain([self.name]).map(|it| divergence.shape(it));
        shapes.max_by_key(|it| it.spread()).unwrap_or(Shape::Unknown)
    }
}

/// Whether it leads from its first operand to a cell of the same name.
fn is_step(step: Expr) -> bool {
    match step.form() {
        Form::Unary => matches!(step.word(), b"*" | b"&"),
        Form::Binary => matches!(step.word(), b"+" | b"-"),
        form => matches!(form, Form::Cast | Form::Index),
    }
}

/// A call of `atomicCAS` or its kin, or of a method of `cuda::atomic`.
pub struct Atomic<'a> {
    /// Without `_block` or `_system`.
    pub operation: &'a [u8],
    pub cell: Cell<'a>,
    pub values: Vec<Expr<'a>>,
}

impl<'a> Atomic<'a> {
    pub fn of(call: Expr<'a>) -> Option<Self> {
        let callee = call.callee()?;
        let (name, mut values) = (callee.word(), call.operands().skip(1));
        let is_method =
            matches!(name, b"load" | b"store" | b"exchange" | b"test" | b"test_and_set" | b"clear" | b"wait")
                || name.starts_with(b"compare_exchange_")
                || name.starts_with(b"fetch_");
        let target = match callee.form() {
            Form::Member if is_method => callee.operand(0)?,
            Form::Name if name.starts_with(b"atomic") && name.get(6).is_some_and(u8::is_ascii_uppercase) => {
                values.next()?
            }
            _ => return None,
        };
        let operation = name.strip_suffix(b"_block").or(name.strip_suffix(b"_system")).unwrap_or(name);
        Some(Self { operation, cell: Cell::of(target)?, values: values.collect() })
    }

    /// Whether it leaves the cell as it is, like `atomicAdd(p, 0)`.
    pub fn only_reads(&self) -> bool {
        match (self.operation, &self.values[..]) {
            (b"load" | b"test" | b"wait", _) => true,
            (b"atomicCAS", [old, new]) => old.reads_as(*new),
            (b"atomicAdd" | b"atomicOr" | b"atomicMax" | b"fetch_add" | b"fetch_or", [value, ..]) => is_zero(*value),
            _ => false,
        }
    }
}

pub fn is_zero(value: Expr) -> bool {
    let value = value.without_casts();
    let is_digit = |byte: &u8| matches!(byte, b'1'..=b'9');
    let is_number = || number(value.word()).map_or(!value.word().iter().any(is_digit), |it| it == 0);
    value.word() == b"false" || value.form() == Form::Number && is_number()
}

/// The assignment or the atomic operation that writes to the cell which this mention leads to.
pub fn write_to(name: Expr) -> Option<Expr> {
    let address = Cell::around(name).address;
    let assignment = address.change().filter(|it| it.word() != b"&");
    let is_write = |call: &Expr| Atomic::of(*call).is_some_and(|it| it.cell.name == name && !it.only_reads());
    assignment.or_else(|| address.and_parents().skip(1).take(2).find(is_write))
}

/// `describe` is given the words for the threads that are in each other's way.
pub fn report(
    pass: &mut Pass,
    word: Token,
    subject: &str,
    spread: Spread,
    describe: impl FnOnce(&str) -> (String, String),
) {
    let (subject, threads, detail) = match spread {
        Spread::Lanes => (format!("{subject} within a warp"), "the lanes of a warp", Detail::None),
        Spread::Warps => {
            (format!("{subject} between warps"), "the two warps of a 64-lane wavefront", Detail::SharedWavefront)
        }
    };
    pass.report(Code::Lockstep, word.range(), &subject, || {
        let (message, help) = describe(threads);
        (message, help, detail)
    });
}

pub fn report_lock(pass: &mut Pass, word: Token, spread: Spread) {
    report(pass, word, "a lock", spread, |threads| {
        (
            format!(
                "this can hang: {threads} run in lockstep, so the one that gets the lock waits here for the others"
            ),
            "do the work and release the lock inside the loop, or let one thread of the block take it".into(),
        )
    });
}
