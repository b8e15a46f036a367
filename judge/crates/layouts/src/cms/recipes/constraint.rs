//! The constraints of `cases.gen`, which are chains of comparisons such as `1 <= $n < 100`.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::MAX_TERMS;

const OPERATORS: [&str; 5] = ["<", "<=", "=", ">=", ">"];

pub struct Constraint {
    pub text: String,
    /// Each is an integer, or `$` and the name of a variable.
    operands: Vec<String>,
    operators: Vec<String>,
}

impl Constraint {
    pub fn parse(text: &str) -> Result<Self, String> {
        let is_sign = |c: char| "<=>".contains(c);
        let parts = |is_between: &dyn Fn(char) -> bool| {
            let parts = text.split(is_between).filter(|part| !part.is_empty());
            Vec::from_iter(parts.map(|part| part.trim().to_owned()))
        };
        let (operands, operators) = (parts(&is_sign), parts(&|c| !is_sign(c)));
        let is_operand = |operand: &String| match operand.strip_prefix('$') {
            Some(name) => !name.is_empty() && !name.contains(char::is_whitespace),
            None => operand.parse::<i128>().is_ok(),
        };
        let is_chain = (2..=MAX_TERMS).contains(&operands.len())
            && operands.len() == operators.len() + 1
            && operands.iter().all(is_operand)
            && operators.iter().all(|it| OPERATORS.contains(&it.as_str()));
        if !is_chain {
            return Err(
                "a constraint compares integers and variables, as in `1 <= $n < 100`".into(),
            );
        }
        Ok(Self {
            text: text.to_owned(),
            operands,
            operators,
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.operands.iter().filter_map(|it| it.strip_prefix('$'))
    }

    /// Whether a comparison fails. As in task-maker, the chain ends at the first variable whose
    /// value is missing or is no integer.
    pub fn is_broken_by(&self, values: &HashMap<&str, &str>) -> bool {
        let value_of = |operand: &String| match operand.strip_prefix('$') {
            Some(name) => values.get(name)?.parse::<i128>().ok(),
            None => operand.parse().ok(),
        };
        let numbers = Vec::from_iter(self.operands.iter().map_while(value_of));
        let holds = |(pair, operator): (&[i128], &String)| match pair[0].cmp(&pair[1]) {
            Ordering::Less => operator.contains('<'),
            Ordering::Equal => operator.contains('='),
            Ordering::Greater => operator.contains('>'),
        };
        !numbers.windows(2).zip(&self.operators).all(holds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_comparison_in_a_chain_must_hold() {
        let values = HashMap::from([("n", "5"), ("m", "-7"), ("shape", "star")]);
        for (text, is_broken) in [
            ("1 <= $n < 100", false),
            ("5<=$n<=5", false),
            ("1 <= $n < 5", true),
            ("$n > $m >= -7", false),
            ("$n = $m", true),
            ("$shape < 1", false),
            ("$other < 1", false),
            ("6 <= $n <= $other", true),
        ] {
            let constraint = Constraint::parse(text).unwrap();
            assert_eq!(constraint.is_broken_by(&values), is_broken, "{text}");
        }
    }

    #[test]
    fn anything_else_is_no_constraint() {
        for text in [
            "",
            "$n",
            "$n <= 1e9",
            "n < 5",
            "$n != 3",
            "$n == 3",
            "$n <",
            "$n < < 3",
            "$n + 1 < 3",
        ] {
            assert!(Constraint::parse(text).is_err(), "{text}");
        }
    }
}
