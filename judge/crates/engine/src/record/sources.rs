//! Reads the files of a solution, for a run to keep.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use judge_base::model::paths::extension_of;
use judge_base::model::{Context, Id, Languages, Program, RUN_SOURCE, Result, recorded_library};
use judge_base::sys::files::RealPath;
use judge_compile::ProgramFiles;

/// Larger data files are left out. No site takes one, so it is likely the solution's own log.
const MOST_DATA_BYTES: u64 = 512 * 1024;

/// A solution's files, as they were just before its build.
pub struct Sources {
    /// It is built from the main file's text as read here, even if that is saved again meanwhile.
    pub program: Program,
    /// The path of the main file, below the innermost folder that holds all the solution's own.
    pub(super) main_file: String,
    /// By their paths in the run's folder.
    pub(super) files: BTreeMap<String, Vec<u8>>,
}

impl Sources {
    pub fn read(program: &Program, languages: &Languages) -> Result<Self> {
        let listed = ProgramFiles::of(program, languages);
        // A link keeps its name, since that is what the other sources call it.
        let place = |path: &Path| {
            let folder = path.parent().unwrap_or(path).real().at(path)?;
            Ok(folder.join(path.file_name().unwrap_or_default()))
        };
        let main = place(&program.path)?;
        let mut root = main.parent().unwrap_or(&main).to_owned();
        let (mut own, mut files) = (BTreeMap::new(), BTreeMap::new());
        for listed_path in listed.named.iter().chain(&listed.found) {
            let path = place(listed_path)?;
            let is_code =
                path == main || languages.knows(&path) || extension_of(&path).starts_with('h');
            let is_kept =
                |file: fs::Metadata| file.is_file() && (is_code || file.len() <= MOST_DATA_BYTES);
            if !path.metadata().is_ok_and(is_kept) {
                continue;
            }
            let text = fs::read(&path).at(&path)?;
            if listed.searched.contains(listed_path) && path != main {
                files.insert(recorded_library(&path).to_string(), text);
            } else {
                while !path.starts_with(&root) && root.pop() {}
                own.insert(path, text);
            }
        }
        let program = Program {
            text: own.get(&main).map(|text| text.as_slice().into()),
            ..program.clone()
        };
        for (path, text) in own {
            files.insert(format!("{RUN_SOURCE}/{}", Id::of(&path, &root)), text);
        }
        Ok(Self {
            program,
            main_file: Id::of(&main, &root).to_string(),
            files,
        })
    }
}
