//! Builds convex polygons with integer vertices in a box, which reaches from the origin to `size`.
//!
//! Vectors that add up to zero, laid end to end in the order of their angles, go counter-clockwise
//! round a convex polygon. Random vectors give varied polygons. The shortest vectors of different
//! directions give the most vertices, which is about 3.5 times the cube root of the box's area.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::expr::{Interval, multiply, power};
use crate::random::Rng;
use crate::syntax::Vector;

/// Up to this many vertices, `fits` builds the polygon where its formula is too cautious.
const FEW_VERTICES: i128 = 64;

#[derive(Clone, Copy)]
pub struct PolygonStyle {
    /// Vertices may lie on a line with their neighbours.
    pub collinear: bool,
    /// A polygon that is not random is symmetric, and touches all four sides of the box.
    pub is_random: bool,
}

/// Whether `vertices` can make a polygon of `count` vertices, which must be at least 3.
pub fn fits(count: i128, size: Vector, collinear: bool) -> bool {
    let shorter_side = size.x.min(size.y);
    if shorter_side == 0 {
        return false;
    }
    if collinear {
        return count <= 2 * (size.x + size.y);
    }
    // A line meets a strictly convex polygon in at most two vertices.
    if count > 2 * (shorter_side + 1) {
        return false;
    }
    // `shortest_edges` reaches a factor of 36 to 43, but only 16 in a long, thin box.
    let factor = if count <= shorter_side { 35 } else { 15 };
    power(count, 3) <= multiply(factor, size.x * size.y)
        || (count <= FEW_VERTICES && shortest_edges(count as usize, size).is_some())
}

/// The vertices in counter-clockwise order. `None` only if they do not fit.
pub fn vertices(
    count: usize,
    size: Vector,
    style: PolygonStyle,
    rng: &mut Rng,
) -> Option<Vec<Vector>> {
    if style.collinear && style.is_random {
        // Enlarging a polygon puts that many integer points on each of its edges.
        let corners = 3 + rng.below(count - 2);
        let factor = count.div_ceil(corners) as i128;
        let reduced = Vector::new(size.x / factor, size.y / factor);
        if fits(corners as i128, reduced, false) {
            let small = strictly_convex(corners, reduced, true, rng)?;
            let large = Vec::from_iter(small.iter().map(|point| point.times(factor)));
            return Some(with_points_on_edges(&large, count, rng));
        }
    }
    if style.collinear && !fits(count as i128, size, false) {
        let corners = [(0, 0), (size.x, 0), (size.x, size.y), (0, size.y)];
        let corners = corners.map(|(x, y)| Vector::new(x, y));
        return Some(with_points_on_edges(&corners, count, rng));
    }
    strictly_convex(count, size, style.is_random, rng)
}

fn strictly_convex(
    count: usize,
    size: Vector,
    is_random: bool,
    rng: &mut Rng,
) -> Option<Vec<Vector>> {
    // Random edges of the same direction merge, so more are drawn than are needed. In a tight box
    // no number is enough.
    if is_random {
        for surplus in [count / 16, count / 2 + 1, count + 2] {
            let points = join(random_edges(count + surplus, size, rng));
            if points.len() >= count {
                return Some(moved_at_random(some_of(points, count, rng), size, rng));
            }
        }
    }
    let edges = stretched(shortest_edges(count, size)?, size);
    let both_ways = edges.iter().flat_map(|&edge| [edge, edge.times(-1)]);
    // At most one vertex is dropped, and each side of the box has two.
    Some(some_of(join(both_ways.collect()), count, rng))
}

/// Valtr's method: for each axis, a random way from the least coordinate to the greatest and back.
fn random_edges(count: usize, size: Vector, rng: &mut Rng) -> Vec<Vector> {
    let fills_box = rng.one_in(2);
    let [xs, ys] = [size.x, size.y].map(|side| {
        let mut stops = sorted_draws(count, side, rng);
        if fills_box {
            (stops[0], stops[count - 1]) = (0, side);
        }
        let (mut out, mut back, end) = (stops[0], stops[0], stops[count - 1]);
        let mut steps = Vec::with_capacity(count);
        for &stop in &stops[1..count - 1] {
            if rng.one_in(2) {
                steps.push(stop - out);
                out = stop;
            } else {
                steps.push(back - stop);
                back = stop;
            }
        }
        steps.extend([end - out, back - end]);
        rng.shuffle(&mut steps);
        steps
    });
    xs.into_iter()
        .zip(ys)
        .map(|(x, y)| Vector::new(x, y))
        .collect()
}

