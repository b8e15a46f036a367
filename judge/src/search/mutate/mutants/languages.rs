//! What the mutation operators know about each language. To mutate a new language, give it a
//! `Grammar` and add its words to the lists below.
//!
//! The lists are shared by all languages, since a word of one rarely means something else in
//! another.

use judge_base::model::Mistake::{self, Boundary, InitialValue, SwappedIndex, SwappedOperator};
use judge_source::Syntax;

/// The points in which the languages' grammars differ, as far as mutants go.
pub struct Grammar {
    /// A condition that never holds.
    pub never: &'static str,
    pub empty_statement: &'static str,
    pub condition: ConditionStyle,
    /// Type arguments stand between `<` and `>`, and number types have a width.
    pub has_static_types: bool,
    /// A number in square brackets may be the size of a declared array: `int a[9]`.
    pub declares_array_sizes: bool,
    /// A type may have a semicolon in it: `[u8; 4]`.
    pub has_array_types: bool,
    /// A number after a dot is a tuple's field: `pair.0`.
    pub has_tuple_fields: bool,
    /// `return 0;` is most often the end of `main`, and no result.
    pub main_returns_zero: bool,
    pub initializers: &'static [Initializer],
}

pub enum ConditionStyle {
    InParentheses,
    /// The condition runs up to the first of these tokens.
    EndedBy(&'static [&'static str]),
}

/// A way to give initial values, other than by a plain `name = value`.
pub enum Initializer {
    /// `a = [0] * n`
    RepeatedList,
    /// `best, here = -INF, 0`
    TupleAssignment,
    /// `[0; n]`
    RepeatedArray,
    /// `vector<int> a(n, 0)`
    VectorConstructor,
}

pub fn grammar_of(syntax: Syntax) -> Grammar {
    let common = Grammar {
        never: "false",
        empty_statement: "",
        condition: ConditionStyle::InParentheses,
        has_static_types: true,
        declares_array_sizes: false,
        has_array_types: false,
        has_tuple_fields: false,
        main_returns_zero: false,
        initializers: &[],
    };
    match syntax {
        Syntax::Java => common,
        Syntax::Cpp => Grammar {
            // This syntax covers C too, which has no `false` without a header.
            never: "0",
            declares_array_sizes: true,
            main_returns_zero: true,
            initializers: &[Initializer::VectorConstructor],
            ..common
        },
        Syntax::Rust => Grammar {
            condition: ConditionStyle::EndedBy(&["{", "=>"]),
            has_array_types: true,
            has_tuple_fields: true,
            initializers: &[Initializer::RepeatedArray],
            ..common
        },
        Syntax::Python => Grammar {
            never: "False",
            empty_statement: "pass",
            condition: ConditionStyle::EndedBy(&[":", "else", ")", "]", "}"]),
            has_static_types: false,
            initializers: &[Initializer::RepeatedList, Initializer::TupleAssignment],
            ..common
        },
    }
}

/// The languages' own operators of several characters. Each comes before any that it starts with.
pub const LONG_OPERATORS: &[&str] = &[
    "<<=", ">>=", "..=", "//=", "**=", "<=>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=",
    "-=", "*=", "/=", "%=", "^=", "|=", "&=", "<<", ">>", "->", "=>", "::", "..", "//", "**",
];

/// Words that look like operands, but after which `-`, `*` or `[` has nothing on its left.
pub const KEYWORDS: &[&str] = &[
    "return", "case", "in", "else", "and", "or", "not", "if", "import", "operator", "int", "char",
    "auto", "void", "long", "const",
];

/// A line that starts with one of these holds none of the solution's logic.
pub const NO_LOGIC_LINE_STARTS: &[&str] = &[
    "#include",
    "#pragma",
    "#if",
    "#[",
    "#![",
    "import ",
    "from ",
    "use ",
    "assert",
    "debug_assert",
    "if __name__",
    "sys.setrecursionlimit",
];
pub const STREAM_SETUP_CALLS: &[&str] = &["sync_with_stdio", ".tie("];

