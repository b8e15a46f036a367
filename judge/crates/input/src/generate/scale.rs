//! Scales a format's bounds down. All inputs of the result are valid in the original too, but
//! it may have none, as when too few edges are left to connect the least number of vertices.

use super::shape::counts_as_size;
use crate::expr::{Expr, Op};
use crate::syntax::{CompareOp, Condition, Field, FieldBounds, Format, Node};

/// No bound is scaled below this. Small sizes cost little, or else cost exponentially.
const LEAST_SCALED: i128 = 16;

/// Which bounds are lowered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dimension {
    /// Counts, the lengths of strings, and their sums.
    Sizes,
    /// All other numbers.
    Values,
}

impl Dimension {
    fn holds(self, field: &Field) -> bool {
        match self {
            Dimension::Sizes => counts_as_size(field) && !field.bounds.is_exact(),
            Dimension::Values => field.kind.is_number() && !counts_as_size(field),
        }
    }
}

impl Format {
    /// How often `scaled` can halve the highest bound.
    pub fn halvings(&self, dimension: Dimension) -> u32 {
        let fields = self.fields.iter().filter(|field| dimension.holds(field));
        let highest = fields
            .map(|field| field.range.magnitude() / field.kind.unit())
            .max();
        (highest.unwrap_or(0) / LEAST_SCALED)
            .checked_ilog2()
            .unwrap_or(0)
    }

    /// The format with its large bounds halved this often, so that they keep their proportions.
    pub fn scaled(&self, dimension: Dimension, halvings: u32) -> Format {
        let limit_for = |bound: i128| (bound >> halvings).max(LEAST_SCALED);
        let mut format = self.with_capped_fields(dimension, limit_for);
        if dimension == Dimension::Sizes {
            for sum in &mut format.sums {
                if let Expr::Constant(limit) = &mut sum.limit.expr {
                    *limit = limit_for(*limit).min(*limit);
                }
            }
            lower_products(&mut format.nodes, &self.fields, &limit_for);
        }
        format
    }

    /// The format in which each size, or each value, is within `limit` of zero, or else as near to
    /// zero as its bounds allow.
    pub fn capped(&self, dimension: Dimension, limit: i128) -> Format {
        self.with_capped_fields(dimension, |_| limit)
    }

    /// `limit_for` turns the magnitude of a field's range into its new limit.
    fn with_capped_fields(&self, dimension: Dimension, limit_for: impl Fn(i128) -> i128) -> Format {
        let mut format = self.clone();
        for field in &mut format.fields {
            if dimension.holds(field) {
                let unit = field.kind.unit();
                let limit = limit_for(field.range.magnitude() / unit);
                cap(field, limit.saturating_mul(unit));
            }
        }
        format
    }
}

fn cap(field: &mut Field, limit: i128) {
    if limit >= field.range.magnitude() {
        return;
    }
    let FieldBounds { low, high } = field.bounds.clone();
    // The old bounds come last, so that a range beyond the limit keeps its nearest value.
    let within = |value| {
        let raised = Expr::binary(Op::Max, Expr::Constant(value), low.expr.clone());
        Expr::binary(Op::Min, raised, high.expr.clone())
    };
    if field.range.low < -limit {
        field.bounds.low.expr = Expr::binary(Op::Max, low.expr.clone(), within(-limit));
    }
    field.bounds.high.expr = within(limit);
}

/// Lowers each limit such as `where n*m<=1e6`, which would otherwise keep a grid at its full size.
fn lower_products(nodes: &mut [Node], fields: &[Field], limit_for: &impl Fn(i128) -> i128) {
    for node in nodes {
        match node {
            Node::Repeat(repeat) => lower_products(&mut repeat.body, fields, limit_for),
            Node::Where(Condition {
                left: product @ Expr::Binary(Op::Multiply, ..),
                comparison: CompareOp::AtMost,
                right: Expr::Constant(limit),
                ..
            }) if product
                .slots()
                .iter()
                .all(|slot| counts_as_size(&fields[*slot])) =>
            {
                *limit = limit_for(*limit).min(*limit);
            }
            _ => {}
        }
    }
}
