//! Replaces TeX's commands with plain text. Markdown and pasted text have them too, in formulas.

use std::collections::HashMap;

use regex_lite::Captures;

use super::{FRACTION_BAR, UNKNOWN};
use judge_base::model::text::is_among;

const MAX_DEPTH: usize = 30;
/// A longer macro is no number, and could make the text grow without bound.
const MAX_MACRO_BYTES: usize = 40;

/// What each of a row's commands becomes.
const SYMBOLS: &[(&str, &str)] = &[
    ("le leq leqslant leqq", "≤"),
    ("ge geq geqslant geqq", "≥"),
    ("ne neq", "≠"),
    ("lt", "<"),
    ("gt", ">"),
    ("in", "∈"),
    ("cdot times ast", "*"),
    ("dots ldots cdots vdots ddots dotsc dotsb", "…"),
    ("sum", "∑"),
    ("ell", "l"),
    ("prime", "'"),
    ("lvert rvert vert mid", "|"),
    ("lbrace", "{"),
    ("rbrace", "}"),
    ("lfloor lparen", "("),
    ("rfloor rparen", ")"),
    ("lbrack", "["),
    ("rbrack", "]"),
    ("quad qquad enspace space thinspace", " "),
    ("implies Rightarrow colon", ";"),
    ("forall", " for all "),
    ("item par newline \\", "\n\n"),
    ("InputFile", "\n\nInput\n\n"),
    ("OutputFile", "\n\nOutput\n\n"),
    ("Examples Example Note Notes Scoring", "\n\nExample\n\n"),
    (", ; : ! \n", " "),
    ("( ) [ ] - /", ""),
    ("left right big Big bigl bigr displaystyle limits", ""),
    ("noindent hline centering bf it tt rm em sl small", ""),
    ("smallskip medskip bigskip hfill clearpage newpage", ""),
    ("bmod mod", " % "),
    ("pm", "±"),
];
/// These stand for their own names.
const WORDS: &str = "min max alpha beta gamma delta Delta theta lambda mu sigma phi omega";
/// These stand for their argument.
const STYLES: &str = "text textrm textbf textit textsc emph underline mbox mathit mathrm mathbf \
                      mathsf operatorname num numprint bm boldsymbol ensuremath";
const CODE_STYLES: &str = "texttt mathtt t";
/// These go with all their arguments.
const DROPPED: &str = "footnote illustration includegraphics caption label ref vspace hspace \
                       problemname url input noalign";

/// `is_document` says that the whole text is TeX, and so has comments and lines that run on.
pub fn without_tex(text: &str, is_document: bool) -> String {
    // Codeforces puts three signs on each side of a formula, and a displayed one has two.
    let mut text = regex!(r"\$\$+").replace_all(text, "$$").into_owned();
    text = regex!(r"\\not ?=").replace_all(&text, "≠").into_owned();
    if is_document {
        // A heading may be a macro of the contest's, such as `\inputsection`.
        let heading = regex!(r"section\*?\{\\(input|output|constraints|sample|scoring)\w*");
        text = heading.replace_all(&text, "section{$1 ").into_owned();
        text = regex!(r"(?m)^ *%.*\n|(^|[^\\])%.*")
            .replace_all(&text, "$1")
            .into_owned();
        text = regex!(r"(\S) *\n *(\S)")
            .replace_all(&with_macros_expanded(&text), "$1 $2")
            .into_owned();
        text = regex!(r"``|''").replace_all(&text, "\"").into_owned();
        text = text.replace('`', "'").replace(" & ", " ; ");
        text = regex!(" ---? ").replace_all(&text, " — ").into_owned();
    }
    // Within a formula, `2 n` is a product.
    let tightened = |formula: &Captures| {
        let joined = formula[0].replace('\n', " ");
        let tight = regex!(r"([^\w^]\d+) +([a-zA-Z])").replace_all(&joined, "$1$2");
        tight.into_owned()
    };
    let formulas = regex!(r"\$[^$]{1,300}\$");
    let mut converter = Converter {
        has_groups: is_document || formulas.is_match(&text),
        rest: &formulas.replace_all(&text, tightened),
    };
    converter.up_to_brace(0)
}

