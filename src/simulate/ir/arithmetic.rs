//! The operations whose result LLVM leaves open, and on which AMD's back end and x86's would differ.

use super::function::Lowering;
use super::module::Instruction;
use super::syntax::{Operand, Type, items, words};
use super::values::cast_parts;

impl Lowering<'_> {
    /// Whether the instruction was one of them.
    pub fn arithmetic(&mut self, instruction: &Instruction) -> bool {
        let Instruction { result, opcode, rest, .. } = *instruction;
        let operands = || {
            let items = items(rest);
            let first = Operand::parse(items.first()?);
            Some([first.clone(), Operand::new(&first.ty, *items.get(1)?)])
        };
        let may_fuse = || words(rest).iter().any(|word| ["contract", "fast"].contains(word));
        let is_constant = |it: &Operand| it.value.parse::<i128>().is_ok_and(|value| value > 0);
        let done = match opcode {
            "shl" | "lshr" | "ashr" => {
                operands().filter(|[_, by]| !is_constant(by)).map(|it| self.shift(result, opcode, it))
            }
            "udiv" | "sdiv" | "urem" | "srem" => {
                operands().filter(|[_, by]| !is_constant(by)).map(|it| self.divide(result, opcode, it))
            }
            "fptosi" | "fptoui" => Some(cast_parts(rest)).map(|(from, to)| self.truncate(result, opcode, &from, &to)),
            "fadd" | "fsub" if may_fuse() => operands().and_then(|it| self.fuse(result, opcode == "fsub", it)),
            "fdiv" => {
                let at_once = words(rest).iter().any(|word| ["afn", "fast"].contains(word));
                let rough =
                    operands().filter(|[a, _]| a.ty.element().0 == "float" && (at_once || instruction.is_rough));
                rough
                    .map(|it| self.divide_roughly(result, if at_once { "divide_at_once" } else { "divide_scaled" }, it))
            }
            "fmul" if may_fuse() => {
                self.products.extend(result.map(str::to_owned).zip(operands()));
                None
            }
            _ => None,
        };
        done.is_some()
    }

    /// The instructions look only at the low bits of the count.
    fn shift(&mut self, result: Option<&str>, opcode: &str, [value, count]: [Operand; 2]) {
        let (ty, width) = (&value.ty, value.ty.element().bits().unwrap_or(64));
        let count = match width.is_power_of_two() {
            true => self.temporary(format!("and {count}, {}", ty.splat(width - 1))),
            false => count.value,
        };
        self.assign(result, format!("{opcode} {value}, {count}"));
    }

    /// Nothing traps. Dividing by zero gives all ones and leaves all as the rest, and the lowest number over -1 wraps.
    fn divide(&mut self, result: Option<&str>, opcode: &str, [a, b]: [Operand; 2]) {
        let (ty, truth, is_quotient) = (&a.ty, a.ty.of("i1"), opcode.ends_with("div"));
        let by_zero = self.temporary(format!("icmp eq {b}, zeroinitializer"));
        let (mut dividend, mut by_one) = (a.value.clone(), by_zero.clone());
        if opcode.starts_with('s') {
            let negates = self.temporary(format!("icmp eq {b}, {}", ty.splat(-1)));
            let negated = self.temporary(format!("sub {ty} zeroinitializer, {dividend}"));
            dividend = self.temporary(format!("select {truth} {negates}, {ty} {negated}, {a}"));
            by_one = self.temporary(format!("or {truth} {by_zero}, {negates}"));
        }
        let divisor = self.temporary(format!("select {truth} {by_one}, {ty} {}, {b}", ty.splat(1)));
        let usual = self.temporary(format!("{opcode} {ty} {dividend}, {divisor}"));
        let special = if is_quotient { ty.splat(-1) } else { a.value.clone() };
        self.assign(result, format!("select {truth} {by_zero}, {ty} {special}, {ty} {usual}"));
    }

    fn divide_roughly(&mut self, result: Option<&str>, helper: &str, [a, b]: [Operand; 2]) {
        let mut index = 0..;
        self.each_element(result, &a, &a.ty, &mut |this, result, dividend| {
            let divisor = match b.ty.vector().zip(index.next()) {
                Some((_, at)) => this.temporary(format!("extractelement {b}, i32 {at}")),
                None => b.value.clone(),
            };
            let bits = [this.bits_of(dividend), this.bits_of(&Operand::new(&dividend.ty, divisor))];
            let quotient = this.helper(helper, &[&bits[0], &bits[1]]);
            this.set_from_bits(result, &dividend.ty, &quotient);
        });
    }

    /// The instructions saturate at 32 bits, and narrower results are their low bits.
    fn truncate(&mut self, result: Option<&str>, opcode: &str, from: &Operand, to: &Type) {
        let (source, width) = (from.ty.element(), to.element().bits().unwrap_or(32));
        if width == 64 && source.bits() >= Some(32) {
            return self.each_element(result, from, to, &mut |this, result, value| {
                let bits = this.bits_of(value);
                let whole = this.helper(&format!("{opcode}_{source}"), &[&bits]);
                this.set_from_bits(result, &to.element(), &whole);
            });
        }
        let wide = to.of(&format!("i{}", width.max(32)));
        let name = format!("{opcode}.sat.{}.{}", wide.suffix(), from.ty.suffix());
        let call = self.intrinsic(&name, &wide, std::slice::from_ref(from));
        if width >= 32 {
            return self.assign(result, call);
        }
        let whole = self.temporary(call);
        self.assign(result, format!("trunc {wide} {whole} to {to}"));
    }

    /// The back end fuses each product that it may, within a block.
    fn fuse(&mut self, result: Option<&str>, subtracts: bool, [left, right]: [Operand; 2]) -> Option<()> {
        if left.ty.element().0 == "bfloat" {
            return None;
        }
        let product_first = self.products.contains_key(&left.value);
        let (product, mut other) = if product_first { (left, right) } else { (right, left) };
        let [mut a, b] = self.products.get(&product.value)?.clone();
        if subtracts {
            let negated = if product_first { &mut other } else { &mut a };
            negated.value = self.temporary(format!("fneg {negated}"));
        }
        self.multiply_add(result, vec![a, b, other]);
        Some(())
    }

    pub fn multiply_add(&mut self, result: Option<&str>, mut operands: Vec<Operand>) {
        let ty = operands[0].ty.clone();
        // x86 would round a half twice.
        let wide = if ty.element().0 == "half" { ty.of("double") } else { ty.clone() };
        for operand in operands.iter_mut().filter(|_| wide != ty) {
            *operand = Operand::new(&wide, self.temporary(format!("fpext {operand} to {wide}")));
        }
        let call = self.intrinsic(&format!("fma.{}", wide.suffix()), &wide, &operands);
        if wide == ty {
            return self.assign(result, call);
        }
        let sum = self.temporary(call);
        self.assign(result, format!("fptrunc {wide} {sum} to {ty}"));
    }
}
