//! Corrects the list of mentions by what other sentences say of them.

use std::collections::BTreeMap;

use super::{MAX_MENTIONS, Mention};
use crate::statement::queries::untagged_query;
use crate::statement::sections::Section;
use crate::statement::sentence::{Piece, Sentence};
use crate::statement::term::Variable;
use crate::statement::variables::Series;

/// "The length of the array a" only names what a later sentence declares.
pub fn drop_remarks(mentions: &mut Vec<Mention>) {
    let declared = Vec::from_iter(
        mentions
            .iter()
            .filter(|it| it.is_declared)
            .map(|it| it.variable.clone()),
    );
    let is_name_of = |name: &Variable, other: &Variable| {
        name.is_same(other)
            || (other.is_indexed && name.subscript.is_empty() && name.stem == other.stem)
    };
    let is_remark = |it: &Mention| {
        !it.is_declared
            && it.is_aside
            && declared.iter().any(|other| is_name_of(&it.variable, other))
    };
    mentions.retain(|it| !is_remark(it));
}

/// After "each line has two integers", a sentence such as "line i has a_i and b_i" only names them.
pub fn adopt_later_names(mentions: &mut Vec<Mention>, sentences: &[Sentence]) {
    let opens_lines = regex!(
        r"\b(next|follow\w*|then|second|third|fourth|last|final\w*|remaining|after\w*|subsequent|another)\b|^(an?|one|une|[VE]) (\w+ )?(lines?|lignes?)\b"
    );
    for number in 1..sentences.len() {
        let start_of = |sentence| mentions.partition_point(|it| it.at.sentence < sentence);
        let (start, end) = (start_of(number), start_of(number + 1));
        let is_unnamed =
            |it: &&Mention| it.variable.stem.is_empty() && it.at.sentence + 1 == number;
        let unnamed = mentions[..start]
            .iter()
            .rev()
            .take_while(is_unnamed)
            .count();
        let is_named = |it: &Mention| it.is_declared && !it.variable.stem.is_empty();
        // A bound in words would lose the values that it is about.
        let has_bound = regex!(r"\b(between|at most|from E|positive|distinct)\b")
            .is_match(&sentences[number - 1].outline);
        if unnamed != end - start
            || !mentions[start..end].iter().all(is_named)
            || has_bound
            || opens_lines.is_match(&sentences[number].outline)
            || sentences[number].is_layout()
        {
            continue;
        }
        for (announced, named) in (start - unnamed..start).zip(start..end) {
            let Mention { variable, at, .. } = mentions[named].clone();
            mentions[named] = Mention {
                variable,
                at,
                ..mentions[announced].clone()
            };
        }
        mentions.drain(start - unnamed..start);
    }
}

/// In a layout, `case_i` and `query_i` stand for lines that are described elsewhere. If a query is
/// only shown in the legend, its values take that place.
pub fn spell_out_placeholders(mentions: &mut Vec<Mention>, sentences: &[Sentence]) {
    let has_stem = |mention: &Mention, stem: &str| mention.variable.stem.eq_ignore_ascii_case(stem);
    let last = mentions.last().filter(|it| has_stem(it, "query")).cloned();
    mentions.retain(|it| {
        !["query", "case", "test", "testcase"]
            .iter()
            .any(|stem| has_stem(it, stem))
    });
    if let (Some(query), Some(variables)) = (last, untagged_query(sentences)) {
        let mention = |it: Variable| Mention {
            variable: Variable::new(&it.name(), "i"),
            ..query.clone()
        };
        mentions.extend(variables.into_iter().map(mention));
    }
}

