//! The arithmetic of scores. Pure.

use crate::model::units::show_number;
use crate::model::{Aggregate, Award, CaseResult, Group, Points, Verdict, VerdictRule, Worth};

/// Checkers print scores to a few decimals, so scores are compared to no more.
pub const SCORE_PRECISION: f64 = 1e-6;

/// The result of a case or a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
}

pub fn rounded(score: f64) -> f64 {
    // Adding zero turns a negative zero positive.
    Some((score * 1e9).round() / 1e9)
        .filter(|score| score.is_finite())
        .unwrap_or(score)
        + 0.0
}

/// Sets a case's score. An award that the problem's rules do not allow changes its verdict.
pub fn score_case(result: &mut CaseResult, award: Option<Award>, worth: Worth) {
    result.score = Some(worth.rejected);
    if result.verdict != Verdict::Accepted {
        return;
    }
    let full = worth.accepted;
    let score = match (worth.points, award) {
        (Points::Required, None | Some(Award::Share(_))) => {
            Err("the checker must give each accepted output a score".to_owned())
        }
        (Points::Forbidden, Some(_)) => {
            Err("the checker gave a score where the problem takes none".to_owned())
        }
        (Points::Ignored, _) | (_, None) => Ok(full),
        (_, Some(Award::Share(share))) => Ok(share * full),
        (Points::Scaled(unit), Some(Award::Points(points))) => Ok(points * unit * full),
        (Points::Bounded, Some(Award::Points(points)))
            if !(0.0..=full + SCORE_PRECISION).contains(&points) =>
        {
            Err(format!(
                "the checker gave {points} points, and the case is worth 0 to {}",
                show_number(full, 6)
            ))
        }
        (_, Some(Award::Points(points))) => Ok(points),
    };
    let (verdict, reason) = match score {
        Ok(score) if worth.points == Points::AllOrNothing && score < full - SCORE_PRECISION => (
            Verdict::WrongAnswer,
            format!("only a partial score of {}", show_number(score, 6)),
        ),
        Ok(score) => return result.score = Some(score),
        Err(cause) => (Verdict::JudgeError, cause),
    };
    result.verdict = verdict;
    result.message = format!("{reason}\n{}", result.message)
        .trim_end()
        .to_owned();
}

/// A group's result by its built-in rules.
pub fn combine(group: &Group, members: &[Grade]) -> Grade {
    const WORST_FIRST: [Verdict; 5] = [
        Verdict::RuntimeError,
        Verdict::MemoryLimit,
        Verdict::TimeLimit,
        Verdict::OutputLimit,
        Verdict::WrongAnswer,
    ];
    let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
    let first_failure = members
        .iter()
        .map(|member| member.verdict)
        .find(|verdict| *verdict != Verdict::Accepted);
    let verdict = match group.verdict {
        _ if group.accept_if_any && has(&Verdict::Accepted) => None,
        VerdictRule::FirstFailure => first_failure,
        VerdictRule::WorstFailure => WORST_FIRST.into_iter().find(has).or(first_failure),
        VerdictRule::AlwaysAccept => None,
    };
    let scores = members.iter().map(|member| member.score);
    let score = match group.aggregate {
        Aggregate::Sum => Some(scores.sum()),
        Aggregate::Average => Some(scores.sum::<f64>() / members.len().max(1) as f64),
        Aggregate::Min => scores.reduce(f64::min),
        Aggregate::Max => scores.reduce(f64::max),
        Aggregate::AllOrNothing => group.max_score.filter(|_| first_failure.is_none()),
    };
    Grade {
        verdict: verdict.unwrap_or(Verdict::Accepted),
        score: score.unwrap_or(0.0),
    }
}

/// What a grader program reads.
pub fn grader_input(members: &[Grade]) -> String {
    let line = |member: &Grade| match member.verdict {
        Verdict::RuntimeError | Verdict::MemoryLimit => format!("RTE {:?}\n", member.score),
        Verdict::OutputLimit => format!("WA {:?}\n", member.score),
        verdict => format!("{verdict} {:?}\n", member.score),
    };
    members.iter().map(line).collect()
}

pub fn parse_grader_output(text: &str) -> Option<Grade> {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [verdict, score] => Some(Grade {
            verdict: Verdict::earned(verdict)?,
            score: score.parse().ok().filter(|score: &f64| score.is_finite())?,
        }),
        _ => None,
    }
}
