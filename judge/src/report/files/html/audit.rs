//! The data of the page of `judge check`: the table of problems, and then their findings.

use serde_json::{Value, json};

use super::data::PAGE_SIZE;
use crate::report::explain;
use crate::report::files::{INCOMPLETE, plain_error};
use crate::report::findings::{audit_conclusion, mark_of};
use crate::report::line::{Line, Tone};
use crate::report::overview::{COLUMNS, OverviewTable};
use judge_base::model::text::{escape, shorten};
use judge_base::model::{Audit, Finding, ProblemAudit};

const LONGEST_MESSAGE: usize = 8000;

pub fn page(audit: &Audit) -> Value {
    let table = OverviewTable::of(audit);
    let mut notes = Vec::from_iter(audit.warnings.iter().map(escape));
    if !audit.complete {
        notes.push(INCOMPLETE.to_owned());
    }
    json!({
        "title": audit.title.as_ref().map(escape),
        "conclusion": Line::new(if audit.ok { Tone::Good } else { Tone::Bad }, audit_conclusion(audit)),
        "errors": Vec::from_iter(audit.errors.iter().map(plain_error)),
        "notes": notes,
        "table": {"columns": COLUMNS, "rows": table.rows, "notes": table.notes},
        "problems": Vec::from_iter(audit.problems.iter().map(problem)),
    })
}

fn problem(problem: &ProblemAudit) -> Value {
    json!({
        "name": escape(format!("{} {}", problem.letter, problem.id).trim_start()),
        "findings": Vec::from_iter(problem.findings.iter().map(finding)),
    })
}

fn finding(finding: &Finding) -> Value {
    let message = shorten(&finding.message, LONGEST_MESSAGE);
    let mut lines = Vec::from_iter(message.lines().map(Line::plain));
    if let Some(case) = &finding.case {
        lines.extend(explain::case(case, PAGE_SIZE));
    }
    json!({"mark": mark_of(finding.level).sign(), "lines": lines})
}
