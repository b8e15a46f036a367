//! The task's files that a generator or a validator finds in its working folder.
//!
//! cmsMake runs these programs in the task's folder, and task-maker copies in the files that their
//! arguments name. Here they run in a folder of their own, with copies. A case is made again when
//! one of those changes, so only files that the programs may want are copied.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::programs;
use super::recipes::{InputSource, Recipes};
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::units::{MIB, show_size};
use judge_base::model::{Context, Error, Faults, Id, Languages, Program, Result};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::files::{self, RealPath};
use judge_base::sys::listing;

/// These folders hold what the tools write, and the solutions. Their names are everyday words, so
/// a source that has one need not mean the folder.
const OUTPUT_FOLDERS: [&str; 5] = ["input", "output", "bin", "result", "sol"];
/// Building a statement rewrites these files.
const BUILT_EXTENSIONS: [&str; 3] = ["pdf", "aux", "log"];
const MAX_UNNAMED_BYTES: u64 = MIB;
const MAX_TOTAL_BYTES: u64 = 256 * MIB;

type GivenFiles = Arc<[(PathBuf, Vec<u8>)]>;

pub struct TaskFiles {
    folder: PathBuf,
    /// Each file's path from the task's folder, and its contents.
    contents: Vec<(Id, Vec<u8>)>,
    /// The same files, as the programs in each folder share them.
    by_folder: HashMap<PathBuf, GivenFiles>,
    /// The programs so far, by their paths. Many cases have the same generator.
    programs: HashMap<PathBuf, Program>,
}

impl TaskFiles {
    pub fn read(languages: &Languages, folder: &Path, recipes: Option<&Recipes>) -> Result<Self> {
        let mut room = MAX_TOTAL_BYTES;
        let mut contents = Vec::new();
        for path in wanted_files(languages, folder, recipes)? {
            let mut bytes = Vec::new();
            let mut file = files::open(&path)?.take(room + 1);
            let length = file.read_to_end(&mut bytes).at(&path)?;
            room = room.checked_sub(length as u64).ok_or_else(|| {
                let most = show_size(MAX_TOTAL_BYTES);
                Error::at(
                    &path,
                    format!("a task's generators may read {most} of its files"),
                )
            })?;
            contents.push((Id::of(&path, folder), bytes));
        }
        Ok(Self {
            folder: folder.to_owned(),
            contents,
            by_folder: HashMap::new(),
            programs: HashMap::new(),
        })
    }

    /// A generator or a validator, with these files and with task-maker's files of constraints.
    pub fn program(&mut self, languages: &Languages, path: &Path) -> Program {
        if let Some(known) = self.programs.get(path) {
            return known.clone();
        }
        let constraints = ["gen/limiti.yaml", "gen/constraints.yaml"];
        let constraints = constraints.map(|name| self.folder.join(name));
        // A program's working folder shows the files that its build has beside its source.
        let beside = path.with_file_name(".").real().unwrap_or_default();
        let placed = |(id, bytes): &(Id, Vec<u8>)| (id.path_in(&beside), bytes.clone());
        let given_files = self.by_folder.entry(beside.clone());
        let given_files = given_files.or_insert_with(|| self.contents.iter().map(placed).collect());
        let program = Program {
            resources: constraints.into_iter().filter(|it| it.is_file()).collect(),
            given_files: given_files.clone(),
            // Some generators take the task's name from their working folder.
            working_folder_name: Some(name_of(&self.folder)),
            ..programs::program(languages, path)
        };
        self.programs.insert(path.to_owned(), program.clone());
        program
    }
}

/// The files whose paths are arguments, and the data in each folder that an argument or a source in
/// `gen/` mentions. A large file in such a folder must be mentioned itself.
fn wanted_files(
    languages: &Languages,
    folder: &Path,
    recipes: Option<&Recipes>,
) -> Result<Vec<PathBuf>> {
    let mut args = HashSet::new();
    for case in recipes.iter().flat_map(|recipes| &recipes.cases) {
        if let InputSource::Run(run) = &case.source {
            args.extend(run.args.iter().map(|arg| arg.trim_start_matches("./")));
        }
    }
    let is_source = |file: &Path| languages.knows(file) || judge_source::is_header(file);
    // A file that cannot be read is reported by the program that needs it.
    let unreadable = &mut Faults::new();
    let sources = listing::below(&folder.join("gen"), is_source, unreadable);
    let read = |source: &PathBuf| read_text(source, MAX_CONFIG_BYTES).ok();
    let texts = Vec::from_iter(sources.iter().filter_map(read));
    let texts = texts.iter().map(String::as_str).chain(args.iter().copied());
    let is_outside_names = |c: char| !c.is_alphanumeric() && !"_-.".contains(c);
    let words = HashSet::<&str>::from_iter(texts.flat_map(|text| text.split(is_outside_names)));
    let is_mentioned = |path: &Path| words.contains(name_of(path).as_str());

    let is_small_data = |file: &Path| {
        let is_small = file
            .metadata()
            .is_ok_and(|it| it.len() <= MAX_UNNAMED_BYTES);
        is_small && !BUILT_EXTENSIONS.contains(&extension_of(file).as_str())
    };
    let is_recipes = |file: &Path| file.ends_with("gen/GEN") || file.ends_with("gen/cases.gen");
    let is_wanted_data = |file: &Path| {
        let is_program = is_source(file) || files::is_compiled(file) || files::is_script(file);
        !is_program && (is_mentioned(file) || (is_small_data(file) && !is_recipes(file)))
    };
    let is_argument = |file: &Path| args.contains(Id::of(file, folder).as_str());

    let mut wanted = Vec::new();
    for top in listing::entries(folder)? {
        if !is_mentioned(&top) {
            continue;
        }
        let holds_data = !OUTPUT_FOLDERS.contains(&name_of(&top).as_str());
        let is_wanted = |file: &Path| is_argument(file) || (holds_data && is_wanted_data(file));
        wanted.extend(listing::below(&top, is_wanted, unreadable));
    }
    wanted.sort();
    Ok(wanted)
}
