//! What the judge remembers of a set of files from one command to the next, in one note.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Cache, Key};
use crate::model::{Context, Result};
use crate::sys::files;
use crate::sys::write::Existing;

/// Short texts by name. Each has a *version*, a hash of all that it depends on, and holds only for
/// that version. They are saved when this is dropped.
pub struct Records<'a> {
    cache: &'a Cache,
    note: Key,
    state: Mutex<State>,
}

struct State {
    by_name: HashMap<String, (Key, String)>,
    has_changed: bool,
}

impl<'a> Records<'a> {
    /// The records of one `kind` that concern the file or the folder at `place`.
    pub fn open(cache: &'a Cache, kind: &str, place: &Path) -> Self {
        let note = Key::of(kind).with(name_of_file(place));
        let saved = cache.read_note(note).unwrap_or_default();
        let state = Mutex::new(State {
            by_name: postcard::from_bytes(&saved).unwrap_or_default(),
            has_changed: false,
        });
        Self { cache, note, state }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, name: &str, version: Key) -> Option<String> {
        let state = self.state();
        let (recorded, text) = state.by_name.get(name)?;
        (*recorded == version).then(|| text.clone())
    }

    pub fn set(&self, name: &str, version: Key, text: &str) {
        let mut state = self.state();
        let record = (version, text.to_owned());
        state.by_name.insert(name.to_owned(), record);
        state.has_changed = true;
    }
}

impl Drop for Records<'_> {
    fn drop(&mut self) {
        let state = self.state();
        if state.has_changed
            && let Ok(bytes) = postcard::to_stdvec(&state.by_name)
        {
            self.cache.write_note(self.note, &bytes);
        }
    }
}

/// The files that the judge wrote for the user, and that have no room for a seal of their own.
///
/// If the cache loses these records, the only harm is a needless backup.
pub struct WrittenFiles<'a>(Records<'a>);

impl<'a> WrittenFiles<'a> {
    pub fn open(cache: &'a Cache, place: &Path) -> Self {
        Self(Records::open(cache, "written files", place))
    }

    /// The file may be discarded only if it is still just as the judge wrote it.
    pub fn existing(&self, path: &Path) -> Existing {
        let recorded = |content| self.0.get(&name_of_file(path), content);
        match content_of(path).ok().and_then(recorded) {
            Some(_) => Existing::Discard,
            None => Existing::Keep,
        }
    }

    /// Notes that the judge has just written the file.
    pub fn record(&self, path: &Path) {
        if let Ok(content) = content_of(path) {
            self.0.set(&name_of_file(path), content, "");
        }
    }
}

fn content_of(path: &Path) -> Result<Key> {
    Key::of("content").with_stream(files::open(path)?).at(path)
}

fn name_of_file(path: &Path) -> String {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.to_string_lossy().into_owned()
}
