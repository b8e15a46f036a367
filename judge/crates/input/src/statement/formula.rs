//! Parses the expressions within a sentence. A method returns `None` where the tokens are no
//! expression, which is usual, since a formula simply runs into the words after it.

use super::clean::{FRACTION_BAR, UNKNOWN};
use super::term::Term;
use super::tokens::{Token, Tokens};
use crate::expr::Op;

const MAX_DEPTH: usize = 10;

#[derive(Clone, Copy)]
pub struct FormulaParser<'a> {
    tokens: &'a Tokens,
    pub at: usize,
    depth: usize,
}

impl<'a> FormulaParser<'a> {
    pub fn new(tokens: &'a Tokens, at: usize) -> Self {
        let depth = 0;
        FormulaParser { tokens, at, depth }
    }

    /// Reads one of these symbols if it comes next.
    pub fn symbol(&mut self, symbols: &str) -> Option<char> {
        let &Token::Symbol(symbol) = self.tokens.tokens.get(self.at)? else {
            return None;
        };
        if !symbols.contains(symbol) {
            return None;
        }
        self.at += 1;
        Some(symbol)
    }

    /// Stays where it is unless `read` succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let result = read(&mut ahead)?;
        *self = ahead;
        Some(result)
    }

    /// An expression. It is unknown if it goes on with something that cannot be read.
    pub fn term(&mut self) -> Option<Term> {
        let term = self.attempt(Self::sum)?;
        if self.symbol(&format!("{UNKNOWN}^*!⊕&√∪")).is_some() {
            self.attempt(Self::sum);
            return Some(Term::Unknown);
        }
        Some(term)
    }

    fn sum(&mut self) -> Option<Term> {
        let mut sum = self.product()?;
        while let Some((sign, next)) = self.attempt(|it| Some((it.symbol("+-")?, it.product()?))) {
            let op = if sign == '+' { Op::Add } else { Op::Subtract };
            sum = Term::binary(op, sum, next);
        }
        // `a_1 + … + a_n` is the total of `a`.
        if let [first, .., last] = sum.variables()[..]
            && sum.parts().contains(&&Term::Ellipsis)
            && first.is_same(last)
        {
            let first = sum.parts().into_iter().find(|it| it.variable().is_some())?;
            let is_plain = |it: &&Term| !matches!(it, Term::Binary(op, ..) if *op != Op::Add);
            if sum.parts().iter().all(is_plain) {
                return Some(Term::Sum(first.clone().into()));
            }
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.signed()?;
        while let Some((op, next)) = self.attempt(|it| it.next_factor(&product)) {
            product = Term::binary(op, product, next);
        }
        Some(product)
    }

    fn next_factor(&mut self, so_far: &Term) -> Option<(Op, Term)> {
        if let Some(sign) = self.symbol(&format!("*/%{FRACTION_BAR}")) {
            let op = match sign {
                '*' => Op::Multiply,
                '%' => Op::Remainder,
                _ => Op::Divide,
            };
            return Some((op, self.signed()?));
        }
        let is_spaced = *self.tokens.is_spaced.get(self.at)?;
        let follows_bracket = self.tokens.tokens[self.at - 1] == Token::Symbol(')');
        let has_subscript = so_far.variable().is_some_and(|it| it.is_indexed);
        match &self.tokens.tokens[self.at] {
            // A pasted fraction has no bar: `n(n-1)2`.
            Token::Number(Term::Number(2)) if follows_bracket && !is_spaced => {
                Some((Op::Divide, self.atom()?))
            }
            Token::Variable(_) if !is_spaced && !has_subscript => {
                Some((Op::Multiply, self.power()?))
            }
            Token::Symbol('(') if !is_spaced || !so_far.is_constant() => {
                let factor = self.power()?;
                let is_factor = matches!(factor, Term::Binary(..));
                is_factor.then_some((Op::Multiply, factor))
            }
            _ => None,
        }
    }

    fn signed(&mut self) -> Option<Term> {
        match self.symbol("+-") {
            Some('-') => Some(self.power()?.negated()),
            _ => self.power(),
        }
    }

    fn power(&mut self) -> Option<Term> {
        let base = self.atom()?;
        let exponent = self.attempt(|it| {
            it.symbol("^")?;
            let is_negative = it.symbol("-").is_some();
            let exponent = it.atom()?;
            Some(if is_negative {
                exponent.negated()
            } else {
                exponent
            })
        });
        Some(match exponent {
            Some(exponent) => Term::power(base, exponent),
            None => base,
        })
    }

    fn atom(&mut self) -> Option<Term> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        let token = self.tokens.tokens.get(self.at)?;
        self.at += 1;
        self.depth += 1;
        let atom = match token {
            Token::Number(number) => number.clone(),
            Token::Variable(variable) => Term::Variable(variable.clone()),
            Token::Symbol('…') => Term::Ellipsis,
            Token::Symbol('(' | '{') => match &self.list()?[..] {
                [term] => term.clone(),
                terms => Term::Tuple(terms.to_vec()),
            },
            // An interval is the set of its values.
            Token::Symbol('[')
                if self.at > 1 && self.tokens.tokens[self.at - 2] == Token::Symbol('∈') =>
            {
                let low = self.sum()?;
                self.symbol(",;…")?;
                let high = self.sum()?;
                let is_open = self.symbol("])")? == ')';
                Term::Tuple(vec![low, Term::Ellipsis, high.plus(-i128::from(is_open))])
            }
            Token::Symbol('|') => {
                let inner = self.sum()?;
                self.symbol("|")?;
                match inner {
                    Term::Variable(variable) | Term::Bars(variable) => Term::Bars(variable),
                    Term::Binary(Op::Subtract, one, other) => Term::Distance(one, other),
                    _ => Term::Unknown,
                }
            }
            Token::Symbol('∑') => {
                self.skip_scripts();
                Term::Sum(self.product()?.into())
            }
            Token::Symbol(UNKNOWN | '√' | '⌈' | '⌊') => {
                self.attempt(Self::sum);
                self.symbol("⌉⌋");
                Term::Unknown
            }
            Token::Word(function) => self.call(function)?,
            _ => return None,
        };
        self.depth -= 1;
        Some(atom)
    }

    fn call(&mut self, function: &str) -> Option<Term> {
        let op = match function {
            "min" => Some(Op::Min),
            "max" => Some(Op::Max),
            "len" | "gcd" | "lcm" | "log" | "sqrt" | "abs" => None,
            _ => return None,
        };
        self.symbol("({")?;
        let arguments = self.list()?;
        match (op, &arguments[..]) {
            (Some(op), [_, _, ..]) => arguments.into_iter().reduce(|a, b| Term::binary(op, a, b)),
            (None, [Term::Variable(it)]) if ["len", "abs"].contains(&function) => {
                Some(Term::Bars(it.clone()))
            }
            _ => Some(Term::Unknown),
        }
    }

    /// Reads terms between commas, and the closing bracket.
    fn list(&mut self) -> Option<Vec<Term>> {
        let mut terms = vec![self.sum()?];
        while self.symbol(",").is_some() {
            terms.push(self.sum()?);
        }
        self.symbol(")}")?;
        Some(terms)
    }

    /// Skips the range of a `∑`.
    fn skip_scripts(&mut self) {
        while self.symbol("_^").is_some() {
            if self.symbol("{").is_none() {
                self.at += 1;
                continue;
            }
            while self.at < self.tokens.tokens.len() && self.symbol("}").is_none() {
                self.at += 1;
            }
        }
    }
}
