//! Reports, as the programs that read them see them.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Command, Stdio};

use roxmltree::{Document, Node};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{JUDGE, Lab, Ran, SUM_SH, eventually, repository};

const REPORTS: [&str; 4] = [
    "--json=r.json",
    "--junit=r.xml",
    "--html=r.html",
    "--csv=r.csv",
];
/// Markup, CI commands, shell syntax and escape sequences that are legal in a file name.
const HOSTILE_NAMES: [&str; 3] = [
    "=1+1,\"<img src=x onerror=alert(1)>\n::error::x\r\x1b[2J]]>",
    "it's $(touch made) `touch made` ##[error]x | [a](b) *",
    "-x {a,b} ```",
];
const HOSTILE_TEXT: &str =
    "</script><img src=x>\n::error::x\n```\n# x\n\x1b[2J\x07##[error]x]]>\r::stop-commands::x\n";

/// A right solution, an expected failure and a surprise.
fn mixed() -> Lab {
    let lab = Lab::sum("");
    lab.solution("reference.sh", SUM_SH)
        .solution("wrong_answer/zero.sh", "echo 0\n")
        .solution("mine.sh", "echo 4\n");
    lab
}

/// Every name is hostile, and so are the outputs and the checker's messages.
fn hostile() -> Lab {
    let lab = Lab::problem("[checker]\nsource = 'checker.sh'");
    lab.write("checker.sh", "cat >\"$3/judgemessage.txt\"; exit 43\n");
    for name in HOSTILE_NAMES {
        lab.case(name, HOSTILE_TEXT, "3\n").solution(
            &format!("{name}.sh"),
            "text=$(cat); tee >&2 <<<$text; echo \"$text\"\n",
        );
    }
    lab
}

fn on_github(lab: &Lab, args: &[&str]) -> Command {
    let mut command = lab.command(&[&["run"], args].concat());
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", lab.base.path())
        .env("GITHUB_STEP_SUMMARY", lab.path("summary.md"));
    command
}

/// The lines of a log that GitHub's runner would obey.
fn commands(log: &str) -> Vec<&str> {
    let is_command = |line: &&str| line.trim_start().starts_with("::") || line.contains("##[");
    log.split(['\n', '\r']).filter(is_command).collect()
}

fn tests<'a>(xml: &'a Document) -> impl Iterator<Item = Node<'a, 'a>> {
    xml.descendants().filter(|n| n.has_tag_name("testcase"))
}

