//! The formats that are read from statements. Samples are separated by `|`.

use crate::{Guess, Reach, Rng, Shape, Statement, infer, tidied};

pub fn inputs_of(samples: &str) -> Vec<Vec<u8>> {
    let mut inputs = Vec::from_iter(samples.split('|').map(|it| tidied(it.as_bytes())));
    inputs.sort_by_key(Vec::len);
    inputs
}

pub fn read(statement: &str, samples: &str) -> Guess {
    infer(
        &inputs_of(samples),
        Some(&Statement::read(statement)),
        &|| false,
    )
    .unwrap()
}

/// Each row is a statement, its samples and its format, of which nothing is left in doubt.
#[track_caller]
pub fn assert_read_whole(rows: &[(&str, &str, &str)]) {
    let mut wrong = Vec::new();
    for (statement, samples, expected) in rows {
        let guess = read(statement, samples);
        let unread = Vec::from_iter(guess.unread.iter().map(|it| it.sentence.clone()));
        let doubts = [unread, guess.guessed_parts()].concat();
        if guess.written.text != *expected || !doubts.is_empty() {
            wrong.push(format!("{statement}\n{}\n{doubts:?}", guess.written.text));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

pub const ARRAY: &str = "3\n5 1 7";
const EDGES: &str = "4 3\n1 2\n3 2\n1 4|3 3\n1 2\n2 3\n3 1";

#[test]
fn every_way_to_paste_a_statement_gives_the_same_format() {
    let pastes = [
        // Markdown, TeX and HTML.
        "## Input\nA line with $n$ ($1 \\le n \\le 2 \\cdot 10^5$), and a line with $n$ integers $a_i$ ($0 \\le a_i \\le 10^{9}$).",
        "\\newcommand{\\maxn}{200\\,000}\n\\begin{Input}\n% n is at most 5\nOne line with an integer $n$ ($1 \\leq n \\leq \\maxn$).\nOne line with $n$ integers $a_1, \\ldots, a_n$, each between $0$ and $10^9$.\n\\end{Input}",
        "<h3>Input</h3><p>A line with n (1 &le; n &le; 2&times;10<sup>5</sup>).</p><p>A line with n integers a<sub>i</sub> (0 &lt;= a<sub>i</sub> &lt;= 10<sup>9</sup>).</p>",
        "Add up $$$n$$$ numbers.\nInput\nA line with $$$n$$$ ($$$1 \\le n \\le 2 \\cdot 10^5$$$).\nA line with $$$n$$$ integers $$$a_i$$$ ($$$0 \\le a_i \\le 10^9$$$).\nOutput\nThe sum modulo $$$10^9+7$$$.",
        // Scripts that are lost, kept as Unicode, or set off by spaces.
        "Input\nFirst comes n (1≤n≤2⋅105). Then come n integers a1,a2,…,an (0≤ai≤109).",
        "Input\r\nFirst comes n (1 ≤ n ≤ 2×10⁵).\r\nThen come n integers a₁, …, aₙ (0 ≤ aᵢ ≤ 10⁹).\r\n",
        "Input\nFirst comes an integer n (1 ≤ n ≤ 2·105).\nThen come n integers a 1, a 2, ..., a n (0 ≤ a i ≤ 109).",
        // Each formula twice, and each symbol or script on its own line.
        "Input\nFirst comes nn (1≤n≤2⋅1051≤n≤2⋅105). Then come nn integers aiai (0≤ai≤1090≤ai≤109).",
        "Constraints\n1\n≤\nn\n≤\n2\n×\n10\n5\n0\n≤\na\ni\n≤\n10\n9\nInput\nn\n\na\n1\n \n⋯\n \na\nn\n",
        "Constraints\n1≤n≤2×10 \n5\n \n0≤a \ni\n\u{200b}\n ≤10 \n9\n \nInput\nn\na \n1\n\u{200b}\n  … a \nn\n\u{200b}\n ",
        // Constraints that stand apart, and French.
        "Input\nThe first line has an integer n.\nThe next has n integers: the heights.\nOutput\nOne integer.\nConstraints\n1 \\le n \\le 2 \\cdot 10^5\n0 \\le a_i \\le 10^9\nExample\nInput:\n3\n5 1 7",
        "\\begin{Input}\nUne ligne avec un entier $n$ ($1 \\le n \\le 200000$).\n\nUne ligne avec $n$ entiers $a_i$ ($0 \\le a_i \\le 10^9$).\n\\end{Input}",
    ];
    assert_read_whole(&pastes.map(|paste| (paste, ARRAY, "n:1..2e5\na[n]:0..1e9")));
}

#[test]
fn a_number_is_a_power_only_where_the_text_has_lost_its_superscripts() {
    let with =
        |bounds: &str| format!("Input\nA line with integers n and k.\nConstraints\n{bounds}");
    assert_read_whole(&[
        (
            &with("1 ≤ n ≤ 105\n1 ≤ k ≤ 10^9"),
            "3 5",
            "n:1..105 k:1..1e9",
        ),
        (
            &with("1 ≤ n ≤ 105\n1 ≤ k ≤ 1018"),
            "3 5",
            "n:1..1e5 k:1..1e18",
        ),
        (
            &with("1 ≤ n ≤ 109\n0 ≤ k < 230"),
            "3 5",
            "n:1..1e9 k:0..1073741823",
        ),
    ]);
    let read_with = |bound: &str, sample| {
        let guess = read(&with(&format!("1 ≤ n ≤ {bound}\n1 ≤ k ≤ 250")), sample);
        (guess.written.text, guess.unread.len())
    };
    assert_eq!(read_with("105", "3 5"), ("n:1..1e5 k:1..250".to_owned(), 0));
    let mixed = read(&with("1 ≤ n ≤ 104\n1 ≤ k ≤ 100000"), "3 5");
    assert_eq!(mixed.written.text, "n:1..1e4 k:1..1e5");
    // Where nothing shows which is meant, the user is told. A sample can show it.
    assert_eq!(read_with("103", "3 5"), ("n:1..103 k:1..250".to_owned(), 1));
    assert_eq!(
        read_with("103", "700 5"),
        ("n:1..1000 k:1..250".to_owned(), 0)
    );
}

#[test]
fn bounds_follow_chains_and_other_values() {
    assert_read_whole(&[
        (
            "Input\nTwo integers k and n (1 ≤ k < n ≤ 500).",
            "2 7",
            "k:1..499 n:k+1..500",
        ),
        (
            "Input\nTwo integers x and y (|x|, |y| ≤ 10^6).",
            "2 7",
            "x:-1e6..1e6 y:-1e6..1e6",
        ),
        (
            "Input\nTwo integers h and w (1 ≤ h, w; h*w ≤ 5000).",
            "2 7",
            "h:1..5000 w:1..5000 where h*w<=5000",
        ),
        (
            "Input\nOne even integer n (2 ≤ n ≤ 80).",
            "6",
            "n:2..80 where n%2==0",
        ),
        (
            "Input\nOne integer n (1 ≤ n ≤ 10^{100}).",
            "6",
            "token { n:[1-9] s:[0-9]{0..99} }",
        ),
        (
            "Input\nA line with n and q (1 ≤ n, q ≤ 900). Each of the next q lines has two integers l and r (1 ≤ l ≤ r ≤ n).",
            "5 2\n1 3\n2 5",
            "n:1..900 q:1..900\nrepeat q { l:1..n r:l..n }",
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 50).\nA line with n integers a_i (1 ≤ a_i ≤ 99).\nA line with n integers b_i (0 ≤ b_i ≤ a_i).",
            "3\n5 1 7\n2 1 0",
            "n:1..50\na[n]:1..99\nb[i=1..n]:0..a[i]",
        ),
        (
            "Input\nA line with n (2 ≤ n ≤ 50).\nA line with n-1 integers p_2, …, p_n (1 ≤ p_i < i).",
            "4\n1 1 2",
            "n:2..50\np[i=2..n]:1..i-1",
        ),
        (
            "Input\nThe first line has t (1 ≤ t ≤ 10^4). Each test has a line with n (1 ≤ n ≤ 10^5), and a line with n integers x_i (1 ≤ x_i ≤ n). The sum of n over all tests does not exceed 3*10^5.",
            "2\n3\n1 3 3\n1\n1",
            "t:1..1e4\nrepeat t {\n  n:1..1e5\n  x[n]:1..n\n}\nsum n <= 3e5",
        ),
        (
            "Input\nTwo real numbers x and y (0 < x, y ≤ 2.5), with at most 3 digits after the point.",
            "0.125 1.5",
            "x:decimal(0.001..2.5,0..3) y:decimal(0.001..2.5,0..3)",
        ),
    ]);
}

#[test]
fn strings_get_their_letters_and_lengths() {
    assert_read_whole(&[
        (
            "Input\nA string s (1 ≤ |s| ≤ 300) of lowercase letters.",
            "abba",
            "s:[a-z]{1..300}",
        ),
        (
            "Input\nA binary string s (2 ≤ |s| ≤ 300).",
            "1101",
            "s:[01]{2..300}",
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 70). A line with a string s of length n, made of the characters 'L', 'R' and '?'.",
            "3\nLLR",
            "n:1..70\ns:[?LR]{n}",
        ),
        (
            "Input\nA string s (1 ≤ |s| ≤ 99) of the first 4 lowercase letters. Then q (1 ≤ q ≤ 99), and q lines, each \"1 p c\" (1 ≤ p ≤ |s|, 0 ≤ c ≤ 3) or \"2 l r\" (1 ≤ l ≤ r ≤ |s|).",
            "abca\n3\n2 1 4\n1 2 0\n2 2 3",
            "s:[a-d]{1..99}\nq:1..99\nrepeat q {\n  either { \"1\" p:1..len(s) c:0..3 }\n  or { \"2\" l:1..len(s) r:l..len(s) }\n}",
        ),
    ]);
}

#[test]
fn promises_about_order_and_graphs_become_options() {
    let array = |promise| {
        format!(
            "Input\nA line with n (1 ≤ n ≤ 50). A line with n integers a_i (1 ≤ a_i ≤ 99). {promise}"
        )
    };
    let graph = |promise| {
        format!(
            "Input\nA line with n and m (2 ≤ n ≤ 50, 1 ≤ m ≤ 99). Each of the next m lines has an edge u v (1 ≤ u, v ≤ n, u ≠ v). {promise}"
        )
    };
    let (numbers, sizes) = ("n:1..50\na[n]:1..99", "n:2..50 m:1..99\ngraph n m");
    assert_read_whole(&[
        // A rule that the samples follow by chance is not taken.
        (&array(""), "6\n1 2 3 4 5 6", numbers),
        (
            &array("All a_i are distinct."),
            ARRAY,
            &format!("{numbers} distinct"),
        ),
        (
            &array("They are in non-decreasing order."),
            "3\n1 1 7",
            &format!("{numbers} sorted"),
        ),
        (
            &array("No two adjacent values are equal."),
            ARRAY,
            &format!("{numbers} unequal-neighbours"),
        ),
        (
            &array("They form a permutation."),
            "3\n2 3 1",
            "n:1..50\na[n]:permutation",
        ),
        (&graph(""), EDGES, &format!("{sizes} loopless")),
        (
            &graph("The graph is connected, and there are no multiple edges."),
            EDGES,
            &format!("{sizes} connected simple"),
        ),
        (
            &graph("The edges are directed. Every vertex can be reached from vertex 1."),
            "3 2\n1 2\n2 3",
            &format!("{sizes} loopless directed reachable"),
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 50), and n-1 lines with integers u and v (0 ≤ u, v < n). The edges form a tree.",
            "4\n0 1\n2 1\n0 3",
            "n:1..50\ntree n zero-based",
        ),
        (
            "Input\nA line with n (3 ≤ n ≤ 50), and n lines with integers x and y (0 ≤ x, y ≤ 99), the vertices of a convex polygon.",
            "3\n0 0\n0 5\n7 0",
            "n:3..50\npolygon n clockwise x:0..99 y:0..99",
        ),
    ]);
}

