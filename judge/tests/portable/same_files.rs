//! What is stored does not depend on the system, nor on git's line ends.

use std::fs;
use std::path::PathBuf;

use crate::SUM_PY;
use crate::support::Lab;

const MANIFEST: &str = r#"version = 1
reference = "a.py"

[input]
format = """
a:1..1000 b:1..1000
"""

[[generate]]
name = "secret/random"
count = 3

[[generate]]
name = "secret/deep/own"
script = """
gen.py 7
"""

[[generate]]
name = "secret/unstored"
count = 1
store = false
"#;

fn generated() -> Lab {
    let lab = Lab::new();
    lab.write("sum/problem.toml", MANIFEST)
        .write("sum/solutions/a.py", SUM_PY);
    lab.write(
        "sum/gen.py",
        "import sys\nfrom parts import second\nprint(sys.argv[1], second.VALUE)\n",
    )
    .write("sum/parts/second.py", "VALUE = 8\n");
    lab.write(
        "sum/solutions/accepted/b.cpp",
        "#include \"../../parts/sum.h\"\n",
    );
    lab.write("sum/parts/sum.h", "#include <cstdio>\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", a + b); }\n");
    lab.judge(&["gen", "sum"]).exits(0);
    lab
}

/// The input of the script's one line, which is named after it.
fn scripted(lab: &Lab) -> PathBuf {
    let mut files = fs::read_dir(lab.path("sum/testdata/secret/deep")).unwrap();
    files.next().unwrap().unwrap().path().with_extension("in")
}

fn fingerprint(lab: &Lab) -> String {
    lab.run(&["sum", "--strict", "--shard", "1/1"])
        .exits(0)
        .json()["shard"]["fingerprint"]
        .as_str()
        .unwrap()
        .to_owned()
}

/// Both expected hashes were taken on Linux. They change with the judge's version and its language
/// table, and must then change alike on every system.
#[test]
fn generated_bytes_the_lock_and_the_fingerprint_are_those_of_linux() {
    needs!("g++");
    let lab = generated();
    assert_eq!(fs::read_to_string(scripted(&lab)).unwrap(), "7 8\n");
    assert_eq!(
        fs::read_to_string(scripted(&lab).with_extension("ans")).unwrap(),
        "15\n"
    );
    let lock = lab.read("sum/testdata/generated.lock");
    assert_eq!(
        (
            &blake3::hash(lock.as_bytes()).to_hex()[..16],
            fingerprint(&lab).as_str()
        ),
        ("da2f77af9f5c18eb", "4c6d1d0cab5f79a3eecedb0a04bdcb6c"),
        "{lock}"
    );
}

#[test]
fn a_checkout_with_crlf_is_not_stale() {
    needs!("g++");
    let lab = generated();
    let before = fingerprint(&lab);
    for file in walkdir::WalkDir::new(&lab.root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        fs::write(
            file.path(),
            fs::read_to_string(file.path())
                .unwrap()
                .replace('\n', "\r\n"),
        )
        .unwrap();
    }
    assert_eq!(fingerprint(&lab), before);
    lab.judge(&["check", "sum"]).exits(0).never_says("stale");
    let input = fs::read_to_string(scripted(&lab)).unwrap();
    lab.judge(&["gen", "sum"]).exits(0);
    assert_eq!(fs::read_to_string(scripted(&lab)).unwrap(), input);
}
