use super::{INCOMPLETE, csv, github_annotations, github_summary, html, json, junit};
use crate::report::fixtures::{
    HOSTILE, assert_inert, assert_text, hostile_run, mixed_run, run, solution,
};
use judge_base::model::{Error, RunResult, Verdict};

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

fn annotations(result: &RunResult) -> String {
    github_annotations(result, &|path| format!("repo/{path}"))
}

#[test]
fn json_is_inert_yet_keeps_every_string() {
    let json = text(json(&hostile_run()));
    assert_inert(&json);
    let read: RunResult = serde_json::from_str(&json).unwrap();
    assert_eq!(read.problems[0].id, HOSTILE);
}

#[test]
fn junit_tells_passes_failures_errors_and_skips_apart() {
    let mut result = mixed_run();
    result
        .errors
        .push(Error::at("p.toml".as_ref(), "unreadable"));
    let xml = text(junit(&result));
    let document = roxmltree::Document::parse(&xml).unwrap();
    let named = |name| document.descendants().filter(move |n| n.has_tag_name(name));
    let outcomes = named("testcase").map(|test| {
        let outcome = test
            .first_element_child()
            .map_or("pass", |child| child.tag_name().name());
        format!("{} {outcome}\n", test.attribute("name").unwrap())
    });
    assert_text(
        &outcomes.collect::<String>(),
        "
right.rs pass
wrong_answer/a.py pass
mine.cpp failure
odd.c error
Main.kt skipped
p.toml error
",
    );
    let failure = named("failure").next().unwrap();
    assert_eq!(
        failure.attribute("message"),
        Some("WA on sample/1, expected AC")
    );
    assert!(failure.text().unwrap().contains("  1   - 3\n    1 + 4\n"));
}

#[test]
fn junit_stays_valid_with_hostile_text() {
    let xml = text(junit(&hostile_run()));
    assert_inert(&xml);
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("b")));
}

#[test]
fn csv_has_a_row_per_solution() {
    let table = text(csv(&mixed_run())).replace("\r\n", "\n");
    assert_text(
        table.strip_prefix('\u{feff}').unwrap(),
        "
problem,solution,verdict,score,as_expected,passed,cases,first_failed_case,max_cpu_ms,max_memory_kib
sum,right.rs,AC,,true,2,2,,1,2048
sum,wrong_answer/a.py,WA,,true,1,2,sample/1,1,2048
sum,mine.cpp,WA,,false,0,2,sample/1,1,2048
sum,odd.c,JE,,false,1,2,sample/2,1,2048
sum,Main.kt,SKIP,,,0,2,,,
",
    );
}

#[test]
fn csv_names_are_never_formulas() {
    for (name, field) in [
        ("=1+1", "'=1+1"),
        (" @a", "' @a"),
        ("a;-1", "\"a;'-1\""),
        ("α,\"β\"\n", r#""α,""β""\n""#),
    ] {
        let table = text(csv(&run(vec![solution(name, &[Verdict::Accepted])])));
        assert!(table.contains(&format!("\r\nsum,{field},AC,")), "{table}");
    }
}

#[test]
fn annotations_point_at_the_solution() {
    let result = run(vec![solution("a,b%.py", &[Verdict::TimeLimit])]);
    assert_eq!(
        annotations(&result),
        "::error file=repo/solutions/a%2Cb%25.py,line=1,title=sum%3A a%2Cb%25.py\
         ::TLE on sample/1, expected AC%0Asample/1: TLE\n"
    );
}

#[test]
fn hostile_text_adds_no_annotation() {
    let commands = annotations(&hostile_run());
    assert_eq!(commands.lines().count(), 4);
    for command in commands.lines() {
        let command = command.strip_prefix("::error ").unwrap();
        let (properties, message) = command.split_once("::").unwrap();
        assert_eq!(properties.split(',').count(), 3, "{properties}");
        assert_inert(&message.replace("%0A", "\n"));
    }
}

#[test]
fn the_summary_has_users_text_only_as_code() {
    let summary = github_summary(&hostile_run());
    assert_inert(&summary);
    let outside_fences: String = summary.split("\n````").step_by(2).collect();
    let prose: String = outside_fences.split('`').step_by(2).collect();
    assert!(
        prose.contains("| Solution |") && !prose.contains('<'),
        "{prose}"
    );
}

#[test]
fn the_summary_shows_diffs_and_stays_bounded() {
    let mut result = mixed_run();
    assert!(github_summary(&result).contains("  1   - 3\n    1 + 4\n"));
    result.problems[0].solutions = vec![result.problems[0].solutions[2].clone(); 5000];
    let summary = github_summary(&result);
    assert!(summary.len() < 500_000 && summary.contains("left out"));
}

#[test]
fn hostile_text_adds_no_markup_to_the_page() {
    let tags = |result| text(html(&result)).matches('<').count();
    assert_eq!(tags(hostile_run()), tags(mixed_run()));
    let page = text(html(&run(vec![solution(
        "{{script}}",
        &[Verdict::Accepted],
    )])));
    assert!(page.contains(r#""id":"{{script}}""#));
}

#[test]
fn every_format_marks_an_incomplete_run() {
    for complete in [true, false] {
        let result = RunResult {
            complete,
            ..mixed_run()
        };
        let files = [junit, csv, html].map(|write| text(write(&result)));
        for report in files
            .into_iter()
            .chain([annotations(&result), github_summary(&result)])
        {
            assert_eq!(report.contains(INCOMPLETE), !complete);
        }
    }
}
