//! What people read: the statement, the credits, the attachments and the sample dialogues.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use uuid::Uuid;

use super::packing::{Packing, read};
use crate::publish::statement;
use crate::publish::statement::Browser;
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::{About, Faults, Id, Statement, unless};
use judge_base::sys::listing;
use judge_engine::generate::dialogues;
use judge_layouts::shipment::{Files, Target};

const LICENSES: [&str; 7] = [
    "unknown",
    "public domain",
    "cc0",
    "cc by",
    "cc by-sa",
    "educational",
    "permission",
];
/// Polygon's names for languages.
const LANGUAGE_CODES: [(&str, &str); 12] = [
    ("english", "en"),
    ("russian", "ru"),
    ("chinese", "zh"),
    ("ukrainian", "uk"),
    ("spanish", "es"),
    ("portuguese", "pt"),
    ("french", "fr"),
    ("german", "de"),
    ("italian", "it"),
    ("polish", "pl"),
    ("japanese", "ja"),
    ("korean", "ko"),
];

fn language_code(language: &str) -> &str {
    let named = LANGUAGE_CODES
        .iter()
        .find(|(name, _)| *name == language)
        .map(|(_, code)| *code);
    named.unwrap_or(if (2..=5).contains(&language.len()) {
        language
    } else {
        "en"
    })
}

fn files_below(folder: &Path) -> Result<Files, Faults> {
    let mut faults = Faults::new();
    let paths = listing::below(folder, |_| true, &mut faults);
    let files = paths
        .iter()
        .map(|file| Ok((Id::of(file, folder).to_string(), read(file)?)))
        .collect::<Result<_, Faults>>()?;
    unless(faults, files)
}

