//! Checks a package's cases against its recipes, and against the hashes that its authors recorded.

use std::collections::HashSet;

use super::{CheckContext, faults_or};
use judge_base::model::text::listed;
use judge_base::model::{Code, Finding, Result};
use judge_engine::generate::{Mismatch, mismatches};

pub fn check(context: &CheckContext) -> Result<Vec<Finding>> {
    let (authoring, cases) = (context.problem.authoring(), context.cases);
    // Our own layout has a lock, and `generated.rs` checks it.
    if context.problem.is_native() {
        return Ok(Vec::new());
    }
    let found = mismatches(context.jury, context.ready, &Vec::from_iter(0..cases.len()))?;
    let mut findings = Vec::new();
    for (&mismatch, names) in &found.names {
        let code = match mismatch {
            Mismatch::UnlikeKnownHash => Code::GeneratedNotReproducible,
            Mismatch::Varying | Mismatch::NotCompared => Code::StoredUnlikeRecipe,
            _ => Code::GeneratedStale,
        };
        findings.push(code.about_all(names, found.message(mismatch)));
    }
    let Some(known) = &authoring.known_hashes else {
        return Ok(findings);
    };
    let ids: HashSet<_> = cases.iter().map(|case| case.id.as_str()).collect();
    let mut unmade = Vec::from_iter(known.by_name.keys());
    unmade.retain(|name| {
        name.rsplit_once('.')
            .is_none_or(|(id, _)| !ids.contains(id))
    });
    if !unmade.is_empty() {
        let message = format!("in hash.json, and made by no test: {}", listed(&unmade));
        findings.push(Code::GeneratedObsolete.about_all(&unmade, message));
    }
    let files = known.by_name.len();
    let success = Code::GeneratedUpToDate.counts(files, "file", "as hash.json records");
    Ok(faults_or(findings, success))
}
