//! Bundling C and C++, and checking that the preprocessor makes the same of the bundle as of the
//! source.

use std::sync::Arc;

use judge_base::model::paths::name_of;
use judge_base::model::text::shorten;
use judge_base::model::{Language, Languages, Program, UserFlags};
use judge_exec::Cancelled;
use judge_source::{
    Comments, Joined, Preprocessor, Syntax, defines, encode, inline_headers, lexemes,
};

use super::preprocessed::Preprocessed;
use super::{BundleJob, alone};
use crate::builder::Builder;
use crate::command::flags;
use crate::compilation::BuildStyle;
use crate::error::BuildError;

/// The standards that are tried besides the user's own, each with its flag. The newest go by their
/// names as drafts, which more compilers know.
const C_STANDARDS: &[(&str, &str)] = &[("C99", "-std=gnu99"), ("C23", "-std=gnu2x")];
const CPP_STANDARDS: &[(&str, &str)] = &[
    ("C++11", "-std=gnu++11"),
    ("C++17", "-std=gnu++17"),
    ("C++23", "-std=gnu++2b"),
];

/// With these flags, the "binary" that a build makes is the preprocessor's output. Macros that
/// differ between any two builds get a fixed value, through `-Wp` since a bundle loses each `-D`.
const PREPROCESS: [&str; 4] = [
    "-E",
    "-dI",
    "-w",
    "-Wp,-D__DATE__=0,-D__TIME__=0,-D__TIMESTAMP__=0,-D__FILE_NAME__=0",
];
const WITHOUT_LINE_NUMBERS: &str = "-Wp,-D__LINE__=0";

/// Returns the bundle, and adds to `notes` what was checked.
pub fn bundle(job: &BundleJob, notes: &mut Vec<String>) -> Result<Joined, BuildError> {
    let (program, language) = (job.program, &job.snapshot.language);
    let site = SitePreprocessor::new(job);
    let source = site.preprocess(program, &[WITHOUT_LINE_NUMBERS])?;
    let preamble = preamble(&program.user_flags, source.built.language());
    let mut joined = inline_headers(&source, &source.main, &preamble, false)?;

    // Line numbers are kept only for code that asks for them itself, and not for `assert`.
    let mut flags = vec![WITHOUT_LINE_NUMBERS];
    if lexemes(&joined.text, Syntax::Cpp).contains(&"__LINE__") {
        if job.comments == Comments::Keep {
            joined = inline_headers(&source, &source.main, &preamble, true)?;
            flags.clear();
        } else {
            notes.push("without its comments and blank lines, __LINE__ has other values".into());
        }
    }
    joined.text = job.comments.apply(joined.text, Syntax::Cpp);
    joined.note_opened(&source.users_code());

    if joined.defect.is_some() {
        return Ok(joined);
    }

    let mut standards = vec![("with your flags", "")];
    if joined.text != source.read(&source.main)? || !joined.left_out.is_empty() {
        let is_c = language.extensions.iter().all(|extension| extension == "c");
        standards.extend(if is_c { C_STANDARDS } else { CPP_STANDARDS });
    }
    let bundle = alone(program, encode(&joined.text));
    let mut compared = Vec::new();
    for (name, standard) in standards {
        let flags = [&flags[..], &[standard]].concat();
        let source = match site.preprocess(program, &flags) {
            // The compiler or the source does not support this standard.
            Err(BuildError::Rejected(_)) => continue,
            source => source?,
        };
        if let Some(difference) = site.difference(&source, &bundle, &flags)? {
            let setting = if standard.is_empty() { "" } else { "as " };
            joined.refuse(&program.path, format!("{setting}{name}, {difference}"));
            return Ok(joined);
        }
        compared.push(name);
    }
    if let [own, others @ ..] = &compared[..]
        && !others.is_empty()
    {
        let others = others.join(", ");
        notes.push(format!(
            "it preprocesses like its source {own}, and as {others}"
        ));
    }
    Ok(joined)
}

/// The lines that stand for the flags which a site will not have: each `-D` of the command line,
/// and each `-include`.
fn preamble(user_flags: &UserFlags, language: &Language) -> String {
    let mut text = String::new();
    for (name, value) in &user_flags.defines {
        text += &format!("#define {name} {}\n", value.as_deref().unwrap_or("1"));
    }
    text += &defines(&user_flags.words);
    let mut words = language.build.iter();
    while let Some(word) = words.next() {
        let header = match word.strip_prefix("-include") {
            Some("") => words.next().map(String::as_str),
            joined => joined,
        };
        if let Some(header) = header {
            text += &format!("#include \"{header}\"\n");
        }
    }
    text
}

/// Runs the preprocessor as a site would: without the macros that `judge.toml` defines.
struct SitePreprocessor<'a> {
    builder: &'a Builder,
    languages: Languages,
    cancelled: Cancelled<'a>,
}

impl<'a> SitePreprocessor<'a> {
    fn new(job: &BundleJob<'a>) -> Self {
        let mut languages = job.languages.clone();
        for language in &mut languages.0 {
            flags::drop_defines(language);
            language.precompile.clear();
            language.static_flags.clear();
        }
        Self {
            builder: job.builder,
            languages,
            cancelled: job.cancelled,
        }
    }

    fn preprocess(&self, program: &Program, more: &[&str]) -> Result<Preprocessed<'a>, BuildError> {
        let mut program = program.clone();
        // These come after the user's own flags, and so win.
        let words = PREPROCESS
            .iter()
            .chain(more)
            .filter(|word| !word.is_empty());
        let user_flags = Arc::make_mut(&mut program.user_flags);
        user_flags.words.extend(words.map(|word| word.to_string()));
        let (builder, style) = (self.builder, BuildStyle::QuickToBuild);
        let built = builder.build(&self.languages, &program, style, self.cancelled)?;
        Ok(Preprocessed::read(built, builder.enforced_boundaries())?)
    }

    /// Says how the bundle differs from the `source`, which was preprocessed with the same flags.
    fn difference(
        &self,
        source: &Preprocessed,
        bundle: &Program,
        flags: &[&str],
    ) -> Result<Option<String>, BuildError> {
        let bundle = match self.preprocess(bundle, flags) {
            Err(BuildError::Rejected(message)) => {
                return Ok(Some(format!("the bundle does not build alone:\n{message}")));
            }
            bundle => bundle?,
        };
        if let Some(header) = bundle.any_header() {
            return Ok(Some(format!("the bundle still needs {}", name_of(header))));
        }
        Ok(source.first_difference(&bundle).map(|excerpts| {
            let [source, bundle] = excerpts.map(|excerpt| shorten(&excerpt, 60));
            format!("the source has `{source}` where the bundle has `{bundle}`")
        }))
    }
}
