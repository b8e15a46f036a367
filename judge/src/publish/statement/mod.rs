//! `judge statement`: a problem's Markdown, completed from the problem itself, as HTML or TeX.
//!
//! `document` chooses the text and its language. `markdown` renders the author's text into blocks.
//! Before the text is parsed, `extract` takes out its comments and formulas. Afterwards, `dropped`
//! and `literal` undo or refuse what the parser has lost. The blocks that stand for
//! `{{constraints}}`, `{{subtasks}}` and `{{samples}}` are then filled in by `constraints` and
//! `samples`, and `body` joins them. `html` puts statements on a page, and `pdf` has a browser
//! print that page. `tex` and `commonmark` are only for exports.

mod blocks;
mod body;
mod commonmark;
mod constraints;
mod document;
mod dropped;
mod extract;
mod glyphs;
mod html;
mod images;
mod limits;
mod literal;
mod markdown;
mod markup;
mod maths;
mod pdf;
mod sample_html;
mod samples;
mod scripts;
mod soundness;
#[cfg(test)]
mod tests;
mod tex;

use blocks::Block;
use body::{Samples, body};
use document::general_title;
pub use document::{Document, DocumentKind, title_in};
pub use html::{HtmlStatement, Page};
pub use images::ExportedImage;
use markdown::{Rendered, Source};
use markup::Markup;
pub use pdf::Browser;
pub use samples::{only_shown, refuse_generated_shown_files, shown_file};
pub use scripts::Script;
pub use soundness::{soundness, unstated_language};

use judge_base::model::units::{show_size, show_time};
use judge_base::model::{Faults, Problem, Result, TimeLimit, ok_if_no_faults};
use judge_base::read;
use judge_base::wording::{ContestPhrases, Wording};
use judge_engine::Session;

/// A comment in each printed editorial, by which an export knows one among the attachments.
pub const EDITORIAL_MARK: &str = "judge editorial: not for contestants";

impl HtmlStatement {
    /// `letter` is the problem's in its contest, or empty.
    pub fn of(session: &Session, document: &Document, letter: &str) -> Result<Self, Faults> {
        let (problem, wording) = (document.problem, &document.wording);
        let rendered = render_soundly(document, Markup::Html)?;
        let is_statement = document.kind == DocumentKind::Statement;
        let has_place = |block: &Block| matches!(block, Block::Samples | Block::NextSample);
        let mut samples = Vec::new();
        if is_statement || rendered.blocks.iter().any(has_place) {
            samples = samples::shown(session, problem, wording)?;
        }
        let title = document.title();
        let mut body = body(&rendered, document, Markup::Html, Samples::Shown(samples))?;
        let mut facts = Vec::new();
        if is_statement {
            facts = limits(problem, wording);
        } else {
            // An editorial stands under its problem's title, and may open with another heading.
            let known = [&title, &wording.label("editorial")].map(|it| it.to_lowercase());
            if let Some(heading) = &rendered.heading
                && !known.contains(&heading.plain.to_lowercase())
            {
                body.insert_str(0, &Markup::Html.heading(&heading.rendered));
            }
        }
        Ok(Self {
            language: document.language().to_owned(),
            letter: letter.to_owned(),
            label: (!letter.is_empty()).then(|| wording.say("problem", &[("letter", letter)])),
            title_html: rendered_title(&rendered, &title).unwrap_or(html::escaped(&title)),
            title,
            facts,
            body,
        })
    }
}

/// A statement for ICPC tools, which add the limits and the samples themselves.
pub struct IcpcStatement {
    pub text: String,
    pub images: Vec<ExportedImage>,
}

impl IcpcStatement {
    /// `places_samples` says that the target has commands that say where the samples stand.
    pub fn in_tex(document: &Document, places_samples: bool) -> Result<Self, Faults> {
        let (rendered, title) = (render_soundly(document, Markup::Tex)?, document.title());
        let (next, rest) = if places_samples {
            ("\\nextsample\n\n", "\\remainingsamples\n\n")
        } else {
            ("", "")
        };
        let commands = Samples::Commands { next, rest };
        let body = body(&rendered, document, Markup::Tex, commands)?;
        let title = rendered_title(&rendered, &title).unwrap_or(tex::escaped(&title));
        Ok(Self {
            text: format!("\\problemname{{{title}}}\n\n{}\n", body.trim_end()),
            images: rendered.images,
        })
    }

