//! Source code that can be built, and the problem's own programs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::Signature;
use super::error::Place;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// A source file, or a folder of them.
    pub path: PathBuf,
    /// Stands in for the text of the file at `path`, whose name and neighbours still count.
    pub text: Option<Arc<[u8]>>,
    /// Overrides what the extensions say.
    pub language: Option<String>,
    /// Overrides the choice of main file or class.
    pub entry: Option<String>,
    /// An ICPC `include/` folder, whose part for the language is laid over the sources.
    pub overlay: Option<PathBuf>,
    /// Files that are put beside the sources.
    pub resources: Vec<PathBuf>,
    /// The path by which it is started shows where it lies below this folder.
    pub seen_from: Option<PathBuf>,
    /// Files that it finds at these real paths, whatever lies there.
    pub given_files: Arc<[(PathBuf, Vec<u8>)]>,
    /// Replacements for `{{name}}` in the sources.
    pub constants: Arc<Constants>,
    /// Files beside a generator that it may read, whether or not its source names them.
    pub data_files: Arc<[PathBuf]>,
    /// Makes a solution of a function problem into a program.
    pub grader: Option<Arc<GraderFiles>>,
    /// Gives a class with no entry point a driver.
    pub signature: Option<Arc<Signature>>,
    pub reach: Reach,
    pub dialect: Dialect,
    pub own_flags: Arc<OwnFlags>,
    /// A folder's `build` and `run` scripts are obeyed. Never so for solutions.
    pub scripts: bool,
}

/// By name. An integer is in plain digits.
pub type Constants = BTreeMap<String, String>;

/// What a function problem builds with each solution.
#[derive(Clone, Debug)]
pub struct GraderFiles {
    /// The first source of each holds the entry point.
    pub by_language: BTreeMap<String, Vec<PathBuf>>,
    /// The name under which they import the solution, where their sources leave that in doubt.
    pub module: Option<String>,
    pub constants: Arc<Constants>,
}

impl GraderFiles {
    pub fn of(&self, language: &str) -> Option<&[PathBuf]> {
        let own = self.by_language.get(language);
        own.or_else(|| {
            self.by_language
                .get("python")
                .filter(|_| language == "pypy")
        })
        .map(Vec::as_slice)
    }
}

/// What the command line adds to a build.
#[derive(Clone, Debug, Default)]
pub struct OwnFlags {
    pub defines: Vec<(String, Option<String>)>,
    pub words: Vec<String>,
    /// It is built for a debugger.
    pub keeps_symbols: bool,
}

/// Which files beyond its own a program may be built from. Test data is never among them.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Reach {
    /// Whatever it refers to, or its language would find: it is the user's or the setter's own.
    #[default]
    Own,
    /// Only what it names by a path. A package's submissions are not each other's modules.
    Paths,
    /// It is one of a folder of submissions, and has only its author's files.
    Submission(Arc<Submissions>),
    /// Nothing: it is to be submitted as it is.
    Alone,
}

/// Real paths.
#[derive(Debug, PartialEq)]
pub struct Submissions {
    pub root: PathBuf,
    /// Those that directly hold a whole program.
    pub folders: BTreeSet<PathBuf>,
    /// Sources in subfolders that do nothing when started, and so are nobody's answer.
    pub modules: BTreeSet<PathBuf>,
    /// For each source that starts one person's program, the folder whose files it may use.
    pub own_folders: BTreeMap<PathBuf, PathBuf>,
}

/// How a package's own tools would build a program.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dialect {
    pub pypy: bool,
    pub cpp: Option<Standard>,
    /// It is linked with the GNU multiple precision library.
    pub gmp: bool,
}

/// A C++ standard, by the last two digits of its year.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standard {
    /// This or nothing, unless the compiler is too old for it.
    Fixed(u32),
    /// What fails to compile under it is tried under the built-in one too.
    Preferred(u32),
}

impl Standard {
    pub fn year(self) -> u32 {
        match self {
            Self::Fixed(year) | Self::Preferred(year) => year,
        }
    }
}

impl Program {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }
}

/// How a checker, interactor or validator is called, and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Icpc,
    Testlib,
    Cms,
    /// The cph extension's: it gets the input and the output, and accepts by exiting with 0.
    Cph,
}

impl std::str::FromStr for Protocol {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "icpc" => Ok(Self::Icpc),
            "testlib" => Ok(Self::Testlib),
            "cms" => Ok(Self::Cms),
            _ => Err(format!(
                "unknown protocol `{name}`: use icpc, testlib or cms"
            )),
        }
    }
}

/// A program that belongs to the problem.
#[derive(Clone, Debug)]
pub struct Tool {
    pub program: Program,
    pub protocol: Protocol,
    /// Where the problem, or a flag, names it.
    pub place: Place,
}

impl Tool {
    pub fn new(path: impl Into<PathBuf>, protocol: Protocol) -> Self {
        let program = Program {
            scripts: true,
            ..Program::at(path)
        };
        let place = Place::file(&program.path);
        Self {
            program,
            protocol,
            place,
        }
    }
}
