//! `{{samples}}`: each sample's input and output, or its dialogue, as HTML.
//!
//! A *dialogue* is the record of what an interactor and a right solution said to each other.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::html::escaped;
use judge_base::model::paths::name_of;
use judge_base::model::units::show_size;
use judge_base::model::{Case, CaseSpec, Context, Error, Id, Input, Problem, Result, SAMPLES};
use judge_base::read;
use judge_base::sys::listing;
use judge_engine::generate::{Generators, ReadyCases, Reference, dialogues};
use judge_engine::{Jury, Session};
use judge_layouts::SHOWN_EXTENSIONS;

const MAX_SAMPLE_BYTES: u64 = 64 << 10;
/// With a longer line than this, the output stands below the input and not beside it.
const MAX_PAIRED_COLUMNS: usize = 42;

/// The files that a sample shows.
struct Sample {
    id: Id,
    input: Option<PathBuf>,
    output: Option<PathBuf>,
    /// If there is one, it is shown in place of the other two.
    dialogue: Option<PathBuf>,
}

impl Sample {
    /// `case` is `None` for a sample that is only shown, and never judged.
    fn of(problem: &Problem, id: &Id, case: Option<&Case>) -> Self {
        let public = |extension| shown_file(problem, id, extension);
        let mut sample = Self {
            id: id.clone(),
            input: public("in.statement"),
            output: public("ans.statement").or_else(|| public("out")),
            dialogue: public("interaction"),
        };
        let Some(case) = case else { return sample };
        if problem.task().interactor().is_some() && sample.input.is_none() {
            let recorded = dialogues::file_of(problem, case);
            sample.dialogue.get_or_insert(recorded);
        }
        sample.input.get_or_insert(case.input.clone());
        // An interactor's answer file is no output, and may hold its secrets.
        if problem.task().interactor().is_none() {
            sample.output = sample.output.or(case.answer.clone());
        }
        sample
    }

    fn to_html(&self, problem: &Problem) -> Result<String> {
        if let Some(file) = &self.dialogue {
            if !file.exists() {
                let error = Error::at(file, format!("{} has no dialogue to show", self.id));
                return Err(error.remedy("`judge gen` records it"));
            }
            let recorded = self.read(problem, file)?;
            return dialogue_table(&recorded).map_err(|cause| Error::at(file, cause));
        }
        let mut layout = "paired";
        let mut panels = String::new();
        for (label, file) in [("Input", &self.input), ("Output", &self.output)] {
            let Some(file) = file else { continue };
            let text = self.read(problem, file)?;
            let is_wide = |line: &str| line.chars().count() > MAX_PAIRED_COLUMNS;
            if text.lines().any(is_wide) {
                layout = "stacked";
            }
            let (class, text) = (label.to_lowercase(), preformatted(&text));
            panels += &format!("<div class=\"{class}\"><h3>{label}</h3>{text}</div>");
        }
        Ok(format!("<div class=\"{layout}\">{panels}</div>\n"))
    }

    fn read(&self, problem: &Problem, file: &Path) -> Result<String> {
        let refusal = |cause: &str| {
            let error = Error::at(&problem.origin().path, format!("{} {cause}", self.id));
            error.remedy("move it out of sample/")
        };
        let mut bytes = Vec::new();
        let mut text = read::stored_text(file, problem.is_raw())?.take(MAX_SAMPLE_BYTES + 1);
        text.read_to_end(&mut bytes).at(file)?;
        if bytes.len() as u64 > MAX_SAMPLE_BYTES {
            let limit = show_size(MAX_SAMPLE_BYTES);
            return Err(refusal(&format!("is too long to print: over {limit}")));
        }
        String::from_utf8(bytes).map_err(|_| refusal("cannot be printed, since it is not UTF-8"))
    }
}

/// A file that an ICPC package shows to contestants in place of the jury's.
pub fn shown_file(problem: &Problem, id: &Id, extension: &str) -> Option<PathBuf> {
    let data = problem.authoring().completed_data.as_ref()?;
    let file = id.path_in(data).with_added_extension(extension);
    file.is_file().then_some(file)
}

/// Refuses a generated sample whose generator also writes what contestants are to see of it. Only
/// the input and the answer are kept of a generator's run, so the jury's files would be shown.
pub fn refuse_generated_shown_files(session: &Session, problem: &Problem) -> Result<()> {
    if problem.authoring().completed_data.is_none() {
        return Ok(());
    }
    for index in problem.sample_indices() {
        let CaseSpec { id, input, .. } = &problem.cases()[index];
        let Input::Generated(recipe) = input else {
            continue;
        };
        let generators = Generators::new(session, problem, [&**recipe])?;
        let written = generators.other_files(&mut session.worker(), recipe, &SHOWN_EXTENSIONS)?;
        let is_lost = |extension: &&str| shown_file(problem, id, extension).is_none();
        if let Some(extension) = written.into_iter().find(is_lost) {
            let cause =
                format!("the generator of {id} writes its `.{extension}`, which is not kept");
            let remedy = format!("give the case the key `{extension}`, or store its files");
            return Err(Error::at(&problem.origin().path, cause).remedy(remedy));
        }
    }
    Ok(())
}

pub fn count(problem: &Problem) -> usize {
    problem.sample_indices().len() + only_shown(problem).len()
}

