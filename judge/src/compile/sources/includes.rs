//! Taking into a snapshot all that its sources include.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::references::{references, resolve};
use super::{MAX_BYTES, Sources};
use crate::model::{Context, Language, Result};
use crate::sys::env;

/// Compilers search here too, and users put their own headers in it.
const LOCAL_HEADERS: &str = "/usr/local/include";
const TEST_FILE_EXTENSIONS: [&str; 5] = ["in", "ans", "out", "a", "txt"];

const PSEUDO_FILES: [&str; 3] = ["/proc", "/sys", "/dev"];

/// The folders in which the compiler or interpreter looks by itself.
fn search_path(language: &Language) -> Vec<PathBuf> {
    let mut search = language.include.clone();
    if language.env.contains_key("CPATH") {
        search.push(LOCAL_HEADERS.into());
        for variable in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] {
            search.extend(env::search_path(variable));
        }
    }
    let flagged = language
        .build
        .iter()
        .map(|word| word.strip_prefix("-I").unwrap_or(word));
    search.extend(
        flagged
            .map(PathBuf::from)
            .filter(|path| path.is_absolute() && path.is_dir()),
    );
    search
}

/// Loose cases share a folder with the source and its headers, and are told by their extension.
fn is_test_data(file: &Path, source_folder: &Path, secret: &[PathBuf]) -> bool {
    let real = file.canonicalize().unwrap_or_default();
    let extension = real.extension().unwrap_or_default().to_ascii_lowercase();
    let is_test_file = TEST_FILE_EXTENSIONS.iter().any(|known| extension == *known);
    secret.iter().any(|folder| {
        real.starts_with(folder) && (is_test_file || !source_folder.starts_with(folder))
    })
}

impl Sources {
    /// A name in a comment may be of anything: missing, special, huge or unreadable.
    fn can_take(&self, file: &Path) -> bool {
        let fits = |found: fs::Metadata| found.is_file() && self.bytes + found.len() <= MAX_BYTES;
        !PSEUDO_FILES.iter().any(|folder| file.starts_with(folder))
            && file.metadata().is_ok_and(fits)
            && fs::File::open(file).is_ok()
    }

    /// Copies what is included by a relative name, and so moves the root up as far as needed.
    /// `from` says where each file so far was read.
    pub(super) fn follow_includes(
        &mut self,
        from: &BTreeMap<PathBuf, PathBuf>,
        secret: &[PathBuf],
    ) -> Result<()> {
        let Some((main, path)) = self
            .compiled
            .first()
            .and_then(|main| from.get_key_value(main))
        else {
            return Ok(());
        };
        let base = path.ancestors().nth(main.iter().count()).unwrap_or(path);
        let base = base.canonicalize().at(path)?;
        let (search, mut root) = (search_path(&self.language), base.clone());
        let own = std::mem::take(&mut self.files).into_iter();
        let mut copied: BTreeMap<_, _> = own.map(|(name, text)| (base.join(name), text)).collect();
        let mut pending: Vec<_> = copied.keys().map(|path| (path.clone(), true)).collect();
        while let Some((path, is_copied)) = pending.pop() {
            let text = if is_copied {
                &copied[&path]
            } else {
                &self.outside[&path]
            };
            for name in references(&path, &String::from_utf8_lossy(text)) {
                let beside =
                    [path.parent().unwrap_or(&base), &base].map(|folder| (folder, is_copied));
                let elsewhere = search.iter().map(|folder| (folder.as_path(), false));
                for (folder, copies) in beside.into_iter().chain(elsewhere) {
                    let copies = copies && !name.starts_with('/');
                    let (file, highest) = resolve(folder, &name);
                    let known = if copies { &copied } else { &self.outside };
                    if known.contains_key(&file)
                        || !self.can_take(&file)
                        || is_test_data(&file, &base, secret)
                    {
                        continue;
                    }
                    let text = self.read_file(&file)?;
                    if copies && root.starts_with(&highest) {
                        root = highest;
                    }
                    let taken = if copies {
                        &mut copied
                    } else {
                        &mut self.outside
                    };
                    taken.insert(file.clone(), text);
                    pending.push((file, copies));
                }
            }
        }
        let relative = |path: &Path| path.strip_prefix(&root).unwrap_or(path).to_owned();
        self.files = copied
            .into_iter()
            .map(|(path, text)| (relative(&path), text))
            .collect();
        self.compiled = self
            .compiled
            .iter()
            .map(|name| relative(&base.join(name)))
            .collect();
        Ok(())
    }
}
