//! Packages that cannot be judged: each error names its file and its cause.

use std::fs;
use std::os::unix::fs::symlink;

use super::{CURRENT, RIGHT, package};
use crate::support::Lab;

#[track_caller]
fn refuses(file: &str, text: &str, fault: &str) {
    let lab = package(CURRENT, &["secret/1"]);
    lab.submission("accepted/right.sh", RIGHT).write(file, text);
    lab.run(&[]).exits(2).says(file).says(fault);
}

#[test]
fn unsupported_icpc_features_are_named() {
    let group = "data/secret/test_group.yaml";
    refuses(
        "problem.yaml",
        "type: submit-answer",
        "`submit-answer` problems are not supported",
    );
    refuses(
        "problem.yaml",
        "problem_format_version: 2099-01",
        "`2099-01` is not supported",
    );
    refuses(
        "problem.yaml",
        "validator_flags: sloppy",
        "no flag `sloppy`",
    );
    refuses(
        group,
        "static_validation_score: 5",
        "static validation is not supported",
    );
    refuses(
        group,
        "static_validation: true",
        "static validation is not supported",
    );
    refuses(
        "domjudge-problem.ini",
        "special_compare = float",
        "`special_compare` is not supported",
    );
}

#[test]
fn malformed_settings_are_named() {
    let (group, rules) = (
        "data/secret/test_group.yaml",
        "submissions/submissions.yaml",
    );
    refuses("problem.yaml", "name: x\nlimits: [1", "line 2");
    refuses("problem.yaml", "- a\n- b", "expected lines of `key: value`");
    refuses("problem.yaml", "limits: 5", "`limits` must be a mapping");
    refuses(
        "problem.yaml",
        "limits: {memory: lots}",
        "`memory` must be a number",
    );
    refuses("problem.yaml", "limits: {time_limit: -1}", "cannot be -1");
    refuses(".timelimit", "soon", "soon");
    refuses(
        group,
        "output_validator_args: [float_tolerance]",
        "lacks its number",
    );
    refuses(group, "args: {a: b}", "`args` must be text or a list");
    refuses(
        rules,
        "accepted: {permitted: [OK]}",
        "`OK` is not AC, WA, TLE or RTE",
    );
    refuses(rules, "'{a': {}", "{a");
    refuses("data/secret/2.in", "", "no .ans file");
}

#[test]
fn yaml_cannot_expand_or_nest_without_bound() {
    let aliases = |level: usize| vec![format!("*a{level}"); 9].join(",");
    let levels = (1..12).map(|level| format!("a{level}: &a{level} [{}]\n", aliases(level - 1)));
    let laughs = format!("a0: &a0 [x]\n{}", levels.collect::<String>());
    let nested = |depth| format!("a: {}{}", "[".repeat(depth), "]".repeat(depth));
    for text in [laughs, nested(100), nested(100_000)] {
        refuses("problem.yaml", &text, "line");
    }
    refuses(
        "problem.yaml",
        &"#".repeat(5 << 20),
        "larger than the limit of 4 MiB",
    );
    refuses(
        "problem.yaml",
        "constants: {a: '{{b}}{{b}}', b: x}",
        "refers to a constant",
    );
    refuses(
        "problem.yaml",
        &format!("constants: {{a: {}}}", "x".repeat(2000)),
        "longer than",
    );
}

#[test]
fn modest_aliases_are_fine() {
    let lab = package(CURRENT, &["secret/1"]);
    lab.submission("submissions.yaml", "a: &rule {permitted: [WA]}\nb: *rule");
    lab.submission("a/x.sh", RIGHT).submission("b/x.sh", RIGHT);
    assert_eq!(lab.run(&[]).surprises(), ["a/x.sh", "b/x.sh"]);
}

#[test]
fn malformed_xml_is_named() {
    let entity = "<!DOCTYPE p [<!ENTITY a 'x'>]><problem>&a;</problem>";
    let lab = Lab::new();
    for (text, fault) in [
        ("<problem>\n<a></b>", "2:"),
        (entity, "DTD"),
        ("<problem/>", "<judging> is missing"),
    ] {
        lab.write("problem.xml", text)
            .run(&[])
            .exits(2)
            .says("problem.xml")
            .says(fault);
    }
    for level in [
        "<a>",
        "<a>\"/>",
        "<a b='/>'>",
        "<a><!-- </a> -->",
        "<a><![CDATA[</a>]]>",
    ] {
        lab.write("problem.xml", level.repeat(100_000));
        lab.run(&[]).exits(2).says("nested more than 64 deep");
    }
}

#[test]
fn links_cannot_make_the_data_endless() {
    let lab = package("", &["secret/1"]);
    symlink("..", lab.path("data/secret/up")).unwrap();
    lab.run(&[]).exits(2).says("leads in a loop");

    let lab = package("", &["secret/1"]);
    for level in 0..=25 {
        fs::create_dir(lab.path(&level.to_string())).unwrap();
    }
    for (level, name) in (0..25).flat_map(|level| [(level, "a"), (level, "b")]) {
        symlink(
            lab.path(&(level + 1).to_string()),
            lab.path(&format!("{level}/{name}")),
        )
        .unwrap();
    }
    symlink(lab.path("0"), lab.path("data/secret/many")).unwrap();
    lab.run(&[]).exits(2).says("more than 10000 folders");
}

#[test]
fn a_package_without_cases_says_so() {
    let lab = package(CURRENT, &[]);
    lab.run(&[]).exits(2).says("no cases");
    lab.write("generators/generators.yaml", "")
        .run(&[])
        .exits(2)
        .says("no cases");
}
