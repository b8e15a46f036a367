//! Replies that are simply given, with no tool behind them.

use super::*;
use crate::case::{Ending, verdict_of};
use crate::scratch::Scratch;
use Protocol::{Cms, Cph, Icpc, Testlib};
use judge_exec::Outcome;

const TRACE: &str = "Traceback (most recent call last):\nEOFError";

#[derive(Clone, Copy, Debug, Default)]
struct Given<'a> {
    code: i32,
    stdout: &'a str,
    stderr: &'a str,
    files: &'a [(&'a str, &'a str)],
    solution_output: &'a str,
    objective: Option<Objective>,
}

fn exit(code: i32, stderr: &str) -> Given<'_> {
    Given {
        code,
        stderr,
        ..Given::default()
    }
}

impl Given<'_> {
    /// The solution printed the very words that the tool did.
    fn quoted(self) -> Self {
        Self {
            solution_output: self.stderr,
            ..self
        }
    }

    fn read<T>(self, protocol: Protocol, read: impl Fn(&Reply) -> T) -> T {
        let parent = tempfile::tempdir().unwrap();
        let scratch = Scratch::new(parent.path()).unwrap();
        let mut feedback = scratch.folder("tool");
        feedback.reset().unwrap();
        for (name, text) in self.files {
            std::fs::write(feedback.path.join(name), text).unwrap();
        }
        read(&Reply {
            role: Role::Checker,
            source: Path::new("tool"),
            protocol,
            uses_testlib: false,
            is_sandboxed: false,
            objective: self.objective,
            expected_messages: &BTreeSet::new(),
            run: &Run {
                outcome: Outcome {
                    exit: Exit::Code(self.code),
                    ..Outcome::default()
                },
                stderr: self.stderr.to_owned(),
                whole_stderr: Vec::new(),
            },
            stdout: &Output::of_bytes(self.stdout.into()),
            feedback: &feedback,
            solution_output: &Output::of_bytes(self.solution_output.into()),
        })
    }
}

fn verdict(decision: Result<Decision>) -> &'static str {
    verdict_of(&decision.map_or_else(Ending::Broken, Ending::Checked)).code()
}

#[test]
fn the_exit_code_decides_and_quoted_words_do_not() {
    let prints = |stdout, code| Given {
        stdout,
        ..exit(code, "")
    };
    for (protocol, given, expected) in [
        (Icpc, exit(42, ""), "AC"),
        (Icpc, exit(43, TRACE), "WA"),
        (Icpc, exit(0, ""), "JE"),
        (Cph, exit(0, ""), "AC"),
        (Cph, exit(9, "usage: x"), "WA"),
        (Cms, prints("1", 0), "AC"),
        (Cms, prints("0", 0), "WA"),
        (Cms, prints("2", 0), "JE"),
        (Cms, prints("", 0), "JE"),
        (Cms, prints("1", 1), "JE"),
        (Testlib, exit(0, ""), "AC"),
        (Testlib, exit(8, ""), "WA"),
        (Testlib, exit(3, ""), "JE"),
        (Testlib, exit(7, "points 0"), "WA"),
        (Testlib, exit(7, "points many"), "JE"),
        (Testlib, exit(1, "usage: x"), "WA"),
        (Testlib, exit(1, TRACE), "JE"),
        (Testlib, exit(1, TRACE).quoted(), "WA"),
        (Testlib, exit(1, "partially correct (1)"), "JE"),
        (Testlib, exit(1, "partially correct (1)").quoted(), "WA"),
        (Testlib, exit(0, "partially correct (0)").quoted(), "JE"),
    ] {
        let decision = given.read(protocol, |reply| reply.checker_decision());
        assert_eq!(verdict(decision), expected, "{protocol:?} {given:?}");
    }
}

