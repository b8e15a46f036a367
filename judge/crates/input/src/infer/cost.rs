//! What each feature adds to a layout's cost. The rarer it is in contests, the more.

pub const VALUE: u32 = 10;
pub const ARRAY: u32 = 12;
/// A count is rarely on the line of its array, unless it comes right before it.
pub const COUNT_ON_SAME_LINE: u32 = 16;
pub const COUNT_JUST_BEFORE: u32 = 4;
pub const CROWDED_ARRAY: u32 = 14;
/// The number of test cases rarely counts within one, and two values in a row are mostly a pair.
pub const COINCIDENCE: u32 = 12;
pub const REPEAT: u32 = 6;
pub const NESTED_REPEAT: u32 = 3;
pub const FIXED_COUNT: u32 = 42;
pub const UNTIL: u32 = 34;
pub const TAGGED: u32 = 42;
pub const LIST: u32 = 72;
pub const MARKED_LIST: u32 = 16;

pub const SENTENCE: u32 = 28;
