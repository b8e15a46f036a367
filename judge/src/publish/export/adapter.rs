//! An interactor and checkers of any protocol as the one program that a target calls. `adapter.cpp` translates.

use super::kit::{BUILT, Kit};
use judge_base::model::{Problem, Protocol};
use judge_compile::Portable;
use judge_layouts::shipment::{Files, Target};

pub struct Decider {
    pub program: Portable,
    pub protocol: Protocol,
}

/// `run` unpacks all that it needs from itself, since CMS and DOMjudge take it away from the rest. An ICPC tool
/// promises only that the feedback folder can be written.
fn run_header(is_cms: bool) -> String {
    let place = if is_cms { "" } else { r#" "$3/XXXXXX""# };
    format!(
        r#"#!/bin/sh
here=$(mktemp -d{place}) || exit 1
tail -n +8 "$0" | tar -xmf - --no-same-owner --no-same-permissions -C "$here" && "$here/adapter" "$@"
code=$?
rm -rf "$here"
exit $code
# A tar archive follows.
"#
    )
}

/// The archive has the same bytes whoever makes it.
fn packing_commands() -> String {
    format!("
rm -rf {BUILT}/cache
cp run-header.txt run
tar -cf - --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=755 -C {BUILT} $(LC_ALL=C ls {BUILT}) >>run
chmod +x run
rm -rf {BUILT}")
}

fn c_string(word: &str) -> String {
    let spelled = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"_-=.".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("\\{byte:03o}")
        }
    };
    format!("\"{}\"", word.bytes().map(spelled).collect::<String>())
}

/// The interactor comes first. `fixed_args` are for a target that passes none.
pub fn adapted(
    problem: &Problem,
    target: Target,
    deciders: &[Decider],
    fixed_args: &[String],
) -> Files {
    let (is_cms, is_interactive) = (target == Target::Cms, problem.task().interactor().is_some());
    let role = |position: usize| match position {
        0 if is_interactive => "interactor".to_owned(),
        _ if deciders.len() - usize::from(is_interactive) == 1 => "checker".to_owned(),
        _ => format!("checker{position}"),
    };
    let programs = deciders.iter().enumerate().map(|(position, decider)| {
        format!(
            "{{\"{}\", Protocol::{:?}}}",
            role(position),
            decider.protocol
        )
    });
    let settings = format!(
        "const Protocol HOST = Protocol::{};
const bool IS_INTERACTIVE = {is_interactive};
const bool IS_SCORED = {};
const std::vector<Program> PROGRAMS = {{{}}};
const std::vector<std::string> FIXED_ARGUMENTS = {{{}}};
",
        if is_cms { "Cms" } else { "Icpc" },
        problem.is_scored(),
        Vec::from_iter(programs).join(", "),
        Vec::from_iter(fixed_args.iter().map(|word| c_string(word))).join(", ")
    );
    let mut kit = Kit::new();
    kit.file("run-header.txt", run_header(is_cms).as_bytes());
    kit.file("adapter.cpp", include_bytes!("adapter.cpp"));
    kit.file("adapter-settings.h", settings.as_bytes());
    kit.line(&format!(
        "g++ -O1 -std=c++17{} -o {BUILT}/adapter adapter.cpp",
        if is_cms { " -static -s" } else { "" }
    ));
    for (position, decider) in deciders.iter().enumerate() {
        kit.program(&role(position), &decider.program, is_cms);
    }
    kit.line(&packing_commands());
    kit.finish(None)
}
