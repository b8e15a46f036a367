//! Examples in `--help`, and shell completions.

use crate::support::{Lab, Ran};

const COMMANDS: [&str; 19] = [
    "run",
    "exec",
    "build",
    "bundle",
    "new",
    "add",
    "gen",
    "check",
    "stress",
    "mutate",
    "format",
    "statement",
    "export",
    "listen",
    "merge",
    "compare",
    "doctor",
    "completions",
    "schema",
];

#[test]
fn every_command_has_examples_of_itself() {
    let lab = Lab::new();
    for command in COMMANDS {
        let help = lab.judge(&[command, "--help"]);
        let (_, examples) = help.exits(0).stdout.split_once("Examples:").expect(command);
        assert!(examples.contains(&format!("judge {command}")), "{examples}");
    }
}

#[test]
fn completions_know_the_flags_in_every_shell() {
    for shell in ["bash", "zsh", "fish"] {
        Lab::new()
            .judge(&["completions", shell])
            .exits(0)
            .says("against");
    }
}

#[test]
fn bash_completes_a_flag() {
    let lab = Lab::new();
    lab.write("completions", lab.judge(&["completions", "bash"]).stdout);
    let script = "source ./completions; COMP_WORDS=(judge run --wat); COMP_CWORD=2
                  _judge judge --wat run; echo ${COMPREPLY[*]}";
    assert_eq!(
        Ran::of(lab.program("bash").args(["-c", script])).stdout,
        "--watch\n"
    );
}
