//! Turns a claim about the statement's variables into rules about the format's fields.
//!
//! A claim may be meant for one field or for several. So it gives *attempts*, each a list of rules,
//! and every attempt that the samples bear out is kept.

use super::fields::{Fields, INDEX, NamedPlace};
use super::ranges::{Ranges, Side};
use super::rule::Rule;

use crate::statement::{
    Claim, Fact, GraphClaim, Reading, Section, Sentence, Sign, StatedQuota, Term, Variable,
};

pub type Attempt = Vec<Rule>;

pub struct Resolver<'a> {
    pub reading: &'a Reading,
    pub fields: &'a Fields<'a>,
    pub fact: &'a Fact,
    /// The rules that have been kept so far.
    pub rules: &'a [Rule],
}

impl Resolver<'_> {
    pub fn attempts(&self) -> Vec<Attempt> {
        let each = |fields: Vec<usize>, rule: &dyn Fn(usize) -> Rule| {
            Vec::from_iter(fields.into_iter().map(|field| vec![rule(field)]))
        };
        let each_range = |fields: Vec<usize>, low: &Option<Term>, high: &Option<Term>| {
            Vec::from_iter(
                fields
                    .into_iter()
                    .filter_map(|field| self.resolved_range(field, low, high)),
            )
        };
        let texts = || self.fields.all(|field| field.is_text());
        match &self.fact.claim {
            Claim::Compare(left, sign, right) => self.comparisons(left, *sign, right),
            Claim::AllNumbers(low, high) => each_range(self.unbounded(), low, high),
            Claim::Described(words, low, high) => each_range(self.described_by(words), low, high),
            Claim::OneOf(variable, values) => self.one_of(variable, values),
            Claim::Order(variables, order) => self.orders(variables, *order),
            Claim::DistinctRows(variables) => self.distinct_rows(variables),
            Claim::Letters(variables, letters) => {
                let mut named = self.holding_any(variables);
                named.retain(|&field| self.fields[field].is_text());
                let fields = if named.is_empty() { texts() } else { named };
                each(fields, &|field| Rule::Letters(field, letters.clone()))
            }
            Claim::Words(words) => each(texts(), &|field| Rule::Words(field, words.clone())),
            Claim::Quota(quota) => each(texts(), &|field| Rule::Quota(field, quota.clone())),
            &Claim::Places(least, most) => {
                let decimals = self.fields.all(|field| field.is_decimal());
                each(decimals, &|field| Rule::Places(field, least, most))
            }
            &Claim::Graph(claim) => self.graph(claim),
            Claim::Rounds(most) => {
                let is_uncounted =
                    |it: &NamedPlace| it.place.is_repeated() && it.place.count.is_none();
                each(self.fields.all(is_uncounted), &|_| Rule::Rounds(*most))
            }
            Claim::ConvexPolygon => self.polygons(),
            Claim::Follows(later, earlier, sign) => {
                let step = i128::from(*sign == Sign::Less);
                match (&self.holding(later)[..], &self.holding(earlier)[..]) {
                    (&[later], &[earlier]) => vec![vec![Rule::Follows(later, earlier, step)]],
                    _ => Vec::new(),
                }
            }
            Claim::SomeQuery(tag) => Vec::from_iter(self.some_query(tag).map(|rule| vec![rule])),
            Claim::EveryLetter => Vec::from_iter(self.every_letter()),
            Claim::Unwritable(_) | Claim::Stricter(_) | Claim::Wider | Claim::Unknown => Vec::new(),
        }
    }

    /// Whether the format loses nothing without the claim, as with `1 ≤ i ≤ n`.
    pub fn needs_no_rule(&self) -> bool {
        let is_index = |term: &Term| {
            let variables = term.variables();
            variables
                .iter()
                .any(|it| it.is_index() && self.holding(it).is_empty())
        };
        match &self.fact.claim {
            Claim::Compare(Term::Number(..=1), _, Term::Sum(_)) => true,
            Claim::OneOf(variable, _) => self.is_tag(variable),
            // `1 ≤ j ≤ k_i` says how far an index runs, but `a_j ≠ i` limits the values.
            Claim::Compare(Term::Variable(values), Sign::Less | Sign::Unequal, right)
                if values.is_indexed && is_index(right) =>
            {
                self.holding(values).is_empty()
            }
            Claim::Compare(left, _, right) => {
                let is_tag = |term: &Term| term.variable().is_some_and(|it| self.is_tag(it));
                is_index(left) || is_index(right) || is_tag(left) || is_tag(right)
            }
            // Whole numbers are always among those allowed.
            Claim::Places(0, _) | Claim::AllNumbers(..) => true,
            _ => false,
        }
    }

    /// Whether the variable stands for the first word of a query, which the branches spell out.
    fn is_tag(&self, variable: &Variable) -> bool {
        self.reading.is_condition(variable)
            && self.holding(variable).is_empty()
            && self.fields.has_tags()
    }

    pub(super) fn sentence(&self) -> &Sentence {
        &self.reading.sentences[self.fact.sentence]
    }

    /// The position of the sentence that introduces the field.
    pub(super) fn sentence_of(&self, field: usize) -> Option<usize> {
        Some(self.fields[field].binding.as_ref()?.sentence)
    }

    /// The fields that the variable stands for in this sentence.
    fn holding(&self, variable: &Variable) -> Vec<usize> {
        let mut all = self.fields.holding(variable);
        let tag_of = |at: usize| self.fields[at].place.tag();
        let tag = self.fact.tag.as_deref();
        let outline = &self.sentence().outline;
        let is_about_all = outline.starts_with("all ") || outline.starts_with("no ");
        if tag.is_some() && all.iter().any(|&at| tag_of(at) == tag) {
            all.retain(|&at| tag_of(at) == tag);
        } else if self.sentence().section == Section::Input && !is_about_all {
            self.keep_latest_use(variable, &mut all);
        }
        all
    }

    /// The description of the input may use a letter again, for other values. This keeps the fields
    /// that were introduced last before this sentence.
    fn keep_latest_use(&self, variable: &Variable, fields: &mut Vec<usize>) {
        let sentences = fields.iter().filter_map(|&at| self.sentence_of(at));
        let Some(latest) = sentences.filter(|&it| it <= self.fact.sentence).max() else {
            return;
        };
        // Later values keep the earlier bounds, unless they get some of their own.
        let inherits = |it| it > self.fact.sentence && !self.reading.bounds_from(it, variable);
        fields.retain(|&at| {
            self.fields[at].place.tag().is_some()
                || self
                    .sentence_of(at)
                    .is_some_and(|it| it == latest || inherits(it))
        });
    }

    pub(super) fn holding_any(&self, variables: &[Variable]) -> Vec<usize> {
        let mut all = Vec::from_iter(variables.iter().flat_map(|it| self.holding(it)));
        all.sort_unstable();
        all.dedup();
        all
    }

    fn comparisons(&self, left: &Term, sign: Sign, right: &Term) -> Vec<Attempt> {
        let variables = [left.variables(), right.variables()].concat();
        // `p_i < i` bounds `p`, but `1 ≤ j ≤ k_i` and `q ≤ Q` only say how far an index runs.
        let is_subscript = |it: &Variable| {
            variables
                .iter()
                .any(|other| other.is_indexed && other.subscript == it.stem)
        };
        let is_loose_index =
            |it: &&Variable| it.is_index() && self.holding(it).is_empty() && !is_subscript(it);
        if variables.iter().any(is_loose_index) {
            return Vec::new();
        }
        // In `q ≤ Q` both letters lead to one field, so the claim is met with no rule.
        if let (Term::Variable(one), Term::Variable(other)) = (left, right)
            && one.stem != other.stem
            && one.stem.eq_ignore_ascii_case(&other.stem)
            && self.holding(one) == self.holding(other)
        {
            return vec![Vec::new()];
        }
        // What holds of one kind of query needs a branch of its own.
        if self.sentence().condition().is_some() && !self.fields.has_tags() {
            return Vec::new();
        }
        let variables = Vec::from_iter(variables.into_iter().cloned());
        let attempt = |last: usize| self.comparison(last, left, sign, right);
        self.holding_any(&variables)
            .into_iter()
            .filter_map(attempt)
            .collect()
    }

    fn comparison(&self, last: usize, left: &Term, sign: Sign, right: &Term) -> Option<Attempt> {
        let is_number = |it: &Variable| {
            self.holding(it)
                .iter()
                .all(|&at| !self.fields[at].is_text())
        };
        let resolved = |term: &Term| term.replaced(&|part| self.resolved(part, last));
        match (left, sign, right) {
            (Term::Sum(term), Sign::AtMost, _) => {
                Some(vec![Rule::Sum(resolved(term)?, resolved(right)?)])
            }
            (Term::Sum(_), Sign::Less, _) => {
                self.comparison(last, left, Sign::AtMost, &right.plus(-1))
            }
            (Term::Bars(it), Sign::AtMost | Sign::Less, _) if is_number(it) => {
                let value = Term::Variable(it.clone());
                let low = self.comparison(last, &right.negated(), sign, &value)?;
                Some([low, self.comparison(last, &value, sign, right)?].concat())
            }
            (Term::Number(least), _, Term::Bars(it)) if is_number(it) => match (least, sign) {
                (0, Sign::AtMost) => Some(Vec::new()),
                (0, Sign::Less) | (1, Sign::AtMost) => self.comparison(
                    last,
                    &Term::Variable(it.clone()),
                    Sign::Unequal,
                    &Term::Number(0),
                ),
                _ => None,
            },
            _ => Some(vec![Rule::Compare(
                last,
                resolved(left)?,
                sign,
                resolved(right)?,
            )]),
        }
    }

    /// A variable, with or without bars, as the format would write it beside the field `last`.
    fn resolved(&self, term: &Term, last: usize) -> Option<Term> {
        let (variable, here) = (term.variable()?, &self.fields[last].place);
        let candidates = self.holding(variable);
        if candidates.is_empty() && variable.is_index() && here.is_repeated() {
            return Some(Term::Variable(Variable::new(INDEX, "")));
        }
        let is_visible = |&at: &usize| at <= last && here.sees(&self.fields[at].place);
        // With `x_1 x_2` and `m_1 m_2`, the `m_i` of `x_i < m_i` is the one with the same number.
        let subscript = |at: usize| Some(&self.fields[at].binding.as_ref()?.variable.subscript);
        let is_paired = |at: &usize| variable.is_indexed && subscript(*at) == subscript(last);
        let visible = candidates.into_iter().filter(is_visible);
        let at = visible.max_by_key(|at| (is_paired(at), *at))?;
        let field = &self.fields[at];
        if matches!(term, Term::Bars(_)) && !field.is_text() {
            return None;
        }
        if at != last && field.place.is_array {
            // `b_i ≤ a_i` pairs the elements of two arrays.
            let is_parallel = field.place.count == here.count && !field.is_text();
            return is_parallel.then(|| Term::Variable(Variable::new(&field.name, INDEX)));
        }
        Some(field.term())
    }

    pub(super) fn range(&self, field: usize, low: Option<Term>, high: Option<Term>) -> Attempt {
        let term = self.fields[field].term();
        let low = low.map(|low| Rule::Compare(field, low, Sign::AtMost, term.clone()));
        let high = high.map(|high| Rule::Compare(field, term, Sign::AtMost, high));
        low.into_iter().chain(high).collect()
    }

    /// A range whose bounds are in the statement's variables.
    fn resolved_range(
        &self,
        field: usize,
        low: &Option<Term>,
        high: &Option<Term>,
    ) -> Option<Attempt> {
        let resolved = |bound: &Option<Term>| match bound {
            Some(term) => term.replaced(&|part| self.resolved(part, field)).map(Some),
            None => Some(None),
        };
        Some(self.range(field, resolved(low)?, resolved(high)?))
    }

    fn ranges(&self) -> Ranges<'_> {
        Ranges {
            fields: self.fields,
            rules: self.rules,
        }
    }

    /// The numbers that have no upper bound so far.
    pub(super) fn unbounded(&self) -> Vec<usize> {
        let mut numbers = self.fields.all(|field| !field.is_text());
        numbers.retain(|&field| self.ranges().bound(field, Side::High).is_none());
        numbers
    }

    fn one_of(&self, variable: &Variable, values: &[i128]) -> Vec<Attempt> {
        let (least, most) = (values.iter().min(), values.iter().max());
        let words = Vec::from_iter(values.iter().map(i128::to_string));
        let attempt = |field: usize| {
            let (least, most) = (*least?, *most?);
            Some(if self.fields[field].is_text() {
                vec![Rule::Letters(field, words.concat().into_bytes())]
            } else if most - least < values.len() as i128 {
                self.range(field, Some(Term::Number(least)), Some(Term::Number(most)))
            } else {
                vec![Rule::Words(field, words.clone())]
            })
        };
        self.holding(variable)
            .into_iter()
            .filter_map(attempt)
            .collect()
    }

    /// Queries of one length may be rows that start with a small number, and have no branches.
    fn some_query(&self, tag: &str) -> Option<Rule> {
        if self.fields.has_tags() {
            let is_listed = self.reading.query_kinds.iter().any(|it| it.tag == tag);
            let is_seen = self.fields.iter().any(|it| it.place.tag() == Some(tag));
            return (is_listed || is_seen).then(|| Rule::SomeQuery(tag.to_owned()));
        }
        let field = *self.fields.all(|it| it.place.opens_row()).last()?;
        let is_kind = matches!(
            self.ranges().bound(field, Side::High),
            Some(Term::Number(..=9))
        );
        is_kind.then(|| Rule::Quota(field, StatedQuota::at_least_one(tag.to_owned())))
    }

    /// Quotas for the letters of the input's grid, if that is all that it has many of.
    fn every_letter(&self) -> Option<Attempt> {
        let [grid] = self
            .fields
            .all(|it| it.place.is_repeated() && !it.place.is_size)[..]
        else {
            return None;
        };
        let facts = self.fields[grid].place.facts;
        if !self.fields[grid].is_text() || facts.length_column().is_none() {
            return None;
        }
        let mut rules = Vec::new();
        for &letter in facts.letter_counts.keys() {
            let value = format!("\"{}\"", char::from(letter));
            let known = self.rules.iter().find_map(|rule| match rule {
                Rule::Quota(field, quota) if *field == grid && quota.value == value => Some(quota),
                _ => None,
            });
            // A format allows a letter only one quota.
            match known {
                None => rules.push(Rule::Quota(grid, StatedQuota::at_least_one(value))),
                Some(quota) if quota.demands_value() => {}
                Some(_) => return None,
            }
        }
        Some(rules)
    }

    fn graph(&self, claim: GraphClaim) -> Vec<Attempt> {
        let mut attempts = vec![vec![Rule::Graph(claim)]];
        // Parents form a tree if each comes before its child.
        let has_parents = |it: &NamedPlace| it.place.is_array && it.place.is_one_short();
        if claim == GraphClaim::Tree
            && let Some(field) = self.fields.iter().position(has_parents)
        {
            let parents = &self.fields[field];
            let span = parents.place.facts.integer_span;
            let first = i128::from(span.map_or(1, |span| span.least.min(1)));
            let index = Term::Variable(Variable::new(INDEX, ""));
            let before = index.plus(first - parents.first_index());
            attempts.push(self.range(field, Some(Term::Number(first)), Some(before)));
        }
        attempts
    }

    fn polygons(&self) -> Vec<Attempt> {
        let mut attempts = Vec::new();
        for field in self.fields.all(|it| it.place.opens_row()) {
            for options in ["", " clockwise", " either-way", " either-way collinear"] {
                attempts.push(vec![Rule::Polygon(field, options)]);
            }
        }
        attempts
    }
}
