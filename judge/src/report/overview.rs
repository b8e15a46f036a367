//! The table that ends a check of several problems, with a row for each.

use std::collections::{BTreeMap, BTreeSet};

use super::line::{Line, Tone, indent};
use super::words::name;
use judge_base::model::units::{show_millis, show_number};
use judge_base::model::{Audit, Level, MeasuredTime, Overview, ProblemAudit, StatementFile};

pub const COLUMNS: [&str; 8] = [
    "",
    "problem",
    "statement",
    "validator",
    "cases",
    "solutions",
    "time limit",
    "to do",
];
/// With less room than this for the last column, each row has it on a line of its own.
const MIN_TO_DO_WIDTH: usize = 24;
/// Cells are wrapped at the greatest of these widths that lets the table fit.
const CELL_WIDTHS: std::ops::RangeInclusive<usize> = 14..=40;

/// The lines of each cell.
pub type Row = [Vec<Line>; COLUMNS.len()];

pub struct OverviewTable {
    /// Each row has the position of its problem in the audit, unless that was not checked.
    pub rows: Vec<(Option<usize>, Row)>,
    pub notes: Vec<&'static str>,
}

/// The languages in which some problem of the contest has a text, and in which all should have it.
#[derive(Default)]
struct ContestLanguages {
    statements: BTreeSet<String>,
    editorials: BTreeSet<String>,
}

fn languages(files: &[StatementFile]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let codes = files.iter().map(StatementFile::language_code);
    codes.filter(|code| seen.insert(code.clone())).collect()
}

impl OverviewTable {
    pub fn of(audit: &Audit) -> Self {
        let mut wanted = ContestLanguages::default();
        for ProblemAudit { letter, about, .. } in &audit.problems {
            if !letter.is_empty() {
                wanted.statements.extend(languages(&about.statements));
                wanted.editorials.extend(languages(&about.editorials));
            }
        }
        let checked = audit.problems.iter().enumerate();
        let mut rows =
            Vec::from_iter(checked.map(|(at, problem)| (Some(at), row(problem, &wanted))));
        let letters = BTreeSet::from_iter(audit.problems.iter().map(|problem| &problem.letter));
        for (position, (letter, id)) in audit.listed.iter().enumerate() {
            if !letters.contains(letter) {
                let mut row = Row::default();
                (row[0], row[1]) = (cell(letter), cell(id));
                row[7] = vec![Line::new(Tone::Bad, "✗ not checked")];
                rows.insert(position.min(rows.len()), (None, row));
            }
        }
        let notes = notes(audit);
        Self { rows, notes }
    }

    pub fn draw(self, width: usize) -> Vec<Line> {
        let mut rows = vec![COLUMNS.map(|title| vec![Line::new(Tone::Faint, title)])];
        rows.extend(self.rows.into_iter().map(|(_, row)| row));
        let [natural @ .., to_do_width]: [usize; COLUMNS.len()] = std::array::from_fn(|column| {
            let lines = rows.iter().flat_map(|row| &row[column]);
            lines.map(Line::width).max().unwrap_or(0)
        });
        // Each of these has the gap after its column. A column that is empty takes no room.
        let widths_up_to =
            |most: usize| natural.map(|it| if it == 0 { 0 } else { most.min(it) + 2 });
        let fits = |most: &usize| widths_up_to(*most).iter().sum::<usize>() <= width + 2;
        let cell_width = CELL_WIDTHS.rev().find(fits).unwrap_or(*CELL_WIDTHS.start());
        let widths = widths_up_to(cell_width);
        let room = width.saturating_sub(widths.iter().sum());
        let is_beside = room >= to_do_width.min(MIN_TO_DO_WIDTH);
        let mut lines = Vec::new();
        for (number, [cells @ .., to_do]) in rows.into_iter().enumerate() {
            let cells = cells.map(|cell| wrapped(cell, cell_width));
            let mut columns = Vec::from_iter(cells.into_iter().zip(widths));
            let mut below = Vec::new();
            if is_beside {
                columns.push((wrapped(to_do, room), 0));
            } else if number > 0 {
                let indented = indent(widths[0] + 2, to_do);
                below.extend(indented.flat_map(|line| line.wrap(width, widths[0] + 4)));
            }
            lines.extend(side_by_side(&columns));
            lines.extend(below);
        }
        lines.extend(self.notes.iter().map(|note| Line::new(Tone::Faint, note)));
        lines
    }
}

/// The notes that explain the column of time limits.
fn notes(audit: &Audit) -> Vec<&'static str> {
    let mut times = Vec::new();
    for time in audit.problems.iter().flat_map(|it| &it.overview.time) {
        times.push(&time.slowest_right);
        times.extend(&time.fastest_too_slow);
    }
    let mut notes = Vec::new();
    if !times.is_empty() {
        notes
            .push("right, slow: the slowest right and the fastest too-slow run, against the limit");
    }
    if times.iter().any(|it| it.is_scaled) {
        notes.push("*: divided by the time_factor of its language");
    }
    notes
}

/// Joins a row's cells into lines. Each cell comes with the width of its column.
fn side_by_side(cells: &[(Vec<Line>, usize)]) -> Vec<Line> {
    let height = cells.iter().map(|(cell, _)| cell.len()).max().unwrap_or(0);
    let line = |at: usize| {
        let part = |(cell, width): &(Vec<Line>, usize)| {
            cell.get(at).cloned().unwrap_or_default().pad_to(*width)
        };
        cells.iter().map(part).fold(Line::default(), Line::then)
    };
    (0..height).map(line).collect()
}

