//! Validators' arguments, as a package's YAML states them.

use serde_json::Value;

use crate::yaml;
use judge_base::model::units::parse_tolerance;
use judge_base::model::{Comparison, TokenRules};

/// Lists of arguments, each for the validator of that name or, without a name, for all validators.
pub type ValidatorArgs = Vec<(Option<String>, Vec<String>)>;

/// Reads plain arguments, `{name: NAME, flags: ARGS}`, `{NAME: ARGS}` or a list of such mappings.
/// Returns `None` for any other shape.
pub fn validator_args(value: &Value) -> Option<ValidatorArgs> {
    match value {
        Value::Object(map) if map.contains_key("flags") => {
            let name = map.get("name").and_then(yaml::scalar);
            Some(vec![(name, yaml::words(&map["flags"])?)])
        }
        Value::Object(map) => map
            .iter()
            .map(|(name, args)| Some((Some(name.clone()), yaml::words(args)?)))
            .collect(),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            let lists: Option<Vec<_>> = items.iter().map(validator_args).collect();
            Some(lists?.concat())
        }
        _ => Some(vec![(None, yaml::words(value)?)]),
    }
}

/// The comparison that the default output validator makes with these flags.
pub fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut rules = TokenRules {
        ignore_case: true,
        icpc: true,
        ..TokenRules::default()
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || match flags.next() {
            Some(number) => parse_tolerance(number).map(Some),
            None => Err(format!("`{flag}` lacks its number")),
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

/// The flags that make the default output validator compare by these rules.
pub fn comparison_flags(rules: TokenRules) -> Vec<String> {
    let mut flags = Vec::new();
    if !rules.ignore_case {
        flags.push("case_sensitive".to_owned());
    }
    if rules.exact_spaces {
        flags.push("space_change_sensitive".to_owned());
    }
    if let Some(value) = rules.absolute {
        flags.extend(["float_absolute_tolerance".to_owned(), format!("{value:e}")]);
    }
    if let Some(value) = rules.relative {
        flags.extend(["float_relative_tolerance".to_owned(), format!("{value:e}")]);
    }
    flags
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn arguments_come_in_several_shapes() {
        for (value, expected) in [
            (json!("a 1"), json!([[null, ["a", "1"]]])),
            (json!(["a b", 1]), json!([[null, ["a b", "1"]]])),
            (json!({"name": "v", "flags": "1"}), json!([["v", ["1"]]])),
            (json!({"v": ["1"]}), json!([["v", ["1"]]])),
            (json!([{"v": 1}, 2]), json!([["v", ["1"]], [null, ["2"]]])),
            (json!({"v": {"a": 1}}), json!(null)),
        ] {
            assert_eq!(json!(validator_args(&value)), expected, "{value}");
        }
    }

    #[test]
    fn written_flags_read_back_as_the_same_comparison() {
        for text in [
            "",
            "case_sensitive space_change_sensitive",
            "float_absolute_tolerance 5e-1 float_relative_tolerance 1e-6",
        ] {
            let flags = yaml::words(&json!(text)).unwrap();
            let Ok(Comparison::Tokens(rules)) = comparison(&flags) else {
                panic!("{text}");
            };
            assert_eq!(comparison_flags(rules), flags);
        }
    }
}
