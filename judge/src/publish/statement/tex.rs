//! Writes Markdown's events as the TeX that ICPC tools typeset. Text is always escaped, so only
//! formulas can hold commands.

use std::sync::LazyLock;

use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd};
use regex_lite::{Captures, Regex};

/// The size of an image that has none.
pub const USUAL_IMAGE_SIZE: &str = r"width=0.6\textwidth";

/// problemtools sets text in CMU Serif, and its other fonts lack Greek and Cyrillic. Its converter to
/// HTML needs no fonts.
pub const MORE_FONTS: &str =
    "\\ifplastex\\else\\setsansfont{CMU Sans Serif}\\setmonofont{CMU Typewriter Text}\\fi\n";

/// Symbols that are common in statements and that pdfLaTeX refuses, with their commands.
const SYMBOLS: [(char, &str); 10] = [
    ('≤', r"\le"),
    ('≥', r"\ge"),
    ('≠', r"\ne"),
    ('−', "-"),
    ('∞', r"\infty"),
    ('∈', r"\in"),
    ('√', r"\surd"),
    ('⊕', r"\oplus"),
    ('π', r"\pi"),
    ('█', r"\blacksquare"),
];

/// Commands that maths for the web allows and LaTeX does not, with LaTeX's way to say the same.
const WEB_COMMANDS: [(&str, &str); 26] = [
    ("C", r"\mathbb{C}"),
    ("N", r"\mathbb{N}"),
    ("Q", r"\mathbb{Q}"),
    ("R", r"\mathbb{R}"),
    ("Z", r"\mathbb{Z}"),
    ("argmax", r"\operatorname*{arg\,max}"),
    ("argmin", r"\operatorname*{arg\,min}"),
    ("bm", r"\boldsymbol"),
    ("coloneqq", r"\mathrel{:=}"),
    ("ctg", r"\operatorname{ctg}"),
    ("degree", r"{}^\circ"),
    ("empty", r"\emptyset"),
    ("exist", r"\exists"),
    ("gt", ">"),
    ("infin", r"\infty"),
    ("isin", r"\in"),
    ("lang", r"\langle"),
    ("larr", r"\leftarrow"),
    ("lArr", r"\Leftarrow"),
    ("lt", "<"),
    ("rang", r"\rangle"),
    ("rarr", r"\rightarrow"),
    ("rArr", r"\Rightarrow"),
    ("sub", r"\subset"),
    ("sube", r"\subseteq"),
    ("tg", r"\operatorname{tg}"),
];

static COMMAND_OR_SYMBOL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\([A-Za-z]+|.)|[^\x00-\x7f]").expect("the pattern is fixed"));
/// These environments start displayed maths themselves, with or without a `*`, and so must not stand
/// within `\[ \]`.
pub const DISPLAY_ENVIRONMENTS: [&str; 5] = ["align", "eqnarray", "equation", "gather", "multline"];
static DISPLAY_START: LazyLock<Regex> = LazyLock::new(|| {
    let names = DISPLAY_ENVIRONMENTS.join("|");
    Regex::new(&format!(r"^\s*\\begin\{{({names})\*?\}}")).expect("the pattern is fixed")
});

fn command_for(symbol: char) -> Option<&'static str> {
    let found = SYMBOLS.iter().find(|(known, _)| *known == symbol);
    found.map(|(_, command)| *command)
}

/// Replaces the shorthands, symbols and blank lines that maths for the web allows.
pub fn in_latex(formula: &str) -> String {
    let replacement = |found: &Captures| {
        let name = found[0].trim_start_matches('\\');
        if let Some((_, latex)) = WEB_COMMANDS.iter().find(|(web, _)| *web == name) {
            return (*latex).to_owned();
        }
        match name.chars().next().and_then(command_for) {
            Some(command) => format!("{command} "),
            None => found[0].to_owned(),
        }
    };
    let latex = COMMAND_OR_SYMBOL.replace_all(formula, replacement);
    let lines = latex.lines().filter(|line| !line.trim().is_empty());
    Vec::from_iter(lines).join("\n")
}

/// Escapes a text whose every quote and space matters, such as code.
pub fn escaped_literally(text: &str) -> String {
    let tex = escaped(text).replace("  ", r" \ ");
    tex.replace('\'', r"\textquotesingle{}")
}

/// A web address as the argument of `\href`.
fn escaped_address(address: &str) -> String {
    let mut tex = String::new();
    for byte in address.bytes() {
        if b"#%&".contains(&byte) {
            tex.extend(['\\', char::from(byte)]);
        } else if byte.is_ascii_alphanumeric() || b"-._/:?=+,;@!*()".contains(&byte) {
            tex.push(char::from(byte));
        } else {
            tex += &format!("\\%{byte:02X}");
        }
    }
    tex
}

pub fn escaped(text: &str) -> String {
    let mut tex = String::new();
    for character in text.chars() {
        match character {
            '\\' => tex += r"\textbackslash{}",
            '~' => tex += r"\textasciitilde{}",
            '^' => tex += r"\textasciicircum{}",
            '<' => tex += r"\textless{}",
            '>' => tex += r"\textgreater{}",
            '|' => tex += r"\textbar{}",
            '`' => tex += r"\textasciigrave{}",
            '"' => tex += r"\textquotedbl{}",
            '{' | '}' | '$' | '&' | '#' | '%' | '_' => tex.extend(['\\', character]),
            // After `\\` or `\item`, a bracket would open an optional argument.
            '[' => tex += "{[}",
            // TeX would join two hyphens into a dash.
            '-' if tex.ends_with('-') => tex += "{}-",
            control if control.is_control() => tex.push(' '),
            _ => match command_for(character) {
                Some(command) => tex += &format!("{{${command}$}}"),
                None => tex.push(character),
            },
        }
    }
    tex
}

