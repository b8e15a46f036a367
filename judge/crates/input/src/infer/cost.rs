//! What each feature adds to the cost of a structure. The rarer a feature is in contests, the more
//! it costs, so that the cheapest structure is the likeliest.
//!
//! The input `3`, `5 1 4` can be read as a value and then an array that it counts, for
//! `VALUE + ARRAY` = 22, or as four single values, for `4 * VALUE` = 40. The array wins.

/// Each single value on a line.
pub const VALUE: u32 = 10;
/// A statement can name the values of a long line, so each after the second costs this much less.
pub const NAMED_VALUE_DISCOUNT: u32 = 6;
pub const ARRAY: u32 = 12;
/// A count is rarely on the line of its array, unless it comes right before the array.
pub const COUNT_ON_SAME_LINE: u32 = 16;
pub const COUNT_JUST_BEFORE: u32 = 4;
/// For each further value before an array whose count is on its line.
pub const VALUE_BESIDE_COUNT: u32 = 3;
/// An array that has values after it, or values before it and its count on another line.
pub const CROWDED_ARRAY: u32 = 14;

/// Counts such as `n-1`, `n+1`, `2*n`, `3*n`, and `n+m` or `n*m`. A plain `n` is free.
pub const ONE_LESS: u32 = 7;
pub const ONE_MORE: u32 = 14;
pub const DOUBLE: u32 = 14;
pub const TRIPLE: u32 = 22;
pub const TWO_COLUMNS: u32 = 22;
/// A row that starts with its number of pairs. The queries `1 l r` and `2 l r x y` look the same, and are likelier.
pub const PAIRS_IN_ROW: u32 = 20;
/// A column that counts something else already. This only breaks ties.
pub const REUSED_COUNT: u32 = 1;
/// A count on a line of several values, right after another such line.
pub const LATE_COUNT: u32 = 12;
/// Two values in a row are mostly a pair, even after a 2.
pub const COINCIDENCE: u32 = 12;
/// The number of test cases hardly ever counts anything within a test case.
pub const REUSED_TEST_COUNT: u32 = 30;
/// A number of values or lines that no value gives.
pub const FIXED_COUNT: u32 = 42;
/// The same for lines, where there are several inputs, or the lines form a square.
pub const LIKELY_FIXED_COUNT: u32 = 32;

pub const REPEAT: u32 = 6;
/// A repeat that has one round wherever it starts, as any line could.
pub const ONE_ROUND: u32 = 4;
/// For each repeat around another.
pub const NESTED_REPEAT: u32 = 3;
/// `n` blocks of `n` lines and nothing else, which is mostly two or three blocks in a small sample.
pub const SQUARE_OF_LINES: u32 = 30;
pub const UNTIL_END: u32 = 34;
pub const UNTIL_SENTINEL: u32 = 18;
/// Lines whose first word decides what follows, as queries have.
pub const TAGGED: u32 = 42;
/// Any number of values up to the end of the line, which fits almost anything.
pub const LIST: u32 = 72;
/// Any number of values up to a word of punctuation, such as `->`.
pub const MARKED_LIST: u32 = 16;
/// A line of text that is mostly words.
pub const SENTENCE: u32 = 28;

/// A structure that is not a number of test cases and then those cases. This only breaks ties.
pub const NO_TEST_COUNT: u32 = 1;
/// A column that holds both numbers and words. This is added after the search.
pub const MIXED_COLUMN: u32 = 40;
