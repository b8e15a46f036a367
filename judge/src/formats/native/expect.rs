//! What is expected of a solution: by its folder, unless `[expect]` says otherwise.

use std::collections::BTreeMap;

use toml::Spanned;

use super::manifest::{Expected, Score};
use crate::formats::toml_text::{OneOrMany, TomlText};
use crate::model::{Expectation, Faults, Id, Pattern, Program, Rule, Solution, Verdict, Verdicts};

pub struct Table(Vec<TableEntry>);

struct TableEntry {
    pattern: Pattern,
    expectation: Expectation,
    has_matched: bool,
}

impl Table {
    pub fn new(
        entries: BTreeMap<Spanned<String>, Spanned<Expected>>,
        is_scored: bool,
        file: &TomlText,
        faults: &mut Faults,
    ) -> Self {
        let mut table = Vec::new();
        for (pattern, expected) in entries {
            let span = expected.span();
            match expectation(expected.into_inner()) {
                Ok(expectation) if expectation.score.is_some() && !is_scored => {
                    faults.push(
                        file.error(span, "this problem has no scores")
                            .remedy("add a [[group]], or remove `score`"),
                    );
                }
                Ok(expectation) => table.push(TableEntry {
                    pattern: Pattern::new(pattern.get_ref()),
                    expectation,
                    has_matched: false,
                }),
                Err(cause) => faults.push(
                    file.error(span, cause)
                        .remedy("the verdicts are AC, WA, TLE, MLE, OLE, RE and CE"),
                ),
            }
        }
        table.sort_by_key(|entry| entry.pattern.text.len());
        Self(table)
    }

    pub fn solution(&mut self, id: Id, program: Program) -> Solution {
        let mut solution = Solution::new(id.clone(), program, by_folder(&id));
        // The longest pattern comes last, and wins.
        for entry in self.0.iter_mut().filter(|entry| entry.pattern.matches(&id)) {
            entry.has_matched = true;
            solution.expectation = entry.expectation.clone();
            solution.patterns = vec![entry.pattern.text.clone()];
        }
        solution
    }

    pub fn unused(&self) -> impl Iterator<Item = &str> {
        let unused = self.0.iter().filter(|entry| !entry.has_matched);
        unused.map(|entry| entry.pattern.text.as_str())
    }
}

fn by_folder(id: &str) -> Expectation {
    let required = id.rsplit('/').skip(1).find_map(|folder| match folder {
        "wrong_answer" => Some(Verdicts::of(Verdict::WrongAnswer)),
        "time_limit_exceeded" => Some(Verdicts::of(Verdict::TimeLimit)),
        "memory_limit_exceeded" => Some(Verdicts::of(Verdict::MemoryLimit)),
        "run_time_error" => Some(Verdicts::of(Verdict::RuntimeError)),
        "rejected" => Some(Verdicts::FAILURES),
        _ => None,
    });
    required.map_or_else(Expectation::accepted, |required| {
        Rule::requiring(required).into()
    })
}

fn verdicts(codes: OneOrMany) -> Result<Verdicts, String> {
    let each = codes.into_vec().into_iter();
    each.map(|code| Verdict::earned(&code).ok_or_else(|| format!("unknown verdict `{code}`")))
        .collect()
}

fn expectation(expected: Expected) -> Result<Expectation, String> {
    let (permitted, required, score) = match expected {
        Expected::Required(code) => (None, Some(OneOrMany::One(code)), None),
        Expected::Permitted(codes) => (Some(OneOrMany::Many(codes)), None, None),
        Expected::Table(keys) => (keys.permitted, keys.required, keys.score),
    };
    let mut required = required.map(verdicts).transpose()?.unwrap_or_default();
    let permitted = match permitted {
        Some(codes) => verdicts(codes)?,
        None if required.is_empty() && score.is_some() => Verdicts::ANY,
        None => required.with(Verdict::Accepted),
    };
    if permitted.is_empty() || !required.is_empty() && !required.overlaps(permitted) {
        return Err("no run can meet this: the required verdict must also be permitted".to_owned());
    }
    // Nothing may stop a right solution at its first accepted case.
    if permitted == Verdicts::ACCEPTED {
        required = Verdicts::NONE;
    }
    Ok(Expectation {
        score: score.map(|score| match score {
            Score::Exactly(score) => (score, score),
            Score::Between(least, greatest) => (least, greatest),
        }),
        ..Rule::new(permitted, required).into()
    })
}
