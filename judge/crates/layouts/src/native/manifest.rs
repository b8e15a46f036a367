//! The keys of `problem.toml`. Their doc comments become the descriptions in its JSON Schema, so
//! they are written for users, and changing one changes what `judge schema problem` prints.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::toml_text::OneOrMany;
use judge_base::model::units::{parse_size, parse_time, parse_tolerance};
use judge_base::model::{Objective, Protocol, Signature};

pub fn schema() -> schemars::Schema {
    schemars::schema_for!(Manifest)
}

/// A table whose keys the user chooses.
pub type Entries<T> = BTreeMap<Spanned<String>, Spanned<T>>;

/// A problem for judge. Every key is optional.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "problem.toml")]
pub struct Manifest {
    /// The format's version: 1.
    #[schemars(with = "Option<u32>")]
    pub version: Option<Spanned<u32>>,
    /// The problem's title.
    pub name: Option<String>,
    pub about: Option<AboutKeys>,
    /// CPU seconds per case, such as 2, 0.5 or "500ms". Default: 2.
    pub time_limit: Option<Time>,
    /// MiB, or a size such as "1GB". Default: 256.
    pub memory_limit: Option<Size>,
    /// MiB of stdout and written files. Default: 64.
    pub output_limit: Option<Size>,
    /// Makes the problem heuristic: a case has an open-ended score, and no answer.
    #[schemars(with = "Option<Objective>")]
    pub objective: Option<Spanned<Objective>>,
    /// The solution that writes answers, relative to the solutions folder.
    #[schemars(with = "Option<String>")]
    pub reference: Option<Spanned<String>>,
    /// The file that solutions read, in place of stdin.
    #[schemars(with = "Option<String>")]
    pub input_file: Option<Spanned<String>>,
    /// The file that solutions write, in place of stdout.
    #[schemars(with = "Option<String>")]
    pub output_file: Option<Spanned<String>>,
    /// Give programs the stored bytes, with no cleaning of BOMs and line ends.
    #[serde(default)]
    pub raw: bool,
    /// How often an icpc checker or interactor may have a solution run on one case. Default: 1.
    #[schemars(with = "Option<u32>")]
    pub passes: Option<Spanned<u32>>,
    /// CPU seconds for a checker, interactor, validator or generator. Default: 10.
    pub tool_time_limit: Option<Time>,
    #[schemars(with = "Option<CheckerKeys>")]
    pub checker: Option<Spanned<CheckerKeys>>,
    #[schemars(with = "Option<InteractorKeys>")]
    pub interactor: Option<Spanned<InteractorKeys>>,
    /// What solutions should get, by pattern. The longest matching pattern wins.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub expect: Entries<Expected>,
    /// Numbers or texts: N in the format and in limits, {N} in commands, {{N}} in the problem's programs.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Literal>")]
    pub constants: Entries<Literal>,
    #[schemars(with = "Option<GraderKeys>")]
    pub grader: Option<Spanned<Entries<OneOrMany>>>,
    pub input: Option<InputKeys>,
    #[serde(default)]
    pub generate: Vec<GenerateKeys>,
    #[serde(default)]
    pub group: Vec<GroupKeys>,
    pub signature: Option<Signature>,
}

/// For statements and exports.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an [about] table")]
pub struct AboutKeys {
    pub authors: Option<OneOrMany>,
    /// The contest that it is from.
    pub source: Option<String>,
    /// Such as "cc by-sa".
    pub license: Option<String>,
    /// Tells contest systems that two exports are of the same problem. `judge new` writes it.
    #[schemars(with = "Option<String>")]
    pub uuid: Option<Spanned<String>>,
    /// The language of statement.md and editorial.md, such as "ru". Default: "en".
    #[schemars(with = "Option<String>")]
    pub language: Option<Spanned<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "use a text, or one for each language: { en = \"…\", ru = \"…\" }"
)]
pub enum Translatable {
    Text(String),
    ByLanguage(BTreeMap<String, String>),
}

/// How output is checked.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a [checker] table")]
pub struct CheckerKeys {
    /// Default: "program" if there is a source, else "tokens".
    pub kind: Option<CheckerKind>,
    /// Numbers match within this absolute or relative error.
    pub tolerance: Option<Tolerance>,
    pub absolute_tolerance: Option<Tolerance>,
    pub relative_tolerance: Option<Tolerance>,
    /// Tokens match whatever their letter case.
    pub ignore_case: Option<bool>,
    /// The checker program, relative to the problem's folder.
    #[schemars(with = "Option<String>")]
    pub source: Option<Spanned<String>>,
    pub protocol: Option<ProtocolName>,
    /// False if cases need no answer file.
    pub needs_answer: Option<bool>,
}

/// The program that a solution talks to.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an [interactor] table")]
pub struct InteractorKeys {
    /// Relative to the problem's folder.
    #[schemars(with = "String")]
    pub source: Spanned<String>,
    pub protocol: Option<ProtocolName>,
}

/// For each language, the files that are built with each solution. The first source holds the entry point.
/// `module` is the name under which they import the solution, where their sources leave that in doubt.
#[derive(JsonSchema)]
#[schemars(transparent)]
#[expect(dead_code, reason = "it only describes the table in the schema")]
struct GraderKeys(BTreeMap<String, OneOrMany>);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "wrong kind of value: use a number or a string")]
pub enum Literal {
    Integer(i64),
    Decimal(f64),
    Text(String),
}

