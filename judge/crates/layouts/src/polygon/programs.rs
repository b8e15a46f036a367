//! The checker, interactor, validators and solutions, and what each solution's tag expects.

use roxmltree::Node;

use super::xml::{Package, all, first};
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::{
    Checker, Description, Dialect, Expectation, Id, Place, Program, Protocol, Reach, Result, Rule,
    Solution, Standard, Tool, Validator, Verdict, Verdicts, Warning, WarningKind,
};

impl<'a> Package<'a> {
    /// The program in an element's `<source>`, with the package's headers beside it.
    pub fn program(&self, owner: Node<'a, 'a>) -> Result<Program> {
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
            dialect: Dialect {
                cpp: cpp_standard(kind),
                ..Dialect::default()
            },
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
            place: Place::file(self.file),
        })
    }

    pub fn programs(&self, problem: &mut Description) -> Result<()> {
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
                args: Vec::new(),
                is_selective: false,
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
        self.solutions(problem)
    }

    fn solutions(&self, problem: &mut Description) -> Result<()> {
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
                dialect: source.dialect,
                reach: Reach::Paths,
                ..problem.solution_at(source.path)
            };
            if tag == "main" {
                problem.authoring.reference = Some(program.clone());
            }
            let mut solution = Solution::new(Id::new(name_of(&program.path)), program, expectation);
            if tag == "do-not-run" {
                solution.skip = Some("tagged do-not-run".to_owned());
            } else if has_python_grader && extension_of(&solution.program.path) == "py" {
                return Err(self.error(
                    node,
                    "Python solutions with a grader resource are not supported",
                ));
            }
            if first(node, "extra-tags").is_some() {
                let warning = format!(
                    "{}: its tags for single groups are not checked",
                    solution.id
                );
                problem
                    .warnings
                    .push(Warning::new(WarningKind::IgnoredSetting, warning));
            }
            problem.solutions.push(solution);
        }
        Ok(())
    }
}

/// From a source's type, such as `cpp.g++17`, `cpp.ms2017` or `cpp.gcc14-64-msys2-g++23`.
fn cpp_standard(kind: &str) -> Option<Standard> {
    let compiler = kind.strip_prefix("cpp.")?;
    let year = match compiler.rsplit_once("++") {
        Some((_, rest)) => rest.get(..2)?.parse().ok()?,
        None => compiler.strip_prefix("ms20")?.parse().ok()?,
    };
    [11, 14, 17, 20, 23, 26]
        .contains(&year)
        .then_some(Standard::Preferred(year))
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
