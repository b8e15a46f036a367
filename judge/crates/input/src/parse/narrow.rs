//! A subtask's limits. The format is parsed again, and each limit is read where its name is declared, so it
//! may use the same earlier names. What it says holds besides what the format does.

use std::collections::BTreeSet;
use std::ops::Range;

use super::cursor::Cursor;
use super::kind::word_list;
use super::line::ARRAY_OPTIONS;
use super::{FormatError, Parsed, Parser};
use crate::Format;
use crate::expr::{Expr, Op};
use crate::interval::Interval;
use crate::syntax::{Array, Bounds, Branch, Formula, GraphRules, Kind, Node};
use crate::table::{Slot, Table};
use judge_base::model::Limit;
use judge_base::model::text::listed;

const WIDENS: &str = "limits can only narrow the format";

#[derive(Debug)]
pub struct LimitError {
    /// Among the limits.
    pub position: usize,
    pub message: String,
}

#[derive(Clone)]
pub struct Narrowing<'a> {
    format: &'a Format,
    limits: &'a [Limit],
    used: BTreeSet<usize>,
    /// The limit that was read last, which any fault is put down to.
    latest: usize,
    pub idle: Vec<Slot>,
}

pub fn narrowed(format: &Format, limits: &[Limit]) -> Result<Format, LimitError> {
    let mut parser = Parser::new(&format.text, &format.constants);
    parser.narrowing = Some(Narrowing {
        format,
        limits,
        used: BTreeSet::new(),
        latest: 0,
        idle: Vec::new(),
    });
    let parsed = parser.format();
    let Narrowing { used, latest, .. } = parser.narrowing.expect("it was set above");
    let narrowed = parsed.map_err(|error| LimitError {
        position: latest,
        message: error.message,
    })?;
    let Some(position) = (0..limits.len()).find(|position| !used.contains(position)) else {
        return Ok(narrowed);
    };
    let message = match limits[position].name.as_str() {
        "either" => "no `either` of the format has a branch that starts so".to_owned(),
        name => {
            let values = format.fields.iter().filter(|field| {
                !matches!(field.kind, Kind::Index | Kind::Rounds) && !field.name.starts_with('"')
            });
            let names: Vec<_> = values.map(|field| field.name.as_str()).collect();
            format!(
                "`{name}` names nothing in the format, which has {}",
                names.join(", ")
            )
        }
    };
    Err(LimitError { position, message })
}

impl Narrowing<'_> {
    /// What the format allows any value of this name.
    pub fn range_in_format(&self, name: &str) -> Option<Interval> {
        self.format
            .fields
            .iter()
            .filter(|field| field.name == name)
            .map(|field| field.range)
            .reduce(Interval::hull)
    }
}

/// What a limit says of the value itself, and the condition after its `where`.
fn parts(value: &str) -> (&str, Option<&str>) {
    match value
        .strip_prefix("where ")
        .map(|rest| ("", rest))
        .or(value.split_once(" where "))
    {
        Some((own, condition)) => (own.trim(), Some(condition)),
        None => (value.trim(), None),
    }
}

