//! Reads bounds that are given in words, such as "each between 1 and 100".

use super::{Claim, Context, Sign, strings};
use crate::expr::Op;
use crate::statement::mentions::Mention;
use crate::statement::sentence::Piece;
use crate::statement::term::{Term, Variable};

/// What a phrase allows. A strict bound has been moved by one.
struct StatedRange {
    low: Option<Term>,
    high: Option<Term>,
}

impl StatedRange {
    fn claims(&self, subject: &Term) -> Vec<Claim> {
        let low = self.low.iter().map(|low| (low, subject));
        let pairs = low.chain(self.high.iter().map(|high| (subject, high)));
        let claim =
            |(less, more): (&Term, &Term)| Claim::Compare(less.clone(), Sign::AtMost, more.clone());
        pairs.map(claim).collect()
    }
}

pub fn claims(context: &Context) -> Vec<Claim> {
    let outline = &context.sentence.outline;
    let phrases = regex!(
        r"(?x)\b(?:
          (?:between|entre|(?:from|in|range|interval)\ \[|from|consists?\ of|contains?|range(?:\ of)?(?:\ \()?)\ (?P<from>[VE])\ (?:\(\ inclusive\ \)\ )?(?:and|to|through|et|,|…)\ (?P<to>[VE])
        | (?:at\ most|up\ to|au\ plus|(?:not|\w+n't|never|cannot)\ (?:\w+\ )?exceed(?:s|ing)?|(?:less|smaller)\ than\ or\ equal\ to
            |(?:no|not|\w+n't)\ (?:be\ )?(?:more|greater|larger|bigger|longer)\ than|inférieure?\ ou\ égale?\ à|(?:bounded|limited)\ by|maximum\ (?:length\ |value\ )?(?:of|is)
          )\ (?P<most>[VE])
        | (?:at\ least|au\ moins|(?:no|not)\ (?:less|smaller|fewer|shorter)\ than|(?:greater|larger)\ than\ or\ equal\ to)\ (?P<least>[VE])
        | (?:less|smaller|fewer)\ than\ (?P<below>[VE])
        | (?:greater|larger)\ than\ (?P<above>[VE])
        )"
    );
    let mut claims = Vec::new();
    let (mut subjects, mut last_end) = (Vec::new(), 0);
    for found in phrases.captures_iter(outline) {
        let term = |name| found.name(name).map(|it| context.term_at(it.start()));
        let mut range = StatedRange {
            low: term("from")
                .or(term("least"))
                .or(term("above").map(|it| it.plus(1))),
            high: term("to")
                .or(term("most"))
                .or(term("below").map(|it| it.plus(-1))),
        };
        let Some(whole) = found.get(0) else { continue };
        let (before, after) = (&outline[..whole.start()], &outline[whole.end()..]);
        if regex!(r"^ (, |\( )?exclusive").is_match(after)
            || regex!(r"^ \)").is_match(after) && whole.as_str().contains('[')
        {
            range.high = range.high.map(|it| it.plus(-1));
        }
        if regex!(r"^ (decimal|digits (after|past|behind|to the right))").is_match(after) {
            continue;
        }
        // "Contains a and b" is a list, and "if b is less than a" is a case.
        let is_list = regex!(r"^(consists? of|contains?) (V|E [^t])").is_match(whole.as_str());
        // "Digits from 1 to 9" gives the letters of a string.
        if is_list || regex!(r"\bif V is $|\b(of|only) digits $").is_match(before) {
            continue;
        }
        if context.sentence.condition().is_none()
            && regex!(r"^(if|when|unless) .*(,|then) ").is_match(before)
        {
            claims.push(Claim::Unknown);
            continue;
        }
        if !regex!(r"^ (, )?(and|but) (is )?$").is_match(&outline[last_end..whole.start()]) {
            subjects = subjects_of(context, before, after);
        }
        last_end = whole.end();
        if regex!(r"in absolute value|by absolute value").is_match(after)
            || before.contains("absolute value")
        {
            range.low = range.high.as_ref().map(Term::negated);
        }
        claims.extend(range_claims(context, range, &subjects, before, after));
    }
    claims.extend(adjectives(context));
    claims.extend(choices(context));
    claims.extend(places(context));
    claims.extend(booleans(context));
    claims.extend(named_total(context));
    claims
}

/// What a range claims, given its subjects and the outline before and after it.
fn range_claims(
    context: &Context,
    range: StatedRange,
    subjects: &[Term],
    before: &str,
    after: &str,
) -> Vec<Claim> {
    let all_numbers = regex!(
        r"^all (the |other |given |input |decimal |real |floating point |floating-point )*(values|numbers|integers)( in( the)? input| given)? (are|have|will be) (integers |an |absolute values? |in the )*$"
    );
    let is_number = matches!(range.high, Some(Term::Number(3..) | Term::Huge(_)));
    if all_numbers.is_match(before) {
        vec![Claim::AllNumbers(range.low, range.high)]
    } else if let Some(Term::Number(most)) = range.high
        && counts_rounds(subjects, before, after)
    {
        vec![Claim::Rounds(most)]
    } else if !subjects.is_empty() {
        subjects.iter().flat_map(|it| range.claims(it)).collect()
    } else if is_number && let Some(count) = count_of(context, before, after) {
        range.claims(&count)
    } else if range.high.is_some()
        && let Some(words) = noun_phrase(before)
    {
        vec![Claim::Described(words, range.low, range.high)]
    } else if is_number && !regex!(r"numbered|indexed|label|\bfor\b").is_match(before) {
        vec![Claim::Unknown]
    } else {
        Vec::new()
    }
}

/// Whether a range is the number of lines or test cases, as in "the input has at most 50 lines".
fn counts_rounds(subjects: &[Term], before: &str, after: &str) -> bool {
    let noun = regex!(
        r"^ (, inclusive , )?(test cases|tests|cases|lines|data ?sets|integers|numbers|pairs|queries)\b"
    );
    let opening = regex!(r"\b(input|there) (file )?(will )?(consists? of|contains?|has|are|be) $");
    let bracket = regex!(r"\b(test cases|data ?sets) \( (at least E and )?$");
    (noun.is_match(after) && (subjects.is_empty() || opening.is_match(before)))
        || bracket.is_match(before)
}

/// "Let s be the sum of all k_i", where `s` is bounded elsewhere.
fn named_total(context: &Context) -> Option<Claim> {
    let outline = &context.sentence.outline;
    let found = regex!(r"^let (V) (?:be|denote) the (sum|total)\b").captures(outline)?;
    let [total] = &totals(context, found.get(2)?.start()..outline.len())[..] else {
        return None;
    };
    Some(Claim::Compare(
        total.clone(),
        Sign::Equal,
        context.term_at(found.get(1)?.start()),
    ))
}

/// The value that is introduced as the number of files, in "there are at most 10 files".
fn count_of(context: &Context, before: &str, after: &str) -> Option<Term> {
    regex!(r"^((it is guaranteed|you may assume) that )?there (are|will be|can be) $")
        .find(before)?;
    let things = regex!(r"^ (\w+s)$").captures(after)?.get(1)?.as_str();
    let counts_them = |mention: &&Mention| {
        let (before, after) = context.sentences[mention.at.sentence].around(mention.at.piece);
        let following =
            regex!(r"^(?:\( C \) )?(?:[,—] )?(?:the |of )(?:(?:number|amount) of )?(\w+)")
                .captures(after);
        let preceding = regex!(r"number of (\w+) $").captures(before);
        following.or(preceding).is_some_and(|it| &it[1] == things)
    };
    let mention = context.mentions.iter().find(counts_them)?;
    Some(Term::Variable(mention.variable.clone()))
}

/// The words that name the subject of a sentence such as "all the prices are integers between …".
fn noun_phrase(before: &str) -> Option<Vec<String>> {
    let phrase = regex!(
        r"(?x)(?:(?:^|,\ |that\ |assume\ )(?:all|each|every)\ (?:of\ )?(?:the\ )?|^the\ )((?:[a-z-]+\ ){0,6}?)
        (?:are|is|will\ [a-z]+|lies?|do|does|will|have|has)\ (?:(?:all|always|an?|integers?|positive|non-?negative|and|in|the|,|absolute|values?|given|numbers?|of|with)\ )*$"
    );
    let words = phrase.captures(before)?.get(1)?.as_str();
    if regex!(r"\b(number of|differences?|between|adjacent|consecutive|answer|result|output|sum|total|there|it|this|you|numbered)\b")
        .is_match(words)
    {
        return None;
    }
    let words = words
        .split_whitespace()
        .filter(|word| word.len() > 3 && *word != "input");
    Some(
        words
            .map(|word| word.trim_end_matches('s').to_owned())
            .collect(),
    )
}

/// What a range is about, from the outline before and after it.
fn subjects_of(context: &Context, before: &str, after: &str) -> Vec<Term> {
    let piece = context.sentence.piece_at(before.len());
    if let Some(found) = regex!(r"\b(sums?|total|somme)\b").find(before) {
        return totals(context, found.start()..before.len());
    }
    let has_unit = regex!(
        r"^ (\( inclusive \) |, inclusive , |and at most E )?([a-z-]+ ){0,4}(letters|characters|symbols|digits|caractères)\b"
    );
    if has_unit.is_match(after)
        || regex!(r"\b(lengths?|longueur)\b[^,(]*(, )?$|\bstring with a $|^the number of (letters|characters) is $").is_match(before)
    {
        return strings::subjects(context, piece)
            .into_iter()
            .map(Term::Bars)
            .collect();
    }
    let linking = regex!(
        r"(?x)(?:\b(?:is|are|will|must|be|an?|each|both|all|every|of|them|these|which|that|does|do|lies?|in|the|ith|and
        |strictly|positive|non-?negative|whole|real|given|input|integers?|numbers?|digits?|values?|elements?|entiers?|distinct|unique|ranges?|ranging)\ |[,(:—]\ |\(\ C\ \)\ )*$"
    );
    let link = linking.find(before).map_or(before.len(), |it| it.start());
    let (head, link) = before.split_at(link);
    let has_noun =
        regex!(r"\b(integers?|numbers?|digits?|values?|elements?|entiers?|each)\b").is_match(link);
    let is_count = regex!(r"^([a-z-]+ )?(integers|numbers|values|entiers)").is_match(link)
        && !link.starts_with("are ");
    if let Some(named) = regex!(r"(V (, )?(and )?)*V $").find(head)
        && !is_count
    {
        // "An edge from a to b" and "a road between a and b" bound nothing.
        let is_bound = !regex!(r"\b(from|between|to) $").is_match(&head[..named.start()]);
        if !is_bound {
            return Vec::new();
        }
        let variables = context.variables_in(named.range()).into_iter();
        return variables.map(Term::Variable).collect();
    }
    // "Each number is at most 9" is about the values that were introduced last.
    let Some(latest) = context.mentions_up_to(piece).next() else {
        return Vec::new();
    };
    if !has_noun || (!head.is_empty() && latest.at.sentence != context.number) {
        return Vec::new();
    }
    let together = context
        .mentions_up_to(piece)
        .filter(|it| it.list == latest.list);
    together
        .map(|it| Term::Variable(it.variable.clone()))
        .collect()
}

/// What "the sum of … over all test cases" adds up.
fn totals(context: &Context, part: std::ops::Range<usize>) -> Vec<Term> {
    let outline = &context.sentence.outline;
    let phrase = &outline[part.clone()];
    let summed = regex!(
        r"^(?:sums?|total|somme) (?:(?:of|all|the|total|sum|values?|numbers?|lengths?|strings?|des|sizes?) )*((?:[VE](?: |$)(?:, )?(?:and )?(?:the sum of |of )?)+)"
    );
    let is_of_lengths = regex!(r"\b(lengths?|characters|letters)\b").is_match(phrase);
    let mut terms = Vec::new();
    // In "the lengths of the n words", `n` is only their number.
    let uncounted = regex!(r"[VE] (words|strings|names)").replace(phrase, "$1");
    if uncounted == phrase
        && let Some(list) = summed.captures(phrase).and_then(|it| it.get(1))
    {
        for (at, _) in list.as_str().match_indices(['V', 'E']) {
            let piece = context.sentence.piece(part.start + list.start() + at);
            terms.extend(piece.terms());
        }
    } else if is_of_lengths && !uncounted.contains(['V', 'E']) {
        let mut strings = strings::subjects(context, context.sentence.piece_at(part.end));
        if regex!(r"\b(words|strings|names|patterns)\b").is_match(phrase)
            && !phrase.contains("test")
            && !outline.contains("test")
        {
            strings = vec![Variable::all_strings()];
        }
        let lengths = strings.into_iter().map(Term::Bars);
        terms.extend(lengths.reduce(|one, other| Term::binary(Op::Add, one, other)));
    } else if let Some(noun) = regex!(r"^\w+ (?:of |all |the |des )+(\w+)").captures(phrase) {
        let described = context.described_as(&noun[1]).filter(|it| !it.is_string);
        terms.extend(
            described
                .last()
                .map(|it| Term::Variable(it.variable.clone())),
        );
    }
    // A second total in the sentence starts after the first one's bound.
    if let Some(next) = regex!(r"[VE] (, )?and (the )?(total )?sum")
        .find_iter(phrase)
        .last()
        && regex!("exceed|most|than").is_match(&phrase[..next.start()])
    {
        return totals(context, part.start + next.end() - "sum".len()..part.end);
    }
    let total = |term| match term {
        Term::Sum(_) => term,
        // A pasted `n²` is `n2`.
        Term::Variable(it)
            if it.subscript == "2"
                && context
                    .mentions
                    .iter()
                    .all(|other| !other.is_declared || !other.variable.is_same(&it)) =>
        {
            let base = Term::Variable(Variable::new(&it.stem, ""));
            Term::Sum(Term::power(base, Term::Number(2)).into())
        }
        Term::Variable(it) if is_of_lengths => Term::Sum(Term::Bars(it).into()),
        _ => Term::Sum(term.into()),
    };
    terms.into_iter().map(total).collect()
}

/// "Positive integers a and b", and "n is even".
fn adjectives(context: &Context) -> Vec<Claim> {
    let phrases = regex!(
        r"(?x)\b(?P<before>positive|non-?negative|even|odd)\ (?:[a-z-]+\ )?(?:integers?|numbers?)(?:\ [,:])?(?P<named>(?:\ V(?:\ \(\ C\ \))?(?:\ ,)?(?:\ and)?)*)
        | (?P<subject>(?:V\ and\ )?V)\ (?:is|are|will\ be|is\ guaranteed\ to\ be)\ (?:both\ )?(?:always\ )?(?:an?\ )?(?P<after>positive|non-?negative|even|odd)\b"
    );
    let outline = &context.sentence.outline;
    let mut claims = Vec::new();
    for found in phrases.captures_iter(outline) {
        let (Some(adjective), Some(subject)) = (
            found.name("before").or(found.name("after")),
            found.name("named").or(found.name("subject")),
        ) else {
            continue;
        };
        if regex!(r"\b(if|when|whether)\b|\bsome $|\b(one|some|not all) (of (the )?)?V \w+ $")
            .is_match(&outline[..adjective.start()])
        {
            continue;
        }
        let mut subjects = context.variables_in(subject.range());
        if subjects.is_empty() {
            let piece = context.sentence.piece_at(adjective.start());
            let next = context.own_mentions().filter(|it| it.at.piece > piece);
            let list = next.clone().next().map(|it| it.list);
            subjects = next
                .filter(|it| Some(it.list) == list)
                .map(|it| it.variable.clone())
                .collect();
        }
        claims.extend(
            subjects
                .into_iter()
                .map(|it| adjective_claim(adjective.as_str(), it)),
        );
    }
    claims
}

fn adjective_claim(adjective: &str, subject: Variable) -> Claim {
    let subject = Term::Variable(subject);
    let parity = Term::binary(Op::Remainder, subject.clone(), Term::Number(2));
    match adjective {
        "even" => Claim::Compare(parity, Sign::Equal, Term::Number(0)),
        "odd" => Claim::Compare(parity, Sign::Equal, Term::Number(1)),
        "positive" => Claim::Compare(Term::Number(0), Sign::Less, subject),
        _ => Claim::Compare(Term::Number(0), Sign::AtMost, subject),
    }
}

/// "x is 0 or 1", and "n integers, each "0" or "1"".
fn choices(context: &Context) -> Vec<Claim> {
    let outline = &context.sentence.outline;
    let phrase =
        regex!(r"\b(is|are|be|each|integers|either) (equal to )?((?:[EQ] , )*[EQ] (, )?or [EQ])");
    let Some(list) = phrase.captures(outline).and_then(|it| it.get(3)) else {
        return Vec::new();
    };
    if regex!(r"\b(if|when|whether)\b").is_match(&outline[..list.start()]) {
        return Vec::new();
    }
    let number = |(at, _)| match context.sentence.piece(list.start() + at) {
        Piece::Quoted(text) => text.parse().ok(),
        Piece::Term(Term::Number(value)) => Some(*value),
        _ => None,
    };
    let values: Option<Vec<i128>> = list
        .as_str()
        .match_indices(['E', 'Q'])
        .map(number)
        .collect();
    let before = outline[..list.start()]
        .trim_end_matches("equal to ")
        .trim_end_matches("either ");
    let subjects = subjects_of(context, before, "");
    let claim = |it: &Term| Some(Claim::OneOf(it.variable()?.clone(), values.clone()?));
    subjects.iter().filter_map(claim).collect()
}

fn booleans(context: &Context) -> Option<Claim> {
    let found = regex!(r"\b(booleans|booléens)\b").find(&context.sentence.outline)?;
    let piece = context.sentence.piece_at(found.start());
    let mention = context.own_mentions().find(|it| it.at.piece >= piece)?;
    Some(Claim::OneOf(mention.variable.clone(), vec![0, 1]))
}

/// "With at most 6 digits after the decimal point".
fn places(context: &Context) -> Option<Claim> {
    const NUMBERS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
    let phrase = regex!(
        r"(exactly )?(E|one|two|three|four|five|six) (decimal (digit|place)|decimals|digits? (after|past|behind))"
    );
    let found = phrase.captures(&context.sentence.outline)?;
    let most = match (
        context.term_at(found.get(2)?.start()),
        NUMBERS.iter().position(|it| *it == &found[2]),
    ) {
        (Term::Number(most), _) => most,
        (_, rank) => rank? as i128 + 1,
    };
    Some(Claim::Places(
        if found.get(1).is_some() { most } else { 0 },
        most,
    ))
}
