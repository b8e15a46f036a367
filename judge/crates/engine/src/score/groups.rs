//! A group's verdict and score, from those of its members.

use judge_base::model::{Aggregate, Group, GroupResult, SCORE_PRECISION, Verdict, VerdictRule};

/// The verdict and the score of a case or a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
}

impl Grade {
    pub const SKIPPED: Self = Self::new(Verdict::Skipped, 0.0);

    pub const fn new(verdict: Verdict, score: f64) -> Self {
        Self { verdict, score }
    }

    pub fn result_of(self, group: &Group) -> GroupResult {
        GroupResult {
            id: group.id.to_string(),
            verdict: self.verdict,
            score: rounded(self.score),
            max_score: group.max_score,
        }
    }
}

/// Rounds to nine decimals, which hides the noise of floating-point sums.
pub fn rounded(score: f64) -> f64 {
    let rounded = (score * 1e9).round() / 1e9;
    // Adding zero turns a negative zero positive.
    if rounded.is_finite() && score.fract() != 0.0 {
        rounded + 0.0
    } else {
        score + 0.0
    }
}

/// The grade of a group that has no grader program.
pub fn combine(group: &Group, members: &[Grade]) -> Grade {
    const WORST_FIRST: [Verdict; 5] = [
        Verdict::RuntimeError,
        Verdict::MemoryLimit,
        Verdict::TimeLimit,
        Verdict::OutputLimit,
        Verdict::WrongAnswer,
    ];
    let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
    let mut verdicts = members.iter().map(|member| member.verdict);
    let first_failure = verdicts.find(|verdict| *verdict != Verdict::Accepted);
    let failure = if group.accept_if_any && has(&Verdict::Accepted) {
        None
    } else {
        match group.verdict {
            VerdictRule::FirstFailure => first_failure,
            VerdictRule::WorstFailure => WORST_FIRST.into_iter().find(has).or(first_failure),
            VerdictRule::AlwaysAccept => None,
        }
    };
    let scores = members.iter().map(|member| member.score);
    let score = match group.aggregate {
        Aggregate::Sum => Some(scores.sum()),
        Aggregate::Average => Some(scores.sum::<f64>() / members.len().max(1) as f64),
        Aggregate::Min => scores.reduce(f64::min),
        Aggregate::Max => scores.reduce(f64::max),
        Aggregate::AllOrNothing if first_failure.is_none() => group.max_score,
        Aggregate::AllOrNothing => None,
    };
    Grade::new(failure.unwrap_or(Verdict::Accepted), score.unwrap_or(0.0))
}

/// The complaint, if the group is accepted with a score that it should be unable to give.
pub fn score_outside_range(group: &Group, grade: Grade) -> Option<String> {
    let (least, most) = group.score_range?;
    if grade.verdict != Verdict::Accepted || is_within(grade.score, (least, most)) {
        return None;
    }
    let (id, score) = (&group.id, rounded(grade.score));
    Some(format!(
        "data/{id} scores {score}, outside its `range` of {least} to {most}"
    ))
}

pub fn is_within(score: f64, (least, most): (f64, f64)) -> bool {
    (least - SCORE_PRECISION..=most + SCORE_PRECISION).contains(&score)
}

/// What an ICPC package's grader reads: a line for each member, with its verdict and its score.
/// That format has no MLE or OLE, and calls a runtime error RTE.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn grades(text: &str) -> Vec<Grade> {
        text.split(", ")
            .map(|each| parse_grader_output(each).unwrap())
            .collect()
    }

    #[test]
    fn members_combine_by_the_groups_rules() {
        use Aggregate::*;
        use VerdictRule::*;
        let mixed = "AC 6, WA 0, RTE 0, AC 2";
        for (aggregate, verdict, accept_if_any, members, combined) in [
            (Sum, FirstFailure, false, mixed, "WA 8"),
            (Average, WorstFailure, false, mixed, "RE 2"),
            (Min, AlwaysAccept, false, mixed, "AC 0"),
            (Max, FirstFailure, true, mixed, "AC 6"),
            (Max, FirstFailure, true, "TLE 0, WA 1", "TLE 1"),
            (AllOrNothing, FirstFailure, false, mixed, "WA 0"),
            (AllOrNothing, FirstFailure, false, "AC 0, AC 0", "AC 30"),
        ] {
            let group = Group {
                aggregate,
                verdict,
                accept_if_any,
                max_score: Some(30.0),
                ..Group::default()
            };
            assert_eq!(
                vec![combine(&group, &grades(members))],
                grades(combined),
                "{aggregate:?} {verdict:?}"
            );
        }
    }

    #[test]
    fn a_grader_hears_only_the_verdicts_that_its_format_has() {
        assert_eq!(
            grader_input(&grades("MLE 0, OLE 1, AC 0.5")),
            "RTE 0.0\nWA 1.0\nAC 0.5\n"
        );
        for text in ["", "AC", "AC inf", "OK 1", "AC 1 2"] {
            assert_eq!(parse_grader_output(text), None, "{text}");
        }
    }
}
