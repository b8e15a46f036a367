//! Stores an import, as a problem's folder or as flat files. Nothing that exists is replaced.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Import, address};
use crate::disk::{Disk, RealDisk};
use crate::template::Template;
use crate::{cph_file, rules_file, source_files};
use judge_base::model::paths::{name_of, stem_of, unfit_for_windows};
use judge_base::model::text::shorten;
use judge_base::model::{Context, Error, MAX_CASES, Result, Warning};
use judge_base::sys::write::{self, Existing};
use judge_base::sys::{files, folders, listing};

const MAX_NAME_BYTES: usize = 60;
/// A problem with one of these names would be taken for a part of a repository.
const RESERVED_NAMES: [&str; 3] = ["problems", "solutions", "testdata"];

pub struct Imported {
    /// The problem's folder, or the source of a flat problem.
    pub path: PathBuf,
    /// The path of the solution without its extension, whether or not there is one yet.
    pub source_stem: PathBuf,
    /// The number of samples written, or `None` if the problem was there already.
    pub samples: Option<usize>,
    pub warnings: Vec<Warning>,
}

impl Imported {
    /// A problem in a folder, with nothing written for it so far.
    fn in_folder(path: PathBuf) -> Self {
        let source_stem = path.join("solutions").join("main");
        Self {
            path,
            source_stem,
            samples: None,
            warnings: Vec::new(),
        }
    }

    /// The same for a flat problem.
    fn flat(folder: &Path, stem: &str, template: Option<&Template>) -> Self {
        let source_stem = folder.join(stem);
        let extension = template.map_or("", |template| &template.extension);
        let path = source_stem.with_added_extension(extension);
        Self {
            path,
            source_stem,
            samples: None,
            warnings: Vec::new(),
        }
    }

    /// The problem's solution, in any language. Of several, it is the one that was saved last.
    pub fn source(&self) -> Option<PathBuf> {
        let stem = name_of(&self.source_stem);
        let is_own = |name: &str| {
            let name = Path::new(name);
            stem_of(name).eq_ignore_ascii_case(&stem) && source_files::looks_like_source(name)
        };
        let mut found = RealDisk.newest_first(self.source_stem.parent()?, &is_own);
        // The template may be in a language whose extension is not a usual one.
        if self.path.is_file() {
            found.push(self.path.clone());
        }
        found.into_iter().next()
    }
}

impl Import {
    /// Writes a self-contained problem below `root`. The problems of a contest share a folder.
    pub fn write_folder(&self, root: &Path, template: Option<&Template>) -> Result<Imported> {
        self.check_size()?;
        // An earlier import lies one folder deep if it came alone, and two if with its contest.
        let below = |folder: &Path| listing::entries(folder).unwrap_or_default();
        for outer in below(root) {
            for folder in below(&outer).into_iter().chain([outer]) {
                if self.was_imported_as(&folder.join("problem.toml")) {
                    return Ok(Imported::in_folder(folder));
                }
            }
        }
        let parent = match (&self.group, &self.batch) {
            (Some(contest), Some(batch)) if batch.size > 1 => root.join(safe_name(contest)),
            _ => root.to_owned(),
        };
        let name = safe_name(&self.name);
        let mut folder = parent.join(&name);
        for number in 2.. {
            if !files::is_taken(&folder) {
                break;
            }
            folder = parent.join(format!("{name}-{number}"));
        }

        let mut warnings = Vec::new();
        let manifest = self.manifest("interactor.cpp", &mut warnings);
        let draft = folders::draft_in(&parent).at(&parent)?;
        let solutions = draft.path().join("solutions");
        fs::create_dir(&solutions).at(&parent)?;
        let mut contents = self.samples(&draft.path().join("testdata").join("sample"), "");
        contents.push((draft.path().join("problem.toml"), manifest.into()));
        if let Some(template) = template {
            let source = solutions.join("main").with_extension(&template.extension);
            contents.push((source, self.source_from(template)));
        }
        write_new_files(&contents)?;
        // This fails rather than replace a folder that has been filled meanwhile.
        fs::rename(draft.path(), &folder).at(&folder)?;
        Ok(Imported {
            samples: Some(self.tests.len()),
            warnings,
            ..Imported::in_folder(folder)
        })
    }

