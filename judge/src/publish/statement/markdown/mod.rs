//! Renders an author's Markdown as HTML, TeX or plain CommonMark.
//!
//! This file divides the text into its title and its blocks. `sanitise` makes each event of a block
//! safe to write out, and has `expand` put in the constants and the maths.

mod expand;
mod fault_log;
mod sanitise;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd, TextMergeWithOffset};

use super::blocks::Block;
use super::dropped::{self, Events};
use super::extract::{Extracted, OPTIONS};
use super::images::{self, ExportedImage};
use super::literal;
use super::markup::Markup;
use fault_log::FaultLog;
use judge_base::model::{Authoring, Error, Faults};
use sanitise::Sanitiser;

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

pub struct Heading {
    /// The words, with any formula as its TeX.
    pub plain: String,
    pub rendered: String,
}

/// What the author has put above a place in the text.
#[derive(Clone, Default)]
pub struct Section {
    /// The words of the last heading, in lower case.
    pub heading: String,
    /// Nothing stands between that heading and the place.
    pub is_empty: bool,
}

pub struct Rendered {
    /// The title that the text opens with, which is not among the blocks.
    pub heading: Option<Heading>,
    pub blocks: Vec<Block>,
    /// The section in which each placeholder's block stands, by the block's index. The index after the
    /// last block has the section in which the text ends.
    pub sections: BTreeMap<usize, Section>,
    /// Whether the text takes, or tries to take, anything from the problem.
    pub uses_placeholders: bool,
    /// Empty for HTML, which embeds its images.
    pub images: Vec<ExportedImage>,
    /// Each formula, as its TeX with the constants in place.
    pub formulas: Vec<String>,
    /// The first tag that seems to be meant as HTML, and is printed as text.
    pub html_tag: Option<String>,
    pub faults: Faults,
}

pub fn render(source: &Source, markup: Markup) -> Rendered {
    let extracted = &Extracted::of(source.text);
    let markdown = &extracted.markdown;
    let mut parser = Parser::new_ext(markdown, OPTIONS).into_offset_iter();
    let mut events: Vec<_> = TextMergeWithOffset::new(&mut parser).collect();

    let log = &FaultLog::new(source);
    for (span, error) in &extracted.faults {
        log.add(span, error.clone());
    }
    let lost = dropped::first_false_code(&extracted.code_blocks, &events)
        .or_else(|| dropped::first_in(markdown, &events, parser.reference_definitions()));
    if let Some((offset, error)) = lost {
        log.add(&extracted.source_span(&(offset..offset + 1)), error);
    }

    let image_sizes = images::take_sizes(&mut events);
    literal::restore_signs(markdown, &mut events);
    literal::join_unspaced_lines(&mut events);
    let mut reader = BlockReader {
        source,
        extracted,
        log,
        sanitiser: Sanitiser::new(source, extracted, markup, log, image_sizes),
        section: Section::default(),
        samples_left: source.sample_count,
        blocks: Vec::new(),
        sections: BTreeMap::new(),
    };
    let (heading, mut rest) = reader.take_heading(&events);
    while !rest.is_empty() {
        rest = reader.take_next(rest);
    }
    reader.end_text_block();

    let Sanitiser {
        expander, images, ..
    } = reader.sanitiser;
    let is_placeholder = |block: &Block| !matches!(block, Block::Text(_));
    Rendered {
        heading,
        uses_placeholders: expander.uses_placeholders || reader.blocks.iter().any(is_placeholder),
        blocks: reader.blocks,
        sections: reader.sections,
        images,
        formulas: expander.formulas,
        html_tag: literal::first_html_tag(&events),
        faults: log.take(),
    }
}

/// If the events start with a heading: its level, its content, and what follows it.
fn opening_heading(events: Events) -> Option<(HeadingLevel, Events, Events)> {
    let (Event::Start(Tag::Heading { level, .. }), _) = events.first()? else {
        return None;
    };
    let is_end = |(event, _): &(Event, _)| matches!(event, Event::End(TagEnd::Heading(_)));
    let end = events.iter().position(is_end)?;
    Some((*level, &events[1..end], &events[end + 1..]))
}

struct BlockReader<'a> {
    source: &'a Source<'a>,
    extracted: &'a Extracted,
    log: &'a FaultLog<'a>,
    sanitiser: Sanitiser<'a>,
    section: Section,
    samples_left: usize,
    blocks: Vec<Block>,
    sections: BTreeMap<usize, Section>,
}

impl<'a> BlockReader<'a> {
    /// The title that the events open with, if any, and the events that are left.
    fn take_heading(&mut self, events: Events<'a>) -> (Option<Heading>, Events<'a>) {
        let Some((level, inside, after)) = opening_heading(events) else {
            return (None, events);
        };
        let plain = self.sanitiser.expander.plain_text(inside);
        let is_end = |(event, _): &(Event, _)| *event == Event::End(TagEnd::Heading(level));
        // An ICPC statement has no title, and one of several such headings names a section.
        let has_sections = self.source.authoring.package_data.is_some() || after.iter().any(is_end);
        let is_title = level == HeadingLevel::H1 && !(has_sections && self.source.title.is_some());
        if !is_title && self.source.title != Some(&plain) {
            return (None, events);
        }
        for (event, span) in inside {
            self.sanitiser.add_event(event.clone(), span);
        }
        let rendered = self.sanitiser.take_written();
        (Some(Heading { plain, rendered }), after)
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
            self.add_placeholder_block(block, &self.extracted.source_span(span));
            return after;
        }
        if let Some((_, inside, _)) = opening_heading(events) {
            self.section.heading = self.sanitiser.expander.plain_text(inside).to_lowercase();
        }
        let (event, span) = &events[0];
        self.section.is_empty = matches!(event, Event::End(TagEnd::Heading(_)));
        self.sanitiser.add_event(event.clone(), span);
        &events[1..]
    }

    fn add_placeholder_block(&mut self, block: Block, span: &Range<usize>) {
        match block {
            Block::Constraints if self.source.authoring.format.is_none() => {
                let error = Error::new("there is no format to take the constraints from");
                self.log
                    .add(span, error.remedy("add a `format` under [input]"));
            }
            Block::NextSample if self.samples_left == 0 => {
                let error = Error::new("there is no sample left to show here");
                self.log
                    .add(span, error.remedy("add one, or remove the placeholder"));
            }
            Block::NextSample => self.samples_left -= 1,
            Block::Samples => self.samples_left = 0,
            _ => {}
        }
        self.end_text_block();
        self.blocks.push(block);
    }

    /// Ends the text that is being read, and notes the section of whatever comes next.
    fn end_text_block(&mut self) {
        self.blocks.push(Block::Text(self.sanitiser.take_written()));
        self.sections
            .insert(self.blocks.len(), self.section.clone());
        self.section.is_empty = false;
    }
}