impl Packing<'_> {
    pub fn about(&mut self) -> About {
        let mut about = self.problem.description().about.clone();
        about.titles = about
            .titles
            .iter()
            .map(|(language, title)| (language_code(language).to_owned(), title.clone()))
            .collect();
        let has_credits = !about.credits.is_empty() || !about.sources.is_empty();
        if self.target == Target::Cms {
            if has_credits || about.license.is_some() {
                self.omit("CMS has no place for the authors, the source or the licence");
            }
            return about;
        }
        about.uuid.get_or_insert_with(|| {
            Uuid::new_v5(
                &Uuid::NAMESPACE_OID,
                format!("{}\n{}", self.label.name, self.label.title).as_bytes(),
            )
            .to_string()
        });
        about.license = about.license.map(|license| license.to_lowercase());
        if let Some(license) = about
            .license
            .take_if(|license| !LICENSES.contains(&license.as_str()))
        {
            self.omit(format!(
                "the licence `{license}` is left out, since the format knows only {}",
                LICENSES[1..].join(", ")
            ));
        }
        if let Some(license) = about
            .license
            .take_if(|license| !has_credits && !LICENSES[..2].contains(&license.as_str()))
        {
            self.omit(format!(
                "the licence `{license}` is left out, since no author or source holds the rights"
            ));
        }
        about
    }

    pub fn dialogues(&self) -> BTreeMap<usize, PathBuf> {
        let samples = self
            .cases
            .iter()
            .enumerate()
            .filter(|(_, case)| self.is_sample(case));
        samples
            .map(|(index, case)| (index, dialogues::file_of(self.problem, case)))
            .filter(|(_, file)| file.is_file())
            .collect()
    }

    /// Every target has them in one flat folder.
    pub fn attachments(&self) -> Result<Files, Faults> {
        let mut nested = Files::new();
        for name in ["attachments", "att"] {
            nested.extend(files_below(&self.problem.origin().folder().join(name))?);
        }
        let own_name = |path: &str| name_of(Path::new(path));
        let flat_name = |path: &str| match nested
            .keys()
            .filter(|other| own_name(other) == own_name(path))
            .count()
        {
            1 => own_name(path),
            _ => path.replace('/', "-"),
        };
        let mut flat = Files::new();
        for (path, content) in &nested {
            let name = flat_name(path);
            if flat
                .insert(name.clone(), self.filled(content.clone()))
                .is_some()
            {
                return Err(self
                    .refusal(format!(
                        "two attachments that are both `{name}` without their folders"
                    ))
                    .remedy("rename one")
                    .into());
            }
        }
        Ok(flat)
    }

    pub fn statement(&mut self) -> Result<Files, Faults> {
        let (problem, target) = (self.problem, self.target);
        let statements = &problem.description().about.statements;
        if statements.is_empty() {
            self.omit("it has no statement");
            let has_title = matches!(target, Target::Kattis | Target::Icpc);
            return Ok(Files::from_iter(has_title.then(|| {
                (
                    "problem.en.tex".to_owned(),
                    statement::tex_title(&self.label.title).into_bytes(),
                )
            })));
        }
        if problem.authoring().testdata.is_none() {
            return self.passed_on(statements);
        }
        if matches!(target, Target::Kattis | Target::Icpc) {
            let tex = statement::in_tex(problem, &self.label.title)?;
            if let Some(letter) = tex.unset_letter() {
                self.omit(format!("the statement has `{letter}`, which the fonts of the format's tools may lack: look at their PDF"));
            }
            let mut files = Files::from([("problem.en.tex".to_owned(), tex.text.into_bytes())]);
            for (name, file) in tex.images {
                match name {
                    Some(name) => drop(files.insert(name, read(&file)?)),
                    None => self.omit(format!("TeX shows only PNG and JPEG images, so the statement has the description of {} in its place", name_of(&file))),
                }
            }
            return Ok(files);
        }
        let mut own = statement::statement(self.session, problem)?;
        self.omissions.append(&mut own.warnings);
        let html = statement::page(None, &[(self.label.letter.clone(), own)]);
        match (target, Browser::find()) {
            (Target::Domjudge, _) => Ok([("problem.html".to_owned(), html.into_bytes())].into()),
            (_, Ok(browser)) => Ok([(
                "statement.pdf".to_owned(),
                browser.print(self.session, &html)?,
            )]
            .into()),
            (_, Err(cause)) => {
                self.omit(format!("the statement is left out: {}", cause.message));
                Ok(Files::new())
            }
        }
    }

    /// A package's statements, unchanged, under the names that the target looks for.
    fn passed_on(&mut self, statements: &[Statement]) -> Result<Files, Faults> {
        let root = self.problem.origin().folder();
        let forms: &[&str] = match self.target {
            Target::Kattis => &["tex"],
            Target::Icpc => &["tex", "md", "pdf"],
            Target::Domjudge => &["pdf", "html"],
            Target::Cms => &["pdf"],
        };
        let mut present: Vec<_> = statements
            .iter()
            .map(|own| (language_code(&own.language), root.join(&own.path)))
            .filter(|(_, file)| file.is_file())
            .collect();
        // Polygon's TeX needs its own style, which no target has.
        let is_icpc = |file: &Path| {
            name_of(file).starts_with("problem.") && self.problem.authoring().package_data.is_some()
        };
        let rank = |file: &Path| {
            forms
                .iter()
                .position(|form| *form == extension_of(file) && (*form != "tex" || is_icpc(file)))
        };
        present.sort_by_key(|(language, file)| {
            (
                rank(file).unwrap_or(usize::MAX),
                *language != "en",
                extension_of(file) != "tex",
            )
        });
        let is_read = present
            .first()
            .is_some_and(|(_, file)| rank(file).is_some());
        let takes_one = matches!(self.target, Target::Domjudge | Target::Cms);
        let (mut files, mut languages) = (Files::new(), Vec::new());
        for (language, file) in present
            .iter()
            .filter(|(_, file)| !is_read || rank(file).is_some())
            .take(if takes_one { 1 } else { usize::MAX })
        {
            let extension = extension_of(file);
            if languages.contains(language) {
                continue;
            }
            languages.push(*language);
            if extension != "pdf" {
                let mut beside = files_below(&file.with_file_name(""))?;
                beside.retain(|name, _| {
                    !present
                        .iter()
                        .any(|(_, other)| *other == file.with_file_name(name))
                });
                files.extend(beside);
            }
            let name = match self.target {
                Target::Cms => format!("statement.{extension}"),
                Target::Domjudge => format!("problem.{extension}"),
                _ => format!("problem.{language}.{extension}"),
            };
            files.insert(name, self.filled(read(file)?));
        }
        if !is_read {
            let needed = forms
                .join(" or ")
                .replace("tex", "TeX with its own commands, not Polygon's");
            self.omit(format!(
                "the statement is passed on in a form that {} does not read; it needs {needed}",
                self.target
            ));
        } else if takes_one
            && present
                .iter()
                .any(|(language, _)| !languages.contains(language))
        {
            self.omit(format!(
                "only the statement in `{}` is passed on",
                languages[0]
            ));
        }
        Ok(files)
    }
}