/// A section for each sample.
pub fn to_html(session: &Session, problem: &Problem) -> Result<Vec<String>> {
    let mut samples = judged_samples(session, problem)?;
    for id in only_shown(problem) {
        let html = Sample::of(problem, &id, None).to_html(problem)?;
        let later = samples.iter().position(|(it, _)| it.as_str() > id.as_str());
        samples.insert(later.unwrap_or(samples.len()), (id, html));
    }
    let mut sections = Vec::new();
    for (number, (_, html)) in (1..).zip(&samples) {
        let mut title = "Sample".to_owned();
        if samples.len() > 1 {
            title += &format!(" {number}");
        }
        sections.push(format!(
            "<section class=\"sample\"><h2>{title}</h2>\n{html}</section>\n"
        ));
    }
    Ok(sections)
}

/// An ICPC package's samples that have files for the statement, and no input to judge.
pub fn only_shown(problem: &Problem) -> BTreeSet<Id> {
    let mut ids = BTreeSet::new();
    let Some(data) = &problem.authoring().completed_data else {
        return ids;
    };
    for file in listing::entries(&data.join(SAMPLES)).unwrap_or_default() {
        for ending in [".in.statement", ".interaction"] {
            if let Some(stem) = name_of(&file).strip_suffix(ending) {
                ids.insert(Id::new(format!("{SAMPLES}/{stem}")));
            }
        }
    }
    for index in problem.sample_indices() {
        ids.remove(&problem.cases()[index].id);
    }
    ids
}

/// The HTML of each sample that is a case.
fn judged_samples(session: &Session, problem: &Problem) -> Result<Vec<(Id, String)>> {
    let indices = problem.sample_indices();
    let is_interactive = problem.task().interactor().is_some();
    let sample_of = |case: &Case| Sample::of(problem, &case.id, Some(case));
    let html = |sample: Sample| Ok((sample.id.clone(), sample.to_html(problem)?));
    let stored_case = |index: &usize| problem.cases()[*index].stored();
    let mut stored: Vec<_> = indices.iter().filter_map(stored_case).collect();
    stored.retain(|case| case.answer.is_some() && !is_interactive);
    // If every sample is stored with its answer and none can be stale, no program has to be built.
    if stored.len() == indices.len() && !problem.authoring().says_how_cases_are_made_in(SAMPLES) {
        return stored.iter().map(sample_of).map(html).collect();
    }

    refuse_generated_shown_files(session, problem)?;
    let jury = &Jury::new(session, problem)?;
    let ready = ReadyCases::of_some(jury, indices.iter().copied())?;
    let cases: Vec<_> = indices.iter().map(|index| ready.case(*index)).collect();
    dialogues::refuse_stale(jury, &cases)?;
    let answered = |case: &Case| {
        let mut sample = sample_of(case);
        if is_interactive || sample.output.is_some() || problem.authoring().reference.is_none() {
            return html(sample);
        }
        let reference = Reference::of(session, problem)?;
        let answer = reference.needed_answer(jury, &mut session.worker(), case)?;
        sample.output = Some(answer.path.clone());
        html(sample)
    };
    cases.iter().map(answered).collect()
}

/// A row for each turn. In `recorded`, the interactor's lines start with `<` and the solution's
/// with `>`. A line `---` separates two passes, or runs of the solution.
fn dialogue_table(recorded: &str) -> Result<String, String> {
    let mut lines: Vec<_> = recorded.lines().collect();
    let is_known = |line: &&str| line.starts_with(['<', '>']) || ["", "---"].contains(&line.trim());
    if let Some(position) = lines.iter().position(|line| !is_known(line)) {
        return Err(format!("line {} starts with neither < nor >", position + 1));
    }
    lines.retain(|line| !line.trim().is_empty());
    let mut rows = String::new();
    for turn in lines.chunk_by(|one, next| one.as_bytes()[0] == next.as_bytes()[0]) {
        let said: Vec<_> = turn.iter().filter_map(|line| line.get(1..)).collect();
        let said = preformatted(&said.join("\n"));
        let cells = match turn[0].as_bytes()[0] {
            b'<' => format!("<td>{said}</td><td></td>"),
            b'>' => format!("<td></td><td>{said}</td>"),
            _ => "<td colspan=\"2\" class=\"pass\">Your program is started again</td>".to_owned(),
        };
        rows += &format!("<tr>{cells}</tr>");
    }
    Ok(format!(
        "<table class=\"dialogue\"><thead><tr><th>You read</th><th>You print</th></tr></thead>\
         <tbody>{rows}</tbody></table>\n"
    ))
}

/// Browsers drop a line break after `<pre>`. Adding one keeps the text's own blank first line.
fn preformatted(text: &str) -> String {
    format!("<pre>\n{}</pre>", escaped(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dialogue_has_a_row_for_each_turn_and_for_each_new_pass() {
        for (recorded, rows, new_passes) in [
            ("<1\n<2\n>3\n", 2, 0),
            ("<1\n \n>2\n\n", 2, 0),
            ("<1\n---\n<2\n", 3, 1),
        ] {
            let table = dialogue_table(recorded).unwrap();
            let counts = ["<tr><td", "started again"].map(|text| table.matches(text).count());
            assert_eq!(counts, [rows, new_passes], "{table}");
        }
        assert!(dialogue_table("<1\n2\n").is_err());
    }
}
