//! Renders an author's Markdown as HTML or TeX, with its constants, maths and images in place.
//!
//! The result is inert: the author's own HTML becomes text, and nothing is loaded from elsewhere.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, TextMergeWithOffset};
use regex_lite::{Captures, Regex};

use super::images::{self, TexImage};
use super::{maths, tex};
use judge_base::model::{Authoring, Error, Faults};

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{([A-Za-z_]\w*)\}\}").expect("the pattern is fixed"));

/// The language that a statement is rendered in.
#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Html,
    Tex,
}

/// A piece of a statement: rendered text, or the place for something that the problem supplies.
#[derive(Debug, PartialEq)]
pub enum Block {
    Text(String),
    Constraints,
    Subtasks,
    Samples,
}

impl Block {
    /// The block that the placeholder `{{name}}` stands for.
    fn named(name: &str) -> Option<Self> {
        match name {
            "constraints" => Some(Self::Constraints),
            "subtasks" => Some(Self::Subtasks),
            "samples" => Some(Self::Samples),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Rendered {
    /// The top-level heading that the text opens with, which is not among the blocks.
    pub heading: Option<String>,
    pub blocks: Vec<Block>,
    /// Whether the text takes, or tries to take, anything from the problem.
    pub uses_placeholders: bool,
    /// Empty for HTML, which embeds its images.
    pub images: Vec<TexImage>,
    pub faults: Faults,
}

/// Renders `source`, which is the text of the file at `path`.
pub fn render(source: &str, path: &Path, authoring: &Authoring, markup: Markup) -> Rendered {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH;
    let parser = Parser::new_ext(source, options).into_offset_iter();
    let events: Vec<_> = TextMergeWithOffset::new(parser).collect();
    let mut renderer = Renderer {
        source,
        path,
        authoring,
        markup,
        text_kind: TextKind::Prose,
        pending: Vec::new(),
        result: Rendered::default(),
    };
    let mut rest = renderer.take_heading(&events);
    while !rest.is_empty() {
        rest = renderer.take_next(rest);
    }
    renderer.end_text_block();
    renderer.result
}

/// The parser's events, each with the bytes of the source that it comes from.
type Events<'a> = &'a [(Event<'a>, Range<usize>)];

/// Splits the events after the first `end`.
fn split_after(events: Events, end: TagEnd) -> (Events, Events) {
    let end = Event::End(end);
    let position = events.iter().position(|(event, _)| *event == end);
    events.split_at(position.map_or(events.len(), |position| position + 1))
}

/// What a placeholder stands in, which decides how a constant is written.
#[derive(Clone, Copy, PartialEq)]
enum TextKind {
    Prose,
    Maths,
    Code,
}

struct Renderer<'a> {
    source: &'a str,
    path: &'a Path,
    authoring: &'a Authoring,
    markup: Markup,
    /// `Code` within a code block, and otherwise `Prose`.
    text_kind: TextKind,
    /// The inert events of the text block that is being read.
    pending: Vec<Event<'a>>,
    result: Rendered,
}

impl<'a> Renderer<'a> {
    /// Takes a top-level heading off the start, and returns the events that are left.
    fn take_heading(&mut self, events: Events<'a>) -> Events<'a> {
        let Some((Event::Start(tag), _)) = events.first() else {
            return events;
        };
        let end = TagEnd::Heading(HeadingLevel::H1);
        if tag.to_end() != end {
            return events;
        }
        let (inside, after) = split_after(events, end);
        let mut heading = String::new();
        for (event, span) in inside {
            if let Event::Text(text)
            | Event::Code(text)
            | Event::InlineMath(text)
            | Event::InlineHtml(text) = event
            {
                heading += &self.with_constants(text, span, TextKind::Prose);
            }
        }
        self.result.heading = Some(heading);
        after
    }

    /// Takes a block's placeholder, a comment or else one event, and returns the other events.
    fn take_next(&mut self, events: Events<'a>) -> Events<'a> {
        if let [
            (Event::Start(Tag::Paragraph), _),
            (Event::Text(text), span),
            (Event::End(TagEnd::Paragraph), _),
            after @ ..,
        ] = events
            && let Some(opened) = text.trim().strip_prefix("{{")
            && let Some(block) = opened.strip_suffix("}}").and_then(Block::named)
        {
            self.add_placeholder_block(block, span);
            return after;
        }
        let (event, span) = &events[0];
        let text = self.source[span.clone()].trim();
        let is_comment = text.starts_with("<!--") && text.ends_with("-->");
        if is_comment && *event == Event::Start(Tag::HtmlBlock) {
            return split_after(events, TagEnd::HtmlBlock).1;
        }
        let event = self.made_inert(event.clone(), span);
        self.pending.push(event);
        &events[1..]
    }

    fn add_placeholder_block(&mut self, block: Block, span: &Range<usize>) {
        if block == Block::Constraints && self.authoring.format.is_none() {
            let cause = "there is no format to take the constraints from";
            self.add_fault(span, cause, "add a `format` under [input]");
        }
        self.end_text_block();
        self.result.blocks.push(block);
        self.result.uses_placeholders = true;
    }

    fn end_text_block(&mut self) {
        let (mut text, events) = (String::new(), self.pending.drain(..));
        match self.markup {
            Markup::Html => pulldown_cmark::html::push_html(&mut text, events),
            Markup::Tex => text = tex::from_events(events),
        }
        self.result.blocks.push(Block::Text(text));
    }

    fn made_inert(&mut self, mut event: Event<'a>, span: &Range<usize>) -> Event<'a> {
        match &mut event {
            Event::Text(text) => *text = self.with_constants(text, span, self.text_kind).into(),
            Event::Code(text) => *text = self.with_constants(text, span, TextKind::Code).into(),
            Event::InlineMath(tex) => return self.formula(tex, span, MathDisplay::Inline),
            Event::DisplayMath(tex) => return self.formula(tex, span, MathDisplay::Block),
            Event::InlineHtml(html) if html.starts_with("<!--") => return Event::Text("".into()),
            Event::Html(html) | Event::InlineHtml(html) => {
                return Event::Text(self.with_constants(html, span, TextKind::Prose).into());
            }
            Event::Start(Tag::HtmlBlock) => return Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => return Event::End(TagEnd::Paragraph),
            Event::Start(Tag::CodeBlock(_)) => self.text_kind = TextKind::Code,
            Event::End(TagEnd::CodeBlock) => self.text_kind = TextKind::Prose,
            Event::Start(Tag::Image { dest_url, .. }) => {
                *dest_url = self.image(dest_url, span).into()
            }
            // Any other kind of address could run something, or leads to a file that readers lack.
            Event::Start(Tag::Link { dest_url, .. })
                if !dest_url.starts_with("https://") && !dest_url.starts_with("http://") =>
            {
                *dest_url = "#".into();
            }
            _ => {}
        }
        event
    }

    /// Replaces each `{{name}}` with its constant. Any other placeholder is a fault, except in
    /// code, where the braces may be the code's own.
    fn with_constants(&mut self, text: &str, span: &Range<usize>, kind: TextKind) -> String {
        let replaced = PLACEHOLDER.replace_all(text, |found: &Captures| {
            let (placeholder, name) = (&found[0], &found[1]);
            let Some(value) = self.authoring.constants.get(name) else {
                if kind != TextKind::Code {
                    self.refuse_placeholder(placeholder, name, span);
                }
                return placeholder.to_owned();
            };
            self.result.uses_placeholders = true;
            match kind {
                TextKind::Maths => maths::constant_in_tex(value),
                TextKind::Prose | TextKind::Code => value.clone(),
            }
        });
        replaced.into_owned()
    }

    fn refuse_placeholder(&mut self, placeholder: &str, name: &str, within: &Range<usize>) {
        let start = within.start + self.source[within.clone()].find(placeholder).unwrap_or(0);
        let span = &(start..start + placeholder.len());
        if Block::named(name).is_some() {
            self.result.uses_placeholders = true;
            let cause = format!("{placeholder} must stand alone");
            self.add_fault(span, cause, "put blank lines around it");
        } else {
            // In a problem without constants, the braces may be meant for another tool.
            self.result.uses_placeholders |= !self.authoring.constants.is_empty();
            let remedy = "define it under [constants], or put a space between the braces";
            self.add_fault(span, format!("{placeholder} is no constant"), remedy);
        }
    }

    fn formula(&mut self, tex: &str, span: &Range<usize>, display: MathDisplay) -> Event<'a> {
        let tex = self.with_constants(tex, span, TextKind::Maths);
        if maths::is_too_large(&tex) {
            self.add_fault(span, "this formula is too long or too deep", "split it");
            return Event::Text("".into());
        }
        // The converter runs for TeX too, since it refuses commands such as `\input`.
        match LatexToMathML::default().convert_with_local_state(&tex, display) {
            Ok(converted) => match (self.markup, display) {
                (Markup::Html, _) => Event::InlineHtml(converted.mathml.into()),
                (Markup::Tex, MathDisplay::Inline) => Event::InlineMath(tex.into()),
                (Markup::Tex, MathDisplay::Block) => Event::DisplayMath(tex.into()),
            },
            Err(error) => {
                // Constants have moved the error's offset, so only its line is found in the source.
                let before_error = &tex[..tex.floor_char_boundary(error.0.start)];
                let line = before_error.matches('\n').count();
                let lines = self.source[span.clone()].split_inclusive('\n');
                let start = span.start + lines.take(line).map(str::len).sum::<usize>();
                let cause = format!("bad maths: {}", error.error_message());
                let remedy = "correct it; a dollar sign is written \\$";
                self.add_fault(&(start..span.end), cause, remedy);
                Event::Text("".into())
            }
        }
    }

    /// The address by which the rendered text refers to an image. Empty if it cannot be shown.
    fn image(&mut self, address: &str, span: &Range<usize>) -> String {
        let file = self.path.with_file_name(address.replace("%20", " "));
        // TeX needs no URL, but making one checks the file in the same way for both.
        match (images::data_url(&file), self.markup) {
            (Ok(url), Markup::Html) => url,
            (Ok(_), Markup::Tex) => {
                let image = TexImage::new(file, self.result.images.len() + 1);
                let name = image.name.clone().unwrap_or_default();
                self.result.images.push(image);
                name
            }
            (Err(mut cause), _) => {
                if address.contains("://") {
                    cause = "an image cannot come from the web".to_owned();
                }
                let remedy = "name a PNG, JPEG, GIF, WebP or SVG file, relative to the statement";
                self.add_fault(span, cause, remedy);
                String::new()
            }
        }
    }

    fn add_fault(&mut self, span: &Range<usize>, cause: impl Display, remedy: &str) {
        let error = Error::at(self.path, cause).quoting(self.source, span.clone());
        self.result.faults.push(error.remedy(remedy));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn rendered(source: &str, markup: Markup) -> Rendered {
        let authoring = Authoring {
            constants: Arc::new([("N".to_owned(), "40".to_owned())].into()),
            ..Authoring::default()
        };
        render(source, Path::new("statement.md"), &authoring, markup)
    }

    fn text(source: &str, markup: Markup) -> String {
        let Rendered { blocks, faults, .. } = rendered(source, markup);
        match (&blocks[..], &faults[..]) {
            ([Block::Text(text)], []) => text.trim().to_owned(),
            _ => panic!("{blocks:?} {faults:?}"),
        }
    }

    #[test]
    fn the_heading_and_the_problems_blocks_are_taken_out() {
        let result = rendered("# Up to {{N}}\n\na\n\n{{samples}}\n\n# b\n", Markup::Html);
        assert_eq!(result.heading.as_deref(), Some("Up to 40"));
        let text = |html: &str| Block::Text(html.to_owned());
        assert_eq!(
            result.blocks,
            [text("<p>a</p>\n"), Block::Samples, text("<h1>b</h1>\n")]
        );
        assert_eq!(rendered("## Input", Markup::Html).heading, None);
    }

    #[test]
    fn markdown_becomes_html() {
        for (source, html) in [
            ("{{N}} `{{N}} {{x}}`", "<p>40 <code>40 {{x}}</code></p>"),
            ("```\n{{x}}\n```", "<pre><code>{{x}}\n</code></pre>"),
            ("${{N}}$", "<p><math><mn>40</mn></math></p>"),
            ("<b>a</b><!-- b -->", "<p>&lt;b&gt;a&lt;/b&gt;</p>"),
            ("[a](https://b.c)", "<p><a href=\"https://b.c\">a</a></p>"),
            ("[a](notes.txt)", "<p><a href=\"#\">a</a></p>"),
        ] {
            assert_eq!(text(source, Markup::Html), html);
        }
    }

    #[test]
    fn markdown_becomes_tex() {
        for (source, tex) in [
            ("*a* **b** `c_d`", r"\emph{a} \textbf{b} \texttt{c\_d}"),
            ("## Input", r"\section*{Input}"),
            (
                r"\input{x} 5% a--b ≤",
                r"\textbackslash{}input\{x\} 5\% a-{}-b {$\le$}",
            ),
            (
                r"$a \lt b ≤ \N \ltimes$",
                r"$a < b \le  \mathbb{N} \ltimes$",
            ),
            ("$${{N}}$$", "\\[\n{40}\n\\]"),
            (
                r"$$\begin{align*}a &= b\end{align*}$$",
                r"\begin{align*}a &= b\end{align*}",
            ),
            ("- a", "\\begin{itemize}\n\\item a\n\\end{itemize}"),
            (
                "```\n\\end{verbatim}\n```",
                "\\begin{verbatim}\n\\end {verbatim}\n\\end{verbatim}",
            ),
            (
                "| a | b |\n|---|--:|\n| 1 | 2 |",
                "\\begin{center}\n\\begin{tabular}{|l|r|}\n\\hline\na & b \\\\ \\hline\n\
                 1 & 2 \\\\ \\hline\n\\end{tabular}\n\\end{center}",
            ),
        ] {
            assert_eq!(text(source, Markup::Tex), tex);
        }
    }

    #[test]
    fn the_authors_html_stays_inert_and_comments_are_dropped() {
        let source = "<script>alert(1)</script>\n\nA <img src=x onerror=y> \
            [link](javascript:alert(1)) $\\text{<iframe>}$ <!-- a secret -->\n\n\
            <!--\nanother secret\n-->\n\n```\"><style\nx\n```\n";
        let html = text(source, Markup::Html);
        assert!(html.contains("&lt;script&gt;alert(1)"));
        for unwanted in [
            "secret",
            "<script",
            "<img",
            "javascript:",
            "<iframe",
            "<style",
        ] {
            assert!(!html.contains(unwanted), "{unwanted} in {html}");
        }
    }

    #[test]
    fn a_fault_has_its_cause_and_its_line() {
        let deep = format!("${}x{}$", "{ ".repeat(500), " }".repeat(500));
        for (source, cause) in [
            ("{{M}}", "{{M}} is no constant"),
            ("$\\frac{1$ and $\\nope$", "bad maths"),
            ("$\\input{x}$", "bad maths"),
            ("see {{samples}}", "must stand alone"),
            ("{{constraints}}", "there is no format"),
            ("![](gone.png)", "gone.png"),
            ("![](notes.txt)", "is no image"),
            ("![](https://example.com/a.png)", "cannot come from the web"),
            (&deep, "too deep"),
        ] {
            let faults = rendered(&format!("# T\n\n{source}\n"), Markup::Html).faults;
            let fault = faults[0].to_string();
            assert!(
                fault.starts_with("statement.md:3") && fault.contains(cause),
                "{fault}"
            );
        }
    }
}
