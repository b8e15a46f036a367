//! The table of export targets: what each contest system can do, and how it judges.
//!
//! Code asks these facts, and never which target it has. A new target is a new row, and a new
//! writer if no [`PackageLayout`] fits. The comment above a fact names its source, in:
//!
//! - Kattis/problem-package-format at b03c6a2, by the headings of `spec/legacy.md` and
//!   `spec/2025-09.md`;
//! - DOMjudge/domjudge at a023fd3;
//! - cms-dev/cms at c3659b8.
//!
//! What is said of verifyproblem and BAPCtools comes from the runs that `docs/export.md` lists.

use std::fmt;

use clap::builder::PossibleValue;

use judge_base::model::Protocol;

/// A contest system, or a version of the package format, that a problem can be exported to.
#[derive(Clone, Copy)]
pub struct ExportTarget {
    /// The value of `--to`.
    pub name: &'static str,
    help: &'static str,

    pub layout: PackageLayout,
    /// Whether it imports each problem as a zip whose files lie at the root.
    pub imports_flat_zips: bool,
    /// Whether the name of a problem's folder may hold only lower-case letters and digits.
    pub restricts_folder_name: bool,
    /// Whether a case that is in two groups may be a symbolic link.
    pub follows_links: bool,
    /// Whether it has keys for the authors, the source and the licence.
    pub keeps_credits: bool,
    pub time_limit: TimeLimitPlace,
    /// Whether a problem can state an output limit.
    pub has_output_limit: bool,
    /// Whether a problem needs a case that is no sample.
    pub needs_secret_case: bool,
    /// Whether solutions can use named files in place of the standard streams.
    pub has_file_io: bool,
    /// Whether a solution can be run several times on one case.
    pub has_passes: bool,

    pub default_comparison: DefaultComparison,
    /// How it calls a checker or an interactor.
    pub protocol: Protocol,
    /// Whether it builds a checker from source. Otherwise it takes only a Linux executable.
    pub builds_checker: bool,
    /// Whether each group can give a checker its own arguments. This says nothing of interactors.
    pub has_checker_args: bool,
    pub interactor_gets_answer: bool,
    pub score_form: ScoreForm,
    /// Whether a group's score counts only the cases for which the checker wrote one. A rejection
    /// must then be given a score of 0, which other targets forbid.
    pub skips_unscored_cases: bool,
    pub validators: ValidatorUse,

    pub graders: GraderSupport,
    /// Whether `include/default/` serves every language.
    pub has_default_include: bool,
    /// Whether a problem can limit the languages that contestants use.
    pub restricts_languages: bool,
    /// Whether solutions lie in a folder for each verdict, and may be folders themselves.
    pub has_solution_folders: bool,
    /// Whether a solution that fails some groups is filed as `partially_accepted`.
    pub has_partially_accepted: bool,
    /// Whether a solution that fails in several ways is filed as `rejected`.
    pub has_rejected: bool,

    /// The form that `statement.md` is turned into.
    pub statement_form: StatementForm,
    /// The extensions of the statements that it reads, best first.
    pub statement_extensions: &'static [&'static str],
    /// What the statement's file is called, before any language and the extension.
    pub statement_stem: &'static str,
    /// Whether an export holds a statement for each language, or only one.
    pub has_translations: bool,
}

