//! Finds the places where the lanes of a wavefront have to meet.
//!
//! On the GPU they run each instruction together. Here each runs alone from one meeting to the next, which comes to
//! the same as long as no lane passes another's access to memory that it might depend on.

use std::ops::BitOr;

use rustc_hash::FxHashMap;

use super::flow::{Step, program_order};
use super::memory::Access;
use super::module::{Function, Instruction, Module};
use super::syntax::Type;
use super::values::Symbols;

const GLOBAL: u8 = 1;
const SHARED: u8 = 2;

/// Those of the two that a pointer may lead to. Nobody else writes constant or local memory.
fn memories(pointer: &Type) -> u8 {
    match pointer.space() {
        None | Some(4 | 5) => 0,
        Some(1) => GLOBAL,
        Some(3) => SHARED,
        Some(_) => GLOBAL | SHARED,
    }
}

/// For each memory, the last site that read it and the last that wrote it.
struct Latest([(u8, u32, u32); 2]);

impl Latest {
    /// Whether a lane that has run alone since that site may have passed an access that these depend on.
    fn conflicts(&self, effects: Effects, since: u32) -> bool {
        self.0.iter().any(|&(memory, read, written)| {
            (effects.reads | effects.writes) & memory != 0 && written >= since
                || effects.writes & memory != 0 && read >= since
        })
    }

    fn note(&mut self, effects: Effects, site: u32) {
        for (memory, read, written) in &mut self.0 {
            *read = if effects.reads & *memory != 0 { site } else { *read };
            *written = if effects.writes & *memory != 0 { site } else { *written };
        }
    }
}

/// What an instruction does that other lanes can tell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Effects {
    /// Sets of memories.
    reads: u8,
    writes: u8,
    /// It waits for the others itself.
    meets: bool,
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes, meets: self.meets | other.meets }
    }
}

/// The starts of the intrinsics whose functions in `device/` pause.
const MEETING: [&str; 20] = [
    "ballot",
    "icmp",
    "readlane",
    "readfirstlane",
    "ds.bpermute",
    "ds.permute",
    "ds.swizzle",
    "update.dpp",
    "mov.dpp",
    "permlane",
    "wave.barrier",
    "s.barrier",
    "s.sleep",
    "s.sendmsg",
    "ds.gws",
    "global.atomic",
    "flat.atomic",
    "ds.fadd",
    "mfma.",
    "wmma.",
];

pub struct Lockstep<'a> {
    symbols: &'a Symbols<'a>,
    /// Of each function, with all that it calls.
    effects: Vec<Effects>,
}

/// Where in a function's order an instruction stands.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mark {
    /// 0 for one that cannot stop.
    pub site: u32,
    pub meets_first: bool,
}

pub struct Schedule {
    /// For each instruction of each block.
    pub marks: Vec<Vec<Mark>>,
    /// For each loop's header. Its site follows those of the loop, so lanes wait there before they go round again.
    pub loops: FxHashMap<usize, Mark>,
}

impl<'a> Lockstep<'a> {
    pub fn new(module: &Module, symbols: &'a Symbols<'a>) -> Self {
        let mut this = Self { symbols, effects: vec![Effects::default(); module.functions.len()] };
        let mut pending: Vec<_> = module.functions.iter().enumerate().filter(|(_, it)| !it.is_kernel).collect();
        loop {
            let before = this.effects.clone();
            for (index, function) in &pending {
                this.effects[*index] =
                    function.instructions().map(|it| this.of(it).0).fold(before[*index], BitOr::bitor);
            }
            if this.effects == before {
                return this;
            }
            pending.reverse();
        }
    }

    /// The effects, and whether they are those of another function, which sees to its own meetings.
    fn of(&self, instruction: &Instruction) -> (Effects, bool) {
        let any = Effects { reads: GLOBAL | SHARED, writes: GLOBAL | SHARED, meets: false };
        if let Some(access) = Access::parse(instruction) {
            let unless = |opcode| if instruction.opcode == opcode { 0 } else { memories(&access.pointer.ty) };
            return (Effects { reads: unless("store"), writes: unless("load"), meets: false }, false);
        }
        let Some(call) = instruction.call() else { return Default::default() };
        let effects = match (call.assembly, call.callee.strip_prefix("@llvm.")) {
            (Some(text), _) if super::assembly::statements(text).is_empty() => Effects::default(),
            (Some(_), _) => any,
            (_, Some(name)) if name.starts_with("mem") => {
                let reached = |at: usize| call.operands().get(at).map_or(0, |it| memories(&it.ty));
                Effects { writes: reached(0), reads: reached(1), meets: false }
            }
            (_, Some(name)) => {
                let meets =
                    name.strip_prefix("amdgcn.").is_some_and(|it| MEETING.iter().any(|start| it.starts_with(start)));
                let touches = meets && (name.contains(".atomic.") || name.contains(".fadd."));
                Effects { meets, ..if touches { any } else { Effects::default() } }
            }
            _ => {
                let known = self.symbols.function(call.callee).map(|index| self.effects[index]);
                return (known.unwrap_or(Effects { meets: true, ..any }), true);
            }
        };
        (effects, false)
    }

