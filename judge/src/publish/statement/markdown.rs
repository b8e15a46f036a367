//! Renders an author's Markdown as HTML or TeX, with its constants, maths and images in place.
//!
//! The result is inert: the author's own HTML becomes text, and nothing is loaded from elsewhere.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use math_core::MathDisplay;
use pulldown_cmark::{
    CodeBlockKind, Event, HeadingLevel, Parser, Tag, TagEnd, TextMergeWithOffset,
};
use regex_lite::Captures;

use super::blocks::{Block, PLACEHOLDER};
use super::dropped::{self, Events};
use super::extract::{Extracted, OPTIONS, Part, Piece, PieceKind};
use super::images::{self, TexImage};
use super::limits::{MAX_FAULTS, MAX_STATEMENT_BYTES, too_large};
use super::maths::{BadMaths, Converter, normalise};
use super::{literal, tex};
use judge_base::model::paths::display_path;
use judge_base::model::{Authoring, Error, Faults};

/// The language that a statement is rendered in.
#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Html,
    Tex,
}

/// A text in Markdown, and what it can refer to.
pub struct Source<'a> {
    pub text: &'a str,
    /// The file that holds the text.
    pub path: &'a Path,
    pub authoring: &'a Authoring,
    /// The problem's title, if it states one apart from the text.
    pub title: Option<&'a str>,
    pub sample_count: usize,
}

#[derive(Clone)]
pub struct Heading {
    /// The words, with any formula as its TeX.
    pub plain: String,
    pub rendered: String,
}

#[derive(Default)]
pub struct Rendered {
    /// The title that the text opens with, which is not among the blocks.
    pub heading: Option<Heading>,
    pub blocks: Vec<Block>,
    /// Whether the text takes, or tries to take, anything from the problem.
    pub uses_placeholders: bool,
    /// Empty for HTML, which embeds its images.
    pub images: Vec<TexImage>,
    pub faults: Faults,
}

pub fn render(source: &Source, markup: Markup) -> Rendered {
    let extracted = &Extracted::of(source.text);
    let markdown = &extracted.markdown;
    let mut parser = Parser::new_ext(markdown, OPTIONS).into_offset_iter();
    let mut events: Vec<_> = TextMergeWithOffset::new(&mut parser).collect();
    let mut renderer = Renderer {
        source,
        extracted,
        markup,
        converter: Converter::new(),
        is_in_table: false,
        is_in_code: false,
        image_depth: 0,
        footnotes: BTreeMap::new(),
        samples_left: source.sample_count,
        added_bytes: 0,
        pending: Vec::new(),
        result: Rendered::default(),
    };
    for (span, error) in &extracted.faults {
        renderer.add_fault(span, error.clone());
    }
    let lost = dropped::first_false_code(&extracted.code_blocks, &events)
        .or_else(|| dropped::first_in(markdown, &events, parser.reference_definitions()));
    if let Some((offset, error)) = lost {
        renderer.add_fault(&renderer.in_source(&(offset..offset + 1)), error);
    }
    literal::restore_signs(markdown, &mut events);
    let mut rest = renderer.take_heading(&events);
    while !rest.is_empty() {
        rest = renderer.take_next(rest);
    }
    renderer.end_text_block();
    renderer.result
}

struct Renderer<'a> {
    source: &'a Source<'a>,
    extracted: &'a Extracted,
    markup: Markup,
    converter: Converter,
    is_in_table: bool,
    is_in_code: bool,
    /// Above 0 within an image's description, which is plain text.
    image_depth: usize,
    /// The number of each footnote, by its label.
    footnotes: BTreeMap<String, usize>,
    samples_left: usize,
    /// How much the images, constants and formulas have added to the text.
    added_bytes: usize,
    /// The inert events of the text block that is being read.
    pending: Vec<Event<'a>>,
    result: Rendered,
}

