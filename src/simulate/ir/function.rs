//! Lowers one function. It gains a first parameter, the lane, and a kernel has no other.

use rustc_hash::FxHashMap;

use super::calls::Instructions;
use super::lockstep::{Mark, Schedule};
use super::memory::Access;
use super::module::{Function, Instruction};
use super::syntax::{Operand, Type, inside, items, words};
use super::values::{OURS, Uses, Values, as_laid_out};
use crate::simulate::code_object::Kernel;

pub struct Lowering<'a> {
    pub values: Values<'a>,
    pub instructions: &'a Instructions,
    /// The one that the module was compiled for.
    pub gpu: &'a str,
    /// That of the instruction in hand.
    pub site: u32,
    /// The products of this block that an addition may fuse with.
    pub products: FxHashMap<String, [Operand; 2]>,
    text: String,
    temporaries: u32,
}

/// A function's text from its result type on.
pub struct Lowered {
    pub text: String,
    pub uses: Uses,
}

impl<'a> Lowering<'a> {
    pub fn new(values: Values<'a>, instructions: &'a Instructions, gpu: &'a str) -> Self {
        Self { values, instructions, gpu, site: 0, products: FxHashMap::default(), text: String::new(), temporaries: 0 }
    }

    pub fn function(
        mut self,
        index: usize,
        function: &Function,
        kernel: Option<&Kernel>,
        schedule: &Schedule,
    ) -> Lowered {
        let head = &function.head;
        let copied =
            |parameter: &str| words(parameter).iter().find_map(|it| Some(Type::new(inside(it.strip_prefix("byval")?))));
        let mut parameters = String::new();
        for (number, (text, it)) in head.arguments.iter().zip(head.operands()).enumerate().filter(|_| kernel.is_none())
        {
            parameters +=
                &if copied(text).is_some() { format!(", {} %$given{number}", it.ty) } else { format!(", {it}") };
        }
        self.line(format!("{} @{OURS}sim.function{index}(ptr noalias %$lane{parameters}) nounwind {{", head.result));
        let has_frame = function.instructions().any(|it| it.opcode == "alloca") || parameters.contains("%$given");
        let mut frame = None;
        for (at, block) in function.blocks.iter().enumerate() {
            self.text += &self.values.rewrite(&block.label)[1..];
            self.text += ":\n";
            self.products.clear();
            if at == 0 {
                frame = has_frame.then(|| self.helper("stacksave", &[]));
                for (number, (text, parameter)) in head.arguments.iter().zip(head.operands()).enumerate() {
                    match (kernel.and_then(|kernel| kernel.arguments().nth(number)), copied(text)) {
                        (Some(argument), _) => {
                            self.kernel_parameter(&parameter, text.contains("byref("), argument.offset)
                        }
                        (_, Some(ty)) => self.copied_parameter(&parameter, &ty, &format!("%$given{number}")),
                        _ => {}
                    }
                }
            }
            let mut header = schedule.loops.get(&at);
            for (instruction, mark) in block.instructions.iter().zip(&schedule.marks[at]) {
                if let Some(&Mark { site, meets_first }) = header.take_if(|_| instruction.opcode != "phi") {
                    self.site = site;
                    self.helper(if meets_first { "meet" } else { "loop" }, &[]);
                }
                self.site = mark.site;
                if mark.meets_first {
                    self.helper("meet", &[]);
                }
                if let Some(frame) = frame.as_ref().filter(|_| instruction.opcode == "ret") {
                    self.helper("stackrestore", &[frame]);
                }
                self.instruction(instruction);
            }
        }
        Lowered { text: self.text + "}\n", uses: self.values.uses }
    }

    fn kernel_parameter(&mut self, parameter: &Operand, by_reference: bool, offset: u32) {
        let start = self.helper("amdgcn_kernarg_segment_ptr", &[]);
        let address = self.temporary(format!("add i64 {start}, {offset}"));
        let pointer = self.temporary(format!("inttoptr i64 {address} to ptr"));
        let value = if by_reference {
            format!("bitcast ptr {pointer} to ptr")
        } else {
            format!("load {}, ptr {pointer}, align 1", parameter.ty)
        };
        self.assign(Some(&parameter.value), value);
    }

    fn copied_parameter(&mut self, parameter: &Operand, ty: &Type, given: &str) {
        let copy = self.helper("allocate", &[&ty.room(), "1", "16"]);
        self.set_from_bits(Some(&parameter.value), &parameter.ty, &copy);
        self.copy(parameter, &Operand::new(&parameter.ty, given), &ty.room());
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let Instruction { result, opcode, rest, .. } = *instruction;
        if let Some(access) = Access::parse(instruction) {
            return self.access(instruction, access);
        }
        match opcode {
            "call" => self.call(instruction),
            "alloca" => self.allocate(result, rest),
            "addrspacecast" => self.cast_space(result, rest),
            // One core runs a whole block.
            "fence" if ["workgroup", "wavefront", "singlethread"].iter().any(|scope| rest.contains(scope)) => {}
            "unreachable" => {
                self.helper("unreachable", &[]);
                self.line(opcode);
            }
            "getelementptr" => {
                let ty = items(rest).first().map_or(0, |first| first.len());
                self.assign(result, format!("{opcode} {}{}", as_laid_out(&rest[..ty]), &rest[ty..]));
            }
            "phi" => self.assign(result, format!("phi {}", with_unset_values(rest))),
            _ if self.arithmetic(instruction) => {}
            _ => self.assign(result, format!("{opcode} {rest}")),
        }
    }

