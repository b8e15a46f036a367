//! Programs as source code, with the settings that they are built with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::Signature;
use super::error::Place;

/// Everything that is needed to build a program.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// A source file, or a folder of them.
    pub path: PathBuf,
    /// Text to build in place of the file at `path`. That file's name and neighbours still count.
    pub text: Option<Arc<[u8]>>,
    /// The name of the language, if the extension is not to decide.
    pub language: Option<String>,
    /// The main file or class, if it is not to be guessed.
    pub entry: Option<String>,
    /// An ICPC package's `include/` folder. Its files for the language are copied over the sources.
    pub overlay: Option<PathBuf>,
    /// Files that are put beside the sources.
    pub resources: Vec<PathBuf>,
    /// If set, the path by which the program is started ends in its path below this folder.
    pub seen_from: Option<PathBuf>,
    /// The contents that the build is to see at these absolute paths, whatever is on disk.
    pub given_files: Arc<[(PathBuf, Vec<u8>)]>,
    /// The name that a tool's working folder must have, if the tool may look at it.
    pub working_folder_name: Option<String>,
    /// Replacements for `{{name}}` in the sources.
    pub constants: Arc<Constants>,
    /// Files beside a generator that it may read, whether or not its source names them.
    pub data_files: Arc<[PathBuf]>,
    /// The files that supply `main`, in a problem whose solutions are functions.
    pub grader: Option<Arc<GraderFiles>>,
    /// The method to call, in a problem whose solutions are classes. The build adds a driver.
    pub signature: Option<Arc<Signature>>,
    pub file_access: FileAccess,
    pub package_flags: PackageFlags,
    pub user_flags: Arc<UserFlags>,
    /// The cargo project of which this source is a binary, if it is to be built as that project
    /// says. Its crates are downloaded if need be.
    pub cargo_project: Option<PathBuf>,
    /// Whether a folder's `build` and `run` scripts are used. They never are for a solution.
    pub scripts: bool,
}

/// A problem's constants by name. An integer is written in plain digits.
pub type Constants = BTreeMap<String, String>;

/// The files that are built with each solution, in a problem whose solutions are functions.
#[derive(Clone, Debug)]
pub struct GraderFiles {
    /// The files for each language. The first source in a list holds the entry point.
    pub by_language: BTreeMap<String, Vec<PathBuf>>,
    /// The module name by which the grader imports the solution, if its sources do not show that.
    pub module: Option<String>,
    pub constants: Arc<Constants>,
}

impl GraderFiles {
    pub fn of(&self, language: &str) -> Option<&[PathBuf]> {
        match self.by_language.get(language) {
            Some(files) => Some(files),
            // PyPy runs Python's sources.
            None if language == "pypy" => self.of("python"),
            None => None,
        }
    }
}

/// What the command line adds to a solution.
#[derive(Clone, Debug, Default)]
pub struct UserFlags {
    pub defines: Vec<(String, Option<String>)>,
    pub words: Vec<String>,
    /// Environment variables for the program's runs. They do not affect its build.
    pub variables: BTreeMap<String, String>,
    /// The program is built for a debugger.
    pub keeps_symbols: bool,
}

/// Which other files a program may be built from. Test data is never among them.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum FileAccess {
    /// Any file that it refers to, or that its language would find. This is for the user's and the
    /// setter's programs.
    #[default]
    Any,
    /// Only the files that it names by a path, so that a package's submissions are not taken for
    /// each other's modules.
    Paths,
    /// Only its author's files. It is one of many submissions in a folder.
    Submission(Arc<Submissions>),
    /// No other file, since the program is to be submitted as it is.
    Alone,
}

/// A folder of many people's submissions. All paths here are absolute, with links resolved.
#[derive(Debug, PartialEq)]
pub struct Submissions {
    pub root: PathBuf,
    /// The folders that directly hold a whole program.
    pub folders: BTreeSet<PathBuf>,
    /// The sources in subfolders that have no entry point, and so are libraries.
    pub modules: BTreeSet<PathBuf>,
    /// For each source that starts one person's program, the folder whose files it may use.
    pub own_folders: BTreeMap<PathBuf, PathBuf>,
}

/// How a package's own tools would build a program.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PackageFlags {
    /// Python is run with PyPy.
    pub pypy: bool,
    pub cpp: Option<CppStandard>,
    /// The program is linked with the GNU multiple precision library.
    pub gmp: bool,
    /// The program gets the macros and flags of CMS and task-maker, such as `EVAL`.
    pub cms: bool,
    /// Rust is first tried in the 2015 edition, which is what a plain `rustc` takes.
    pub rust_2015: bool,
}

/// A C++ standard, by the last two digits of its year.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CppStandard {
    /// Only this standard is used, unless the compiler is too old for it.
    Fixed(u32),
    /// If a program does not compile under this standard, the default one is tried too.
    Preferred(u32),
}

impl CppStandard {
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
    /// The protocol of the cph extension: the checker gets the input and the output, and accepts by
    /// exiting with 0.
    Cph,
    /// The protocol of AtCoder's heuristic contests. The checker gets the input and the output, the
    /// interactor starts the solution itself, and either prints `Score = N`.
    Atcoder,
}

impl std::str::FromStr for Protocol {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "icpc" => Ok(Self::Icpc),
            "testlib" => Ok(Self::Testlib),
            "cms" => Ok(Self::Cms),
            "atcoder" => Ok(Self::Atcoder),
            _ => Err(format!(
                "unknown protocol `{name}`: use icpc, testlib, cms or atcoder"
            )),
        }
    }
}

/// A checker, an interactor or a validator.
#[derive(Clone, Debug)]
pub struct Tool {
    pub program: Program,
    pub protocol: Protocol,
    /// Where the problem or a flag names this program.
    pub place: Place,
    /// Whether this is a CMS manager, inside the script that obeys [`Self::PIPES_VARIABLE`].
    pub is_manager: bool,
    /// How many copies of the solution an interactor talks to at once. With more than one, its
    /// arguments end with two named pipes for each: from that copy, and to it.
    pub processes: usize,
    /// An interactor in the atcoder protocol wants the input's path as its first argument, and not
    /// the input on stdin. Those of the earliest contests do.
    pub takes_input_path: bool,
}

impl Tool {
    /// Each process of a solution needs a supervisor and a thread of the judge's.
    pub const MAX_PROCESSES: usize = 64;

    /// If this variable is `probe`, a manager's script only finds out whether the manager writes
    /// to its first pipe, and then exits with 1. If it is `swapped`, that pipe leads to the solution.
    pub const PIPES_VARIABLE: &str = "JUDGE_PIPES";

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
            is_manager: false,
            processes: 1,
            takes_input_path: false,
        }
    }
}
