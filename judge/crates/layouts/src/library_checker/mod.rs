//! Reads a problem of Library Checker (judge.yosupo.jp), which `info.toml` describes.
//!
//! Such a problem stores no answers and few inputs: `gen/` makes the inputs, and `sol/correct.cpp`
//! the answers. Start at [`read`].

mod cases;
mod info;
mod solutions;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::parts;
use crate::toml_text::TomlText;
use info::Info;
use judge_base::model::units::{MIB, parse_time};
use judge_base::model::{
    Checker, CppStandard, Description, Error, Faults, KnownHashes, Program, Protocol, Result,
    TimeLimit, Tool,
};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::files::RealPath;

/// The problem's folder and its `info.toml`.
struct ProblemFolder<'a> {
    path: &'a Path,
    info_file: &'a TomlText,
    /// Says how all of the problem's own programs are built. Only its path is empty.
    template: Program,
}

impl<'a> ProblemFolder<'a> {
    fn new(path: &'a Path, info_file: &'a TomlText, info: &Info) -> Result<Self> {
        // The repository's tools write `params.h` into the problem's folder. The judge only shows
        // that file to the compiler.
        let header = path.real().unwrap_or(path.to_owned()).join("params.h");
        let mut template = Program {
            given_files: [(header, info.params_header(info_file)?.into_bytes())].into(),
            ..Program::default()
        };
        template.package_flags.cpp = Some(CppStandard::Preferred(17));
        Ok(Self {
            path,
            info_file,
            template,
        })
    }

    fn program(&self, name: &str) -> Program {
        Program {
            path: self.path.join(name),
            ..self.template.clone()
        }
    }

    fn tool(&self, name: &str) -> Tool {
        Tool {
            program: self.program(name),
            ..Tool::new(self.path.join(name), Protocol::Testlib)
        }
    }
}

pub fn read(problem: &mut Description, path: &Path) -> Result<(), Faults> {
    let info_file = &TomlText::read(&path.join("info.toml"))?;
    let info: Info = info_file.parse()?;
    let unknown_keys = info::unknown_keys(info_file, &info_file.parse()?);
    problem.warnings.extend(unknown_keys);
    let time_limit = parse_time(&format!("{}s", info.timelimit.get_ref()))
        .map_err(|cause| info_file.error(info.timelimit.span(), cause))?;
    problem.time_limit = TimeLimit::Fixed(time_limit);
    // `info.toml` states no memory limit, so this is the site's.
    problem.memory_limit = 1024 * MIB;
    problem.output_limit = 1024 * MIB;
    problem.tool_limits.cpu = Duration::from_secs(60);
    problem.raw = true;
    if let Some(title) = &info.title {
        problem.about.titles.insert(String::new(), title.clone());
    }
    problem.authoring.statement_template =
        Some((path.join("task.md"), info.statement_placeholders()));
    let test_data = [path.join("in"), path.join("out")];
    problem.origin.test_data.extend(test_data);
    problem.solution_template.package_flags.cpp = Some(CppStandard::Preferred(23));
    include_common_headers(problem, path);

    let folder = &ProblemFolder::new(path, info_file, &info)?;
    let checker = info.checker.as_deref().unwrap_or("checker.cpp");
    let verifier = info.verifier.as_deref().unwrap_or("verifier.cpp");
    problem.checker = Checker::Programs(vec![folder.tool(checker)]);
    let validator = parts::validator(verifier.to_owned(), folder.tool(verifier));
    problem.authoring.validators.push(validator);
    cases::read(folder, problem, &info.tests)?;
    solutions::read(folder, problem, &info.solutions)?;

    let file = path.join("hash.json");
    if file.exists() {
        let text = read_text(&file, MAX_CONFIG_BYTES)?;
        let by_name = serde_json::from_str(&text).map_err(|cause| Error::at(&file, cause))?;
        problem.authoring.known_hashes = Some(KnownHashes { file, by_name });
    }
    Ok(())
}

/// Lets C++ programs include the headers in `common/`, at the root of the repository.
fn include_common_headers(problem: &mut Description, path: &Path) {
    let mut candidates = path.ancestors().map(|above| above.join("common"));
    if let Some(common) = candidates.find(|common| common.join("testlib.h").is_file()) {
        for language in &mut Arc::make_mut(&mut problem.languages).0 {
            if language.name == "cpp" {
                language.include.push(common.clone());
            }
        }
    }
}
