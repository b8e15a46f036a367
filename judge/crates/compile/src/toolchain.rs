//! Finding the real compiler or interpreter behind a name, without starting it.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use super::compiler::{self, BOUNDS, run_compiler};
use super::installation::installation_around;
use super::{BuildError, reads};
use judge_base::cache::{Cache, Key};
use judge_base::model::Language;
use judge_base::model::paths::name_of;
use judge_base::sys::files::RealPath;
use judge_base::sys::{SYSTEM, System, env, files, interrupt, listing, programs};
use judge_exec::{Access, Bounds, Probes, Profile, Request};

/// The files and variables by which version managers choose a version.
const VERSION_FILES: [&str; 9] = [
    ".python-version",
    ".node-version",
    ".ruby-version",
    ".java-version",
    ".go-version",
    ".tool-versions",
    "mise.toml",
    "rust-toolchain",
    "rust-toolchain.toml",
];
const VERSION_VARIABLES: [&str; 5] = ["PYENV_", "RUSTUP_", "ASDF_", "MISE_", "PATH"];

#[derive(Clone, Debug)]
pub struct Executable {
    /// Links are kept: a virtual environment is told by the name that its Python is called by.
    pub path: PathBuf,
    real: PathBuf,
    /// Changes when the file does, and so stands for its version.
    pub identity: Key,
}

pub struct Toolchains {
    cache: Arc<Cache>,
    found: Mutex<HashMap<String, Option<Executable>>>,
}

impl Toolchains {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self {
            cache,
            found: Mutex::default(),
        }
    }

    pub fn find(&self, name: &str) -> Result<Executable, BuildError> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let known = found
            .entry(name.to_owned())
            .or_insert_with(|| self.search(name));
        known.clone().ok_or_else(|| {
            BuildError::Unavailable(format!("`{name}` is not installed, or not on the PATH"))
        })
    }

    /// The first line that the language's tool says of itself. This does start it.
    pub fn version(&self, language: &Language) -> Option<String> {
        let fallback = [language.tools().next()?.clone(), "--version".to_owned()];
        let (name, args) = language.version.split_first().or(fallback.split_first())?;
        let draft = self.cache.draft().ok()?;
        let tool = self.find(name).ok()?;
        let read = [
            tool.installation(),
            reads::toolchains().to_vec(),
            language.read.clone(),
        ]
        .concat();

        let request = Request {
            argv: [tool.path.into()]
                .into_iter()
                .chain(args.iter().map(Into::into))
                .collect(),
            env: compiler::environment(Profile::Build, draft.path.as_os_str())
                .into_iter()
                .collect(),
            folder: draft.path.clone().into(),
            preloaded: 0,
            bounds: Bounds {
                wall: Duration::from_secs(20),
                ..BOUNDS
            },
            access: Access {
                read: read.into_iter().map(OsString::from).collect(),
                ..Access::default()
            },
            files: Vec::new(),
            probes: Probes::default(),
        };
        let (_, said) = run_compiler(Profile::Build, &request, &interrupt::interrupted).ok()?;
        let line = said.lines().find(|line| {
            line.contains(|c: char| c.is_ascii_digit())
                && !["warning", "error"].iter().any(|word| line.contains(word))
        })?;
        Some(line.trim_start_matches("info:").trim().to_owned())
    }

    fn search(&self, name: &str) -> Option<Executable> {
        // A manager runs unconfined, so only one on the user's own PATH is asked.
        let is_on_path = |path: &Path| {
            env::search_path("PATH")
                .iter()
                .any(|folder| path.parent() == Some(folder))
        };
        let path = if SYSTEM == System::Windows && name == "python3" {
            windows_python()?
        } else {
            on_path(name).find_map(|path| match manager_of(&path) {
                Some(manager) if is_on_path(&path) => {
                    self.ask(&manager, name.rsplit(std::path::is_separator).next()?)
                }
                _ => Some(path),
            })?
        };
        let real = path.real().unwrap_or(path.clone());
        log::debug!("`{name}` is {}", real.display());
        let identity = Key::of("executable").with_value((&path, &real, stamp(&real)));
        Some(Executable {
            path,
            real,
            identity,
        })
    }

    /// A shim can cost more than the run behind it, so its target is asked for once.
    fn ask(&self, manager: &Path, name: &str) -> Option<PathBuf> {
        let here = std::env::current_dir().unwrap_or_default();
        let home = std::env::home_dir().unwrap_or_default();
        let rustup = std::env::var_os("RUSTUP_HOME").map_or(home.join(".rustup"), PathBuf::from);
        let root = manager.parent()?.parent()?;
        let pyenv = std::env::var_os("PYENV_ROOT").map_or(home.join(".pyenv"), PathBuf::from);
        let folders = here.ancestors().chain([home.as_path()]);
        let files = folders.flat_map(|folder| VERSION_FILES.map(|file| folder.join(file)));
        let global = [
            root.join("version"),
            root.join("versions"),
            pyenv.join("version"),
            pyenv.join("versions"),
            rustup.join("settings.toml"),
            home.join(".config/mise/config.toml"),
        ];
        let stamps: Vec<_> = files
            .chain(global)
            .filter_map(|file| Some((stamp(&file)?, file)))
            .collect();
        let matters = |name: &OsStr| {
            VERSION_VARIABLES
                .iter()
                .any(|v| name.as_encoded_bytes().starts_with(v.as_bytes()))
        };
        let mut variables: Vec<_> = std::env::vars_os()
            .filter(|(name, _)| matters(name))
            .collect();
        variables.sort();
        let key = Key::of("shim").with_value((manager, name, here, stamps, variables));

        let as_target = |bytes: Vec<u8>| {
            Some(env::printed_path(bytes.trim_ascii())).and_then(|path| programs::at(&path))
        };
        self.cache.read_note(key).and_then(as_target).or_else(|| {
            let mut command = Command::new(manager);
            let answer = command
                .args(["which", name])
                .stdin(Stdio::null())
                .output()
                .ok()?;
            self.cache.write_note(key, &answer.stdout);
            as_target(answer.stdout)
        })
    }
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    // ccache would want to write outside the build, and hide the compiler's version.
    let is_named_outright = name.contains(std::path::is_separator);
    programs::named(name)
        .filter(move |path| is_named_outright || !path.iter().any(|part| part == "ccache"))
}

