//! Validators' arguments, as a package's YAML states them.

use serde_json::Value;

use crate::yaml;
use judge_base::model::units::parse_tolerance;
use judge_base::model::{Comparison, Tokens};

/// Arguments for all validators, or for those named.
pub fn named_arguments(value: Option<&Value>) -> Option<Vec<(Option<String>, Vec<String>)>> {
    match value {
        None => Some(Vec::new()),
        Some(Value::Object(map)) if map.contains_key("flags") => Some(vec![(
            map.get("name").and_then(yaml::scalar),
            yaml::words(&map["flags"])?,
        )]),
        Some(Value::Object(map)) => map
            .iter()
            .map(|(name, args)| Some((Some(name.clone()), yaml::words(args)?)))
            .collect(),
        Some(Value::Array(items)) if items.iter().any(Value::is_object) => Some(
            items
                .iter()
                .map(|item| named_arguments(Some(item)))
                .collect::<Option<Vec<_>>>()?
                .concat(),
        ),
        Some(value) => Some(vec![(None, yaml::words(value)?)]),
    }
}

/// The flags that [`comparison`] reads back.
pub fn comparison_flags(rules: Tokens) -> Vec<String> {
    let switches = [
        (!rules.ignore_case, "case_sensitive"),
        (rules.exact_spaces, "space_change_sensitive"),
    ];
    let mut flags: Vec<_> = switches
        .into_iter()
        .filter(|(is_set, _)| *is_set)
        .map(|(_, flag)| flag.to_owned())
        .collect();
    for (flag, tolerance) in [
        ("float_absolute_tolerance", rules.absolute),
        ("float_relative_tolerance", rules.relative),
    ] {
        flags.extend(
            tolerance
                .into_iter()
                .flat_map(|value| [flag.to_owned(), format!("{value:e}")]),
        );
    }
    flags
}

/// The default validator's flags.
pub fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut rules = Tokens {
        ignore_case: true,
        icpc: true,
        ..Tokens::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let value = flags
                .next()
                .ok_or_else(|| format!("`{flag}` lacks its number"))?;
            parse_tolerance(value).map(Some)
        };
        match flag.as_str() {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.exact_spaces = true,
            "float_absolute_tolerance" => rules.absolute = tolerance()?,
            "float_relative_tolerance" => rules.relative = tolerance()?,
            "float_tolerance" => {
                rules.absolute = tolerance()?;
                rules.relative = rules.absolute;
            }
            _ => return Err(format!("the default validator has no flag `{flag}`")),
        }
    }
    Ok(Comparison::Tokens(rules))
}
