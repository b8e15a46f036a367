//! The table of solutions against groups.

use std::collections::HashMap;

use super::line::{Line, Tone};
use super::words::{name, show_score};
use judge_base::model::{GroupResult, ProblemResult, SolutionResult, Verdict};

const MAX_GROUPS: usize = 100;

/// Every column has a title, the most that can be scored, and then one cell per solution.
pub struct ScoreTable {
    /// The first column, with the solutions' names.
    pub names: Vec<Line>,
    /// A column for each group, and one for the total.
    pub columns: Vec<Vec<Line>>,
    pub groups_left_out: usize,
}

impl ScoreTable {
    pub fn of(problem: &ProblemResult) -> Option<Self> {
        let solutions = problem.solutions.iter().filter(|s| !s.groups.is_empty());
        let solutions: Vec<_> = solutions.collect();
        let mut all_groups =
            Vec::from_iter(&solutions.iter().max_by_key(|s| s.groups.len())?.groups);
        let places: HashMap<_, usize> = problem.declared_groups.iter().zip(0..).collect();
        all_groups.sort_by_key(|group| places.get(&group.id));
        let groups = &all_groups[..all_groups.len().min(MAX_GROUPS)];
        let column = |title: &str, most: Line, cell: &dyn Fn(&SolutionResult) -> Line| {
            let head = [Line::new(Tone::Strong, name(title)), most];
            let cells = solutions.iter().map(|solution| cell(solution));
            head.into_iter().chain(cells).collect::<Vec<_>>()
        };
        let points =
            |tone, score: Option<f64>| Line::new(tone, score.map_or("-".into(), show_score));
        let mut columns = Vec::new();
        for group in groups {
            // Nearly every group is in `secret/`, so saying so only takes room.
            let title = group.id.strip_prefix("secret/").unwrap_or(&group.id);
            let most = points(Tone::Faint, group.max_score);
            columns.push(column(title, most, &|solution| {
                cell(solution.groups.iter().find(|each| each.id == group.id))
            }));
        }
        let most = points(Tone::Faint, problem.max_score);
        columns.push(column("total", most, &|s| points(Tone::Strong, s.score)));
        let name_of = |solution: &SolutionResult| Line::plain(name(&solution.id));
        Some(Self {
            names: column("group", Line::new(Tone::Faint, "out of"), &name_of),
            columns,
            groups_left_out: all_groups.len() - groups.len(),
        })
    }

    /// Draws the table. The columns that do not fit in `width` continue in another block below.
    pub fn draw(self, width: usize) -> Vec<Line> {
        let widest = |column: &[Line]| column.iter().map(Line::width).max().unwrap_or(0);
        let name_width = widest(&self.names).min(width / 2);
        let names = self.names.into_iter();
        let names = names.map(|name| name.cut(name_width).pad_to(name_width));
        let names: Vec<_> = names.collect();
        let (mut lines, mut block, mut used) = (Vec::new(), names.clone(), name_width);
        for column in self.columns {
            let column_width = widest(&column).min(width - name_width - 2);
            if used + column_width + 2 > width {
                lines.append(&mut block);
                lines.push(Line::default());
                block = names.clone();
                used = name_width;
            }
            let cells = column.into_iter();
            let cells = cells.map(|cell| cell.cut(column_width).align_right(column_width + 2));
            let rows = block.into_iter().zip(cells);
            block = rows.map(|(row, cell)| row.then(cell)).collect();
            used += column_width + 2;
        }
        lines.append(&mut block);
        if self.groups_left_out > 0 {
            let note = format!("… and {} more: --json has them all", self.groups_left_out);
            lines.push(Line::new(Tone::Faint, note));
        }
        lines
    }
}

fn cell(group: Option<&GroupResult>) -> Line {
    let Some(group) = group.filter(|group| group.verdict != Verdict::Skipped) else {
        return Line::new(Tone::Faint, "-");
    };
    let score = show_score(group.score);
    let is_partial = group.max_score.is_some_and(|most| group.score < most);
    if group.verdict.is_failure() {
        Line::new(Tone::Bad, format!("{} {score}", group.verdict))
    } else if is_partial {
        Line::new(Tone::Caution, score)
    } else {
        Line::new(Tone::Good, score)
    }
}
