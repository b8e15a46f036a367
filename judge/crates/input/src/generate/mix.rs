//! The *mix*: the shapes that a problem's generated cases take in turn, unless a block names others.
//!
//! It opens as version 1 of the generator does, with the least and the greatest input and some small
//! and random ones. The hard families that suit the format follow, and then small and random inputs
//! without end. Stored cases depend on this order, so a change needs a new `GENERATOR_VERSION`.

use std::cell::Cell;

use super::generate;
use super::scale::Dimension;
use super::shape::{Family, Shape, counts_as_size};
use crate::syntax::Format;

/// This many places at the start of the mix have the shapes of version 1.
pub const MIX_OPENING: usize = 9;

/// These come before the other families, so that 20 cases hold all of them that suit.
const FIRST_FAMILIES: [&str; 9] = [
    "highest",
    "deep",
    "many-tests",
    "one-column",
    "anti-spfa",
    "anti-dijkstra",
    "anti-hash-cpp",
    "anti-hash-python-dict",
    "anti-hash-python-set",
];

/// Shapes are compared by inputs of this size.
const COMPARED_SIZE: i128 = 64;
/// The generator is stopped on such an input once it has asked this often whether to stop.
const MAX_STOP_CHECKS: u32 = 500;

impl Shape {
    /// The shape at this place in the mix, from 0.
    pub(crate) fn in_mix(format: &Format, place: usize) -> Shape {
        // The hard shapes are the families and at most one other.
        let hard_places = MIX_OPENING..=MIX_OPENING + Family::all().count();
        if hard_places.contains(&place)
            && let Some(shape) = hard_shapes(format).nth(place - MIX_OPENING)
        {
            return shape;
        }
        Shape::for_case(place)
    }
}

/// Leaves out a shape that would only repeat an input, as `highest` repeats the greatest input of a
/// format without a sum.
fn hard_shapes(format: &Format) -> impl Iterator<Item = Shape> {
    let first = FIRST_FAMILIES.into_iter().filter_map(Family::named);
    let others = Family::all().filter(|family| !FIRST_FAMILIES.contains(&family.name()));
    let mut shapes = Vec::new();
    // The opening lets only the first three sizes reach their bounds, if sizes compete.
    if format
        .fields
        .iter()
        .filter(|field| counts_as_size(field))
        .count()
        > 3
    {
        shapes.push(Shape::Skewed(3));
    }
    let families = first.chain(others).filter(|family| family.suits(format));
    shapes.extend(families.map(Shape::Hard));

    let small = format.capped(Dimension::Sizes, COMPARED_SIZE);
    // Each shape gets another seed, so two inputs are equal only if the seed hardly matters.
    let mut seed = 0;
    let mut small_input = move |shape| {
        let checks = Cell::new(0);
        let stop = || checks.replace(checks.get() + 1) > MAX_STOP_CHECKS;
        seed += 1;
        generate(&small, seed, shape, &stop).ok()
    };
    let opening = [Shape::Minimal, Shape::Maximal, Shape::Skewed(1)];
    let mut inputs = Vec::from(opening.map(&mut small_input));
    shapes.into_iter().filter(move |shape| {
        let input = small_input(*shape);
        let is_new = input.is_none() || !inputs.contains(&input);
        inputs.push(input);
        is_new
    })
}
