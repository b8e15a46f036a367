//! Finds the layouts that describe all inputs most briefly.
//!
//! A draft grows by a line, or by opening or closing a repeat, and the cheapest draft grows first.
//! An open repeat is held against its first round only, and a closed one against all.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cost::*;
use super::layout::{Column, Count, Item, Layout, Line, Rounds, counts, has_test_count, lines_of};
use super::lines::{counted_lines, loose_lines};
use super::walk::Walk;

const MAX_COST: u32 = 330;

/// Dearer layouts than the cheapest by this much are kept too, since their values may fit better.
const SLACK: u32 = 25;
const MAX_FOUND: usize = 40;
const MAX_DEPTH: usize = 3;
/// In lines read. It keeps a search that finds nothing to a few seconds.
const MAX_WORK: usize = 40_000_000;
const MAX_DRAFTS: usize = 400_000;

#[derive(Clone, Default)]
struct Draft {
    /// The top level's items, then those of each open repeat.
    top: Layout,
    open: Vec<(Rounds, Layout)>,
    columns: usize,
    cost: u32,
}

impl Draft {
    fn items(&mut self) -> &mut Layout {
        self.open.last_mut().map_or(&mut self.top, |(_, body)| body)
    }

    fn with(&self, item: Item, columns: usize, cost: u32) -> Draft {
        let mut next = Draft {
            columns: self.columns + columns,
            cost: self.cost + cost,
            ..self.clone()
        };
        next.items().push(item);
        next
    }

    fn counts(&self) -> Vec<Count> {
        let open = self
            .open
            .iter()
            .map(|(rounds, body)| Item::Repeat(rounds.clone(), body.clone()));
        counts(&self.top.iter().cloned().chain(open).collect::<Layout>())
    }
}

/// Layouts with their costs, the cheapest first.
pub fn simplest(texts: &[&str], stop: &dyn Fn() -> bool) -> Vec<(Layout, u32)> {
    let inputs: Vec<_> = texts.iter().map(|text| lines_of(text)).collect();
    let mut drafts = vec![Draft::default()];
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    let mut found: Vec<(Layout, u32)> = Vec::new();
    let mut work = 0;
    while let Some(Reverse((cost, number))) = queue.pop() {
        let ceiling = found.first().map_or(MAX_COST, |(_, least)| least + SLACK);
        if cost > ceiling
            || found.len() == MAX_FOUND
            || work > MAX_WORK
            || drafts.len() > MAX_DRAFTS
            || stop()
        {
            break;
        }
        let draft = std::mem::take(&mut drafts[number]);
        let Some(walks) = follow(&draft, &inputs, &mut work) else {
            continue;
        };
        if draft.open.is_empty() && walks.iter().all(Walk::has_ended) {
            let is_plain = u32::from(!has_test_count(&draft.top));
            found.extend((draft.columns > 0).then_some((draft.top, cost + is_plain)));
            continue;
        }
        for next in extensions(&draft, &walks, &inputs) {
            queue.push(Reverse((next.cost, drafts.len())));
            drafts.push(next);
        }
    }
    found
}

/// Where the draft leaves each input that gets as far as its end. `None` if one contradicts it.
fn follow<'a, 't>(
    draft: &Draft,
    inputs: &'a [Vec<Line<'t>>],
    work: &mut usize,
) -> Option<Vec<Walk<'a, 't>>> {
    let mut walks = Vec::new();
    'inputs: for lines in inputs {
        let mut walk = Walk::new(lines, None);
        let fits = walk.block(&draft.top);
        *work += walk.at + 1;
        fits?;
        for (rounds, body) in &draft.open {
            if walk.is_over(rounds, 0)? {
                continue 'inputs;
            }
            let first_line = walk.at;
            walk.block(body)?;
            *work += walk.at - first_line;
            if let Rounds::Counted(count) = rounds
                && count
                    .value(&walk.numbers)?
                    .saturating_mul(body.len().max(1))
                    .saturating_add(first_line)
                    > lines.len() + 1
            {
                return None;
            }
        }
        walks.push(walk);
    }
    (!walks.is_empty()).then_some(walks)
}