#[test]
fn a_large_number_is_read_whole_however_it_is_written() {
    for number in [
        "2&middot;10^5",
        "2 x 10^5",
        "2 • 10^5",
        "2 10^5",
        "200.000",
        "200_000",
        "200,000",
        "200 000",
        "2e5",
    ] {
        assert_read_whole(&[(
            &format!("Input\nOne integer n (1 ≤ n ≤ {number})."),
            "3",
            "n:1..2e5",
        )]);
    }
}

#[test]
fn the_limits_of_subtasks_examples_and_the_story_are_not_the_inputs() {
    let statement = "For n ≥ 3, the answer is a sum.\nInput\nOne integer n (1 ≤ n ≤ 900).\n\
                     Scoring\nSubtask 1: n ≤ 10.\nNote\nIn the example, n ≤ 5.";
    assert_read_whole(&[(statement, "4", "n:1..900")]);
}

#[test]
fn the_rules_for_outputs_are_noticed() {
    let rules = |text: &str| Statement::read(&format!("Input\nOne line.\nOutput\n{text}")).output;
    assert!(
        rules("If there are several routes, print any of them.")
            .any_answer
            .is_some()
    );
    assert!(rules("Print YES or NO, in any case.").any_answer.is_none());
    assert_eq!(
        rules("The error must not exceed 10−6.").tolerance,
        Some(1e-6)
    );
    assert!(rules("Do not print any extra spaces.").any_answer.is_none());
    assert_eq!(
        rules("Print the difference with 2 digits after the point.").tolerance,
        None
    );
    assert_eq!(rules("Print the sum modulo 10^9+7.").tolerance, None);
}

