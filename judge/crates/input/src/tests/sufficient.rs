//! Promises that no format can say, and to which inputs are kept all the same.

use super::statements::read;
use crate::{Guess, SamplePattern, Shape};

/// The test for a promise, on an input's words.
type Test = fn(&[&str]) -> bool;

fn numbers(words: &[&str]) -> Vec<i64> {
    words.iter().map(|it| it.parse().unwrap()).collect()
}

/// Many random inputs break the promise, and none does once it is mended.
#[track_caller]
fn assert_mended(guess: &Guess, patterns: &[SamplePattern], keeps_promise: Test) {
    let keeps = |input: &[u8]| {
        let words = str::from_utf8(input).unwrap().split_whitespace();
        keeps_promise(&Vec::from_iter(words))
    };
    let (format, mut repaired) = (&guess.format, 0);
    for seed in 0..60 {
        let input = format.generate(seed, Shape::Random).unwrap();
        let mend = |input: Vec<u8>, pattern: &SamplePattern| pattern.mended(format, &input);
        if let Some(mended) = patterns.iter().try_fold(input.clone(), mend) {
            assert!(format.accepts(&mended) && keeps(&mended), "{patterns:?}");
            repaired += usize::from(!keeps(&input));
        }
    }
    assert!(repaired >= 5, "{patterns:?}: {repaired}");
}

#[test]
fn a_promise_about_single_values_becomes_a_pattern() {
    let opening = "Input\nA line with n and p (1 ≤ n ≤ 20, 2 ≤ p ≤ 500). \
                   A line with integers a_1, …, a_n (0 ≤ a_i ≤ 2).";
    let rows: [(&str, Test); 4] = [
        ("It is guaranteed that p is prime.", |words| {
            let p = numbers(words)[1];
            (2..p).all(|it| p % it != 0)
        }),
        ("It is guaranteed that n is a power of two.", |words| {
            numbers(words)[0].count_ones() == 1
        }),
        ("It is guaranteed that a_1 = 1.", |words| words[2] == "1"),
        ("It is guaranteed that a_n ≠ 0.", |words| {
            words.last() != Some(&"0")
        }),
    ];
    for (sentence, keeps_promise) in rows {
        let guess = read(&format!("{opening} {sentence}"), "4 7\n1 0 0 2");
        assert!(guess.unread.is_empty(), "{sentence}");
        assert_mended(&guess, &guess.patterns, keeps_promise);
    }
    let refuted = format!("{opening} It is guaranteed that p is prime.");
    assert_eq!(read(&refuted, "4 9\n1 0 0 2").unread.len(), 1);
}

#[test]
fn a_value_can_bound_those_before_it() {
    let opening = "Input\nA line with n (1 ≤ n ≤ 9). A line with n integers a_i (0 ≤ a_i ≤ 20), the weights. \
                   A line with an integer c (0 ≤ c ≤ 20), the capacity.";
    fn excess(words: &[&str]) -> i64 {
        let mut all = numbers(&words[1..]);
        all.pop().unwrap() - all.iter().max().unwrap()
    }
    let rows: [(&str, Test); 3] = [
        ("a_i < c", |words| excess(words) > 0),
        ("the capacity is greater than every weight", |words| {
            excess(words) > 0
        }),
        ("the capacity is at least the largest weight", |words| {
            excess(words) >= 0
        }),
    ];
    for (promise, keeps_promise) in rows {
        let statement = format!("{opening} It is guaranteed that {promise}.");
        let guess = read(&statement, "3\n1 5 2\n7|2\n4 9\n11");
        assert!(guess.unread.is_empty(), "{promise}");
        assert_mended(&guess, &guess.patterns, keeps_promise);
        assert_eq!(read(&statement, "3\n1 5 2\n4|2\n4 9\n11").unread.len(), 1);
    }
}

