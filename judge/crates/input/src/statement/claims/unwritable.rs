//! Reads the promises that no format can state, and that an input can still be made to keep.

use super::Context;
use crate::statement::term::{Term, Variable};

#[derive(Clone, Debug, PartialEq)]
pub enum Promise {
    Prime(Variable),
    PowerOfTwo(Variable),
    /// The element that the subscript names has this value, or has any other.
    Element {
        variable: Variable,
        is_equal: bool,
        value: i128,
    },
    /// The second vertex can be reached from the first.
    Path(Variable, Variable),
    /// Some place can be reached, and the sentence has no variable for it.
    Reachable,
    /// No two of some things have a point in common.
    Apart,
}

/// `a_0 = 1` or `a_n ≠ 0`.
pub fn element(left: &Term, is_equal: bool, right: &Term) -> Option<Promise> {
    let (Term::Variable(variable), &Term::Number(value)) = (left, right) else {
        return None;
    };
    let is_one_element = regex!(r"^(\d|[a-hl-zA-Z](-1)?)$").is_match(&variable.subscript);
    (variable.is_indexed && is_one_element).then(|| Promise::Element {
        variable: variable.clone(),
        is_equal,
        value,
    })
}

/// All that the sentence promises besides its bounds, or nothing if it may promise more.
pub fn promises(context: &Context) -> Vec<Promise> {
    let outline = &context.sentence.outline;
    let one_clause = regex!(r"\b(and|or|nor) (touch|overlap|intersect|cross)|V and V|\( [^()]* \)")
        .replace_all(outline, "");
    if regex!(r"\b(and|but|if|unless|whether|except|only|without|exactly|unique|distinct)\b")
        .is_match(&one_clause)
    {
        return Vec::new();
    }
    let numbers = kinds_of_number(context);
    if !numbers.is_empty() || outline.contains(['C', 'E']) {
        return numbers;
    }
    Vec::from_iter(path(context).or(says_apart(outline).then_some(Promise::Apart)))
}

fn kinds_of_number(context: &Context) -> Vec<Promise> {
    let phrases = regex!(
        r"(?x)(?P<subject>(?:V\ and\ )?V)\ (?:is|are|is\ guaranteed\ to\ be|will\ be)\ (?:all\ |both\ |always\ )?(?:an?\ )?(?:prime|powers?\ of\ (?:two|E$))
        | \bprime\ (?:number\ |integer\ |modulus\ )?(?P<named>V)"
    );
    let Some(found) = phrases.captures(&context.sentence.outline) else {
        return Vec::new();
    };
    let promise = match &found[0] {
        phrase if phrase.contains("prime") => Promise::Prime,
        phrase if phrase.ends_with('E') && !context.sentence.text.ends_with(" 2") => {
            return Vec::new();
        }
        _ => Promise::PowerOfTwo,
    };
    let subject = found.name("subject").or(found.name("named"));
    let variables = subject.map(|it| context.variables_in(it.range()));
    variables.into_iter().flatten().map(promise).collect()
}

fn path(context: &Context) -> Option<Promise> {
    let outline = &context.sentence.outline;
    let says_reachable = regex!(
        r"\b(possible to (reach|get|go|walk|travel)|(is|are|be) reachable|can (always )?(reach|be reached)|there (is|exists) (always )?(an?|at least one) (path|route|way) (from|between))\b"
    );
    if !says_reachable.is_match(outline)
        || regex!(r"\b(no|not|never|using|by|in at|within)\b").is_match(outline)
    {
        return None;
    }
    Some(match &context.sentence.variables()[..] {
        [] => Promise::Reachable,
        [from, to]
            if regex!(r"(from|between) (\w+ )?V (to|and) |V can (always )?reach")
                .is_match(outline) =>
        {
            Promise::Path(from.clone(), to.clone())
        }
        [to, from] if regex!(r"V .*from (\w+ )?V").is_match(outline) => {
            Promise::Path(from.clone(), to.clone())
        }
        _ => return None,
    })
}

fn says_apart(outline: &str) -> bool {
    regex!(
        r"(?x)\b(no\ (two|pair\ of)|none\ of\ the\w*)\ (\w+\ ){1,4}(overlap|intersect|touch|cross|have\ an?\ (common|point)|share\ (an?|any)\ (common\ )?point)
        | s\ (will\ )?(do\ not|don't|not|never)\ (overlap|intersect|cross|touch)(\ (each\ other|one\ another))?$
        | s\ are\ (pairwise\ )?(non-overlapping|disjoint)$"
    )
    .is_match(outline)
}
