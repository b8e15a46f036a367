//! Stopping, scoring and assessing, on verdicts that are simply given.

use super::solution_run::{ResultSource, SolutionRun};
use super::{RunExtent, StoppingRule};
use crate::score::{Grade, JudgedOn, SolutionTally, assess};
use judge_base::model::{
    CaseResult, Error, Expectation, ExpectationRule, Group, GroupGrader, Id, Member, Program,
    Result, Scope, SolutionResult, Verdict, Verdicts,
};

/// Cases named 0, 1 and so on, each worth 10. `-` is one at which the work is cancelled.
struct Given<'a>(Vec<&'a str>);

impl ResultSource for Given<'_> {
    fn of_case(&mut self, index: usize) -> Option<CaseResult> {
        let verdict = match self.0[index] {
            "JE" => Verdict::JudgeError,
            code => Verdict::earned(code)?,
        };
        let score = Some(if verdict == Verdict::Accepted {
            10.0
        } else {
            0.0
        });
        Some(CaseResult {
            verdict,
            score,
            ..CaseResult::skipped(&index.to_string())
        })
    }

    fn of_grader(&mut self, _: &GroupGrader, _: &[Grade]) -> Option<Result<Grade>> {
        Some(Err(Error::new("the grader broke")))
    }
}

fn judged(
    verdicts: &str,
    expectation: &Expectation,
    stopping: &StoppingRule,
    groups: Option<&Group>,
) -> SolutionResult {
    let mut source = Given(verdicts.split(' ').collect());
    let order: &Vec<_> = &(0..source.0.len()).collect();
    let ids: Vec<_> = order
        .iter()
        .map(|index| Id::new(index.to_string()))
        .collect();
    let run = SolutionRun {
        ids: &Vec::from_iter(&ids),
        order,
        groups,
        expectation,
        stopping,
        source: &mut source,
        tally: SolutionTally::default(),
    };
    let tally = run.finish();
    let mut result = SolutionResult {
        cases: ids.iter().map(|id| CaseResult::skipped(id)).collect(),
        ..SolutionResult::default()
    };
    assess(
        &mut result,
        &JudgedOn {
            is_heuristic: false,
            is_reference: false,
            order,
            groups,
            is_scored: groups.is_some(),
        },
        expectation,
        tally,
    );
    result
}

fn cases_run(result: &SolutionResult) -> String {
    let run = result
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Skipped);
    run.map(|case| case.id.as_str()).collect()
}

fn requiring(verdict: Verdict) -> Expectation {
    ExpectationRule::requiring(Verdicts::of(verdict)).into()
}

#[test]
fn a_solution_stops_where_its_rule_says() {
    let (right, wrong) = (&Expectation::accepted(), &requiring(Verdict::WrongAnswer));
    let mut passes_case_2 = wrong.clone();
    let scope = Scope {
        pattern: "2".to_owned(),
        cases: std::sync::Arc::new([Id::new("2")].into()),
        is_group: false,
    };
    passes_case_2.rules.push(ExpectationRule {
        scope: Some(scope),
        ..ExpectationRule::new(Verdicts::ACCEPTED, Verdicts::NONE)
    });
    let usual = &StoppingRule::default();
    let until = |extent| StoppingRule {
        extent,
        ..usual.clone()
    };
    let (second, all) = (
        &until(RunExtent::UntilSecondFailure),
        &until(RunExtent::AllCases),
    );
    let cheap = &until(RunExtent::WhileCheap);
    let fail_fast = &StoppingRule {
        fail_fast: true,
        ..all.clone()
    };
    let timing = &StoppingRule {
        at_first_timeout: true,
        ..usual.clone()
    };
    let suspect = &StoppingRule {
        first_case: Some("0".to_owned()),
        ..usual.clone()
    };
    for (verdicts, expectation, stopping, run, as_expected) in [
        ("AC AC", right, usual, "01", Some(true)),
        ("WA RE WA WA", right, usual, "0123", Some(false)),
        ("TLE AC TLE TLE AC", right, usual, "0123", Some(false)),
        ("TLE AC TLE TLE AC", right, all, "01234", Some(false)),
        ("AC TLE AC", right, timing, "01", Some(false)),
        ("AC JE AC", right, usual, "01", Some(false)),
        ("AC WA AC", right, fail_fast, "01", Some(false)),
        ("WA AC", right, suspect, "0", Some(false)),
        ("AC WA AC", right, suspect, "012", Some(false)),
        ("AC - AC", right, usual, "0", None),
        ("AC WA WA", wrong, usual, "01", Some(true)),
        ("AC AC", wrong, usual, "01", Some(false)),
        ("RE WA", wrong, usual, "0", Some(false)),
        ("WA AC WA AC", wrong, second, "012", Some(true)),
        ("WA WA TLE TLE TLE AC", wrong, cheap, "01234", Some(false)),
        ("WA RE", wrong, all, "01", Some(false)),
        ("WA WA WA WA", &passes_case_2, usual, "012", Some(false)),
        ("WA WA AC WA AC", &passes_case_2, usual, "0123", Some(true)),
    ] {
        let result = judged(verdicts, expectation, stopping, None);
        assert_eq!(
            (cases_run(&result).as_str(), result.as_expected),
            (run, as_expected),
            "{verdicts}"
        );
    }
}

