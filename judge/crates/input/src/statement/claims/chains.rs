//! Reads chains of comparisons, such as `1 ≤ l ≤ r ≤ n` and `a_1 < a_2 < … < a_n`.

use super::{Claim, Context, Order, Sign, unwritable};
use crate::expr::Op;
use crate::statement::sections::Section;
use crate::statement::sentence::{Chain, Piece};
use crate::statement::term::{Term, Variable};

/// With more terms than this on one side of a sign, the formula is no bound.
const MAX_GROUP: usize = 16;

pub fn claims(context: &Context) -> Vec<Claim> {
    let sentence = context.sentence;
    let mut claims = Vec::new();
    for (at, piece) in sentence.pieces.iter().enumerate() {
        let Piece::Chain(chain) = piece else { continue };
        let (before, after) = sentence.around(at);
        if regex!(r"\bnot (guaranteed|necessarily|always)( true)?( that)? $").is_match(before) {
            continue;
        }
        let is_stated = matches!(sentence.section, Section::Constraints | Section::Subtask)
            || (sentence.section == Section::Input && sentence.outline == "C")
            || regex!(r"guarantee|assume|^let $|\( (C ([,;]|and) )*$").is_match(before);
        let is_condition =
            regex!(r"\b(if|when|whenever|unless|case|have|si) (\( )?(C (and|or) )?$")
                .is_match(before)
                || regex!(r"^(\) )?(, )?(means|if|then|denotes|indicates|represents)\b")
                    .is_match(after);
        // `i ≠ j` only says which rows are compared.
        let is_of_indices = |chain: &Piece| chain.variables().iter().all(Variable::is_index);
        let is_for_all = after == "if C" && is_of_indices(&sentence.pieces[at + 2]);
        let is_condition = is_condition && !is_for_all;
        let is_equation = chain.signs.iter().all(|sign| *sign == '=');
        let choice = choice(chain, context, at);
        let is_remark = is_equation && !is_stated && choice.is_none();
        if chain.signs.len() == 1 && (is_condition || is_remark) {
            continue;
        }
        if let Some(choice) = choice {
            claims.push(choice);
        } else if is_about_some(before, after) {
            claims.push(Claim::Unknown);
        } else if regex!(r"\b(sum|total) of (all |the |values |of )*$").is_match(before) {
            claims.extend(total(chain));
        } else {
            claims.extend(links(chain));
        }
    }
    claims
}

/// Whether the words around a chain say that it need not hold of every value.
fn is_about_some(before: &str, after: &str) -> bool {
    let opening = regex!(
        r"(C or|\bif C (,|then|, then)|\bthere (is|exists?) .*(with|such that)|at least one|\bfor some \S+ ,) $"
    );
    opening.is_match(before) || regex!("^(or C|for (some|at least one) )").is_match(after)
}

/// `x ∈ {0, 1}`, or `x = 0 or 1`.
fn choice(chain: &Chain, context: &Context, at: usize) -> Option<Claim> {
    let ([subjects, values], [sign]) = (&chain.groups[..], &chain.signs[..]) else {
        return None;
    };
    let (_, after) = context.sentence.around(at);
    let values = match (sign, &values[..]) {
        ('∈', [Term::Tuple(values)]) => values.clone(),
        // `c = 0/1` is no division.
        ('=', [Term::Number(0)]) if regex!(r"= ?0/1\b").is_match(&context.sentence.text) => {
            vec![Term::Number(0), Term::Number(1)]
        }
        ('=', [first]) if regex!(r"^(or|,) E($| \()|^or E").is_match(after) => {
            [vec![first.clone()], context.sentence.pieces[at + 2].terms()].concat()
        }
        _ => return None,
    };
    let [Term::Variable(subject)] = &subjects[..] else {
        return None;
    };
    let number = |term: &Term| match term {
        Term::Number(value) => Some(*value),
        _ => None,
    };
    let values = values.iter().map(number).collect::<Option<_>>()?;
    Some(Claim::OneOf(subject.clone(), values))
}

