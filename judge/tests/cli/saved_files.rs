//! Files as people save them, and files that are not what they seem.

use std::os::unix::fs::symlink;

use crate::support::{Lab, Ran, SUM_SH};

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(to_bytes)
        .collect()
}

#[test]
fn every_way_of_saving_gives_the_result_of_clean_files() {
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| text.trim_end().into(),
        |text| format!("{text}\n\n").into(),
    ];
    for save in ways {
        let lab = Lab::new();
        lab.write(
            "problem.toml",
            save("time_limit = \"2 s\"\nmemory_limit = \"256MB\"\n[checker]\nkind = \"Exact\"\n"),
        );
        lab.write("testdata/1.IN", save("abc\né\n"))
            .write("testdata/1.ANS", save("3\né\n"));
        lab.solution(
            "right.sh",
            "read first && read second && echo ${#first} && echo $second",
        )
        .solution("wrong_answer/a.sh", "echo 3; echo e");
        lab.run(&[]).exits(0);
        assert_eq!(
            std::fs::read(lab.path("testdata/1.IN")).unwrap(),
            save("abc\né\n")
        );
    }
}

#[test]
fn raw_problems_get_their_bytes_untouched() {
    Lab::problem("raw = true")
        .case("1", "a\r\nb", "4\n")
        .solution("a.sh", "wc -c")
        .run(&[])
        .exits(0);
}

#[test]
fn an_ambiguous_limit_is_refused_with_its_cause() {
    Lab::sum("time_limit = 2000")
        .run(&[])
        .exits(2)
        .says("2000 could be seconds or milliseconds")
        .says("\"2000ms\"");
    Lab::sum("memory_limit = 262144")
        .run(&[])
        .exits(2)
        .says("could be MiB, KiB or bytes");
}

#[test]
fn pipes_loops_and_broken_links_are_clear_errors() {
    for name in [
        "testdata/2.in",
        "problem.toml",
        "judge.toml",
        "solutions/b.sh",
    ] {
        let lab = Lab::sum("");
        lab.solution("a.sh", SUM_SH).write(name, "");
        let replace = |make: &dyn Fn()| {
            std::fs::remove_file(lab.path(name)).unwrap();
            make();
            lab.run(&[])
        };
        replace(&|| _ = Ran::of(lab.program("mkfifo").arg(name)))
            .exits(2)
            .says(&format!("{name}: not a regular file"));
        replace(&|| symlink(lab.path(name), lab.path(name)).unwrap())
            .exits(2)
            .says(name);
    }
    let lab = Lab::sum("");
    symlink(".", lab.path("testdata/again")).unwrap();
    lab.run(&[])
        .exits(2)
        .says("testdata/again: this symbolic link leads in a loop");
}

#[test]
fn an_unreadable_case_is_named() {
    let lab = Lab::sum("");
    lab.solution("a.sh", SUM_SH);
    Ran::of(lab.program("chmod").args(["0", "testdata/1.ans"])).exits(0);
    // Root can read anything, until it gives up that right.
    let script =
        "[ -r testdata/1.ans ] && exec setpriv --bounding-set=-all \"$0\" run; exec \"$0\" run";
    Ran::of(
        lab.program("bash")
            .args(["-c", script, crate::support::JUDGE]),
    )
    .exits(2)
    .says("testdata/1.ans: Permission denied");
}

#[test]
fn configuration_beyond_the_stated_limits_is_refused() {
    Lab::sum(&"# padding\n".repeat(500_000))
        .run(&[])
        .exits(2)
        .says("larger than the limit of 4 MiB");
    Lab::sum(&format!("name = {}", "[".repeat(100_000)))
        .run(&[])
        .exits(2)
        .says("problem.toml");
    Lab::sum("")
        .case(&format!("{}1", "d/".repeat(40)), "", "")
        .run(&[])
        .exits(2)
        .says("more than 32 folders deep");
    Lab::sum("[input]\nformat = 'n:1..2'\n[[generate]]\nname = 'a'\ncount = 999999999")
        .run(&[])
        .exits(2)
        .says("from 1 to 200000");
}
