//! Finds the cheapest structures that all inputs have, by a best-first search as in Dijkstra's
//! algorithm.
//!
//! A partial structure explains the first lines of every input. It grows by one line, by opening a
//! repeat or by closing one, and the cheapest grows first. For `2`, `7 8`, `9 1`, the winning path
//! is: a value; open a repeat that it counts; a line of two values; close the repeat.
//!
//! An open repeat is checked against its first round only, since its body is not complete. Once
//! closed, it is checked against all rounds. A structure is found when it has no open repeat and
//! every input has ended.
//!
//! A *column* is a place in the structure that holds values, numbered in the order of reading, and
//! a *round* is one pass through a repeat.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::rc::Rc;

use super::cost;
use super::lines::{counted_lines, uncounted_lines};
use super::reader::StructureReader;
use super::structure::{
    Column, Count, LinePart, LineTokens, RepeatEnd, Structure, StructureItem, counting_columns,
    has_test_count, integer, lines_of,
};

/// A structure that costs more than this is too odd to be the right one.
const MAX_COST: u32 = 330;

/// A narrow search follows only this many ways of reading the inputs up to the same lines.
const MAX_WAYS: usize = 60;
const MAX_DEPTH: usize = 3;
/// How many lines may be read in all. This keeps a search that finds nothing to a few seconds.
const MAX_WORK: usize = 40_000_000;
const MAX_PARTIALS: usize = 400_000;

/// Which structures are looked for.
#[derive(Clone, Copy)]
pub struct Breadth<'a> {
    /// A statement will choose among them, so less likely ones are wanted too.
    pub is_for_statement: bool,
    /// Whether to try such a count. With fewer counts, the search gets to longer structures.
    pub allows: &'a dyn Fn(Count) -> bool,
    /// Whether the statement has such a count, which then does not fit by chance.
    pub is_written: &'a dyn Fn(Count) -> bool,
    /// Which of those counts may be the length of an array.
    pub allows_in_line: &'a dyn Fn(Count) -> bool,
    pub max_columns: usize,
    /// How much more than the cheapest they may cost, and how many there may be.
    pub slack: u32,
    pub max_found: usize,
    /// Few ways to each line are followed. That finds a long structure, if not the cheapest.
    pub is_narrow: bool,
}

impl Breadth<'_> {
    pub const USUAL: Breadth<'static> = Breadth {
        is_for_statement: false,
        allows: &|_| true,
        is_written: &|_| false,
        allows_in_line: &|_| true,
        max_columns: usize::MAX,
        slack: 25,
        max_found: 40,
        is_narrow: false,
    };
    pub const NARROW: Breadth<'static> = Breadth {
        allows: &Count::is_common,
        is_narrow: true,
        ..Breadth::USUAL
    };
}

pub struct FoundStructure {
    pub structure: Structure,
    pub cost: u32,
}

#[derive(Clone, Default)]
struct PartialStructure {
    /// The finished items of the top level.
    top: Structure,
    /// The repeats that are still open, outermost first, each with its body so far.
    open: Vec<(RepeatEnd, Structure)>,
    /// How many columns there are, which is also the number of the next column.
    columns: usize,
    cost: u32,
}

/// One way in which a partial structure grows.
enum GrowthStep {
    Line(Vec<LinePart>),
    Open(RepeatEnd),
    Close,
    /// A tagged line, which is always the whole body of its repeat and so closes it too.
    Tagged,
}

impl PartialStructure {
    /// A copy that has taken `step`, and then costs `cost` in all.
    fn grown(&self, step: GrowthStep, cost: u32) -> PartialStructure {
        let mut next = self.clone();
        next.cost = cost;
        match step {
            GrowthStep::Line(parts) => {
                next.columns += parts.len();
                next.push(StructureItem::Line(parts));
            }
            GrowthStep::Open(end) => {
                if let RepeatEnd::Until(..) = end {
                    next.columns += 1;
                }
                next.open.push((end, Vec::new()));
            }
            GrowthStep::Close => next.close(),
            GrowthStep::Tagged => {
                next.columns += 1;
                next.push(StructureItem::Tagged(self.columns));
                next.close();
            }
        }
        next
    }

    fn push(&mut self, item: StructureItem) {
        match self.open.last_mut() {
            Some((_, body)) => body.push(item),
            None => self.top.push(item),
        }
    }

