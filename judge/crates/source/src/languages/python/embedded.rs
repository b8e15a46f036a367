//! Finding the modules that a Python bundle must hold, and what would keep it from being whole.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use judge_base::model::Result;
use judge_base::model::paths::{extension_of, name_of, with_slashes};

use super::imports::{Import, imports};
use super::modules::added_folders;
use crate::bundle::{BundleRequest, Comments, InliningBudget, Joined};
use crate::tokens::{Syntax, contains, lexemes, plain_string};

/// These load code or data from a package's files, and not through an import.
const LOADERS: [&str; 6] = [
    "pkgutil",
    "runpy",
    "spec_from_file_location",
    "SourceFileLoader",
    "load_source",
    "pkg_resources",
];
/// With one of these, a module that knows its own path may look at the files around it.
const DISK_FUNCTIONS: [&str; 15] = [
    "open",
    "read_text",
    "read_bytes",
    "load",
    "CDLL",
    "listdir",
    "scandir",
    "iterdir",
    "glob",
    "walk",
    "exists",
    "isdir",
    "isfile",
    "is_dir",
    "is_file",
];
/// How far below a package its `__path__` is taken to reach.
const MAX_PATH_DEPTH: usize = 3;

/// A file's text as it goes into the bundle.
pub fn read(request: &BundleRequest, file: &Path) -> Result<String> {
    // Python ends a line at a lone CR too.
    let text = request.disk.read_source(file)?.replace('\r', "\n");
    Ok(request.comments.apply(text, Syntax::Python))
}

/// The modules that go into a bundle. Their paths are relative to the main file's folder.
#[derive(Default)]
pub struct Embedded {
    /// The folders that go first on `sys.path`.
    pub roots: Vec<String>,
    /// The text of each module.
    pub files: BTreeMap<String, String>,
    pub joined: Joined,
}

impl Embedded {
    pub fn find(request: &BundleRequest, source: &str) -> Result<Self> {
        let home = Folder {
            on_disk: request.main.with_file_name(""),
            in_bundle: PathBuf::new(),
        };
        let mut roots = vec![home.clone()];
        // A library gets a made-up name, since its real path may tell who the user is.
        for (number, library) in (1..).zip(request.libraries) {
            roots.extend(request.disk.real_path(library).map(|on_disk| Folder {
                on_disk,
                in_bundle: format!(".library{number}").into(),
            }));
        }
        roots.extend(request.module_folders.iter().map(|to| home.moved(to)));
        let mut finder = ModuleFinder {
            request,
            found: Self {
                roots: Vec::from_iter(roots.iter().map(|root| with_slashes(&root.in_bundle))),
                ..Self::default()
            },
            roots,
            modules: HashMap::new(),
            budget: InliningBudget::default(),
            depth: 0,
        };
        finder.follow_imports(request.main, source, "")?;
        Ok(finder.found)
    }
}

#[derive(Clone)]
struct Folder {
    on_disk: PathBuf,
    in_bundle: PathBuf,
}

impl Folder {
    fn join(&self, name: &str) -> Self {
        Self {
            on_disk: self.on_disk.join(name),
            in_bundle: self.in_bundle.join(name),
        }
    }

    /// The folder `to`, whose path relative to this one is the same in the bundle as on disk.
    fn moved(&self, to: &Path) -> Self {
        let mut in_bundle = self.in_bundle.clone();
        for above in self.on_disk.ancestors() {
            if let Ok(down) = to.strip_prefix(above) {
                in_bundle.extend(down);
                break;
            }
            in_bundle.push("..");
        }
        Self {
            on_disk: to.to_owned(),
            in_bundle,
        }
    }
}

/// A module that has been found. Only a package has anything in these fields.
#[derive(Clone, Default)]
struct Module {
    /// The folders that may hold its submodules.
    folders: Vec<Folder>,
    /// The text of its `__init__.py`.
    text: String,
}

struct ModuleFinder<'a> {
    request: &'a BundleRequest<'a>,
    found: Embedded,
    /// The folders that may be on `sys.path`.
    roots: Vec<Folder>,
    /// The key is the module's dotted name.
    modules: HashMap<String, Module>,
    budget: InliningBudget,
    depth: usize,
}

