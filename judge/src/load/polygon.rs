//! A Polygon package, full or standard.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use roxmltree::{Document, Node};

use super::files::{MAX_CASES, MAX_CONFIG_BYTES, extension_of, name_of, read_text};
use super::{Faults, groups};
use crate::model::{
    Aggregate, Case, Checker, Completion, Error, Expectation, Group, Member, MissingInput, Points,
    Problem, Program, Protocol, Result, Rule, Solution, TimeLimit, Tool, Validator, Verdict,
    Verdicts, Worth,
};

const MAX_NESTING: usize = 64;

struct Package<'a> {
    folder: &'a Path,
    file: PathBuf,
    text: &'a str,
    root: Node<'a, 'a>,
}

/// The elements at a path such as `assets/checker`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(name))
            .collect()
    })
}

fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

/// The parser recurses, so depth is counted before it starts.
fn is_too_deep(text: &str) -> bool {
    let depths = text.split('<').skip(1).scan(0usize, |depth, tag| {
        let is_empty = tag.trim_end().ends_with("/>") && tag.matches('>').count() == 1;
        match tag.bytes().next() {
            Some(b'/') => *depth = depth.saturating_sub(1),
            Some(b'?' | b'!') => {}
            _ => *depth += usize::from(!is_empty && !tag.contains("\"/>")),
        }
        Some(*depth)
    });
    depths.into_iter().any(|depth| depth > MAX_NESTING)
}

pub fn read(mut problem: Problem, folder: &Path) -> Result<Problem, Faults> {
    let file = folder.join("problem.xml");
    let text = read_text(&file, MAX_CONFIG_BYTES)?;
    if is_too_deep(&text) {
        return Err(Error::at(&file, format!("nested more than {MAX_NESTING} deep")).into());
    }
    let document = Document::parse(&text).map_err(|cause| Error::at(&file, cause))?;
    let package = Package {
        folder,
        file,
        text: &text,
        root: document.root_element(),
    };
    let judging = package.need(package.root, "judging")?;
    if judging
        .attribute("run-count")
        .is_some_and(|count| count != "1")
    {
        return Err(package
            .error(judging, "`run-count` above 1 is not supported")
            .into());
    }
    let testsets = all(judging, "testset");
    let testset = testsets
        .iter()
        .find(|set| set.attribute("name") == Some("tests"));
    let testset =
        *testset.ok_or_else(|| package.error(judging, "there is no testset named `tests`"))?;

    problem.time_limit = TimeLimit::Fixed(Duration::from_millis(
        package.number::<u32>(testset, "time-limit")?.max(1).into(),
    ));
    problem.memory_limit = package
        .number::<u64>(testset, "memory-limit")?
        .clamp(1, 1 << 40);
    problem.tool_limits.cpu = Duration::from_secs(60);
    problem.output_limit = 256 << 20;
    let stream_file = |key, stream| {
        Some(name_of(Path::new(judging.attribute(key)?)))
            .filter(|name| !name.is_empty() && name != stream)
    };
    problem.input_file = stream_file("input-file", "stdin");
    problem.output_file = stream_file("output-file", "stdout");
    problem.origin.test_data.push(folder.join("tests"));
    package.programs(&mut problem)?;
    package.cases(&mut problem, testset)?;
    package.scoring(&mut problem, testset)?;
    Ok(problem)
}

impl<'a> Package<'a> {
    fn error(&self, node: Node, message: impl std::fmt::Display) -> Error {
        Error::at(&self.file, message).quoting(self.text, node.range())
    }

    fn need(&self, node: Node<'a, 'a>, name: &str) -> Result<Node<'a, 'a>> {
        first(node, name).ok_or_else(|| self.error(node, format!("<{name}> is missing")))
    }

    fn parse<T: FromStr>(&self, node: Node, text: &str) -> Result<T> {
        text.trim()
            .parse()
            .map_err(|_| self.error(node, format!("`{text}` is not a fitting number")))
    }

    fn number<T: FromStr>(&self, parent: Node<'a, 'a>, name: &str) -> Result<T> {
        let node = self.need(parent, name)?;
        self.parse(node, node.text().unwrap_or(""))
    }

    fn points(&self, node: Node) -> Result<Option<f64>> {
        match node
            .attribute("points")
            .map(|text| self.parse::<f64>(node, text))
            .transpose()?
        {
            Some(points) if !points.is_finite() => {
                Err(self.error(node, "these points are not finite"))
            }
            points => Ok(points),
        }
    }

