//! Reads promises about order, graphs and polygons, and notices those that it cannot read.

use super::{Claim, Context, Order, story};
use crate::statement::sections::Section;
use crate::statement::sentence::Sentence;
use crate::statement::term::Variable;

/// `is_promise` says that the sentence describes the input. A legend mostly describes the task.
pub fn claims(context: &Context, is_promise: bool) -> Vec<Claim> {
    let outline = &context.sentence.outline;
    let mut outline = promising_part(outline);
    if !is_promise {
        outline = story::before_goal(outline);
    }
    let mut claims = graph_rules(outline, is_promise);
    let is_about_edges = !claims.is_empty();
    if !is_about_edges && (is_promise || regex!(r"\bgiven\b").is_match(outline)) {
        claims.extend(orders(context, outline));
    }
    if regex!(r"\bconvex polygon|polygon is (strictly )?convex").is_match(outline) {
        claims.push(Claim::ConvexPolygon);
    }
    claims
}

/// Whether the sentence gives the reader its word. In a story, other things are guaranteed too.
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
pub fn number_of_promises(outline: &str) -> usize {
    let clauses = regex!(" , (and )?| and ").split(promising_part(outline));
    let is_promise =
        |clause: &&str| regex!(r"^no \w+ \w+ \w+|\b(will not|never)\b").is_match(clause);
    clauses.filter(is_promise).count()
}

/// What follows "may" or "not necessarily" is no promise.
fn promising_part(outline: &str) -> &str {
    let allowance = regex!(
        r"\b(not necessarily|not every|possible that|not guaranteed|no guarantee|(not|\w+n't) (have|need|required) to|need not|(may|might|can|could) (not |also )?(contain|have|appear|occur|coincide|repeat|overlap|intersect|be (given more|listed more|multiple|several|more|self|loops|equal|disconnected|the same|connected))|possibly|if|whether)\b"
    );
    let end = allowance
        .find(outline)
        .map_or(outline.len(), |it| it.start());
    let is_hypothesis = regex!(r"guaranteed that , if").is_match(outline);
    if is_hypothesis {
        outline
    } else {
        &outline[..end]
    }
}

