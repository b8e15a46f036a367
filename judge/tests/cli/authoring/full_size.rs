//! `judge stress` on large inputs, and beyond the samples where the limits are unknown.

use crate::support::{Lab, Ran};

const ARRAY: &str = "--format=n:1..3e4; a[n]:1..1e9";

/// A count of runs gives the same search under any load.
fn stress(lab: &Lab, file: &str, args: &[&str]) -> Ran {
    lab.judge(&[&["stress", file, "--runs=400", "--out=found.txt"], args].concat())
}

fn last_line(ran: &Ran) -> &str {
    ran.stdout.lines().last().unwrap()
}

/// A C++ program that reads `n` and the vector `a`, and then does `work`.
fn with_array(work: &str) -> String {
    format!(
        "#include <cstdio>\n#include <unordered_set>\n#include <vector>\nint main() {{\n\
         int n; scanf(\"%d\", &n); std::vector<int> a(n); for (int &x : a) scanf(\"%d\", &x);\n{work}\n}}\n"
    )
}

#[test]
fn a_crash_at_the_full_size_needs_no_reference_and_no_brute_force_hides_it() {
    let lab = Lab::new();
    lab.write("a.sh", "read n; ((n <= 20000))\n")
        .write("brute.sh", "read n; while ((n > 500)); do :; done\n");
    for against in ["--against=a.sh", "--against=brute.sh"] {
        stress(
            &lab,
            "a.sh",
            &["--format=n:1..3e4; s:[a-z]{n}", "-t0.2", against],
        )
        .exits(1)
        .says("a.sh gets RE");
        assert!(lab.read("found.txt").starts_with("20001\n"));
    }
}

#[test]
fn a_search_that_finds_nothing_names_its_slowest_input_and_what_it_tried() {
    let lab = Lab::new();
    lab.write("a.sh", ":\n")
        .write("format.txt", "\u{feff}n:1..500\r\na[n]:-5..1e9");
    let ran = stress(&lab, "a.sh", &["--format=format.txt"]);
    ran.exits(0).says("the slowest input found takes");
    let last = last_line(&ran);
    assert!(
        last.contains("✓ no crash, timeout or memory failure"),
        "{last}"
    );
    assert!(
        last.contains("n = 1..500, a = -5..1e9; the outputs were not checked"),
        "{last}"
    );
}

#[test]
fn the_input_is_kept_without_out() {
    let lab = Lab::new();
    lab.write("a.sh", "read x; echo $((x % 7))\n")
        .write("b.sh", "cat\n");
    let ran = lab.judge(&["stress", "a.sh", "--against=b.sh", "--format=x:1..9"]);
    let (_, rest) = ran.exits(1).stdout.split_once("kept as ").unwrap();
    let (path, _) = rest.split_once(".in;").unwrap();
    let kept = ["in", "ans"].map(|extension| lab.read(&format!("{path}.{extension}")));
    assert_eq!(kept, ["7\n", "7\n"]);
}

#[test]
fn one_test_gets_the_whole_sum_and_the_highest_values() {
    let lab = Lab::new();
    let script = "read t; read n; read -a a; ((n < 900 || a[0] < 1000000 || a[n-1] < 1000000))\n";
    lab.write("a.sh", script);
    let format = "--format=t:1..100; repeat t { n:1..1000; a[n]:1..1e6 }; sum n <= 1000";
    stress(&lab, "a.sh", &[format])
        .exits(1)
        .says("shape `highest`");
}

