//! The manual is true: its links lead somewhere, and its guides' commands do what they show.

mod guides;
mod links;
mod page;
mod shown;
