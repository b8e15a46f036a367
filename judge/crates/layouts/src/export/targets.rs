//! The table of export targets: what each contest system can do, and how it judges.
//!
//! Code asks these facts, and never which target it has. A new target is a new row, and a new
//! writer if no [`PackageLayout`] fits. The comment above a fact names its source, in:
//!
//! - Kattis/problem-package-format at b03c6a2, by the headings of `spec/legacy.md` and
//!   `spec/2025-09.md`;
//! - Kattis/problemtools at a185fe9, by the paths below `problemtools/`;
//! - DOMjudge/domjudge at a023fd3;
//! - cms-dev/cms at c3659b8.
//!
//! What is said of BAPCtools comes from the runs that `docs/reference/export.md` lists. The
//! writers follow these facts, and the proof holds an export to them. How DOMjudge and CMS read
//! files and add scores up is in `importers/`.

use std::fmt;
use std::time::Duration;

use clap::builder::PossibleValue;

use judge_base::model::units::MIB;
use judge_base::model::{Limits, Protocol};

/// A contest system, or a version of the package format, that a problem can be exported to.
#[derive(Clone, Copy)]
pub struct ExportTarget {
    /// The value of `--to`.
    pub name: &'static str,
    help: &'static str,
    /// Whose rules the proof follows.
    pub title: &'static str,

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
    /// Whether that limit also holds for what a solution writes to an interactor.
    pub limits_dialogue: bool,
    /// The memory that it keeps back from the heap of a Java or Kotlin solution.
    pub jvm_reserve: u64,
    /// The most characters that it can store of an attachment's extension.
    pub max_attachment_extension: Option<usize>,
    /// Whether contestants get the samples' files.
    pub shows_samples: bool,
    /// Whether it shows a sample's `.interaction` file.
    pub shows_dialogues: bool,
    /// Whether a sample can show other files than those that are judged.
    pub has_shown_files: bool,
    /// Whether a contest must state its id, start and duration.
    pub needs_contest_times: bool,
    /// Whether a contest states that it is scored or pass-fail, and holds only such problems.
    pub has_scoreboard_type: bool,
    /// Whether a problem needs a case that is no sample.
    pub needs_secret_case: bool,
    /// Whether solutions can use named files in place of the standard streams.
    pub has_file_io: bool,
    pub passes: PassSupport,

    pub default_comparison: DefaultComparison,
    /// How it calls a checker or an interactor.
    pub protocol: Protocol,
    /// Whether it builds a checker from source. Otherwise it takes only a Linux executable.
    pub builds_checker: bool,
    /// How each group can give a checker its own arguments, and how it can give an interactor some.
    pub checker_args: ArgsForm,
    pub interactor_args: ArgsForm,
    /// Whether the name of the feedback folder ends in a slash when an interactor is given it.
    pub interactor_folder_has_slash: bool,
    /// Whether a checker is known to be unable to write in the folder in which it starts.
    pub has_read_only_checker_folder: bool,
    /// Whether an interactor can start no process or thread.
    pub interactor_is_one_process: bool,
    /// Whether the checker is also run on the output of a run that crashed or was stopped.
    pub checks_failed_runs: bool,
    /// The default limits of a checker, where the server sets them and the problem cannot.
    pub tool_limits: Option<Limits>,
    pub has_fractional_points: bool,
    pub score_form: ScoreForm,
    /// Whether a group's score counts only the cases for which the checker wrote one. Every reply
    /// then needs a score, even a rejection, for which other targets forbid one.
    pub skips_unscored_cases: bool,
    pub validators: ValidatorUse,

    /// The flags that define macros for C and C++. No target defines `ONLINE_JUDGE`.
    pub defines: &'static [&'static str],
    /// The edition of Rust, if the system's code fixes one that is not the judge's.
    pub rust_edition: Option<&'static str>,

    pub graders: GraderSupport,
    /// Whether `include/default/` serves every language.
    pub has_default_include: bool,
    /// Whether a problem can limit the languages that contestants use.
    pub restricts_languages: bool,
    /// Whether solutions lie in a folder for each verdict, and may be folders themselves.
    pub has_solution_folders: bool,
    /// Whether it hands in each solution as a team would: as a flat folder, whose sources all go to
    /// the compiler. The first of them is started, unless `submissions.json` names another.
    pub submits_solutions: bool,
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
    pub translations: Translations,
    /// Whether a statement can say where its samples stand.
    pub places_samples: bool,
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

