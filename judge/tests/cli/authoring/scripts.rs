//! Generator scripts, and the files that generators read.

use crate::support::Lab;

fn scripted(script: &str) -> Lab {
    let lab = Lab::problem(&format!(
        "[constants]\nN = 50\n[[generate]]\nname = 'secret/s'\nscript = \"\"\"\n{script}\"\"\"\n"
    ));
    lab.write("gen.sh", "cat <<< \"$*\"\n")
        .solution("reference.sh", "cat\n");
    lab
}

/// Each input's name and text.
fn inputs(lab: &Lab) -> Vec<(String, String)> {
    let names = std::fs::read_dir(lab.path("testdata/secret"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut all: Vec<_> = names
        .filter(|name| name.ends_with(".in"))
        .map(|name| (name.clone(), lab.read(&format!("testdata/secret/{name}"))))
        .collect();
    all.sort();
    all
}

#[test]
fn each_line_is_run_as_written_and_keeps_its_name() {
    let script = "gen -n {N} path > $\n<#-- stars -->\n\n# two of them\ngen.sh star {seed} > 12 # a note\ngen.sh star {seed}\n";
    let lab = scripted(script);
    lab.judge(&["gen"]).exits(0).says("wrote 3 cases");
    let before = inputs(&lab);
    // Names and seeds are stored, so these must never change.
    assert_eq!(
        format!("{before:?}"),
        r#"[("s-n-N-path-4a3816.in", "-n 50 path\n"), ("s-star-seed-57c2fa.in", "star 78146898\n"), ("s-star-seed-71c825.in", "star 124325844\n")]"#
    );
    lab.write(
        "problem.toml",
        lab.read("problem.toml")
            .replace("gen -n", "gen.sh 'a  b'\ngen -n"),
    );
    lab.judge(&["gen"])
        .exits(0)
        .says("wrote 1 case")
        .says("3 cases up to date");
    assert_eq!(
        (inputs(&lab)[0].1.as_str(), &inputs(&lab)[1..]),
        ("a  b\n", &before[..])
    );
    lab.write(
        "problem.toml",
        lab.read("problem.toml").replace("N = 50", "N = 60"),
    );
    lab.judge(&["gen"]).exits(0).never_says("removed");
    assert_eq!(
        inputs(&lab)[1],
        (before[0].0.clone(), "-n 60 path\n".to_owned())
    );
}

#[test]
fn a_line_that_cannot_run_is_an_error_at_that_line() {
    for (line, cause) in [
        ("other 1", "other does not exist"),
        ("gen {M}", "{M} is no constant"),
        ("gen 1 > {3-5}", "makes several"),
        ("<#list 1..3 as i>", "FreeMarker"),
        ("gen 1 | sort", "no shell"),
        ("gen 'a", "not closed"),
    ] {
        scripted(&format!("gen 0\n{line}\n"))
            .judge(&["gen"])
            .exits(2)
            .says("problem.toml:7")
            .says(cause);
    }
    let lab = scripted("gen 1\n");
    lab.write("gen.py", "")
        .judge(&["gen"])
        .exits(2)
        .says("`gen` could be");
}

#[test]
fn a_generator_reads_the_files_beside_it_and_a_change_to_one_is_seen() {
    let lab = scripted("gen.sh input\ngen.sh maps/2\n");
    lab.write("gen.sh", "cat $1.txt\n")
        .write("input.txt", "one\n")
        .write("maps/2.txt", "two\n");
    lab.judge(&["gen"]).exits(0);
    assert_eq!(
        inputs(&lab)
            .into_iter()
            .map(|(_, text)| text)
            .collect::<String>(),
        "one\ntwo\n"
    );
    lab.write("maps/2.txt", "three\n")
        .write("statement.md", "# New\n");
    lab.judge(&["check"])
        .exits(1)
        .says("is stale")
        .never_says("s-input");
    lab.judge(&["gen"]).exits(0).says("wrote 1 case");
    assert_eq!(inputs(&lab)[1].1, "three\n");
}
