//! The tests, the commands that generate the missing ones, and the tests of checker and validator.

use std::path::Path;

use roxmltree::Node;

use super::xml::{Package, all, first};
use judge_base::model::{
    Answer, Case, CaseRules, CaseSpec, CheckerTest, Delivery, Description, Error, Generator, Id,
    Input, MAX_CASES, Result, Warning, WarningKind, Worth,
};

impl<'a> Package<'a> {
    pub fn cases(&self, problem: &mut Description, testset: Node<'a, 'a>) -> Result<()> {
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
        for number in 1..=count {
            let test = tests.get(number - 1).copied();
            let case = self.case(testset, test, number)?;
            if test.and_then(|test| test.attribute("sample")) == Some("true") {
                problem.authoring.samples.insert(case.id.clone());
            }
            problem.cases.push(case);
        }
        if problem.authoring.reference.is_none()
            && problem.cases.iter().any(|case| case.answer == Answer::Made)
        {
            return Err(self.error(
                testset,
                "answers are missing, and no solution is tagged `main`",
            ));
        }
        Ok(())
    }

    fn case(&self, testset: Node<'a, 'a>, test: Option<Node>, number: usize) -> Result<CaseSpec> {
        let (id, input) = self.numbered(testset, "input-path-pattern", number)?;
        let (_, answer) = self.numbered(testset, "answer-path-pattern", number)?;
        let input = if input.exists() {
            Input::Stored(input)
        } else if let Some(test) = test
            && let Some(command) = test.attribute("cmd")
        {
            Input::made_by(self.generator(test, command)?, delivery(test, number))
        } else {
            return Err(Error::at(
                &input,
                "this test is missing, and has no command to generate it",
            ));
        };
        Ok(CaseSpec {
            id: Id::new(id),
            input,
            answer: if answer.exists() {
                Answer::Stored(answer)
            } else {
                Answer::Made
            },
            rules: rules(test.unwrap_or(testset)),
            twin: None,
            answering: None,
        })
    }

    fn generator(&self, test: Node, command: &str) -> Result<Generator> {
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
        Ok(Generator {
            program: self.program(executable)?,
            args: words.collect(),
            ..Generator::default()
        })
    }

    pub fn self_tests(&self, problem: &mut Description) -> Result<()> {
        let case = |input: &Path, test| Case {
            id: Id::of(input, self.folder),
            input: input.to_owned(),
            answer: None,
            rules: rules(test),
        };
        problem.authoring.validator_tests_have_crlf = true;
        for testset in all(self.root, "assets/validators/validator/testset") {
            for (number, test) in (1..).zip(all(testset, "tests/test")) {
                let (_, input) = self.numbered(testset, "input-path-pattern", number)?;
                let tests = match test.attribute("verdict") {
                    Some("invalid") => &mut problem.authoring.invalid_inputs,
                    Some("valid") => &mut problem.authoring.valid_inputs,
                    _ => continue,
                };
                if input.exists() {
                    tests.push(case(&input, test));
                } else {
                    problem.warnings.push(Warning::new(
                        WarningKind::MissingCases,
                        format!(
                            "the validator test {} is missing",
                            Id::of(&input, self.folder)
                        ),
                    ));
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
                        ..case(&input, test)
                    };
                    problem.authoring.checker_tests.push(CheckerTest {
                        case,
                        output,
                        valid,
                    });
                } else {
                    problem.warnings.push(Warning::new(
                        WarningKind::MissingCases,
                        format!(
                            "files of the checker test {} are missing",
                            Id::of(&input, self.folder)
                        ),
                    ));
                }
            }
        }
        Ok(())
    }
}

/// A generator of several tests writes each to a file, named by the test or after its number.
fn delivery(test: Node, number: usize) -> Delivery {
    let numbered = (1..=4).map(|width| format!("{number:0width$}"));
    match test.attribute("from-file") {
        Some(name) => Delivery::File([name.to_owned()].into_iter().chain(numbered).collect()),
        None => Delivery::FileOrStdout(numbered.collect()),
    }
}

fn rules(test: Node) -> CaseRules {
    let testset = ["--testset", test.attribute("testset").unwrap_or("tests")];
    let group = test.attribute("group").map(|group| ["--group", group]);
    let words = testset.into_iter().chain(group.into_iter().flatten());
    CaseRules {
        validator_args: vec![(None, words.map(str::to_owned).collect())],
        group: test.attribute("group").map(Box::from),
        worth: Worth::up_to(0.0),
        ..CaseRules::default()
    }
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
