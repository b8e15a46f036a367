//! The setter's commands.

mod add;
mod attack;
mod branches;
mod check;
mod constants;
mod contest;
mod damage;
mod dialogues;
mod from_statement;
mod full_size;
mod generate;
mod graders;
mod languages;
mod mutate;
mod new;
mod provenance;
mod scripts;
mod search;
mod shapes;
mod stated_format;
mod statement;
mod statement_files;
mod stress;
mod subtasks;
mod two_step;
mod unstored;
mod validators;
mod without_statement;

use std::collections::BTreeMap;
use std::fs;

use crate::support::{Lab, SUM_SH};

const FORMAT: &str = "[input]\nformat = 'a:0..9 b:0..9'\n";
const THREE_CASES: &str = "[[generate]]\nname = 'random'\ncount = 3\n";

/// Adding two numbers, with one case and a reference.
fn sum(manifest: &[&str]) -> Lab {
    let lab = Lab::sum(&manifest.concat());
    lab.solution("reference.sh", SUM_SH);
    lab
}

/// Every file in the test data, hidden ones too, with its text.
fn stored(lab: &Lab) -> BTreeMap<String, String> {
    let entries = fs::read_dir(lab.path("testdata")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .map(|name| (name.clone(), lab.read(&format!("testdata/{name}"))))
        .collect()
}
