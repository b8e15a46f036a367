//! The tests (Polygon's word for cases) of each testset, and the commands that generate those that
//! are not stored.

use std::collections::HashSet;

use roxmltree::Node;

use super::package::PolygonPackage;
use super::xml::all;
use crate::parts;
use judge_base::model::WarningKind::MissingCases;
use judge_base::model::{
    Answer, CaseRules, CaseSpec, Description, Error, Generator, GeneratorOutput, Id, Input,
    MAX_CASES, Result, Warning, Worth,
};
use judge_base::testdata::check_name;

/// The testset that gives the limits, the samples and the points.
pub const MAIN_TESTSET: &str = "tests";

/// Adds the tests of the testsets besides `main`, such as `pretests`. A solution must pass them too.
pub fn read_other_testsets(
    package: &PolygonPackage,
    problem: &mut Description,
    judging: Node,
    main: Node,
) -> Result<()> {
    let limits =
        |testset| ["time-limit", "memory-limit"].map(|it| package.number::<u64>(testset, it));
    let (main_limits, mut names) = (limits(main), HashSet::from([MAIN_TESTSET]));
    for testset in all(judging, "testset") {
        let count: usize = package.number(testset, "test-count")?;
        if testset == main || count == 0 {
            continue;
        }
        let name = name_of_testset(testset);
        if !names.insert(name) || check_name(name).is_err() {
            return Err(package.error(testset, "a testset needs a plain name of its own"));
        }
        if limits(testset) == main_limits {
            let input = package.test_file(testset, "input", 1)?.path;
            if let Some(folder) = input.parent()
                && folder != package.folder
            {
                problem.origin.test_data.push(folder.to_owned());
            }
            read(package, problem, testset)?;
        } else {
            problem.absent.count = problem.absent.count.saturating_add(count.min(MAX_CASES));
            let message = format!(
                "the testset `{name}` is not judged, since its limits differ from those of \
                 `{MAIN_TESTSET}`; `--case '*'` asks for just the others"
            );
            problem.warnings.push(Warning::new(MissingCases, message));
        }
    }
    Ok(())
}

fn name_of_testset<'a>(testset: Node<'a, '_>) -> &'a str {
    testset.attribute("name").unwrap_or_default()
}

/// The testset that a case comes from.
pub fn testset_of(case: &CaseSpec) -> &str {
    case.id.parent().unwrap_or(MAIN_TESTSET)
}

/// Adds a testset's tests. The solutions must have been read by now.
pub fn read(package: &PolygonPackage, problem: &mut Description, testset: Node) -> Result<()> {
    let count: usize = package.number(testset, "test-count")?;
    // A full package need not list its tests.
    let tests = all(testset, "tests/test");
    let listed = tests.len();
    if !(1..=MAX_CASES - problem.cases.len()).contains(&count) || (listed != 0 && listed != count) {
        let message = format!("<test-count> is {count}, and {listed} tests are listed");
        return Err(package.error(testset, message));
    }
    for number in 1..=count {
        let test = tests.get(number - 1).copied();
        let case = read_case(package, testset, test, number)?;
        let is_sample = test.and_then(|test| test.attribute("sample")) == Some("true");
        if is_sample && name_of_testset(testset) == MAIN_TESTSET {
            problem.authoring.samples.insert(case.id.clone());
        }
        // A package that has the test need not have its generator.
        if let (Some(path), Some(test)) = (case.stored_input(), test)
            && let Some(command) = test.attribute("cmd")
            && let Ok(source) = generated_input(package, test, command, number)
        {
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
        generated_input(package, test, command, number)?
    } else {
        let message = "this test is missing, and has no command to generate it";
        return Err(Error::at(&input_file.path, message));
    };
    let answer = if answer_path.exists() {
        Answer::Stored(answer_path)
    } else {
        Answer::Generated
    };
    let name = name_of_testset(testset);
    let id = match name {
        MAIN_TESTSET => input_file.digits,
        _ => format!("{name}/{}", input_file.digits),
    };
    let mut case = parts::case(Id::new(id), input, answer);
    case.rules = rules(test.unwrap_or(testset), name);
    Ok(case)
}

/// A command names its generator by the stem of an `<executable>`'s source.
fn generated_input(
    package: &PolygonPackage,
    test: Node,
    command: &str,
    number: usize,
) -> Result<Input> {
    let mut words = split_command(command).into_iter();
    let name = words.next().unwrap_or_default();
    let Some(executable) = package.executables.get(name.trim_end_matches(".exe")) else {
        let message = format!("the generator `{name}` is not in the package");
        return Err(package.error(test, message));
    };
    let generator = Generator {
        program: package.program(*executable)?,
        args: words.collect(),
        ..Generator::default()
    };
    Ok(Input::generated_by(
        generator,
        generator_output(test, number),
    ))
}

/// A generator of several tests writes each to a file. The test names that file, or else the file
/// has the test's number for its name, padded to any width up to 4.
fn generator_output(test: Node, number: usize) -> GeneratorOutput {
    let numbered = (1..=4).map(|width| format!("{number:0width$}"));
    match test.attribute("from-file") {
        Some(name) => {
            GeneratorOutput::File([name.to_owned()].into_iter().chain(numbered).collect())
        }
        None => GeneratorOutput::FileOrStdout(numbered.collect()),
    }
}

/// Tells testlib programs of a test's testset and group. `scoring.rs` sets its worth later.
pub fn rules(test: Node, testset: &str) -> CaseRules {
    let mut args = vec!["--testset", test.attribute("testset").unwrap_or(testset)];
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
