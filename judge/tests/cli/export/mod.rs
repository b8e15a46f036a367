//! `judge export`. A case's input and its answer are the same number, so `cat` is a right solution.
//!
//! Each adapter with other settings or programs is another C++ build, so tests share them where they
//! can. Rows that only vary a decision belong in the table tests of `src/publish/export`.

mod contents;
mod file_names;
mod programs;
mod publishing;
mod rules;
mod scores;
mod systems;

use crate::support::{Lab, Ran};

const ICPC_TARGETS: [&str; 3] = ["kattis", "icpc", "domjudge"];
const TARGETS: [&str; 4] = ["kattis", "icpc", "domjudge", "cms"];

fn problem(manifest: &str) -> Lab {
    let lab = Lab::problem(manifest);
    for (id, number) in [
        ("sample/1", 1),
        ("secret/small/a", 2),
        ("secret/large/b", 30),
        ("secret/large/c", 40),
    ] {
        lab.case(id, format!("{number}\n"), format!("{number}\n"));
    }
    lab.solution("reference.sh", "cat\n");
    lab
}

impl Lab {
    /// Exports the problem into a folder that has the target's name.
    fn export(&self, target: &str) -> Ran {
        self.judge(&["export", ".", "--to", target, "--out", target])
    }

    /// What a shell solution that is not the problem's own gets on an export.
    fn try_on(&self, target: &str, source: &str) -> serde_json::Value {
        let file = self.base.path().join("mine.sh");
        std::fs::write(&file, source).unwrap();
        self.run(&[file.to_str().unwrap(), "-p", target])
            .solution("mine.sh")
    }

    fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }
}
