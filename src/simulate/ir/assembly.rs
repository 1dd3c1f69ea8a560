//! The inline assembly that ROCm's headers use: barriers to the compiler, waits, and single loads and stores.

use super::function::Lowering;
use super::syntax::{Call, Operand, Type, unquoted};

/// The instructions that do more than wait.
pub fn statements(quoted: &str) -> Vec<String> {
    let idle = ["s_wait", "s_nop", "buffer_wb", "buffer_inv", "buffer_gl", "global_wb", "global_inv", "//"];
    let text = unquoted(quoted);
    let lines = text.lines().map(|line| line.split(';').next().unwrap_or(line).trim());
    lines
        .filter(|line| !line.is_empty() && !idle.iter().any(|start| line.starts_with(start)))
        .map(String::from)
        .collect()
}

/// The address space, whether it stores, and the bits, of a plain access to `$0` or `$1`.
fn access_of(statement: &str) -> Option<(u32, bool, u32)> {
    let (opcode, operands) = statement.split_once([' ', '\t'])?;
    let operands: Vec<_> = operands.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let is_policy = |word: &&str| !word.starts_with(['$', 'v']) && !word.starts_with("offset");
    let [space, kind, size] = opcode.split('_').collect::<Vec<_>>()[..] else { return None };
    let space = [("flat", 0), ("global", 1), ("ds", 3)].into_iter().find(|it| it.0 == space)?.1;
    let stores =
        [("load", false), ("read", false), ("store", true), ("write", true)].into_iter().find(|it| it.0 == kind)?.1;
    let bits = match size {
        "byte" | "ubyte" => 8,
        "short" | "ushort" => 16,
        "dword" => 32,
        "dwordx2" => 64,
        "dwordx4" => 128,
        _ => size.strip_prefix(['b', 'u'])?.parse().ok()?,
    };
    (operands.starts_with(&["$0", "$1"]) && operands[2..].iter().all(is_policy)).then_some((space, stores, bits))
}

impl Lowering<'_> {
    pub fn assembly(&mut self, result: Option<&str>, call: &Call, quoted: &str) {
        let (statements, operands, ty) = (statements(quoted), call.operands(), &call.result);
        let access = statements.first().and_then(|only| access_of(only)).filter(|_| statements.len() == 1);
        let fits = |ty: &Type, bits| {
            ty.bits() == Some(bits) && ty.space().is_none() || ty.is_integer() && ty.bits() > Some(bits)
        };
        match (access, &operands[..]) {
            _ if statements.is_empty() => self.pass_through(result, call),
            (Some((space, false, bits)), [address]) if fits(ty, bits) => {
                let (host, carrier) = self.whole_access(address, space, bits, false);
                let loaded = self.temporary(format!("load volatile {carrier}, ptr {host}, align 1"));
                self.assign(
                    result,
                    format!("{} {carrier} {loaded} to {ty}", if ty.bits() == Some(bits) { "bitcast" } else { "zext" }),
                );
            }
            (Some((space, true, bits)), [address, value]) if fits(&value.ty, bits) && result.is_none() => {
                let (host, carrier) = self.whole_access(address, space, bits, true);
                let stored = self.temporary(format!(
                    "{} {value} to {carrier}",
                    if value.ty.bits() == Some(bits) { "bitcast" } else { "trunc" }
                ));
                self.line(format!("store volatile {carrier} {stored}, ptr {host}, align 1"));
            }
            _ => self.unsupported(result, ty, &format!("the assembly `{}`", statements.join("; "))),
        }
    }

    /// The host's pointer, and a type that x86 moves in one piece.
    fn whole_access(&mut self, address: &Operand, space: u32, bits: u32, writes: bool) -> (String, String) {
        let (address, ty) = (self.bits_of(address), Type(format!("ptr addrspace({space})")));
        let pointer = Operand::new(&ty, self.temporary(format!("inttoptr i64 {address} to {ty}")));
        let carrier = if bits == 128 { "<2 x i64>".into() } else { format!("i{bits}") };
        (self.checked(&pointer, &(bits / 8).to_string(), writes), carrier)
    }

    /// Each output is the input that is tied to it.
    fn pass_through(&mut self, result: Option<&str>, call: &Call) {
        let (constraints, ty) = (unquoted(call.callee), &call.result);
        let inputs = constraints.split(',').filter(|it| it.contains('*') || !it.starts_with(['=', '~']));
        let mut whole = "zeroinitializer".to_owned();
        for (constraint, operand) in inputs.zip(call.operands()) {
            match constraint.parse::<u32>() {
                Ok(output) if ty.0.starts_with(['{', '%']) => {
                    whole = self.temporary(format!("insertvalue {ty} {whole}, {operand}, {output}"))
                }
                Ok(_) if operand.ty == *ty => whole = operand.value,
                Ok(_) => return self.unsupported(result, ty, "assembly that ties operands of two types"),
                Err(_) => {}
            }
        }
        if result.is_some() {
            self.assign(result, format!("freeze {ty} {whole}"));
        }
    }
}
