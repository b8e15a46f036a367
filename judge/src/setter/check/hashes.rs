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
    let (mut file, mut hasher) = (
        BufReader::with_capacity(1 << 16, files::open(path)?),
        Sha256::new(),
    );
    while let chunk @ [_, ..] = file.fill_buf().at(path)? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}

pub fn check(
    &CheckContext {
        session,
        problem,
        cases,
        ..
    }: &CheckContext,
) -> Result<Vec<Finding>> {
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
    let faults = [
        (
            Code::GeneratedNotReproducible,
            differing,
            format!("other bytes than {file} records"),
        ),
        (Code::GeneratedStale, unknown, format!("not in {file}")),
        (
            Code::GeneratedObsolete,
            unmade,
            format!("in {file}, and made by no test"),
        ),
    ];
    let faults = faults
        .into_iter()
        .filter(|(_, names, _)| !names.is_empty())
        .map(|(code, names, state)| code.about_all(&names, format!("{state}: {}", listed(&names))));
    Ok(super::faults_or(
        faults.collect(),
        Code::GeneratedUpToDate.counts(made.len(), "file", &format!("as {file} records")),
    ))
}
