//! A subtask's limits, constants, and the constraints that a statement shows.

use crate::{Coverage, Format, Shape};
use judge_base::model::{Constants, SubtaskLimit};

fn within(text: &str, limits: &[(&str, &str)]) -> Result<(Format, Format), String> {
    let constants = Constants::from(
        [("N", "1000"), ("HALF", "0.5"), ("WORD", "hi")]
            .map(|(name, value)| (name.to_owned(), value.to_owned())),
    );
    let whole = Format::with_constants(text, &constants).map_err(|error| error.message)?;
    let limits: Vec<_> = limits
        .iter()
        .map(|(name, value)| SubtaskLimit {
            name: name.to_string(),
            value: value.to_string(),
        })
        .collect();
    let narrowed = whole
        .within(&limits)
        .map_err(|error| format!("{}: {}", limits[error.position].name, error.message))?;
    narrowed
        .contradiction()
        .map_or(Ok((whole, narrowed)), |cause| Err(cause.to_string()))
}

type Limits = &'static [(&'static str, &'static str)];

/// A format, limits, an input that meets them, and a valid one that does not.
const EXAMPLES: &[(&str, Limits, &str, &str)] = &[
    ("n:1..N", &[("n", "1..100")], "100\n", "300\n"),
    ("n:1..N", &[("n", "..N/10")], "100\n", "101\n"),
    ("n:1..N", &[("n", "900..")], "900\n", "899\n"),
    ("n:1..9 k:0..n-1", &[("k", "0..3")], "2 1\n", "9 4\n"),
    (
        "n:2..9 m:1..N\ngraph n m w:1..9",
        &[("m", "n-1"), ("graph", "connected"), ("w", "1")],
        "3 2\n1 2 1\n3 2 1\n",
        "3 2\n1 2 1\n1 2 1\n",
    ),
    (
        "n:1..9\np[i=2..n]:1..i-1",
        &[("p", "i-1")],
        "3\n1 2\n",
        "3\n1 1\n",
    ),
    ("n:1..9\np[i=2..n]:1..i-1", &[("n", "1")], "1\n\n", "2\n1\n"),
    (
        "n:1..9\na[n]:1..99",
        &[("a", "1..20 distinct sorted")],
        "2\n3 4\n",
        "2\n4 3\n",
    ),
    (
        "n:1..9\na[n]:1..99",
        &[("a", "permutation")],
        "2\n2 1\n",
        "2\n1 3\n",
    ),
    (
        "n:1..9\na[n]:1..99",
        &[("a", "prev(a,1)..prev(a,1)+1")],
        "2\n2 3\n",
        "2\n2 4\n",
    ),
    ("s:[a-z]{1..N}", &[("s", "[ab]{2..5}")], "aba\n", "abc\n"),
    ("s:[a-z]{1..N}", &[("s", "1..2")], "zz\n", "zzz\n"),
    (
        "n:1..5 m:1..5\ng[n][m]:[.#]",
        &[("g", "[.]")],
        "1 2\n..\n",
        "1 2\n.#\n",
    ),
    ("op:add|ask|drop", &[("op", "drop|add")], "drop\n", "ask\n"),
    (
        "a[i=1..2]:1..9 where a[i]!=prev(a,0)",
        &[("a", "1..3 where max(a)==3")],
        "1 3\n",
        "1 2\n",
    ),
    (
        "repeat 2 { op:add|ask at-least 1 \"ask\" }",
        &[("op", "ask")],
        "ask\nask\n",
        "add\nask\n",
    ),
    (
        "repeat 2 { op:add|ask at-most 1 \"ask\" }",
        &[("op", "add")],
        "add\nadd\n",
        "add\nask\n",
    ),
    (
        "g[1][2]:[.#T] at-most 1 \"T\"",
        &[("g", "[.#]")],
        ".#\n",
        ".T\n",
    ),
    ("x:decimal(0..1,2)", &[("x", "HALF..1")], "0.50\n", "0.49\n"),
    (
        "n:1..9 l:0..n-1 r:l..n-1",
        &[("r", "l+1")],
        "2 0 1\n",
        "3 0 2\n",
    ),
    (
        "n:1..99 m:1..99",
        &[("m", "where n*m<=100")],
        "10 10\n",
        "10 11\n",
    ),
    (
        "t:1..9\nrepeat t { n:1..99 }\nsum n <= 200",
        &[("sum n", "20")],
        "2\n9\n11\n",
        "2\n10\n11\n",
    ),
    (
        "t:1..9\nrepeat t { n:1..99 }",
        &[("sum n", "..20")],
        "2\n9\n11\n",
        "2\n10\n11\n",
    ),
    (
        "q:1..9\nrepeat q { either { \"1\" x:1..9 } or { \"2\" x:1..99 } }",
        &[("either", "2"), ("x", "1..50")],
        "1\n2 50\n",
        "1\n1 5\n",
    ),
    (
        "n:1..9\ntree n",
        &[("tree", "path")],
        "4\n2 1\n1 3\n3 4\n",
        "4\n1 2\n1 3\n1 4\n",
    ),
    (
        "n:1..9\ntree n binary",
        &[("tree", "path")],
        "3\n1 2\n1 3\n",
        "4\n1 2\n2 3\n2 4\n",
    ),
    (
        "n:1..9\ntree n",
        &[("tree", "star")],
        "4\n2 1\n2 3\n2 4\n",
        "4\n1 2\n2 3\n3 4\n",
    ),
    (
        "n:1..9\ntree n",
        &[("tree", "binary")],
        "4\n2 1\n2 3\n2 4\n",
        "4\n1 2\n1 3\n1 4\n",
    ),
    (
        "n:1..9\np[i=2..n]:1..i-1",
        &[("tree", "path")],
        "3\n1 2\n",
        "3\n1 1\n",
    ),
    (
        "n:1..9\nrepeat i=1..n-1 { p:0..i-1 w:1..9 }",
        &[("tree", "star")],
        "3\n0 5\n0 5\n",
        "3\n0 5\n1 5\n",
    ),
    (
        "n:1..9 m:0..9\ngraph n m directed",
        &[("graph", "reachable")],
        "2 1\n1 2\n",
        "2 1\n2 1\n",
    ),
    (
        "n:1..9 m:0..9\ngraph n m directed",
        &[("graph", "strongly-connected")],
        "2 2\n1 2\n2 1\n",
        "2 1\n1 2\n",
    ),
    (
        "n:1..9 m:0..9\ngraph n m",
        &[("graph", "reaches-last")],
        "3 1\n3 1\n",
        "3 1\n1 2\n",
    ),
    (
        "n:1..9\na[n]:1..9",
        &[("a", "unequal-neighbours")],
        "3\n1 2 1\n",
        "3\n1 2 2\n",
    ),
    (
        "n:1..9\na[n]:1..9 sorted",
        &[("a", "unequal-neighbours")],
        "2\n1 2\n",
        "2\n2 2\n",
    ),
    (
        "s:[a-z]{1..9}",
        &[("s", "[ab] unequal-neighbors")],
        "aba\n",
        "abb\n",
    ),
    (
        "s:[a-z]{1..9}",
        &[("s", "unequal-neighbours")],
        "aba\n",
        "abb\n",
    ),
    (
        "n:3..9\nrepeat n { x:0..9 y:0..9 }",
        &[("polygon", "convex clockwise")],
        "3\n0 0\n0 1\n1 0\n",
        "3\n0 0\n1 0\n0 1\n",
    ),
];

