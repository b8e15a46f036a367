//! Whether a Python source has an entry point.
//!
//! Python has no `main`. A source counts as having an entry point if it has a `__main__` guard, or
//! if running it reads or prints, directly or through its own functions.

use std::collections::HashSet;

use super::lines::{LogicalLine, logical_lines};
use crate::tokens::contains;

const INPUT_AND_OUTPUT: [&str; 5] = ["input", "print", "open", "stdin", "stdout"];

pub fn exists(source: &str) -> bool {
    let mut lines = logical_lines(source);
    lines.retain(|line| !line.tokens.is_empty());
    let owners = outermost_definitions(&lines);
    // A function that uses one of these names does I/O too, so its own name joins them. That
    // repeats until no name is new.
    let mut io_names = HashSet::from(INPUT_AND_OUTPUT);
    loop {
        let known = io_names.len();
        for (line, owner) in lines.iter().zip(&owners) {
            let is_main_guard = line.tokens[0] == "if" && line.tokens.contains(&"__name__");
            match *owner {
                None if is_main_guard || does_io(line, &io_names) => return true,
                Some(name) if does_io(line, &io_names) => drop(io_names.insert(name)),
                _ => {}
            }
        }
        if io_names.len() == known {
            return false;
        }
    }
}

/// For each line, the name of the outermost definition that it is part of. A line that is part of
/// none runs when the program starts.
fn outermost_definitions<'a>(lines: &[LogicalLine<'a>]) -> Vec<Option<&'a str>> {
    let mut owners = Vec::new();
    let (mut owner, mut owner_indent) = (None, 0);
    for line in lines {
        if owner.is_none() || line.indent <= owner_indent {
            (owner, owner_indent) = (defined_name(line), line.indent);
        }
        owners.push(owner);
    }
    owners
}

/// The name that a line gives to code which does not run yet: a function, a class or an alias.
fn defined_name<'a>(line: &LogicalLine<'a>) -> Option<&'a str> {
    match line.tokens[..] {
        ["def" | "class", name, ..] | ["async", "def", name, ..] => Some(name),
        [name, "=", "lambda", ..] => Some(name),
        // In an alias such as `read = sys.stdin.readline`, every other token is a dot.
        [name, "=", _, ref rest @ ..] if line.indent == 0 => {
            let is_alias = rest.iter().step_by(2).all(|&token| token == ".");
            is_alias.then_some(name)
        }
        _ => None,
    }
}

/// Whether a line reads or prints. Importing `stdin` and writing to `stderr` do not count.
fn does_io(line: &LogicalLine, io_names: &HashSet<&str>) -> bool {
    let tokens = &line.tokens;
    let is_only_import = matches!(tokens[..], ["import" | "from", ..]) && !tokens.contains(&";");
    if is_only_import || tokens.contains(&"stderr") {
        return false;
    }
    tokens.iter().any(|token| io_names.contains(token))
        || contains(tokens, &["os", ".", "write", "(", "1"])
}

#[cfg(test)]
mod tests {
    use crate::languages::tests::example_driver;

    fn driver_beside_class(code: &str) -> Option<String> {
        let class = "class Shapes:\n    def drawAll(self):\n\n        print(\n1)\n";
        example_driver("python", &format!("{class}{code}"))
    }

    #[test]
    fn a_file_that_reads_or_prints_is_a_program() {
        for code in [
            "if __name__ == '__main__':\n    pass",
            "n = int(input())",
            "os.write(1, b'3')",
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