#[test]
fn an_interactor_is_blamed_by_the_part_that_it_played() {
    for (part, given, expected) in [
        (PartPlayed::ReadNothing, exit(1, ""), "JE"),
        (PartPlayed::ReadNothing, exit(0, ""), "AC"),
        (PartPlayed::Judged, exit(1, "usage: x"), "WA"),
        (PartPlayed::Judged, exit(1, TRACE), "JE"),
        (PartPlayed::SolutionExited, exit(1, TRACE), "WA"),
        (
            PartPlayed::SolutionExited,
            exit(1, "Traceback (most recent call last):\nKeyError"),
            "JE",
        ),
        (
            PartPlayed::SolutionFailed,
            exit(1, "Exception in thread \"main\""),
            "WA",
        ),
        (PartPlayed::SolutionFailed, exit(3, ""), "JE"),
    ] {
        let decision = given.read(Testlib, |reply| reply.interactor_decision(part));
        assert_eq!(verdict(decision), expected, "{part:?} {given:?}");
    }
}

#[test]
fn a_usage_line_adds_a_hint_unless_it_is_the_solutions() {
    let usage = exit(1, "usage: x");
    for (given, hints) in [(usage, 1), (usage.quoted(), 0), (exit(1, "wrong"), 0)] {
        let decision = given.read(Testlib, |reply| reply.checker_decision().unwrap());
        assert_eq!(Ending::Checked(decision).take_evidence().hints.len(), hints);
    }
}

#[test]
fn only_a_rejection_in_words_may_be_a_complaint_about_arguments() {
    for (protocol, given, first_line) in [
        (Testlib, exit(2, "\nusage: x\nerror: y"), Some("usage: x")),
        (Cph, exit(1, "wrong"), Some("wrong")),
        (Cph, exit(1, TRACE), None),
        (Testlib, exit(1, ""), None),
        (Testlib, exit(7, "points 0"), None),
        (Icpc, exit(43, "wrong"), None),
    ] {
        let complaint = given.read(protocol, |reply| reply.complaint());
        let found = complaint.map(|complaint| complaint.first_line);
        assert_eq!(found.as_deref(), first_line, "{given:?}");
    }
}

#[test]
fn an_icpc_award_comes_from_one_of_two_files() {
    let (points, share) = ("score.txt", "score_multiplier.txt");
    for (files, award) in [
        (&[][..], Some(None)),
        (&[(points, "7.5\n")], Some(Some(Award::Points(7.5)))),
        (&[(share, "0.5")], Some(Some(Award::Share(0.5)))),
        (&[(share, "2")], None),
        (&[(points, "inf")], None),
        (&[(points, "1"), (share, "1")], None),
    ] {
        let given = Given {
            files,
            ..exit(42, "")
        };
        assert_eq!(given.read(Icpc, |reply| reply.icpc_award().ok()), award);
    }
}

#[test]
fn a_printed_score_of_zero_is_never_the_best() {
    use Objective::{Highest, Lowest};
    for (objective, stdout, stderr, code, expected) in [
        (Lowest, "Score = 12\r\n", "", 0, "12"),
        (Lowest, "cost 3\nScore=1.5", "", 0, "1.5"),
        (Lowest, "", "Score = 7", 0, "7"),
        (Highest, "12\n", "", 0, "12"),
        (Highest, "Score = 0", "", 0, "0"),
        (Lowest, "Score = 0", "", 0, "WA"),
        (Highest, "overlap\nScore = 0", "", 0, "WA"),
        (Highest, "Score = 0\noverlap", "", 0, "WA"),
        (Highest, "Score = 0", "overlap", 0, "WA"),
        (Highest, "Score = 0\ncannot read:\nScore = 99", "", 0, "WA"),
        (Highest, "", "thread 'main' panicked", 101, "WA"),
        (Highest, "", TRACE, 1, "JE"),
        (Highest, "", "Usage: vis <seed> <input>", 0, "JE"),
        (Highest, "Score = NaN", "", 0, "JE"),
        (Highest, "Score = 5", "cannot write", 101, "JE"),
    ] {
        let given = Given {
            stdout,
            objective: Some(objective),
            ..exit(code, stderr)
        };
        let found = match given.read(Protocol::Atcoder, |reply| reply.checker_decision()) {
            Ok(Decision::Accepted {
                award: Some(Award::Points(score)),
                ..
            }) => score.to_string(),
            other => verdict(other).to_owned(),
        };
        assert_eq!(found, expected, "{given:?}");
    }
}