impl ModuleFinder<'_> {
    /// Embeds what a file imports. `package` is the dotted name that relative imports start from.
    fn follow_imports(&mut self, file: &Path, text: &str, package: &str) -> Result<()> {
        let code = Comments::Strip.apply(text.to_owned(), Syntax::Python);
        self.found.joined.note_opened(&code);
        let tokens = lexemes(text, Syntax::Python);
        let has_any = |words: &[&str]| tokens.iter().any(|token| words.contains(token));
        let uses_own_folder = has_any(&["__file__", "__path__"]) && has_any(&DISK_FUNCTIONS);
        if (uses_own_folder && file != self.request.main)
            || has_any(&LOADERS)
            || (has_any(&["importlib"]) && has_any(&["resources"]))
        {
            let cause = "it reads the files around it, which a site will not have";
            self.found.joined.refuse(file, cause);
        }

        let mut names: Vec<_> = imports(text).iter().flat_map(Import::names).collect();
        match imports_by_call(&tokens) {
            Some(called) => names.extend(called.into_iter().map(str::to_owned)),
            None if self.has_other_modules() => {
                let cause = "it imports a module by a computed name";
                self.found.joined.refuse(file, cause);
            }
            None => {}
        }
        for name in names {
            self.import(&absolute_name(&name, package))?;
        }
        Ok(())
    }

    /// Whether there is anything of the user's that a computed name could mean.
    fn has_other_modules(&self) -> bool {
        let disk = self.request.disk;
        let is_module = |file: &PathBuf| extension_of(file) == "py" && file != self.request.main;
        let mut entries = self
            .roots
            .iter()
            .flat_map(|root| disk.entries(&root.on_disk));
        entries.any(|entry| is_module(&entry) || disk.entries(&entry).iter().any(is_module))
    }

    /// Embeds the module of this dotted name and the packages above it, if they are the user's.
    fn import(&mut self, name: &str) -> Result<()> {
        let mut parent = Module {
            folders: self.roots.clone(),
            text: String::new(),
        };
        let mut end = 0;
        for part in name.split('.').take_while(|part| !part.is_empty()) {
            let so_far = &name[..end + part.len()];
            end = so_far.len() + 1;
            if part == "*" && parent.text.contains("__all__") {
                // `__all__` may list submodules that nothing else imports.
                let strings = lexemes(&parent.text, Syntax::Python);
                for member in strings.into_iter().filter_map(plain_string) {
                    if member.chars().all(|c| c.is_alphanumeric() || c == '_') {
                        self.import(&so_far.replace('*', member))?;
                    }
                }
            } else if part != "*" && !self.modules.contains_key(so_far) {
                self.look_up(so_far, part, &parent)?;
            }
            match self.modules.get(so_far) {
                Some(module) => parent = module.clone(),
                None => break,
            }
        }
        Ok(())
    }

    /// Looks for the module `name`, whose last part is `stem`, as Python does.
    fn look_up(&mut self, name: &str, stem: &str, parent: &Module) -> Result<()> {
        let disk = self.request.disk;
        // The order of a changed `__path__` is not known, so every candidate is embedded.
        let has_own_path = parent.text.contains("__path__");
        let mut namespace = Vec::new();
        for folder in &parent.folders {
            let (below, file) = (folder.join(stem), format!("{stem}.py"));
            if disk.has_file(&below.on_disk.join("__init__.py")) {
                self.embed(name, &below, "__init__.py")?;
            } else if disk.has_file(&folder.on_disk.join(&file)) {
                self.embed(name, folder, &file)?;
            } else if disk.has_folder(&below.on_disk) {
                namespace.push(below);
            }
            if self.modules.contains_key(name) && !has_own_path {
                break;
            }
            let is_binary = |entry: &PathBuf| {
                name_of(entry).split('.').next() == Some(stem)
                    && ["so", "pyd", "pyc"].contains(&extension_of(entry).as_str())
            };
            if let Some(binary) = disk.entries(&folder.on_disk).into_iter().find(is_binary) {
                self.found.joined.refuse(&binary, "it is not source code");
            }
        }
        if self.modules.contains_key(name) {
            return Ok(());
        }
        let may_be_variable = parent.text.contains(stem) || parent.text.contains("import *");
        if !namespace.is_empty() {
            self.modules.entry(name.to_owned()).or_default().folders = namespace;
        } else if has_own_path && !may_be_variable {
            let cause = format!("`{name}` is not below this package, which changes its `__path__`");
            self.found.joined.refuse(&parent.folders[0].on_disk, cause);
        }
        Ok(())
    }

    fn embed(&mut self, name: &str, folder: &Folder, file_name: &str) -> Result<()> {
        let (file, disk) = (folder.on_disk.join(file_name), self.request.disk);
        let text = read(self.request, &file)?;
        self.budget.spend(&file, &text, self.depth)?;
        let place = with_slashes(&folder.in_bundle.join(file_name));
        self.found.files.insert(place, text.clone());

        let mut package = name.rsplit_once('.').map_or("", |(package, _)| package);
        let mut module = Module::default();
        if file_name == "__init__.py" {
            package = name;
            module.text.clone_from(&text);
            let depth = if text.contains("__path__") {
                MAX_PATH_DEPTH
            } else {
                0
            };
            self.add_folders_below(folder.clone(), depth, &mut module.folders);
        }
        self.modules.entry(name.to_owned()).or_insert(module);
        if contains(&lexemes(&text, Syntax::Python), &["sys", ".", "path"]) {
            let added = added_folders(&file, &text, disk);
            self.roots.extend(added.iter().map(|to| folder.moved(to)));
        }
        self.depth += 1;
        self.follow_imports(&file, &text, package)?;
        self.depth -= 1;
        Ok(())
    }

    /// Lists the folder itself, and then those down to `depth` below it.
    fn add_folders_below(&self, folder: Folder, depth: usize, list: &mut Vec<Folder>) {
        list.push(folder.clone());
        if depth == 0 {
            return;
        }
        let mut entries = self.request.disk.entries(&folder.on_disk);
        entries.sort();
        for entry in entries {
            let name = name_of(&entry);
            let is_clutter = name.starts_with('.') || name == "__pycache__";
            if self.request.disk.has_folder(&entry) && !is_clutter {
                self.add_folders_below(folder.join(&name), depth - 1, list);
            }
        }
    }
}

