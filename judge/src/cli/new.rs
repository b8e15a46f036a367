//! `judge new`: creates a problem through `setter`, or a source file from the user's template.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::exit::{self, CommandResult};
use super::flags::RunningFlags;
use crate::report::{self, Mark};
use crate::setter::{self, ProblemKind, STARTER_LANGUAGES};
use judge_base::cache::Cache;
use judge_base::model::Error;
use judge_base::model::paths::{display_path, extension_of, stem_of};
use judge_base::sys::write::{self, Existing};
use judge_base::sys::{env, shell};
use judge_compile::Toolchains;
use judge_layouts::{
    Loader, Overrides, Template, companion, listen_settings, load_named, source_files,
};

/// Create a problem that already passes, or a source file from your template
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge new two-sum
  judge new round-1/a --language python
  judge new paths --kind subtasks
  judge new --file b.cpp")]
pub struct Args {
    /// The problem's id: its folder below problems/
    #[arg(required_unless_present = "file")]
    id: Option<String>,
    /// Make this source file instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["id", "language", "kind"])]
    file: Option<PathBuf>,
    /// Start it from this file [default: ~/.config/judge/template.EXT]
    #[arg(long, value_name = "FILE", requires = "file")]
    template: Option<PathBuf>,
    /// The language of its programs [default: the first that is installed]
    #[arg(long, value_name = "NAME", value_parser = STARTER_LANGUAGES.map(|(name, ..)| name))]
    language: Option<String>,
    /// What kind of problem it is [default: plain]
    #[arg(long, value_name = "KIND")]
    kind: Option<ProblemKind>,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let here = env::working_folder()?;
        let Some(id) = &self.id else {
            return self.new_source(&here);
        };
        let cache = Arc::new(Cache::open()?);
        let (languages, toolchains) = (
            Loader::new(cache.clone()).languages(&here)?,
            Toolchains::new(cache.clone()),
        );
        let is_wanted = |name: &str| match &self.language {
            Some(wanted) => wanted == name,
            None => languages
                .named(name)
                .is_some_and(|language| language.tools().all(|tool| toolchains.find(tool).is_ok())),
        };
        let language = STARTER_LANGUAGES
            .into_iter()
            .position(|(name, _)| is_wanted(name))
            .unwrap_or(0);
        let kind = self.kind.unwrap_or_default();
        let written = setter::create_problem(&here, id.trim_end_matches('/'), kind, language)?;
        report::print_line(id);
        for path in &written {
            report::print_item(Mark::Good, &display_path(path));
        }
        let code = if kind == ProblemKind::Plain {
            0
        } else {
            self.generate(cache, &written[0])?
        };
        report::print_line("");
        report::print_line(&format!("try it: judge run -p {}", shell::word(id)));
        if source_files::looks_like_source(Path::new(id)) {
            report::print_warning(format!(
                "this made a whole problem named {id}; `judge new --file {}` makes a source file",
                shell::word(id)
            ));
        }
        Ok(code)
    }

    /// Generates the new problem's cases, without which it would not pass.
    fn generate(&self, cache: Arc<Cache>, manifest: &Path) -> CommandResult {
        let problem = load_named(
            &mut Loader::new(cache.clone()),
            &manifest.to_string_lossy(),
            &Overrides::default(),
        )?;
        let session = self
            .running
            .session(cache, std::slice::from_ref(&problem), false)?;
        Ok(exit::conclude(&setter::generate(
            &session, &problem, false,
        )?))
    }

    fn new_source(&self, here: &Path) -> CommandResult {
        let file = &here.join(self.file.clone().unwrap_or_default());
        if !source_files::is_source(
            file,
            &*Loader::new(Arc::new(Cache::open()?)).languages(here)?,
        ) {
            return Err(
                Error::at(file, "not a name for a source file of any known language").into(),
            );
        }
        let extension = extension_of(file);
        let configured = listen_settings(here)?
            .template
            .filter(|template| extension_of(template) == extension);
        let template = Template::find(self.template.clone().or(configured), Some(&extension))?;
        let (title, url) = companion::title_and_url(file).unwrap_or((stem_of(file), String::new()));
        let text = template
            .as_ref()
            .map(|template| template.filled(&title, &url))
            .unwrap_or_default();
        write::write([(file, text.as_slice(), Existing::Refuse)])?;
        report::print_item(Mark::Good, &display_path(file));
        if template.is_none() {
            let place = env::config_folder()
                .unwrap_or_default()
                .join(format!("template.{extension}"));
            report::print_item(
                Mark::Advice,
                &format!("it is empty, since there is no {}", display_path(&place)),
            );
        }
        Ok(0)
    }
}
