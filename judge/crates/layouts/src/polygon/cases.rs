//! The tests (Polygon's word for cases) of the main testset, and the commands that generate those
//! that are not stored.

use std::path::Path;

use roxmltree::Node;

use super::package::PolygonPackage;
use super::xml::{all, first};
use crate::parts;
use judge_base::model::{
    Answer, CaseRules, CaseSpec, Description, Error, Generator, GeneratorOutput, Id, Input,
    MAX_CASES, Result, Worth,
};

/// The solutions must have been read by now.
pub fn read(package: &PolygonPackage, problem: &mut Description, testset: Node) -> Result<()> {
    let count: usize = package.number(testset, "test-count")?;
    // A full package need not list its tests.
    let tests = all(testset, "tests/test");
    let listed = tests.len();
    if !(1..=MAX_CASES).contains(&count) || (listed != 0 && listed != count) {
        let message = format!("<test-count> is {count}, and {listed} tests are listed");
        return Err(package.error(testset, message));
    }
    for number in 1..=count {
        let test = tests.get(number - 1).copied();
        let case = read_case(package, testset, test, number)?;
        if test.and_then(|test| test.attribute("sample")) == Some("true") {
            problem.authoring.samples.insert(case.id.clone());
        }
        // A package that has the test need not have its generator.
        if let (Some(path), Some(test)) = (case.stored_input(), test)
            && let Some(command) = test.attribute("cmd")
            && let Ok(generator) = generator(package, test, command)
        {
            let source = Input::generated_by(generator, delivery(test, number));
            parts::add_recipe_of_stored(&mut problem.authoring, &case.id, path, source);
        }
        problem.cases.push(case);
    }
    problem.authoring.has_tidied_inputs = true;
    let is_unanswered = |case: &CaseSpec| case.answer == Answer::Generated;
    let lacks_answers = problem.cases.iter().any(is_unanswered);
    if lacks_answers && problem.authoring.reference.is_none() {
        let message = "answers are missing, and no solution is tagged `main`";
        return Err(package.error(testset, message));
    }
    Ok(())
}

fn read_case(
    package: &PolygonPackage,
    testset: Node,
    test: Option<Node>,
    number: usize,
) -> Result<CaseSpec> {
    let input_file = package.test_file(testset, "input", number)?;
    let answer_path = package.test_file(testset, "answer", number)?.path;
    let input = if input_file.path.exists() {
        Input::Stored(input_file.path)
    } else if let Some(test) = test
        && let Some(command) = test.attribute("cmd")
    {
        Input::generated_by(generator(package, test, command)?, delivery(test, number))
    } else {
        let message = "this test is missing, and has no command to generate it";
        return Err(Error::at(&input_file.path, message));
    };
    let answer = if answer_path.exists() {
        Answer::Stored(answer_path)
    } else {
        Answer::Generated
    };
    let mut case = parts::case(Id::new(input_file.digits), input, answer);
    case.rules = rules(test.unwrap_or(testset));
    Ok(case)
}

/// A command names its generator by the stem of an `<executable>`'s source.
fn generator(package: &PolygonPackage, test: Node, command: &str) -> Result<Generator> {
    let mut words = split_command(command).into_iter();
    let name = words.next().unwrap_or_default();
    for executable in all(package.root, "files/executables/executable") {
        let path = first(executable, "source").and_then(|source| source.attribute("path"));
        let stem = path.and_then(|path| Path::new(path).file_stem());
        if stem.is_some_and(|stem| stem == name.trim_end_matches(".exe")) {
            return Ok(Generator {
                program: package.program(executable)?,
                args: words.collect(),
                ..Generator::default()
            });
        }
    }
    let message = format!("the generator `{name}` is not in the package");
    Err(package.error(test, message))
}

/// A generator of several tests writes each to a file. The test names that file, or else the file
/// has the test's number for its name, padded to any width up to 4.
fn delivery(test: Node, number: usize) -> GeneratorOutput {
    let numbered = (1..=4).map(|width| format!("{number:0width$}"));
    match test.attribute("from-file") {
        Some(name) => {
            GeneratorOutput::File([name.to_owned()].into_iter().chain(numbered).collect())
        }
        None => GeneratorOutput::FileOrStdout(numbered.collect()),
    }
}

/// Tells testlib programs of a test's testset and group. `scoring.rs` sets its worth later.
pub fn rules(test: Node) -> CaseRules {
    let mut args = vec!["--testset", test.attribute("testset").unwrap_or("tests")];
    if let Some(group) = test.attribute("group") {
        args.extend(["--group", group]);
    }
    CaseRules {
        validator_args: vec![(None, args.into_iter().map(str::to_owned).collect())],
        group: test.attribute("group").map(Box::from),
        worth: Worth::up_to(0.0),
        ..CaseRules::default()
    }
}

/// Commands are written for Windows: only `"` quotes, and `#`, `'` and `\` are plain text.
fn split_command(command: &str) -> Vec<String> {
    let mut is_quoted = false;
    let parts = command.split(|character: char| {
        if character == '"' {
            is_quoted = !is_quoted;
        }
        character.is_whitespace() && !is_quoted
    });
    let words = parts.filter(|part| !part.is_empty());
    words.map(|word| word.replace('"', "")).collect()
}
