//! Which of a problem's texts is printed: its statement or its editorial, in which language.

use std::path::PathBuf;

use judge_base::model::text::listed;
use judge_base::model::{Error, Problem, Result, StatementFile};
use judge_base::wording::{ContestPhrases, ENGLISH, Wording, base_language, language_code};

#[derive(Clone, Copy, PartialEq)]
pub enum DocumentKind {
    Statement,
    /// The explanation of the solution.
    Editorial,
}

impl DocumentKind {
    /// Also the stem of its file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Statement => "statement",
            Self::Editorial => "editorial",
        }
    }

    pub fn files(self, problem: &Problem) -> &[StatementFile] {
        let about = &problem.description().about;
        match self {
            Self::Statement => &about.statements,
            Self::Editorial => &about.editorials,
        }
    }
}

/// A text in Markdown, with the wording of its language.
pub struct Document<'a> {
    pub problem: &'a Problem,
    pub kind: DocumentKind,
    pub path: PathBuf,
    pub wording: Wording,
}

impl<'a> Document<'a> {
    /// One for each language. The first is the problem's own, and for a package the English one.
    pub fn all(
        problem: &'a Problem,
        kind: DocumentKind,
        phrases: &ContestPhrases,
    ) -> Result<Vec<Self>> {
        let is_package = !problem.is_native();
        let mut files = Vec::from_iter(kind.files(problem));
        files.retain(|file| file.path.ends_with(".md"));
        files.sort_by_key(|file| is_package && file.language != ENGLISH);
        let mut all: Vec<Self> = Vec::new();
        for file in files {
            let language = file.language_code();
            let path = problem.origin().folder().join(&file.path);
            if all.iter().all(|other| other.language() != language) {
                let wording = Wording::new(&language, phrases);
                all.push(Self {
                    problem,
                    kind,
                    path,
                    wording,
                });
            } else if !is_package {
                let name = kind.name();
                let error = Error::at(&path, format!("this is a second {name} in `{language}`"));
                return Err(error.remedy(format!(
                    "remove one, or give the language of {name}.md as `language` under [about]"
                )));
            }
        }
        Ok(all)
    }

    /// The one in this language, or the first. `pt` also finds `pt-BR`.
    pub fn find(
        problem: &'a Problem,
        kind: DocumentKind,
        language: Option<&str>,
        phrases: &ContestPhrases,
    ) -> Result<Self> {
        let (mut all, name) = (Self::all(problem, kind, phrases)?, kind.name());
        let error = |cause: String| Error::at(&problem.origin().path, cause);
        if kind.files(problem).is_empty() {
            let remedy = format!("write {name}.md in its folder");
            return Err(error(format!("this problem has no {name}")).remedy(remedy));
        } else if all.is_empty() {
            return Err(error(format!("its {name} is not in Markdown")));
        }
        let Some(wanted) = language else {
            return Ok(all.remove(0));
        };
        let languages = Vec::from_iter(all.iter().map(Self::language));
        let exact = languages.iter().position(|it| *it == wanted);
        match exact.or(languages.iter().position(|it| base_language(it) == wanted)) {
            Some(position) => Ok(all.remove(position)),
            None => {
                let cause = format!(
                    "its {name} is in {}, and not in {wanted}",
                    listed(&languages)
                );
                Err(error(cause).remedy(format!("write {name}.{wanted}.md in its folder")))
            }
        }
    }

    pub fn language(&self) -> &str {
        &self.wording.language
    }

    /// Whether the texts of `problem.toml` are in another language than this one.
    pub fn is_translation(&self) -> bool {
        self.problem.is_native() && self.language() != own_language(self.problem)
    }

    /// The title that the problem states apart from its texts, unless that is in another language.
    pub(super) fn stated_title(&self) -> Option<&'a str> {
        let own = title_in(self.problem, self.language());
        if self.is_translation() {
            own
        } else {
            own.or(general_title(self.problem))
        }
    }

    /// A warning if English phrases have had to serve in this text so far.
    pub fn lacking_phrases(&self) -> Option<String> {
        let (language, keys) = (self.language(), Vec::from_iter(self.wording.lacking()));
        if keys.is_empty() {
            return None;
        }
        let keys = keys.join(", ");
        Some(format!(
            "these phrases are in English, since [wording.{language}] in contest.toml lacks them: {keys}"
        ))
    }
}

/// The language of `statement.md`, or else of the first translation.
fn own_language(problem: &Problem) -> String {
    let about = &problem.description().about;
    let first = about.statements.first().map(StatementFile::language_code);
    about
        .language
        .clone()
        .or(first)
        .unwrap_or(ENGLISH.to_owned())
}

/// The title that the problem states for the language with this code.
pub fn title_in<'a>(problem: &'a Problem, language: &str) -> Option<&'a str> {
    let mut titles = problem.description().about.titles.iter();
    let own = titles.find(|(name, _)| language_code(name).as_deref() == Some(language));
    own.map(|(_, title)| title.as_str())
}

/// The English title, or else any.
pub(super) fn general_title(problem: &Problem) -> Option<&str> {
    let titles = &problem.description().about.titles;
    let english = titles.get(ENGLISH).or(titles.get("english"));
    english.or(titles.values().next()).map(String::as_str)
}