impl<'a> Parser<'a> {
    /// The text of the limit of this name, which is then taken for the cause of any fault.
    fn limit(&mut self, name: &str) -> Option<&'a str> {
        let narrowing = self.narrowing.as_mut()?;
        narrowing.latest = narrowing
            .limits
            .iter()
            .position(|limit| limit.name == name)?;
        narrowing.used.insert(narrowing.latest);
        Some(&narrowing.limits[narrowing.latest].value)
    }

    /// The same for a keyword, unless the format has a value of that name.
    fn limit_on_keyword(&mut self, keyword: &str) -> Option<&'a str> {
        let is_free = self.narrowing.as_ref()?.range_in_format(keyword).is_none();
        is_free.then(|| self.limit(keyword))?
    }

    /// Reads all of `text` in place of the format's.
    fn aside<T>(&mut self, text: &'a str, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.cursor, Cursor::new(text));
        let value = read(self)?;
        self.cursor.skip_spaces();
        if self.cursor.peek().is_some() {
            return Err(self.fault(format!(
                "unexpected `{}`; a limit looks like \"1..100\", with no spaces in a range",
                self.cursor.rest()
            )));
        }
        self.cursor = outer;
        Ok(value)
    }

    fn fault(&self, message: impl Into<String>) -> FormatError {
        self.cursor.error_here(message)
    }

    pub(super) fn narrow(
        &mut self,
        name: &str,
        (kind, bounds): &mut (Kind, Bounds),
        array: Option<&mut Array>,
    ) -> Parsed<()> {
        let Some(limit) = self.limit(name) else {
            return Ok(());
        };
        if limit.trim().is_empty() {
            return Err(self.fault("this limit is empty; give a range such as \"1..100\""));
        }
        self.aside(parts(limit).0, |this| {
            match kind {
                Kind::Word(words) if this.starts_value() => {
                    (*kind, *bounds) = word_list(this.fewer_words(name, words)?)
                }
                Kind::Text(alphabet) => {
                    if this.cursor.peek() == Some('[') {
                        let own = this.alphabet()?;
                        if !own.letters.iter().all(|letter| alphabet.contains(*letter)) {
                            return Err(this.fault(format!(
                                "`{name}` has the characters {} in the format; {WIDENS}",
                                alphabet.text
                            )));
                        }
                        *alphabet = own;
                    }
                    let is_braced = this.cursor.eat("{");
                    this.narrow_bounds(name, kind, bounds)?;
                    this.names.mark_sizes(&bounds.low.expr);
                    this.names.mark_sizes(&bounds.high.expr);
                    if is_braced {
                        this.cursor.expect("}", "a length looks like `{1..100}`")?;
                    }
                }
                _ => this.narrow_bounds(name, kind, bounds)?,
            }
            array.map_or(Ok(()), |array| this.narrow_array(name, kind, bounds, array))
        })
    }

    fn starts_value(&self) -> bool {
        let mut ahead = self.cursor;
        let is_option = ARRAY_OPTIONS
            .into_iter()
            .chain(["permutation"])
            .any(|option| ahead.keyword(option));
        !is_option
            && self
                .cursor
                .peek()
                .is_some_and(|next| !next.is_whitespace() && next != '}')
    }

    /// In the format's order, by which sorted arrays compare them.
    fn fewer_words(&mut self, name: &str, words: &[String]) -> Parsed<Vec<String>> {
        let own: Vec<_> = self
            .cursor
            .take_while(|next| !next.is_whitespace())
            .split('|')
            .collect();
        if let Some(new) = own
            .iter()
            .find(|word| !words.iter().any(|known| known == *word))
        {
            return Err(self.fault(format!(
                "`{name}` is one of {} in the format, and never `{new}`; {WIDENS}",
                words.join("|")
            )));
        }
        Ok(words
            .iter()
            .filter(|word| own.contains(&word.as_str()))
            .cloned()
            .collect())
    }

    /// Reads `low..high`, of which either may be left out, or one value that is both.
    fn narrow_bounds(&mut self, name: &str, kind: &Kind, bounds: &mut Bounds) -> Parsed<()> {
        let end = |this: &mut Self| {
            (this.starts_value() && !this.cursor.rest().starts_with(".."))
                .then(|| this.bound_of(kind))
                .transpose()
        };
        let low = end(self)?;
        let high = if self.cursor.eat("..") {
            end(self)?
        } else {
            low.clone()
        };
        self.tighten(name, bounds, low, high)
    }

    fn tighten(
        &self,
        name: &str,
        bounds: &mut Bounds,
        low: Option<Formula>,
        high: Option<Formula>,
    ) -> Parsed<()> {
        let allowed = self
            .narrowing
            .as_ref()
            .and_then(|narrowing| narrowing.range_in_format(name));
        let span = format!("{}..{}", bounds.low.text, bounds.high.text);
        if let (Some(low), Some(high)) = (&low, &high)
            && (Bounds {
                low: low.clone(),
                high: high.clone(),
            })
            .widest(&self.names.ranges)
            .is_none()
        {
            return Err(self.fault(format!(
                "nothing lies in {}..{}; the lower bound comes first",
                low.text, high.text
            )));
        }
        for (bound, own, op) in [
            (&mut bounds.low, low, Op::Max),
            (&mut bounds.high, high, Op::Min),
        ] {
            let Some(own) = own else { continue };
            if self.widens(bound, &own, op, allowed) {
                return Err(self.fault(format!(
                    "`{name}` has {span} in the format, and {} goes beyond that; {WIDENS}, and an end that is left out, as in \"..100\", stays as it is",
                    own.text
                )));
            }
            *bound = self.stricter(bound.clone(), own, op);
        }
        Ok(())
    }

    /// A number must be one that the format allows. A formula of the same names must not be looser than the
    /// format's both where they are least and where they are greatest.
    fn widens(&self, bound: &Formula, own: &Formula, op: Op, allowed: Option<Interval>) -> bool {
        if let Expr::Constant(value) = own.expr {
            return allowed.is_some_and(|allowed| !allowed.holds(value));
        }
        if !own
            .expr
            .names()
            .iter()
            .all(|slot| bound.expr.names().contains(slot))
        {
            return false;
        }
        let slack = |end: fn(Interval) -> i128| {
            let values: Table<i128> = self
                .names
                .fields
                .iter()
                .map(|field| end(field.range))
                .collect();
            let difference = own.expr.value(&values)? - bound.expr.value(&values)?;
            Some(if op == Op::Min {
                difference
            } else {
                -difference
            })
        };
        matches!((slack(|range| range.low), slack(|range| range.high)), (Some(first @ 0..), Some(last @ 0..)) if first > 0 || last > 0)
    }

    /// `op` is `Max` for lower bounds, and `Min` for upper ones.
    fn stricter(&self, bound: Formula, own: Formula, op: Op) -> Formula {
        let range = |formula: &Formula| Interval::of(&formula.expr, &self.names.ranges);
        let always_wins = |one: &Formula, other: &Formula| {
            range(one).zip(range(other)).is_some_and(|(one, other)| {
                if op == Op::Max {
                    one.low >= other.high
                } else {
                    one.high <= other.low
                }
            })
        };
        if own.expr == bound.expr || always_wins(&own, &bound) {
            own
        } else if always_wins(&bound, &own) {
            bound
        } else {
            let text = format!(
                "{}({},{})",
                if op == Op::Max { "max" } else { "min" },
                bound.text,
                own.text
            );
            Formula {
                expr: Expr::binary(op, bound.expr, own.expr),
                text,
            }
        }
    }

    fn narrow_array(
        &mut self,
        name: &str,
        kind: &Kind,
        bounds: &mut Bounds,
        array: &mut Array,
    ) -> Parsed<()> {
        self.cursor.skip_spaces();
        let is_permutation = kind.is_integer() && self.cursor.keyword("permutation");
        if is_permutation {
            self.tighten(
                name,
                bounds,
                Some(Formula::constant(1)),
                Some(array.extent.count.clone()),
            )?;
        }
        let own = self.array(
            array.extent.clone(),
            array.distinct || is_permutation,
            bounds,
        )?;
        if own.vertical && !array.vertical
            || own
                .order
                .zip(array.order)
                .is_some_and(|(own, given)| own != given)
        {
            return Err(self.fault(format!("the format lays `{name}` out otherwise; {WIDENS}")));
        }
        array.order = array.order.or(own.order);
        array.distinct = own.distinct;
        // A bound that uses the index rules out the format's own order too.
        self.aside("", |this| {
            this.array(array.extent.clone(), array.order.is_some(), bounds)
        })
        .map(drop)
    }

    /// The `where` of the limit on the value that was declared last.
    pub(super) fn narrowing_condition(&mut self) -> Parsed<Option<Node>> {
        let Some(field) = self
            .names
            .fields
            .last()
            .filter(|_| self.narrowing.is_some())
        else {
            return Ok(None);
        };
        let Some(condition) = self
            .limit(&field.name.clone())
            .and_then(|limit| parts(limit).1)
        else {
            return Ok(None);
        };
        self.aside(condition, |this| this.condition())
            .map(|condition| Some(Node::Where(condition)))
    }

    pub(super) fn narrow_graph(&mut self, rules: &mut GraphRules) -> Parsed<()> {
        let Some(limit) = self.limit_on_keyword("graph") else {
            return Ok(());
        };
        let before = (rules.directed, rules.zero_based);
        self.aside(limit, |this| {
            this.graph_options(rules);
            if (rules.directed, rules.zero_based) != before || this.cursor.peek().is_some() {
                return Err(this.fault(
                    "a limit can make a graph simple, loopless, connected, acyclic or ordered",
                ));
            }
            Ok(())
        })
    }

    /// Keeps the branches that the limit names, if it names any of them. `slots` are each one's fields.
    pub(super) fn narrow_branches(
        &mut self,
        branches: Vec<Branch>,
        slots: Vec<Range<Slot>>,
    ) -> Parsed<Vec<Branch>> {
        let limits = self.narrowing.iter().flat_map(|narrowing| narrowing.limits);
        let words: Vec<_> = limits
            .filter(|limit| limit.name == "either")
            .flat_map(|limit| limit.value.split('|'))
            .map(str::trim)
            .collect();
        let is_named = |word: &String| words.contains(&word.as_str());
        let is_kept = |branch: &Branch| branch.openers.iter().any(is_named);
        if !branches.iter().any(is_kept) || self.limit_on_keyword("either").is_none() {
            return Ok(branches);
        }
        if let Some(branch) = branches
            .iter()
            .find(|branch| is_kept(branch) && !branch.openers.iter().all(is_named))
        {
            return Err(self.fault(format!(
                "one branch starts with {}; name them all, or limit its first value too",
                listed(&branch.openers)
            )));
        }
        if let Some(word) = words.iter().find(|word| {
            !branches
                .iter()
                .any(|branch| branch.openers.iter().any(|opener| opener == *word))
        }) {
            return Err(self.fault(format!("no branch starts with `{word}`")));
        }
        let idle = branches
            .iter()
            .zip(slots)
            .filter(|(branch, _)| !is_kept(branch))
            .flat_map(|(_, slots)| slots);
        self.narrowing
            .as_mut()
            .expect("there is a limit")
            .idle
            .extend(idle);
        Ok(branches.into_iter().filter(is_kept).collect())
    }

    /// A limit named `sum n` lowers that sum's limit, or adds the sum.
    pub(super) fn narrow_sums(&mut self) -> Parsed<()> {
        let limits = self
            .narrowing
            .as_ref()
            .map_or(&[][..], |narrowing| narrowing.limits);
        for Limit { name, value } in limits {
            let Some(term) = name.strip_prefix("sum ") else {
                continue;
            };
            self.limit(name);
            let term = self.aside(term.trim(), |this| this.summed_formula())?;
            let own = self.aside(value.trim().trim_start_matches(".."), |this| this.formula())?;
            let Some(known) = self.sums.iter().position(|sum| sum.term.expr == term.expr) else {
                self.add_sum(self.cursor.at, term, own)?;
                continue;
            };
            let given = self.sums[known].limit.clone();
            if matches!((&own.expr, &given.expr), (Expr::Constant(own), Expr::Constant(given)) if own > given)
            {
                return Err(self.fault(format!(
                    "the format limits this sum to {}; {WIDENS}",
                    given.text
                )));
            }
            if own.expr.names().iter().max() >= term.expr.names().iter().max() {
                return Err(
                    self.fault("the limit may only use names declared before what is summed")
                );
            }
            self.sums[known].limit = self.stricter(given, own, Op::Min);
        }
        Ok(())
    }
}
