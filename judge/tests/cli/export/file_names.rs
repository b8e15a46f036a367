//! Files whose names clash or cannot be used: none is lost in silence.

use crate::support::Lab;

fn problem(manifest: &str) -> Lab {
    let lab = Lab::problem(manifest);
    lab.case("secret/1", "1\n", "1\n");
    lab.solution("reference.sh", "cat\n");
    lab
}

const EXPORT: [&str; 6] = ["export", ".", "--to", "icpc", "--out", "icpc"];

#[test]
fn an_attachment_never_replaces_another() {
    let lab = problem("");
    lab.write("att/x.txt", "1").write("attachments/x.txt", "2");
    lab.judge(&EXPORT).exits(2).says("both `x.txt`");
    lab.write("attachments/x.txt", "1");
    lab.judge(&EXPORT).exits(0);
}

#[test]
fn a_validator_whose_name_has_no_ascii_letter_gets_a_folder() {
    let lab = problem("[input]\nvalidator = \"проверка.sh\"\n");
    lab.write("проверка.sh", "exit 42\n");
    lab.judge(&EXPORT).exits(0);
    assert!(lab.path("icpc/input_validators/validator/run").is_file());
}

#[test]
fn samples_whose_names_have_no_ascii_letter_stay_apart() {
    let lab = Lab::new();
    let manifest = "problem_format_version: 2025-09\nname: Echo\nlimits:\n  time_limit: 5\n";
    lab.write("problem.yaml", manifest)
        .write("data/secret/1.in", "1\n")
        .write("data/secret/1.ans", "1\n")
        .write("data/sample/а.in.statement", "2\n")
        .write("data/sample/б.in.statement", "3\n")
        .write("submissions/accepted/echo.sh", "cat\n");
    lab.judge(&EXPORT).exits(0);
    assert_eq!(lab.read("icpc/data/sample/sample.in.statement"), "2\n");
    assert_eq!(lab.read("icpc/data/sample/sample-2.in.statement"), "3\n");
}

#[test]
fn a_statement_with_an_unreadable_translation_is_not_called_sound() {
    let lab = problem("[constants]\nN = 5\n");
    lab.write("statement.md", "# Echo\n\n{{N}}\n")
        .write("statement.de.md", "a".repeat(5 << 20));
    lab.judge(&["check"])
        .says("statement.de.md")
        .never_says("are sound");
}

#[test]
fn two_statements_never_share_one_of_two_pictures_with_the_same_name() {
    let lab = Lab::new();
    let statement = |language| {
        let path = format!("statements/{language}/problem.tex");
        lab.write(&path, "\\includegraphics{map.png}");
        format!("<statement language='{language}' path='{path}' type='application/x-tex'/>")
    };
    let statements = statement("english") + &statement("russian");
    let judging = "<judging><testset name='tests'><time-limit>1000</time-limit>\
        <memory-limit>268435456</memory-limit><test-count>1</test-count>\
        <input-path-pattern>tests/%02d</input-path-pattern>\
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>\
        <tests><test method='manual'/></tests></testset></judging>";
    let assets = "<assets><checker type='testlib'><source path='check.sh'/></checker>\
        <solutions><solution tag='main'><source path='echo.sh'/></solution>\
        </solutions></assets>";
    let parts = format!("<statements>{statements}</statements>{judging}{assets}");
    lab.write(
        "problem.xml",
        format!("<problem short-name='echo'>{parts}</problem>"),
    )
    .write("tests/01", "1\n")
    .write("tests/01.a", "1\n")
    .write("check.sh", "exit 0\n")
    .write("echo.sh", "cat\n")
    .write("statements/english/map.png", "North")
    .write("statements/russian/map.png", "Север");
    lab.judge(&EXPORT).exits(2).says("`map.png`");
    lab.write("statements/russian/problem.tex", "\\includegraphics{map}");
    lab.judge(&EXPORT).exits(2).says("`map.png`");
    lab.write("statements/russian/problem.tex", "Без карты");
    lab.judge(&EXPORT).exits(0);
    assert_eq!(lab.read("icpc/statement/map.png"), "North");
}
