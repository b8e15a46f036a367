//! Turns sentences into claims about the input. Nothing here knows the samples, so a claim may
//! prove false, or be about something that the input does not hold.
//!
//! `chains` reads formulas, `bounds` reads bounds in words, `strings` reads alphabets and lengths,
//! `subtasks` reads their table, `story` notices what the legend promises, and `promises` reads the rest.
//! `unread` notices what they miss, and `derived` adds what follows from several sentences.
//! Of what those cannot read, `unwritable` knows some promises that no format states, and `stricter`
//! some that a format can only overdo.

mod bounds;
mod chains;
mod derived;
mod promises;
mod story;
mod stricter;
mod strings;
mod subtasks;
mod unread;
mod unwritable;

pub use derived::replace_aliases;
pub use unread::{only_ceiling, promises_answer};
pub use unwritable::Promise;

use std::fmt;

use super::mentions::{Mention, Position};
use super::queries::{QueryKind, needed_queries, tag_of_sentence};
use super::sections::Section;
use super::sentence::{Piece, Sentence};
use super::term::{Term, Variable};

const MAX_FACTS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Less,
    AtMost,
    Equal,
    Unequal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Distinct,
    Sorted,
    Descending,
    UnequalNeighbours,
    Permutation,
}

/// What is said of the input's graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphClaim {
    /// The statement speaks of some graph.
    Mentioned,
    Directed,
    Undirected,
    Tree,
    Binary,
    Simple,
    Loopless,
    Acyclic,
    Connected,
    StronglyConnected,
    /// Every vertex reaches every other, along whatever direction the edges have.
    AllReachAll,
    /// The same, with at least two vertices, and only if it is known whether edges have a direction.
    SurelyAllReachAll,
    /// The first vertex reaches every other.
    Reachable,
    /// The first vertex reaches the last.
    ReachesLast,
}

impl GraphClaim {
    /// Whether it only says that there is a graph, or of which sort, and promises nothing.
    pub fn is_hint(self) -> bool {
        matches!(self, Self::Mentioned | Self::Directed | Self::Undirected)
    }
}

/// How often a letter or a number occurs. It is displayed as a format writes it: `exactly 1 "S"`.
#[derive(Clone, Debug, PartialEq)]
pub struct StatedQuota {
    /// `exactly`, `at-least` or `at-most`.
    rule: &'static str,
    count: i128,
    /// A number, or a letter in quotes.
    pub value: String,
}

impl StatedQuota {
    pub fn at_least_one(value: String) -> Self {
        StatedQuota {
            rule: "at-least",
            count: 1,
            value,
        }
    }

    /// Whether the value has to occur.
    pub fn demands_value(&self) -> bool {
        self.rule != "at-most" && self.count > 0
    }
}

impl fmt::Display for StatedQuota {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {} {}", self.rule, self.count, self.value)
    }
}

/// Where a claim has a list of variables, an empty one means that the sentence names none.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Compare(Term, Sign, Term),
    /// The bounds of every number that has no others.
    AllNumbers(Option<Term>, Option<Term>),
    /// The bounds of the values that are described with these words, as in "all prices are …".
    Described(Vec<String>, Option<Term>, Option<Term>),
    /// The most lines or test cases of an input that does not give their number.
    Rounds(i128),
    OneOf(Variable, Vec<i128>),
    Order(Vec<Variable>, Order),
    /// No two rows agree in all of these.
    DistinctRows(Vec<Variable>),
    /// The characters that strings may have.
    Letters(Vec<Variable>, Vec<u8>),
    /// The words that a value may be.
    Words(Vec<String>),
    Quota(StatedQuota),
    /// The least and the greatest number of digits after the point.
    Places(i128, i128),
    Graph(GraphClaim),
    ConvexPolygon,
    /// The first variable of a row is above the second of the row before, or at least that.
    Follows(Variable, Variable, Sign),
    /// Some query has this tag.
    SomeQuery(String),
    /// The grid has each of its letters.
    EveryLetter,
    Unwritable(Promise),
    /// Claims that imply the sentence, and that the samples need not bear out.
    Stricter(Vec<Claim>),
    /// The sentence allows inputs that the other claims do not, as a subtask may.
    Wider,
    /// A limit or a promise that no rule can read.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub claim: Claim,
    pub sentence: usize,
    /// It may be about something else than the input, so it is no loss if it does not fit.
    pub is_aside: bool,
    /// The kind of query that it is about.
    pub tag: Option<String>,
}

impl Fact {
    /// A claim that no one sentence makes.
    fn aside(claim: Claim) -> Fact {
        Fact {
            claim,
            sentence: 0,
            is_aside: true,
            tag: None,
        }
    }
}

