//! What docs/architecture.md says of the source is true.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;

/// Each may use only those after it.
const LAYERS: [&str; 11] = [
    "cli", "report", "author", "engine", "formats", "compile", "compare", "input", "exec", "sys",
    "model",
];

type Module = Vec<String>;

/// Each module's code, without its comments and its tests.
fn modules() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root).min_depth(2) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        let module: Module = name
            .iter()
            .map(|part| part.to_str().unwrap().to_owned())
            .filter(|part| part != "mod")
            .collect();
        let is_other =
            |part: &String| ["tests", "fixtures", "starter", "templates"].contains(&part.as_str());
        if path.extension().is_some_and(|end| end == "rs") && !module.iter().any(is_other) {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text
                .split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//"));
            modules.insert(module, code.collect::<Vec<_>>().join("\n"));
        }
    }
    assert!(modules.len() > 100);
    modules
}

/// The paths from the crate's root of all that a module names by `crate::` or `super::`.
fn paths_in(module: &Module, code: &str) -> Vec<Module> {
    let pattern = Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^}]*)\})?").unwrap();
    let mut paths = Vec::new();
    for found in pattern.captures_iter(code) {
        let names = found.get(2).map_or("", |names| names.as_str());
        for name in names.split(',').map(str::trim) {
            let mut path = module.clone();
            for part in found[1].split("::").chain([name]) {
                match part {
                    "crate" => path.clear(),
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
fn imports_point_down_the_layers() {
    let rank = |layer: &String| LAYERS.iter().position(|known| known == layer).expect(layer);
    for (module, code) in modules() {
        for path in paths_in(&module, &code)
            .iter()
            .filter(|path| !path.is_empty())
        {
            assert!(
                rank(&path[0]) >= rank(&module[0]),
                "{module:?} uses {path:?}"
            );
        }
    }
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
fn only_sys_and_the_back_ends_know_the_system_and_the_model_knows_no_disk() {
    let system =
        Regex::new(r"\bos::(unix|fd|linux|windows)|\b(libc|rustix|signal_hook|windows_sys)::|\.canonicalize\(|\bunsafe\s")
            .unwrap();
    let disk =
        Regex::new(r"\b(fs|env|File)::|\.(exists|is_dir|is_file|is_symlink|metadata|real)\(")
            .unwrap();
    for (module, code) in modules() {
        let may_know_system = module[0] == "sys"
            || module[0] == "exec"
                && module
                    .get(1)
                    .is_some_and(|name| name == "unix" || name == "windows");
        assert!(may_know_system || !system.is_match(&code), "{module:?}");
        assert!(module[0] != "model" || !disk.is_match(&code), "{module:?}");
    }
}
