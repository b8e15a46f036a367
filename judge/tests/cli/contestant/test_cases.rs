//! Which of an input's many test cases fails. The engine's own tests cover the search itself.

use serde_json::{Value, json};

use crate::support::{Lab, Ran};

/// Each of 20 test cases is a count and that many numbers. Number 13 alone has a 13.
fn sums() -> Lab {
    let (mut input, mut answers) = ("20\n".to_owned(), String::new());
    for number in 1..=20 {
        let values = vec![if number == 13 { 13 } else { number % 7 }; 1 + number % 3];
        input += &format!("{}\n", values.len());
        input.extend(values.iter().map(|value| format!("{value}\n")));
        answers += &format!("{}\n", values.iter().sum::<usize>());
    }
    let lab = Lab::new();
    lab.write("a.in", input).write("a.ans", answers);
    lab
}

/// Runs a solution that does `each` for test case number `t`, which has the `sum` and ends in `x`.
fn run(lab: &Lab, each: &str, args: &[&str]) -> (Ran, Value) {
    let source = format!(
        "read count; for ((t = 1; t <= count; t++)); do
            read n; for ((sum = 0; n > 0; n--)); do read x; ((sum += x)); done; {each}
        done"
    );
    let ran = lab.write("a.sh", source).run(&[&["a.sh"], args].concat());
    let found = ran.exits(1).solution("a.sh")["cases"][0]["evidence"]["test_case"].clone();
    (ran, found)
}

#[test]
fn a_wrong_answer_is_shown_with_its_own_input_and_answers() {
    let lab = sums();
    let (ran, found) = run(&lab, "echo $((sum + (x == 13)))", &["--html=r.html"]);
    ran.says("test case 13 of 20 fails, also when run alone");
    let lines = |key: &str| found[key]["lines"].clone();
    assert_eq!(
        [lines("input"), lines("expected"), lines("got")],
        [json!(["1", "2", "13", "13"]), json!(["26"]), json!(["27"])]
    );
    assert!(lab.read("r.html").contains("test case 13 of 20"));
}

#[test]
fn a_crash_is_placed_too() {
    let (_, found) = run(&sums(), "((x == 13)) && exit 1; echo $sum", &[]);
    assert_eq!(
        [&found["number"], &found["passes_alone"], &found["got"]],
        [&json!(13), &json!(false), &Value::Null]
    );
}

#[test]
fn state_left_over_is_pointed_out() {
    let (ran, found) = run(&sums(), "echo $((sum + (t > 8)))", &[]);
    ran.says("passes alone");
    assert_eq!(found["number"], 9);
}

#[test]
fn a_checker_judges_each_part() {
    let lab = sums();
    lab.write("check.sh", "tr -d - | cmp -s - $2 && exit 42; exit 43\n");
    let (_, found) = run(&lab, "echo $((-sum - (x == 13)))", &["--checker=check.sh"]);
    assert_eq!(found["number"], 13);
}

#[test]
fn a_declared_format_may_end_with_a_sentinel() {
    let lab = Lab::problem("[input]\nformat = 'repeat 1..9 until \"0 0\" { a:1..9 b:1..9 }'\n");
    lab.case("1", "1 1\n2 2\n3 3\n0 0\n", "2\n4\n6\n");
    lab.solution(
        "a.sh",
        "while read a b; ((a)); do echo $((a == 2 ? 0 : a + b)); done\n",
    );
    lab.run(&[]).says("test case 2 of 3").says("1 2 2 2 0 0");
}

#[test]
fn lines_that_are_no_test_cases_are_not_called_so() {
    let lab = Lab::new();
    lab.write("a.in", "4\n1\n2\n3\n4\n");
    for (answer, source) in [
        (
            "10\n",
            "read n; s=1; while read x; do ((s += x)); done; echo $s\n",
        ),
        (
            "1\n3\n6\n10\n",
            "read n; while read x; do echo $((s += x + (x == 4))); done\n",
        ),
        ("4\n3\n2\n1\n", "read n; sort -r | tr 2 7\n"),
    ] {
        lab.write("a.ans", answer).write("a.sh", source);
        lab.run(&["a.sh"])
            .gives("a.sh", "WA")
            .never_says("test case");
    }
}

#[test]
fn a_missing_line_end_is_not_taken_for_state() {
    let (ran, _) = run(&sums(), "printf $sum; ((x == 13)) || echo", &[]);
    ran.says("test case 13 of 20 fails: its output has no line end")
        .never_says("state left");
}
