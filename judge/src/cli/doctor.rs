//! `judge doctor`: shows the toolchains, the sandbox's features, and the machine.

use super::exit::CommandResult;
use super::loading::open_loader;
use crate::report::{Mark, Stream, print_advice, print_bad, print_good, print_line};
use judge_base::cache::Cache;
use judge_base::model::Language;
use judge_base::model::paths::display_path;
use judge_base::model::text::count;
use judge_base::model::units::{MIB, show_size};
use judge_base::sys::{SYSTEM, env, machine, process};
use judge_compile::Toolchains;
use judge_exec::{HAS_SANDBOX, sandbox_features};
use judge_layouts::config_files;

pub fn run() -> CommandResult {
    let here = env::working_folder()?;
    let (cache, mut loader) = open_loader()?;
    let languages = loader.languages(&here)?;
    print_line("Languages");
    print_languages(&languages.0, &Toolchains::new(cache.clone()));
    for file in config_files(&here) {
        print_good(&format!("with the settings in {}", display_path(&file)));
    }
    print_line("");
    print_sandbox();
    print_line("");
    print_machine(&cache);
    Ok(0)
}

fn print_languages(languages: &[Language], toolchains: &Toolchains) {
    let widths = languages.iter().map(|language| language.name.len());
    let width = widths.max().unwrap_or(0);
    // Some compilers are slow to print their version, so all are asked at once.
    let described: Vec<_> = std::thread::scope(|scope| {
        let ask = |language| scope.spawn(move || describe(language, toolchains));
        let threads: Vec<_> = languages.iter().map(ask).collect();
        Vec::from_iter(threads.into_iter().filter_map(|thread| thread.join().ok()))
    });
    for (Language { name, .. }, (mark, text)) in languages.iter().zip(described) {
        let text = text.replace('\n', &format!("\n{:width$}  ", ""));
        Stream::Stdout.print_item(mark, &format!("{name:width$}  {text}"));
    }
}

fn print_sandbox() {
    let kernel = machine::describe().kernel;
    print_line(&format!("Sandbox, on {SYSTEM} {kernel}"));
    if !HAS_SANDBOX {
        print_advice(
            "there is none: limits hold, but programs can use your files and the network\njudge other people's code on Linux",
        );
    }
    for feature in sandbox_features() {
        let (guards, needs) = (feature.guards, feature.needs);
        if feature.available {
            print_good(&format!("guards {guards} ({needs})"));
        } else {
            print_bad(&format!("cannot guard {guards}: it needs {needs}"));
        }
    }
}

fn print_machine(cache: &Cache) {
    print_line("Machine");
    let jobs = count(machine::default_jobs(256 * MIB), "job");
    let cpu = machine::describe().cpu;
    print_good(&format!("{cpu}: {jobs} by default"));
    if let Some(size) = process::stack_ceiling().map(show_size) {
        print_advice(&format!("the stack cannot grow past {size} (ulimit -Hs)"));
    }
    let root = cache.root.display();
    let [used, capacity] = [cache.size(), cache.capacity].map(show_size);
    print_good(&format!("cache in {root}: {used} of {capacity}"));
}

fn describe(language: &Language, toolchains: &Toolchains) -> (Mark, String) {
    if let Some(missing) = language.tools().find(|tool| toolchains.find(tool).is_err()) {
        return (Mark::Advice, format!("`{missing}` is not installed"));
    }
    let first = language.tools().find_map(|tool| toolchains.find(tool).ok());
    let place = first.map_or(String::new(), |tool| tool.path.display().to_string());
    let version = toolchains.version(language);
    // A tool that tells no version may be only a stub, as `javac` is on a Mac without a JDK.
    match version {
        Some(version) => (Mark::Good, format!("{version}\n{place}")),
        None => (Mark::Advice, format!("version unknown\n{place}")),
    }
}
