//! What decides on an output there: the target's own comparison, the problem's program as it is, or its programs
//! behind an adapter.

use super::adapter::{Decider, adapted};
use super::kit;
use super::packing::{Packing, read};
use super::sections::Planned;

use judge_base::model::text::listed;
use judge_base::model::{
    Case, Comparison, Error, Points, Program, Protocol, Reach, Result, Role, SAMPLES,
};
use judge_base::sys::{SYSTEM, System};
use judge_layouts::icpc::comparison_flags;
use judge_layouts::shipment::{Files, Output, Section, Target};

#[derive(Default)]
pub struct Checker {
    pub files: Files,
    pub gives_scores: bool,
}

/// What the programs' sources show that they may give an accepted output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Awards {
    None,
    Shares,
    Points,
}

impl Decider {
    fn awards(&self) -> Awards {
        let mentions = |texts: &[&str]| texts.iter().any(|text| self.program.mentions(text));
        match self.protocol {
            Protocol::Icpc if mentions(&["score.txt", "\"score\"", "'score'"]) => Awards::Points,
            Protocol::Icpc if mentions(&["score_multiplier"]) => Awards::Shares,
            Protocol::Testlib
                if mentions(&["quitp", "(_points"])
                    || !mentions(&["testlib.h"]) && mentions(&["points"]) =>
            {
                Awards::Points
            }
            Protocol::Cms => Awards::Shares,
            _ => Awards::None,
        }
    }
}

fn is_awarded(case: &Case) -> bool {
    !matches!(case.rules.worth.points, Points::Ignored | Points::Forbidden)
}

/// For the default validator, or for `compare.cpp`.
fn flags_of(comparison: Comparison) -> Vec<String> {
    match comparison {
        Comparison::Tokens(rules) => comparison_flags(rules),
        Comparison::Exact => vec!["exact".to_owned()],
        Comparison::Lines => vec!["case_sensitive".to_owned(), "by_line".to_owned()],
    }
}

