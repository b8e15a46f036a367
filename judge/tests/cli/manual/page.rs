//! Reads a guide as the steps that its reader takes.
//!
//! `sh` and `console` blocks hold commands. A word after a block's language says more, and is
//! invisible on the rendered page:
//!
//! | Word | Meaning |
//! |---|---|
//! | `file=PATH` | The reader writes this block to that file |
//! | `exit=N` | The block's last command exits with `N`. Every other command exits with 0 |
//! | `output=SOURCE` | The shown output is from material that a test lacks, so only exit codes count |
//! | `skip=REASON` | A test cannot run the block's commands. The reason takes the rest of the line |

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

#[derive(Debug, PartialEq)]
pub enum Step {
    Write {
        path: String,
        text: String,
    },
    Run {
        command: String,
        shown: Vec<String>,
        exit: i32,
    },
    Skip {
        command: String,
        reason: String,
    },
}

pub fn steps(markdown: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut events = Parser::new(markdown);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) = event {
            let mut text = String::new();
            while let Some(Event::Text(part)) = events.next() {
                text.push_str(&part);
            }
            steps.extend(steps_of_block(&label, text));
        }
    }
    steps
}

fn steps_of_block(label: &str, text: String) -> Vec<Step> {
    let (language, mark) = label.split_once(' ').unwrap_or((label, ""));
    let mut commands = commands(language, &text);
    let last_exit = match mark.split_once('=') {
        Some(("file", path)) => {
            let path = path.to_owned();
            return vec![Step::Write { path, text }];
        }
        Some(("skip", reason)) if !reason.is_empty() => {
            let skip = |(command, _)| Step::Skip {
                command,
                reason: reason.to_owned(),
            };
            return commands.into_iter().map(skip).collect();
        }
        Some(("output", _)) => {
            commands.iter_mut().for_each(|(_, shown)| shown.clear());
            0
        }
        Some(("exit", code)) => code.parse().expect("an exit code"),
        None if mark.is_empty() => 0,
        _ => panic!("unknown mark `{mark}`"),
    };
    let mut steps: Vec<_> = commands
        .into_iter()
        .map(|(command, shown)| Step::Run {
            command,
            shown,
            exit: 0,
        })
        .collect();
    if let Some(Step::Run { exit, .. }) = steps.last_mut() {
        *exit = last_exit;
    }
    steps
}

/// Each command of a block, with the lines of output that are shown below it.
fn commands(language: &str, text: &str) -> Vec<(String, Vec<String>)> {
    let mut commands = Vec::new();
    for line in text.lines() {
        match (language, line.strip_prefix("$ ")) {
            ("sh", _) => commands.push((line.to_owned(), Vec::new())),
            ("console", Some(command)) => commands.push((command.to_owned(), Vec::new())),
            ("console", None) => {
                let (_, shown) = commands.last_mut().expect("a command before its output");
                shown.push(line.to_owned());
            }
            // A command under another label would be passed over in silence.
            (_, command) => assert!(
                command.is_none() && !line.starts_with("judge "),
                "`{line}` belongs in an `sh` or a `console` block"
            ),
        }
    }
    commands
}

#[test]
fn marks_say_what_becomes_of_a_block() {
    let page = "```py file=a.py\npass\n```\n\
        ```console exit=1\n$ true\n$ false\nno\n```\n\
        ```sh skip=it waits\njudge listen\n```\n";
    let run = |command: &str, shown, exit| Step::Run {
        command: command.into(),
        shown,
        exit,
    };
    let expected = [
        Step::Write {
            path: "a.py".into(),
            text: "pass\n".into(),
        },
        run("true", vec![], 0),
        run("false", vec!["no".into()], 1),
        Step::Skip {
            command: "judge listen".into(),
            reason: "it waits".into(),
        },
    ];
    assert_eq!(steps(page), expected);
}
