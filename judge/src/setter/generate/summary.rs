//! What `judge gen` did to each case, and the findings that say so.

use judge_base::model::text::{count, listed};
use judge_base::model::{Code, Finding, Id};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    None,
    /// The input was written, with its answer if it needs one.
    Input,
    /// Only the answer is new.
    Answer,
    /// The lock got the hashes of a case that is not stored.
    Pinned,
    Removed,
}

pub fn summary(changes: &[(&Id, Change)]) -> Vec<Finding> {
    let with = |wanted: Change| -> Vec<&Id> {
        let same = changes.iter().filter(|(_, change)| *change == wanted);
        same.map(|(id, _)| *id).collect()
    };
    let cases = |ids: &[&Id]| count(ids.len(), "case");
    let mut findings = Vec::new();

    let written = with(Change::Input);
    let message = format!("wrote {}: {}", cases(&written), listed(&written));
    findings.push(Code::Stored.about_all(&written, message));

    for id in with(Change::Answer) {
        findings.push(Code::Stored.about(id, format!("changed the answer of {id}")));
    }

    let pinned = with(Change::Pinned);
    let (number, names) = (cases(&pinned), listed(&pinned));
    let message = format!("pinned {number} in generated.lock, and stored none: {names}");
    findings.push(Code::Stored.about_all(&pinned, message));

    let removed = with(Change::Removed);
    let message = format!("removed what is no longer generated: {}", listed(&removed));
    findings.push(Code::Removed.about_all(&removed, message));

    findings.push(Code::GeneratedUpToDate.counts(with(Change::None).len(), "case", "up to date"));
    findings.retain(|finding| finding.count > 0);
    findings
}
