//! CMS tasks whose cases are recipes.

use super::cms::STREAMS;
use super::{RIGHT, except};
use crate::support::Lab;

fn task(file: &str, recipes: &str) -> Lab {
    let lab = Lab::new();
    lab.write(
        "task.yaml",
        format!("name: echo\ntime_limit: 10\n{STREAMS}"),
    )
    .write("sol/solution.sh", RIGHT)
    .write(file, recipes)
    .write("gen/generator.sh", "echo $1\n");
    lab
}

#[test]
fn gen_gives_cases_subtasks_and_the_validators_numbers() {
    let lab = task(
        "gen/GEN",
        "# a note\n#ST: 0\n#COPY: att/one.txt\n#ST: 40\n#STNAME: small\n2\n3 # three\n#ST: 60\n#STDEP: small\n30\n",
    );
    lab.write("att/one.txt", "1\n")
        .write(
            "gen/validator.sh",
            "read n < \"$1\"; [ $2 = 3 ] || [ $n -lt 10 ]\n",
        )
        .write("sol/large.sh", except(&[("30", "echo no")]))
        .write("sol/small.sh", except(&[("3", "echo no")]));
    lab.run(&[])
        .exits(0)
        .says("making 3 inputs and 4 answers")
        .scores("solution.sh", 100.0)
        .scores("large.sh", 40.0)
        .scores("small.sh", 0.0);
    lab.judge(&["check"]).exits(0).says("4 inputs valid");
    lab.amend("gen/GEN", "3 # three", "13");
    lab.judge(&["check"]).exits(1).says("002 is invalid");
    assert!(!lab.path("input").exists());
}

#[test]
fn cases_gen_chooses_generators_and_validators() {
    let recipes = ":GEN default gen/generator.sh n\n:GEN twice gen/twice.sh\n:VAL default gen/any.sh\n:VAL odd gen/odd.sh $INPUT $ST_NAME\n\
        :CONSTRAINT 1 <= $n < 100\n:SUBTASK 25.5 odd ones\n:VAL odd\n3\n:SUBTASK 74.5 all\n4\n:RUN twice 5\n:GEN twice\n6\n";
    let lab = task("gen/cases.gen", recipes);
    lab.write("gen/twice.sh", "echo $(($1 * 2))")
        .write("gen/any.sh", "[ $2 = 1 ]")
        .write(
            "gen/odd.sh",
            "read n < \"$1\"; [ $2 = oddones ] && [ $((n % 2)) = 1 ]",
        )
        .write("sol/other.sh", except(&[("12", "echo no")]));
    assert_eq!(
        lab.run(&["--all"])
            .exits(0)
            .scores("other.sh", 25.5)
            .cases("other.sh"),
        "AC AC AC WA"
    );
    lab.judge(&["check"]).exits(0).says("4 inputs valid");
    lab.amend("gen/cases.gen", "\n3\n", "\n2\n")
        .judge(&["check"])
        .exits(1)
        .says("odd.sh refuses");
}

#[test]
fn a_solutions_checks_are_its_expectations() {
    let lab = task(
        "gen/GEN",
        "#ST: 40\n#STNAME: small\n1\n2\n#ST: 60\n#STNAME: large\n3\n",
    );
    let wrong = except(&[("3", "echo no")]);
    for (name, checks) in [
        (
            "true",
            "# @check-accepted: sm*\n# @check-wrong-answer: large",
        ),
        ("zero", "# @check-zero: large"),
        ("boasts", "# @check-accepted: *"),
        ("modest", "# @check-zero: small"),
        ("other", "# @check-runtime-error: large"),
        ("partial", "# @check-partial-score: small"),
    ] {
        lab.write(&format!("sol/{name}.sh"), format!("{checks}\n{wrong}"));
    }
    assert_eq!(
        lab.run(&[]).exits(1).surprises(),
        ["boasts.sh", "modest.sh", "other.sh", "partial.sh"]
    );
}

#[test]
fn a_generator_finds_the_statement_and_is_named_with_its_line() {
    let lab = task("gen/GEN", "1\n# 2\n2\n");
    lab.write("testo/italian.tex", "1\n")
        .write("gen/generator.sh", "grep $1 testo/italian.tex");
    lab.run(&[])
        .exits(2)
        .says("GEN:3")
        .says("generator.sh exited with code 1");
    lab.write("testo/italian.tex", "1\n2\n").run(&[]).exits(0);
}

#[test]
fn a_communication_task_with_a_stub_needs_no_answers() {
    needs!("python3");
    let lab = task("gen/GEN", "1\n2\n");
    std::fs::remove_file(lab.path("sol/solution.sh")).unwrap();
    lab.write("check/manager.sh", "read n; exec 6>\"$2\" 5<\"$1\"; echo $n >&6; read reply <&5; [ \"$reply\" = $n ] && echo 1 || echo 0\n")
        .write("sol/stub.py", "import sys, echo\nprint(echo.reply(open(sys.argv[1]).readline().strip()), file=open(sys.argv[2], 'w'), flush=True)\n")
        .write("sol/solution.py", "def reply(n):\n    return n\n")
        .write("sol/one.py", "def reply(n):\n    return 1\n");
    lab.run(&[])
        .exits(0)
        .scores("solution.py", 100.0)
        .scores("one.py", 50.0);
}

#[test]
fn a_generator_may_be_a_link_to_a_binary() {
    let lab = task("gen/GEN", "1\n2\n");
    std::fs::remove_file(lab.path("gen/generator.sh")).unwrap();
    std::os::unix::fs::symlink("/bin/echo", lab.path("gen/generator.sh")).unwrap();
    lab.write("sol/one.sh", "echo 1")
        .run(&[])
        .exits(0)
        .scores("one.sh", 50.0);
}

#[test]
fn stored_cases_are_judged_and_check_compares_them_with_their_recipes() {
    let lab = task("gen/GEN", "#ST: 100\n1\n#ST: 0\n");
    lab.write("input/input0.txt", "2\n")
        .write("output/output0.txt", "2\n");
    lab.run(&["--as-stored"])
        .exits(0)
        .never_says("making")
        .says("subtask 2 has no cases");
    lab.judge(&["check"])
        .exits(1)
        .says("delete them to have them made: 000");
}