#[test]
fn a_later_bound_gives_its_limit_and_holds_in_each_test_case() {
    let statement = "Input\nA line with t (1 ≤ t ≤ 4). Each test case has a line with n (1 ≤ n ≤ 5). \
                     Each of n lines has integers x and y (1 ≤ x_i < c, 0 ≤ y_i ≤ 1). \
                     Then comes a line with an integer c (2 ≤ c ≤ 70).";
    let guess = read(statement, "2\n2\n3 0\n1 1\n9\n3\n12 1\n4 0\n4 1\n13");
    assert!(
        guess.written.text.contains("x:1..69"),
        "{}",
        guess.written.text
    );
    assert_mended(&guess, &guess.patterns, |words| {
        let mut rest = &numbers(words)[1..];
        while let [n, more @ ..] = rest {
            let (rows, after) = more.split_at(2 * *n as usize);
            if rows.chunks(2).any(|row| row[0] >= after[0]) {
                return false;
            }
            rest = &after[1..];
        }
        true
    });
}

#[test]
fn a_later_bound_stands_only_for_a_sentence_that_says_just_that() {
    let opening = "A line with n (1 ≤ n ≤ 9). A line with n integers a_i (0 ≤ a_i ≤ 20), the weights. \
                   A line with an integer c (0 ≤ c ≤ 20), the capacity.";
    let sample = "3\n1 5 2\n7|2\n4 9\n11";
    let sentences = [
        "It is guaranteed that a_i < c for at least one i.",
        "It is guaranteed that the weights have an even sum such that the capacity is at least the largest weight.",
    ];
    assert_left_open(opening, sample, &sentences);
    let denial = format!("Input\n{opening} It is not guaranteed that a_i < c.");
    assert_eq!(read(&denial, sample).patterns, []);
}

#[test]
fn promises_about_lists_are_kept_or_listed() {
    let schedule = "Input\nA line with n and k (1 ≤ k ≤ n ≤ 9). A line with integers x_1, …, x_n (1 ≤ x_i ≤ k). \
                    Each division between 1 and k has at least one contest.";
    let guess = read(schedule, "3 2\n1 2 1");
    assert_eq!(guess.patterns[0].to_string(), "x has each of its values");
    let rooms = "A line with n (2 ≤ n ≤ 9). Then come n lines. Line i has a number s (0 ≤ s < n), \
                 followed by s integers a_1, …, a_s (1 ≤ a_j ≤ n).";
    assert_left_open(
        rooms,
        "3\n2 2 3\n1 3\n0",
        &["It is guaranteed that a_j ≠ i."],
    );
}

#[test]
fn a_letter_is_kept_on_the_edge_of_a_grid_or_off_it() {
    let statement = "You start at a '.' and walk to an exit. An exit is marked with 'E'. A trap is marked with 'T'. Exits lie on the border. \
                     Traps are never on the border.\nInput\nA line with h and w (3 ≤ h, w ≤ 9). \
                     Then come h lines with w characters, each '.', 'E' or 'T'.";
    let guess = read(statement, "3 4\n.E..\n.T.E\n....");
    assert!(
        guess.unread.is_empty() && guess.patterns.len() == 2,
        "{:?}",
        guess.patterns
    );
    assert_mended(&guess, &guess.patterns, |words| {
        let rows = &words[2..];
        let inside = String::from_iter(
            rows[1..rows.len() - 1]
                .iter()
                .map(|it| &it[1..it.len() - 1]),
        );
        !inside.contains('E') && inside.matches('T').count() == rows.concat().matches('T').count()
    });
}

