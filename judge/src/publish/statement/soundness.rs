//! What `judge check` says of a problem's statements and editorials.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::document::{Document, DocumentKind};
use super::markup::Markup;
use super::render;
use super::scripts::Script;
use judge_base::model::paths::name_of;
use judge_base::model::text::listed;
use judge_base::model::{Code, Error, Finding, Problem};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::listing;
use judge_base::wording::ContestPhrases;

/// A package, which is a problem in someone else's layout, has statements that were written for
/// other tools, so it gets no findings.
pub fn soundness(problem: &Problem) -> Vec<Finding> {
    if !problem.is_native() {
        return Vec::new();
    }
    let (mut faults, mut advice) = (Vec::new(), Vec::from_iter(unstated_language(problem)));
    let (mut is_tried, mut all_are_read) = (false, true);
    for kind in [DocumentKind::Statement, DocumentKind::Editorial] {
        advice.extend(unprinted_files(problem, kind));
        let documents = match Document::all(problem, kind, &ContestPhrases::new()) {
            Ok(documents) => documents,
            Err(fault) => {
                faults.push(fault);
                continue;
            }
        };
        let mut original = None;
        for document in documents {
            let name = name_of(&document.path);
            let refusal = |fault: &Error| {
                let message = format!("`judge statement` refuses {fault}");
                Code::StatementUnprintable.about(&name, message)
            };
            let mut rendered = match render(&document, Markup::Html) {
                Ok(rendered) => rendered,
                Err(fault) => {
                    advice.push(refusal(&fault));
                    all_are_read &= kind != DocumentKind::Statement;
                    continue;
                }
            };
            rendered.faults.dedup();
            // A text that takes nothing from the problem may be written for another tool.
            if rendered.uses_placeholders {
                is_tried |= kind == DocumentKind::Statement;
                faults.append(&mut rendered.faults);
            }
            if let Some(fault) = rendered.faults.first() {
                advice.push(refusal(fault));
            } else if let Some(tag) = &rendered.html_tag {
                let message = format!("{name} has HTML, such as {tag}, which is printed as text");
                advice.push(Code::StatementUnprintable.about(&name, message));
            }
            if kind == DocumentKind::Statement {
                let bounds = (name, numbers_in_bounds(&rendered.formulas));
                let original = original.get_or_insert(bounds.clone());
                advice.extend(other_bounds(&bounds, original));
            }
        }
    }
    let finding = |fault: &Error| Code::StatementFaulty.about(&fault.path, fault);
    let mut findings = Vec::from_iter(faults.iter().map(finding));
    if findings.is_empty() && is_tried && all_are_read {
        findings.push(Code::StatementSound.says("the statement's names and maths are sound"));
    }
    [findings, advice].concat()
}

/// The numbers from 10 on that stand in inequalities, each with any power.
fn numbers_in_bounds(formulas: &[String]) -> BTreeSet<String> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\d+·)?\d\d+(\^\d+)?|\d\^\d+").expect("the pattern is fixed")
    });
    let is_bound = |formula: &&String| {
        [r"\le", r"\ge", "<", ">", "≤", "≥"]
            .iter()
            .any(|it| formula.contains(it))
    };
    let mut numbers = BTreeSet::new();
    for formula in formulas.iter().filter(is_bound) {
        let text = formula
            .replace(r"\cdot", "·")
            .replace(r"\times", "·")
            .replace(r"\,", "");
        let text = text.replace(r"\ ", "").replace(['{', '}', ' ', '~'], "");
        numbers.extend(NUMBER.find_iter(&text).map(|it| it.as_str().to_owned()));
    }
    numbers
}

/// Advice on a translation whose bounds have a number that the original's lack. Each argument is a
/// file's name with its numbers.
fn other_bounds(
    (name, own): &(String, BTreeSet<String>),
    (original, known): &(String, BTreeSet<String>),
) -> Option<Finding> {
    let new = Vec::from_iter(own.difference(known));
    let message = format!(
        "{name} has {} in a bound, and {original} has not",
        listed(&new)
    );
    (!new.is_empty()).then(|| Code::StatementDisagrees.about(name, message))
}

/// Advice on a `statement.md` that counts as English, and is mostly in another script.
pub fn unstated_language(problem: &Problem) -> Option<Finding> {
    let path = problem.origin().path.join("statement.md");
    let text = read_text(&path, MAX_CONFIG_BYTES).ok()?;
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    let others = letters()
        .filter(|c| Script::of(*c) != Script::Latin)
        .count();
    // Formulas and placeholders have Latin letters in any language.
    let is_english = problem.description().about.language.is_none();
    (is_english && others * 4 > letters().count()).then(|| {
        let message = "statement.md counts as English, and is in another script; \
            give its `language` under [about]";
        Code::StatementLanguageUnknown.about("statement.md", message)
    })
}

/// Advice on each file that is named like a translation, and is none.
fn unprinted_files(problem: &Problem, kind: DocumentKind) -> Vec<Finding> {
    let entries = listing::entries(&problem.origin().path).unwrap_or_default();
    let mut names = Vec::from_iter(entries.iter().map(|path| name_of(path)));
    names.retain(|name| name.starts_with(&format!("{}.", kind.name())) && name.ends_with(".md"));
    names.retain(|name| kind.files(problem).iter().all(|file| file.path != *name));
    names.sort();
    let finding = |name: &String| {
        let message = format!("{name} is never printed, since its name has no language's code");
        Code::StatementLanguageUnknown.about(name, message)
    };
    names.iter().map(finding).collect()
}
