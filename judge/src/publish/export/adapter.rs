//! Packs an interactor and checkers of any protocol as the one program that a target calls.
//!
//! A *target* is a contest system, and a *protocol* is how it passes files to a checker and reads
//! the verdict.
//!
//! `adapter.cpp` translates between the protocols. This module gives it its settings, and a `build`
//! script that makes `run`: a shell script followed by a tar archive of all the built programs.

use super::build_folder::{BUILT, BuildFolder, Linking};
use super::context::ExportContext;
use judge_base::model::Protocol;
use judge_compile::Portable;
use judge_layouts::export::FileMap;

/// A checker or an interactor.
pub struct JudgingProgram {
    pub program: Portable,
    pub protocol: Protocol,
}

/// The sources of the adapter around `programs`, of which an interactor must be the first.
/// `fixed_args` are compiled in, for a target that passes no arguments.
pub fn sources(
    context: &ExportContext,
    programs: &[JudgingProgram],
    fixed_args: &[String],
) -> FileMap {
    let target = &context.target;
    // A target that builds no checker gets an executable, which must run on another machine.
    let (linking, link_flags) = if target.builds_checker {
        (Linking::Dynamic, "")
    } else {
        (Linking::Static, " -static -s")
    };
    let mut folder = BuildFolder::new(linking);
    let settings = settings_header(context, programs, fixed_args);
    folder.add_file("run-header.txt", run_header(target.protocol).as_bytes());
    folder.add_file("adapter.cpp", include_bytes!("adapter.cpp"));
    folder.add_file("adapter-settings.h", settings.as_bytes());
    // The adapter only starts programs, so optimising it would gain nothing.
    let compile = format!("g++ -std=c++17{link_flags} -o {BUILT}/adapter adapter.cpp");
    folder.add_command(&compile);
    for (position, judging) in programs.iter().enumerate() {
        folder.add_program(&program_name(context, programs, position), &judging.program);
    }
    // Some compilers leave their cache beside the programs. The options of `tar` give the archive
    // the same bytes, whoever makes it and whenever.
    folder.add_command(&format!(
        "
rm -rf {BUILT}/cache
cp run-header.txt run
tar -cf - --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=755 -C {BUILT} \
$(LC_ALL=C ls {BUILT}) >>run
chmod +x run
rm -rf {BUILT}"
    ));
    folder.into_files()
}

/// The name of a program's folder, which the adapter also uses in its messages. Several checkers
/// are told apart by their position among all the programs.
fn program_name(context: &ExportContext, programs: &[JudgingProgram], position: usize) -> String {
    let interactors = usize::from(context.is_interactive());
    if position < interactors {
        "interactor".to_owned()
    } else if programs.len() == interactors + 1 {
        "checker".to_owned()
    } else {
        format!("checker{position}")
    }
}

/// The adapter's `enum class Protocol` has the same names as ours.
fn settings_header(
    context: &ExportContext,
    programs: &[JudgingProgram],
    fixed_args: &[String],
) -> String {
    let mut entries = Vec::new();
    for (position, JudgingProgram { protocol, .. }) in programs.iter().enumerate() {
        let name = program_name(context, programs, position);
        entries.push(format!("{{\"{name}\", Protocol::{protocol:?}}}"));
    }
    let arguments: Vec<_> = fixed_args.iter().map(|word| c_string(word)).collect();
    format!(
        "const Protocol HOST = Protocol::{:?};
const bool IS_INTERACTIVE = {};
const bool IS_SCORED = {};
const bool SKIPS_UNSCORED_CASES = {};
const std::vector<Program> PROGRAMS = {{{}}};
const std::vector<std::string> FIXED_ARGUMENTS = {{{}}};
",
        context.target.protocol,
        context.is_interactive(),
        context.problem.is_scored(),
        context.target.skips_unscored_cases,
        entries.join(", "),
        arguments.join(", ")
    )
}

/// The start of `run`, which unpacks the rest. CMS and DOMjudge move `run` away from the other
/// files, so it has to hold all that it needs.
fn run_header(protocol: Protocol) -> String {
    // The ICPC protocol promises only that the feedback folder, the third argument, can be written.
    let template = match protocol {
        Protocol::Icpc => r#" "$3/XXXXXX""#,
        _ => "",
    };
    // The script has seven lines, so `tail -n +8` gives the archive.
    format!(
        r#"#!/bin/sh
here=$(mktemp -d{template}) || exit 1
tail -n +8 "$0" | tar -xmf - --no-same-owner --no-same-permissions -C "$here" && "$here/adapter" "$@"
code=$?
rm -rf "$here"
exit $code
# A tar archive follows.
"#
    )
}

/// A C string literal, with every unusual byte as an octal escape.
fn c_string(word: &str) -> String {
    let mut escaped = String::new();
    for byte in word.bytes() {
        if byte.is_ascii_alphanumeric() || b"_-=.".contains(&byte) {
            escaped.push(char::from(byte));
        } else {
            escaped += &format!("\\{byte:03o}");
        }
    }
    format!("\"{escaped}\"")
}
