//! Lowers what touches memory. Each access asks `device/access.h` for the host's address.

use super::function::{Lowering, or_unset};
use super::module::Instruction;
use super::syntax::{Operand, Type, items, words};
use super::values::{cast_parts, window};

/// A load, a store or an atomic operation.
pub struct Access<'a> {
    /// Such as `volatile`, or the name of the operation.
    modifiers: Vec<&'a str>,
    pub pointer: Operand,
    ty: Type,
    values: Vec<Operand>,
    /// None for an access that is not atomic.
    orderings: Vec<&'a str>,
    pub writes: bool,
}

impl<'a> Access<'a> {
    pub fn parse(instruction: &Instruction<'a>) -> Option<Self> {
        const ORDERINGS: [&str; 6] = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];
        if !["load", "store", "atomicrmw", "cmpxchg"].contains(&instruction.opcode) {
            return None;
        }
        let mut parts: Vec<_> =
            items(instruction.rest).into_iter().filter(|it| !it.starts_with("align ")).map(words).collect();
        let last = parts.last_mut()?;
        let orderings = last.iter().copied().filter(|word| ORDERINGS.contains(word)).collect();
        last.retain(|word| !ORDERINGS.contains(word) && !word.starts_with("syncscope("));
        let is_modifier = |word: &&&str| match instruction.opcode {
            "load" | "store" => ["atomic", "volatile"].contains(word),
            _ => **word != "ptr",
        };
        let count = parts[0].iter().take_while(is_modifier).count();
        let modifiers = parts[0].drain(..count).collect();
        let mut values: Vec<_> = parts.iter().map(|words| Operand::of_words(words)).collect();
        let pointer = if matches!(instruction.opcode, "load" | "store") { values.pop()? } else { values.remove(0) };
        let (ty, writes) = (values.first()?.ty.clone(), instruction.opcode != "load");
        Some(Self { modifiers, pointer, ty, values: values.into_iter().map(or_unset).collect(), orderings, writes })
    }
}

impl Lowering<'_> {
    /// The host's pointer for `size` bytes at `pointer`.
    pub fn checked(&mut self, pointer: &Operand, size: &str, writes: bool) -> String {
        let space = match pointer.ty.space() {
            Some(3) => "shared",
            Some(5) => "local",
            Some(1 | 4) => "global",
            _ => "generic",
        };
        let address = self.bits_of(pointer);
        let host = self.helper(space, &[&address, size, if writes { "1" } else { "0" }]);
        self.temporary(format!("inttoptr i64 {host} to ptr"))
    }

    pub fn access(&mut self, instruction: &Instruction, access: Access) {
        let Access { modifiers, pointer, ty, values, orderings, writes } = access;
        let size = ty.size();
        let host = self.checked(&pointer, &size, writes);
        // The GPU takes any other access at any address.
        let alignment = if orderings.is_empty() { "1" } else { &size };
        if !orderings.is_empty() {
            let address = self.bits_of(&pointer);
            self.helper("aligned", &[&address, &size]);
        }
        let values = values.iter().map(Operand::to_string).collect::<Vec<_>>().join(", ");
        let operands = match instruction.opcode {
            "load" => format!("{ty}, ptr {host}"),
            "store" => format!("{values}, ptr {host}"),
            _ => format!("ptr {host}, {values}"),
        };
        let (opcode, modifiers, orderings) = (instruction.opcode, modifiers.join(" "), orderings.join(" "));
        self.assign(instruction.result, format!("{opcode} {modifiers} {operands} {orderings}, align {alignment}"));
    }

    pub fn copy(&mut self, to: &Operand, from: &Operand, size: &str) {
        let (from, to) = (self.checked(from, size, false), self.checked(to, size, true));
        self.bulk("memmove.p0.p0.i64", &to, Operand::new(&Type::new("ptr"), from), size);
    }

    pub fn fill(&mut self, to: &Operand, byte: Operand, size: &str) {
        let to = self.checked(to, size, true);
        self.bulk("memset.p0.i64", &to, byte, size);
    }

    fn bulk(&mut self, name: &str, to: &str, source: Operand, size: &str) {
        let operand = |ty, value| Operand::new(&Type::new(ty), value);
        let arguments = [operand("ptr", to), source, operand("i64", size), operand("i1", "false")];
        let call = self.intrinsic(name, &Type::new("void"), &arguments);
        self.line(call);
    }

    pub fn allocate(&mut self, result: Option<&str>, text: &str) {
        let (mut count, mut alignment, items) = ("1".to_owned(), "16", items(text));
        for item in items.iter().skip(1).filter(|item| !item.starts_with("addrspace(")) {
            match item.strip_prefix("align ") {
                Some(bytes) => alignment = bytes,
                None => count = self.bits_of(&Operand::parse(item)),
            }
        }
        let address = self.helper("allocate", &[&Type::new(items.first().unwrap_or(&"i8")).room(), &count, alignment]);
        self.set_from_bits(result, &Type::new("ptr addrspace(5)"), &address);
    }

    pub fn cast_space(&mut self, result: Option<&str>, text: &str) {
        let (from, to) = cast_parts(text);
        let windows = (window(from.ty.element().space()), window(to.element().space()));
        if windows == (None, None) {
            return self.assign(result, format!("bitcast {from} to {to}"));
        }
        let mut cast = |this: &mut Self, result: Option<&str>, pointer: &Operand| {
            let address = this.bits_of(pointer);
            let cast = match windows.0 {
                Some(start) => this.helper("widen", &[&address, &start.to_string()]),
                None => this.helper("narrow", &[&address]),
            };
            this.set_from_bits(result, &to.element(), &cast);
        };
        self.each_element(result, &from, &to, &mut cast);
    }

    /// Applies to each element of a vector, or to a scalar, what sets a result from one value.
    pub fn each_element(
        &mut self,
        result: Option<&str>,
        from: &Operand,
        to: &Type,
        set: &mut dyn FnMut(&mut Self, Option<&str>, &Operand),
    ) {
        let Some((count, element)) = from.ty.vector() else { return set(self, result, from) };
        let mut whole = "zeroinitializer".to_owned();
        for index in 0..count {
            let taken = self.temporary(format!("extractelement {from}, i32 {index}"));
            let made = format!("{taken}.made");
            set(self, Some(&made), &Operand::new(&element, taken));
            whole = self.temporary(format!("insertelement {to} {whole}, {} {made}, i32 {index}", to.element()));
        }
        self.assign(result, format!("freeze {to} {whole}"));
    }
}
