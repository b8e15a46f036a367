//! The files around `judge statement`: an ICPC package's samples, images, browsers and fonts.

use crate::support::{Lab, Ran};

fn package(statement: &str) -> Lab {
    let lab = Lab::new();
    let manifest = "problem_format_version: 2025-09\nname: P\nlimits:\n  time_limit: 2\n";
    lab.write("problem.yaml", manifest)
        .write("statement/problem.en.md", statement);
    for case in ["sample/1", "sample/3", "secret/1"] {
        lab.write(&format!("data/{case}.in"), format!("in-{case}\n"))
            .write(&format!("data/{case}.ans"), "jury\n");
    }
    lab
}

#[test]
fn a_package_places_its_samples_and_shows_their_public_files() {
    let lab = package("# Story\n{{nextsample}}\nBetween.\n\n{{remainingsamples}}\n\nLast.\n");
    lab.write("data/sample/1.out", "shown-out\n")
        .write("data/sample/2.interaction", "<asked\n>replied\n")
        .write("data/sample/3.in.statement", "public-in\n")
        .write("data/sample/3.ans.statement", "public-ans\n");
    lab.judge(&["statement", "-o", "a.html"]).exits(0);
    let page = lab.read("a.html");
    let texts = "Story in-sample/1 shown-out Between asked replied public-in public-ans Last";
    let places = texts.split(' ').map(|text| page.find(text).expect(text));
    assert!(places.is_sorted());
    assert!(!page.contains("jury") && !page.contains("in-sample/3"));
    assert_eq!(page.matches("<section").count(), 3);

    let lab = package(&"{{nextsample}}\n".repeat(3));
    lab.judge(&["statement"]).exits(2).says("problem.en.md:3");
}

#[test]
fn a_file_that_would_not_be_printed_is_refused() {
    let lab = Lab::sum("");
    lab.write("statement.md", "# Up to $2^k$\n")
        .write("editorial.md", "Add.\n");
    lab.judge(&["statement", "editorial.md", "-o", "a.html"])
        .exits(2);
    assert!(!lab.path("a.html").exists());
    for file in ["statement.md", "problem.toml"] {
        lab.judge(&["statement", file, "-o", "-"])
            .exits(0)
            .says("<h1>Up to <math>");
    }
}

#[test]
fn a_statement_cannot_grow_without_limit() {
    let lab = Lab::sum(&format!("[constants]\nT = '{}'\n", "x".repeat(1 << 18)));
    lab.write("statement.md", "{{T}}".repeat(300));
    lab.judge(&["statement", "-o", "a.html"])
        .exits(2)
        .says("64 MiB");
}

/// Like a snap, it can write only below `~/snap`, which its first start makes.
const SNAP: &str = r#"#!/bin/sh
/bin/mkdir -p "$HOME/snap/chromium/common"
for flag; do
    case $flag in --print-to-pdf="$HOME"/snap/chromium/*) echo %PDF-snap > "${flag#*=}";; esac
done
"#;

#[test]
fn a_snap_prints_in_its_own_folder_and_a_failed_browser_gives_way_to_the_next() {
    let next =
        "#!/bin/sh\nfor f; do case $f in --print*) echo %PDF-next > \"${f#*=}\";; esac; done";
    for (chromium, printed) in [(SNAP, "%PDF-snap"), ("#!/bin/sh\n", "%PDF-next")] {
        let lab = Lab::sum("");
        lab.write("statement.md", "Add.\n")
            .script("bin/chromium-browser", chromium)
            .script("bin/google-chrome", next);
        let mut command = lab.command(&["statement", "-o", "a.pdf"]);
        command.env("PATH", lab.path("bin"));
        Ran::of(command.env("HOME", lab.path("home"))).exits(0);
        assert!(lab.read("a.pdf").starts_with(printed));
    }
}

#[test]
fn a_character_that_no_font_has_fails_the_pdf() {
    needs!("chromium");
    let lab = Lab::sum("");
    // Unicode has assigned nothing in this plane.
    lab.write("statement.md", "Привет, $n$ and \u{d1234}.\n");
    lab.judge(&["statement", "-o", "a.pdf"])
        .exits(2)
        .says("U+D1234")
        .never_says("U+041F");
    assert!(!lab.path("a.pdf").exists());
}

#[test]
fn a_misspelt_limit_is_not_printed_with_its_default() {
    let lab = Lab::new();
    lab.write("statement/problem.en.md", "Text.\n")
        .write("data/secret/1.in", "1\n")
        .write("data/secret/1.ans", "1\n");
    for (key, code) in [("memory", 0), ("memmory", 2)] {
        lab.write("problem.yaml", format!("limits: {{{key}: 64}}\n"));
        lab.judge(&["statement", "--out=-"]).exits(code);
    }
}