/// The `failure`, `error` or `skipped` of a test.
fn fault<'a>(xml: &'a Document, name: &str) -> Option<Node<'a, 'a>> {
    let test = tests(xml).find(|test| test.attribute("name") == Some(name));
    test.expect(name).first_element_child()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[track_caller]
fn assert_no_controls(text: &str) {
    let is_control = |c: char| c.is_control() && c != '\n';
    assert!(!text.contains(is_control), "{text:?}");
}

#[test]
fn junit_passes_an_expected_failure_and_fails_a_surprise_with_its_diff() {
    let ran = mixed().judge(&["run", "--junit", "-"]);
    let xml = Document::parse(&ran.exits(1).stdout).unwrap();
    assert_eq!(xml.root_element().attribute("failures"), Some("1"));
    assert_eq!(fault(&xml, "reference.sh"), None);
    assert_eq!(fault(&xml, "wrong_answer/zero.sh"), None);
    let failure = fault(&xml, "mine.sh").unwrap();
    assert_eq!(failure.tag_name().name(), "failure");
    assert_has(failure.text().unwrap(), "- 3\n");
    assert_has(failure.text().unwrap(), "+ 4\n");
}

#[test]
fn junit_makes_errors_of_a_broken_checker_and_of_a_problem_that_does_not_load() {
    for (manifest, name) in [
        ("[checker]\nsource = 'crash.sh'", "a.sh"),
        ("timelimit = 2", "problem.toml"),
    ] {
        let lab = Lab::sum(manifest);
        lab.write("crash.sh", "exit 9\n").solution("a.sh", SUM_SH);
        let ran = lab.judge(&["run", "--junit", "-"]);
        let xml = Document::parse(&ran.exits(2).stdout).unwrap();
        assert_eq!(fault(&xml, name).unwrap().tag_name().name(), "error");
    }
}

#[test]
fn github_gets_an_annotation_on_the_file_and_a_summary() {
    let lab = mixed();
    lab.write("summary.md", "earlier\n");
    let ran = Ran::of(&mut on_github(&lab, &[]));
    let [annotation] = commands(&ran.exits(1).stdout)[..] else {
        panic!("{}", ran.stdout);
    };
    assert_has(annotation, "::error file=work/solutions/mine.sh,line=1,");
    assert_has(annotation, "::WA on 1, expected AC%0A");
    let summary = lab.read("summary.md");
    assert_has(&summary, "earlier\n## ❌ 1 of 3 solutions not as expected");
    assert_has(
        &summary,
        "| `wrong_answer/zero.sh` | `WA on 1, as expected` |",
    );
    lab.judge(&["run"]).never_says("::error");
}

#[test]
fn annotations_name_the_line_of_a_bad_key_and_stay_out_of_piped_json() {
    let lab = Lab::sum("version = 1\ntimelimit = 2\n");
    let ran = Ran::of(&mut on_github(&lab, &["--json", "-"]));
    assert_eq!(ran.exits(2).json()["ok"], false);
    assert_has(&ran.stderr, "::error file=work/problem.toml,line=2,");
}

#[test]
fn hostile_text_gives_no_commands_to_a_ci_log_or_a_terminal() {
    let lab = hostile();
    let ran = Ran::of(&mut on_github(&lab, &["--verbose", "--json", "-"]));
    ran.exits(1).says(r"\x1b[2J\x07");
    assert_no_controls(&(ran.stdout.clone() + &ran.stderr));
    assert_eq!(commands(&ran.stdout), [""; 0]);
    let obeyed = commands(&ran.stderr);
    assert_eq!(obeyed.len(), HOSTILE_NAMES.len(), "{obeyed:#?}");
    for command in obeyed {
        assert!(command.starts_with("::error file="), "{command}");
        assert!(!command.contains("##["), "{command}");
    }
    for name in HOSTILE_NAMES {
        ran.gives(&format!("{name}.sh"), "WA");
    }
}

#[test]
fn hostile_text_is_only_ever_code_in_markdown() {
    let lab = hostile();
    Ran::of(&mut on_github(&lab, &[])).exits(1);
    let summary = lab.read("summary.md");
    assert_has(&summary, "<img src=x>");
    assert_no_controls(&summary);
    let (mut fence, mut prose) = (None, String::new());
    for line in summary.lines() {
        let ticks = line.trim_start().chars().take_while(|c| *c == '`').count();
        match fence {
            Some(opening) if ticks >= opening => fence = None,
            Some(_) => {}
            None if ticks >= 3 => fence = Some(ticks),
            None => prose.extend(line.split('`').step_by(2)),
        }
    }
    assert_eq!(fence, None);
    assert!(!prose.contains(['<', '[', '*', '$', '{']), "{prose}");
}

#[test]
fn hostile_text_adds_no_markup_to_xml_or_html() {
    let lab = hostile();
    Ran::of(lab.command(&["run"]).args(REPORTS)).exits(1);
    let (text, page) = (lab.read("r.xml"), lab.read("r.html"));
    let xml = Document::parse(&text).unwrap();
    assert_eq!(tests(&xml).count(), HOSTILE_NAMES.len());
    for test in tests(&xml) {
        let failure = test.first_element_child().unwrap();
        assert_has(failure.text().unwrap(), "</script><img src=x>");
    }
    assert_has(&page, "onerror=alert(1)");
    assert!(!page.contains("<img"));
    assert_eq!(page.matches("</script").count(), 2);
}

#[test]
fn hostile_names_are_single_cells_and_no_formulas_in_csv() {
    needs!("python3");
    let lab = hostile();
    lab.judge(&["run", "--csv", "r.csv"]).exits(1);
    let reader = "import csv, json
print(json.dumps(list(csv.reader(open('r.csv', encoding='utf-8-sig'), strict=True))))";
    let read = Ran::of(lab.program("python3").args(["-c", reader]));
    let rows: Vec<[String; 10]> = serde_json::from_value(read.exits(0).json()).unwrap();
    assert_eq!(rows.len(), 1 + HOSTILE_NAMES.len());
    assert!(rows.iter().any(|row| row[1].starts_with("'=1+1,\"<img")));
    for cell in rows.iter().flatten() {
        assert!(!cell.starts_with(['=', '+', '-', '@']), "{cell}");
        assert_no_controls(cell);
    }
}

#[test]
fn the_printed_rerun_command_reruns_that_case_whatever_the_names() {
    for name in HOSTILE_NAMES {
        let (lab, id) = (Lab::sum(""), format!("{name}.sh"));
        lab.case(name, "2 2\n", "4\n").solution(&id, "echo 3\n");
        let ran = lab.judge(&["run"]);
        let (_, rest) = ran.stdout.split_once("rerun: ").unwrap();
        let script = format!("{} --json -", rest.lines().next().unwrap());
        let folder = Path::new(JUDGE).parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        let again = Ran::of(lab.program("bash").env("PATH", path).args(["-c", &script]));
        assert_eq!(again.exits(1).cases(&id), "WA");
        assert_eq!(again.solution(&id)["cases"][0]["id"], name);
        assert!(!lab.path("made").exists());
    }
}

#[test]
fn a_row_too_long_for_the_terminal_stays_one_line() {
    let lab = Lab::problem("");
    let case = "secret/a-case-with-a-name-that-is-rather-long";
    lab.case(case, "1 2\n", "3\n")
        .solution("wrong_answer/staircase.sh", "echo 0\n");
    let ran = lab.judge(&["run"]);
    assert_has(&ran.stdout, &format!("WA  on {case}, as expected\n"));
}

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    let lab = mixed();
    for (flag, variables, is_coloured) in [
        ("auto", &[][..], false),
        ("auto", &["CLICOLOR_FORCE"], true),
        ("auto", &["CLICOLOR_FORCE", "NO_COLOR"], false),
        ("always", &["NO_COLOR"], true),
        ("never", &["CLICOLOR_FORCE"], false),
    ] {
        let mut command = lab.command(&["run", "--color", flag, "--junit=r.xml"]);
        let ran = Ran::of(command.envs(variables.iter().map(|name| (name, "1"))));
        let has_colour = ran.exits(1).stdout.contains('\x1b');
        assert_eq!(has_colour, is_coloured, "{flag} {variables:?}");
        assert_no_controls(&lab.read("r.xml"));
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_the_reports() {
    for (flag, code) in [("--verbose", 1), ("--json=-", 1), ("--no-expect", 0)] {
        let lab = mixed();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Ran::of(lab.command(&["run", flag, "--csv=r.csv"]).stdout(writer)).exits(code);
        assert_has(&lab.read("r.csv"), "wrong_answer/zero.sh,WA");
    }
}

#[test]
fn an_interrupted_run_writes_every_report_and_marks_it_incomplete() {
    for signal in [Signal::INT, Signal::TERM] {
        let lab = Lab::sum("time_limit = 60");
        let started = lab.path("started");
        lab.solution("a.sh", SUM_SH)
            .solution("b.sh", format!(": >{started:?}; sleep 200\n"));
        let mut command = on_github(&lab, &["--no-sandbox", "-j=1"]);
        let judge = command
            .args(REPORTS)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        eventually("the second solution starts", || started.exists());
        kill_process(Pid::from_child(&judge), signal).unwrap();
        Ran::from(judge.wait_with_output().unwrap()).exits(130);

        for file in ["r.xml", "r.html", "r.csv", "summary.md"] {
            assert_has(&lab.read(file), "these results are incomplete");
        }
        let stored = lab.judge(&["merge", "r.json", "--json", "-"]);
        stored.exits(2).gives("a.sh", "AC").gives("b.sh", "SKIP");
        assert_eq!(stored.json()["complete"], false);
        assert_eq!(stored.json()["ok"], false);
    }
}

#[test]
fn a_report_replaces_the_old_file_rather_than_writing_into_it() {
    let lab = mixed();
    let inode = || lab.path("r.csv").metadata().unwrap().ino();
    lab.write("r.csv", "old");
    let old = inode();
    lab.judge(&["run", "--csv=r.csv"]).exits(1);
    assert_ne!(inode(), old);
}

#[test]
fn a_report_that_cannot_be_written_fails_the_run_but_not_the_other_reports() {
    let lab = mixed();
    let ran = lab.judge(&["run", "--json=/dev/full", "--csv=new/r.csv"]);
    ran.exits(2).says("error: /dev/full");
    assert_has(&lab.read("new/r.csv"), "mine.sh,WA");
}

#[test]
fn a_report_with_nowhere_to_go_is_refused_before_anything_runs() {
    let lab = mixed();
    lab.write("r.csv", "earlier");
    let ran = lab.judge(&[
        "run",
        "--json=problem.toml/r",
        "--html=testdata",
        "--csv=r.csv",
    ]);
    ran.exits(2).says("error: problem.toml/r");
    ran.says("error: testdata: is a folder")
        .never_says("mine.sh");
    assert_eq!(lab.read("r.csv"), "earlier");
}

#[test]
fn a_result_with_only_the_fields_of_version_1_is_drawn_in_full() {
    let case = json!({"id": "sample/1", "verdict": "WA", "cpu_ms": 0.6, "wall_ms": 0.9,
        "memory_kib": 1800, "message": "one pixel is off"});
    let solution = json!({"id": "mine.cpp", "verdict": "WA", "as_expected": false, "score": null,
        "cases": [case]});
    let result = json!({"version": 1, "ok": false, "complete": true, "errors": [],
        "problems": [{"id": "squares", "time_limit_ms": 2000, "solutions": [solution]}]});
    let lab = Lab::new();
    lab.write("old.json", result.to_string());
    let ran = Ran::of(lab.command(&["merge", "old.json"]).args(REPORTS));
    assert_has(&ran.exits(1).stdout, "squares  1 case, 2 s\n");
    ran.says("sample/1: one pixel is off");
    for file in ["r.json", "r.xml", "r.html"] {
        assert_has(&lab.read(file), "one pixel is off");
    }
}

#[test]
fn the_stored_schemas_are_those_of_the_types() {
    for kind in [
        "problem",
        "results",
        "findings",
        "mutants",
        "events",
        "comparison",
    ] {
        let file = format!("schemas/{kind}.schema.json");
        let stored = fs::read(repository().join(&file)).unwrap();
        let stored: Value = serde_json::from_slice(&stored).unwrap();
        let current = Lab::new().judge(&["schema", kind]).json();
        assert!(stored == current, "run: judge schema {kind} > {file}");
    }
}

#[test]
fn a_report_never_replaces_a_solution_or_a_case() {
    let lab = Lab::sum("");
    lab.solution("a.sh", SUM_SH).case("x", "1 2\n", "3\n");
    lab.judge(&["run", "--json=r.json"]).exits(0);
    for (command, file) in [
        (&["run", "--json"][..], "solutions/a.sh"),
        (&["run", "--csv"], "testdata/x.ans"),
        (&["run", "--junit"], "problem.toml"),
        (&["merge", "r.json", "--html"], "r.json.txt"),
    ] {
        let content = format!(
            "{} \n",
            std::fs::read_to_string(lab.path(file)).unwrap_or("notes".into())
        );
        lab.write(file, &content);
        let ran = lab.judge(&[command, &[file]].concat());
        ran.exits(2).says("is not a report");
        assert_eq!(lab.read(file), content);
    }
}

#[test]
fn an_earlier_report_or_an_empty_file_is_replaced_whatever_its_name() {
    let lab = Lab::sum("");
    lab.solution("a.sh", SUM_SH).write("result", "");
    for flag in ["--json", "--junit", "--html", "--csv", "--json"] {
        lab.judge(&["run", flag, "result"]).exits(0);
    }
    assert_has(&lab.read("result"), "\"ok\": true");
}

#[test]
fn two_reports_cannot_share_a_place() {
    for flags in [["--json=r", "--html=./r"], ["--json=-", "--csv=-"]] {
        let ran = mixed().judge(&["run", flags[0], flags[1]]);
        ran.exits(2).says("is named for two reports");
    }
}