fn wrapped(cell: Vec<Line>, width: usize) -> Vec<Line> {
    cell.into_iter()
        .flat_map(|line| line.wrap(width, 2))
        .collect()
}

fn cell(text: &str) -> Vec<Line> {
    vec![Line::plain(name(text))]
}

/// The lines of a cell, or the word "none" if they have no text.
fn or_none(lines: Vec<Line>) -> Vec<Line> {
    if lines.iter().all(Line::is_empty) {
        vec![Line::new(Tone::Caution, "none")]
    } else {
        lines
    }
}

fn row(problem: &ProblemAudit, wanted: &ContestLanguages) -> Row {
    let overview = &problem.overview;
    let mut validators = Vec::new();
    if overview.has_format {
        validators.push(Line::plain("format"));
    }
    if overview.validators > 0 {
        validators.push(Line::plain("program"));
    }
    let secret = overview.cases - overview.samples;
    [
        cell(&problem.letter),
        vec![Line::new(Tone::Strong, name(&problem.id))],
        or_none(cell(&languages(&problem.about.statements).join(" "))),
        or_none(validators),
        cell(&format!("{}+{secret}", overview.samples)),
        or_none(solutions(overview)),
        time_limit(overview),
        to_do(problem, wanted),
    ]
}

/// A line for each verdict, such as `AC  2 cpp, 1 python`. Surprises have lines of their own.
fn solutions(overview: &Overview) -> Vec<Line> {
    let mut groups: BTreeMap<_, BTreeMap<&str, usize>> = BTreeMap::new();
    for solution in &overview.solutions {
        let (verdict, is_surprise) = (solution.verdict, solution.as_expected == Some(false));
        let group = groups
            .entry((is_surprise, verdict as u8, verdict.to_string()))
            .or_default();
        *group.entry(&solution.language).or_default() += 1;
    }
    let line = |((is_surprise, _, verdict), languages): ((bool, u8, String), BTreeMap<_, _>)| {
        let counted = |(language, count)| format!("{count} {language}");
        let counts = Vec::from_iter(languages.into_iter().map(counted));
        let (tone, mark) = if is_surprise {
            (Tone::Bad, " ✗")
        } else {
            (Tone::Plain, "")
        };
        Line::new(tone, format!("{verdict:<3} {}{mark}", counts.join(", ")))
    };
    groups.into_iter().map(line).collect()
}

fn time_limit(overview: &Overview) -> Vec<Line> {
    let Some(time) = &overview.time else {
        return vec![Line::new(Tone::Faint, "-")];
    };
    let margin = |label, measured: &MeasuredTime| {
        let share = measured.ms / time.limit_ms as f64;
        let (sign, share) = if measured.was_stopped {
            (">", share)
        } else if share < 0.01 {
            ("<", 0.01)
        } else {
            ("", share)
        };
        let mark = if measured.is_scaled { "*" } else { "" };
        Line::plain(format!("{label} {sign}{}×{mark}", show_number(share, 2)))
    };
    let mut lines = cell(&show_millis(time.limit_ms as f64));
    lines.push(margin("right", &time.slowest_right));
    lines.extend(time.fastest_too_slow.as_ref().map(|it| margin("slow", it)));
    lines
}

/// The topics of the defects and of the suggestions, and the texts that are still to be written.
fn to_do(problem: &ProblemAudit, wanted: &ContestLanguages) -> Vec<Line> {
    let topics = |is_meant: fn(Level) -> bool| {
        let findings = problem.findings.iter().filter(|it| is_meant(it.level));
        let topics = BTreeSet::from_iter(findings.map(|it| it.code.topic().to_owned()));
        Vec::from_iter(topics)
    };
    let defects = topics(|level| level >= Level::Defect);
    let suggestions = topics(|level| level == Level::Suggestion);
    let mut lines = Vec::new();
    for (tone, verb, items) in [
        (Tone::Bad, "✗ fix", defects),
        (Tone::Caution, "• look at", suggestions),
        (Tone::Caution, "• write", unwritten(problem, wanted)),
    ] {
        if !items.is_empty() {
            lines.push(Line::new(tone, format!("{verb} {}", items.join(", "))));
        }
    }
    lines
}

/// Every problem needs a statement. One in a contest also needs each text that the others have.
fn unwritten(problem: &ProblemAudit, wanted: &ContestLanguages) -> Vec<String> {
    let (about, mut texts) = (&problem.about, Vec::new());
    for (kind, is_required, files, wanted) in [
        ("statement", true, &about.statements, &wanted.statements),
        ("editorial", false, &about.editorials, &wanted.editorials),
    ] {
        let own = languages(files);
        let mut lacking = Vec::new();
        if !problem.letter.is_empty() {
            lacking.extend(wanted.iter().filter(|it| !own.contains(it)).cloned());
        }
        if own.is_empty() && (is_required || !lacking.is_empty()) {
            texts.push(kind.to_owned());
        } else if !lacking.is_empty() {
            texts.push(format!("{kind} in {}", lacking.join(" ")));
        }
    }
    texts
}