    fn path(&self, node: Node) -> Result<PathBuf> {
        let name = node
            .attribute("path")
            .ok_or_else(|| self.error(node, "the `path` is missing"))?;
        Some(self.folder.join(name))
            .filter(|path| path.exists())
            .ok_or_else(|| self.error(node, format!("{name} is not in the package")))
    }

    /// The program in an element's `<source>`, with the package's headers beside it.
    fn program(&self, owner: Node<'a, 'a>) -> Result<Program> {
        let source = self.need(owner, "source")?;
        let kind = source.attribute("type").unwrap_or("");
        let language = match kind {
            _ if kind.starts_with("python.pypy3") => Some("pypy"),
            "python.2" | "python.pypy2" => Some("python2"),
            _ => None,
        };
        let resources = all(self.root, "files/resources/file")
            .into_iter()
            .filter_map(|file| self.path(file).ok());
        Ok(Program {
            language: language.map(str::to_owned),
            resources: resources
                .filter(|path| ["h", "hpp"].contains(&extension_of(path).as_str()))
                .collect(),
            ..Program::at(self.path(source)?)
        })
    }

    fn tool(&self, owner: Node<'a, 'a>) -> Result<Tool> {
        Ok(Tool {
            program: self.program(owner)?,
            protocol: Protocol::Testlib,
        })
    }

    fn programs(&self, problem: &mut Problem) -> Result<()> {
        problem.checker =
            Checker::Programs(vec![self.tool(self.need(self.root, "assets/checker")?)?]);
        problem.interactor = first(self.root, "assets/interactor")
            .map(|node| self.tool(node))
            .transpose()?;
        for node in all(self.root, "assets/validators/validator") {
            let tool = self.tool(node)?;
            problem.authoring.validators.push(Validator {
                name: name_of(&tool.program.path),
                tool,
            });
        }
        for file in all(self.root, "files/resources/file") {
            if all(file, "assets/asset")
                .iter()
                .any(|asset| asset.attribute("name") == Some("solution"))
            {
                problem.solution_template.resources.push(self.path(file)?);
            }
        }
        let has_python_grader = problem
            .solution_template
            .resources
            .iter()
            .any(|path| extension_of(path) == "py");
        for node in all(self.root, "assets/solutions/solution") {
            let tag = node.attribute("tag").unwrap_or("");
            let expectation = expectation(tag)
                .ok_or_else(|| self.error(node, format!("the tag `{tag}` is not supported")))?;
            let source = self.program(node)?;
            let program = Program {
                language: source.language,
                ..problem.solution_at(source.path)
            };
            if tag == "main" {
                problem.authoring.reference = Some(program.clone());
            }
            let mut solution = Solution::new(name_of(&program.path), program, expectation);
            if tag == "do-not-run" {
                solution.skip = Some("tagged do-not-run".to_owned());
            } else if has_python_grader && extension_of(&solution.program.path) == "py" {
                return Err(self.error(
                    node,
                    "Python solutions with a grader resource are not supported",
                ));
            }
            problem.solutions.push(solution);
        }
        Ok(())
    }

    /// Fills in a pattern such as `tests/%02d.a`.
    fn numbered(&self, testset: Node<'a, 'a>, name: &str, number: usize) -> Result<PathBuf> {
        let node = self.need(testset, name)?;
        let filled = node.text().and_then(|pattern| {
            let (before, rest) = pattern.trim().split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width = if width.is_empty() {
                0
            } else {
                usize::from(width.parse::<u8>().ok()?)
            };
            Some(format!("{before}{number:0width$}{after}"))
        });
        Ok(self
            .folder
            .join(filled.ok_or_else(|| self.error(node, "this pattern has no %d"))?))
    }

