//! Reading a checker's or an interactor's answer.

use std::path::Path;

use super::diagnose::DENIAL_HINT;
use super::verdict::tool_failure;
use super::worker::Folder;
use super::{Output, diagnose};
use crate::compare::MAX_GRID;
use crate::exec::{Exit, Run};
use crate::model::text::shorten;
use crate::model::{Award, Error, Evidence, Position, Protocol, Result, Verdict};

const MESSAGE_CHARS: usize = 2000;
const MESSAGE_BYTES: u64 = 4 * MESSAGE_CHARS as u64 + 4;
/// Runtimes exit with 1 or 2 on an uncaught error, which testlib's codes read as WA.
const CRASH_SIGNS: [&str; 4] = [
    "Traceback (most recent call last):",
    "Exception in thread \"",
    "goroutine 1 [",
    "Node.js v",
];

/// What became of an output.
#[derive(Default)]
pub struct Decision {
    pub verdict: Verdict,
    pub message: String,
    pub award: Option<Award>,
    pub evidence: Evidence,
}

impl Decision {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            ..Self::default()
        }
    }
}

/// The exit codes with which an interactor lets the solution finish.
pub fn accepting_codes(protocol: Protocol) -> &'static [i32] {
    if protocol == Protocol::Icpc {
        &[42]
    } else {
        &[0, 7]
    }
}

/// A finished checker or interactor.
pub struct Reply<'a> {
    pub role: &'a str,
    pub source: &'a Path,
    pub protocol: Protocol,
    pub run: &'a Run,
    pub stdout: &'a Output,
    pub feedback: &'a Folder,
    pub confined: bool,
}

fn number(text: &str) -> Option<f64> {
    text.split_whitespace()
        .next()?
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

impl Reply<'_> {
    fn fault(&self, what: impl std::fmt::Display) -> Error {
        let mut message = format!("the {} {what}", self.role);
        let said = [
            self.feedback
                .text("judgemessage.txt", MESSAGE_BYTES)
                .unwrap_or_default(),
            self.run.stderr.clone(),
        ];
        for text in said
            .iter()
            .map(|text| text.trim())
            .filter(|text| !text.is_empty())
        {
            message += &format!("\n{}", shorten(text, MESSAGE_CHARS));
        }
        if self.confined && diagnose::looks_denied(&message) {
            message += &format!("\n{DENIAL_HINT}");
        }
        Error::at(self.source, message)
    }

    pub fn decide(&self) -> Result<Decision> {
        let outcome = &self.run.outcome;
        let (None, Exit::Code(code)) = (outcome.stopped, outcome.exit) else {
            return Err(self.fault(tool_failure(outcome)));
        };
        let stderr = self.run.stderr.trim();
        let has_crashed = || {
            CRASH_SIGNS
                .iter()
                .any(|sign| stderr.lines().any(|line| line.starts_with(sign)))
        };
        let (accepted, award) = match (self.protocol, code) {
            (Protocol::Icpc, 42) => (true, self.icpc_award()?),
            (Protocol::Icpc, 43) => (false, None),
            (Protocol::Icpc, _) => {
                return Err(self.fault(format!(
                    "exited with code {code}; in the icpc protocol 42 accepts and 43 rejects"
                )));
            }
            (Protocol::Testlib, 0) => (true, None),
            (Protocol::Testlib, 1 | 2) if has_crashed() => return Err(self.fault("crashed")),
            (Protocol::Testlib, 1 | 2 | 4 | 8) => (false, None),
            (Protocol::Testlib, 7) => {
                let points = stderr
                    .lines()
                    .find_map(|line| number(line.strip_prefix("points ")?));
                let points = points
                    .or(number(stderr))
                    .ok_or_else(|| self.fault("gave points without a number"))?;
                (points != 0.0, Some(Award::Points(points)))
            }
            (Protocol::Cms, 0) => {
                let printed = self.stdout.bytes(100).map_err(Error::new)?;
                let share = number(&String::from_utf8_lossy(&printed))
                    .filter(|share| (0.0..=1.0).contains(share));
                let share = share.ok_or_else(|| self.fault("printed no score from 0 to 1"))?;
                (share > 0.0, Some(Award::Share(share)))
            }
            _ => return Err(self.fault(tool_failure(outcome))),
        };
        let files = ["judgemessage.txt", "teammessage.txt"]
            .into_iter()
            .filter(|_| self.protocol == Protocol::Icpc);
        let written = files
            .filter_map(|name| self.feedback.text(name, MESSAGE_BYTES))
            .find(|text| !text.trim().is_empty());
        let mut decision = Decision {
            verdict: if accepted {
                Verdict::Accepted
            } else {
                Verdict::WrongAnswer
            },
            message: shorten(written.as_deref().unwrap_or(stderr).trim(), MESSAGE_CHARS),
            award: award.filter(|_| accepted),
            evidence: Evidence::default(),
        };
        if !accepted {
            decision.evidence.highlights = self.highlights();
            if decision.message.is_empty() {
                decision.message = format!("the {} rejected it", self.role);
            }
        }
        Ok(decision)
    }

    fn icpc_award(&self) -> Result<Option<Award>> {
        let read = |name| {
            let text = self.feedback.text(name, 100);
            text.map(|text| {
                number(&text).ok_or_else(|| self.fault(format!("wrote no number in {name}")))
            })
            .transpose()
        };
        match (read("score.txt")?, read("score_multiplier.txt")?) {
            (Some(_), Some(_)) => Err(self.fault("wrote both score.txt and score_multiplier.txt")),
            (None, Some(share)) if !(0.0..=1.0).contains(&share) => {
                Err(self.fault(format!("gave the multiplier {share}, not one from 0 to 1")))
            }
            (points, share) => Ok(points.map(Award::Points).or(share.map(Award::Share))),
        }
    }

    fn highlights(&self) -> Vec<Position> {
        let text = self
            .feedback
            .text("highlight.txt", 4 << 20)
            .unwrap_or_default();
        let cells = text.lines().filter_map(|line| {
            let mut numbers = line.split_whitespace().map(|word| {
                word.parse()
                    .ok()
                    .filter(|n| (1..=MAX_GRID as u64).contains(n))
            });
            Some(Position {
                line: numbers.next()??,
                column: numbers.next()??,
            })
        });
        let mut cells: Vec<_> = cells.collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}
