//! Wordings that decide a length or an order. Samples are separated by `|`.

use super::statements::{assert_read_whole, read};
use crate::Guess;

#[test]
fn values_without_names_get_their_bounds() {
    assert_read_whole(&[
        (
            "Input\nThe input consists of two integers between 50 and 200, the weights of 1 m^2 of each paper.",
            "120 90",
            "x:50..200 y:50..200",
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 50). The next line contains a digit between 1 and 9.",
            "20\n3",
            "n:1..50\nx:1..9",
        ),
    ]);
}

#[test]
fn a_parity_of_either_value_is_not_dropped() {
    let statement = "Input\nA line with integers n and m (2 ≤ n, m ≤ 99, n or m even).";
    assert_eq!(read(statement, "4 7").unread.len(), 1);
}

#[test]
fn lengths_and_totals_are_read_in_their_usual_wordings() {
    assert_read_whole(&[
        (
            "Input\nA line with a string s of 1-20 lowercase letters.",
            "abc",
            "s:[a-z]{1..20}",
        ),
        (
            "Input\nA line with a string s of at least 2 and at most 30 lowercase letters.",
            "abc",
            "s:[a-z]{2..30}",
        ),
        (
            "Input\nA line with a string s of exactly three lowercase letters.",
            "abc",
            "s:[a-z]{3}",
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 50). Each of n lines has an integer k_i (1 ≤ k_i ≤ 99). \
             Let S be the sum of all k_i. It is guaranteed that S ≤ 200.",
            "3\n5\n1\n7",
            "n:1..50\nk[n]:1..99 vertical\nsum k <= 200",
        ),
    ]);
}

#[test]
fn a_row_can_start_after_the_one_before_has_ended() {
    assert_read_whole(&[(
        "Input\nA line with n (1 ≤ n ≤ 9). Each of n lines has integers l_i and r_i (0 ≤ l_i ≤ r_i ≤ 99). \
         It is guaranteed that r_i < l_{i+1}.",
        "2\n5 20\n30 40",
        "n:1..9\nrepeat n { l:prev(r,-1)+1..99 r:l..99 }",
    )]);
}

#[test]
fn chronological_order_sorts_the_one_time_that_a_row_has() {
    let rows =
        "Input\nA line with n (1 ≤ n ≤ 8). Each of n lines has an integer t (1 ≤ t ≤ 99), the";
    assert_read_whole(&[
        (
            &format!(
                "{rows} time of an event. The events are given in reverse chronological order."
            ),
            "3\n50\n20\n5",
            "n:1..8\nt[n]:1..99 vertical descending",
        ),
        (
            &format!("{rows} price of a sale. The sales are given in chronological order."),
            "3\n50\n7\n20",
            "n:1..8\nt[n]:1..99 vertical",
        ),
    ]);
}

#[test]
fn distinct_points_differ_in_any_of_their_coordinates() {
    assert_read_whole(&[(
        "Input\nA line with n (1 ≤ n ≤ 8). Each of n lines has integers x, y and z (0 ≤ x, y, z ≤ 3). All points are distinct.",
        "3\n1 2 3\n2 2 0\n0 1 1",
        "n:1..8\nrepeat n distinct(x,y,z) { x:0..3 y:0..3 z:0..3 }",
    )]);
}

const ARRAY: [&str; 2] = [
    "A line with n (1 ≤ n ≤ 50). A line with integers a_1, …, a_n (1 ≤ a_i ≤ 99)",
    "4\n1 2 4 7",
];
const GRAPH: [&str; 2] = [
    "A line with n and m (2 ≤ n, m ≤ 50). Each of m lines has a road u and v (1 ≤ u, v ≤ n)",
    "5 4\n1 2\n2 3\n3 4\n4 5",
];
const TREE: [&str; 2] = [
    "A line with n (2 ≤ n ≤ 50). Each of n-1 lines has an edge u and v of a tree (1 ≤ u, v ≤ n)",
    "5\n1 2\n1 3\n3 4\n3 5",
];
const POINTS: [&str; 2] = [
    "A line with n (3 ≤ n ≤ 50). Each of n lines has integers x and y (0 ≤ x, y ≤ 99)",
    "4\n1 1\n7 2\n8 9\n0 6",
];
const DIGITS: [&str; 2] = [
    "A line with n (1 ≤ n ≤ 50). A line with a string s of length n consisting of digits",
    "4\n1234",
];

/// The story, then the description of the input, and then its `ending`.
fn read_with(story: &str, [input, sample]: [&str; 2], ending: &str) -> Guess {
    read(&format!("{story}\nInput\n{input}{ending}"), sample)
}

#[test]
fn a_promise_that_no_rule_reads_stays_open_beside_those_that_are_read() {
    for (base, ending) in [
        (
            DIGITS,
            ". It is guaranteed that s does not contain leading zeroes.",
        ),
        (DIGITS, ". The first digit is not 0."),
        (
            GRAPH,
            ". It is guaranteed that the graph is connected and bipartite.",
        ),
        (
            GRAPH,
            ". The graph may contain self-loops but no multiple edges.",
        ),
        (
            TREE,
            ". It is guaranteed that the edges form a binary tree.",
        ),
        (TREE, ", meaning that u is the parent of v."),
        (POINTS, ", the vertices of a simple polygon."),
        (
            POINTS,
            ". All points are distinct and no three are collinear.",
        ),
        (POINTS, ". No two points have the same x or y coordinate."),
        (POINTS, ". None of the points is at the origin."),
        (ARRAY, ", from smallest to largest."),
        (
            ["A line with integers n and k", "6 3"],
            " (1 ≤ n, k ≤ 99, n mod k = 0).",
        ),
        (
            ARRAY,
            ". It is guaranteed that no value appears more than twice.",
        ),
        (
            ARRAY,
            ". It is guaranteed that at least two of the a_i are different.",
        ),
        (ARRAY, ". The array contains at least one odd number."),
        (
            ["A line with integers n and k", "6 3"],
            " (1 ≤ n, k ≤ 99, n + k is odd).",
        ),
        (
            ["A line with integers n and k", "6 3"],
            " (1 ≤ n, k ≤ 99, k divides n).",
        ),
    ] {
        assert!(!read_with("", base, ending).unread.is_empty(), "{ending}");
    }
}

