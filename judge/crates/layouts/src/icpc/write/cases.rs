//! Writing the cases of an ICPC package, in a folder of `data/` for each group.

use std::collections::HashMap;

use crate::export::{CaseOrigins, ExportFolder, ExportedProblem, PackageLayout, plain_name};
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
            let key = (index, &group.checker_args);
            let first_folder = *first_folders.entry(key).or_insert(folder);
            if first_folder != folder && problem.target.follows_links {
                let up = "../".repeat(folder.split('/').count());
                out.link(&path("in"), &format!("{up}{first_folder}/{name}.in"))?;
                out.link(&path("ans"), &format!("{up}{first_folder}/{name}.ans"))?;
            } else {
                out.copy_data(&path("in"), Some(&case.input), problem.raw)?;
                out.copy_data(&path("ans"), case.answer.as_deref(), problem.raw)?;
            }
            if folder == SAMPLES
                && let Some(dialogue) = problem.dialogues.get(&index)
            {
                out.copy_data(&path("interaction"), Some(dialogue), false)?;
                // The 2025-09 format demands these two beside a dialogue.
                if problem.target.layout == PackageLayout::Current {
                    out.copy_data(&path("in.download"), Some(&case.input), problem.raw)?;
                    out.write_text(&path("ans.download"), "")?;
                }
            }
            origins.insert(Id::new(format!("{folder}/{name}")), index);
        }
    }
    Ok(origins)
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
