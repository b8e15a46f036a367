//! ICPC packages: what folders, comments and submissions.yaml expect.

use super::{CRASH, CURRENT, RIGHT, SPIN, WRONG, except, package};
use crate::support::Lab;

const CASES: [&str; 3] = ["sample/1", "secret/1-easy", "secret/2-hard"];

fn with_rules(rules: &str) -> Lab {
    let lab = package(CURRENT, &CASES);
    lab.submission("submissions.yaml", rules);
    lab
}

#[test]
fn a_submission_must_get_what_its_folder_says() {
    let lab = package("", &CASES);
    let wrong_then_crash = except(&[("1", WRONG), ("2", CRASH)]);
    lab.submission("accepted/right.sh", RIGHT)
        .submission("run_time_error/wrong_first.sh", wrong_then_crash)
        .submission("wrong_answer/crash.sh", CRASH)
        .submission("wrong_answer/late.sh", except(&[("3", WRONG)]))
        .submission("wrong_answer/right.sh", RIGHT);
    let expected = ["wrong_answer/crash.sh", "wrong_answer/right.sh"];
    assert_eq!(lab.run(&[]).exits(1).surprises(), expected);
}

#[test]
fn too_much_memory_or_output_satisfies_a_run_time_error() {
    let lab = package("limits: {memory: 32, output: 1}", &["secret/1"]);
    let (greedy, wordy) = ("run_time_error/greedy.c", "run_time_error/wordy.sh");
    let source = "volatile char a[1 << 27];\nint main() { for (int i = 0; i < 1 << 27; i += 999) a[i] = 1; }";
    lab.submission(greedy, source).submission(wordy, "yes");
    lab.run(&[])
        .exits(0)
        .gives(greedy, "MLE")
        .gives(wordy, "OLE");
}

#[test]
fn outside_the_standard_folders_a_comment_states_the_verdicts() {
    let lab = package("", &CASES);
    let comment = "# @EXPECTED_RESULTS@: CORRECT, run-error\n";
    lab.submission("mixed/crash.sh", format!("{comment}{CRASH}"))
        .submission("mixed/wrong.sh", format!("{comment}{WRONG}"))
        .submission(
            "mixed/broken.sh",
            "# @EXPECTED_RESULTS@: COMPILER-ERROR\nif",
        )
        .submission("mixed/silent.sh", RIGHT)
        .submission("submissions.yaml", "mixed/broken.sh: {authors: Someone}");
    assert_eq!(lab.run(&[]).surprises(), ["mixed/wrong.sh"]);
}

#[test]
fn rules_may_cover_some_cases_only() {
    let lab = with_rules(
        "other:\n  secret/*-easy: {permitted: [AC]}\n  secret/*-hard: {required: [RTE]}\n  \
         secret/none: {permitted: [AC]}\n  author: Someone",
    );
    lab.submission("other/fits.sh", except(&[("1|3", CRASH)]))
        .submission("other/fails_easy.sh", CRASH)
        .submission("other/passes_hard.sh", except(&[("1", CRASH)]));
    let ran = lab.run(&[]);
    ran.says("`secret/none` matches no case")
        .says("unknown key `author`");
    assert_eq!(
        ran.surprises(),
        ["other/fails_easy.sh", "other/passes_hard.sh"]
    );
}

#[test]
fn timeouts_do_not_hide_a_rule_about_later_cases() {
    let lab = package(CURRENT, &["secret/1", "secret/2", "secret/3", "secret/4"]);
    lab.submission("submissions.yaml", "other: {secret/4: {permitted: [AC]}}");
    lab.submission("other/a.sh", except(&[("1|2|3", SPIN), ("4", WRONG)]));
    assert_eq!(
        lab.run(&["-t", "0.3"]).exits(1).cases("other/a.sh"),
        "TLE TLE TLE WA"
    );
}

#[test]
fn a_message_must_come_from_some_case() {
    let lab = with_rules("wrong_answer: {message: 'got no'}");
    lab.write(
        "output_validator/v.sh",
        "echo got $(cat) > \"$3/judgemessage.txt\"; exit 43",
    );
    lab.submission("wrong_answer/late.sh", except(&[("3", WRONG)]))
        .submission("wrong_answer/upper.sh", "echo NO");
    assert_eq!(lab.run(&[]).surprises(), ["wrong_answer/upper.sh"]);
}

#[test]
fn scores_may_be_expected_of_the_whole_or_of_a_group() {
    let lab = package(
        &format!("{CURRENT}type: scoring"),
        &["secret/a/1", "secret/b/1"],
    );
    lab.write("data/secret/a/test_group.yaml", "max_score: 30")
        .write("data/secret/b/test_group.yaml", "max_score: 70");
    let rules = [
        "score: 30",
        "score: [30, 69]",
        "secret/a: {score: 30}",
        "score: 70",
        "secret/b: {score: 70}",
    ];
    let mut file = String::new();
    for (index, rule) in rules.iter().enumerate() {
        lab.submission(&format!("other/{index}.sh"), except(&[("2", WRONG)]));
        file += &format!("other/{index}.sh: {{{rule}}}\n");
    }
    let ran = lab.submission("submissions.yaml", file).run(&[]);
    assert_eq!(ran.surprises(), ["other/3.sh", "other/4.sh"]);
}

#[test]
fn language_and_entry_point_may_be_stated() {
    let lab = with_rules("accepted/plain: {language: bash}\naccepted/two: {entrypoint: b.sh}");
    lab.submission("accepted/plain", RIGHT)
        .submission("accepted/two/main.sh", WRONG)
        .submission("accepted/two/b.sh", RIGHT);
    lab.run(&[])
        .exits(0)
        .gives("accepted/plain", "AC")
        .gives("accepted/two", "AC");
}

#[test]
fn a_search_takes_its_answers_from_a_submission_that_starts_sooner() {
    needs!("g++");
    let lab = package(CURRENT, &["secret/1"]);
    let source = |delay: &str| {
        format!(
            "#include <cstdio>\n#include <ctime>\nint main() {{ while (clock() < {delay}) {{}} int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }}\n"
        )
    };
    lab.submission("accepted/a.cpp", source("CLOCKS_PER_SEC / 10"))
        .submission("accepted/b.cpp", source("0"));
    lab.write("mine.sh", except(&[("3", WRONG)]));
    let stress = || lab.judge(&["stress", "mine.sh", "--format", "n:1..3"]);
    stress()
        .exits(1)
        .says("the answers are those of submissions/accepted/b.cpp");
    lab.submission(
        "submissions.yaml",
        "accepted/a.cpp:\n  model_solution: true\n",
    );
    stress().exits(1).never_says("the answers are those of");
}