impl Literal {
    pub fn text(&self) -> String {
        match self {
            Self::Integer(number) => number.to_string(),
            Self::Decimal(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

/// What inputs are valid.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an [input] table")]
pub struct InputKeys {
    /// In the input format language, such as "n:1..50".
    #[schemars(with = "Option<String>")]
    pub format: Option<Spanned<String>>,
    /// A validator program, relative to the problem's folder, with any arguments; or a list of them.
    #[schemars(with = "Option<Validators>")]
    pub validator: Option<Spanned<Validators>>,
    pub protocol: Option<ProtocolName>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this names no validator: use \"validate.cpp\", or a list of such commands or of tables with a command and a protocol"
)]
pub enum Validators {
    One(ValidatorKeys),
    Many(Vec<ValidatorKeys>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum ValidatorKeys {
    Command(String),
    Table {
        command: String,
        protocol: Option<ProtocolName>,
    },
}

/// Cases that `judge gen` writes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GenerateKeys {
    /// The cases are NAME-1, NAME-2 and so on.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// Default: 1, or one for each name in `shape`.
    pub count: Option<u64>,
    /// Case k uses seed + k - 1. Default: 1, or one made from the name where the format generates within limits.
    pub seed: Option<u64>,
    /// A generator and its arguments, such as "gen.py 1000 {seed}". Default: use the format.
    #[schemars(with = "Option<OneOrMany>")]
    pub command: Option<Spanned<OneOrMany>>,
    /// A command on each line, run as written, for a case each.
    #[schemars(with = "Option<String>")]
    pub script: Option<Spanned<String>>,
    /// The hard families that the format's cases take in turn, such as "sorted" or ["deep", "wide"]. Default: a mix of all kinds.
    #[schemars(with = "Option<OneOrMany>")]
    pub shape: Option<Spanned<OneOrMany>>,
    /// False keeps the cases out of the test data: they are made when needed, and generated.lock pins their bytes.
    pub store: Option<bool>,
}

/// Cases that must all pass to earn the points.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupKeys {
    /// A folder of the test data.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    #[serde(default)]
    pub points: f64,
    /// Groups or folders that must pass first.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub requires: Vec<Spanned<String>>,
    /// Narrows the format's names, as in { n = "2..100", w = 1 }. The group then holds every case outside sample/ that fits.
    #[schemars(with = "Option<BTreeMap<String, Literal>>")]
    pub limits: Option<Spanned<Entries<Literal>>>,
    /// What the statement's table of subtasks says besides its limits, in Markdown; or a table of such texts by language.
    #[schemars(with = "Option<Translatable>")]
    pub description: Option<Spanned<Translatable>>,
    /// What validator programs are given for the cases of its folder.
    #[schemars(with = "Option<OneOrMany>")]
    pub validator_args: Option<Spanned<OneOrMany>>,
}

/// One required verdict, a list of permitted ones, or a table.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this is no expectation: use \"WA\", [\"AC\", \"TLE\"] or a table of permitted, required, score and groups"
)]
pub enum Expected {
    Required(String),
    Permitted(Vec<String>),
    Table(ExpectedKeys),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedKeys {
    /// Every case gets one of these.
    pub permitted: Option<OneOrMany>,
    /// Some case gets one of these.
    pub required: Option<OneOrMany>,
    pub score: Option<Score>,
    /// What it gets in each of these groups.
    #[serde(default)]
    pub groups: BTreeMap<String, Expected>,
}

/// A score, or the least and the greatest.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Score {
    Exactly(f64),
    Between(f64, f64),
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "wrong kind of value: use a number, or a string with a unit"
)]
enum Amount {
    Number(f64),
    Text(String),
}

impl Amount {
    fn into_text(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Time(pub Duration);

impl TryFrom<Amount> for Time {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Self, String> {
        parse_time(&amount.into_text()).map(Self)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Size(pub u64);

impl TryFrom<Amount> for Size {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Self, String> {
        parse_size(&amount.into_text()).map(Self)
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Tolerance(pub f64);

impl TryFrom<Amount> for Tolerance {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Self, String> {
        parse_tolerance(&amount.into_text()).map(Self)
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(extend("enum" = ["tokens", "exact", "program"]))]
#[schemars(rename = "Kind")]
pub enum CheckerKind {
    Tokens,
    Exact,
    Program,
}

impl TryFrom<String> for CheckerKind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "tokens" => Ok(Self::Tokens),
            "exact" => Ok(Self::Exact),
            "program" => Ok(Self::Program),
            _ => Err(format!(
                "unknown kind `{name}`: use tokens, exact or program"
            )),
        }
    }
}

/// Default: "icpc".
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(extend("enum" = ["icpc", "testlib", "cms", "atcoder"]))]
pub struct ProtocolName(#[schemars(with = "String")] pub Protocol);

impl TryFrom<String> for ProtocolName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse().map(Self)
    }
}

/// The entries in the order in which they were written, rather than that of their keys.
pub fn in_file_order<T>(entries: &Entries<T>) -> Vec<(&Spanned<String>, &Spanned<T>)> {
    let mut all: Vec<_> = entries.iter().collect();
    all.sort_by_key(|(name, _)| name.span().start);
    all
}