#[test]
fn a_query_gets_an_edge_of_the_tree_unless_it_asks_more_of_it() {
    let statement = |query: &str| {
        format!(
            "Input\n{TREE} A line with q (1 ≤ q ≤ 9). Then come q queries.\n\
             \"1 x\": print the depth of x (1 ≤ x ≤ n).\n\"2 a b\": {query} (1 ≤ a, b ≤ n)."
        )
    };
    let sample = "3\n1 2\n3 2\n4\n1 3\n2 2 3\n1 2\n2 1 2";
    let guess = read(
        &statement("For an edge (a, b), print the size of the side of a"),
        sample,
    );
    assert_mended(&guess, &guess.sufficient[0].patterns, |words| {
        let all = numbers(words);
        let (edges, rest) = all[1..].split_at(2 * all[0] as usize - 2);
        let mut queries = &rest[1..];
        while let [kind, ends @ ..] = queries {
            if *kind == 2 && edges.chunks(2).all(|it| *it != ends[..2]) {
                return false;
            }
            queries = &ends[*kind as usize..];
        }
        true
    });
    for query in [
        "For an edge (a, b) where a is the parent, print its depth",
        "For an edge (a, b), remove it",
        "For an edge (a, b), print its depth and then remove it",
        "For an edge (a, b), print the length of the cycle that adding it would make",
    ] {
        assert!(read(&statement(query), sample).sufficient.is_empty());
    }
}

/// Whether the directed edges after `n m` lead from the last value but one to the last.
fn has_path(words: &[&str]) -> bool {
    let all = numbers(words);
    let (edges, ends) = all[2..].split_at(all.len() - 4);
    let mut reached = vec![ends[0]];
    for _ in 0..all[0] {
        let leaving = edges.chunks(2).filter(|it| reached.contains(&it[0]));
        reached = leaving.map(|it| it[1]).chain([ends[0]]).collect();
    }
    reached.contains(&ends[1])
}

/// Whether the free cells of the grid after `h w` are connected.
fn is_one_region(words: &[&str]) -> bool {
    let rows = words[2..].iter().enumerate();
    let mut free = Vec::from_iter(rows.flat_map(|(y, row)| {
        let cells = row.match_indices(|it| it != '#');
        cells.map(move |(x, _)| (x, y))
    }));
    let mut waiting = Vec::from_iter(free.pop());
    while let Some((x, y)) = waiting.pop() {
        waiting.extend(free.extract_if(.., |it| it.0.abs_diff(x) + it.1.abs_diff(y) == 1));
    }
    free.is_empty()
}

fn are_apart(words: &[&str]) -> bool {
    let all = numbers(&words[1..]);
    let boxes = Vec::from_iter(all.chunks(4));
    let meet = |a: &[i64], b: &[i64]| (0..2).all(|k| a[k] <= b[k + 2] && b[k] <= a[k + 2]);
    (0..boxes.len()).all(|i| (0..i).all(|j| !meet(boxes[i], boxes[j])))
}

#[test]
fn a_sentence_stays_open_where_a_pattern_allows_less_than_it_does() {
    let rows: [(&str, &str, Test); 3] = [
        (
            "A line with n and m (2 ≤ n ≤ 20, 1 ≤ m ≤ 20). Each of m lines has a directed edge u and v (1 ≤ u, v ≤ n). \
             The last line has integers s and t (1 ≤ s, t ≤ n). There is a path from s to t.",
            "4 3\n1 2\n3 4\n2 4\n1 4",
            has_path,
        ),
        (
            "A line with h and w (2 ≤ h, w ≤ 9). Then come h lines with w characters, each '.', '#', 'S' or 'E'. \
             It is guaranteed that the exit can be reached.",
            "2 3\nS.#\n#.E",
            is_one_region,
        ),
        (
            "A line with n (1 ≤ n ≤ 9). Each of n lines has integers x_1, y_1, x_2 and y_2 \
             (0 ≤ x_1 < x_2 ≤ 99, 0 ≤ y_1 < y_2 ≤ 99). No two rectangles touch.",
            "2\n0 0 9 3\n5 7 8 9",
            are_apart,
        ),
    ];
    for (statement, sample, keeps_promise) in rows {
        let guess = read(&format!("Input\n{statement}"), sample);
        let ([sufficient], [unread]) = (&guess.sufficient[..], &guess.unread[..]) else {
            panic!("{statement}\n{}", guess.written.text);
        };
        assert_eq!(sufficient.sentence, unread.sentence);
        assert_mended(&guess, &sufficient.patterns, keeps_promise);
    }
}

