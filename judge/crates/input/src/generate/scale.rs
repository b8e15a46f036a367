//! Formats with lower bounds than a given one. All their inputs are valid in that format too, but
//! they may have none, as when too few edges are left to connect the least number of vertices.

use super::shape::is_size;
use crate::expr::{Expr, Op};
use crate::syntax::{CompareOp, Condition, Field, Format, Node};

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
            Dimension::Sizes => is_size(field) && !field.bounds.is_exact(),
            Dimension::Values => field.kind.is_number() && !is_size(field),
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
        self.lowered(dimension, |bound| (bound >> halvings).max(LEAST_SCALED))
    }

    /// The format in which no size, or no value, is further from zero than it must be or `limit`.
    pub fn capped(&self, dimension: Dimension, limit: i128) -> Format {
        let mut capped = self.lowered(dimension, |_| limit);
        capped.sums.clone_from(&self.sums);
        capped.nodes.clone_from(&self.nodes);
        capped
    }

    fn lowered(&self, dimension: Dimension, limit_for: impl Fn(i128) -> i128) -> Format {
        let mut format = self.clone();
        for field in format
            .fields
            .iter_mut()
            .filter(|field| dimension.holds(field))
        {
            let unit = field.kind.unit();
            let limit = limit_for(field.range.magnitude() / unit).saturating_mul(unit);
            if limit >= field.range.magnitude() {
                continue;
            }
            // The old bounds come last, so that a range beyond the limit keeps its nearest value.
            let (low, high) = (
                field.bounds.low.expr.clone(),
                field.bounds.high.expr.clone(),
            );
            let within = |value| {
                let raised = Expr::binary(Op::Max, Expr::Constant(value), low.clone());
                Expr::binary(Op::Min, raised, high.clone())
            };
            if field.range.low < -limit {
                field.bounds.low.expr = Expr::binary(Op::Max, low.clone(), within(-limit));
            }
            field.bounds.high.expr = within(limit);
        }
        for sum in &mut format.sums {
            if let (Dimension::Sizes, Expr::Constant(limit)) = (dimension, &mut sum.limit.expr) {
                *limit = limit_for(*limit).min(*limit);
            }
        }
        if dimension == Dimension::Sizes {
            lower_products(&mut format.nodes, &self.fields, &limit_for);
        }
        format
    }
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
            }) if product.slots().iter().all(|slot| is_size(&fields[*slot])) => {
                *limit = limit_for(*limit).min(*limit);
            }
            _ => {}
        }
    }
}