#[test]
fn limits_refuse_what_the_format_alone_accepts() {
    for (text, limits, inside, outside) in EXAMPLES {
        let (whole, narrowed) =
            within(text, limits).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert!(narrowed.accepts(inside.as_bytes()), "{text} {limits:?}");
        assert!(
            whole.accepts(outside.as_bytes()) && !narrowed.accepts(outside.as_bytes()),
            "{text} {limits:?}"
        );
    }
}

#[test]
fn what_is_made_within_limits_fits_the_format_and_reaches_their_bounds() {
    for (text, limits, ..) in EXAMPLES {
        let (whole, narrowed) = within(text, limits).unwrap();
        let mut coverage = Coverage::default();
        for index in 0..40 {
            let input = narrowed
                .generate(index as u64, Shape::for_case(index))
                .unwrap_or_else(|cause| panic!("{text} {limits:?}: {cause}"));
            assert!(whole.accepts(&input), "{text} {limits:?}");
            narrowed.validate(input.as_slice(), &mut coverage).unwrap();
            let other = whole
                .generate(index as u64, Shape::for_case(index))
                .unwrap();
            for varied in narrowed
                .vary(&input, index as u64, &Default::default(), 20)
                .into_iter()
                .chain([other])
            {
                assert!(
                    whole.accepts(&varied) || !narrowed.accepts(&varied),
                    "{text} {limits:?}"
                );
            }
        }
        let is_hard = limits.iter().any(|(name, value)| {
            name.starts_with("sum") || value.contains("where") || ["1", "l+1"].contains(value)
        });
        assert!(
            is_hard || narrowed.unreached(&coverage).is_empty(),
            "{text} {limits:?}: {:?}",
            narrowed.unreached(&coverage)
        );
    }
}

