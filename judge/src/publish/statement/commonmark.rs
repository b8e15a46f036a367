//! Writes Markdown's events as the Markdown of an ICPC package, for a script that the tools' TeX
//! cannot set. Text is always escaped, so only formulas can hold commands.

use pulldown_cmark::{Alignment, Event, Tag, TagEnd};

use super::tex::in_latex;

/// An open item, quote or footnote.
#[derive(Default)]
struct Container {
    /// The text of the enclosing container so far.
    before: String,
    first_line_prefix: String,
    other_lines_prefix: String,
}

struct OpenList {
    /// This is `None` in a list with bullets.
    next_number: Option<u64>,
    /// Whether it uses `+` or `)` in place of `-` or `.`, so as not to join the list just before it.
    has_other_signs: bool,
}

impl OpenList {
    fn next_bullet(&mut self) -> String {
        let (after_number, bullet) = if self.has_other_signs {
            (')', '+')
        } else {
            ('.', '-')
        };
        let Some(number) = self.next_number else {
            return format!("{bullet} ");
        };
        self.next_number = Some(number + 1);
        format!("{number}{after_number} ")
    }
}

#[derive(Default)]
struct Writer {
    /// The text of the innermost container so far.
    text: String,
    containers: Vec<Container>,
    lists: Vec<OpenList>,
    /// The `place` at which the last list ended, if that list had the usual signs.
    end_of_list: Option<(usize, usize)>,
    /// What ends each open link or image.
    closers: Vec<String>,
    /// The line below the head of the open table.
    table_rule: Option<String>,
    /// Emphasis has just ended after punctuation, so a letter here would undo it.
    must_hide_letter: bool,
}

pub fn from_events<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let (mut writer, mut events) = (Writer::default(), events.peekable());
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(_)) = event {
            let mut code = String::new();
            // The first event that is no text is the block's end.
            while let Some(Event::Text(text)) = events.next() {
                code += &text;
            }
            let fence = backticks_around(&code, 3);
            writer.start_block();
            writer.text += &format!("{fence}\n{}\n{fence}\n\n", code.trim_end_matches('\n'));
            continue;
        }
        // Emphasis cannot start between a letter and punctuation, so the letter is hidden.
        if let Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough) = event
            && !matches!(events.peek(), Some(Event::Text(it)) if it.starts_with(char::is_alphanumeric))
            && writer.text.ends_with(char::is_alphanumeric)
        {
            let letter = writer.text.pop().map(as_reference);
            writer.text.extend(letter);
        }
        writer.add(event);
    }
    writer.text
}

/// A character reference counts as punctuation where CommonMark looks for the ends of emphasis.
fn as_reference(letter: char) -> String {
    format!("&#{};", u32::from(letter))
}

