//! Generated answers of packages.

use crate::support::Lab;

#[test]
fn a_generated_answer_follows_the_files_of_its_case() {
    let lab = Lab::new();
    let config = "problem_format_version: 2023-07-draft\nname: a\nlimits: {time_limit: 10}\n";
    let cases = "data:\n  secret:\n    data:\n      '1': {in: '1'}\n";
    lab.write("problem.yaml", config)
        .write("generators/generators.yaml", cases)
        .write("data/secret/1.in", "1\n")
        .write("submissions/accepted/a.sh", "cat extra\n")
        .write("submissions/wrong_answer/old.sh", "echo old\n");
    for (text, verdict) in [("old\n", "AC"), ("new\n", "WA")] {
        lab.write("data/secret/1.files/extra", text)
            .run(&[])
            .gives("accepted/a.sh", "AC")
            .gives("wrong_answer/old.sh", verdict);
    }
}
