//! Data structures that several walkers use.

mod distinct;
mod neighbours;
mod primes;
mod search_tree;
mod union_find;
mod writer;

pub use distinct::{KeyValues, StringSet};
pub use neighbours::{change_last_letter, nearby_value, separate_letters};
pub use primes::is_prime;
pub use search_tree::{Direction, search_tree};
pub use union_find::UnionFind;
pub use writer::{InputWriter, value_text};
