//! Mutation operators that use a narrower number type, in one place or throughout the program.
//!
//! Such a mutant should fail only by overflow. If it also broke in another way, for example through
//! a `%lld` that no longer fits its variable, any case would kill it and hide the hole.

use std::ops::Range;

use judge_base::model::Mistake::NarrowerType;

use super::languages::{
    ALIAS_KEYWORDS, NAMES_FOR_32_BITS, NARROWER_TYPES, TYPE_FAMILIES, TypeFamily, WIDE_CONVERSIONS,
};
use super::tokens::{Edit, Tokens, is_name};
use crate::search::literals::integer_value;

/// `int` for one `long long`, or `1` for one `1LL`.
pub fn narrower_here(tokens: &Tokens, index: usize) -> Vec<Edit> {
    if let Some(edit) = narrower_type(tokens, index)
        && !may_reach_wide_conversion(tokens, index)
    {
        return vec![edit];
    }
    Vec::from_iter(without_long_suffix(tokens, index))
}

/// For each family of types that the tokens at `indices` use, the edits that narrow all its uses.
pub fn narrower_everywhere(tokens: &Tokens, indices: &[usize]) -> Vec<Vec<Edit>> {
    let mut mutants = Vec::new();
    for family in TYPE_FAMILIES {
        let mut edits = Vec::new();
        let mut is_used = false;
        for &index in indices {
            if family.types.contains(&tokens.at(index))
                && let Some(edit) = narrower_type(tokens, index)
            {
                is_used = true;
                edits.push(edit);
            } else {
                edits.extend(adapted_to(family, tokens, index));
            }
        }
        if is_used {
            mutants.push(edits);
        }
    }
    mutants
}

/// Narrows the type whose name starts at the index.
fn narrower_type(tokens: &Tokens, index: usize) -> Option<Edit> {
    if !tokens.grammar.has_static_types {
        return None;
    }
    let token = tokens.at(index);
    let words = match (tokens.before(index), token, tokens.at(index + 1)) {
        // This is the second word of a type, or the name that an alias is being given.
        ("long", "long" | "double" | "ll", _) | ("define" | "using" | "int64_t", "ll", _) => {
            return None;
        }
        (_, "long", "double") => {
            return Some(tokens.replace(index..index + 2, "float", NarrowerType));
        }
        (_, "long", "long") if tokens.at(index + 2) == "int" => 3,
        (_, "long", "long" | "int") => 2,
        _ => 1,
    };
    let (_, narrow) = NARROWER_TYPES.iter().find(|(wide, _)| *wide == token)?;
    Some(tokens.replace(index..index + words, narrow, NarrowerType))
}

fn without_long_suffix(tokens: &Tokens, index: usize) -> Option<Edit> {
    let token = tokens.at(index);
    let digits = token.trim_end_matches(['l', 'L']);
    if digits == token || integer_value(token).is_none() {
        return None;
    }
    Some(tokens.replace_one(index, digits, NarrowerType))
}

/// Changes a format string, a library name or a literal to suit the family's narrower types.
fn adapted_to(family: &TypeFamily, tokens: &Tokens, index: usize) -> Option<Edit> {
    let token = tokens.at(index);
    if token.starts_with('"') {
        let mut text = token.to_owned();
        for (wide, narrow) in family.conversions {
            text = text.replace(wide, narrow);
        }
        return (text != token).then(|| tokens.replace_one(index, text, NarrowerType));
    }
    if !family.becomes_32_bit_integer {
        None
    } else if let Some((_, narrow)) = NAMES_FOR_32_BITS.iter().find(|(wide, _)| *wide == token) {
        Some(tokens.replace_one(index, narrow, NarrowerType))
    } else if integer_value(token)? > i32::MAX.into() {
        Some(tokens.replace_one(index, 1_000_000_000, NarrowerType))
    } else {
        without_long_suffix(tokens, index)
    }
}

/// Whether `printf` or `scanf` may take what is declared at the index for a wide value.
fn may_reach_wide_conversion(tokens: &Tokens, index: usize) -> bool {
    let is_wide_format = |at: &usize| {
        let token = tokens.at(*at);
        token.starts_with('"') && WIDE_CONVERSIONS.iter().any(|wide| token.contains(wide))
    };
    let arguments = tokens.wide_arguments.get_or_init(|| {
        let formats = (0..tokens.len()).filter(is_wide_format);
        let indices = formats.flat_map(|at| rest_of_clause(tokens, at));
        indices.map(|at| tokens.at(at)).collect()
    });
    // Any variable may have an alias as its type.
    let line = tokens.line_of(index);
    if ALIAS_KEYWORDS.iter().any(|word| line.starts_with(word)) {
        return !arguments.is_empty();
    }
    rest_of_clause(tokens, index)
        .map(|at| tokens.at(at))
        .any(|token| is_name(token) && arguments.contains(token))
}

/// The indices from `start` to the end of its declaration or list of arguments.
fn rest_of_clause(tokens: &Tokens, start: usize) -> Range<usize> {
    let end = tokens.find_unnested(start, |token| [";", ")", "{"].contains(&token));
    start..end.unwrap_or(start)
}
