//! A sentence as words and formulas, with an *outline* for patterns to match.
//!
//! ```text
//! The line has n integers a_1, …, a_n (1 ≤ a_i ≤ 9), each "odd" and at most 2n.
//! the line has V integers V ( C ) , each Q and at most E
//! ```
//!
//! In the outline, `V` stands for variables, `E` for any other expression, `C` for a chain of
//! comparisons, `Q` for a quote, and `L` for a list such as `1, 2, …, n`.

use super::formula::FormulaParser;
use super::sections::Section;
use super::term::{Term, Variable};
use super::tokens::{Token, Tokens};

#[derive(Clone, Debug)]
pub enum Piece {
    /// A word in lower case, or a symbol.
    Word(String),
    Quoted(String),
    Variables(Vec<Variable>),
    Term(Term),
    List(Vec<Term>),
    Chain(Chain),
}

/// `1 ≤ a, b < n` has three groups of terms, and the two signs between them.
#[derive(Clone, Debug)]
pub struct Chain {
    pub groups: Vec<Vec<Term>>,
    pub signs: Vec<char>,
}

pub struct Sentence {
    pub text: String,
    pub section: Section,
    pub pieces: Vec<Piece>,
    /// One word for each piece.
    pub outline: String,
    pub has_unclear_number: bool,
}

impl Sentence {
    pub fn new(section: Section, text: String, tokens: &Tokens) -> Sentence {
        let pieces = pieces(tokens);
        let outline = Vec::from_iter(pieces.iter().map(Piece::outline)).join(" ");
        Sentence {
            text,
            section,
            pieces,
            outline,
            has_unclear_number: tokens.has_unclear_number,
        }
    }

    /// The position of the piece at this byte of the outline.
    pub fn piece_at(&self, offset: usize) -> usize {
        self.outline[..offset].matches(' ').count()
    }

    /// The piece at this byte of the outline.
    pub fn piece(&self, offset: usize) -> &Piece {
        &self.pieces[self.piece_at(offset)]
    }

