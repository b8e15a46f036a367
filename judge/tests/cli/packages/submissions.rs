//! ICPC packages: what folders, comments and submissions.yaml expect.

use super::{CRASH, CURRENT, RIGHT, SPIN, WRONG, except, package};
use crate::support::Lab;

const CASES: [&str; 3] = ["sample/1", "secret/1-easy", "secret/2-hard"];
const SHORT_LIMIT: [&str; 2] = ["-t", "0.3"];

fn with_rules(rules: &str) -> Lab {
    let lab = package(CURRENT, &CASES);
    lab.submission("submissions.yaml", rules);
    lab
}

#[test]
fn legacy_folders_permit_more_than_current_ones() {
    let lenient = [
        "run_time_error/wrong_first.sh",
        "time_limit_exceeded/wrong_first.sh",
    ];
    for (config, also) in [("", &[][..]), (CURRENT, &lenient)] {
        let lab = package(config, &CASES);
        lab.submission("accepted/right.sh", RIGHT)
            .submission(lenient[0], except(&[("1", WRONG), ("2", CRASH)]))
            .submission(lenient[1], except(&[("1", WRONG), ("2", SPIN)]))
            .submission("wrong_answer/crash.sh", CRASH)
            .submission("wrong_answer/late.sh", except(&[("3", WRONG)]))
            .submission("wrong_answer/right.sh", RIGHT);
        let expected = [also, &["wrong_answer/crash.sh", "wrong_answer/right.sh"]].concat();
        assert_eq!(lab.run(&SHORT_LIMIT).exits(1).surprises(), expected);
    }
}

#[test]
fn rejected_takes_any_failure_and_brute_force_no_wrong_answer() {
    let lab = package(CURRENT, &CASES);
    for folder in ["brute_force", "rejected", "other"] {
        for (name, source) in [("crash", CRASH), ("right", RIGHT), ("wrong", WRONG)] {
            lab.submission(&format!("{folder}/{name}.sh"), source);
        }
    }
    let expected = [
        "brute_force/right.sh",
        "brute_force/wrong.sh",
        "rejected/right.sh",
    ];
    assert_eq!(lab.run(&[]).surprises(), expected);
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
    std::fs::remove_file(lab.path("submissions/submissions.yaml")).unwrap();
    lab.run(&[]).says("ignoring submissions/mixed/silent.sh");
}

#[test]
fn a_bare_folder_replaces_its_defaults_and_a_glob_adds_to_them() {
    let id = "wrong_answer/crash_first.sh";
    for (pattern, code) in [
        ("wrong_answer", 0),
        ("wrong_answer/", 0),
        ("wrong_answer/*", 1),
    ] {
        let lab = with_rules(&format!("{pattern}: {{permitted: [AC, WA, RTE]}}"));
        lab.submission(id, except(&[("1", CRASH), ("3", WRONG)]))
            .run(&[])
            .exits(code);
        lab.submission(id, CRASH).run(&[]).exits(1);
    }
}

#[test]
fn globs_take_braces_and_stay_within_a_folder() {
    let lab = with_rules("other/{a,b}.*: {permitted: [AC]}\n'*.sh': {permitted: [AC]}");
    for name in ["a", "b", "c"] {
        lab.submission(&format!("other/{name}.sh"), WRONG);
    }
    let ran = lab.run(&[]);
    assert_eq!(
        ran.says("`*.sh` matches no submission").surprises(),
        ["other/a.sh", "other/b.sh"]
    );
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
        lab.run(&SHORT_LIMIT).exits(1).cases("other/a.sh"),
        "TLE TLE TLE WA"
    );
}

#[test]
fn an_upper_bound_for_the_time_limit_must_time_out() {
    let lab = with_rules("other: {secret: {use_for_time_limit: upper}}");
    lab.submission("other/fast.sh", RIGHT)
        .submission("other/slow.sh", except(&[("2", SPIN)]));
    assert_eq!(lab.run(&SHORT_LIMIT).surprises(), ["other/fast.sh"]);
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
    with_rules("other: {score: 1}")
        .submission("other/a.sh", RIGHT)
        .run(&[])
        .exits(2)
        .says("`type: scoring`");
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
