//! Inputs and answers that rest on a guessed format, or on the user's own flags.

use crate::support::Lab;

const DOUBTFUL: &str = "[input]\nformat = \"# still a guess: all of it\\nn:1..100\"\n";
const WRONG_ABOVE_50: &str = "read n; if [ $n -gt 50 ]; then echo 0; else echo $n; fi\n";

fn echo_problem(manifest: &str) -> Lab {
    let lab = Lab::problem(manifest);
    lab.solution("reference.sh", "read n; echo $((n + ${X:-0}))\n")
        .write("../wrong.sh", WRONG_ABOVE_50);
    lab
}

#[test]
fn a_statement_does_not_lead_a_search_out_of_its_subtask() {
    let group = "[[group]]\nname = 'small'\npoints = 100\nlimits = { n = '1..5' }\n";
    let lab = echo_problem(&format!("{DOUBTFUL}{group}"));
    let statement = "Input\nThe first line contains an integer n (1 <= n <= 100).\n";
    lab.case("small/1", "2\n", "2\n")
        .write("../a.txt", statement);
    let flags = ["--group=small", "--statement=../a.txt", "--runs=30"];
    lab.judge(&[&["stress", "../wrong.sh", "-p", "."], &flags[..]].concat())
        .exits(0)
        .says("n = 1..5");
}

#[test]
fn an_input_that_was_shrunk_within_a_doubtful_format_is_not_stored() {
    let lab = echo_problem(DOUBTFUL);
    lab.case("1", "2\n", "2\n").write("g.sh", "echo 90\n");
    let flags = ["--generator=g.sh", "--save=found", "--runs=1"];
    lab.judge(&[&["stress", "../wrong.sh", "-p", "."], &flags[..]].concat())
        .exits(1)
        .says("was not stored");
    assert!(!lab.path("testdata/found.in").exists());
}

#[test]
fn an_answer_that_was_made_with_the_users_flags_is_pointed_out() {
    let lab = echo_problem("[input]\nformat = 'n:1..9'\n[[generate]]\nname = 'one'\n");
    lab.write("../in", "7\n");
    lab.judge(&["gen", "-DX=1"]).exits(0).says("with your -D");
    lab.judge(&["gen"]).exits(0).never_says("with your");
    lab.judge(&["add", ".", "a", "--input=../in", "--env=X=1"])
        .exits(0)
        .says("with your --env");
}
