//! Turns a statement as people have it into one plain notation.
//!
//! ```text
//! $1 \le a_i \le 2 \cdot 10^{5}$    ─┐
//! 1 ≤ aᵢ ≤ 2×10⁵                     ├─►   1 ≤ a_i ≤ 2*10^{5}
//! 1 &lt;= a<sub>i</sub> &lt;= ...   ─┘
//! ```
//!
//! In the result, a blank line ends a paragraph or an item of a list, a heading has its own line,
//! and code is in double quotes.

mod pasted;
mod tex;
mod token_lines;
mod unicode;

use std::collections::HashSet;

/// Stands for a command or an operator that has no plain form. No formula reads past it.
pub const UNKNOWN: char = '¿';
/// The bar of a fraction, which a browser leaves out when it copies.
pub const FRACTION_BAR: char = '⁄';

pub fn plain_text(text: &str) -> String {
    let mut text = unicode::fold(&without_html(&text.replace("\r\n", "\n")));
    let is_tex = regex!(r"\\(section|begin|problemname|item|InputFile)\b").is_match(&text)
        && !regex!(r"(?m)^##? \S").is_match(&text);
    if !is_tex {
        text = without_markdown(&text);
    }
    let text = tex::without_tex(&text, is_tex);
    let text = replaced(&text, &[("<=", "≤"), (">=", "≥"), ("!=", "≠"), ("==", "=")]);
    // Without quotes, `a-z` would be a difference.
    let text = regex!(r"([ (\[])(a-z|A-Z)\b").replace_all(&text, "$1\"$2\"");
    let text = with_plain_lengths(&text);
    let text = with_subscripts(&text);
    let text = regex!(r"\bi\. ?e\.").replace_all(&text, "that is");
    let text = with_plain_numbers(&text);
    pasted::repaired(&regex!(r"\.{3,}|\. \. \.|\*\*\*").replace_all(&text, "…"))
}

/// Writes `f(i)` as `f_i` where `f(1), …, f(n)` is a series like any other.
fn with_subscripts(text: &str) -> String {
    let series = HashSet::<String>::from_iter(
        regex!(r"\b([a-zA-Z])\([01]\)")
            .captures_iter(text)
            .map(|it| it[1].to_owned()),
    );
    let with_subscript = |it: &regex_lite::Captures| {
        if series.contains(&it[1]) {
            format!("{}_{{{}}}", &it[1], &it[2])
        } else {
            it[0].to_owned()
        }
    };
    let calls = regex!(r"\b([a-zA-Z])\((\d|[a-zA-Z](?: ?- ?1)?)\)");
    calls.replace_all(text, with_subscript).into_owned()
}

/// Gives the lengths of strings the wordings that the rules know.
fn with_plain_lengths(text: &str) -> String {
    const NUMBERS: [&str; 9] = [
        "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    ];
    let text = regex!(r"\b(\d+)-(?:letter|character) (strings?|words?)")
        .replace_all(text, "$2 of length $1");
    let text = regex!(r"\blength[- ](\w) (string \w)\b").replace_all(&text, "$2 of length $1");
    let text = regex!(r"\b(\d+) ?- ?(\d+) ((?:[a-z]+ ){0,2}(?:characters|letters))")
        .replace_all(&text, "between $1 and $2 $3");
    let in_words = regex!(
        r"\b((?:strings?|words?) (?:\w )?(?:consisting )?of (?:exactly )?|at most )([a-z]+)( (?:[a-zA-Z-]+ ){0,2}(?:letters|characters))"
    );
    let in_digits =
        |it: &regex_lite::Captures| match NUMBERS.iter().position(|word| *word == &it[2]) {
            Some(rank) => format!("{}{}{}", &it[1], rank + 2, &it[3]),
            None => it[0].to_owned(),
        };
    in_words.replace_all(&text, in_digits).into_owned()
}

/// Gives products such as `5 x 10^5`, and groups of digits such as `200.000`, their usual form.
fn with_plain_numbers(text: &str) -> String {
    let text = regex!(r"\b(\d)(?: ?[xX•] ?(10)|( )10\^)").replace_all(
        text,
        |it: &regex_lite::Captures| {
            format!(
                "{}*10{}",
                &it[1],
                if it.get(3).is_some() { "^" } else { "" }
            )
        },
    );
    let grouped = regex!(r"\b([1-9]\d\d?(\.000)+|[1-9](\.\d00)(\.000)+|[1-9]\d*(_\d\d\d)+)\b");
    let joined = |it: &regex_lite::Captures| it[0].replace(['.', '_'], "");
    grouped.replace_all(&text, joined).into_owned()
}

fn replaced(text: &str, pairs: &[(&str, &str)]) -> String {
    let replace = |text: String, (from, to): &(&str, &str)| text.replace(from, to);
    pairs.iter().fold(text.to_owned(), replace)
}

fn without_html(text: &str) -> String {
    let text = regex!(r"(?s)<!--.*?(-->|$)").replace_all(text, "");
    let text = regex!(r"<sup\b[^<>]*>").replace_all(&text, "^{");
    let text = regex!(r"<sub\b[^<>]*>").replace_all(&text, "_{");
    let text = regex!(r"</su[bp]>").replace_all(&text, "}");
    let text = regex!(r"</?(code|tt)>").replace_all(&text, "\"");
    // Tags of one letter need their slash or their exact form, since `a<b and c>d` is no tag.
    let blocks = regex!(r"</?p>|</?(br|li|ul|ol|div|pre|section|h[1-6])\b[^<>\n]*>");
    let text = blocks.replace_all(&text, "\n\n");
    let spans = regex!(r"</?[bi]>|</?(span|strong|em|var|img)\b[^<>\n]*>");
    let entities = [
        ("&amp;", "&"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&le;", "≤"),
        ("&ge;", "≥"),
        ("&ne;", "≠"),
        ("&times;", "×"),
        ("&middot;", "×"),
        ("&sdot;", "×"),
        ("&minus;", "-"),
        ("&hellip;", "…"),
        ("&nbsp;", " "),
        ("&quot;", "\""),
    ];
    replaced(&spans.replace_all(&text, ""), &entities)
}

fn without_markdown(text: &str) -> String {
    let text = regex!(r"(?m)^```input.*").replace_all(text, "Example");
    let text = regex!(r"(?m)^ *(```|~~~)\w* *$").replace_all(&text, "");
    let text = regex!(r"(?m)^ *(- {2,})?(([-*•>]|\d\.) |[•>]$)").replace_all(&text, "\n");
    let cells = |row: &regex_lite::Captures| format!("\n{}\n", row[1].replace(" | ", " ; "));
    let text = regex!(r"(?m)^\| (.*) \| *$").replace_all(&text, cells);
    let text = regex!(r"([\w)])\*\*(\d)").replace_all(&text, "$1^$2");
    let text = text.replace("**", "");
    let emphasis = regex!(r"(?m)(^|[ (])\*(\w[\w ]*)\*([^\w]|$)");
    emphasis.replace_all(&text, "$1$2$3").into_owned()
}