/// Half of the edges of a symmetric polygon with at least `count` vertices: vectors of different
/// directions whose widths and heights add up to no more than `size`. The first two are the axes.
///
/// The sum of two adjacent directions is the shortest vector between them (the Stern-Brocot tree),
/// so a heap of adjacent pairs gives all directions, shortest first.
fn shortest_edges(count: usize, size: Vector) -> Option<Vec<Vector>> {
    let (across, up) = (Vector::new(1, 0), Vector::new(0, 1));
    // Lengths are measured as shares of the box's sides.
    let pair = |one: Vector, other: Vector| {
        let between = one.plus(other);
        Reverse((between.x * size.y + between.y * size.x, one, other))
    };
    let mut pairs = BinaryHeap::from([pair(across, up)]);
    let (mut edges, mut room) = (vec![across, up], size.minus(across.plus(up)));
    while 2 * edges.len() < count {
        let Reverse((_, one, other)) = pairs.pop()?;
        let (edge, before) = (one.plus(other), edges.len());
        for sign in [1, -1] {
            if edge.x <= room.x && edge.y <= room.y && 2 * edges.len() < count {
                edges.push(Vector::new(sign * edge.x, edge.y));
                room = room.minus(edge);
            }
        }
        if edges.len() > before {
            pairs.extend([pair(one, edge), pair(edge, other)]);
        }
    }
    Some(edges)
}

/// Scales the result of `shortest_edges` so that its polygon fills the box exactly.
fn stretched(mut edges: Vec<Vector>, size: Vector) -> Vec<Vector> {
    let width: i128 = edges.iter().map(|edge| edge.x.abs()).sum();
    let height: i128 = edges.iter().map(|edge| edge.y).sum();
    for edge in &mut edges {
        *edge = Vector::new(edge.x * (size.x / width), edge.y * (size.y / height));
    }
    edges[0].x += size.x % width;
    edges[1].y += size.y % height;
    edges
}

/// The corners of the polygon that has these edges, with 0 as their least x and their least y.
fn join(mut edges: Vec<Vector>) -> Vec<Vector> {
    let origin = Vector::new(0, 0);
    edges.retain(|&edge| edge != origin);
    edges.sort_unstable_by(|one, other| one.compare_angle(*other));
    let (mut points, mut at) = (Vec::new(), origin);
    for parallel in edges.chunk_by(|one, other| one.compare_angle(*other).is_eq()) {
        points.push(at);
        at = parallel.iter().copied().fold(at, Vector::plus);
    }
    // The first edge has the least angle, so it starts at the lowest corner.
    let left = points.iter().map(|point| point.x).min().unwrap_or(0);
    for point in &mut points {
        point.x -= left;
    }
    points
}

/// A random choice of `count` of the points, in their order. It is convex if they are.
fn some_of(mut points: Vec<Vector>, count: usize, rng: &mut Rng) -> Vec<Vector> {
    let (mut needed, mut left) = (count, points.len());
    points.retain(|_| {
        let is_kept = rng.below(left) < needed;
        needed -= usize::from(is_kept);
        left -= 1;
        is_kept
    });
    points
}

fn moved_at_random(points: Vec<Vector>, size: Vector, rng: &mut Rng) -> Vec<Vector> {
    let right = points.iter().map(|point| point.x).max().unwrap_or(0);
    let top = points.iter().map(|point| point.y).max().unwrap_or(0);
    let [x, y] = [size.x - right, size.y - top].map(|room| rng.within(Interval::between(0, room)));
    let moved = points
        .into_iter()
        .map(|point| point.plus(Vector::new(x, y)));
    moved.collect()
}

/// The corners, and random integer points on the edges between them, `count` in all. The edges must
/// have that many.
fn with_points_on_edges(corners: &[Vector], count: usize, rng: &mut Rng) -> Vec<Vector> {
    let nexts = corners.iter().cycle().skip(1);
    let edges = Vec::from_iter(corners.iter().zip(nexts).map(|(from, to)| to.minus(*from)));
    let steps = |edge: &Vector| gcd(edge.x.abs(), edge.y.abs());
    let unused = edges.iter().map(steps).sum::<i128>() - count as i128;
    // The points inside the edges are numbered from 0, going round. Sorted draws become distinct
    // when raised by 0, 1, 2 and so on.
    let draws = sorted_draws(count - corners.len(), unused, rng);
    let mut chosen = draws
        .iter()
        .zip(0..)
        .map(|(draw, offset)| draw + offset)
        .peekable();
    let (mut points, mut passed) = (Vec::with_capacity(count), 0);
    for (&corner, edge) in corners.iter().zip(&edges) {
        let steps = steps(edge);
        let step = Vector::new(edge.x / steps, edge.y / steps);
        points.push(corner);
        while let Some(number) = chosen.next_if(|number| number - passed < steps - 1) {
            points.push(corner.plus(step.times(number - passed + 1)));
        }
        passed += steps - 1;
    }
    points
}

fn sorted_draws(count: usize, most: i128, rng: &mut Rng) -> Vec<i128> {
    let mut draws = Vec::from_iter((0..count).map(|_| rng.within(Interval::between(0, most))));
    draws.sort_unstable();
    draws
}

fn gcd(one: i128, other: i128) -> i128 {
    if other == 0 {
        one
    } else {
        gcd(other, one % other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_count_that_is_said_to_fit_can_be_built() {
        for height in (1..30).chain([65, 123, 172]) {
            let widths = std::iter::successors(Some(height), |width| Some(width + 1 + width / 5));
            for width in widths.take_while(|&width| width < height * height + 9) {
                for size in [Vector::new(width, height), Vector::new(height, width)] {
                    let mut counts = (3..=2 * height + 3).rev();
                    let most = counts.find(|&count| fits(count, size, false)).unwrap();
                    assert!(shortest_edges(most as usize, size).is_some(), "{size:?}");
                }
            }
        }
    }
}
