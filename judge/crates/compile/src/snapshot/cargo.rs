//! Building a Rust file that uses the dependencies of the cargo project around it.
//!
//! The file becomes a package of its own, which cargo builds without the network. The builds of the
//! dependencies stay in the language's `{cache}` folder. A contest's tools are instead built by
//! their own manifest.

use std::path::{Path, PathBuf};

use judge_base::model::{Context, Error, FileAccess, Language, Result};
use judge_base::read::clean_bytes;
use judge_base::sys::env;
use judge_base::sys::files::RealPath;
use toml::{Table, Value};

use super::files::{SourceFiles, files_below};

const MANIFEST: &str = "Cargo.toml";
const BUILD: &str = "cargo rustc --offline --release --quiet --bin";
const FOR_RUSTC: &str = "-- --cfg online_judge --emit=link={binary}";

struct CargoManifest {
    folder: PathBuf,
    keys: Table,
}

impl CargoManifest {
    /// The value under these nested keys.
    fn at(&self, path: &[&str]) -> Option<&Value> {
        let top = self.keys.get(path[0])?;
        path[1..].iter().try_fold(top, |value, key| value.get(key))
    }

    fn text_at(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.as_str()
    }
}

/// If the program needs cargo, adds a manifest to its files and returns the language with cargo's
/// command. Returns `None` if plain `rustc` will do.
pub fn prepare(
    mut language: Language,
    files: &mut SourceFiles,
    compiled: &[PathBuf],
    access: &FileAccess,
) -> Result<Option<Language>> {
    let may_use_crates = matches!(access, FileAccess::Any | FileAccess::Alone);
    if !language.has_cargo || language.is_customised || !may_use_crates {
        return Ok(None);
    }
    let manifests = read_manifests(files, compiled)?;
    let nearest_with = |key: &str| manifests.iter().find(|found| found.keys.contains_key(key));
    let Some(package) = nearest_with("package") else {
        return Ok(None);
    };
    let workspace = nearest_with("workspace").unwrap_or(package);
    let mut dependencies = dependencies(package, workspace);
    let patches = patches(workspace);
    let patched = || patches.values().filter_map(Value::as_table).flatten();
    // A program that is to be submitted as it is cannot use the user's local or patched crates.
    dependencies.retain(|name, dependency| {
        let is_own = dependency.get("path").is_some() || patched().any(|(other, _)| other == name);
        let is_allowed = *access == FileAccess::Any || !is_own;
        is_allowed && mentions_crate(files, name)
    });
    if dependencies.is_empty() {
        return Ok(None);
    }
    // Cargo builds an optional dependency only for a feature, and the package here has none.
    for (_, dependency) in &mut dependencies {
        if let Value::Table(keys) = dependency {
            keys.remove("optional");
        }
    }
    let is_patched = *access == FileAccess::Any && !patches.is_empty();
    let mut used = Vec::from_iter(&dependencies);
    if is_patched {
        used.extend(patched());
    }
    for (_, dependency) in used {
        if let Some(folder) = dependency.get("path").and_then(Value::as_str) {
            let paths = [folder.into(), workspace.folder.join(MANIFEST)];
            language.include.extend(paths);
        }
    }

    let main = files.relative(&compiled[0]).to_string_lossy().into_owned();
    let mut manifest = lone_package(package, workspace, main);
    manifest.insert("dependencies".to_owned(), dependencies.into());
    if is_patched {
        manifest.insert("patch".to_owned(), patches.into());
    }
    let place = files.root.join(MANIFEST);
    files.copied.insert(place, manifest.to_string().into());
    let lock = workspace.folder.join("Cargo.lock");
    if lock.is_file() {
        let text = files.read(&lock)?;
        files.copied.insert(files.root.join("Cargo.lock"), text);
    }
    use_cargo(&mut language, &workspace.folder, "main");
    Ok(Some(language))
}

/// The manifest of a package whose only target is the file `main`, in the edition of `package`.
fn lone_package(package: &CargoManifest, workspace: &CargoManifest, main: String) -> Table {
    let own_edition = package.text_at(&["package", "edition"]);
    let shared_edition = workspace.text_at(&["workspace", "package", "edition"]);
    // Cargo's own default is 2015.
    let edition = own_edition.or(shared_edition).unwrap_or("2015");
    toml::toml! {
        [package]
        name = "judged"
        version = "0.0.0"
        edition = edition
        autolib = false
        autobins = false
        build = false
        [workspace]
        [[bin]]
        name = "main"
        path = main
    }
}

/// Adds a whole project to the files, and gives the language the command that builds one of its
/// binaries.
pub fn prepare_project(
    language: &mut Language,
    files: &mut SourceFiles,
    project: &Path,
    binary: &str,
) -> Result<()> {
    let project = project.real().at(project)?;
    files.raise_root_to(&project);
    let mut paths = files_below(&project.join("src"))?;
    let optional = ["Cargo.lock", "build.rs"].map(|name| project.join(name));
    paths.extend(optional.into_iter().filter(|path| path.is_file()));
    for path in paths {
        let text = files.read(&path)?;
        files.copied.insert(path, text);
    }
    let path = project.join(MANIFEST);
    let mut manifest: Table = toml::from_slice(&clean_bytes(&files.read(&path)?))
        .map_err(|cause| Error::at(&path, cause.message()))?;
    // Without this table, cargo would look for a workspace above the copy.
    manifest.entry("workspace").or_insert(Table::new().into());
    files.copied.insert(path, manifest.to_string().into());
    // The user's flags and libraries are for solutions.
    language.include.clear();
    use_cargo(language, &project, binary);
    Ok(())
}

