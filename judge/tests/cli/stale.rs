//! In every layout, a case that differs from its recipe or its lock fails every command.

use std::fs;

use crate::support::Lab;

const GENERATOR: &str = "echo $1\n";

/// A problem whose one stored case is `7`. `recipe` is the file that says `gen.sh 7`, or the like.
struct Stored {
    lab: Lab,
    recipe: &'static str,
    generator: &'static str,
    input: &'static str,
}

fn stored(files: &[(&str, &str)], [recipe, generator, input]: [&'static str; 3]) -> Stored {
    let lab = Lab::new();
    for (name, text) in files {
        lab.write(name, text);
    }
    lab.write(generator, GENERATOR).write(input, "7\n");
    Stored {
        lab,
        recipe,
        generator,
        input,
    }
}

fn native() -> Stored {
    let manifest = "[[generate]]\nname = 'r'\ncommand = 'gen.sh {seed}'\nseed = 7\n";
    let files = [
        ("problem.toml", manifest),
        ("solutions/reference.sh", "cat"),
        ("testdata/r-1.ans", "7\n"),
    ];
    stored(&files, ["problem.toml", "gen.sh", "testdata/r-1.in"])
}

fn locked() -> Stored {
    let problem = native();
    problem.lab.judge(&["gen"]).exits(0);
    problem
}

/// The case is stored under the number that an older BAPCtools gave it.
fn bapctools(entry: &str) -> Stored {
    let recipe = "generators/generators.yaml";
    let rules = format!("data:\n  secret:\n    data:\n      - a: {entry}\n");
    let files = [
        ("problem.yaml", ""),
        (".timelimit", "9"),
        (recipe, &rules),
        ("generators/7.in", "7\n"),
        ("generators/8.in", "8\n"),
        ("submissions/accepted/a.sh", "cat"),
        ("data/secret/01-a.ans", "7\n"),
    ];
    stored(&files, [recipe, "generators/gen.sh", "data/secret/01-a.in"])
}

fn cms(line: &str) -> Stored {
    let files = [
        (
            "task.yaml",
            "name: a\ntime_limit: 9\ninfile: ''\noutfile: ''",
        ),
        ("gen/GEN", line),
        ("att/7.txt", "7\n"),
        ("att/8.txt", "8\n"),
        ("sol/solution.sh", "cat"),
        ("output/output0.txt", "7\n"),
    ];
    stored(&files, ["gen/GEN", "gen/generator.sh", "input/input0.txt"])
}

fn polygon() -> Stored {
    let xml = "<problem><judging><testset name='tests'><time-limit>9000</time-limit>\
        <memory-limit>268435456</memory-limit><test-count>1</test-count>\
        <input-path-pattern>tests/%d</input-path-pattern>\
        <answer-path-pattern>tests/%d.a</answer-path-pattern>\
        <tests><test method='generated' cmd='gen 7'/></tests></testset></judging>\
        <files><executables><executable><source path='gen.sh'/></executable></executables></files>\
        <assets><checker><source path='check.sh'/></checker>\
        <solutions><solution tag='main'><source path='main.sh'/></solution></solutions></assets>\
        </problem>";
    let files = [
        ("problem.xml", xml),
        ("check.sh", "cmp -s $2 $3"),
        ("main.sh", "cat"),
        ("tests/1.a", "7\n"),
    ];
    stored(&files, ["problem.xml", "gen.sh", "tests/1"])
}

impl Stored {
    #[track_caller]
    fn is_stale_once_its_recipe_changes(&self) {
        let lab = &self.lab;
        lab.write(self.input, "7\r\n");
        lab.run(&["--no-expect"]).exits(0);
        lab.write(self.input, "7\n").run(&["--strict"]).exits(0);
        lab.write(self.recipe, lab.read(self.recipe).replace('7', "8"));
        assert!(lab.run(&[]).exits(2).json()["errors"][0].is_object());
        lab.run(&["--as-stored", "--strict"]).exits(0);
        lab.judge(&["check"]).exits(1);
    }
}

#[test]
fn a_changed_recipe_makes_our_own_stored_case_stale_with_or_without_a_lock() {
    locked().is_stale_once_its_recipe_changes();
    native().is_stale_once_its_recipe_changes();
}

#[test]
fn a_changed_entry_of_generators_yaml_makes_its_stored_case_stale() {
    for entry in ["gen.sh 7", "{in: '7'}", "{copy: '7'}"] {
        bapctools(entry).is_stale_once_its_recipe_changes();
    }
}

#[test]
fn a_changed_line_of_gen_makes_its_stored_case_stale() {
    for line in ["7", "#COPY: att/7.txt"] {
        cms(line).is_stale_once_its_recipe_changes();
    }
}

#[test]
fn a_changed_polygon_command_makes_its_test_stale_but_white_space_does_not() {
    let problem = polygon();
    problem.lab.write("gen.sh", "echo \"$1 \"; echo");
    problem.is_stale_once_its_recipe_changes();
}

#[test]
fn an_edited_file_of_a_generated_case_is_stale() {
    for file in ["testdata/r-1.in", "testdata/r-1.ans"] {
        let lab = locked().lab;
        lab.run(&[]).exits(0);
        lab.write(file, "8\n").run(&["--no-expect"]).exits(2);
        lab.judge(&["check"]).exits(1);
    }
}

#[test]
fn a_generator_that_varies_or_fails_here_leaves_the_stored_case_standing() {
    for source in ["date +%s", "exit 1"] {
        let Stored { lab, generator, .. } = cms("7");
        let result = lab.write(generator, source).run(&[]).exits(0).json();
        assert_eq!(result["warnings"].as_array().unwrap().len(), 1);
        lab.run(&["--strict"]).exits(2);
    }
}

#[test]
fn a_stored_case_is_made_again_only_when_something_has_changed() {
    let Stored { lab, generator, .. } = bapctools("gen.sh 7");
    let log = lab.base.path().join("runs");
    lab.write(generator, format!("echo >> {log:?}; {GENERATOR}"));
    for _ in 0..2 {
        lab.run(&["--no-sandbox"]).exits(0);
    }
    assert_eq!(fs::read_to_string(&log).unwrap(), "\n");
    lab.write(generator, "echo 8").run(&[]).exits(2);
}

#[test]
fn an_answer_that_differs_from_the_lock_fails_every_command() {
    needs!("python3");
    for store in [false, true] {
        let lab = Lab::problem(&format!(
            "[input]\nformat = 'n:1..9'\n[[generate]]\nname = 'sample/r'\nstore = {store}\n"
        ));
        lab.solution("reference.py", "print(int(input()) + 1)")
            .write("statement.md", "# A\n\n{{samples}}\n")
            .write("mine.sh", "read n; echo $((n + 2))");
        lab.judge(&["gen"]).exits(0);
        // A fresh clone may lack the files, even if they are meant to be stored.
        let _ = fs::remove_dir_all(lab.path("testdata/sample"));
        lab.solution("reference.py", "print(int(input()) + 2)");
        for command in [
            &["run", "mine.sh"][..],
            &["stress", "mine.sh", "--runs=1"],
            &["mutate"],
            &["statement", "."],
            &["export", "--to=icpc", "--out=../out"],
        ] {
            lab.judge(command).exits(2).says("answered otherwise");
        }
        lab.judge(&["check"]).exits(1);
        assert!(!lab.path("../out").exists());
    }
}

#[test]
fn only_the_cases_asked_for_are_made_and_none_is_made_twice() {
    let script = "script = '''\ngen.sh a\ngen.sh b\ngen.sh c\n'''";
    let lab = Lab::problem(&format!("[[generate]]\nname = 'r'\n{script}\n"));
    let log = lab.base.path().join("runs");
    lab.write("gen.sh", format!("echo -n $1 >> {log:?}; {GENERATOR}"))
        .solution("reference.sh", "cat");
    for (cases, made) in [("r-b*", "b"), ("r-a*", "ba"), ("r-b*", "ba"), ("*", "bac")] {
        lab.run(&["--no-sandbox", "--case", cases]).exits(0);
        assert_eq!(fs::read_to_string(&log).unwrap(), made);
    }
}

#[test]
fn a_statement_does_not_print_a_stored_sample_that_is_stale() {
    let manifest = "[[generate]]\nname = 'sample/r'\ncommand = 'gen.sh 7'\n";
    let lab = Lab::problem(manifest);
    lab.write("gen.sh", GENERATOR)
        .write("statement.md", "# A\n")
        .solution("reference.sh", "cat");
    lab.judge(&["gen"]).exits(0);
    lab.judge(&["statement", "--out=-"]).exits(0);
    lab.write("problem.toml", manifest.replace('7', "8"));
    lab.judge(&["statement", "--out=-"]).exits(2);
    lab.judge(&["statement", "--out=-", "--as-stored"]).exits(0);
}

#[test]
fn an_export_does_not_ship_a_dialogue_that_is_out_of_date() {
    let lab = Lab::problem("[interactor]\nsource = 'talk.sh'\n");
    lab.write("talk.sh", "echo 7; read got; exit 42")
        .write("testdata/sample/1.in", "1\n")
        .write("testdata/secret/2.in", "2\n")
        .solution("reference.sh", "read n; echo $n");
    lab.judge(&["gen"]).exits(0);
    lab.write("talk.sh", "echo 8; read got; exit 42");
    lab.judge(&["export", "--to=icpc", "--out=../out"])
        .exits(2)
        .says("sample/1");
}

#[test]
fn a_stored_answer_is_stale_if_its_generator_writes_another() {
    for (entry, code) in [("gen.sh 7", 2), ("{generate: gen.sh 7, ans: '7'}", 0)] {
        let Stored { lab, generator, .. } = bapctools(entry);
        lab.write(generator, "echo $1; echo 7 > testcase.ans");
        lab.run(&["--strict"]).exits(0);
        lab.write(generator, "echo $1; echo 8 > testcase.ans");
        lab.run(&[]).exits(code);
    }
}