#[test]
fn a_faulty_limit_is_named_with_its_cause() {
    let cases: &[(&str, Limits, &str)] = &[
        (
            "n:2..N",
            &[("n", "2..9"), ("m", "1")],
            "m: `m` names nothing in the format, which has n",
        ),
        (
            "n:2..N",
            &[("n", "1..100")],
            "n: `n` has 2..1000 in the format, and 1 goes beyond",
        ),
        ("n:2..N", &[("n", "2..N+1")], "1001 goes beyond"),
        ("n:2..N k:1..n", &[("k", "1..2*n")], "2*n goes beyond"),
        ("n:2..N", &[("n", "")], "this limit is empty"),
        ("n:2..N", &[("n", "9..5")], "nothing lies in 9..5"),
        ("n:2..N", &[("n", "2 .. 5")], "no spaces"),
        ("n:2..N m:1..N", &[("n", "2..m")], "unknown name `m`"),
        ("s:[a-c]{1..9}", &[("s", "[a-d]")], "can only narrow"),
        ("op:a|b", &[("op", "c")], "never `c`"),
        (
            "op[2]:a|b exactly 1 \"b\"",
            &[("op", "a")],
            "op: this leaves nothing for `exactly 1 \"b\"` to count",
        ),
        (
            "n:1..9\na[n]:1..9 sorted",
            &[("a", "descending")],
            "lays `a` out otherwise",
        ),
        (
            "n:1..9\ntree n",
            &[("graph", "zero-based")],
            "a limit can make a graph",
        ),
        (
            "t:1..9\nrepeat t { n:1..99 }\nsum n <= 200",
            &[("sum n", "300")],
            "limits this sum to 200",
        ),
        (
            "n:1..9 k:1..n",
            &[("n", "1..3"), ("k", "5..9")],
            "no input fits",
        ),
        (
            "n:1..9\na[n]:1..9 distinct",
            &[("n", "5..9"), ("a", "1..3")],
            "no input fits",
        ),
        (
            "n:2..99 m:1..99\ngraph n m connected",
            &[("n", "50..99"), ("m", "1..9")],
            "no input fits",
        ),
        (
            "n:1..WORD",
            &[],
            "the constant `WORD` is `hi`, which is no integer",
        ),
        ("N:1..9", &[], "`N` is a constant"),
        ("n:1..9\ntree n", &[("tree", "line")], "a tree's shape is"),
        ("n:1..9\ntree n path", &[("tree", "star")], "cannot be both"),
        ("n:1..9\ngraph n n", &[("tree", "path")], "needs a `tree`"),
        (
            "n:1..9\np[i=2..n]:1..i-1\nq[i=2..n]:1..i-1",
            &[("tree", "path")],
            "just one parent array",
        ),
        (
            "n:1..9\np[i=2..n]:1..i-1",
            &[("tree", "binary")],
            "p = \"i/2\"",
        ),
        (
            "n:1..9",
            &[("n", "unequal-neighbours")],
            "an array or a string",
        ),
        (
            "s:[ab]{5} unequal-neighbours",
            &[("s", "[a]")],
            "at least two",
        ),
        (
            "a[5]:1..9 unequal-neighbours",
            &[("a", "1")],
            "no input fits",
        ),
        (
            "repeat 3 { x:0..9 y:0..9 }",
            &[("polygon", "simple")],
            "write \"convex\"",
        ),
        (
            "repeat 2 { x:0..9 y:0..9 }",
            &[("polygon", "convex")],
            "fewer than 3",
        ),
        (
            "polygon 3 x:0..9 y:0..9\nrepeat 3 { a:0..9 b:0..9 }",
            &[("polygon", "convex")],
            "just one counted `repeat`",
        ),
    ];
    for (text, limits, cause) in cases {
        let error = within(text, limits)
            .err()
            .unwrap_or_else(|| panic!("{text} {limits:?} is accepted"));
        assert!(error.contains(cause), "{text} {limits:?}: {error}");
    }
}

