//! Finds the characters that a browser has printed as empty boxes, for want of a font.
//!
//! A PDF's pages draw glyphs by number, and every font keeps number 0 for that box.

use std::collections::BTreeSet;
use std::io::Read;

use flate2::read::ZlibDecoder;
use memchr::memmem;

use judge_base::model::{Error, Result};

/// The names of the fonts to install, by the characters that they have.
const FONTS: [(char, char, &str); 5] = [
    ('\u{2e80}', '\u{9fff}', "Noto Serif CJK"),
    ('\u{ac00}', '\u{d7ff}', "Noto Serif CJK"),
    ('\u{ff00}', '\u{ffef}', "Noto Serif CJK"),
    ('\u{1d400}', '\u{1d7ff}', "Latin Modern Math"),
    ('\u{1f300}', '\u{1faff}', "Noto Color Emoji"),
];
const MAX_NAMED: usize = 5;

/// `html` is the page that was printed.
pub fn refuse_missing(pdf: &[u8], html: &str) -> Result<()> {
    let (mut has_boxes, mut printed) = (false, BTreeSet::new());
    let type_3_fonts = type_3_fonts(pdf);
    for stream in text_streams(pdf) {
        if stream.contains("begincmap") {
            printed.extend(mapped_characters(&stream));
        } else {
            has_boxes |= draws_box(&stream, &type_3_fonts);
        }
    }
    if !has_boxes {
        return Ok(());
    }
    // A font maps neither spaces nor accents reliably, so they are not named.
    let may_be_named =
        |c: &char| *c > '\u{36f}' && !c.is_whitespace() && !('\u{2061}'..='\u{2064}').contains(c);
    let mut missing = Vec::new();
    for character in html.chars().filter(may_be_named) {
        if missing.len() < MAX_NAMED && printed.insert(character) {
            missing.push(character);
        }
    }
    let font_of = |c: &char| FONTS.iter().find(|(from, to, _)| (from..=to).contains(&c));
    let font = missing.iter().find_map(font_of);
    let font = font.map_or("one of the Noto fonts", |(_, _, name)| name);
    let named = missing
        .iter()
        .map(|c| format!("{c} (U+{:04X})", u32::from(*c)));
    let mut named = Vec::from_iter(named).join(", ");
    if named.is_empty() {
        named = "some of the statement's letters or maths".to_owned();
    }
    let cause = format!("the PDF would show empty boxes, since no font here has {named}");
    Err(Error::new(cause).remedy(format!("install a font that does, such as {font}")))
}

/// The content of each stream that is neither an image nor a font.
fn text_streams(pdf: &[u8]) -> impl Iterator<Item = String> {
    const START: &[u8] = b">> stream\n";
    memmem::find_iter(pdf, START).filter_map(|at| {
        let dictionary = &pdf[memmem::rfind(&pdf[..at], b" obj")?..at];
        if memmem::find(dictionary, b"/Subtype /Image").is_some() {
            return None;
        }
        let mut text = String::new();
        let mut decoder = ZlibDecoder::new(&pdf[at + START.len()..]);
        decoder.read_to_string(&mut text).ok().map(|_| text)
    })
}

/// The names, such as `/F12`, of the Type 3 fonts. A font is named after its object's number.
fn type_3_fonts(pdf: &[u8]) -> BTreeSet<String> {
    let name = |at: usize| {
        let number = pdf[..at].rsplit(|byte| *byte == b'\n').next()?;
        Some(format!("/F{}", String::from_utf8_lossy(number)))
    };
    let fonts = memmem::find_iter(pdf, b" 0 obj\n<</Type /Font\n/Subtype /Type3");
    fonts.filter_map(name).collect()
}

/// Whether a line such as `<00410000> Tj` has glyph 0. In a Type 3 font, a glyph has two digits.
fn draws_box(page: &str, type_3_fonts: &BTreeSet<String>) -> bool {
    let mut empty_box = "0000".as_bytes();
    for line in page.lines() {
        if line.ends_with(" Tf") {
            let font = line.split(' ').next().unwrap_or(line);
            empty_box = if type_3_fonts.contains(font) {
                b"00"
            } else {
                b"0000"
            };
        } else if let Some(drawn) = line.strip_suffix("> Tj")
            && let Some((_, glyphs)) = drawn.rsplit_once('<')
        {
            let mut glyphs = glyphs.as_bytes().chunks(empty_box.len());
            if glyphs.any(|glyph| glyph == empty_box) {
                return true;
            }
        }
    }
    false
}

/// The characters in a font's table, whose lines are `<GLYPH> <TEXT>` or `<FROM> <TO> <TEXT>`.
fn mapped_characters(table: &str) -> Vec<char> {
    let number = |hex: &str| u32::from_str_radix(hex, 16).unwrap_or(0);
    let mut characters = Vec::new();
    for line in table.lines().filter(|line| line.starts_with('<')) {
        let fields = Vec::from_iter(line.split(' ').map(|it| it.trim_matches(['<', '>'])));
        let (glyph, more, text) = match fields[..] {
            [glyph, text] => (number(glyph), 0, text),
            [from, to, text] => (number(from), number(to).saturating_sub(number(from)), text),
            _ => continue,
        };
        let units = text.as_bytes().chunks(4);
        let units = units.map(|unit| number(&String::from_utf8_lossy(unit)) as u16);
        for first in char::decode_utf16(units).flatten() {
            let mapped = (first..).take(more as usize + 1);
            // Glyph 0 is the empty box, so its character does not count as printed.
            characters.extend(mapped.skip(usize::from(glyph == 0)));
        }
    }
    characters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_is_glyph_0_in_either_kind_of_font() {
        let type_3 = type_3_fonts(b"endobj\n12 0 obj\n<</Type /Font\n/Subtype /Type3\n");
        for (page, has_box) in [
            ("/F4 14 Tf\n<00410000> Tj", true),
            ("/F4 14 Tf\n9 0 Td <01000041> Tj", false),
            ("/F12 14 Tf\n<4100> Tj", true),
            ("/F12 14 Tf\n<1001> Tj\n/F4 14 Tf\n<0041> Tj", false),
        ] {
            assert_eq!(draws_box(page, &type_3), has_box, "{page}");
        }
    }
}
