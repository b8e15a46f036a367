//! `judge doctor`.

use std::path::Path;
use std::sync::Arc;

use super::Exit;
use crate::build::{Cache, Toolchains};
use crate::exec::{machine, sandbox_features};
use crate::load::{Loader, config_files};
use crate::model::text::{count, display_path};
use crate::model::units::{MIB, show_size};
use crate::model::{Context, Language};
use crate::report::{Mark, print_item, print_line};

pub fn run() -> Exit {
    let here = std::env::current_dir().at(Path::new("."))?;
    let cache = Arc::new(Cache::open()?);
    let (languages, toolchains) = (
        Loader::new(cache.clone()).languages(&here)?,
        Toolchains::new(cache.clone()),
    );
    print_line("Languages");
    let width = languages
        .0
        .iter()
        .map(|language| language.name.len())
        .max()
        .unwrap_or(0);
    let described: Vec<_> = std::thread::scope(|scope| {
        let asked: Vec<_> = languages
            .0
            .iter()
            .map(|language| scope.spawn(|| describe(language, &toolchains)))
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
    for file in config_files(&here) {
        print_item(
            Mark::Good,
            &format!("with the settings in {}", display_path(&file)),
        );
    }

    print_line("");
    print_line(&format!("Sandbox, on Linux {}", machine::describe().kernel));
    for feature in sandbox_features() {
        match feature.available {
            true => print_item(
                Mark::Good,
                &format!("guards {} ({})", feature.guards, feature.needs),
            ),
            false => print_item(
                Mark::Bad,
                &format!(
                    "cannot guard {}: it needs {}",
                    feature.guards, feature.needs
                ),
            ),
        }
    }
    print_line("");
    print_line("Machine");
    let jobs = count(machine::default_jobs(256 * MIB), "job");
    print_item(
        Mark::Good,
        &format!("{}: {jobs} by default", machine::describe().cpu),
    );
    if let Some(ceiling) = machine::stack_ceiling() {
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
    Ok(0)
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