/// "Two more lines in the same format" have the values of the two lines before them again.
pub fn repeat_same_format(mentions: &mut Vec<Mention>, sentences: &[Sentence]) {
    let wording = regex!(
        r"\b(?:(two|three) (?:\w+ )?lines|line)\b.*\b(same (format|form|way|manner)|similarly|likewise|analogously)\b"
    );
    let originals = mentions.clone();
    let lists = originals.iter().map(|it| it.list + 1).max().unwrap_or(0);
    for (number, sentence) in sentences.iter().enumerate() {
        let has_own = mentions
            .iter()
            .any(|it| it.at.sentence == number && it.is_declared);
        let Some(found) = wording.captures(&sentence.outline) else {
            continue;
        };
        // The bounds are not the same if this sentence or the next makes an exception.
        let mut later = sentences[number..]
            .iter()
            .take(2)
            .filter(|it| it.section == Section::Input);
        let exception = regex!(r"\b(except|but|however|allowed|negative|(may|can) (be|repeat))\b");
        if has_own
            || sentence.section != Section::Input
            || later.any(|it| exception.is_match(&it.outline))
        {
            continue;
        }
        let lines = match found.get(1).map(|it| it.as_str()) {
            Some("two") => 2,
            Some(_) => 3,
            None => 1,
        };
        let mut earlier = originals.clone();
        earlier.retain(|it| it.at.sentence < number && it.is_declared);
        let by_line = earlier.chunk_by(|one, other| one.at.sentence == other.at.sentence);
        let mut copied = Vec::from_iter(by_line.rev().take(lines));
        copied.reverse();
        let end = mentions.partition_point(|it| it.at.sentence < number);
        let own = mentions.partition_point(|it| it.at.sentence <= number);
        let copies = copied.concat().into_iter().map(|it| Mention {
            list: it.list + number * lists,
            block: it.block + number * lists,
            ..it
        });
        mentions.splice(end..own, copies);
        mentions.truncate(MAX_MENTIONS);
    }
}

pub fn mark_strings(mentions: &mut [Mention], sentences: &[Sentence]) {
    let strings = Vec::from_iter(sentences.iter().flat_map(strings_in));
    for mention in mentions {
        mention.is_string |= strings.iter().any(|it| it.is_same(&mention.variable));
    }
}

/// The variables that the sentence calls strings.
fn strings_in(sentence: &Sentence) -> Vec<Variable> {
    let phrases = regex!(
        r"\b(strings?|words?) V( and V)?|(V and )?V (is|are) (an? )?([a-z-]+ )?strings?\b|V consists? (only )?of|V est une chaîne|chaîne de caractères V"
    );
    let mut strings = Vec::new();
    for found in phrases.find_iter(&sentence.outline) {
        let pieces =
            &sentence.pieces[sentence.piece_at(found.start())..=sentence.piece_at(found.end())];
        strings.extend(pieces.iter().flat_map(Piece::variables));
    }
    strings
}

/// Gives "n integers" the name that only the constraints have, if there is just one of each.
pub fn name_the_unnamed(mentions: &mut [Mention], sentences: &[Sentence]) {
    let constraints = sentences
        .iter()
        .filter(|it| it.section == Section::Constraints);
    let mut spare = Vec::from_iter(constraints.flat_map(Sentence::variables));
    spare
        .retain(|it| !it.is_index() && mentions.iter().all(|known| known.variable.stem != it.stem));
    spare.dedup_by(|one, other| one.is_same(other));
    let mut unnamed = Vec::from_iter(mentions.iter_mut().filter(|it| it.variable.stem.is_empty()));
    if let ([mention], [variable]) = (&mut unnamed[..], &spare[..]) {
        mention.variable = variable.clone();
    }
}

/// Gives each series the count and the first subscript that its `a_1, …, a_n` shows.
pub fn describe_series(
    mentions: &mut [Mention],
    sentences: &[Sentence],
    series: &BTreeMap<String, Series>,
) {
    for mention in mentions.iter_mut().filter(|it| it.variable.is_indexed) {
        let Some(series) = series.get(&mention.variable.stem) else {
            continue;
        };
        mention.counts.extend(series.counts.iter().cloned());
        let outline = &sentences[mention.at.sentence].outline;
        if mention.line_counts.is_empty()
            && regex!(r"^the \w+ line (contains|has)").is_match(outline)
        {
            mention.value_counts.extend(series.counts.iter().cloned());
        }
        mention.offsets.extend(series.offsets.iter().cloned());
        mention.first = series.first;
        mention.is_single = false;
    }
}
