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

fn plain(text: impl AsRef<str>) -> Line {
    Line::new(Tone::Plain, text)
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
    name(&format!(
        "#{number} {title}{}",
        String::from_iter(variables)
    ))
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
        Conclusion::Same => return plain("same"),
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
    let amount = plain("mean gain ")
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
    let mut figures = match summary.mean {
        Some(mean) => plain("sum ")
            .with(Tone::Strong, show_score(summary.sum))
            .with(Tone::Plain, format!(", mean {}", show_score(mean)))
            .with(
                Tone::Plain,
                format!(", relative {}", percent(summary.relative)),
            ),
        None => plain("no score"),
    };
    if summary.failures > 0 {
        figures.push(
            Tone::Bad,
            format!(", {} failed and unscored", summary.failures),
        );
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
    lines.extend(
        summary
            .change
            .iter()
            .flat_map(|(before, it)| in_full(it, *before)),
    );
    lines.extend(summary.notes.iter().map(|it| note(it)));
    let title = Line::new(Tone::Strong, format!("run {title}"));
    [title].into_iter().chain(indent(2, lines)).collect()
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
            plain(name_of(run)),
            plain(show_score(run.sum)),
            plain(run.mean.map_or("-".to_owned(), show_score)),
            Line::new(Tone::Strong, percent(run.relative)),
            plain(percent(run.rank)),
            plain(run.bests.to_string()),
            Line::new(tone, run.failures.to_string()),
            plain(show_millis(run.max_time_ms)),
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
    [titles(names)]
        .into_iter()
        .chain(comparison.runs.iter().map(row))
        .collect()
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
        titles(
            [format!("relative, by {}", split.name)]
                .into_iter()
                .chain(ranges),
        ),
        titles(["inputs".to_owned()].into_iter().chain(sizes)),
    ];
    for (place, run) in comparison.runs.iter().enumerate() {
        let cells = split.groups.iter().map(|group| {
            let is_best = group.relative.iter().all(|it| *it <= group.relative[place]);
            Line::new(
                if is_best { Tone::Strong } else { Tone::Plain },
                percent(group.relative[place]),
            )
        });
        table.push([plain(name_of(run))].into_iter().chain(cells).collect());
    }
    if let Some(Pair { before, after, .. }) = &comparison.pair
        && split.groups.iter().all(|group| group.change.is_some())
    {
        let changes = split
            .groups
            .iter()
            .flat_map(|group| &group.change)
            .map(briefly);
        table.push(
            [plain(format!("#{after} against #{before}"))]
                .into_iter()
                .chain(changes)
                .collect(),
        );
    }
    table
}

/// A run's score on an input, or else its verdict.
pub fn outcome(run: &RankedRun, input: usize) -> String {
    run.scores[input].map_or(run.verdicts[input].to_string(), show_score)
}

pub fn pair(comparison: &Comparison, pair: &Pair) -> Vec<Line> {
    let title = Line::new(Tone::Strong, name_of(comparison.run(pair.after)));
    [title]
        .into_iter()
        .chain(indent(2, in_full(&pair.change, pair.before).into()))
        .collect()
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
            plain(name(&comparison.inputs[loss.input].id)),
            plain(outcome(before, loss.input)),
            plain(outcome(after, loss.input)),
            Line::new(Tone::Bad, signed(pair.gains[loss.input])),
        ]
    }));
    table
}

/// Rows are not wrapped, so that they can be searched for.
fn draw(table: Table) -> Vec<Line> {
    let width = |column: usize| {
        table
            .iter()
            .filter_map(|row| row.get(column))
            .map(Line::width)
            .max()
    };
    let widths = Vec::from_iter((0..table[0].len()).map(|column| width(column).unwrap_or(0)));
    let line = |row: Vec<Line>| {
        let mut cells = row.into_iter().zip(&widths);
        let first = cells
            .next()
            .map(|(name, width)| name.pad_to(WIDEST_NAME.min(*width)));
        cells.fold(first.unwrap_or_default(), |line, (cell, width)| {
            line.then(cell.align_right(width + 2))
        })
    };
    table.into_iter().map(line).collect()
}

/// The ranking alone, which ends a command that made several runs.
pub fn standings(comparison: &Comparison) -> Vec<Line> {
    draw(ranking(comparison))
}

pub fn for_terminal(comparison: &Comparison, width: usize) -> Vec<Line> {
    let mut blocks = vec![
        vec![Line::new(Tone::Strong, heading(comparison))],
        draw(ranking(comparison)),
    ];
    blocks.extend(comparison.by.iter().map(|by| draw(split(comparison, by))));
    if let Some(two) = &comparison.pair {
        blocks.push(pair(comparison, two));
        if !two.lost.is_empty() {
            let commands = [""]
                .into_iter()
                .chain(two.lost.iter().map(|loss| &*loss.command));
            let rows = draw(losses(comparison, two)).into_iter().zip(commands);
            blocks.push(
                rows.map(|(row, command)| row.with(Tone::Plain, format!("  {command}")))
                    .collect(),
            );
        }
    }
    blocks.push(
        comparison
            .notes
            .iter()
            .flat_map(|it| note(it).wrap(width, 2))
            .collect(),
    );
    blocks.retain(|block| !block.is_empty());
    blocks.join(&Line::default())
}
