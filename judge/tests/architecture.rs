//! What docs/maintainer/architecture.md says of the source, and the compiler does not check, is
//! true.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;

/// A module's path, which starts with the folder name of its crate.
type Module = Vec<String>;

/// Each module's code, without its comments and its tests.
fn modules() -> BTreeMap<Module, String> {
    let binary = Path::new(env!("CARGO_MANIFEST_DIR"));
    let libraries = std::fs::read_dir(binary.join("crates")).unwrap();
    let mut crates: Vec<_> = libraries.map(|entry| entry.unwrap().path()).collect();
    crates.push(binary.to_owned());

    let mut modules = BTreeMap::new();
    for folder in crates {
        let root = folder.join("src");
        for entry in walkdir::WalkDir::new(&root) {
            let path = entry.unwrap().into_path();
            let name = path.strip_prefix(&root).unwrap().with_extension("");
            let module: Module = (folder.file_name().into_iter().chain(&name))
                .map(|part| part.to_str().unwrap().to_owned())
                .filter(|part| !["mod", "lib", "main"].contains(&part.as_str()))
                .collect();
            let is_other = |part: &String| {
                ["tests", "fixtures", "starter", "templates"].contains(&part.as_str())
            };
            if path.extension().is_some_and(|end| end == "rs") && !module.iter().any(is_other) {
                modules.insert(module, code_of(&path));
            }
        }
    }
    assert!(modules.len() > 100);
    modules
}

fn code_of(path: &Path) -> String {
    let text = std::fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

/// The whole paths of all that a module names by `crate::` or `super::`.
fn paths_in(module: &Module, code: &str) -> Vec<Module> {
    let pattern = Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^}]*)\})?").unwrap();
    let mut paths = Vec::new();
    for found in pattern.captures_iter(code) {
        let names = found.get(2).map_or("", |names| names.as_str());
        for name in names.split(',').map(str::trim) {
            let mut path = module.clone();
            for part in found[1].split("::").chain([name]) {
                match part {
                    "crate" => path.truncate(1),
                    "super" => drop(path.pop()),
                    "" | "self" => {}
                    part => path.push(part.to_owned()),
                }
            }
            paths.push(path);
        }
    }
    paths
}

#[test]
fn neighbouring_modules_never_use_each_other_in_a_circle() {
    let modules = modules();
    let mut uses: BTreeSet<(Module, Module)> = BTreeSet::new();
    for (module, code) in &modules {
        for path in paths_in(module, code) {
            let shared = module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            let (Some(_), Some(name), Some(parent)) = (
                module.get(shared),
                path.get(shared),
                modules.get(&path[..shared]),
            ) else {
                continue;
            };
            // The name is a neighbour's, or that of something that the parent takes from one.
            let source = Regex::new(&format!(r"use (\w+)::[^;]*\b{name}\b")).unwrap();
            let neighbour = source
                .captures(parent)
                .map_or(name.clone(), |found| found[1].to_owned());
            let used = [&path[..shared], &[neighbour]].concat();
            if modules.contains_key(&used) && used != module[..=shared] {
                uses.insert((module[..=shared].to_vec(), used));
            }
        }
    }
    assert!(uses.len() > 100);
    // Only circles are left once all that starts or ends a chain has been taken away.
    loop {
        let before = uses.clone();
        uses.retain(|(user, used)| {
            before.iter().any(|(other, _)| other == used)
                && before.iter().any(|(_, other)| other == user)
        });
        if uses == before {
            break;
        }
    }
    let circles: Vec<_> = uses
        .iter()
        .map(|(user, used)| format!("{} uses {}", user.join("/"), used.join("/")))
        .collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn only_sys_and_the_back_ends_know_the_system_and_pure_code_knows_no_disk() {
    let system = Regex::new(
        r"\bos::(unix|fd|linux|windows)|\b(libc|rustix|signal_hook|windows_sys)::|\.canonicalize\(",
    )
    .unwrap();
    let disk =
        Regex::new(r"\b(fs|env|File)::|\.(exists|is_dir|is_file|is_symlink|metadata|real)\(")
            .unwrap();
    for (module, code) in modules() {
        let path = module.join("/");
        let may_know_system = ["base/sys", "exec/unix", "exec/windows"]
            .iter()
            .any(|folder| path.starts_with(folder));
        assert!(may_know_system || !system.is_match(&code), "{path}");
        let is_pure = ["base/model", "source", "input"]
            .iter()
            .any(|folder| path.starts_with(folder));
        assert!(!is_pure || !disk.is_match(&code), "{path}");
    }
}