    /// Closes the innermost open repeat.
    fn close(&mut self) {
        if let Some((end, body)) = self.open.pop() {
            self.push(StructureItem::Repeat(end, body));
        }
    }

    /// False for a column whose line looks like the second row of a table.
    fn is_in_heading(&self, column: Column) -> bool {
        let bodies = self.open.iter().map(|(_, body)| body);
        let mut later = bodies.chain([&self.top]).flat_map(|block| block.windows(2));
        !later.any(|pair| match pair {
            [StructureItem::Line(before), StructureItem::Line(parts)] => {
                before.len() > 1 && parts.len() > 1 && parts.iter().any(|it| it.column() == column)
            }
            _ => false,
        })
    }

    /// The columns that count something already.
    fn counting_columns(&self) -> Vec<Column> {
        let mut all = counting_columns(&self.top);
        for (end, body) in &self.open {
            all.extend(end.count().into_iter().flat_map(Count::columns));
            all.extend(counting_columns(body));
        }
        all
    }
}

/// The cheapest structures, in the order found.
pub fn cheapest(texts: &[&str], breadth: Breadth, stop: &dyn Fn() -> bool) -> Vec<FoundStructure> {
    let inputs: Vec<_> = texts.iter().map(|text| lines_of(text)).collect();
    // A partial structure waits as its parent and a step, since most are never reached and need not
    // be built. The first entry, which has no parent, stands for the empty structure.
    let mut partials: Vec<Option<(Rc<PartialStructure>, GrowthStep)>> = vec![None];
    // Holds costs, and positions in `partials`. Of equal costs, the older comes first.
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    let mut ways_to = HashMap::new();
    let mut found: Vec<FoundStructure> = Vec::new();
    let mut work = 0;

    while let Some(Reverse((cost, number))) = queue.pop() {
        let ceiling = found
            .first()
            .map_or(MAX_COST, |first| MAX_COST.min(first.cost + breadth.slack));
        if cost > ceiling
            || found.len() == breadth.max_found
            || work > MAX_WORK
            || partials.len() > MAX_PARTIALS
            || stop()
        {
            break;
        }
        let partial = match partials[number].take() {
            Some((parent, step)) => parent.grown(step, cost),
            None => PartialStructure::default(),
        };
        let Some(readers) = follow(&partial, &inputs, &mut work) else {
            continue;
        };
        if partial.open.is_empty() && readers.iter().all(StructureReader::has_ended) {
            let (structure, mut cost) = (partial.top, cost);
            if !has_test_count(&structure) {
                cost += cost::NO_TEST_COUNT;
            }
            if partial.columns > 0 {
                found.push(FoundStructure { structure, cost });
            }
            continue;
        }
        if breadth.is_narrow {
            let lines = Vec::from_iter(readers.iter().map(|reader| reader.at));
            let ways = ways_to.entry((lines, partial.open.len())).or_insert(0);
            *ways += 1;
            if *ways > MAX_WAYS {
                continue;
            }
        }
        let parent = Rc::new(partial);
        for (step, step_cost) in next_steps(&parent, &readers, &inputs, breadth) {
            queue.push(Reverse((cost + step_cost, partials.len())));
            partials.push(Some((Rc::clone(&parent), step)));
        }
    }
    log::debug!(
        "{} structures among {} partial ones",
        found.len(),
        partials.len()
    );
    found
}

/// Reads each input as far as the partial structure goes, and returns the readers. An input in
/// which an open repeat has no rounds gets no reader. `None` if an input contradicts the structure,
/// or no reader is left.
fn follow<'a, 't>(
    partial: &PartialStructure,
    inputs: &'a [Vec<LineTokens<'t>>],
    work: &mut usize,
) -> Option<Vec<StructureReader<'a, 't>>> {
    let mut readers = Vec::new();
    'inputs: for lines in inputs {
        let mut reader = StructureReader::new(lines, None);
        let fits = reader.block(&partial.top);
        *work += reader.at + 1;
        fits?;
        for (rounds, body) in &partial.open {
            if reader.is_over(rounds, 0)? {
                continue 'inputs;
            }
            let first_line = reader.at;
            reader.block(body)?;
            *work += reader.at - first_line;
            if let RepeatEnd::Counted(count) = rounds {
                // The input must have enough lines for all the rounds, though one blank line at its
                // end may have been left out.
                let rounds = count.value(&reader.numbers)?;
                let needed = rounds.saturating_mul(body.len().max(1));
                if needed.saturating_add(first_line) > lines.len() + 1 {
                    return None;
                }
            }
        }
        readers.push(reader);
    }
    (!readers.is_empty()).then_some(readers)
}

