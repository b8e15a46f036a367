//! The sentences of a statement that no format holds, and what follows from them.

use super::statements::{ARRAY, read};
use crate::Unread;

#[test]
fn a_sentence_that_says_more_or_less_than_a_bound_does_not_narrow_the_format_in_silence() {
    let plain = "n:1..50\na[n]:1..99";
    for (sentence, format, is_unread) in [
        ("It is guaranteed that at least one a_i ≤ 7.", plain, true),
        ("If n > 9, then a_i ≤ 7.", plain, true),
        (
            "Additional constraint on the input: some of them add up to 13.",
            plain,
            true,
        ),
        ("Each value appears at most twice.", plain, true),
        ("Note\nIt is guaranteed that they are lucky.", plain, true),
        (
            "It is guaranteed that all a_i are distinct and their sum is odd.",
            "n:1..50\na[n]:1..99 distinct",
            true,
        ),
        (
            "No two values are equal, and no value will touch the wall.",
            "n:1..50\na[n]:1..99 distinct",
            true,
        ),
        (
            "The input is made in such a way that a fair split always exists.",
            plain,
            true,
        ),
        ("The values in input are all integers．", plain, false),
        (
            "If n is less than 4, the last value is the key.",
            plain,
            false,
        ),
        ("If n is less than 4, then a_i is at most 7.", plain, true),
        ("The maximum is unique.", plain, true),
        ("After this come another n lines.", plain, true),
        ("There are at least two different values.", plain, true),
        ("At least one a_i is odd.", plain, true),
        ("Not all a_i are equal.", plain, true),
        ("The first element is 5.", plain, true),
        ("Exactly one of the numbers is even.", plain, true),
        ("The intervals are disjoint.", plain, true),
        ("They do not have to be distinct.", plain, false),
        (
            "There is no guarantee that they are distinct.",
            plain,
            false,
        ),
        ("For tests 1-3, n ≤ 10.", plain, false),
    ] {
        let opening =
            "Input\nA line with n (1 ≤ n ≤ 50). A line with n integers a_i (1 ≤ a_i ≤ 99).";
        let guess = read(&format!("{opening}\n{sentence}"), ARRAY);
        assert_eq!(
            (&*guess.written.text, !guess.unread.is_empty()),
            (format, is_unread),
            "{sentence}"
        );
    }
}

#[test]
fn what_is_not_understood_or_not_said_is_named() {
    let statement = "Input\nA line with n (1 ≤ n ≤ 2). A line with n integers a_i.\n\
                     It is guaranteed that some of them add up to 13.";
    let guess = read(statement, ARRAY);
    let unread = Vec::from_iter(
        guess
            .unread
            .iter()
            .map(|it| (&*it.sentence, it.is_contradicted)),
    );
    let promise = "It is guaranteed that some of them add up to 13";
    assert_eq!(
        unread,
        [("A line with n (1 ≤ n ≤ 2)", true), (promise, false)]
    );
    assert_eq!(
        guess.guessed_parts(),
        ["the bounds of n", "the bounds of a"]
    );
}

#[test]
fn a_limit_that_is_not_understood_is_kept_by_a_small_input() {
    let limit = Unread::of("There are at most 100 different dishes");
    assert!(limit.is_kept_by(b"3\n5 1 7\n", None));
    assert!(!limit.is_kept_by(b"3\n5 1 700\n", None));
    assert!(!limit.is_kept_by(b"3\n", Some(b"700\n")));
    for promise in [
        "Each value appears at most 100 times",
        "There are between 2 and 100 dishes",
        "All values are powers of two less than 100",
        "The sum is even and does not exceed 100",
    ] {
        assert!(!Unread::of(promise).is_kept_by(b"1\n", None), "{promise}");
    }
}

#[test]
fn a_sentence_about_something_else_is_reported_and_bounds_no_value() {
    let opening = "Input\nA line with n, the number of boxes (1 ≤ n ≤ 5000). \
                   Each of the next n lines has two integers w and v, the weight and the value.";
    let format_of = |statement: &str| read(statement, "3\n5 1\n7 9\n5 1");
    for sentence in [
        "It is guaranteed that at most 10 boxes are heavier than 1000.",
        "Each shelf holds up to 10 boxes.",
        "All weights are between 1 and 100.",
        "The tax rate is at most 100.",
        "All differences between adjacent values are at most 100.",
        "It is guaranteed that w ∈ [1, 100] ∪ [900, 999].",
        "It is guaranteed that one box is the lightest and n is at most 5000.",
    ] {
        let guess = format_of(&format!("{opening} {sentence}"));
        assert_eq!(
            guess.written.text,
            format_of(opening).written.text,
            "{sentence}"
        );
        assert_eq!(guess.unread.len(), 1, "{sentence}");
    }
}

