//! `judge statement`: a problem's Markdown, completed from the problem itself, as HTML or TeX.
//!
//! Start with `markdown`, which renders the author's text into blocks. Before the text is parsed,
//! `extract` takes out its comments and formulas. Afterwards, `dropped` and `literal` undo or refuse
//! what the parser has lost. The blocks that stand for `{{constraints}}`, `{{subtasks}}` and
//! `{{samples}}` are then filled in by `constraints` and `samples`. `html` puts statements on a
//! page, and `pdf` has a browser print that page. TeX is only for exports.

mod blocks;
mod constraints;
mod dropped;
mod extract;
mod glyphs;
mod html;
mod images;
mod limits;
mod literal;
mod markdown;
mod maths;
mod pdf;
mod samples;
#[cfg(test)]
mod tests;
mod tex;

use std::path::PathBuf;

use blocks::Block;
pub use html::{Cover, HtmlStatement, page};
use images::TexImage;
use limits::{MAX_STATEMENT_BYTES, too_large};
use markdown::{Markup, Rendered, Source};
pub use pdf::Browser;
pub use samples::{only_shown, refuse_generated_shown_files, shown_file};

use judge_base::model::units::{show_size, show_time};
use judge_base::model::{
    Code, Error, Faults, Finding, Problem, Result, TimeLimit, ok_if_no_faults,
};
use judge_base::read;
use judge_engine::Session;

impl HtmlStatement {
    /// `letter` is the problem's in its contest, or empty.
    pub fn of(session: &Session, problem: &Problem, letter: &str) -> Result<Self, Faults> {
        let rendered = render(problem, Markup::Html)?;
        ok_if_no_faults(rendered.faults.clone(), ())?;
        let samples = samples::to_html(session, problem)?;
        let title = title_or(problem, || Some(rendered.heading.clone()?.plain));
        Ok(Self {
            letter: letter.to_owned(),
            title_html: rendered_title(&rendered, &title).unwrap_or(html::escaped(&title)),
            title,
            limits: limits(problem),
            body: body(&rendered, problem, Markup::Html, samples)?,
        })
    }
}

/// A statement for ICPC tools, which add the limits and the samples themselves.
pub struct TexStatement {
    pub text: String,
    pub images: Vec<TexImage>,
}

impl TexStatement {
    pub fn of(problem: &Problem, title: &str) -> Result<Self, Faults> {
        let rendered = render(problem, Markup::Tex)?;
        ok_if_no_faults(rendered.faults.clone(), ())?;
        let body = body(&rendered, problem, Markup::Tex, Vec::new())?;
        let title = rendered_title(&rendered, title).unwrap_or(tex::escaped(title));
        Ok(Self {
            text: format!("\\problemname{{{title}}}\n\n{}\n", body.trim_end()),
            images: rendered.images,
        })
    }

    /// The first character that TeX's usual fonts may lack.
    pub fn first_non_latin_letter(&self) -> Option<char> {
        // U+017F ends the block Latin Extended-A.
        let is_usual = |c: char| c <= '\u{17f}' || "–—‘’“”„…".contains(c);
        self.text.chars().find(|c| !is_usual(*c))
    }
}

/// The line that opens a TeX statement.
pub fn tex_title(title: &str) -> String {
    format!("\\problemname{{{}}}\n", tex::escaped(title))
}

/// The title that the problem states, or else the statement's heading, or else the problem's id.
pub fn title(problem: &Problem) -> String {
    title_or(problem, || {
        Some(render(problem, Markup::Html).ok()?.heading?.plain)
    })
}

fn title_or(problem: &Problem, heading: impl FnOnce() -> Option<String>) -> String {
    let stated = stated_title(problem).map(str::to_owned);
    stated.or_else(heading).unwrap_or(problem.id().to_string())
}

fn stated_title(problem: &Problem) -> Option<&str> {
    let titles = &problem.description().about.titles;
    let english = titles.get("en").or(titles.get("english"));
    english.or(titles.values().next()).map(String::as_str)
}

