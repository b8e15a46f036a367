//! Several validators, their arguments, and how strict they are.

use crate::support::{Lab, SUM_SH};

const STRICT: &str = "[[ $(cat; echo .) =~ ^[1-9]\\ [1-9]$'\\n'\\.$ ]] && exit 42\n";
const LAX: &str = "read a b; ((10#$a <= $1)) && exit 42\n";

fn validated(keys: &str) -> Lab {
    let lab = Lab::sum(&format!("[input]\n{keys}\n"));
    lab.write("strict.sh", STRICT)
        .write("lax.sh", LAX)
        .write("my check.sh", "exit 0\n")
        .solution("reference.sh", SUM_SH);
    lab
}

#[test]
fn every_validator_runs_with_its_own_arguments_and_protocol() {
    let lab = validated(
        "validator = ['strict.sh', 'lax.sh 3', { command = 'my check.sh', protocol = 'testlib' }]",
    );
    lab.judge(&["check"]).exits(0).says("1 input valid");
    lab.case("2", "4 1\n", "5\n")
        .judge(&["check"])
        .exits(1)
        .says("2 is invalid: lax.sh refuses it");
}

#[test]
fn a_group_gives_validators_its_own_arguments() {
    let lab = validated(
        "validator = 'group.sh first'\n[[group]]\nname = 'a'\npoints = 100\nvalidator_args = '3'",
    );
    lab.write(
        "group.sh",
        "read a b; [ $1 = first ] && ((a <= ${2:-9})) && exit 42\n",
    )
    .case("a/1", "4 1\n", "5\n")
    .case("2", "4 2\n", "6\n");
    lab.judge(&["check"])
        .exits(1)
        .says("a/1 is invalid")
        .never_says("2 is invalid");
}

#[test]
fn check_points_out_a_validator_that_accepts_damaged_input() {
    let code = |keys: &str| {
        let ran = validated(keys).judge(&["check", "--json"]);
        let findings = ran.exits(0).json()["problems"][0]["findings"]
            .as_array()
            .unwrap()
            .clone();
        let last = findings
            .into_iter()
            .rfind(|finding| finding["code"].as_str().unwrap().starts_with("validator-"))
            .unwrap();
        format!(
            "{}: {}",
            last["code"].as_str().unwrap(),
            last["message"].as_str().unwrap()
        )
    };
    let flaws = "junk after the end, a space at the start, a space at a line's end, a doubled space, a leading zero";
    assert_eq!(
        code("validator = 'strict.sh'"),
        "validator-strict: strict.sh refuses junk, stray spaces and leading zeros"
    );
    assert_eq!(
        code("validator = 'lax.sh 3'"),
        format!("validator-lax: lax.sh accepts 1 with {flaws}")
    );
    assert!(
        code("validator = ['strict.sh', 'lax.sh 3']").ends_with("another validator refuses that")
    );
    assert!(
        code("format = 'a:1..9 b:1..9'\nvalidator = 'lax.sh 3'")
            .ends_with("the format refuses that")
    );
}
