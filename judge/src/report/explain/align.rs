//! Pairing the lines of two windows, and the words of two lines.

use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// A longer run of letters is data, such as a bit string, and is compared letter by letter.
const LONGEST_WORD: usize = 20;

/// A view into a sequence.
pub struct Window<'a, T> {
    pub items: &'a [T],
    /// The sequence goes on, so an item that seems to be missing may just be out of sight.
    pub cut: bool,
}

/// An index into each side; or into one, for an item that the other lacks.
pub type Pair = (Option<usize>, Option<usize>);

pub struct Aligner {
    deadline: Instant,
}

impl Aligner {
    pub fn new() -> Self {
        let deadline = Instant::now() + Duration::from_millis(250);
        Self { deadline }
    }

    /// Pairs the items, leaving out a ragged end. Sequences of one length are paired `in_place`:
    /// among repetitive answers, a shortest edit would invent shifts.
    pub fn pairs<T: Eq + Hash>(
        &self,
        old: &Window<T>,
        new: &Window<T>,
        in_place: bool,
    ) -> Vec<Pair> {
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
            match_early(&mut pairs, old.items, new.items);
        }
        let is_ragged = |pair: &mut Pair| match pair {
            (None, _) => old.cut,
            (_, None) => new.cut,
            _ => false,
        };
        while pairs.len() > 1 && pairs.pop_if(is_ragged).is_some() {}
        pairs
    }

    /// For each character of two lines, whether it belongs to a word that differs.
    pub fn changes(&self, old: &[char], new: &[char]) -> [Vec<bool>; 2] {
        let (old_words, old_cut) = words(old);
        let (new_words, new_cut) = words(new);
        let window = |items, cut| Window { items, cut };
        let (old_window, new_window) = (window(&old_words, old_cut), window(&new_words, new_cut));
        let in_place = old_words.len() == new_words.len();
        let (mut old_marks, mut new_marks) = (Vec::new(), Vec::new());
        for (old_index, new_index) in self.pairs(&old_window, &new_window, in_place) {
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

/// Where items repeat, a gap can stand in several places. This moves each as late as it can go,
/// so that one caused by a window's edge ends up at that edge.
fn match_early<T: Eq>(pairs: &mut [Pair], old: &[T], new: &[T]) {
    let sides = |pair: Pair| (pair.0.is_some(), pair.1.is_some());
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

fn side_by_side(mut old: Range<usize>, mut new: Range<usize>) -> impl Iterator<Item = Pair> {
    std::iter::repeat_with(move || (old.next(), new.next())).take_while(|p| *p != (None, None))
}

/// The whole words and the gaps of a line, and whether the line was cut short.
fn words(line: &[char]) -> (Vec<&[char]>, bool) {
    let uncut = line.strip_suffix(&['…']);
    let runs = uncut
        .unwrap_or(line)
        .chunk_by(|a, b| !a.is_whitespace() && !b.is_whitespace());
    let mut words: Vec<_> = runs
        .flat_map(|run| {
            run.chunks(if run.len() > LONGEST_WORD {
                1
            } else {
                run.len()
            })
        })
        .collect();
    if uncut.is_some() {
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
