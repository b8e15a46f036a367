//! Everything that a layout says about a problem. A reader fills it in, and flags then amend it.
//! Its parts may contradict each other until [`super::Problem`] has validated it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::about::About;
use super::authoring::Authoring;
use super::case::{CaseRules, CaseSpec};
use super::error::{Place, Stated};
use super::id::Id;
use super::language::Languages;
use super::program::{Program, Tool};
use super::scoring::{Group, Objective, Worth};
use super::solution::Solution;
use super::subtask::{Subtask, Subtasks};
use super::task::{Checker, Comparison, TokenRules};
use super::units::MIB;
use super::warning::Warning;

#[derive(Clone, Debug)]
pub struct Description {
    pub id: Id,
    pub origin: Origin,
    pub about: About,
    pub languages: Arc<Languages>,
    pub time_limit: TimeLimit,
    pub memory_limit: u64,
    pub output_limit: u64,
    /// The limits for checkers, interactors, validators, generators and graders.
    pub tool_limits: Limits,
    pub checker: Checker,
    /// False if no checker reads the answer, so that a case needs none.
    pub needs_answer: bool,
    /// If true, an input without an answer is run unchecked. A contestant's inputs often have none.
    pub answers_are_optional: bool,
    pub interactor: Option<Tool>,
    /// How many times a checker or interactor may have the solution run on one case.
    pub passes: Stated<u32>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// If true, programs get the stored bytes, with any CRLFs and byte order marks.
    pub raw: bool,
    pub test_set: TestSet,
    /// The cases, in the order in which they run.
    pub cases: Vec<CaseSpec>,
    /// Answers that have no input.
    pub stray_answers: Vec<PathBuf>,
    pub absent: AbsentCases,
    pub scoring: Scoring,
    pub solutions: Vec<Solution>,
    /// The build settings that every solution gets, even one from outside the problem. Its path is
    /// empty.
    pub solution_template: Program,
    pub authoring: Authoring,
    pub official_tools: Option<OfficialTools>,
    /// What the reader ignored, or found suspicious.
    pub warnings: Vec<Warning>,
}

/// What the `tools/` of an AtCoder heuristic contest offer besides inputs and scores.
#[derive(Clone, Debug)]
pub struct OfficialTools {
    /// Draws an output. In a contest that is not interactive, it is also the checker.
    pub visualiser: Tool,
    /// The names of the numbers with which every input starts.
    pub leading_names: Vec<String>,
    /// With `--verbose`, the generator prints each input's parameters as CSV.
    pub has_table: bool,
    /// The tools do not state the time limit, and neither has the user.
    pub is_time_limit_assumed: bool,
}

/// Cases that the problem is known to have, but that cannot be judged here.
#[derive(Clone, Debug, Default)]
pub struct AbsentCases {
    pub count: usize,
}

/// Where a problem came from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The problem's folder or archive. For loose cases, this is the source file that they belong
    /// to.
    pub path: PathBuf,
    /// The id or path by which a command can name the problem. Loose cases have none.
    pub name: Option<String>,
    /// The folder given with `--tests`, whose cases replace the problem's.
    pub tests: Option<PathBuf>,
    /// The folder into which an archive was unpacked.
    pub unpacked: Option<PathBuf>,
    /// Folders of test data, which no solution may read or include.
    pub test_data: Vec<PathBuf>,
    /// The problem's other folders. A compiler may not read them just because they lie inside its
    /// installation.
    pub folders: Vec<PathBuf>,
    /// The problem is a contestant's copy. Its checker may not suit it, and it may lack its
    /// interactor, since no setter chose them.
    pub is_contestants: bool,
    /// The file in which the editor extension cph keeps the source's cases.
    pub cph_file: Option<PathBuf>,
    /// A folder whose cases are taken for the source's only because no case is named after the
    /// source. A new case must go there, and must not be named after the source either.
    pub unnamed_cases: Option<PathBuf>,
}

/// Whose cases are judged.
#[derive(Clone, Debug, PartialEq)]
pub enum TestSet {
    /// The cases that the problem's layout lists.
    Own,
    /// Cases that were found as loose files, in the place that the text describes. They are in no
    /// group, and may lack answers.
    Loose(String),
}

/// How the results of a solution's cases add up.
#[derive(Clone, Debug)]
pub enum Scoring {
    PassFail,
    /// Pass-fail, but a tree of graders gives the verdict.
    Graded(Group),
    Subtasks(Vec<Subtask>),
    /// A package's own tree, which covers every case.
    Scored(Group, Objective),
    /// Each case has an open-ended score and no answer, and a solution's score is their sum.
    Heuristic(Objective),
}

/// The limits of one run. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub cpu: Duration,
    pub memory: u64,
    pub output: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    Fixed(Duration),
    Inferred(TimeLimitInference),
}

/// How an ICPC package's time limit follows from its solutions: it is the least multiple of
/// `resolution` that is at least `factor` times the slowest right run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeLimitInference {
    pub factor: f64,
    pub resolution: Duration,
}