    /// Writes `a.cpp`, `a-1.in`, `a-1.ans` and `a.problem.toml` into `folder`. An existing `a.cpp`
    /// is taken for the user's attempt at this problem, and is left as it is.
    pub fn write_flat(&self, folder: &Path, template: Option<&Template>) -> Result<Imported> {
        self.check_size()?;
        for path in listing::entries(folder)? {
            if let Some(stem) = rules_file::stem_in(&path)
                && self.was_imported_as(&path)
            {
                return Ok(Imported::flat(folder, &stem, template));
            }
        }
        let stem = self.flat_stem(folder);
        let manifest_path = rules_file::file_named(folder, &stem);
        let imported = Imported::flat(folder, &stem, template);
        let mut warnings = Vec::new();
        let manifest = self.manifest(&format!("{stem}-interactor.cpp"), &mut warnings);
        let mut contents = vec![(manifest_path, manifest.into())];
        contents.extend(self.samples(folder, &format!("{stem}-")));
        if let Some(template) = template
            && !files::is_taken(&imported.path)
        {
            contents.push((imported.path.clone(), self.source_from(template)));
        }
        write_new_files(&contents)?;
        Ok(Imported {
            samples: Some(self.tests.len()),
            warnings,
            ..imported
        })
    }

    /// The first of `a`, `a-title`, `a-title-v2` and so on that no other problem uses in `folder`.
    fn flat_stem(&self, folder: &Path) -> String {
        let is_usable = |stem: &String| {
            let manifest = rules_file::file_named(folder, stem);
            let samples = self.samples(folder, &format!("{stem}-"));
            let has_samples = samples.iter().any(|(path, _)| files::is_taken(path));
            let own = (self.name.as_str(), self.url.as_deref().unwrap_or_default());
            let is_other =
                |(title, url): &(String, String)| !address::is_same_problem((title, url), own);
            let is_other_in_cph = cph_file::pages(folder, stem).iter().any(is_other);
            !has_samples && !files::is_taken(&manifest) && !is_other_in_cph
        };
        let name = safe_name(&self.name);
        let numbered = (2..).map(|number| format!("{name}-v{number}"));
        let stems = letter_in(&self.name).into_iter().chain([name.clone()]);
        stems.chain(numbered).find(is_usable).unwrap_or_default()
    }

    fn check_size(&self) -> Result<()> {
        if self.tests.len() > MAX_CASES {
            return Err(Error::new(format!("more than {MAX_CASES} samples")));
        }
        Ok(())
    }

    /// The paths and contents of `PREFIX1.in`, `PREFIX1.ans` and so on.
    fn samples(&self, folder: &Path, prefix: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let mut contents = Vec::new();
        for (number, test) in (1..).zip(&self.tests) {
            for (extension, text) in [("in", &test.input), ("ans", &test.output)] {
                let path = folder.join(format!("{prefix}{number}.{extension}"));
                contents.push((path, text.clone().into()));
            }
        }
        contents
    }

    fn source_from(&self, template: &Template) -> Vec<u8> {
        template.filled(&self.name, self.url.as_deref().unwrap_or_default())
    }
}

fn write_new_files(contents: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let files = contents.iter();
    write::write(files.map(|(path, bytes)| (path, bytes.as_slice(), Existing::Refuse)))?;
    Ok(())
}

/// A title as a file's name: lower-case letters and digits of any script, joined by hyphens.
fn safe_name(title: &str) -> String {
    let title = shorten(title, 200).to_lowercase();
    let words = title.split(|c: char| !c.is_alphanumeric());
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_end_matches('-');
    if name.is_empty() {
        "problem".to_owned()
    } else if RESERVED_NAMES.contains(&name) || unfit_for_windows(name).is_some() {
        format!("{name}-1")
    } else {
        name.to_owned()
    }
}

/// The problem's letter in its contest, in lower case, if the title starts with one.
fn letter_in(title: &str) -> Option<String> {
    let title = title.trim().trim_start_matches("Problem ");
    let (letter, rest) = title.split_at(title.find(|c: char| !c.is_ascii_alphanumeric())?);
    let is_letter = letter.len() <= 3
        && letter.starts_with(|c: char| c.is_ascii_uppercase())
        && rest.trim_start().starts_with(['.', '-', ':', ')', '–']);
    is_letter.then(|| letter.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_title_gives_a_safe_name() {
        assert_eq!(safe_name("A. Two Sums (easy)"), "a-two-sums-easy");
        assert_eq!(safe_name("../../.ssh\0/x"), "ssh-x");
        assert_eq!(safe_name("Задача 猫"), "задача-猫");
        assert_eq!(safe_name("???"), "problem");
        assert_eq!(safe_name("NUL"), "nul-1");
        assert_eq!(safe_name("Solutions"), "solutions-1");
        assert_eq!(safe_name(&"猫".repeat(999)).len(), 60);
    }

    #[test]
    fn a_letter_is_short_and_set_off_from_the_title() {
        for (title, letter) in [
            ("A. Watermelon", Some("a")),
            ("A - Watermelon", Some("a")),
            ("Problem B2: Hard", Some("b2")),
            ("A Tale", None),
            ("Trees: Hard", None),
        ] {
            assert_eq!(letter_in(title).as_deref(), letter, "{title}");
        }
    }
}
