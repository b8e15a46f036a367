//! Reads what a problem's statement says about its input, by rules alone. `infer` then fits the
//! result to the samples.
//!
//! | Step        | Gives                                                                  |
//! |-------------|------------------------------------------------------------------------|
//! | `clean`     | Plain text, from TeX, Markdown, HTML or a browser's clipboard          |
//! | `sections`  | Its sentences, without the examples and the subtasks                   |
//! | `clauses`   | A sentence for each promise                                            |
//! | `tokens`    | Their words and `numbers`; `variables` says which words are variables  |
//! | `sentence`  | Their formulas, which `formula` parses into a `term` each              |
//! | `mentions`  | The input's values in order, by the `introduction` of each             |
//! | `queries`   | The kinds of query                                                     |
//! | `claims`    | The bounds and promises, and the sentences that were not understood    |
//! | `topics`    | What some of those sentences are about                                 |
//! | `layout`    | Which values count others, to guide the search for a structure         |
//! | `output`    | Whether outputs may differ                                             |
//!
//! A new wording is a pattern in `claims/`, and a row in `tests/statements.rs`.

/// A pattern that is compiled on its first use.
macro_rules! regex {
    ($pattern:literal) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).unwrap());
        &*REGEX
    }};
}

mod claims;
mod clauses;
mod clean;
mod formula;
mod introduction;
mod layout;
mod limits;
mod mentions;
mod numbers;
mod output;
mod queries;
mod sections;
mod sentence;
mod term;
mod tokens;
mod topics;
mod variables;

pub(crate) use claims::{
    Claim, Fact, GraphClaim, Order, Promise, Sign, StatedQuota, promises_answer,
};
pub(crate) use layout::Arithmetic;
pub(crate) use mentions::Mention;
pub use output::OutputRules;
use queries::QueryKind;
pub(crate) use sections::Section;
pub(crate) use sentence::Sentence;
pub(crate) use term::{Term, Variable};
pub(crate) use topics::{Topic, topics_of};

use numbers::Superscripts;
use tokens::Tokens;

/// Text beyond these sizes is no statement of one problem. They bound the work on any text.
const MAX_SENTENCES: usize = 400;
const MAX_SENTENCE_BYTES: usize = 1000;

/// What a statement says about a problem's input and output.
pub struct Statement {
    /// The likeliest reading comes first. Another may take more numbers for powers.
    pub(crate) readings: Vec<Reading>,
    pub output: OutputRules,
    pub time_limit: Option<std::time::Duration>,
    pub memory_limit_mib: Option<u64>,
}

pub(crate) struct Reading {
    pub sentences: Vec<Sentence>,
    pub mentions: Vec<Mention>,
    pub query_kinds: Vec<QueryKind>,
    pub facts: Vec<Fact>,
}

impl Statement {
    pub fn read(text: &str) -> Statement {
        let plain = clean::plain_text(text);
        let sentences = shortened(sections::sentences(&plain));
        let superscripts = Superscripts::of(text, &plain);
        let mut readings = vec![Reading::of(&sentences, superscripts)];
        if superscripts != Superscripts::Kept && regex!(r"\b(10\d|2[1-6]\d)\b").is_match(&plain) {
            readings.push(Reading::of(&sentences, Superscripts::AllLost));
        }
        if log::log_enabled!(log::Level::Debug) {
            readings[0].log();
        }
        Statement {
            readings,
            output: OutputRules::of(&sentences),
            time_limit: limits::time_limit(&plain),
            memory_limit_mib: limits::memory_limit(&plain),
        }
    }

    /// Whether the text bounds anything, or says which letters a string has.
    pub fn has_limits(&self) -> bool {
        let is_limit = |fact: &Fact| matches!(fact.claim, Claim::Compare(..) | Claim::Letters(..));
        self.readings[0].facts.iter().any(is_limit)
    }
}

/// The sentences, cut to the greatest number and length that are read.
fn shortened(mut sentences: Vec<(Section, String)>) -> Vec<(Section, String)> {
    // The end of a long legend goes first, since the limits come after it.
    let mut excess = sentences.len().saturating_sub(MAX_SENTENCES);
    sentences.retain(|(section, _)| {
        let is_dropped = excess > 0 && *section == Section::Legend;
        excess -= usize::from(is_dropped);
        !is_dropped
    });
    let mut is_cut = sentences.len() > MAX_SENTENCES;
    sentences.truncate(MAX_SENTENCES);
    for (section, sentence) in &mut sentences {
        is_cut |= sentence.len() > MAX_SENTENCE_BYTES && *section != Section::Legend;
        sentence.truncate(sentence.floor_char_boundary(MAX_SENTENCE_BYTES));
    }
    // No rule can read this constraint, so it is reported to the user as not understood.
    if is_cut {
        sentences.push((
            Section::Constraints,
            "the parts that were too long to read".to_owned(),
        ));
    }
    sentences
}

/// The limit of a sentence that only says that something is at most some number.
pub(crate) fn only_ceiling(sentence: &str) -> Option<f64> {
    let reading = Reading::of(&[(Section::Input, sentence.to_owned())], Superscripts::Kept);
    let [sentence] = &reading.sentences[..] else {
        return None;
    };
    claims::only_ceiling(sentence)
}

