//! Gives each promise a sentence of its own, since a sentence is understood or reported as a whole.

use super::sections::Section;

/// Splits "it is guaranteed that A, and that B", so that B is not lost if only A is understood.
pub fn split_promises((section, text): &(Section, String)) -> Vec<(Section, String)> {
    // Each kind of query gets a sentence of its own.
    let kinds = regex!(r"(?:[:;]|,? and|,) (if \w+(?:_\{?\w\}?)? ?= ?\d)");
    if *section == Section::Input && kinds.is_match(text) {
        let parts = kinds.replace_all(text, "\n$1");
        return parts.lines().map(|it| (*section, it.to_owned())).collect();
    }
    // What may happen ends a promise, so a denial after it needs a sentence of its own.
    let denial_after_allowance = regex!(
        r"^(.*\b(?:may|might|can|not necessarily)\b.*?)(?:,? but|, and) ((?:there (?:is|are|will be)|(?:it )?(?:has|contains)) no .*|no .*|(?:it )?does not (?:contain|have) .*)"
    );
    if section.is_about_input()
        && let Some(found) = denial_after_allowance.captures(text)
    {
        let parts = [&found[1], &found[2]].map(|it| (*section, it.to_owned()));
        return parts.iter().flat_map(split_promises).collect();
    }
    let is_promise = regex!("(?i)guaranteed|(may|can) assume|additional constraint").is_match(text);
    if !is_promise && *section != Section::Constraints {
        return vec![(*section, text.clone())];
    }
    let joint = regex!(
        r",? and (?:(?:also )?that |(there |no |it is |their |its |the (?:sum|total|number) [^ ]+ [^ ]+ (?:[^ ]+ )?is ))|, and ((?:[a-z]{3,}|an?) \S+ \S+ )"
    );
    let clause = regex!(r"([a-z]{4,}|\d) and ((?:\w|the \w+) (?:is|has|does|contains) |\d+ ?[≤<])");
    let text = &clause.replace_all(text, "$1 and that $2");
    let opening = match (is_promise, text.contains("assume")) {
        (true, true) => "\nyou may assume that $1$2",
        (true, false) => "\nit is guaranteed that $1$2",
        (false, _) => "\n$1$2",
    };
    let parts = joint.replace_all(text, opening);
    let parts = regex!("you may assume that (you (may|can) assume)").replace_all(&parts, "$1");
    parts.lines().map(|it| (*section, it.to_owned())).collect()
}
