//! The method that a class-style solution must define.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de};

const IDENTIFIER_PATTERN: &str = "^[A-Za-z_][A-Za-z0-9_]*$";

/// The class and method of a solution that has no entry point of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    /// The name of the class.
    #[serde(deserialize_with = "identifier")]
    #[schemars(pattern(IDENTIFIER_PATTERN))]
    pub class: String,
    /// The name of the method.
    #[serde(deserialize_with = "identifier")]
    #[schemars(pattern(IDENTIFIER_PATTERN))]
    pub method: String,
    /// The types of the method's parameters, in order.
    pub parameters: Vec<Type>,
    /// The type that the method returns.
    pub returns: Type,
}

/// The type of a parameter or a result, written as in Java: `int`, `String[]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Type {
    Scalar(Scalar),
    Array(Scalar),
}

/// A value that takes one line of a stored case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int,
    Long,
    Double,
    Char,
    String,
}

impl Type {
    fn all() -> impl Iterator<Item = Self> {
        use Scalar::{Char, Double, Int, Long, String};
        [Int, Long, Double, Char, String]
            .into_iter()
            .flat_map(|scalar| [Self::Scalar(scalar), Self::Array(scalar)])
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Int => "int",
            Self::Long => "long",
            Self::Double => "double",
            Self::Char => "char",
            Self::String => "String",
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => write!(formatter, "{scalar}"),
            Self::Array(element) => write!(formatter, "{element}[]"),
        }
    }
}

impl From<Type> for String {
    fn from(kind: Type) -> Self {
        kind.to_string()
    }
}

impl TryFrom<String> for Type {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let known = Self::all().find(|kind| kind.to_string() == name);
        known.ok_or_else(|| {
            format!(
                "unknown type `{name}`: use int, long, double, char or String, \
                 or an array of one, such as `String[]`"
            )
        })
    }
}

impl JsonSchema for Type {
    fn schema_name() -> Cow<'static, str> {
        "Type".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names: Vec<String> = Self::all().map(String::from).collect();
        json_schema!({ "type": "string", "enum": names })
    }
}

/// Names are pasted into generated code, so nothing but an identifier may pass.
fn identifier<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let name = String::deserialize(deserializer)?;
    let starts_well = name.starts_with(|first: char| !first.is_ascii_digit());
    if starts_well && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        Ok(name)
    } else {
        Err(de::Error::custom(format!(
            "`{name}` is not an identifier: use ASCII letters, digits and `_`, with no digit first"
        )))
    }
}

impl Signature {
    /// For tests: the signature of `Shapes.drawAll`, with the types named.
    pub fn example(parameters: &[&str], returns: &str) -> Self {
        let named = |name: &str| Type::try_from(name.to_owned()).unwrap();
        Self {
            class: "Shapes".to_owned(),
            method: "drawAll".to_owned(),
            parameters: parameters.iter().copied().map(named).collect(),
            returns: named(returns),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITTEN: &str = r#"
        class = "Shapes"
        method = "drawAll"
        parameters = ["String[]", "long"]
        returns = "char"
    "#;

    fn error_with(old: &str, new: &str) -> String {
        let parsed = toml::from_str::<Signature>(&WRITTEN.replace(old, new));
        parsed.unwrap_err().message().to_owned()
    }

    #[test]
    fn is_read_from_toml_and_written_back() {
        let signature: Signature = toml::from_str(WRITTEN).unwrap();
        let expected = [Type::Array(Scalar::String), Type::Scalar(Scalar::Long)];
        assert_eq!(signature.parameters, expected);
        let rewritten = toml::to_string(&signature).unwrap();
        assert_eq!(toml::from_str(&rewritten), Ok(signature));
    }

    #[test]
    fn an_unknown_type_is_named_with_the_choices() {
        for name in ["string", "int[][]", ""] {
            let expected = format!("unknown type `{name}`: use int, long");
            assert!(error_with("long", name).starts_with(&expected));
        }
    }

    #[test]
    fn names_must_be_identifiers() {
        for name in ["", "2d", "a b", "draw()"] {
            assert!(error_with("Shapes", name).contains("not an identifier"));
            assert!(error_with("drawAll", name).contains("not an identifier"));
        }
    }

    #[test]
    fn an_unknown_key_is_an_error() {
        assert!(error_with("returns", "result").contains("unknown field `result`"));
    }

    #[test]
    fn the_schema_lists_the_types_and_the_form_of_names() {
        let schema = schemars::schema_for!(Signature).to_value();
        assert_eq!(schema["$defs"]["Type"]["enum"][9], "String[]");
        assert_eq!(schema["properties"]["class"]["pattern"], IDENTIFIER_PATTERN);
    }
}
