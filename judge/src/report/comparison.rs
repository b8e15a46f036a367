//! The tables and sentences of `judge compare`, and the figures that end a heuristic run. The
//! terminal and the web page show the same.

use std::collections::BTreeMap;

use super::line::{Line, Tone, indent};
use super::words::{name, show_score};
use crate::compare::{
    Change, Comparison, Conclusion, Pair, RankedRun, RunSummary, Split, is_cut_short,
};
use judge_base::model::text::count;
use judge_base::model::units::{show_millis, show_number};
use judge_base::model::{CaseResult, Objective};

const WIDEST_NAME: usize = 40;

/// The first row has the titles, and the first column the names.
pub type Table = Vec<Vec<Line>>;

fn starting_with<T>(first: T, rest: impl Iterator<Item = T>) -> Vec<T> {
    std::iter::once(first).chain(rest).collect()
}

pub fn percent(fraction: f64) -> String {
    format!("{:.2}%", fraction * 100.0)
}

/// A small change gets the digits that it needs.
fn decimals_for(fraction: f64) -> usize {
    (1..6)
        .find(|digits| fraction.abs() * 10f64.powi(*digits as i32 + 2) >= 10.0)
        .unwrap_or(6)
}

pub fn signed(fraction: f64) -> String {
    let decimals = if fraction == 0.0 {
        0
    } else {
        decimals_for(fraction)
    };
    format!("{:+.decimals$}%", fraction * 100.0 + 0.0)
}

fn run_name(number: u64, label: &str, source: &str, env: &BTreeMap<String, String>) -> String {
    let variables = env.iter().map(|(name, value)| format!(" {name}={value}"));
    let title = if label.is_empty() { source } else { label };
    let variables = String::from_iter(variables);
    name(&format!("#{number} {title}{variables}"))
}

pub fn name_of(run: &RankedRun) -> String {
    run_name(run.number, &run.label, &run.source, &run.env)
}

fn tone_of(change: &Change) -> Tone {
    match change.conclusion {
        Conclusion::Better => Tone::Good,
        Conclusion::Worse => Tone::Bad,
        Conclusion::Noise | Conclusion::TooFew | Conclusion::Same => Tone::Plain,
        Conclusion::CutShort => Tone::Caution,
    }
}

/// `+1.2% ± 0.4%`.
fn amount(change: &Change) -> String {
    let Some(margin) = change.margin else {
        return signed(change.mean);
    };
    let decimals = decimals_for(margin.max(change.mean.abs() / 10.0));
    format!(
        "{:+.decimals$}% ± {:.decimals$}%",
        change.mean * 100.0,
        margin * 100.0
    )
}

fn briefly(change: &Change) -> Line {
    let word = match change.conclusion {
        Conclusion::Better => "better",
        Conclusion::Worse => "worse",
        Conclusion::Noise => "noise",
        Conclusion::TooFew => "too few",
        Conclusion::CutShort => "cut short",
        Conclusion::Same => return Line::plain("same"),
    };
    Line::new(tone_of(change), format!("{} {word}", amount(change)))
}

/// Two lines: what the change is, and what follows from it.
fn in_full(change: &Change, before: u64) -> [Line; 2] {
    let Change {
        wins, losses, ties, ..
    } = change;
    let conclusion = match change.conclusion {
        Conclusion::Better => format!("better than #{before}, with 95% confidence"),
        Conclusion::Worse => format!("worse than #{before}, with 95% confidence"),
        Conclusion::Noise => "this may be noise: the 95% confidence interval holds 0".to_owned(),
        Conclusion::TooFew => "too few inputs differ to tell this from noise".to_owned(),
        Conclusion::CutShort => "a run that ended early shows nothing for certain".to_owned(),
        Conclusion::Same => format!("the same scores as #{before}"),
    };
    let tally = format!(" against #{before}: {wins} won, {losses} lost, {ties} tied");
    let amount = Line::plain("mean gain ")
        .with(Tone::Strong, amount(change))
        .with(Tone::Plain, tally);
    [amount, Line::new(tone_of(change), conclusion)]
}

fn note(text: &str) -> Line {
    Line::new(Tone::Caution, "note: ").with(Tone::Plain, text)
}

pub fn summary(summary: &RunSummary) -> Vec<Line> {
    let (run, header) = (summary.run, &summary.run.header);
    let title = run_name(run.number, &header.label, &header.source, &header.env);
    let relative = percent(summary.relative);
    let mut figures = match summary.mean {
        Some(mean) => Line::plain("sum ")
            .with(Tone::Strong, show_score(summary.sum))
            .with(Tone::Plain, format!(", mean {}", show_score(mean)))
            .with(Tone::Plain, format!(", relative {relative}")),
        None => Line::plain("no score"),
    };
    if summary.failures > 0 {
        let failed = format!(", {} failed and unscored", summary.failures);
        figures.push(Tone::Bad, failed);
    }
    if is_cut_short(run) {
        let ran = format!(", only {} of {} ran", run.cases.len(), header.case_count);
        figures.push(Tone::Caution, ran);
    }
    let mut lines = vec![figures];
    let limit = header.time_limit_ms as f64;
    let is_late = |case: &&CaseResult| case.score.is_some() && case.wall_ms > Some(limit);
    if let late @ 1.. = run.cases.iter().filter(is_late).count() {
        let text = format!(
            "{late} passed, but took over {} by the clock",
            show_millis(limit)
        );
        lines.push(Line::new(Tone::Caution, text));
    }
    if let Some((before, change)) = &summary.change {
        lines.extend(in_full(change, *before));
    }
    lines.extend(summary.notes.iter().map(|it| note(it)));
    let title = Line::new(Tone::Strong, format!("run {title}"));
    starting_with(title, indent(2, lines))
}

