//! Markdown as the TeX that ICPC tools set. The author's text stays text.

use regex_lite::{Captures, Regex};
use std::path::Path;
use std::sync::LazyLock;

use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd};

use judge_base::model::paths::extension_of;

/// pdfLaTeX stops at these, which are common in statements.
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

static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\([A-Za-z]+|.)|[^\x00-\x7f]").expect("the pattern is fixed"));
static OWN_DISPLAY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*\\begin\{(align|equation|gather|multline)\*?\}").expect("the pattern is fixed")
});

/// Maths for the web has some shorthands that LaTeX lacks.
fn in_latex(maths: &str) -> String {
    let spelled = |found: &Captures| match found[0].trim_start_matches('\\') {
        "lt" => "<".to_owned(),
        "gt" => ">".to_owned(),
        set @ ("N" | "Z" | "Q" | "R" | "C") => format!(r"\mathbb{{{set}}}"),
        other => SYMBOLS
            .iter()
            .find(|(symbol, _)| other.starts_with(*symbol))
            .map_or(found[0].to_owned(), |(_, name)| format!("{name} ")),
    };
    COMMAND.replace_all(maths, spelled).into_owned()
}

/// Nothing for a kind of image that TeX cannot show.
pub fn image_name(position: usize, file: &Path) -> Option<String> {
    let extension = extension_of(file);
    ["png", "jpg", "jpeg"]
        .contains(&extension.as_str())
        .then(|| format!("image-{}.{extension}", position + 1))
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
            '{' | '}' | '$' | '&' | '#' | '%' | '_' => tex.extend(['\\', character]),
            // After `\\` or `\item` it would open an option; and two dashes would become one.
            '[' => tex += "{[}",
            '-' if tex.ends_with('-') => tex += "{}-",
            _ if character.is_control() => tex.push(' '),
            _ => match SYMBOLS.iter().find(|(symbol, _)| *symbol == character) {
                Some((_, maths)) => tex += &format!("{{${maths}$}}"),
                None => tex.push(character),
            },
        }
    }
    tex
}

pub fn push_tex<'a>(tex: &mut String, events: impl Iterator<Item = Event<'a>>) {
    let (mut code, mut is_first_cell, mut is_hidden) = (None::<String>, true, false);
    for event in events {
        let piece = match event {
            Event::End(TagEnd::Image) => {
                is_hidden = false;
                continue;
            }
            _ if is_hidden => continue,
            Event::Start(Tag::CodeBlock(_)) => {
                code = Some(String::new());
                continue;
            }
            Event::End(TagEnd::CodeBlock) => {
                let lines = code
                    .take()
                    .unwrap_or_default()
                    .replace(r"\end{verbatim}", r"\end {verbatim}")
                    .replace(r"\endverbatim", r"\end verbatim");
                format!(
                    "\n\\begin{{verbatim}}\n{}\n\\end{{verbatim}}\n\n",
                    lines.trim_end_matches('\n')
                )
            }
            Event::Text(text) => match &mut code {
                Some(code) => {
                    code.push_str(&text);
                    continue;
                }
                None => escaped(&text),
            },
            Event::Code(text) => format!("\\texttt{{{}}}", escaped(&text)),
            Event::DisplayMath(maths) if OWN_DISPLAY.is_match(&maths) => {
                format!("\n{}\n", in_latex(maths.trim()))
            }
            // A comment must not take the closing sign with it.
            Event::InlineMath(maths) => {
                format!(
                    "${}{}$",
                    in_latex(&maths),
                    if maths.contains('%') { "\n" } else { "" }
                )
            }
            Event::DisplayMath(maths) => format!("\\[\n{}\n\\]", in_latex(maths.trim())),
            // Without a file, its description stands in.
            Event::Start(Tag::Image { dest_url, .. }) if !dest_url.is_empty() => {
                is_hidden = true;
                format!(
                    "\\begin{{center}}\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}\\end{{center}}"
                )
            }
            Event::Start(Tag::TableCell) if std::mem::take(&mut is_first_cell) => continue,
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                is_first_cell = true;
                " \\\\ \\hline\n".to_owned()
            }
            Event::Start(Tag::Table(columns)) => {
                let column = |alignment: &Alignment| match alignment {
                    Alignment::Center => "c|",
                    Alignment::Right => "r|",
                    Alignment::Left | Alignment::None => "l|",
                };
                table_start(&columns.iter().map(column).collect::<String>())
            }
            event => markup(&event).to_owned(),
        };
        tex.push_str(&piece);
    }
}

pub fn table_start(columns: &str) -> String {
    format!("\\begin{{center}}\n\\begin{{tabular}}{{|{columns}}}\n\\hline\n")
}

pub const TABLE_END: &str = "\\end{tabular}\n\\end{center}\n\n";

fn markup(event: &Event) -> &'static str {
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
        Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough) => "}",
        Event::Start(Tag::BlockQuote(_)) => "\\begin{quote}\n",
        Event::End(TagEnd::BlockQuote(_)) => "\\end{quote}\n\n",
        Event::Start(Tag::List(None)) => "\n\\begin{itemize}\n",
        Event::Start(Tag::List(Some(_))) => "\n\\begin{enumerate}\n",
        Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
        Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
        Event::Start(Tag::Item) => r"\item ",
        Event::Start(Tag::TableCell) => " & ",
        Event::End(TagEnd::Table) => TABLE_END,
        Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
        Event::HardBreak => "\\newline\n",
        Event::End(TagEnd::Paragraph) | Event::Rule => "\n\n",
        _ => "",
    }
}
