//! Heuristic contests, on a small one whose tools are laid out as AtCoder's are.

mod comparing;
mod records;
mod scoring;

use serde_json::Value;

use crate::support::{Lab, repository};

/// Puts every stone on one pile, which is valid and as bad as can be.
const ONE_PILE: &str = "read n; for _ in $(seq $n); do read stone; echo 0; done\n";

/// The contest, with `greedy.sh` and `one.sh`.
pub fn contest() -> Lab {
    let (lab, root) = (
        Lab::new(),
        repository().join("judge/tests/fixtures/.two-piles"),
    );
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
            lab.write(name, std::fs::read(entry.path()).unwrap());
        }
    }
    lab.write("one.sh", ONE_PILE);
    lab
}

/// The same, with its objective stated.
fn minimized() -> Lab {
    let lab = contest();
    lab.write(
        "tools.problem.toml",
        "objective = 'minimize'\ntime_limit = 10\n",
    );
    lab
}

fn scores(solution: &Value) -> Vec<Option<f64>> {
    let cases = solution["cases"].as_array().unwrap();
    cases.iter().map(|case| case["score"].as_f64()).collect()
}

/// What `judge compare --json -` gives.
fn compared(lab: &Lab, args: &[&str]) -> Value {
    let ran = lab.judge(&[&["compare", "--json", "-"], args].concat());
    ran.exits(0).json()
}

fn numbers(comparison: &Value) -> Vec<u64> {
    let runs = comparison["runs"].as_array().unwrap();
    runs.iter()
        .map(|run| run["number"].as_u64().unwrap())
        .collect()
}
