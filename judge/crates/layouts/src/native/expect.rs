//! Decides what verdicts are expected of a solution. Its folder says so, as `wrong_answer/` does,
//! unless a pattern in `[expect]` matches it.

use super::manifest::{Entries, Expected, ExpectedKeys, Score};
use crate::parts;
use crate::toml_text::{OneOrMany, TomlText};
use judge_base::model::{
    Error, Expectation, ExpectationRule, Faults, GroupRule, Id, Pattern, Program, Result, Solution,
    Subtask, Subtasks, Verdict, Verdicts,
};

const VERDICTS: &str =
    "the verdicts are AC, WA, TLE, MLE, OLE, RE and CE, and `rejected` is any failure";

pub struct ExpectTable {
    /// Sorted so that the longest pattern, which wins, comes last.
    entries: Vec<ExpectEntry>,
    /// The points of all groups together, if there are any groups.
    full_score: Option<f64>,
}

struct ExpectEntry {
    pattern: Pattern,
    expectation: Expectation,
    /// The entry speaks only of groups, so what the solution's folder requires still holds.
    adds_to_folder: bool,
    has_matched: bool,
}

impl ExpectTable {
    pub fn new(
        written: Entries<Expected>,
        subtasks: &Subtasks,
        file: &TomlText,
        faults: &mut Faults,
    ) -> Self {
        let mut entries = Vec::new();
        for (pattern, expected) in written {
            let span = expected.span();
            match ExpectEntry::new(pattern.get_ref(), expected.into_inner(), subtasks) {
                Ok(entry) => entries.push(entry),
                Err(error) => faults.push(Error {
                    remedy: error.remedy,
                    ..file.error(span, error.message)
                }),
            }
        }
        entries.sort_by_key(|entry| entry.pattern.text.len());
        let points = subtasks.declared.iter().map(|subtask| subtask.points);
        Self {
            entries,
            full_score: points.reduce(|sum, points| sum + points),
        }
    }

    /// Makes a solution with what is expected of it, and notes which patterns matched.
    pub fn solution(&mut self, id: Id, program: Program) -> Solution {
        let of_folder = by_folder(&id, self.full_score);
        let mut solution = Solution::new(id, program, of_folder.clone());
        for entry in &mut self.entries {
            if !entry.pattern.matches(&solution.id) {
                continue;
            }
            entry.has_matched = true;
            solution.patterns = vec![entry.pattern.text.clone()];
            solution.expectation = entry.expectation.clone();
            if entry.adds_to_folder {
                solution.expectation.rules[0].required = of_folder.rules[0].required;
                solution.expectation.partial_below = of_folder.partial_below;
            }
        }
        solution
    }

    pub fn unused_patterns(&self) -> impl Iterator<Item = &str> {
        let unused = self.entries.iter().filter(|entry| !entry.has_matched);
        unused.map(|entry| entry.pattern.text.as_str())
    }
}

impl ExpectEntry {
    fn new(pattern: &str, expected: Expected, subtasks: &Subtasks) -> Result<Self> {
        let keys = as_table(expected);
        let speaks_of_whole =
            keys.permitted.is_some() || keys.required.is_some() || keys.score.is_some();
        let adds_to_folder = !speaks_of_whole && !keys.groups.is_empty();
        let expectation = expectation(keys, subtasks)?;
        if expectation.score.is_some() && subtasks.declared.is_empty() {
            let error = Error::new("this problem has no scores");
            return Err(error.remedy("add a [[group]], or remove `score`"));
        }
        Ok(Self {
            pattern: Pattern::new(pattern),
            expectation,
            adds_to_folder,
            has_matched: false,
        })
    }
}

