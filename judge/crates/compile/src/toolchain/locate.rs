//! Finding the real program behind a name. A version manager, such as pyenv or rustup, puts a
//! *shim* on the `PATH` in its place: a small program that picks a version and starts it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use judge_base::cache::{Cache, Key};
use judge_base::sys::{SYSTEM, System, env, files, programs};

use super::compiler::has_any_prefix;
use super::executable::size_and_time;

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

pub fn locate(name: &str, cache: &Cache) -> Option<PathBuf> {
    if SYSTEM == System::Windows && name == "python3" {
        return windows_python();
    }
    // A version manager runs outside the sandbox, so only a shim on the user's PATH is followed.
    let folders = env::search_path("PATH");
    let is_on_path = |path: &Path| folders.iter().any(|folder| path.parent() == Some(folder));
    let file_name = name.rsplit(std::path::is_separator).next()?;
    on_path(name).find_map(|path| match manager_of(&path) {
        Some(manager) if is_on_path(&path) => shim_target(&manager, file_name, cache),
        _ => Some(path),
    })
}

/// Asks the manager which program a shim starts. A shim can take longer than the run behind it, so
/// the answer is cached.
fn shim_target(manager: &Path, name: &str, cache: &Cache) -> Option<PathBuf> {
    let key = version_choice_key(manager, name)?;
    let as_target = |bytes: Vec<u8>| programs::at(&env::printed_path(bytes.trim_ascii()));
    if let Some(target) = cache.read_note(key).and_then(as_target) {
        return Some(target);
    }
    let answer = ask(Command::new(manager).args(["which", name]))?;
    cache.write_note(key, &answer.stdout);
    as_target(answer.stdout)
}

fn ask(command: &mut Command) -> Option<Output> {
    command.stdin(Stdio::null()).output().ok()
}

/// A hash of all that the manager's choice of a version may depend on.
fn version_choice_key(manager: &Path, name: &str) -> Option<Key> {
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
        .filter_map(|file| Some((size_and_time(&file)?, file)))
        .collect();
    let mut variables: Vec<_> = std::env::vars_os().collect();
    variables.retain(|(name, _)| has_any_prefix(name, &VERSION_VARIABLES));
    variables.sort();
    Some(Key::of("shim").with_value((manager, name, here, stamps, variables)))
}

fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    // ccache would want to write outside the build, and hide the compiler's version.
    let is_named_outright = name.contains(std::path::is_separator);
    programs::named(name)
        .filter(move |path| is_named_outright || !path.iter().any(|part| part == "ccache"))
}

/// Finds Python 3 on Windows, where each of its names may be missing, a stub that opens the store,
/// or Python 2.
fn windows_python() -> Option<PathBuf> {
    const PRINT_OWN_PATH: &str = "import sys; sys.stdout.buffer.write(sys.executable.encode())";
    let names = [("python3", None), ("python", None), ("py", Some("-3"))];
    let mut candidates = names
        .into_iter()
        .flat_map(|(name, flag)| on_path(name).map(move |path| (path, flag)));
    candidates.find_map(|(path, flag)| {
        let script = ["-I", "-c", PRINT_OWN_PATH];
        let answer = ask(Command::new(path).args(flag).args(script))?;
        if !answer.status.success() {
            return None;
        }
        programs::at(&env::printed_path(&answer.stdout))
    })
}

/// The version manager that this file is a shim of, if it is a shim.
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
    let installed = own.iter().find_map(|path| programs::at(path));
    installed.or_else(|| on_path(name).next())
}