#[test]
fn any_text_gives_a_format_that_accepts_the_samples_at_every_reach() {
    let pieces = "Input\n Constraints\n \n \n\n . , ( ) { } $ \\ \" | _ ^ … ≤ ≤ < ≠ = ∈ ∑ - + * / 0 1 3 105 10^9 \
                  10^{99} 2.5 n m a a_i a_1 a_n u v i s |s| é \\frac \\le min( line lines integers string \
                  sum of distinct sorted permutation tree connected between and guaranteed each at most";
    let pieces = Vec::from_iter(pieces.split(' '));
    let samples = [ARRAY, EDGES, "abba\n2\n1 2\n2 4"];
    for seed in 0..45 {
        let mut rng = Rng::new(seed);
        let mut text =
            "Input\nA line with integers n and m, and then integers a_i, u and v".to_owned();
        for _ in 0..60 {
            text += [" ", " ", ""][rng.below(3)];
            text += pieces[rng.below(pieces.len())];
        }
        let samples = samples[seed as usize % samples.len()];
        let guess = read(&text, samples);
        let mut narrower: Option<Vec<u8>> = None;
        for reach in [
            Reach::Samples,
            Reach::Near,
            Reach::Usual,
            Reach::LargeValues,
        ] {
            let format = guess.at(reach).unwrap().format;
            let mut inputs = inputs_of(samples).into_iter().chain(narrower);
            assert!(
                inputs.all(|input| format.accepts(&input)),
                "{reach:?} of {text}"
            );
            narrower = format.generate(seed, Shape::Sized(5)).ok();
        }
    }
}