/// The innermost folder with a known name decides. In any other, a solution must be accepted.
fn by_folder(id: &str, full_score: Option<f64>) -> Expectation {
    let requiring = |required| Some(ExpectationRule::requiring(required).into());
    let stated = id.rsplit('/').skip(1).find_map(|folder| match folder {
        "wrong_answer" => requiring(Verdicts::of(Verdict::WrongAnswer)),
        "time_limit_exceeded" => requiring(Verdicts::of(Verdict::TimeLimit)),
        "memory_limit_exceeded" => requiring(Verdicts::of(Verdict::MemoryLimit)),
        "run_time_error" => requiring(Verdicts::of(Verdict::RuntimeError)),
        "rejected" => requiring(Verdicts::FAILURES),
        "partially_accepted" if full_score.is_some() => Some(Expectation {
            partial_below: full_score,
            ..parts::permitting(Verdicts::ANY).into()
        }),
        _ => None,
    });
    stated.unwrap_or_else(Expectation::accepted)
}

fn verdicts(codes: OneOrMany) -> Result<Verdicts> {
    let mut all = Verdicts::NONE;
    for code in codes.into_vec() {
        all = match Verdict::earned(&code) {
            Some(verdict) => all.with(verdict),
            None if code == "rejected" => all.union(Verdicts::FAILURES),
            None => return Err(Error::new(format!("unknown verdict `{code}`")).remedy(VERDICTS)),
        };
    }
    Ok(all)
}

/// Spells out the short forms: `"WA"` requires a verdict, and `["AC", "TLE"]` permits some.
fn as_table(expected: Expected) -> ExpectedKeys {
    let mut keys = ExpectedKeys::default();
    match expected {
        Expected::Required(code) => keys.required = Some(OneOrMany::One(code)),
        Expected::Permitted(codes) => keys.permitted = Some(OneOrMany::Many(codes)),
        Expected::Table(table) => keys = table,
    }
    keys
}

/// The result always has exactly one item in `rules`.
fn expectation(keys: ExpectedKeys, subtasks: &Subtasks) -> Result<Expectation> {
    let (score, groups) = (keys.score, keys.groups);
    let mut required = keys.required.map_or(Ok(Verdicts::default()), verdicts)?;
    let is_about_score_alone = required.is_empty() && score.is_some();
    let permitted = match keys.permitted {
        Some(codes) => verdicts(codes)?,
        // An entry about groups, or about the score alone, leaves the verdicts open.
        None if !groups.is_empty() || is_about_score_alone => Verdicts::ANY,
        None => required.with(Verdict::Accepted),
    };
    let permits_required = required.is_empty() || required.overlaps(permitted);
    if permitted.is_empty() || !permits_required {
        let message = "no run can meet this: the required verdict must also be permitted";
        return Err(Error::new(message).remedy(VERDICTS));
    }
    // A run may stop once it has its required verdict, and a right solution must not stop at its
    // first accepted case.
    if permitted == Verdicts::ACCEPTED {
        required = Verdicts::NONE;
    }
    let mut whole = Expectation {
        score: score.map(|score| match score {
            Score::Exactly(score) => (score, score),
            Score::Between(least, greatest) => (least, greatest),
        }),
        ..ExpectationRule::new(permitted, required).into()
    };
    for (name, expected) in groups {
        let subtask = subtasks.named(&name).map_err(Error::new)?;
        add_group(&mut whole, subtask, as_table(expected))?;
    }
    whole.groups.sort_by_key(|rule| {
        let mut declared = subtasks.declared.iter();
        declared.position(|subtask| subtask.name.value == rule.group)
    });
    Ok(whole)
}

fn add_group(whole: &mut Expectation, subtask: &Subtask, keys: ExpectedKeys) -> Result<()> {
    if !keys.groups.is_empty() {
        return Err(Error::new("a group has no groups of its own"));
    }
    let mut own = expectation(keys, &Subtasks::new(&[]))?;
    let (group, rule) = (subtask.name.value.clone(), own.rules.remove(0));
    // A group that must pass must also earn its points. Otherwise it would count as passed when it
    // is skipped because a group that it requires has failed.
    if own.score.is_none() && rule.permitted == Verdicts::ACCEPTED {
        own.score = Some((subtask.points, subtask.points));
    }
    if let Some(range) = own.score {
        whole.group_scores.push((group.clone(), range));
    }
    whole.groups.push(GroupRule { group, rule });
    Ok(())
}