impl Origin {
    /// The folder that holds the problem's files.
    pub fn folder(&self) -> &Path {
        self.unpacked.as_ref().unwrap_or(&self.path)
    }
}

impl Limits {
    /// The wall-clock time after which a program is stopped, however little CPU time it has used.
    pub fn wall(self) -> Duration {
        self.cpu * 2 + Duration::from_secs(1)
    }
}

impl TimeLimitInference {
    pub fn limit(self, slowest: Duration) -> Duration {
        let steps = (slowest.div_duration_f64(self.resolution) * self.factor).ceil();
        self.resolution.mul_f64(steps.max(1.0))
    }
}

impl Scoring {
    pub fn has_scores(&self) -> bool {
        matches!(
            self,
            Self::Subtasks(_) | Self::Scored(..) | Self::Heuristic(_)
        )
    }

    pub fn tree(&self) -> Option<&Group> {
        match self {
            Self::Graded(root) | Self::Scored(root, _) => Some(root),
            Self::PassFail | Self::Subtasks(_) | Self::Heuristic(_) => None,
        }
    }
}

impl Description {
    /// The description that an empty `problem.toml` gives.
    pub fn new(id: Id, origin: Origin, languages: Arc<Languages>) -> Self {
        Self {
            id,
            passes: Place::file(&origin.path).states(1),
            origin,
            about: About::default(),
            languages,
            time_limit: TimeLimit::Fixed(Duration::from_secs(2)),
            memory_limit: 256 * MIB,
            output_limit: 64 * MIB,
            tool_limits: Limits {
                cpu: Duration::from_secs(10),
                memory: 2048 * MIB,
                output: 1024 * MIB,
            },
            checker: Checker::Builtin(Comparison::Tokens(TokenRules::default())),
            needs_answer: true,
            answers_are_optional: false,
            absent: AbsentCases::default(),
            interactor: None,
            input_file: None,
            output_file: None,
            raw: false,
            test_set: TestSet::Own,
            cases: Vec::new(),
            stray_answers: Vec::new(),
            scoring: Scoring::PassFail,
            solutions: Vec::new(),
            solution_template: Program::default(),
            authoring: Authoring::default(),
            official_tools: None,
            warnings: Vec::new(),
        }
    }

    /// A source file as a solution to this problem.
    pub fn solution_at(&self, path: PathBuf) -> Program {
        Program {
            path,
            ..self.solution_template.clone()
        }
    }

    /// The checkers, the interactor and the validators.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        let validators = self.authoring.validators.iter();
        let judging = self.interactor.iter().chain(self.checker.programs());
        judging.chain(validators.map(|validator| &validator.tool))
    }

    /// Whether a new case needs an answer. An interactive problem's does only if a checker reads
    /// it.
    pub fn takes_answers(&self) -> bool {
        self.needs_answer && (self.interactor.is_none() || !self.checker.programs().is_empty())
    }

    pub fn subtasks(&self) -> Subtasks<'_> {
        Subtasks::new(match (&self.scoring, &self.test_set) {
            (Scoring::Subtasks(declared), TestSet::Own) => declared,
            _ => &[],
        })
    }

    /// Every worth that a case of this problem may have.
    pub fn worths(&self) -> Vec<Worth> {
        match &self.scoring {
            Scoring::Subtasks(declared) => declared
                .iter()
                .map(|subtask| Worth::up_to(subtask.points))
                .collect(),
            Scoring::Heuristic(_) => vec![Worth::OPEN_ENDED],
            _ => self.cases.iter().map(|case| case.rules.worth).collect(),
        }
    }

    /// The rules for an input that is not one of the problem's cases, such as one that the search
    /// made.
    ///
    /// The arguments are those of a subtask that allows every input, or else those of the last
    /// case, which is a secret one. The worth is the greatest there is, so that a checker's partial
    /// score still shows.
    pub fn rules_for_any_input(&self) -> CaseRules {
        let worths = self.worths().into_iter();
        let worth = worths.max_by(|a, b| a.accepted.total_cmp(&b.accepted));
        let subtasks = self.subtasks();
        let allows_every_input = |subtask: &&Subtask| subtask.limits.as_deref() == Some(&[]);
        let widest = subtasks.declared.iter().rfind(allows_every_input);
        let last = widest
            .map(|subtask| subtasks.rules_of(&subtask.name.value))
            .or_else(|| self.cases.last().map(|case| case.rules.clone()));
        CaseRules {
            files: None,
            worth: worth.unwrap_or_default(),
            ..last.unwrap_or_default()
        }
    }

    /// The rules that a case gets once it is stored under this id.
    pub fn rules_for_new_case(&self, id: &Id) -> CaseRules {
        match &self.scoring {
            Scoring::Subtasks(declared) => Subtasks::new(declared).rules_of(id),
            Scoring::Heuristic(_) => CaseRules {
                worth: Worth::OPEN_ENDED,
                ..CaseRules::default()
            },
            _ => CaseRules::default(),
        }
    }
}
