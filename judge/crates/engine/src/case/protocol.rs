//! Reading a checker's or an interactor's answer.

use std::collections::BTreeSet;
use std::path::Path;

use super::denial::{DENIAL_HINT, looks_denied};
use super::ending::Decision;
use crate::output::Output;
use crate::scratch::Folder;
use crate::tool::tool_failure;
use judge_base::compare::MAX_GRID;
use judge_base::model::text::shorten;
use judge_base::model::{Award, Error, Evidence, Position, Protocol, Result, Role};
use judge_exec::{Exit, Run};

const MESSAGE_CHARS: usize = 2000;
const MESSAGE_BYTES: u64 = 4 * MESSAGE_CHARS as u64 + 4;
const SEARCHED_BYTES: u64 = 16 << 20;
/// Runtimes exit with 1 or 2 on an uncaught error, which testlib's codes read as WA.
const CRASH_SIGNS: [&str; 4] = [
    "Traceback (most recent call last):",
    "Exception in thread \"",
    "goroutine 1 [",
    "Node.js v",
];

const TESTING_TOOL_HINT: &str = "docs/problems.md says what each protocol passes; a tool that starts the solution itself takes the command that `judge build FILE` prints";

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
    pub role: Role,
    pub source: &'a Path,
    pub protocol: Protocol,
    pub uses_testlib: bool,
    /// Texts that must not be lost when its message is shortened.
    pub awaited: &'a BTreeSet<&'a str>,
    pub run: &'a Run,
    pub stdout: &'a Output,
    pub feedback: &'a Folder,
    pub confined: bool,
    /// It ended before it had heard the solution.
    pub was_not_ready: bool,
}

pub fn is_usage(text: &str) -> bool {
    text.lines()
        .any(|line| line.trim_start().to_lowercase().starts_with("usage:"))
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
        if self.confined && looks_denied(&message) {
            message += &format!("\n{DENIAL_HINT}");
        }
        Error::at(self.source, message)
    }

    pub fn decide(&self) -> Result<Decision> {
        let outcome = &self.run.outcome;
        let (None, Exit::Code(code)) = (outcome.stopped, outcome.exit) else {
            return Err(self.fault(tool_failure(outcome)));
        };
        if self.protocol == Protocol::Testlib
            && let Some(call) = self.unsupported_testlib_call()
        {
            return Err(self
                .fault(format!(
                    "used testlib's {call}, whose worth only its own contest system knows"
                ))
                .remedy("give points with quitp"));
        }
        if self.protocol != Protocol::Icpc
            && !accepting_codes(self.protocol).contains(&code)
            && (self.was_not_ready || self.shows_usage())
        {
            return Err(self
                .fault(format!(
                    "seems to want other arguments than it got, and exited with code {code}"
                ))
                .remedy(TESTING_TOOL_HINT));
        }
        match (self.protocol, code) {
            (Protocol::Icpc, 42) => Ok(self.accepted(self.icpc_award()?)),
            (Protocol::Icpc, 43) => Ok(self.rejected()),
            (Protocol::Icpc, _) => {
                let mut what = format!(
                    "exited with code {code}; in the icpc protocol 42 accepts and 43 rejects"
                );
                if self.was_not_ready || self.shows_usage() {
                    what += &format!("\n{TESTING_TOOL_HINT}");
                }
                if self.uses_testlib || code == 0 || code == 1 && !self.has_crashed() {
                    what += "\nif it follows testlib, where 0 accepts, say protocol = \"testlib\" or --protocol testlib";
                }
                Err(self.fault(what))
            }
            (Protocol::Cph, 0) => Ok(self.accepted(None)),
            (Protocol::Cph, _) => Ok(self.rejected()),
            (Protocol::Testlib, 0) => Ok(self.accepted(None)),
            // Python's `input()` fails so when the solution has ended too early.
            (Protocol::Testlib, 1)
                if self.role == Role::Interactor && self.run.stderr.contains("\nEOFError") =>
            {
                Ok(Decision::Rejected {
                    message: "it ended while the interactor was waiting for more".to_owned(),
                    marks: Box::default(),
                })
            }
            (Protocol::Testlib, 1 | 2) if self.has_crashed() => Err(self.fault("crashed")),
            (Protocol::Testlib, 1 | 2 | 4 | 8) => Ok(self.rejected()),
            (Protocol::Testlib, 7) => Ok(self.scored(Award::Points(self.testlib_points()?))),
            (Protocol::Cms, 0) => Ok(self.scored(Award::Share(self.cms_share()?))),
            _ => Err(self.fault(tool_failure(outcome))),
        }
    }

    /// Both exit with a code that means something else.
    fn unsupported_testlib_call(&self) -> Option<&'static str> {
        self.run.stderr.lines().find_map(|line| {
            if line.starts_with("partially correct (") {
                Some("_pc")
            } else {
                line.starts_with("points points_info=").then_some("quitpi")
            }
        })
    }

    fn shows_usage(&self) -> bool {
        is_usage(&self.run.stderr)
            || is_usage(&String::from_utf8_lossy(
                &self.stdout.bytes(MESSAGE_BYTES).unwrap_or_default(),
            ))
    }

    fn has_crashed(&self) -> bool {
        let mut lines = self.run.stderr.trim().lines();
        lines.any(|line| CRASH_SIGNS.iter().any(|sign| line.starts_with(sign)))
    }

    fn message(&self) -> String {
        let limit = if self.awaited.is_empty() {
            MESSAGE_BYTES
        } else {
            SEARCHED_BYTES
        };
        let mut written = None;
        if self.protocol == Protocol::Icpc {
            let files = ["judgemessage.txt", "teammessage.txt"].into_iter();
            let mut texts = files.filter_map(|name| self.feedback.text(name, limit));
            written = texts.find(|text| !text.trim().is_empty());
        }
        let whole = written.as_ref().unwrap_or(&self.run.stderr);
        let mut message = shorten(whole.trim(), MESSAGE_CHARS);
        for text in self.awaited.iter().filter(|text| whole.contains(**text)) {
            if !message.contains(text) {
                message += &format!("\n… {text} …");
            }
        }
        message
    }

    fn accepted(&self, award: Option<Award>) -> Decision {
        Decision::Accepted {
            message: self.message(),
            award,
        }
    }

    fn rejected(&self) -> Decision {
        let mut message = self.message();
        if message.is_empty() {
            message = format!("the {} rejected it", self.role);
        }
        let marks = Box::new(Evidence {
            highlights: self.highlights(),
            ..Evidence::default()
        });
        Decision::Rejected { message, marks }
    }

    /// In these protocols, to give nothing is to reject.
    fn scored(&self, award: Award) -> Decision {
        match award {
            Award::Points(0.0) | Award::Share(0.0) => self.rejected(),
            _ => self.accepted(Some(award)),
        }
    }

    fn testlib_points(&self) -> Result<f64> {
        let stderr = self.run.stderr.trim();
        let labelled = stderr
            .lines()
            .find_map(|line| number(line.strip_prefix("points ")?));
        labelled
            .or(number(stderr))
            .ok_or_else(|| self.fault("gave points without a number"))
    }

    fn cms_share(&self) -> Result<f64> {
        let printed = self.stdout.bytes(100).map_err(Error::new)?;
        let share = number(&String::from_utf8_lossy(&printed));
        share
            .filter(|share| (0.0..=1.0).contains(share))
            .ok_or_else(|| self.fault("printed no score from 0 to 1"))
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
