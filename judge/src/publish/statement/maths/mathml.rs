//! Converts a formula to MathML with the crate `math-core`, and checks what comes back.

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use super::tokens::{BadMaths, tokens};
use judge_base::model::text::is_among;

/// Everyday commands that the converter lacks, in terms of those that it has.
const MACROS: [(&str, &str); 19] = [
    ("C", r"\mathbb{C}"),
    ("Q", r"\mathbb{Q}"),
    ("allowbreak", "{}"),
    ("boxed", r"{\color[RGB]{1,2,3}#1}"),
    ("dotsb", r"\cdots"),
    ("dotsc", r"\ldots"),
    ("dotsi", r"\cdots"),
    ("dotsm", r"\cdots"),
    ("dotso", r"\ldots"),
    ("mathnormal", "{#1}"),
    ("nobreak", "{}"),
    ("overline", r"{\color[RGB]{1,2,4}#1}"),
    ("pod", r"\quad(#1)"),
    ("smallsetminus", r"\setminus"),
    ("smash", "{#1}"),
    ("substack", r"\begin{subarray}{c}#1\end{subarray}"),
    ("textcolor", r"{\color{#1}#2}"),
    ("underline", r"{\color[RGB]{1,2,5}#1}"),
    ("varpropto", r"\propto"),
];
/// The converter cannot draw a box, and with some fonts its lines span only one letter. So these
/// macros take a colour, which then becomes a class that the style sheet gives a border.
const BORDERS: [(&str, &str); 3] = [
    (r#"style="color:#010203;""#, r#"class="boxed""#),
    (r#"style="color:#010204;""#, r#"class="overlined""#),
    (r#"style="color:#010205;""#, r#"class="underlined""#),
];
/// The converter leaves these characters unescaped in an operator's name, or changes them in text.
/// So each passes through it as a character that no statement has.
const STAND_INS: [(char, &str); 8] = [
    ('\u{fde0}', "&lt;"),
    ('\u{fde1}', "&gt;"),
    ('\u{fde2}', "&amp;"),
    ('\u{fde3}', "`"),
    ('\u{fde4}', "~"),
    ('\u{fde5}', "&quot;"),
    ('\u{fde6}', "&#39;"),
    ('\u{fde7}', "^"),
];

const STACK_BYTES_PER_COMMAND: usize = 128 << 10;

const ELEMENTS: &str = "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom \
    mprescripts mroot mrow mspace msqrt msub msubsup msup mtable mtd mtext mtr munder munderover \
    a b code em i s span u";
const ATTRIBUTES: &str = "accent accentunder class display displaystyle form height href id \
    largeop linethickness lspace mathvariant maxsize minsize movablelimits notation rspace \
    scriptlevel stretchy style symmetric width";

/// Converts the formulas of one statement, whose equations it numbers in turn.
pub struct Converter(LatexToMathML);

impl Converter {
    pub fn new() -> Self {
        let owned = |(name, tex): (&str, &str)| (name.to_owned(), tex.to_owned());
        let config = MathCoreConfig {
            macros: MACROS.map(owned).to_vec(),
            // This allows `\widetilde`, which some browsers draw too narrow.
            allow_unreliable_rendering: true,
            ..MathCoreConfig::default()
        };
        Self(LatexToMathML::new(config).expect("the macros are fixed"))
    }

    pub fn convert(&mut self, formula: &str, display: MathDisplay) -> Result<String, BadMaths> {
        // The converter can recurse once for each command, as in `\sqrt\sqrt x`.
        let stack_bytes = (2 << 20) + formula.matches('\\').count() * STACK_BYTES_PER_COMMAND;
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(stack_bytes);
            let thread = thread.spawn_scoped(scope, || self.convert_here(formula, display));
            let result = thread.ok().and_then(|thread| thread.join().ok());
            result.unwrap_or_else(|| Err(BadMaths::after("", "it could not be converted")))
        })
    }

    fn convert_here(&mut self, formula: &str, display: MathDisplay) -> Result<String, BadMaths> {
        let tex = for_converter(formula);
        let converted = self.0.convert_with_global_state(&tex, display);
        let converted = converted.map_err(|error| {
            let before = &tex[..tex.floor_char_boundary(error.0.start)];
            BadMaths::after(before, error.error_message())
        })?;
        if converted.warnings.has_any() {
            return Err(BadMaths::after("", "no equation above has this label"));
        }
        let mut mathml = converted.mathml;
        for (colour, class) in BORDERS {
            mathml = mathml.replace(colour, class);
        }
        for (stand_in, html) in STAND_INS {
            mathml = mathml.replace(stand_in, html);
        }
        if !is_inert(&mathml) {
            return Err(BadMaths::after("", "it does not become plain MathML"));
        }
        Ok(mathml)
    }
}

/// Respells what LaTeX allows, and the converter would refuse or garble.
fn for_converter(formula: &str) -> String {
    let mut tex = String::new();
    // This counts the open braces, from `\operatorname` to the end of its argument.
    let mut name_depth: Option<usize> = None;
    for token in tokens(formula) {
        match (token, name_depth) {
            (r"\operatorname" | r"\operatornamewithlimits", None) => name_depth = Some(0),
            ("{", Some(depth)) => name_depth = Some(depth + 1),
            ("}", Some(depth)) if depth > 1 => name_depth = Some(depth - 1),
            ("}", Some(_)) => name_depth = None,
            ("*" | " ", _) => {}
            (_, Some(0)) => name_depth = None,
            _ => {}
        }
        let is_in_name = name_depth.is_some();
        tex += match token {
            "<" | r"\lt" | r"\textless" if is_in_name => "\u{fde0}",
            ">" | r"\gt" | r"\textgreater" if is_in_name => "\u{fde1}",
            r"\&" if is_in_name => "\u{fde2}",
            // The converter would read the star of `\alpha*2` as part of the command.
            "*" if tex.ends_with(r"\hspace") => "",
            "*" if !is_in_name && tex.ends_with(char::is_alphabetic) && ends_with_command(&tex) => {
                " *"
            }
            r"\hbox" | r"\mbox" | r"\textnormal" | r"\textup" => r"\text",
            r"\textasciicircum" => "\u{fde7}",
            r"\textasciigrave" => "\u{fde3}",
            r"\textasciitilde" => "\u{fde4}",
            r"\textquotedbl" => "\u{fde5}",
            r"\textquotesingle" => "\u{fde6}",
            r"\textsl" => r"\textit",
            r"\pmb" => r"\boldsymbol",
            // The converter would print a row's extra spacing, as in `\\[2pt]`.
            _ if token.starts_with(r"\\") => r"\\ ",
            _ if token.starts_with(r"\begin") || token.starts_with(r"\end") => {
                tex += &token
                    .replace("split", "aligned")
                    .replace("smallmatrix", "matrix")
                    .replace("eqnarray", "align")
                    .replace("multline*", "gather*");
                continue;
            }
            _ => token,
        };
    }
    tex
}

fn ends_with_command(tex: &str) -> bool {
    let before_letters = tex.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    before_letters.ends_with('\\')
}

/// Whether this is one `<math>` element, in which nothing can run or be loaded.
fn is_inert(mathml: &str) -> bool {
    let is_inert_attribute = |attribute: roxmltree::Attribute| match attribute.name() {
        "href" => attribute.value().starts_with('#'),
        "style" => !attribute.value().contains(['(', '\\']),
        name => is_among(ATTRIBUTES, name),
    };
    let is_inert_node = |node: roxmltree::Node| {
        let is_known = node.is_element() && is_among(ELEMENTS, node.tag_name().name());
        node.is_root() || node.is_text() || (is_known && node.attributes().all(is_inert_attribute))
    };
    let document = roxmltree::Document::parse(mathml);
    // HTML has no CDATA outside MathML's own elements, and would read the tags in one.
    !mathml.contains("<!") && document.is_ok_and(|it| it.descendants().all(is_inert_node))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_mathml_is_let_through() {
        assert!(is_inert(
            r##"<math><mtext><a href="#x">&lt;</a></mtext></math>"##
        ));
        for inside in [
            "<script>a</script>",
            "<mo><</mo>",
            "</math><math>",
            "<!-- a -->",
            "<![CDATA[><script>]]>",
            "<mi onclick='a'>b</mi>",
            "<a href='javascript:a'>b</a>",
            "<mi style='background:url(a)'>b</mi>",
        ] {
            assert!(!is_inert(&format!("<math>{inside}</math>")), "{inside}");
        }
    }
}