    pub fn quotes(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Quoted(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The outline before this piece, and after it.
    pub fn around(&self, piece: usize) -> (&str, &str) {
        let length = |piece: &Piece| piece.outline().len() + 1;
        let start: usize = self.pieces[..piece].iter().map(length).sum();
        let after = self.outline.get(start + length(&self.pieces[piece])..);
        (&self.outline[..start], after.unwrap_or_default())
    }

    /// Whether it has only variables, as a line of the input's layout does.
    pub fn is_layout(&self) -> bool {
        self.section == Section::Input && !regex!("[a-zCQ]").is_match(&self.outline)
    }

    /// Whether it compares all the rows of the input, and not the values of one.
    pub fn speaks_of_all(&self) -> bool {
        regex!(r"\b(all|pairwise|no two|unique)\b").is_match(&self.outline)
    }

    /// The variable and the tag, if it starts like "if t = 1", or like an item that is labelled `t = "+"`.
    pub fn condition(&self) -> Option<(&Variable, String)> {
        let opening = regex!(r"^(?:if|when|for|in case) (C)|^(?:\[ )?(C|V = Q) (?::|\])");
        let found = opening.captures(&self.outline)?;
        let start = self.piece_at(found.get(1).or(found.get(2))?.start());
        match &self.pieces[start..] {
            [Piece::Variables(variables), _, Piece::Quoted(tag), ..] => {
                Some((variables.first()?, tag.clone()))
            }
            [Piece::Chain(Chain { groups, signs }), ..] if signs[..] == ['='] => {
                match (&groups[0][..], &groups[1][..]) {
                    ([Term::Variable(variable)], [Term::Number(tag)]) => {
                        Some((variable, tag.to_string()))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub fn speaks_of_text(&self) -> bool {
        regex!(r"\b(names?|words?|strings?|noms?)\b").is_match(&self.outline)
    }

    pub fn speaks_of_places(&self) -> bool {
        regex!(r"\b(points?|positions?|locations?|spots?|places?|cells?|squares?|coordinates)\b")
            .is_match(&self.outline)
    }

    pub fn variables(&self) -> Vec<Variable> {
        self.pieces.iter().flat_map(Piece::variables).collect()
    }
}

impl Piece {
    fn outline(&self) -> &str {
        match self {
            Piece::Word(word) => word,
            Piece::Quoted(_) => "Q",
            Piece::Variables(_) => "V",
            Piece::Term(_) => "E",
            Piece::List(_) => "L",
            Piece::Chain(_) => "C",
        }
    }

    pub fn terms(&self) -> Vec<Term> {
        match self {
            Piece::Word(_) | Piece::Quoted(_) => Vec::new(),
            Piece::Variables(all) => all.iter().cloned().map(Term::Variable).collect(),
            Piece::Term(term) => vec![term.clone()],
            Piece::List(terms) => terms.clone(),
            Piece::Chain(chain) => chain.groups.concat(),
        }
    }

    /// The variables between the two bounds of a chain.
    pub fn bounded(&self) -> Vec<Variable> {
        match self {
            Piece::Chain(Chain { groups, .. }) if groups.len() > 2 => {
                let inner = groups[1..groups.len() - 1].concat();
                inner.iter().filter_map(Term::variable).cloned().collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn variables(&self) -> Vec<Variable> {
        self.terms()
            .iter()
            .flat_map(Term::variables)
            .cloned()
            .collect()
    }
}

fn pieces(tokens: &Tokens) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.tokens.get(at) {
        let mut parser = FormulaParser::new(tokens, at);
        if let Some(formula) = formula(&mut parser) {
            split_at_commas(formula, &mut pieces);
            at = parser.at;
            continue;
        }
        let word = |word: &str| Piece::Word(word.to_owned());
        match token {
            Token::Quoted(text) => pieces.push(Piece::Quoted(text.clone())),
            Token::Word(text) => pieces.push(word(&text.to_lowercase())),
            // A sign with words on its left reads as words too.
            Token::Symbol('≤') => pieces.extend(["at", "most"].map(word)),
            Token::Symbol('≥') => pieces.extend(["at", "least"].map(word)),
            Token::Symbol(symbol) if !symbol.is_whitespace() => {
                pieces.push(word(&symbol.to_string()))
            }
            Token::Symbol(_) | Token::Variable(_) | Token::Number(_) => {}
        }
        at += 1;
    }
    pieces
}

/// Reads terms for as long as commas or signs join them.
fn formula(parser: &mut FormulaParser) -> Option<Chain> {
    let (mut groups, mut signs) = (vec![vec![parser.term()?]], Vec::new());
    while let Some((sign, term)) = parser.attempt(|it| Some((it.symbol(",≤<≥>≠=∈")?, it.term()?)))
    {
        if sign == ',' {
            groups.last_mut()?.push(term);
        } else {
            signs.push(sign);
            groups.push(vec![term]);
        }
    }
    Some(Chain { groups, signs })
}

/// A comma may be within a chain, as in `1 ≤ n, m ≤ 9`, or between two, as in `n ≤ 9, 1 ≤ m`.
fn split_at_commas(formula: Chain, pieces: &mut Vec<Piece>) {
    let Chain { groups, signs } = formula;
    let mut groups = groups.into_iter();
    let mut first = groups.next().unwrap_or_default();
    if signs.is_empty() {
        return push_list(first, pieces);
    }
    if first.len() > 1 && first.iter().any(Term::is_constant) {
        let last = first.split_off(first.len() - 1);
        push_list(std::mem::replace(&mut first, last), pieces);
    }
    let start = |group| Chain {
        groups: vec![group],
        signs: Vec::new(),
    };
    let mut chain = start(first);
    for (at, mut group) in groups.enumerate() {
        let next_sign = signs.get(at + 1).copied();
        let is_end = match next_sign {
            Some(next) => group.len() > 1 && ends_chain(&chain, &group, [signs[at], next]),
            // In `1 ≤ n, m`, the bound is for both.
            None => {
                !(chain.groups.len() == 1
                    && chain.groups[0].iter().all(Term::is_constant)
                    && group.iter().all(|it| it.variable().is_some()))
            }
        };
        let rest = group.split_off(if is_end { 1 } else { group.len() });
        chain.signs.push(signs[at]);
        chain.groups.push(group);
        if is_end || next_sign.is_none() {
            pieces.push(Piece::Chain(std::mem::replace(
                &mut chain,
                start(rest.clone()),
            )));
            if !rest.is_empty() {
                pieces.push(Piece::Word(",".to_owned()));
            }
            if next_sign.is_none() {
                push_list(rest, pieces);
            }
        }
    }
}

/// Whether the chain ends with the first term of this group, which lies between these signs.
fn ends_chain(chain: &Chain, group: &[Term], signs: [char; 2]) -> bool {
    let earlier = chain.groups.concat();
    let earlier = Vec::from_iter(earlier.iter().flat_map(Term::variables));
    let is_repeated = |term: &Term| {
        let is_known = |it| earlier.contains(it) || group[0].variable() == Some(it);
        let is_bound = term.variable().is_some() || term.parts().iter().any(|it| it.is_constant());
        is_bound && term.variables().iter().any(is_known)
    };
    let goes_on =
        signs.iter().all(|it| "≤<".contains(*it)) || signs.iter().all(|it| "≥>".contains(*it));
    !goes_on || group.iter().any(Term::is_constant) || group[1..].iter().any(is_repeated)
}

fn push_list(terms: Vec<Term>, pieces: &mut Vec<Piece>) {
    let variables = |terms: &[Term]| {
        let all = terms.iter().flat_map(Term::variables);
        Piece::Variables(all.cloned().collect())
    };
    let is_variable = |term: &Term| matches!(term, Term::Variable(_));
    match &terms[..] {
        [] => {}
        [Term::Ellipsis] => pieces.push(Piece::Word("…".to_owned())),
        [Term::Tuple(inner)] if inner.first().is_some_and(is_variable) => {
            pieces.push(variables(inner))
        }
        [first, ..] if terms.contains(&Term::Ellipsis) && !is_variable(first) => {
            pieces.push(Piece::List(terms))
        }
        all if all.contains(&Term::Ellipsis) || all.iter().all(is_variable) => {
            pieces.push(variables(all))
        }
        [term] => pieces.push(Piece::Term(term.clone())),
        [first, rest @ ..] => {
            push_list(vec![first.clone()], pieces);
            pieces.push(Piece::Word(",".to_owned()));
            push_list(rest.to_vec(), pieces);
        }
    }
}