#[test]
fn a_format_says_its_rules_as_a_statement_would() {
    let text = "t:1..1e4\nrepeat t {\n n:2..2^31-1 m:n-1..min(2e6,n*(n-1)/2) where n!=m\n graph n m simple connected w:decimal(-0.5..1e9,2)\n p[i=2..n]:1..i-1\n g[n][m]:[.#S] exactly 1 \"S\"\n my_op:add|ask x1:prev(x1,0)+1..1e9+7\n}\nsum n <= 1234567";
    let expected = r"$1 \le t \le 10^{4}$
$2 \le n \le 2^{31} - 1$
$n - 1 \le m \le \min(2 \cdot 10^{6}, \lfloor (n \cdot (n - 1)) / 2 \rfloor)$
$n \ne m$
The vertices are numbered from $1$ to $n$.
The graph is connected.
No edge joins a vertex to itself.
No edge comes twice.
$-0.5 \le w \le 10^{9}$, with exactly 2 digits after the point
$1 \le p_{i} \le i - 1$
Each line of $g$ has $m$ characters from `.#S`.
In $g$, `S` occurs exactly once.
$\mathit{my\_op}$ is `add` or `ask`.
${x_{1}}_{\text{previous}} + 1 \le {x_{1}} \le 10^{9} + 7$
At first, ${x_{1}}_{\text{previous}}$ is $0$.
The sum of $n$ over the whole input is at most $1\,234\,567$.";
    assert_eq!(
        Format::parse(text)
            .unwrap()
            .constraints(&judge_base::wording::Wording::english())
            .join("\n"),
        expected
    );
}

#[test]
fn constraints_tell_the_last_value_from_every_value() {
    let text = "token { h:1..9 \":\" m:h..9 }\nrepeat 3 { x:m..9 z:x..9 }\ny:last(x)..9\na[2]:prev(a,y)..9\nsum x <= 20";
    let expected = r"$1 \le h \le 9$
$h \le m \le 9$
$m \le x \le 9$
$x \le z \le 9$
$x_{\text{last}} \le y \le 9$
$a_{\text{previous}} \le a_{i} \le 9$
At first, $a_{\text{previous}}$ is $y$.
The sum of $x$ over the whole input is at most $20$.";
    let english = judge_base::wording::Wording::english();
    let lines = Format::parse(text).unwrap().constraints(&english);
    assert_eq!(lines.join("\n"), expected);
}

#[test]
fn backticks_in_a_word_do_not_end_its_code_span() {
    let format = Format::parse("w:a`b|``*c*").unwrap();
    assert_eq!(
        format.constraints(&judge_base::wording::Wording::english()),
        ["$w$ is `` a`b `` or ``` ``*c* ```."]
    );
}
