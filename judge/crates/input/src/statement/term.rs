//! The variables and expressions of a statement.

use crate::expr::{Op, brief};

/// The largest number that a format can hold.
const MAX_NUMBER: i128 = 10i128.pow(36);

/// `n`, `a_i` or `x_1`.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// The part before the subscript.
    pub stem: String,
    pub subscript: String,
    /// It stands for many values, as `a_i` does. So does `a_1` if `a_1, …, a_n` occurs.
    pub is_indexed: bool,
}

impl Variable {
    pub fn new(stem: &str, subscript: &str) -> Variable {
        let mut variable = Variable {
            stem: stem.to_owned(),
            subscript: subscript.to_owned(),
            is_indexed: false,
        };
        variable.is_indexed = variable.has_running_index();
        variable
    }

    /// Stands for values that the statement describes without naming them.
    pub fn unnamed(number: usize) -> Variable {
        Variable::new("", &number.to_string())
    }

    /// Stands for whichever strings the input has many of.
    pub fn all_strings() -> Variable {
        Variable::new("", "")
    }

    /// Stands for each string of the input, where the statement names none.
    pub fn any_string() -> Variable {
        Variable::new("", "any")
    }

    /// The name that a format would give it: `a` for `a_i`, and `x1` for `x_1`.
    pub fn name(&self) -> String {
        let subscript = if self.is_indexed { "" } else { &self.subscript };
        let letters = self.stem.chars().chain(subscript.chars());
        let letters = letters.map(|it| if it == '\'' { '2' } else { it });
        letters.filter(char::is_ascii_alphanumeric).collect()
    }

    pub fn is_same(&self, other: &Variable) -> bool {
        self.stem == other.stem
            && self.is_indexed == other.is_indexed
            && (self.is_indexed || self.subscript == other.subscript)
    }

    /// Whether the subscript is like `i` or `j+1`, and not like `1` or `n`.
    pub fn has_running_index(&self) -> bool {
        let is_word = self
            .subscript
            .contains(|it| matches!(it, 'a'..='h' | 'o'..='z'));
        (self.subscript.contains(['i', 'j', 'k']) && !is_word) || self.subscript == "q"
    }

    /// Whether it is a letter that mostly numbers other values.
    pub fn is_index(&self) -> bool {
        self.subscript.is_empty() && ["i", "j"].contains(&self.stem.as_str())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(i128),
    /// A number that is not whole.
    Real(f64),
    /// A power of ten that is too large for a format, by its exponent.
    Huge(i128),
    Variable(Variable),
    /// `|x|`: the length of a string, or the absolute value of a number.
    Bars(Variable),
    /// `|a - b|`.
    Distance(Box<Term>, Box<Term>),
    Binary(Op, Box<Term>, Box<Term>),
    /// The total of a term over all its values.
    Sum(Box<Term>),
    /// `(a, b)` or `{a, b}`.
    Tuple(Vec<Term>),
    Ellipsis,
    Unknown,
}

impl Term {
    pub fn integer(value: i128) -> Term {
        if value.abs() <= MAX_NUMBER {
            Term::Number(value)
        } else {
            Term::Unknown
        }
    }

    pub fn real(value: f64) -> Term {
        // Printing gives the shortest digits that read back as the value, so `1e18` stays exact.
        match value.to_string().parse() {
            Ok(whole) => Term::integer(whole),
            Err(_) if value.abs() < 1e18 => Term::Real(value),
            Err(_) => Term::Unknown,
        }
    }

    pub fn power(base: Term, exponent: Term) -> Term {
        match (&base, &exponent) {
            (Term::Number(10), &Term::Number(exponent @ 37..)) => Term::Huge(exponent),
            (Term::Number(10), Term::Number(exponent @ -18..0)) => format!("1e{exponent}")
                .parse()
                .map_or(Term::Unknown, Term::Real),
            _ => Term::binary(Op::Power, base, exponent),
        }
    }

    /// Works out what is constant.
    pub fn binary(op: Op, left: Term, right: Term) -> Term {
        match (op, &left, &right) {
            (_, &Term::Number(left), &Term::Number(right)) => {
                op.apply(left, right).map_or(Term::Unknown, Term::integer)
            }
            (Op::Multiply, &Term::Real(left), &Term::Number(right)) => {
                Term::real((left * right as f64 * 1e6).round() / 1e6)
            }
            (Op::Subtract, Term::Number(0), &Term::Real(right)) => Term::Real(-right),
            _ => Term::Binary(op, left.into(), right.into()),
        }
    }

    /// The term plus a constant, so that `n-1` plus 1 is `n`.
    pub fn plus(&self, offset: i128) -> Term {
        if let Term::Binary(op @ (Op::Add | Op::Subtract), left, right) = self
            && let Term::Number(own) = **right
        {
            return left.plus(if *op == Op::Add {
                offset + own
            } else {
                offset - own
            });
        }
        match offset {
            0 => self.clone(),
            1.. => Term::binary(Op::Add, self.clone(), Term::Number(offset)),
            _ => Term::binary(Op::Subtract, self.clone(), Term::Number(-offset)),
        }
    }