fn extensions(draft: &Draft, walks: &[Walk], inputs: &[Vec<Line>]) -> Vec<Draft> {
    let mut all = Vec::new();
    let mut closed = draft.clone();
    if let Some((rounds, body)) = closed.open.pop().filter(|(_, body)| !body.is_empty()) {
        all.push(closed.with(Item::Repeat(rounds, body), 0, 0));
    }
    if walks.iter().all(Walk::has_ended) {
        return all;
    }
    let counts = likely_counts(draft, walks);
    // Any line at all, any number of times, would fit everything and say nothing.
    let is_endless = draft
        .open
        .iter()
        .any(|(rounds, _)| matches!(rounds, Rounds::Until(_, None)));
    let loose_lines = (!is_endless && !walks.iter().any(Walk::has_ended))
        .then(|| loose_lines(draft.columns, walks));
    for (parts, cost) in counted_lines(draft.columns, walks, &counts)
        .into_iter()
        .chain(loose_lines.into_iter().flatten())
    {
        all.push(draft.with(Item::Line(parts.clone()), parts.len(), cost));
    }
    if matches!(draft.open.last(), Some((Rounds::Counted(Count::Near(..)), body)) if body.is_empty())
    {
        let mut queries = draft.with(Item::Tagged(draft.columns), 1, TAGGED);
        all.extend(
            queries
                .open
                .pop()
                .map(|(rounds, body)| queries.with(Item::Repeat(rounds, body), 0, 0)),
        );
    }
    if draft.open.len() < MAX_DEPTH {
        for (rounds, cost) in ways_to_repeat(draft, walks, &counts, inputs) {
            let columns = draft.columns + usize::from(matches!(rounds, Rounds::Until(..)));
            let mut next = Draft {
                columns,
                cost: draft.cost + cost,
                ..draft.clone()
            };
            next.open.push((rounds, Vec::new()));
            all.push(next);
        }
    }
    all
}

/// The counts that the known numbers give, with their costs. Of two equal numbers, the one that
/// counts nothing yet is cheaper, and then the earlier.
fn likely_counts(draft: &Draft, walks: &[Walk]) -> Vec<(Count, u32)> {
    let is_count = |column: &Column| {
        walks
            .iter()
            .all(|walk| Count::Near(*column, 0).value(&walk.numbers).is_some())
    };
    let columns: Vec<_> = (0..draft.columns).filter(is_count).collect();
    let used: Vec<_> = draft
        .counts()
        .into_iter()
        .flat_map(Count::columns)
        .collect();
    let mut counts = Vec::new();
    for (rank, &column) in columns.iter().enumerate() {
        let counts_tests = |(rounds, body): &(Rounds, Layout)| {
            !body.is_empty() && matches!(rounds, Rounds::Counted(Count::Near(0, 0)))
        };
        let is_test_count =
            column == 0 && draft.top.len() == 1 && draft.open.first().is_some_and(counts_tests);
        let starts_row = draft.open.last().is_some_and(|(_, body)| body.is_empty());
        let is_pair = starts_row && walks.iter().all(|walk| walk.numbers[column] == Some(2));
        let reuse = u32::from(used.contains(&column))
            + if is_test_count || is_pair {
                COINCIDENCE
            } else {
                0
            };
        let forms = [
            (Count::Near(column, 0), 0),
            (Count::Near(column, -1), 7),
            (Count::Near(column, 1), 14),
            (Count::Times(column, 2), 14),
            (Count::Times(column, 3), 22),
        ];
        counts.extend(forms.map(|(count, cost)| (count, cost + reuse)));
        if let Some(&next) = columns.get(rank + 1) {
            counts.extend([
                (Count::Sum(column, next), 22),
                (Count::Product(column, next), 22),
            ]);
        }
    }
    counts
}

fn ways_to_repeat(
    draft: &Draft,
    walks: &[Walk],
    counts: &[(Count, u32)],
    inputs: &[Vec<Line>],
) -> Vec<(Rounds, u32)> {
    let base = REPEAT + NESTED_REPEAT * draft.open.len() as u32;
    let mut ways = Vec::new();
    for &(count, cost) in counts {
        let most = walks
            .iter()
            .filter_map(|walk| count.value(&walk.numbers))
            .max()
            .unwrap_or(0);
        // One round shows nothing, but a lone 1 at the top mostly is a number of test cases.
        let is_test_count =
            draft.columns == 1 && draft.open.is_empty() && count == Count::Near(0, 0);
        if most > 1 || most == 1 && (is_test_count || !draft.open.is_empty()) {
            ways.push((
                Rounds::Counted(count),
                if is_test_count { 0 } else { base + cost },
            ));
        }
    }
    if draft.open.is_empty() && !walks.iter().any(Walk::has_ended) {
        let (walk, lines) = (&walks[0], &inputs[0]);
        let alike = lines
            .iter()
            .skip(walk.at)
            .take_while(|line| line.len() == walk.line().len())
            .count();
        let is_steady = inputs.len() > 1
            || alike == walk.line().len()
            || walk.line().first().is_some_and(|word| word.len() == alike);
        if alike > 2 {
            ways.push((
                Rounds::Counted(Count::Fixed(alike as i64)),
                FIXED_COUNT - if is_steady { 10 } else { 0 },
            ));
        }
        // Only a short heading comes before rounds that nothing counts.
        ways.extend(
            (draft.cost <= 4 * VALUE).then_some((Rounds::Until(draft.columns, None), UNTIL)),
        );
        let is_sentinel = |line: &&Line| {
            let is_mark =
                |word: &&str| ["0", "-1", "end", "#", "*"].contains(&word.to_lowercase().as_str());
            !line.is_empty()
                && line.iter().all(is_mark)
                && inputs.iter().all(|lines| lines.last() == Some(*line))
        };
        ways.extend(lines.last().filter(is_sentinel).map(|line| {
            (
                Rounds::Until(draft.columns, Some(line.join(" "))),
                UNTIL - 16,
            )
        }));
    }
    ways
}