fn with_macros_expanded(text: &str) -> String {
    let definition = regex!(
        r"\\(?:(?:re)?newcommand|providecommand|def)\*?\{?\\([a-zA-Z]+)\}? *\{((?:[^{}]|\{[^{}]*\})*)\}"
    );
    let expanded = |text: &str, macros: &HashMap<String, String>| {
        let value = |it: &Captures| macros.get(&it[1]).map_or(&it[0], |it| it).to_owned();
        let uses = regex!(r"\\([a-zA-Z]+)(\{\})?");
        uses.replace_all(text, value).into_owned()
    };
    let mut macros = HashMap::new();
    for found in definition.captures_iter(text) {
        let value = format!("{{{}}}", expanded(&found[2], &macros));
        if value.len() <= MAX_MACRO_BYTES {
            macros.insert(found[1].to_owned(), value);
        }
    }
    expanded(&definition.replace_all(text, ""), &macros)
}

struct Converter<'a> {
    rest: &'a str,
    /// Braces only group, as they do in TeX. In pasted text they belong to a set.
    has_groups: bool,
}

impl Converter<'_> {
    fn next(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    /// Converts up to the brace that closes a group. At depth 0, that is the whole text.
    fn up_to_brace(&mut self, depth: usize) -> String {
        let mut text = String::new();
        while let Some(letter) = self.next() {
            match letter {
                '}' if depth > 0 => break,
                '{' if depth < MAX_DEPTH => {
                    let is_script = text.trim_end().ends_with(['^', '_']);
                    let group = self.up_to_brace(depth + 1);
                    if is_script || !self.has_groups {
                        text += &format!("{{{group}}}");
                    } else {
                        text += &group;
                    }
                }
                '\\' => text += &self.command(depth),
                '$' => {}
                '~' => text.push(' '),
                '`' => text.push('"'),
                _ => text.push(letter),
            }
        }
        text
    }

    /// The next group, if one follows.
    fn argument(&mut self, depth: usize) -> Option<String> {
        let rest = self.rest.trim_start_matches([' ', '*']).strip_prefix('{')?;
        self.rest = rest;
        (depth < MAX_DEPTH).then(|| self.up_to_brace(depth + 1))
    }

    /// Converts the command whose backslash has just been read.
    fn command(&mut self, depth: usize) -> String {
        let start = self.rest;
        self.rest = start.trim_start_matches(|it: char| it.is_ascii_alphabetic());
        if self.rest.len() == start.len() {
            self.next();
        }
        let name = &start[..start.len() - self.rest.len()];
        let is_in = |list: &str| is_among(list, name);
        if let Some((_, symbol)) = SYMBOLS.iter().find(|(names, _)| is_in(names)) {
            return (*symbol).to_owned();
        }
        if is_in(WORDS) || !name.starts_with(|it: char| it.is_ascii_alphabetic()) {
            return name.to_owned();
        }
        if name == "verb" {
            let bar = self.next().unwrap_or_default();
            let (code, rest) = self.rest.split_once(bar).unwrap_or((self.rest, ""));
            self.rest = rest;
            return format!("\"{code}\"");
        }
        let first = self.argument(depth).unwrap_or_default();
        if is_in(STYLES) {
            first
        } else if is_in(CODE_STYLES) {
            format!("\"{first}\"")
        } else if is_in("frac dfrac tfrac") {
            let second = self.argument(depth).unwrap_or_default();
            format!("{{{first}}}{FRACTION_BAR}{{{second}}}")
        } else if is_in("section subsection paragraph")
            || (name == "begin" && first.starts_with(char::is_uppercase))
        {
            format!("\n\n{first}\n\n")
        } else if is_in("begin end") || is_in(DROPPED) {
            while self.rest.starts_with('{') && self.argument(depth).is_some() {}
            if is_in(DROPPED) { "" } else { "\n\n" }.to_owned()
        } else {
            format!("{UNKNOWN}{first}")
        }
    }
}
