//! Which ids a stored case may have.

use std::path::Path;

use crate::sys::listing::is_clutter;

const SELF_TEST_FOLDERS: [&str; 3] = ["valid_output", "invalid_output", "invalid_input"];

/// The id's top folder, if that holds tests of the checker or the validators rather than cases.
pub fn self_test_folder(id: &str) -> Option<&str> {
    let (folder, _) = id.split_once('/')?;
    SELF_TEST_FOLDERS.contains(&folder).then_some(folder)
}

/// Refuses a name under which a stored case would not be found again.
pub fn check_name(name: &str) -> Result<(), String> {
    // `..` has no file name, so `is_clutter` does not see its dot.
    let is_bad =
        |part: &str| part.is_empty() || is_clutter(Path::new(part)) || part.starts_with('.');
    if name.split('/').any(is_bad) || name.chars().any(char::is_control) {
        return Err(format!(
            "`{name}` cannot name a case: it must be a plain path inside the test data"
        ));
    }
    match self_test_folder(name) {
        Some(folder) => Err(format!("files in {folder}/ are not cases")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_is_named_by_a_plain_path_outside_the_self_tests() {
        for name in ["1", "secret/big-1", "invalid_input", "a/invalid_input/1"] {
            assert_eq!(check_name(name), Ok(()), "{name}");
        }
        for name in ["", "/a", "../a", "a/.b", "a~", "a\n", "invalid_input/1"] {
            assert!(check_name(name).is_err(), "{name}");
        }
    }
}
