//! Gives each symbol one spelling, of the many that Unicode has.

const SUPERSCRIPTS: [&str; 2] = ["⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n"];
const SUBSCRIPTS: [&str; 2] = ["₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙ", "0123456789+-ijkmn"];

/// Each row's characters become its last.
const SPELLINGS: [&str; 15] = [
    "\u{a0}\u{2002}\u{2003}\u{2004}\u{2005}\u{2006}\u{2009}\u{200a}\u{202f}\u{205f}\u{3000}\t ",
    "\r\n",
    "⩽≦≤",
    "⩾≧≥",
    "−‑–-",
    "⋅·×∗∙*",
    "⋯⋮…",
    "“”«»\"",
    "‘’′'",
    "∣|",
    "ℓl",
    "ℎh",
    "Σ∑",
    "，,",
    "．。.",
];
const INVISIBLE: &str = "\u{feff}\u{200b}\u{2061}\u{2062}\u{2063}\u{ad}";

pub fn fold(text: &str) -> String {
    // KaTeX draws `≠` as a stroke and then `=`. A dash between spaces is punctuation.
    let text = regex!("\n?[\u{e020}\u{338}]\\s*=|=\u{338}").replace_all(text, "≠");
    let text = text.replace(" – ", " — ");
    let mut folded = String::new();
    let mut open_script = None;
    for letter in text.chars().filter(|letter| !INVISIBLE.contains(*letter)) {
        let script = script(letter);
        let marker = script.map(|(marker, _)| marker);
        if marker != open_script {
            if open_script.is_some() {
                folded.push('}');
            }
            if let Some(marker) = marker {
                folded.extend([marker, '{']);
            }
            open_script = marker;
        }
        folded.push(script.map_or_else(|| usual_spelling(letter), |(_, plain)| plain));
    }
    if open_script.is_some() {
        folded.push('}');
    }
    folded
}

/// For a raised or a lowered character: `^` or `_`, and its ordinary form.
fn script(letter: char) -> Option<(char, char)> {
    if letter.is_ascii() {
        return None;
    }
    let find = |(marker, [small, plain]): (char, [&str; 2])| {
        let (_, plain) = small.chars().zip(plain.chars()).find(|it| it.0 == letter)?;
        Some((marker, plain))
    };
    [('^', SUPERSCRIPTS), ('_', SUBSCRIPTS)]
        .into_iter()
        .find_map(find)
}

fn usual_spelling(letter: char) -> char {
    // The mathematical alphabets follow each other, each with A to Z and then a to z.
    if ('\u{1d400}'..='\u{1d6a3}').contains(&letter) {
        let place = ((letter as u32 - 0x1d400) % 52) as u8;
        let first = if place < 26 { b'A' } else { b'a' };
        return char::from(first + place % 26);
    }
    let row = SPELLINGS.iter().find(|row| row.contains(letter));
    row.and_then(|row| row.chars().last()).unwrap_or(letter)
}