impl Packing<'_> {
    /// Also gives each section the checker's arguments.
    pub fn checker(&mut self, sections: &mut [Planned]) -> Result<Checker> {
        let (task, target) = (self.problem.task(), self.target);
        let deciders = self.deciders()?;
        let awards = deciders
            .iter()
            .filter(|_| task.comparison().is_none() && self.cases.iter().any(is_awarded))
            .map(Decider::awards)
            .max()
            .unwrap_or(Awards::None);
        let reads_group = deciders.iter().any(|decider| {
            decider.protocol == Protocol::Testlib
                && ["checker.group", "--group"]
                    .iter()
                    .any(|text| decider.program.mentions(text))
        });
        for Planned { section, .. } in sections.iter_mut() {
            section.checker_args = self.checker_args(section, awards, reads_group)?;
        }
        let gives_scores = awards != Awards::None && self.problem.is_scored();
        if gives_scores && sections.iter().any(|planned| planned.has_required_cases) {
            self.omit("a group holds the cases that it requires, so a partial score on one of those lowers its own");
        }
        for Decider { program, .. } in deciders.iter().filter(|decider| {
            target != Target::Cms
                && !decider.program.has_scripts
                && !kit::has_usual_language(&decider.program)
        }) {
            self.omit(format!(
                "the checker is in {}, which the contest system must have",
                program.language()
            ));
        }
        let files = match &deciders[..] {
            [] => Files::new(),
            [only]
                if target != Target::Cms
                    && only.protocol == Protocol::Icpc
                    && awards == Awards::None
                    && kit::is_plain(&only.program) =>
            {
                only.program.files.clone()
            }
            _ if target == Target::Cms => self.for_cms(&deciders, sections)?,
            _ => adapted(self.problem, target, &deciders, &[]),
        };
        if target == Target::Cms
            && task.interactor().is_some()
            && self.cases.iter().any(|case| case.answer.is_some())
        {
            self.omit(
                "a manager sees no answer, so the interactor and the checker get an empty one",
            );
        }
        Ok(Checker {
            files,
            gives_scores,
        })
    }

    /// Those for the adapter come first.
    fn checker_args(
        &self,
        section: &Section,
        awards: Awards,
        reads_group: bool,
    ) -> Result<Vec<String>> {
        let is_scored = self.problem.is_scored();
        let cases = || section.cases.iter().map(|index| &self.cases[*index]);
        let own_args = |case: &Case| match self.problem.task().comparison() {
            Some(general) => flags_of(case.rules.comparison.unwrap_or(general)),
            None if reads_group => case
                .rules
                .testlib_flags()
                .into_iter()
                .map(str::to_owned)
                .collect(),
            None => case.rules.checker_args.clone(),
        };
        let args = self
            .only_one(cases().map(own_args), &section.folder)?
            .unwrap_or_default();
        if awards == Awards::None {
            return Ok(args);
        }
        let full_score = |case: &Case| match (awards, case.rules.worth.points) {
            (Awards::Shares, _) => 1.0,
            (_, Points::Scaled(unit)) => 1.0 / unit,
            _ => case.rules.worth.most().unwrap_or(section.points),
        };
        let counted =
            cases().filter(|case| is_awarded(case) && (!is_scored || section.points > 0.0));
        let unit = self.only_one(counted.map(full_score), &section.folder)?;
        let writes_points = is_scored && matches!(self.target, Target::Kattis | Target::Domjudge);
        let for_adapter = [
            unit.map(|unit| format!("adapter-unit={unit}")),
            writes_points.then(|| format!("adapter-worth={}", section.points)),
        ];
        Ok(for_adapter.into_iter().flatten().chain(args).collect())
    }

    fn only_one<T: PartialEq>(
        &self,
        mut values: impl Iterator<Item = T>,
        place: &str,
    ) -> Result<Option<T>> {
        let first = values.next();
        if values.all(|value| Some(value) == first) {
            return Ok(first);
        }
        let what =
            format!("a checker whose arguments or full score differ between the cases of {place}");
        Err(self
            .refusal(what)
            .remedy("have it give shares of the score, and tell the cases apart by their input"))
    }

    fn deciders(&self) -> Result<Vec<Decider>> {
        let task = self.problem.task();
        match (task.comparison(), self.target == Target::Cms) {
            (Some(Comparison::Tokens(_)), false) | (Some(Comparison::Lines), true) => {
                Ok(Vec::new())
            }
            (Some(_), _) => {
                let text = Some(include_bytes!("compare.cpp").as_slice().into());
                let program = Program {
                    text,
                    reach: Reach::Alone,
                    ..Program::at(self.session.scratch.path().join("compare.cpp"))
                };
                Ok(vec![Decider {
                    program: self.portable(&program, Role::Checker)?,
                    protocol: Protocol::Icpc,
                }])
            }
            (None, _) => task
                .interactor()
                .into_iter()
                .chain(task.checkers())
                .map(|tool| match tool.protocol {
                    Protocol::Cph => Err(self.refusal("a checker in the cph protocol")),
                    protocol => Ok(Decider {
                        program: self.portable(&tool.program, Role::Checker)?,
                        protocol,
                    }),
                })
                .collect(),
        }
    }

    /// CMS takes only a built program, and gives it the same arguments for every case.
    fn for_cms(&self, deciders: &[Decider], sections: &[Planned]) -> Result<Files> {
        let counted = || {
            sections
                .iter()
                .map(|planned| &planned.section)
                .filter(|section| section.points > 0.0 || !self.problem.is_scored())
        };
        let folders: Vec<_> = counted()
            .map(|section| section.folder.as_str())
            .filter(|folder| *folder != SAMPLES)
            .collect();
        let args = self.only_one(
            counted().map(|section| section.checker_args.clone()),
            &listed(&folders),
        )?;
        let sources = adapted(
            self.problem,
            self.target,
            deciders,
            &args.unwrap_or_default(),
        );
        if SYSTEM != System::Linux {
            let cause =
                format!("CMS needs its checker as a Linux program, which {SYSTEM} cannot build");
            return Err(Error::at(&self.problem.origin().path, cause).remedy("export it on Linux"));
        }
        let folder = self.session.scratch.folder("checker");
        Output(&folder.path).files("", &sources)?;
        let program = Program {
            scripts: true,
            reach: Reach::Alone,
            ..Program::at(&folder.path)
        };
        let built = self
            .session
            .build_needed(self.problem, &program, Role::Checker)?;
        let name = if self.problem.task().interactor().is_some() {
            "manager"
        } else {
            "checker"
        };
        let mut files: Files = sources
            .into_iter()
            .map(|(name, content)| (format!("source/{name}"), content))
            .collect();
        files.insert(name.to_owned(), read(&built.folder().join("run"))?);
        Ok(files)
    }
}
