//! Reads what a statement says about strings: their letters, their lengths, and the letters that
//! must occur.

use super::{Claim, Context, Sign, StatedQuota};
use crate::statement::sections::Section;
use crate::statement::sentence::{Piece, Sentence};
use crate::statement::term::{Term, Variable};

pub fn claims(context: &Context) -> Vec<Claim> {
    let mut claims = lengths(context);
    let quotas = quotas(context.sentence);
    if quotas.is_empty() {
        claims.extend(letters(context));
    }
    claims.extend(quotas);
    claims
}

/// The strings that the sentence names up to this piece, or else those that were introduced last.
pub fn subjects(context: &Context, piece: usize) -> Vec<Variable> {
    let is_string = |variable: &Variable| {
        let mut strings = context.mentions.iter().filter(|it| it.is_string);
        strings.any(|it| it.variable.is_same(variable))
    };
    let outline = &context.sentence.outline;
    let (before, _) = context
        .sentence
        .around(piece.min(context.sentence.pieces.len() - 1));
    if let Some(named) = regex!(r"lengths? of (each |the |string )*(V( and V)?)")
        .captures(before)
        .and_then(|it| it.get(2))
    {
        return context.variables_in(named.range());
    }
    let lists = regex!(r"V( and V)?").find_iter(before);
    let mut lists = Vec::from_iter(lists.map(|it| context.variables_in(it.range())));
    lists.retain(|list| list.iter().all(is_string));
    if let Some(named) = lists.pop() {
        return named;
    }
    let mut strings = context
        .mentions_up_to(piece)
        .filter(|it| it.is_string)
        .peekable();
    let list = strings.peek().map(|it| it.list);
    let is_about_all = regex!(r"\b(both|strings|words)\b").is_match(outline);
    let strings = strings.filter(|it| is_about_all || Some(it.list) == list);
    let mut subjects = Vec::from_iter(strings.map(|it| it.variable.clone()));
    if subjects.is_empty() && context.sentence.section != Section::Legend {
        subjects.push(Variable::any_string());
    }
    subjects
}

/// "Of length n", and "consisting of n letters".
fn lengths(context: &Context) -> Vec<Claim> {
    let phrases = regex!(
        r"(?x)\b(?:(?:of|has|have|with)\ (?:a\ |the\ )?length\ (?:of\ )?|longueur\ )(?:exactly\ )?([VE])
        | \b(?:of|contains?|containing|has|with|exactly|contenant)\ ([VE])\ (?:[a-z-]+\ ){0,3}(?:letters|characters|symbols|caractères)"
    );
    let mut claims = Vec::new();
    for found in phrases.captures_iter(&context.sentence.outline) {
        let Some(length) = found.get(1).or(found.get(2)) else {
            continue;
        };
        let end = context
            .sentence
            .piece_at(found.get(0).map_or(0, |it| it.end()));
        let is_about_others = regex!(
            r"\b(permutations?|arrays?|sequences?|first|edge|road)\b( \S+)? (of \S+ )?$|imum length of $"
        );
        // "Each character of s is one of the letters …" gives no length.
        if is_about_others.is_match(&context.sentence.outline[..length.start()])
            || regex!(r" (is|are) ").is_match(&found[0])
        {
            continue;
        }
        for subject in subjects(context, end) {
            let length = context.term_at(length.start());
            claims.push(Claim::Compare(Term::Bars(subject), Sign::Equal, length));
        }
    }
    claims
}

fn letters(context: &Context) -> Option<Claim> {
    let outline = &context.sentence.outline;
    if let Some(found) = regex!(r"\bfirst ([VE]) |([VE]) first ").captures(outline)
        && outline.contains("letters")
    {
        let count = context.term_at(found.get(1).or(found.get(2))?.start());
        let Term::Number(count @ 1..=26) = count else {
            return Some(Claim::Unknown);
        };
        let mut letters = named_letters(outline);
        // If the samples have capitals after all, this claim does not fit them.
        if letters.is_empty() {
            letters.extend(b'a'..=b'z');
        }
        letters.truncate(count as usize);
        return Some(Claim::Letters(Vec::new(), letters));
    }
    if regex!(r"\b(not|no|\w+n't) (contain|end|start|begin|have|include)").is_match(outline) {
        return None;
    }
    let mut letters = named_letters(outline);
    apply_ranges(context.sentence, &mut letters);
    let is_range = !letters.is_empty() && regex!(r"Q (-|to|through) Q").is_match(outline);
    let listed = listed_letters(context.sentence);
    // "The lowercase letters a and b" are only those too.
    if regex!(r"letters (: |\( )?[QV] (,|and|or) [QV]").is_match(outline) && !is_range {
        letters.clear();
    }
    letters.extend(listed);
    let signs = [
        (
            b'.',
            regex!(r"\b(and|or) (the |a )?(periods?|dots?|full stops?)$"),
        ),
        (b'_', regex!(r"\b(and|or|,) (the )?underscores?\b")),
    ];
    for (sign, name) in signs {
        if !letters.is_empty() && name.is_match(outline) {
            letters.push(sign);
        }
    }
    let is_about_text = regex!(r"letter|lettre|character|caractère|string|symbol|consist|digits|Q")
        .is_match(outline)
        || regex!(r"^(each )?V (is|are)").is_match(outline);
    let subjects = context.variables_in(0..outline.len());
    (is_about_text && !letters.is_empty()).then_some(Claim::Letters(subjects, letters))
}

