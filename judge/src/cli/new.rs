//! `judge new`: creates a problem through `setter`, or a source file from the user's template.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::exit::{self, CommandResult};
use super::flags::RunningFlags;
use super::loading::{open_loader, without_tools};
use crate::report;
use crate::setter::{self, ProblemKind, STARTER_LANGUAGES};
use judge_base::cache::Cache;
use judge_base::model::Error;
use judge_base::model::paths::{display_path, extension_of, stem_of};
use judge_base::sys::write::{self, Existing};
use judge_base::sys::{env, shell};
use judge_compile::Toolchains;
use judge_layouts::{
    Loader, Overrides, Template, ToolKind, companion, listen_settings, load_around, load_named,
    rules_file, source_files,
};

/// Create a problem that already passes, or a source file from your template
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge new two-sum
  judge new round-1/a --language python
  judge new paths --kind subtasks
  judge new --file b.cpp
  judge new b.cpp --kind checker    a checker to fill in, for the problem that b.cpp solves")]
pub struct Args {
    /// The problem's id: its folder below problems/; or a source that needs a checker or an interactor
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
        let (cache, mut loader) = open_loader()?;
        let languages = loader.languages(&here)?;
        let toolchains = Toolchains::new(cache.clone());
        let source = here.join(id);
        let is_source = source.is_file() && source_files::is_source(&source, &languages);
        let is_flat_problem = is_source || rules_file::file_named(&here, id).is_file();
        let tool = match self.kind {
            Some(ProblemKind::Checker) if is_flat_problem => Some(ToolKind::Checker),
            Some(ProblemKind::Interactive) if is_flat_problem => Some(ToolKind::Interactor),
            _ => None,
        };
        let is_installed = |name: &str| {
            let language = languages.named(name);
            language.is_some_and(|it| it.tools().all(|tool| toolchains.find(tool).is_ok()))
        };
        if let Some(kind) = tool {
            let language = self.starter_language(Some(&extension_of(&source)), &is_installed);
            let problem = load_around(&mut loader, &source, &without_tools())?;
            let (path, findings) = setter::create_tool(&problem, kind, language)?;
            let code = exit::conclude(&findings);
            report::print_note(&format!("now fill in {}", display_path(&path)));
            return Ok(code);
        }
        let language = self.starter_language(None, &is_installed);
        self.new_problem(&here, id, language, cache, &mut loader)
    }

    /// A position in `STARTER_LANGUAGES`: that of `--language`, or else of the language with this
    /// extension, or else of the first that is installed.
    fn starter_language(
        &self,
        extension: Option<&str>,
        is_installed: &dyn Fn(&str) -> bool,
    ) -> usize {
        let all = || STARTER_LANGUAGES.into_iter();
        all()
            .position(|(name, _)| Some(name) == self.language.as_deref())
            .or_else(|| all().position(|(_, own)| Some(own) == extension))
            .or_else(|| all().position(|(name, _)| is_installed(name)))
            .unwrap_or(0)
    }

    fn new_problem(
        &self,
        here: &Path,
        id: &str,
        language: usize,
        cache: Arc<Cache>,
        loader: &mut Loader,
    ) -> CommandResult {
        let kind = self.kind.unwrap_or_default();
        let written = setter::create_problem(here, id.trim_end_matches('/'), kind, language)?;
        report::print_line(id);
        for path in &written {
            report::print_good(&display_path(path));
        }
        let mut code = 0;
        // Only the plain problem passes without generated cases.
        if kind != ProblemKind::Plain {
            let manifest = written[0].to_string_lossy();
            let problem = load_named(loader, &manifest, &Overrides::default())?;
            let problems = std::slice::from_ref(&problem);
            let session = self.running.session(cache, problems)?;
            let renews_answers = false;
            code = exit::conclude(&setter::generate(&session, &problem, renews_answers)?);
        }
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

    fn new_source(&self, here: &Path) -> CommandResult {
        let file = &here.join(self.file.clone().unwrap_or_default());
        let (_, mut loader) = open_loader()?;
        if !source_files::is_source(file, &*loader.languages(here)?) {
            let message = "not a name for a source file of any known language";
            return Err(Error::at(file, message).into());
        }
        let extension = extension_of(file);
        let configured = listen_settings(here)?
            .template
            .filter(|template| extension_of(template) == extension);
        let template = Template::find(self.template.clone().or(configured), Some(&extension))?;
        let (title, url) = companion::title_and_url(file).unwrap_or((stem_of(file), String::new()));
        let text = template.as_ref().map(|found| found.filled(&title, &url));
        let text = text.unwrap_or_default();
        write::write([(file, text.as_slice(), Existing::Refuse)])?;
        report::print_good(&display_path(file));
        if template.is_none() {
            let folder = env::config_folder().unwrap_or_default();
            let place = display_path(&folder.join(format!("template.{extension}")));
            report::print_advice(&format!("it is empty, since there is no {place}"));
        }
        Ok(0)
    }
}
