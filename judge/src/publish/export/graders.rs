//! What the target builds with each solution.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::packing::{Packing, read};
use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::text::listed;
use judge_base::model::{Faults, GraderFiles, Id, Program, Reach, Result, Role, unless};
use judge_base::sys::listing;
use judge_compile::Portable;
use judge_layouts::shipment::{Files, Target};

#[derive(Default)]
pub struct Graders {
    pub files: Files,
    /// The format's codes for the only languages that have one.
    pub languages: Vec<String>,
    /// By language: the file name that a solution must have.
    pub solution_names: BTreeMap<String, String>,
}

/// ICPC tools start the class that is named as the main file is.
pub fn java_entry(class: &str) -> Vec<u8> {
    format!("public class Main {{\n    public static void main(String[] args) throws Throwable {{\n        {class}.main(args);\n    }}\n}}\n").into_bytes()
}

/// A grader's own files, its entry point first.
struct Grader {
    language: String,
    files: Vec<(String, Vec<u8>)>,
    linked: Portable,
}

impl Packing<'_> {
    pub fn graders(&mut self) -> Result<Graders, Faults> {
        let template = &self.problem.description().solution_template;
        let mut graders = Graders::default();
        let declared = template
            .grader
            .as_deref()
            .cloned()
            .or_else(|| self.graders_among(&template.resources));
        if self.target == Target::Domjudge && (declared.is_some() || template.overlay.is_some()) {
            return Err(self
                .refusal("files that are built with each solution, such as a grader")
                .into());
        }
        if let Some(root) = &template.overlay {
            if self.target == Target::Cms
                || self.target == Target::Kattis && root.join("default").exists()
            {
                return Err(self.refusal("this package's include/ folder").into());
            }
            let mut faults = Faults::new();
            for file in listing::below(root, |_| true, &mut faults) {
                graders
                    .files
                    .insert(Id::of(&file, root).to_string(), self.filled(read(&file)?));
            }
            return unless(faults, graders);
        }
        let Some(declared) = declared else {
            return Ok(graders);
        };
        for language in declared.by_language.keys() {
            let grader = self.grader(&declared, language)?;
            if grader.linked.solution_name.is_some() && matches!(language.as_str(), "c" | "cpp") {
                return Err(self
                    .refusal("a grader that includes the solution's source")
                    .remedy("declare its functions in a header")
                    .into());
            }
            match self.target {
                Target::Cms => self.add_for_cms(grader, &mut graders)?,
                _ => add_for_icpc(grader, &mut graders),
            }
        }
        if template.grader.is_none() {
            graders.languages.clear();
        } else if self.target != Target::Icpc {
            self.omit(format!(
                "only {} has a grader: allow no other language in the contest",
                listed(&Vec::from_iter(declared.by_language.keys()))
            ));
        }
        if !graders.solution_names.is_empty() {
            self.omit(format!(
                "contestants must name their file {}",
                listed(&Vec::from_iter(graders.solution_names.values()))
            ));
        }
        Ok(graders)
    }

    /// With the problem's constants in it, if it is text.
    pub fn filled(&self, content: Vec<u8>) -> Vec<u8> {
        let all = [
            &self.problem.authoring().constants,
            &self.problem.description().solution_template.constants,
        ];
        match String::from_utf8(content) {
            Ok(text) => all
                .into_iter()
                .fold(text, |text, constants| {
                    judge_base::model::text::substitute(&text, constants)
                })
                .into_bytes(),
            Err(binary) => binary.into_bytes(),
        }
    }

    /// Polygon lays all its resources beside every solution. Headers alone serve C++.
    fn graders_among(&self, resources: &[PathBuf]) -> Option<GraderFiles> {
        let languages = self.problem.languages();
        let (sources, others): (Vec<_>, Vec<_>) = resources
            .iter()
            .cloned()
            .partition(|file| languages.knows(file));
        let mut by_language: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in sources {
            by_language
                .entry(languages.of(&file, "")?.name.clone())
                .or_default()
                .push(file);
        }
        if !others.is_empty() {
            by_language
                .entry("cpp".to_owned())
                .or_default()
                .extend(others);
        }
        (!by_language.is_empty()).then(|| GraderFiles {
            by_language,
            module: None,
            constants: Default::default(),
        })
    }

    fn grader(&self, declared: &GraderFiles, language: &str) -> Result<Grader> {
        let known = self.problem.languages().named(language);
        let extensions = known
            .map(|known| known.extensions.clone())
            .unwrap_or_default();
        let mut paths = declared.by_language[language].clone();
        paths.sort_by_key(|path| !extensions.contains(&extension_of(path)));
        let stand_in = Program {
            text: Some([].into()),
            language: Some(language.to_owned()),
            grader: Some(declared.clone().into()),
            reach: Reach::Alone,
            ..Program::at(
                self.session
                    .scratch
                    .path()
                    .join("submitted")
                    .with_extension(extensions.first().map_or("", String::as_str)),
            )
        };
        let files = paths.iter().map(|path| {
            Ok((
                name_of(path),
                self.filled(judge_base::compare::clean_bytes(&read(path)?)),
            ))
        });
        Ok(Grader {
            language: language.to_owned(),
            files: files.collect::<Result<_>>()?,
            linked: self.portable(&stand_in, Role::Grader)?,
        })
    }

    /// CMS builds one `grader.EXT`, with the headers, and names the solution after the task.
    fn add_for_cms(&self, grader: Grader, graders: &mut Graders) -> Result<()> {
        let Grader {
            language,
            mut files,
            linked,
        } = grader;
        let (name, mut text) = files.remove(0);
        let role = if self.problem.task().interactor().is_some() {
            "stub"
        } else {
            "grader"
        };
        let is_header = |name: &str| ["h", "hpp"].contains(&extension_of(name.as_ref()).as_str());
        if is_header(&name)
            || !files.iter().all(|(name, _)| is_header(name))
            || language == "java" && linked.class() != role
        {
            return Err(self.refusal(format!("the {language} grader: it takes one source, in Java the class `{role}`, and headers")));
        }
        if let Some(module) = linked
            .solution_name
            .as_deref()
            .map(|name| stem_of(name.as_ref()))
            .filter(|module| *module != self.label.name)
        {
            let (task, source) = (&self.label.name, String::from_utf8_lossy(&text));
            text = match language.as_str() {
                "rust" => source.replacen(&format!("mod {module};"), &format!("mod {task};\nuse {task} as {module};"), 1),
                _ => {
                    let future = source.rfind("from __future__").and_then(|at| Some(at + source[at..].find('\n')? + 1));
                    let (before, after) = source.split_at(future.unwrap_or(0));
                    format!("{before}__import__(\"sys\").modules[\"{module}\"] = __import__(\"{task}\")\n{after}")
                }
            }.into_bytes();
        }
        graders.files.insert(
            format!(
                "{role}.{}",
                linked
                    .compiled
                    .iter()
                    .find(|file| stem_of(file.as_ref()) == "submitted")
                    .map_or(extension_of(name.as_ref()), |file| extension_of(
                        file.as_ref()
                    ))
            ),
            text,
        );
        graders.files.extend(files);
        Ok(())
    }
}

/// The format's tools start the file named `main`, where a language has to be told.
fn add_for_icpc(
    Grader {
        language,
        mut files,
        linked,
    }: Grader,
    graders: &mut Graders,
) {
    let code = if matches!(language.as_str(), "python" | "pypy") {
        "python3"
    } else {
        &language
    };
    if let Some(name) = &linked.solution_name {
        files[0].0 = format!("main.{}", extension_of(name.as_ref()));
        graders.solution_names.insert(code.to_owned(), name.clone());
    } else if language == "java" && linked.class() != "Main" {
        files.push(("Main.java".to_owned(), java_entry(linked.class())));
    }
    graders.files.extend(
        files
            .into_iter()
            .map(|(name, text)| (format!("{code}/{name}"), text)),
    );
    graders.languages.push(code.to_owned());
}