/// Adds the ranges such as "a-f" and "0 to 9", each in place of the whole alphabet that it is part of.
fn apply_ranges(sentence: &Sentence, letters: &mut Vec<u8>) {
    let Sentence { text, outline, .. } = sentence;
    for found in regex!(r#"\b([a-zA-Z\d])["']*(?:-| to | through |…|\.\.)["']*([a-zA-Z\d])\b"#)
        .captures_iter(text)
    {
        let (first, last) = (found[1].as_bytes()[0], found[2].as_bytes()[0]);
        let class = match first {
            b'a' | b'A' => first..=first + 25,
            b'0' => b'0'..=b'9',
            b'1' if regex!(r"\b(of|only) digits (from )?E").is_match(outline) => b'0'..=b'9',
            _ => continue,
        };
        if class.contains(&last) && regex!("letter|character|digit|string").is_match(outline) {
            // "Lowercase letters from a to f" are only those.
            letters.retain(|it| !class.contains(it));
            letters.extend(first..=last);
        }
    }
}

/// The letters that words such as "lowercase" stand for.
fn named_letters(outline: &str) -> Vec<u8> {
    let mut letters = Vec::new();
    let has_letters = regex!(r"letter|lettre|alphabet|character|string|word").is_match(outline);
    if has_letters
        && regex!(r"\blower|\bsmall (\w+ )?letter|\bsmall (and|or) |minuscule").is_match(outline)
    {
        letters.extend(b'a'..=b'z');
    }
    if has_letters
        && regex!(r"\bupper|\bcapital (\w+ )?letter|\bcapital (and|or) |majuscule")
            .is_match(outline)
    {
        letters.extend(b'A'..=b'Z');
    }
    if regex!(r"\b(of|and|or|only|,) (decimal )?digits($| [^EQa]| and)").is_match(outline)
        && !outline.contains("number of digits")
    {
        letters.extend(b'0'..=b'9');
    }
    if regex!(r"\b(binary|bit) strings?|zero(e?s)? and ones").is_match(outline) {
        letters.extend(b"01");
    }
    letters
}

/// Single characters in quotes, or else in a list such as "A, C, G and T".
fn listed_letters(sentence: &Sentence) -> Vec<u8> {
    let quoted = quoted_letters(sentence);
    if !quoted.is_empty() {
        return quoted;
    }
    let list = regex!(
        r"\b(?:of|characters?|letters?|symbols?|is|either|are|only):? ((?:[!-~](?: \([a-z ]+\))?, )*[!-~](?: \([a-z ]+\))?,? (?:and|or) [!-~])(?: |,|$)"
    );
    let legend =
        regex!(r"(?:^|[:,] |and |while )([!-~]) (?:denotes|means|represents|stands for|indicates)");
    let list = list
        .captures(&sentence.text)
        .map(|it| it[1].replace(", ", " "));
    let listed = list
        .iter()
        .flat_map(|it| it.split(' '))
        .filter(|it| it.len() == 1);
    let mut letters = Vec::from_iter(listed.flat_map(str::bytes));
    if sentence.outline.contains("character") {
        letters.extend(
            legend
                .captures_iter(&sentence.text)
                .map(|it| it[1].as_bytes()[0]),
        );
    }
    letters
}

/// The single characters that are in quotes.
fn quoted_letters(sentence: &Sentence) -> Vec<u8> {
    let letters = sentence.quotes().filter(|it| it.len() == 1);
    letters.flat_map(str::bytes).collect()
}

/// The quoted words, if there are several.
pub fn words(sentence: &Sentence) -> Option<Claim> {
    let words = sentence
        .quotes()
        .filter(|it| regex!(r"^[\w+-]{2,}$").is_match(it));
    let mut words = Vec::from_iter(words.map(str::to_owned));
    // Pasted code has no quotes.
    if let Some(list) = regex!(r"\bis (?:either |one of )?((?:\w\w+, )*\w\w+,? (?:or|and) \w\w+)$")
        .captures(&sentence.text)
    {
        let listed = list[1]
            .split([',', ' '])
            .filter(|word| !["", "or", "and"].contains(word));
        words.extend(listed.map(str::to_owned));
    }
    (words.len() > 1).then_some(Claim::Words(words))
}

/// "There is exactly one S", and "S and T each occur exactly once".
fn quotas(sentence: &Sentence) -> Vec<Claim> {
    let phrase = regex!(
        r"\b(exactly|at least|at most|only) (?:once|one (?:\w+ ){0,3}[QV.#*]|one (?:period|dot)$|(two|three|E) (?:pairs|cells|squares|occurrences|Q))"
    );
    let Some(found) = phrase.captures(&sentence.outline) else {
        return Vec::new();
    };
    let count = match found
        .get(2)
        .map(|it| (it.as_str(), sentence.piece_at(it.start())))
    {
        None => 1,
        Some(("two", _)) => 2,
        Some(("three", _)) => 3,
        Some((_, at)) => match sentence.pieces[at] {
            Piece::Term(Term::Number(count)) => count,
            _ => return vec![Claim::Unknown],
        },
    };
    let mut letters = quoted_letters(sentence);
    let bare = regex!(
        r"one (?:character |letter )?([A-Z.#*@])(?: and (?:one )?([A-Z]))?(?: |$)|\b([A-Z]) and ([A-Z]) (?:each )?(?:occur|appear)"
    );
    if regex!(r"one (period|dot)$").is_match(&sentence.outline) {
        letters.push(b'.');
    }
    if letters.is_empty() {
        for found in bare.captures_iter(&sentence.text) {
            let groups = found.iter().skip(1).flatten();
            letters.extend(groups.flat_map(|it| it.as_str().bytes()));
        }
    }
    let rule = match &found[1] {
        "at least" => "at-least",
        "at most" => "at-most",
        _ => "exactly",
    };
    let quota = |letter| {
        Claim::Quota(StatedQuota {
            rule,
            count,
            value: format!("\"{letter}\""),
        })
    };
    letters.into_iter().map(char::from).map(quota).collect()
}
