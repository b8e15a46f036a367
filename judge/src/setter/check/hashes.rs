//! Checks the cases against the hashes that the problem's authors recorded, as in Library Checker's
//! `hash.json`.

use std::io::{BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::CheckContext;
use judge_base::model::paths::name_of;
use judge_base::model::text::listed;
use judge_base::model::{Code, Context, Finding, KnownHashes, Result};
use judge_base::sys::files;

fn sha256(path: &Path) -> Result<String> {
    let mut file = BufReader::with_capacity(1 << 16, files::open(path)?);
    let mut hasher = Sha256::new();
    while let chunk @ [_, ..] = file.fill_buf().at(path)? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    let digest = hasher.finalize();
    Ok(digest.iter().map(|byte| format!("{byte:02x}")).collect())
}

pub fn check(context: &CheckContext) -> Result<Vec<Finding>> {
    let (session, problem, cases) = (context.session, context.problem, context.cases);
    let Some(KnownHashes { file, by_name }) = &problem.authoring().known_hashes else {
        return Ok(Vec::new());
    };
    let mut made = Vec::new();
    for case in cases {
        made.push((format!("{}.in", case.id), &case.input));
        if let Some(answer) = &case.answer {
            made.push((format!("{}.out", case.id), answer));
        }
    }
    let hashes = session.map(&made, |_, (_, path)| sha256(path))?;
    let (mut differing, mut unknown, mut unmade) = (Vec::new(), Vec::new(), by_name.clone());
    for ((name, _), hash) in made.iter().zip(hashes) {
        match unmade.remove(name) {
            Some(known) if known != hash? => differing.push(name),
            Some(_) => {}
            None => unknown.push(name),
        }
    }
    let (file, unmade) = (name_of(file), Vec::from_iter(unmade.keys()));
    let other_bytes = format!("other bytes than {file} records");
    let made_by_none = format!("in {file}, and made by no test");
    let mut faults = Vec::new();
    for (code, names, state) in [
        (Code::GeneratedNotReproducible, differing, other_bytes),
        (Code::GeneratedStale, unknown, format!("not in {file}")),
        (Code::GeneratedObsolete, unmade, made_by_none),
    ] {
        if !names.is_empty() {
            faults.push(code.about_all(&names, format!("{state}: {}", listed(&names))));
        }
    }
    let success = Code::GeneratedUpToDate.counts(made.len(), "file", &format!("as {file} records"));
    Ok(super::faults_or(faults, success))
}
