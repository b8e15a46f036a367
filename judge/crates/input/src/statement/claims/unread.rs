//! Notices the sentences that limit the input in a way that no rule reads.

use super::promises::promising_part;
use super::{Claim, Context, Sign};
use crate::statement::sections::Section;
use crate::statement::sentence::{Piece, Sentence};
use crate::statement::term::Term;

/// Whether a sentence about the input says more than its claims do.
pub fn has_unread_limit(context: &Context, claims: &[Claim], is_guarantee: bool) -> bool {
    let Sentence {
        section, outline, ..
    } = context.sentence;
    // Bounds, lengths and letters do not explain the promise that stands beside them.
    let is_bound = |it: &Claim| {
        matches!(
            it,
            Claim::Compare(_, Sign::Less | Sign::AtMost, _)
                | Claim::Compare(Term::Bars(_), ..)
                | Claim::Letters(..)
        )
    };
    let mut terms = context.sentence.pieces.iter().flat_map(Piece::terms);
    let limiting = regex!(
        r"[CL]|\b(most|least|exceed\w*|than|between|up to|max\w*|limit\w*|range|bound\w*|within|exactly|from|under|below)\b"
    );
    let is_large = |term: Term| term.as_real().is_some_and(|value| value >= 100.0);
    let has_large_number = terms.any(is_large) && limiting.is_match(outline);
    let is_unread = if has_wording_of_promise(outline) {
        let explained = claims.iter().filter(|it| !is_bound(it)).count();
        explained < number_of_promises(outline).max(1)
    } else {
        // "Both x and y are … 25" limits them, whatever the words are.
        let is_about_number = regex!(r"^(both |all )?V( and V)? (is|are|will be) ([a-z]+ ){1,3}E$")
            .is_match(outline)
            && !regex!(r"numbered|indexed|label").is_match(outline);
        claims.is_empty()
            && (is_about_number
                || is_guarantee
                || *section == Section::Constraints
                || has_large_number)
    };
    // A format knows nothing of what the queries have done so far.
    let is_about_state = (is_guarantee || *section == Section::Constraints)
        && regex!(r"\b(after|before) (each|every|any)\b|at (any|all|every|the) (times?|moments?)|are adjacent")
            .is_match(outline)
        && !regex!(r"are adjacent , that is C$").is_match(outline);
    // No rule compares the values of one field with those of another.
    let mixes_fields =
        regex!(r"\ball \w+ and \w+ \w+ are (pairwise )?(distinct|different)").is_match(outline);
    // Without names for the second of two lists, their lines may be taken to alternate.
    let adds_second_list =
        regex!(r"\banother V lines\b").is_match(outline) && context.own_mentions().next().is_none();
    let is_harmless = is_harmless(outline) || is_order_without_times(context);
    (is_unread && !is_harmless)
        || has_unread_part(context)
        || adds_second_list
        || is_about_state
        || mixes_fields
        || context.sentence.has_unclear_number
}

/// Whether the sentence guarantees something about the input. In a story, other things are guaranteed too.
pub fn is_guarantee(outline: &str, is_about_input: bool) -> bool {
    let anywhere = regex!(
        r"(?x)\b(it\ is|it's|you\ are)\ (\w+\ )?(guaranteed|assured|ensured)\ (that|,|the|there|[VEC]|an?|at|all|no|each|every)
        | \b(is|are)\ guaranteed\ to\ (be|exist|have|contain|fit|form) | \bwe\ guarantee | \bgaranti\b | \b(may|can|safely)\ assume
        | additional\ constraints?\ on | same\ guarantee | ^no\ two\ \w+\ (have|share)\ (exactly\ )?the\ same | ^(and\ that|et\ que)\  | \binput\ (is|will)\ always"
    );
    let in_input = regex!(r"guarantee[ds]|\bassured|\bensured|additional constraint");
    // "You may assume that the room starts clean" is part of the story.
    let restricts = regex!(
        r"[VECQL]|guarantee|\b(no|not|never|all|always|every|each|only|distinct|different|unique|least|most|than|exists?|valid|possible|input|given|sorted|order|connected|fits?|positive)\b|n't"
    );
    // So are most denials there, such as "you may assume that turning takes no time".
    let is_physical = !is_about_input
        && regex!(r"\b(takes?|needs?|spends?|loses?) no \w+|\binstant(ly|aneous)|negligible|constant speed|straight line|\buntil\b").is_match(outline)
        && !regex!(r"^(you|we) \w+ assume (that )?no |\b(no (two|three)|same|never)\b").is_match(outline);
    let is_story = outline.contains("assume") && (is_physical || !restricts.is_match(outline));
    (anywhere.is_match(outline) || (is_about_input && in_input.is_match(outline)))
        && !is_story
        && !regex!(r"\bnot? guarantee|optimally|^for example").is_match(outline)
}

