//! The flags, files and variables that CMS, cmsMake and task-maker give a task's programs.

use super::cms::{STREAMS, task};
use crate::support::Lab;

/// A task whose cases come from these lines of `gen/GEN`.
fn generated_task(recipes: &str) -> Lab {
    let lab = Lab::new();
    lab.write("task.yaml", format!("time_limit: 10\n{STREAMS}"))
        .write("sol/solution.sh", "cat")
        .write("gen/GEN", recipes)
        .write("gen/generator.sh", "echo $1");
    lab
}

#[test]
fn eval_is_defined_and_online_judge_is_not() {
    let guarded = "#if !defined(EVAL) || defined(ONLINE_JUDGE) || __STDC_VERSION__ != 201112\n#error\n#endif\n#include <stdio.h>\n";
    let lab = task(STREAMS);
    lab.write(
        "sol/a.c",
        format!("{guarded}int main() {{ putchar(getchar()); }}"),
    )
    .write(
        "check/checker.c",
        format!("{guarded}int main() {{ puts(\"0.5\"); }}"),
    )
    .write("sol/solution.sh", "[ -z \"${ONLINE_JUDGE+set}\" ] && cat");
    lab.run(&[]).scores("a.c", 50.0).scores("solution.sh", 50.0);
    lab.run(&["-D", "ONLINE_JUDGE"])
        .gives("a.c", "CE")
        .gives("solution.sh", "RE");
}

#[test]
fn a_command_from_the_settings_gets_eval_too() {
    let lab = task(STREAMS);
    lab.write(
        "judge.toml",
        "[language.c]\nbuild = 'gcc -o {binary} {sources}'",
    )
    .write(
        "sol/a.c",
        "#include <stdio.h>\nint main() { putchar(getchar() * EVAL); }",
    );
    lab.run(&[]).gives("a.c", "AC");
}

#[test]
fn cpp_is_17_or_else_another_standard_of_cms() {
    let lab = task(STREAMS);
    let table = [
        ("a.cpp", "== 201703", "AC"),
        ("b.cpp", "> 201703", "AC"),
        ("c.cpp", "< 201402", "AC"),
        ("d.cpp", "< 0", "CE"),
    ];
    let echo = "#include <stdio.h>\nint main() { putchar(getchar()); }";
    for (name, condition, _) in table {
        lab.write(
            &format!("sol/{name}"),
            format!("#if __cplusplus {condition}\n{echo}\n#else\n#error\n#endif"),
        );
    }
    lab.write(
        "sol/any.cpp",
        "#include <stdio.h>\nint main() { putchar(getchar() * (__cplusplus == 201703)); }",
    );
    let ran = lab.run(&[]);
    ran.gives("any.cpp", "AC");
    for (name, _, verdict) in table {
        ran.gives(name, verdict);
    }
}

#[test]
fn rust_is_of_2015_or_else_2021_and_may_be_the_module_source() {
    needs!("rustc");
    let lab = task(STREAMS);
    lab.write("sol/grader.rs", "mod source;\n#[cfg(all(EVAL, not(online_judge)))]\nfn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); print!(\"{}\", source::echo(s)); }")
        .write("sol/old.rs", "pub fn echo(async: String) -> String { async }")
        .write("sol/new.rs", "pub fn echo(s: String) -> String { String::from_iter(s.chars()) }");
    lab.run(&[]).gives("old.rs", "AC").gives("new.rs", "AC");
}

#[test]
fn a_pascal_solution_is_the_unit_of_the_tasks_name() {
    needs!("fpc");
    let lab = task(STREAMS);
    lab.write("sol/grader.pas", "uses echo; var n: longint; begin readln(n); {$ifdef EVAL} writeln(reply(n)) {$endif} end.")
        .write("sol/echolib.pas", "unit echolib; interface const one = 1; implementation end.")
        .write("sol/mine.pas", "unit echo; interface function reply(n: longint): longint; implementation uses echolib; function reply(n: longint): longint; begin reply := n * one end; end.");
    lab.run(&[]).gives("mine.pas", "AC").never_says("echolib");
}

