//! The reference and the `[[solutions]]` of `info.toml`, with what each is expected to get.

use std::sync::Arc;

use super::ProblemFolder;
use super::info::SolutionKeys;
use crate::ignored;
use crate::toml_text::TomlText;
use judge_base::model::WarningKind::IgnoredSolutions;
use judge_base::model::{
    Description, Expectation, ExpectationRule, FileAccess, GraderFiles, Id, Program, Result,
    Solution, Verdict, Verdicts,
};
use judge_base::sys::listing;

const REFERENCE: &str = "correct.cpp";

// Library Checker's tools limit neither memory nor output, so too much of either ends as a crash or
// as a timeout.
const MLE_OR_OLE: Verdicts = Verdicts::of(Verdict::MemoryLimit).with(Verdict::OutputLimit);
const RE: Verdicts = MLE_OR_OLE.with(Verdict::RuntimeError);
const TLE: Verdicts = MLE_OR_OLE.with(Verdict::TimeLimit);
const WA: Verdicts = Verdicts::of(Verdict::WrongAnswer);

pub(super) fn read(
    folder: &ProblemFolder,
    problem: &mut Description,
    listed: &[SolutionKeys],
) -> Result<()> {
    let program = |name: &str| Program {
        // The solutions share a folder, and must not be taken for each other's modules.
        file_access: FileAccess::Paths,
        ..folder.program(&format!("sol/{name}"))
    };
    let solutions = &mut problem.solutions;
    let (id, reference) = (Id::new(REFERENCE), program(REFERENCE));
    problem.authoring.reference = Some(reference.clone());
    solutions.push(Solution::new(id, reference, Expectation::accepted()));
    for keys in listed {
        let name = keys.name.get_ref();
        if name == REFERENCE {
            continue;
        }
        let mut program = program(name);
        if !program.path.is_file() {
            let message = format!("there is no sol/{name}");
            return Err(folder.info_file.error(keys.name.span(), message));
        }
        if keys.function {
            let files = listing::entries(&folder.path.join("grader"))?;
            program.grader = Some(Arc::new(GraderFiles {
                by_language: [("cpp".to_owned(), files)].into(),
                module: None,
                constants: Arc::default(),
            }));
        }
        let expectation = expectation(keys, folder.info_file)?;
        solutions.push(Solution::new(Id::new(name), program, expectation));
    }
    let mut unlisted = listing::entries(&folder.path.join("sol"))?;
    unlisted.retain(|file| {
        problem.languages.knows(file) && !solutions.iter().any(|it| it.program.path == *file)
    });
    let what = "solutions that info.toml does not list";
    let warning = ignored::warning(IgnoredSolutions, what, unlisted, folder.path);
    problem.warnings.extend(warning);
    Ok(())
}

fn expectation(keys: &SolutionKeys, file: &TomlText) -> Result<Expectation> {
    let mut required = Verdicts::NONE;
    if let Some(code) = &keys.expect {
        required = match Verdict::earned(code.get_ref()) {
            Some(Verdict::Accepted) => Verdicts::NONE,
            Some(Verdict::WrongAnswer) => WA,
            Some(Verdict::TimeLimit) => TLE,
            Some(Verdict::RuntimeError) => RE,
            _ => return Err(file.error(code.span(), format!("`{code}` is not WA, TLE or RE"))),
        };
    }
    let mut permitted = required.union(Verdicts::ACCEPTED);
    for (is_allowed, verdicts) in [
        (keys.allow_wa, WA),
        (keys.allow_re, RE),
        (keys.allow_tle, TLE),
    ] {
        if is_allowed {
            permitted = permitted.union(verdicts);
        }
    }
    Ok(ExpectationRule::new(permitted, required).into())
}
