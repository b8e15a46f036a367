//! Whether the cases are, byte for byte, those that the problem's authors got.

use std::io::{BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use judge_base::model::paths::name_of;
use judge_base::model::text::listed;
use judge_base::model::{Case, Code, Context, Finding, KnownHashes, Problem, Result};
use judge_base::sys::files;
use judge_engine::Session;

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

pub fn agreement(session: &Session, problem: &Problem, cases: &[Case]) -> Result<Vec<Finding>> {
    let Some(KnownHashes { file, by_name }) = &problem.authoring().known_hashes else {
        return Ok(Vec::new());
    };
    let named = |case: &Case| {
        [
            Some(("in", case.input.clone())),
            case.answer.clone().map(|answer| ("out", answer)),
        ]
        .into_iter()
        .flatten()
        .map(|(extension, path)| (format!("{}.{extension}", case.id), path))
        .collect::<Vec<_>>()
    };
    let made: Vec<_> = cases.iter().flat_map(named).collect();
    let hashes = session.map(&made, |_, (_, path)| sha256(path))?;
    let (mut differing, mut unknown, mut left) = (Vec::new(), Vec::new(), by_name.clone());
    for ((name, _), hash) in made.iter().zip(hashes) {
        match left.remove(name) {
            Some(known) if known != hash? => differing.push(name),
            Some(_) => {}
            None => unknown.push(name),
        }
    }
    let (file, left) = (name_of(file), Vec::from_iter(left.keys()));
    let faults = [
        (
            Code::GeneratedNotReproducible,
            differing,
            format!("other bytes than {file} records"),
        ),
        (Code::GeneratedStale, unknown, format!("not in {file}")),
        (
            Code::GeneratedObsolete,
            left,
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
