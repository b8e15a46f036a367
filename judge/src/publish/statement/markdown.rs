//! Markdown to HTML or TeX in which nothing acts: no markup of the author's, and nothing from outside.

use super::tex;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use base64::Engine;
use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{
    CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd, TextMergeWithOffset, html,
};
use regex_lite::{Captures, Regex};

use judge_base::model::paths::{display_path, extension_of};
use judge_base::model::{Error, Faults, Problem};
use judge_base::sys::files;
use judge_input::number_in_tex;

const MAX_IMAGE_BYTES: u64 = 16 << 20;
/// The converter recurses.
const MAX_FORMULA_BYTES: usize = 4000;
const MAX_FORMULA_DEPTH: usize = 40;
const PARTS: [(&str, Block); 3] = [
    ("constraints", Block::Constraints),
    ("subtasks", Block::Subtasks),
    ("samples", Block::Samples),
];

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{([A-Za-z_]\w*)\}\}").expect("the pattern is fixed"));

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Html,
    Tex,
}

#[derive(Clone, PartialEq)]
pub enum Block {
    Text(String),
    Constraints,
    Subtasks,
    Samples,
}

#[derive(Default)]
pub struct Markdown {
    /// The title that it opens with, which is not among the blocks.
    pub heading: Option<String>,
    pub blocks: Vec<Block>,
    pub uses_placeholders: bool,
    /// The files that a TeX text names by [`tex::image_name`].
    pub images: Vec<PathBuf>,
    pub faults: Faults,
}

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Text,
    Maths,
    Code,
}

struct Reader<'a> {
    source: &'a str,
    path: &'a Path,
    problem: &'a Problem,
    medium: Medium,
    is_in_code: bool,
    read: Markdown,
}

impl Markdown {
    pub fn read(source: &str, path: &Path, problem: &Problem, medium: Medium) -> Self {
        let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH;
        let events: Vec<_> =
            TextMergeWithOffset::new(Parser::new_ext(source, options).into_offset_iter()).collect();
        let mut reader = Reader {
            source,
            path,
            problem,
            medium,
            is_in_code: false,
            read: Self::default(),
        };
        let (mut rest, mut pending) = (reader.take_heading(&events), Vec::new());
        while let [(event, span), after @ ..] = rest {
            if let Some((part, after)) = reader.part(rest) {
                reader
                    .read
                    .blocks
                    .extend([drawn(&mut pending, medium), part]);
                rest = after;
            } else if source[span.clone()].trim_start().starts_with("<!--")
                && matches!(event, Event::Start(Tag::HtmlBlock))
                && source[span.clone()].trim_end().ends_with("-->")
            {
                rest = &after[after
                    .iter()
                    .position(|(event, _)| *event == Event::End(TagEnd::HtmlBlock))
                    .map_or(after.len(), |end| end + 1)..];
            } else {
                pending.push(reader.inert(event.clone(), span));
                rest = after;
            }
        }
        reader.read.blocks.push(drawn(&mut pending, medium));
        reader.read
    }

    /// For a text that the judge wrote, or a few words of the author's.
    pub fn to_text(
        source: &str,
        path: &Path,
        problem: &Problem,
        medium: Medium,
    ) -> Result<String, Faults> {
        let Self { blocks, faults, .. } = Self::read(source, path, problem, medium);
        let texts = blocks.into_iter().filter_map(|block| match block {
            Block::Text(text) => Some(text),
            _ => None,
        });
        judge_base::model::unless(faults, texts.collect())
    }
}

fn drawn(events: &mut Vec<Event>, medium: Medium) -> Block {
    let mut text = String::new();
    match medium {
        Medium::Html => html::push_html(&mut text, events.drain(..)),
        Medium::Tex => tex::push_tex(&mut text, events.drain(..)),
    }
    Block::Text(text)
}

type Events<'e, 's> = &'e [(Event<'s>, Range<usize>)];