impl<'a> Renderer<'a> {
    /// Takes the title off the start, and returns the events that are left.
    fn take_heading(&mut self, events: Events<'a>) -> Events<'a> {
        let end = Event::End(TagEnd::Heading(HeadingLevel::H1));
        let is_end = |(event, _): &(Event, _)| *event == end;
        let (Some((Event::Start(Tag::Heading { level, .. }), _)), Some(length)) =
            (events.first(), events.iter().position(is_end))
        else {
            return events;
        };
        if *level != HeadingLevel::H1 {
            return events;
        }
        let (inside, after) = (&events[1..length], &events[length + 1..]);
        let plain = self.plain_text(inside);
        // An ICPC statement has no title, and one of several such headings names a section.
        let has_sections = self.source.authoring.package_data.is_some() || after.iter().any(is_end);
        if has_sections && self.source.title.is_some_and(|title| title != plain) {
            return events;
        }
        for (event, span) in inside {
            self.add_event(event.clone(), &self.in_source(span));
        }
        let rendered = self.take_pending();
        self.result.heading = Some(Heading { plain, rendered });
        after
    }

    fn plain_text(&mut self, events: Events) -> String {
        let mut plain = String::new();
        for (event, _) in events {
            let text = match event {
                Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => text,
                Event::SoftBreak | Event::HardBreak => " ",
                _ => continue,
            };
            for part in self.extracted.parts(text) {
                plain += match part {
                    Part::Text(text) => text,
                    Part::Piece(piece) => &piece.content,
                };
            }
        }
        self.with_constants(&plain)
    }

    /// Takes a block's placeholder or else one event, and returns the other events.
    fn take_next(&mut self, events: Events<'a>) -> Events<'a> {
        if let [
            (Event::Start(Tag::Paragraph), _),
            (Event::Text(text), span),
            (Event::End(TagEnd::Paragraph), _),
            after @ ..,
        ] = events
            && let Some(block) = Block::written_as(text)
        {
            self.add_placeholder_block(block, &self.in_source(span));
            return after;
        }
        let (event, span) = &events[0];
        self.add_event(event.clone(), &self.in_source(span));
        &events[1..]
    }

    fn add_placeholder_block(&mut self, block: Block, span: &Range<usize>) {
        match block {
            Block::Constraints if self.source.authoring.format.is_none() => {
                let error = Error::new("there is no format to take the constraints from");
                self.add_fault(span, error.remedy("add a `format` under [input]"));
            }
            Block::NextSample if self.samples_left == 0 => {
                let error = Error::new("there is no sample left to show here");
                self.add_fault(span, error.remedy("add one, or remove the placeholder"));
            }
            Block::NextSample => self.samples_left -= 1,
            Block::Samples => self.samples_left = 0,
            _ => {}
        }
        self.end_text_block();
        self.result.blocks.push(block);
        self.result.uses_placeholders = true;
    }

    fn take_pending(&mut self) -> String {
        let (mut text, events) = (String::new(), self.pending.drain(..));
        match self.markup {
            Markup::Html => pulldown_cmark::html::push_html(&mut text, events),
            Markup::Tex => text = tex::from_events(events),
        }
        text
    }

    fn end_text_block(&mut self) {
        let text = self.take_pending();
        self.result.blocks.push(Block::Text(text));
    }

    /// Here and below, a `span` is in the source.
    fn add_event(&mut self, mut event: Event<'a>, span: &Range<usize>) {
        match &mut event {
            Event::Text(text) if self.is_in_code || self.image_depth > 0 => {
                *text = self.as_written(text).into()
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                return self.add_text(text, span);
            }
            Event::Code(text) => *text = self.as_written(text).into(),
            Event::Start(Tag::HtmlBlock) => event = Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => event = Event::End(TagEnd::Paragraph),
            Event::Start(Tag::CodeBlock(kind)) => {
                // The language that a fence names has no effect on the page.
                (self.is_in_code, *kind) = (true, CodeBlockKind::Indented)
            }
            Event::End(TagEnd::CodeBlock) => self.is_in_code = false,
            Event::Start(Tag::Table(_)) => self.is_in_table = true,
            Event::End(TagEnd::Table) => self.is_in_table = false,
            Event::Start(Tag::Image {
                dest_url, title, ..
            }) => {
                let address = self.as_written(dest_url);
                *dest_url = self.image(&address, span).into();
                *title = self.as_written(title).into();
                self.image_depth += 1;
            }
            Event::End(TagEnd::Image) => self.image_depth -= 1,
            Event::Start(Tag::Link {
                dest_url, title, ..
            }) => {
                // Any other kind of address could run something, or leads to a file that readers
                // lack.
                *dest_url = if dropped::is_web_address(dest_url) {
                    self.as_written(dest_url).into()
                } else {
                    "#".into()
                };
                *title = self.as_written(title).into();
            }
            Event::FootnoteReference(label) => return self.add_footnote_mark(label),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                self.pending
                    .push(Event::Html("<div class=\"footnote\">".into()));
                return self.add_footnote_mark(label);
            }
            Event::End(TagEnd::FootnoteDefinition) => event = Event::Html("</div>\n".into()),
            _ => {}
        }
        self.pending.push(event);
    }

    /// The brackets keep a mark after a number from looking like a power.
    fn add_footnote_mark(&mut self, label: &str) {
        let next = self.footnotes.len() + 1;
        let number = self.footnotes.entry(label.to_lowercase()).or_insert(next);
        self.pending.extend([
            Event::Start(Tag::Superscript),
            Event::Text(format!("[{number}]").into()),
            Event::End(TagEnd::Superscript),
        ]);
    }

    fn add_text(&mut self, text: &str, span: &Range<usize>) {
        for part in self.extracted.parts(text) {
            match part {
                Part::Text(text) => {
                    self.check_placeholders(text, span);
                    let text = self.with_constants(text);
                    self.pending.push(Event::Text(text.into()));
                }
                Part::Piece(piece) => self.add_piece(piece),
            }
        }
    }

    fn add_piece(&mut self, piece: &Piece) {
        let mut content = piece.content.clone();
        if self.is_in_table {
            // Tables on GitHub need this escape for a bar, even in code and in maths.
            content = content.replace(r"\|", "|");
        }
        match piece.kind {
            PieceKind::Code => {
                let code = self.with_constants(&content);
                self.pending.push(Event::Code(code.into()));
            }
            PieceKind::Formula(display) => {
                self.check_placeholders(&content, &piece.span);
                match self.formula(&content, display) {
                    Ok(event) => self.pending.push(event),
                    Err(bad) => self.refuse_formula(bad, &piece.span),
                }
            }
        }
    }

    fn formula(&mut self, content: &str, display: MathDisplay) -> Result<Event<'a>, BadMaths> {
        if !self.has_room_for(0) {
            return Ok(Event::SoftBreak);
        }
        let tex = normalise(content, display, &self.source.authoring.constants)?;
        let mathml = self.converter.convert(&tex, display)?;
        self.has_room_for(mathml.len());
        Ok(match (self.markup, display) {
            (Markup::Html, _) => Event::InlineHtml(mathml.into()),
            (Markup::Tex, MathDisplay::Inline) => Event::InlineMath(tex.into()),
            // LaTeX displays nothing within a table's cell.
            (Markup::Tex, MathDisplay::Block) if self.is_in_table => Event::InlineMath(tex.into()),
            (Markup::Tex, MathDisplay::Block) => Event::DisplayMath(tex.into()),
        })
    }

