//! Lists the sentences with a limit that the format lacks, or may overdo.

use std::collections::BTreeSet;

use super::align::unused_counts;
use super::fields::{Fields, NamedPlace};

use crate::infer::doubts::Unread;
use crate::infer::stated::Stated;

use crate::statement::{Claim, Fact, GraphClaim, Reading, Section, Sign, Term};

pub struct LeftOpen<'a> {
    pub reading: &'a Reading,
    pub fields: &'a Fields<'a>,
    pub stated: &'a Stated,
    /// The facts that no rule could hold.
    pub unmet: &'a [&'a Fact],
    /// The positions of the sentences that the format keeps to by allowing less than they do.
    pub overdone: &'a [usize],
    /// The first words of the samples' queries.
    pub tags: Vec<&'a String>,
}

impl LeftOpen<'_> {
    /// In the statement's order.
    pub fn sentences(&self) -> Vec<Unread> {
        let lost = self.unmet.iter().filter(|fact| self.is_lost(fact));
        let mut lacking = BTreeSet::from_iter(lost.map(|fact| fact.sentence));
        lacking.extend(self.with_unused_counts());
        // What is said of a kind of query that is never made forbids no input.
        let unseen = self.with_unseen_queries();
        lacking.retain(|at| !unseen.contains(at));
        let mut all = lacking.clone();
        all.extend(unseen.iter().chain(self.overdone));
        let mut seen = BTreeSet::new();
        all.retain(|at| seen.insert(&self.reading.sentences[*at].text));
        let unread = |at| self.unread(at, lacking.contains(&at));
        all.into_iter().map(unread).collect()
    }

    /// The facts that the format lacks, for each sentence that has any.
    pub fn lost_by_sentence(&self) -> Vec<Vec<&Fact>> {
        let mut lost = Vec::from_iter(self.unmet.iter().copied().filter(|it| self.is_lost(it)));
        lost.sort_by_key(|fact| fact.sentence);
        let by_sentence = lost.chunk_by(|one, other| one.sentence == other.sentence);
        by_sentence.map(<[_]>::to_vec).collect()
    }

    /// Whether the format is the worse for lacking this fact.
    fn is_lost(&self, fact: &Fact) -> bool {
        let mut fields = self.fields.iter();
        match fact.claim {
            // A grid's letters may take a sentence each.
            Claim::Letters(..) => fields.any(|it| it.is_text() && !self.knows_letters_of(it)),
            // Without `n-1` of anything, it is some other tree.
            Claim::Graph(GraphClaim::Tree) => {
                fields.any(|it| it.place.is_one_short())
                    || self.reading.sentences[fact.sentence]
                        .outline
                        .contains("form")
            }
            Claim::Graph(claim) => !claim.is_hint(),
            _ => true,
        }
    }

    fn knows_letters_of(&self, field: &NamedPlace) -> bool {
        let stated = self.stated.fields.get(&field.name);
        stated.is_some_and(|it| it.letters.is_some() || it.words.is_some())
    }

    fn with_unused_counts(&self) -> Vec<usize> {
        let bound = self.fields.iter().map(|it| (&it.place, &it.binding));
        let mut sentences = unused_counts(self.reading, bound);
        sentences.retain(|at| self.reading.sentences[*at].section == Section::Input);
        sentences
    }

    /// A kind of query that no sample has is never made.
    fn with_unseen_queries(&self) -> Vec<usize> {
        let number = |tag: &str| tag.parse::<u8>().ok();
        let mut sentences = Vec::new();
        for kind in &self.reading.query_kinds {
            let own = number(&kind.tag);
            let mut seen = self.tags.iter().map(|tag| number(tag));
            let is_like_seen = seen.clone().any(|it| it.is_some() == own.is_some());
            let follows_seen = own.is_some_and(|own| own > 1 && seen.any(|it| it == Some(own - 1)));
            if is_like_seen
                && (follows_seen || !kind.variables.is_empty())
                && self.fields.named(&kind.tag).is_none()
                && !self.tags.contains(&&kind.tag)
            {
                sentences.push(kind.sentence);
            }
        }
        sentences
    }

    fn unread(&self, at: usize, is_lacking: bool) -> Unread {
        let facts = Vec::from_iter(self.unmet.iter().filter(|fact| fact.sentence == at));
        let mut unread = Unread::of(&self.reading.sentences[at].text);
        unread.has_misfit = facts
            .iter()
            .any(|it| matches!(it.claim, Claim::Compare(..)));
        unread.is_contradicted = facts.iter().any(|fact| is_contradicted(fact, self.fields));
        unread.forbids_nothing = !is_lacking
            || (!facts.is_empty() && facts.iter().all(|fact| fact.claim == Claim::Wider));
        unread
    }
}

fn is_contradicted(fact: &Fact, fields: &Fields) -> bool {
    let Claim::Compare(left, Sign::AtMost, right) = &fact.claim else {
        return false;
    };
    let Some(&[field]) = left
        .variable()
        .or(right.variable())
        .map(|it| fields.holding(it))
        .as_deref()
    else {
        return false;
    };
    match (
        left.as_real(),
        right.as_real(),
        fields[field].place.facts.number_span,
    ) {
        (Some(low), None, Some(span)) => matches!(right, Term::Variable(_)) && span.least < low,
        (None, Some(high), Some(span)) => matches!(left, Term::Variable(_)) && span.most > high,
        _ => false,
    }
}