    /// `sites` gets the debug location of each new site.
    pub fn schedule<'m>(&self, function: &Function<'m>, sites: &mut Vec<Option<&'m str>>) -> Schedule {
        let blocks = &function.blocks;
        let index: FxHashMap<_, _> = blocks.iter().enumerate().map(|(at, it)| (it.label.as_str(), at)).collect();
        let successors: Vec<Vec<_>> =
            blocks.iter().map(|it| it.successors().filter_map(|label| index.get(label).copied()).collect()).collect();
        let effects: Vec<Vec<_>> =
            blocks.iter().map(|it| it.instructions.iter().map(|it| self.of(it)).collect()).collect();
        let of_loop = |members: &[usize]| {
            members.iter().flat_map(|&it| &effects[it]).map(|it| it.0).fold(Effects::default(), BitOr::bitor)
        };
        let steps = program_order(&successors);
        let loops: FxHashMap<_, _> = (steps.iter())
            .filter_map(|step| if let Step::Loop(members) = step { Some((members[0], of_loop(members))) } else { None })
            .collect();
        let goes_in_step = |header: usize| loops[&header].writes != 0 || loops[&header].meets;
        let mut schedule = Schedule {
            marks: blocks.iter().map(|block| vec![Mark::default(); block.instructions.len()]).collect(),
            loops: FxHashMap::default(),
        };

        let start = sites.len() as u32;
        // A caller may just have read and written anything.
        let before = if function.is_kernel { 0 } else { start };
        let mut latest = Latest([GLOBAL, SHARED].map(|memory| (memory, before, before)));
        // For each block, the earliest site from which a lane can get there without meeting the others.
        let mut alone_since = vec![u32::MAX; blocks.len()];
        alone_since[0] = start;
        let mut open: Vec<(&[usize], u32)> = Vec::new();
        for step in &steps {
            let at = match step {
                Step::Block(at) => *at,
                Step::Loop(members) => {
                    open.push((members, sites.len() as u32));
                    if goes_in_step(members[0]) {
                        alone_since[members[0]] = sites.len() as u32;
                    }
                    continue;
                }
                Step::LoopEnd => {
                    let Some((members, _)) = open.pop() else { continue };
                    schedule
                        .loops
                        .insert(members[0], Mark { site: sites.len() as u32, meets_first: goes_in_step(members[0]) });
                    let latches = members.iter().filter(|&&it| successors[it].contains(&members[0])).chain(members);
                    sites.push(latches.flat_map(|&it| blocks[it].instructions.iter().rev()).find_map(|it| it.location));
                    continue;
                }
            };
            let mut since = alone_since[at];
            for (position, instruction) in blocks[at].instructions.iter().enumerate() {
                let (effects, is_call) = effects[at][position];
                // Meeting before a loop that only reads saves doing so each time round.
                let entered = successors[at].iter().filter(|it| loops.contains_key(it) && !goes_in_step(**it));
                let ahead = match position + 1 == blocks[at].instructions.len() {
                    true => entered.map(|it| loops[it]).fold(effects, BitOr::bitor),
                    false => effects,
                };
                let meets_first = !is_call && !effects.meets && latest.conflicts(ahead, since);
                const STOPPING: [&str; 7] = ["load", "store", "atomicrmw", "cmpxchg", "call", "alloca", "unreachable"];
                if !meets_first && !STOPPING.contains(&instruction.opcode) {
                    continue;
                }
                let site = sites.len() as u32;
                sites.push(
                    instruction
                        .location
                        .or_else(|| blocks[at].instructions[position..].iter().find_map(|it| it.location)),
                );
                schedule.marks[at][position] = Mark { site, meets_first };
                if meets_first || effects.meets && !is_call {
                    since = site;
                }
                latest.note(effects, site);
            }
            for &next in &successors[at] {
                // A lane that leaves a loop leaves the others to run all of it again.
                let left = open.iter().find(|(members, _)| !members.contains(&next)).map_or(since, |(_, start)| *start);
                alone_since[next] = alone_since[next].min(since).min(left);
            }
        }
        schedule
    }
}
