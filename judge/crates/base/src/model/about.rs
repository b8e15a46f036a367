//! What a problem says of itself to people. Judging needs none of it; exports keep all of it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct About {
    /// By language, as the layout spells it; that is empty where it names none.
    pub titles: BTreeMap<String, String>,
    pub credits: Vec<Credit>,
    /// The contests that it is from, and their addresses.
    pub sources: Vec<String>,
    pub license: Option<String>,
    pub uuid: Option<String>,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Credit {
    /// Such as `authors`, `testers` or `rights_owner`.
    pub role: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Statement {
    /// Empty where the layout names none.
    pub language: String,
    /// Relative to the problem's folder, with `/` between its parts.
    pub path: String,
}
