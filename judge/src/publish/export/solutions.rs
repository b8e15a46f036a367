//! The solutions, each whole in itself and under the verdict that it got.

use std::path::{Path, PathBuf};

use super::graders::{Graders, java_entry};
use super::packing::{Packing, read};
use super::sections::Planned;
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::{
    Error, Objective, ProblemResult, Program, Reach, Result, Role, SAMPLES, Solution,
    SolutionResult, Verdict,
};
use judge_compile::Portable;
use judge_layouts::shipment::{Files, Target, plain_name};

const ACCEPTED: &str = "accepted";

#[derive(Default)]
pub struct Solutions<'r> {
    pub files: Files,
    /// Each one's id in the export, and its result on the original.
    pub shipped: Vec<(String, &'r SolutionResult)>,
}

/// ICPC tools take a program that runs out of memory to have crashed.
fn folder_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::WrongAnswer => "wrong_answer",
        Verdict::TimeLimit => "time_limit_exceeded",
        _ => "run_time_error",
    }
}

impl Packing<'_> {
    pub fn solutions<'r>(
        &mut self,
        original: &'r ProblemResult,
        sections: &[Planned],
        graders: &Graders,
    ) -> Result<Solutions<'r>> {
        let (problem, mut solutions, mut has_accepted) =
            (self.problem, Solutions::default(), false);
        for (solution, judged) in problem.chosen_solutions().zip(&original.solutions) {
            let SolutionResult {
                id,
                verdict,
                expected,
                message,
                ..
            } = judged;
            if judged.has_judge_error()
                || judged.as_expected == Some(false) && problem.is_reference(&solution.program)
            {
                let message = format!(
                    "{id} gets {verdict}{}, expected {expected}",
                    judged.place_of_verdict()
                );
                return Err(
                    Error::at(&problem.origin().path, message).remedy("`judge check` says more")
                );
            }
            let folder = self.folder_for(judged, sections);
            let placed = match (verdict, judged.as_expected) {
                (_, None) => Err(format!("it cannot be judged here: {message}")),
                (_, Some(false)) => Err(format!("it gets {verdict}, expected {expected}")),
                _ if solution.program.grader.is_some()
                    && problem.description().solution_template.grader.is_none() =>
                {
                    Err("it needs a grader that other solutions do without".to_owned())
                }
                (Verdict::CompileError, _) => Err("it does not compile".to_owned()),
                _ => self.placed(solution, folder, graders, &solutions)?,
            };
            match placed {
                Err(reason) => self.omit(format!("{id} is left out, since {reason}")),
                Ok((name, files)) => {
                    has_accepted |= folder == ACCEPTED;
                    solutions.files.extend(files);
                    solutions.shipped.push((name, judged));
                }
            }
        }
        if !has_accepted {
            return Err(Error::at(
                &problem.origin().path,
                "no solution is accepted in full, so nothing could prove an export",
            )
            .remedy("add a right one"));
        }
        Ok(solutions)
    }

    fn folder_for(&self, judged: &SolutionResult, sections: &[Planned]) -> &'static str {
        let counted = || {
            sections
                .iter()
                .map(|planned| &planned.section)
                .filter(|section| section.folder != SAMPLES || judged.score.is_none())
        };
        let verdicts =
            |cases: &[usize]| Vec::from_iter(cases.iter().map(|case| judged.cases[*case].verdict));
        let failures: Vec<_> = counted()
            .flat_map(|section| verdicts(&section.cases))
            .filter(|verdict| verdict.is_failure())
            .map(folder_of)
            .collect();
        let is_short = judged.score.is_some_and(|score| {
            Objective::Highest.is_worse(score, counted().map(|section| section.points).sum())
        });
        let wins_a_group = counted().any(|section| {
            verdicts(&section.cases)
                .iter()
                .all(|verdict| *verdict == Verdict::Accepted)
        });
        match failures[..] {
            // The others know a solution by how it fails.
            _ if is_short
                && wins_a_group
                && (matches!(self.target, Target::Kattis | Target::Cms) || failures.is_empty()) =>
            {
                "partially_accepted"
            }
            [] => ACCEPTED,
            [first, ..] if self.target == Target::Icpc => {
                if failures.iter().all(|other| *other == first) {
                    first
                } else {
                    "rejected"
                }
            }
            _ if judged.score.is_some() && !is_short => ACCEPTED,
            [first, ..] => first,
        }
    }

    /// With its libraries in its one file, where the language allows that.
    fn whole(&self, program: &Program) -> Result<Portable> {
        // Only the problem's own solutions are given these, and few use them.
        let text = read(&program.path).unwrap_or_default();
        let is_named = |(path, _): &&(PathBuf, Vec<u8>)| {
            memchr::memmem::find(&text, name_of(path).as_bytes()).is_some()
        };
        let given_files = program
            .given_files
            .iter()
            .filter(is_named)
            .cloned()
            .collect();
        let own = Program {
            given_files,
            grader: None,
            overlay: None,
            resources: Vec::new(),
            ..program.clone()
        };
        let snapshot = self.portable(&own, Role::Solution)?;
        if snapshot.files.len() == 1
            || program.path.is_dir()
            || !own.given_files.is_empty()
            || !matches!(
                snapshot.language(),
                "c" | "cpp" | "python" | "pypy" | "rust"
            )
        {
            return Ok(snapshot);
        }
        let bundle = self
            .session
            .builder
            .bundle(self.problem.languages(), program, false, &|| {
                self.session.is_cancelled()
            });
        let text = bundle.map_err(|failure| failure.about(program, Role::Solution))?;
        self.portable(
            &Program {
                text: Some(text.as_bytes().into()),
                reach: Reach::Alone,
                ..own
            },
            Role::Solution,
        )
    }

    /// Its id in the export and its files; or why the target has no place for it.
    fn placed(
        &self,
        solution: &Solution,
        folder: &str,
        graders: &Graders,
        earlier: &Solutions,
    ) -> Result<Result<(String, Files), String>> {
        let program = self.whole(&solution.program)?;
        let main = program.compiled.first().cloned().unwrap_or_default();
        let extension = match program.language() {
            "python2" => "py2".to_owned(),
            "cpp" => "cpp".to_owned(),
            _ => extension_of(Path::new(&main)),
        };
        let stem = Path::new(
            solution
                .id
                .strip_prefix(&format!("{folder}/"))
                .unwrap_or(&solution.id),
        )
        .with_extension("");
        let stem = Some(plain_name(&stem.to_string_lossy()))
            .filter(|stem| !stem.is_empty())
            .unwrap_or("solution".to_owned());
        let code = if program.language().starts_with("py") {
            "python3"
        } else {
            program.language()
        };
        let own_name = graders
            .solution_names
            .get(code)
            .cloned()
            .or((program.language() == "java").then(|| name_of(Path::new(&main))));
        let its_grader: Files = graders
            .files
            .iter()
            .filter_map(|(name, text)| {
                Some((
                    name.strip_prefix(code)?.strip_prefix('/')?.to_owned(),
                    text.clone(),
                ))
            })
            .collect();
        // BAPCtools knows no `include/`, which elsewhere replaces these copies.
        let brings_grader = self.target == Target::Icpc && !its_grader.is_empty();
        let is_file = program.files.len() == 1
            && !brings_grader
            && (own_name.is_none() || self.target == Target::Cms);
        if self.target == Target::Cms && !is_file {
            return Ok(Err("it has several files".to_owned()));
        }
        let is_reference = self.problem.is_reference(&solution.program) && folder == ACCEPTED;
        let start = match self.target {
            Target::Cms if is_reference => "solution".to_owned(),
            Target::Cms => format!("{folder}-{stem}"),
            _ => format!("{folder}/{stem}"),
        };
        let ending = format!("{}{extension}", if is_file { '.' } else { '-' });
        let names = std::iter::once(format!("{start}{ending}"))
            .chain((2..).map(|number| format!("{start}-{number}{ending}")));
        let id = names
            .into_iter()
            .find(|name| earlier.shipped.iter().all(|(other, _)| other != name))
            .unwrap_or_default();
        if is_file {
            return Ok(Ok((
                id.clone(),
                program
                    .files
                    .into_values()
                    .map(|text| (id.clone(), text))
                    .collect(),
            )));
        }
        let class = program.class().to_owned();
        let is_alone = program.files.len() == 1;
        let mut files: Files = program
            .files
            .into_iter()
            .map(|(name, text)| (own_name.clone().filter(|_| is_alone).unwrap_or(name), text))
            .collect();

        if extension == "java"
            && its_grader.is_empty()
            && class != "Main"
            && !(is_alone && main == format!("{class}.java"))
        {
            files
                .entry("Main.java".to_owned())
                .or_insert(java_entry(&class));
        }
        if brings_grader {
            files.extend(its_grader);
        }
        Ok(Ok((
            id.clone(),
            files
                .into_iter()
                .map(|(name, text)| (format!("{id}/{name}"), text))
                .collect(),
        )))
    }
}
