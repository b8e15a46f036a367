//! Finds rules that keep a sentence which the format lacks, by allowing less than it does.
//!
//! "The stack is not empty when query 2 comes" holds of every input without that query. The samples
//! need not follow such rules, so they make a second format, for the search alone.

use super::left_open::LeftOpen;
use super::resolve::Resolver;
use super::rule::Rule;
use crate::statement::{Claim, Fact};

impl LeftOpen<'_> {
    /// The rules for one sentence, of which the format lacks these facts. `known` are the rules so far.
    pub fn narrower_rules(&self, lost: &[&Fact], known: &[Rule]) -> Option<Vec<Rule>> {
        let each: Option<Vec<_>> = lost.iter().map(|it| self.stricter(it, known)).collect();
        each.map(|it| it.concat())
            .or_else(|| self.without_queries(lost[0].sentence))
    }

    fn stricter(&self, fact: &Fact, known: &[Rule]) -> Option<Vec<Rule>> {
        let Claim::Stricter(claims) = &fact.claim else {
            return None;
        };
        let mut rules = Vec::new();
        for claim in claims {
            let resolver = Resolver {
                reading: self.reading,
                fields: self.fields,
                fact: &Fact {
                    claim: claim.clone(),
                    ..fact.clone()
                },
                rules: known,
            };
            // The samples cannot tell which attempt is meant, so all of them have to hold.
            let attempts = resolver.attempts();
            if attempts.is_empty() {
                return None;
            }
            rules.extend(attempts.concat());
        }
        Some(rules)
    }

    fn without_queries(&self, sentence: usize) -> Option<Vec<Rule>> {
        let tags = self.reading.queries_restricted_by(sentence, &self.tags);
        let is_needed = |tag: &&String| self.stated.needed_tags.contains(tag);
        if tags.is_empty() || tags.iter().any(is_needed) {
            return None;
        }
        Some(tags.into_iter().cloned().map(Rule::NoQuery).collect())
    }
}