/// How a target runs a solution several times on one case.
#[derive(Clone, Copy, PartialEq)]
pub enum PassSupport {
    Unsupported,
    InTurn,
    /// A process for each pass is started at once, and waits for a manager to give it its input. The
    /// time limit is for all of them together.
    AsProcesses,
}

/// How a target compares an output with the answer when the problem has no checker.
#[derive(Clone, Copy, PartialEq)]
pub enum DefaultComparison {
    /// Token by token, with flags for letter case, spaces and tolerances.
    Tokens,
    /// Token by token within each line, with no flags.
    Lines,
}

/// How a package states the arguments that a target passes to a program.
#[derive(Clone, Copy, PartialEq)]
pub enum ArgsForm {
    None,
    /// One string, which is split at spaces.
    Line,
    List,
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
    /// TeX whose fonts have the Latin, Greek and Cyrillic scripts.
    Tex,
    /// TeX for the Latin script, and Markdown for any other.
    TexOrMarkdown,
    Html,
    Pdf,
}

/// How an export holds the statements in several languages.
#[derive(Clone, Copy, PartialEq)]
pub enum Translations {
    /// A file for each, such as `problem.ru.tex`.
    ByCode,
    /// A file for each, such as `russian.pdf`. A lone statement's name has no language.
    ByName,
    /// There is one file, so only a page of HTML can hold several.
    OneFile,
}

impl ExportTarget {
    /// The sources are the headings of `spec/legacy.md`.
    pub const KATTIS: Self = Self {
        name: "kattis",
        help: "The legacy package format, which Kattis and verifyproblem read",
        title: "the legacy format",
        layout: PackageLayout::Legacy,
        // "General requirements".
        imports_flat_zips: false,
        restricts_folder_name: true,
        follows_links: true,
        max_attachment_extension: None,
        // "Problem metadata", which has no key for passes or languages.
        keeps_credits: true,
        passes: PassSupport::Unsupported,
        restricts_languages: false,
        // "Limits". `_run_interactive` in `judge/execute.py` counts no bytes.
        time_limit: TimeLimitPlace::Inferred,
        has_output_limit: true,
        limits_dialogue: false,
        tool_limits: None,
        jvm_reserve: 0,
        // "Test data".
        shows_samples: true,
        shows_dialogues: true,
        has_shown_files: false,
        // The format says nothing of contests.
        needs_contest_times: false,
        has_scoreboard_type: false,
        // verifyproblem refuses a package without secret cases.
        needs_secret_case: true,
        // "Output validators" and "Test data groups".
        default_comparison: DefaultComparison::Tokens,
        protocol: Protocol::Icpc,
        // `_run_normal` and `_run_interactive` in `judge/execute.py`.
        checker_args: ArgsForm::Line,
        interactor_args: ArgsForm::Line,
        interactor_folder_has_slash: true,
        has_read_only_checker_folder: false,
        interactor_is_one_process: false,
        checks_failed_runs: false,
        // "Programs", and the commands in `config/languages.yaml`.
        builds_checker: true,
        defines: &[],
        rust_edition: None,
        // "Graders". `_parse_validator_result` in `judge/validate.py` takes the score from
        // `score.txt`, and gives a judge error for one that comes with a rejection.
        score_form: ScoreForm::Points,
        has_fractional_points: true,
        skips_unscored_cases: false,
        // verifyproblem refuses a package without a validator.
        validators: ValidatorUse::Required,
        // "Included code".
        graders: GraderSupport::IncludeFolder,
        has_default_include: false,
        // "Example submissions".
        has_file_io: false,
        has_solution_folders: true,
        submits_solutions: false,
        has_partially_accepted: true,
        has_rejected: false,
        // "Problem statements". The format allows a PDF too, but verifyproblem does not.
        // `templates/latex/problemset.cls` has LuaLaTeX set the text in CMU Serif.
        statement_form: StatementForm::Tex,
        statement_extensions: &["tex"],
        statement_stem: "problem",
        translations: Translations::ByCode,
        places_samples: false,
    };

