//! The promises that no format can state, and that a pattern of the samples can.

use super::Statement;

use super::sentence::Sentence;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Symmetry,
    Diagonal,
    Border,
    Brackets,
    Capitalised,
    EveryValue,
    KnownNames,
    Total,
    Tree,
    DisjointIntervals,
}

/// What a sentence that was not understood promises. It has no topics if it has the words of a further
/// clause, or of a denial.
pub fn topics_of(sentence: &str) -> Vec<Topic> {
    let sentence = sentence.to_lowercase();
    let apart = regex!(
        r"(?x)^(it\ is\ guaranteed\ that\ |you\ (may|can)\ assume\ that\ )?
        (no\ (two\ |pair\ of\ (these\ |the\ )?)?(interval|segment|range)s?\ (overlap|intersect)s?(\ with\ any\ other)?
        |(all\ )?(the\ |these\ )?(given\ )?(interval|segment|range)s\ (do\ not\ (overlap|intersect)|are\ (pairwise\ )?(disjoint|non-overlapping)))$"
    );
    if apart.is_match(&sentence) {
        return vec![Topic::DisjointIntervals];
    }
    let topics = topics_named_in(&sentence);
    let says_more = regex!(
        r"\b(distinct|unique|no|not|never|only|but|sorted|triangle|connected|exactly one|at most one)\b"
    );
    let clauses =
        regex!(r"between \S+ and|\b\w and \w\b|['\x22`] and ['\x22`]").replace_all(&sentence, "");
    if says_more.is_match(&sentence) || clauses.split(" and ").count() > topics.len() {
        return Vec::new();
    }
    topics
}

impl Statement {
    /// The topics that the sentences about the input name, and those that others promise.
    pub(crate) fn promised_topics(&self) -> Vec<Topic> {
        let sentences = self.readings[0].sentences.iter();
        let promises = sentences.filter(|it| {
            (it.section.is_about_input() && !is_denial(it))
                || regex!(r"guarantee|assume").is_match(&it.outline)
        });
        promises.flat_map(|it| topics_of(&it.text)).collect()
    }

    /// The topics of which some sentence says that they need not hold.
    pub(crate) fn denied_topics(&self) -> Vec<Topic> {
        let sentences = self.readings[0].sentences.iter();
        sentences
            .filter(|it| is_denial(it))
            .flat_map(|it| topics_named_in(&it.text.to_lowercase()))
            .collect()
    }
}

fn is_denial(sentence: &Sentence) -> bool {
    regex!(r"\b(not|may|whether)\b|n't").is_match(&sentence.outline.replace("may assume", ""))
}

fn topics_named_in(sentence: &str) -> Vec<Topic> {
    let wordings = [
        (
            Topic::Symmetry,
            regex!(r"symmetric|_\{?i,? ?j\}? ?= ?\w+_\{?j,? ?i"),
        ),
        (
            Topic::Tree,
            regex!(
                r"\b(is|forms?|encodes?|describes?|represents?) (an?|some) (\w+ )?tree$|\b(parent|superior|boss|manager) of\b"
            ),
        ),
        (Topic::Diagonal, regex!(r"diagonal|_\{?i,? ?i\}? ?= ?0")),
        (
            Topic::Border,
            regex!(r"\b(border|boundary|outermost|surrounded)\b"),
        ),
        (
            Topic::Brackets,
            regex!(r"balanced|(regular|valid|correct) (bracket|parenthes)"),
        ),
        (
            Topic::Capitalised,
            regex!(
                r"(starts?|begins?) with (an?|one) (upper-?case|capital).* followed by .*lower-?case"
            ),
        ),
        (
            Topic::EveryValue,
            regex!(
                r"\b(each|every|all) .*(appear|occur)s? at least once|at least one \w+ of (each|every)|^(each|every) \w+ between 1 and \w has at least one"
            ),
        ),
        (
            Topic::KnownNames,
            regex!(
                r"(word|name|string)s? .*(appeared|appears? (in|among)|(is|be) (one of the|in the list))"
            ),
        ),
        (
            Topic::Total,
            regex!(
                r"(∑[^,;≤<]*|… ?\+ ?\S+ ?)= ?\w|\b(sum|add up)\b.* (equals?|is exactly|is equal to|to) \w$"
            ),
        ),
    ];
    let topics = wordings.into_iter().filter(|(_, it)| it.is_match(sentence));
    topics.map(|(topic, _)| topic).collect()
}
