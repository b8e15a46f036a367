//! Generates a convex polygon: chooses a box within the bounds of the coordinates, has `convex`
//! fill it, and writes the vertices from a random one on.

mod convex;

use super::FormatGenerator;
use super::conflict::{Checked, Conflict};
use super::lookahead::Lookahead;
use crate::expr::Interval;
use crate::random::Distribution;
use crate::syntax::{Field, Formula, Polygon, Repeat, Vector, Winding};

/// The ranges of x and of y.
type BoundingBox = [Interval; 2];

fn size_of([x, y]: BoundingBox) -> Vector {
    Vector::new(x.high - x.low, y.high - y.low)
}

impl<'a> Lookahead<'a> {
    /// The bounds of a polygon's coordinates, if they may hold `count` vertices. The walk must just
    /// have passed the polygon's fields.
    pub(super) fn polygon_box(
        &self,
        count: &'a Formula,
        polygon: Polygon,
    ) -> Checked<'a, BoundingBox> {
        let vertices = self.count(count)?.at_least(3);
        let fewest = vertices.ok_or(Conflict::NoPolygon(count))?.low;
        let bounds = [self.ranges[polygon.x], self.ranges[polygon.y]];
        if !convex::fits(fewest, size_of(bounds), polygon.rules.collinear) {
            return Err(Conflict::SmallBox(count));
        }
        Ok(bounds)
    }
}

impl<'a> FormatGenerator<'a> {
    pub(super) fn polygon(&mut self, repeat: &'a Repeat, polygon: Polygon) -> Checked<'a> {
        let count = &repeat.header.count;
        let each = self.lookahead.round(repeat)?;
        let bounds = self.lookahead.polygon_box(count, polygon)?;
        let vertices = self.lookahead.count(count)?.low;
        self.check_size(vertices, &each)?;
        self.lookahead.steps += vertices as u64;

        let fields = [polygon.x, polygon.y].map(|slot| &self.format.fields[slot]);
        let mut area = [0, 1].map(|axis| self.preferred_range(fields[axis], bounds[axis]));
        let collinear = polygon.rules.collinear;
        while !convex::fits(vertices, size_of(area), collinear) {
            area = [0, 1].map(|axis| widened(area[axis], bounds[axis]));
        }
        let distribution = self.plan.styles[polygon.x].value;
        let style = convex::PolygonStyle {
            collinear,
            is_random: !matches!(distribution, Distribution::Low | Distribution::High),
        };
        let points = convex::vertices(vertices as usize, size_of(area), style, &mut self.rng);
        let mut points = points.ok_or(Conflict::SmallBox(count))?;
        let winding = polygon.rules.winding;
        if winding == Winding::Clockwise || (winding == Winding::EitherWay && self.rng.one_in(2)) {
            points.reverse();
        }
        points.rotate_left(self.rng.below(vertices as usize));

        for point in points {
            self.check_stop()?;
            let values = [area[0].low + point.x, area[1].low + point.y];
            for (field, value) in fields.into_iter().zip(values) {
                self.lookahead
                    .assume(field, Interval::point(value), &mut self.spent)?;
                self.out.value(&field.kind, value);
            }
            // As in `Lookahead::round`, a round counts as one byte more than it writes.
            self.spent.add_bytes(2);
            self.out.end_line();
        }
        Ok(())
    }

    /// The part of a coordinate's bounds in which the plan would like the polygon to lie.
    fn preferred_range(&mut self, field: &Field, bounds: Interval) -> Interval {
        use Distribution::{AnyMagnitude, Few, Low, NearLow, Small};
        let distribution = self.plan.styles[field.slot].value;
        if !matches!(
            distribution,
            Low | Small(_) | NearLow(_) | AnyMagnitude | Few { .. }
        ) {
            return bounds;
        }
        let samples = (0..8).map(|_| distribution.draw(bounds, &mut self.rng));
        Interval::around(samples).unwrap_or(bounds)
    }
}

/// About twice the range, as far as `bounds` allow.
fn widened(range: Interval, bounds: Interval) -> Interval {
    let margin = (range.size() / 2).max(1);
    Interval::between(
        bounds.nearest(range.low - margin),
        bounds.nearest(range.high + margin),
    )
}
