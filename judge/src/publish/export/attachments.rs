//! The attachments of an export: the files that contestants can download.

use std::collections::{BTreeMap, BTreeSet};

use super::context::{ExportContext, read_bytes, read_folder};
use super::samples;
use crate::publish::statement::EDITORIAL_MARK;
use judge_base::model::paths::name_of;
use judge_base::model::{Faults, Result};
use judge_layouts::export::{ExportTarget, FileMap, is_plain_file_name};

/// `att` is CMS's name for the folder.
pub const ATTACHMENT_FOLDERS: [&str; 2] = ["attachments", "att"];

/// The problem's own attachments, and the samples that the target cannot show.
pub fn export(context: &ExportContext) -> Result<FileMap, Faults> {
    let root = context.problem.origin().folder();
    let mut files = FileMap::new();
    for folder in ATTACHMENT_FOLDERS {
        for (path, content) in read_folder(&root.join(folder))? {
            add(context, &mut files, path, content)?;
        }
    }
    leave_out_editorials(context, &mut files)?;
    add_samples(context, &mut files)?;
    Ok(flattened(context, files)?)
}

/// Refuses a file that would replace a different one.
fn add(context: &ExportContext, files: &mut FileMap, name: String, content: Vec<u8>) -> Result<()> {
    if files.get(&name).is_some_and(|other| *other != content) {
        let feature = format!("two attachments that are both `{name}` there");
        return Err(context.refusal(feature).remedy("rename one"));
    }
    files.insert(name, content);
    Ok(())
}

fn add_samples(context: &ExportContext, files: &mut FileMap) -> Result<()> {
    let (problem, target) = (context.problem, context.target);
    let mut stems = BTreeSet::new();
    for case in &context.cases {
        if samples::is_declared(problem, case) && !context.is_sample(case) {
            let stem = samples::free_stem(&case.id, &mut stems);
            for (extension, file) in samples::as_in_statement(problem, case) {
                let path = format!("samples/{stem}.{extension}");
                add(context, files, path, read_bytes(&file)?)?;
            }
            context.note(format!(
                "{} is a secret case there, since {target} would show its judged files; what the \
                 statement shows of it is attached",
                case.id
            ));
        }
    }
    for (name, file) in samples::unjudged_files(problem) {
        if !samples::is_shown_by(&target, &name) {
            context.note(format!(
                "{name} is attached, since {target} shows no such sample"
            ));
            add(
                context,
                files,
                format!("samples/{name}"),
                read_bytes(&file)?,
            )?;
        }
    }
    Ok(())
}

/// The files in one flat folder, which is all that any target takes. Files that share a name keep
/// their folders in it: `a/x.txt` becomes `a-x.txt`.
fn flattened(context: &ExportContext, files: FileMap) -> Result<FileMap> {
    let target = context.target;
    let mut uses = BTreeMap::<_, usize>::new();
    for path in files.keys() {
        *uses.entry(name_of(path.as_ref())).or_default() += 1;
    }
    let mut flat = FileMap::new();
    for (path, content) in files {
        let mut wanted = name_of(path.as_ref());
        if uses[&wanted] > 1 {
            wanted = path.replace('/', "-");
        }
        let name = attachment_name(&target, &wanted, &content);
        if name != wanted {
            context.note(format!(
                "{wanted} is attached as {name}, since {target} takes no such name"
            ));
        }
        add(context, &mut flat, name, context.with_constants(content))?;
    }
    Ok(flat)
}

/// Takes out each file that is named like an editorial, or is a copy or a print of one.
fn leave_out_editorials(context: &ExportContext, files: &mut FileMap) -> Result<()> {
    let (problem, mut editorials) = (context.problem, Vec::new());
    for file in &problem.description().about.editorials {
        editorials.push(read_bytes(&problem.origin().folder().join(&file.path))?);
    }
    files.retain(|name, content| {
        let is_copy = !content.is_empty() && editorials.contains(content);
        let is_printed = memchr::memmem::find(content, EDITORIAL_MARK.as_bytes()).is_some();
        let is_editorial = is_copy || is_printed || name.to_lowercase().contains("editorial");
        if is_editorial {
            context.note(format!(
                "{name} is not attached, since it seems to be an editorial"
            ));
        }
        !is_editorial
    });
    Ok(())
}

/// The name that is closest to `wanted`, of those that the target takes.
fn attachment_name(target: &ExportTarget, wanted: &str, content: &[u8]) -> String {
    let mut name = wanted.replace(
        |c: char| !c.is_ascii_alphanumeric() && !".-".contains(c),
        "_",
    );
    if !is_plain_file_name(&name) {
        name.insert(0, '_');
    }
    if let Some(most) = target.max_attachment_extension
        && let Some((_, extension)) = name.rsplit_once('.')
        && extension.len() > most
    {
        let is_text = str::from_utf8(content).is_ok();
        name += if is_text { ".txt" } else { ".bin" };
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attachment_gets_a_name_that_the_target_takes() {
        let (cms, domjudge) = (ExportTarget::CMS, ExportTarget::DOMJUDGE);
        for (target, wanted, content, name) in [
            (cms, "a_b-1.ipynb", b'x', "a_b-1.ipynb"),
            (cms, "città (1).txt", b'x', "citt___1_.txt"),
            (cms, "-a", b'x', "_-a"),
            (domjudge, "Tool.java", b'x', "Tool.java"),
            (domjudge, "Makefile", b'x', "Makefile"),
            (domjudge, "a.ipynb", b'x', "a.ipynb.txt"),
            (domjudge, "A.class", 0xca, "A.class.bin"),
        ] {
            assert_eq!(attachment_name(&target, wanted, &[content]), name);
        }
    }
}