impl Reader<'_> {
    fn fault(&mut self, span: Range<usize>, message: impl std::fmt::Display, remedy: &str) {
        self.read.faults.push(
            Error::at(self.path, message)
                .quoting(self.source, span)
                .remedy(remedy),
        );
    }

    fn take_heading<'e, 's>(&mut self, events: Events<'e, 's>) -> Events<'e, 's> {
        let [
            (
                Event::Start(Tag::Heading {
                    level: HeadingLevel::H1,
                    ..
                }),
                _,
            ),
            rest @ ..,
        ] = events
        else {
            return events;
        };
        let (words, after) = rest.split_at(
            rest.iter()
                .position(|(event, _)| matches!(event, Event::End(TagEnd::Heading(_))))
                .map_or(rest.len(), |end| end + 1),
        );
        let texts = words.iter().filter_map(|(event, span)| match event {
            Event::Text(text)
            | Event::Code(text)
            | Event::InlineMath(text)
            | Event::InlineHtml(text) => Some(self.filled(text, span, Setting::Text)),
            _ => None,
        });
        self.read.heading = Some(texts.collect());
        after
    }

    /// A paragraph that is only the name of a part, and what follows it.
    fn part<'e, 's>(&mut self, events: Events<'e, 's>) -> Option<(Block, Events<'e, 's>)> {
        let [
            (Event::Start(Tag::Paragraph), _),
            (Event::Text(text), span),
            (Event::End(TagEnd::Paragraph), _),
            after @ ..,
        ] = events
        else {
            return None;
        };
        let (_, part) = PARTS
            .iter()
            .find(|(name, _)| text.trim() == format!("{{{{{name}}}}}"))?;
        self.read.uses_placeholders = true;
        if *part == Block::Constraints && self.problem.authoring().format.is_none() {
            self.fault(
                span.clone(),
                "there is no format to take the constraints from",
                "add a `format` under [input]",
            );
        }
        Some((part.clone(), after))
    }

    fn inert<'s>(&mut self, event: Event<'s>, span: &Range<usize>) -> Event<'s> {
        match event {
            Event::Text(text) => Event::Text(
                self.filled(
                    &text,
                    span,
                    if self.is_in_code {
                        Setting::Code
                    } else {
                        Setting::Text
                    },
                )
                .into(),
            ),
            Event::Code(text) => Event::Code(self.filled(&text, span, Setting::Code).into()),
            Event::InlineMath(tex) => self.maths(&tex, span, MathDisplay::Inline),
            Event::DisplayMath(tex) => self.maths(&tex, span, MathDisplay::Block),
            Event::InlineHtml(comment) if comment.starts_with("<!--") => Event::Text("".into()),
            Event::Html(markup) | Event::InlineHtml(markup) => {
                Event::Text(self.filled(&markup, span, Setting::Text).into())
            }
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                self.is_in_code = matches!(event, Event::Start(_));
                event
            }
            Event::Start(Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            }) => Event::Start(Tag::Image {
                dest_url: self.embedded(&dest_url, span),
                link_type,
                title,
                id,
            }),
            // Any other kind of address could run something, or leads to a file that readers lack.
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }) if !dest_url.starts_with("https://") && !dest_url.starts_with("http://") => {
                Event::Start(Tag::Link {
                    dest_url: "#".into(),
                    link_type,
                    title,
                    id,
                })
            }
            event => event,
        }
    }

    /// In code, braces that name no constant are the code's own.
    fn filled(&mut self, text: &str, span: &Range<usize>, setting: Setting) -> String {
        let constants = &self.problem.authoring().constants;
        let filled = PLACEHOLDER.replace_all(text, |found: &Captures| {
            let (whole, name) = (&found[0], &found[1]);
            if let Some(value) = constants.get(name) {
                self.read.uses_placeholders = true;
                return spelled(value, setting);
            }
            if setting != Setting::Code {
                let start = span.start + self.source[span.clone()].find(whole).unwrap_or(0);
                let is_part = PARTS.iter().any(|(part, _)| *part == name);
                self.read.uses_placeholders |= is_part || !constants.is_empty();
                let (cause, remedy) = if is_part {
                    ("must stand alone", "put blank lines around it")
                } else {
                    (
                        "is no constant",
                        "define it under [constants], or put a space between the braces",
                    )
                };
                self.fault(
                    start..start + whole.len(),
                    format!("{whole} {cause}"),
                    remedy,
                );
            }
            whole.to_owned()
        });
        filled.into_owned()
    }

    fn maths(&mut self, tex: &str, span: &Range<usize>, display: MathDisplay) -> Event<'static> {
        let filled = self.filled(tex, span, Setting::Maths);
        let depths = filled.bytes().scan(0_usize, |depth, byte| {
            *depth = (*depth + usize::from(byte == b'{')).saturating_sub(usize::from(byte == b'}'));
            Some(*depth)
        });
        if filled.len() > MAX_FORMULA_BYTES || depths.max().unwrap_or(0) > MAX_FORMULA_DEPTH {
            self.fault(
                span.clone(),
                "this formula is too long or too deep",
                "split it",
            );
            return Event::Text("".into());
        }
        match LatexToMathML::default().convert_with_local_state(&filled, display) {
            Ok(converted) if self.medium == Medium::Html => {
                Event::InlineHtml(converted.mathml.into())
            }
            // What converts holds no command that could act.
            Ok(_) if matches!(display, MathDisplay::Inline) => Event::InlineMath(filled.into()),
            Ok(_) => Event::DisplayMath(filled.into()),
            Err(error) => {
                // Constants change lengths, but not lines.
                let line = filled[..filled.floor_char_boundary(error.0.start)]
                    .matches('\n')
                    .count();
                let start = span.start
                    + self.source[span.clone()]
                        .split_inclusive('\n')
                        .take(line)
                        .map(str::len)
                        .sum::<usize>();
                self.fault(
                    start..span.end,
                    format!("bad maths: {}", error.error_message()),
                    "correct it; a dollar sign is written \\$",
                );
                Event::Text("".into())
            }
        }
    }

    fn embedded(&mut self, address: &str, span: &Range<usize>) -> CowStr<'static> {
        let file = self.path.with_file_name(address.replace("%20", " "));
        let mut data = image(&file);
        if let (Medium::Tex, Ok(data)) = (self.medium, &mut data) {
            *data = tex::image_name(self.read.images.len(), &file).unwrap_or_default();
            self.read.images.push(file);
        }
        let data = data.map_err(|cause| {
            if address.contains("://") {
                "an image cannot come from the web".to_owned()
            } else {
                cause
            }
        });
        data.map_err(|cause| {
            self.fault(
                span.clone(),
                cause,
                "name a PNG, JPEG, GIF, WebP or SVG file, relative to the statement",
            )
        })
        .unwrap_or_default()
        .into()
    }
}

