//! Reads the reply of a checker or an interactor, by the protocol that it speaks.
//!
//! The exit code decides, together with the facts of how the tool ran. A tool's messages often
//! quote the solution's output, so they only add hints. There are two exceptions, where one exit
//! code has two meanings and only fixed wording tells them apart: a runtime's stack trace, and
//! testlib's partial results. If the solution itself printed that wording, the rejection stands.
//!
//! The atcoder protocol is apart, in `atcoder.rs`, since its exit code says nothing.

mod atcoder;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;

use super::ending::{Decision, PartPlayed};
use super::hints::{DENIAL_HINT, looks_denied};
use crate::output::Output;
use crate::scratch::ScratchFolder;
use crate::tool::tool_failure;
use judge_base::compare::MAX_GRID;
use judge_base::model::text::shorten;
use judge_base::model::{Award, Error, Evidence, Objective, Position, Protocol, Result, Role};
use judge_exec::{Exit, Run};

const MESSAGE_CHARS: usize = 2000;
/// Enough bytes to hold more characters than a message may have.
const MESSAGE_BYTES: u64 = 4 * MESSAGE_CHARS as u64 + 4;
/// How much of a long text is searched for a phrase.
const SEARCHED_BYTES: u64 = 16 << 20;
/// How a line starts when Python, Java, Go or Node reports an uncaught error. They then exit with 1
/// or 2, which in the testlib protocol would reject the output.
const STACK_TRACE_STARTS: [&str; 4] = [
    "Traceback (most recent call last):",
    "Exception in thread \"",
    "goroutine 1 [",
    "Node.js v",
];
/// How testlib reports each of the calls whose exit codes mean something else in its protocol.
const UNSUPPORTED_TESTLIB_CALLS: [(&str, &str); 2] = [
    ("partially correct (", "_pc"),
    ("points points_info=", "quitpi"),
];

const CALLING_HINT: &str = "docs/reference/problems.md says what each protocol passes; a tool \
    that starts the solution itself takes the command that `judge build FILE` prints";
const PROTOCOL_HINT: &str =
    "if it follows testlib, where 0 accepts, say protocol = \"testlib\" or --protocol testlib";

/// The exit codes after which an interactor's solution is left to finish, and not killed. They
/// need not mean that the case passes: 7 is testlib's code for points, which may be zero, and a
/// CMS tool exits with 0 whatever its score.
pub fn finishing_codes(protocol: Protocol) -> &'static [i32] {
    match protocol {
        Protocol::Icpc => &[42],
        Protocol::Testlib | Protocol::Cms | Protocol::Cph => &[0, 7],
        Protocol::Atcoder => &[0],
    }
}

/// All that a finished checker or interactor left behind.
pub struct Reply<'a> {
    pub role: Role,
    pub source: &'a Path,
    pub protocol: Protocol,
    /// The tool is built on testlib.h, so it knows how it is called.
    pub uses_testlib: bool,
    pub is_sandboxed: bool,
    pub objective: Option<Objective>,
    /// Texts that must not be lost when the tool's message is shortened.
    pub expected_messages: &'a BTreeSet<&'a str>,
    pub run: &'a Run,
    /// Of an interactor, only the last lines.
    pub stdout: &'a Output,
    pub feedback: &'a ScratchFolder,
    /// What the tool was given to judge. Of a dialogue, only the solution's last lines.
    pub solution_output: &'a Output,
}

/// How a checker rejected. `check.rs` compares this with how the checker fails when it gets no
/// arguments, to tell a wrong output from a wrong call.
#[derive(Debug, PartialEq)]
pub struct Complaint {
    code: i32,
    first_line: String,
}

