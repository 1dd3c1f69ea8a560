//! A conditional that already has a HIP arm must still reach it once NVIDIA's macros have stand-ins.

use super::condition::Condition;
use super::views::{DEVICE, HOST, NEITHER, UNTOUCHED, WITHOUT_ROCM_MACROS, and, not};
use super::{Arm, Arms};
use crate::lex::{Source, Verb};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Treatment {
    /// NVIDIA's macros in the condition get their stand-ins.
    Rewrite,
    /// They stay undefined, because a later arm is for HIP.
    Keep,
    /// They get their stand-ins, but the arm gives way when one of these arms' conditions has the given value.
    GiveWay(Vec<(usize, bool)>),
    /// So many later arms are for HIP that the budget does not cover giving way to them. It is left as it is.
    Undecided,
}

/// A later arm's condition, and the value with which it selects ROCm.
struct Claim {
    arm: usize,
    value: bool,
    condition: Condition,
}

pub fn protect(
    arms: &mut Arms,
    chain: &mut [(usize, Condition)],
    source: &Source,
    evaluate: &dyn Fn(&Arm) -> Condition,
) {
    let mut tested = chain.to_vec();
    if let Some(inner) = chain.last().and_then(|&(last, _)| sole_chain_in_else(arms, last, source)) {
        tested.extend(arms.chain(inner).map(|index| (index, evaluate(&arms.all[index]))));
    }
    let claim = |&(arm, condition): &(usize, Condition)| {
        // `#elif !defined(USE_ROCM)` leaves ROCm to the arm after it.
        let value = !condition.holds[NEITHER]?;
        let selects = condition.holds[UNTOUCHED] != Some(!value) && (value || arms.all[arm].next.is_some());
        selects.then_some(Claim { arm, value, condition })
    };
    let claims: Vec<_> =
        tested.iter().filter_map(claim).filter(|claim| names_rocm(&arms.all[claim.arm], source)).collect();
    for (index, condition) in chain.iter_mut().filter(|(_, condition)| condition.names_nvidia) {
        let later = &claims[claims.partition_point(|claim| claim.arm <= *index)..];
        // If HIP took this arm before, its author counted on a translation.
        if later.is_empty() || condition.holds[UNTOUCHED] == Some(true) {
            continue;
        }
        if !source.budget.spend(later.len()) {
            (arms.all[*index].treatment, condition.holds) = (Treatment::Undecided, [None; 6]);
            continue;
        }
        let certain = later.iter().any(|claim| claim.condition.holds[DEVICE] == Some(claim.value));
        for view in [HOST, DEVICE, WITHOUT_ROCM_MACROS] {
            let claimed = |claim: &Claim| claim.condition.holds[view].map(|holds| holds == claim.value);
            condition.holds[view] = match certain {
                true => condition.holds[UNTOUCHED],
                false => later.iter().map(claimed).map(not).fold(condition.holds[view], and),
            };
        }
        let pairs = later.iter().map(|claim| (claim.arm, claim.value));
        arms.all[*index].treatment = if certain { Treatment::Keep } else { Treatment::GiveWay(pairs.collect()) };
    }
}

fn names_rocm(arm: &Arm, source: &Source) -> bool {
    arm.directive.tokens(source.bytes).any(|token| super::is_rocm_macro(source.text(token)))
}

/// `#else` with nothing but a conditional in it is `#elif`.
fn sole_chain_in_else(arms: &Arms, outer: usize, source: &Source) -> Option<usize> {
    let (outer, inner) = (&arms.all[outer], outer + 1);
    let opening = arms.all.get(inner).filter(|_| outer.directive.verb == Verb::Else)?.directive.start;
    if !outer.body.contains(&opening) || !source.is_blank(outer.body.start..opening) {
        return None;
    }
    let end = arms.all[arms.chain(inner).last()?].end;
    source.is_blank(end..outer.body.end.max(end)).then_some(inner)
}