/// Cases 0 and 1, then 2 and 3, which require the first two; then 4.
fn subtasks() -> Group {
    let group = |id: &str, cases: &[usize], requires: &[usize]| Group {
        members: cases.iter().copied().map(Member::Case).collect(),
        requires: requires.to_vec(),
        ..Group::all_must_pass(Id::new(id), 10.0)
    };
    Group::sum_of(vec![
        group("a", &[0, 1], &[]),
        group("b", &[2, 3], &[0, 1]),
        group("c", &[4], &[]),
    ])
}

#[test]
fn the_likely_order_follows_the_groups_and_not_the_list_of_cases() {
    let ids = ["0", "1", "2", "3", "4", "5"].map(Id::new);
    let mut root = subtasks();
    root.members.reverse();
    for (order, suspect, likely_order) in [
        (&[0, 1, 2, 3, 4, 5][..], None, &[4, 0, 1, 2, 3, 5][..]),
        (&[3, 0, 1, 2, 4, 5], Some("3"), &[3, 4, 0, 1, 2, 5]),
        (&[1, 4], None, &[1, 4]),
    ] {
        let run = SolutionRun {
            ids: &ids.each_ref(),
            order,
            groups: Some(&root),
            expectation: &Expectation::accepted(),
            stopping: &StoppingRule {
                first_case: suspect.map(Into::into),
                ..StoppingRule::default()
            },
            source: &mut Given(Vec::new()),
            tally: SolutionTally::default(),
        };
        assert_eq!(run.likely_order(), likely_order);
    }
}

#[test]
fn groups_run_until_their_scores_are_settled() {
    let scoring = |least, most| Expectation {
        score: Some((least, most)),
        ..Expectation::default()
    };
    for (verdicts, expectation, run, score, as_expected) in [
        (
            "AC AC AC AC AC",
            Expectation::accepted(),
            "01234",
            30.0,
            true,
        ),
        ("WA AC AC AC AC", scoring(10.0, 10.0), "04", 10.0, true),
        ("AC AC WA AC AC", scoring(0.0, 10.0), "0124", 20.0, false),
        // A required verdict is looked for among the cases that the score did not need.
        (
            "WA AC AC AC AC",
            Expectation::from(ExpectationRule::new(
                Verdicts::ANY,
                Verdicts::of(Verdict::TimeLimit),
            )),
            "01234",
            10.0,
            false,
        ),
    ] {
        let result = judged(
            verdicts,
            &expectation,
            &StoppingRule::default(),
            Some(&subtasks()),
        );
        assert_eq!(
            (
                cases_run(&result).as_str(),
                result.score,
                result.as_expected
            ),
            (run, Some(score), Some(as_expected)),
            "{verdicts}"
        );
    }
}

#[test]
fn a_broken_grader_is_a_judge_error_and_leaves_no_score() {
    let grader = GroupGrader {
        program: Program::default(),
        args: Vec::new(),
    };
    let root = Group {
        grader: Some(Box::new(grader)),
        ..subtasks()
    };
    let result = judged(
        "AC AC AC AC AC",
        &Expectation::accepted(),
        &StoppingRule::default(),
        Some(&root),
    );
    assert_eq!(
        (result.verdict, result.score, result.as_expected),
        (Verdict::JudgeError, None, Some(false))
    );
}