/// A sentence, with what is needed to tell what it is about.
struct Context<'a> {
    sentence: &'a Sentence,
    number: usize,
    sentences: &'a [Sentence],
    mentions: &'a [Mention],
}

impl Context<'_> {
    /// The mentions in this sentence.
    fn own_mentions(&self) -> impl Iterator<Item = &Mention> + Clone {
        self.mentions
            .iter()
            .filter(|it| it.at.sentence == self.number)
    }

    /// The mentions up to this piece, latest first.
    fn mentions_up_to(&self, piece: usize) -> impl Iterator<Item = &Mention> {
        let is_input = self.sentence.section == Section::Input;
        let all = self.mentions.iter().rev();
        let last = Position {
            sentence: self.number,
            piece,
        };
        all.filter(move |it| !is_input || it.at <= last)
    }

    /// The mentions that have this noun after them, as `x` has in "integers x, the positions".
    fn described_as(&self, noun: &str) -> impl Iterator<Item = &Mention> {
        let stem = noun.trim_end_matches('s').to_owned();
        self.mentions.iter().filter(move |it| {
            let (_, after) = self.sentences[it.at.sentence].around(it.at.piece);
            let has_noun = after
                .split(' ')
                .any(|word| word.trim_end_matches('s') == stem);
            has_noun
                && stem.len() > 2
                && it.at.sentence != self.number
                && (it.variable.is_indexed || !it.counts.is_empty())
        })
    }

    /// The variables of the pieces in this part of the outline.
    fn variables_in(&self, part: std::ops::Range<usize>) -> Vec<Variable> {
        let sentence = self.sentence;
        let pieces = &sentence.pieces[sentence.piece_at(part.start)..];
        let length = sentence.outline[part].split_whitespace().count();
        let listed = pieces.iter().take(length);
        let listed = listed.filter(|it| matches!(it, Piece::Variables(_)));
        let mut variables = Vec::from_iter(listed.flat_map(Piece::variables));
        variables.dedup_by(|one, other| one.is_same(other));
        variables
    }

    /// The term at this byte of the outline.
    fn term_at(&self, offset: usize) -> Term {
        let terms = self.sentence.piece(offset).terms();
        terms.into_iter().next().unwrap_or(Term::Unknown)
    }
}

pub fn facts(sentences: &[Sentence], mentions: &[Mention], kinds: &[QueryKind]) -> Vec<Fact> {
    let mut facts = Vec::new();
    let context_of = |(number, sentence)| Context {
        sentence,
        number,
        sentences,
        mentions,
    };
    let contexts = sentences.iter().enumerate().map(context_of);
    let (rows, contexts): (Vec<_>, Vec<_>) =
        contexts.partition(|it| it.sentence.section == Section::Subtask);

    for context in contexts {
        facts.extend(facts_of(&context, kinds));
    }
    // "For n ≥ 3" in the story is no bound, if the description of the input gives that one.
    let stated = Vec::from_iter(
        facts
            .iter()
            .filter(|it| !it.is_aside)
            .filter_map(bounded_side),
    );
    let is_stated = |fact: &Fact| bounded_side(fact).is_some_and(|side| stated.contains(&side));
    facts.retain(|it| !it.is_aside || !is_stated(it));
    facts.splice(0..0, subtasks::facts(&rows, is_stated));
    derived::add_to(&mut facts, sentences, mentions, kinds);
    // A promise may need the bounds to be known, and "all numbers" are those that are left.
    facts.sort_by_key(|fact| match fact.claim {
        Claim::Graph(claim) if claim.is_hint() => 0,
        Claim::Compare(..) | Claim::OneOf(..) if !fact.is_aside => 1,
        Claim::AllNumbers(..) | Claim::Described(..) => 3,
        _ => {
            if fact.is_aside {
                4
            } else {
                2
            }
        }
    });
    facts.truncate(MAX_FACTS);
    facts
}