    /// The name and the constant, if the term is like `n` or `n-1`.
    pub fn as_shifted(&self) -> Option<(String, i64)> {
        match self {
            Term::Variable(variable) => Some((variable.name(), 0)),
            Term::Binary(op @ (Op::Add | Op::Subtract), left, right) => {
                let ((name, offset), &Term::Number(step)) = (left.as_shifted()?, &**right) else {
                    return None;
                };
                let sum = op.apply(offset.into(), step)?;
                Some((name, sum.try_into().ok()?))
            }
            _ => None,
        }
    }

    pub fn negated(&self) -> Term {
        Term::binary(Op::Subtract, Term::Number(0), self.clone())
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Term::Number(_) | Term::Real(_) | Term::Huge(_))
    }

    /// The value of a constant, which may be rounded.
    pub fn as_real(&self) -> Option<f64> {
        match *self {
            Term::Number(value) => Some(value as f64),
            Term::Real(value) => Some(value),
            Term::Huge(_) => Some(f64::MAX),
            _ => None,
        }
    }

    /// The term with each variable, and its bars, replaced.
    pub fn replaced(&self, replace: &dyn Fn(&Term) -> Option<Term>) -> Option<Term> {
        match self {
            Term::Variable(_) | Term::Bars(_) => replace(self),
            Term::Binary(op, left, right) => {
                match (op, left.replaced(replace)?, right.replaced(replace)?) {
                    (Op::Add, left, Term::Number(offset)) => Some(left.plus(offset)),
                    (Op::Subtract, left, Term::Number(offset)) => Some(left.plus(-offset)),
                    (_, left, right) => Some(Term::binary(*op, left, right)),
                }
            }
            _ => self.is_constant().then(|| self.clone()),
        }
    }

    /// Whether the term has this part and never falls as that grows, given that values are positive.
    pub fn rises_with(&self, part: &Term) -> bool {
        let Term::Binary(op, left, right) = self else {
            return self == part;
        };
        let has = |term: &Term| term.parts().contains(&part);
        let may_have_it_right = !matches!(op, Op::Subtract | Op::Divide);
        *op != Op::Remainder
            && has(self)
            && (!has(left) || left.rises_with(part))
            && (!has(right) || (may_have_it_right && right.rises_with(part)))
    }

    /// The term and all its parts.
    pub fn parts(&self) -> Vec<&Term> {
        let mut parts = vec![self];
        match self {
            Term::Binary(_, left, right) | Term::Distance(left, right) => {
                parts.extend([left.parts(), right.parts()].concat());
            }
            Term::Sum(term) => parts.extend(term.parts()),
            Term::Tuple(terms) => parts.extend(terms.iter().flat_map(Term::parts)),
            _ => {}
        }
        parts
    }

    pub fn variables(&self) -> Vec<&Variable> {
        self.parts()
            .into_iter()
            .filter_map(Term::variable)
            .collect()
    }

    /// The variable, if the term is one, with or without bars.
    pub fn variable(&self) -> Option<&Variable> {
        match self {
            Term::Variable(variable) | Term::Bars(variable) => Some(variable),
            _ => None,
        }
    }

    /// The term as a format's expression. `spell` writes each variable, with its bars if it has any.
    pub fn written(&self, spell: &mut dyn FnMut(&Term) -> Option<String>) -> Option<String> {
        let (op, left, right) = match self {
            Term::Number(value) => return Some(brief(*value)),
            Term::Real(value) => return Some(value.to_string()),
            Term::Variable(_) | Term::Bars(_) => return spell(self),
            Term::Binary(op, left, right) => (*op, left, right),
            _ => return None,
        };
        let mut operand = |term: &Term, least_rank: u8| {
            let text = term.written(spell)?;
            let is_loose = matches!(term, Term::Binary(op, ..) if notation(*op).1 < least_rank);
            Some(if is_loose { format!("({text})") } else { text })
        };
        let (sign, rank) = notation(op);
        Some(match op {
            Op::Min | Op::Max => format!("{sign}({},{})", operand(left, 0)?, operand(right, 0)?),
            Op::Subtract if **left == Term::Number(0) => format!("-{}", operand(right, 2)?),
            _ => format!(
                "{}{sign}{}",
                operand(left, rank)?,
                operand(right, rank + 1)?
            ),
        })
    }
}

/// An operator's sign, and how tightly it binds.
fn notation(op: Op) -> (&'static str, u8) {
    match op {
        Op::Add => ("+", 1),
        Op::Subtract => ("-", 1),
        Op::Multiply => ("*", 2),
        Op::Divide => ("/", 2),
        Op::Remainder => ("%", 2),
        Op::Power => ("^", 3),
        Op::Min => ("min", 4),
        Op::Max => ("max", 4),
    }
}
