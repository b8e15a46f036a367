//! BAPCtools' `generators.yaml`.

use super::package;
use crate::fixtures::{TestPackage, inputs};
use judge_base::model::{AnswerSource, WarningKind};

const FILE: &str = "generators/generators.yaml";

fn with_file(text: &str, stored: &[&str]) -> TestPackage {
    let package = package("constants: {BIG: 99}", stored);
    package.write(FILE, text).write("generators/gen.sh", "");
    package
}

fn with_secret(data: &str, stored: &[&str]) -> TestPackage {
    with_file(&format!("data: {{secret: {{data: {data}}}}}"), stored)
}

#[test]
fn entries_get_the_names_that_bapctools_gives_them() {
    for (data, expected) in [
        ("{b: gen.sh, a.in: gen.sh}", "a b"),
        ("[b: gen.sh, a: gen.sh, '': gen.sh]", "1-b 2-a 3"),
        ("[a: gen.sh, g: {data: [b: gen.sh]}]", "1-a 1-g/2-b"),
        ("{a: {generate: gen.sh, count: 2}}", "a-1 a-2"),
        ("{a: {generate: gen.sh, count: 9..=10}}", "a-09 a-10"),
        ("{a: {generate: gen.sh, count: [1, 10]}}", "a-1 a-10"),
        (
            "{g: {data: {a: gen.sh}}, h: {include: [g]}, i: {include: [h]}}",
            "g/a h/a i/a",
        ),
    ] {
        let problem = with_secret(data, &[]).read();
        let names = problem.cases.iter().map(|case| &case.id["secret/".len()..]);
        assert_eq!(Vec::from_iter(names).join(" "), expected, "{data}");
    }
}

#[test]
fn commands_get_their_seeds_counts_and_constants() {
    for (entry, expected) in [
        ("'gen.sh {seed}'", &["secret/a: gen.sh 1080282909"][..]),
        (
            "'gen.sh {{BIG}} a#b {name}'",
            &["secret/a: gen.sh 99 a#b testcase"],
        ),
        (
            "{generate: 'gen.sh {seed:1} {count}', count: 2, random_salt: salt}",
            &[
                "secret/a-1: gen.sh 1779020917 1",
                "secret/a-2: gen.sh 725825939 2",
            ],
        ),
    ] {
        let package = with_secret(&format!("{{a: {entry}}}"), &[]);
        assert_eq!(inputs(&package.read()), expected);
    }
}

#[test]
fn the_solution_key_says_who_writes_an_answer() {
    let data = "{a: gen.sh, b: {generate: gen.sh, solution: null}, \
        c: {generate: gen.sh, solution: gen.sh}, d: {in: '1', ans: '1'}}";
    let cases = with_secret(data, &[]).read().cases;
    let answerers = cases
        .into_iter()
        .map(|it| Some(it.answer_recipe?.otherwise));
    assert!(matches!(
        Vec::from_iter(answerers)[..],
        [
            Some(AnswerSource::Reference),
            Some(AnswerSource::GeneratorOnly),
            Some(AnswerSource::Program(_)),
            None
        ]
    ));
}

#[test]
fn only_cases_that_are_stored_under_no_number_are_generated() {
    let data = "[a: gen.sh 1, b: gen.sh 2]";
    for (stored, expected) in [
        (
            &["secret/1-a"][..],
            ["secret/1-a: 1-a.in", "secret/2-b: gen.sh 2"],
        ),
        (
            &["secret/1-a", "secret/05-b"],
            ["secret/05-b: 05-b.in", "secret/1-a: 1-a.in"],
        ),
    ] {
        let problem = with_secret(data, stored).read();
        assert_eq!(inputs(&problem), expected);
        assert_eq!(problem.authoring.recipes_of_stored.len(), stored.len());
    }
}

#[test]
fn a_case_without_a_recipe_is_missing() {
    let problem = with_secret("{a: gen.sh, d: null}", &[]).read();
    assert_eq!(problem.absent.count, 1);
    assert_eq!(problem.warnings[0].kind, WarningKind::MissingCases);
}

#[test]
fn faulty_or_endless_entries_are_named() {
    let many = (0..201).map(|number| format!("c{number}: {{generate: gen.sh, count: 100}}, "));
    for (data, cause) in [
        ("{a: {generate: gen.sh, count: 101}}", "1 to 100 numbers"),
        (
            "{a: {generate: gen.sh, count: 1..=9000000000000}}",
            "1 to 100 numbers",
        ),
        ("{a: {generate: gen.sh, retries: 0}}", "from 1 to 100"),
        (
            &format!("{{{}}}", many.collect::<String>()),
            "more than 20000 cases",
        ),
        ("{../a: gen.sh}", "cannot name a case"),
        ("{a: gen.sh, a.in: gen.sh}", "two cases have this name"),
        ("{a: \"gen.sh 'x\"}", "not closed"),
        ("{g: {include: [h]}}", "`include` names `h`"),
        (
            "{a: gen.sh, g: {include: [a], data: {a: gen.sh}}}",
            "has this name too",
        ),
        ("[gen.sh]", "one name each"),
        ("{a: {generat: gen.sh}}", "no key `generat`"),
        ("{a: {in: [1, 2]}}", "`in` must be text"),
        ("{a: {in: 1, ans: {1}}}", "`ans` must be text"),
        ("{a: [gen.sh]}", "belongs under `data`"),
        ("{g: {include: {a: b}}}", "a list of keys"),
        ("{g: {test_group.yaml: x}}", "must be a mapping"),
        (
            &format!("{{a: {{in: {}, count: 100}}}}", "x".repeat(200_000)),
            "exceed 16 MiB",
        ),
        (
            &format!(
                "{{a: {{generate: gen.sh {}, count: 100, retries: 100}}}}",
                "x".repeat(2000)
            ),
            "exceed 16 MiB",
        ),
        ("{a: {copy: gone}}", "there is no `gone.in`"),
    ] {
        with_secret(data, &[]).is_refused("generators.yaml", cause);
    }
}

#[test]
fn what_the_file_loses_by_a_slip_is_named() {
    let text = "data:\n  secrets: {data: {a: gen.sh 1}}\n  secret:\n    \
        data: {b: gen.sh 2}\n    data: {c: gen.sh 3}\n    salt: x\n";
    with_file(text, &[]).warns(&[
        "ignoring `secrets`",
        "only the last value of a key counts",
        "unknown key `salt`",
    ]);
    with_file("a: [", &["secret/1"]).warns(&["generators.yaml"]);
}

#[test]
fn a_case_that_is_spelled_out_has_the_bytes_that_are_written() {
    for text in [
        "0110",
        "1.50",
        "1e9",
        "1_000",
        "True",
        "+5",
        "0x1F",
        "1 2",
        "{{BIG}} 1",
    ] {
        let quoted = if text.starts_with('{') {
            format!("'{text}'")
        } else {
            text.to_owned()
        };
        let package = with_secret(&format!("{{a: {{in: {quoted}, ans: {quoted}}}}}"), &[]);
        let case = package.read().cases.remove(0);
        for file in [case.stored_input(), case.stored_answer()] {
            let stored = std::fs::read_to_string(file.unwrap()).unwrap();
            assert_eq!(stored, format!("{text}\n"));
        }
    }
}