/// How many promises the sentence lists.
fn number_of_promises(outline: &str) -> usize {
    let clauses = regex!(" , (and )?| and ").split(promising_part(outline));
    let is_promise =
        |clause: &&str| regex!(r"^no \w+ \w+ \w+|\b(will not|never)\b").is_match(clause);
    clauses.filter(is_promise).count()
}

/// Whether the words restrict the input, with or without "it is guaranteed".
pub fn has_wording_of_promise(outline: &str) -> bool {
    // "The number of paths that intersect" and "a badly sorted list" only describe a value.
    let description = regex!(
        r", the number of [^,]*(, that is , [^,]*)?|\b(incorrectly|badly|wrongly|be) sorted (list|array|sequence)"
    );
    let outline = &description.replace_all(outline, "");
    regex!(
        r"(?x)\b(no\ two|no\ three|there\ (is|are|will\ be)\ no|never|will\ not|pairwise|sorted|twice|multiple\ of|power\ of\ (two|E)|symmetric|balanced|distinct\ (locations|positions|points)
        |(are|is|be)\ (all\ )?(distinct|unique|different)|(at\ most|at\ least|exactly)\ once|(increasing|decreasing|chronological|clockwise|counter-?clockwise)\ order
        |(balanced|regular|valid|correct)\ (bracket|parenthes|expression)\w*|(at\ least|at\ most|exactly)\ one\ (of\ them|query|\w+\ (is|has|that|with))|(is|are|will)\ always|exactly\ (two|three)\ (of|cells|pairs)
        |there\ (is|are|will\ be)\ (exactly|at\ most|at\ least)|overlap|intersect|(must|will)\ (appear|occur)
        |at\ (least|most)\ \S+\ (distinct|different|unique)|disjoint|non-overlapping|shares?\ no|(after|before)\ the\ previous|not\ all\ (\S+\ ){1,3}are
        |exactly\ one\ of\ the\ \w+\ (is|has)|(at\ least|exactly)\ one\ V\ is|^the\ (first|last)\ (element|value|number)\ is\ E$|(is|are)\ (all\ )?(odd|even)$|V\ or\ V\ (is\ )?(odd|even)|(edges\ \w+\ \S+|an?)\ forest
        |always\ exists?|possible\ to\ (reach|get)|(is|are|be)\ reachable|there\ (is|exists)\ an?\ (path|route|way)\ from|(lies?|is|are)\ strictly\ (inside|within)
        |simple\ polygon|polygon\ is\ simple|(positive|non-?zero)\ area|(lexicographic\w*|alphabetical)\ order|from\ (the\ )?(smallest|lowest|largest|highest)\ to
        |divides\ V|V\ mod|(top|bottom)-(left|right)\ (cell|square)\ is\ Q|divisor\ of\ V|are\ not\ equal|(contains|incident\ to)\ at\ least\ one|all\ .*same\ length|not\ a\ palindrome|other\ than\ Q
        |(is|are)\ not\ (in|part\ of)\ the\ (tree|graph)|first\ digit|(starts?|begins?)\ with\ (an?|one)\ (upper-?case|capital)|first\ letter\ is\ (upper|capital)\w*|not\ start\ with|(first|last)\ (and\ last\ )?(rows?|columns?)\ (consists?|contains?)\ only)\b
        |E\ is\ (odd|even)\ \)|^(no|none\ of|nobody)\ "
    )
    .is_match(promising_part(outline))
}

