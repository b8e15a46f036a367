//! The constraints of `cases.gen`, which are chains of comparisons such as `1 <= $n < 100`.

use std::cmp::Ordering;
use std::collections::HashMap;

/// Evaluates a constraint on a generator's arguments, by their names. Returns `None` if an operand
/// is no integer, or names no argument.
pub fn holds(constraint: &str, values: &HashMap<&str, &str>) -> Option<bool> {
    let is_sign = |c: char| "<=>".contains(c);
    let mut operands: Vec<i128> = Vec::new();
    for operand in constraint.split(is_sign).map(str::trim) {
        if let Some(name) = operand.strip_prefix('$') {
            operands.push(values.get(name)?.parse().ok()?);
        } else if !operand.is_empty() {
            operands.push(operand.parse().ok()?);
        }
    }
    let operators = constraint.split(|c| !is_sign(c));
    let operators = operators.filter(|it| !it.is_empty());
    let is_true = |(pair, operator): (&[i128], &str)| match pair[0].cmp(&pair[1]) {
        Ordering::Less => operator.contains('<'),
        Ordering::Equal => operator.contains('='),
        Ordering::Greater => operator.contains('>'),
    };
    Some(operands.windows(2).zip(operators).all(is_true))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_comparison_in_a_chain_must_hold() {
        let values = HashMap::from([("n", "5"), ("m", "-7"), ("shape", "star")]);
        for (constraint, expected) in [
            ("1 <= $n < 100", Some(true)),
            ("5<=$n<=5", Some(true)),
            ("1 <= $n < 5", Some(false)),
            ("$n > $m >= -7", Some(true)),
            ("$n = $m", Some(false)),
            ("$shape < 1", None),
            ("$other < 1", None),
        ] {
            assert_eq!(holds(constraint, &values), expected, "{constraint}");
        }
    }
}