impl Reading {
    fn of(texts: &[(Section, String)], superscripts: Superscripts) -> Reading {
        let texts = Vec::from_iter(texts.iter().flat_map(clauses::split_promises));
        let mut tokens = Vec::from_iter(texts.iter().map(|(_, it)| Tokens::of(it, superscripts)));
        let series = variables::mark_variables(&mut tokens);
        let sentences = texts.into_iter().zip(&tokens);
        let sentences = sentences.map(|((section, text), it)| Sentence::new(section, text, it));
        let sentences = Vec::from_iter(sentences);
        let mut mentions = mentions::mentions(&sentences, &series);
        let query_kinds = queries::query_kinds(&sentences);
        let mut facts = claims::facts(&sentences, &mentions, &query_kinds);
        claims::replace_aliases(&mut facts, &mut mentions);
        Reading {
            facts,
            sentences,
            mentions,
            query_kinds,
        }
    }

    /// Shows what each sentence was taken for, which is where to start when one is misread.
    fn log(&self) {
        for (number, sentence) in self.sentences.iter().enumerate() {
            log::debug!(
                "{:?}: {}\n  {}",
                sentence.section,
                sentence.text,
                sentence.outline
            );
            for mention in self.mentions.iter().filter(|it| it.at.sentence == number) {
                log::debug!("  {mention:?}");
            }
            for fact in self.facts.iter().filter(|it| it.sentence == number) {
                log::debug!("  {:?}, aside: {}", fact.claim, fact.is_aside);
            }
        }
    }

    /// The constants that the variable is said to be at least and at most.
    pub fn constant_bounds(&self, variable: &Variable) -> (Option<f64>, Option<f64>) {
        let (mut low, mut high) = (None, None);
        for fact in self.facts.iter().filter(|fact| !fact.is_aside) {
            match &fact.claim {
                Claim::Compare(bound, Sign::Less | Sign::AtMost, Term::Variable(it))
                    if it.is_same(variable) =>
                {
                    // A letter that is used twice may have the bounds of either use.
                    low = low.into_iter().chain(bound.as_real()).reduce(f64::min);
                }
                Claim::Compare(Term::Variable(it), Sign::Less | Sign::AtMost, bound)
                    if it.is_same(variable) =>
                {
                    high = high.into_iter().chain(bound.as_real()).reduce(f64::max);
                }
                _ => {}
            }
        }
        (low, high)
    }

    /// The pairs of variables of which a formula says that the first is at most the second.
    pub fn ordered_pairs(&self) -> impl Iterator<Item = (&Variable, &Variable)> {
        self.facts.iter().filter_map(|fact| match &fact.claim {
            Claim::Compare(
                Term::Variable(less),
                Sign::Less | Sign::AtMost,
                Term::Variable(more),
            ) => Some((less, more)),
            _ => None,
        })
    }

    /// Whether this sentence or a later one compares the variable with anything.
    pub fn bounds_from(&self, sentence: usize, variable: &Variable) -> bool {
        let mut later = self.facts.iter().filter(|it| it.sentence >= sentence);
        later.any(|fact| match &fact.claim {
            Claim::Compare(left, _, right) => [left, right]
                .iter()
                .any(|it| it.variable().is_some_and(|it| it.is_same(variable))),
            _ => false,
        })
    }

    /// The rules of a guess for which no sentence has any of the usual words.
    pub fn unmentioned_rules(&self) -> Vec<&'static str> {
        let order = regex!(
            r"sort|ordered|order of|(ing|al|ic|same) order|(in|de)creas|(a|de)scend|chronolog|trié|ordre|croissant"
        );
        // That things have names of their own often goes without saying.
        let variety = regex!(
            r"distinct|diff[eé]r|unique|permutation|once|twice|same|coincid|duplicate|même|fois|\bname[ds]?\b"
        );
        let edges = regex!(r"loop|multi|parallel|simple|itself|same|more than one");
        let rules = [
            ("simple", edges),
            ("loopless", edges),
            ("connected", regex!(r"connected|connexe|reach")),
            ("sorted", order),
            ("descending", order),
            ("distinct", variety),
            ("distinct rows", variety),
            ("unequal-neighbours", variety),
        ];
        let sentences = || {
            self.sentences
                .iter()
                .filter(|it| it.section != Section::Output)
        };
        let is_unmentioned =
            |words: &regex_lite::Regex| !sentences().any(|it| words.is_match(&it.outline));
        rules
            .into_iter()
            .filter(|(_, words)| is_unmentioned(words))
            .map(|(rule, _)| rule)
            .collect()
    }

    /// Whether some kind of query is described by this variable's value.
    pub fn is_condition(&self, variable: &Variable) -> bool {
        let mut conditions = self.sentences.iter().filter_map(Sentence::condition);
        conditions.any(|(it, _)| it.is_same(variable))
    }

    pub fn is_number(&self, variable: &Variable) -> bool {
        self.constant_bounds(variable) != (None, None)
    }
}