    pub fn line(&mut self, text: impl AsRef<str>) {
        let rewritten = self.values.rewrite(text.as_ref());
        self.text.extend([&rewritten, "\n"]);
    }

    pub fn assign(&mut self, result: Option<&str>, value: impl AsRef<str>) {
        match result {
            Some(result) => self.line(format!("{result} = {}", value.as_ref())),
            None => self.line(value),
        }
    }

    pub fn temporary(&mut self, value: impl AsRef<str>) -> String {
        self.temporaries += 1;
        let name = format!("%$t{}", self.temporaries);
        self.assign(Some(&name), value);
        name
    }

    /// Calls a function of `device/`, whose arguments and result are `i64`.
    pub fn helper(&mut self, name: &str, arguments: &[&str]) -> String {
        let types = ", i64".repeat(arguments.len());
        self.values.uses.declarations.insert(format!("declare i64 @sim_{name}(ptr, i32{types})"));
        let arguments: String = arguments.iter().map(|argument| format!(", i64 {argument}")).collect();
        self.temporary(format!("call i64 @{OURS}sim_{name}(ptr %$lane, i32 {}{arguments})", self.site))
    }

    /// The text that calls one of LLVM's own functions.
    pub fn intrinsic(&mut self, name: &str, result: &Type, arguments: &[Operand]) -> String {
        let types: Vec<_> = arguments.iter().map(|it| it.ty.0.as_str()).collect();
        let declaration = self.values.rewrite(&format!("declare {result} @{OURS}llvm.{name}({})", types.join(", ")));
        self.values.uses.declarations.insert(declaration);
        let arguments: Vec<_> = arguments.iter().map(Operand::to_string).collect();
        format!("call {result} @{OURS}llvm.{name}({})", arguments.join(", "))
    }

    /// Ends the run, if a lane gets here, with the name of what is missing.
    pub fn unsupported(&mut self, result: Option<&str>, ty: &Type, what: &str) {
        let name = format!("sim.missing{:x}", xxhash_rust::xxh3::xxh3_64(what.as_bytes()));
        let text: String = what.bytes().chain([0]).map(|byte| format!("\\{byte:02x}")).collect();
        self.values
            .uses
            .declarations
            .insert(format!("@{name} = private constant [{} x i8] c\"{text}\"", what.len() + 1));
        self.helper("unsupported", &[&format!("ptrtoint (ptr @{OURS}{name} to i64)")]);
        if result.is_some() {
            self.assign(result, format!("freeze {ty} zeroinitializer"));
        }
    }

    /// A value of at most 64 bits, as an `i64`.
    pub fn bits_of(&mut self, operand: &Operand) -> String {
        let Operand { ty, value } = &or_unset(operand.clone());
        if ty.space().is_some() {
            return self.temporary(format!("ptrtoint {ty} {value} to i64"));
        }
        let width = ty.bits().unwrap_or(64);
        let integer =
            if ty.is_integer() { value.clone() } else { self.temporary(format!("bitcast {ty} {value} to i{width}")) };
        if width == 64 { integer } else { self.temporary(format!("zext i{width} {integer} to i64")) }
    }

    pub fn set_from_bits(&mut self, result: Option<&str>, ty: &Type, bits: &str) {
        let Some(width) = ty.bits().filter(|_| result.is_some()) else { return };
        if ty.space().is_some() {
            return self.assign(result, format!("inttoptr i64 {bits} to {ty}"));
        }
        let integer =
            if width == 64 { bits.to_owned() } else { self.temporary(format!("trunc i64 {bits} to i{width}")) };
        self.assign(result, format!("bitcast i{width} {integer} to {ty}"));
    }
}

/// On the GPU an undefined value is whatever a register held. Zero would too often be the right answer.
pub fn or_unset(operand: Operand) -> Operand {
    let element = operand.ty.element();
    let Some(width @ 8..=64) = element.bits().filter(|_| ["undef", "poison"].contains(&operand.value.as_str())) else {
        return operand;
    };
    let bits = format!("i{width} {}", 0xcdcd_cdcd_cdcd_cdcd_u64 as i64 >> (64 - width));
    let scalar = format!("{} ({bits} to {element})", if element.space().is_some() { "inttoptr" } else { "bitcast" });
    Operand::new(&operand.ty, operand.ty.splat(scalar))
}

/// The text of a `phi`.
fn with_unset_values(text: &str) -> String {
    if !text.contains("undef") && !text.contains("poison") {
        return text.to_owned();
    }
    let mut arms = items(text);
    let first = words(arms.first().unwrap_or(&""));
    let Some((arm, before)) = first.split_last() else { return text.to_owned() };
    let ty = Type::ending(before);
    arms[0] = arm;
    let arms = arms.iter().filter_map(|arm| inside(arm).trim().rsplit_once(", "));
    let arms: Vec<_> =
        arms.map(|(value, from)| format!("[ {}, {from} ]", or_unset(Operand::new(&ty, value)).value)).collect();
    format!("{ty} {}", arms.join(", "))
}
