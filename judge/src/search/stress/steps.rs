//! The order in which `judge stress` tries small and large inputs, and the share of the budget that
//! each step gets. What a step leaves unused goes to the later ones.

use std::time::Duration;

use judge_input::{Dimension, Reach};

use crate::search::batches::Budget;
use crate::search::large::Bounds;

/// Large inputs are slow, so a step of them gets at most one in this many of `--runs`.
const RUNS_PER_LARGE_INPUT: u64 = 10;

#[derive(Clone, Copy)]
pub struct Step {
    /// How far a guessed format goes in this step. A written one is always the same.
    pub reach: Reach,
    pub inputs: StepInputs,
    /// A guess has its narrower format, which keeps sentences that were not understood.
    pub is_narrowed: bool,
    weight: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StepInputs {
    /// Small inputs, up to this many more attempts at one.
    Small(Option<u64>),
    Large(Bounds),
}

const fn step(reach: Reach, inputs: StepInputs, weight: u32) -> Step {
    Step {
        reach,
        inputs,
        is_narrowed: true,
        weight,
    }
}

/// A few small inputs come first, since a failure on one is easy to read.
const STEPS: [Step; 7] = [
    step(Reach::Samples, StepInputs::Small(Some(100)), 1),
    step(Reach::Near, StepInputs::Small(Some(200)), 2),
    step(Reach::Near, StepInputs::Large(Bounds::Known), 10),
    step(Reach::Usual, StepInputs::Small(Some(300)), 2),
    step(
        Reach::LargeValues,
        StepInputs::Large(Bounds::Widened(Dimension::Values)),
        3,
    ),
    step(
        Reach::LargeSizes,
        StepInputs::Large(Bounds::Widened(Dimension::Sizes)),
        6,
    ),
    step(Reach::Usual, StepInputs::Small(None), 7),
];

/// A narrower format leaves out inputs that the problem allows, so some of those are tried too.
const NOT_NARROWED: Step = Step {
    is_narrowed: false,
    ..step(Reach::Near, StepInputs::Small(Some(200)), 2)
};

/// The steps of a search. `is_wider` says whether a reach allows more than the one before it.
pub fn steps(
    is_wider: impl Fn(Reach) -> bool,
    has_narrower: bool,
    checks_outputs: bool,
) -> Vec<Step> {
    let mut steps = STEPS.to_vec();
    steps.retain(|step| match (step.reach, step.inputs) {
        (Reach::Samples, _) => is_wider(Reach::Near),
        (Reach::Near, _) | (_, StepInputs::Small(None)) => true,
        (reach, _) => is_wider(reach),
    });
    if has_narrower {
        steps.insert(steps.len() - 1, NOT_NARROWED);
    }
    // With nothing to check the outputs by, small inputs can only show a crash.
    if let Some(last) = steps.last_mut()
        && !checks_outputs
    {
        last.weight = 1;
    }
    steps
}

/// The one step of a search whose inputs come from a generator program.
pub const GENERATED: Step = step(Reach::Usual, StepInputs::Small(None), 1);

/// The budget for the first of these steps, out of what is `left` for them all.
pub fn share_of_first(steps: &[Step], left: Budget) -> Budget {
    let (step, total) = (steps[0], steps.iter().map(|step| step.weight).sum::<u32>());
    let runs = |runs: u64| match step.inputs {
        StepInputs::Large(_) => runs / RUNS_PER_LARGE_INPUT,
        StepInputs::Small(None) => runs,
        StepInputs::Small(Some(_)) => runs.div_ceil(2),
    };
    Budget {
        runs: left.runs.map(runs),
        time: left.time.map(|time: Duration| time / total * step.weight),
        ..left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_that_would_allow_nothing_new_is_left_out() {
        let reaches = |is_wider: fn(Reach) -> bool| {
            Vec::from_iter(steps(is_wider, false, true).iter().map(|step| step.reach))
        };
        assert_eq!(reaches(|_| false), [Reach::Near, Reach::Near, Reach::Usual]);
        assert_eq!(
            reaches(|reach| reach == Reach::LargeValues),
            [Reach::Near, Reach::Near, Reach::LargeValues, Reach::Usual]
        );
        assert_eq!(reaches(|_| true).len(), STEPS.len());
    }
}
