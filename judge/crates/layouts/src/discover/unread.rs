//! Recognises other tools' layouts that have no reader, so that such a problem is neither misread nor
//! passed over in silence.

use std::path::Path;

use crate::disk::Disk;
use crate::layout::Layout;
use judge_base::model::Error;
use judge_base::sys::listing::is_clutter;

/// A tool, a file that marks its layout, and a text that the file must hold, since unrelated tools
/// have files of these names too.
const UNREAD_LAYOUTS: &[(&str, &str, &str)] = &[
    ("Hydro", "testdata/config.yaml", ""),
    ("DMOJ", "init.yml", "test_cases"),
    ("tcframe", "spec.cpp", "tcframe"),
    ("rbx", "problem.rbx.yml", ""),
    ("pisek", "config", "[task]"),
    ("TPS", "subtasks.json", "\"score\""),
    ("Terry", "task.yaml", "max_score"),
    ("task-maker with a task.toml", "task.toml", "time_limit"),
    ("CMS without a task.yaml", "gen/GEN", ""),
];
/// These bound the search, which only serves a message.
const MAX_DEPTH: usize = 3;
const MAX_FOLDERS: usize = 2000;

/// The error to give if this folder is a problem in one of those layouts.
pub fn unread_layout(disk: &dyn Disk, folder: &Path) -> Option<Error> {
    let is_read = match Layout::of(disk, folder) {
        // Hydro has a `problem.yaml` too, but no `data/`.
        Some(Layout::Icpc) => disk.exists(&folder.join("data")),
        layout => layout.is_some(),
    };
    if is_read {
        return None;
    }
    let (tool, ..) = UNREAD_LAYOUTS.iter().find(|(_, file, sign)| {
        let text = disk.text(&folder.join(file));
        text.is_some_and(|text| text.contains(sign))
    })?;
    let message = format!("this is a problem in the layout of {tool}, which is not read");
    let remedy = "`judge run FILE --tests FOLDER` judges a file on its stored cases";
    Some(Error::at(folder, message).remedy(remedy))
}

/// The errors of [`unread_layout`] for `root` and the folders near it, outside readable problems.
pub fn unread_layouts_below(disk: &dyn Disk, root: &Path) -> Vec<Error> {
    let mut errors = Vec::new();
    let mut pending = vec![(root.to_owned(), 0)];
    let mut visited = 0;
    while visited < MAX_FOLDERS
        && let Some((folder, depth)) = pending.pop()
    {
        if (depth > 0 && is_clutter(&folder)) || Layout::of(disk, &folder).is_some() {
            continue;
        }
        visited += 1;
        errors.extend(unread_layout(disk, &folder));
        if depth < MAX_DEPTH {
            let inner = disk.subfolders(&folder).into_iter().rev();
            pending.extend(inner.map(|inner| (inner, depth + 1)));
        }
    }
    errors
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::fixtures::{TableDisk, at};

    #[test]
    fn the_search_keeps_near_and_out_of_problems_and_hidden_folders() {
        let disk = TableDisk::new(
            "a/b/c/problem.rbx.yml a/b/c/d/problem.rbx.yml .x/problem.rbx.yml \
             p/problem.toml p/q/problem.rbx.yml",
        );
        assert_eq!(unread_layouts_below(&disk, &at("")).len(), 1);
    }

    #[test]
    fn a_layout_is_known_by_a_file_and_its_text() {
        for (files, tool) in [
            ("problem.yaml testdata/config.yaml", Some("Hydro")),
            ("init.yml=test_cases:", Some("DMOJ")),
            ("spec.cpp=#include<tcframe/spec.hpp>", Some("tcframe")),
            ("problem.rbx.yml", Some("rbx")),
            ("config=[task]", Some("pisek")),
            ("subtasks.json=\"score\":1", Some("TPS")),
            ("task.yaml=max_score: managers/checker.py", Some("Terry")),
            ("task.toml=time_limit", Some("task-maker with a task.toml")),
            ("gen/GEN", Some("CMS without a task.yaml")),
            ("task.yaml=max_score: gen/GEN", None),
            ("task.yaml=kind: task.toml subtasks.json", None),
            ("config=[core] init.yml spec.cpp info.toml", None),
            ("problem.yaml data/1.in testdata/config.yaml", None),
            ("problem.toml testdata/config.yaml", None),
        ] {
            let error = unread_layout(&TableDisk::new(files), &at(""));
            let message =
                |tool| format!("this is a problem in the layout of {tool}, which is not read");
            assert_eq!(
                error.map(|error| error.message),
                tool.map(message),
                "{files}"
            );
        }
    }
}
