//! The Python driver: the entry point that the judge writes for a solution which is only a class.

use judge_base::model::Signature;

use super::lines::{LogicalLine, logical_lines};

const TEMPLATE: &str = include_str!("../templates/driver.py");

pub fn write(signature: &Signature, source: &str) -> Option<String> {
    let (class, method, returns) = (&signature.class, &signature.method, signature.returns);
    let defines_class =
        |line: &LogicalLine| line.indent == 0 && line.tokens.starts_with(&["class", class]);
    if !logical_lines(source).iter().any(defines_class) {
        return None;
    }
    let parameters: Vec<String> = signature.parameters.iter().map(|&p| p.into()).collect();
    Some(format!(
        "{TEMPLATE}\n\n_judge_driver({class}().{method}, {parameters:?}, \"{returns}\")\n"
    ))
}

#[cfg(test)]
mod tests {
    use crate::languages::tests::example_driver;

    #[test]
    fn the_class_must_be_defined_at_the_top_level() {
        for source in [
            "# class Shapes:",
            "'''\nclass Shapes:'''",
            "def f():\n class Shapes: 0",
        ] {
            assert_eq!(example_driver("python", source), None, "{source}");
        }
    }
}
