//! What the words around a formula say of its variables.

use super::sentence::{Chain, Piece, Sentence};
use super::term::{Term, Variable};

#[derive(Clone, Copy)]
pub enum Counted {
    Lines,
    Values,
}

pub struct Introduction<'a> {
    sentence: &'a Sentence,
    piece: &'a Piece,
    before: &'a str,
    after: &'a str,
    /// What the formula counts, as it does in "n lines".
    pub counted: Option<Counted>,
    /// It is named within the description of another value, as in "the length of the string s".
    pub is_aside: bool,
    /// It follows "integers" or the like.
    pub follows_noun: bool,
}

impl<'a> Introduction<'a> {
    pub fn of(sentence: &'a Sentence, place: usize) -> Self {
        let piece = &sentence.pieces[place];
        let (before, after) = sentence.around(place);
        let counted = match piece {
            Piece::Chain(_) => None,
            _ => counted_by(after),
        };
        let is_aside =
            regex!(r"\b(arrays?|of (the )?(strings?|sequences?|permutations?)) (V and )?$")
                .is_match(before);
        let noun = regex!(
            r"\b(integers?|numbers?|strings?|values?|characters?|digits?|contains?|has|with|entiers?|nombres?|(line|second|third) is) ([,:] )?(V (\( C \) )?(, )?(and |et )?|C (and |et ))*$"
        );
        let follows_noun = counted.is_none()
            && !is_aside
            && noun.is_match(before)
            // "The value of some integer n" is no part of the input.
            && !regex!(r"\bsome ([a-z-]+ ){1,2}$").is_match(before)
            && !matches!(piece, Piece::Term(_));
        Introduction {
            sentence,
            piece,
            before,
            after,
            counted,
            is_aside,
            follows_noun,
        }
    }

    /// Whether the formula is a plain list of variables.
    fn is_list(&self) -> bool {
        matches!(self.piece, Piece::Variables(_))
    }

    /// Whether the formula computes with its variables, and counts nothing.
    pub fn is_within_term(&self) -> bool {
        matches!(self.piece, Piece::Term(_)) && self.counted.is_none()
    }

    /// Whether bounds follow in brackets.
    fn has_bounds(&self) -> bool {
        self.is_list() && self.after.starts_with("( C") && !self.is_aside
    }

    /// In "an integer 1 ≤ k ≤ n", the subject is the value in the middle.
    fn subjects(&self) -> Vec<Variable> {
        match self.piece {
            // In "an integer n ≤ 50", it is the value on the left.
            Piece::Chain(Chain { groups, signs })
                if self.follows_noun
                    && matches!(signs[..], ['≤' | '<' | '≥' | '>'])
                    && groups[1].iter().all(Term::is_constant) =>
            {
                let plain = groups[0]
                    .iter()
                    .filter(|it| matches!(it, Term::Variable(_)));
                plain.filter_map(Term::variable).cloned().collect()
            }
            Piece::Chain(_) if self.follows_noun => self.piece.bounded(),
            Piece::Chain(_) => Vec::new(),
            _ => self.piece.variables(),
        }
    }

    pub fn is_about(&self, variable: &Variable) -> bool {
        self.subjects().contains(variable) && (self.is_list() || self.follows_noun)
    }

    /// Whether the sentence both names and bounds the variable.
    fn bounds(&self, variable: &Variable) -> bool {
        let pieces = self.sentence.pieces.iter();
        let chains = pieces.filter(|it| matches!(it, Piece::Chain(_)));
        self.is_list()
            && self.counted.is_none()
            && !self.is_aside
            && !variable.is_index()
            && chains
                .flat_map(Piece::bounded)
                .any(|it| it.is_same(variable))
    }

    /// Whether the variable is surely a value of the input.
    pub fn declares(&self, variable: &Variable) -> bool {
        self.sentence.is_layout()
            || (self.is_list()
                && regex!(r"^(and V )?are (two|three) ([a-z-]+ )?integers").is_match(self.after))
            || self.bounds(variable)
            || ((self.follows_noun || self.has_bounds()) && self.is_about(variable))
    }

    /// Whether it reads like the `i` of "the value of item i", with no other variable or bound.
    pub fn stands_alone(&self) -> bool {
        self.is_list()
            && !self.has_bounds()
            && self.subjects().len() == 1
            && !self.before.ends_with("V and ")
            && !self.after.starts_with("and V")
    }

    /// Whether it may only refer to a variable that an earlier sentence declared.
    pub fn may_refer_back(&self, variable: &Variable) -> bool {
        let opens_lines = self.bounds(variable) && regex!(r"\blines?\b").is_match(self.before);
        !opens_lines
            && (regex!(r"\b(with|values?|numbers?) $").is_match(self.before) || !self.follows_noun)
    }

    /// Whether a line has just one, as it has of each of "two integers x and y".
    pub fn is_single(&self) -> bool {
        let few = regex!(
            r"\b(an?|one|single|two|three|four|five|six) ([a-z-]+ ){0,2}(integer|number|value)s? ([,:] )?(V (\( C \) )?(, )?(and )?)*$"
        );
        let near = self.before.len().saturating_sub(24);
        let near = &self.before[self.before.floor_char_boundary(near)..];
        few.is_match(self.before) && !regex!(r"\b(of|sequence|array|list) ").is_match(near)
    }

    /// Whether it is the length of a string.
    pub fn is_length(&self) -> bool {
        regex!(r"\b(of length|longueur) $").is_match(self.before)
            || (regex!(r"\bstring (V )?(of|with|containing|consisting of) $").is_match(self.before)
                && regex!(r"^([a-z-]+ ){0,2}(characters|letters)").is_match(self.after))
    }
}

fn counted_by(after: &str) -> Option<Counted> {
    if regex!(r"^(\) |,|(is|are|and|the|of (the|[a-z]+s)|denot\w+|with|where)\b)").is_match(after) {
        return None;
    }
    let noun = regex!(
        r"^(?:[a-z-]+ ,? ?){0,3}?(lines|rows|integers|numbers|values|elements|strings|words|pairs|queries|lignes|entiers?|booleans|booléens)\b"
    );
    Some(match &noun.captures(after)?[1] {
        "lines" | "rows" | "lignes" | "queries" | "pairs" => Counted::Lines,
        _ => Counted::Values,
    })
}