#[test]
fn java_gets_the_property_and_the_heap_of_cms() {
    needs!("javac");
    let lab = task(STREAMS);
    lab.write("sol/A.java", "public class A { public static void main(String[] a) throws Exception { if (Boolean.getBoolean(\"eval\") && Runtime.getRuntime().maxMemory() > 400 << 20) System.out.println((char) System.in.read()); } }");
    lab.run(&["--case", "000"]).gives("A.java", "AC");
}

#[test]
fn a_checker_finds_its_three_files_by_name() {
    let lab = task(STREAMS);
    lab.write("check/checker.sh", "cmp -s input.txt \"$1\" || exit; cmp -s correct_output.txt user_output.txt && echo 1 || echo 0")
        .write("sol/one.sh", "echo 1");
    lab.run(&[])
        .scores("solution.sh", 100.0)
        .scores("one.sh", 25.0);
}

#[test]
fn a_manager_finds_the_input_under_both_names() {
    let lab = task("infile: my case.in\n");
    lab.write("check/manager.sh", "cmp -s input.txt 'my case.in' || exit; read n < input.txt; exec 6>\"$2\" 5<\"$1\"; echo $n >&6; read reply <&5; [ \"$reply\" = $n ] && echo 1 || echo 0")
        .write("sol/solution.sh", "read n; echo $n")
        .write("sol/one.sh", "echo 1");
    lab.run(&[])
        .scores("solution.sh", 100.0)
        .scores("one.sh", 25.0);
}

#[test]
fn a_manager_may_close_its_pipe_or_never_open_it() {
    let lab = task("");
    lab.write("sol/solution.sh", "tail -n 1").write(
        "check/manager.sh",
        "read n; echo $n > \"$2\"; read reply < \"$1\"; [ \"$reply\" = $n ] && echo 1 || echo 0",
    );
    lab.run(&[]).scores("solution.sh", 100.0);
    lab.write("check/manager.sh", "echo 0.5");
    lab.run(&[]).scores("solution.sh", 50.0);
}

#[test]
fn a_generator_and_a_validator_read_the_tasks_files() {
    let lab = generated_task("testo/one.txt\n");
    lab.write("testo/one.txt", "1\n")
        .write("gen/generator.sh", "cat $1")
        .write("gen/allowed.txt", "1\n")
        .write("gen/validator.sh", "cmp gen/allowed.txt $1")
        .write("sol/one.sh", "echo 1");
    lab.run(&[]).exits(0).gives("one.sh", "AC");
    lab.judge(&["check"]).exits(0);
    lab.write("testo/one.txt", "2\n");
    lab.run(&[]).gives("one.sh", "WA");
    lab.judge(&["check"]).exits(1).says("000 is invalid");
}

#[test]
fn a_generators_folder_has_the_name_of_the_task() {
    let lab = generated_task("1\n2\n");
    lab.write("testo/work.tex", "1\n")
        .write("gen/generator.sh", "cat testo/\"${PWD##*/}\".tex")
        .write("sol/one.sh", "echo 1");
    lab.run(&[]).exits(0).gives("one.sh", "AC");
}

#[test]
fn a_case_is_validated_for_each_subtask_that_holds_it() {
    let lab = generated_task("#ST: 40\n#STNAME: odd\n1\n#ST: 60\n#STNAME: small\n#STDEP: odd\n2\n");
    lab.write(
        "gen/validator.sh",
        "read n < $1; case $2-$TM_SUBTASK-$TM_SUBTASK_NAME-$TM_TESTCASE in \
         1-0-odd-0) [ $((n % 2)) = 1 ];; 2-1-small-[01]) [ $n -lt 10 ];; *) false;; esac",
    );
    lab.judge(&["check"]).exits(0);
    lab.amend("gen/GEN", "\n1\n", "\n11\n");
    lab.judge(&["check"]).exits(1).says("000 is invalid");
}

#[test]
fn a_sum_gives_a_subtask_the_mean_of_its_cases() {
    let lab = generated_task("#ST: 40\n2\n1\n#ST: 60\n4\n3\n");
    lab.write("task.yaml.orig", "score_type: sum")
        .write("sol/odd.sh", "read n; echo $((n | 1))");
    lab.run(&[]).exits(0).scores("odd.sh", 50.0);
}
