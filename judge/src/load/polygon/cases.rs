//! The tests, the commands that generate the missing ones, and the tests of checker and validator.

use std::path::Path;

use roxmltree::Node;

use super::xml::{Package, all, first};
use crate::load::files::{MAX_CASES, relative};
use crate::model::{
    Case, CheckerTest, Completion, Error, MissingInput, Points, Problem, Program, Result, Worth,
};

impl<'a> Package<'a> {
    pub fn cases(&self, problem: &mut Problem, testset: Node<'a, 'a>) -> Result<()> {
        let (tests, count) = (
            all(testset, "tests/test"),
            self.number::<usize>(testset, "test-count")?,
        );
        if !(1..=MAX_CASES).contains(&count) || !tests.is_empty() && tests.len() != count {
            return Err(self.error(
                testset,
                format!(
                    "<test-count> is {count}, and {} tests are listed",
                    tests.len()
                ),
            ));
        }
        let mut inputs = Vec::new();
        for index in 0..count {
            let attribute = |name| tests.get(index).and_then(|test| test.attribute(name));
            let (id, input) = self.numbered(testset, "input-path-pattern", index + 1)?;
            if !input.exists() {
                let command = attribute("cmd").ok_or_else(|| {
                    Error::at(
                        &input,
                        "this test is missing, and has no command to generate it",
                    )
                })?;
                let (generator, args) = self.generator(tests[index], command)?;
                let from_file = attribute("from-file").map(str::to_owned);
                inputs.push(MissingInput {
                    case: index,
                    generator,
                    args,
                    from_file,
                });
            }
            let args = validator_args(tests.get(index).copied().unwrap_or(testset));
            problem.cases.push(Case {
                id,
                input,
                answer: Some(self.numbered(testset, "answer-path-pattern", index + 1)?.1)
                    .filter(|path| path.exists()),
                validator_args: vec![(None, args)],
                worth: Worth::new(0.0, Points::Ignored),
                ..Case::default()
            });
        }
        if !inputs.is_empty() || problem.cases.iter().any(|case| case.answer.is_none()) {
            let main = problem.authoring.reference.clone();
            let main = main.ok_or_else(|| {
                self.error(
                    testset,
                    "answers are missing, and no solution is tagged `main`",
                )
            })?;
            problem.completion = Some(Completion { inputs, main });
        }
        Ok(())
    }

    fn generator(&self, test: Node, command: &str) -> Result<(Program, Vec<String>)> {
        let mut words = words(command).into_iter();
        let name = words.next().unwrap_or_default();
        let is_named = |node: &Node<'a, 'a>| {
            let path = first(*node, "source").and_then(|source| source.attribute("path"));
            path.and_then(|path| Path::new(path).file_stem())
                .is_some_and(|stem| *stem == *name.trim_end_matches(".exe"))
        };
        let executable = all(self.root, "files/executables/executable")
            .into_iter()
            .find(is_named);
        let executable = executable.ok_or_else(|| {
            self.error(
                test,
                format!("the generator `{name}` is not in the package"),
            )
        })?;
        Ok((self.program(executable)?, words.collect()))
    }

    pub fn self_tests(&self, problem: &mut Problem) -> Result<()> {
        let case = |input: &Path| Case {
            id: relative(input, self.folder),
            input: input.to_owned(),
            ..Case::default()
        };
        for testset in all(self.root, "assets/validators/validator/testset") {
            for (number, test) in (1..).zip(all(testset, "tests/test")) {
                let (_, input) = self.numbered(testset, "input-path-pattern", number)?;
                if test.attribute("verdict") == Some("invalid") && input.exists() {
                    problem.authoring.invalid_inputs.push(Case {
                        validator_args: vec![(None, validator_args(test))],
                        ..case(&input)
                    });
                }
            }
        }
        for testset in all(self.root, "assets/checker/testset") {
            for (number, test) in (1..).zip(all(testset, "tests/test")) {
                let valid = match test.attribute("verdict") {
                    Some("ok") => true,
                    Some("wrong-answer" | "presentation-error") => false,
                    _ => continue,
                };
                let file = |pattern| self.numbered(testset, pattern, number).map(|found| found.1);
                let input = file("input-path-pattern")?;
                let (output, answer) = (file("output-path-pattern")?, file("answer-path-pattern")?);
                if [&input, &output, &answer].iter().all(|path| path.exists()) {
                    let case = Case {
                        answer: Some(answer),
                        ..case(&input)
                    };
                    problem.authoring.checker_tests.push(CheckerTest {
                        case,
                        output,
                        valid,
                    });
                }
            }
        }
        Ok(())
    }
}

fn validator_args(test: Node) -> Vec<String> {
    let testset = ["--testset", test.attribute("testset").unwrap_or("tests")];
    let group = test.attribute("group").map(|group| ["--group", group]);
    let words = testset.into_iter().chain(group.into_iter().flatten());
    words.map(str::to_owned).collect()
}

/// Commands are written for Windows: only `"` quotes, and `#`, `'` and `\` are plain text.
fn words(command: &str) -> Vec<String> {
    let mut is_quoted = false;
    let parts = command.split(|character: char| {
        is_quoted ^= character == '"';
        character.is_whitespace() && !is_quoted
    });
    let words = parts.filter(|part| !part.is_empty());
    words.map(|word| word.replace('"', "")).collect()
}