/// Reads each `Cargo.toml` at or above the program's folder, the nearest first.
fn read_manifests(files: &mut SourceFiles, compiled: &[PathBuf]) -> Result<Vec<CargoManifest>> {
    let mut manifests = Vec::new();
    for folder in files.folder.clone().ancestors() {
        let file = folder.join(MANIFEST);
        if !file.is_file() {
            continue;
        }
        match toml::from_slice(&clean_bytes(&files.read(&file)?)) {
            Ok(keys) => manifests.push(CargoManifest {
                folder: folder.to_owned(),
                keys,
            }),
            // A broken manifest does not matter to a file that needs no other crate.
            Err(cause) => {
                let source = files.only_text(compiled);
                if source.is_some_and(|text| uses_other_crates(&text)) {
                    return Err(Error::at(&file, cause.message()));
                }
            }
        }
    }
    Ok(manifests)
}

fn uses_other_crates(source: &str) -> bool {
    const OWN_ROOTS: [&str; 5] = ["std", "core", "crate", "self", "super"];
    let mut paths = source.lines().filter_map(|line| line.strip_prefix("use "));
    paths.any(|path| !OWN_ROOTS.iter().any(|root| path.starts_with(root)))
}

fn mentions_crate(files: &SourceFiles, name: &str) -> bool {
    // The crate `ac-library-rs` is used as `ac_library`.
    let name = name.trim_end_matches("-rs").replace('-', "_");
    files.mention(&format!("{name}::"))
        || files.mention(&format!("use {name}"))
        || files.mention(&format!("crate {name}"))
}

fn use_cargo(language: &mut Language, workspace: &Path, binary: &str) {
    let words = |text: &'static str| text.split(' ').map(str::to_owned);
    language.build = words(BUILD).chain([binary.to_owned()]).collect();
    // The project's settings may say where the crates are vendored.
    let settings = workspace.join(".cargo/config.toml");
    if settings.is_file() {
        let flag = format!("--config={}", settings.display());
        language.build.push(flag);
        language.read.push(workspace.join("vendor"));
    }
    language.build.extend(words(FOR_RUSTC));
    language.static_flags.clear();
    language
        .env
        .insert("CARGO_TARGET_DIR".into(), "{cache}".into());
    let home = env::variable("CARGO_HOME").map(PathBuf::from);
    if let Some(home) = home.or_else(|| Some(std::env::home_dir()?.join(".cargo"))) {
        let parts = ["registry", "git", "config.toml", "config"];
        language.read.extend(parts.map(|part| home.join(part)));
    }
}

/// The workspace's `[patch]` table, with absolute paths.
fn patches(workspace: &CargoManifest) -> Table {
    let listed = workspace.at(&["patch"]).and_then(Value::as_table);
    let mut registries = listed.cloned().unwrap_or_default();
    for (_, crates) in &mut registries {
        for (_, replacement) in crates.as_table_mut().into_iter().flatten() {
            if let Some(Value::String(path)) = replacement.get_mut("path") {
                *path = workspace.folder.join(&*path).display().to_string();
            }
        }
    }
    registries
}

/// The package's dependencies and its own library. Paths are made absolute, and what a dependency
/// inherits from the workspace is spelled out.
fn dependencies(package: &CargoManifest, workspace: &CargoManifest) -> Table {
    let listed = package.at(&["dependencies"]).and_then(Value::as_table);
    let mut all = listed.cloned().unwrap_or_default();
    for (name, dependency) in &mut all {
        let mut home = &package.folder;
        if dependency.get("workspace").is_some()
            && let Some(shared) = workspace.at(&["workspace", "dependencies", name])
        {
            let mut keys = match shared {
                Value::Table(keys) => keys.clone(),
                // `name = "1"` is short for `name = { version = "1" }`.
                version => Table::from_iter([("version".to_owned(), version.clone())]),
            };
            let features = keys.entry("features").or_insert(Value::Array(Vec::new()));
            if let (Value::Array(all), Some(Value::Array(own))) =
                (features, dependency.get("features"))
            {
                all.extend_from_slice(own);
            }
            (*dependency, home) = (keys.into(), &workspace.folder);
        }
        if let Some(Value::String(path)) = dependency.get_mut("path") {
            *path = home.join(&*path).display().to_string();
        }
    }
    if package.folder.join("src/lib.rs").is_file()
        && let Some(name) = package.text_at(&["package", "name"])
    {
        let folder = package.folder.display().to_string();
        all.insert(name.to_owned(), toml::toml! { path = folder }.into());
    }
    all
}
