//! Statements that choose among the structures which their samples fit. Samples are separated by `|`.

use super::statements::{assert_read_whole, read};

#[test]
fn the_statement_says_which_of_two_equal_numbers_counts_what() {
    assert_read_whole(&[
        (
            "Input\nA line with k and n (1 ≤ k ≤ 5, 1 ≤ n ≤ 99). A line with n integers a_i (1 ≤ a_i ≤ 9).",
            "3 3\n5 1 7",
            "k:1..5 n:1..99\na[n]:1..9",
        ),
        (
            "Input\nA line with n and m (1 ≤ n ≤ 5, 1 ≤ m ≤ 99). Each of the next m lines has n integers a_{i,j} (1 ≤ a_{i,j} ≤ 9).",
            "3 3\n5 1 7\n1 2 3\n9 9 1",
            "n:1..5 m:1..99\na[m][n]:1..9",
        ),
    ]);
}

#[test]
fn points_that_differ_within_a_test_case_are_not_taken_to_differ_between_test_cases() {
    let statement = "Input\nA line with t (1 ≤ t ≤ 99). Each test has a line with integers a and b (1 ≤ a, b ≤ 50), \
                     and a line with integers c and d (60 ≤ c, d ≤ 90). The two cells are pairwise distinct.";
    let guess = read(statement, "2\n10 20\n70 80\n30 40\n60 90");
    assert!(
        !guess.written.text.contains("distinct") && guess.unread.len() == 1,
        "{}",
        guess.written.text
    );
}

#[test]
fn names_that_only_look_like_values_of_the_input_are_told_apart() {
    assert_read_whole(&[
        (
            "Input\nA line has a string of length n, of lowercase letters.\nA line has an integer k.\nConstraints\n1 ≤ n ≤ 500\n1 ≤ k ≤ 70",
            "abba\n4",
            "s:[a-z]{1..500}\nk:1..70",
        ),
        (
            "Input\nA line with integers y_1 and y_2.\nConstraints\n1 ≤ y_1 ≤ y_2 ≤ 90",
            "3 5",
            "y1:1..90 y2:y1..90",
        ),
        (
            "Input\nA line with t (1≤t≤104), and t lines with integers n and k (1≤n,k≤2000). The sum of n2 does not exceed 4⋅106.",
            "2\n5 7\n5 7",
            "t:1..1e4\nrepeat t { n:1..2000 k:1..2000 }\nsum n^2 <= 4e6",
        ),
    ]);
}

#[test]
fn the_description_decides_among_structures_that_small_samples_fit_by_chance() {
    assert_read_whole(&[
        (
            "Input\nA line with n and m (1 ≤ n, m ≤ 50). The next n lines have two integers x and y. The next m lines have two integers u and v. \
             The last line has two integers p and q. All coordinates are between -9 and 9.",
            "2 2\n1 0\n0 -1\n-1 1\n2 -1\n0 0",
            "n:1..50 m:1..50\nrepeat n { x:-9..9 y:-9..9 }\nrepeat m { u:-9..9 v:-9..9 }\np:-9..9 q:-9..9",
        ),
        (
            "Input\nA line with q (1 ≤ q ≤ 50). Each of the next q lines starts with an integer t (1 ≤ t ≤ 2). \
             If t = 1, two integers a and x follow (1 ≤ a ≤ 7, 0 ≤ x ≤ 8); if t = 2, an integer k follows (1 ≤ k ≤ 6).",
            "4\n1 2 3\n2 5\n1 1 3\n2 5",
            "q:1..50\nrepeat q {\n  either { \"1\" a:1..7 x:0..8 }\n  or { \"2\" k:1..6 }\n}",
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 50), and n-1 lines with integers u and v (1 ≤ u < v ≤ n). The edges form a tree.",
            "1|3\n1 2\n1 3",
            "n:1..50\ntree n ordered",
        ),
    ]);
}

#[test]
fn queries_of_one_shape_keep_their_own_bounds_and_one_test_case_is_still_a_test_case() {
    assert_read_whole(&[
        (
            "Input\nA line with q (1 ≤ q ≤ 50). Each of the next q lines starts with an integer t (1 ≤ t ≤ 2). \
             If t = 1, an integer x follows (1 ≤ x ≤ 100). If t = 2, an integer x follows (1 ≤ x ≤ 10^9).",
            "3\n1 2\n2 5\n1 2",
            "q:1..50\nrepeat q {\n  either { \"1\" x:1..100 }\n  or { \"2\" x2:1..1e9 }\n}",
        ),
        (
            "Answer $Q$ queries.\n- `$t_i$ = 0 $u_i$ $x_i$`: Add.\n- `$t_i$ = 1 $u_i$`: Print.\n\
             ## Constraints\n- $1 \\le Q \\le 50$\n- $1 \\le u_i \\le 7$\n- $0 \\le x_i \\le 900$\n## Input\n$Q$",
            "4\n0 2 30\n1 5\n0 3 4\n1 2",
            "Q:1..50\nrepeat Q {\n  either { \"0\" u:1..7 x:0..900 }\n  or { \"1\" u2:1..7 }\n}",
        ),
        (
            "Input\nA line with t, the number of test cases (1 ≤ t ≤ 50). Each has a line with integers n and k (1 ≤ n ≤ 90, 1 ≤ k ≤ 90, n % k = 0).",
            "1\n6 3",
            "t:1..50\nrepeat t { n:1..90 k:1..90 where n%k==0 }",
        ),
    ]);
}