#[test]
fn the_hash_tables_of_cpp_and_python_are_made_to_collide() {
    needs!("g++");
    needs!("python3");
    let lab = Lab::new();
    // The chain's length is looked at, so that no time has to be measured.
    let work = "std::unordered_set<int> s; for (int x : a) s.insert(x);\n\
                return s.bucket_size(s.bucket(a[0])) > 1000;";
    lab.write("a.cpp", with_array(work));
    stress(&lab, "a.cpp", &["--format=n:3000; a[n]:1..1e9"])
        .exits(1)
        .says("`anti-hash-cpp`");

    // Python does not show its slots, so here the time limit decides. Any other input takes a
    // twentieth of it.
    for (table, shape) in [
        ("dict.fromkeys", "anti-hash-python-dict"),
        ("set", "anti-hash-python-set"),
    ] {
        let source = format!(
            "input()\na = list(map(int, input().split()))\nfor _ in range(30): {table}(a)\n"
        );
        lab.write("a.py", source);
        lab.judge(&["stress", "a.py", ARRAY, "-t1", "--time=120"])
            .exits(1)
            .says("gets TLE")
            .says(shape);
    }
}

#[test]
fn an_overflow_beyond_the_samples_is_a_threshold_and_earns_no_tick() {
    let lab = Lab::new();
    lab.write("a-1.in", "6 4\n").write("a-1.ans", "24\n");
    lab.write("a.sh", "read a b; echo $((a * b & 0x7fffffff))\n")
        .write("right.sh", "read a b; echo $((a * b))\n");
    let ran = stress(&lab, "a.sh", &["--against=right.sh"]);
    ran.exits(0)
        .says("a.sh gets WA if x can be as large as 46341 and y can be as large as 46341")
        .never_says("✓");
    assert!(last_line(&ran).contains("the limits of x, y are unknown"));
}

#[test]
fn a_failure_near_the_samples_names_its_assumption_and_one_below_them_is_a_threshold() {
    let lab = Lab::new();
    lab.write("a-1.in", "4\n8 3 9 5\n")
        .write("a-1.ans", "")
        .write("right.sh", ":\n");
    lab.write("a.sh", "read n; ((n < 7))\n");
    stress(&lab, "a.sh", &["--against=right.sh"])
        .exits(1)
        .says("✗ a.sh gets RE if n can be as large as 7");
    lab.write("a.sh", "read n; ((n > 1))\n");
    stress(&lab, "a.sh", &["--against=right.sh"])
        .exits(0)
        .says("a.sh gets RE if n can be as small as 1")
        .never_says("✗");
}

#[test]
fn growth_is_reported_and_is_no_failure() {
    needs!("g++");
    let lab = Lab::new();
    lab.write("a-1.in", "4\n8 3 9 5\n").write("a-1.ans", "");
    let work = "volatile int pairs = 0; for (int x : a) for (int y : a) pairs = pairs + (x < y);";
    lab.write("a.cpp", with_array(work));
    stress(&lab, "a.cpp", &[])
        .exits(0)
        .says("would pass 2 s near n = ")
        .never_says("✓");
}

#[test]
fn a_search_that_leaves_a_hard_family_untried_earns_no_tick() {
    let lab = Lab::new();
    // One run outlasts the whole search, so no machine gets through the families.
    lab.write("a.sh", "sleep 0.3\n");
    lab.write("quick.sh", "true\n");
    for (file, budget) in [("a.sh", "--time=0.2"), ("quick.sh", "--runs=250")] {
        let ran = lab.judge(&["stress", file, ARRAY, "-j1", budget]);
        ran.exits(0).never_says("✓");
        assert!(last_line(&ran).contains("before it had tried each shape"));
    }
}

#[test]
fn an_input_that_is_both_small_and_of_the_full_size_counts_once() {
    let lab = Lab::new();
    lab.write("a.sh", "cat\n").write("b.sh", "cat -\n");
    lab.judge(&["stress", "a.sh", "--against=b.sh", "--format=x:1..9"])
        .exits(0)
        .says("✓ no failing input found among 9 distinct");
}

#[test]
fn a_search_whose_time_allows_only_a_few_inputs_gets_no_tick() {
    let lab = Lab::new();
    lab.write("a.sh", "cat\n").write("b.sh", "sleep 0.4; cat\n");
    let flags = ["--format=x:1..1e9", "--time=1", "-j1"];
    lab.judge(&[&["stress", "a.sh", "--against=b.sh"], &flags[..]].concat())
        .exits(0)
        .says("too few")
        .never_says("✓");
}
