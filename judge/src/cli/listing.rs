//! Lists a problem's cases and solutions with their files, for `--events` and for the keys of
//! `--watch`.

use crate::report::events::{
    self, FilePath, Interactor, ListedCase, ListedProblem, ListedSolution, NewCasePaths,
};
use crate::setter;
use judge_base::cache::Cache;
use judge_base::model::{CaseSpec, Problem, Solution, TimeLimit};
use judge_base::testdata::names;
use judge_compile::files_of;
use judge_engine::RunScope;
use judge_layouts::{brute_force_for, config_files, lacks_interactor, settings_file};

/// Writes the `start` event of a command that works on one whole problem.
pub fn start_events(problem: &Problem, cache: &Cache) {
    if events::is_open() {
        events::start(&[list(problem, &RunScope::default(), cache)], None);
    }
}

pub fn list(problem: &Problem, scope: &RunScope, cache: &Cache) -> ListedProblem {
    let mut files = config_files(&problem.origin().path);
    let settings = settings_file(problem).ok();
    files.extend(settings.iter().chain(&problem.origin().cph_file).cloned());
    for tool in problem.task().tools() {
        files.extend(files_of(&tool.program, problem.languages()));
    }
    let case = |case: &CaseSpec| ListedCase {
        id: case.id.to_string(),
        input: case.stored_input().map(FilePath::of),
        answer: case.stored_answer().map(FilePath::of),
        new_answer: new_answer(case, cache),
        left_out: !scope.includes(&case.id),
    };
    let solutions = problem.chosen_solutions();
    let interactor = if lacks_interactor(problem.description()) {
        Interactor::Missing
    } else if problem.task().interactor().is_some() {
        Interactor::Present
    } else {
        Interactor::None
    };
    ListedProblem {
        objective: problem.heuristic(),
        id: problem.id().to_string(),
        time_limit_ms: match problem.time_limit() {
            TimeLimit::Fixed(limit) => Some(limit.as_millis() as u64),
            _ => None,
        },
        memory_limit_kib: problem.memory_limit() / 1024,
        is_contestants: problem.origin().is_contestants,
        interactor,
        settings: settings.map(FilePath::of),
        files: Vec::from_iter(files.iter().map(FilePath::of)),
        cases: problem.cases().iter().map(case).collect(),
        absent_cases: problem.description().absent.count,
        new_case: new_case(problem),
        solutions: solutions.map(|it| list_solution(problem, it)).collect(),
    }
}

fn list_solution(problem: &Problem, solution: &Solution) -> ListedSolution {
    let (program, languages) = (&solution.program, problem.languages());
    let mut brute_force = None;
    if problem.origin().is_contestants {
        brute_force = brute_force_for(&program.path, languages);
    }
    ListedSolution {
        id: solution.id.to_string(),
        path: FilePath::of(&program.path),
        files: Vec::from_iter(files_of(program, languages).iter().map(FilePath::of)),
        brute_force: brute_force.map(FilePath::of),
    }
}

/// Where another answer would be written, unless the case's files are not the user's own.
fn new_answer(case: &CaseSpec, cache: &Cache) -> Option<FilePath> {
    let input = case.stored_input()?;
    if !case.is_stored() || cache.holds(input) {
        return None;
    }
    Some(match case.stored_answer() {
        Some(answer) => FilePath::of(answer),
        None => FilePath::of(names::new_answer_path(input)),
    })
}

/// The files that `judge add SOURCE` would write.
fn new_case(problem: &Problem) -> Option<NewCasePaths> {
    let origin = problem.origin();
    if origin.tests.is_some() || origin.unpacked.is_some() {
        return None;
    }
    let [input, answer] = if origin.name.is_none() {
        setter::paths_beside(origin, None).ok()?
    } else {
        let (paths, _) = setter::next_case_in_mine(problem).ok()?;
        [paths.input, paths.answer]
    };
    Some(NewCasePaths {
        input: FilePath::of(input),
        answer: FilePath::of(answer),
    })
}