impl Reply<'_> {
    /// An error means that the checker is at fault.
    pub fn checker_decision(&self) -> Result<Decision> {
        self.decide(PartPlayed::Judged)
    }

    /// An error means that the interactor is at fault.
    pub fn interactor_decision(&self, part: PartPlayed) -> Result<Decision> {
        // An interactor that ends without reading is suspected of wanting other arguments. One
        // that is built on testlib.h knows how it is called, so its exit code stands.
        if part == PartPlayed::ReadNothing && self.uses_testlib {
            return self.decide(PartPlayed::Judged);
        }
        self.decide(part)
    }

    fn exit_code(&self) -> Option<i32> {
        match (self.run.outcome.stopped, self.run.outcome.exit) {
            (None, Exit::Code(code)) => Some(code),
            _ => None,
        }
    }

    fn decide(&self, part: PartPlayed) -> Result<Decision> {
        let Some(code) = self.exit_code() else {
            return Err(self.fault(tool_failure(&self.run.outcome)));
        };
        if self.protocol == Protocol::Atcoder {
            return self.by_printed_score(code, part);
        }
        let accepts = finishing_codes(self.protocol).contains(&code);
        if self.protocol == Protocol::Testlib {
            self.refuse_unsupported_calls(accepts)?;
        }
        if self.protocol != Protocol::Icpc && !accepts && part == PartPlayed::ReadNothing {
            return Err(self.wrong_call());
        }
        match (self.protocol, code) {
            (Protocol::Icpc, 42) => Ok(self.accepted(self.icpc_award()?)),
            (Protocol::Icpc, 43) => Ok(self.rejected()),
            (Protocol::Icpc, _) => Err(self.undefined_icpc_code(code, part)),
            (Protocol::Cph | Protocol::Testlib, 0) => Ok(self.accepted(None)),
            (Protocol::Cph, _) => Ok(self.rejected()),
            // In testlib, 1 is a wrong answer, 2 a presentation error, 4 extra output, 8 an early
            // end of the output, and 7 gives points.
            (Protocol::Testlib, 1 | 2) if self.has_crashed() => self.after_crash(part),
            (Protocol::Testlib, 1 | 2 | 4 | 8) => Ok(self.rejected()),
            (Protocol::Testlib, 7) => Ok(self.scored(Award::Points(self.testlib_points()?))),
            (Protocol::Cms, 0) => Ok(self.scored(Award::Share(self.cms_share()?))),
            _ => {
                let fault = self.fault(tool_failure(&self.run.outcome));
                if self.shows_usage() {
                    return Err(fault.remedy(CALLING_HINT));
                }
                Err(fault)
            }
        }
    }

    /// What a checker that rejected said, if it could as well be a complaint about its arguments.
    pub fn complaint(&self) -> Option<Complaint> {
        let is_ambiguous = matches!(self.protocol, Protocol::Testlib | Protocol::Cph);
        if !is_ambiguous || self.uses_testlib || self.has_crashed() {
            return None;
        }
        let finishing = finishing_codes(self.protocol);
        Some(Complaint {
            code: self.exit_code().filter(|code| !finishing.contains(code))?,
            first_line: self.printed().trim().lines().next()?.to_owned(),
        })
    }

    /// The fault of a tool that failed without having looked at the solution's output.
    pub fn wrong_call(&self) -> Error {
        let ending = tool_failure(&self.run.outcome);
        let what = format!("seems to want other arguments than it got, and {ending}");
        self.fault(what).remedy(CALLING_HINT)
    }

    /// Blames the tool for `what` it did, and quotes its own words.
    fn fault(&self, what: impl Display) -> Error {
        let mut message = format!("the {} {what}", self.role);
        let written = self.feedback.text("judgemessage.txt", MESSAGE_BYTES);
        for text in [written.unwrap_or_default().trim(), self.run.stderr.trim()] {
            if !text.is_empty() {
                message += &format!("\n{}", shorten(text, MESSAGE_CHARS));
            }
        }
        if self.is_sandboxed && looks_denied(&message) {
            message += &format!("\n{DENIAL_HINT}");
        }
        Error::at(self.source, message)
    }

    fn undefined_icpc_code(&self, code: i32, part: PartPlayed) -> Error {
        let mut what =
            format!("exited with code {code}; in the icpc protocol 42 accepts and 43 rejects");
        if part == PartPlayed::ReadNothing || self.shows_usage() {
            what += &format!("\n{CALLING_HINT}");
        }
        // In testlib, 0 accepts and 1 rejects. But many runtimes also exit with 1 after a crash.
        if self.uses_testlib || code == 0 || (code == 1 && !self.has_crashed()) {
            what += &format!("\n{PROTOCOL_HINT}");
        }
        self.fault(what)
    }

    /// Simple interactors crash when their input ends too early, which is the solution's doing.
    /// After a solution that exited normally, only the stack trace tells that from a bug in the
    /// interactor.
    fn after_crash(&self, part: PartPlayed) -> Result<Decision> {
        let is_caused_by_solution = match part {
            PartPlayed::SolutionFailed => true,
            PartPlayed::SolutionExited => self.has_line("EOFError"),
            PartPlayed::ReadNothing | PartPlayed::Judged => false,
        };
        if !is_caused_by_solution {
            return Err(self.fault("crashed"));
        }
        let mut evidence = Box::<Evidence>::default();
        evidence.hints = vec![format!("the interactor then crashed:\n{}", self.message())];
        let message = "it ended while the interactor was waiting for more".to_owned();
        Ok(Decision::Rejected { message, evidence })
    }

    fn refuse_unsupported_calls(&self, accepts: bool) -> Result<()> {
        for (start, call) in UNSUPPORTED_TESTLIB_CALLS {
            // A solution must not get itself accepted by printing the checker's words.
            if self.has_line(start) && (accepts || !self.solution_printed(start)) {
                let what =
                    format!("used testlib's {call}, whose worth only its own contest system knows");
                return Err(self.fault(what).remedy("give points with quitp"));
            }
        }
        Ok(())
    }

    fn has_crashed(&self) -> bool {
        let mut starts = STACK_TRACE_STARTS.iter();
        starts.any(|start| self.has_line(start) && !self.solution_printed(start))
    }

    /// Whether a line of the tool's stderr begins with `start`.
    fn has_line(&self, start: &str) -> bool {
        let mut lines = self.run.stderr.trim().lines();
        lines.any(|line| line.starts_with(start))
    }

    fn solution_printed(&self, text: &str) -> bool {
        let output = self.solution_output.text(SEARCHED_BYTES);
        output.is_ok_and(|output| output.contains(text))
    }

    /// The tool's stderr, and then the start of its stdout.
    fn printed(&self) -> String {
        let stdout = self.stdout.text(MESSAGE_BYTES).unwrap_or_default();
        format!("{}\n{stdout}", self.run.stderr)
    }

    /// Whether the tool seems to have printed how to call it. This is only good for a hint.
    fn shows_usage(&self) -> bool {
        let printed = self.printed().to_lowercase();
        let mut lines = printed.lines();
        lines.any(|line| line.trim_start().starts_with("usage:"))
    }

    /// What the tool says of the output, shortened.
    fn message(&self) -> String {
        let limit = if self.expected_messages.is_empty() {
            MESSAGE_BYTES
        } else {
            SEARCHED_BYTES
        };
        let mut written = None;
        if self.protocol == Protocol::Icpc {
            let files = ["judgemessage.txt", "teammessage.txt"].into_iter();
            let mut texts = files.filter_map(|name| self.feedback.text(name, limit));
            written = texts.find(|text| !text.trim().is_empty());
        } else if self.role == Role::Checker
            && self.protocol != Protocol::Cms
            && self.run.stderr.trim().is_empty()
        {
            written = self.stdout.text(limit).ok();
        }
        let whole = written.as_ref().unwrap_or(&self.run.stderr);
        let mut message = shorten(whole.trim(), MESSAGE_CHARS);
        for text in self.expected_messages {
            if whole.contains(text) && !message.contains(text) {
                message += &format!("\n… {text} …");
            }
        }
        message
    }

    fn accepted(&self, award: Option<Award>) -> Decision {
        let message = self.message();
        Decision::Accepted { message, award }
    }

    fn rejected(&self) -> Decision {
        let (role, mut message) = (self.role, self.message());
        if message.is_empty() {
            message = format!("the {role} rejected it");
        }
        let mut evidence = Box::<Evidence>::default();
        if let Some(text) = self.feedback.text("highlight.txt", 4 << 20) {
            evidence.highlights = parse_highlights(&text);
        }
        // The tool may only be quoting the solution's output.
        let is_quoted = || self.solution_printed("usage:") || self.solution_printed("Usage:");
        if self.protocol != Protocol::Icpc && self.shows_usage() && !is_quoted() {
            let hint = format!("the {role} may want other arguments; {CALLING_HINT}");
            evidence.hints = vec![hint];
        }
        Decision::Rejected { message, evidence }
    }

    /// In the testlib and cms protocols, a score of zero is a rejection.
    fn scored(&self, award: Award) -> Decision {
        match award {
            Award::Points(0.0) | Award::Share(0.0) => self.rejected(),
            _ => self.accepted(Some(award)),
        }
    }

    fn testlib_points(&self) -> Result<f64> {
        let stderr = self.run.stderr.trim();
        let lines = stderr.lines();
        let mut labelled = lines.filter_map(|line| line.strip_prefix("points "));
        let points = labelled.find_map(first_number).or(first_number(stderr));
        points.ok_or_else(|| self.fault("gave points without a number"))
    }

    fn cms_share(&self) -> Result<f64> {
        first_number(&self.stdout.text(100).map_err(Error::new)?)
            .filter(|share| (0.0..=1.0).contains(share))
            .ok_or_else(|| self.fault("printed no score from 0 to 1"))
    }

    fn icpc_award(&self) -> Result<Option<Award>> {
        let read = |name| match self.feedback.text(name, 100).as_deref().map(first_number) {
            Some(None) => Err(self.fault(format!("wrote no number in {name}"))),
            number => Ok(number.flatten()),
        };
        match (read("score.txt")?, read("score_multiplier.txt")?) {
            (Some(_), Some(_)) => Err(self.fault("wrote both score.txt and score_multiplier.txt")),
            (None, Some(share)) if !(0.0..=1.0).contains(&share) => {
                Err(self.fault(format!("gave the multiplier {share}, not one from 0 to 1")))
            }
            (points, share) => Ok(points.map(Award::Points).or(share.map(Award::Share))),
        }
    }
}

/// The first word of `text`, if it is a finite number.
fn first_number(text: &str) -> Option<f64> {
    let number: f64 = text.split_whitespace().next()?.parse().ok()?;
    number.is_finite().then_some(number)
}

/// Reads lines of the form `LINE COLUMN`, and passes over any others.
fn parse_highlights(text: &str) -> Vec<Position> {
    let range = 1..=MAX_GRID as u64;
    let coordinate = |word: &str| word.parse().ok().filter(|n| range.contains(n));
    let position = |text: &str| {
        let mut words = text.split_whitespace();
        let (line, column) = (coordinate(words.next()?)?, coordinate(words.next()?)?);
        Some(Position { line, column })
    };
    let distinct: BTreeSet<_> = text.lines().filter_map(position).collect();
    distinct.into_iter().collect()
}