/// After the opening, each sentence is left open, and no pattern or narrower format is taken for it.
#[track_caller]
fn assert_left_open(opening: &str, sample: &str, sentences: &[&str]) {
    for sentence in sentences {
        let guess = read(&format!("Input\n{opening} {sentence}"), sample);
        let counts = (
            guess.unread.len(),
            guess.sufficient.len() + guess.kept_if_narrowed.len(),
        );
        assert_eq!(counts, (1, 0), "{sentence}\n{}", guess.written.text);
    }
}

const GRAPH: &str = "A line with n and m (2 ≤ n, m ≤ 20). Each of m lines has an edge u and v (1 ≤ u, v ≤ n). \
                     The last line has integers s and t (1 ≤ s, t ≤ n).";
const GRAPH_SAMPLE: &str = "4 3\n1 2\n3 4\n2 4\n1 4";

#[test]
fn no_path_stands_for_a_sentence_that_promises_more() {
    let sentences = [
        "It is guaranteed that there is exactly one path from s to t.",
        "It is guaranteed that there is a path from s to t passing through every city.",
        "It is guaranteed that t can be reached from s within an hour.",
        "It is guaranteed that there is no path from s to t.",
    ];
    assert_left_open(GRAPH, GRAPH_SAMPLE, &sentences);
}

#[test]
fn a_path_goes_forwards_even_where_no_direction_was_read() {
    let statement = format!("Input\n{GRAPH} It is guaranteed that t is reachable from s.");
    let guess = read(&statement, GRAPH_SAMPLE);
    let holds = |ends| {
        let input = format!("4 3\n1 2\n3 4\n2 4\n{ends}\n");
        guess.sufficient[0].holds(&guess.format, input.as_bytes())
    };
    assert!(holds("3 4") && !holds("4 3"));
}

#[test]
fn connected_cells_are_enough_only_for_a_plain_walk_between_two_marks() {
    let grid = "A line with h and w (2 ≤ h, w ≤ 6). Then come h lines with w characters.";
    let reachable = "It is guaranteed that the goal can be reached.";
    assert_left_open(grid, "2 3\n..#\n#..", &[reachable]);
    assert_left_open(grid, "3 3\nS.X\nX..\n.XG", &[reachable]);
    let sentences = [
        "You can only move right or down. It is guaranteed that the goal can be reached.",
        "It is guaranteed that it is possible to reach the border.",
        "It is guaranteed that every land cell is reachable from every other land cell.",
    ];
    assert_left_open(grid, "2 3\nS.#\n#.G", &sentences);
}

#[test]
fn only_queries_that_a_sentence_restricts_are_left_out() {
    let queries = "A line with q (1 ≤ q ≤ 8). Then come q queries.\n\"1 x\": add x (1 ≤ x ≤ 9).\n\
                   \"2\": remove the minimum.\n\"3\": print the minimum.\n";
    let sample = "5\n1 7\n1 8\n2\n3\n1 9";
    let sentences = [
        "It is guaranteed that a query of type 1 comes before any request for the minimum.",
        "It is guaranteed that the set is not empty after each query.",
        "It is guaranteed that each minimum was added in a query of type 1.",
    ];
    assert_left_open(queries, sample, &sentences);
    for both in [
        "when a query of type 2 or 3 is given",
        "in queries of type 2 and 3",
    ] {
        let promise = format!("It is guaranteed that the set is not empty {both}.");
        let guess = read(&format!("Input\n{queries}{promise}"), sample);
        let narrowed = guess.narrowed(true).unwrap();
        let holds = |input: &str| narrowed.format.accepts(input.as_bytes());
        assert!(holds("1\n1 5\n") && !holds("1\n2\n") && !holds("1\n3\n"));
    }
}

