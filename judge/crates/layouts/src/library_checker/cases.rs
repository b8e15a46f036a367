//! The `[[tests]]` of `info.toml`. Each gives the cases `STEM_00`, `STEM_01` and so on.

use std::collections::HashSet;
use std::path::Path;

use super::ProblemFolder;
use super::info::TestKeys;
use crate::parts::MAX_RECIPES;
use crate::{ignored, parts};
use judge_base::model::WarningKind::IgnoredCases;
use judge_base::model::paths::{extension_of, stem_of};
use judge_base::model::{Answer, Description, Generator, GeneratorOutput, Id, Input, Result};
use judge_base::sys::listing;

pub(super) fn read(
    folder: &ProblemFolder,
    problem: &mut Description,
    tests: &[TestKeys],
) -> Result<()> {
    let (mut used_files, mut stems) = (HashSet::new(), HashSet::new());
    for TestKeys { name, number } in tests {
        let fail = |cause: String| Err(folder.info_file.error(name.span(), cause));
        let stem = stem_of(Path::new(name.get_ref()));
        let is_stored = extension_of(Path::new(name.get_ref())) == "in";
        if problem.cases.len().saturating_add(*number) > MAX_RECIPES {
            return fail(format!("the tests have more than {MAX_RECIPES} cases"));
        }
        if *number > 0 && !stems.insert(stem.clone()) {
            return fail(format!("an earlier test is named `{stem}` too"));
        }
        for index in 0..*number {
            let id = Id::new(format!("{stem}_{index:02}"));
            let (source, input) = if is_stored {
                let source = format!("gen/{id}.in");
                let input = Input::Stored(folder.path.join(&source));
                (source, input)
            } else {
                let source = format!("gen/{name}");
                let generator = Generator {
                    program: folder.program(&source),
                    // The index is the generator's seed.
                    args: vec![index.to_string()],
                    asked_by: Some((folder.info_file.path.clone(), format!("\"{name}\""))),
                    ..Generator::default()
                };
                let input = Input::generated_by(generator, GeneratorOutput::Stdout);
                (source, input)
            };
            if !folder.path.join(&source).is_file() {
                return fail(format!("there is no {source}"));
            }
            used_files.insert(folder.path.join(source));
            if stem == "example" {
                problem.authoring.samples.insert(id.clone());
            }
            let case = parts::case(id, input, Answer::Generated);
            problem.cases.push(case);
        }
    }
    let mut unused = listing::entries(&folder.path.join("gen"))?;
    unused.retain(|file| {
        ["in", "cpp"].contains(&extension_of(file).as_str()) && !used_files.contains(file)
    });
    let what = "what no test of info.toml uses";
    let warning = ignored::warning(IgnoredCases, what, unused, folder.path);
    problem.warnings.extend(warning);
    Ok(())
}