/// The facts of one sentence that is no row of the subtasks' table.
fn facts_of(context: &Context, kinds: &[QueryKind]) -> Vec<Fact> {
    let tag = tag_of_sentence(context.sentence, context.number, kinds);
    let needed = needed_queries(context.sentence, kinds);
    let (mut claims, asides) = if needed.is_empty() {
        claims_of(context)
    } else {
        (
            needed.into_iter().map(Claim::SomeQuery).collect(),
            Vec::new(),
        )
    };
    if claims.contains(&Claim::Unknown)
        && let Some(instead) = instead_of_unknown(context)
    {
        claims.retain(|it| *it != Claim::Unknown);
        claims.extend(instead);
    }
    // A query that takes an existing edge depends on those before it.
    let takes_edge = regex!(r"existing|\b(remove|delete|cut|for) (an?|the) edge (V|between)");
    if tag.is_some() && takes_edge.is_match(&context.sentence.outline) {
        let edge = unwritable::queried_edge(context);
        claims.push(edge.map_or(Claim::Unknown, Claim::Unwritable));
    }
    let fact = |is_aside, claim| Fact {
        claim,
        sentence: context.number,
        is_aside,
        tag: tag.clone(),
    };
    // The length of an unnamed string mostly shows in the samples anyway.
    let is_minor = |claim: &Claim| match claim {
        Claim::Compare(Term::Bars(string), Sign::Equal, _) => string.stem.is_empty(),
        _ => false,
    };
    let claims = claims.into_iter().map(|it| fact(is_minor(&it), it));
    claims
        .chain(asides.into_iter().map(|it| fact(true, it)))
        .collect()
}

/// Claims that no format states exactly, for a sentence that the other rules cannot read.
fn instead_of_unknown(context: &Context) -> Option<Vec<Claim>> {
    let promises = unwritable::promises(context);
    if !promises.is_empty() {
        return Some(promises.into_iter().map(Claim::Unwritable).collect());
    }
    let stricter = stricter::claims(context);
    (!stricter.is_empty()).then(|| vec![Claim::Stricter(stricter)])
}

/// The variable that the fact compares with a constant, and whether that is an upper bound.
fn bounded_side(fact: &Fact) -> Option<(String, bool)> {
    match &fact.claim {
        Claim::Compare(left, _, right) if right.is_constant() => {
            Some((left.variable()?.name().to_lowercase(), true))
        }
        Claim::Compare(left, _, right) if left.is_constant() => {
            Some((right.variable()?.name().to_lowercase(), false))
        }
        _ => None,
    }
}

/// What the sentence claims about the input, and what it may only say by the way.
fn claims_of(context: &Context) -> (Vec<Claim>, Vec<Claim>) {
    let Sentence {
        section, outline, ..
    } = context.sentence;
    let is_about_input = section.is_about_input();
    let is_guarantee = unread::is_guarantee(outline, is_about_input);
    // What can be proved follows from the other limits, and an output's precision is no limit.
    if regex!(r"(can|could) be (shown|prove[dn])|we can (show|prove)|^your (output|answer)")
        .is_match(outline)
    {
        return (Vec::new(), Vec::new());
    }
    if *section == Section::Output {
        return (
            Vec::from_iter(is_guarantee.then_some(Claim::Unknown)),
            Vec::new(),
        );
    }
    let mut asides = promises::graph_hints(outline);
    let mut claims = chains::claims(context);
    claims.extend(bounds::claims(context));
    claims.extend(strings::claims(context));
    let mut promises = promises::claims(context, is_about_input || is_guarantee);
    // In "by decreasing speed, that is, t_1 ≤ … ≤ t_n", the formula says what the words mean.
    let is_direction =
        |it: &Claim| matches!(it, Claim::Order(_, Order::Sorted | Order::Descending));
    if claims.iter().any(is_direction) {
        promises.retain(|it| !is_direction(it));
    }
    if !is_about_input && !is_guarantee {
        asides.extend(promises);
        // Some statements give all their bounds in the story, each in brackets after its variable.
        let is_bracketed = regex!(r"V \( C").is_match(outline);
        let is_bound = |it: &Claim| matches!(it, Claim::Compare(_, Sign::Less | Sign::AtMost, _));
        asides.extend(
            claims
                .into_iter()
                .filter(|it| may_come_from_legend(it) || (is_bracketed && is_bound(it))),
        );
        let unknown = story::makes_promise(outline).then_some(Claim::Unknown);
        return (Vec::from_iter(unknown), asides);
    }
    claims.extend(promises);
    match strings::words(context.sentence) {
        Some(words) if claims.is_empty() && *section == Section::Constraints => claims.push(words),
        words => asides.extend(words),
    }
    if unread::has_unread_limit(context, &claims, is_guarantee) {
        claims.push(Claim::Unknown);
    }
    (claims, asides)
}

/// A legend's formulas are mostly about the task. Those with a large number may be limits.
fn may_come_from_legend(claim: &Claim) -> bool {
    matches!(
        claim,
        Claim::Compare(
            Term::Variable(_),
            Sign::Less | Sign::AtMost,
            Term::Number(10..)
        ) | Claim::Compare(
            Term::Number(_),
            Sign::Less | Sign::AtMost,
            Term::Variable(_)
        ) | Claim::Compare(Term::Bars(_), Sign::Equal, Term::Variable(_))
            | Claim::Letters(..)
    )
}
