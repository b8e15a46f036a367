//! Applies flags to a description, and then validates it into a problem.

use std::ops::Range;
use std::time::Duration;

use crate::atcoder;
use crate::loader::{Unvalidated, name_by_archive};
use crate::user_flags::{BuildOverrides, sweep};
use judge_base::model::paths::display_path;
use judge_base::model::{
    Answer, CaseSpec, Checker, Choice, Comparison, Description, Error, Expectation, Faults,
    Objective, Pattern, Problem, Protocol, Result, Scoring, TimeLimit, TokenRules, Tool, Warning,
    WarningKind,
};

/// The flags that amend a problem. The default changes nothing.
#[derive(Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub checker: Option<Tool>,
    pub interactor: Option<Tool>,
    /// If there are any patterns, the solutions that match none are left out.
    pub solutions: Vec<Pattern>,
    /// The cases that match one of these are dropped, as if they were not there.
    pub skipped_cases: Vec<Pattern>,
    /// Solutions may get any verdict.
    pub no_expect: bool,
    pub objective: Option<Objective>,
    /// The indices of the cases to keep, in a heuristic problem.
    pub seeds: Option<Range<usize>>,
    /// Each solution is judged once for every choice of these variables' values.
    pub sweeps: Vec<(String, Vec<String>)>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub build: BuildOverrides,
    /// Nothing will be judged, so the problem's own programs need not exist.
    pub needs_no_tools: bool,
}

impl Overrides {
    /// Every problem comes through here, whatever its layout and whatever the command.
    pub(crate) fn apply_and_validate(&self, problem: Unvalidated) -> Result<Problem, Faults> {
        let (mut description, mut faults) = (problem.description, problem.faults);
        self.choose_solutions(&mut description);
        self.replace_programs(&mut description);
        faults.extend(self.drop_skipped_cases(&mut description).err());
        faults.extend(self.set_objective(&mut description).err());
        if let Some(indices) = &self.seeds {
            faults.extend(atcoder::choose_seeds(&mut description, indices).err());
        }
        faults.extend(self.build.apply(&mut description).err());
        for (name, values) in &self.sweeps {
            sweep(&mut description.solutions, name, values);
        }
        faults.extend(self.loosen_comparison(&mut description).err());
        self.set_limits_and_files(&mut description);

        self.drop_settled_warnings(&mut description);
        let warning = huge_tolerance(&description.checker);
        description.warnings.extend(warning);
        if !self.needs_no_tools {
            for tool in description.tools() {
                faults.extend(missing_program(&description, tool));
            }
        }
        let origin = description.origin.clone();
        match Problem::new(description) {
            Ok(problem) if faults.is_empty() => return Ok(problem),
            // The faults may be why no case was found, so that gap is not reported as well.
            Ok(problem) if problem.cases().is_empty() => {}
            Ok(problem) => faults.extend_from_slice(problem.gaps()),
            Err(contradictions) => faults.extend(contradictions),
        }
        Err(name_by_archive(&origin, faults))
    }

    fn choose_solutions(&self, problem: &mut Description) {
        for solution in &mut problem.solutions {
            let matches = |pattern: &Pattern| pattern.matches(&solution.id);
            if !self.solutions.is_empty() && !self.solutions.iter().any(matches) {
                solution.choice = Choice::LeftOut;
            }
            if self.no_expect {
                solution.expectation = Expectation::anything_like(&solution.expectation);
            }
        }
    }

    fn set_limits_and_files(&self, problem: &mut Description) {
        if let Some(limit) = self.time_limit {
            problem.time_limit = TimeLimit::Fixed(limit);
            if let Some(tools) = &mut problem.official_tools {
                tools.is_time_limit_assumed = false;
            }
        }
        problem.memory_limit = self.memory_limit.unwrap_or(problem.memory_limit);
        problem.input_file = self.input_file.clone().or(problem.input_file.take());
        problem.output_file = self.output_file.clone().or(problem.output_file.take());
    }

    fn set_objective(&self, problem: &mut Description) -> Result<()> {
        match (self.objective, &problem.scoring) {
            (None, _) => {}
            (Some(objective), Scoring::PassFail | Scoring::Heuristic(_)) => {
                problem.scoring = Scoring::Heuristic(objective);
            }
            (Some(_), _) => {
                let message = "--objective does not apply to a problem that is scored by groups";
                return Err(Error::at(&problem.origin.path, message));
            }
        }
        Ok(())
    }