    /// The sources are the headings of `spec/2025-09.md`. The other facts are as in the legacy
    /// format, under the same headings.
    pub const ICPC: Self = Self {
        name: "icpc",
        help: "The 2025-09 package format, which BAPCtools reads",
        title: "the 2025-09 format",
        layout: PackageLayout::Current,
        // "Submission limits", "Multi-pass limit" and "Languages".
        time_limit: TimeLimitPlace::Manifest,
        passes: PassSupport::InTurn,
        restricts_languages: true,
        // "Scoring test cases": `score_multiplier.txt`.
        score_form: ScoreForm::Share,
        // "Test data configuration": `max_score` is an integer, and arguments are a sequence.
        has_fractional_points: false,
        checker_args: ArgsForm::List,
        interactor_args: ArgsForm::List,
        // "Displaying test cases" and "Downloading test cases".
        has_shown_files: true,
        // BAPCtools probes validators with damaged inputs.
        validators: ValidatorUse::RequiredAndProbed,
        // "Included files", which BAPCtools does not read.
        graders: GraderSupport::IncludeFolderAndCopies,
        has_default_include: true,
        // "Example submissions".
        has_partially_accepted: false,
        has_rejected: true,
        // "Problem statements". BAPCtools runs pdfLaTeX, with no package for another script.
        statement_form: StatementForm::TexOrMarkdown,
        places_samples: true,
        statement_extensions: &["tex", "md", "pdf"],
        ..Self::KATTIS
    };

    /// The source is `webapp/src/Service/ImportProblemService.php`, unless another is named. For
    /// the other facts an export follows the legacy format.
    pub const DOMJUDGE: Self = Self {
        name: "domjudge",
        help: "What DOMjudge imports",
        title: "DOMjudge",
        // `parseTestCaseGroupMeta` knows only the flags for scores, and `parseYaml` knows no
        // `validation: custom score`.
        layout: PackageLayout::LegacyWithDrafts,
        // `importZippedProblem` reads each entry of the zip as bytes, by its path from the root.
        imports_flat_zips: true,
        restricts_folder_name: false,
        follows_links: false,
        // It also takes a solution's language from the first file that has one.
        submits_solutions: true,
        // The column `type` in `Entity/ProblemAttachment.php`.
        max_attachment_extension: Some(4),
        // `sql/files/defaultdata/java_javac_detect/run` and `kt/run`. With no more memory than this
        // they report an internal error, which stops the judging of that language.
        jvm_reserve: 128 * MIB,
        // `importContestData` in `ImportExportService.php`, and `validate` in `ContestProblem.php`.
        needs_contest_times: true,
        has_scoreboard_type: true,
        // `testcaseRunInternal` in `judge/judgedaemon.main.php` always gives `runguard` the output
        // limit, and always runs the compare script, with its arguments.
        limits_dialogue: true,
        checks_failed_runs: true,
        // `judge/run-interactive.sh` passes the input, the answer and `feedback`, and nothing else.
        interactor_args: ArgsForm::None,
        interactor_folder_has_slash: false,
        // The judgedaemon lets a checker's user write in `feedback` alone.
        has_read_only_checker_folder: true,
        // `ImportProblemService` reads no `.interaction` file.
        shows_dialogues: false,
        // The `script_` settings in `etc/db-config.yaml`.
        tool_limits: Some(Limits {
            cpu: Duration::from_secs(30),
            memory: 2048 * MIB,
            output: 2560 * MIB,
        }),
        // `importZippedProblem` reads the ini file, and `parseYaml` reads `limits`.
        time_limit: TimeLimitPlace::ManifestAndIni,
        passes: PassSupport::InTurn,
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
        translations: Translations::OneFile,
        ..Self::KATTIS
    };