fn orders(context: &Context, outline: &str) -> Vec<Claim> {
    use Order::{Descending, Distinct, Permutation, Sorted, UnequalNeighbours};
    let neighbours = regex!(
        r"no two (adjacent|consecutive|neighbou?ring) .*(equal|same|identical)|(adjacent|consecutive|neighbou?ring) \w+ (of \S+ )?(are (different|distinct|not equal)|differ)"
    );
    let distinct = regex!(
        r"(?x)\b(are|is|be|sont)\ (all\ |pairwise\ |mutually\ )*(distinct|different|uniques?|distincte?s)\b
        | \b([VE]|two|three|pairwise)\ (space-separated\ )?(distinct|different|unique)\ (\S+\ )?(integers|numbers|values|strings|words|points)
        | \bno\ two\ .*(same|equal|coincide|identical) | \b(more\ than|at\ most)\ once | \bno\ (duplicate|repetition) | \b(an?|une?)\ unique\ [^l]
        | \b(at|have|has)\ (pairwise\ )?(distinct|different|unique)\ (coordinates|locations|positions|names|values)\b | \b(no|never|not)\ .*\btwice$ | \bnever\ .*\btwo\ .*same
        | \btwo\ \w+\ (will\ )?never\ .*same | ^no\ \w+\ (will\ )?(have|has|shares?)\ the\ same\ (V\ )?\w+\ as\ (another|(any|each)\ other) | \bare\ guaranteed\ to\ be\ (distinct|unique)
        | [,(]\ all\ (distinct|different)\b | ^all\ \w+\ differ$ | \bdo\ not\ repeat"
    );
    let permutation = regex!(
        r"\bpermutations?\b|\b(each|every|chaque) (integer|number|entier) .*(exactly once|une seule fois)"
    );
    let rising = regex!(r"\b(non-? ?decreasing|increasing|ascending)\b|\b(is|are) sorted$");
    let falling = regex!(r"\b(non-? ?increasing|decreasing|descending)\b");
    // Neither "the maximum is unique" nor "at least two different values" says that all differ, and
    // "no two have the same parity" says more.
    let is_about_something_else = regex!(
        r"(?x)\b(maximum|minimum|largest|smallest|closest|shortest|longest|best|optimal|answer|solution)(\ \w+)?\ is\b
        | \ba\ unique\ (answer|solution) | \bat\ (least|most)\ \S+\ (distinct|different|unique)
        | more\ than\ twice | \bat\ least\ \S+\ of\b | \bthere\ (are|exist)\ two\ (distinct|different) | \bsame\ V\ or\ V | distinct\ and\ all\b
        | \bsame\ (parity|remainder|sign|sum|product|difference|distance|slope|line|diagonal)\b"
    );
    if is_about_something_else.is_match(outline) {
        return Vec::new();
    }
    let mut orders = Vec::new();
    if neighbours.is_match(outline) {
        orders.push(UnequalNeighbours);
    } else if distinct.is_match(outline) || regex!(r"strictly (in|de|a)").is_match(outline) {
        orders.push(Distinct);
    }
    if permutation.is_match(outline)
        && !regex!(r"(length|size|number) of (\w+ ){0,3}permutations?").is_match(outline)
    {
        orders.push(Permutation);
    }
    let is_rising = rising.is_match(outline) && !regex!(r"non-? ?increasing").is_match(outline);
    if is_rising || falling.is_match(outline) {
        orders.push(if is_rising { Sorted } else { Descending });
    }
    if orders.is_empty() && outline.contains("chronological") {
        return Vec::from_iter(chronology(context));
    }
    let mut subjects = context.variables_in(0..outline.len());
    // The sentence may be about values that it introduces without a name.
    let unnamed = context
        .mentions
        .iter()
        .filter(|it| it.at.0 == context.number && it.variable.stem.is_empty());
    subjects.extend(
        unnamed
            .filter(|it| it.is_series())
            .map(|it| it.variable.clone()),
    );

    let is_value = |it: &Variable| context.mentions.iter().any(|known| known.variable == *it);
    subjects.retain(|it| !it.is_index() || is_value(it));
    if subjects.is_empty() && context.mentions.iter().all(|it| it.at.0 != context.number) {
        let nouns = outline
            .split(' ')
            .filter(|word| word.len() > 4 && !["input", "there", "their", "which"].contains(word));
        let described = Vec::from_iter(
            nouns
                .flat_map(|noun| context.described_as(noun))
                .map(|it| &it.variable),
        );
        let nouns_of = |one: &&Variable| described.iter().filter(|other| one == *other).count();
        let most = described.iter().map(nouns_of).max();
        subjects.extend(
            described
                .iter()
                .filter(|it| Some(nouns_of(it)) == most)
                .map(|it| (*it).clone()),
        );
    }
    let is_about_rows = regex!(
        r"\b(pairs?|points?|positions?|locations?|spots?|cells?|squares?|coordinates|segments|simultaneously)\b"
    );
    if orders == [Distinct] && is_about_rows.is_match(outline) {
        return vec![Claim::DistinctRows(subjects)];
    }
    orders
        .into_iter()
        .map(|it| Claim::Order(subjects.clone(), it))
        .collect()
}

/// Chronological order sorts the time, if the input gives that as one value.
fn chronology(context: &Context) -> Option<Claim> {
    let nouns = ["time", "day", "date", "year", "month", "hour", "minute"];
    let described = nouns.iter().flat_map(|noun| context.described_as(noun));
    let [time] = Vec::from_iter(described)[..] else {
        return None;
    };
    let order = if context.sentence.outline.contains("reverse") {
        Order::Descending
    } else {
        Order::Sorted
    };
    Some(Claim::Order(vec![time.variable.clone()], order))
}

/// Whether the sentence only puts lines in the order of time, and no line gives a time.
pub fn is_order_without_times(context: &Context) -> bool {
    let time = regex!(
        r"(?i)\b(time|day|date|year|month|hour|minute|moment|clock|hh)|\bseconds\b|\bwhen\b"
    );
    let mut input = context
        .sentences
        .iter()
        .filter(|it| matches!(it.section, Section::Input | Section::Constraints));
    regex!(r"^(it is guaranteed that )?(\w+ ){1,6}in chronological order$")
        .is_match(&context.sentence.outline)
        && !input.any(|it| time.is_match(&it.text))
}

fn graph_rules(outline: &str, is_promise: bool) -> Vec<Claim> {
    let described = [
        (
            "tree",
            regex!(
                r"(^|[^Q] )(is|forms?|given|describes?|represents?|of) (an?|the) ([a-z-]+ ){0,2}tree\b|^V is tree$|\bV (is|denotes) the (\w+ of the )?(direct |immediate )?(parent|superior|boss|manager)|[VC)] , the (direct |immediate )?(parent|superior|boss|manager) of"
            ),
        ),
        (
            "connected",
            regex!(
                r"\b(graph|network) (\w+ )?(is|be) (\w+ (, and |, |and )){0,3}connected|\bconnected (, )?([a-z-]+ (, )?){0,3}graph|\bare connected$"
            ),
        ),
        (
            "strongly-connected",
            regex!(r"strongly connected (\w+ )?graph|is strongly connected"),
        ),
        (
            "simple",
            regex!(
                r"\bsimple (, )?(and )?([a-z-]+ (, )?){0,3}graph|\bgraph is (\w+ (, and |, |and )){0,3}simple"
            ),
        ),
        (
            "simple",
            regex!(
                r"(?x)\b(no|not|without|\w+n't|neither)\ .*\b(multi(ple)?|parallel|duplicate|repeated)[\ -]?(edges|roads|\w+\ between)
                | \b(at\ most|(no|not|never|no\ two\ .*)\ (be\ )?more\ than)\ one\ (\w+\ )?(edge|road|connection|channel|flight|bridge|street|link|route|\w+\ between)
                | \bno\ two\ ((edges|roads|connections|flights)\ .*|\w+\ (connect|join|link)\ the\ )same | \bno\ (edge|road|connection|friendship|pair)\ .*(twice|more\ than\ once) | \bpair\ .*(at\ most|more\ than|exactly)\ once
                | \b(edges?|roads?|connections?|friendships?)\ .*\bappears?\ (only\ |exactly\ )?once(\ in\ the\ \w+)?$"
            ),
        ),
        (
            "loopless",
            regex!(
                r"(?x)\b(no|not|without|\w+n't|neither)\ .*(\bself[\ -]?loops?|\bloops|(to|with)\ itself)
                | \b(between\ two|connects?(\ two)?)\ (different|distinct)\ "
            ),
        ),
        (
            "acyclic",
            regex!(r"\bacyclic|\bis a dag\b|\b(no|not (contain|have)( any)?) (directed )?cycles"),
        ),
    ];
    let mut rules = Vec::from_iter(
        described
            .iter()
            .filter(|it| it.1.is_match(outline))
            .map(|it| it.0),
    );
    let travels =
        regex!(r"\b(reach\w*|travel\w*|get|go|move|walk|paths?|routes?|way)\b").is_match(outline);
    let is_stated = is_promise
        || regex!(r"\bpossible to|\bcan (be )?(reach|get|travel)|there (is|exists) an? ")
            .is_match(outline);
    if travels && is_stated && !regex!(r"\b(no|not|cannot|find|shortest)\b").is_match(outline) {
        let everywhere = regex!(
            r"\b(any|every|each|all)\b.*\b(any|every|each|all) other|\bbetween (any|every|each|all)\b|from (any|every|each) .*to (any|every|each)"
        );
        let from_first = regex!(
            r"\b(any|every|each|all)\b.* from (\w+ ){1,2}E|\bE can reach (all|every)|from (\w+ ){1,2}E (to|you can reach) (any|every|each|all)|from [^\sVE]+ to (all|every|any) other"
        );
        if everywhere.is_match(outline) {
            rules.push("connected-both-ways");
        } else if from_first.is_match(outline) {
            rules.push("reachable");
        } else if is_promise
            && regex!(r"from (\w+ )?E to (\w+ )?V|V .*reach\w* from (\w+ )?E|reach (\w+ )?V from (\w+ )?E|route from [^\sVE]+ to [^\sVE]+$").is_match(outline)
        {
            rules.push("reaches-last");
        }
    }
    rules.into_iter().map(Claim::Graph).collect()
}

/// What the sentence suggests about the input's graph, without promising anything.
pub fn graph_hints(outline: &str) -> Vec<Claim> {
    let hints = [
        (
            "",
            regex!(r"\b(graph|edges?|roads?|vertices|nodes|flights?|connections)\b"),
        ),
        (
            "directed",
            regex!(r"\b(directed|one-way|one way|oneway|(uni|one-)directional)\b"),
        ),
        (
            "undirected",
            regex!(r"\b(undirected|not directed|two-way|bi-?directional|both directions)\b"),
        ),
    ];
    let hints = hints.into_iter().filter(|it| it.1.is_match(outline));
    hints.map(|it| Claim::Graph(it.0)).collect()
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
        |first\ digit|not\ start\ with|(first|last)\ (and\ last\ )?(rows?|columns?)\ (consists?|contains?)\ only)\b
        |E\ is\ (odd|even)\ \)|^(no|none\ of|nobody)\ "
    )
    .is_match(promising_part(outline))
}