/// The title with its maths, if it is the statement's own heading.
fn rendered_title(rendered: &Rendered, title: &str) -> Option<String> {
    let heading = rendered.heading.as_ref()?;
    (heading.plain == title).then(|| heading.rendered.clone())
}

/// The statement's faults, for `judge check`. A package, which is a problem in someone else's
/// layout, has a statement that was written for other tools, so it gets no findings.
pub fn soundness(problem: &Problem) -> Vec<Finding> {
    let is_package = problem.authoring().testdata.is_none();
    if is_package {
        return Vec::new();
    }
    match render(problem, Markup::Html) {
        Ok(rendered) if rendered.uses_placeholders => {
            if rendered.faults.is_empty() {
                let message = "the statement's names and maths are sound";
                return vec![Code::StatementSound.says(message)];
            }
            let finding = |fault: &Error| Code::StatementFaulty.about(&fault.path, fault);
            rendered.faults.iter().map(finding).collect()
        }
        // A statement that takes nothing from the problem may be written for another tool.
        _ => Vec::new(),
    }
}

/// The problem's Markdown statement: the English one, if there are several.
pub fn markdown_file(problem: &Problem) -> Result<PathBuf> {
    let (origin, statements) = (problem.origin(), &problem.description().about.statements);
    if statements.is_empty() {
        return Err(Error::at(&origin.path, "this problem has no statement")
            .remedy("write statement.md in its folder"));
    }
    let statement = statements
        .iter()
        .filter(|statement| statement.path.ends_with(".md"))
        .min_by_key(|statement| statement.language != "en")
        .ok_or_else(|| Error::at(&origin.path, "its statement is not in Markdown"))?;
    Ok(origin.folder().join(&statement.path))
}

fn render(problem: &Problem, markup: Markup) -> Result<Rendered> {
    let path = &markdown_file(problem)?;
    let source = Source {
        // CommonMark takes a lone CR for a line break too.
        text: &read::read_text(path, read::MAX_CONFIG_BYTES)?.replace('\r', "\n"),
        path,
        authoring: problem.authoring(),
        title: stated_title(problem),
        sample_count: samples::count(problem),
    };
    Ok(markdown::render(&source, markup))
}

/// Joins the blocks. The subtasks and the samples come last if the text gives them no place.
fn body(
    rendered: &Rendered,
    problem: &Problem,
    markup: Markup,
    samples: Vec<String>,
) -> Result<String, Faults> {
    let mut last = vec![Block::Subtasks, Block::Samples];
    last.retain(|block| !rendered.blocks.contains(block));
    let subtasks = constraints::subtask_table(problem, markup)?;
    let mut constraints = String::new();
    if rendered.blocks.contains(&Block::Constraints) {
        constraints = constraints::list(problem, markup)?;
    }
    let (mut body, mut samples) = (String::new(), samples.into_iter());
    for block in rendered.blocks.iter().chain(&last) {
        match block {
            Block::Text(text) => body += text,
            Block::Constraints => body += &constraints,
            Block::Subtasks => body += &subtasks,
            Block::NextSample => body.extend(samples.next()),
            Block::Samples => body.extend(&mut samples),
        }
        if body.len() > MAX_STATEMENT_BYTES {
            return Err(too_large(&markdown_file(problem)?).into());
        }
    }
    Ok(body)
}

/// The limits and the names of files that stand below the title, each with its label.
fn limits(problem: &Problem) -> Vec<(&'static str, String)> {
    let mut limits = Vec::new();
    if let TimeLimit::Fixed(time) = problem.time_limit() {
        limits.push(("Time limit", show_time(time)));
    }
    limits.push(("Memory limit", show_size(problem.memory_limit())));
    let (input, output) = problem.task().files();
    limits.extend(input.map(|name| ("Input file", name.to_owned())));
    limits.extend(output.map(|name| ("Output file", name.to_owned())));
    limits
}
