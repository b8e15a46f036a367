//! A source without its comments and blank lines.

use judge_base::model::text::span_of;
use judge_source::tokens::{Syntax, lexemes};

pub fn without(source: &str, syntax: Syntax) -> String {
    let interpreter_line = source
        .lines()
        .next()
        .filter(|line| syntax == Syntax::Python && line.starts_with("#!"));
    let mut text = interpreter_line.unwrap_or_default().to_owned();
    // The line break, with its indentation, that the next word is owed.
    let (mut end, mut line_break) = (0, None);
    for lexeme in lexemes(source, syntax) {
        let span = span_of(lexeme, source);
        let gap = &source[end..span.start];
        end = span.end;
        if lexeme.starts_with('\n') {
            line_break = Some(if syntax == Syntax::Python {
                lexeme
            } else {
                "\n"
            });
            continue;
        }
        let lines_matter = matches!(syntax, Syntax::Cpp | Syntax::Python);
        let between = line_break.take().unwrap_or(match gap {
            "" => "",
            _ if gap.contains('\n') && !lines_matter => "\n",
            _ => " ",
        });
        text.extend([if text.is_empty() { "" } else { between }, lexeme]);
    }
    text + "\n"
}
