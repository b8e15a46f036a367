//! Fits what a statement says to the structure that the samples have.
//!
//! 1. Of the structures that the samples allow, `align` finds those whose `places` match the
//!    statement's variables best. `fields` names the places after them.
//! 2. `resolve` turns each claim into rules about those fields, with `nouns` and `orders` for claims
//!    that name no variable. A `rule` is kept only if the format still accepts the samples with it.
//! 3. `translate` writes the rules in a format's words, with `ranges` for the bounds and `graphs`
//!    for the edges.
//! 4. `left_open` lists the sentences that the rules do not cover. To keep some of them all the same,
//!    `sufficient` finds patterns, and `narrower` finds rules that allow less.

mod align;
mod fields;
mod graphs;
mod left_open;
mod narrower;
mod nouns;
mod orders;
mod places;
mod ranges;
mod resolve;
mod rule;
mod sufficient;
mod translate;

use std::sync::Arc;

use super::facts::{Observations, StatedKind};
use super::guess::Guess;
use super::pattern::Sufficient;
use super::search::FoundStructure;
use super::stated::Stated;
use super::structure::Structure;
use crate::statement::{Claim, Fact, GraphClaim, Reading, Statement};
use align::{Alignment, align};
use fields::Fields;
use left_open::LeftOpen;
use places::places;
use resolve::Resolver;
use rule::Rule;
use sufficient::PatternFinder;

/// This many of the best alignments are fitted, since only that shows how much of each holds.
const FITTED: usize = 4;
/// What a sentence whose comparisons do not fit takes from an alignment's score.
const UNREAD: i32 = 12;
/// What each kind of query that the statement does not list takes from it.
const UNLISTED_TAG: i32 = 16;
/// A later reading of the numbers has to fit better by this much.
const LATER_READING: i32 = 5;

/// What a candidate is fitted for.
#[derive(Clone, Copy, PartialEq)]
pub enum FitPurpose {
    /// The guess is only compared with others, so it needs no patterns and no narrower format.
    Ranking,
    Result,
}

/// One way to read the statement and the samples.
pub struct Candidate<'a> {
    reading: &'a Reading,
    structure: Structure,
    observations: Observations,
    alignment: Alignment,
}

struct KeptRules<'a> {
    rules: Vec<Rule>,
    /// The facts that no rule could hold.
    unmet: Vec<&'a Fact>,
    /// The positions of the sentences that the rules keep to by allowing less than they do.
    overdone: Vec<usize>,
}

/// The best fit among these structures, each with what the `samples` hold in it.
pub fn best_structure<'a>(
    statement: &'a Statement,
    found: Vec<(FoundStructure, Observations)>,
    samples: &[&[u8]],
) -> Option<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (rank, reading) in statement.readings.iter().enumerate() {
        for (found, observations) in &found {
            let mut alignment = align(reading, &places(&found.structure, observations));
            alignment.score -= found.cost as i32 + LATER_READING * rank as i32;
            // Any line can be passed off as a query with a tag of its own.
            let is_unlisted = |tag: &&String| reading.query_kinds.iter().all(|it| it.tag != **tag);
            if !reading.query_kinds.is_empty() {
                alignment.score -=
                    UNLISTED_TAG * observations.tags().filter(is_unlisted).count() as i32;
            }
            candidates.push(Candidate {
                reading,
                structure: found.structure.clone(),
                observations: observations.clone(),
                alignment,
            });
        }
    }
    candidates.sort_by_key(|candidate| -candidate.alignment.score);
    candidates.truncate(FITTED);
    candidates.into_iter().min_by_key(|it| it.loss(samples))
}