/// Whether the sentence promises something that no rule reads, whatever else is read of it.
pub fn has_unread_part(context: &Context) -> bool {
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
    property.is_match(outline) || is_about_digits || directs_edges
}

/// Whether the sentence says that an edge may join a vertex to itself.
pub fn allows_loops(outline: &str) -> bool {
    regex!(r"\b(may|might|can) (also )?(be|contain|have) (self[ -]?)?loops").is_match(outline)
}

/// Whether a sentence among the limits says nothing that a format would need.
pub fn is_harmless(outline: &str) -> bool {
    regex!(
        r"(?x)^(all|every|each|the)\ [a-zV\ ]*(are|is)\ (an\ |all\ )?integer(s|al)?$
        | ^(V|and|,|they|\ )+(is|are)\ (an\ |all\ |both\ )?(integers?|strings?|real\ numbers?)$
        | leading\ zero | ^(it\ is\ guaranteed\ that\ )?(there\ (is|exists|will\ be)\ (at\ least\ one|an?)|at\ least\ one)\ (\S+\ ){0,3}(query|operation)\b | \bquery\ is\ (in|of)\ (one\ of|the\ form) | \bare\ numbered\b | (time|memory)\ limit | :$ | ^[^a-zC]*$ | ^for\ (each\ )?(queries|query)\ of\ type\ \S+$ | ^(for\ all\ )?(\(\ )?C(\ \))?$ | \bthere\ (is|are)\ no\ (additional|other|further|constraints?|limits?)
        | ^((you|we)\ (can|may)\ assume|note)(\ that)?$ | ^(and\ )?the\ (\w+\ ){1,2}may\ (exceed\ [^,]*|(contain|have)\ (multiple|parallel|self|loops|duplicate|repeated)[^,]*),?$ | separated\ by\ (a\ )?single\ spaces?$"
    )
    .is_match(outline)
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
    let terms = sentence.pieces[sentence.piece_at(limit.start())].terms();
    terms.first()?.as_real()
}
