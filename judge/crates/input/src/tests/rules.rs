//! The rules beyond plain bounds: `prev`, `token`, distinct keys, quotas and `until`.

use std::ops::ControlFlow::Continue;

use super::{complaint, format, generated, numbers};
use crate::{Effort, Format, Shape};

#[test]
fn each_rule_is_validated() {
    for (text, valid, invalid, says) in [
        (
            "a[i=1..2]:1..2 where a[i]!=i",
            "2 1",
            "2 2",
            "`a[i]!=i` does not hold",
        ),
        (
            "a[2]:1..9\nb[i=1..2]:a[i]..9",
            "3 5\n3 5",
            "3 5\n4 4",
            "below its lower bound a[i] = 5",
        ),
        (
            "a[i=0..1]:1..9 where a[0]<a[1]",
            "1 2",
            "2 1",
            "does not hold",
        ),
        (
            "k:0..3 a[2]:1..9 x:a[k]",
            "2 4 5 5",
            "3 4 5 5",
            "outside an array",
        ),
        ("a[2]:1..9 x:max(a)-min(a)", "7 3 4", "7 3 5", "= 4"),
        (
            "repeat 2 { x:1..9 }\ny:last(x)",
            "1\n2\n2",
            "1\n2\n1",
            "last(x) = 2",
        ),
        ("a[3]:prev(a,0)+1..9", "1 2 9", "1 2 2", "prev(a,0)+1 = 3"),
        (
            "repeat 2 { repeat 2 { l:prev(r,0)+1..9 r:l..9 } }",
            "1 2\n3 9\n1 1\n2 2",
            "1 2\n2 9\n1 1\n2 2",
            "line 2",
        ),
        (
            "token { h:digits(0..23,2) \":\" m:digits(0..59,2) }",
            "09:00",
            "9:00",
            "not 2 digits",
        ),
        (
            "token { a:1..9 \"/\" b:1..9 } c:1",
            "1/2 1",
            "1/ 2 1",
            "expected `b`",
        ),
        ("token { c:[a-h] r:1..8 }", "e4", "e44", "above its upper"),
        (
            "repeat 2 distinct(x) { x:1..9 y:1..9 }",
            "1 2\n2 2",
            "1 2\n1 3",
            "`x` is `1` as in round 1",
        ),
        (
            "repeat 2 distinct(x) { x:decimal(0..9,0..2) }",
            "1.5\n1.05",
            "1.5\n1.50",
            "must be distinct",
        ),
        (
            "repeat 2 distinct(p,q) {\np:[a-z ]{1..9}\nq:[a-z ]{1..9}\n}",
            "x y\nz\nx\ny z",
            "x y\nz\nx y\nz",
            "`p,q` is `x y z` as in round 1",
        ),
        (
            "g[2][2]:[.S] exactly 1 \"S\"",
            "..\n.S",
            "S.\n.S",
            "the count is 2",
        ),
        (
            "repeat 2 { s:[ab]{2} at-least 1 \"b\" }",
            "ab\nbb",
            "bb\naa",
            "the count is 0",
        ),
        (
            "repeat 2 { either { \"x\" } or { \"y\" at-least 1 } }",
            "x\ny",
            "x\nx",
            "for `y`",
        ),
        (
            "repeat 1..2 until \"0 0\" { a:0..9 b:0..9 }",
            "0 1\n0 0",
            "0 1",
            "expected `0 0`",
        ),
        (
            "repeat 1..2 until end { a:0..9 }",
            "1\n2",
            "1\n2\n3",
            "only 2 rounds",
        ),
        (
            "repeat 2..3 until end { a:0..9 }",
            "1\n2",
            "1",
            "after 1 of at least 2",
        ),
        (
            "inline 0..2 until end { a:0..9 }\nb:1",
            "\n1",
            "1 2 3\n1",
            "only 2 rounds",
        ),
    ] {
        assert_eq!(
            complaint(&format(text), format!("{valid}\n")),
            None,
            "{text}"
        );
        let found = complaint(&format(text), format!("{invalid}\n")).unwrap_or_default();
        assert!(found.contains(says), "{text}: {found}");
    }
}

