//! Splits plain text into sentences, and says which part of the statement each is in.
//!
//! Examples and their notes are left out, since their numbers are not the problem's bounds. So is
//! all that is said of subtasks, apart from the rows of their table.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    /// The story and the task.
    Legend,
    Input,
    Constraints,
    Output,
    /// One row of the table of subtasks.
    Subtask,
    Examples,
    /// Notes, scoring and subtasks.
    Other,
}

impl Section {
    pub fn is_about_input(self) -> bool {
        matches!(self, Section::Input | Section::Constraints)
    }
}

pub fn sentences(text: &str) -> Vec<(Section, String)> {
    let mut all = Vec::new();
    for (section, lines) in sections(text) {
        if section == Section::Examples {
            continue;
        }
        let mut paragraphs = paragraphs(section, &lines);
        // Among the subtasks, whatever has bounds after the first row is a row too.
        let mut is_in_table = false;
        let rows = paragraphs.extract_if(.., |it| {
            let is_row = is_subtask_row(it) || (is_in_table && it.contains(['≤', '<']));
            is_in_table |= is_row && section == Section::Other;
            is_row
        });
        all.extend(rows.map(|row| (Section::Subtask, row)));
        for sentence in paragraphs.iter().flat_map(|it| split_at_full_stops(it)) {
            match subtask_remark(&sentence.to_lowercase()) {
                // In other sections only a short remark, like a heading, opens a list of subtasks.
                Some(SubtaskRemark::Opening)
                    if matches!(section, Section::Constraints | Section::Other)
                        || sentence.len() < 40 =>
                {
                    break;
                }
                Some(_) => {}
                // Filed under the output, a note's promise is reported and never read as a limit.
                None if section == Section::Other => {
                    if sentence.contains("guaranteed") {
                        all.push((Section::Output, sentence));
                    }
                }
                None => all.push((section, sentence)),
            }
        }
    }
    all
}

/// A row starts with its number and its points.
fn is_subtask_row(paragraph: &str) -> bool {
    regex!(r"^\s*(\d+ +; +\d+ +;|(?i:group|subtask) \d+ ?[:(,] ?\(?\d+ ?(points|pts|%))")
        .is_match(paragraph)
}

fn sections(text: &str) -> Vec<(Section, Vec<&str>)> {
    let mut sections = vec![(Section::Legend, Vec::new())];
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        // Codeforces names the input's and the output's files at the top.
        let names_file =
            |line: &&str| regex!(r"^\s*(standard \w+|std\w+|\w+\.txt)\s*$").is_match(line);
        match heading(line.trim_end()) {
            Some((section, rest))
                if !names_file(&rest) && !lines.peek().is_some_and(names_file) =>
            {
                // An example may come before the description, which unlike its input is prose.
                let next = lines.clone().find(|line| !line.trim().is_empty());
                let is_prose =
                    next.is_some_and(|it| regex!(r"^[A-Z][a-z]+ ([a-z]+ ){3}").is_match(it));
                let is_earlier = |(it, lines): &(Section, Vec<&str>)| {
                    (*it == Section::Examples && !is_prose)
                        || (*it == section && !lines.concat().is_empty())
                };
                let is_of_example = matches!(section, Section::Input | Section::Output)
                    && sections.iter().rev().take(20).any(is_earlier);
                let section = if is_of_example {
                    Section::Examples
                } else {
                    section
                };
                sections.push((section, vec![rest]));
            }
            _ => {
                if let Some((_, lines)) = sections.last_mut() {
                    lines.push(line);
                }
            }
        }
    }
    // Without its heading, the description of the input is somewhere in the text before.
    if sections.iter().all(|(it, _)| *it != Section::Input) {
        sections[0].0 = Section::Input;
    }
    sections
}