/// Whether the sentence promises something that no rule reads, whatever else is read of it.
fn has_unread_part(context: &Context) -> bool {
    let outline = &context.sentence.outline;
    let property = regex!(
        r"\b(primes?|coprime|divisible|at random|randomly (generated|chosen)|bipartite|planar|coll?inear|fixed points?|binary tree|not (the identity|sorted)$)\b"
    );
    // An integer never has a leading zero, but a string of digits may.
    let is_about_digits = regex!(r"\b(no|not|without|\w+n't)\b.*leading zero").is_match(outline)
        && context.mentions.iter().any(|it| it.is_string);
    // A format's tree has its edges in either direction.
    let directs_edges = regex!(r"V is the (\w+ )?(parent|boss|superior|manager) of (\w+ )?V")
        .find(outline)
        .is_some_and(
            |it| matches!(&context.variables_in(it.range())[..], [_, child] if !child.is_index()),
        );
    // Such a line follows from the others, so it cannot be chosen freely.
    let is_derived =
        regex!(r"\bcontains the (longest|shortest) (common|\w+ (that|which))\b").is_match(outline);
    // A line's length has its own rules, but "each team has at least one member" limits the values.
    let needs_each =
        regex!(r"^(?:each|every) (\w+) .*\b(?:has|have|gets?|belongs? to) at least one\b")
            .captures(outline)
            .is_some_and(|it| !["line", "string", "word", "name", "row", "test"].contains(&&it[1]));
    property.is_match(outline) || needs_each || is_derived || is_about_digits || directs_edges
}

/// Whether a sentence among the limits says nothing that a format would need.
fn is_harmless(outline: &str) -> bool {
    regex!(
        r"(?x)^(all|every|each|the)\ [a-zV\ ]*(are|is)\ (an\ |all\ )?integer(s|al)?$
        | ^(V|and|,|they|\ )+(is|are)\ (an\ |all\ |both\ )?(integers?|strings?|real\ numbers?)$
        | leading\ zero | \bquery\ is\ (in|of)\ (one\ of|the\ form) | \bare\ numbered\b | (time|memory)\ limit | :$ | ^[^a-zC]*$ | ^for\ (each\ )?(queries|query)\ of\ type\ \S+$ | ^(for\ all\ )?(\(\ )?C(\ \))?$ | \bthere\ (is|are)\ no\ (additional|other|further|constraints?|limits?)
        | ^((you|we)\ (can|may)\ assume|note)(\ that)?$ | ^(and\ )?the\ (\w+\ ){1,2}may\ (exceed\ [^,]*|(contain|have)\ (multiple|parallel|self|loops|duplicate|repeated)[^,]*),?$ | separated\ by\ (a\ )?single\ spaces?$"
    )
    .is_match(outline)
}

/// Whether the sentence only puts lines in the order of time, and no line gives a time.
fn is_order_without_times(context: &Context) -> bool {
    let time = regex!(
        r"(?i)\b(time|day|date|year|month|hour|minute|moment|clock|hh)|\bseconds\b|\bwhen\b"
    );
    let mut input = context
        .sentences
        .iter()
        .filter(|it| it.section.is_about_input());
    regex!(r"^(it is guaranteed that )?(\w+ ){1,6}in chronological order$")
        .is_match(&context.sentence.outline)
        && !input.any(|it| time.is_match(&it.text))
}

/// `sentence` is in lower case.
pub fn promises_answer(sentence: &str) -> bool {
    let wording = regex!(
        r"\b(answer|solution|réponse)s? ((that|will|does|always|is guaranteed to) )*exist|there (always )?(is|exists|will (always )?be|is guaranteed to be) (always )?(an?|at least one) (\w+ )?(answer|solution|way)|\b(is|be|it's) (always )?(possible|solvable)|\b(a valid|at least one (valid|such|possible|value of)) .* exists$"
    );
    wording.is_match(sentence)
        && !regex!(
            r"unique|only one|exactly one|exceed|at most|\b(any|every|each) other|\bfrom \w\b"
        )
        .is_match(sentence)
}

/// The limit of a sentence that only says how many, how long or how large things can be.
pub fn only_ceiling(sentence: &Sentence) -> Option<f64> {
    let wording = regex!(
        r"(?x)^(?:(?:it\ is\ guaranteed|you\ may\ assume|note)\ that\ )?
        (?:there | the\ (?:total\ )?(?:number|length|sum|size)\ of(?:\ [a-zV]+){1,8}? | (?:all|each)(?:\ [a-z]+){1,2})
        \ (?:(?:is|are|will\ be|can\ be|contains?|has|have)\ (?:at\ most|up\ to|(?:no|not)\ \w+\ than|(?:less|smaller|fewer)\ than)
          |(?:does|do|will)\ not\ exceed)
        \ (E)(?:\ [a-z]+){0,2}(?:\ in\ total)?$"
    );
    if regex!(r"\b(and|ways|times|paths|subsets|pairs|answers?|solutions?)\b")
        .is_match(&sentence.outline)
    {
        return None;
    }
    let limit = wording.captures(&sentence.outline)?.get(1)?;
    let terms = sentence.piece(limit.start()).terms();
    terms.first()?.as_real()
}
