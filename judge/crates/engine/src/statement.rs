//! Reads a problem's statement, and finds the rules in it that the problem's settings lack.

use std::sync::Arc;

use crate::output::Output;
use judge_base::model::paths::{display_path, extension_of};
use judge_base::model::text::substitute;
use judge_base::model::units::MIB;
use judge_base::model::{CaseSpec, Comparison, Constants, Context, Problem, Result};
use judge_base::read;
use judge_input::Statement;

#[derive(Clone)]
pub struct NamedStatement {
    /// Its file, as messages show it.
    pub name: String,
    statement: Arc<Statement>,
}

impl NamedStatement {
    pub const MAX_BYTES: u64 = MIB;

    /// The text may have the placeholders of the problem's own statement.
    pub fn new(name: String, mut text: String, problem: Option<&Problem>) -> Self {
        if let Some(authoring) = problem.map(Problem::authoring) {
            // Long constants are no numbers, and could make the text grow without bound.
            let mut constants = Constants::clone(&authoring.constants);
            constants.retain(|_, value| value.len() <= 40);
            text = substitute(&text, &constants);
            for (placeholder, value) in authoring.statement_template.iter().flat_map(|it| &it.1) {
                text = text.replace(placeholder, value);
            }
        }
        let statement = Statement::read(&text).into();
        Self { name, statement }
    }

    /// The problem's own statement, if it has one as text that gives limits. English comes first.
    pub fn of_problem(problem: &Problem) -> Result<Option<Self>> {
        let mut files = Vec::from_iter(&problem.description().about.statements);
        files.sort_by_key(|file| !["en", "english"].contains(&file.language.as_str()));
        let folder = problem.origin().folder();
        let paths = files.iter().map(|file| folder.join(&file.path));
        let template = problem.authoring().statement_template.iter();
        for path in paths.chain(template.map(|(path, _)| path.clone())) {
            let is_text = ["md", "tex", "html"].contains(&&*extension_of(&path));
            let is_small = path.metadata().is_ok_and(|it| it.len() <= Self::MAX_BYTES);
            if is_text && is_small {
                let text = read::read_text(&path, Self::MAX_BYTES)?;
                let statement = Self::new(display_path(&path), text, Some(problem));
                if statement.says().has_limits() {
                    return Ok(Some(statement));
                }
            }
        }
        Ok(None)
    }

    pub fn says(&self) -> &Statement {
        &self.statement
    }

    /// The error that the statement allows, if the problem compares numbers exactly.
    pub fn tolerance_lacking_in(&self, problem: &Problem) -> Result<Option<f64>> {
        let is_exact = match problem.task().comparison() {
            Some(Comparison::Tokens(rules)) => rules.absolute.or(rules.relative).is_none(),
            comparison => comparison.is_some(),
        };
        let tolerance = self.says().output.tolerance;
        if tolerance.is_none() || !is_exact {
            return Ok(None);
        }
        // A tolerance would hide a wrong integer, so an answer has to show that there are decimals.
        for path in problem.cases().iter().filter_map(CaseSpec::stored_answer) {
            if Output::of_path(path)?.bytes(MIB).at(path)?.contains(&b'.') {
                return Ok(tolerance);
            }
        }
        Ok(None)
    }

    /// Whether the statement allows letters in either case, and the problem's comparison does not.
    pub fn is_any_case_lacking_in(&self, problem: &Problem) -> bool {
        let is_lacking =
            |comparison| !matches!(comparison, Comparison::Tokens(rules) if rules.ignore_case);
        self.says().output.ignores_case && problem.task().comparison().is_some_and(is_lacking)
    }

    /// The sentence that allows several outputs, if the problem has no checker to tell them by.
    pub fn any_answer_lacking_in(&self, problem: &Problem) -> Option<&str> {
        problem.task().comparison()?;
        self.says().output.any_answer.as_deref()
    }
}