/// Tokens that are written for each other, in both directions, and what that mistake is called.
pub const OPPOSITES: &[(&str, &str, Mistake)] = &[
    ("<", "<=", Boundary),
    (">", ">=", Boundary),
    ("lower_bound", "upper_bound", Boundary),
    ("bisect_left", "bisect_right", Boundary),
    ("==", "!=", SwappedOperator),
    ("&&", "||", SwappedOperator),
    ("and", "or", SwappedOperator),
    ("+=", "-=", SwappedOperator),
    ("min", "max", SwappedOperator),
    ("any", "all", SwappedOperator),
    ("floor", "ceil", SwappedOperator),
    ("break", "continue", SwappedOperator),
    ("first", "second", SwappedIndex),
    ("front", "back", SwappedIndex),
    ("true", "false", InitialValue),
    ("True", "False", InitialValue),
];

/// Names of very large or very small values, in lower case.
pub const EXTREME_NAMES: &[&str] = &[
    "inf",
    "infinity",
    "int_max",
    "int_min",
    "llong_max",
    "llong_min",
];
/// Parts of longer spellings of such values, like `float('inf')` and `Integer.MAX_VALUE`.
pub const EXTREME_FRAGMENTS: &[&str] = &[
    "'inf'", "\"inf\"", "-inf", ".inf", "::max", "::min", "_value", "10**",
];

/// Functions that are easily forgotten, and whose argument can stand in for their result.
pub const FORGETTABLE_FUNCTIONS: &[&str] = &["abs", "llabs", "fabs", "sorted", "round"];
/// What such a function's name may be qualified with.
pub const LIBRARY_PREFIXES: &[&str] = &["Math", "std"];
/// Calls and keywords that make a statement which is easily forgotten.
pub const FORGETTABLE_STATEMENTS: &[&str] = &[
    "exit",
    "sort",
    "sort_unstable",
    "reverse",
    "clear",
    "memset",
    "fill",
    "swap",
    "dedup",
    "erase",
    "remove",
    "discard",
    "break",
    "continue",
    "assign",
];

/// Each wide number type, and the narrower one that may be written for it.
pub const NARROWER_TYPES: &[(&str, &str)] = &[
    ("long", "int"),
    ("int64_t", "int"),
    ("uint64_t", "uint32_t"),
    ("ll", "int"),
    ("__int128", "long long"),
    ("__int128_t", "long long"),
    ("double", "float"),
    ("Long", "Integer"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("i128", "i64"),
    ("u128", "u64"),
    ("f64", "f32"),
];

/// Types that are narrowed together throughout a program.
pub struct TypeFamily {
    pub types: &'static [&'static str],
    /// The conversions of `printf` and `scanf` that change with the types.
    pub conversions: &'static [(&'static str, &'static str)],
    /// The types become 32-bit integers, so literals and `NAMES_FOR_32_BITS` must change too.
    pub becomes_32_bit_integer: bool,
}

pub const TYPE_FAMILIES: &[TypeFamily] = &[
    TypeFamily {
        types: &["long", "Long", "int64_t", "i64"],
        conversions: &[
            ("%lld", "%d"),
            ("%lli", "%d"),
            ("%llu", "%u"),
            ("%ld", "%d"),
            ("%I64d", "%d"),
        ],
        becomes_32_bit_integer: true,
    },
    TypeFamily {
        types: &["u64", "uint64_t"],
        conversions: &[],
        becomes_32_bit_integer: true,
    },
    TypeFamily {
        types: &["i128", "u128"],
        conversions: &[],
        becomes_32_bit_integer: false,
    },
    TypeFamily {
        types: &["double", "f64"],
        conversions: &[("%lf", "%f"), ("Lf", "f")],
        becomes_32_bit_integer: false,
    },
];

/// A format string with one of these in it converts a value of a wide type.
pub const WIDE_CONVERSIONS: &[&str] = &["%l", "%I64", "Lf"];
pub const ALIAS_KEYWORDS: &[&str] = &["typedef", "using", "#define"];

/// What a person who thinks in 32 bits writes for each of these names.
pub const NAMES_FOR_32_BITS: &[(&str, &str)] = &[
    ("LLONG_MAX", "INT_MAX"),
    ("LLONG_MIN", "INT_MIN"),
    ("LONG_MAX", "INT_MAX"),
    ("LONG_MIN", "INT_MIN"),
    ("nextLong", "nextInt"),
    ("parseLong", "parseInt"),
    ("stoll", "stoi"),
];