#[test]
fn mistakes_in_rules_are_explained() {
    for (text, says) in [
        ("x:prev(x,0)..9", "needs `x` to be this array"),
        ("repeat prev(x,2) { x:1..9 }", "needs `x` to be this array"),
        (
            "repeat i=1..prev(x,2) { x:1..9 }",
            "needs `x` to be this array",
        ),
        ("repeat 2 { s:[ab] x:prev(s,0)..9 }", "takes an integer"),
        ("repeat 2 { k:1..2 x:prev(x,k)..9 }", "outside the loop"),
        ("a[i=1..3]:a[i-1]..9", "use `prev(a,0)`"),
        ("a[i=1..3]:1..9 where a[i]>a[i-1]", "prev(a,0)"),
        ("g[2][2]:1..9\nx:g[1]", "not an array of integers"),
        ("token { a:1..9 b:1..9 }", "give it a width"),
        (
            "n:0..2\nrepeat n { x:1..9 }\ny:last(x)",
            "at least one round",
        ),
        ("x:digits(0..100,2)", "more digits"),
        ("repeat 2 distinct(z) { x:1..9 }", "needs `z`"),
        ("x:1..9 exactly 1 5", "counts in an array"),
        ("s:[ab]{3} exactly 1 \"c\"", "one character of the class"),
        ("repeat 5 until end { x:1 }", "repeat 1..100 until end"),
    ] {
        let error = Format::parse(text).unwrap_err().to_string();
        assert!(error.contains(says), "{text}: {error}");
    }
}

#[test]
fn large_inputs_keep_the_rules_and_stay_large() {
    let rising = numbers(&generated(
        "n:1..5000\na[n]:prev(a,0)+1..1e4",
        1,
        Shape::Maximal,
    ));
    assert_eq!((rising[0], rising[5000]), (5000, 10_000));
    for (text, bytes) in [
        (
            "n:2..200\ng[n][n]:[.#ST] exactly 1 \"S\" exactly 1 \"T\"",
            40_000,
        ),
        (
            "n:1..3000\nrepeat n { l:prev(r,0)+1..1e9 r:l..1e9 }",
            40_000,
        ),
        (
            "n:1..3000\nrepeat n distinct(x,y) { x:1..99 y:1..99 w:0..9 }",
            15_000,
        ),
        ("repeat 1..3000 until \"9\" { x:0..9 }", 6000),
    ] {
        assert!(generated(text, 1, Shape::Maximal).len() >= bytes, "{text}");
    }
}

#[test]
fn shrinking_keeps_the_rules() {
    for (text, input, needle, least) in [
        (
            "n:1..9\na[n]:prev(a,0)+1..99",
            "4\n3 20 77 90\n",
            "77",
            "1\n77\n",
        ),
        (
            "n:1..9\na[n]:1..99\nb[i=1..n]:a[i]..99",
            "3\n5 6 7\n9 77 9\n",
            "77",
            "1\n1\n77\n",
        ),
        (
            "token { h:digits(0..23,2) \":\" m:digits(0..59,2) }",
            "17:45\n",
            ":45",
            "00:45\n",
        ),
        (
            "n:1..9\ns:[.#S]{n} exactly 1 \"S\"",
            "6\n..S.#.\n",
            "#",
            "2\nS#\n",
        ),
        (
            "repeat 1..9 until \"0\" distinct(x) { x:1..99 }",
            "5\n77\n6\n0\n",
            "77",
            "77\n0\n",
        ),
    ] {
        let shrunk = format(text).shrink(input.as_bytes(), &mut |input| {
            Continue(String::from_utf8_lossy(input).contains(needle))
        });
        assert_eq!(String::from_utf8_lossy(&shrunk), least);
    }
}

#[test]
fn by_halves_few_failing_inputs_are_tried() {
    let text = "n:1..1e5\na[n]:0..1e18";
    let mut timeouts = 0;
    let mut is_slow = |input: &[u8]| {
        let values = numbers(&String::from_utf8_lossy(input));
        let is_slow = values[0] >= 700 && values.iter().any(|value| *value > 1_000_000);
        timeouts += usize::from(is_slow);
        Continue(is_slow)
    };
    let shrunk = format(text).shrink_with(
        generated(text, 1, Shape::Maximal).as_bytes(),
        Effort::Halves,
        &mut is_slow,
    );
    assert_eq!(
        (&numbers(&String::from_utf8_lossy(&shrunk))[..2], timeouts),
        (&[1024, 1 << 20][..], 2)
    );
}