#[test]
fn a_pattern_of_single_values_must_say_all_that_the_sentence_does() {
    let opening = "A line with n and p (1 ≤ n ≤ 8, 2 ≤ p ≤ 50). A line with integers a_1, …, a_n (0 ≤ a_i ≤ 50).";
    let sentences = [
        "It is guaranteed that p is a prime greater than n.",
        "It is guaranteed that p is a prime power.",
        "It is guaranteed that n is a power of two, p is prime.",
        "It is guaranteed that at least one a_i is prime.",
        "It is guaranteed that a_{n-1} = 2.",
        "It is guaranteed that a_p ≠ 0.",
    ];
    assert_left_open(opening, "2 7\n2 2", &sentences);
    let backwards =
        "A line with n (2 ≤ n ≤ 8). A line with integers a_n, a_{n-1}, …, a_0 (0 ≤ a_i ≤ 3).";
    let leading = ["It is guaranteed that a_n ≠ 0."];
    assert_left_open(backwards, "2\n1 0 2|3\n2 1 1 3", &leading);
}

#[test]
fn rows_are_set_apart_only_if_they_are_the_intervals_that_are_meant() {
    let apart = ["It is guaranteed that no two of the things intersect."];
    let red = "A line with n and m (1 ≤ n, m ≤ 4). Each of n lines has integers l and r (1 ≤ l ≤ r ≤ 30).";
    let blue = format!("{red} Each of m lines has integers a and b (1 ≤ a ≤ b ≤ 30).");
    assert_left_open(&blue, "2 3\n1 2\n5 9\n1 1\n3 4\n20 25", &apart);
    let towers = "A line with n (1 ≤ n ≤ 4). Each of n lines has integers L and R (1 ≤ L, R ≤ 30).";
    assert_left_open(towers, "2\n9 2\n20 3", &apart);
}

#[test]
fn a_promise_is_not_taken_for_one_with_like_words() {
    let array = "A line with n (1 ≤ n ≤ 8). A line with integers a_1, …, a_n (0 ≤ a_i ≤ 9).";
    let sentences = [
        "The answer is guaranteed to be unique.",
        "It is guaranteed that the answer is unique.",
        "The closest pair is guaranteed to be unique.",
        "Both n and a_i are invertible modulo 7.",
        "It is guaranteed that there is at least one query of each type.",
        "The last line contains the longest sequence that is common to both.",
        "No element has the same value as the previous one.",
        "No two adjacent elements have the same parity.",
        "\nConstraints\nThe array may contain at most one zero.",
    ];
    assert_left_open(array, "3\n1 2 5", &sentences);
    for story in [
        "You may assume that no three trees lie on a straight line.",
        "You may assume that no two cars arrive at the same instant.",
    ] {
        let guess = read(&format!("{story}\nInput\n{array}"), "3\n1 2 2");
        assert_eq!(guess.unread.len(), 1, "{story}");
    }
    let clock = "A line with n (1 ≤ n ≤ 8). Each of n lines has integers h and m, the time (0 ≤ h, m ≤ 23).";
    let ordered = ["The events are given in chronological order."];
    assert_left_open(clock, "2\n1 9\n4 3", &ordered);
}

const EDGES: &str =
    "A line with n and m (2 ≤ n, m ≤ 20). Each of m lines has integers u and v (1 ≤ u, v ≤ n).";
const TREE: &str =
    "A line with n (2 ≤ n ≤ 20). Each of n-1 lines has an edge u and v (1 ≤ u, v ≤ n).";
const MAP: &str =
    "A line with h and w (2 ≤ h, w ≤ 6). Then come h lines with w characters, each '.' or '#'.";

