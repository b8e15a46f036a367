//! Warns of the keys that a reader does not know, and suggests what was meant. Each list of keys
//! has spaces between its items.

use std::path::Path;

use judge_base::model::paths::name_of;
use judge_base::model::text::{is_among, shorten};
use judge_base::model::{Warning, WarningKind};

/// "did you mean …?", if one of the known names is near.
pub fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let typed = shorten(typed, 100).to_lowercase();
    let scored = known.map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    let (score, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.8).then(|| format!("did you mean `{name}`?"))
}

/// The warning of a key in `file` that is not among the `known`.
pub fn unknown_key(file: &Path, key: &str, known: &str, kind: WarningKind) -> Warning {
    let (file, shown) = (name_of(file), shorten(key, 60));
    let mut message = format!("{file}: ignoring the unknown key `{shown}`");
    if let Some(hint) = suggestion(key, known.split(' ')) {
        message += &format!("; {hint}");
    }
    Warning::new(kind, message)
}

/// The same, in a file to which contests add keys of their own. The warning fails a run only if
/// the key resembles one of the `rules`, which are the keys that decide verdicts.
pub fn foreign_key(file: &Path, key: &str, rules: &str) -> Warning {
    if is_among(rules, key) {
        let message = format!("{}: the key `{key}` does not belong here", name_of(file));
        return Warning::new(WarningKind::IgnoredRule, message);
    }
    let kind = match suggestion(key, rules.split(' ')) {
        Some(_) => WarningKind::IgnoredRule,
        None => WarningKind::IgnoredSetting,
    };
    unknown_key(file, key, rules, kind)
}
