//! What is expected of a solution: by its folder, unless `[expect]` says otherwise.

use super::manifest::{Entries, Expected, ExpectedKeys, Score};
use crate::toml_text::{OneOrMany, TomlText};
use judge_base::model::{
    Error, Expectation, Faults, GroupRule, Id, Pattern, Program, Result, Rule, Solution, Subtask,
    Subtasks, Verdict, Verdicts,
};

const VERDICTS: &str =
    "the verdicts are AC, WA, TLE, MLE, OLE, RE and CE, and `rejected` is any failure";

pub struct Table {
    entries: Vec<TableEntry>,
    /// The points of all groups, if there are any.
    best: Option<f64>,
}

struct TableEntry {
    pattern: Pattern,
    expectation: Expectation,
    /// It speaks only of groups, so what the solution's folder requires still holds.
    adds_to_folder: bool,
    has_matched: bool,
}

impl Table {
    pub fn new(
        entries: Entries<Expected>,
        subtasks: &Subtasks,
        file: &TomlText,
        faults: &mut Faults,
    ) -> Self {
        let mut table = Vec::new();
        for (pattern, expected) in entries {
            let span = expected.span();
            let adds_to_folder = matches!(expected.get_ref(), Expected::Table(ExpectedKeys { permitted: None, required: None, score: None, groups }) if !groups.is_empty());
            match expectation(expected.into_inner(), subtasks) {
                Ok(expectation) if expectation.score.is_some() && subtasks.declared.is_empty() => {
                    faults.push(
                        file.error(span, "this problem has no scores")
                            .remedy("add a [[group]], or remove `score`"),
                    );
                }
                Ok(expectation) => table.push(TableEntry {
                    pattern: Pattern::new(pattern.get_ref()),
                    expectation,
                    adds_to_folder,
                    has_matched: false,
                }),
                Err(Error {
                    message, remedy, ..
                }) => faults.push(Error {
                    remedy,
                    ..file.error(span, message)
                }),
            }
        }
        table.sort_by_key(|entry| entry.pattern.text.len());
        Self {
            entries: table,
            best: subtasks
                .declared
                .iter()
                .map(|subtask| subtask.points)
                .reduce(|sum, points| sum + points),
        }
    }

    pub fn solution(&mut self, id: Id, program: Program) -> Solution {
        let usual = by_folder(&id, self.best);
        let mut solution = Solution::new(id.clone(), program, usual.clone());
        // The longest pattern comes last, and wins.
        for entry in self
            .entries
            .iter_mut()
            .filter(|entry| entry.pattern.matches(&id))
        {
            entry.has_matched = true;
            solution.expectation = entry.expectation.clone();
            if entry.adds_to_folder {
                solution.expectation.rules[0].required = usual.rules[0].required;
                solution.expectation.partial_below = usual.partial_below;
            }
            solution.patterns = vec![entry.pattern.text.clone()];
        }
        solution
    }

    pub fn unused(&self) -> impl Iterator<Item = &str> {
        let unused = self.entries.iter().filter(|entry| !entry.has_matched);
        unused.map(|entry| entry.pattern.text.as_str())
    }
}

fn by_folder(id: &str, best: Option<f64>) -> Expectation {
    let requiring = |required| Some(Rule::requiring(required).into());
    let stated = id.rsplit('/').skip(1).find_map(|folder| match folder {
        "wrong_answer" => requiring(Verdicts::of(Verdict::WrongAnswer)),
        "time_limit_exceeded" => requiring(Verdicts::of(Verdict::TimeLimit)),
        "memory_limit_exceeded" => requiring(Verdicts::of(Verdict::MemoryLimit)),
        "run_time_error" => requiring(Verdicts::of(Verdict::RuntimeError)),
        "rejected" => requiring(Verdicts::FAILURES),
        "partially_accepted" if best.is_some() => Some(Expectation {
            partial_below: best,
            ..Rule::new(Verdicts::ANY, Verdicts::NONE).into()
        }),
        _ => None,
    });
    stated.unwrap_or_else(Expectation::accepted)
}

fn verdicts(codes: OneOrMany) -> Result<Verdicts> {
    codes
        .into_vec()
        .into_iter()
        .try_fold(Verdicts::NONE, |all, code| match Verdict::earned(&code) {
            Some(verdict) => Ok(all.with(verdict)),
            None if code == "rejected" => Ok(all.union(Verdicts::FAILURES)),
            None => Err(Error::new(format!("unknown verdict `{code}`")).remedy(VERDICTS)),
        })
}

/// It has just one rule.
fn expectation(expected: Expected, subtasks: &Subtasks) -> Result<Expectation> {
    let ExpectedKeys {
        permitted,
        required,
        score,
        groups,
    } = match expected {
        Expected::Required(code) => ExpectedKeys {
            required: Some(OneOrMany::One(code)),
            ..ExpectedKeys::default()
        },
        Expected::Permitted(codes) => ExpectedKeys {
            permitted: Some(OneOrMany::Many(codes)),
            ..ExpectedKeys::default()
        },
        Expected::Table(keys) => keys,
    };
    let mut required = required.map(verdicts).transpose()?.unwrap_or_default();
    let permitted = match permitted {
        Some(codes) => verdicts(codes)?,
        None if !groups.is_empty() || required.is_empty() && score.is_some() => Verdicts::ANY,
        None => required.with(Verdict::Accepted),
    };
    if permitted.is_empty() || !required.is_empty() && !required.overlaps(permitted) {
        return Err(Error::new(
            "no run can meet this: the required verdict must also be permitted",
        )
        .remedy(VERDICTS));
    }
    // Nothing may stop a right solution at its first accepted case.
    if permitted == Verdicts::ACCEPTED {
        required = Verdicts::NONE;
    }
    let mut whole = Expectation {
        score: score.map(|score| match score {
            Score::Exactly(score) => (score, score),
            Score::Between(least, greatest) => (least, greatest),
        }),
        ..Rule::new(permitted, required).into()
    };
    for (name, expected) in groups {
        add_group(
            &mut whole,
            subtasks.named(&name).map_err(Error::new)?,
            expected,
        )?;
    }
    whole.groups.sort_by_key(|own| {
        subtasks
            .declared
            .iter()
            .position(|subtask| subtask.name.value == own.group)
    });
    Ok(whole)
}

fn add_group(whole: &mut Expectation, subtask: &Subtask, expected: Expected) -> Result<()> {
    if matches!(&expected, Expected::Table(keys) if !keys.groups.is_empty()) {
        return Err(Error::new("a group has no groups of its own"));
    }
    let Expectation {
        mut rules, score, ..
    } = expectation(expected, &Subtasks::new(&[]))?;
    let (group, rule) = (subtask.name.value.clone(), rules.remove(0));
    // To pass a group is to win it, which it does not if the group is skipped for one that it requires.
    let won = (rule.permitted == Verdicts::ACCEPTED).then_some((subtask.points, subtask.points));
    whole
        .group_scores
        .extend(score.or(won).map(|range| (group.clone(), range)));
    whole.groups.push(GroupRule { group, rule });
    Ok(())
}
