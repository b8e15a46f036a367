//! Pairs the lines of two excerpts, and the words of two lines, to show what differs.

use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// A longer run of letters is data, such as a bit string, and is compared letter by letter.
const LONGEST_WORD: usize = 20;

/// The part of a sequence that an excerpt holds.
pub struct Visible<'a, T> {
    pub items: &'a [T],
    /// The sequence continues beyond these items, so an item that seems to be missing may only be
    /// out of sight.
    pub cut: bool,
}

/// An index into the old items and one into the new. One is `None` for an item that only the other
/// side has.
pub type IndexPair = (Option<usize>, Option<usize>);

/// Aligns sequences within one time budget, after which `similar` settles for a rough diff.
pub struct Aligner {
    deadline: Instant,
}

impl Aligner {
    pub fn new() -> Self {
        let deadline = Instant::now() + Duration::from_millis(250);
        Self { deadline }
    }

    /// Pairs the items. Unpaired items at the end are left out if the other side was cut short
    /// there.
    ///
    /// With `in_place`, items are paired by position. That suits sequences of one length, since
    /// among repetitive answers the shortest edit would show shifts that did not happen.
    pub fn pairs<T: Eq + Hash>(
        &self,
        old: &Visible<T>,
        new: &Visible<T>,
        in_place: bool,
    ) -> Vec<IndexPair> {
        let mut pairs = Vec::new();
        if in_place {
            pairs.extend(side_by_side(0..old.items.len(), 0..new.items.len()));
        } else {
            let deadline = Some(self.deadline);
            let edits =
                capture_diff_slices_deadline(Algorithm::Myers, old.items, new.items, deadline);
            // A removal next to an insertion is one replacement.
            let is_change = |edit: &similar::DiffOp| edit.tag() != DiffTag::Equal;
            let (mut old_at, mut new_at) = (0, 0);
            for run in edits.chunk_by(|a, b| is_change(a) && is_change(b)) {
                let old_end = old_at + run.iter().map(|e| e.old_range().len()).sum::<usize>();
                let new_end = new_at + run.iter().map(|e| e.new_range().len()).sum::<usize>();
                pairs.extend(side_by_side(old_at..old_end, new_at..new_end));
                old_at = old_end;
                new_at = new_end;
            }
            move_gaps_late(&mut pairs, old.items, new.items);
        }
        let is_out_of_sight = |pair: &mut IndexPair| match pair {
            (None, _) => old.cut,
            (_, None) => new.cut,
            _ => false,
        };
        while pairs.len() > 1 && pairs.pop_if(is_out_of_sight).is_some() {}
        pairs
    }

    /// For each character of two lines, whether it belongs to a word that differs.
    pub fn changes(&self, old: &[char], new: &[char]) -> [Vec<bool>; 2] {
        let (old_words, old_cut) = words(old);
        let (new_words, new_cut) = words(new);
        let visible = |items, cut| Visible { items, cut };
        let (old_visible, new_visible) =
            (visible(&old_words, old_cut), visible(&new_words, new_cut));
        let in_place = old_words.len() == new_words.len();
        let (mut old_marks, mut new_marks) = (Vec::new(), Vec::new());
        for (old_index, new_index) in self.pairs(&old_visible, &new_visible, in_place) {
            let old_word = old_index.map_or(&[][..], |index| old_words[index]);
            let new_word = new_index.map_or(&[][..], |index| new_words[index]);
            old_marks.extend(old_word.iter().map(|_| old_word != new_word));
            new_marks.extend(new_word.iter().map(|_| old_word != new_word));
        }
        old_marks.resize(old.len(), false);
        new_marks.resize(new.len(), false);
        [old_marks, new_marks]
    }
}

/// Where items repeat, a gap can stand in several places. This moves each gap as late as it can go,
/// so that one caused by the end of an excerpt lands at that end.
fn move_gaps_late<T: Eq>(pairs: &mut [IndexPair], old: &[T], new: &[T]) {
    let sides = |pair: IndexPair| (pair.0.is_some(), pair.1.is_some());
    for gap in 0..pairs.len() {
        let after = (gap..pairs.len()).find(|at| sides(pairs[*at]) != sides(pairs[gap]));
        let Some(after) = after else { break };
        match (pairs[gap], pairs[after]) {
            ((Some(early), None), (Some(_), Some(other))) if old[early] == new[other] => {
                pairs[gap].1 = pairs[after].1.take();
            }
            ((None, Some(early)), (Some(other), Some(_))) if new[early] == old[other] => {
                pairs[gap].0 = pairs[after].0.take();
            }
            _ => {}
        }
    }
}

fn side_by_side(mut old: Range<usize>, mut new: Range<usize>) -> impl Iterator<Item = IndexPair> {
    std::iter::repeat_with(move || (old.next(), new.next())).take_while(|p| *p != (None, None))
}

/// The whole words and the gaps of a line, and whether the line was cut short.
fn words(line: &[char]) -> (Vec<&[char]>, bool) {
    let uncut = line.strip_suffix(&['…']);
    let runs = uncut
        .unwrap_or(line)
        .chunk_by(|a, b| !a.is_whitespace() && !b.is_whitespace());
    let mut words = Vec::new();
    for run in runs {
        let is_data = run.len() > LONGEST_WORD;
        words.extend(run.chunks(if is_data { 1 } else { run.len() }));
    }
    if uncut.is_some() {
        // The cut may have gone through the last word.
        words.pop();
    }
    (words, uncut.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(old: &str, new: &str) -> [String; 2] {
        let lines = [old, new].map(|line| line.chars().collect::<Vec<_>>());
        let marks = Aligner::new().changes(&lines[0], &lines[1]);
        [0, 1].map(|side| {
            let marked = lines[side].iter().zip(&marks[side]);
            marked.filter(|(_, mark)| **mark).map(|(c, _)| c).collect()
        })
    }

    #[test]
    fn whole_words_are_marked() {
        assert_eq!(changed("10 20 30", "10 21 30"), ["20", "21"]);
    }

    #[test]
    fn the_cut_end_of_a_line_is_not_a_difference() {
        let marked = changed("7 20 30 40 50 60…", "70000 20 30 40 5…");
        assert_eq!(marked, ["7", "70000"]);
        assert_eq!(changed("111 0 0 0 0…", "1 0 0 0 0 0…"), ["111", "1"]);
    }
}