#[test]
fn a_table_of_subtasks_gives_the_limits_that_all_its_rows_have() {
    let with = |rows: &str| {
        format!(
            "\\section*{{Input}}\nTwo integers $n$ and $k$ ($1 \\le k \\le n$).\n\\section*{{Scoring}}\n\\begin{{tabular}}{{lll}}\n{rows}\n\\end{{tabular}}"
        )
    };
    let narrow = "1 & 40 & $n \\le 100$, $k \\le 9$ \\\\\n";
    assert_read_whole(&[
        (
            &with(&format!("{narrow}2 & 60 & $n \\le 5000$")),
            "5 3",
            "n:1..5000 k:1..n",
        ),
        (
            &with(&format!("{narrow}2 & 60 & $n = 5000$")),
            "5 3",
            "n:1..5000 k:1..n",
        ),
    ]);
    // The highest bounds of two rows are never allowed together, so the other row is not covered.
    let uneven = read(
        &with(&format!("{narrow}2 & 60 & $n \\le 5000$, $k \\le 4$")),
        "5 3",
    );
    assert_eq!(uneven.written.text, "n:1..5000 k:1..min(n,4)");
    assert!(matches!(&uneven.unread[..], [row] if row.is_kept_by(b"9 4", None)));
    let open = read(&with(&format!("{narrow}2 & 60 & No further limits")), "5 3");
    assert_eq!(open.guessed_parts(), ["the bounds of n"]);
}

#[test]
fn values_are_bounded_by_the_nouns_that_describe_them() {
    let lists = "Input\nA line with n (1 ≤ n ≤ 50). The next line has n integers, the prices. \
                 The last line has n integers, the weights. All weights are between 0 and 70. Each price is between 1 and 900 euros.";
    assert_read_whole(&[
        (lists, "3\n5 1 1\n2 2 3", "n:1..50\na[n]:1..900\nb[n]:0..70"),
        (
            "Input\nA line with n (1 ≤ n ≤ 50). The next n lines have the names. Each name has between 2 and 30 letters a-z.",
            "3\nada\nbob\nada",
            "n:1..50\nrepeat n { s:[a-z]{2..30} }",
        ),
    ]);
}

