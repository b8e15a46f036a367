//! `judge doctor`: shows the toolchains, the sandbox's features, and the machine.

use std::sync::Arc;

use super::exit::CommandResult;
use crate::report::{Mark, print_item, print_line};
use judge_base::cache::Cache;
use judge_base::model::paths::display_path;
use judge_base::model::text::count;
use judge_base::model::units::{MIB, show_size};
use judge_base::model::{Language, Languages};
use judge_base::sys::{SYSTEM, env, machine, process};
use judge_compile::Toolchains;
use judge_exec::{HAS_SANDBOX, sandbox_features};
use judge_layouts::{Loader, config_files};

pub fn run() -> CommandResult {
    let here = env::working_folder()?;
    let cache = Arc::new(Cache::open()?);
    let languages = Loader::new(cache.clone()).languages(&here)?;
    print_line("Languages");
    print_languages(&languages, &Toolchains::new(cache.clone()));
    for file in config_files(&here) {
        print_item(
            Mark::Good,
            &format!("with the settings in {}", display_path(&file)),
        );
    }
    print_line("");
    print_sandbox();
    print_line("");
    print_machine(&cache);
    Ok(0)
}

fn print_languages(languages: &Languages, toolchains: &Toolchains) {
    let width = languages
        .0
        .iter()
        .map(|language| language.name.len())
        .max()
        .unwrap_or(0);
    // Some compilers are slow to print their version, so all are asked at once.
    let described: Vec<_> = std::thread::scope(|scope| {
        let asked: Vec<_> = languages
            .0
            .iter()
            .map(|language| scope.spawn(|| describe(language, toolchains)))
            .collect();
        asked
            .into_iter()
            .filter_map(|thread| thread.join().ok())
            .collect()
    });
    for (language, (mark, text)) in languages.0.iter().zip(described) {
        print_item(
            mark,
            &format!(
                "{:width$}  {}",
                language.name,
                text.replace('\n', &format!("\n{:width$}  ", ""))
            ),
        );
    }
}

fn print_sandbox() {
    print_line(&format!(
        "Sandbox, on {SYSTEM} {}",
        machine::describe().kernel
    ));
    if !HAS_SANDBOX {
        print_item(
            Mark::Advice,
            "there is none: limits hold, but programs can use your files and the network\njudge other people's code on Linux",
        );
    }
    for feature in sandbox_features() {
        if feature.available {
            print_item(
                Mark::Good,
                &format!("guards {} ({})", feature.guards, feature.needs),
            );
        } else {
            print_item(
                Mark::Bad,
                &format!(
                    "cannot guard {}: it needs {}",
                    feature.guards, feature.needs
                ),
            );
        }
    }
}

fn print_machine(cache: &Cache) {
    print_line("Machine");
    let jobs = count(machine::default_jobs(256 * MIB), "job");
    print_item(
        Mark::Good,
        &format!("{}: {jobs} by default", machine::describe().cpu),
    );
    if let Some(ceiling) = process::stack_ceiling() {
        print_item(
            Mark::Advice,
            &format!(
                "the stack cannot grow past {} (ulimit -Hs)",
                show_size(ceiling)
            ),
        );
    }
    print_item(
        Mark::Good,
        &format!(
            "cache in {}: {} of {}",
            cache.root.display(),
            show_size(cache.size()),
            show_size(cache.capacity)
        ),
    );
}

fn describe(language: &Language, toolchains: &Toolchains) -> (Mark, String) {
    if let Some(missing) = language.tools().find(|tool| toolchains.find(tool).is_err()) {
        return (Mark::Advice, format!("`{missing}` is not installed"));
    }
    let first = language
        .tools()
        .next()
        .and_then(|tool| toolchains.find(tool).ok());
    let place = first
        .map(|tool| tool.path.display().to_string())
        .unwrap_or_default();
    let version = toolchains
        .version(language)
        .unwrap_or("version unknown".to_owned());
    (Mark::Good, format!("{version}\n{place}"))
}
