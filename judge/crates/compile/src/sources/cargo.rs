//! A Rust file that uses the dependencies of the cargo project around it.
//!
//! Cargo builds it as a package of its own, without the network, and keeps the dependencies' builds in
//! the lasting cache.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::Sources;
use judge_base::compare::clean_bytes;
use judge_base::model::{Error, Language, Reach, Result};
use judge_base::sys::env;

const MANIFEST: &str = "Cargo.toml";
const BUILD: &str = "cargo rustc --offline --release --quiet --bin main";
const FOR_RUSTC: &str = "-- --cfg online_judge --emit=link={binary}";

struct Manifest {
    folder: PathBuf,
    keys: Table,
}

impl Manifest {
    fn at(&self, path: &[&str]) -> Option<&Value> {
        path[1..]
            .iter()
            .try_fold(self.keys.get(path[0])?, |value, key| value.get(key))
    }
}

impl Sources {
    /// Gives the language with cargo's command, unless plain `rustc` will do.
    pub(super) fn with_cargo(&mut self, mut language: Language) -> Result<Option<Language>> {
        if self.language.name != "rust"
            || self.language.is_customised
            || !matches!(self.reach, Reach::Own | Reach::Alone)
        {
            return Ok(None);
        }
        let manifests = self.manifests()?;
        let Some(package) = manifests
            .iter()
            .find(|manifest| manifest.keys.contains_key("package"))
        else {
            return Ok(None);
        };
        let workspace = manifests
            .iter()
            .find(|manifest| manifest.keys.contains_key("workspace"))
            .unwrap_or(package);
        let mut dependencies = dependencies(package, workspace);
        dependencies.retain(|name, dependency| {
            self.names_crate(name) && (self.reach == Reach::Own || dependency.get("path").is_none())
        });
        if dependencies.is_empty() {
            return Ok(None);
        }
        let local = dependencies
            .values()
            .filter_map(|dependency| dependency.get("path")?.as_str());
        for folder in local.map(PathBuf::from) {
            language
                .include
                .extend([folder, workspace.folder.join(MANIFEST)]);
        }
        let editions = [
            package.at(&["package", "edition"]),
            workspace.at(&["workspace", "package", "edition"]),
        ];
        let edition = editions
            .into_iter()
            .flatten()
            .find_map(Value::as_str)
            .unwrap_or("2015");
        let main = self
            .relative(&self.compiled[0])
            .to_string_lossy()
            .into_owned();
        let mut manifest = toml::toml! {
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
        };
        manifest.insert("dependencies".to_owned(), dependencies.into());
        self.files
            .insert(self.root.join(MANIFEST), manifest.to_string().into());
        let lock = workspace.folder.join("Cargo.lock");
        if lock.is_file() {
            let text = self.read_file(&lock)?;
            self.files.insert(self.root.join("Cargo.lock"), text);
        }
        use_cargo(&mut language, &workspace.folder);
        Ok(Some(language))
    }

    /// The nearest first.
    fn manifests(&mut self) -> Result<Vec<Manifest>> {
        let files: Vec<_> = self
            .base
            .ancestors()
            .map(|folder| folder.join(MANIFEST))
            .filter(|file| file.is_file())
            .collect();
        let mut manifests = Vec::new();
        for file in files {
            let text = clean_bytes(&self.read_file(&file)?);
            match toml::from_slice(&text) {
                Ok(keys) => manifests.push(Manifest {
                    folder: file.parent().unwrap_or(&file).to_owned(),
                    keys,
                }),
                // A file that needs no other crate builds whatever lies above it.
                Err(cause) if self.uses_other_crates() => {
                    return Err(Error::at(&file, cause.message()));
                }
                Err(_) => {}
            }
        }
        Ok(manifests)
    }

    fn uses_other_crates(&self) -> bool {
        let is_foreign = |line: &str| {
            line.strip_prefix("use ").is_some_and(|path| {
                !["std", "core", "crate", "self", "super"]
                    .iter()
                    .any(|own| path.starts_with(own))
            })
        };
        self.only_text()
            .is_some_and(|text| String::from_utf8_lossy(text).lines().any(is_foreign))
    }

    fn names_crate(&self, name: &str) -> bool {
        // The crate `ac-library-rs` is used as `ac_library`.
        let name = name.trim_end_matches("-rs").replace('-', "_");
        [
            format!("{name}::"),
            format!("use {name}"),
            format!("crate {name}"),
        ]
        .iter()
        .any(|sign| self.mentions(sign))
    }
}

fn use_cargo(language: &mut Language, workspace: &Path) {
    let words = |text: &'static str| text.split(' ').map(str::to_owned);
    language.build = words(BUILD).collect();
    // It may say where the crates are vendored.
    let settings = workspace.join(".cargo/config.toml");
    if settings.is_file() {
        language
            .build
            .push(format!("--config={}", settings.display()));
        language.read.push(workspace.join("vendor"));
    }
    language.build.extend(words(FOR_RUSTC));
    language.static_flags.clear();
    language
        .env
        .insert("CARGO_TARGET_DIR".to_owned(), "{cache}".to_owned());
    let home = env::variable("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let parts = home
        .iter()
        .flat_map(|home| ["registry", "git", "config.toml", "config"].map(|part| home.join(part)));
    language.read.extend(parts);
}

/// Those of the package and its own library, with full paths and nothing left to the workspace.
fn dependencies(package: &Manifest, workspace: &Manifest) -> Table {
    let mut all = package
        .at(&["dependencies"])
        .and_then(Value::as_table)
        .cloned()
        .unwrap_or_default();
    for (name, dependency) in &mut all {
        let mut home = &package.folder;
        if dependency.get("workspace").is_some()
            && let Some(shared) = workspace.at(&["workspace", "dependencies", name])
        {
            let own_features = dependency
                .get("features")
                .and_then(Value::as_array)
                .cloned()
                .unwrap_or_default();
            let mut keys = shared
                .as_table()
                .cloned()
                .unwrap_or_else(|| Table::from_iter([("version".to_owned(), shared.clone())]));
            if let Value::Array(features) =
                keys.entry("features").or_insert(Value::Array(Vec::new()))
            {
                features.extend(own_features);
            }
            (*dependency, home) = (keys.into(), &workspace.folder);
        }
        if let Some(Value::String(path)) = dependency.get_mut("path") {
            *path = home.join(&*path).display().to_string();
        }
    }
    if package.folder.join("src/lib.rs").is_file()
        && let Some(name) = package.at(&["package", "name"]).and_then(Value::as_str)
    {
        let path = (
            "path".to_owned(),
            package.folder.display().to_string().into(),
        );
        all.insert(name.to_owned(), Table::from_iter([path]).into());
    }
    all
}