#[test]
fn a_rule_is_read_from_a_promise_and_not_from_a_goal_or_an_allowance() {
    let build = "Build new roads so that there is a route between any two cities.";
    let sort = "You are given an array a of n integers and you want to make it non-decreasing.";
    for (story, base, ending, rule, is_stated) in [
        (
            "",
            GRAPH,
            ". There may be multiple edges, but there are no self-loops.",
            "loopless",
            true,
        ),
        (
            "",
            GRAPH,
            ". The graph is simple, undirected and connected.",
            "connected",
            true,
        ),
        ("", ARRAY, ", all different.", "distinct", true),
        (
            "No two cows have the same height.",
            ARRAY,
            ".",
            "distinct",
            true,
        ),
        (
            "",
            ARRAY,
            ". The same number may be given more than once.",
            "distinct",
            false,
        ),
        (build, GRAPH, ".", "connected", false),
        (sort, ARRAY, ".", "sorted", false),
        ("", DIGITS, " from 1 to 9.", "n:1..50\ns:[1-9]{n}", true),
        (
            "",
            [DIGITS[0], "4\nZ23Y"],
            " 0-9 and uppercase letters.",
            "A-Z",
            true,
        ),
    ] {
        let guess = read_with(story, base, ending);
        let format = &guess.written.text;
        assert!(guess.unread.is_empty(), "{story}{ending}");
        assert_eq!(
            format.contains(rule),
            is_stated,
            "{story}{ending}\n{format}"
        );
    }
}

#[test]
fn the_bound_of_a_long_number_is_no_length() {
    let statement =
        "Input\nA line with n (1 ≤ n ≤ 9). A line with integers a_1, …, a_n (0 ≤ a_i < 2^64).";
    let guess = read(statement, "2\n5 12000000000000000000|3\n1 2 3");
    assert!(!guess.written.text.contains("18446744073709551615"));
    assert_eq!(guess.unread.len(), 1);
}

#[test]
fn repeated_edges_are_read_whole_only_if_loops_are_forbidden_too() {
    let unread = |ending| read_with("", GRAPH, ending).unread.len();
    assert_eq!(unread(". There are no multiple edges."), 1);
    assert_eq!(unread(". There are no self-loops or multiple edges."), 0);
}

#[test]
fn names_that_differ_in_the_samples_may_have_to() {
    let statement = "Input\nA line with n (2 ≤ n ≤ 50). Each of n lines has two names s and t, \
                     of at most 10 lowercase letters.";
    let guess = read(statement, "4\nada bob\nbob eve\neve bob\njoan ada");
    assert!(
        guess.written.text.contains("distinct(s)"),
        "{}",
        guess.written.text
    );
}

#[test]
fn distances_labelled_queries_and_rows_from_zero_are_read() {
    assert_read_whole(&[
        (
            "Input\nA line with integers a and b (1 ≤ a, b ≤ 1000, |a - b| ≤ 5).",
            "7 4",
            "a:1..1000 b:max(a-5,1)..min(a+5,1000)",
        ),
        (
            "\\begin{Input}\nA line with $q$ ($1 \\le q \\le 9$). $q$ lines follow, each starting with a symbol $t$:\n\\begin{itemize}\n\
             \\item[$t = \\texttt{+}$:] Two integers $x$ and $y$ follow ($1 \\le x, y \\le 50$).\n\
             \\item[$t = \\texttt{?}$:] One integer $z$ follows ($1 \\le z \\le 70$).\n\\end{itemize}\n\
             There is at least one query of type \\texttt{?}.\n\\end{Input}",
            "3\n+ 4 9\n? 60\n+ 2 1",
            "q:1..9\nrepeat q {\n  either { \"+\" x:1..50 y:1..50 }\n  or { \"?\" at-least 1 z:1..70 }\n}",
        ),
        (
            "Input\nA line with integers a and b (1 ≤ a, b ≤ 9). It is guaranteed that b = a + 1.",
            "3 4",
            "a:1..9 b:a+1 where 1<=b where b<=9",
        ),
        (
            "Input\nA line with q (1 ≤ q ≤ 9). Each of q lines has integers t and x (1 ≤ t ≤ 2, 1 ≤ x ≤ 50). \
             The input contains at least one query of type 2.",
            "3\n1 30\n2 5\n1 7",
            "q:1..9\nrepeat q { t:1..2 at-least 1 2 x:1..50 }",
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 9). A line with integers p_1, …, p_n (-1 ≤ p_i < i).",
            "4\n-1 -1 1 2",
            "n:1..9\np[i=1..n]:-1..i-1",
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 9). Each of n lines has integers p_i and w_i (-1 ≤ p_i < i, 1 ≤ w_i ≤ 5).",
            "3\n-1 2\n0 5\n0 1",
            "n:1..9\nrepeat i=0..n-1 { p:-1..i-1 w:1..5 }",
        ),
    ]);
}

#[test]
fn the_bounds_at_the_end_of_a_long_sentence_are_read() {
    let tale = "In this long and winding tale ".repeat(21);
    let ending = format!(". {tale}the value n is at most 40 ; every a_i is at most 70.");
    let guess = read_with("", ARRAY, &ending);
    assert_eq!(guess.written.text, "n:1..40\na[n]:1..70");
}
