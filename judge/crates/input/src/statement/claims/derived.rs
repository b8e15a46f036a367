//! The facts that no one sentence gives, and that follow from several.

use super::{Claim, Fact, GraphClaim, Sign, promises};
use crate::statement::mentions::Mention;
use crate::statement::queries::QueryKind;
use crate::statement::sentence::Sentence;
use crate::statement::term::{Term, Variable};

pub fn add_to(
    facts: &mut Vec<Fact>,
    sentences: &[Sentence],
    mentions: &[Mention],
    kinds: &[QueryKind],
) {
    facts.extend(bounds_through_later_values(facts, mentions));
    facts.extend(all_letters(facts));
    facts.extend(loops_left_out(facts, sentences));
    facts.extend(all_tags(mentions, kinds));
}

/// In "a string of length n" and "let n be the sum of k", the input may have no `n`. What is said of it
/// is then said of the length or the sum.
pub fn replace_aliases(facts: &mut Vec<Fact>, mentions: &mut Vec<Mention>) {
    let as_alias = |fact: &Fact| match &fact.claim {
        Claim::Compare(length @ Term::Bars(_), Sign::Equal, Term::Variable(name)) => {
            let mut own = mentions.iter().filter(|it| it.variable.is_same(name));
            own.all(|it| it.is_length)
                .then(|| (name.clone(), length.clone()))
        }
        Claim::Compare(total @ Term::Sum(_), Sign::Equal | Sign::AtMost, Term::Variable(name))
        | Claim::Compare(Term::Variable(name), Sign::Equal, total @ Term::Sum(_)) => {
            let mut own = mentions.iter().filter(|it| it.variable.is_same(name));
            own.all(|it| !it.is_declared)
                .then(|| (name.clone(), total.clone()))
        }
        _ => None,
    };
    let aliases = Vec::from_iter(facts.iter().filter_map(as_alias));
    let alias_of = |variable: &Variable| aliases.iter().find(|(name, _)| name.is_same(variable));
    mentions.retain(|it| alias_of(&it.variable).is_none());
    let replace = |part: &Term| {
        Some(
            part.variable()
                .and_then(alias_of)
                .map_or(part, |it| &it.1)
                .clone(),
        )
    };
    let replaced = |term: &Term| match term {
        Term::Sum(inner) => inner.replaced(&replace).map(|it| Term::Sum(it.into())),
        _ => term.replaced(&replace),
    };
    for fact in facts.iter_mut() {
        if let Claim::Compare(left, sign, right) = &fact.claim
            && let (Some(left), Some(right)) = (replaced(left), replaced(right))
        {
            fact.claim = Claim::Compare(left, *sign, right);
        }
    }
    facts.retain(|fact| !matches!(&fact.claim, Claim::Compare(left, _, right) if left == right));
}

/// A format cannot say `a_i < c` if `c` comes later, but it can give `a` the greatest `c` as its bound.
fn bounds_through_later_values(facts: &[Fact], mentions: &[Mention]) -> Vec<Fact> {
    let declared_at = |variable: &Variable| {
        let mut declared = mentions.iter().filter(|it| it.is_declared);
        declared
            .find(|it| it.variable.stem == variable.stem)
            .map(|it| it.at)
    };
    let ceiling_of = |variable: &Variable| {
        facts.iter().find_map(|fact| match &fact.claim {
            Claim::Compare(Term::Variable(it), Sign::AtMost, most @ Term::Number(_))
                if it.is_same(variable) && !fact.is_aside =>
            {
                Some(most)
            }
            _ => None,
        })
    };
    let derived = |fact: &Fact| {
        let Claim::Compare(
            values @ Term::Variable(own),
            sign @ (Sign::Less | Sign::AtMost),
            Term::Variable(later),
        ) = &fact.claim
        else {
            return None;
        };
        let is_needed = own.is_indexed
            && !fact.is_aside
            && ceiling_of(own).is_none()
            && declared_at(own)? < declared_at(later)?;
        let claim = Claim::Compare(values.clone(), *sign, ceiling_of(later)?.clone());
        is_needed.then(|| Fact {
            claim,
            ..fact.clone()
        })
    };
    facts.iter().filter_map(derived).collect()
}

/// A format can forbid repeated edges only together with loops, which the statement may allow.
fn loops_left_out(facts: &[Fact], sentences: &[Sentence]) -> Option<Fact> {
    let simple = facts
        .iter()
        .find(|it| it.claim == Claim::Graph(GraphClaim::Simple))?;
    let forbids_loops = |fact: &Fact| match &fact.claim {
        Claim::Graph(GraphClaim::Loopless | GraphClaim::Acyclic | GraphClaim::Tree) => true,
        Claim::Graph(GraphClaim::Simple) => sentences[fact.sentence].outline.contains("simple"),
        Claim::Compare(Term::Variable(_), Sign::Less | Sign::Unequal, Term::Variable(_)) => true,
        _ => false,
    };
    let allowing = sentences
        .iter()
        .position(|it| promises::allows_loops(&it.outline));
    if allowing.is_none() && (simple.is_aside || facts.iter().any(forbids_loops)) {
        return None;
    }
    Some(Fact {
        claim: Claim::Wider,
        sentence: allowing.unwrap_or(simple.sentence),
        is_aside: false,
        tag: None,
    })
}

/// The letters of a grid may each have a sentence of their own.
fn all_letters(facts: &[Fact]) -> Option<Fact> {
    let lists = facts.iter().filter_map(|fact| match &fact.claim {
        Claim::Letters(_, letters) => Some(letters.clone()),
        _ => None,
    });
    let letters = lists.reduce(|one, other| [one, other].concat())?;
    Some(Fact::aside(Claim::Letters(Vec::new(), letters)))
}

/// In a layout such as `t l r`, the value before those of a query is its tag.
fn all_tags(mentions: &[Mention], kinds: &[QueryKind]) -> Option<Fact> {
    let tags = Vec::from_iter(kinds.iter().filter_map(|it| it.tag.parse().ok()));
    let first = kinds
        .iter()
        .find(|it| it.tag.parse::<i128>().is_ok())?
        .variables
        .first()?;
    let opens_query =
        |pair: &&[Mention]| pair[0].list == pair[1].list && pair[1].variable.stem == first.stem;
    let tag = &mentions.windows(2).find(opens_query)?[0];
    Some(Fact::aside(Claim::OneOf(tag.variable.clone(), tags)))
}
