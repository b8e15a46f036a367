//! One way to fill a format, at any scale. The search for the slowest input keeps the patterns that
//! cost most, and varies them.

use super::family::Family;
use super::planner::is_data;
use super::{DrawPlan, DrawStyle, counts_as_size};
use crate::generate::graph::TreeShape;
use crate::generate::hard::{LoopPosition, Sequence};
use crate::random::{Distribution, Rng};
use crate::syntax::{Field, Format, Node, SortOrder};

#[derive(Clone)]
pub struct Pattern {
    /// The family that the pattern started as.
    pub family: Family,
    pub is_varied: bool,
    pub(in crate::generate) plan: DrawPlan,
    pub(in crate::generate) seed: u64,
}

/// Which branch of an `either` each round takes.
#[derive(Clone, Copy)]
pub enum BranchOrder {
    Random,
    /// This branch in all but a few rounds.
    Mostly(usize),
    /// This branch in the first half of the rounds, and the next one after that.
    FirstHalf(usize),
}

impl BranchOrder {
    pub fn branch(self, branches: usize, round: LoopPosition, rng: &mut Rng) -> usize {
        match self {
            BranchOrder::Mostly(branch) if !rng.one_in(32) => branch % branches,
            BranchOrder::Random | BranchOrder::Mostly(_) => rng.below(branches),
            BranchOrder::FirstHalf(branch) => {
                (branch + usize::from(2 * round.position >= round.count)) % branches
            }
        }
    }
}

impl Pattern {
    pub fn of(family: Family, format: &Format, seed: u64) -> Pattern {
        let mut rng = Rng::new(seed);
        Pattern {
            family,
            is_varied: false,
            plan: family.plan(format, &mut rng),
            seed: rng.bits(),
        }
    }

    /// The pattern with one to three of its choices made anew.
    pub fn varied(&self, format: &Format, seed: u64) -> Pattern {
        let mut rng = Rng::new(seed);
        let mut plan = self.plan.clone();
        let is_free =
            |field: &&Field| is_data(field) || counts_as_size(field) || field.kind.is_text();
        let fields = Vec::from_iter(format.fields.iter().filter(is_free));
        let mut structures = format.all_nodes();
        structures.retain(|node| matches!(node, Node::Either(_) | Node::Graph(_)));
        for _ in 0..rng.among(&[1, 1, 2, 3]) {
            let choice = rng.below(fields.len() + structures.len());
            if let Some(field) = fields.get(choice) {
                vary_field(field, &mut plan.styles[field.slot], &mut rng);
            } else if let Some(Node::Either(branches)) = structures.get(choice - fields.len()) {
                let branch = rng.below(branches.len());
                let orders = [BranchOrder::Mostly(branch), BranchOrder::FirstHalf(branch)];
                plan.branches = rng.among(&orders);
            } else {
                use TreeShape::{Binary, Broom, Bushy, Caterpillar, Deep, Path, Star};
                plan.tree = Some(rng.among(&[Path, Star, Binary, Caterpillar, Broom, Bushy, Deep]));
            }
        }
        Pattern {
            family: self.family,
            is_varied: true,
            plan,
            seed: rng.bits(),
        }
    }
}

fn vary_field(field: &Field, style: &mut DrawStyle, rng: &mut Rng) {
    use Distribution::{High, One, Root, Small, Uniform};
    if field.kind.is_text() && (!counts_as_size(field) || rng.below(4) > 0) {
        (style.letter, style.letter_sequence) = any_values(rng);
    } else if counts_as_size(field) {
        style.value = rng.among(&[High, High, One, Small(3), Root, Uniform]);
    } else {
        (style.value, style.sequence) = any_values(rng);
        let orders = [SortOrder::Ascending, SortOrder::Descending].map(Some);
        style.order = rng.among(&[None, None, None, None, orders[0], orders[1]]);
    }
}

fn any_values(rng: &mut Rng) -> (Distribution, Option<Sequence>) {
    use Distribution::{
        AnyMagnitude, Bottom, Ends, Few, High, Low, Middle, Mostly, Nth, Root, Small, Top, Uniform,
    };
    use Sequence::{
        Consecutive, EqualButLast, Falling, Mountain, Periodic, Primes, Rising, ThueMorse, Zigzag,
    };
    let (salt, rank) = (rng.bits(), rng.below(4) as i128);
    let count = rng.among(&[1, 2, 3, 10, 300]);
    let distribution = rng.among(&[
        Low,
        Low,
        High,
        High,
        Middle,
        Root,
        Bottom,
        Top,
        Ends,
        Uniform,
        AnyMagnitude,
        Few { salt, count },
        Small(count as i128),
        Nth(rank),
        Mostly(rank),
    ]);
    let sequence = rng.among(&[
        Rising,
        Falling,
        Consecutive(rank),
        Periodic(count as i128 + 1),
        Zigzag,
        Mountain,
        EqualButLast,
        ThueMorse,
        Primes,
    ]);
    (distribution, rng.one_in(3).then_some(sequence))
}
