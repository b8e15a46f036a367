//! The input sections of typical contest problems, and of the bundled ones.

use super::{Shape, complaint, format, generated};

struct Section {
    format: &'static str,
    valid: &'static str,
    invalid: &'static str,
    complaint: &'static str,
}

const SECTIONS: &[Section] = &[
    // Several test cases, each an array; their lengths share a limit.
    Section {
        format: "t:1..1e4\nrepeat t {\n n:1..2e5\n a[n]:-1e9..1e9\n}\nsum n <= 2e5",
        valid: "2\n3\n1 -2 3\n1\n1000000000\n",
        invalid: "1\n2\n5 1000000001\n",
        complaint: "line 3: `a[2]` is 1000000001, above its upper bound 1e9",
    },
    // Knapsack: no item is heavier than the sack.
    Section {
        format: "n:1..100 limit:1..1e5\nrepeat n { weight:1..limit value:1..1e9 }",
        valid: "2 8\n3 30\n8 50\n",
        invalid: "2 8\n3 30\n9 50\n",
        complaint: "line 3: `weight` is 9, above its upper bound limit = 8",
    },
    // Point updates mixed with range queries.
    Section {
        format: "n:1..2e5 q:1..2e5\na[n]:1..1e9\nrepeat q {\n either { \"1\" i:1..n x:1..1e9 } or { \"2\" l:1..n r:l..n }\n}",
        valid: "3 2\n4 5 6\n1 2 9\n2 1 3\n",
        invalid: "3 2\n4 5 6\n3 2 9\n2 1 3\n",
        complaint: "line 3: expected one of `1|2`, found `3`",
    },
    // Counting the rooms of a floor plan.
    Section {
        format: "h:1..1000 w:1..1000\nplan[h][w]:[.#]",
        valid: "2 3\n.#.\n##.\n",
        invalid: "2 3\n.#.\n##\n",
        complaint: "line 3: `plan` has length 2, below its lower bound w = 3",
    },
    // The longest path in a weighted tree.
    Section {
        format: "n:1..2e5\ntree n w:1..1e6",
        valid: "4\n1 2 5\n3 2 1\n2 4 7\n",
        invalid: "4\n1 2 5\n3 2 1\n1 3 7\n",
        complaint: "line 4: the edge 1 3 closes a cycle, so the edges do not form a tree",
    },
    // A company: each employee but the first has a boss who was hired earlier.
    Section {
        format: "n:1..2e5\nboss[i=2..n]:1..i-1",
        valid: "4\n1 1 3\n",
        invalid: "4\n1 3 3\n",
        complaint: "line 2: `boss[3]` is 3, above its upper bound i-1 = 2",
    },
    // Shortest routes between two different cities of a connected road map.
    Section {
        format: "n:2..1e5 m:1..2e5\ngraph n m simple connected length:1..1e9\ns:1..n t:1..n where s!=t",
        valid: "3 3\n1 2 4\n2 3 4\n3 1 9\n1 3\n",
        invalid: "3 3\n1 2 4\n2 3 4\n2 1 9\n1 3\n",
        complaint: "line 4: the edge 2 1 repeats an earlier edge",
    },
    // Courses, numbered from 0, and their prerequisites.
    Section {
        format: "n:1..1e5 m:0..2e5\ngraph n m directed acyclic simple zero-based",
        valid: "3 3\n2 0\n0 1\n2 1\n",
        invalid: "3 3\n2 0\n0 1\n1 2\n",
        complaint: "line 4: the graph has a cycle",
    },
    // Counting the inversions of a permutation.
    Section {
        format: "n:1..2e5\np[n]:permutation",
        valid: "3\n2 3 1\n",
        invalid: "3\n2 3 2\n",
        complaint: "line 2: `p[3]` is `2`, which came earlier, but the values are distinct",
    },
    // Spacing out animals among stalls, whose positions increase, one on each line.
    Section {
        format: "n:2..1e5 animals:2..n\nx[n]:0..1e9 distinct sorted vertical",
        valid: "3 2\n1\n4\n8\n",
        invalid: "3 2\n1\n8\n4\n",
        complaint: "line 4: `x[3]` is `4`, less than the one before, but the array is sorted",
    },
    // The closest pair among different points with up to three decimal places.
    Section {
        format: "n:2..1e5\nrepeat n distinct { x:decimal(-100..100,0..3) y:decimal(-100..100,0..3) }",
        valid: "2\n0 -1.5\n99.999 100\n",
        invalid: "2\n0 -1.5\n0 -1.5\n",
        complaint: "line 3: `0 -1.5` repeats line 2, but the lines are distinct",
    },
    // Searching a text for different patterns of limited total length.
    Section {
        format: "text:[a-z]{1..1e5}\nk:1..5000\npattern[k]:[a-z]{1..len(text)} distinct vertical\nsum len(pattern) <= 5e5",
        valid: "abab\n2\nab\nbab\n",
        invalid: "abab\n2\nab\nbAb\n",
        complaint: "line 4: `pattern[2]` has `A` as character 2, which is not in [a-z]",
    },
    // Modular multiplication of unsigned 64-bit numbers.
    Section {
        format: "m:1..2^64-1 a:0..m-1 b:0..m-1",
        valid: "18446744073709551615 18446744073709551614 0\n",
        invalid: "18446744073709551616 1 0\n",
        complaint: "line 1: `m` is 18446744073709551616, above its upper bound 2^64-1",
    },
    // The best way down a triangle of numbers.
    Section {
        format: "n:1..100\nrepeat i=1..n { row[i]:0..99 }",
        valid: "3\n7\n3 8\n8 1 0\n",
        invalid: "3\n7\n3 8 2\n8 1 0\n",
        complaint: "line 3: expected the end of the line, found `2`",
    },
    // Several matrices whose cells share a limit.
    Section {
        format: "t:1..100\nrepeat t {\n n:1..1e5 m:1..1e5\n a[n][m]:0..1e9\n}\nsum n*m <= 1e5",
        valid: "1\n2 2\n1 2\n3 4\n",
        invalid: "1\n2 2\n1 2\n",
        complaint: "line 4: expected `a[1]`, found the end of the input",
    },
    // A robot's orders, each with a remark, and a closing word.
    Section {
        format: "n:0..50\nrepeat n { turn:left|right remark:[a-zA-Z ,.]{1..60} }\n\"END\"",
        valid: "1\nleft Mind the gap.\nEND\n",
        invalid: "1\nup Mind the gap.\nEND\n",
        complaint: "line 2: `turn` is `up`, not one of `left|right`",
    },
    // outline-squares.
    Section {
        format: "n:1..50\nrepeat n { side:1..20 r:0..20-side c:0..20-side }",
        valid: "2\n20 0 0\n1 19 19\n",
        invalid: "1\n5 16 0\n",
        complaint: "line 2: `r` is 16, above its upper bound 20-side = 15",
    },
    // corner-path.
    Section {
        format: "W:2..70 H:2..70",
        valid: "2 70\n",
        invalid: "02 70\n",
        complaint: "line 1: `W` is `02`, which has a leading zero",
    },
    // checkerboard.
    Section {
        format: "cbx:0..20 cby:0..20 width:3..24 rx:1..8 ry:1..8 rwidth:1..9-rx rheight:1..9-ry",
        valid: "0 20 3 8 1 1 8\n",
        invalid: "0 20 3 8 1 2 8\n",
        complaint: "line 1: `rwidth` is 2, above its upper bound 9-rx = 1",
    },
];

#[test]
fn each_section_accepts_its_valid_input_and_explains_its_invalid_one() {
    for section in SECTIONS {
        let format = format(section.format);
        assert_eq!(
            complaint(&format, section.valid),
            None,
            "{}",
            section.format
        );
        assert_eq!(
            complaint(&format, section.invalid).as_deref(),
            Some(section.complaint)
        );
    }
}

#[test]
fn each_section_generates_valid_inputs() {
    for section in SECTIONS {
        for shape in [Shape::Minimal, Shape::Sized(3), Shape::Sized(40)] {
            assert!(generated(section.format, 1, shape).ends_with('\n'));
        }
    }
}