#[test]
fn rarer_formulas_are_read() {
    let with = |bounds: &str| {
        format!(
            "Input\nA line with n and m (2 ≤ n, m ≤ 9), and a line with integers a and b ({bounds})."
        )
    };
    let rows = [
        ("$1 \\le a \\not= b \\le n$", "a:1..n b:1..n where a!=b"),
        ("$a, b \\in [0, 70)$", "a:0..69 b:0..69"),
        ("$1 \\le a, b \\le nm$", "a:1..n*m b:1..n*m"),
        ("1≤a≤n, b=0/1", "a:1..n b:0..1"),
    ];
    for (bounds, line) in rows {
        assert_read_whole(&[(&with(bounds), "4 3\n2 1", &format!("n:2..9 m:2..9\n{line}"))]);
    }
}

#[test]
fn an_order_in_words_yields_to_its_formula_and_is_reported_if_it_fits_several_values() {
    let opening = "Input\nA line with n (1 ≤ n ≤ 50). Each of the next n lines has integers t_i and c_i (1 ≤ t_i, c_i ≤ 99).";
    assert_read_whole(&[(
        &format!("{opening} They come by decreasing speed, that is, t_1 ≤ t_2 ≤ … ≤ t_n."),
        "2\n4 8\n7 6",
        "n:1..50\nrepeat n { t:prev(t,1)..99 c:1..99 }",
    )]);
    let guess = read(
        &format!("{opening} They come in increasing order."),
        "2\n4 6\n7 8",
    );
    assert!(!guess.is_stated_whole());
    // The format is too narrow if anything, so a failure within it counts.
    assert!(guess.unread[0].is_kept_by(b"1\n5 5\n", None));
}

#[test]
fn bounds_are_read_in_lists_products_and_words() {
    assert_read_whole(&[
        (
            "Input\nA line with the two integers 3 ≤ c ≤ 40 and 2 ≤ r ≤ 50, the size of the field.",
            "5 6",
            "c:3..40 r:2..50",
        ),
        (
            "The product $nm$ matters.\nInput\nA line with integers $n$, $m$ and $k$ ($1 \\le n, m \\le 70$, $0 \\le k \\le \\frac{nm}{2}$).",
            "5 6 9",
            "n:1..70 m:1..70 k:0..n*m/2",
        ),
        (
            "Input\nA line with an integer n (1 ≤ n ≤ 9). A line with n weights w_1, …, w_n. The weights have absolute values bounded by 500.",
            "3\n-5 1 7",
            "n:1..9\nw[n]:-500..500",
        ),
        (
            "Input\nA line with a string s of lowercase letters. It consists of 3 to 10 letters.",
            "abba",
            "s:[a-z]{3..10}",
        ),
        // Edges that may be none say nothing of the number of vertices.
        (
            "Input\nA line with integers n and m (1 ≤ n ≤ 80, 0 ≤ m ≤ 90). Each of m lines has an edge a and b (1 ≤ a < b ≤ n).",
            "4 3\n1 2\n1 2\n3 4",
            "n:1..80 m:0..90\ngraph n m ordered",
        ),
    ]);
}

#[test]
fn the_usual_sentences_of_online_judges_are_read() {
    assert_read_whole(&[
        (
            "Constraints\nH and W are integers greater than or equal to 2.\nH, W ≤ 70\nInput\nH W",
            "4 5",
            "H:2..70 W:2..70",
        ),
        (
            "Input\nA line with a string s (1 ≤ |s| ≤ 9), each character one of the first 3 Latin letters.",
            "abba",
            "s:[abc]{1..9}",
        ),
        (
            "Constraints\n2 ≤ N, M ≤ 50\n1 ≤ A_i, B_i ≤ N\n(A_i,B_i) ≠ (A_j,B_j) if i ≠ j\nInput\nN M\nA_1 B_1\n⋮\nA_M B_M",
            EDGES,
            "N:2..50 M:2..50\ngraph N M simple",
        ),
        (
            "Input\nA line with n and m (2 ≤ n, m ≤ 50). Each of the next m lines has a road \"i j\", where i and j are two distinct integers (1 ≤ i, j ≤ n).",
            EDGES,
            "n:2..50 m:2..50\ngraph n m loopless",
        ),
    ]);
}