/// The section that this line opens, and the rest of the line.
fn heading(line: &str) -> Option<(Section, &str)> {
    let pattern = regex!(
        r"^[#*_= ]*(?i:(?:the )?(?:(inputs?|entr[ée]e)|(constraints?|limits|contraintes|restrictions)|(outputs?|sortie)|((?:samples?|examples?|exemples?)(?: (?:input|output|test)s?)?)|(notes?|explanations?(?: of[\w ]{1,20}?)?|scoring|grading|points|subtasks?|interaction|hints?))(?: ?input| format| specification| description| data| section| and scoring|copy)?(?: #?\d+| \([^()]*\))?)(?:[*_= ]*$|[*_ ]*[:.][*_ ]*(.*)|([A-Z][a-z].*))"
    );
    use Section::{Constraints, Examples, Input, Other, Output};
    let found = pattern.captures(line)?;
    let mut kinds = [Input, Constraints, Output, Examples, Other]
        .into_iter()
        .zip(1..);
    let (section, _) = kinds.find(|(_, group)| found.get(*group).is_some())?;
    let rest = found.get(6).or(found.get(7)).map_or("", |it| it.as_str());
    // "Note: ..." is a remark within a section, and "input." is the end of a wrapped sentence.
    let is_remark = section == Other && !rest.is_empty() && line.contains("Note");
    let is_wrapped = line.starts_with(char::is_lowercase) && line.contains('.');
    (!is_remark && !is_wrapped).then_some((section, rest))
}

/// Joins the lines that a sentence runs over. Any other line is a paragraph.
fn paragraphs(section: Section, lines: &[&str]) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let mut before = "";
    for line in lines {
        match paragraphs.last_mut() {
            Some(paragraph) if runs_on(section, before.trim_end(), line) => {
                if !line.starts_with([' ', ')', ',', '.', ';', '-']) {
                    paragraph.push(' ');
                }
                paragraph.push_str(line);
            }
            _ => paragraphs.push((*line).to_owned()),
        }
        before = line;
    }
    paragraphs
}

fn runs_on(section: Section, before: &str, line: &str) -> bool {
    if before.is_empty() || line.trim().is_empty() || before.ends_with(['.', ':']) {
        return false;
    }
    let is_unfinished = regex!(r"([,(≤<]|\b(and|or|of|the|is|than|most|exceed))$").is_match(before);
    let is_continuation = regex!(r"^ *([),.;≤<—]|-th|(and|or|is|are|of|over)\b)").is_match(line);
    // A list of constraints, or the layout of the input, has an item on each line.
    let is_prose = regex!(r"(^| )[a-z]{2,}$").is_match(before)
        || regex!(r"^ *[a-z]{2,}( |$)|^ +\(|^ .*[a-z]{3}").is_match(line);
    is_unfinished || is_continuation || (is_prose && section != Section::Constraints)
}

fn split_at_full_stops(paragraph: &str) -> Vec<String> {
    let marked =
        regex!(r"([^\s.]|\w )[.?!]( +[A-Z\d]|[A-Z][a-z])").replace_all(paragraph, "$1\n$2");
    let tidy = |sentence: &str| {
        let words = Vec::from_iter(sentence.split_whitespace()).join(" ");
        // A lone full stop is a character of the input.
        match words.strip_suffix('.') {
            Some(rest) if !rest.ends_with(" or ") && !rest.ends_with(" and ") => rest.trim_end(),
            _ => &words,
        }
        .to_owned()
    };
    marked
        .lines()
        .map(tidy)
        .filter(|it| !it.is_empty())
        .collect()
}

enum SubtaskRemark {
    /// What follows is about subtasks too.
    Opening,
    Alone,
}

fn subtask_remark(sentence: &str) -> Option<SubtaskRemark> {
    if regex!(r"\b(all|every|each of the) (subtasks?|test groups)|\b100 ?%").is_match(sentence) {
        return None;
    }
    if regex!(r"subtask|subcase|test group|^group\b|test set \d|partial (score|point)")
        .is_match(sentence)
    {
        return Some(SubtaskRemark::Opening);
    }
    let share = regex!(
        r"\d ?% of|\bworth \d|\(\d+ (points|pts)\)|^for \d+ points|^score ?:|^((for|in) )?(tests?|inputs?|test cases?) \d+[-:, ]|^in the (first|easy) (test|version)\b"
    );
    share.is_match(sentence).then_some(SubtaskRemark::Alone)
}
