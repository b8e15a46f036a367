//! Tests of all mutation operators together, from source text to mutated text.

use judge_input::Rng;
use judge_source::Syntax::{self, Cpp, Java, Python, Rust};

use super::{in_fair_order, line_around, mutants_of};

fn mutated_texts(source: &str, syntax: Syntax) -> Vec<String> {
    mutants_of(source, syntax, &|| false)
        .iter()
        .map(|mutant| mutant.apply_to(source))
        .collect()
}

#[test]
fn each_language_gets_each_mistake() {
    for (syntax, source, mutant) in [
        (Cpp, "if (a < b && c > d) f();", "if (a <= b && c > d) f();"),
        (Cpp, "if (a < b && c > d) f();", "if (c > d) f();"),
        (Cpp, "if (a < b && c > d) f();", "if (a < b) f();"),
        (Cpp, "if (n == 1) f();", "if (0) f();"),
        (Cpp, "x = a[n - 1];", "x = a[n];"),
        (
            Cpp,
            "long long s; vector<long long> v;",
            "int s; vector<long long> v;",
        ),
        (
            Cpp,
            "long long s; vector<long long> v;",
            "int s; vector<int> v;",
        ),
        (
            Cpp,
            "long long s = -1e18; printf(\"%lld\", s);",
            "int s = -1000000000; printf(\"%d\", s);",
        ),
        (Cpp, "x = 1LL * a;", "x = 1 * a;"),
        (Cpp, "x = (a * b) % MOD;", "x = (a * b);"),
        (Cpp, "x = (a - b + M) % M;", "x = (a - b) % M;"),
        (Cpp, "int a[200005];", "int a[20000];"),
        (Cpp, "int a[200005];", "int a[200000];"),
        (Cpp, "best = LLONG_MIN;", "best = 0;"),
        (Cpp, "f(g[i][j + 2]);", "f(g[j + 2][i]);"),
        (Cpp, "{ sort(a, a + n); }", "{ ; }"),
        (Cpp, "int i; { f(); i++; }", "int i; { f(); ; }"),
        (Cpp, "while (f()) g();", "if (f()) g();"),
        (Python, "x = f()\nx = g(x)\nh()", "x = f()\npass\nh()"),
        (
            Java,
            "long s = 0; List<Long> l;",
            "int s = 0; List<Integer> l;",
        ),
        (Java, "int m = Integer.MAX_VALUE;", "int m = 0;"),
        (Java, "d = Math.abs(x);", "d = (x);"),
        (Java, "if (x) s %= 7;", "if (false) s %= 7;"),
        (
            Python,
            "for i in range(n):\n  f(i)",
            "for i in range(1, n):\n  f(i)",
        ),
        (
            Python,
            "for i in range(1, n):\n  f(i)",
            "for i in range(1, n - 1):\n  f(i)",
        ),
        (Python, "if a[1:] == b:\n  f()", "if False:\n  f()"),
        (Python, "best = -float('inf')\n", "best = 0\n"),
        (Python, "a, b = -(10**18), 0\n", "a, b = 0, 0\n"),
        (Python, "a, b = -10**18, 0\n", "a, b = -10**18, 1\n"),
        (Python, "d = [0] * 10**6\n", "d = [0] * 10**3\n"),
        (Python, "f()\na.sort()\n", "f()\npass\n"),
        (
            Rust,
            "for i in 0..=n { f(p.0) }",
            "for i in 0..n { f(p.0) }",
        ),
        (
            Rust,
            "for i in 0..=n { f(p.0) }",
            "for i in 0..=n { f(p.1) }",
        ),
        (
            Rust,
            "let a: Vec<i64> = f::<i64>();",
            "let a: Vec<i32> = f::<i32>();",
        ),
        (Rust, "if a.len() < 2 { x.max(y) }", "if false { x.max(y) }"),
        (Rust, "let d = x.abs();", "let d = x;"),
    ] {
        let all = mutated_texts(source, syntax);
        assert!(
            all.iter().any(|text| text == mutant),
            "no `{mutant}` in {all:#?}"
        );
    }
}