/// "The sum of `n ≤ 10^5`".
fn total(chain: &Chain) -> Vec<Claim> {
    let mut chain = chain.clone();
    for term in &mut chain.groups[0] {
        *term = Term::Sum(term.clone().into());
    }
    links(&chain)
}

/// A claim for each pair of terms that have a sign between them.
pub fn links(chain: &Chain) -> Vec<Claim> {
    let is_series = chain.groups.concat().contains(&Term::Ellipsis);
    let mut claims = Vec::new();
    let mut left: &[Term] = &[];
    for (at, right) in chain.groups.iter().enumerate() {
        if right.len() > MAX_GROUP {
            return vec![Claim::Unknown];
        }
        if right[..] == [Term::Ellipsis] {
            continue;
        }
        let is_real = |term: &&Term| **term != Term::Ellipsis;
        for one in left.iter().filter(is_real) {
            for other in right.iter().filter(is_real) {
                for claim in link(one, chain.signs[at - 1], other, is_series) {
                    if !claims.contains(&claim) {
                        claims.push(claim);
                    }
                }
            }
        }
        left = right;
    }
    // In `1 ≤ a ≠ b ≤ n`, both have both bounds.
    if let (['≤' | '<', '≠', '≤' | '<'], [low, one, other, high]) =
        (&chain.signs[..], &chain.groups[..])
    {
        claims.extend(links(&Chain {
            groups: vec![low.clone(), [&one[..], other].concat(), high.clone()],
            signs: vec![chain.signs[0], chain.signs[2]],
        }));
    }
    claims
}

fn link(left: &Term, sign: char, right: &Term, is_series: bool) -> Vec<Claim> {
    let (left, sign, right) = match (sign, right) {
        ('<', _) => (left, Sign::Less, right),
        ('≤', _) => (left, Sign::AtMost, right),
        ('>', _) => (right, Sign::Less, left),
        ('≥', _) => (right, Sign::AtMost, left),
        ('=', _) => (left, Sign::Equal, right),
        ('≠', _) => (left, Sign::Unequal, right),
        // `x ∈ {1, 2, …, n}`.
        (_, Term::Tuple(values)) if values.len() > 2 && values.contains(&Term::Ellipsis) => {
            let (low, high) = (&values[0], &values[values.len() - 1]);
            return [link(low, '≤', left, false), link(left, '≤', high, false)].concat();
        }
        _ => return vec![Claim::Unknown],
    };
    // `(a, b) ≠ (c, d)` says that the two points have a distance.
    if let (Term::Tuple(ones), Sign::Unequal, Term::Tuple(others)) = (left, sign, right)
        && ones.len() == others.len()
        && within_series(left, sign, right, is_series).is_none()
    {
        let square = |(one, other): (&Term, &Term)| {
            Term::power(
                Term::binary(Op::Subtract, one.clone(), other.clone()),
                Term::Number(2),
            )
        };
        let distance = ones
            .iter()
            .zip(others)
            .map(square)
            .reduce(|a, b| Term::binary(Op::Add, a, b));
        return Vec::from_iter(
            distance.map(|it| Claim::Compare(it, Sign::Unequal, Term::Number(0))),
        );
    }
    if let Some(claims) = near_each_other(left, sign, right) {
        return claims;
    }
    if let Some(claims) = within_series(left, sign, right, is_series) {
        return claims;
    }
    if let Some(claim) = across_rows(left, sign, right) {
        return vec![claim];
    }
    if let Sign::Equal | Sign::Unequal = sign
        && !is_series
        && let Some(promise) = unwritable::element(left, sign == Sign::Equal, right)
    {
        return vec![Claim::Unwritable(promise)];
    }
    // A claim can only be about all the values of a series, each with the others of its row.
    let indexed = [left.variables(), right.variables()].concat();
    let indexed = Vec::from_iter(indexed.into_iter().filter(|it| it.is_indexed));
    let has_total = [left, right].iter().any(|it| matches!(it, Term::Sum(_)));
    let is_general = |it: &&Variable| {
        let is_shifted = it.subscript.contains(['+', '-']) && !is_series;
        (it.has_running_index() || is_series) && !is_shifted && it.subscript == indexed[0].subscript
    };
    if !has_total && !indexed.iter().all(is_general) {
        return vec![Claim::Unknown];
    }
    vec![Claim::Compare(left.clone(), sign, right.clone())]
}

