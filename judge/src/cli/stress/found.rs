//! Writes a failing input into the cache, or to the file that `--out` names.

use std::fs;
use std::path::Path;

use crate::report::{self, KeptInput};
use judge_base::cache::{Cache, Key};
use judge_base::model::paths::display_path;
use judge_base::model::{Context, Result};
use judge_base::sys::write::{self, Existing};
use judge_base::testdata::names::CaseFile;
use judge_layouts::answers_beside;

/// Puts an input and its answer into the cache, which leaves the user's folders as they are.
pub fn keep_in_cache(cache: &Cache, input: &[u8], answer: Option<&[u8]>) -> Result<KeptInput> {
    const NAME: &str = "found";
    let file = |folder: &Path, kind: CaseFile| folder.join(NAME).with_extension(kind.extension());
    let draft = cache.draft()?;
    for (kind, bytes) in [(CaseFile::Input, Some(input)), (CaseFile::Answer, answer)] {
        if let Some(bytes) = bytes {
            let path = file(&draft.path, kind);
            fs::write(&path, bytes).at(&path)?;
        }
    }
    let key = Key::of("found input")
        .with(input)
        .with_value(answer.is_some())
        .with(answer.unwrap_or_default());
    let entry = cache.publish(key, draft)?;
    Ok(KeptInput {
        input: file(&entry.path, CaseFile::Input),
        answer: answer.map(|_| file(&entry.path, CaseFile::Answer)),
    })
}

/// Writes the input. `NAME.in` gets its answer too, which makes it a case for `judge run`.
pub fn write_out(path: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<()> {
    let mut backups = write::write_named(path, input, Existing::Keep)?;
    let mut text = format!("wrote {}", display_path(path));
    if CaseFile::of(path) == Some(CaseFile::Input) {
        if let Some(answer) = answer {
            let answer_path = path.with_extension(CaseFile::Answer.extension());
            backups.extend(write::write([(&answer_path, answer, Existing::Keep)])?);
            text += &format!(" and {}", display_path(&answer_path));
        } else {
            // The answer to an earlier input would fail a right solution on this one.
            for earlier in answers_beside(path) {
                backups.extend(write::set_aside(&earlier)?);
            }
        }
    }
    for backup in backups {
        report::print_advice(&backup.to_string());
    }
    report::print_good(&text);
    Ok(())
}
