//! The hard families: named kinds of input at the format's full size.
//!
//! Every family starts from the same plan: all sizes as high as they go, one test case with the
//! whole of any sum, and uniform values. Its row says what it changes in that plan, and whether the
//! format has anything for it to change. Stored cases depend on every row, so a change to one needs
//! a new `GENERATOR_VERSION`.

use std::fmt;

use super::planner::Planner;
use super::{DrawPlan, Shape};
use crate::generate::graph::TreeShape;
use crate::generate::hard::{HardGraph, HashTable, Sequence};
use crate::random::{Distribution, Rng};
use crate::syntax::Format;

/// Changes the plan, and returns false if the format has nothing that the family is about.
type Restyle = fn(&mut Planner) -> bool;

/// The likeliest to break a program come first, since a search may not get through them all.
const FAMILIES: &[(&str, Restyle)] = &[
    ("random", |_| true),
    ("highest", |it| it.all_values(Distribution::High)),
    ("deep", |it| it.tree(TreeShape::Path)),
    ("many-tests", |it| it.set_test_counts(Distribution::High)),
    ("lowest", |it| it.all_values(Distribution::Low)),
    ("sorted", |it| it.sequence(Sequence::Rising)),
    ("reversed", |it| it.sequence(Sequence::Falling)),
    ("wide", |it| it.tree(TreeShape::Star) | it.long_lists()),
    ("long-ranges", |it| it.long_ranges()),
    ("equal", |it| it.equal_values()),
    ("extremes", |it| it.all_values(Distribution::Ends)),
    ("periodic", |it| it.periodic_values()),
    ("square", |it| it.square()),
    ("one-column", |it| it.one_column()),
    ("caterpillar", |it| it.tree(TreeShape::Caterpillar)),
    ("anti-spfa", |it| it.graph(HardGraph::Spfa)),
    ("anti-dijkstra", |it| it.graph(HardGraph::Dijkstra)),
    ("anti-hash-cpp", |it| it.collisions(HashTable::Libstdcxx)),
    ("anti-hash-python-dict", |it| {
        it.collisions(HashTable::PythonDict)
    }),
    ("anti-hash-python-set", |it| {
        it.collisions(HashTable::PythonSet)
    }),
    ("anti-hash-java", |it| it.collisions(HashTable::Java)),
    ("thue-morse", |it| it.letters(Sequence::ThueMorse)),
    ("equal-but-last", |it| it.sequence(Sequence::EqualButLast)),
    ("zigzag", |it| it.sequence(Sequence::Zigzag)),
    ("binary", |it| it.tree(TreeShape::Binary)),
    ("two-paths", |it| it.tree(TreeShape::TwoPaths)),
    ("primes", |it| it.primes()),
];

/// A row of the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Family(usize);

impl fmt::Debug for Family {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl Family {
    /// Uniform values, which every format can have.
    pub const RANDOM: Family = Family(0);

    pub fn all() -> impl Iterator<Item = Family> {
        (0..FAMILIES.len()).map(Family)
    }

    pub fn named(name: &str) -> Option<Family> {
        Family::all().find(|family| family.name() == name)
    }

    pub fn name(self) -> &'static str {
        FAMILIES[self.0].0
    }

    /// Whether the format has what this family is about, such as a tree or a long string.
    pub fn suits(self, format: &Format) -> bool {
        let rng = &mut Rng::new(0);
        FAMILIES[self.0].1(&mut Planner::new(Shape::Hard(self), format, rng))
    }

    pub(in crate::generate) fn plan(self, format: &Format, rng: &mut Rng) -> DrawPlan {
        let mut planner = Planner::new(Shape::Hard(self), format, rng);
        FAMILIES[self.0].1(&mut planner);
        planner.plan
    }
}
