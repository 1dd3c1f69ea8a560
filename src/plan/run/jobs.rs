//! How many steps run at once.

use std::fmt;
use std::num::NonZeroUsize;

use crate::error::{Error, Result};
use crate::host;
use crate::plan::flags::Language;
use crate::plan::spec::Machine;
use crate::plan::spec::size::{Bytes, GIB};
use crate::report::count;

/// The memory that one step needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub bytes: u64,
    pub measured: bool,
}

impl Cost {
    /// For a compile that has never run. torch's headers double it.
    pub fn assumed(language: Language, torch: bool) -> Self {
        Self { bytes: if language == Language::Hip { 2 * GIB } else { GIB } << u8::from(torch), measured: false }
    }

    /// With a margin for the compiler's driver, and for the edit that makes the step run again.
    pub fn measured(peak: u64) -> Self {
        Self { bytes: peak + peak / 4, measured: true }
    }
}

pub struct Limits {
    /// A number of jobs that the user set, and what set it.
    jobs: Option<(usize, &'static str)>,
    cpus: usize,
    memory: Option<u64>,
    memory_is_given: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Jobs {
    pub depth: usize,
    why: String,
}

impl fmt::Display for Jobs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at a time: {}", count(self.depth, "job"), self.why)
    }
}

impl Limits {
    /// `jobs` is `-j`, which wins over MAX_JOBS.
    pub fn new(machine: Machine, jobs: Option<NonZeroUsize>) -> Result<Self> {
        let parse = |text: &str| {
            // ninja reads a pool's depth as an int.
            let number = text.trim().parse::<i32>().ok().and_then(|number| usize::try_from(number).ok());
            number.filter(|&number| number > 0).map(|number| (number, "MAX_JOBS")).ok_or_else(|| {
                Error::new(format!("MAX_JOBS is `{text}`, not a number of jobs"), "set it to 1 or more, or unset it")
            })
        };
        let jobs = match jobs {
            Some(jobs) => Some((jobs.get(), "-j")),
            None => host::var("MAX_JOBS").map(|text| parse(&text.to_string_lossy())).transpose()?,
        };
        Ok(Self {
            jobs,
            cpus: machine.cpus.map_or_else(host::cpus, usize::from),
            memory: machine.memory.map(|bytes| bytes.0).or_else(host::available_memory),
            memory_is_given: machine.memory.is_some(),
        })
    }

    /// The most jobs for which even the heaviest steps, all at once, fit in memory.
    pub fn choose(&self, mut costs: Vec<Cost>) -> Jobs {
        let (most, mut why) = match self.jobs {
            Some((jobs, source)) => (jobs, format!("set by {source}")),
            None => (self.cpus, count(self.cpus, "CPU")),
        };
        costs.sort_unstable_by(|a, b| b.cmp(a));
        let budget = self.memory.filter(|_| self.jobs.is_none() || self.memory_is_given);
        let (Some(budget), Some(heaviest)) = (budget, costs.first()) else { return Jobs { depth: most, why } };
        let sums = costs.iter().scan(0, |sum, cost| {
            *sum += cost.bytes;
            Some(*sum)
        });
        let fit = sums.take(most).position(|sum| sum > budget);
        let source = if self.memory_is_given { "allowed" } else { "available" };
        let basis = if heaviest.measured { "measured" } else { "assumed" };
        let memory = format!("{} {source} for steps of up to {} ({basis})", Bytes(budget), Bytes(heaviest.bytes));
        why = match fit {
            None => format!("{why}, and {memory}"),
            Some(0) => format!("only {memory}, so even one may not fit"),
            Some(_) => format!("{memory}; {most} would not fit"),
        };
        Jobs { depth: fit.unwrap_or(most).max(1), why }
    }

    /// The choice for any number of compiles that have never run.
    pub fn choose_blind(&self, cost: Cost) -> Jobs {
        let enough = self.memory.map_or(0, |budget| budget / cost.bytes) + 1;
        self.choose(vec![cost; enough.min(1 << 16) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn depth(jobs: Option<usize>, memory_is_given: bool, gibs: &[u64]) -> usize {
        let limits = Limits { jobs: jobs.map(|it| (it, "-j")), cpus: 4, memory: Some(10 * GIB), memory_is_given };
        limits.choose(gibs.iter().map(|size| Cost { bytes: size * GIB, measured: true }).collect()).depth
    }

    #[test]
    fn the_heaviest_steps_together_must_fit() {
        assert_eq!(depth(None, false, &[1, 1, 1, 1, 1, 1]), 4);
        assert_eq!(depth(None, false, &[1, 1, 8, 1, 1, 1]), 3);
        assert_eq!(depth(None, false, &[5, 5, 5]), 2);
        assert_eq!(depth(None, false, &[11, 1]), 1);
        assert_eq!(depth(None, false, &[5, 5]), 4);
    }

    #[test]
    fn a_set_number_yields_only_to_a_set_budget() {
        assert_eq!(depth(Some(6), false, &[5; 9]), 6);
        assert_eq!(depth(Some(6), true, &[5; 9]), 2);
        assert_eq!(depth(Some(1), true, &[1; 9]), 1);
    }
}