/// Reads `|a - b| ≤ 5` and `|a - b| = 1` as bounds of `b`, from which values can be generated.
fn near_each_other(left: &Term, sign: Sign, right: &Term) -> Option<Vec<Claim>> {
    let Term::Distance(one, other) = left else {
        return None;
    };
    // Two values of one series would be taken for a rule of order.
    if one.variable()?.is_same(other.variable()?) {
        return Some(vec![Claim::Unknown]);
    }
    let most = match (sign, right) {
        (Sign::AtMost, _) | (Sign::Equal, Term::Number(1)) => right.clone(),
        (Sign::Less, _) => right.plus(-1),
        _ => return None,
    };
    let moved = |op| Term::binary(op, (**one).clone(), most.clone());
    let mut links = vec![
        link(&moved(Op::Subtract), '≤', other, false),
        link(other, '≤', &moved(Op::Add), false),
    ];
    if sign == Sign::Equal {
        links.push(link(one, '≠', other, false));
    }
    Some(links.concat())
}

/// Reads `r_i < l_{i+1}`.
fn across_rows(left: &Term, sign: Sign, right: &Term) -> Option<Claim> {
    let (Term::Variable(earlier), Sign::Less | Sign::AtMost, Term::Variable(later)) =
        (left, sign, right)
    else {
        return None;
    };
    let (one, other) = (position(left)?, position(right)?);
    (earlier.has_running_index() && other == (one.0, one.1 + 1))
        .then(|| Claim::Follows(later.clone(), earlier.clone(), sign))
}

/// Reads a comparison of two values of one series, or of two rows.
fn within_series(left: &Term, sign: Sign, right: &Term, is_series: bool) -> Option<Vec<Claim>> {
    let (ones, others) = (left.variables(), right.variables());
    let is_alike = |(one, other): (&&Variable, &&Variable)| one.is_indexed && one.is_same(other);
    if ones.is_empty() || ones.len() != others.len() || !ones.iter().zip(&others).all(is_alike) {
        return None;
    }
    let subjects = Vec::from_iter(ones.iter().map(|it| (*it).clone()));
    if let (Term::Tuple(_), Sign::Unequal) = (left, sign) {
        return Some(vec![Claim::DistinctRows(subjects)]);
    }
    if !is_series && !ones[0].has_running_index() {
        return None;
    }
    let (one, other) = (position(left)?, position(right)?);
    let is_neighbour = is_series || (one.0 == other.0 && (one.1 - other.1).abs() == 1);
    let is_rising = match (one.0.parse::<u32>(), other.0.parse::<u32>()) {
        (Ok(one), Ok(other)) => one < other,
        (Ok(_), Err(_)) => true,
        (Err(_), Ok(_)) => false,
        _ => one < other,
    };
    let direction = if is_rising {
        Order::Sorted
    } else {
        Order::Descending
    };
    let orders = match sign {
        Sign::Unequal if is_neighbour => vec![Order::UnequalNeighbours],
        Sign::Unequal => vec![Order::Distinct],
        Sign::Less => vec![direction, Order::Distinct],
        Sign::AtMost => vec![direction],
        Sign::Equal => return None,
    };
    Some(Vec::from_iter(
        orders
            .into_iter()
            .map(|it| Claim::Order(subjects.clone(), it)),
    ))
}

/// `("i", 1)` for `a_{i+1}`, and for `ai+1`, which is how that is pasted.
fn position(term: &Term) -> Option<(&str, i128)> {
    match term {
        Term::Variable(Variable { subscript, .. }) => match subscript.find(['+', '-']) {
            Some(at) => Some((&subscript[..at], subscript[at..].parse().ok()?)),
            None => Some((subscript, 0)),
        },
        Term::Binary(op @ (Op::Add | Op::Subtract), left, right) if **right == Term::Number(1) => {
            Some((position(left)?.0, if *op == Op::Add { 1 } else { -1 }))
        }
        _ => None,
    }
}
