//! Writing the cases of an ICPC package, in a folder of `data/` for each group.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::export::{CaseOrigins, ExportFolder, ExportedProblem, plain_name};
use judge_base::model::{Id, Result, SAMPLES};

pub fn write(problem: &ExportedProblem, out: &ExportFolder) -> Result<CaseOrigins> {
    let mut origins = CaseOrigins::new();
    // A case that is in several groups is stored in the first, and linked from the others. Tools
    // run a linked case only once, so groups whose checker has other arguments need their own copy.
    let mut first_folders = HashMap::new();
    for group in &problem.groups {
        let folder = &group.folder;
        for &index in &group.cases {
            let case = &problem.cases[index];
            let name = case_name(problem, index);
            let path = |extension: &str| format!("data/{folder}/{name}.{extension}");
            let list = group.checker_args.list_of(index);
            let key = (index, &group.checker_args.passed, list);
            let first_folder = *first_folders.entry(key).or_insert(folder);
            if first_folder != folder && problem.target.follows_links {
                let up = "../".repeat(folder.split('/').count());
                out.link(&path("in"), &format!("{up}{first_folder}/{name}.in"))?;
                out.link(&path("ans"), &format!("{up}{first_folder}/{name}.ans"))?;
            } else {
                out.copy_data(&path("in"), Some(&case.input), problem.raw)?;
                let answer = case.answer.as_deref();
                out.copy_with_heading(&path("ans"), (list, None), answer, problem.raw)?;
            }
            if folder == SAMPLES {
                write_shown_files(problem, index, &path, out)?;
            }
            origins.insert(Id::new(format!("{folder}/{name}")), index);
        }
    }
    for (name, file) in &problem.unjudged_samples {
        out.copy_data(&format!("data/{SAMPLES}/{name}"), Some(file), problem.raw)?;
    }
    Ok(origins)
}

/// Writes the files that show a sample. `path` gives the name for an extension.
fn write_shown_files(
    problem: &ExportedProblem,
    index: usize,
    path: &dyn Fn(&str) -> String,
    out: &ExportFolder,
) -> Result<()> {
    let files = &problem.shown_files[&index];
    let file = |extension: &str| files.get(extension).map(PathBuf::as_path);
    if let Some(dialogue) = file("interaction") {
        out.copy_data(&path("interaction"), Some(dialogue), false)?;
    }
    if !problem.target.has_shown_files {
        return Ok(());
    }
    for (extension, file) in files {
        if *extension != "interaction" {
            out.copy_data(&path(extension), Some(file), problem.raw)?;
        }
    }
    // The format demands both downloads beside a dialogue.
    let input = problem.cases[index].input.as_path();
    for (extension, default) in [("in.download", Some(input)), ("ans.download", None)] {
        if file("interaction").is_some() && file(extension).is_none() {
            out.copy_data(&path(extension), default, problem.raw)?;
        }
    }
    Ok(())
}

/// The case's number, which keeps the order, followed by the words of its id: `07-large-b`.
fn case_name(problem: &ExportedProblem, index: usize) -> String {
    let width = problem.cases.len().to_string().len();
    let number = format!("{:0width$}", index + 1);
    let id = &problem.cases[index].id;
    let short_id = id.strip_prefix("secret/").or(id.strip_prefix("sample/"));
    let words = plain_name(short_id.unwrap_or(id));
    if words.bytes().all(|byte| byte.is_ascii_digit()) {
        number
    } else {
        format!("{number}-{words}")
    }
}
