//! A problem that has been validated. It cannot change, so every command judges by the same rules.

#[cfg(test)]
mod tests;
mod validate;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::authoring::Authoring;
use super::case::CaseSpec;
use super::description::{Description, Limits, Origin, Scoring, TestSet, TimeLimit};
use super::error::{Error, Faults};
use super::id::Id;
use super::language::Languages;
use super::program::Program;
use super::scoring::{Group, Objective, Worth};
use super::signature::Signature;
use super::solution::Solution;
use super::subtask::{SharedCases, Subtasks};
use super::task::Task;
use super::{Case, SAMPLES, Warning};

#[derive(Debug)]
pub struct Problem {
    description: Description,
    task: Task,
    groups: Option<Group>,
    gaps: Faults,
}

impl Problem {
    /// Validates a description, after all flags have amended it.
    pub fn new(mut description: Description) -> Result<Self, Faults> {
        if let Scoring::Heuristic(_) = description.scoring {
            description.needs_answer = false;
            for case in &mut description.cases {
                case.rules.worth = Worth::OPEN_ENDED;
            }
        }
        let mut faults = validate::contradictions(&description);
        let gaps = validate::gaps(&description);
        if !faults.is_empty() {
            faults.extend(gaps);
            return Err(faults);
        }
        let task = match &description.interactor {
            Some(interactor) => Task::Interactive {
                interactor: Box::new(interactor.clone()),
                checkers: description.checker.programs().to_vec(),
            },
            None => Task::Batch {
                input_file: description.input_file.clone(),
                output_file: description.output_file.clone(),
                checker: description.checker.clone(),
            },
        };
        let groups = match (&description.test_set, &description.scoring) {
            (TestSet::Loose(_), _) => None,
            (TestSet::Own, Scoring::Subtasks(declared)) => {
                Some(Subtasks::new(declared).groups(&description.cases, &SharedCases::new()))
            }
            (TestSet::Own, scoring) => scoring.tree().cloned(),
        };
        Ok(Self {
            description,
            task,
            groups,
            gaps,
        })
    }

    /// What the test data still lacks, such as an answer. Cases can be added to a problem with
    /// gaps, but it cannot be judged.
    pub fn gaps(&self) -> &[Error] {
        &self.gaps
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    /// The warning, marked as being about this problem.
    pub fn label(&self, mut warning: Warning) -> Warning {
        warning.problem = Some((self.id().clone(), self.origin().path.clone()));
        warning
    }

    /// The reader's warnings that fail a run even without `--strict`.
    pub fn failing_warnings(&self) -> impl Iterator<Item = Warning> {
        let warnings = self.description.warnings.iter();
        let failing = warnings.filter(|warning| warning.fails_run(false));
        failing.map(|warning| self.label(warning.clone()))
    }

    /// The positions of the samples among its cases.
    pub fn sample_indices(&self) -> Vec<usize> {
        let cases = self.cases();
        (0..cases.len())
            .filter(|index| cases[*index].id.is_within(SAMPLES))
            .collect()
    }

    /// A new input that has no answer yet, under the rules that its name will give it.
    pub fn new_case(&self, id: &Id, input: &Path) -> Case {
        Case {
            id: id.clone(),
            input: input.to_owned(),
            answer: None,
            rules: self.description().rules_for_new_case(id),
        }
    }

    pub fn id(&self) -> &Id {
        &self.description.id
    }

    pub fn origin(&self) -> &Origin {
        &self.description.origin
    }

    pub fn languages(&self) -> &Arc<Languages> {
        &self.description.languages
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn passes(&self) -> u32 {
        self.description.passes.value
    }

    pub fn time_limit(&self) -> TimeLimit {
        self.description.time_limit
    }

    /// The limits for a solution that may use this much CPU time.
    pub fn limits(&self, cpu: Duration) -> Limits {
        Limits {
            cpu,
            memory: self.memory_limit(),
            output: self.description.output_limit,
        }
    }

    pub fn memory_limit(&self) -> u64 {
        self.description.memory_limit
    }

    pub fn tool_limits(&self) -> Limits {
        self.description.tool_limits
    }

    pub fn is_raw(&self) -> bool {
        self.description.raw
    }

    pub fn needs_answer(&self) -> bool {
        self.description.needs_answer
    }

    /// Whether a new case gets its answer from the reference.
    pub fn takes_answers(&self) -> bool {
        self.description.takes_answers()
    }

    pub fn is_reference(&self, program: &Program) -> bool {
        let reference = self.authoring().reference.as_ref();
        reference.is_some_and(|reference| reference.path == program.path)
    }

    pub fn signature(&self) -> Option<&Signature> {
        self.description.solution_template.signature.as_deref()
    }

    pub fn cases(&self) -> &[CaseSpec] {
        &self.description.cases
    }

    /// The subtasks that `problem.toml` declares. A package has a tree of groups instead, and loose
    /// cases have neither.
    pub fn subtasks(&self) -> Subtasks<'_> {
        self.description.subtasks()
    }

    /// The tree of groups that gives a solution its score or its verdict. It lacks the cases that a
    /// subtask takes from other folders by its limits, since their inputs must first be read.
    pub fn groups(&self) -> Option<&Group> {
        self.groups.as_ref()
    }

    /// Whether higher or lower scores are better. A pass-fail problem has no objective.
    pub fn objective(&self) -> Option<Objective> {
        match self.description.scoring {
            Scoring::PassFail | Scoring::Graded(_) => None,
            Scoring::Subtasks(_) => Some(Objective::Highest),
            Scoring::Scored(_, objective) | Scoring::Heuristic(objective) => Some(objective),
        }
    }

    /// The objective, if the problem's cases have open-ended scores and no answers.
    pub fn heuristic(&self) -> Option<Objective> {
        match self.description.scoring {
            Scoring::Heuristic(objective) => Some(objective),
            _ => None,
        }
    }

    pub fn is_scored(&self) -> bool {
        self.description.scoring.has_scores()
    }

    pub fn solutions(&self) -> &[Solution] {
        &self.description.solutions
    }

    pub fn chosen_solutions(&self) -> impl Iterator<Item = &Solution> {
        self.solutions()
            .iter()
            .filter(|solution| solution.is_chosen())
    }

    /// The texts that some solution's checker message is expected to hold.
    pub fn expected_messages(&self) -> BTreeSet<&str> {
        let solutions = self.solutions().iter();
        let rules = solutions.flat_map(|solution| &solution.expectation.rules);
        rules.filter_map(|rule| rule.message.as_deref()).collect()
    }

    /// Whether the problem is in the judge's own layout, and so is no package or loose file.
    pub fn is_native(&self) -> bool {
        self.description.authoring.testdata.is_some()
    }

    pub fn authoring(&self) -> &Authoring {
        &self.description.authoring
    }
}
