//! A problem as a few files in the current folder: `a.cpp`, `a-1.in`, `a-1.ans` and `a.problem.toml`.

use std::path::Path;

use super::{Import, Imported, folder_name};
use crate::rules_file;
use crate::template::Template;
use judge_base::model::Result;
use judge_base::sys::files;
use judge_base::sys::write::{self, Existing};

/// `a` for "A. Watermelon" or "A - Watermelon", and `b2` for "Problem B2: Hard".
fn label(title: &str) -> Option<String> {
    let title = title.trim().trim_start_matches("Problem ");
    let (label, rest) = title.split_at(title.find(|c: char| !c.is_ascii_alphanumeric())?);
    let is_label = label.len() <= 3
        && label.starts_with(|c: char| c.is_ascii_uppercase())
        && rest.trim_start().starts_with(['.', '-', ':', ')', '–']);
    is_label.then(|| label.to_lowercase())
}

impl Import {
    /// A source that has the name already is left as it is.
    pub fn write_flat(&self, folder: &Path, template: Option<&Template>) -> Result<Imported> {
        self.check_size()?;
        let long = folder_name(&self.name);
        let numbered = (2..).map(|number| format!("{long}-v{number}"));
        let is_sent_again = |stem: &str| self.wrote(&rules_file::file_named(folder, stem));
        let is_free = |stem: &str| {
            let samples = (1..=self.tests.len()).flat_map(|number| {
                ["in", "ans"].map(|end| folder.join(format!("{stem}-{number}.{end}")))
            });
            !samples
                .chain([rules_file::file_named(folder, stem)])
                .any(|path| files::is_taken(&path))
        };
        let mut stems = label(&self.name)
            .into_iter()
            .chain([long.clone()])
            .chain(numbered);
        let stem = stems
            .find(|stem| is_sent_again(stem) || is_free(stem))
            .unwrap_or_default();
        let source = template.map(|template| {
            (
                folder.join(format!("{stem}.{}", template.extension)),
                self.filled(template),
            )
        });
        let shown = source
            .as_ref()
            .map_or(folder.join(&stem), |(path, _)| path.clone());
        let mut imported = Imported {
            path: shown,
            samples: None,
            warnings: Vec::new(),
        };
        if is_sent_again(&stem) {
            return Ok(imported);
        }
        let manifest = self.manifest(&format!("{stem}-interactor.cpp"), &mut imported.warnings);
        let mut contents = vec![(rules_file::file_named(folder, &stem), manifest.into_bytes())];
        for (number, test) in (1..).zip(&self.tests) {
            contents.push((
                folder.join(format!("{stem}-{number}.in")),
                test.input.clone().into(),
            ));
            contents.push((
                folder.join(format!("{stem}-{number}.ans")),
                test.output.clone().into(),
            ));
        }
        contents.extend(source.filter(|(path, _)| !files::is_taken(path)));
        write::write(
            contents
                .iter()
                .map(|(path, text)| (path, text.as_slice(), Existing::Refuse)),
        )?;
        imported.samples = Some(self.tests.len());
        Ok(imported)
    }
}
