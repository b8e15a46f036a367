//! Finds the kinds of query that a statement lists, such as `1 pos x` and `2 l r`.

use super::Reading;
use super::sections::Section;
use super::sentence::{Piece, Sentence};
use super::term::Variable;
use super::tokens::{Token, word};
use super::variables::with_lost_subscript;

#[derive(Clone, Debug)]
pub struct QueryKind {
    /// The first word of its line.
    pub tag: String,
    pub variables: Vec<Variable>,
    pub sentence: usize,
}

/// The kinds, if there are several. One tag may come more than once, in different spellings.
pub fn query_kinds(sentences: &[Sentence]) -> Vec<QueryKind> {
    let mut kinds = Vec::new();
    for (number, sentence) in sentences.iter().enumerate() {
        if sentence.section == Section::Output {
            continue;
        }
        // Pasted code has no quotes, but starts its line or follows "form".
        let bare = regex!(
            r"(?:^|\b(?:form|format|either|or):? )((?:\d|\x22?[-+?!\d]\x22?|[A-Z]+|[a-z]{3,})(?: [a-zA-Z]\w{0,2}(?:_\{?\w\}?)?){0,6}?) ?(?:$|[:(,—]|- |or\b)"
        );
        let bare = bare
            .captures_iter(&sentence.text)
            .filter_map(|it| it.get(1));
        let lines = sentence.quotes().chain(bare.map(|it| it.as_str()));
        kinds.extend(lines.filter_map(|line| kind(line, number)));
        kinds.extend(conditional_kind(sentence, number));
    }
    let has_variables = kinds.iter().any(|it| !it.variables.is_empty());
    if !has_variables || kinds.iter().all(|it| it.tag == kinds[0].tag) {
        kinds.clear();
    }
    kinds
}

fn conditional_kind(sentence: &Sentence, number: usize) -> Option<QueryKind> {
    if sentence.section != Section::Input {
        return None;
    }
    let (condition, tag) = sentence.condition()?;
    let mut variables: Vec<Variable> = Vec::new();
    for piece in &sentence.pieces {
        let named = match piece {
            Piece::Variables(listed) => listed.clone(),
            _ => piece.bounded(),
        };
        for variable in named {
            let is_known = variables
                .iter()
                .chain([condition])
                .any(|it| it.is_same(&variable));
            // An `i` is a value if it is listed with others, as in "followed by i, w".
            if !is_known
                && (!variable.is_index()
                    || piece.variables().len() > 1 && piece.bounded().is_empty())
            {
                variables.push(variable);
            }
        }
    }
    Some(QueryKind {
        tag,
        variables,
        sentence: number,
    })
}

impl Reading {
    /// Of these tags, the ones whose queries the sentence restricts. An input without them keeps to it.
    pub fn queries_restricted_by<'t>(&self, number: usize, tags: &[&'t String]) -> Vec<&'t String> {
        let Sentence { text, outline, .. } = &self.sentences[number];
        // Some queries have to be there, and "this type" is whichever the sentence stands under.
        let needs_query = regex!(
            r"\b(first|last|at least one|exactly one|this type)\b|\b(added|inserted|created|earlier|previous|preceding)\b.*\b(quer|operation)"
        );
        if needs_query.is_match(outline) {
            return Vec::new();
        }
        // A query that is named in any other way may be one that the others need.
        let naming = regex!(
            r#"(?ix)(?:\b(?:when|whenever|in|for|at|on|if)\ (?:(?:an?|the|each|every|any|all)\ )?(?:quer(?:y|ies)|operations?|type)\ |^")
            ("?[\w+?!-]+"?(?:(?:,|,?\ or|,?\ and)\ (?:query\ |type\ )?"?[\w+?!-]+"?)*)"#
        );
        let text = regex!(" of types?").replace_all(text, "");
        let mut named = Vec::new();
        for list in naming.captures_iter(&text) {
            named.extend(list[1].split([' ', ',', '"']).map(str::to_owned));
        }
        let own = self.query_kinds.iter().filter(|it| it.sentence == number);
        named.extend(own.map(|it| it.tag.clone()));
        let is_restricted = |tag: &&String| {
            named.contains(tag) || (says_graph_stays(outline) && self.may_change_graph(tag))
        };
        Vec::from_iter(tags.iter().copied().filter(is_restricted))
    }

    /// A query leaves the graph alone only if it is said to print something, or to change a value.
    fn may_change_graph(&self, tag: &str) -> bool {
        let harmless = regex!(
            r"^Q (:|-|—) ((print|output|find|compute|count|report)\b|E$|(add|set|assign) .*\b(value|weight)s? of (\w+ )?V$)"
        );
        let mut own = self.query_kinds.iter().filter(|it| it.tag == tag);
        !own.any(|it| {
            let outline = &self.sentences[it.sentence].outline;
            harmless.is_match(outline) || edge_of_plain_query(outline).is_some()
        })
    }
}

