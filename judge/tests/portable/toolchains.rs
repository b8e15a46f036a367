//! Compilers that are not a recent GCC, and the cache of their builds.

use crate::support::{Lab, Ran};
use crate::{cpp, judged};

const USES_EVERYTHING: &str = "#include <bits/stdc++.h>\nint main() { std::map<int, std::string> m{{1, \"3\"}}; std::cout << std::setw(1) << m[1] << std::endl; }\n";

#[test]
fn the_usual_header_works_and_stays_out_of_a_bundle() {
    needs!("g++");
    let lab = Lab::sum("");
    judged(&lab, &[("a.cpp", USES_EVERYTHING, "AC")]);
    assert_eq!(
        lab.judge(&["bundle", "solutions/a.cpp"]).exits(0).stdout,
        USES_EVERYTHING
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_gxx_that_is_clang_with_its_own_library_works() {
    needs!("clang++");
    let lab = Lab::sum("");
    lab.script("bin/g++", "#!/bin/sh\nexec clang++ -stdlib=libc++ \"$@\"\n");
    let path = format!(
        "{}:{}",
        lab.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let judge = |args: &[&str]| Ran::of(lab.command(args).env("PATH", &path));
    let source = format!("{USES_EVERYTHING}static_assert(_LIBCPP_VERSION);\n");
    lab.solution("a.cpp", &source);
    judge(&["run", "--json", "-"]).gives("a.cpp", "AC");
    assert_eq!(
        judge(&["bundle", "solutions/a.cpp"]).exits(0).stdout,
        source
    );
}

#[test]
fn a_debug_build_catches_a_bad_index_with_or_without_sanitizers() {
    needs!("g++");
    let lab = Lab::sum("time_limit = 5");
    lab.solution(
        "a.cpp",
        cpp(
            "#include <vector>",
            "std::vector<int> v(2); volatile int x = v[2]; (void) x",
        ),
    );
    lab.run(&["--debug"]).gives("a.cpp", "RE");
}

#[test]
fn a_build_is_reused_until_a_header_in_a_named_folder_changes() {
    needs!("g++");
    let lab = Lab::sum("").with_own_cache();
    // Outside the snapshot, only the compiler's report shows that it was read.
    lab.write(
        "my lib/outer.h",
        "#define INNER \"inner.h\"\n#include INNER\n",
    )
    .write("my lib/inner.h", "#define EXTRA \"\"\n");
    lab.solution("a.cpp", cpp("#include <outer.h>", "fputs(EXTRA, stdout)"));
    let flags = format!("--flags=-I\"{}\"", lab.path("my lib").display());
    let run = || {
        Ran::of(
            lab.command(&["run", "solutions/a.cpp", "--json", "-", &flags])
                .env("JUDGE_LOG", "debug"),
        )
    };
    run().exits(0).says("building it");
    run()
        .exits(0)
        .says("is in the cache")
        .never_says("building it");
    lab.write("my lib/inner.h", "#define EXTRA \"1\"\n");
    run().exits(1).says("WA");
}

#[test]
fn a_small_cache_is_trimmed_and_still_judges() {
    let lab = Lab::sum("").with_own_cache();
    for index in 0..4 {
        lab.solution(
            &format!("{index}.py"),
            format!("print(3) # {}", index.to_string().repeat(600_000)),
        );
    }
    Ran::of(lab.command(&["run"]).env("JUDGE_CACHE_SIZE", "1M")).exits(0);
    let files = walkdir::WalkDir::new(lab.cache())
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    assert!(
        files
            .map(|file| file.metadata().unwrap().len())
            .sum::<u64>()
            <= 1 << 20
    );
}

#[test]
#[cfg(not(target_os = "linux"))]
fn a_header_that_is_included_in_two_letter_cases_is_bundled_once() {
    needs!("g++");
    let lab = Lab::sum("");
    lab.solution("lib/one.h", "#pragma once\nint one;\n")
        .solution(
            "a.cpp",
            cpp("#include \"lib/One.h\"\n#include \"lib/one.h\"", "one = 1"),
        );
    lab.judge(&["bundle", "solutions/a.cpp"])
        .exits(0)
        .never_says("one.h");
}
