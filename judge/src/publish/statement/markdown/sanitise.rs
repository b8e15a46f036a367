//! Rewrites the parser's events so that they are safe to write out: the author's own HTML becomes
//! text, and nothing is loaded from elsewhere.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::Source;
use super::expand::Expander;
use super::fault_log::FaultLog;
use crate::publish::statement::extract::Extracted;
use crate::publish::statement::images::{self, ExportedImage, ImageSize, ImageSizes};
use crate::publish::statement::markup::Markup;
use crate::publish::statement::{dropped, tex};
use judge_base::model::Error;

pub struct Sanitiser<'a> {
    path: &'a Path,
    extracted: &'a Extracted,
    markup: Markup,
    log: &'a FaultLog<'a>,
    image_sizes: ImageSizes,
    is_in_code: bool,
    /// This is above 0 within an image's description, which is plain text.
    image_depth: usize,
    /// The number of each footnote, by its label.
    footnotes: BTreeMap<String, usize>,
    /// The safe events that have not been written yet.
    pending: Vec<Event<'a>>,
    pub expander: Expander<'a>,
    pub images: Vec<ExportedImage>,
}

impl<'a> Sanitiser<'a> {
    pub fn new(
        source: &'a Source<'a>,
        extracted: &'a Extracted,
        markup: Markup,
        log: &'a FaultLog<'a>,
        image_sizes: ImageSizes,
    ) -> Self {
        Self {
            path: source.path,
            extracted,
            markup,
            log,
            image_sizes,
            is_in_code: false,
            image_depth: 0,
            footnotes: BTreeMap::new(),
            pending: Vec::new(),
            expander: Expander::new(source, extracted, markup, log),
            images: Vec::new(),
        }
    }

    /// Writes out the events that were added since the last call.
    pub fn take_written(&mut self) -> String {
        self.markup.write(self.pending.drain(..))
    }

    /// `place` is in the extracted Markdown. Here and below, a `span` is in the source.
    pub fn add_event(&mut self, mut event: Event<'a>, place: &Range<usize>) {
        let span = &self.extracted.source_span(place);
        match &mut event {
            Event::Text(text) if self.is_in_code || self.image_depth > 0 => {
                *text = self.expander.as_written(text).into()
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                return self.expander.add_text(text, span, &mut self.pending);
            }
            Event::Code(text) => *text = self.expander.as_written(text).into(),
            Event::Start(Tag::HtmlBlock) => event = Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => event = Event::End(TagEnd::Paragraph),
            Event::Start(Tag::CodeBlock(kind)) => {
                // The language that a fence names has no effect on the page.
                (self.is_in_code, *kind) = (true, CodeBlockKind::Indented)
            }
            Event::End(TagEnd::CodeBlock) => self.is_in_code = false,
            Event::Start(Tag::Table(_)) => self.expander.is_in_table = true,
            Event::End(TagEnd::Table) => self.expander.is_in_table = false,
            Event::Start(Tag::Image {
                dest_url, title, ..
            }) => {
                let address = self.expander.as_written(dest_url);
                *dest_url = self.image_address(&address, span).into();
                *title = self.start_image(title, place).into();
            }
            Event::End(TagEnd::Image) => return self.end_image(place),
            Event::Start(Tag::Link {
                dest_url, title, ..
            }) => {
                // Any other kind of address could run something, or leads to a file that readers
                // lack.
                *dest_url = if dropped::is_web_address(dest_url) {
                    self.expander.as_written(dest_url).into()
                } else {
                    "#".into()
                };
                *title = self.expander.as_written(title).into();
            }
            Event::FootnoteReference(label) | Event::Start(Tag::FootnoteDefinition(label))
                if self.markup == Markup::CommonMark =>
            {
                *label = self.footnote_number(label).to_string().into();
            }
            Event::End(TagEnd::FootnoteDefinition) if self.markup == Markup::CommonMark => {}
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

    /// Gives the image at `place` its size, and returns its title. TeX shows no title, so there the
    /// size takes its place.
    fn start_image(&mut self, title: &str, place: &Range<usize>) -> String {
        self.image_depth += 1;
        if let Some(None) = self.image_sizes.get(&place.start) {
            let remedy = "give one side, as in {width=50%}, {width=6cm} or {height=40mm}";
            let error = Error::new("this image's size cannot be read").remedy(remedy);
            self.log.add(&self.extracted.source_span(place), error);
        }
        let size = self.image_sizes.get(&place.start).and_then(Option::as_ref);
        match (self.markup, size) {
            (Markup::Tex, _) => {
                return size.map_or(tex::USUAL_IMAGE_SIZE.into(), ImageSize::in_tex);
            }
            (Markup::Html, Some(size)) if self.image_depth == 1 => {
                self.pending.push(Event::InlineHtml(size.in_html().into()));
            }
            _ => {}
        }
        self.expander.as_written(title)
    }

    fn end_image(&mut self, place: &Range<usize>) {
        self.image_depth -= 1;
        self.pending.push(Event::End(TagEnd::Image));
        let has_size = matches!(self.image_sizes.get(&place.start), Some(Some(_)));
        if has_size && self.markup == Markup::Html && self.image_depth == 0 {
            self.pending.push(Event::InlineHtml("</span>".into()));
        }
    }

    fn footnote_number(&mut self, label: &str) -> usize {
        let next = self.footnotes.len() + 1;
        *self.footnotes.entry(label.to_lowercase()).or_insert(next)
    }

    /// The brackets keep a mark after a number from looking like a power.
    fn add_footnote_mark(&mut self, label: &str) {
        let number = self.footnote_number(label);
        self.pending.extend([
            Event::Start(Tag::Superscript),
            Event::Text(format!("[{number}]").into()),
            Event::End(TagEnd::Superscript),
        ]);
    }

    /// The address by which the rendered text refers to an image. Empty if it cannot be shown.
    fn image_address(&mut self, address: &str, span: &Range<usize>) -> String {
        if self.log.is_full() || self.log.is_too_large() {
            return String::new();
        }
        let file = self.path.with_file_name(address.replace("%20", " "));
        // TeX needs no URL, but making one checks the file in the same way for both.
        match (images::data_url(&file), self.markup) {
            (Ok(url), _) if !self.log.grow(url.len()) => String::new(),
            (Ok(url), Markup::Html) => url,
            (Ok(_), markup) => {
                let number = self.images.len() + 1;
                let image = ExportedImage::new(file, self.path, number, markup == Markup::Tex);
                let name = image.name.clone().unwrap_or_default();
                self.images.push(image);
                name
            }
            (Err(mut cause), _) => {
                if address.contains("://") {
                    cause = "an image cannot come from the web".to_owned();
                }
                let remedy = "name a PNG, JPEG, GIF, WebP or SVG file, relative to the statement";
                self.log.add(span, Error::new(cause).remedy(remedy));
                String::new()
            }
        }
    }
}
