//! Reads the promises that no format can state, and that an input can still be made to keep.

use super::Context;
use crate::statement::Reading;
use crate::statement::queries::edge_of_plain_query;
use crate::statement::sentence::Piece;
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
    /// The two values of a query are the ends of an edge.
    Edge(Variable, Variable),
    /// In a grid, this letter is only on the edge, or never there.
    Placed {
        letter: u8,
        is_on_edge: bool,
    },
    /// The value that goes by the first noun is above all that go by the second, or at least those.
    AboveAll {
        nouns: [String; 2],
        is_strict: bool,
    },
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
    if let Some(promise) = placed_letter(context).or_else(|| above_all(context)) {
        return vec![promise];
    }
    let outline = &context.sentence.outline;
    let one_clause =
        regex!(r"\b(and|or|nor) (touch|overlap|intersect|cross)|V and V").replace_all(outline, "");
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
        r"(?x)(?:^|(?:guaranteed|assume)\ that\ )(?:the\ \w+\ )?(?P<subject>(?:V\ and\ )?V)\ (?:is|are|is\ guaranteed\ to\ be|will\ be)
          \ (?:all\ |both\ |always\ )?(?:an?\ )?(?:prime(?:\ numbers?)?|powers?\ of\ (?:two|E))$
        | \b(?:contains|has|with)\ (?:a|one)\ (?:single\ )?prime\ (?:number\ |integer\ |modulus\ )?(?P<named>V)(?:\ \(\ C\ \))?(?:\ ,\ the\ \w+)?$"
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
    let variables = context.sentence.variables();
    // Any words after the last vertex may ask more of the path.
    if !variables.is_empty() && !outline.ends_with('V') {
        return None;
    }
    Some(match &variables[..] {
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

/// "For an edge (u, v), print …".
pub fn queried_edge(context: &Context) -> Option<Promise> {
    let sentence = context.sentence;
    let ends = sentence.piece_at(edge_of_plain_query(&sentence.outline)?);
    match &sentence.pieces[ends].variables()[..] {
        [one, other] => Some(Promise::Edge(one.clone(), other.clone())),
        _ => None,
    }
}

/// "Exits lie on the border", where some sentence gives the letter of an exit.
fn placed_letter(context: &Context) -> Option<Promise> {
    let wording = regex!(
        r"(?x)^(?:it\ is\ guaranteed\ that\ )?(?:(?:all\ the|all|the|each|every)\ )?(\w+)
        \ (?:(?:is|are)(?:\ always|\ only)?(?:\ located|\ situated)?|(?:always\ |only\ )?lies?)
        \ (never\ |not\ |in\ the\ \w+\ \(\ not\ )?on\ the\ (?:sides?|borders?|boundary|edges?)(?:\ \))?(?:\ of\ the\ (?:grid|map|board|maze))?
        (?:\ and\ (?:is|are)\ (?:marked|denoted)\ (?:with|by)\ (?:the\ )?(?:letter\ )?[VQ])?$"
    );
    let found = wording.captures(&context.sentence.outline)?;
    let is_marked_here = regex!(" (marked|denoted) ").is_match(&found[0]);
    let letter = if is_marked_here {
        letter_in(context.sentence.pieces.last()?)
    } else {
        letter_of(context, found[1].trim_end_matches('s'))
    };
    Some(Promise::Placed {
        letter: letter?,
        is_on_edge: found.get(2).is_none(),
    })
}

/// The one letter that the statement gives to the thing with this noun.
fn letter_of(context: &Context, noun: &str) -> Option<u8> {
    let wording = regex!(
        r"(?x)(?<noun>\w+)\ (?:is|are)\ (?:marked|denoted|represented)\ (?:with|by|as)\ (?:the\ |an?\ )?(?:letter\ |character\ )?(?<mark>[QV])
        | (?<first_mark>Q)\ (?:marks|denotes|represents|means|is|for)\ (?:an?|the)\ (?<last_noun>\w+)(?:$|\ ,|\ and\b)"
    );
    let mut letters = Vec::new();
    for sentence in context.sentences {
        for found in wording.captures_iter(&sentence.outline) {
            let named = found.name("noun").or(found.name("last_noun"))?;
            let mark = found.name("mark").or(found.name("first_mark"))?;
            if named.as_str().trim_end_matches('s') == noun {
                letters.push(letter_in(sentence.piece(mark.start()))?);
            }
        }
    }
    letters.dedup();
    (letters.len() == 1).then(|| letters[0])
}

fn letter_in(piece: &Piece) -> Option<u8> {
    let text = match (piece, &piece.variables()[..]) {
        (Piece::Quoted(text), _) => text.clone(),
        (_, [variable]) => variable.name(),
        _ => return None,
    };
    (text.len() == 1).then(|| text.as_bytes()[0])
}

/// "The capacity is at least the largest weight."
fn above_all(context: &Context) -> Option<Promise> {
    let wording = regex!(
        r"(?x)^(?:(?:it\ is\ guaranteed|you\ may\ assume|and)\ that\ )?the\ (\w+)\ is\ (?:(at\ least|no\ (?:less|smaller)\ than)|(?:strictly\ )?(?:greater|larger|higher|later)\ than|after|above)
          \ (?:all(?:\ the)?|every|each|any|the\ (?:largest|highest|greatest|latest|maximum))\ (\w+)$
        | ^(?:(?:il\ est\ garanti|et)\ que\ )?l[ae]\ (\w+)\ (?:est|se\ trouve)\ (?:après|supérieure?\ à)\ l[ae]\ (\w+)\ l[ae]\ plus\ (?:élevée?|grande?)(?:\ des\ \w+)?$"
    );
    let found = wording.captures(&context.sentence.outline)?;
    let noun = |english, french| {
        let word = found.get(english).or(found.get(french))?.as_str();
        Some(word.trim_end_matches('s').to_owned())
    };
    Some(Promise::AboveAll {
        nouns: [noun(1, 4)?, noun(3, 5)?],
        is_strict: found.get(2).is_none(),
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

/// What the rest of the statement says about the meaning of such a promise.
impl Reading {
    /// Whether connected cells are enough for this sentence: it names no place by its position, and
    /// nothing limits the moves.
    pub fn is_plain_walk(&self, sentence: usize) -> bool {
        let position = regex!(
            r"\b(corners?|borders?|edges?|boundary|outside|top|bottom|left|right|every|each|any|all)\b"
        );
        let special_moves = regex!(
            r"\bonly (move|go|walk|step)|(move|go|walk|step)s? only|\b(right|down|east|south) (or|and) (right|down|east|south)\b|\b(slid|slip|knight|diagonal|one-way|keys?\b|doors?\b)"
        );
        !position.is_match(&self.sentences[sentence].outline)
            && !self
                .sentences
                .iter()
                .any(|it| special_moves.is_match(&it.outline))
    }

    /// Whether an interval may go round, so that `5 2` is not the same as `2 5`.
    pub fn has_circular_axis(&self) -> bool {
        let wording = regex!(r"\b(circular|arcs?|ring|clockwise)\b|\b(on|around) (a|the) circle");
        self.sentences
            .iter()
            .any(|it| wording.is_match(&it.outline))
    }

    /// Whether a formula says that the first is at most the second.
    pub fn puts_in_order(&self, less: &Variable, more: &Variable) -> bool {
        let mut pairs = self.ordered_pairs();
        pairs.any(|(left, right)| left.stem == less.stem && right.stem == more.stem)
    }
}