    fn refuse_formula(&mut self, bad: BadMaths, span: &Range<usize>) {
        let lines = self.source.text[span.clone()].split_inclusive('\n');
        let start = span.start + lines.take(bad.line).map(str::len).sum::<usize>();
        let error = Error::new(format!("bad maths: {}", bad.cause));
        let remedy = "correct it; a dollar sign is written \\$";
        self.add_fault(&(start..span.end), error.remedy(remedy));
    }

    /// A text in which nothing but constants has a meaning, such as code.
    fn as_written(&mut self, text: &str) -> String {
        self.with_constants(&self.extracted.restored(text))
    }

    /// Replaces each `{{name}}` that is a constant.
    fn with_constants(&mut self, text: &str) -> String {
        if !text.contains("{{") {
            return text.to_owned();
        }
        let constants = &self.source.authoring.constants;
        let replaced = PLACEHOLDER.replace_all(text, |found: &Captures| {
            let value = constants.get(&found[1]);
            self.result.uses_placeholders |= value.is_some();
            match value {
                Some(value) if self.has_room_for(value.len()) => value.clone(),
                _ => found[0].to_owned(),
            }
        });
        replaced.into_owned()
    }

    /// Refuses each placeholder that is no constant. In code the braces may be the code's own, so
    /// code is not checked.
    fn check_placeholders(&mut self, text: &str, within: &Range<usize>) {
        if !text.contains("{{") {
            return;
        }
        let constants = &self.source.authoring.constants;
        for found in PLACEHOLDER.find_iter(text) {
            let placeholder = found.as_str();
            let is_block = Block::written_as(placeholder).is_some();
            // In a problem without constants, the braces may be meant for another tool.
            self.result.uses_placeholders |= is_block || !constants.is_empty();
            if constants.contains_key(placeholder.trim_matches(['{', '}'])) || self.has_given_up() {
                continue;
            }
            let error = if is_block {
                Error::new(format!("{placeholder} must stand alone"))
                    .remedy("give it a line of its own")
            } else {
                Error::new(format!("{placeholder} is no constant"))
                    .remedy("define it under [constants], or put a space between the braces")
            };
            let written = self.source.text.get(within.clone());
            let start = within.start + written.and_then(|it| it.find(placeholder)).unwrap_or(0);
            self.add_fault(&(start..start + placeholder.len()), error);
        }
    }

    /// The address by which the rendered text refers to an image. Empty if it cannot be shown.
    fn image(&mut self, address: &str, span: &Range<usize>) -> String {
        if self.has_given_up() || !self.has_room_for(0) {
            return String::new();
        }
        let file = self.source.path.with_file_name(address.replace("%20", " "));
        // TeX needs no URL, but making one checks the file in the same way for both.
        match (images::data_url(&file), self.markup) {
            (Ok(url), _) if !self.has_room_for(url.len()) => String::new(),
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
                self.add_fault(span, Error::new(cause).remedy(remedy));
                String::new()
            }
        }
    }

    /// Counts `bytes` more. The first time that there is no room for them, that is a fault.
    fn has_room_for(&mut self, bytes: usize) -> bool {
        if self.added_bytes > MAX_STATEMENT_BYTES {
            return false;
        }
        self.added_bytes += bytes;
        if self.added_bytes > MAX_STATEMENT_BYTES {
            self.result.faults.push(too_large(self.source.path));
        }
        self.added_bytes <= MAX_STATEMENT_BYTES
    }

    /// The bytes of the source that some bytes of the extracted Markdown come from.
    fn in_source(&self, span: &Range<usize>) -> Range<usize> {
        self.extracted.source_offset(span.start)..self.extracted.source_offset(span.end)
    }

    fn has_given_up(&self) -> bool {
        self.result.faults.len() >= MAX_FAULTS
    }

    fn add_fault(&mut self, span: &Range<usize>, mut error: Error) {
        if !self.has_given_up() {
            error.path = display_path(self.source.path);
            let error = error.quoting(self.source.text, span.clone());
            self.result.faults.push(error);
        }
    }
}
