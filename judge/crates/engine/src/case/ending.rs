//! How a *pass*, one run and check of a case, ended, and whom to blame when two programs took part
//! in it. This file is pure.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::failure::Failure;
use judge_base::model::{Award, Error, Evidence, Result};
use judge_exec::{Dialogue, Outcome, Stop};

/// What a comparison, a checker or an interactor made of an output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Decision {
    Accepted {
        message: String,
        award: Option<Award>,
    },
    Rejected {
        message: String,
        /// What shows where the output is wrong.
        evidence: Box<Evidence>,
    },
    /// There was nothing to check the output against.
    NoAnswer,
}

/// How a pass ended. The ending of the last pass decides the case's verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// The run failed, so its output did not matter.
    Failed(Failure),
    Checked(Decision),
    /// The problem or the machine failed, and the solution is not to blame.
    Broken(Error),
}

impl Decision {
    pub fn accepted() -> Self {
        Self::Accepted {
            message: String::new(),
            award: None,
        }
    }
}

impl Ending {
    /// Moves out the evidence of a rejection. Any other ending has none.
    pub fn take_evidence(&mut self) -> Evidence {
        match self {
            Self::Checked(Decision::Rejected { evidence, .. }) => std::mem::take(evidence),
            _ => Evidence::default(),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(failure) => failure.fmt(f),
            Self::Checked(
                Decision::Accepted { message, .. } | Decision::Rejected { message, .. },
            ) => f.write_str(message),
            Self::Checked(Decision::NoAnswer) => Ok(()),
            Self::Broken(error) => error.fmt(f),
        }
    }
}

/// How far an interactor got, as the order of the dialogue's events shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartPlayed {
    /// It ended without reading anything or waiting to, so it cannot have judged the solution.
    ReadNothing,
    /// It met the end of its input, because the solution had failed.
    SolutionFailed,
    /// It met the end of its input, because the solution had exited.
    SolutionExited,
    /// It decided by itself, on what it had read.
    Judged,
}

pub fn part_played(
    solution: &Outcome,
    failure: &Option<Failure>,
    dialogue: &Dialogue,
) -> PartPlayed {
    // The judge stops a solution once the interactor has ended without accepting.
    let was_cut_off = solution.stopped == Some(Stop::Request);
    if dialogue.facts.interactor_took_no_part {
        PartPlayed::ReadNothing
    } else if dialogue.facts.interactor_decided_alone || was_cut_off {
        PartPlayed::Judged
    } else if failure.is_some() {
        PartPlayed::SolutionFailed
    } else {
        PartPlayed::SolutionExited
    }
}

/// Weighs the solution's own `failure` against the interactor's `reply`.
pub fn of_dialogue(
    solution: &Outcome,
    failure: Option<Failure>,
    dialogue: &Dialogue,
    reply: Result<Decision>,
) -> Ending {
    // The judge stops a solution once the interactor has ended without accepting.
    let was_cut_off = solution.stopped == Some(Stop::Request);
    let interactor_stopped = dialogue.interactor.outcome.stopped;
    // An interactor is stopped for its output if it writes on and on to a solution that has left.
    if interactor_stopped == Some(Stop::Output) && !was_cut_off {
        return Ending::Failed(failure.unwrap_or(Failure::LeftEarly));
    }
    // A rejection stands, whatever it then made the solution do. The exception is a rejection that
    // only follows from the solution's own failure.
    let both_ended_freely = solution.stopped.is_none() && interactor_stopped.is_none();
    let rejection_stands =
        was_cut_off || (both_ended_freely && dialogue.facts.interactor_decided_alone);
    match (reply, failure) {
        (Err(error), _) => Ending::Broken(error),
        (Ok(rejection @ Decision::Rejected { .. }), _) if rejection_stands => {
            Ending::Checked(rejection)
        }
        (Ok(_), Some(failure)) => Ending::Failed(failure),
        (Ok(decision), None) => Ending::Checked(decision),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use judge_exec::{DialogueFacts, Run};

    fn outcome(stopped: Option<Stop>) -> Outcome {
        Outcome {
            stopped,
            ..Outcome::default()
        }
    }

    fn dialogue(interactor_stopped: Option<Stop>, interactor_decided_alone: bool) -> Dialogue {
        Dialogue {
            transcript: Vec::new(),
            interactor: Run {
                whole_stderr: Vec::new(),
                outcome: outcome(interactor_stopped),
                stderr: String::new(),
            },
            facts: DialogueFacts {
                interactor_decided_alone,
                ..DialogueFacts::default()
            },
            lines: Vec::new(),
        }
    }

    #[test]
    fn an_interactor_meets_the_end_of_its_input_only_if_the_solution_ended_first() {
        let (crash, cut_off) = (Some(Failure::ExitCode(1)), Some(Stop::Request));
        // Why the solution was stopped, its failure, and whether the interactor decided alone.
        for (stopped, failure, alone, part) in [
            (None, None, false, PartPlayed::SolutionExited),
            (None, crash.clone(), false, PartPlayed::SolutionFailed),
            (None, None, true, PartPlayed::Judged),
            (cut_off, crash, false, PartPlayed::Judged),
        ] {
            let dialogue = dialogue(None, alone);
            assert_eq!(part_played(&outcome(stopped), &failure, &dialogue), part);
        }
    }

    #[test]
    fn whoever_failed_first_is_blamed() {
        let accepts = || Ok(Decision::accepted());
        let rejects = || {
            Ok(Decision::Rejected {
                message: "rejected".to_owned(),
                evidence: Box::default(),
            })
        };
        let breaks = || Err(Error::new("broken"));
        let crash = || Some(Failure::ExitCode(1));
        let (cut_off, slow, flood) = (Some(Stop::Request), Some(Stop::Cpu), Some(Stop::Output));
        // Why each side was stopped, whether the interactor decided alone, and what each did.
        for (solution, interactor, alone, failure, reply, blamed) in [
            (None, None, false, None, accepts(), ""),
            (None, None, false, None, rejects(), "rejected"),
            (None, None, true, crash(), accepts(), "exited with code 1"),
            (None, None, true, crash(), rejects(), "rejected"),
            (None, None, false, crash(), rejects(), "exited with code 1"),
            (cut_off, None, false, crash(), rejects(), "rejected"),
            (slow, None, true, crash(), rejects(), "exited with code 1"),
            (None, None, false, crash(), breaks(), "broken"),
            (
                None,
                flood,
                false,
                None,
                breaks(),
                "it exited while the interactor was still writing",
            ),
            (None, flood, true, crash(), breaks(), "exited with code 1"),
            (cut_off, flood, true, crash(), breaks(), "broken"),
        ] {
            let dialogue = dialogue(interactor, alone);
            let ending = of_dialogue(&outcome(solution), failure, &dialogue, reply);
            assert_eq!(
                ending.to_string(),
                blamed,
                "{solution:?} {interactor:?} {alone}"
            );
        }
    }
}