/// If the query only prints something about an edge, the place of that edge in the outline.
pub fn edge_of_plain_query(outline: &str) -> Option<usize> {
    let wording = regex!(
        r"^Q (?::|-|—) for (?:an|the) edge (\S+)(?: where V is (?:considered|regarded as|taken as) the \w+)? , (?:print|output|find|compute)\b"
    );
    let does_more = regex!(r"\b(and|then|after|if|would|new|remov|delet|cut|add|insert)\w*");
    let ends = wording.captures(outline)?.get(1)?;
    (!does_more.is_match(outline)).then(|| ends.start())
}

/// The tag of the one kind of query that the sentence with this number is about.
pub fn tag_of_sentence(sentence: &Sentence, number: usize, kinds: &[QueryKind]) -> Option<String> {
    let mut own = kinds.iter().filter(|it| it.sentence == number);
    match own.next() {
        Some(first) => own.all(|it| it.tag == first.tag).then(|| first.tag.clone()),
        None => numbered_tag(sentence, kinds),
    }
}

/// The tag that "type 2" or "the second type" stands for, if the sentence has just one such phrase.
fn numbered_tag(sentence: &Sentence, kinds: &[QueryKind]) -> Option<String> {
    let numbered = regex!(r"(?i)\btype[ -](\d)\b|\b(first|second|third|fourth) (type|kind)");
    let mut all = numbered.captures_iter(&sentence.text);
    let (found, None) = (all.next()?, all.next()) else {
        return None;
    };
    if let Some(digit) = found.get(1) {
        return Some(digit.as_str().to_owned());
    }
    let ordinals = ["first", "second", "third", "fourth"];
    let rank = ordinals.iter().position(|it| *it == &found[2])?;
    match &tags_in_order(kinds)[..] {
        [] => Some((rank + 1).to_string()),
        tags => tags.get(rank).cloned(),
    }
}

fn tags_in_order(kinds: &[QueryKind]) -> Vec<String> {
    let mut tags = Vec::new();
    for kind in kinds {
        if !tags.contains(&kind.tag) {
            tags.push(kind.tag.clone());
        }
    }
    tags
}

/// The tags that a sentence such as "there is at least one query of type 2" demands.
pub fn needed_queries(sentence: &Sentence, kinds: &[QueryKind]) -> Vec<String> {
    let wording = regex!(
        r"(?x)^(it\ is\ guaranteed\ that\ )?((there\ (is|exists|will\ be)|the\ input\ (has|contains))\ )?at\ least\ one
        \ ((query|operation)\ (is\ )?of\ (the\ )?((type|form)\ [EQ]|\w+\ (type|kind))|(type\ [EQ]|Q)\ (query|operation))
        (\ in\ (the\ input|each\ test(\ case)?))?$"
    );
    if !wording.is_match(&sentence.outline) {
        return Vec::new();
    }
    if sentence.outline.contains("of each") {
        return tags_in_order(kinds);
    }
    let quoted = sentence
        .quotes()
        .find_map(|line| Some(line.split(' ').next()?.to_owned()));
    Vec::from_iter(quoted.or_else(|| numbered_tag(sentence, kinds)))
}

/// Whether the sentence only says that the graph is still a tree, or connected, after each query.
fn says_graph_stays(outline: &str) -> bool {
    regex!(
        r"(?x)(^|that\ )the\ graph\ (is|remains|stays)\ (always\ |still\ )?((a|the)\ )?(tree|connected)
        (\ (after|while\ processing)\ (each|every|any|the)\ (quer(y|ies)|operations?))?$"
    )
    .is_match(outline)
}

/// The variables of a query that has no tag, such as `l r`.
pub fn untagged_query(sentences: &[Sentence]) -> Option<Vec<Variable>> {
    let mut openings = sentences.iter().filter_map(|it| it.pieces.first());
    openings.find_map(|piece| match piece {
        Piece::Quoted(line) if regex!(r"^[a-zA-Z]( |_|$)").is_match(line) => {
            Some(kind(&format!("0 {line}"), 0)?.variables)
        }
        _ => None,
    })
}

fn kind(line: &str, sentence: usize) -> Option<QueryKind> {
    // The tag may come with its name, as in `t = 0 u v`.
    let line = regex!(r"^t(_\{?\w\}?)? ?= ?").replace(line, "");
    let mut words = line.split_whitespace();
    let tag = words.next()?.trim_matches('"');
    if !tag.is_ascii() || tag.contains('"') {
        return None;
    }
    let variable = |text: &str| match word(text) {
        (Token::Variable(variable), length) if length == text.len() => Some(variable),
        (Token::Word(name), length)
            if length == text.len() && name.starts_with(char::is_alphabetic) =>
        {
            Some(with_lost_subscript(&name))
        }
        _ => None,
    };
    Some(QueryKind {
        tag: tag.to_owned(),
        variables: words.map(variable).collect::<Option<_>>()?,
        sentence,
    })
}