/// Every way to grow a partial structure, with what each adds to the cost.
fn next_steps(
    partial: &PartialStructure,
    readers: &[StructureReader],
    inputs: &[Vec<LineTokens>],
    breadth: Breadth,
) -> Vec<(GrowthStep, u32)> {
    let mut all = Vec::new();
    if let Some((_, body)) = partial.open.last()
        && !body.is_empty()
    {
        all.push((GrowthStep::Close, 0));
    }
    if readers.iter().all(StructureReader::has_ended) {
        return all;
    }
    let counts = likely_counts(partial, readers, breadth);
    let mut lengths = counts.clone();
    lengths.retain(|(count, _)| (breadth.allows_in_line)(*count));
    let mut lines = counted_lines(partial.columns, readers, &lengths, breadth.is_written);
    if breadth.is_for_statement {
        for (parts, cost) in &mut lines {
            *cost -= cost::NAMED_VALUE_DISCOUNT * parts.len().saturating_sub(2) as u32;
        }
    }
    // Any line at all, any number of times, would fit everything and say nothing.
    let mut ends = partial.open.iter().map(|(end, _)| end);
    let is_endless = ends.any(|end| matches!(end, RepeatEnd::Until(_, None)));
    if !is_endless && !readers.iter().any(StructureReader::has_ended) {
        lines.extend(uncounted_lines(partial.columns, readers));
    }
    lines.retain(|(parts, _)| partial.columns + parts.len() <= breadth.max_columns);
    for (parts, cost) in lines {
        all.push((GrowthStep::Line(parts), cost));
    }
    if let Some((RepeatEnd::Counted(Count::Plus(..)), body)) = partial.open.last()
        && body.is_empty()
    {
        all.push((GrowthStep::Tagged, cost::TAGGED));
    }
    if partial.open.len() < MAX_DEPTH {
        let mut ways = counted_repeats(partial, readers, &counts, breadth);
        if partial.open.is_empty() && !readers.iter().any(StructureReader::has_ended) {
            ways.extend(uncounted_repeats(partial, &readers[0], inputs, breadth));
        }
        for (end, cost) in ways {
            all.push((GrowthStep::Open(end), cost));
        }
    }
    all
}

/// The counts that the known numbers give, with their costs. Of two equal numbers, the one that
/// counts nothing yet is preferred, and then the earlier.
fn likely_counts(
    partial: &PartialStructure,
    readers: &[StructureReader],
    breadth: Breadth,
) -> Vec<(Count, u32)> {
    let is_count = |column: &Column| {
        let count = Count::Plus(*column, 0);
        let has_value = |reader: &StructureReader| count.value(&reader.numbers).is_some();
        readers.iter().all(has_value)
    };
    let columns: Vec<_> = (0..partial.columns).filter(is_count).collect();
    let used = partial.counting_columns();
    let mut counts = Vec::new();
    for (rank, &column) in columns.iter().enumerate() {
        let extra = cost_of_counting(column, partial, readers, &used);
        counts.extend([
            (Count::Plus(column, 0), extra),
            (Count::Plus(column, -1), extra + cost::ONE_LESS),
            (Count::Plus(column, 1), extra + cost::ONE_MORE),
            (Count::Times(column, 2), extra + cost::DOUBLE),
            (Count::Times(column, 3), extra + cost::TRIPLE),
        ]);
        // Without an upper bound from a statement, a guess would let such a count grow past any size.
        if breadth.is_for_statement {
            counts.push((Count::PowerOfTwo(column), extra + cost::DOUBLE));
            counts.push((Count::Product(column, column), extra + cost::DOUBLE));
        }
        if let Some(&next) = columns.get(rank + 1) {
            counts.push((Count::Sum(column, next), cost::TWO_COLUMNS));
            counts.push((Count::Product(column, next), cost::TWO_COLUMNS));
        }
    }
    counts.retain(|(count, _)| (breadth.allows)(*count));
    counts
}