    fn drop_skipped_cases(&self, problem: &mut Description) -> Result<()> {
        if self.skipped_cases.is_empty() {
            return Ok(());
        }
        // A setter's groups and recipes refer to cases by their positions.
        if !problem.origin.is_contestants || problem.scoring.tree().is_some() {
            let message = "this command skips only loose cases, and those of a received problem";
            return Err(Error::at(&problem.origin.path, message));
        }
        let is_skipped =
            |case: &mut CaseSpec| self.skipped_cases.iter().any(|it| it.matches(&case.id));
        problem.absent.count += problem.cases.extract_if(.., is_skipped).count();
        Ok(())
    }

    /// Drops the warnings that the flags have dealt with.
    fn drop_settled_warnings(&self, problem: &mut Description) {
        problem.warnings.retain(|warning| match warning.kind {
            WarningKind::MissingInteractor => problem.interactor.is_none(),
            WarningKind::IgnoredExpectation => !self.no_expect,
            _ => true,
        });
    }

    fn replace_programs(&self, problem: &mut Description) {
        if let Some(interactor) = &self.interactor {
            // The problem's checker stays only if it judged the result of an earlier interactor,
            // and the new one leaves such a result too. An ICPC interactor gives the verdict.
            if interactor.protocol == Protocol::Icpc || problem.interactor.is_none() {
                problem.checker = Checker::Builtin(Comparison::Exact);
            }
            problem.interactor = Some(interactor.clone());
            problem.needs_answer = false;
        }
        if let Some(checker) = &self.checker {
            problem.checker = Checker::Programs(vec![checker.clone()]);
            // If no case has an answer, the user must mean a checker that needs none.
            let has_answers = problem.cases.iter().any(|case| case.answer != Answer::None);
            if !problem.cases.is_empty() && !has_answers {
                problem.needs_answer = false;
            }
        }
    }

    /// Applies `--tolerance` and `--ignore-case`, also to cases that have their own comparison.
    fn loosen_comparison(&self, problem: &mut Description) -> Result<()> {
        if self.tolerance.is_none() && !self.ignore_case {
            return Ok(());
        }
        let Checker::Builtin(general) = &mut problem.checker else {
            let message =
                "--tolerance and --ignore-case do not apply to a problem with a checker program";
            return Err(Error::at(&problem.origin.path, message));
        };
        let cases = problem.cases.iter_mut();
        let own = cases.filter_map(|case| case.rules.comparison.as_mut());
        for comparison in own.chain([general]) {
            let rules = match *comparison {
                Comparison::Exact | Comparison::Lines => TokenRules::default(),
                Comparison::Tokens(rules) => rules,
            };
            *comparison = Comparison::Tokens(TokenRules {
                ignore_case: rules.ignore_case || self.ignore_case,
                absolute: self.tolerance.or(rules.absolute),
                relative: self.tolerance.or(rules.relative),
                ..rules
            });
        }
        Ok(())
    }
}

fn huge_tolerance(checker: &Checker) -> Option<Warning> {
    let Checker::Builtin(Comparison::Tokens(tokens)) = checker else {
        return None;
    };
    let tolerance = tokens.relative.filter(|tolerance| *tolerance >= 1.0)?;
    let message = format!(
        "a relative tolerance of {tolerance:e} accepts almost any number; one in a million is 1e-6"
    );
    Some(Warning::new(WarningKind::Suspicious, message))
}

fn missing_program(problem: &Description, tool: &Tool) -> Option<Error> {
    if tool.program.path.exists() {
        return None;
    }
    let path = display_path(&tool.program.path);
    let error = tool.place.error(format!("`{path}` does not exist"));
    let is_interactor = problem
        .interactor
        .as_ref()
        .is_some_and(|it| std::ptr::eq(it, tool));
    if problem.origin.is_contestants && is_interactor {
        return Some(error.remedy("`judge new SOURCE --kind interactive` starts it"));
    }
    Some(error.remedy("programs are relative to the problem's folder"))
}