#[test]
fn a_count_of_lines_counts_those_lines_and_pages_are_read_as_sites_write_them() {
    assert_read_whole(&[
        (
            "Input\nA line with n and k (1 ≤ n, k ≤ 9), and a line with q (1 ≤ q ≤ 50). Then q lines follow, each with an integer x (1 ≤ x ≤ 7).",
            "2 1\n3\n5\n5\n1",
            "n:1..9 k:1..9\nq:1..50\nx[q]:1..7 vertical",
        ),
        (
            "## Constraints\n-   - 1 ≤ N ≤ 300\n## Inputs\nN\n## Outputs\nPrint 1000.",
            "3",
            "N:1..300",
        ),
        (
            "Input\nA line with n and q (2 ≤ n, q ≤ 9). Each of the next q lines has integers a and b (1 ≤ a, b ≤ n).",
            "4 2\n1 2\n3 1",
            "n:2..9 q:2..9\ngraph n q",
        ),
    ]);
}

#[test]
fn the_statement_settles_what_a_tiny_sample_leaves_open() {
    assert_read_whole(&[
        (
            "Input\nThe first line has n (1 ≤ n ≤ 50). The next line contains the gaps g_2, …, g_n (1 ≤ g_i ≤ 90).",
            "2\n70",
            "n:1..50\ng[n-1]:1..90",
        ),
        (
            "Input\nA line with an integer n (1 ≤ n ≤ 9). Each of the next n^2 lines has two integers x and y (0 ≤ x, y ≤ 70).",
            "2\n10 20\n30 5\n10 20\n8 61",
            "n:1..9\nrepeat n*n { x:0..70 y:0..70 }",
        ),
        (
            "Input\nA line with an integer n (1 ≤ n ≤ 9). A line with n integers a_i (0 ≤ a_i ≤ 70). Two more lines give the second list in the same format.",
            "3\n10 20 10\n2\n30 30",
            "n:1..9\na[n]:0..70\nn2:1..9\na2[n2]:0..70",
        ),
        (
            "Input\nA line with integers x and y (0 ≤ x, y ≤ 70). The next line is in the same format. So is the third line, likewise.",
            "10 20\n30 30\n60 5",
            "x:0..70 y:0..70\nx2:0..70 y2:0..70\nx3:0..70 y3:0..70",
        ),
        (
            "Input\nA line with an integer t (1 ≤ t ≤ 9). Two boats follow. A boat is a line with four integers x, y, w and h (0 ≤ x, y, w, h ≤ 70).",
            "5\n10 20 10 3\n7 2 60 30|7\n1 0 9 30\n1 0 9 30",
            "t:1..9\nrepeat 2 { x:0..70 y:0..70 w:0..70 h:0..70 }",
        ),
        (
            "Input\nThe first line is m_1 m_2 and the second is x_1 x_2. You may assume that 1 ≤ m_i ≤ 90 and 0 ≤ x_i < m_i.",
            "11 13\n5 2",
            "m1:1..90 m2:1..90\nx1:0..m1-1 x2:0..m2-1",
        ),
    ]);
}

#[test]
fn the_counts_in_a_statement_choose_the_structure() {
    assert_read_whole(&[
        (
            "Input\nA line with n (1 ≤ n ≤ 50). Then n lines, each with an integer a (1 ≤ a ≤ 99). \
             Then n lines, each with an integer b (1 ≤ b ≤ 70).",
            "2\n5\n6\n7\n8",
            "n:1..50\na[n]:1..99 vertical\nb[n]:1..70 vertical",
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 50). Each of the next n lines has two integers. \
             Line i has a_i and b_i (1 ≤ a_i ≤ 99, 0 ≤ b_i ≤ 7).",
            "2\n50 6\n70 3",
            "n:1..50\nrepeat n { a:1..99 b:0..7 }",
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 50). A line with integers f(1), …, f(n) (0 ≤ f(i) ≤ 99).",
            "3\n5 1 7",
            "n:1..50\nf[n]:0..99",
        ),
    ]);
}

#[test]
fn a_row_that_gives_its_own_length_may_be_empty_or_hold_pairs() {
    assert_read_whole(&[
        (
            "Input\nA line with n (1 ≤ n ≤ 50). Each of n lines has an integer p (0 ≤ p ≤ 9), \
             followed by p integers x_1, …, x_p (1 ≤ x_i ≤ 99).",
            "4\n0\n1 50\n2 7 7\n1 8",
            "n:1..50\nrepeat n { p:0..9 x[p]:1..99 }",
        ),
        (
            "Input\nA line with n (1 ≤ n ≤ 50). Each of n lines has an integer p (1 ≤ p ≤ 9), \
             followed by 2p integers x_1, …, x_{2p} (1 ≤ x_i ≤ 99).",
            "3\n1 50 3\n2 7 7 9 1\n3 8 1 4 4 6 2",
            "n:1..50\nrepeat n { p:1..9 x[2*p]:1..99 }",
        ),
    ]);
}