/// Which writer lays a problem out.
#[derive(Clone, Copy, PartialEq)]
pub enum PackageLayout {
    /// The legacy ICPC format.
    Legacy,
    /// The legacy format without the keys and flags for verdicts, and with the later drafts' way to
    /// declare scores and passes.
    LegacyWithDrafts,
    /// The ICPC format of 2025-09.
    Current,
    /// The `italy_yaml` layout of CMS.
    ItalyYaml,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TimeLimitPlace {
    /// `problem.yaml` or `task.yaml` has a key for it.
    Manifest,
    /// `domjudge-problem.ini` has it too, beside the problem's names.
    ManifestAndIni,
    /// There is no key, and the tools infer a limit. `.timelimit` only records ours.
    Inferred,
}

/// How a target compares an output with the answer when the problem has no checker.
#[derive(Clone, Copy, PartialEq)]
pub enum DefaultComparison {
    /// Token by token, with flags for letter case, spaces and tolerances.
    Tokens,
    /// Token by token within each line, with no flags.
    Lines,
}

/// How a checker tells a target what an accepted output earns.
#[derive(Clone, Copy, PartialEq)]
pub enum ScoreForm {
    Points,
    /// A number from 0 to 1, which the target multiplies by the group's points.
    Share,
}

/// What a target does with input validators.
#[derive(Clone, Copy, PartialEq)]
pub enum ValidatorUse {
    /// The layout has no place for them.
    Unsupported,
    /// The layout has a place for them, which the system does not read.
    Optional,
    /// A problem needs at least one.
    Required,
    /// A problem needs at least one, which is also tried on damaged inputs without its arguments.
    RequiredAndProbed,
}

/// How a target builds a grader with each solution.
#[derive(Clone, Copy, PartialEq)]
pub enum GraderSupport {
    Unsupported,
    /// The files of `include/LANGUAGE/` are laid over each solution.
    IncludeFolder,
    /// The format has `include/`, but its tools may not read it, so each solution needs copies.
    IncludeFolderAndCopies,
    /// Each language has one source, `grader.EXT` or `stub.EXT`, and any headers.
    OneSource,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StatementForm {
    Tex,
    Html,
    Pdf,
}

impl ExportTarget {
    /// The sources are the headings of `spec/legacy.md`.
    pub const KATTIS: Self = Self {
        name: "kattis",
        help: "The legacy package format, which Kattis and verifyproblem read",
        layout: PackageLayout::Legacy,
        // "General requirements".
        imports_flat_zips: false,
        restricts_folder_name: true,
        follows_links: true,
        // "Problem metadata", which has no key for passes or languages.
        keeps_credits: true,
        has_passes: false,
        restricts_languages: false,
        // "Limits".
        time_limit: TimeLimitPlace::Inferred,
        has_output_limit: true,
        // verifyproblem refuses a package without secret cases.
        needs_secret_case: true,
        // "Output validators" and "Test data groups".
        default_comparison: DefaultComparison::Tokens,
        protocol: Protocol::Icpc,
        has_checker_args: true,
        interactor_gets_answer: true,
        // "Programs".
        builds_checker: true,
        // "Graders": the score is taken from `score.txt`.
        score_form: ScoreForm::Points,
        skips_unscored_cases: false,
        // verifyproblem refuses a package without a validator.
        validators: ValidatorUse::Required,
        // "Included code".
        graders: GraderSupport::IncludeFolder,
        has_default_include: false,
        // "Example submissions".
        has_file_io: false,
        has_solution_folders: true,
        has_partially_accepted: true,
        has_rejected: false,
        // "Problem statements". The format allows a PDF too, but verifyproblem does not.
        statement_form: StatementForm::Tex,
        statement_extensions: &["tex"],
        statement_stem: "problem",
        has_translations: true,
    };

    /// The sources are the headings of `spec/2025-09.md`. The other facts are as in the legacy
    /// format, under the same headings.
    pub const ICPC: Self = Self {
        name: "icpc",
        help: "The 2025-09 package format, which BAPCtools reads",
        layout: PackageLayout::Current,
        // "Submission limits", "Multi-pass limit" and "Languages".
        time_limit: TimeLimitPlace::Manifest,
        has_passes: true,
        restricts_languages: true,
        // "Scoring test cases": `score_multiplier.txt`.
        score_form: ScoreForm::Share,
        // BAPCtools probes validators with damaged inputs.
        validators: ValidatorUse::RequiredAndProbed,
        // "Included files", which BAPCtools does not read.
        graders: GraderSupport::IncludeFolderAndCopies,
        has_default_include: true,
        // "Example submissions".
        has_partially_accepted: false,
        has_rejected: true,
        // "Problem statements".
        statement_extensions: &["tex", "md", "pdf"],
        ..Self::KATTIS
    };