    /// The source is `get_task` in `cmscontrib/loaders/italy_yaml.py`, unless another is named.
    pub const CMS: Self = Self {
        name: "cms",
        help: "The italy_yaml layout of CMS",
        title: "CMS",
        // The loader reads a folder, and its cases by their numbers.
        layout: PackageLayout::ItalyYaml,
        imports_flat_zips: false,
        restricts_folder_name: false,
        follows_links: true,
        needs_secret_case: false,
        max_attachment_extension: None,
        // Contestants get only the statement and `att/`.
        shows_samples: false,
        shows_dialogues: false,
        has_shown_files: false,
        // `get_contest`.
        needs_contest_times: false,
        has_scoreboard_type: false,
        // It reads `time_limit`, `infile` and `outfile`, and no key for credits.
        time_limit: TimeLimitPlace::Manifest,
        has_file_io: true,
        keeps_credits: false,
        restricts_languages: false,
        // `evaluate` in `cms/grading/tasktypes/Communication.py` starts `num_processes` at once.
        passes: PassSupport::AsProcesses,
        // `cms/grading/steps/evaluation.py` limits only the size of files, for the whole server.
        has_output_limit: false,
        limits_dialogue: false,
        // `cms/grading/languages/java_jdk.py` gives every solution the same heap.
        jvm_reserve: 0,
        // `_white_diff` in `cms/grading/steps/whitediff.py`.
        default_comparison: DefaultComparison::Lines,
        // `checker_step` in `cms/grading/steps/trusted.py` runs `check/checker` as it is.
        protocol: Protocol::Cms,
        builds_checker: false,
        checker_args: ArgsForm::None,
        // `_execution_step` in `cms/grading/tasktypes/Batch.py`.
        checks_failed_runs: false,
        // The `trusted_sandbox_` settings and `max_file_size` in `cms/conf.py`.
        tool_limits: Some(Limits {
            cpu: Duration::from_secs(10),
            memory: 4096 * MIB,
            output: 1024 * MIB,
        }),
        // `cms/grading/scoretypes/GroupMin.py`.
        score_form: ScoreForm::Share,
        has_fractional_points: true,
        skips_unscored_cases: false,
        // `cms/grading/tasktypes/Communication.py` gives a manager the input on stdin, two pipes and
        // no answer. It can write only in `/dev/shm` (`Sandbox.py`), and is one process unless the
        // contest allows Java or C# (`_is_contest_multithreaded` in `Job.py`).
        interactor_args: ArgsForm::None,
        interactor_folder_has_slash: true,
        has_read_only_checker_folder: false,
        interactor_is_one_process: true,
        // `cms/grading/languages/`, where `rustc` is given no edition.
        defines: &["-DEVAL"],
        rust_edition: Some("2015"),
        // The loader reads no validators, and of `sol/` only graders, stubs and headers. So the
        // names of the solutions there are our own choice.
        validators: ValidatorUse::Unsupported,
        graders: GraderSupport::OneSource,
        has_default_include: false,
        has_solution_folders: false,
        submits_solutions: false,
        has_partially_accepted: true,
        has_rejected: false,
        // It reads `statement/statement.pdf`, or else a PDF for each name in `LANGUAGE_MAP` of
        // `base_loader.py`. It stops if the `primary_language` has none.
        statement_form: StatementForm::Pdf,
        statement_extensions: &["pdf"],
        statement_stem: "statement",
        translations: Translations::ByName,
        places_samples: false,
    };

    /// Whether a problem is judged there by a manager, which is CMS's kind of interactor.
    pub fn needs_manager(&self, is_interactive: bool, passes: u32) -> bool {
        self.interactor_is_one_process && (is_interactive || passes > 1)
    }

    /// Whether a problem's output limit holds on this target.
    pub fn states_output_limit(&self, is_interactive: bool) -> bool {
        self.has_output_limit && (self.limits_dialogue || !is_interactive)
    }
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
