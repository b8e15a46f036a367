//! A problem of Library Checker: `info.toml`, whose cases are all recipes.

mod keys;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use keys::{Info, SolutionKeys, TestKeys};

use super::reading::MAX_RECIPES;
use super::strays;
use super::toml_text::TomlText;
use judge_base::model::paths::{extension_of, stem_of};
use judge_base::model::units::{MIB, parse_time};
use judge_base::model::{
    Answer, CaseRules, CaseSpec, Checker, Delivery, Description, Dialect, Error, Expectation,
    Faults, Generator, GraderFiles, Id, Input, KnownHashes, Program, Protocol, Reach, Recipe,
    Result, Rule, Solution, Standard, TimeLimit, Tool, Validator, Verdict, Verdicts, WarningKind,
};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::files::RealPath;
use judge_base::sys::listing;

const REFERENCE: &str = "correct.cpp";

struct Reader<'a> {
    folder: &'a Path,
    file: &'a TomlText,
    /// How its own programs are built.
    template: Program,
}

pub fn read(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    let file = &TomlText::read(&folder.join("info.toml"))?;
    let info: Info = file.parse()?;
    let limit = parse_time(&format!("{}s", info.timelimit.get_ref()))
        .map_err(|cause| file.error(info.timelimit.span(), cause))?;
    problem.time_limit = TimeLimit::Fixed(limit);
    // The site's own limit; `info.toml` has none.
    problem.memory_limit = 1024 * MIB;
    problem.output_limit = 1024 * MIB;
    problem.tool_limits.cpu = Duration::from_secs(60);
    problem.raw = true;
    problem
        .about
        .titles
        .extend(info.title.clone().map(|title| (String::new(), title)));
    problem
        .origin
        .test_data
        .extend(["in", "out"].map(|name| folder.join(name)));
    problem.solution_template.dialect.cpp = Some(Standard::Preferred(23));
    if let Some(common) = folder
        .ancestors()
        .map(|above| above.join("common"))
        .find(|common| common.join("testlib.h").is_file())
    {
        let languages = Arc::make_mut(&mut problem.languages).0.iter_mut();
        languages
            .filter(|language| language.name == "cpp")
            .for_each(|cpp| cpp.include.push(common.clone()));
    }
    let template = Program {
        given_files: [(
            folder.real().unwrap_or(folder.to_owned()).join("params.h"),
            info.header(file)?.into_bytes(),
        )]
        .into(),
        dialect: Dialect {
            cpp: Some(Standard::Preferred(17)),
            ..Dialect::default()
        },
        ..Program::default()
    };
    let reader = Reader {
        folder,
        file,
        template,
    };
    let tool = |name: &str| Tool {
        program: reader.program(name),
        ..Tool::new(folder.join(name), Protocol::Testlib)
    };
    problem.checker = Checker::Programs(vec![tool(&info.checker)]);
    problem.authoring.validators.push(Validator {
        name: info.verifier.clone(),
        tool: tool(&info.verifier),
        args: Vec::new(),
        is_selective: false,
    });
    for test in &info.tests {
        reader.cases(problem, test)?;
    }
    warn_of_unused(problem, folder)?;
    reader.solutions(problem, &info.solutions)?;
    let hashes = folder.join("hash.json");
    if hashes.exists() {
        let by_name = serde_json::from_str(&read_text(&hashes, MAX_CONFIG_BYTES)?)
            .map_err(|cause| Error::at(&hashes, cause))?;
        problem.authoring.known_hashes = Some(KnownHashes {
            file: hashes,
            by_name,
        });
    }
    Ok(())
}

fn warn_of_unused(problem: &mut Description, folder: &Path) -> Result<()> {
    let is_used = |file: &Path| {
        problem.cases.iter().any(|case| {
            case.stored_input().or(case
                .recipe()
                .and_then(Recipe::generator)
                .map(|generator| generator.program.path.as_path()))
                == Some(file)
        })
    };
    let mut unused = listing::entries(&folder.join("gen"))?;
    unused.retain(|file| ["in", "cpp"].contains(&extension_of(file).as_str()) && !is_used(file));
    problem.warnings.extend(strays::warning(
        WarningKind::IgnoredCases,
        "what no test of info.toml uses",
        unused,
        folder,
    ));
    Ok(())
}

