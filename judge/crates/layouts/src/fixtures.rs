//! What the tests of all package readers share: a package in a temporary folder, and one-line
//! summaries of what was read from it, to compare with the rows of a table.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::model::paths::name_of;
use judge_base::model::{
    Description, Expectation, Faults, Id, Input, Language, Languages, Member, Origin, Solution,
};

type ReadLayout = fn(&mut Description, &Path) -> Result<(), Faults>;

pub struct TestPackage {
    /// Holds the package's folder, so a test may write beside the package too.
    parent: tempfile::TempDir,
    reader: ReadLayout,
}

impl TestPackage {
    pub fn new(reader: ReadLayout) -> Self {
        let parent = tempfile::tempdir().unwrap();
        Self { parent, reader }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.parent.path().join("package").join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    /// Replaces text that must be in the file.
    #[track_caller]
    pub fn amend(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} has no `{old}`");
        self.write(name, text.replace(old, new))
    }

    fn try_read(&self) -> Result<Description, Faults> {
        let languages = [
            ("cpp", "cpp", "cpp"),
            ("c", "c", "c"),
            ("python", "py", "python3"),
            ("shell", "sh", "bash"),
        ];
        let languages = languages.map(|(name, extension, icpc_code)| Language {
            icpc_code: Some(icpc_code.to_owned()),
            name: name.to_owned(),
            extensions: vec![extension.to_owned()],
            ..Language::default()
        });
        let languages = Arc::new(Languages(languages.to_vec()));
        let mut problem = Description::new(Id::new("package"), Origin::default(), languages);
        (self.reader)(&mut problem, &self.parent.path().join("package"))?;
        Ok(problem)
    }

    #[track_caller]
    pub fn read(&self) -> Description {
        self.try_read().unwrap()
    }

    /// Asserts that reading fails with an error that names the file and the cause.
    #[track_caller]
    pub fn is_refused(&self, file: &str, cause: &str) {
        let Err(faults) = self.try_read() else {
            panic!("the package was read, despite `{cause}`");
        };
        let text = faults[0].to_string();
        assert!(text.contains(file) && text.contains(cause), "{text}");
    }

    /// Asserts that the only warning that fails a run has this text. With `None`, none fails it.
    #[track_caller]
    pub fn fails_runs(&self, text: Option<&str>) {
        let mut warnings = self.read().warnings;
        warnings.retain(|it| it.fails_run(false));
        let as_expected = match (&warnings[..], text) {
            ([], None) => true,
            ([only], Some(text)) => only.message.contains(text),
            _ => false,
        };
        assert!(as_expected, "{text:?}: {warnings:#?}");
    }

    /// Asserts that reading gives one warning with each of these texts, and no other.
    #[track_caller]
    pub fn warns(&self, expected: &[&str]) {
        let warnings = self.read().warnings;
        for text in expected {
            let is_given = warnings.iter().any(|it| it.message.contains(text));
            assert!(is_given, "no `{text}` in {warnings:#?}");
        }
        assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    }
}

#[track_caller]
pub fn solution<'a>(problem: &'a Description, id: &str) -> &'a Solution {
    let found = problem.solutions.iter().find(|it| it.id.as_str() == id);
    found.expect(id)
}

/// Each case as `ID: FILE`, or as `ID: GENERATOR ARGUMENTS`.
pub fn inputs(problem: &Description) -> Vec<String> {
    let cases = problem.cases.iter().map(|case| match &case.input {
        Input::Stored(path) => format!("{}: {}", case.id, name_of(path)),
        Input::Generated(recipe) => format!("{}: {}", case.id, recipe.to_string().trim_end()),
    });
    cases.collect()
}

/// Each rule as `SCOPE: PERMITTED, some REQUIRED`, and then the expectation's other demands.
pub fn demands(expectation: &Expectation) -> String {
    let mut parts = Vec::new();
    for rule in &expectation.rules {
        let mut part = rule.permitted.to_string();
        if let Some(scope) = &rule.scope {
            part = format!("{}: {part}", scope.pattern);
        }
        if !rule.required.is_empty() {
            part += &format!(", some {}", rule.required);
        }
        parts.push(part);
    }
    if let Some(overall) = &expectation.overall {
        parts.push(format!("overall {}", overall.verdicts));
        parts.extend(overall.short_of.map(|score| format!("short of {score}")));
    }
    parts.extend(expectation.score.map(|range| format!("scores {range:?}")));
    for (group, (least, most)) in &expectation.group_scores {
        parts.push(format!("{group} scores {least:.1} to {most:.1}"));
    }
    parts.join("; ")
}

/// Each group below the root as `ID AGGREGATE of MAXIMUM`, with `INDEX=WORTH` for each of its own
/// cases, and with the indices of the cases that it requires.
pub fn groups(problem: &Description) -> Vec<String> {
    let mut lines = Vec::new();
    for group in problem.scoring.tree().unwrap().flatten().split_off(1) {
        let mut line = format!("{} {:?}", group.id, group.aggregate);
        line.extend(group.max_score.map(|score| format!(" of {score}")));
        for member in &group.members {
            let (case, scale) = match *member {
                Member::Case(case) => (case, 1.0),
                Member::Scaled(case, scale) => (case, scale),
                Member::Group(_) => continue,
            };
            let worth = problem.cases[case].rules.worth.accepted * scale;
            line += &format!(" {case}={worth}");
        }
        if !group.requires.is_empty() {
            line += &format!(" requires {:?}", group.requires);
        }
        if group.uncounted {
            line += " uncounted";
        }
        lines.push(line);
    }
    lines
}
