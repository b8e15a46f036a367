//! Our own layout: a folder with a `problem.toml`, the *manifest*. It is the only layout that the
//! judge stores cases in.
//!
//! Start at [`read`]. `manifest` declares the keys, and `reader` gives them their meaning, with
//! `programs`, `inputs` and `generate` for the larger tables. `testdata` and `solutions` then read
//! the folders of those names.

mod command;
mod constants;
mod data_files;
mod documents;
mod expect;
mod generate;
mod inputs;
mod manifest;
mod mix;
mod programs;
mod reader;
mod script;
mod solutions;
mod testdata;

use std::path::Path;

use crate::companion;
use crate::toml_text::TomlText;
pub use command::command_in;
use expect::ExpectTable;
use judge_base::model::{Description, Error, Faults, Scoring, Subtasks, ok_if_no_faults};
pub(crate) use manifest::Manifest;
pub use manifest::schema;
pub use mix::UnpinnedCases;
use reader::ManifestReader;

/// Reads the problem in a folder. Faults that leave the rest readable go to `faults`.
pub(crate) fn read(
    problem: &mut Description,
    folder: &Path,
    unpinned: UnpinnedCases,
    faults: &mut Faults,
) -> Result<(), Faults> {
    let file = &TomlText::read(&folder.join("problem.toml"))?;
    let mut manifest: Manifest = file.parse()?;
    let folders = testdata::DataFolders::of(folder)?;
    problem.origin.test_data.push(folders.testdata.clone());
    problem.origin.folders.push(folders.solutions.clone());
    problem.authoring.testdata = Some(folders.testdata.clone());
    // These two keys are about solutions, which are read last.
    let expected = std::mem::take(&mut manifest.expect);
    let reference = manifest.reference.take();
    ManifestReader::read(manifest, file, problem, faults);
    documents::add_all(&mut problem.about, folder)?;

    testdata::add_stored(problem, &folders.testdata, faults);
    testdata::add_ungenerated(problem, &folders.testdata, unpinned, faults);
    if let Scoring::Subtasks(declared) = &problem.scoring {
        let subtasks = Subtasks::new(declared);
        for case in &mut problem.cases {
            case.rules = subtasks.rules_of(&case.id);
        }
    }

    let table = ExpectTable::new(expected, &problem.subtasks(), file, faults);
    solutions::add_all(problem, &folders.solutions, table, faults);
    // An imported problem holds a contestant's attempts. None of them is taken for right just
    // because it is the only solution, and the contestant's own inputs need no answers.
    let is_imported = companion::is_import(&file.text);
    problem.origin.is_contestants = is_imported;
    let all = &problem.solutions;
    problem.authoring.reference = match reference {
        Some(name) => solutions::named(all, &folders.solutions, &name, file)
            .map_err(|fault| faults.push(fault))
            .ok(),
        None if is_imported => solutions::called_reference(all),
        None => solutions::called_reference(all).or_else(|| solutions::only_right_one(all)),
    };
    problem.answers_are_optional = is_imported && problem.authoring.reference.is_none();
    Ok(())
}

/// Reads the rules file of a loose source, such as `a.problem.toml`. It is a manifest without the
/// keys that need folders of test data and solutions.
pub(crate) fn read_rules(problem: &mut Description, path: &Path) -> Result<(), Faults> {
    let file = TomlText::read(path)?;
    let manifest: Manifest = file.parse()?;
    if !manifest.group.is_empty()
        || !manifest.generate.is_empty()
        || !manifest.expect.is_empty()
        || manifest.reference.is_some()
    {
        let message =
            "groups, generators, expectations and a reference need a problem of their own";
        let remedy = "`judge new ID` starts one";
        return Err(Error::at(path, message).remedy(remedy).into());
    }
    let mut faults = Faults::new();
    ManifestReader::read(manifest, &file, problem, &mut faults);
    ok_if_no_faults(faults, ())
}
