//! Finds the problem that the user names, or that a source file is named after.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::around::{enclosing, id_of, repository};
use super::below::problems_below;
use super::unread::unread_layout;
use crate::disk::Disk;
use crate::layout::{self, Layout};
use crate::misspelling::suggestion;
use crate::source_files::looks_like_source;
use judge_base::model::paths::{display_path, name_of};
use judge_base::model::{Error, Faults, Id, Result};

/// The problem with this id or path, looked for around the current folder and each of `places`.
pub fn named(disk: &dyn Disk, name: &str, places: &[PathBuf]) -> Result<PathBuf> {
    let path = Path::new(name);
    if Layout::of(disk, path).is_some() || disk.is_archive(path) {
        return disk.locate(path);
    }
    if let Some(error) = unread_layout(disk, path) {
        return Err(error);
    }
    if layout::is_marker(path) && disk.exists(path) {
        return disk.locate(&disk.locate(path)?.with_file_name(""));
    }

    let here = disk.current_folder()?;
    let places = || [&here].into_iter().chain(places);
    let mut roots: Vec<_> = places()
        .filter_map(|place| Some(repository(disk, place)?.join("problems")))
        .collect();
    // An id is a path below `problems/`, so the usual case needs no walk.
    for root in &roots {
        if Layout::of(disk, &root.join(name)).is_some() {
            return Ok(root.join(name).components().collect());
        }
    }
    roots.extend(places().filter_map(|place| enclosing(disk, place)));
    roots.extend(places().filter(|place| disk.is_dir(place)).cloned());
    let known: BTreeSet<_> = roots
        .iter()
        .flat_map(|root| problems_below(disk, root, &mut Faults::new()))
        .collect();
    let has_name = |path: &&PathBuf| id_of(disk, path).as_str() == name || name_of(path) == name;
    let mut matching = known.iter().filter(has_name);
    match (matching.next(), matching.next()) {
        (Some(only), None) => Ok(only.clone()),
        (Some(first), Some(second)) => {
            let (first, second) = (display_path(first), display_path(second));
            Err(Error::new(format!("`{name}` could be {first} or {second}"))
                .remedy("give the path"))
        }
        (None, _) => {
            let ids: Vec<_> = known.iter().map(|path| id_of(disk, path)).collect();
            let place = roots.first().unwrap_or(&here);
            let error = Error::at(place, format!("no problem `{name}` here"));
            Err(error.remedy(remedy_for_unknown(name, &ids)))
        }
    }
}

fn remedy_for_unknown(name: &str, ids: &[Id]) -> String {
    if looks_like_source(Path::new(name)) {
        return "that looks like a source file, which must exist: \
                `judge new --file NAME` makes one, and `judge run NAME` judges it"
            .to_owned();
    }
    suggestion(name, ids.iter().map(Id::as_str))
        .unwrap_or("give a problem's id, or the path of its folder".to_owned())
}

/// The problem that a source is named after, as `OutlineSquares.java` is after `outline-squares`.
/// It lies beside the source, in the source's repository, or in that of the folder `here`.
pub fn namesake(disk: &dyn Disk, source: &Path, here: &Path) -> Option<PathBuf> {
    let simplified = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let stem = simplified(&source.file_stem()?.to_string_lossy());
    let folder = source.parent()?;
    let mut candidates = disk.entries(folder).unwrap_or_default();
    for place in [folder, here] {
        if let Some(root) = repository(disk, place) {
            let problems = root.join("problems");
            candidates.extend(problems_below(disk, &problems, &mut Faults::new()));
        }
    }
    candidates
        .retain(|path| simplified(&name_of(path)) == stem && Layout::of(disk, path).is_some());
    let mut namesakes = BTreeSet::from_iter(candidates);
    // Several contests may each have a problem `a`, and then `a.cpp` belongs to none of them.
    if namesakes.len() > 1 {
        return None;
    }
    namesakes.pop_first()
}

/// The problem that a source lies in, or else is named after.
pub fn problem_of(disk: &dyn Disk, source: &Path, here: &Path) -> Option<PathBuf> {
    enclosing(disk, source).or_else(|| namesake(disk, source, here))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::fixtures::{TableDisk, shown};

    #[test]
    fn a_name_is_a_path_an_id_or_the_last_part_of_one_id() {
        let disk = TableDisk::new(
            "problems/one/a/problem.toml problems/two/a/problem.toml problems/two/sum/problem.toml \
             other/b/problem.yaml c.zip hydro/testdata/config.yaml",
        );
        for (name, wanted) in [
            ("other/b", "other/b"),
            ("other/b/problem.yaml", "other/b"),
            ("c.zip", "c.zip"),
            ("one/a", "problems/one/a"),
            ("sum", "problems/two/sum"),
            ("b", "other/b"),
        ] {
            assert_eq!(shown(&named(&disk, name, &[]).unwrap()), wanted);
        }
        for (name, complaint) in [
            ("a", "`a` could be"),
            ("two/sun", "did you mean `two/sum`?"),
            ("zzz", "give a problem's id"),
            ("a.cpp", "looks like a source file"),
            ("hydro", "the layout of Hydro"),
        ] {
            let error = named(&disk, name, &[]).unwrap_err().to_string();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
