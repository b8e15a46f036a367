//! Reads promises about order, graphs and polygons.

use super::{Claim, Context, GraphClaim, Order, story};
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

/// What follows "may" or "not necessarily" is no promise.
pub fn promising_part(outline: &str) -> &str {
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
    let subjects = subjects_of_order(context, outline);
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

/// The values that a sentence about order names or introduces, or else those that its nouns fit best.
fn subjects_of_order(context: &Context, outline: &str) -> Vec<Variable> {
    let mut subjects = context.variables_in(0..outline.len());
    let unnamed = context
        .own_mentions()
        .filter(|it| it.variable.stem.is_empty() && it.is_series());
    subjects.extend(unnamed.map(|it| it.variable.clone()));
    let is_value = |it: &Variable| context.mentions.iter().any(|known| known.variable == *it);
    subjects.retain(|it| !it.is_index() || is_value(it));
    if !subjects.is_empty() || context.own_mentions().next().is_some() {
        return subjects;
    }
    let is_noun =
        |word: &&str| word.len() > 4 && !["input", "there", "their", "which"].contains(word);
    let nouns = outline.split(' ').filter(is_noun);
    let mentions = nouns.flat_map(|noun| context.described_as(noun));
    let described = Vec::from_iter(mentions.map(|it| it.variable.clone()));
    let nouns_of = |one: &Variable| described.iter().filter(|other| one == *other).count();
    let most = described.iter().map(nouns_of).max();
    let best = described.iter().filter(|it| Some(nouns_of(it)) == most);
    best.cloned().collect()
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

fn graph_rules(outline: &str, is_promise: bool) -> Vec<Claim> {
    let described = [
        (
            GraphClaim::Tree,
            regex!(
                r"(^|[^Q] )(is|forms?|given|describes?|represents?|of) (an?|the) ([a-z-]+ ){0,2}tree\b|^V is tree$|\bV (is|denotes) the (\w+ of the )?(direct |immediate )?(parent|superior|boss|manager)|[VC)] , the (direct |immediate )?(parent|superior|boss|manager) of"
            ),
        ),
        (
            GraphClaim::Connected,
            regex!(
                r"\b(graph|network) (\w+ )?(is|be) (\w+ (, and |, |and )){0,3}connected|\bconnected (, )?([a-z-]+ (, )?){0,3}graph|\bare connected$"
            ),
        ),
        (
            GraphClaim::StronglyConnected,
            regex!(r"strongly connected (\w+ )?graph|is strongly connected"),
        ),
        (
            GraphClaim::Simple,
            regex!(
                r"\bsimple (, )?(and )?([a-z-]+ (, )?){0,3}graph|\bgraph is (\w+ (, and |, |and )){0,3}simple"
            ),
        ),
        (
            GraphClaim::Simple,
            regex!(
                r"(?x)\b(no|not|without|\w+n't|neither)\ .*\b(multi(ple)?|parallel|duplicate|repeated)[\ -]?(edges|roads|\w+\ between)
                | \b(at\ most|(no|not|never|no\ two\ .*)\ (be\ )?more\ than)\ one\ (\w+\ )?(edge|road|connection|channel|flight|bridge|street|link|route|\w+\ between)
                | \bno\ two\ ((edges|roads|connections|flights)\ .*|\w+\ (connect|join|link)\ the\ )same | \bno\ (edge|road|connection|friendship|pair)\ .*(twice|more\ than\ once) | \bpair\ .*(at\ most|more\ than|exactly)\ once
                | \b(edges?|roads?|connections?|friendships?)\ .*\bappears?\ (only\ |exactly\ )?once(\ in\ the\ \w+)?$"
            ),
        ),
        (
            GraphClaim::Loopless,
            regex!(
                r"(?x)\b(no|not|without|\w+n't|neither)\ .*(\bself[\ -]?loops?|\bloops|(to|with)\ itself)
                | \b(between\ two|connects?(\ two)?)\ (different|distinct)\ "
            ),
        ),
        (
            GraphClaim::Acyclic,
            regex!(r"\bacyclic|\bis a dag\b|\b(no|not (contain|have)( any)?) (directed )?cycles"),
        ),
    ];
    let rules = described
        .into_iter()
        .filter(|(_, wording)| wording.is_match(outline));
    let rules = rules
        .map(|(rule, _)| rule)
        .chain(reachability(outline, is_promise));
    rules.map(Claim::Graph).collect()
}

/// Reads "one can travel between any two cities", and the like.
fn reachability(outline: &str, is_promise: bool) -> Option<GraphClaim> {
    let travels =
        regex!(r"\b(reach\w*|travel\w*|get|go|move|walk|paths?|routes?|way)\b").is_match(outline);
    let is_stated = is_promise
        || regex!(r"\bpossible to|\bcan (be )?(reach|get|travel)|there (is|exists) an? ")
            .is_match(outline);
    if !travels || !is_stated || regex!(r"\b(no|not|cannot|find|shortest)\b").is_match(outline) {
        return None;
    }
    let everywhere = regex!(
        r"\b(any|every|each|all)\b.*\b(any|every|each|all) other|\bbetween (any|every|each|all)\b|from (any|every|each) .*to (any|every|each)"
    );
    let from_first = regex!(
        r"\b(any|every|each|all)\b.* from (\w+ ){1,2}E|\bE can reach (all|every)|from (\w+ ){1,2}E (to|you can reach) (any|every|each|all)|from [^\sVE]+ to (all|every|any) other"
    );
    let first_to_last = regex!(
        r"from (\w+ )?E to (\w+ )?V|V .*reach\w* from (\w+ )?E|reach (\w+ )?V from (\w+ )?E|route from [^\sVE]+ to [^\sVE]+$"
    );
    if everywhere.is_match(outline) {
        Some(GraphClaim::AllReachAll)
    } else if from_first.is_match(outline) {
        Some(GraphClaim::Reachable)
    } else if is_promise && first_to_last.is_match(outline) {
        Some(GraphClaim::ReachesLast)
    } else {
        None
    }
}

/// What the sentence suggests about the input's graph, without promising anything.
pub fn graph_hints(outline: &str) -> Vec<Claim> {
    let hints = [
        (
            GraphClaim::Mentioned,
            regex!(r"\b(graph|edges?|roads?|vertices|nodes|flights?|connections)\b"),
        ),
        (
            GraphClaim::Directed,
            regex!(r"\b(directed|one-way|one way|oneway|(uni|one-)directional)\b"),
        ),
        (
            GraphClaim::Undirected,
            regex!(r"\b(undirected|not directed|two-way|bi-?directional|both directions)\b"),
        ),
    ];
    let hints = hints.into_iter().filter(|it| it.1.is_match(outline));
    hints.map(|it| Claim::Graph(it.0)).collect()
}

/// Whether the sentence says that an edge may join a vertex to itself.
pub fn allows_loops(outline: &str) -> bool {
    regex!(r"\b(may|might|can) (also )?(be|contain|have) (self[ -]?)?loops").is_match(outline)
}
