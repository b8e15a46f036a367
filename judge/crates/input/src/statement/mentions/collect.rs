//! Walks through the description of the input, and notes each value that it introduces.

use std::collections::BTreeMap;

use super::{Mention, Position};
use crate::statement::introduction::{Counted, Introduction};
use crate::statement::sections::Section;
use crate::statement::sentence::{Piece, Sentence};
use crate::statement::term::{Term, Variable};

pub fn in_order(sentences: &[Sentence]) -> Vec<Mention> {
    let input = || {
        let all = sentences.iter().enumerate();
        all.filter(|(_, it)| it.section == Section::Input)
    };
    let listed = input().flat_map(|(_, it)| &it.pieces);
    let listed = listed.filter(|it| matches!(it, Piece::Variables(_)));
    let mut collector = Collector {
        listed: listed.flat_map(Piece::variables).collect(),
        subscripts: input()
            .flat_map(|(_, it)| it.variables())
            .map(|it| it.subscript)
            .collect(),
        ..Collector::default()
    };
    for (number, sentence) in input() {
        // A promise is about values that have been introduced, or about the answer.
        if !regex!(r"^((it is|it's|il est) (guaranteed|garanti)|you may assume that [a-zC])")
            .is_match(&sentence.outline)
        {
            collector.sentence(number, sentence);
        }
    }
    collector.mentions
}

#[derive(Default)]
struct Collector {
    mentions: Vec<Mention>,
    /// The variables that occur outside formulas too.
    listed: Vec<Variable>,
    /// What counts the lines that are being described, and the values on them.
    line_counts: Vec<String>,
    value_counts: Vec<String>,
    /// By name: what was added to it when it last counted lines, and when it last counted values.
    line_offsets: BTreeMap<String, i64>,
    value_offsets: BTreeMap<String, i64>,
    /// The letters that some subscript has.
    subscripts: String,
    list: usize,
    block: usize,
    /// How many mentions there were when the description of this line began.
    line_start: usize,
    /// Values that have been announced, as by "two integers", and not yet named.
    unnamed: Vec<Mention>,
    /// Those that are left of them once the first has been named.
    awaiting_names: Vec<Mention>,
}

impl Collector {
    fn sentence(&mut self, number: usize, sentence: &Sentence) {
        if !regex!(r"^(each|every|the ith|in each|on each|the line for|line V)\b")
            .is_match(&sentence.outline)
        {
            self.line_counts.clear();
        }
        self.value_counts.clear();
        self.end_line();
        self.list += 1;
        for (place, piece) in sentence.pieces.iter().enumerate() {
            let at = Position {
                sentence: number,
                piece: place,
            };
            match piece {
                Piece::Word(word) => self.word(word, sentence, at),
                Piece::Quoted(_) | Piece::List(_) => {}
                Piece::Term(_) if sentence.is_layout() => {
                    for variable in &piece.variables() {
                        self.declare_if_new(variable, at);
                    }
                }
                _ => self.formula(sentence, at),
            }
        }
        self.end_line();
    }

    fn end_line(&mut self) {
        self.mentions.append(&mut self.unnamed);
        self.awaiting_names.clear();
        self.line_start = self.mentions.len();
    }

    fn word(&mut self, word: &str, sentence: &Sentence, at: Position) {
        let (before, _) = sentence.around(at.piece);
        if !["and", "et", ",", "(", ")", "…"].contains(&word) {
            self.list += 1;
        }
        if regex!("^(lines?|lignes?)$").is_match(word) {
            self.end_line();
            if regex!(r"\b(next|last|final|second|third|a|one|une) $").is_match(before)
                && !word.ends_with('s')
            {
                self.value_counts.clear();
                self.line_counts.clear();
            }
        }
        if word == "permutation" && regex!(r"\bfollowed by a $").is_match(before) {
            let mut mention = self.mention(&Variable::unnamed(self.mentions.len()), at, true);
            mention.variable.is_indexed = true;
            self.mentions.push(mention);
        }
        self.announce(word, sentence, at);
    }

