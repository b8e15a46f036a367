//! The commands. Each turns its flags into calls to the layers below, has `report` draw what comes
//! back, and returns an exit code.
//!
//! Each command has a module of its name, with an `Args` that clap fills in. Start with `run`.
//! `debugger` is a part of `exec`, and `help` lays out `judge --help`. The other modules are shared:
//! `flags`, `exit`, `loading`, `source` (one source file), `contest` (the problems of a contest),
//! `listing` (a problem's files), `recorded` (the end of a heuristic run), and `reports` and
//! `destination` (where reports go).

mod add;
mod build;
mod bundle;
mod check;
mod compare;
mod contest;
mod debugger;
mod destination;
mod doctor;
mod exec;
mod exit;
mod export;
mod flags;
mod format;
mod generate;
mod help;
mod listen;
mod listing;
mod loading;
mod merge;
mod mutate;
mod new;
mod recorded;
mod reports;
mod run;
mod source;
mod statement;
mod stress;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::report::{self, events};
use exit::{COULD_NOT_JUDGE, CommandResult};
use judge_base::model::paths::show_relative_to;
use judge_base::model::{Audit, Error, Mutation, RunResult};
use judge_base::sys::{env, interrupt};

/// Builds competitive-programming solutions, runs them in a sandbox and explains their failures.
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  judge run            judge every problem here
  judge run a.cpp      judge one file on the cases beside it
  judge help run       a command's flags and examples

Exit codes: 0 all as expected, 1 a surprise, 2 could not judge, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        display_order = 900
    )]
    color: clap::ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Exec(exec::Args),
    Build(build::Args),
    Bundle(Box<bundle::Args>),
    New(new::Args),
    Add(add::Args),
    Gen(generate::Args),
    Check(check::Args),
    Stress(Box<stress::Args>),
    Mutate(mutate::Args),
    Format(format::Args),
    Statement(statement::Args),
    Export(export::Args),
    Listen(listen::Args),
    Merge(merge::Args),
    Compare(compare::Args),
    /// Show toolchains, the cache, and what the sandbox can enforce here
    #[command(after_help = "Examples:\n  judge doctor")]
    Doctor,
    /// Print a shell's completion script
    #[command(after_help = "\
Examples:
  judge completions bash > ~/.local/share/bash-completion/completions/judge
  judge completions fish > ~/.config/fish/completions/judge.fish")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the JSON Schema of problem.toml, of --events, or of a JSON report
    #[command(after_help = "Examples:\n  judge schema problem > problem.schema.json")]
    Schema {
        of: SchemaKind,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum SchemaKind {
    Problem,
    Results,
    Findings,
    Mutants,
    Events,
    Comparison,
}

pub fn main() -> u8 {
    let mut matches = help::with_groups(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit());
    match cli.color {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    if let Some(level) = env::variable("JUDGE_LOG") {
        report::start_log(&level.to_string_lossy());
    }
    if let Ok(here) = env::working_folder() {
        show_relative_to(here);
    }
    // `add` first waits for typed input, which Ctrl-C should simply end. It catches interruptions
    // later.
    if !matches!(cli.command, Command::Add(_)) {
        interrupt::catch_interruptions();
    }
    let code = exit_code(run(cli.command));
    events::end(code);
    code
}

/// Runs a command within another one, as if it had been typed.
fn run_words(words: impl IntoIterator<Item = OsString>) {
    let parsed = Cli::try_parse_from(words).map_err(|cause| Error::new(cause).into());
    exit_code(parsed.and_then(|cli| run(cli.command)));
}

/// Prints the command's errors, if it ended with any.
fn exit_code(exit: CommandResult) -> u8 {
    if interrupt::interrupted() {
        return interrupt::INTERRUPTED_EXIT;
    }
    exit.unwrap_or_else(|errors| {
        errors.iter().for_each(report::print_error);
        COULD_NOT_JUDGE
    })
}

fn run(command: Command) -> CommandResult {
    match command {
        Command::Run(args) => args.run(),
        Command::Exec(args) => args.run(),
        Command::Build(args) => args.run(),
        Command::Bundle(args) => args.run(),
        Command::New(args) => args.run(),
        Command::Add(args) => args.run(),
        Command::Gen(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Stress(args) => args.run(),
        Command::Mutate(args) => args.run(),
        Command::Format(args) => args.run(),
        Command::Statement(args) => args.run(),
        Command::Export(args) => args.run(),
        Command::Listen(args) => args.run(),
        Command::Merge(args) => args.run(),
        Command::Compare(args) => args.run(),
        Command::Doctor => doctor::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            destination::print(&script)?;
            Ok(0)
        }
        Command::Schema { of } => {
            destination::print(format!("{:#}\n", schema(of).as_value()).as_bytes())?;
            Ok(0)
        }
    }
}

fn schema(kind: SchemaKind) -> schemars::Schema {
    match kind {
        SchemaKind::Problem => judge_layouts::native::schema(),
        SchemaKind::Results => schemars::schema_for!(RunResult),
        SchemaKind::Mutants => schemars::schema_for!(Mutation),
        SchemaKind::Findings => schemars::schema_for!(Audit),
        SchemaKind::Comparison => schemars::schema_for!(crate::compare::Comparison),
        SchemaKind::Events => schemars::generate::SchemaSettings::default()
            .for_serialize()
            .into_generator()
            .into_root_schema_for::<events::StreamEvent>(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_help_gives_each_command_one_line_that_fits() {
        let help = help::with_groups(Cli::command()).render_help().to_string();
        for command in Cli::command().get_subcommands() {
            let start = format!("  {} ", command.get_name());
            let lines: Vec<_> = help
                .lines()
                .filter(|line| line.starts_with(&start))
                .collect();
            assert!(
                matches!(lines[..], [line] if line.len() <= 100),
                "{start}: {lines:?}"
            );
        }
    }
}