    /// The source is `webapp/src/Service/ImportProblemService.php`, unless another is named. For
    /// the other facts an export follows the legacy format.
    pub const DOMJUDGE: Self = Self {
        name: "domjudge",
        help: "What DOMjudge imports",
        // `parseTestCaseGroupMeta` knows only the flags for scores, and `parseYaml` knows no
        // `validation: custom score`.
        layout: PackageLayout::LegacyWithDrafts,
        // `importZippedProblem` reads each entry of the zip as bytes, by its path from the root.
        imports_flat_zips: true,
        restricts_folder_name: false,
        follows_links: false,
        // `importZippedProblem` reads the ini file, and `parseYaml` reads `limits`.
        time_limit: TimeLimitPlace::ManifestAndIni,
        has_passes: true,
        // `judge/judgedaemon.main.php` reads `score.txt`, and no multiplier.
        score_form: ScoreForm::Points,
        // `maybeSetScoringResult` in `SubmissionService.php`. If no case of a group has a score,
        // the group earns its `accept_score` or nothing.
        skips_unscored_cases: true,
        // The importer reads neither `input_validators/` nor `include/`.
        validators: ValidatorUse::Optional,
        graders: GraderSupport::Unsupported,
        // The importer has no rule for this folder.
        has_partially_accepted: false,
        // `importZippedProblem` takes a single `problem.pdf`, `problem.html` or `problem.txt`.
        statement_form: StatementForm::Html,
        statement_extensions: &["pdf", "html"],
        has_translations: false,
        ..Self::KATTIS
    };

    /// The source is `get_task` in `cmscontrib/loaders/italy_yaml.py`, unless another is named.
    pub const CMS: Self = Self {
        name: "cms",
        help: "The italy_yaml layout of CMS",
        // The loader reads a folder, and its cases by their numbers.
        layout: PackageLayout::ItalyYaml,
        imports_flat_zips: false,
        restricts_folder_name: false,
        follows_links: true,
        needs_secret_case: false,
        // It reads `time_limit`, `infile` and `outfile`, and no key for credits or passes.
        time_limit: TimeLimitPlace::Manifest,
        has_file_io: true,
        keeps_credits: false,
        has_passes: false,
        restricts_languages: false,
        // `cms/grading/steps/evaluation.py` limits only the size of files, for the whole server.
        has_output_limit: false,
        // `_white_diff` in `cms/grading/steps/whitediff.py`.
        default_comparison: DefaultComparison::Lines,
        // `checker_step` in `cms/grading/steps/trusted.py` runs `check/checker` as it is.
        protocol: Protocol::Cms,
        builds_checker: false,
        has_checker_args: false,
        score_form: ScoreForm::Share,
        skips_unscored_cases: false,
        // `cms/grading/tasktypes/Communication.py` gives a manager only the input.
        interactor_gets_answer: false,
        // The loader reads no validators, and of `sol/` only graders, stubs and headers. So the
        // names of the solutions there are our own choice.
        validators: ValidatorUse::Unsupported,
        graders: GraderSupport::OneSource,
        has_default_include: false,
        has_solution_folders: false,
        has_partially_accepted: true,
        has_rejected: false,
        // It reads `statement/statement.pdf`. It also knows a PDF for each language, which no
        // export writes.
        statement_form: StatementForm::Pdf,
        statement_extensions: &["pdf"],
        statement_stem: "statement",
        has_translations: false,
    };
}

impl clap::ValueEnum for ExportTarget {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::KATTIS, Self::ICPC, Self::DOMJUDGE, Self::CMS]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.help))
    }
}

impl fmt::Display for ExportTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
