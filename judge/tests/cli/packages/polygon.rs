//! Polygon packages.

use std::fs;

use super::{CRASH, RIGHT, WRONG, except};
use crate::support::Lab;

const XML: &str = "problem.xml";
const CHECKER: &str = "[ \"$(cat \"$2\")\" = \"$(cat \"$3\")\" ]\n";

/// A full package whose `<test>`s have these attributes.
pub fn full(tests: &[&str], groups: &str) -> Lab {
    let lab = Lab::new();
    for number in 1..=tests.len() {
        for extension in ["", ".a"] {
            lab.write(
                &format!("tests/{number:02}{extension}"),
                format!("{number}\r\n"),
            );
        }
    }
    let count = tests.len();
    let tests: String = tests.iter().map(|test| format!("<test {test}/>")).collect();
    let text = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>10000</time-limit>
      <memory-limit>134217728</memory-limit>
      <test-count>{count}</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>{tests}</tests>
      <groups>{groups}</groups>
    </testset>
  </judging>
  <files>
    <resources></resources>
    <executables><executable><source path="files/gen.sh"/></executable></executables>
  </files>
  <assets>
    <checker><source path="files/check.sh"/></checker>
    <solutions><solution tag="main"><source path="solutions/main.sh"/></solution></solutions>
  </assets>
</problem>"#
    );
    lab.write(XML, text)
        .write("files/check.sh", CHECKER)
        .write("solutions/main.sh", RIGHT);
    lab
}