    /// Notes the values that a noun announces, as in "two integers". Their names may follow.
    fn announce(&mut self, word: &str, sentence: &Sentence, at: Position) {
        let (before, _) = sentence.around(at.piece);
        let is_string =
            regex!("^(strings?|words?|names|characters|letters|pattern|chaîne|caractères)$")
                .is_match(word);
        let is_number = regex!(
            "^(integers?|numbers?|digit|values|elements|entiers?|nombres?|booleans|booléens)$"
        )
        .is_match(word);
        let describes_input =
            regex!(r"\b(lines?|lignes?|contains?|consists?|follows?|has|comes?)\b")
                .is_match(&sentence.outline);
        let quantity =
            regex!(r"\b(an?|one|une?|two|deux|three|trois|four|[VE]) (?:[a-z-]+ ,? ?){0,3}$");
        let follows_others =
            regex!(r"\b(followed by|and then) ((exactly|the|those) )?[VE] ([a-z-]{3,} ){0,2}$")
                .is_match(before);
        if (is_string || is_number)
            && describes_input
            && (self.mentions.len() == self.line_start || follows_others)
            && self.unnamed.is_empty()
            && let Some(found) = quantity.captures(before)
            && !regex!(
                r"(the|(between E and|at most|at least|more than|up to|E to) (E|one)( [a-z-]+)*) $"
            )
            .is_match(before)
        {
            let is_pair = regex!("pair of ([a-z-]+ )?$").is_match(before);
            let copies = match (&found[1], is_pair) {
                ("two" | "deux", _) | (_, true) => 2,
                ("three" | "trois", _) => 3,
                ("four", _) => 4,
                _ => 1,
            };
            for copy in 0..copies {
                let mut mention =
                    self.mention(&Variable::unnamed(self.mentions.len() + copy), at, true);
                mention.is_string = is_string;
                mention.is_single = !["V", "E"].contains(&&found[1]) && !before.ends_with("of ");
                self.unnamed.push(mention);
            }
        }
    }

    fn formula(&mut self, sentence: &Sentence, at: Position) {
        let words = Introduction::of(sentence, at.piece);
        let variables = sentence.pieces[at.piece].variables();
        for variable in &variables {
            let is_declared = words.declares(variable);
            let is_index = variable.is_index()
                && (!is_declared
                    || (words.stands_alone() && self.subscripts.contains(&variable.stem)));
            let is_elsewhere =
                !words.is_about(variable) && self.listed.iter().any(|it| it.is_same(variable));
            if is_index || is_elsewhere {
                continue;
            }
            // "Each query has two integers a and b" may use the letters of the edges again.
            let is_used_again = |earlier: &Mention| {
                is_declared
                    && !sentence.is_layout()
                    && earlier.at.sentence != at.sentence
                    && !sentence.outline.starts_with("that is")
                    && (earlier.is_aside
                        || !words.may_refer_back(variable)
                        || (words.follows_noun && !earlier.is_declared))
            };
            // A length that the layout has is part of the input after all.
            if sentence.is_layout() {
                self.mentions
                    .retain(|it| !it.is_length || !it.variable.is_same(variable));
            }
            let earlier = self
                .mentions
                .iter()
                .rfind(|it| it.variable.is_same(variable));
            if earlier.is_none_or(is_used_again) {
                self.introduce(variable, &words, at);
            }
        }
        if let Some(Counted::Lines) = words.counted {
            self.block += 1;
        }
        let (counts, offsets) = match words.counted {
            Some(Counted::Lines) => (&mut self.line_counts, &mut self.line_offsets),
            Some(Counted::Values) => (&mut self.value_counts, &mut self.value_offsets),
            None => return,
        };
        offsets.retain(|name, _| variables.iter().all(|it| it.name() != *name));
        offsets.extend(
            sentence.pieces[at.piece]
                .terms()
                .iter()
                .filter_map(Term::as_shifted),
        );
        counts.extend(variables.iter().map(Variable::name));
    }

    /// Adds a mention, in the place of one that was announced without a name.
    fn introduce(&mut self, variable: &Variable, words: &Introduction, at: Position) {
        let is_length = words.is_length();
        // Neither a length nor the `m` of a unit such as `m^2` names a value that was announced.
        if is_length || words.is_within_term() {
            self.mentions.append(&mut self.unnamed);
        }
        if !self.unnamed.is_empty() {
            self.awaiting_names = std::mem::take(&mut self.unnamed);
        }
        let announced = self.awaiting_names.pop();
        let mention = self.mention(
            variable,
            at,
            words.declares(variable) || announced.is_some(),
        );
        self.mentions.push(Mention {
            is_length,
            is_aside: words.is_aside,
            is_single: words.is_single() || announced.is_some_and(|it| it.is_single),
            ..mention
        });
    }

    fn declare_if_new(&mut self, variable: &Variable, at: Position) {
        if !self.mentions.iter().any(|it| it.variable.is_same(variable)) {
            self.mentions.push(self.mention(variable, at, true));
        }
    }

    fn mention(&self, variable: &Variable, at: Position, is_declared: bool) -> Mention {
        let offsets_of = |names: &[String], known: &BTreeMap<String, i64>| {
            Vec::from_iter(
                names
                    .iter()
                    .filter_map(|it| Some((it.clone(), *known.get(it)?))),
            )
        };
        Mention {
            offsets: [
                offsets_of(&self.line_counts, &self.line_offsets),
                offsets_of(&self.value_counts, &self.value_offsets),
            ]
            .concat(),
            variable: variable.clone(),
            at,
            list: self.list,
            block: self.block,
            counts: [&self.line_counts[..], &self.value_counts].concat(),
            value_counts: self.value_counts.clone(),
            line_counts: self.line_counts.clone(),
            is_single: false,
            first: None,
            is_declared,
            is_string: false,
            is_length: false,
            is_aside: false,
        }
    }
}
