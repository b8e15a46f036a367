//! Reads the reply of a tool that prints `Score = N`. AtCoder's tools exit with 0 even after an
//! invalid output, which they mark by a score of 0 and a reason.

use super::{MESSAGE_CHARS, Reply, SEARCHED_BYTES};
use crate::case::ending::{Decision, PartPlayed};
use crate::case::execution::RELAY_STARTED;
use crate::tool::tool_failure;
use judge_base::model::text::shorten;
use judge_base::model::{Award, Error, Objective, Result, Role};

/// The scores in a tool's text, and its other lines.
#[derive(Default)]
struct Printed<'a> {
    scores: Vec<f64>,
    words: Vec<&'a str>,
}

impl<'a> Printed<'a> {
    fn read(text: &'a str) -> Self {
        let mut printed = Self::default();
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let labelled = line.split_once('=').filter(|it| it.0.trim_end() == "Score");
            match labelled.and_then(|(_, value)| number(value)) {
                Some(score) => printed.scores.push(score),
                None => printed.words.push(line),
            }
        }
        printed
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|it: &f64| it.is_finite())
}

impl Reply<'_> {
    pub(super) fn by_printed_score(&self, code: i32, part: PartPlayed) -> Result<Decision> {
        // An interactor's stdout holds the solution's own lines, so no score is taken from it.
        let stdout = match self.role {
            Role::Interactor => String::new(),
            _ => self.stdout.text(SEARCHED_BYTES).map_err(Error::new)?,
        };
        let (mut printed, on_stderr) = (Printed::read(&stdout), Printed::read(&self.run.stderr));
        if printed.scores.is_empty() {
            printed.scores = on_stderr.scores;
        }
        // The scorer of AtCoder's first heuristic contest prints the bare number.
        if printed.scores.is_empty()
            && code == 0
            && let Some(score) = printed.words.first().copied().and_then(number)
        {
            printed.words.remove(0);
            printed.scores.push(score);
        }
        printed.words.extend(on_stderr.words);
        let message = shorten(&printed.words.join("\n"), MESSAGE_CHARS);
        let rejected = |otherwise: String| Decision::Rejected {
            message: if message.is_empty() {
                otherwise
            } else {
                message.clone()
            },
            evidence: Box::default(),
        };
        // Any zero counts, since the tool's reason may quote a score that the solution printed.
        let is_zero = printed.scores.contains(&0.0);
        let may_score_zero = self.objective == Some(Objective::Highest) && message.is_empty();
        let (role, ending) = (self.role, tool_failure(&self.run.outcome));
        // Whatever such a tester says, it is not about the solution.
        if role == Role::Interactor && self.feedback.open(RELAY_STARTED).is_none() {
            let remedy = "it is called with the solution's command, and the input on stdin; \
                if the contest is not interactive, rename tools/src/bin/tester.rs";
            return Err(self.fault("never started the solution").remedy(remedy));
        }
        if is_zero && !may_score_zero {
            let reason = format!("the {role} gave a score of 0, which marks an invalid output");
            return Ok(rejected(reason));
        }
        match (code, printed.scores.last()) {
            (0, Some(&last)) => Ok(Decision::Accepted {
                award: Some(Award::Points(if is_zero { 0.0 } else { last })),
                message,
            }),
            // Some testers give only the reason.
            (0, None) if role == Role::Interactor && !message.is_empty() => {
                Ok(rejected(String::new()))
            }
            (0, None) => {
                let remedy = if role == Role::Interactor {
                    "it must print that line on stderr"
                } else {
                    "it is called with INPUT OUTPUT, as the official `vis` is"
                };
                Err(self.fault("printed no line `Score = N`").remedy(remedy))
            }
            (_, None) if self.has_crashed() => self.after_crash(part),
            // The official tools exit or panic on an output that they cannot parse.
            (_, None) => Ok(rejected(format!("the {role} {ending}"))),
            (_, Some(_)) => Err(self.fault(format!("gave a score, and then {ending}"))),
        }
    }
}
