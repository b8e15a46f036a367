//! What samples have in common that no format can say. Samples are separated by `|`.

use super::statements::{inputs_of, read};
use crate::{Guess, Shape, infer};

fn guess(samples: &str) -> Guess {
    infer(&inputs_of(samples), None, &|| false).unwrap()
}

fn names(guess: &Guess) -> Vec<String> {
    guess.patterns.iter().map(ToString::to_string).collect()
}

#[test]
fn a_pattern_is_found_only_where_chance_would_not_give_it() {
    for (samples, expected) in [
        (
            "3\n0 2 7\n2 0 5\n7 5 0",
            &["a is symmetric", "the diagonal of a is 0"][..],
        ),
        ("2\n0 2\n2 0", &[]),
        ("3\n0 2 7\n2 1 5\n6 5 0", &[]),
        (
            "4 5\n#####\n#..##\n#...#\n#####",
            &["the edge of g is all `#`"],
        ),
        ("(()())()", &["the brackets of s are balanced"]),
        ("(()())()|())(", &[]),
        ("(x(x(x(x", &["s has the form that the samples show"]),
        ("3\nada bob\nbob eve\neve bob", &["each r is also some s"]),
        ("3\npush 5\npush 7\npop", &["`pop` has something to remove"]),
    ] {
        assert_eq!(names(&guess(samples)), expected, "{samples}");
    }
}

/// Each row has the test for its promise, on an input's words.
#[test]
fn inputs_are_mended_to_keep_a_promise_that_the_samples_bear_out() {
    type Test = fn(&[&str]) -> bool;
    fn numbers(words: &[&str]) -> Vec<usize> {
        words.iter().map(|it| it.parse().unwrap()).collect()
    }
    let array =
        "Input\nA line with k and n (1 ≤ k, n ≤ 9). A line with n integers a_i (1 ≤ a_i ≤ k).";
    let rows: [(String, &str, Test); 5] = [
        (
            "Input\nA line with n (1 ≤ n ≤ 9), and n lines with a name of 3 to 6 letters. \
             It starts with an uppercase letter (A-Z), followed by lowercase letters (a-z).".into(),
            "2\nAda\nGrace",
            |words| words[1..].iter().all(|it| it.rfind(char::is_uppercase) == Some(0)),
        ),
        (
            "Input\nA line with n (2 ≤ n ≤ 9), and n lines with n integers a_{i,j} (0 ≤ a_{i,j} ≤ 99). The matrix is symmetric.".into(),
            "2\n1 2\n2 5",
            |words| {
                let (n, all) = (numbers(words)[0], numbers(&words[1..]));
                (0..n).all(|i| (0..n).all(|j| all[i * n + j] == all[j * n + i]))
            },
        ),
        (
            format!("{array} It is guaranteed that every value appears at least once."),
            "2 3\n1 2 2",
            |words| (1..=numbers(words)[0]).all(|it| numbers(&words[2..]).contains(&it)),
        ),
        (
            format!("{array} It is guaranteed that the values add up to k."),
            "7 3\n1 2 4",
            |words| numbers(&words[2..]).iter().sum::<usize>() == numbers(words)[0],
        ),
        (
            "Input\nA balanced string s (2 ≤ |s| ≤ 30) of the characters '(' and ')'.".into(),
            "(())",
            |words| (0..15).fold(words[0].to_owned(), |rest, _| rest.replace("()", "")).is_empty(),
        ),
    ];
    for (statement, sample, keeps_promise) in rows {
        let guess = read(&statement, sample);
        let ([pattern], []) = (&guess.patterns[..], &guess.unread[..]) else {
            panic!("{statement}: {:?}", names(&guess));
        };
        let keeps = |input: &[u8]| {
            keeps_promise(&Vec::from_iter(
                str::from_utf8(input).unwrap().split_whitespace(),
            ))
        };
        let mut changed = 0;
        for seed in 0..40 {
            let input = guess.format.generate(seed, Shape::Random).unwrap();
            assert_eq!(pattern.holds(&guess.format, &input), keeps(&input));
            if let Some(mended) = pattern.mended(&guess.format, &input) {
                assert!(
                    guess.format.accepts(&mended) && keeps(&mended),
                    "{statement}"
                );
                changed += usize::from(mended != input);
            }
        }
        assert!(changed >= 5, "{statement}: {changed}");
    }
}

#[test]
fn a_pattern_explains_no_sentence_that_says_more_and_yields_to_one_that_denies_it() {
    let opening =
        "Input\nA line with n (2 ≤ n ≤ 9), and n lines with n integers a_{i,j} (0 ≤ a_{i,j} ≤ 99).";
    let guess_for = |sentence| read(&format!("{opening} {sentence}"), "3\n1 2 7\n2 1 5\n7 5 3");
    assert_eq!(
        guess_for("It is symmetric and has an odd sum.")
            .unread
            .len(),
        1
    );
    assert_eq!(names(&guess_for("")), ["a is symmetric"]);
    assert_eq!(
        names(&guess_for("It is not necessarily symmetric.")),
        [""; 0]
    );
}

#[test]
fn each_test_case_has_its_own_border() {
    let walled = "####\n#..#\n#.##\n####\n";
    let open = "####\n#..#\n#..#\n#..#\n";
    let mended = "####\n#..#\n#..#\n####\n";
    // The grids give their own sizes, or share one.
    for (first, each, other) in [
        ("2\n", "4 4\n", "1\n3 5\n#####\n#..##\n#####"),
        (
            "2 4\n",
            "",
            "3 3\n###\n#.#\n###\n###\n###\n###\n###\n#.#\n###",
        ),
    ] {
        let input = |grid: &str| format!("{first}{each}{grid}{each}{walled}");
        let guess = guess(&format!("{}|{other}", input(walled)));
        let pattern = guess
            .patterns
            .iter()
            .find(|it| it.to_string().contains("edge"));
        let pattern = pattern.expect(&guess.written.text);
        assert!(
            guess.format.accepts(input(open).as_bytes()),
            "{}",
            guess.written.text
        );
        assert!(!pattern.holds(&guess.format, input(open).as_bytes()));
        let result = pattern.mended(&guess.format, input(open).as_bytes());
        assert_eq!(result, Some(input(mended).into_bytes()));
    }
}

#[test]
fn several_small_matrices_are_not_one_symmetric_matrix() {
    let statement = "Input\nA line with t (1 ≤ t ≤ 9), the number of test cases. Each has a line with n (2 ≤ n ≤ 9), \
                     and n lines with n integers a_{i,j} (0 ≤ a_{i,j} ≤ 9). The matrix is symmetric.";
    let guess = read(statement, "1\n3\n1 2 7\n2 1 5\n7 5 3");
    assert_eq!(names(&guess), ["a is symmetric"]);
    // Each matrix is one row of a symmetric matrix of side 4.
    let input = b"4\n2\n0 1\n2 3\n2\n1 0\n4 5\n2\n2 4\n0 6\n2\n3 5\n6 0\n";
    assert!(guess.format.accepts(input), "{}", guess.written.text);
    assert!(!guess.patterns[0].holds(&guess.format, input));
}
