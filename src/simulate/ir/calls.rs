//! Lowers calls: of the module's functions, of the GPU's intrinsics, and of LLVM's own.

use rustc_hash::FxHashMap;

use super::function::{Lowering, or_unset};
use super::module::Instruction;
use super::syntax::{Call, Operand, Type, unquoted};
use super::values::OURS;

/// The starts of the intrinsics that only advise the compiler or the hardware.
const ADVICE: [&str; 17] = [
    "assume",
    "dbg.",
    "donothing",
    "experimental.noalias",
    "fake.use",
    "lifetime.",
    "invariant.",
    "prefetch",
    "sideeffect",
    "amdgcn.s.wait",
    "amdgcn.s.nop",
    "amdgcn.s.setprio",
    "amdgcn.sched.",
    "amdgcn.iglp.",
    "amdgcn.buffer.wbinvl1",
    "amdgcn.s.dcache.",
    "amdgcn.unreachable",
];

/// The starts of LLVM's own intrinsics that would act on the host's state, or on memory unchecked.
const NOT_PORTABLE: [&str; 11] = [
    "amdgcn.",
    "experimental.",
    "masked.",
    "fptrunc.round",
    "get.",
    "set.",
    "read_register",
    "returnaddress",
    "frameaddress",
    "va_",
    "vp.",
];

/// The functions of `device/`, and how many arguments each takes.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Instructions(FxHashMap<String, usize>);

impl Instructions {
    pub fn defined_in(ir: &str) -> Self {
        let heads = ir.lines().filter_map(|line| Call::parse(line.strip_prefix("define ")?.trim_end_matches('{')));
        Self(heads.filter_map(|it| Some((it.callee.strip_prefix("@sim_")?.into(), it.arguments.len() - 2))).collect())
    }

    /// The function for an intrinsic, with as many of its type suffixes as one has.
    fn find(&self, mut intrinsic: &str, arguments: usize) -> Option<String> {
        loop {
            let name = intrinsic.replace('.', "_");
            if self.0.get(&name) == Some(&arguments) {
                return Some(name);
            }
            let (shorter, suffix) = intrinsic.rsplit_once('.')?;
            suffix
                .strip_prefix(['i', 'f', 'p', 'v', 'b'])?
                .trim_start_matches('f')
                .chars()
                .next()
                .filter(char::is_ascii_digit)?;
            intrinsic = shorter;
        }
    }
}

impl Lowering<'_> {
    pub fn call(&mut self, instruction: &Instruction) {
        let result = instruction.result;
        let Some(call) = instruction.call() else {
            let words = super::syntax::words(instruction.rest);
            let end = words.iter().position(|word| word.starts_with('(') || *word == "inttoptr").unwrap_or(0);
            return self.unsupported(
                result,
                &Type::ending(&words[..end]),
                "a call with variable arguments, or of a number",
            );
        };
        if let Some(text) = call.assembly {
            return self.assembly(result, &call, text);
        }
        if let Some(name) = call.callee.strip_prefix("@llvm.") {
            return self.call_intrinsic(result, name, &call);
        }
        let callee = match self.values.symbols.function(call.callee) {
            Some(index) => {
                self.values.uses.callees.insert(index);
                format!("@{OURS}sim.function{index}")
            }
            None if call.callee.starts_with('%') => {
                let address = self.bits_of(&Operand::new(&Type::new("ptr"), call.callee));
                self.helper("check_callee", &[&address]);
                call.callee.to_owned()
            }
            None => {
                let what = format!("the function {}, which has no definition", unquoted(&call.callee[1..]));
                return self.unsupported(result, &call.result, &what);
            }
        };
        let arguments: String = call.operands().into_iter().map(|it| format!(", {}", or_unset(it))).collect();
        self.helper("call", &[]);
        self.assign(result, format!("call {} {callee}(ptr %$lane{arguments})", call.result));
        self.helper("returned", &[]);
    }

    fn call_intrinsic(&mut self, result: Option<&str>, name: &str, call: &Call) {
        let starts = |list: &[&str]| list.iter().any(|start| name.starts_with(start));
        let (mut operands, ty) = (call.operands(), &call.result);
        let fits = |ty: &Type| ty.0 == "void" || ty.bits().is_some_and(|bits| bits <= 64);
        let ours =
            self.instructions.find(name, operands.len()).filter(|_| fits(ty) && operands.iter().all(|it| fits(&it.ty)));
        if let Some(ours) = ours {
            let arguments: Vec<_> = operands.iter().map(|operand| self.bits_of(operand)).collect();
            let bits = self.helper(&ours, &arguments.iter().map(String::as_str).collect::<Vec<_>>());
            return self.set_from_bits(result, ty, &bits);
        }
        match (name.split('.').next().unwrap_or(name), &mut operands[..]) {
            _ if starts(&ADVICE) => self
                .assign(result, if result.is_some() { format!("freeze {ty} zeroinitializer") } else { String::new() }),
            ("memcpy" | "memmove", [to, from, size, _]) => {
                let size = self.bits_of(size);
                self.copy(to, from, &size);
            }
            ("memset", [to, byte, size, _]) => {
                let size = self.bits_of(size);
                self.fill(to, byte.clone(), &size);
            }
            ("fma" | "fmuladd", [_, _, _]) => self.multiply_add(result, operands),
            ("canonicalize" | "launder" | "strip", [value]) => self.assign(result, format!("freeze {value}")),
            ("ptrmask", [pointer, mask]) => {
                let (address, mask) = (self.bits_of(pointer), self.bits_of(mask));
                let masked = self.temporary(format!("and i64 {address}, {mask}"));
                self.set_from_bits(result, ty, &masked);
            }
            ("amdgcn", [value, mask]) if name.starts_with("amdgcn.class.") => self.classify(result, value, mask),
            ("amdgcn", [pointer]) if name.starts_with("amdgcn.addrspacecast.") => {
                self.cast_space(result, &format!("{pointer} to {ty}"))
            }
            (_, all) if starts(&["amdgcn.mfma.", "amdgcn.wmma."]) => self.matrix(result, name, ty, all),
            _ if starts(&NOT_PORTABLE) => self.unsupported(result, ty, &format!("the instruction llvm.{name}")),
            (kind, arguments) => {
                // Their last argument makes one input undefined.
                if let ("ctlz" | "cttz" | "abs", [_, flag]) = (kind, arguments) {
                    flag.value = "false".into();
                }
                let call = self.intrinsic(name, ty, &operands);
                self.assign(result, call);
            }
        }
    }

    /// The GPU's test has the bits of LLVM's, but its mask need not be a constant.
    fn classify(&mut self, result: Option<&str>, value: &Operand, mask: &Operand) {
        let mut classes = "0".to_owned();
        for class in (0..10).map(|bit| 1 << bit) {
            let arguments = [value.clone(), Operand::new(&mask.ty, class.to_string())];
            let test = self.intrinsic(&format!("is.fpclass.{}", value.ty.suffix()), &Type::new("i1"), &arguments);
            let holds = self.temporary(test);
            classes = self.temporary(format!("select i1 {holds}, i32 {class}, i32 {classes}"));
        }
        let common = self.temporary(format!("and {mask}, {classes}"));
        self.assign(result, format!("icmp ne i32 {common}, 0"));
    }
}
