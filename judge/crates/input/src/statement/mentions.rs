//! Lists the values that the description of the input names, in its order.

use std::collections::BTreeMap;

use super::introduction::{Counted, Introduction};
use super::queries::untagged_query;
use super::sections::Section;
use super::sentence::{Piece, Sentence};
use super::term::{Term, Variable};
use super::variables::Series;

/// More than a format can declare.
const MAX_MENTIONS: usize = 80;

/// One value or series of the input, as the statement introduces it.
#[derive(Clone, Debug)]
pub struct Mention {
    pub variable: Variable,
    /// The positions of its sentence, and of its piece in that.
    pub at: (usize, usize),
    /// Mentions with the same number were listed together, and so share a line of the input.
    pub list: usize,
    /// Mentions with the same number are counted by the same "n lines".
    pub block: usize,
    /// The names of the variables that say how many there are.
    pub counts: Vec<String>,
    /// Those of the `counts` that are said to count lines, and to count the values on one.
    pub line_counts: Vec<String>,
    pub value_counts: Vec<String>,
    /// What is added to some of the `counts`, as -1 is in "n-1 lines".
    pub offsets: Vec<(String, i64)>,
    /// A line has just one, as it has of each of "two integers x and y".
    pub is_single: bool,
    /// The subscript of the first value of a series.
    pub first: Option<i128>,
    /// It follows "integers" or the like, or is in a layout. Any other may be no part of the input.
    pub is_declared: bool,
    pub is_string: bool,
    /// It is introduced as the length of a string, which the input need not give.
    pub is_length: bool,
    /// It is named within the description of another value, as in "the length of the string s".
    is_aside: bool,
}

impl Mention {
    /// Whether it stands for many values, as `a_i` and "n integers" do.
    pub fn is_series(&self) -> bool {
        self.variable.is_indexed || (self.variable.stem.is_empty() && !self.counts.is_empty())
    }
}