fn backticks_around(code: &str, least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

impl Writer {
    fn add(&mut self, event: Event) {
        match event {
            Event::Text(text) => return self.add_text(&text),
            Event::Code(code) => {
                let ticks = backticks_around(&code, 1);
                let is_padded = code.starts_with(['`', ' ']) || code.ends_with(['`', ' ']);
                let pad = if is_padded && !code.trim().is_empty() {
                    " "
                } else {
                    ""
                };
                let bar = if self.table_rule.is_some() {
                    r"\|"
                } else {
                    "|"
                };
                self.text += &format!("{ticks}{pad}{}{pad}{ticks}", code.replace('|', bar));
            }
            Event::InlineMath(formula) => self.add_formula(&formula, "$"),
            Event::DisplayMath(formula) => self.add_formula(&formula, "$$"),
            Event::FootnoteReference(label) => self.text += &format!("[^{label}]"),
            Event::SoftBreak => self.text.push('\n'),
            Event::HardBreak => self.text += "\\\n",
            Event::Rule => {
                self.start_block();
                self.text += "___\n\n";
            }
            Event::Start(tag) => self.open(tag),
            Event::End(TagEnd::Emphasis) => return self.end_emphasis("*"),
            Event::End(TagEnd::Strong) => return self.end_emphasis("**"),
            Event::End(TagEnd::Strikethrough) => return self.end_emphasis("~~"),
            Event::End(tag) => self.close(tag),
            _ => {}
        }
        self.must_hide_letter = false;
    }

    fn add_text(&mut self, text: &str) {
        for character in text.chars() {
            let may_start_block = "-+=.)".contains(character) && self.line_has_only_digits();
            if std::mem::take(&mut self.must_hide_letter) && character.is_alphanumeric() {
                self.text += &as_reference(character);
            } else if may_start_block || r"\`*_[]<>$&#|~{}!".contains(character) {
                self.text.extend(['\\', character]);
            } else if character.is_control() {
                self.text.push(' ');
            } else {
                self.text.push(character);
            }
        }
    }

    /// Whether the line so far is empty or could be a list item's number.
    fn line_has_only_digits(&self) -> bool {
        let is_digit_or_space = |c: char| c.is_ascii_digit() || c == ' ';
        let before = self.text.trim_end_matches(is_digit_or_space);
        before.is_empty() || before.ends_with('\n')
    }

    fn add_formula(&mut self, formula: &str, delimiter: &str) {
        let mut tex = in_latex(formula).replace('\n', " ");
        if self.table_rule.is_some() {
            tex = tex.replace(r"\|", r"\Vert ").replace('|', r"\vert ");
        }
        self.text += &format!("{delimiter}{}{delimiter}", tex.trim());
    }

    fn end_emphasis(&mut self, signs: &str) {
        self.must_hide_letter = !self.text.ends_with(char::is_alphanumeric);
        self.text += signs;
    }

    /// How deep the writer is among containers, and how far it has got in the innermost.
    fn place(&self) -> (usize, usize) {
        (self.containers.len(), self.text.len())
    }

    /// The text of a tight list's item ends with no line break.
    fn start_block(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn open_container(&mut self, first_line_prefix: String, other_lines_prefix: String) {
        self.start_block();
        self.containers.push(Container {
            before: std::mem::take(&mut self.text),
            first_line_prefix,
            other_lines_prefix,
        });
    }

    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { level, .. } => {
                self.start_block();
                self.text += &format!("{} ", "#".repeat((level as usize).max(2)));
            }
            Tag::Emphasis => self.text += "*",
            Tag::Strong => self.text += "**",
            Tag::Strikethrough => self.text += "~~",
            Tag::List(next_number) => self.lists.push(OpenList {
                next_number,
                has_other_signs: self.end_of_list == Some(self.place()),
            }),
            Tag::Item => {
                let bullet = self.lists.last_mut().map(OpenList::next_bullet);
                let bullet = bullet.unwrap_or_default();
                let indent = " ".repeat(bullet.len());
                self.open_container(bullet, indent);
            }
            Tag::BlockQuote(_) => self.open_container("> ".to_owned(), "> ".to_owned()),
            Tag::FootnoteDefinition(label) => {
                self.open_container(format!("[^{label}]: "), " ".repeat(4))
            }
            // A link or an image without an address is written as its text alone.
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }
                if ["", "#"].contains(&&*dest_url) =>
            {
                self.closers.push(String::new());
            }
            Tag::Link { dest_url, .. } => self.open_link("[", &dest_url),
            Tag::Image { dest_url, .. } => self.open_link("![", &dest_url),
            Tag::Table(alignments) => {
                let column = |alignment: &Alignment| match alignment {
                    Alignment::Center => "|:-:",
                    Alignment::Right => "|--:",
                    Alignment::Left | Alignment::None => "|---",
                };
                self.start_block();
                self.table_rule = Some(alignments.iter().map(column).collect());
            }
            Tag::TableCell => self.text += "| ",
            _ => {}
        }
    }

    fn open_link(&mut self, opener: &str, address: &str) {
        self.text += opener;
        let escape = |c: char| match c {
            ..=' ' | '(' | ')' | '<' | '>' | '\\' | '|' => format!("%{:02X}", u32::from(c)),
            _ => c.to_string(),
        };
        self.closers.push(format!(
            "]({})",
            String::from_iter(address.chars().map(escape))
        ));
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::Heading(_) => self.text += "\n\n",
            TagEnd::Item | TagEnd::BlockQuote(_) | TagEnd::FootnoteDefinition => {
                let container = self.containers.pop().unwrap_or_default();
                let (first, others) = (container.first_line_prefix, container.other_lines_prefix);
                let inner = std::mem::replace(&mut self.text, container.before);
                let lines = inner.trim_end().replace('\n', &format!("\n{others}"));
                let end = if tag == TagEnd::Item { "\n" } else { "\n\n" };
                self.text += &format!("{first}{lines}{end}");
            }
            TagEnd::List(_) => {
                self.text.push('\n');
                let is_usual = self.lists.pop().is_some_and(|list| !list.has_other_signs);
                self.end_of_list = is_usual.then(|| self.place());
            }
            TagEnd::Link | TagEnd::Image => self.text.extend(self.closers.pop()),
            TagEnd::TableCell => self.text.push(' '),
            TagEnd::TableRow => self.text += "|\n",
            TagEnd::TableHead => {
                self.text += &format!("|\n{}|\n", self.table_rule.as_deref().unwrap_or_default());
            }
            TagEnd::Table => {
                self.table_rule = None;
                self.text.push('\n');
            }
            _ => {}
        }
    }
}
