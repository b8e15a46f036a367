//! Which of an input's many test cases fails.

use serde_json::{Value, json};

use crate::support::{Lab, Ran};

/// Each test case is a count and that many numbers. Number 700 alone has a 13.
fn sums(answer: impl Fn(usize, usize) -> String) -> Lab {
    let (mut input, mut answers) = ("1000\n".to_owned(), String::new());
    for number in 1..=1000 {
        let values = vec![if number == 700 { 13 } else { number % 7 }; 1 + number % 3];
        input += &format!("{}\n", values.len());
        input.extend(values.iter().map(|value| format!("{value}\n")));
        answers += &answer(number, values.iter().sum());
    }
    let lab = Lab::new();
    lab.write("a.in", input).write("a.ans", answers);
    lab
}

fn plain() -> Lab {
    sums(|_, sum| format!("{sum}\n"))
}

fn run(lab: &Lab, each: &str, args: &[&str]) -> (Ran, Value) {
    let source = format!(
        "seen = []\nfor number in range(1, int(input()) + 1):\n    a = [int(input()) for _ in range(int(input()))]\n    {each}\n"
    );
    let ran = lab.write("a.py", source).run(&[&["a.py"], args].concat());
    let found = ran.exits(1).solution("a.py")["cases"][0]["evidence"]["test_case"].clone();
    (ran, found)
}

#[test]
fn a_wrong_answer_is_shown_with_its_own_input_and_answers() {
    needs!("python3");
    let lab = plain();
    let (ran, found) = run(&lab, "print(sum(a) + (13 in a))", &["--html=r.html"]);
    ran.says("test case 700 of 1000 fails, also when run alone");
    let lines = |key: &str| found[key]["lines"].clone();
    assert_eq!(
        [lines("input"), lines("expected"), lines("got")],
        [json!(["1", "2", "13", "13"]), json!(["26"]), json!(["27"])]
    );
    assert!(lab.read("r.html").contains("test case 700 of 1000"));
}

#[test]
fn a_crash_is_placed_too() {
    needs!("python3");
    let (_, found) = run(&plain(), "assert 13 not in a; print(sum(a))", &[]);
    assert_eq!(
        [&found["number"], &found["passes_alone"], &found["got"]],
        [&json!(700), &json!(false), &Value::Null]
    );
}

#[test]
fn state_left_over_is_pointed_out() {
    needs!("python3");
    for each in [
        "seen += [0]; print(sum(a) + (len(seen) > 512))",
        "seen += [0]; assert len(seen) <= 512; print(sum(a))",
    ] {
        let (ran, found) = run(&plain(), each, &[]);
        ran.says("passes alone");
        assert_eq!(found["number"], 513);
    }
}

#[test]
fn answers_may_have_labels_and_any_number_of_lines() {
    needs!("python3");
    let lab =
        sums(|number, sum| format!("Case #{number}: {sum}\n{}", "even\n".repeat(1 - sum % 2)));
    let each = "seen += [0]; print(f'Case #{number}:', sum(a) + 2 * (len(seen) == 300)); sum(a) % 2 or print('even')";
    let (_, found) = run(&lab, each, &[]);
    assert_eq!(
        [&found["number"], &found["passes_alone"]],
        [&json!(300), &json!(true)]
    );
    assert_eq!(found["expected"]["lines"], json!(["Case #300: 6", "even"]));
}

#[test]
fn a_checker_judges_each_part() {
    needs!("python3");
    let lab = plain();
    lab.write("check.sh", "tr -d - | cmp -s - $2 && exit 42; exit 43\n");
    let (_, found) = run(&lab, "print(-sum(a) - (13 in a))", &["--checker=check.sh"]);
    assert_eq!(found["number"], 700);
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
fn too_few_or_too_many_lines_blame_the_right_one_and_show_its_whole_answer() {
    needs!("python3");
    let lab = sums(|_, sum| {
        if sum % 2 == 0 {
            format!("YES\n{sum}\n")
        } else {
            "NO\n".to_owned()
        }
    });
    let right = "print(*(['NO'] if sum(a) % 2 else ['YES', sum(a)]), sep='\\n')";
    for wrong in [
        "print('YES')",
        "print('NO')",
        "print('YES\\n26\\n7')",
        "1 / 0",
    ] {
        let (_, found) = run(&lab, &format!("{wrong} if 13 in a else {right}"), &[]);
        assert_eq!(
            [
                &found["number"],
                &found["passes_alone"],
                &found["expected"]["lines"]
            ],
            [&json!(700), &json!(false), &json!(["YES", "26"])],
            "{wrong}"
        );
    }
}

#[test]
fn a_missing_line_end_is_not_taken_for_state() {
    needs!("python3");
    let (ran, _) = run(&plain(), "print(sum(a), end='' if 13 in a else '\\n')", &[]);
    ran.says("test case 700 of 1000 fails: its output has no line end")
        .never_says("state left");
}
