//! Puts the constants, the formulas and the inline code into a text.

use std::ops::Range;

use math_core::MathDisplay;
use pulldown_cmark::Event;
use regex_lite::Captures;

use super::Source;
use super::fault_log::FaultLog;
use crate::publish::statement::blocks::{Block, PLACEHOLDER};
use crate::publish::statement::dropped::Events;
use crate::publish::statement::extract::{Extracted, Part, Piece, PieceKind};
use crate::publish::statement::markup::Markup;
use crate::publish::statement::maths::{BadMaths, Converter, is_long_number, normalise};
use judge_base::model::Error;

pub struct Expander<'a> {
    source: &'a Source<'a>,
    extracted: &'a Extracted,
    markup: Markup,
    log: &'a FaultLog<'a>,
    converter: Converter,
    /// Whether the next text stands in a table's cell.
    pub is_in_table: bool,
    /// Each formula so far, as its TeX with the constants in place.
    pub formulas: Vec<String>,
    pub uses_placeholders: bool,
}

impl<'a> Expander<'a> {
    pub fn new(
        source: &'a Source<'a>,
        extracted: &'a Extracted,
        markup: Markup,
        log: &'a FaultLog<'a>,
    ) -> Self {
        Self {
            source,
            extracted,
            markup,
            log,
            converter: Converter::new(),
            is_in_table: false,
            formulas: Vec::new(),
            uses_placeholders: false,
        }
    }

    /// The words of the events, with any formula as its TeX.
    pub fn plain_text(&mut self, events: Events) -> String {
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

    /// Appends the events for a text, which comes from `span` in the source.
    pub fn add_text(&mut self, text: &str, span: &Range<usize>, events: &mut Vec<Event<'a>>) {
        for part in self.extracted.parts(text) {
            match part {
                Part::Text(text) => {
                    self.check_placeholders(text, span);
                    self.add_words(text, events);
                }
                Part::Piece(piece) => self.add_piece(piece, events),
            }
        }
    }

    /// A constant that is a long number is set as maths, so that it looks the same everywhere.
    fn add_words(&mut self, text: &str, events: &mut Vec<Event<'a>>) {
        let mut start = 0;
        for found in PLACEHOLDER.find_iter(text) {
            let name = found.as_str().trim_matches(['{', '}']);
            let value = self.source.authoring.constants.get(name);
            let is_joined = |c: char| c.is_ascii_alphanumeric() || "{}_^/".contains(c);
            if value.is_some_and(|value| is_long_number(value))
                && !text[..found.start()].ends_with(is_joined)
                && !text[found.end()..].starts_with(is_joined)
                && let Ok(formula) = self.formula(found.as_str(), MathDisplay::Inline)
            {
                let before = self.with_constants(&text[start..found.start()]);
                events.extend([Event::Text(before.into()), formula]);
                start = found.end();
            }
        }
        let rest = self.with_constants(&text[start..]);
        events.push(Event::Text(rest.into()));
    }

    fn add_piece(&mut self, piece: &Piece, events: &mut Vec<Event<'a>>) {
        let mut content = piece.content.clone();
        if self.is_in_table {
            // Tables on GitHub need this escape for a bar, even in code and in maths.
            content = content.replace(r"\|", "|");
        }
        match piece.kind {
            PieceKind::Code => {
                let code = self.with_constants(&content);
                events.push(Event::Code(code.into()));
            }
            PieceKind::Formula(display) => {
                self.check_placeholders(&content, &piece.span);
                match self.formula(&content, display) {
                    Ok(event) => events.push(event),
                    Err(bad) => self.refuse_formula(bad, &piece.span),
                }
            }
        }
    }

    fn formula(&mut self, content: &str, display: MathDisplay) -> Result<Event<'a>, BadMaths> {
        if self.log.is_too_large() {
            // The text is refused already, so any event will do.
            return Ok(Event::SoftBreak);
        }
        let tex = normalise(content, display, &self.source.authoring.constants)?;
        let mathml = self.converter.convert(&tex, display)?;
        self.log.grow(mathml.len());
        self.formulas.push(tex.clone());
        Ok(match (self.markup, display) {
            (Markup::Html, _) => Event::InlineHtml(mathml.into()),
            (_, MathDisplay::Inline) => Event::InlineMath(tex.into()),
            // LaTeX displays nothing within a table's cell.
            (_, MathDisplay::Block) if self.is_in_table => Event::InlineMath(tex.into()),
            (_, MathDisplay::Block) => Event::DisplayMath(tex.into()),
        })
    }

    fn refuse_formula(&self, bad: BadMaths, span: &Range<usize>) {
        let lines = self.source.text[span.clone()].split_inclusive('\n');
        let start = span.start + lines.take(bad.line).map(str::len).sum::<usize>();
        let error = Error::new(format!("bad maths: {}", bad.cause));
        let remedy = "correct it; a dollar sign is written \\$";
        self.log.add(&(start..span.end), error.remedy(remedy));
    }

    /// A text in which nothing but constants has a meaning, such as code.
    pub fn as_written(&mut self, text: &str) -> String {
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
            self.uses_placeholders |= value.is_some();
            match value {
                Some(value) if self.log.grow(value.len()) => value.clone(),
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
            self.uses_placeholders |= is_block || !constants.is_empty();
            if constants.contains_key(placeholder.trim_matches(['{', '}'])) || self.log.is_full() {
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
            self.log.add(&(start..start + placeholder.len()), error);
        }
    }
}