pub fn from_events<'a>(mut events: impl Iterator<Item = Event<'a>>) -> String {
    let mut tex = String::new();
    let mut is_first_cell = true;
    let mut next_numbers = Vec::new();
    while let Some(event) = events.next() {
        match event {
            Event::Text(text) => tex += &escaped(&text),
            Event::Code(text) => tex += &format!("\\texttt{{{}}}", escaped_literally(&text)),
            Event::Start(Tag::CodeBlock(_)) => {
                let mut code = String::new();
                // The first event that is no text is the block's end.
                while let Some(Event::Text(text)) = events.next() {
                    code += &text;
                }
                tex += &verbatim(&code);
            }
            Event::InlineMath(formula) | Event::DisplayMath(formula)
                if DISPLAY_START.is_match(&formula) =>
            {
                tex += &format!("\n{}\n", in_latex(&formula));
            }
            Event::InlineMath(formula) => tex += &format!("${}$", in_latex(&formula)),
            Event::DisplayMath(formula) => tex += &format!("\\[\n{}\n\\]", in_latex(&formula)),
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.as_ref() != "#" => {
                tex += &format!("\\href{{{}}}{{", escaped_address(&dest_url));
            }
            Event::Start(Tag::List(first_number)) => {
                tex += fixed_markup(&Event::Start(Tag::List(first_number)));
                // LaTeX numbers a list from 1, so any other list has its numbers written out.
                next_numbers.push(first_number.filter(|number| *number != 1));
            }
            Event::End(TagEnd::List(_)) => {
                tex += fixed_markup(&event);
                next_numbers.pop();
            }
            Event::Start(Tag::Item) => match next_numbers.last_mut() {
                Some(Some(number)) => {
                    tex += &format!("\\item[{number}.] ");
                    *number += 1;
                }
                _ => tex += r"\item ",
            },
            // An image's description follows it, and is shown only in place of a missing file.
            // TeX shows no title, so the renderer puts the image's size there.
            Event::Start(Tag::Image {
                dest_url,
                title: size,
                ..
            }) if !dest_url.is_empty() => {
                let image = format!("\\includegraphics[{size}]{{{dest_url}}}");
                tex += &format!("\\begin{{center}}{image}\\end{{center}}");
                events.find(|event| *event == Event::End(TagEnd::Image));
            }
            Event::Start(Tag::Table(alignments)) => {
                tex += &table_start(&alignments.iter().map(column).collect::<String>());
            }
            Event::Start(Tag::TableCell) if is_first_cell => is_first_cell = false,
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                tex += " \\\\ \\hline\n";
                is_first_cell = true;
            }
            other => tex += fixed_markup(&other),
        }
    }
    tex
}

fn verbatim(code: &str) -> String {
    // The code must not be able to end its environment.
    let code = code
        .trim_end_matches('\n')
        .replace(r"\end{verbatim}", r"\end {verbatim}")
        .replace(r"\endverbatim", r"\end verbatim");
    format!("\n\\begin{{verbatim}}\n{code}\n\\end{{verbatim}}\n\n")
}

fn column(alignment: &Alignment) -> &'static str {
    match alignment {
        Alignment::Center => "c|",
        Alignment::Right => "r|",
        Alignment::Left | Alignment::None => "l|",
    }
}

pub fn table_start(columns: &str) -> String {
    format!("\\begin{{center}}\n\\begin{{tabular}}{{|{columns}}}\n\\hline\n")
}

pub const TABLE_END: &str = "\\end{tabular}\n\\end{center}\n\n";

/// The TeX for an event that holds nothing of the author's.
fn fixed_markup(event: &Event) -> &'static str {
    match event {
        Event::Start(Tag::Heading {
            level: HeadingLevel::H1 | HeadingLevel::H2,
            ..
        }) => r"\section*{",
        Event::Start(Tag::Heading { .. }) => r"\subsection*{",
        Event::End(TagEnd::Heading(_)) => "}\n\n",
        Event::Start(Tag::Emphasis) => r"\emph{",
        Event::Start(Tag::Strong) => r"\textbf{",
        Event::Start(Tag::Strikethrough) => r"\sout{",
        Event::Start(Tag::Superscript) => r"\textsuperscript{",
        Event::Start(Tag::Link { .. }) => "{",
        Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough) => "}",
        Event::End(TagEnd::Superscript | TagEnd::Link) => "}",
        Event::Start(Tag::BlockQuote(_)) => "\\begin{quote}\n",
        Event::End(TagEnd::BlockQuote(_)) => "\\end{quote}\n\n",
        Event::Start(Tag::List(None)) => "\n\\begin{itemize}\n",
        Event::Start(Tag::List(Some(_))) => "\n\\begin{enumerate}\n",
        Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
        Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
        Event::Start(Tag::TableCell) => " & ",
        Event::End(TagEnd::Table) => TABLE_END,
        Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
        Event::HardBreak => "\\newline\n",
        Event::End(TagEnd::Paragraph) | Event::Rule => "\n\n",
        _ => "",
    }
}
