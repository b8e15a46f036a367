//! Judges groups, scores and packages in other tools' layouts from end to end. The tests of how a
//! package is read are in the `layouts` crate, beside each reader.
//!
//! Throughout, a case's input and its answer are the same number, so `cat` is a right solution.

mod archives;
mod cms;
mod cms_conditions;
mod conversions;
mod fidelity;
mod generators;
mod groups;
mod icpc;
mod library_checker;
mod malformed;
mod polygon;
mod programs;
mod scoring;
mod submissions;
mod task_maker;
mod unread;

use crate::support::{Lab, Ran};

const RIGHT: &str = "cat\n";
const WRONG: &str = "echo no";
const CRASH: &str = "exit 1";
const SPIN: &str = "while :; do :; done";
const CURRENT: &str = "problem_format_version: 2025-09\n";
/// Accepts everything, and takes the output for the score.
const SCORE_VALIDATOR: &str = "cat > \"$3/score.txt\"; exit 42\n";

/// A solution that is right, except that it runs each command on the inputs that match its pattern.
fn except(commands: &[(&str, &str)]) -> String {
    let arms = commands.iter().map(|(on, run)| format!("{on}) {run};; "));
    let arms: String = arms.collect();
    format!("read n; case $n in {arms}*) echo $n;; esac\n")
}

/// An ICPC package with these cases, numbered from 1, and no time limit.
fn untimed_package(config: &str, cases: &[&str]) -> Lab {
    let lab = Lab::new();
    lab.write("problem.yaml", config);
    for (number, id) in (1..).zip(cases) {
        for extension in ["in", "ans"] {
            lab.write(&format!("data/{id}.{extension}"), format!("{number}\n"));
        }
    }
    lab
}

fn package(config: &str, cases: &[&str]) -> Lab {
    let lab = untimed_package(config, cases);
    lab.write(".timelimit", "10\n");
    lab
}

impl Lab {
    fn submission(&self, id: &str, source: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("submissions/{id}"), source)
    }

    /// Replaces text that must be in the file.
    #[track_caller]
    fn amend(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no `{old}`");
        self.write(name, text.replace(old, new))
    }
}

impl Ran {
    #[track_caller]
    fn scores(&self, id: &str, score: f64) -> &Self {
        assert_eq!(self.solution(id)["score"], score, "{id}\n{}", self.stderr);
        self
    }

    /// The ids of the solutions that did not get what was expected.
    fn surprises(&self) -> Vec<String> {
        let json = self.json();
        let solutions = json["problems"][0]["solutions"].as_array().unwrap();
        let surprising = solutions.iter().filter(|one| one["as_expected"] == false);
        surprising
            .map(|one| one["id"].as_str().unwrap().to_owned())
            .collect()
    }
}