pub fn mentions(sentences: &[Sentence], series: &BTreeMap<String, Series>) -> Vec<Mention> {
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
    let mut mentions = collector.mentions;
    mentions.truncate(MAX_MENTIONS);
    // "The length of the array a" only names what a later sentence declares.
    let declared = Vec::from_iter(
        mentions
            .iter()
            .filter(|it| it.is_declared)
            .map(|it| it.variable.clone()),
    );
    let is_name_of = |name: &Variable, other: &Variable| {
        name.is_same(other)
            || (other.is_indexed && name.subscript.is_empty() && name.stem == other.stem)
    };
    let is_remark = |it: &Mention| {
        !it.is_declared
            && it.is_aside
            && declared.iter().any(|other| is_name_of(&it.variable, other))
    };
    mentions.retain(|it| !is_remark(it));
    adopt_later_names(&mut mentions, sentences);
    spell_out_placeholders(&mut mentions, sentences);
    name_the_unnamed(&mut mentions, sentences);
    let strings = Vec::from_iter(sentences.iter().flat_map(strings_in));
    for mention in &mut mentions {
        let variable = &mention.variable;
        mention.is_string |= strings.iter().any(|it| it.is_same(variable));
        if let Some(series) = series.get(&variable.stem).filter(|_| variable.is_indexed) {
            mention.counts.extend(series.counts.iter().cloned());
            let outline = &sentences[mention.at.0].outline;
            if mention.line_counts.is_empty()
                && regex!(r"^the \w+ line (contains|has)").is_match(outline)
            {
                mention.value_counts.extend(series.counts.iter().cloned());
            }
            mention.offsets.extend(series.offsets.iter().cloned());
            mention.first = series.first;
            mention.is_single = false;
        }
    }
    repeat_same_format(&mut mentions, sentences);
    mentions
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
            let (before, _) = sentence.around(place);
            let at = (number, place);
            match piece {
                Piece::Word(word) => self.word(word, before, sentence, at),
                Piece::Quoted(_) | Piece::List(_) => {}
                Piece::Term(_) if sentence.is_layout() => {
                    piece
                        .variables()
                        .iter()
                        .for_each(|it| self.add(it, at, true));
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

    fn word(&mut self, word: &str, before: &str, sentence: &Sentence, at: (usize, usize)) {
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
        if word == "permutation" && regex!(r"\bfollowed by a $").is_match(before) {
            let mut mention = self.mention(&Variable::unnamed(self.mentions.len()), at, true);
            mention.variable.is_indexed = true;
            self.mentions.push(mention);
        }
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
            let copies = match &found[1] {
                "two" | "deux" => 2,
                _ if regex!("pair of ([a-z-]+ )?$").is_match(before) => 2,
                "three" | "trois" => 3,
                "four" => 4,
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

    fn formula(&mut self, sentence: &Sentence, at: (usize, usize)) {
        let words = Introduction::of(sentence, at.1);
        let variables = sentence.pieces[at.1].variables();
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
                    && earlier.at.0 != at.0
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
        self.block += usize::from(matches!(words.counted, Some(Counted::Lines)));
        let (counts, offsets) = match words.counted {
            Some(Counted::Lines) => (&mut self.line_counts, &mut self.line_offsets),
            Some(Counted::Values) => (&mut self.value_counts, &mut self.value_offsets),
            None => return,
        };
        offsets.retain(|name, _| variables.iter().all(|it| it.name() != *name));
        offsets.extend(
            sentence.pieces[at.1]
                .terms()
                .iter()
                .filter_map(Term::as_shifted),
        );
        counts.extend(variables.iter().map(Variable::name));
    }

    /// Adds a mention, in the place of one that was announced without a name.
    fn introduce(&mut self, variable: &Variable, words: &Introduction, at: (usize, usize)) {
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

    fn add(&mut self, variable: &Variable, at: (usize, usize), is_declared: bool) {
        if !self.mentions.iter().any(|it| it.variable.is_same(variable)) {
            self.mentions.push(self.mention(variable, at, is_declared));
        }
    }

    fn mention(&self, variable: &Variable, at: (usize, usize), is_declared: bool) -> Mention {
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

/// After "each line has two integers", a sentence such as "line i has a_i and b_i" only names them.
fn adopt_later_names(mentions: &mut Vec<Mention>, sentences: &[Sentence]) {
    let opens_lines = regex!(
        r"\b(next|follow\w*|then|second|third|fourth|last|final\w*|remaining|after\w*|subsequent|another)\b|^(an?|one|une|[VE]) (\w+ )?(lines?|lignes?)\b"
    );
    for number in 1..sentences.len() {
        let start_of = |sentence| mentions.partition_point(|it| it.at.0 < sentence);
        let (start, end) = (start_of(number), start_of(number + 1));
        let is_unnamed = |it: &&Mention| it.variable.stem.is_empty() && it.at.0 + 1 == number;
        let unnamed = mentions[..start]
            .iter()
            .rev()
            .take_while(is_unnamed)
            .count();
        let is_named = |it: &Mention| it.is_declared && !it.variable.stem.is_empty();
        // A bound in words would lose the values that it is about.
        let has_bound = regex!(r"\b(between|at most|from E|positive|distinct)\b")
            .is_match(&sentences[number - 1].outline);
        if unnamed != end - start
            || !mentions[start..end].iter().all(is_named)
            || has_bound
            || opens_lines.is_match(&sentences[number].outline)
            || sentences[number].is_layout()
        {
            continue;
        }
        for (announced, named) in (start - unnamed..start).zip(start..end) {
            let Mention { variable, at, .. } = mentions[named].clone();
            mentions[named] = Mention {
                variable,
                at,
                ..mentions[announced].clone()
            };
        }
        mentions.drain(start - unnamed..start);
    }
}

/// In a layout, `case_i` and `query_i` stand for lines that are described elsewhere. If a query is
/// only shown in the legend, its values take that place.
fn spell_out_placeholders(mentions: &mut Vec<Mention>, sentences: &[Sentence]) {
    let has_stem = |mention: &Mention, stem: &str| mention.variable.stem.eq_ignore_ascii_case(stem);
    let last = mentions.last().filter(|it| has_stem(it, "query")).cloned();
    mentions.retain(|it| {
        !["query", "case", "test", "testcase"]
            .iter()
            .any(|stem| has_stem(it, stem))
    });
    if let (Some(query), Some(variables)) = (last, untagged_query(sentences)) {
        let mention = |it: Variable| Mention {
            variable: Variable::new(&it.name(), "i"),
            ..query.clone()
        };
        mentions.extend(variables.into_iter().map(mention));
    }
}

/// "Two more lines in the same format" have the values of the two lines before them again.
fn repeat_same_format(mentions: &mut Vec<Mention>, sentences: &[Sentence]) {
    let wording = regex!(
        r"\b(?:(two|three) (?:\w+ )?lines|line)\b.*\b(same (format|form|way|manner)|similarly|likewise|analogously)\b"
    );
    let originals = mentions.clone();
    let lists = originals.iter().map(|it| it.list + 1).max().unwrap_or(0);
    for (number, sentence) in sentences.iter().enumerate() {
        let has_own = mentions
            .iter()
            .any(|it| it.at.0 == number && it.is_declared);
        let Some(found) = wording.captures(&sentence.outline) else {
            continue;
        };
        // The bounds are not the same if this sentence or the next makes an exception.
        let mut later = sentences[number..]
            .iter()
            .take(2)
            .filter(|it| it.section == Section::Input);
        let exception = regex!(r"\b(except|but|however|allowed|negative|(may|can) (be|repeat))\b");
        if has_own
            || sentence.section != Section::Input
            || later.any(|it| exception.is_match(&it.outline))
        {
            continue;
        }
        let lines = match found.get(1).map(|it| it.as_str()) {
            Some("two") => 2,
            Some(_) => 3,
            None => 1,
        };
        let mut earlier = originals.clone();
        earlier.retain(|it| it.at.0 < number && it.is_declared);
        let by_line = earlier.chunk_by(|one, other| one.at.0 == other.at.0);
        let mut copied = Vec::from_iter(by_line.rev().take(lines));
        copied.reverse();
        let end = mentions.partition_point(|it| it.at.0 < number);
        let own = mentions.partition_point(|it| it.at.0 <= number);
        let copies = copied.concat().into_iter().map(|it| Mention {
            list: it.list + number * lists,
            block: it.block + number * lists,
            ..it
        });
        mentions.splice(end..own, copies);
        mentions.truncate(MAX_MENTIONS);
    }
}

/// The variables that the sentence calls strings.
fn strings_in(sentence: &Sentence) -> Vec<Variable> {
    let phrases = regex!(
        r"\b(strings?|words?) V( and V)?|(V and )?V (is|are) (an? )?([a-z-]+ )?strings?\b|V consists? (only )?of|V est une chaîne|chaîne de caractères V"
    );
    let mut strings = Vec::new();
    for found in phrases.find_iter(&sentence.outline) {
        let pieces =
            &sentence.pieces[sentence.piece_at(found.start())..=sentence.piece_at(found.end())];
        strings.extend(pieces.iter().flat_map(Piece::variables));
    }
    strings
}

/// Gives "n integers" the name that only the constraints have, if there is just one of each.
fn name_the_unnamed(mentions: &mut [Mention], sentences: &[Sentence]) {
    let constraints = sentences
        .iter()
        .filter(|it| it.section == Section::Constraints);
    let mut spare = Vec::from_iter(constraints.flat_map(Sentence::variables));
    spare
        .retain(|it| !it.is_index() && mentions.iter().all(|known| known.variable.stem != it.stem));
    spare.dedup_by(|one, other| one.is_same(other));
    let mut unnamed = Vec::from_iter(mentions.iter_mut().filter(|it| it.variable.stem.is_empty()));
    if let ([mention], [variable]) = (&mut unnamed[..], &spare[..]) {
        mention.variable = variable.clone();
    }
}