#[test]
fn a_narrower_format_keeps_a_sentence_that_no_format_says() {
    let rows = [
        (
            format!(
                "{EDGES} The roads are one-way. It is guaranteed that city n can be reached from every city."
            ),
            "3 2\n1 3\n2 3",
            "they fit `graph n m directed strongly-connected`",
        ),
        (
            format!(
                "{EDGES} The roads are two-way. It is guaranteed that each city has at least one road."
            ),
            "4 2\n1 2\n4 3",
            "they fit `graph n m connected`",
        ),
        (
            format!(
                "{TREE} It is guaranteed that the edges form a binary tree rooted at vertex 1."
            ),
            "4\n2 1\n1 3\n4 3",
            "they fit `tree n binary`",
        ),
        (
            format!("{MAP} It is guaranteed that the map contains at least one free cell."),
            "2 3\n..#\n#..",
            "they fit `s[h][w]:[#.] at-least 1 \"#\" at-least 1 \".\"`",
        ),
        (
            "A line with integers a and b (1 ≤ a, b ≤ 99). It is guaranteed that a ≤ 10 or b ≤ 10."
                .to_owned(),
            "50 3",
            "they fit `a:1..10 b:1..99`",
        ),
        (
            "A line with n (1 ≤ n ≤ 9). Each of n lines has integers t_i and k_i (0 ≤ t_i ≤ 1, 0 ≤ k_i ≤ n). \
             It is guaranteed that k_i = 0 or t_{k_i} = 0."
                .to_owned(),
            "3\n0 0\n1 1\n0 1",
            "they fit `repeat n { t:0 k:0..n }`",
        ),
        (
            format!(
                "{TREE} A line with q (1 ≤ q ≤ 9). Then come q queries.\n\"1 x\": print the depth of x (1 ≤ x ≤ n).\n\
                 \"2 a b\": replace the edge above a, and add an edge from a to b (1 ≤ a, b ≤ n).\n\
                 It is guaranteed that the graph is a tree after each query."
            ),
            "3\n1 2\n3 2\n4\n1 3\n2 3 1\n1 2\n1 1",
            "there is no query `2`",
        ),
    ];
    for (statement, sample, narrowing) in rows {
        let guess = read(&format!("Input\n{statement}"), sample);
        assert_eq!(guess.narrowing(), [narrowing], "{}", guess.written.text);
        assert_eq!(guess.kept_if_narrowed, [guess.unread[0].sentence.clone()]);
    }
}

#[test]
fn no_narrower_format_stands_for_a_sentence_that_it_may_break() {
    // The direction of the edges is unknown, or the sentence is a denial.
    let linked = [
        "It is guaranteed that each city has at least one road.",
        "The roads are one-way. It is guaranteed that no city is reachable from all other cities.",
        "The roads are one-way, and may be made two-way. It is guaranteed that city n can be reached from every city.",
    ];
    assert_left_open(EDGES, "4 2\n1 2\n4 3", &linked);
    let trees = [
        "It is guaranteed that the edges form a full binary tree.",
        "It is guaranteed that the edges form a binary tree rooted at vertex 2.",
        "The root is vertex n. It is guaranteed that the edges form a binary tree.",
    ];
    assert_left_open(TREE, "3\n2 1\n2 3", &trees);
    let paths = [
        "It is guaranteed that there is at least one path.",
        "It is guaranteed that the grid contains at least one cycle.",
    ];
    assert_left_open(MAP, "2 3\n..#\n#..", &paths);
    let pair = "A line with integers a and b (0 ≤ a, b ≤ 9).";
    let either = ["It is guaranteed that either a = 0 or b = 0, but not both."];
    assert_left_open(pair, "0 3|4 0", &either);
    let array = "A line with n (1 ≤ n ≤ 8). A line with integers a_1, …, a_n (0 ≤ a_i ≤ 9).";
    let steps = ["It is guaranteed that |a_{i+1} - a_i| ≤ 1."];
    assert_left_open(array, "5\n1 2 3 3 4", &steps);
}

#[test]
fn a_letter_that_has_a_quota_is_sure_to_occur_only_if_that_demands_it() {
    for (rule, is_kept) in [("exactly", true), ("at most", false)] {
        let statement = format!(
            "Input\nA line with h and w (2 ≤ h, w ≤ 6). Then come h lines with w characters, each '.', '#' or 'E'. \
             An exit is marked with 'E'. There is {rule} one 'E'. It is guaranteed that the map contains at least one exit."
        );
        let guess = read(&statement, "2 3\n.E#\n#..");
        assert_eq!(guess.kept_if_narrowed.len(), usize::from(is_kept), "{rule}");
    }
}
