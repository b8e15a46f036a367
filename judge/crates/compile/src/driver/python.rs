//! The Python driver. Python has no `main`, so a file counts as a program if running it reads or
//! prints, directly or through its own functions, or if it has a `__main__` guard.

use std::collections::HashSet;

use judge_base::model::Signature;
use judge_source::tokens::{Syntax, is_line_break, tokens};

const TEMPLATE: &str = include_str!("templates/driver.py");
const INPUT_AND_OUTPUT: [&str; 5] = ["input", "print", "open", "stdin", "stdout"];

pub fn driver(signature: &Signature, source: &str) -> Option<String> {
    let Signature { class, method, .. } = signature;
    let statements = statements(&tokens(source, Syntax::Python));
    let defines_class = statements
        .iter()
        .any(|statement| statement.indent == 0 && statement.tokens.starts_with(&["class", class]));
    if !defines_class || is_program(&statements) {
        return None;
    }
    let parameters: Vec<String> = signature.parameters.iter().map(|&p| p.into()).collect();
    let returns = signature.returns;
    Some(format!(
        "{TEMPLATE}\n\n_judge_driver({class}().{method}, {parameters:?}, \"{returns}\")\n"
    ))
}

/// A logical line, which brackets may spread over several lines of the file.
#[derive(Default)]
struct Statement<'a> {
    indent: usize,
    tokens: Vec<&'a str>,
}

impl<'a> Statement<'a> {
    /// The name that this gives to code which does not run yet: a function, a class or an alias.
    fn defined_name(&self) -> Option<&'a str> {
        match self.tokens[..] {
            ["def" | "class", name, ..] | ["async", "def", name, ..] => Some(name),
            [name, "=", "lambda", ..] => Some(name),
            // As in `read = sys.stdin.readline`.
            [name, "=", _, ".", ..] if self.indent == 0 && self.is_dotted_alias() => Some(name),
            [name, "=", _] if self.indent == 0 => Some(name),
            _ => None,
        }
    }

    fn is_dotted_alias(&self) -> bool {
        let mut separators = self.tokens.iter().skip(3).step_by(2);
        separators.all(|&token| token == ".")
    }

    /// Whether this uses one of `names`, other than to import it or to write a debugging note.
    fn uses(&self, names: &HashSet<&str>) -> bool {
        let is_import = matches!(self.tokens[..], ["import" | "from", ..]);
        let is_exempt =
            (is_import && !self.tokens.contains(&";")) || self.tokens.contains(&"stderr");
        !is_exempt && self.tokens.iter().any(|token| names.contains(token))
    }
}

fn statements<'a>(tokens: &[&'a str]) -> Vec<Statement<'a>> {
    let mut statements = Vec::new();
    let mut current = Statement::default();
    let mut brackets = 0_usize;
    for &token in tokens {
        match token {
            "(" | "[" | "{" => brackets += 1,
            ")" | "]" | "}" => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        if !is_line_break(token) {
            current.tokens.push(token);
        } else if brackets == 0 {
            statements.push(std::mem::take(&mut current));
            current.indent = token.len() - 1;
        }
    }
    statements.push(current);
    statements.retain(|statement| !statement.tokens.is_empty());
    statements
}

fn is_program(statements: &[Statement]) -> bool {
    // Each statement, with the outermost definition that it is part of.
    let mut owned = Vec::new();
    let mut definition: Option<(&str, usize)> = None;
    for statement in statements {
        if definition.is_none_or(|(_, indent)| statement.indent <= indent) {
            definition = statement.defined_name().zip(Some(statement.indent));
        }
        owned.push((definition.map(|(name, _)| name), statement));
    }

    let mut io_names = HashSet::from(INPUT_AND_OUTPUT);
    loop {
        let known = io_names.len();
        for &(owner, statement) in &owned {
            let is_guard = statement.tokens[0] == "if" && statement.tokens.contains(&"__name__");
            match owner {
                None if is_guard || statement.uses(&io_names) => return true,
                Some(name) if statement.uses(&io_names) => drop(io_names.insert(name)),
                _ => {}
            }
        }
        if io_names.len() == known {
            return false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::example_driver;

    fn driver_beside_class(code: &str) -> Option<String> {
        let class = "class Shapes:\n    def drawAll(self):\n\n        print(\n1)\n";
        example_driver("python", &format!("{class}{code}"))
    }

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

    #[test]
    fn a_file_that_reads_or_prints_is_a_program() {
        for code in [
            "if __name__ == '__main__':\n    pass",
            "n = int(input())",
            "import sys; words = sys.stdin.read()",
            "lines = [*sys.stdin]",
            "for line in open(0):\n    pass",
            "try:\n    print(1)\nfinally:\n    pass",
            "def main():\n    show()\ndef show():\n    print(1)\nmain()",
            "def main():\n    input()\nThread(target=main).start()",
            "read = sys.stdin.readline\nn = read()",
        ] {
            assert_eq!(driver_beside_class(code), None, "{code}");
        }
    }

    #[test]
    fn setting_up_is_not_being_a_program() {
        for code in [
            "",
            "# print(1)\n'''\nif __name__ == '__main__':\n    input()\n'''",
            "from sys import stdin\nsys.setrecursionlimit(10**6)",
            "input = sys.stdin.readline\nnumber = lambda: int(input())",
            "def sieve():\n    return []\nPRIMES = sieve()",
            "def main():\n    print(input())",
            "print('ready', file=sys.stderr)",
        ] {
            assert!(driver_beside_class(code).is_some(), "{code}");
        }
    }
}