#[test]
fn a_promise_about_a_graph_that_no_format_states_is_not_taken_as_kept() {
    let input = "Input\nA line with n and m (2 ≤ n, m ≤ 9), and m lines with integers u and v (1 ≤ u, v ≤ n). \
                 The last line has integers s and t (1 ≤ s, t ≤ n).";
    for statement in [
        format!("{input} It is possible to reach t from s."),
        format!("{input} There is a path from s to t."),
        format!(
            "If $a$ and $b$ are allies, and so are $b$ and $c$, then $a$ and $c$ are also allies.\n{input}"
        ),
    ] {
        let guess = read(&statement, "4 2\n1 2\n3 4\n1 2");
        let [unread] = &guess.unread[..] else {
            panic!("{statement}");
        };
        assert!(!unread.is_kept_by(b"1\n", Some(b"1\n")), "{statement}");
    }
}

#[test]
fn a_story_that_keeps_things_apart_is_a_promise_unless_that_is_the_task() {
    for (story, is_unread) in [
        ("None of the ponds overlap.", true),
        ("The fences never cross.", true),
        ("Place the tiles so that no two of them overlap.", false),
        ("The beds are pairwise non-overlapping.", true),
        ("There is at least one gate and one well.", true),
        ("Gates are located on the border of the park.", true),
        ("Every stop has at least one line that leaves it.", true),
        ("There is at least one winner if the sum is odd.", false),
        ("Count the pairs that do not intersect.", false),
        ("Compute the largest set in which no two overlap.", false),
        ("Remove the fewest ropes, so no two of them cross.", false),
    ] {
        let input = "Input\nA line with n (1 ≤ n ≤ 50), the number of ropes that intersect. \
                     A line with n integers a_i (1 ≤ a_i ≤ 99).";
        let guess = read(&format!("{story}\n{input}"), ARRAY);
        assert_eq!(guess.unread.len(), usize::from(is_unread), "{story}");
    }
}

#[test]
fn an_exception_keeps_a_rule_out_of_the_format() {
    let roads = "Input\nA line with n and m (2 ≤ n, m ≤ 50). Each of m lines has a road a and b (1 ≤ a, b ≤ n).";
    for (sentence, is_simple) in [
        ("Each road appears once in the input.", true),
        ("A road may appear once or several times.", false),
        ("Not every road appears only once.", false),
    ] {
        let guess = read(&format!("{roads} {sentence}"), "4 3\n1 2\n3 2\n1 4");
        assert_eq!(
            guess.written.text.contains("simple"),
            is_simple,
            "{sentence}"
        );
    }
    let lists = "Input\nA line with an integer n (1 ≤ n ≤ 9). A line with n integers a_i (0 ≤ a_i ≤ 70). \
                 Two more lines are in the same format. Their values can be negative.";
    assert!(!read(lists, "3\n10 20 10\n2\n30 30").is_stated_whole());
}

#[test]
fn parents_in_any_order_are_made_into_a_tree() {
    for (count, sample) in [("n-1", "5\n5 5 1 4"), ("n", "5\n3 1 3 3 1")] {
        let statement = format!(
            "Input\nA line with n (2 ≤ n ≤ 50). A line with {count} integers p_i (1 ≤ p_i ≤ n).\n\
             It is guaranteed that p encodes a tree."
        );
        let guess = read(&statement, sample);
        let ([pattern], []) = (&guess.patterns[..], &guess.unread[..]) else {
            panic!("{statement}");
        };
        let cycle = if count == "n" {
            "3\n1 3 2\n"
        } else {
            "3\n3 2\n"
        };
        assert!(!pattern.holds(&guess.format, cycle.as_bytes()));
        let mended = pattern.mended(&guess.format, cycle.as_bytes()).unwrap();
        assert_eq!(mended, cycle.replace("3 2", "1 2").as_bytes());
    }
}

#[test]
fn intervals_are_kept_apart_only_if_the_statement_says_so() {
    let input = "Input\nA line with a positive integer n ≤ 50. Each of n lines has integers l and r (1 ≤ l ≤ r ≤ 99).";
    let sample = "2\n30 40\n5 20";
    let plain = read(input, sample);
    assert_eq!(plain.written.text, "n:1..50\nrepeat n { l:1..99 r:l..99 }");
    assert!(plain.is_stated_whole());

    let guess = read(&format!("{input} No two intervals overlap."), sample);
    let ([pattern], []) = (&guess.patterns[..], &guess.unread[..]) else {
        panic!("{:?}", guess.patterns);
    };
    let mended = pattern.mended(&guess.format, b"2\n1 9\n5 7\n").unwrap();
    assert_eq!(mended, b"2\n1 5\n7 9\n");
}

#[test]
fn parents_that_come_before_their_children_are_all_trees_only_if_the_statement_says_so() {
    for (high, is_whole) in [("< i", true), ("≤ n", false)] {
        let statement = format!(
            "Input\nA line with n (2 ≤ n ≤ 50). A line with integers p_2, …, p_n (1 ≤ p_i {high}), the parent of each vertex."
        );
        let guess = read(&statement, "5\n1 1 3 2");
        assert!(guess.format.accepts(b"3\n1 2\n") && !guess.format.accepts(b"3\n3 1\n"));
        assert_eq!(guess.is_stated_whole(), is_whole, "{high}");
    }
}
