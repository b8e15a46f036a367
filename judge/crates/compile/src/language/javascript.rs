//! Node: `package.json` says how a source is read, and `node_modules` holds what it requires.

use std::path::{Path, PathBuf};

use super::{Snapshot, quoted};
use judge_base::sys::files::RealPath;

pub fn look_up(file: &Path, text: &str, snapshot: &mut dyn Snapshot) {
    let Some(folder) = file.parent() else { return };
    // Without one of its own, Node would go on looking above the cache.
    let manifest = folder
        .ancestors()
        .map(|above| above.join("package.json"))
        .find(|path| path.is_file());
    if manifest.is_none_or(|path| !snapshot.take(&path)) {
        snapshot.make_up(&folder.join("package.json"), "{}");
    }
    let arguments: Vec<_> = ["require(", "import("]
        .into_iter()
        .flat_map(|call| arguments_of(text, call))
        .collect();
    if !arguments.iter().all(|argument| is_one_literal(argument)) {
        snapshot.take_below(folder, 1, &["js", "cjs", "mjs", "json"]);
    }
    let loading = text.lines().filter(|line| {
        ["require", "import", "from"]
            .iter()
            .any(|word| line.contains(word))
    });
    // As in `require(path.join(__dirname, '..', 'lib', 'm.js'))`.
    let joins = ["join(", "resolve("]
        .into_iter()
        .flat_map(|call| arguments_of(text, call));
    let joined = arguments.iter().copied().chain(joins).map(|argument| {
        quoted(argument)
            .map(|part| part.trim_start_matches('/'))
            .collect::<PathBuf>()
    });
    for path in joined.filter(|path| path.components().count() > 1) {
        snapshot.take(&folder.join(&path));
        snapshot.take(&folder.join(path).with_added_extension("js"));
    }
    for name in loading.chain(arguments).flat_map(quoted) {
        if name.starts_with('.') {
            for ending in ["", ".js", ".json", "/package.json", "/index.js"] {
                snapshot.take(&folder.join(format!("{name}{ending}")));
            }
            let package = folder.join(name);
            if !folder.starts_with(package.real().unwrap_or_default())
                && package.join("package.json").is_file()
            {
                snapshot.take_below(&package, usize::MAX, &["js", "cjs", "mjs", "json"]);
            }
            continue;
        }
        let parts = name
            .split('/')
            .take(if name.starts_with('@') { 2 } else { 1 });
        let package: PathBuf = parts.collect();
        let mut places = folder
            .ancestors()
            .map(|above| above.join("node_modules").join(&package));
        if let Some(found) = places
            .find(|place| place.join("package.json").is_file() || place.join("index.js").is_file())
        {
            snapshot.take_below(&found, usize::MAX, &["js", "cjs", "mjs", "json"]);
        }
    }
}

fn arguments_of<'t>(text: &'t str, call: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(call)
        .skip(1)
        .map(|rest| rest.split(')').next().unwrap_or_default())
}

fn is_one_literal(argument: &str) -> bool {
    let argument = argument.trim();
    argument.starts_with(['"', '\''])
        && argument.matches(['"', '\'']).count() == 2
        && argument.ends_with(['"', '\''])
}
