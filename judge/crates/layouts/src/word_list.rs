//! Long lists of keys, names and extensions are written as one string, with spaces between the items.

use std::path::Path;

use judge_base::model::paths::extension_of;

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn has_extension_in(list: &str, path: &Path) -> bool {
    is_among(list, &extension_of(path))
}