impl Candidate<'_> {
    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    /// How badly it does once it is fitted. The candidate with the least loss is chosen.
    fn loss(&self, samples: &[&[u8]]) -> i32 {
        let Some(guess) = self.fit(self.observations.clone(), samples, FitPurpose::Ranking) else {
            return i32::MAX;
        };
        let score = self.alignment.score;
        log::debug!("score {score}:\n{}", guess.written.text);
        UNREAD * guess.unread.iter().filter(|it| it.has_misfit).count() as i32 - score
    }

    /// The guess with every rule that the samples bear out. `observations` may be of more inputs
    /// than the candidate was chosen by.
    pub fn fit(
        &self,
        mut observations: Observations,
        samples: &[&[u8]],
        purpose: FitPurpose,
    ) -> Option<Guess> {
        let bindings = align(self.reading, &places(&self.structure, &observations)).bindings;
        self.settle_kinds(&bindings, &mut observations);
        let observations = Arc::new(observations);
        let fields = &Fields::new(places(&self.structure, &observations), bindings);
        let guess_with = |stated: Stated| {
            Guess::accepting(
                self.structure.clone(),
                observations.clone(),
                stated,
                samples,
            )
        };
        let holds = |rules: &[Rule]| {
            translate::stated(fields, rules)
                .and_then(guess_with)
                .is_some()
        };

        let KeptRules {
            rules,
            unmet,
            overdone,
        } = self.kept_rules(fields, holds);
        let mut stated = translate::stated(fields, &rules)?;
        let left_open = LeftOpen {
            reading: self.reading,
            fields,
            stated: &stated.clone(),
            unmet: &unmet,
            overdone: &overdone,
            tags: observations.tags().collect(),
        };
        let unread = left_open.sentences();
        stated.is_whole = unread.is_empty();
        stated.unmentioned = self.reading.unmentioned_rules();
        let mut guess = guess_with(stated.clone())?;
        if stated.is_whole && !guess.fields_without_limits().is_empty() {
            stated.is_whole = false;
            guess = guess_with(stated)?;
        }
        guess.unread = unread;
        if purpose == FitPurpose::Result {
            keep_open_sentences(&mut guess, &left_open, rules);
        }
        Some(guess)
    }

    /// Takes the statement's facts in turn, and keeps each rule with which the format `holds`.
    fn kept_rules(&self, fields: &Fields, holds: impl Fn(&[Rule]) -> bool) -> KeptRules<'_> {
        let mut rules = Vec::new();
        let (mut unmet, mut overdone) = (Vec::new(), Vec::new());
        for fact in &self.reading.facts {
            let reading = self.reading;
            let resolver = Resolver {
                reading,
                fields,
                fact,
                rules: &rules,
            };
            let (attempts, mut is_met) = (resolver.attempts(), resolver.needs_no_rule());
            let (mut kept, known) = (0, rules.len());
            for mut attempt in attempts {
                attempt.retain(|rule| !rules.contains(rule));
                let tried = [&rules[..], &attempt].concat();
                if attempt.is_empty() || holds(&tried) {
                    kept += usize::from(!attempt.is_empty());
                    (rules, is_met) = (tried, true);
                }
            }
            // An order that names no variable may be meant for just one of the fields that have it.
            let is_order = matches!(fact.claim, Claim::Order(..));
            if kept > 1 && is_order && reading.sentences[fact.sentence].variables().is_empty() {
                overdone.push(fact.sentence);
            }
            // The format puts each parent before its child, which a tree need not do.
            if fact.claim == Claim::Graph(GraphClaim::Tree)
                && rules
                    .iter()
                    .position(Rule::is_below_index)
                    .is_some_and(|at| at >= known)
            {
                overdone.push(fact.sentence);
            }
            if !is_met && !fact.is_aside {
                log::debug!("no rule fits {:?}", fact.claim);
                unmet.push(fact);
            }
        }
        KeptRules {
            rules,
            unmet,
            overdone,
        }
    }

    /// Digits may be a number or a string, which the statement knows better than the samples do.
    fn settle_kinds(&self, bindings: &[Option<align::Binding>], observations: &mut Observations) {
        let mut kinds = Vec::new();
        for (place, binding) in places(&self.structure, observations).iter().zip(bindings) {
            let Some(binding) = binding else { continue };
            if self.reading.is_number(&binding.variable) {
                kinds.push((place.id.clone(), StatedKind::Number));
            } else if binding.is_string && !place.is_size {
                kinds.push((place.id.clone(), StatedKind::Text));
            }
        }
        for ((column, tag), kind) in kinds {
            if let Some(facts) = observations.facts_mut(column, tag.as_deref()) {
                facts.stated_kind = Some(kind);
            }
        }
    }
}

/// Gives the guess the patterns and the narrower format that keep the sentences which it lacks.
fn keep_open_sentences(guess: &mut Guess, left_open: &LeftOpen, mut rules: Vec<Rule>) {
    let LeftOpen {
        reading, fields, ..
    } = *left_open;
    let finder = PatternFinder { reading, fields };
    for lost in left_open.lost_by_sentence() {
        let sentence = reading.sentences[lost[0].sentence].text.clone();
        if guess.unread.iter().all(|it| it.sentence != sentence) {
            continue;
        }
        if let Some(patterns) = finder.patterns(&lost) {
            guess.sufficient.push(Sufficient { sentence, patterns });
        } else if let Some(more) = left_open.narrower_rules(&lost, &rules) {
            let tried = [&rules[..], &more].concat();
            if let Some(stated) = translate::stated(fields, &tried)
                && guess.narrow(stated, sentence)
            {
                rules = tried;
            }
        }
    }
}
