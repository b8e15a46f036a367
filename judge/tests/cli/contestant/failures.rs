//! What a failure's report suggests.

use crate::support::Lab;

fn loose(name: &str, source: &str, answer: &str) -> Lab {
    let lab = Lab::new();
    lab.write(name, source)
        .write("a.in", "4\n")
        .write("a.ans", answer);
    lab
}

#[test]
fn a_crash_names_its_signal_and_the_usual_cause() {
    for (signal, cause) in [("SEGV", "index"), ("FPE", "by zero"), ("ABRT", "assert")] {
        let source = format!("#include <signal.h>\nint main() {{ raise(SIG{signal}); }}\n");
        let ran = loose("a.c", &source, "").run(&["a.c"]);
        ran.gives("a.c", "RE")
            .says(&format!("SIG{signal}"))
            .says(cause)
            .says("hint: --debug");
    }
}

#[test]
fn debug_shows_the_line_that_reads_past_an_array() {
    let source = "#include <stdlib.h>\nint main() {\n  int *a = calloc(4, sizeof *a);\n  volatile int past = a[4];\n}\n";
    let lab = loose("a.c", source, "").with_own_cache();
    lab.run(&["a.c"]).gives("a.c", "AC");
    let ran = lab.run(&["a.c", "--debug"]);
    ran.gives("a.c", "RE")
        .says("heap-buffer-overflow")
        .says("at a.c:4: volatile int past = a[4];");
    ran.never_says(lab.cache().to_str().unwrap());
}

#[test]
fn debug_turns_on_the_assertions_of_the_cpp_library() {
    needs!("g++");
    let source = "#include <vector>\nint main() {\n  std::vector<int> a(4);\n  return a[4];\n}\n";
    let ran = loose("a.cpp", source, "").run(&["a.cpp", "--debug"]);
    ran.says("out-of-bounds index 4")
        .says("at a.cpp:4: return a[4];")
        .never_says("AddressSanitizer");
}

#[test]
fn debug_catches_an_overflow_in_rust() {
    let source =
        "fn main() {\n    let n = std::hint::black_box(255u8);\n    println!(\"{}\", n + 1);\n}\n";
    let ran = loose("a.rs", source, "0\n").run(&["a.rs", "--debug"]);
    ran.gives("a.rs", "RE").says("at a.rs:3: println!");
}

#[test]
fn a_python_error_shows_its_innermost_line() {
    needs!("python3");
    let ran = loose("a.py", "def f():\n    return 1 // 0\nf()\n", "").run(&["a.py"]);
    ran.gives("a.py", "RE").says("at a.py:2: return 1 // 0");
}

#[test]
fn the_flag_that_a_wrong_answer_suggests_accepts_it() {
    for (printed, answer, flags) in [
        ("0.3333334", "0.3333333\n", &["--tolerance", "1e-6"][..]),
        ("Yes", "YES\n", &["--ignore-case"]),
    ] {
        let lab = loose("a.sh", &format!("echo {printed}\n"), answer);
        lab.run(&["a.sh"])
            .gives("a.sh", "WA")
            .says(&format!("hint: {}", flags.join(" ")));
        lab.run(&[&["a.sh"], flags].concat()).gives("a.sh", "AC");
    }
}

#[test]
fn a_difference_in_whitespace_suggests_the_key_and_a_real_one_suggests_nothing() {
    let lab = Lab::sum("[checker]\nkind = 'exact'\n");
    lab.write("a.sh", "echo '3 '\n").write("b.sh", "echo 4\n");
    lab.run(&["a.sh"])
        .gives("a.sh", "WA")
        .says("kind = \"tokens\"");
    lab.run(&["b.sh"])
        .gives("b.sh", "WA")
        .never_says("would accept");
}