/// The names in calls such as `import_module("a")`. Returns `None` if a name is computed.
fn imports_by_call<'a>(tokens: &[&'a str]) -> Option<Vec<&'a str>> {
    let holds_import = |token: &&str| token.starts_with(['"', '\'']) && token.contains("import ");
    if tokens.contains(&"exec") && tokens.iter().any(holds_import) {
        return None;
    }
    let mut names = Vec::new();
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["__import__" | "import_module", "(", name, ")", ..] => match plain_string(name) {
                Some(name) => names.push(name),
                None => names.extend(loop_values(&tokens[..index], name)?),
            },
            ["__import__", ..] | ["import_module", "(" | "as" | ")", ..] => return None,
            _ => {}
        }
    }
    Some(names)
}

/// The strings in `for variable in ["a", "b"]:`, if that is the last mention of the variable.
fn loop_values<'a>(before: &[&'a str], variable: &str) -> Option<Vec<&'a str>> {
    let mention = before.iter().rposition(|token| *token == variable)?;
    let ["for", _, "in", rest @ ..] = &before[mention.checked_sub(1)?..] else {
        return None;
    };
    let list = rest.iter().take_while(|token| **token != ":");
    let values = list.filter(|token| !["[", "]", "(", ")", ","].contains(token));
    values.map(|value| plain_string(value)).collect()
}

/// Resolves leading dots: the first stands for `package`, and each further one goes up.
fn absolute_name(name: &str, package: &str) -> String {
    let rest = name.trim_start_matches('.');
    let dots = name.len() - rest.len();
    if dots == 0 {
        return name.to_owned();
    }
    let above = package.rsplitn(dots, '.').nth(dots - 1);
    format!("{}.{rest}", above.unwrap_or_default())
}
