//! The search, with closures in place of solutions. Each test of an input is one number.

use super::locator::{GaveUp, Locator, TestRunner};
use judge_base::model::TestCase;
use judge_input::TestCases;

/// What a solution prints for a number, given its place in the input from 1. `None` is a crash.
type Solution<'a> = &'a dyn Fn(usize, usize) -> Option<String>;

fn output(solution: Solution, input: &[u8]) -> Option<String> {
    let numbers = str::from_utf8(input).unwrap().lines().skip(1);
    let each = (1..).zip(numbers);
    each.map(|(place, number)| solution(place, number.parse().unwrap()))
        .collect()
}

impl TestRunner for Solution<'_> {
    fn run(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>, GaveUp> {
        Ok(output(*self, input).map(String::into_bytes))
    }

    fn accepts(&mut self, _: &[u8], answer: Option<&[u8]>, output: &[u8]) -> Result<bool, GaveUp> {
        let words = |text| Vec::from_iter(str::from_utf8(text).unwrap().split_whitespace());
        Ok(answer.is_none_or(|answer| words(answer) == words(output)))
    }
}

/// Searches an input of the numbers from 1 to 100.
fn locate(right: Solution, mut wrong: Solution) -> TestCase {
    let numbers: String = (1..=100).map(|number| format!("{number}\n")).collect();
    let input = format!("100\n{numbers}").into_bytes();
    let answer = output(right, &input).unwrap();
    let mut locator = Locator {
        runner: &mut wrong,
        tests: &TestCases::by_lines(&input).unwrap(),
        answer: Some(answer.as_bytes()),
        has_checker: false,
    };
    locator.locate(None).ok().expect("a failing test")
}

fn echo(_: usize, number: usize) -> Option<String> {
    Some(format!("{number}\n"))
}

fn one_or_two_lines(_: usize, number: usize) -> Option<String> {
    Some(match number % 2 {
        0 => format!("YES\n{number}\n"),
        _ => "NO\n".to_owned(),
    })
}

#[test]
fn a_wrong_answer_or_a_crash_is_placed_wherever_it_is() {
    for bad in [1, 2, 3, 70, 100] {
        for printed in [Some("0\n"), None] {
            let found = locate(&echo, &|place, number| match number == bad {
                true => printed.map(str::to_owned),
                false => echo(place, number),
            });
            assert_eq!((found.number, found.passes_alone), (bad, Some(false)));
            assert_eq!(found.expected.unwrap().lines, [bad.to_string()]);
            assert_eq!(found.got.is_some(), printed.is_some());
        }
    }
}

#[test]
fn state_left_over_passes_alone() {
    for printed in [Some("0\n"), None] {
        let found = locate(&echo, &|place, number| match place {
            ..=64 => echo(place, number),
            _ => printed.map(str::to_owned),
        });
        assert_eq!((found.number, found.passes_alone), (65, Some(true)));
    }
}

#[test]
fn answers_may_have_labels_and_any_number_of_lines() {
    let labelled = |place, number| Some(format!("Case #{place}: {}", one_or_two_lines(0, number)?));
    let found = locate(&labelled, &|place, number| match place {
        30 => labelled(place, number + 2),
        _ => labelled(place, number),
    });
    assert_eq!((found.number, found.passes_alone), (30, Some(true)));
    assert_eq!(found.expected.unwrap().lines, ["Case #30: YES", "30"]);
}

#[test]
fn too_few_or_too_many_lines_blame_the_right_test_and_show_its_whole_answer() {
    for printed in [Some("YES\n"), Some("NO\n"), Some("YES\n70\n7\n"), None] {
        let found = locate(&one_or_two_lines, &|place, number| match number {
            70 => printed.map(str::to_owned),
            _ => one_or_two_lines(place, number),
        });
        let place = (found.number, found.passes_alone);
        assert_eq!(place, (70, Some(false)), "{printed:?}");
        assert_eq!(found.expected.unwrap().lines, ["YES", "70"]);
    }
}

#[test]
fn a_missing_line_end_is_blamed_on_the_test_that_lacks_it() {
    let found = locate(&echo, &|place, number| match number {
        70 => Some("70".to_owned()),
        _ => echo(place, number),
    });
    assert_eq!((found.number, found.lacks_line_end), (70, true));
}
