//! Lowers a module into files that are compiled one by one, as a program needs them. `runtime/modules.cpp` reads them.
//!
//! `base.ll` has the variables, and the functions whose address is taken. Each other piece has a few kernels, and its
//! own copy of what they call. `index.txt` lists the kernels and variables, and line N of `sites.txt` is site N's place.

use std::collections::BTreeSet;
use std::fmt::Write;

use rayon::prelude::*;

use super::calls::Instructions;
use super::debug::Locations;
use super::function::{Lowered, Lowering};
use super::lockstep::Lockstep;
use super::module::{Function, Module};
use super::syntax::unquoted;
use super::values::{Symbols, Uses, Values, as_laid_out};
use crate::simulate::code_object::Kernel;
use crate::simulate::places::Places;

/// Kernels share a piece up to this much text, which takes about as long to compile as starting the compiler.
const PIECE_SIZE: usize = 40_000;
/// A larger function calls the instructions. With them inlined, clang's time grows with the square of its size.
const MOST_TO_INLINE_INTO: usize = 500_000;

/// The files, by name. `kernels` is what the back end has recorded of them.
pub fn lower(
    ir: &str,
    kernels: &[Kernel],
    instructions: &Instructions,
    places: &mut Places,
) -> Result<Vec<(String, String)>, String> {
    let module = Module::parse(ir)?;
    let gpu = ir.split_once("\"target-cpu\"=\"").and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default();
    let symbols = Symbols::new(&module);
    let lockstep = Lockstep::new(&module, &symbols);
    let values = |dynamic_shared| Values { symbols: &symbols, dynamic_shared, uses: Uses::default() };
    if let Some(loose) = module.variables.iter().find(|it| it.is_shared && it.address.is_none() && it.initial.is_some())
    {
        return Err(format!("the shared variable {} has no address", loose.name));
    }

    let (mut sites, mut planned) = (vec![None], Vec::new());
    for function in &module.functions {
        let kernel = kernels.iter().find(|kernel| function.is_kernel && kernel.name == unquoted(&function.name()[1..]));
        if function.is_kernel && kernel.is_none_or(|kernel| kernel.arguments().count() != function.head.arguments.len())
        {
            return Err(format!("the code object does not describe the kernel {}", function.name()));
        }
        planned.push((function, kernel, lockstep.schedule(function, &mut sites)));
    }
    let lowered: Vec<_> = (planned.par_iter().enumerate())
        .map(|(index, (function, kernel, schedule))| {
            Lowering::new(values(kernel.map_or(0, |it| it.shared_size)), instructions, gpu)
                .function(index, function, *kernel, schedule)
        })
        .collect();

    let (mut base, mut index) = (values(0), String::new());
    let types: String =
        module.types.iter().map(|line| base.rewrite(&format!("{line}\n{}\n", as_laid_out(line)))).collect();
    let mut variables = String::new();
    for (number, variable) in module.variables.iter().enumerate().filter(|(_, it)| !it.is_shared) {
        let (ty, size) = (base.rewrite(&variable.ty.0), base.rewrite(&variable.ty.room()));
        let initial = base.rewrite(variable.initial.as_deref().unwrap_or("zeroinitializer"));
        // Memory is the device's by pages.
        let _ = writeln!(variables, "@sim.variable{number} = global {ty} {initial}, align 4096");
        let _ = writeln!(variables, "@sim.variable{number}.size = constant i64 {size}");
        let _ = writeln!(index, "variable {} sim.variable{number}", unquoted(&variable.name[1..]).replace(' ', "_"));
    }
    let taken: BTreeSet<_> =
        lowered.iter().flat_map(|it| &it.uses.addresses).chain(&base.uses.addresses).copied().collect();
    for number in &taken {
        let _ = writeln!(variables, "@sim.address{number} = alias i8, ptr @sim.function{number}");
        let _ = writeln!(index, "function sim.address{number}");
    }
    let mut files = vec![("base.ll".to_owned(), types.clone() + &variables + &piece(&lowered, &taken, true))];

    let (mut group, mut size) = (BTreeSet::new(), 0);
    let mut all = planned.iter().enumerate().filter_map(|(number, it)| Some((number, it.0, it.1?))).peekable();
    while let Some((number, function, kernel)) = all.next() {
        index += &describe(&module, function, kernel, &format!("sim.function{number} {}", files.len()));
        group.insert(number);
        size += lowered[number].text.len();
        if all.peek().is_none_or(|(next, ..)| size + lowered[*next].text.len() > PIECE_SIZE) {
            files.push((format!("{}.ll", files.len()), types.clone() + &piece(&lowered, &group, false)));
            (group, size) = Default::default();
        }
    }

    let mut locations = Locations::new(&module, places);
    let sites = sites
        .iter()
        .map(|node| node.and_then(|node| locations.place(node)).unwrap_or_default().replace('\n', " ") + "\n");
    files.extend([("sites.txt".into(), sites.collect()), ("index.txt".into(), index)]);
    Ok(files)
}

/// The functions `roots`, all that they call, and the declarations of the rest.
fn piece(lowered: &[Lowered], roots: &BTreeSet<usize>, is_base: bool) -> String {
    let (mut members, mut pending) = (BTreeSet::new(), Vec::from_iter(roots.iter().copied()));
    while let Some(number) = pending.pop() {
        if members.insert(number) {
            pending.extend(&lowered[number].uses.callees);
        }
    }
    let (mut declarations, mut text) = (BTreeSet::new(), String::new());
    for number in members {
        let Lowered { text: function, uses } = &lowered[number];
        text += if roots.contains(&number) { "define " } else { "define internal " };
        for line in function.lines() {
            let is_called = function.len() > MOST_TO_INLINE_INTO && line.contains("call i64 @sim_");
            text.extend([line, if is_called { " noinline\n" } else { "\n" }]);
        }
        declarations.extend(uses.declarations.iter().cloned());
        let variables = uses.variables.iter().map(|number| format!("variable{number}"));
        let foreign = variables.chain(uses.addresses.iter().map(|number| format!("address{number}")));
        declarations.extend(foreign.filter(|_| !is_base).map(|name| format!("@sim.{name} = external global [0 x i8]")));
    }
    declarations.into_iter().map(|line| line + "\n").collect::<String>() + &text
}

/// A kernel's line of the index. `place` is its symbol and its piece.
fn describe(module: &Module, function: &Function, kernel: &Kernel, place: &str) -> String {
    let after = &function.head.after;
    let id =
        after.windows(2).find(|pair| pair[0] == "!llvm.amdgcn.lds.kernel.id").and_then(|pair| module.number(pair[1]));
    let mut attributes =
        after.iter().filter(|word| word.starts_with('#')).filter_map(|group| module.numbered.get(group));
    let flushes = attributes.any(|it| it.contains(r#"-f32"="preserve-sign"#) || it.contains("preservesign"));
    let Kernel { name, shared_size, local_size, most_threads, lanes, vector_registers, scalar_registers, .. } = kernel;
    let arguments: String = kernel.arguments().map(|it| format!(" {} {}", it.offset, it.size)).collect();
    format!(
        "kernel {name} {place} {shared_size} {local_size} {most_threads} {lanes} {vector_registers} {scalar_registers} {} {}{arguments}\n",
        id.unwrap_or(0),
        u8::from(flushes)
    )
}