    fn cases(&self, problem: &mut Problem, testset: Node<'a, 'a>) -> Result<()> {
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
            let input = self.numbered(testset, "input-path-pattern", index + 1)?;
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
            let mut args = vec!["--testset".to_owned(), "tests".to_owned()];
            args.extend(
                attribute("group")
                    .into_iter()
                    .flat_map(|group| ["--group".to_owned(), group.to_owned()]),
            );
            problem.cases.push(Case {
                id: name_of(&input.with_extension("")),
                input,
                answer: Some(self.numbered(testset, "answer-path-pattern", index + 1)?)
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
        let mut words = shlex::split(command).unwrap_or_default().into_iter();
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

    fn scoring(&self, problem: &mut Problem, testset: Node<'a, 'a>) -> Result<()> {
        let (tests, declared) = (all(testset, "tests/test"), all(testset, "groups/group"));
        let points = tests
            .iter()
            .map(|test| self.points(*test))
            .collect::<Result<Vec<_>>>()?;
        if points.iter().all(Option::is_none)
            && declared.iter().all(|group| !group.has_attribute("points"))
        {
            return Ok(());
        }
        let named = |name: &str| {
            declared
                .iter()
                .copied()
                .find(|group| group.attribute("name") == Some(name))
        };
        let requires = |name: &str| {
            let dependencies = named(name)
                .into_iter()
                .flat_map(|group| all(group, "dependencies/dependency"));
            dependencies
                .filter_map(|dependency| dependency.attribute("group"))
                .collect::<Vec<_>>()
        };
        let group_of = |test: usize| tests[test].attribute("group").unwrap_or("tests");
        let is_percent = testset.attribute("treat-points-from-checker-as-percent") == Some("true");

        let mut result: Vec<Group> = Vec::new();
        for name in (0..tests.len()).map(group_of) {
            if result.iter().any(|group| group.id == name) {
                continue;
            }
            let members: Vec<_> = (0..tests.len())
                .filter(|test| group_of(*test) == name)
                .collect();
            let total = members.iter().filter_map(|test| points[*test]).sum();
            let stated = named(name)
                .map(|group| self.points(group))
                .transpose()?
                .flatten();
            let (mut group, mut worth) =
                groups::all_must_pass(name.to_owned(), stated.unwrap_or(total));
            match named(name).and_then(|group| Some((group, group.attribute("points-policy")?))) {
                Some((_, "complete-group")) => {}
                Some((_, "each-test")) | None => {
                    (group.aggregate, group.stop_on_failure, group.max_score) =
                        (Aggregate::Sum, false, Some(total));
                }
                Some((node, policy)) => {
                    return Err(self.error(
                        node,
                        format!("the points policy `{policy}` is not supported"),
                    ));
                }
            }
            for test in members {
                if group.aggregate == Aggregate::Sum {
                    worth.accepted = points[test].unwrap_or(0.0);
                }
                worth.points = match worth.accepted {
                    0.0 => Points::Ignored,
                    _ if is_percent => Points::Scaled(0.01),
                    _ => Points::Bounded,
                };
                problem.cases[test].worth = worth;
                group.members.push(Member::Case(test));
            }
            let required = groups::closure(requires(name), requires);
            if let Some(unknown) = required.iter().find(|name| {
                named(name).is_none() && (0..tests.len()).all(|test| group_of(test) != **name)
            }) {
                return Err(self.error(
                    testset,
                    format!("group {name} depends on the unknown group {unknown}"),
                ));
            }
            group.requires = (0..tests.len())
                .filter(|test| required.contains(group_of(*test)))
                .collect();
            result.push(group);
        }
        (problem.grading, problem.scored) = (Some(groups::sum_of(result)), true);
        Ok(())
    }
}

fn expectation(tag: &str) -> Option<Expectation> {
    let [wrong, slow, greedy] = [
        Verdict::WrongAnswer,
        Verdict::TimeLimit,
        Verdict::MemoryLimit,
    ]
    .map(Verdicts::of);
    let rule = match tag {
        "main" | "accepted" => return Some(Expectation::accepted()),
        "rejected" | "failed" => Rule::requiring(Verdicts::FAILURES),
        "wrong-answer" | "presentation-error" => Rule::requiring(wrong),
        "time-limit-exceeded" => Rule::requiring(slow),
        "memory-limit-exceeded" => Rule::requiring(greedy),
        "runtime-error" => Rule::requiring(Verdicts::of(Verdict::RuntimeError)),
        "time-limit-exceeded-or-memory-limit-exceeded" => Rule::requiring(slow.union(greedy)),
        "time-limit-exceeded-or-accepted" => {
            Rule::new(slow.with(Verdict::Accepted), Verdicts::NONE)
        }
        "do-not-run" => Rule::new(Verdicts::ANY, Verdicts::NONE),
        _ => return None,
    };
    Some(rule.into())
}