pub fn heading(comparison: &Comparison) -> String {
    let direction = match comparison.objective {
        Objective::Highest => "higher",
        Objective::Lowest => "lower",
    };
    let (runs, inputs) = (comparison.runs.len(), comparison.inputs.len());
    format!(
        "{} on {}; {direction} scores are better",
        count(runs, "run"),
        count(inputs, "shared input")
    )
}

fn titles<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Vec<Line> {
    names
        .into_iter()
        .map(|it| Line::new(Tone::Faint, it))
        .collect()
}

pub fn ranking(comparison: &Comparison) -> Table {
    let row = |run: &RankedRun| {
        let tone = if run.failures > 0 {
            Tone::Bad
        } else {
            Tone::Plain
        };
        vec![
            Line::plain(name_of(run)),
            Line::plain(show_score(run.sum)),
            Line::plain(run.mean.map_or("-".to_owned(), show_score)),
            Line::new(Tone::Strong, percent(run.relative)),
            Line::plain(percent(run.rank)),
            Line::plain(run.bests.to_string()),
            Line::new(tone, run.failures.to_string()),
            Line::plain(show_millis(run.max_time_ms)),
            run.against_first.as_ref().map(briefly).unwrap_or_default(),
        ]
    };
    let names = [
        "run",
        "sum",
        "mean",
        "relative",
        "rank",
        "best",
        "failed",
        "time",
        &format!("against #{}", comparison.runs[0].number),
    ];
    starting_with(titles(names), comparison.runs.iter().map(row))
}

pub fn split(comparison: &Comparison, split: &Split) -> Table {
    let ranges = split.groups.iter().map(|group| {
        let [least, most] = [group.least, group.most].map(|it| show_number(it, 6));
        if least == most {
            least
        } else {
            format!("{least}..{most}")
        }
    });
    let sizes = split.groups.iter().map(|group| group.inputs.to_string());
    let mut table = vec![
        titles(starting_with(
            format!("relative, by {}", split.name),
            ranges,
        )),
        titles(starting_with("inputs".to_owned(), sizes)),
    ];
    for (place, run) in comparison.runs.iter().enumerate() {
        let cells = split.groups.iter().map(|group| {
            let is_best = group.relative.iter().all(|it| *it <= group.relative[place]);
            let tone = if is_best { Tone::Strong } else { Tone::Plain };
            Line::new(tone, percent(group.relative[place]))
        });
        table.push(starting_with(Line::plain(name_of(run)), cells));
    }
    if let Some(Pair { before, after, .. }) = &comparison.pair
        && split.groups.iter().all(|group| group.change.is_some())
    {
        let title = Line::plain(format!("#{after} against #{before}"));
        let changes = split.groups.iter().flat_map(|group| &group.change);
        table.push(starting_with(title, changes.map(briefly)));
    }
    table
}

/// A run's score on an input, or else its verdict.
pub fn outcome(run: &RankedRun, input: usize) -> String {
    run.scores[input].map_or(run.verdicts[input].to_string(), show_score)
}

pub fn pair(comparison: &Comparison, pair: &Pair) -> Vec<Line> {
    let title = Line::new(Tone::Strong, name_of(comparison.run(pair.after)));
    let lines = in_full(&pair.change, pair.before);
    starting_with(title, indent(2, lines.into()))
}

pub fn losses(comparison: &Comparison, pair: &Pair) -> Table {
    let (before, after) = (comparison.run(pair.before), comparison.run(pair.after));
    let mut table = vec![titles([
        "lost most",
        &format!("#{}", pair.before),
        &format!("#{}", pair.after),
        "gain",
    ])];
    table.extend(pair.lost.iter().map(|loss| {
        vec![
            Line::plain(name(&comparison.inputs[loss.input].id)),
            Line::plain(outcome(before, loss.input)),
            Line::plain(outcome(after, loss.input)),
            Line::new(Tone::Bad, signed(pair.gains[loss.input])),
        ]
    }));
    table
}

/// Rows are not wrapped, so that they can be searched for.
fn draw(table: Table) -> Vec<Line> {
    let width = |column: usize| {
        let cells = table.iter().filter_map(|row| row.get(column));
        cells.map(Line::width).max().unwrap_or(0)
    };
    let widths = Vec::from_iter((0..table[0].len()).map(width));
    let line = |row: Vec<Line>| {
        let mut line = Line::default();
        for (column, (cell, &width)) in row.into_iter().zip(&widths).enumerate() {
            line = line.then(match column {
                0 => cell.pad_to(width.min(WIDEST_NAME)),
                _ => cell.align_right(width + 2),
            });
        }
        line
    };
    table.into_iter().map(line).collect()
}

/// The ranking alone, which ends a command that made several runs.
pub fn drawn_ranking(comparison: &Comparison) -> Vec<Line> {
    draw(ranking(comparison))
}

pub fn for_terminal(comparison: &Comparison, width: usize) -> Vec<Line> {
    let mut blocks = vec![
        vec![Line::new(Tone::Strong, heading(comparison))],
        drawn_ranking(comparison),
    ];
    blocks.extend(comparison.by.iter().map(|by| draw(split(comparison, by))));
    if let Some(two) = &comparison.pair {
        blocks.push(pair(comparison, two));
        if !two.lost.is_empty() {
            let mut rows = draw(losses(comparison, two));
            for (row, loss) in rows[1..].iter_mut().zip(&two.lost) {
                row.push(Tone::Plain, format!("  {}", loss.command));
            }
            blocks.push(rows);
        }
    }
    let notes = comparison.notes.iter();
    blocks.push(notes.flat_map(|it| note(it).wrap(width, 2)).collect());
    blocks.retain(|block| !block.is_empty());
    blocks.join(&Line::default())
}