/// What speaks against this column as a count here. The `used` columns count something already.
fn cost_of_counting(
    column: Column,
    partial: &PartialStructure,
    readers: &[StructureReader],
    used: &[Column],
) -> u32 {
    let counts_tests = |(end, body): &(RepeatEnd, Structure)| {
        !body.is_empty() && end.count() == Some(Count::FIRST_VALUE)
    };
    let is_test_count =
        column == 0 && partial.top.len() == 1 && partial.open.first().is_some_and(counts_tests);
    let starts_row = partial.open.last().is_some_and(|(_, body)| body.is_empty());
    let is_two = |reader: &StructureReader| reader.numbers[column] == Some(2);
    let mut extra = 0;
    if used.contains(&column) {
        extra += cost::REUSED_COUNT;
    }
    if !partial.is_in_heading(column) {
        extra += cost::LATE_COUNT;
    }
    if is_test_count {
        extra += cost::REUSED_TEST_COUNT;
    } else if starts_row && readers.iter().all(is_two) {
        extra += cost::COINCIDENCE;
    }
    extra
}

/// The repeats that one of the `counts` could open here, with their costs.
fn counted_repeats(
    partial: &PartialStructure,
    readers: &[StructureReader],
    counts: &[(Count, u32)],
    breadth: Breadth,
) -> Vec<(RepeatEnd, u32)> {
    let base = cost::REPEAT + cost::NESTED_REPEAT * partial.open.len() as u32;
    let mut ways = Vec::new();
    for &(count, cost) in counts {
        let rounds = |reader: &StructureReader| count.value(&reader.numbers);
        let most = readers.iter().filter_map(rounds).max().unwrap_or(0);
        // One round shows nothing, but a lone 1 at the top is mostly a number of test cases.
        let is_test_count =
            partial.columns == 1 && partial.open.is_empty() && count == Count::FIRST_VALUE;
        let may_have_one_round =
            is_test_count || !partial.open.is_empty() || breadth.is_for_statement;
        if most > 1 || (most == 1 && may_have_one_round) {
            let mut cost = if is_test_count { 0 } else { base + cost };
            if most == 1 && !is_test_count {
                cost += cost::ONE_ROUND;
            }
            let is_alike = |outer: &RepeatEnd| match outer {
                RepeatEnd::Counted(outer) => outer.columns() == count.columns(),
                RepeatEnd::Until(..) => true,
            };
            if partial
                .open
                .last()
                .is_some_and(|(outer, body)| body.is_empty() && is_alike(outer))
            {
                cost += cost::SQUARE_OF_LINES;
            }
            ways.push((RepeatEnd::Counted(count), cost));
        }
    }
    ways
}

/// The top-level repeats that no value counts, with their costs. `reader` is in the first input.
fn uncounted_repeats(
    partial: &PartialStructure,
    reader: &StructureReader,
    inputs: &[Vec<LineTokens>],
    breadth: Breadth,
) -> Vec<(RepeatEnd, u32)> {
    let mut ways = Vec::new();
    let (lines, next) = (&inputs[0], reader.line());
    let rest = lines.iter().skip(reader.at);
    let alike = rest.take_while(|line| line.len() == next.len()).count();
    // A statement may describe one line and say that there are two of it.
    let is_pair = alike == 2 && next.iter().filter_map(|it| integer(it)).count() > 3;
    if alike > 2 || (is_pair && breadth.is_for_statement) {
        let is_square = alike == next.len() || next.first().is_some_and(|word| word.len() == alike);
        let cost = if inputs.len() > 1 || is_square {
            cost::LIKELY_FIXED_COUNT
        } else {
            cost::FIXED_COUNT
        };
        ways.push((RepeatEnd::Counted(Count::Fixed(alike as i64)), cost));
    }
    // Only a short heading comes before rounds that go on to the end.
    if partial.cost <= 4 * cost::VALUE {
        ways.push((RepeatEnd::Until(partial.columns, None), cost::UNTIL_END));
    }
    let is_mark =
        |word: &&str| ["0", "-1", "end", "#", "*"].contains(&word.to_lowercase().as_str());
    if let Some(last) = lines.last()
        && !last.is_empty()
        && last.iter().all(is_mark)
        && inputs.iter().all(|lines| lines.last() == Some(last))
    {
        let end = RepeatEnd::Until(partial.columns, Some(last.join(" ")));
        ways.push((end, cost::UNTIL_SENTINEL));
    }
    ways
}
