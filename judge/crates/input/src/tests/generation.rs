//! What each shape generates, and how formats that nothing fits are explained.

use super::{Coverage, Format, Shape, format, generated, numbers};

#[test]
fn a_format_can_be_shared_between_threads() {
    let format: Format = format("n:7");
    let input =
        std::thread::scope(|scope| scope.spawn(|| format.generate(1, Shape::Random)).join());
    assert_eq!(input.unwrap().unwrap(), b"7\n");
}

#[test]
fn the_first_cases_together_reach_every_bound() {
    for text in [
        "t:1..100\nrepeat t {\nn:1..2000 k:0..n-1\na[n]:-1e9..1e9\ns:[a-z]{1..n}\n}\nsum n <= 2000",
        "t:1..20\nrepeat t {\nn:1..500 m:1..500\ng[n][m]:[.#]\n}\nsum n*m <= 500",
        "n:2..300 m:1..600\ngraph n m simple connected w:1..1e9",
        "n:0..50\na[n]:0..2^64-1 distinct",
        "n:1..50\na[n]:1..1e9\nsum a <= 1e9",
        "q:1..50\nrepeat q { either { \"+\" x:1..1e9 } or { op:min|max } }",
    ] {
        let (format, mut coverage) = (format(text), Coverage::default());
        for index in 0..8 {
            let input = generated(text, index as u64 + 1, Shape::for_case(index));
            format.validate(input.as_bytes(), &mut coverage).unwrap();
        }
        assert_eq!(format.unreached(&coverage), [""; 0], "{text}");
    }
}

#[test]
fn extremes_look_ahead_to_later_bounds() {
    for (text, shape, start) in [
        ("n:1..1e18 m:n+5..8", Shape::Maximal, "3 8\n"),
        (
            "n:1..1e9 m:1..n k:1000..m",
            Shape::Minimal,
            "1000 1000 1000\n",
        ),
        (
            "n:1..1e5 m:1..20\ngraph n m simple connected",
            Shape::Maximal,
            "21 20\n",
        ),
        (
            "n:1..1e5\ngraph n 45 simple connected",
            Shape::Minimal,
            "10\n",
        ),
        (
            "n:1..1e9\na[n]:1..5 distinct sorted",
            Shape::Maximal,
            "5\n1 2 3 4 5\n",
        ),
        (
            "t:1..1e9\nrepeat t { n:3..9 }\nsum n <= 10",
            Shape::Maximal,
            "3\n3\n3\n4\n",
        ),
        (
            "n:1..9 q:1..9\nrepeat q { l:1..n r:l+1..n }",
            Shape::Minimal,
            "2 1\n1 2\n",
        ),
        ("n:1..1e9 where n%7==0", Shape::Maximal, "999999994\n"),
    ] {
        let input = generated(text, 1, shape);
        assert!(input.starts_with(start), "{text} gave {input}");
    }
}

#[test]
fn small_shapes_stay_small() {
    for seed in 0..50 {
        let input = generated("n:1..2e5\na[n]:-1e9..1e9", seed, Shape::Sized(4));
        assert!(
            numbers(&input).iter().all(|number| number.abs() <= 5),
            "{input}"
        );
    }
}

#[test]
fn a_format_beyond_the_size_cap_is_refused() {
    let huge = format("n:1e9..1e18\na[n]:0..9")
        .generate(1, Shape::Minimal)
        .unwrap_err();
    assert_eq!(
        huge.to_string(),
        "its inputs are too large: the input could pass the cap of 64 MiB"
    );
}

#[test]
fn unsatisfiable_formats_are_explained() {
    for (text, reason) in [
        ("n:1..9 m:n+1..n", "`m` has no value in n+1..n"),
        (
            "a[5]:1..4 distinct",
            "`a` has too few values to be distinct",
        ),
        (
            "s[7]:[ab]{1..2} distinct",
            "`s` has too few values to be distinct",
        ),
        (
            "repeat 5 distinct { x:0..1 y:0..1 }",
            "`repeat 5` has too few different lines",
        ),
        (
            "repeat 4 distinct { x:0..1 y:x..1 }",
            "`repeat 4` has too few different lines",
        ),
        (
            "graph 4 7 simple",
            "no such graph has `4` vertices and `7` edges",
        ),
        (
            "repeat 5 { n:3..9 }\nsum n <= 14",
            "the sum of `n` passes its limit 14",
        ),
        ("n:1..1e18 where n*2==7", "`n*2==7` does not hold"),
        ("repeat 9 { n:1..1e18 where n%4==n%2+1 }", "does not hold"),
    ] {
        let message = format(text)
            .generate(1, Shape::Random)
            .unwrap_err()
            .to_string();
        assert!(message.contains(reason), "{text}: {message}");
    }
}