/// Each of its names there may be missing, a stub that points to the store, or Python 2.
fn windows_python() -> Option<PathBuf> {
    const QUESTION: &str = "import sys; sys.stdout.buffer.write(sys.executable.encode())";
    let names = [("python3", None), ("python", None), ("py", Some("-3"))];
    let mut candidates = names
        .into_iter()
        .flat_map(|(name, flag)| on_path(name).map(move |path| (path, flag)));
    candidates.find_map(|(path, flag)| {
        let answer = Command::new(path)
            .args(flag)
            .args(["-I", "-c", QUESTION])
            .stdin(Stdio::null())
            .output()
            .ok()?;
        programs::at(&env::printed_path(&answer.stdout)).filter(|_| answer.status.success())
    })
}

/// The version manager that a file is a shim of: pyenv, asdf, rustup and their like.
fn manager_of(path: &Path) -> Option<PathBuf> {
    let folder = path.parent()?;

    if let Some(rustup) = programs::at(&folder.join("rustup"))
        && files::identity(&rustup).ok() == files::identity(path).ok()
    {
        return Some(rustup);
    }
    if !folder.ends_with("shims") {
        return None;
    }
    let root = folder.parent()?;
    let name = root.file_name()?.to_str()?.trim_start_matches('.');
    let own = ["bin", "libexec"].map(|part| root.join(part).join(name));
    own.into_iter()
        .filter_map(|path| programs::at(&path))
        .chain(on_path(name))
        .next()
}

impl Executable {
    /// The files beside a user's script, which it may well read its settings from.
    pub fn companions(&self) -> Vec<PathBuf> {
        const MOST: usize = 200;
        const LARGEST: u64 = 1 << 20;
        let is_script = files::is_script(&self.real);
        let Some(folder) = self
            .real
            .parent()
            .filter(|_| is_script && !self.real.starts_with("/usr"))
        else {
            return Vec::new();
        };
        let mut beside = judge_base::sys::listing::entries(folder).unwrap_or_default();
        beside.retain(|path| {
            path.metadata()
                .is_ok_and(|file| file.is_file() && file.len() <= LARGEST)
        });
        beside.truncate(MOST);
        beside
    }

    /// Where an interpreter's packages are installed.
    pub fn package_folders(&self) -> Vec<PathBuf> {
        let prefix = self
            .path
            .ancestors()
            .nth(2)
            .filter(|_| name_of(&self.path).starts_with("py"));
        let libraries = prefix
            .into_iter()
            .flat_map(|prefix| ["lib", "local/lib"].map(|lib| prefix.join(lib)));
        let versions = libraries.flat_map(|lib| listing::entries(&lib).unwrap_or_default());
        let folders = versions
            .flat_map(|version| ["site-packages", "dist-packages"].map(|name| version.join(name)));
        let on_windows = self
            .path
            .ancestors()
            .skip(1)
            .take(2)
            .filter(|_| SYSTEM == System::Windows)
            .map(|prefix| prefix.join("Lib/site-packages"));
        folders
            .chain(on_windows)
            .filter(|folder| folder.is_dir())
            .collect()
    }

    /// On a Mac, `g++` is too.
    pub fn is_clang(&self) -> bool {
        name_of(&self.real).contains("clang") || SYSTEM == System::MacOs && self.is_systems()
    }

    /// Windows finds DLLs through the `PATH`, on which another toolchain's namesakes may come first.
    pub fn offer_libraries(&self, variables: &mut BTreeMap<OsString, OsString>) {
        if let (System::Windows, Some(folder)) = (SYSTEM, self.path.parent()) {
            env::put_first_on_path(variables, folder);
        }
    }

    pub fn is_systems(&self) -> bool {
        self.real.starts_with("/usr/bin")
    }

    /// What it needs to read in order to run.
    pub fn installation(&self) -> Vec<PathBuf> {
        let mut folders: Vec<_> = [&self.path, &self.real]
            .iter()
            .filter_map(|path| Some(path.parent()?.to_owned()))
            .collect();
        // A virtual environment made of copies names its base only here.
        let venv = folders
            .iter()
            .find_map(|bin| fs::read_to_string(bin.join("../pyvenv.cfg")).ok());
        let base = venv
            .iter()
            .flat_map(|text| text.lines())
            .find_map(|line| line.strip_prefix("home = "));
        folders.extend(base.map(PathBuf::from));
        folders.dedup();

        let around = folders
            .iter()
            .flat_map(|folder| installation_around(folder));
        around.chain([self.real.clone()]).collect()
    }
}
