//! `judge new`.

use std::sync::Arc;

use super::exit::CommandResult;
use crate::author::{STARTER_LANGUAGES, scaffold};
use crate::compile::{Cache, Toolchains};
use crate::formats::Loader;
use crate::model::paths::display_path;
use crate::model::text::shell_word;
use crate::report::{self, Mark};
use crate::sys::env;

/// Create a problem that already passes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge new two-sum
  judge new round-1/a --language python")]
pub struct Args {
    /// The problem's id: its folder below problems/
    id: String,
    /// The reference solution's language [default: the first that is installed]
    #[arg(long, value_name = "NAME", value_parser = STARTER_LANGUAGES.map(|(name, ..)| name))]
    language: Option<String>,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let here = env::working_folder()?;
        let cache = Arc::new(Cache::open()?);
        let (languages, toolchains) = (
            Loader::new(cache.clone()).languages(&here)?,
            Toolchains::new(cache),
        );
        let is_wanted = |name: &str| match &self.language {
            Some(wanted) => wanted == name,
            None => languages
                .named(name)
                .is_some_and(|language| language.tools().all(|tool| toolchains.find(tool).is_ok())),
        };
        let (_, file, text) = STARTER_LANGUAGES
            .into_iter()
            .find(|(name, ..)| is_wanted(name))
            .unwrap_or(STARTER_LANGUAGES[0]);
        let written = scaffold(&here, self.id.trim_end_matches('/'), (file, text))?;
        report::print_line(&self.id);
        written
            .iter()
            .for_each(|path| report::print_item(Mark::Good, &display_path(path)));
        report::print_line("");
        report::print_line(&format!("try it: judge run -p {}", shell_word(&self.id)));
        Ok(0)
    }
}