fn image(path: &Path) -> Result<String, String> {
    let kind = match extension_of(path).as_str() {
        "jpg" | "jpeg" => "jpeg".to_owned(),
        "svg" => "svg+xml".to_owned(),
        kind @ ("png" | "gif" | "webp") => kind.to_owned(),
        _ => {
            return Err(format!(
                "{} is no image that a page can show",
                display_path(path)
            ));
        }
    };
    let mut bytes = Vec::new();
    files::open(path)
        .map_err(|error| error.to_string())?
        .take(MAX_IMAGE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| cause.to_string())?;
    if bytes.len() as u64 > MAX_IMAGE_BYTES {
        return Err(format!(
            "{} is larger than {} MiB",
            display_path(path),
            MAX_IMAGE_BYTES >> 20
        ));
    }
    Ok(format!(
        "data:image/{kind};base64,{}",
        base64::prelude::BASE64_STANDARD.encode(bytes)
    ))
}

fn spelled(value: &str, setting: Setting) -> String {
    match (setting, value.parse::<i128>()) {
        (Setting::Maths, Ok(number)) => match number_in_tex(number) {
            sum if sum.contains(" + ") || sum.contains(" - ") => format!("{{{number}}}"),
            tex => format!("{{{tex}}}"),
        },
        (Setting::Maths, Err(_)) if value.parse::<f64>().is_ok() => match value.split_once('e') {
            Some(("1", exponent)) => format!("{{10^{{{exponent}}}}}"),
            Some((factor, exponent)) => format!("{{{factor} \\cdot 10^{{{exponent}}}}}"),
            None => format!("{{{value}}}"),
        },
        (Setting::Maths, Err(_)) => format!(
            "\\text{{{}}}",
            value
                .chars()
                .flat_map(|c| ["{}%&#_$".contains(c).then_some('\\'), Some(c)])
                .flatten()
                .collect::<String>()
        ),
        _ => value.to_owned(),
    }
}