fn add_solution(lab: &Lab, name: &str, tag: &str, source: &str) {
    let element = format!(r#"<solution tag="{tag}"><source path="solutions/{name}"/></solution>"#);
    lab.solution(name, source)
        .amend(XML, "</solutions>", &format!("{element}</solutions>"));
}

fn add_asset(lab: &Lab, element: &str) {
    lab.amend(XML, "<solutions>", &format!("{element}<solutions>"));
}

/// A package with one manual test, no answers, and these tests to generate.
fn standard(generated: &[&str], generator: &str) -> Lab {
    let lab = full(&[&["method='manual'"], generated].concat(), "");
    fs::remove_dir_all(lab.path("tests")).unwrap();
    lab.write("tests/01", "1\r\n")
        .write("files/gen.sh", generator);
    lab
}

/// The inputs as the main solution got them, which it echoes.
fn inputs(lab: &Lab) -> Vec<String> {
    let ran = lab.run(&["--keep-output", "kept"]);
    let count = ran.exits(0).cases("main.sh").split(' ').count();
    let kept = |number| lab.read(&format!("kept/work/main.sh/{number:02}.out"));
    (1..=count).map(kept).collect()
}

#[test]
fn a_full_package_is_judged_under_its_limits_without_crlf() {
    let lab = full(&["", ""], "");
    assert_eq!(inputs(&lab), ["1\n", "2\n"]);
    let problem = &lab.run(&[]).json()["problems"][0];
    assert_eq!(problem["time_limit_ms"], 10_000);
    assert_eq!(problem["memory_limit_kib"], 128 * 1024);
    assert!(problem["solutions"][0]["score"].is_null());
}

#[test]
fn tags_say_what_is_expected() {
    let lab = full(&[""], "");
    add_solution(&lab, "wrong.sh", "wrong-answer", WRONG);
    add_solution(&lab, "crash.sh", "wrong-answer", CRASH);
    add_solution(&lab, "idle.sh", "do-not-run", WRONG);
    let ran = lab.run(&["--strict"]);
    ran.exits(1).gives("idle.sh", "SKIP");
    assert_eq!(ran.surprises(), ["crash.sh"]);
}

#[test]
fn a_standard_package_is_completed_in_the_cache() {
    let commands = [
        "cmd='gen 7'",
        r#"cmd="gen.exe #. it's &quot;a  b&quot; \n""#,
    ];
    let lab = standard(&commands, "printf '%s|' \"$@\"; echo");
    assert_eq!(inputs(&lab), ["1\n", "7|\n", "#.|it's|a  b|\\n|\n"]);
    assert_eq!(fs::read_dir(lab.path("tests")).unwrap().count(), 1);
    add_solution(&lab, "wrong.sh", "wrong-answer", "echo 1");
    assert_eq!(lab.run(&[]).exits(0).cases("wrong.sh"), "AC WA SKIP");
    lab.judge(&["check"]).exits(0);

    lab.write("files/gen.sh", "echo $#");
    assert_eq!(inputs(&lab), ["1\n", "1\n", "4\n"]);
    lab.write("solutions/main.sh", "echo other")
        .run(&[])
        .exits(0);
}

#[test]
fn one_generator_may_write_several_tests() {
    let tests = ["cmd='gen'", "cmd='gen'", "cmd='gen' from-file='last'"];
    let lab = standard(&tests, "echo a > 2; echo b > 03; echo c > last; echo noise");
    assert_eq!(inputs(&lab), ["1\n", "a\n", "b\n", "c\n"]);
    lab.amend("files/gen.sh", "last", "other")
        .run(&[])
        .exits(2)
        .says("wrote no file `last`");
}

#[test]
fn what_stops_a_completion_is_named() {
    standard(&["cmd='gen 5'"], "exit 3")
        .run(&[])
        .exits(2)
        .says("given `5`");
    let lab = standard(&[], "");
    lab.write("solutions/main.sh", CRASH)
        .run(&[])
        .exits(2)
        .says("the answer of test 01");
}

#[test]
fn groups_follow_their_policies_and_dependencies() {
    let tests = [
        "group='a' points='10'",
        "group='a' points='20'",
        "group='b' points='30'",
        "group='c' points='15'",
        "group='c' points='25'",
    ];
    let needs = |group| format!("<dependencies><dependency group='{group}'/></dependencies>");
    let groups = format!(
        "<group name='a' points-policy='each-test'/>\
         <group name='b' points='30' points-policy='complete-group'>{}</group>\
         <group name='c' points-policy='complete-group'>{}</group>",
        needs("a"),
        needs("b")
    );
    let lab = full(&tests, &groups);
    for input in ["1", "3", "4"] {
        add_solution(
            &lab,
            &format!("{input}.sh"),
            "rejected",
            &except(&[(input, WRONG)]),
        );
    }
    let ran = lab.run(&[]);
    ran.exits(0)
        .scores("main.sh", 100.0)
        .scores("1.sh", 20.0)
        .scores("3.sh", 30.0)
        .scores("4.sh", 60.0);
    assert_eq!(ran.cases("1.sh"), "WA AC SKIP SKIP SKIP");
    assert_eq!(ran.cases("4.sh"), "AC AC AC WA SKIP");
}

#[test]
fn a_checkers_points_are_points_or_percent() {
    let lab = full(&["points='20'", "points='40'"], "");
    lab.write("files/check.sh", "echo points 10 >&2; exit 7");
    lab.run(&[]).scores("main.sh", 20.0);
    lab.amend(
        XML,
        "<judging",
        "<judging treat-points-from-checker-as-percent='true'",
    );
    lab.run(&[]).scores("main.sh", 6.0);
}

#[test]
fn solutions_may_use_files() {
    let lab = standard(&[], "");
    lab.amend(
        XML,
        r#"input-file="" output-file="""#,
        "input-file='a.in' output-file='a.out'",
    );
    lab.write("solutions/main.sh", "cat a.in > a.out");
    add_solution(&lab, "stdout.sh", "wrong-answer", "cat a.in");
    lab.run(&[]).exits(0).gives("main.sh", "AC");
}

#[test]
fn the_checker_judges_what_the_interactor_leaves() {
    let lab = standard(&["cmd='gen'"], "echo 2");
    add_asset(
        &lab,
        "<interactor><source path='files/talk.sh'/></interactor>",
    );
    lab.write(
        "files/talk.sh",
        "cat \"$1\"; read reply; echo $reply > \"$2\"; [ $reply != no ]",
    );
    lab.write("solutions/main.sh", "read n; echo $n");
    add_solution(&lab, "one.sh", "wrong-answer", "read n; echo 1");
    add_solution(&lab, "no.sh", "wrong-answer", "read n; echo no");
    let ran = lab.run(&[]);
    assert_eq!(
        [ran.exits(0).cases("one.sh"), ran.cases("no.sh")],
        ["AC WA", "WA SKIP"]
    );
}

#[test]
fn resources_reach_the_programs_that_they_are_for() {
    let lab = full(&[""], "");
    let resources = "<resources><file path='files/lib.h'/>\
        <file path='files/grader.c'><assets><asset name='solution'/></assets></file>";
    lab.amend(XML, "<resources>", resources)
        .amend(XML, "files/check.sh", "check.c");
    lab.write("files/lib.h", "#define FINE 0\n")
        .write("check.c", "#include \"lib.h\"\nint main() { return FINE; }")
        .write(
            "files/grader.c",
            "int solve(void);\nint main() { return solve(); }",
        );
    add_solution(
        &lab,
        "function.c",
        "accepted",
        "int solve(void) { return 0; }",
    );
    lab.run(&[]).exits(0).gives("function.c", "AC");
}

#[test]
fn check_runs_the_validator_and_the_packages_own_tests() {
    let lab = full(&["group='2'", "group='2'"], "");
    let testset = |folder: &str, verdict: &str| {
        let patterns = [("input", ""), ("output", ".o"), ("answer", ".a")].map(|(kind, end)| {
            format!("<{kind}-path-pattern>{folder}/%d{end}</{kind}-path-pattern>")
        });
        format!(
            "<testset>{}<tests><test verdict='{verdict}'/></tests></testset>",
            patterns.concat()
        )
    };
    let validator = format!("<source path='files/v.sh'/>{}", testset("v", "invalid"));
    add_asset(
        &lab,
        &format!("<validators><validator>{validator}</validator></validators>"),
    );
    lab.amend(
        XML,
        "</checker>",
        &format!("{}</checker>", testset("c", "wrong-answer")),
    );
    lab.write("files/v.sh", "read n; [ $2 = tests ] && [ $n -le ${4:-5} ]")
        .write("v/1", "6\n");
    lab.write("c/1", "1\n")
        .write("c/1.a", "1\n")
        .write("c/1.o", "2\n");
    lab.judge(&["check"]).exits(0).says("1 checker test passed");
    lab.write("v/1", "5\n")
        .write("c/1.o", "1\n")
        .write("tests/02", "3\n")
        .write("tests/02.a", "3\n");
    lab.judge(&["check"])
        .exits(1)
        .says("v/1")
        .says("accepts c/1")
        .says("v.sh refuses it");
}