#[test]
fn imports_strings_comments_and_types_are_left_alone() {
    for (syntax, source) in [
        (
            Cpp,
            "#include <bits/stdc++.h>\n#define UNUSED(n) (n + 1)\n// a < b\nmap<int, vector<pair<int, int>>> m;",
        ),
        (
            Cpp,
            "int *p; cout << \"a < b + 1\" << '<'; p->f(); cin >> x;",
        ),
        (
            Java,
            "import java.util.*;\nMap<String, List<Integer>> m = new HashMap<>();",
        ),
        (Python, "from a import *\nprint('1 < 2', *x)  # a + 1\n"),
        (Rust, "fn f(a: Vec<(u8, u8)>) -> Option<u8> { g::<u8>(a) }"),
    ] {
        assert_eq!(mutated_texts(source, syntax), [""; 0]);
    }
}

#[test]
fn any_text_gives_mutants_that_differ_from_it() {
    const PIECES: &str = "if|(|)|[|]|{|}|<|>|=|-|+|1|0|200|i|j|\n| |,|;|.|..|%|é|\"|range|long|abs|and|:|sort|**|#define|while";
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut rng = Rng::new(1);
    for _ in 0..20_000 {
        let source: String = (0..rng.below(12))
            .map(|_| [rng.among(&pieces), rng.among(&["", " "])].concat())
            .collect();
        assert!(
            !mutated_texts(&source, rng.among(&[Cpp, Java, Python, Rust])).contains(&source),
            "{source}"
        );
    }
}

#[test]
fn a_narrower_type_never_meets_a_wide_conversion() {
    let all = mutated_texts("long long s; long long t; printf(\"%lld\", s);", Cpp);
    assert!(
        all.iter()
            .any(|text| text.starts_with("long long s; int t;"))
    );
    assert!(
        !all.iter()
            .any(|text| text.contains("int s") && text.contains("%lld"))
    );
}

#[test]
fn a_mutant_names_its_line_before_and_after_the_change() {
    let source = format!("{}  if a < b:\n    f()\n", "g('é')\n".repeat(99));
    let mutants = mutants_of(&source, Python, &|| false);
    let reports = Vec::from_iter(mutants.iter().map(|mutant| &mutant.report));
    let found = reports
        .iter()
        .find(|it| it.changed == "if a <= b:")
        .unwrap();
    assert_eq!((found.line, &*found.original), (100, "if a < b:"));
    assert!(mutants_of(&source, Python, &|| true).is_empty());
}

/// Each of these would take minutes if an operator read on to the end of the source or the line.
#[test]
fn long_sources_of_any_shape_are_listed() {
    for (syntax, piece) in [
        (Python, "if a < b: s = s + a\n"),
        (Python, "x, "),
        (Cpp, "(;"),
        (Cpp, "long long a = f(b); "),
    ] {
        let source = format!("{}\nx = a < b;", piece.repeat(5000));
        assert!(
            !mutants_of(&source, syntax, &|| false).is_empty(),
            "{piece}"
        );
    }
}

#[test]
fn mistakes_take_turns_and_each_is_spread_over_the_source() {
    let groups = [vec!["a0", "a1", "a2", "a3"], vec!["b0", "b1"]];
    let order = in_fair_order(groups.into_iter());
    assert_eq!(order, ["a0", "b0", "a2", "b1", "a1", "a3"]);
}

#[test]
fn a_long_line_is_cut_to_the_part_near_the_change() {
    assert_eq!(line_around("f();\n  a < b;  \ng();", 9), "a < b;");
    let line = format!("{} < b", "a".repeat(100));
    assert_eq!(line_around(&line, 101), format!("…{} < b", "a".repeat(43)));
}
