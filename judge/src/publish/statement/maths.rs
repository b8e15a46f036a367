//! The formulas of a statement, which are written in TeX.

use judge_input::number_in_tex;

// The converter to MathML recurses, so these two limits protect its stack.
const MAX_FORMULA_BYTES: usize = 4000;
const MAX_FORMULA_DEPTH: usize = 40;

pub fn is_too_large(formula: &str) -> bool {
    let (mut depth, mut deepest) = (0_usize, 0);
    for byte in formula.bytes() {
        match byte {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    formula.len() > MAX_FORMULA_BYTES || deepest > MAX_FORMULA_DEPTH
}

/// A constant's value as one TeX group, which can stand anywhere in a formula.
pub fn constant_in_tex(value: &str) -> String {
    if let Ok(integer) = value.parse::<i128>() {
        let tex = number_in_tex(integer);
        // If the statement has `2{{N}}` for twice the constant, `2 10^9 + 7` would be misread.
        let is_sum = tex.contains(" + ") || tex.contains(" - ");
        return format!("{{{}}}", if is_sum { integer.to_string() } else { tex });
    }
    if value.parse::<f64>().is_ok() {
        return match value.split_once('e') {
            Some(("1", exponent)) => format!("{{10^{{{exponent}}}}}"),
            Some((factor, exponent)) => format!("{{{factor} \\cdot 10^{{{exponent}}}}}"),
            None => format!("{{{value}}}"),
        };
    }
    let mut text = String::new();
    for character in value.chars() {
        if "{}%&#_$".contains(character) {
            text.push('\\');
        }
        text.push(character);
    }
    format!("\\text{{{text}}}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_is_one_group() {
        for (value, tex) in [
            ("40", "{40}"),
            ("1000000007", "{1000000007}"),
            ("1e-6", "{10^{-6}}"),
            ("2.5e-3", r"{2.5 \cdot 10^{-3}}"),
            ("0.5", "{0.5}"),
            ("a_b%", r"\text{a\_b\%}"),
        ] {
            assert_eq!(constant_in_tex(value), tex);
        }
    }
}
