//! What failing inputs shrink to, and how many candidates that takes.

use std::ops::ControlFlow::{Break, Continue};

use super::{Shape, complaint, format, generated, numbers};

/// The result, and the number of candidates that it took.
fn shrunk(text: &str, input: &str, fails: impl Fn(&str) -> bool) -> (String, usize) {
    assert!(fails(input));
    let format = format(text);
    let mut calls = 0;
    let result = format.shrink(input.as_bytes(), &mut |candidate| {
        calls += 1;
        Continue(fails(str::from_utf8(candidate).unwrap()))
    });
    assert_eq!(complaint(&format, &result), None);
    (String::from_utf8(result).unwrap(), calls)
}

fn after_first_line(input: &str) -> Vec<i128> {
    numbers(input.split_once('\n').unwrap().1)
}

#[test]
fn all_negative_array_shrinks_to_minus_one() {
    let all_negative = |input: &str| after_first_line(input).iter().all(|&value| value < 0);
    let (result, calls) = shrunk(
        "n:1..100\na[n]:-9..9",
        "6\n-7 -3 -9 -4 -8 -5\n",
        all_negative,
    );
    assert_eq!(result, "1\n-1\n");
    assert!(calls <= 10, "{calls} calls");
}

#[test]
fn two_needles_in_a_huge_array_take_few_calls() {
    let mut values = vec!["5"; 200_000];
    values[31_337] = "777";
    values[171_717] = "-888";
    let input = format!("200000\n{}\n", values.join(" "));
    let has_both = |input: &str| input.contains("777") && input.contains("-888");
    let (result, calls) = shrunk("n:1..2e5\na[n]:-1e9..1e9", &input, has_both);
    assert_eq!(result, "2\n777 -888\n");
    assert!(calls <= 150, "{calls} calls");
}

#[test]
fn a_failure_that_needs_size_ends_at_that_size() {
    let text = "n:1..1000\na[n]:0..1e9";
    let input = generated(text, 1, Shape::Skewed(0));
    let (result, calls) = shrunk(text, &input, |input| numbers(input)[0] >= 77);
    assert_eq!(result, format!("77\n{}\n", ["0"; 77].join(" ")));
    assert!(calls <= 100, "{calls} calls");
}

#[test]
fn each_structure_shrinks_to_its_core() {
    type Fails = fn(&str) -> bool;
    let cases: [(&str, &str, Fails, &str); 13] = [
        (
            "n:0..2^64-1",
            "18446744073709551615\n",
            |input| numbers(input)[0] > 12_345,
            "12346\n",
        ),
        (
            "a:1..1e9 b:1..1e9",
            "987654 987654\n",
            |input| numbers(input)[0] == numbers(input)[1],
            "1 1\n",
        ),
        (
            "x:decimal(0..9,2)",
            "7.31\n",
            |input| input >= "2.5",
            "2.50\n",
        ),
        (
            "s:[a-z]{1..20}",
            "helloquizworld\n",
            |input| input.contains("qu"),
            "qu\n",
        ),
        (
            "n:1..9\ns:[a-z]{n}",
            "5\nxyzzy\n",
            |input| input.len() > 5,
            "3\naaa\n",
        ),
        (
            "h:1..9 w:1..9\ng[h][w]:[.#*]",
            "3 4\n#..#\n.#*.\n##.#\n",
            |input| input.contains('*'),
            "1 1\n*\n",
        ),
        (
            "h:1..9 w:1..9\na[h][w]:0..99",
            "2 3\n1 2 3\n4 55 6\n",
            |input| input.contains("55"),
            "1 1\n55\n",
        ),
        (
            "t:1..9\nrepeat t {\nn:1..9\na[n]:0..99\n}\nsum n <= 9",
            "3\n2\n1 2\n3\n4 55 6\n1\n7\n",
            |input| input.contains("55"),
            "1\n1\n55\n",
        ),
        (
            "n:1..9\np[n]:permutation",
            "6\n1 2 5 3 4 6\n",
            |input| !after_first_line(input).is_sorted(),
            "2\n2 1\n",
        ),
        (
            "n:1..9\na[n]:0..99\nk:1..n",
            "7\n1 2 3 55 4 5 6\n4\n",
            |input| numbers(input)[*numbers(input).last().unwrap() as usize] == 55,
            "1\n55\n1\n",
        ),
        (
            "n:1..9\np[i=2..n]:1..i-1",
            "7\n1 1 2 2 4 5\n",
            |input| after_first_line(input).iter().any(|&parent| parent > 1),
            "3\n1 2\n",
        ),
        (
            "n:1..9\ntree n ordered w:0..99",
            "6\n1 2 7\n2 3 7\n3 4 55\n4 5 7\n4 6 7\n",
            |input| input.contains("55"),
            "2\n1 2 55\n",
        ),
        (
            "n:1..9 m:0..20\ngraph n m simple connected ordered w:0..99",
            "5 7\n1 2 7\n2 3 7\n3 4 55\n4 5 7\n1 5 7\n2 4 7\n1 3 7\n",
            |input| input.contains("55"),
            "2 1\n1 2 55\n",
        ),
    ];
    for (text, input, fails, expected) in cases {
        assert_eq!(shrunk(text, input, fails).0, expected, "{text}");
    }
}

#[test]
fn a_graph_with_a_cycle_shrinks_to_a_triangle() {
    let text = "n:1..60 m:0..200\ngraph n m simple connected";
    let has_cycle = |input: &str| numbers(input)[1] >= numbers(input)[0];
    let (result, _) = shrunk(text, &generated(text, 1, Shape::Maximal), has_cycle);
    assert!(result.starts_with("3 3\n"), "{result}");
}

#[test]
fn running_out_of_time_keeps_the_best_so_far() {
    let mut offered = Vec::new();
    let result = format("n:1..9\na[n]:0..9").shrink(b"8\n1 2 3 4 5 6 7 8\n", &mut |candidate| {
        offered.push(candidate.to_vec());
        if offered.len() == 1 {
            Continue(true)
        } else {
            Break(())
        }
    });
    assert_eq!((offered.len(), &result), (2, &offered[0]));
}

#[test]
fn an_invalid_input_comes_back_unchanged() {
    assert_eq!(
        format("n:1..9").shrink(b"77\n", &mut |_| Continue(true)),
        b"77\n"
    );
}