impl Reader<'_> {
    fn program(&self, name: &str) -> Program {
        Program {
            path: self.folder.join(name),
            ..self.template.clone()
        }
    }

    fn cases(&self, problem: &mut Description, TestKeys { name, number }: &TestKeys) -> Result<()> {
        let fault = |cause: String| Err(self.file.error(name.span(), cause));
        let (path, stem) = (
            Path::new(name.get_ref()),
            stem_of(Path::new(name.get_ref())),
        );
        if problem.cases.len().saturating_add(*number) > MAX_RECIPES {
            return fault(format!("the tests have more than {MAX_RECIPES} cases"));
        }
        if problem
            .cases
            .iter()
            .any(|case| *case.id == format!("{stem}_00"))
        {
            return fault(format!("an earlier test is named `{stem}` too"));
        }
        for index in 0..*number {
            let id = Id::new(format!("{stem}_{index:02}"));
            let is_stored = extension_of(path) == "in";
            let source = if is_stored {
                format!("gen/{id}.in")
            } else {
                format!("gen/{name}")
            };
            let program = self.program(&source);
            if !program.path.is_file() {
                return fault(format!("there is no {source}"));
            }
            let input = if is_stored {
                Input::Stored(program.path)
            } else {
                let asked_by = Some((self.file.path.clone(), format!("\"{name}\"")));
                let generator = Generator {
                    program,
                    args: vec![index.to_string()],
                    asked_by,
                    ..Generator::default()
                };
                Input::made_by(generator, Delivery::Stdout)
            };
            problem
                .authoring
                .samples
                .extend((stem == "example").then(|| id.clone()));
            problem.cases.push(CaseSpec {
                id,
                input,
                answer: Answer::Made,
                rules: CaseRules::default(),
                twin: None,
                answering: None,
            });
        }
        Ok(())
    }

    fn solutions(&self, problem: &mut Description, listed: &[SolutionKeys]) -> Result<()> {
        let program = |name: &str| Program {
            reach: Reach::Paths,
            ..self.program(&format!("sol/{name}"))
        };
        problem.authoring.reference = Some(program(REFERENCE));
        problem.solutions.push(Solution::new(
            Id::new(REFERENCE),
            program(REFERENCE),
            Expectation::accepted(),
        ));
        for keys in listed
            .iter()
            .filter(|keys| keys.name.get_ref() != REFERENCE)
        {
            let mut program = program(keys.name.get_ref());
            if !program.path.is_file() {
                return Err(self
                    .file
                    .error(keys.name.span(), format!("there is no sol/{}", keys.name)));
            }
            if keys.function {
                let by_language = [(
                    "cpp".to_owned(),
                    listing::entries(&self.folder.join("grader"))?,
                )]
                .into();
                program.grader = Some(Arc::new(GraderFiles {
                    by_language,
                    module: None,
                    constants: Arc::default(),
                }));
            }
            problem.solutions.push(Solution::new(
                Id::new(keys.name.get_ref()),
                program,
                self.expectation(keys)?,
            ));
        }
        let mut unlisted = listing::entries(&self.folder.join("sol"))?;
        unlisted.retain(|file| {
            problem.languages.knows(file)
                && problem
                    .solutions
                    .iter()
                    .all(|solution| solution.program.path != *file)
        });
        problem.warnings.extend(strays::warning(
            WarningKind::IgnoredSolutions,
            "solutions that info.toml does not list",
            unlisted,
            self.folder,
        ));
        Ok(())
    }

    fn expectation(&self, keys: &SolutionKeys) -> Result<Expectation> {
        // Its tools set no limit on memory or output, so too much of either ends as a crash or a timeout.
        let with_limits = |verdict: Verdict| match verdict {
            Verdict::WrongAnswer => Verdicts::of(verdict),
            _ => Verdicts::of(verdict)
                .with(Verdict::MemoryLimit)
                .with(Verdict::OutputLimit),
        };
        let required = match &keys.expect {
            None => Verdicts::NONE,
            Some(code) => match Verdict::earned(code.get_ref()) {
                Some(Verdict::Accepted) => Verdicts::NONE,
                Some(
                    verdict @ (Verdict::WrongAnswer | Verdict::TimeLimit | Verdict::RuntimeError),
                ) => with_limits(verdict),
                _ => {
                    return Err(self
                        .file
                        .error(code.span(), format!("`{code}` is not WA, TLE or RE")));
                }
            },
        };
        let allowed = [
            (keys.allow_wa, Verdict::WrongAnswer),
            (keys.allow_re, Verdict::RuntimeError),
            (keys.allow_tle, Verdict::TimeLimit),
        ];
        let permitted = allowed
            .into_iter()
            .filter(|(is_set, _)| *is_set)
            .fold(required.union(Verdicts::ACCEPTED), |all, (_, verdict)| {
                all.union(with_limits(verdict))
            });
        Ok(Rule::new(permitted, required).into())
    }
}