    /// The format takes the title of a Markdown statement from `problem.yaml`, so the text has none.
    pub fn in_markdown(document: &Document) -> Result<Self, Faults> {
        let rendered = render_soundly(document, Markup::CommonMark)?;
        let commands = Samples::Commands {
            next: "{{nextsample}}\n\n",
            rest: "{{remainingsamples}}\n\n",
        };
        let body = body(&rendered, document, Markup::CommonMark, commands)?;
        Ok(Self {
            text: format!("{}\n", body.trim_end()),
            images: rendered.images,
        })
    }

    /// Has problemtools' TeX use fonts with Greek and Cyrillic letters.
    pub fn add_fonts(&mut self) {
        self.text.insert_str(0, tex::MORE_FONTS);
    }
}

/// The line that opens a TeX statement.
pub fn tex_title(title: &str) -> String {
    format!("\\problemname{{{}}}\n", tex::escaped(title))
}

/// The problem's title in its own language.
pub fn title(problem: &Problem) -> String {
    match Document::find(
        problem,
        DocumentKind::Statement,
        None,
        &ContestPhrases::new(),
    ) {
        Ok(statement) => statement.title(),
        Err(_) => general_title(problem).unwrap_or(problem.id()).to_owned(),
    }
}

impl Document<'_> {
    /// The title that the problem states, or else the statement's heading, or else the problem's id.
    pub fn title(&self) -> String {
        let problem = self.problem;
        let heading = || {
            let (kind, language) = (DocumentKind::Statement, Some(self.language()));
            let statement = Document::find(problem, kind, language, &ContestPhrases::new());
            let rendered = render(statement.as_ref().unwrap_or(self), Markup::Html);
            Some(rendered.ok()?.heading?.plain)
        };
        let stated = self.stated_title().map(str::to_owned);
        stated
            .or_else(heading)
            .unwrap_or(general_title(problem).unwrap_or(problem.id()).to_owned())
    }
}

/// The title with its maths, if it is the text's own heading.
fn rendered_title(rendered: &Rendered, title: &str) -> Option<String> {
    let heading = rendered.heading.as_ref()?;
    (heading.plain == title).then(|| heading.rendered.clone())
}

fn render(document: &Document, markup: Markup) -> Result<Rendered> {
    let Document { problem, path, .. } = document;
    let source = Source {
        // CommonMark takes a lone CR for a line break too.
        text: &read::read_text(path, read::MAX_CONFIG_BYTES)?.replace('\r', "\n"),
        path,
        authoring: problem.authoring(),
        title: document.stated_title(),
        sample_count: samples::count(problem),
    };
    Ok(markdown::render(&source, markup))
}

/// Renders the document, and fails if it has any fault.
fn render_soundly(document: &Document, markup: Markup) -> Result<Rendered, Faults> {
    let rendered = render(document, markup)?;
    ok_if_no_faults(rendered.faults.clone(), rendered)
}

/// The limits and the names of files that stand below the title, each with its label.
fn limits(problem: &Problem, wording: &Wording) -> Vec<String> {
    let amount = |english: String| {
        let (key, number) = match english.split_once(' ') {
            Some((number, "s")) => ("seconds", number),
            Some((number, "ms")) => ("milliseconds", number),
            Some((number, "MiB")) => ("mebibytes", number),
            _ => return english,
        };
        let mark = wording.get("decimal_mark").unwrap_or(".");
        wording.say(key, &[("number", &number.replace('.', mark))])
    };
    let mut limits = Vec::new();
    if let TimeLimit::Fixed(time) = problem.time_limit() {
        limits.push(("time_limit", amount(show_time(time))));
    }
    limits.push(("memory_limit", amount(show_size(problem.memory_limit()))));
    let (input, output) = problem.task().files();
    limits.extend(input.map(|name| ("input_file", name.to_owned())));
    limits.extend(output.map(|name| ("output_file", name.to_owned())));
    let labelled = |(key, value): (_, String)| wording.say(key, &[("value", &value)]);
    limits.into_iter().map(labelled).collect()
}
